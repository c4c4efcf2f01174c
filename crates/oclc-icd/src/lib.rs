//! An OpenCL 3.0 platform for the standard ICD loader, on top of `oclc-runtime`.
//!
//! | Module | Job |
//! | --- | --- |
//! | `boundary` | Turns handles and pointers into Rust values, and errors and panics into codes |
//! | `api` | The entry points, with the argument checks that the specification lists |
//! | `objects` | What the handles stand for |

mod api;
mod boundary;
mod error;
mod objects;

use std::ffi::{c_char, c_void};

use opencl_sys::{cl_int, cl_platform_id, cl_uint};

/// For tests that damage program binaries.
#[doc(hidden)]
pub use objects::{Binary, BinaryKind};

// The loader finds all else through these two. Nothing here calls them by name, because the
// dynamic linker could bind such a call to another library's function.

/// # Safety
///
/// `name` is null or a C string.
#[unsafe(export_name = "clGetExtensionFunctionAddress")]
pub unsafe extern "C" fn get_extension_function_address(name: *const c_char) -> *mut c_void {
    // SAFETY: The caller makes the same promise.
    unsafe { api::function_address(name) }
}

/// # Safety
///
/// The arguments are as `clGetPlatformIDs` demands.
#[unsafe(export_name = "clIcdGetPlatformIDsKHR")]
pub unsafe extern "C" fn get_platform_ids(
    capacity: cl_uint,
    platforms: *mut cl_platform_id,
    count: *mut cl_uint,
) -> cl_int {
    let function = api::DISPATCH.clGetPlatformIDs.expect("the table has every core function");
    // SAFETY: The caller makes the same promise.
    unsafe { function(capacity, platforms, count) }
}
