//! A work-item's first fault, which it carries in registers and writes out when it ends.
//!
//! So a check has no effect on memory, and does not stand in the way of the optimiser.

use oclc_interface::{FaultList, FaultRecord, SystemBuffer};
use oclc_ir::*;

use super::{Variable, atomic, query, word_at, zeros};

/// Each function has its own copy. Calls pass it in and get it back.
#[derive(Clone, Copy)]
pub struct Record {
    /// Zero until there is a fault.
    site: Variable,
    object: Variable,
    offset_bytes: Variable,
    warning_site: Variable,
    /// How many barriers have ordered local memory.
    pub barriers: Variable,
}

impl Record {
    pub const TYPES: [Type; 5] = [Type::I32, Type::I32, Type::I64, Type::I32, Type::I32];

    pub fn new(b: &mut Builder) -> Record {
        let [site, object, offset_bytes, warning_site, barriers] =
            Record::TYPES.map(|ty| Variable::new(b, ty));
        Record { site, object, offset_bytes, warning_site, barriers }
    }

    fn variables(self) -> [Variable; 5] {
        [self.site, self.object, self.offset_bytes, self.warning_site, self.barriers]
    }

    pub fn get(self, b: &mut Builder) -> [Value; 5] {
        self.variables().map(|variable| variable.get(b))
    }

    pub fn set(self, b: &mut Builder, values: &[Value]) {
        self.variables().iter().zip(values).for_each(|(variable, &value)| variable.set(b, value));
    }

    pub fn has_fault(self, b: &mut Builder) -> Value {
        let site = self.site.get(b);
        b.binary_constant(Op::Ne, site, 0)
    }

    /// Notes a fault if the condition holds. One that concerns memory has an object and an offset.
    pub fn note(self, b: &mut Builder, condition: Value, site: Value, place: Option<[Value; 2]>) {
        let details = [self.object, self.offset_bytes].into_iter().zip(place.into_iter().flatten());
        set_if_first(b, condition, [(self.site, site)].into_iter().chain(details).collect());
    }

    pub fn warn(self, b: &mut Builder, condition: Value, site: Value) {
        set_if_first(b, condition, vec![(self.warning_site, site)]);
    }

    pub fn write_out(self, b: &mut Builder) {
        let [site, object, offset_bytes, warning_site, _] = self.get(b);
        append_to(b, FaultList::Errors, [site, object, offset_bytes]);
        let nothing = zeros(b, &[Type::I32, Type::I64]);
        append_to(b, FaultList::Warnings, [warning_site, nothing[0], nothing[1]]);
    }
}

/// Sets the variables if the condition holds and the first of them is still zero.
fn set_if_first(b: &mut Builder, condition: Value, updates: Vec<(Variable, Value)>) {
    let earlier = updates[0].0.get(b);
    let is_first = b.binary_constant(Op::Eq, earlier, 0);
    let is_kept = b.binary(Op::And, is_first, condition);
    for (variable, new) in updates {
        let old = variable.get(b);
        let value = b.select(is_kept, new, old);
        variable.set(b, value);
    }
}

/// Counts a fault, and gives it a record if its site has none. The atomics are of the kinds that
/// leave a schedule free.
fn append_to(b: &mut Builder, list: FaultList, [site, object, offset_bytes]: [Value; 3]) {
    let (zero, one) = (b.constant(Type::I32, 0), b.constant(Type::I32, 1));
    let word = |b: &mut Builder, index: Value, after: u32| {
        let index = b.binary_constant(Op::Add, index, (list.first_word() + after).into());
        word_at(b, SystemBuffer::Faults, index)
    };
    let write_record = |b: &mut Builder, index: Value| {
        let halves = [0, 4].map(|at| b.extract_bytes(&[offset_bytes], at, Type::I32));
        let ids = [Query::GroupId, Query::LocalId].map(|id| [0, 1, 2].map(|d| query(b, id, d)));
        let start = b.binary_constant(Op::Mul, index, FaultRecord::WORDS.into());
        let words = [site, object].into_iter().chain(halves).chain(ids.into_iter().flatten());
        for (at, value) in (FaultList::RECORDS..).zip(words) {
            let pointer = word(b, start, at);
            b.store(pointer, value, Access::aligned(4));
        }
    };

    let has_fault = b.binary_constant(Op::Ne, site, 0);
    b.when(has_fault, |b| {
        let [work_items, taken] =
            [FaultList::WORK_ITEMS, FaultList::TAKEN].map(|at| word(b, zero, at));
        atomic(b, AtomicOp::Add, work_items, one);
        let index = b.binary_constant(Op::URem, site, FaultList::SEEN_WORDS.into());
        let rest = b.binary_constant(Op::UDiv, site, FaultList::SEEN_WORDS.into());
        let position = b.binary_constant(Op::URem, rest, 32);
        let (seen, bit) = (word(b, index, FaultList::SEEN), b.binary(Op::Shl, one, position));
        let before = atomic(b, AtomicOp::Or, seen, bit);
        let was_seen = b.binary(Op::And, before, bit);
        let is_new = b.binary_constant(Op::Eq, was_seen, 0);
        b.when(is_new, |b| {
            let index = atomic(b, AtomicOp::Add, taken, one);
            let has_room = b.binary_constant(Op::ULt, index, FaultList::CAPACITY.into());
            b.when(has_room, |b| write_record(b, index));
        });
    });
}
