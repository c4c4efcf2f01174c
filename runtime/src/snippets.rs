//! Pieces of SPIR-V that the probes and the rewrites of modules share.

use rspirv::dr::{self, Builder};
use rspirv::spirv::{BuiltIn, Decoration, LoopControl, StorageClass, Word};

/// Part of SPIR-V from 1.3 on.
pub(crate) const STORAGE_CLASS_EXTENSION: &str = "SPV_KHR_storage_buffer_storage_class";

/// Ends the `current` block with a loop of `wanted` iterations, and gives the number that ran.
pub(crate) fn count_trips(b: &mut Builder, current: Word, wanted: Word) -> Result<Word, dr::Error> {
    let (boolean, uint) = (b.type_bool(), b.type_int(32, 0));
    let (zero, one) = (b.constant_bit32(uint, 0), b.constant_bit32(uint, 1));
    let (header, latch, exit, trips) = (b.id(), b.id(), b.id(), b.id());
    b.branch(header)?;

    b.begin_block(Some(header))?;
    let before = b.phi(uint, None, [(zero, current), (trips, latch)])?;
    b.loop_merge(exit, latch, LoopControl::NONE, [])?;
    b.branch(latch)?;

    b.begin_block(Some(latch))?;
    b.i_add(uint, Some(trips), before, one)?;
    let more = b.u_less_than(boolean, None, trips, wanted)?;
    b.branch_conditional(more, header, exit, [])?;
    b.begin_block(Some(exit))?;
    Ok(trips)
}

pub(crate) fn declare_input(b: &mut Builder, built_in: BuiltIn, ty: Word) -> Word {
    let pointer = b.type_pointer(None, StorageClass::Input, ty);
    let variable = b.variable(pointer, None, StorageClass::Input, None);
    b.decorate(variable, Decoration::BuiltIn, [built_in.into()]);
    variable
}

/// A storage buffer that holds one array.
pub(crate) struct StorageArray {
    pub variable: Word,
    element: Word,
}

impl StorageArray {
    pub fn declare(b: &mut Builder, binding: u32, element: Word, stride_bytes: u32) -> Self {
        let extension = [STORAGE_CLASS_EXTENSION.into()];
        let declared = b.module_ref().extensions.iter().any(|it| it.operands == extension);
        if b.version() < Some((1, 3)) && !declared {
            b.extension(STORAGE_CLASS_EXTENSION);
        }
        // Fresh ids, because an equal type of the module may carry other decorations.
        let (array, block) = (b.id(), b.id());
        b.type_runtime_array_id(Some(array), element);
        b.type_struct_id(Some(block), [array]);
        b.decorate(array, Decoration::ArrayStride, [stride_bytes.into()]);
        b.decorate(block, Decoration::Block, []);
        b.member_decorate(block, 0, Decoration::Offset, [0u32.into()]);
        let pointer = b.type_pointer(None, StorageClass::StorageBuffer, block);
        let variable = b.variable(pointer, None, StorageClass::StorageBuffer, None);
        b.decorate(variable, Decoration::DescriptorSet, [0u32.into()]);
        b.decorate(variable, Decoration::Binding, [binding.into()]);
        StorageArray { variable, element }
    }

    fn pointer(&self, b: &mut Builder, index: Word) -> Result<Word, dr::Error> {
        let pointer = b.type_pointer(None, StorageClass::StorageBuffer, self.element);
        let uint = b.type_int(32, 0);
        let member = b.constant_bit32(uint, 0);
        b.access_chain(pointer, None, self.variable, [member, index])
    }

    pub fn load(&self, b: &mut Builder, index: Word) -> Result<Word, dr::Error> {
        let pointer = self.pointer(b, index)?;
        b.load(self.element, None, pointer, None, [])
    }

    pub fn store(&self, b: &mut Builder, index: Word, value: Word) -> Result<(), dr::Error> {
        let pointer = self.pointer(b, index)?;
        b.store(pointer, value, None, [])
    }
}
