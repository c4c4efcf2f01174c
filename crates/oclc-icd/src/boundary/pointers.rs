//! The pointers that calls take, as Rust values.

use std::borrow::Cow;
use std::ffi::{CStr, c_char, c_void};
use std::ptr::NonNull;

use bytemuck::Pod;
use oclc_runtime::{self as runtime, Command, RawBuffer, Rect};
use opencl_sys::{CL_INVALID_VALUE, cl_uint};

use crate::error::{Result, ensure};

/// An array that is null exactly if it is empty.
pub unsafe fn list<'a, T>(count: usize, start: *const T) -> Result<&'a [T]> {
    ensure(start.is_null() == (count == 0), CL_INVALID_VALUE)?;
    // SAFETY: The array has this many elements.
    Ok(if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(start, count) } })
}

/// An origin or a region.
pub unsafe fn triple(values: *const usize) -> Result<[u64; 3]> {
    // SAFETY: The array has three elements.
    let values = unsafe { list(3, values) }?;
    Ok(std::array::from_fn(|dimension| values[dimension] as u64))
}

/// A C string, or `None` for null.
pub unsafe fn text<'a>(start: *const c_char) -> Option<Cow<'a, str>> {
    // SAFETY: The string has a terminator.
    (!start.is_null()).then(|| unsafe { CStr::from_ptr(start) }.to_string_lossy())
}

/// Strings that each have a length or, if that is zero or absent, a terminator.
pub unsafe fn byte_strings<'a>(
    count: cl_uint,
    starts: *const *const c_char,
    lengths: *const usize,
) -> Result<Vec<&'a [u8]>> {
    // SAFETY: The arrays have `count` elements, and each string is as its length says.
    unsafe {
        let lengths = list(count as usize, lengths).unwrap_or_default();
        let string = |(index, &start): (usize, &*const c_char)| match lengths.get(index) {
            None | Some(0) if !start.is_null() => Ok(CStr::from_ptr(start).to_bytes()),
            length => list(*length.filter(|&&n| n > 0).ok_or(CL_INVALID_VALUE)?, start.cast()),
        };
        list(count as usize, starts)?.iter().enumerate().map(string).collect()
    }
}

/// Pairs of a name and a value, with the zero that ends them. Null gives an empty slice.
pub unsafe fn properties<'a, T: Default + PartialEq>(start: *const T) -> &'a [T] {
    if start.is_null() {
        return &[];
    }
    // SAFETY: The list has a terminator in the place of a name.
    unsafe {
        let end = (0..).step_by(2).take_while(|&name| *start.add(name) != T::default()).count() * 2;
        std::slice::from_raw_parts(start, end + 1)
    }
}

/// Where the application wants a result, if it does.
pub struct Out<T>(Option<NonNull<T>>);

impl<T> Out<T> {
    pub const IGNORED: Out<T> = Out(None);

    pub unsafe fn new(place: *mut T) -> Out<T> {
        Out(NonNull::new(place))
    }

    pub fn is_wanted(&self) -> bool {
        self.0.is_some()
    }

    pub fn set(self, value: T) {
        if let Some(place) = self.0 {
            // SAFETY: The place is writable during the call.
            unsafe { place.write_unaligned(value) };
        }
    }
}

/// Where the application wants an array, and how many elements there are in all.
pub struct OutList<T> {
    start: *mut T,
    capacity: usize,
    count: Out<cl_uint>,
}

impl<T> OutList<T> {
    pub unsafe fn new(capacity: cl_uint, start: *mut T, count: *mut cl_uint) -> OutList<T> {
        // SAFETY: The caller makes the same promise.
        OutList { start, capacity: capacity as usize, count: unsafe { Out::new(count) } }
    }

    /// The number of elements that the array has room for, if there is an array.
    pub fn capacity(&self) -> Option<usize> {
        (!self.start.is_null()).then_some(self.capacity)
    }

    /// Whether the call asks for anything, as `clGetPlatformIDs` and `clGetDeviceIDs` must.
    pub fn asks_for_something(&self) -> bool {
        self.capacity().map_or(self.count.is_wanted(), |capacity| capacity > 0)
    }

    /// Takes only as many values as there is room for.
    pub fn set(self, values: impl ExactSizeIterator<Item = T>) {
        let room = self.capacity().unwrap_or(0);
        self.count.set(values.len() as cl_uint);
        for (index, value) in values.take(room).enumerate() {
            // SAFETY: The index is below the capacity.
            unsafe { self.start.add(index).write(value) };
        }
    }
}

/// Host memory that is lent for a command or for the life of a memory object. It is as large as
/// the other arguments of its call say.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct HostPointer(NonNull<u8>);

// SAFETY: The application lends the memory to the implementation, not to a thread.
unsafe impl Send for HostPointer {}
// SAFETY: As above.
unsafe impl Sync for HostPointer {}

impl HostPointer {
    pub unsafe fn new(start: *mut c_void) -> Option<HostPointer> {
        NonNull::new(start.cast()).map(HostPointer)
    }

    pub unsafe fn required(start: *mut c_void) -> Result<HostPointer> {
        // SAFETY: The caller makes the same promise.
        unsafe { HostPointer::new(start) }.ok_or(CL_INVALID_VALUE)
    }

    pub fn at(self, offset: u64) -> *mut c_void {
        self.0.as_ptr().wrapping_add(offset as usize).cast()
    }

    /// The memory, given the size that the call states.
    pub fn bytes(&self, size_bytes: usize) -> &[u8] {
        // SAFETY: That much is lent.
        unsafe { std::slice::from_raw_parts(self.0.as_ptr(), size_bytes) }
    }

    /// The memory, where the call states that it holds a `T`.
    pub fn value<T: Pod>(self) -> T {
        bytemuck::pod_read_unaligned(self.bytes(size_of::<T>()))
    }

    /// The command that fills the rows that the call states.
    pub fn receive(self, source: &RawBuffer, rect: Rect) -> runtime::Result<Command> {
        // SAFETY: The rows are lent until the command has finished.
        unsafe { Command::read(source, self.0.as_ptr(), rect) }
    }

    /// The command that copies the rows that the call states to a buffer.
    pub fn send(self, destination: &RawBuffer, rect: Rect) -> runtime::Result<Command> {
        // SAFETY: The rows are lent until the command has finished.
        unsafe { Command::write(self.0.as_ptr(), destination, rect) }
    }
}
