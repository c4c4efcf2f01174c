//! Finds the loops that only the contents of memory can end, such as a search for a sentinel.
//!
//! A faulty read gives zero, so such a loop might never end and never report. It is left after a
//! fault. Other loops stay as they are, because one more exit would hinder the optimiser.

use cranelift_entity::EntitySet;
use oclc_ir::*;
use oclc_opt::analysis::Guard;
use rustc_hash::FxHashSet;

use super::survey::Survey;

/// Leaves out loops with barriers, which no work-item may leave alone.
pub fn find(func: &Function, survey: &Survey) -> EntitySet<Label> {
    let may_fault = |stmt: &Stmt| match stmt {
        Stmt::Inst(value) => func.inst(*value).op.accesses_memory(),
        _ => matches!(stmt, Stmt::Call(_)),
    };
    let mut open = EntitySet::new();
    func.body.for_each_stmt(&mut |stmt| {
        if let Stmt::Construct(construct) = stmt
            && construct.kind.is_loop()
            && construct.arms[0].has_stmt(may_fault)
            && !survey.holds_barrier(func, stmt)
            && !Loop::of(func, construct).has_own_end()
        {
            open.insert(construct.label);
        }
    });
    open
}

struct Loop<'a> {
    func: &'a Function,
    construct: &'a Construct,
    /// The values that may differ between iterations.
    varying: FxHashSet<Value>,
    /// The arguments of each `continue`.
    next: Vec<&'a [Value]>,
}

impl<'a> Loop<'a> {
    fn of(func: &'a Function, construct: &'a Construct) -> Loop<'a> {
        let mut varying: FxHashSet<Value> = construct.kind.params().iter().copied().collect();
        construct.arms[0].for_each_stmt(&mut |stmt| {
            if let Stmt::Inst(value) = stmt
                && let Inst { op, args } = func.inst(*value)
                && !op.has_effect()
                && !args.iter().any(|arg| varying.contains(arg))
            {
                return;
            }
            varying.extend(stmt.results());
        });
        let mut next = Vec::new();
        construct.arms[0].for_each_region(&mut |Region { exit, .. }| {
            next.extend((exit.target == Target::Continue(construct.label)).then_some(&*exit.args));
        });
        Loop { func, construct, varying, next }
    }

    fn has_own_end(&self) -> bool {
        let guards = self.construct.arms[0].stmts.iter().filter_map(Guard::of);
        let mut conditions = guards.map(|guard| guard.condition);
        conditions.any(|condition| self.varying.contains(&condition) && self.is_count(condition))
    }

    /// Whether a value follows from the loop's first values by arithmetic alone.
    fn is_count(&self, value: Value) -> bool {
        let (mut pending, mut seen) = (vec![value], FxHashSet::default());
        while let Some(value) = pending.pop() {
            if !self.varying.contains(&value) || !seen.insert(value) {
                continue;
            }
            let param = self.construct.kind.params().iter().position(|&param| param == value);
            match (param, self.func.def(value)) {
                (Some(index), _) => pending.extend(self.next.iter().map(|args| args[index])),
                (_, Some((op, args))) if op.is_pure() => pending.extend(args),
                _ => return false,
            }
        }
        true
    }
}
