//! Sends values through slots, so that new loops and blocks cannot hide them from their uses.
//!
//! Only regions with marks, at any depth, get new constructs, and those begin and end next to a
//! mark or a construct. So a value of such a region is spilled if it is a construct's result, or
//! if a mark or a construct stands between it and a use. Slot promotion undoes the spills.

use oclc_ir::*;
use rustc_hash::FxHashSet;

use crate::edit::operands;
use crate::spills::Spills;

/// Stores each such value right after its definition, and loads it right before each use.
pub fn spill_values(b: &mut Builder, body: &mut Region) {
    let mut spilled = Vec::new();
    find_spills(b, body, &mut spilled);
    let mut spills = Spills::default();
    spilled.into_iter().for_each(|value| spills.add(b, value));
    spills.apply(b, body);
}

/// How many instructions after a construct spill its results.
pub fn store_length(func: &Function, construct: &Stmt) -> usize {
    construct
        .results()
        .iter()
        .map(|&result| if func.ty(result) == Type::BOOL { 2 } else { 1 })
        .sum()
}

/// Returns whether the region has marks.
fn find_spills(func: &Function, region: &Region, spilled: &mut Vec<Value>) -> bool {
    let mut has_marks = region.stmts.iter().any(|stmt| matches!(stmt, Stmt::Mark(_)));
    for arm in region.stmts.iter().flat_map(Stmt::arms) {
        has_marks |= find_spills(func, arm, spilled);
    }
    if !has_marks {
        return false;
    }

    // Values since the last mark or construct, and unspilled values before it.
    let mut near = Vec::<Value>::new();
    let mut far = FxHashSet::<Value>::default();
    for stmt in &region.stmts {
        match stmt {
            Stmt::Inst(_) | Stmt::Call(_) => near.extend(stmt.results()),
            Stmt::Mark(_) | Stmt::Construct(_) => {
                far.extend(near.drain(..));
                spilled.extend(stmt.results());
            }
        }
        let mut note = |used: &[Value]| spilled.extend(used.iter().filter(|v| far.remove(v)));
        note(operands(func, stmt));
        for arm in stmt.arms() {
            arm.for_each_stmt(&mut |inner| note(operands(func, inner)));
            arm.for_each_region(&mut |inner| note(&inner.exit.args));
        }
    }
    spilled.extend(region.exit.args.iter().filter(|value| far.remove(value)));
    true
}
