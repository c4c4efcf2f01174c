//! Rules for addresses, and for loads from constant objects.

use oclc_ir::*;

use super::Simplifier;

impl Simplifier<'_> {
    /// Gathers the constant parts of an address in its last step.
    pub(super) fn fold_ptr_add(&mut self, pointer: Value, offset: Value) -> Option<Value> {
        let ty = self.func.ty(pointer);
        let constant = self.func.as_constant(offset);
        if constant == Some(0) {
            return Some(pointer);
        }
        if let Some(named) = self.without_generic(pointer) {
            let moved = self.make(Op::PtrAdd, self.func.ty(named), &[named, offset]);
            return Some(self.make(Op::PtrCast, ty, &[moved]));
        }
        if let Some((base, first)) = self.as_binary_constant(Op::PtrAdd, pointer) {
            let total = self.binary_constant(Op::Add, offset, first);
            return Some(self.make(Op::PtrAdd, ty, &[base, total]));
        }
        let (variable, last) = self.as_binary_constant(Op::Add, offset)?;
        let moved = self.make(Op::PtrAdd, ty, &[pointer, variable]);
        let last = self.func.constant(Type::I64, last);
        Some(self.make(Op::PtrAdd, ty, &[moved, last]))
    }

    /// The pointer into a named address space that a generic pointer was cast from.
    pub(super) fn without_generic(&self, pointer: Value) -> Option<Value> {
        let named = self.as_unary(Op::PtrCast, pointer)?;
        (self.func.ty(pointer) == Type::Ptr(Space::Generic)).then_some(named)
    }

    pub(super) fn fold_load(&mut self, access: Access, ty: Type, pointer: Value) -> Option<Value> {
        let (base, offset) = self.as_binary_constant(Op::PtrAdd, pointer).unwrap_or((pointer, 0));
        let Leaf::Global(global) = self.func.as_leaf(base)? else { return None };
        let data = &self.globals[global];
        if data.space != Space::Constant || access.volatile {
            return None;
        }
        let start = u32::try_from(offset).ok()?;
        let end = start.checked_add(ty.size_bytes())?;
        let bytes = data.bytes.get(start as usize..end as usize)?;

        let overlaps = |r: &&Relocation| r.offset_bytes < end && start < r.offset_bytes + 8;
        if let Some(relocation) = data.relocations.iter().find(overlaps) {
            let space = self.globals[relocation.target].space;
            if relocation.offset_bytes != start || ty != Type::Ptr(space) {
                return None;
            }
            let target = self.func.global_address(relocation.target, space);
            let addend = self.func.constant(Type::I64, relocation.addend_bytes as u64);
            return Some(self.make(Op::PtrAdd, ty, &[target, addend]));
        }

        let lane = if ty.is_vector() { ty.scalar().into() } else { ty };
        let little_endian =
            |bytes: &[u8]| bytes.iter().rfold(0, |n, &byte| n << 8 | u64::from(byte));
        let lanes = bytes.chunks(lane.size_bytes() as usize).map(little_endian);
        let lanes: Values = lanes.map(|bits| self.func.constant(lane, bits)).collect();
        Some(if ty.is_vector() { self.make(Op::Compose, ty, &lanes) } else { lanes[0] })
    }
}
