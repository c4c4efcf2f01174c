//! OpenCL's error codes, and the runtime's errors as such codes.

use oclc_runtime::{ArgumentError, Error};
use opencl_sys::*;

pub type Result<T = ()> = std::result::Result<T, cl_int>;

pub fn ensure(condition: bool, code: cl_int) -> Result {
    if condition { Ok(()) } else { Err(code) }
}

pub fn code_of(error: &Error) -> cl_int {
    match error {
        Error::NoDriver(_) | Error::NoSuchDevice { .. } => CL_DEVICE_NOT_AVAILABLE,
        Error::Build(_) | Error::MissingFeature(_) => CL_INVALID_PROGRAM_EXECUTABLE,
        Error::NoSuchKernel { .. } => CL_INVALID_KERNEL_NAME,
        Error::Argument { problem, .. } => match problem {
            ArgumentError::Size { .. } | ArgumentError::EmptyLocal => CL_INVALID_ARG_SIZE,
            _ => CL_INVALID_ARG_VALUE,
        },
        Error::InvalidRange(_) => CL_INVALID_GLOBAL_WORK_SIZE,
        Error::LocalExtent { .. } => CL_INVALID_WORK_ITEM_SIZE,
        Error::InvalidLocalSize(_) => CL_INVALID_WORK_GROUP_SIZE,
        Error::BufferTooLarge { .. } | Error::OutOfDeviceMemory => CL_MEM_OBJECT_ALLOCATION_FAILURE,
        Error::OutOfBounds { .. } | Error::InvalidRegion(_) => CL_INVALID_VALUE,
        Error::MisalignedSubBuffer { .. } => CL_MISALIGNED_SUB_BUFFER_OFFSET,
        Error::InvalidImage(_) => CL_INVALID_IMAGE_DESCRIPTOR,
        Error::CopyOverlap => CL_MEM_COPY_OVERLAP,
        Error::Dependency(_) => CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
        Error::User(code) => *code,
        Error::OutOfHostMemory => CL_OUT_OF_HOST_MEMORY,
        _ => CL_OUT_OF_RESOURCES,
    }
}
