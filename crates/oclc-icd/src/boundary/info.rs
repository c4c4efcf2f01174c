//! The answers of `clGet...Info`.

use std::ffi::c_void;

use bytemuck::Pod;
use opencl_sys::*;
use smallvec::SmallVec;

use super::{Kind, Object, Out};
use crate::error::{Result, ensure};

/// Major, minor and patch.
pub type Version = [u32; 3];

/// An answer. Its constructors are named after the specification's types.
pub enum Info {
    Bytes(SmallVec<[u8; 24]>),
    /// `CL_PROGRAM_BINARIES`: the application passes a pointer for each.
    Binaries(Vec<Vec<u8>>),
}

impl Info {
    pub fn array<T: Pod>(values: &[T]) -> Info {
        Info::Bytes(SmallVec::from_slice(bytemuck::cast_slice(values)))
    }

    pub fn empty() -> Info {
        Info::Bytes(SmallVec::new())
    }

    pub fn int(value: cl_int) -> Info {
        Info::array(&[value])
    }

    pub fn uint(value: cl_uint) -> Info {
        Info::array(&[value])
    }

    /// Also a bit field.
    pub fn ulong(value: cl_ulong) -> Info {
        Info::array(&[value])
    }

    pub fn size(value: u64) -> Info {
        Info::sizes([value])
    }

    pub fn sizes(values: impl IntoIterator<Item = u64>) -> Info {
        Info::Bytes(values.into_iter().flat_map(|value| (value as usize).to_ne_bytes()).collect())
    }

    pub fn bool(value: bool) -> Info {
        Info::uint(value.into())
    }

    pub fn text(text: impl AsRef<[u8]>) -> Info {
        Info::Bytes([text.as_ref(), &[0]].concat().into())
    }

    pub fn pointer(pointer: *mut c_void) -> Info {
        Info::array(&[pointer.expose_provenance()])
    }

    pub fn null() -> Info {
        Info::pointer(std::ptr::null_mut())
    }

    pub fn handle<T: Kind>(object: &Object<T>) -> Info {
        Info::pointer(object.handle())
    }

    pub fn handles<'a, T: Kind>(objects: impl Iterator<Item = &'a Object<T>>) -> Info {
        Info::sizes(objects.map(|object| object.handle().expose_provenance() as u64))
    }

    pub fn version([major, minor, patch]: Version) -> Info {
        Info::uint(make_version(major, minor, patch))
    }

    /// An array of `cl_name_version`.
    pub fn versioned_names<'a>(names: impl IntoIterator<Item = (&'a str, Version)>) -> Info {
        let mut bytes = SmallVec::new();
        for (name, [major, minor, patch]) in names {
            bytes.extend(make_version(major, minor, patch).to_ne_bytes());
            bytes.extend(name.bytes().chain([0].into_iter().cycle()).take(NAME_BYTES));
        }
        Info::Bytes(bytes)
    }

    pub unsafe fn deliver(self, capacity: usize, value: *mut c_void, size: *mut usize) -> Result {
        let size_bytes = match &self {
            Info::Bytes(bytes) => bytes.len(),
            Info::Binaries(binaries) => binaries.len() * size_of::<*mut u8>(),
        };
        ensure(value.is_null() || capacity >= size_bytes, CL_INVALID_VALUE)?;
        // SAFETY: `size` is null or writable, and `value` is null or has room for `size_bytes`.
        // Each pointer for a binary is null or has room for it.
        unsafe {
            Out::new(size).set(size_bytes);
            match self {
                _ if value.is_null() => {}
                Info::Bytes(bytes) => copy(&bytes, value.cast()),
                Info::Binaries(binaries) => {
                    for (index, binary) in binaries.iter().enumerate() {
                        copy(binary, value.cast::<*mut u8>().add(index).read_unaligned());
                    }
                }
            }
        }
        Ok(())
    }
}

const NAME_BYTES: usize = CL_NAME_VERSION_MAX_NAME_SIZE;

/// `destination` is null or has room for the bytes.
unsafe fn copy(bytes: &[u8], destination: *mut u8) {
    if !destination.is_null() {
        // SAFETY: The caller promises the room, and the bytes are our own.
        unsafe { destination.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
    }
}
