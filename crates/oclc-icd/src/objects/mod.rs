//! What the handles stand for. The arguments that arrive here have been checked.

mod binary;
mod build;
mod context;
mod destructors;
mod event;
mod kernel;
mod mapped;
mod memory;
mod platform;
mod program;
mod queue;
mod storage;
mod uses;

use opencl_sys::*;

pub use self::binary::{Binary, BinaryKind};
pub use self::build::Build;
pub use self::context::Context;
pub use self::event::Event;
pub use self::kernel::Kernel;
pub use self::memory::{Memory, MemoryOptions};
pub use self::platform::{Device, Platform};
pub use self::program::Program;
pub use self::queue::{Queue, Submission};
pub use self::storage::Access;
use crate::boundary::{Kind, Shared};

pub struct Sampler {
    pub context: Shared<Context>,
    pub sampler: oclc_runtime::Sampler,
    /// As the application gave them.
    pub properties: Vec<cl_sampler_properties>,
}

macro_rules! kinds {
    ($($kind:ty => $invalid:expr,)*) => {$(
        impl Kind for $kind {
            const INVALID: cl_int = $invalid;
        }
    )*};
}

kinds! {
    Platform => CL_INVALID_PLATFORM,
    Device => CL_INVALID_DEVICE,
    Context => CL_INVALID_CONTEXT,
    Queue => CL_INVALID_COMMAND_QUEUE,
    Memory => CL_INVALID_MEM_OBJECT,
    Sampler => CL_INVALID_SAMPLER,
    Program => CL_INVALID_PROGRAM,
    Kernel => CL_INVALID_KERNEL,
    Event => CL_INVALID_EVENT,
}
