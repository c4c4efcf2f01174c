//! Moves arithmetic out of branches, where the simplifier then finds that much of it is the same.
//!
//! Requires: no gotos. Drivers run both arms of a short branch anyway.

use std::mem;

use oclc_ir::*;
use oclc_opt::Changed;
use rustc_hash::{FxHashMap, FxHashSet};

const MAX_FLATTENED_SIZE: usize = 24;

/// Turns each `if` that only computes a little into selects.
pub fn flatten_branches(func: &mut Function) {
    let mut body = mem::take(&mut func.body);
    body.for_each_region_mut(&mut |region| {
        for stmt in mem::take(&mut region.stmts) {
            match stmt {
                Stmt::Construct(construct) if is_flat(func, &construct) => {
                    flatten(func, *construct, &mut region.stmts);
                }
                other => region.stmts.push(other),
            }
        }
    });
    func.body = body;
}

fn pure_inst(func: &Function, stmt: &Stmt) -> Option<Value> {
    match *stmt {
        Stmt::Inst(value) if func.inst(value).op.is_pure() => Some(value),
        _ => None,
    }
}

fn is_flat(func: &Function, construct: &Construct) -> bool {
    let mut stmts = construct.arms.iter().flat_map(|arm| &arm.stmts);
    matches!(construct.kind, Kind::If(_))
        && construct.arms.iter().all(|arm| arm.exit.target == Target::Break(construct.label))
        && stmts.clone().count() <= MAX_FLATTENED_SIZE
        && stmts.all(|stmt| pure_inst(func, stmt).is_some())
}

fn flatten(func: &mut Function, mut construct: Construct, out: &mut Vec<Stmt>) {
    construct.arms.iter_mut().for_each(|arm| out.append(&mut arm.stmts));
    for (index, &result) in construct.results.iter().enumerate() {
        let choices = construct.arms.iter().map(|arm| arm.exit.args[index]);
        let args = construct.kind.operands().iter().copied().chain(choices).collect();
        func.values[result].def = Def::Inst(Inst { op: Op::Select, args });
        out.push(Stmt::Inst(result));
    }
}

/// Moves what several arms of one construct compute to just before it.
pub fn hoist_from_arms(func: &mut Function) -> Changed {
    let (mut body, mut changed) = (mem::take(&mut func.body), false);
    body.for_each_region_mut(&mut |region| {
        for mut stmt in mem::take(&mut region.stmts) {
            let repeated = repeated_insts(func, stmt.arms());
            let is_repeated = |s: &mut Stmt| matches!(s, Stmt::Inst(v) if repeated.contains(v));
            for arm in stmt.arms_mut() {
                region.stmts.extend(arm.stmts.extract_if(.., is_repeated));
            }
            changed |= !repeated.is_empty();
            region.stmts.push(stmt);
        }
    });
    func.body = body;
    changed
}

/// The instructions with a twin in another arm. So each of their operands has one too, or comes
/// from outside.
fn repeated_insts(func: &Function, arms: &[Region]) -> FxHashSet<Value> {
    let mut repeated = FxHashSet::default();
    if arms.len() < 2 {
        return repeated;
    }
    // The first instruction of each kind stands for its twins.
    let mut firsts = FxHashMap::<(Type, Inst), (Value, usize)>::default();
    let mut first_of = FxHashMap::<Value, Value>::default();
    let mut in_several_arms = FxHashSet::default();
    for (index, arm) in arms.iter().enumerate() {
        for value in arm.stmts.iter().filter_map(|stmt| pure_inst(func, stmt)) {
            let mut inst = func.inst(value).clone();
            inst.args.iter_mut().for_each(|arg| *arg = *first_of.get(arg).unwrap_or(arg));
            let (first, its_arm) = *firsts.entry((func.ty(value), inst)).or_insert((value, index));
            first_of.insert(value, first);
            in_several_arms.extend((its_arm != index).then_some(first));
        }
    }
    repeated.extend(first_of.keys().filter(|value| in_several_arms.contains(&first_of[value])));
    repeated
}
