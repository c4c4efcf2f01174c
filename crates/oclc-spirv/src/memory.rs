//! The memory of one kernel after pointers are lowered: typed arrays, which [`Op::Element`] indexes.
//!
//! [`Op::Element`]: oclc_ir::Op::Element

use indexmap::IndexSet;
use oclc_ir::{Space, Type};
use rustc_hash::FxBuildHasher;

#[derive(Default)]
pub struct Memory {
    /// By parameter index. The entries of parameters that are no buffers are not used.
    pub buffers: Vec<Buffer>,
    pub arenas: Vec<Arena>,
    /// The contents of the arena of constants.
    pub program_data: Vec<u8>,
    /// By the id in [`oclc_ir::Op::Element`].
    pub arrays: IndexSet<Array, FxBuildHasher>,
}

/// What the kernel does with a buffer argument.
#[derive(Clone, Copy, Default)]
pub struct Buffer {
    pub read: bool,
    pub written: bool,
    /// Another argument may reach the same memory, and one of the two is written.
    pub aliased: bool,
    /// Its accesses must be visible to other work-items.
    pub coherent: bool,
}

impl Buffer {
    pub fn is_used(&self) -> bool {
        self.read || self.written
    }

    /// Nothing changes the memory during the launch.
    pub fn is_immutable(&self) -> bool {
        !self.written && !self.aliased && !self.coherent
    }
}

/// Private, local or constant objects laid end to end, because one access may reach any of them.
/// Most arenas hold one object.
pub struct Arena {
    pub space: Space,
    /// The bytes of the objects whose sizes are known. `local` arguments come after those.
    pub fixed_bytes: u32,
    /// Parameter indices, in the order of their places.
    pub local_arguments: Vec<u32>,
    /// Each `local` argument starts at a multiple of this.
    pub align_bytes: u32,
    /// A private arena that only its own function touches, which can be a variable of that function.
    pub is_function_local: bool,
}

/// A view of some storage as elements of one type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    pub storage: Storage,
    pub element: Type,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Storage {
    /// The descriptor of the parameter with this index. It may have several views.
    Buffer(u32),
    /// All of the device's memory. The "index" of an element is its 64-bit address.
    Device { coherent: bool, immutable: bool },
    /// The arena with this index. Only the arena of constants may have several views.
    Arena(usize),
}
