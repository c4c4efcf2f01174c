//! Variables in local, constant and global memory.

use oclc_ir::{self as ir, GlobalData, Relocation};

use super::Lowering;
use super::place::{Memory, Place};
use crate::constant::Data;
use crate::tree::{Initializer, Part, VariableId};
use crate::types::Space;

/// A private table with fewer values than this is best left to end up in registers.
const MIN_SHARED_TABLE_VALUES: usize = 17;
const MAX_BYTES_PER_VALUE: usize = 64;

impl Lowering<'_> {
    pub(super) fn global_memory(&mut self, id: VariableId) -> Memory {
        let global = self.global_id(id);
        let pointer = self.builder.global_address(global, self.module.globals[global].space);
        self.memory_at(pointer, self.program.variables[id].ty)
    }

    fn global_id(&mut self, id: VariableId) -> ir::Global {
        let id = self.program.defining_variable(id);
        let (variable, types) = (&self.program.variables[id], &self.program.types);
        *self.globals.entry(id).or_insert_with(|| {
            self.pending_globals.push(id);
            let name = &self.names[variable.name];
            let layout = types.layout(variable.ty.ty);
            self.module.globals.push(GlobalData {
                name: if name.is_empty() { "literal" } else { name }.to_string(),
                space: match variable.ty.space() {
                    Space::Private => Space::Constant,
                    other => other,
                },
                size_bytes: layout.size_bytes,
                align_bytes: types.align_bytes(variable.ty).max(layout.align_bytes),
                bytes: Vec::new(),
                relocations: Vec::new(),
            })
        })
    }

    pub(super) fn fill_global(&mut self, id: VariableId) {
        if let Some(Initializer::Data(data)) = &self.program.variables[id].initializer {
            self.set_contents(id, data.clone());
        }
    }

    fn set_contents(&mut self, id: VariableId, data: Data) {
        let relocate = |(offset_bytes, (target, addend_bytes))| Relocation {
            offset_bytes,
            target: self.global_id(target),
            addend_bytes,
        };
        let relocations = data.addresses.into_iter().map(relocate).collect();
        let global = self.global_id(id);
        let global = &mut self.module.globals[global];
        (global.bytes, global.relocations) = (data.bytes, relocations);
    }

    /// Moves a private table of constants to constant memory, so that each work-item need not
    /// build a copy. Nothing can tell if the table is `const` and is only ever subscripted.
    pub(super) fn share_table(&mut self, id: VariableId, parts: &[Part]) -> bool {
        let variable = &self.program.variables[id];
        let qualifiers = variable.ty.qualifiers;
        let is_hidden = qualifiers.is_const && !qualifiers.is_volatile && variable.escapes == 0;
        let is_named = !self.names[variable.name].is_empty();
        let values: usize =
            parts.iter().map(|part| usize::from(self.program.exprs[part.1].ty.lanes())).sum();
        if !is_hidden || !is_named || values < MIN_SHARED_TABLE_VALUES {
            return false;
        }
        // A table that is mostly zeros is cheaper to fill than to store.
        if self.program.types.size_bytes(variable.ty.ty) as usize > values * MAX_BYTES_PER_VALUE {
            return false;
        }
        let Ok(data) = self.program.evaluate_data(variable.ty.ty, parts) else { return false };
        self.set_contents(id, data);
        let memory = self.global_memory(id);
        self.frame.variables.insert(id, Place::Memory(memory));
        true
    }
}
