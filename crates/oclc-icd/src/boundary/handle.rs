//! Objects as C sees them.

use std::ffi::c_void;
use std::ops::Deref;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Weak};

use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::{CL_SUCCESS, cl_int, cl_uint};

use super::list;
use crate::api::DISPATCH;
use crate::error::{Result, ensure};

/// A type that handles point to.
pub trait Kind: Send + Sync + 'static {
    /// The error for a handle that is not of this kind. It differs between kinds.
    const INVALID: cl_int;
}

/// A value with a handle. Each of the application's references is also one of the `Arc`.
#[repr(C)]
pub struct Object<T> {
    header: Header,
    this: Weak<Object<T>>,
    /// The references of the application.
    references: AtomicU32,
    value: T,
}

pub type Shared<T> = Arc<Object<T>>;

#[repr(C)]
struct Header {
    /// The loader reads this.
    dispatch: &'static cl_icd_dispatch,
    /// [`Kind::INVALID`] while the object lives.
    kind: cl_int,
}

impl Drop for Header {
    /// A stale handle then gives an error, for as long as its memory is not used again.
    fn drop(&mut self) {
        // SAFETY: The pointer comes from a reference.
        unsafe { (&raw mut self.kind).write_volatile(CL_SUCCESS) };
    }
}

impl<T: Kind> Object<T> {
    pub fn new(value: T) -> Shared<T> {
        Arc::new_cyclic(|this| Object {
            header: Header { dispatch: &DISPATCH, kind: T::INVALID },
            this: this.clone(),
            references: AtomicU32::new(0),
            value,
        })
    }

    pub fn handle(&self) -> *mut c_void {
        self.this.as_ptr().cast_mut().cast()
    }

    pub fn is(&self, other: &Object<T>) -> bool {
        std::ptr::eq(self, other)
    }

    pub fn share(&self) -> Shared<T> {
        self.this.upgrade().expect("a borrowed object has an owner")
    }

    pub fn downgrade(&self) -> Weak<Object<T>> {
        self.this.clone()
    }

    /// Gives the application a reference, which [`release`] takes back.
    pub fn retain(&self) -> *mut c_void {
        self.references.fetch_add(1, Ordering::Relaxed);
        Arc::into_raw(self.share()).cast_mut().cast()
    }

    pub fn references(&self) -> cl_uint {
        self.references.load(Ordering::Relaxed)
    }
}

impl<T> Deref for Object<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

/// The object of a handle, which may be null, of another kind or of another platform.
pub unsafe fn object<'a, T: Kind>(handle: *mut c_void) -> Result<&'a Object<T>> {
    ensure(!handle.is_null(), T::INVALID)?;
    // SAFETY: Every platform's objects start with a dispatch table, and ours with a header.
    unsafe {
        ensure(*handle.cast::<*const cl_icd_dispatch>() == &DISPATCH, T::INVALID)?;
        ensure((*handle.cast::<Header>()).kind == T::INVALID, T::INVALID)?;
        Ok(&*handle.cast())
    }
}

/// As [`object`], where null is allowed.
pub unsafe fn optional_object<'a, T: Kind>(handle: *mut c_void) -> Result<Option<&'a Object<T>>> {
    // SAFETY: The caller makes the same promise.
    (!handle.is_null()).then(|| unsafe { object(handle) }).transpose()
}

/// The objects of a [`list`] of handles.
pub unsafe fn objects<'a, T: Kind>(
    count: cl_uint,
    handles: *const *mut c_void,
) -> Result<Vec<&'a Object<T>>> {
    // SAFETY: The caller makes the same promise.
    unsafe { list(count as usize, handles)?.iter().map(|&handle| object(handle)).collect() }
}

/// Takes one reference back from the application.
pub unsafe fn release<T: Kind>(handle: *mut c_void) -> Result {
    // SAFETY: The caller makes the same promise.
    let references = &unsafe { object::<T>(handle) }?.references;
    let decrement = |count: u32| count.checked_sub(1);
    references.fetch_update(Ordering::Relaxed, Ordering::Relaxed, decrement).or(Err(T::INVALID))?;
    // SAFETY: `retain` leaked an `Arc` for the reference that has just been counted off.
    unsafe { Arc::decrement_strong_count(handle.cast::<Object<T>>()) };
    Ok(())
}
