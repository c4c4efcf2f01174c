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

impl Memory {
    /// Names a view of a storage.
    pub fn array(&mut self, storage: Storage, element: Type) -> oclc_ir::Array {
        let (id, _) = self.arrays.insert_full(Array { storage, element });
        let alias_group = match storage {
            Storage::Buffer(index) if !self.buffers[index as usize].aliased => 1 + index,
            Storage::Buffer(_) | Storage::Device { .. } => 0,
            Storage::Arena(index) => (1 + self.buffers.len() + index) as u32,
        };
        oclc_ir::Array { id: id as u32, alias_group }
    }

    pub fn storage(&self, array: oclc_ir::Array) -> Storage {
        self.arrays[array.id as usize].storage
    }

    /// Whether nothing changes the storage during the launch.
    pub fn is_immutable(&self, storage: Storage) -> bool {
        match storage {
            Storage::Buffer(index) => self.buffers[index as usize].is_immutable(),
            Storage::Device { immutable, .. } => immutable,
            Storage::Arena(index) => self.arenas[index].space == Space::Constant,
        }
    }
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
