//! The application's callbacks.

use std::ffi::{CString, c_char, c_void};

use opencl_sys::{CL_INVALID_VALUE, cl_event, cl_int};

use crate::error::{Result, ensure};

type HandleFunction = unsafe extern "C" fn(*mut c_void, *mut c_void);
type EventFunction = unsafe extern "C" fn(cl_event, cl_int, *mut c_void);
type ErrorFunction = unsafe extern "C" fn(*const c_char, *const c_void, usize, *mut c_void);

/// A function with its user data. The usual one takes the handle of an object.
pub struct Callback<F = HandleFunction> {
    function: F,
    user_data: *mut c_void,
}

pub type EventCallback = Callback<EventFunction>;
pub type ErrorCallback = Callback<ErrorFunction>;

// SAFETY: The specification lets any thread call a callback.
unsafe impl<F> Send for Callback<F> {}
// SAFETY: As above.
unsafe impl<F> Sync for Callback<F> {}

impl<F> Callback<F> {
    pub unsafe fn required(function: Option<F>, user_data: *mut c_void) -> Result<Self> {
        Ok(Callback { function: function.ok_or(CL_INVALID_VALUE)?, user_data })
    }

    pub unsafe fn optional(function: Option<F>, user_data: *mut c_void) -> Result<Option<Self>> {
        ensure(function.is_some() || user_data.is_null(), CL_INVALID_VALUE)?;
        Ok(function.map(|function| Callback { function, user_data }))
    }
}

impl Callback {
    pub fn call(&self, handle: *mut c_void) {
        // SAFETY: The application registered the function for this.
        unsafe { (self.function)(handle, self.user_data) }
    }

    /// Binds the handle, for a call when its object is gone.
    pub fn bind(self, handle: *mut c_void) -> Box<dyn FnOnce() + Send> {
        let address = handle.expose_provenance();
        Box::new(move || self.call(std::ptr::with_exposed_provenance_mut(address)))
    }
}

impl EventCallback {
    pub fn call(&self, event: cl_event, status: cl_int) {
        // SAFETY: The application registered the function for this.
        unsafe { (self.function)(event, status, self.user_data) }
    }
}

impl ErrorCallback {
    pub fn call(&self, message: &str) {
        let message = CString::new(message.replace('\0', " ")).unwrap_or_default();
        // SAFETY: The application registered the function for this.
        unsafe { (self.function)(message.as_ptr(), std::ptr::null(), 0, self.user_data) }
    }
}
