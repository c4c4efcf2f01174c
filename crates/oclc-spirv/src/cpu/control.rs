//! Steers how lavapipe compiles loops and branches, with a zero that it takes for a number of each
//! lane. LLVM knows better, and removes the instructions that are added here.
//!
//! Requires: ids from [`super::ids`].

use std::mem;

use cranelift_entity::EntitySet;
use oclc_ir::*;
use oclc_opt::edit::prepend;

use super::steps::Steps;
use super::{LANES, ids};
use crate::inputs::Inputs;

/// The driver does not test whether any lane takes an arm of fewer instructions than this.
const LEAST_SKIPPED_SIZE: usize = 8;

pub fn steer_control(func: &mut Function, inputs: &mut Inputs) {
    let (steps, in_addresses) = (Steps::of(func, inputs), used_in_addresses(func));
    let zero = func.new_bound(Type::I32);
    Builder::rewrite(func, |b, mut body| {
        body.for_each_region_mut(&mut |region| {
            b.begin_region();
            for mut stmt in mem::take(&mut region.stmts) {
                match &mut stmt {
                    Stmt::Construct(it) if it.kind.is_loop() => {
                        spread_counters(b, &mut it.kind, &steps, &in_addresses, zero);
                    }
                    other => {
                        other.arms_mut().iter_mut().for_each(|arm| lengthen(b, arm, &steps, zero))
                    }
                }
                b.push(stmt);
            }
            region.stmts = b.end_region(Target::Unreachable, &[]).stmts;
        });
        body
    });
    prepend(func, &[zero], |b| {
        let lane = ids::lane(b, inputs);
        Values::from_slice(&[b.binary_constant(Op::LShr, lane, LANES.ilog2().into())])
    });
}

/// Gives each lane its own copy of a loop's counters. The driver fetches a shared one from the first
/// active lane at each use, which only pays if it spares a gather.
fn spread_counters(
    b: &mut Builder,
    kind: &mut Kind,
    steps: &Steps,
    in_addresses: &EntitySet<Value>,
    zero: Value,
) {
    let Kind::Loop { params, initial, .. } = kind else { return };
    for (&param, first) in params.iter().zip(initial) {
        let is_shared = steps.step(param) == Some(0) && b.ty(param) == Type::I32;
        if is_shared && !in_addresses.contains(param) {
            *first = b.binary(Op::Add, *first, zero);
        }
    }
}

/// The values that the index of some access depends on.
fn used_in_addresses(func: &Function) -> EntitySet<Value> {
    let (mut stmts, mut used) = (Vec::new(), EntitySet::new());
    func.body.for_each_stmt(&mut |stmt| stmts.push(stmt));
    for stmt in stmts.into_iter().rev() {
        match stmt {
            Stmt::Inst(value) => {
                let Inst { op, args } = func.inst(*value);
                if matches!(op, Op::Element(_)) || used.contains(*value) {
                    used.extend(args.iter().copied());
                }
            }
            Stmt::Construct(construct) => {
                for (&param, &first) in
                    construct.kind.params().iter().zip(construct.kind.operands())
                {
                    used.extend(used.contains(param).then_some(first));
                }
            }
            _ => {}
        }
    }
    used
}

/// Makes a short arm with a gather or a scatter long enough to be skipped. Those take as long
/// without active lanes as with them.
fn lengthen(b: &mut Builder, arm: &mut Region, steps: &Steps, zero: Value) {
    let gather = |(position, stmt): (usize, &Stmt)| {
        let Stmt::Inst(access) = *stmt else { return None };
        let (_, &[pointer, ..]) = b.def(access).filter(|def| def.0.accesses_memory())? else {
            return None;
        };
        let (op @ Op::Element(_), &[index]) = b.def(pointer)? else { return None };
        let is_gather = b.ty(index) == Type::I32 && steps.step(pointer) != Some(0);
        is_gather.then_some((position, access, op, b.ty(pointer), index))
    };
    let is_short = arm.stmts.len() < 2 * LEAST_SKIPPED_SIZE;
    let Some((position, access, element, ty, mut index)) =
        arm.stmts.iter().enumerate().find_map(gather).filter(|_| is_short)
    else {
        return;
    };
    b.begin_region();
    for op in [Op::Xor, Op::Add].into_iter().cycle().take(LEAST_SKIPPED_SIZE) {
        index = b.binary(op, index, zero);
    }
    b.inst_mut(access).args[0] = b.emit(element, ty, &[index]);
    arm.stmts.splice(position..position, b.end_region(Target::Unreachable, &[]).stmts);
}
