//! One launch of a kernel: its range and its arguments.

use super::MemoryId;

pub struct Launch {
    pub kernel: &'static str,
    pub range: Range,
    pub arguments: Vec<Argument>,
}

/// Dimensions that are not used have a size of one and no offset.
#[derive(Clone, Copy)]
pub struct Range {
    pub dimensions: u32,
    pub global_size: [usize; 3],
    pub local_size: Option<[usize; 3]>,
    pub offset: Option<[usize; 3]>,
}

impl Range {
    pub fn with_offset<const N: usize>(self, offset: [usize; N]) -> Range {
        Range { offset: Some(pad(offset, 0)), ..self }
    }
}

/// Exactly `size` work-items, with the local size left to the implementation.
pub fn items<const N: usize>(size: [usize; N]) -> Range {
    Range { dimensions: N as u32, global_size: pad(size, 1), local_size: None, offset: None }
}

/// At least `size` work-items, in whole groups of `local_size`.
pub fn groups<const N: usize>(size: [usize; N], local_size: [usize; N]) -> Range {
    let size: [usize; N] = std::array::from_fn(|d| size[d].next_multiple_of(local_size[d]));
    Range { local_size: Some(pad(local_size, 1)), ..items(size) }
}

fn pad<const N: usize>(numbers: [usize; N], filler: usize) -> [usize; 3] {
    std::array::from_fn(|d| numbers.get(d).copied().unwrap_or(filler))
}

#[derive(Clone)]
pub enum Argument {
    Value(Vec<u8>),
    Memory(MemoryId),
    Local { size_bytes: usize },
}

pub fn local<T>(length: usize) -> Argument {
    Argument::Local { size_bytes: length * size_of::<T>() }
}

/// A list of arguments, from anything that is [`ToArgument`].
#[macro_export]
macro_rules! args {
    ($($argument:expr),*) => {
        vec![$($crate::workload::ToArgument::to_argument(&$argument)),*]
    };
}

pub trait ToArgument {
    fn to_argument(&self) -> Argument;
}

impl ToArgument for Argument {
    fn to_argument(&self) -> Argument {
        self.clone()
    }
}

impl ToArgument for MemoryId {
    fn to_argument(&self) -> Argument {
        Argument::Memory(*self)
    }
}

/// A size is an `int` or a `uint`, as in most kernels. A `ulong` takes a `u64`.
impl ToArgument for usize {
    fn to_argument(&self) -> Argument {
        i32::try_from(*self).expect("a size argument fits an int").to_argument()
    }
}

macro_rules! passed_by_value {
    ($($type:ty),*) => {$(
        impl ToArgument for $type {
            fn to_argument(&self) -> Argument {
                Argument::Value(bytemuck::bytes_of(self).to_vec())
            }
        }
    )*};
}

passed_by_value!(i32, u32, u64, f32, f64, [i32; 2], [f32; 2], [f32; 4]);
