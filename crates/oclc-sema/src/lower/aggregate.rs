//! Copies, zeroes and initialises structs, unions and arrays.
//!
//! Each member moves in its own type, so that later passes see the accesses that the rest of the
//! program makes. A union has no one type, so it moves as integers.

use oclc_grammar::ast::RecordKind;
use oclc_ir::{self as ir, Access, Kind, Op, Target, Unroll, Value, Values};

use super::Lowering;
use super::place::Memory;
use crate::tree::{ExprId, ExprKind, Part};
use crate::types::{RecordId, Scalar, Type};
use crate::with_stack;

/// An array with more elements or more bytes than this is walked by a loop.
const MAX_UNROLLED_ELEMENTS: u32 = 16;
const MAX_UNROLLED_BYTES: u32 = 512;

impl Lowering<'_> {
    /// Evaluates a record value, and gives memory that holds it for now.
    pub(super) fn aggregate(&mut self, id: ExprId) -> Memory {
        let ty = self.program.exprs[id].ty;
        match self.program.exprs[id].kind {
            ExprKind::Load(lvalue) => self.memory(lvalue),
            ExprKind::Assign { target, value } => {
                let (from, to) = (self.memory(value), self.memory(target));
                self.transfer(to, Some(from), ty);
                to
            }
            ExprKind::Comma { left, right } => {
                self.discard(left);
                self.memory(right)
            }
            ExprKind::Statements { body, result: Some(result) } => {
                self.statement(body);
                self.memory(result)
            }
            _ => self.fresh_copy(id),
        }
    }

    /// Evaluates a record value into private memory that nothing else uses.
    pub(super) fn fresh_copy(&mut self, id: ExprId) -> Memory {
        let expr = &self.program.exprs[id];
        let copy = self.temporary(expr.ty.into());
        match expr.kind {
            ExprKind::Call { function, ref arguments } => {
                let mut values = self.arguments(arguments);
                values.insert(0, copy.pointer);
                self.locate(expr.span);
                self.call(function, &values);
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                let condition = self.scalar(condition);
                self.branch(condition, &[], |lowering, is_true| {
                    lowering.assign(copy, if is_true { then } else { otherwise });
                    Values::new()
                });
            }
            _ => self.assign(copy, id),
        }
        copy
    }

    /// Evaluates an expression of any type and stores its value.
    pub(super) fn assign(&mut self, to: Memory, value: ExprId) {
        let ty = self.program.exprs[value].ty;
        if ty.is_aggregate() {
            let from = self.memory(value);
            self.transfer(to, Some(from), ty);
        } else {
            let lanes = self.value(value);
            self.store(to, &lanes);
        }
    }

    /// Initialises the subobject at `offset_bytes` from the parts within it, and zeroes the rest.
    pub(super) fn fill(&mut self, object: Memory, ty: Type, offset_bytes: u32, mut parts: &[Part]) {
        let program = self.program;
        let is_whole = matches!(parts, [(_, value)] if program.exprs[*value].ty == ty);
        self.spent += usize::from(ty.is_aggregate());
        match ty {
            _ if self.is_exhausted() => return,
            _ if is_whole || program.types.size_bytes(ty) == 0 => {}
            Type::Array(id) => {
                let (array, stride_bytes) = (program.types[id], program.types[id].stride_bytes());
                let mut next = 0;
                while let Some(&(start, _)) = parts.first() {
                    let index = (start - offset_bytes) / stride_bytes;
                    self.zero_elements(
                        object,
                        offset_bytes + next * stride_bytes,
                        array.element,
                        index - next,
                    );
                    let at = offset_bytes + index * stride_bytes;
                    let within = take_parts_before(&mut parts, at + stride_bytes);
                    with_stack(|| self.fill(object, array.element, at, within));
                    next = index + 1;
                }
                let rest = array.length.unwrap_or(0) - next;
                self.zero_elements(object, offset_bytes + next * stride_bytes, array.element, rest);
            }
            Type::Record(id) if self.is_struct(id) => {
                for field in program.types.fields(id) {
                    let at = offset_bytes + field.offset_bytes;
                    let within =
                        take_parts_before(&mut parts, at + program.types.size_bytes(field.ty.ty));
                    with_stack(|| self.fill(object, field.ty.ty, at, within));
                }
            }
            _ => {
                let given: u32 = parts.iter().map(|part| self.stored_bytes(part.1)).sum();
                if given < program.types.size_bytes(ty) {
                    let whole = self.part_of(object, offset_bytes);
                    self.transfer(whole, None, ty);
                }
            }
        }
        for &(at, value) in parts {
            let part = self.part_of(object, at);
            self.assign(part, value);
        }
    }

    /// How many bytes storing a value is sure to write.
    fn stored_bytes(&self, value: ExprId) -> u32 {
        let ty = self.program.exprs[value].ty;
        ty.lane().map_or(0, |lane| lane.size_bytes() * u32::from(ty.lanes()))
    }

    fn is_struct(&self, id: RecordId) -> bool {
        self.program.types.records[id].kind == RecordKind::Struct
    }

    fn zero_elements(&mut self, object: Memory, offset_bytes: u32, element: Type, count: u32) {
        if count > 0 {
            let first = self.part_of(object, offset_bytes);
            self.transfer_elements(first, None, element, count);
        }
    }

    /// Copies an object, or zeroes it if there is no source.
    pub fn transfer(&mut self, to: Memory, from: Option<Memory>, ty: Type) {
        let types = &self.program.types;
        self.spent += usize::from(ty.is_aggregate());
        match ty {
            _ if types.size_bytes(ty) == 0 || self.is_exhausted() => {}
            Type::Array(id) => {
                self.transfer_elements(to, from, types[id].element, types[id].length.unwrap_or(0))
            }
            Type::Record(id) if self.is_struct(id) => {
                for field in types.fields(id) {
                    self.transfer_part(to, from, field.ty.ty, field.offset_bytes);
                }
            }
            Type::Record(_) => {
                let layout = types.layout(ty);
                let word_bytes = layout.align_bytes.min(4);
                let word = Type::Scalar(Scalar::integer(word_bytes, false));
                self.transfer_elements(to, from, word, layout.size_bytes / word_bytes);
            }
            _ => {
                let ty = if ty == Type::BOOL { Type::CHAR } else { ty };
                let lanes = match from {
                    Some(from) => self.load(from, ty),
                    None => self
                        .lane_types(ty)
                        .into_iter()
                        .map(|lane| self.builder.constant(lane, 0))
                        .collect(),
                };
                self.store(to, &lanes);
            }
        }
    }

    fn transfer_part(&mut self, to: Memory, from: Option<Memory>, ty: Type, offset_bytes: u32) {
        let from = from.map(|from| self.part_of(from, offset_bytes));
        let to = self.part_of(to, offset_bytes);
        with_stack(|| self.transfer(to, from, ty));
    }

    fn transfer_elements(&mut self, to: Memory, from: Option<Memory>, element: Type, count: u32) {
        let stride_bytes = self.program.types.size_bytes(element);
        if count == 1
            || (count <= MAX_UNROLLED_ELEMENTS && count * stride_bytes <= MAX_UNROLLED_BYTES)
        {
            return (0..count)
                .for_each(|index| self.transfer_part(to, from, element, index * stride_bytes));
        }
        self.counted_loop(count, |lowering, index| {
            let from = from.map(|from| lowering.element_of(from, index, stride_bytes));
            let to = lowering.element_of(to, index, stride_bytes);
            with_stack(|| lowering.transfer(to, from, element));
        });
    }

    /// Runs `body` with each `I64` index below `count`. The counter is in memory, because a
    /// function with a goto may have no loop parameters.
    fn counted_loop(&mut self, count: u32, body: impl FnOnce(&mut Self, Value)) {
        let (counter, access) = (self.builder.new_slot(4, 4), Access::aligned(4));
        let zero = self.builder.constant(ir::Type::I32, 0);
        self.builder.store(counter, zero, access);
        let label = self.builder.new_label();
        self.builder.begin_region();
        let index = self.builder.load(ir::Type::I32, counter, access);
        let goes_on = self.builder.binary_constant(Op::ULt, index, count.into());
        self.break_unless(goes_on, label);
        let wide_index = self.builder.resize(index, ir::Type::I64, false);
        body(self, wide_index);
        let next = self.builder.binary_constant(Op::Add, index, 1);
        self.builder.store(counter, next, access);
        let region = self.builder.end_region(Target::Continue(label), &[]);
        self.builder.construct(label, Kind::plain_loop(Unroll::Auto), vec![region], &[]);
    }
}

/// Splits off the parts that start before `end_bytes`.
fn take_parts_before<'a>(parts: &mut &'a [Part], end_bytes: u32) -> &'a [Part] {
    let taken;
    (taken, *parts) = parts.split_at(parts.partition_point(|part| part.0 < end_bytes));
    taken
}
