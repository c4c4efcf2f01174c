//! What can go wrong.

use ash::vk;
use oclc_interface::Feature;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error(
        "no Vulkan device was found ({0}). Install your GPU's Vulkan driver, or lavapipe to run \
         on the CPU (Debian and Ubuntu: sudo apt install libvulkan1 mesa-vulkan-drivers)"
    )]
    NoDriver(String),
    #[error("no device matches `{selector}`; the devices are: {available}")]
    NoSuchDevice { selector: String, available: String },
    #[error(
        "the Vulkan validation layer is not installed \
         (Debian and Ubuntu: sudo apt install vulkan-validationlayers)"
    )]
    NoValidationLayer,
    #[error("{name} is `{value}`, but must be {expected}")]
    Environment { name: &'static str, value: String, expected: &'static str },
    #[error(
        "the mask of features (OCLC_MASK) has `{0}`, but takes `floor`, `vulkan1.0` to \
         `vulkan1.3`, `-FEATURE`, `+FEATURE`, `least-limits`, `own-limits` and `memory=MIB`"
    )]
    InvalidMask(String),

    /// The text is the compiler's diagnostics.
    #[error("{0}")]
    Build(String),
    #[error("{0}")]
    InvalidModule(String),
    #[error("the module needs the feature `{0}`, which the device lacks")]
    MissingFeature(Feature),
    /// The module or the launch is valid, but beyond this device.
    #[error("{0}")]
    Unsupported(String),
    #[error("there is no kernel `{name}`; the program has: {available}")]
    NoSuchKernel { name: String, available: String },

    #[error("kernel `{kernel}` takes {expected} arguments, but {given} were given")]
    ArgumentCount { kernel: String, expected: usize, given: usize },
    #[error("argument {index} of kernel `{kernel}` (`{declaration}`) {problem}")]
    Argument { kernel: String, index: usize, declaration: String, problem: ArgumentError },
    #[error("invalid range: {0}")]
    InvalidRange(String),
    /// The local size exceeds the device's limit in one dimension.
    #[error("the local size is {size} in dimension {dimension}, but the device allows {limit}")]
    LocalExtent { dimension: usize, size: u64, limit: u32 },
    #[error("invalid local size: {0}")]
    InvalidLocalSize(String),
    #[error("kernel `{kernel}` needs {needed} bytes of local memory, but the device has {limit}")]
    LocalMemory { kernel: String, needed: u64, limit: u32 },
    /// A `.spv` module was compiled for launches unlike this one.
    #[error("the module of kernel `{kernel}` was compiled for {assumption}")]
    BrokenAssumption { kernel: String, assumption: String },

    #[error("a buffer of {size_bytes} bytes is larger than the device's limit of {limit}")]
    BufferTooLarge { size_bytes: u64, limit: u64 },
    #[error("the region does not fit in the buffer's {size_bytes} bytes")]
    OutOfBounds { size_bytes: u64 },
    #[error("a sub-buffer starts at byte {offset}, which is not a multiple of {alignment}")]
    MisalignedSubBuffer { offset: u64, alignment: u64 },
    #[error("invalid region: {0}")]
    InvalidRegion(&'static str),
    #[error("invalid image: {0}")]
    InvalidImage(&'static str),
    #[error("the source and the destination of a copy overlap")]
    CopyOverlap,
    #[error("a buffer or kernel belongs to another device")]
    WrongDevice,

    #[error(
        "kernel `{0}` ran more than 65,535 loop iterations in one work-item, and this driver \
         silently ends loops there, so its results are wrong. Build it from source or with \
         `oclc --resumable`, or use a newer Mesa or another device"
    )]
    LoopCap(String),
    /// The text is the report of a checked launch.
    #[error("{0}")]
    Fault(String),
    #[error("a `.spv` module has no checks, so it needs `launch_unchecked`, which is unsafe")]
    UncheckedModule,
    #[error("an event that the command waited for failed: {0}")]
    Dependency(Box<Error>),
    /// Given to [`UserEvent::fail`](crate::UserEvent::fail).
    #[error("a user event failed with code {0}")]
    User(i32),
    #[error("the user event or the device was dropped before the event could complete")]
    Abandoned,
    #[error("the process is exiting")]
    Exiting,

    #[error("out of device memory")]
    OutOfDeviceMemory,
    #[error("out of host memory")]
    OutOfHostMemory,
    #[error("the device was lost; a kernel may have run too long or gone outside its buffers")]
    DeviceLost,
    #[error("the Vulkan driver failed: {0}")]
    Driver(String),
}

/// Why an argument does not fit its parameter.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ArgumentError {
    #[error("must be {expected}, not {given}")]
    Kind { expected: &'static str, given: &'static str },
    #[error("must have {expected} bytes, not {given}")]
    Size { expected: u32, given: usize },
    #[error("was given {given}")]
    Type { given: String },
    #[error("needs a size above zero")]
    EmptyLocal,
}

impl Error {
    pub(crate) fn is_out_of_memory(&self) -> bool {
        matches!(self, Error::OutOfDeviceMemory | Error::OutOfHostMemory)
    }
}

impl From<vk::Result> for Error {
    fn from(result: vk::Result) -> Self {
        match result {
            vk::Result::ERROR_OUT_OF_DEVICE_MEMORY | vk::Result::ERROR_TOO_MANY_OBJECTS => {
                Error::OutOfDeviceMemory
            }
            vk::Result::ERROR_OUT_OF_HOST_MEMORY => Error::OutOfHostMemory,
            vk::Result::ERROR_DEVICE_LOST => Error::DeviceLost,
            other => Error::Driver(format!("{other:?}")),
        }
    }
}

impl From<gpu_allocator::AllocationError> for Error {
    fn from(error: gpu_allocator::AllocationError) -> Self {
        use gpu_allocator::AllocationError::{FailedToMap, Internal, OutOfMemory};
        match error {
            OutOfMemory => Error::OutOfDeviceMemory,
            // The address space has no room for the mapping.
            FailedToMap(_) => Error::OutOfHostMemory,
            // Of the other results of `vkAllocateMemory`, the allocator keeps only the name.
            Internal(text) => {
                let results = [
                    vk::Result::ERROR_OUT_OF_HOST_MEMORY,
                    vk::Result::ERROR_TOO_MANY_OBJECTS,
                    vk::Result::ERROR_DEVICE_LOST,
                ];
                let named = results.into_iter().find(|it| text.ends_with(&format!("{it:?}")));
                named.map_or(Error::Driver(text), Error::from)
            }
            other => Error::Driver(other.to_string()),
        }
    }
}

#[cfg(feature = "compiler")]
impl From<oclc_compiler::Log> for Error {
    fn from(log: oclc_compiler::Log) -> Self {
        Error::Build(log.to_string())
    }
}
