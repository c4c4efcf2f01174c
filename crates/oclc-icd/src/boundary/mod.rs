//! The border between C and Rust.
//!
//! An entry point is a closure in [`status!`], [`create!`] or [`query!`]. It receives the C
//! arguments, turns them into Rust values with this module's `unsafe` functions, and calls safe
//! code. Those functions all have the same condition: their arguments are those of an OpenCL
//! call, they are as the specification demands, and the result does not outlive the call unless
//! the specification lets it.

mod callback;
mod handle;
mod info;
mod pointers;

use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};

use opencl_sys::{CL_OUT_OF_HOST_MEMORY, CL_SUCCESS, cl_int};

pub use self::callback::{Callback, ErrorCallback, EventCallback};
pub use self::handle::{Kind, Object, Shared, object, objects, optional_object, release};
pub use self::info::{Info, Version};
pub use self::pointers::{HostPointer, Out, OutList, byte_strings, list, properties, text, triple};
use crate::error::Result;

/// Runs the body of an entry point. The hook of `Platform` logs a panic.
pub fn catch<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or(Err(CL_OUT_OF_HOST_MEMORY))
}

/// The value of a closure that captures nothing, from its type.
pub fn closure<F: Copy>() -> F {
    const { assert!(size_of::<F>() == 0, "an entry point captures nothing") };
    // SAFETY: The macros below have a value of the type, and it has no bytes.
    unsafe { std::mem::zeroed() }
}

/// What a call that makes something gives back.
pub struct Created {
    pub pointer: *mut c_void,
    /// `clLinkProgram` can give both a program and an error.
    pub status: Result,
}

impl Created {
    pub fn deliver(created: Result<Created>, code: Out<cl_int>) -> *mut c_void {
        let pointer = created.as_ref().map_or(std::ptr::null_mut(), |created| created.pointer);
        code.set(created.and_then(|created| created.status).err().unwrap_or(CL_SUCCESS));
        pointer
    }
}

impl From<*mut c_void> for Created {
    fn from(pointer: *mut c_void) -> Created {
        Created { pointer, status: Ok(()) }
    }
}

impl<T: Kind> From<Shared<T>> for Created {
    fn from(object: Shared<T>) -> Created {
        object.retain().into()
    }
}

/// An entry point that returns a status. The types of its parameters come from the dispatch table.
macro_rules! status {
    (|$($name:ident),*| $body:expr) => {{
        use $crate::boundary::{catch, closure};
        #[allow(non_camel_case_types, reason = "each type is named after its parameter")]
        const fn entry_point<$($name,)* F: Copy + Fn($($name),*) -> $crate::error::Result>(
            _: F,
        ) -> unsafe extern "C" fn($($name),*) -> cl_int {
            extern "C" fn call<$($name,)* F: Copy + Fn($($name),*) -> $crate::error::Result>(
                $($name: $name),*
            ) -> cl_int {
                catch(|| closure::<F>()($($name),*)).err().unwrap_or(CL_SUCCESS)
            }
            call::<$($name,)* F>
        }
        // SAFETY: The arguments are those of an OpenCL call; see the module's documentation.
        #[allow(unused_unsafe, unused_braces)]
        Some(entry_point(|$($name),*| unsafe { $body }))
    }};
}

/// An entry point that returns a pointer, and has `errcode_ret` after the named parameters.
macro_rules! create {
    (|$($name:ident),*| $body:expr) => {{
        use std::ffi::c_void;
        use $crate::boundary::{Created, Out, catch, closure};
        #[allow(non_camel_case_types, reason = "each type is named after its parameter")]
        const fn entry_point<$($name,)* F: Copy + Fn($($name),*) -> $crate::error::Result<Created>>(
            _: F,
        ) -> unsafe extern "C" fn($($name,)* *mut cl_int) -> *mut c_void {
            unsafe extern "C" fn call<
                $($name,)* F: Copy + Fn($($name),*) -> $crate::error::Result<Created>
            >($($name: $name,)* code: *mut cl_int) -> *mut c_void {
                // SAFETY: `errcode_ret` is null or writable.
                let code = unsafe { Out::new(code) };
                Created::deliver(catch(|| closure::<F>()($($name),*)), code)
            }
            call::<$($name,)* F>
        }
        // SAFETY: The arguments are those of an OpenCL call; see the module's documentation.
        #[allow(unused_unsafe, unused_braces)]
        Some(entry_point(|$($name),*| unsafe { $body }.map(Created::from)))
    }};
}

/// An entry point that answers with an [`Info`], through the three usual parameters that follow
/// the named ones.
macro_rules! query {
    (|$($name:ident),*| $body:expr) => {
        status!(|$($name,)* capacity, value, size| $body?.deliver(capacity, value, size))
    };
}

pub(crate) use {create, query, status};
