//! Runs OpenCL C kernels on any Vulkan device.
//!
//! ```
//! # #[cfg(feature = "compiler")] {
//! use oclc_runtime::{Device, Program, args};
//!
//! let source = "kernel void saxpy(float a, global const float *x, global float *y) {
//!     size_t i = get_global_id(0);
//!     y[i] += a * x[i];
//! }";
//! let device = Device::new()?;
//! let saxpy = Program::from_source(&device, source)?.kernel("saxpy")?;
//! let x = device.buffer_from(&[1.0f32, 2.0, 3.0])?;
//! let y = device.buffer_from(&[10.0f32, 20.0, 30.0])?;
//! let queue = device.queue();
//! queue.launch(&saxpy, x.len(), &args![2.0f32, &x, &y])?;
//! assert_eq!(queue.read(&y)?, [12.0, 24.0, 36.0]);
//! # }
//! # Ok::<(), oclc_runtime::Error>(())
//! ```
//!
//! [`Queue::enqueue`] is the general form of the queue's methods: it takes any [`Command`] and a
//! list of [`Event`]s to wait for, and does not wait for the command. Every type may be shared
//! between threads, and a clone is another handle to the same object.

mod argument;
mod background;
mod boxed_launch;
mod buffer;
mod check;
mod command;
mod device;
mod disk_cache;
mod error;
mod event;
mod fences;
mod grid;
mod image;
mod info;
mod kernel;
mod launch;
mod local_size;
mod log;
mod loop_guard;
mod mapping;
mod module;
mod parallel_copy;
mod printf;
mod probe;
mod profile;
mod program;
mod queue;
mod range;
mod rect;
mod schedule;
mod snippets;
#[cfg(feature = "compiler")]
mod tier;
mod variables;
mod variant;
mod vulkan;

pub use argument::{Arg, Element, is_integer};
pub use buffer::{Buffer, Placement, RawBuffer};
pub use command::Command;
pub use device::{Adapter, Device, DeviceOptions};
pub use error::{ArgumentError, Error, Result};
pub use event::{Event, Status, Timestamps, UserEvent};
pub use image::{
    AddressingMode, ChannelOrder, ChannelType, FilterMode, Image, ImageDescription, ImageFormat,
    Sampler,
};
pub use info::{DeviceInfo, DeviceKind, Limits};
pub use kernel::Kernel;
pub use log::write as log;
pub use mapping::{MapAccess, Mapping};
#[cfg(feature = "compiler")]
pub use oclc_compiler as compiler;
pub use oclc_interface as interface;
pub use oclc_interface::CheckLevel;
pub use printf::PRINTF_BUFFER_BYTES;
pub use program::Program;
pub use queue::{Queue, QueueOptions};
pub use range::NdRange;
pub use rect::{Rect, RectLayout};
pub use schedule::clock::now_ns;
#[cfg(feature = "compiler")]
pub use tier::Specialize;
pub use vulkan::{Mask, Statistic};
