//! Performs an access at a byte offset as accesses to the elements of a typed array.
//!
//! A buffer can be declared several times with different element types, so each access gets the
//! view that suits it. Local and private memory have one element type: the one that all accesses
//! agree on, or else words. An access that covers elements is split and its bits are joined; one
//! that covers part of an element is shifted and masked.

use oclc_interface::{Feature, Target};
use oclc_ir::{Access, Atomic, AtomicOp, Builder, Function, Op, Order, Scalar, Scope, Space};
use oclc_ir::{Type, Value, Values};
use smallvec::SmallVec;

use super::exchange::{Field, exchange_until_done};
use crate::memory::{Memory, Storage};

/// Offsets with more terms than this are divided at run time.
const MAX_TERM_DEPTH: u32 = 12;

/// What all accesses to one storage have in common.
#[derive(Clone, Copy, Default)]
pub struct AccessSummary {
    /// The widest element that suits every access, or `None` before the first.
    element: Option<Type>,
    /// The size of the widest atomic, or zero.
    atomic_bytes: u32,
}

impl AccessSummary {
    pub fn add(&mut self, func: &Function, access: Value) {
        let (op, ty) = (func.inst(access).op, func.accessed_type(access));
        let new = natural_element(ty, alignment(op, ty));
        if matches!(op, Op::Atomic(_)) {
            self.atomic_bytes = self.atomic_bytes.max(ty.size_bytes());
        }
        self.element = Some(match self.element.unwrap_or(new) {
            old if old == new => old,
            old if old.scalar() == new.scalar() => old.scalar().into(),
            old if old.bits() == new.bits() => Type::int_of_size(old.bits() / 8),
            _ => Type::I32,
        });
    }

    /// The element type of storage that can have only one. An atomic is never split.
    fn only_element(&self) -> Type {
        match self.atomic_bytes {
            0 => self.element.unwrap_or(Type::I32),
            size_bytes => Type::int_of_size(size_bytes),
        }
    }
}

/// What a buffer's own atomic addition of this floating-point type needs.
pub fn float_add_feature(ty: Type) -> Feature {
    if ty == Type::F64 { Feature::AtomicFloatAdd64 } else { Feature::AtomicFloatAdd32 }
}

fn alignment(op: Op, ty: Type) -> u32 {
    match op {
        Op::Load(access) | Op::Store(access) => access.align_bytes.into(),
        _ => ty.size_bytes(),
    }
}

/// The widest pieces that an access can be cut into.
fn piece_bytes(size_bytes: u32, align_bytes: u32) -> u32 {
    1 << (size_bytes | align_bytes).trailing_zeros()
}

/// The element type with which an access takes the fewest instructions. Short lanes travel in
/// words, which every GPU moves at full speed.
pub fn natural_element(ty: Type, align_bytes: u32) -> Type {
    let (piece, lane) = (piece_bytes(ty.size_bytes(), align_bytes), ty.scalar().size_bytes());
    match piece {
        _ if piece == lane || piece > lane && lane >= 4 => {
            Type::with_lanes(ty.scalar(), piece / lane)
        }
        1 | 2 => Type::int_of_size(piece),
        _ => Type::with_lanes(Scalar::I32, piece / 4),
    }
}

/// Makes an element `element & keep | bits`. In shared memory another work-item may be writing the
/// bits that are kept.
pub fn update_bits(b: &mut Builder, pointer: Value, keep: Value, bits: Value) {
    let element = b.ty(bits);
    if b.ty(pointer).space() == Space::Private {
        let access = Access::aligned(element.size_bytes());
        let old = b.load(element, pointer, access);
        let kept = b.binary(Op::And, old, keep);
        let new = b.binary(Op::Or, kept, bits);
        return b.store(pointer, new, access);
    }
    for (op, operand) in [(AtomicOp::And, keep), (AtomicOp::Or, bits)] {
        let atomic = Atomic { op, order: Order::Relaxed, scope: Scope::Device };
        b.emit(Op::Atomic(atomic), element, &[pointer, operand]);
    }
}

/// A load, a store or an atomic, without its pointer.
pub struct Operation<'a> {
    pub op: Op,
    pub result: Type,
    pub operands: &'a [Value],
}

