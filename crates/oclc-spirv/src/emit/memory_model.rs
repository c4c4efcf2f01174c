//! Makes accesses visible to other work-items where a decoration cannot.
//!
//! `Coherent` is defined for descriptors only. Memory behind a device address needs the Vulkan
//! memory model, as `SPV_KHR_physical_storage_buffer` states. There every access says who is to
//! see it. The model is that of the whole module, so accesses to local memory then say so too.

use oclc_interface::{Addressing, Feature, KernelLayout, Target};
use oclc_ir::{Access, Op, Scope, Space, Value};
use spirv::MemoryAccess;

use super::function::{FunctionWriter, Words};
use crate::memory::Storage;

pub fn needs_vulkan_model(kernel: &KernelLayout, target: &Target) -> bool {
    kernel.shares_global_memory
        && target.addressing == Addressing::Addresses
        && target.has(Feature::MemoryModel)
}

impl FunctionWriter<'_, '_, '_> {
    /// What follows the pointer of a load or the value of a store. `sharing` is the flag that makes
    /// a load see others' stores, or a store seen.
    pub fn memory_operands(
        &mut self,
        element: Value,
        access: Access,
        sharing: MemoryAccess,
    ) -> Words {
        let Some((Op::Element(array), _)) = self.func.def(element) else {
            panic!("pointers must be lowered before they are emitted");
        };
        let memory = &self.variables.kernel.memory;
        let storage = memory.storage(array);
        let audience = match storage {
            _ if !self.out.has_vulkan_model() => None,
            Storage::Device { coherent: true, .. } => Some(Scope::Device),
            Storage::Arena(index) if memory.arenas[index].space == Space::Local => {
                Some(Scope::WorkGroup)
            }
            _ => None,
        };
        let is_address = matches!(storage, Storage::Device { .. });

        let mut flags = MemoryAccess::NONE;
        flags.set(MemoryAccess::VOLATILE, access.volatile);
        flags.set(MemoryAccess::ALIGNED, is_address);
        flags.set(sharing | MemoryAccess::NON_PRIVATE_POINTER, audience.is_some());
        let mut operands = Words::new();
        operands.extend((!flags.is_empty()).then(|| flags.bits()));
        operands.extend(is_address.then(|| u32::from(access.align_bytes)));
        operands.extend(audience.map(|scope| self.scope(scope)));
        operands
    }
}
