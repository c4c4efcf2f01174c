//! Owning wrappers of Vulkan objects. Each keeps its parent alive, so any order of drops is sound.
//!
//! Once the process has begun to exit, the driver's own destructors may have run, and drops leave
//! their objects to the operating system.

mod allocator;
mod backing;
mod buffer_blocks;
mod bundle;
mod features;
mod gpu;
mod instance;
mod mask;
mod memory;
mod physical;
mod pipeline;
mod pipeline_cache;
pub(crate) mod processor;
mod quirks;
mod shader;
mod spares;
mod statistics;

pub(crate) use bundle::{Bundle, Packing, Parcel};
pub(crate) use gpu::{Fence, Gpu};
pub(crate) use instance::Instance;
pub use mask::Mask;
pub(crate) use memory::{Memory, WORD_BYTES};
pub(crate) use physical::{MAX_DESCRIPTORS, PhysicalDevice};
pub(crate) use pipeline::{Pipeline, Specialization};
pub(crate) use shader::{MAX_BLOCK_BYTES, Shader};
pub use statistics::Statistic;
