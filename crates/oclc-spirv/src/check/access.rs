//! Guards one load, store or atomic. A faulty one is not performed, and gives zero.

use oclc_interface::{CheckedAccess, SiteKind};
use oclc_ir::*;

use super::bounds::{Bounds, rights};
use super::instrument::Instrumenter;
use super::survey::describe_access;
use super::zeros;

impl Instrumenter<'_, '_> {
    /// Appends the access with its checks, and gives the value that stands for it.
    pub fn access(&mut self, value: Value) -> Value {
        let Inst { op, mut args } = self.b.inst(value).clone();
        let Some(mut bounds) = self.bounds_of(args[0]) else {
            self.b.push(Stmt::Inst(value));
            return value;
        };
        let (ty, access) = (self.b.ty(value), describe_access(self.b, value));
        let to_write = if access.kind.writes() { rights::WRITE } else { 0 };
        let needed = rights::through(self.b.ty(args[0]).space()) | to_write;
        if self.checker.survey.functions[self.id].needs_lookup.contains(value) {
            (args[0], bounds) = self.resolve(args[0], bounds, access.size_bytes, needed);
        }

        let Verdict { suits_object, is_valid } = judge(self.b, bounds, access, needed);
        let is_faulty = self.b.not(is_valid);
        let place = [bounds.object, bounds.offset_bytes];
        self.fault_if(is_faulty, SiteKind::Access(access), Some(place));
        if matches!(self.b.ty(args[0]).space(), Space::Local | Space::Generic) {
            self.watch(&Inst { op, args: args.clone() }, access, bounds, is_valid);
        }

        let lane_types = vec![lane_type(ty); ty.lanes() as usize];
        let is_plain_load = !op.has_effect();
        // A load that needs no branch of its own can overlap with its neighbours. So a faulty one
        // reads the start of the object, and drops what it finds.
        let runs = if is_plain_load { suits_object } else { is_valid };
        let lanes = self.b.branch(runs, |b, runs| {
            let zeros = zeros(b, &lane_types);
            if !runs {
                return zeros;
            }
            if is_plain_load {
                args[0] = b.select(is_valid, args[0], bounds.base);
            }
            let result = b.emit(op, ty, &args);
            let lanes = b.split_lanes(result).into_iter().zip(zeros);
            lanes.map(|(lane, zero)| b.select(is_valid, lane, zero)).collect()
        });
        if lanes.is_empty() { value } else { self.b.join_lanes(&lanes) }
    }

    /// A pointer and its bounds, from a lookup if it has none.
    fn resolve(
        &mut self,
        pointer: Value,
        bounds: Bounds,
        size_bytes: u32,
        needed_rights: u64,
    ) -> (Value, Bounds) {
        let is_unresolved = bounds.has(self.b, rights::UNRESOLVED);
        let results = self.b.branch(is_unresolved, |b, is_unresolved| {
            if !is_unresolved {
                return [pointer].into_iter().chain(bounds.parts()).collect();
            }
            let found = self.checker.look_up(b, pointer, size_bytes, needed_rights, self.pool);
            let pointer = b.binary(Op::PtrAdd, found.base, found.offset_bytes);
            [pointer].into_iter().chain(found.parts()).collect()
        });
        (results[0], Bounds::from_parts(&results[1..]))
    }
}

fn lane_type(ty: Type) -> Type {
    if ty.is_vector() { ty.scalar().into() } else { ty }
}

struct Verdict {
    /// The access would be valid at the start of the object.
    suits_object: Value,
    is_valid: Value,
}

/// Every object starts at an address that suits any access that fits into it.
fn judge(b: &mut Builder, bounds: Bounds, access: CheckedAccess, needed_rights: u64) -> Verdict {
    let size_bytes = b.constant(Type::I64, access.size_bytes.into());
    let fits = b.binary(Op::ULe, size_bytes, bounds.size_bytes);
    let is_allowed = bounds.has(b, needed_rights);
    let suits_object = b.binary(Op::And, fits, is_allowed);

    let last_offset = b.binary(Op::Sub, bounds.size_bytes, size_bytes);
    let is_inside = b.binary(Op::ULe, bounds.offset_bytes, last_offset);
    let misalignment =
        b.binary_constant(Op::And, bounds.offset_bytes, u64::from(access.align_bytes) - 1);
    let is_aligned = b.binary_constant(Op::Eq, misalignment, 0);
    let is_well_placed = b.binary(Op::And, is_inside, is_aligned);
    Verdict { suits_object, is_valid: b.binary(Op::And, suits_object, is_well_placed) }
}
