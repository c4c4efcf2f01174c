//! Recognises the shapes of loops.

use oclc_ir::*;

use super::alias::split_constant;
use crate::edit::count_exits;

/// An `if` that does nothing on one side and leaves for good on the other.
pub struct Guard<'a> {
    pub condition: Value,
    /// The value of the condition with which control goes on to the next statement.
    pub passes_if: bool,
    pub leaving_arm: &'a Region,
}

impl Guard<'_> {
    /// The guard that a loop starts with, after pure instructions only, and its index. Failing it
    /// ends the loop.
    pub fn first_of<'a>(func: &Function, construct: &'a Construct) -> Option<(usize, Guard<'a>)> {
        let stmts = &construct.arms[0].stmts;
        let is_pure = |stmt: &Stmt| matches!(stmt, Stmt::Inst(v) if func.inst(*v).op.is_pure());
        let index = stmts.iter().position(|stmt| !is_pure(stmt))?;
        let repeats = count_exits(stmts[index].arms(), Target::Continue(construct.label)) > 0;
        Some((index, Guard::of(&stmts[index]).filter(|_| !repeats)?))
    }

    pub fn of(stmt: &Stmt) -> Option<Guard<'_>> {
        let Stmt::Construct(construct) = stmt else { return None };
        let Kind::If(condition) = construct.kind else { return None };
        let own = Target::Break(construct.label);
        let passes = |arm: &Region| arm.stmts.is_empty() && arm.exit.target == own;
        let passing = construct.arms.iter().position(passes)?;
        let leaving_arm = &construct.arms[1 - passing];
        let leaves = count_exits(std::slice::from_ref(leaving_arm), own) == 0;
        let guard = Guard { condition, passes_if: passing == 0, leaving_arm };
        (leaves && construct.results.is_empty()).then_some(guard)
    }
}

/// The next values of a loop's parameters, if it continues only at the end of its body.
pub fn single_back_edge(construct: &Construct) -> Option<&[Value]> {
    let (back, exit) = (Target::Continue(construct.label), &construct.arms[0].exit);
    (exit.target == back && count_exits(&construct.arms, back) == 1).then_some(&exit.args)
}

/// A loop of the shape `for (counter = start; counter < bound; counter += step)`, which may have
/// other exits too. The bound and the step do not change in the loop.
pub struct CountedLoop {
    /// The counter's index among the loop's parameters.
    pub counter: usize,
    /// The index in the body of the [`Guard`] that tests the counter. Only pure instructions come
    /// before it.
    pub guard: usize,
    pub bound: Value,
    pub step: Value,
    pub signed: bool,
    /// The test is `<=`.
    pub inclusive: bool,
}

impl CountedLoop {
    /// How often the test passes, if the start, the bound and the step are constants.
    pub fn trips(&self, func: &Function, construct: &Construct) -> Option<u64> {
        let ty = func.ty(self.bound);
        let number = |value| {
            let bits = func.as_constant(value)?;
            Some(if self.signed { i128::from(ty.signed(bits)) } else { i128::from(bits) })
        };
        let first = number(construct.kind.operands()[self.counter])?;
        let end = number(self.bound)? + i128::from(self.inclusive);
        let step = u128::try_from(number(self.step)?).ok().filter(|&step| step > 0)?;
        let trips = u128::try_from(end - first).unwrap_or(0).div_ceil(step);
        let largest = if self.signed { ty.mask() / 2 } else { ty.mask() };
        (first + (trips * step) as i128 <= largest.into()).then_some(trips as u64)
    }

    /// How often the test passes unless something wraps, if the loop runs from `x + j` to `x + k`.
    pub fn likely_trips(&self, func: &Function, construct: &Construct) -> Option<u64> {
        let (first_base, first) =
            split_constant(func, Op::Add, construct.kind.operands()[self.counter]);
        let (bound_base, bound) = split_constant(func, Op::Add, self.bound);
        let step =
            func.as_constant(self.step).filter(|&step| step > 0 && first_base == bound_base)?;
        let length = bound.checked_sub(first)?.checked_add(self.inclusive.into())?;
        Some(u64::try_from(length).ok()?.div_ceil(step))
    }

    pub fn of(func: &Function, construct: &Construct) -> Option<CountedLoop> {
        let body = &construct.arms[0];
        let (guard_index, guard) = Guard::first_of(func, construct)?;
        let (op, &[left, right]) = func.def(guard.condition)? else { return None };
        let (signed, inclusive) = match op {
            Op::ULt => (false, false),
            Op::ULe => (false, true),
            Op::SLt => (true, false),
            Op::SLe => (true, true),
            _ => return None,
        };
        let (tested, bound, inclusive) =
            if guard.passes_if { (left, right, inclusive) } else { (right, left, !inclusive) };

        let params = construct.kind.params();
        let counter = params.iter().position(|&param| param == tested)?;
        let step = match func.def(single_back_edge(construct)?[counter])? {
            (Op::Add, &[a, step]) | (Op::Add, &[step, a]) if a == tested => step,
            _ => return None,
        };
        // Both are visible at the end of the body, so no nested region defines them.
        let defined_inside = params.iter().chain(body.stmts.iter().flat_map(Stmt::results));
        let invariant = defined_inside.into_iter().all(|&value| value != bound && value != step);
        invariant.then_some(CountedLoop {
            counter,
            guard: guard_index,
            bound,
            step,
            signed,
            inclusive,
        })
    }
}
