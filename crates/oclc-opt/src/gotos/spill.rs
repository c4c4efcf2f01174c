//! Sends values through slots, so that new loops and blocks cannot hide them from their uses.
//!
//! Only regions with marks, at any depth, get new constructs, and those begin and end next to a
//! mark or a construct. So a value of such a region is spilled if it is a construct's result, or
//! if a mark or a construct stands between it and a use. Slot promotion undoes the spills.

use std::mem;

use oclc_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::edit::{operands, operands_mut};

const ACCESS: Access = Access { align_bytes: 8, volatile: false, invariant: false };

/// Stores each such value right after its definition, and loads it right before each use.
pub fn spill_values(b: &mut Builder, body: &mut Region) {
    let mut spilled = Vec::new();
    find_spills(b, body, &mut spilled);
    let mut slots = FxHashMap::default();
    for value in spilled {
        let size_bytes = b.ty(value).size_bytes().max(4);
        slots.insert(value, b.new_slot(size_bytes, ACCESS.align_bytes.into()));
    }

    body.for_each_region_mut(&mut |region| {
        b.begin_region();
        for mut stmt in mem::take(&mut region.stmts) {
            let mut args = Values::from(operands(b, &stmt));
            reload(b, &slots, &mut args);
            operands_mut(b, &mut stmt).copy_from_slice(&args);
            let results = Values::from(stmt.results());
            b.push(stmt);
            for result in results {
                if let Some(&slot) = slots.get(&result) {
                    let is_bool = b.ty(result) == Type::BOOL;
                    let stored = if is_bool { b.resize(result, Type::I32, false) } else { result };
                    b.store(slot, stored, ACCESS);
                }
            }
        }
        reload(b, &slots, &mut region.exit.args);
        *region = b.end_region(region.exit.target, &region.exit.args);
    });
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

fn reload(b: &mut Builder, slots: &FxHashMap<Value, Value>, values: &mut [Value]) {
    for value in values {
        let Some(&slot) = slots.get(value) else { continue };
        *value = match b.ty(*value) {
            Type::BOOL => {
                let stored = b.load(Type::I32, slot, ACCESS);
                b.binary_constant(Op::Ne, stored, 0)
            }
            ty => b.load(ty, slot, ACCESS),
        };
    }
}
