//! Finds the slots that can live in registers, and cuts them into cells.

use std::ops::Range;

use cranelift_entity::SecondaryMap;
use oclc_ir::*;

use crate::edit::operands;

/// A piece of a slot that becomes one SSA variable.
#[derive(Clone, Copy)]
pub struct Cell {
    pub offset_bytes: u32,
    pub ty: Type,
}

impl Cell {
    pub fn bytes(self) -> Range<u32> {
        self.offset_bytes..self.offset_bytes + self.ty.size_bytes()
    }
}

#[derive(Clone, Default)]
struct SlotUse {
    /// The address is used for more than plain accesses at constant offsets.
    escapes: bool,
    /// Each lane that is loaded or stored.
    accesses: Vec<Cell>,
    used: bool,
    cells: Range<usize>,
}

pub struct Cells {
    /// The cells of each slot are consecutive and ordered by offset.
    pub cells: Vec<Cell>,
    slots: SecondaryMap<Slot, SlotUse>,
    /// Pointers that are a slot's address plus a constant.
    derived: SecondaryMap<Value, Option<(Slot, i64)>>,
}

/// An access to a promoted slot.
pub struct SlotAccess {
    pub offset_bytes: u32,
    /// Empty if the access is out of bounds, as it can be in code that never runs.
    pub cells: Range<usize>,
}

impl Cells {
    /// `None` if no slot can be promoted.
    pub fn find(func: &Function) -> Option<Cells> {
        if func.slots.is_empty() {
            return None;
        }
        let (slots, derived) = Default::default();
        let mut this = Cells { cells: Vec::new(), slots, derived };
        func.body.for_each_stmt(&mut |stmt| this.note_stmt(func, stmt));
        func.body.for_each_region(&mut |region| this.note_escapes(func, &region.exit.args));

        let mut found = false;
        for usage in this.slots.values_mut().filter(|usage| usage.used && !usage.escapes) {
            let first = this.cells.len();
            cut(&mut usage.accesses, &mut this.cells);
            usage.cells = first..this.cells.len();
            found = true;
        }
        found.then_some(this)
    }

    /// What a load or a store touches, if it goes to a promoted slot.
    pub fn access(&self, func: &Function, inst: Value) -> Option<SlotAccess> {
        let Inst { op: Op::Load(_) | Op::Store(_), args } = func.inst(inst) else { return None };
        let (slot, offset) = self.place(func, args[0])?;
        let usage = &self.slots[slot];
        if usage.escapes {
            return None;
        }
        let Some(bytes) = in_bounds(func, slot, offset, func.accessed_type(inst)) else {
            return Some(SlotAccess { offset_bytes: 0, cells: 0..0 });
        };
        let cells = &self.cells[usage.cells.clone()];
        let first = cells.partition_point(|cell| cell.bytes().end <= bytes.start);
        let end = cells.partition_point(|cell| cell.offset_bytes < bytes.end);
        let cells = usage.cells.start + first..usage.cells.start + end;
        Some(SlotAccess { offset_bytes: bytes.start, cells })
    }

    fn place(&self, func: &Function, pointer: Value) -> Option<(Slot, i64)> {
        match func.as_leaf(pointer) {
            Some(Leaf::Slot(slot)) => Some((slot, 0)),
            _ => self.derived[pointer],
        }
    }

    fn note_stmt(&mut self, func: &Function, stmt: &Stmt) {
        let args = operands(func, stmt);
        let (Stmt::Inst(value), Some(&pointer)) = (stmt, args.first()) else {
            return self.note_escapes(func, args);
        };
        let Some((slot, offset)) = self.place(func, pointer) else {
            return self.note_escapes(func, args);
        };
        match func.inst(*value).op {
            Op::PtrAdd => match func.as_constant(args[1]) {
                Some(step) => self.derived[*value] = Some((slot, offset.wrapping_add(step as i64))),
                None => self.slots[slot].escapes = true,
            },
            // No other work-item can see a private object, so `volatile` changes nothing.
            Op::Load(_) | Op::Store(_) => {
                let ty = func.accessed_type(*value);
                let lane = if ty.is_vector() { ty.scalar().into() } else { ty };
                let bytes = in_bounds(func, slot, offset, ty).unwrap_or_default();
                let lanes = bytes.step_by(lane.size_bytes() as usize);
                let usage = &mut self.slots[slot];
                usage.used = true;
                usage.accesses.extend(lanes.map(|offset_bytes| Cell { offset_bytes, ty: lane }));
                self.note_escapes(func, &args[1..]);
            }
            _ => self.note_escapes(func, args),
        }
    }

    fn note_escapes(&mut self, func: &Function, values: &[Value]) {
        for &value in values {
            if let Some((slot, _)) = self.place(func, value) {
                self.slots[slot].escapes = true;
            }
        }
    }
}

fn in_bounds(func: &Function, slot: Slot, offset: i64, ty: Type) -> Option<Range<u32>> {
    let start = u32::try_from(offset).ok()?;
    let end = start.checked_add(ty.size_bytes())?;
    (end <= func.slots[slot].size_bytes).then_some(start..end)
}

/// Appends cells that cover the accesses of one slot.
///
/// Accesses that overlap form a group. A group that agrees on its bytes is one cell. Any other
/// becomes integers of up to a word, from which accesses take their bits.
fn cut(accesses: &mut [Cell], cells: &mut Vec<Cell>) {
    accesses.sort_unstable_by_key(|access| (access.offset_bytes, access.ty));
    let mut rest = &*accesses;
    while let Some(&first) = rest.first() {
        let mut bytes = first.bytes();
        let mut count = 0;
        while let Some(next) = rest.get(count).filter(|next| next.offset_bytes < bytes.end) {
            bytes.end = bytes.end.max(next.bytes().end);
            count += 1;
        }
        let (group, tail) = rest.split_at(count);
        rest = tail;

        // Integers sort first. Carrying them as floats could change their bits.
        if group.iter().all(|access| access.bytes() == bytes) {
            cells.push(first);
            continue;
        }
        while !bytes.is_empty() {
            let to_word_end = 4 - bytes.start % 4;
            let size_bytes = 1 << to_word_end.min(bytes.end - bytes.start).ilog2();
            cells.push(Cell { offset_bytes: bytes.start, ty: Type::int_of_size(size_bytes) });
            bytes.start += size_bytes;
        }
    }
}
