//! Leaves the mark of one access to local memory, and records the faults that this reveals.

use oclc_interface::{AccessKind, CheckedAccess, SiteKind, UNKNOWN_WORK_ITEM};
use oclc_ir::*;

use super::bounds::{Bounds, rights};
use super::instrument::Instrumenter;
use super::query;
use super::races::*;

impl Instrumenter<'_, '_> {
    /// Does nothing below the second level.
    pub fn watch(&mut self, inst: &Inst, access: CheckedAccess, bounds: Bounds, is_valid: Value) {
        let Some(&Races { layout, actors, leave_mark, .. }) = self.checker.races.as_ref() else {
            return;
        };
        let b = &mut *self.b;
        let actor =
            if actors == Actors::SubGroups { query(b, Query::SubGroupId, 0) } else { local_id(b) };
        let class = match access.kind {
            AccessKind::Read => READ,
            AccessKind::AtomicRead | AccessKind::AtomicWrite => ATOMIC,
            AccessKind::Write => WRITE,
        };
        let barriers = self.record.barriers.get(b);
        let counted = b.binary_constant(Op::UMin, barriers, LAST_EPOCH - 1);
        let epoch = b.binary_constant(Op::Add, counted, 1);
        let upper = b.binary_constant(Op::Shl, epoch, EPOCH_SHIFT);
        let lower = b.binary_constant(Op::Or, actor, class);
        let mark = b.binary(Op::Or, upper, lower);
        let digest = match access.kind {
            AccessKind::Write => {
                let hash = hash(b, inst.args[1]);
                b.binary(Op::Or, upper, hash)
            }
            _ => b.constant(Type::I32, 0),
        };

        let is_watched = bounds.has(b, rights::WATCHED);
        let is_watched = b.binary(Op::And, is_watched, is_valid);
        let offset_bytes = b.resize(bounds.offset_bytes, Type::I32, false);
        let count = b.constant(Type::I32, (access.size_bytes / layout.granule_bytes).into());
        let found = b.branch(is_watched, |b, is_watched| match is_watched {
            true => {
                let args = [bounds.object, offset_bytes, count, mark, digest];
                b.call(leave_mark, &args, &[Type::I32, Type::BOOL])
            }
            false => [b.constant(Type::I32, 0), b.boolean(true)][..].into(),
        });
        let (rival, was_touched) = (found[0], found[1]);

        if actors != Actors::Nobody {
            let has_rival = b.binary_constant(Op::Ne, rival, 0);
            let is_counted = b.binary_constant(Op::Ne, epoch, LAST_EPOCH);
            let races = b.binary(Op::And, has_rival, is_counted);
            let other = match actors {
                Actors::WorkItems => b.binary_constant(Op::And, rival, ACTOR_MASK),
                _ => b.constant(Type::I32, UNKNOWN_WORK_ITEM.into()),
            };
            let place = [bounds.object, b.extract_bytes(&[offset_bytes, other], 0, Type::I64)];
            self.fault_if(races, SiteKind::Race(access), Some(place));
        }
        use AtomicOp::{Exchange, Store};
        if !matches!(inst.op, Op::Store(_) | Op::Atomic(Atomic { op: Store | Exchange, .. })) {
            let is_fresh = self.b.not(was_touched);
            let place = [bounds.object, bounds.offset_bytes];
            self.fault_if(is_fresh, SiteKind::Uninitialized(access), Some(place));
        }
    }
}

/// The bits of a stored value, mixed into those below the epoch (Knuth's multiplicative hash).
fn hash(b: &mut Builder, value: Value) -> Value {
    let mut mixed = b.constant(Type::I32, 0);
    for lane in b.split_lanes(value) {
        let size_bytes = b.ty(lane).size_bytes();
        for at in (0..size_bytes).step_by(4) {
            let part = b.extract_bytes(&[lane], at, Type::int_of_size(size_bytes.min(4)));
            let word = b.resize(part, Type::I32, false);
            let sum = b.binary(Op::Add, mixed, word);
            mixed = b.binary_constant(Op::Mul, sum, 0x9e37_79b1);
        }
    }
    b.binary_constant(Op::LShr, mixed, 32 - EPOCH_SHIFT)
}