impl Operation<'_> {
    pub fn ty(&self, func: &Function) -> Type {
        if self.result == Type::Void { func.ty(self.operands[0]) } else { self.result }
    }

    pub fn size_bytes(&self, func: &Function) -> u32 {
        self.ty(func).size_bytes()
    }

    pub fn result_lanes(&self) -> SmallVec<[Type; 4]> {
        (0..self.result.lanes()).map(|_| self.result.scalar().into()).collect()
    }
}

pub struct Elements<'a> {
    pub b: &'a mut Builder,
    pub memory: &'a mut Memory,
    pub target: &'a Target,
    pub storage: Storage,
    pub space: Space,
    pub accesses: AccessSummary,
}

impl Elements<'_> {
    /// Performs the operation at a 64-bit byte offset, and returns the lanes of its result.
    pub fn perform(&mut self, operation: &Operation, offset: Value) -> Values {
        let ty = operation.ty(self.b);
        match operation.op {
            Op::Load(access) => self.load(ty, offset, access),
            Op::Store(access) => {
                self.store(operation.operands[0], offset, access);
                Values::new()
            }
            // Only a generic pointer brings an atomic to private memory, which is undefined.
            _ if self.space == Space::Private => {
                operation.result_lanes().iter().map(|&ty| self.b.undefined(ty)).collect()
            }
            Op::Atomic(atomic) => {
                let old = self.atomic(atomic, operation, offset);
                operation.result_lanes().iter().map(|_| old).collect()
            }
            other => panic!("{other:?} is no access"),
        }
    }

    /// Returns the old value.
    fn atomic(&mut self, atomic: Atomic, operation: &Operation, offset: Value) -> Value {
        let ty = operation.ty(self.b);
        let bits = Type::int_of_size(ty.size_bytes());
        let element = if self.has_views() { bits } else { self.accesses.only_element() };
        let is_native = match atomic.op {
            AtomicOp::FAdd => self.has_views() && self.target.has(float_add_feature(ty)),
            _ => element == bits,
        };
        if is_native {
            let mut args = Values::from_slice(&[self.element_at(ty, offset)]);
            args.extend_from_slice(operation.operands);
            return self.b.emit(operation.op, operation.result, &args);
        }
        let (pointer, shift) = if element == bits {
            (self.element_at(element, offset), None)
        } else {
            let (pointer, shift) = self.element_around(element, offset);
            (pointer, Some(shift))
        };
        let field = Field { pointer, element, shift, ty };
        exchange_until_done(self.b, atomic, field, operation.operands)
    }

    fn load(&mut self, ty: Type, offset: Value, access: Access) -> Values {
        // An aligned vector of three has padding, so it can be read as a vector of four.
        let padded = Type::with_lanes(ty.scalar(), ty.lanes().next_power_of_two());
        let is_padded = self.has_views() && u32::from(access.align_bytes) >= padded.size_bytes();
        let read = if is_padded { padded } else { ty };
        let (element, piece) = self.plan(read, access);

        let mut pieces = Values::new();
        for at in (0..read.size_bytes()).step_by(piece as usize) {
            let offset = self.b.binary_constant(Op::Add, offset, at.into());
            if piece == element.size_bytes() {
                let pointer = self.element_at(element, offset);
                let loaded = self.b.load(element, pointer, self.access_to(element, access));
                pieces.extend(self.b.split_lanes(loaded));
            } else {
                let (pointer, shift) = self.element_around(element, offset);
                let word = self.b.load(element, pointer, self.access_to(element, access));
                let shifted = self.b.binary(Op::LShr, word, shift);
                pieces.push(self.b.resize(shifted, Type::int_of_size(piece), false));
            }
        }
        self.b.extract_lanes(&pieces, 0, ty)
    }

    fn store(&mut self, value: Value, offset: Value, access: Access) {
        let ty = self.b.ty(value);
        let (element, piece) = self.plan(ty, access);
        let lanes = self.b.split_lanes(value);
        for at in (0..ty.size_bytes()).step_by(piece as usize) {
            let offset = self.b.binary_constant(Op::Add, offset, at.into());
            if piece == element.size_bytes() {
                let parts = self.b.extract_lanes(&lanes, at, element);
                let (pointer, whole) =
                    (self.element_at(element, offset), self.b.join_lanes(&parts));
                self.b.store(pointer, whole, self.access_to(element, access));
            } else {
                let part = self.b.extract_bytes(&lanes, at, Type::int_of_size(piece));
                let (pointer, shift) = self.element_around(element, offset);
                let (keep, bits) = self.b.field_masks(part, shift);
                update_bits(self.b, pointer, keep, bits);
            }
        }
    }

    fn has_views(&self) -> bool {
        matches!(self.space, Space::Global | Space::Constant)
    }

    /// The element type for an access, and the size of the pieces that it is cut into.
    fn plan(&self, ty: Type, access: Access) -> (Type, u32) {
        let align_bytes = access.align_bytes.into();
        let element = match self.has_views() {
            true => self.view(natural_element(ty, align_bytes)),
            false => self.accesses.only_element(),
        };
        (element, piece_bytes(ty.size_bytes(), align_bytes).min(element.size_bytes()))
    }

    /// The view of a buffer that serves accesses to `wanted` elements.
    fn view(&self, wanted: Type) -> Type {
        let agreed = self.accesses.element.is_none_or(|all| all.scalar() == wanted.scalar());
        match wanted.scalar().size_bytes() {
            // Integers and floats share one view, so that the buffer need not be aliased.
            size @ (2 | 4) if !agreed => {
                Type::with_lanes(Scalar::int_of_size(size), wanted.lanes())
            }
            _ => wanted,
        }
    }

    fn access_to(&self, element: Type, original: Access) -> Access {
        let volatile = original.volatile && self.space != Space::Private;
        let invariant = self.memory.is_immutable(self.storage);
        Access { volatile, invariant, ..Access::aligned(element.size_bytes()) }
    }

    /// The element that starts at `offset`.
    fn element_at(&mut self, element: Type, offset: Value) -> Value {
        let size_bytes = u64::from(element.size_bytes());
        let index = if matches!(self.storage, Storage::Device { .. }) {
            offset
        } else if size_bytes == 1 {
            self.b.resize(offset, Type::I32, false)
        } else if let Some(index) = self.divide_terms(offset, size_bytes as i64, MAX_TERM_DEPTH) {
            self.b.resize(index, Type::I32, false)
        } else {
            let narrow = self.b.resize(offset, Type::I32, false);
            self.b.binary_constant(Op::UDiv, narrow, size_bytes)
        };
        self.element(element, index)
    }

    /// The element that holds the byte at `offset`, and the bit at which that byte starts.
    fn element_around(&mut self, element: Type, offset: Value) -> (Value, Value) {
        let size_bytes = u64::from(element.size_bytes());
        let narrow = self.b.resize(offset, Type::I32, false);
        let index = match self.storage {
            Storage::Device { .. } => self.b.binary_constant(Op::And, offset, !(size_bytes - 1)),
            _ => self.b.binary_constant(Op::UDiv, narrow, size_bytes),
        };
        let byte = self.b.binary_constant(Op::URem, narrow, size_bytes);
        let shift = self.b.binary_constant(Op::Mul, byte, 8);
        (self.element(element, index), self.b.resize(shift, element, false))
    }

    fn element(&mut self, element: Type, index: Value) -> Value {
        let array = self.memory.array(self.storage, element);
        self.b.emit(Op::Element(array), Type::Ptr(self.space), &[index])
    }

    /// Divides a sum term by term, so that `(i * 4 + 8) / 4` becomes `i + 2`.
    fn divide_terms(&mut self, sum: Value, divisor: i64, depth: u32) -> Option<Value> {
        if let Some(bits) = self.b.as_constant(sum) {
            let quotient = (bits as i64 % divisor == 0).then_some(bits as i64 / divisor)?;
            return Some(self.b.constant(Type::I64, quotient as u64));
        }
        let depth = depth.checked_sub(1)?;
        if let (Op::Select, &[condition, if_true, if_false]) = self.b.def(sum)? {
            let if_true = self.divide_terms(if_true, divisor, depth)?;
            let if_false = self.divide_terms(if_false, divisor, depth)?;
            return Some(self.b.select(condition, if_true, if_false));
        }
        let (op, &[left, right]) = self.b.def(sum)? else { return None };
        let left = match op {
            Op::Add | Op::Sub => self.divide_terms(left, divisor, depth)?,
            Op::Mul => left,
            _ => return None,
        };
        let right = self.divide_terms(right, divisor, depth)?;
        Some(self.b.binary(op, left, right))
    }
}
