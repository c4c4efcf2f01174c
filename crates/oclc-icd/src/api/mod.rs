//! The entry points. Each module starts with its part of the dispatch table, and goes on with the
//! checks that the specification lists for those calls.

mod absent;
mod build;
mod context;
mod device;
mod event;
mod image;
mod image_transfer;
mod kernel;
mod kernel_info;
mod launch;
mod map;
mod memory;
mod platform;
mod program;
mod queue;
mod sampler;
mod transfer;

use std::ffi::{c_char, c_void};

use opencl_sys::cl_icd::cl_icd_dispatch as Dispatch;

use crate::boundary::text;

/// What every module here uses.
mod prelude {
    pub use opencl_sys::*;

    pub(super) use super::Dispatch;
    pub(super) use super::queue::enqueue;
    pub(crate) use crate::boundary::*;
    pub use crate::error::{Result, ensure};
    pub use crate::objects::*;

    /// The names and values of a property list. A name that comes twice gives `error`.
    pub fn property_pairs<T: PartialEq>(list: &[T], error: cl_int) -> Result<&[[T; 2]]> {
        let (pairs, _terminator) = list.as_chunks::<2>();
        let is_repeated = |index: usize| pairs[..index].iter().any(|p| p[0] == pairs[index][0]);
        ensure(!(0..pairs.len()).any(is_repeated), error)?;
        Ok(pairs)
    }

    /// The body of `clRetain...`.
    pub fn retain<T: Kind>(object: &Object<T>) -> Result {
        object.retain();
        Ok(())
    }
}

/// The loader calls through this table. Only the entries for Direct3D are null.
pub static DISPATCH: Dispatch = {
    // SAFETY: Each field is an optional function or an integer.
    let mut table: Dispatch = unsafe { std::mem::zeroed() };
    absent::register(&mut table);
    build::register(&mut table);
    context::register(&mut table);
    device::register(&mut table);
    event::register(&mut table);
    image::register(&mut table);
    image_transfer::register(&mut table);
    kernel::register(&mut table);
    kernel_info::register(&mut table);
    launch::register(&mut table);
    map::register(&mut table);
    memory::register(&mut table);
    platform::register(&mut table);
    program::register(&mut table);
    queue::register(&mut table);
    sampler::register(&mut table);
    transfer::register(&mut table);
    table.clGetExtensionFunctionAddress = Some(function_address);
    table.clGetExtensionFunctionAddressForPlatform = Some(function_address_for_platform);
    table
};

/// The functions of extensions, and those that a loader asks for by name.
pub unsafe extern "C" fn function_address(name: *const c_char) -> *mut c_void {
    macro_rules! address {
        ($entry:ident) => {
            DISPATCH.$entry.map(|function| function as *mut c_void)
        };
    }
    // SAFETY: The name is null or a C string.
    let address = match unsafe { text(name) }.as_deref() {
        Some("clIcdGetPlatformIDsKHR") => address!(clGetPlatformIDs),
        Some("clGetPlatformInfo") => address!(clGetPlatformInfo),
        Some("clCreateCommandQueueWithPropertiesKHR") => {
            address!(clCreateCommandQueueWithProperties)
        }
        _ => None,
    };
    address.unwrap_or_default()
}

unsafe extern "C" fn function_address_for_platform(
    platform: *mut c_void,
    name: *const c_char,
) -> *mut c_void {
    // SAFETY: These are the arguments of an OpenCL call.
    unsafe {
        let platform = crate::boundary::object::<crate::objects::Platform>(platform);
        platform.map(|_| function_address(name)).unwrap_or_default()
    }
}
