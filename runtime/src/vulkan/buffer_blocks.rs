//! Declares a module's buffers as Vulkan 1.0 does without an extension.
//!
//! The `StorageBuffer` class came later. Before it, such a buffer was a `Uniform` variable whose
//! type is a `BufferBlock`.

use rspirv::dr::{self, Operand};
use rspirv::spirv::{Decoration, StorageClass, Word};
use rustc_hash::FxHashSet;

use crate::snippets::STORAGE_CLASS_EXTENSION;

pub(super) fn rewrite(module: &mut dr::Module) {
    module.extensions.retain(|it| it.operands != [STORAGE_CLASS_EXTENSION.into()]);
    let mut pointees = FxHashSet::<Word>::default();
    // Only pointer types and variables start with a class.
    for global in &mut module.types_global_values {
        if let [Operand::StorageClass(class @ StorageClass::StorageBuffer), rest @ ..] =
            &mut global.operands[..]
        {
            *class = StorageClass::Uniform;
            pointees.extend(rest.first().and_then(Operand::id_ref_any));
        }
    }
    for annotation in &mut module.annotations {
        if let [Operand::IdRef(ty), Operand::Decoration(decoration @ Decoration::Block)] =
            &mut annotation.operands[..]
            && pointees.contains(ty)
        {
            *decoration = Decoration::BufferBlock;
        }
    }
}
