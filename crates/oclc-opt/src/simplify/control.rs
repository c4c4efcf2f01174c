//! Rules for constructs.
//!
//! The canonical form is flat. Where only one path leads to the end of an `if`, that path's code
//! follows the `if`, which becomes a [`crate::analysis::Guard`].

use oclc_ir::*;

use super::{Learnt, Simplifier};
use crate::analysis::{CountedLoop, Range};
use crate::edit::replace_uses;

/// An `if` with at most this many cheap instructions in its arms becomes selects.
const MAX_SPECULATED: usize = 6;

impl Simplifier<'_> {
    /// Returns the region's exit if control never gets past the construct.
    pub(super) fn construct(&mut self, mut construct: Box<Construct>) -> Option<Exit> {
        self.resolve(construct.kind.operands_mut());
        self.choose_arm(&mut construct);
        let (scope, start) = (self.learnt.len(), self.clock);
        match construct.kind {
            Kind::Block => construct.arms[0] = self.region(std::mem::take(&mut construct.arms[0])),
            Kind::Loop { .. } => self.loop_body(&mut construct),
            Kind::If(_) | Kind::Switch { .. } => self.branches(&mut construct),
        }

        let own = Target::Break(construct.label);
        let breaks = self.arrivals.remove(&own).unwrap_or_default();
        let direct = construct.arms.iter().filter(|arm| arm.exit.target == own).count();
        match construct.kind {
            Kind::Block if breaks.len() == direct => {
                let arm = construct.arms.remove(0);
                return self.splice(arm, own, &construct.results);
            }
            Kind::If(condition) if breaks.len() == direct && direct < 2 => {
                return self.make_guard(construct, condition);
            }
            Kind::If(condition) if direct == 2 && self.can_speculate(&construct.arms) => {
                self.make_selects(*construct, condition);
                return None;
            }
            _ => self.forget(scope),
        }

        for (index, &result) in construct.results.iter().enumerate() {
            let args = breaks.iter().map(|args| args[index]);
            match self.only_value(result, args.clone()) {
                Some(value) if self.info[value].defined_at <= start => {
                    self.substitution.insert(result, value);
                }
                _ => self.define(result, self.range_of_merge(result, args)),
            }
        }
        self.out.push(Stmt::Construct(construct));
        breaks.is_empty().then(Exit::default)
    }

    /// Turns a branch whose outcome is known into a block, and `if (!c)` into `if (c)`.
    fn choose_arm(&mut self, construct: &mut Construct) {
        let last = construct.arms.len() - 1;
        let arm = match &mut construct.kind {
            Kind::If(condition) => {
                if let Some(negated) = self.as_not(*condition) {
                    *condition = negated;
                    construct.arms.swap(0, 1);
                }
                self.func.as_constant(*condition).map(|truth| usize::from(truth == 0))
            }
            Kind::Switch { cases, .. } if cases.iter().all(|case| case.arm == last) => Some(last),
            Kind::Switch { selector, cases } => self.func.as_constant(*selector).map(|bits| {
                cases.iter().find(|case| case.bits == bits).map_or(last, |case| case.arm)
            }),
            Kind::Block | Kind::Loop { .. } => None,
        };
        if let Some(arm) = arm {
            construct.kind = Kind::Block;
            construct.arms = vec![construct.arms.swap_remove(arm)];
        }
    }

    fn branches(&mut self, construct: &mut Construct) {
        let scope = self.learnt.len();
        for (index, arm) in construct.arms.iter_mut().enumerate() {
            if let Kind::If(condition) = construct.kind {
                self.assume(condition, index == 0);
            }
            *arm = self.region(std::mem::take(arm));
            self.forget(scope);
        }
    }

    /// Learns that a boolean has this value until the end of the region.
    fn assume(&mut self, condition: Value, truth: bool) {
        if self.func.as_leaf(condition).is_none() && self.info[condition].truth.is_none() {
            self.info[condition].truth = Some(truth);
            self.learnt.push(Learnt::Truth(condition));
        }
    }

    fn loop_body(&mut self, construct: &mut Construct) {
        let counter = self.counter_range(construct);
        for (index, &param) in construct.kind.params().iter().enumerate() {
            self.define(param, counter.filter(|known| known.0 == index).map(|known| known.1));
        }
        let scope = self.learnt.len();
        construct.arms[0] = self.region(std::mem::take(&mut construct.arms[0]));
        self.forget(scope);
        let continues = self.arrivals.remove(&Target::Continue(construct.label));

        // A parameter that only ever has its first value is replaced with it.
        let (params, initial) = (construct.kind.params(), construct.kind.operands());
        let (mut old, mut new) = (Values::new(), Values::new());
        for (index, (&param, &first)) in params.iter().zip(initial).enumerate() {
            let mut next = continues.iter().flatten().map(|args| args[index]);
            if next.all(|value| value == param || value == first) {
                old.push(param);
                new.push(first);
            }
        }
        if !old.is_empty() {
            self.replace_in_simplified(&mut construct.arms[0], &old, &new);
        }
        if continues.is_none() {
            construct.kind = Kind::Block;
        }
    }

    fn replace_in_simplified(&mut self, region: &mut Region, old: &[Value], new: &[Value]) {
        replace_uses(self.func, region, old, new);
        let recorded = self.arrivals.values_mut().flatten().flatten();
        for value in recorded {
            *value = old.iter().position(|old| old == value).map_or(*value, |index| new[index]);
        }
        self.again = true;
    }

    /// The index and the range of a loop's counter, if it cannot wrap.
    fn counter_range(&self, construct: &Construct) -> Option<(usize, Range)> {
        let counted = CountedLoop::of(self.func, construct)?;
        let first = self.range(construct.kind.operands()[counted.counter]);
        let bound = self.range(self.substitution.get(counted.bound));
        let step = self.range(self.substitution.get(counted.step));
        let orders_as_signed = counted.signed || first.is_natural() && bound.is_natural();
        if !step.is_natural() || !orders_as_signed {
            return None;
        }
        let last_in_loop = i128::from(bound.max) - i128::from(!counted.inclusive);
        let max = (last_in_loop + i128::from(step.max)).max(first.max.into());
        let range = Range::wrapping(self.func.ty(counted.step), first.min.into(), max);
        let low_zeros = first.low_zeros.min(step.low_zeros);
        Some((counted.counter, Range { low_zeros, ..range }))
    }

    /// Appends a simplified arm to the current region. `own` is the end of the arm's construct.
    fn splice(&mut self, arm: Region, own: Target, results: &[Value]) -> Option<Exit> {
        self.out.extend(arm.stmts);
        if arm.exit.target != own {
            return Some(arm.exit);
        }
        self.substitution.insert_all(results, &arm.exit.args);
        None
    }

    /// Moves one arm behind an `if` whose other arm never reaches the end of it.
    fn make_guard(&mut self, mut construct: Box<Construct>, condition: Value) -> Option<Exit> {
        let own = Target::Break(construct.label);
        let goes_on = |arm: &Region| match arm.exit.target {
            target if target == own => 2,
            Target::Continue(_) => 1,
            _ => 0,
        };
        let kept = usize::from(goes_on(&construct.arms[0]) <= goes_on(&construct.arms[1]));
        let arm = std::mem::replace(&mut construct.arms[kept], Region::exit_only(own, &[]));
        let results = std::mem::take(&mut construct.results);
        // The arm's values were forgotten with its region, so later twins are missed this time.
        self.again |= !arm.stmts.is_empty();
        self.assume(condition, kept == 0);
        self.out.push(Stmt::Construct(construct));
        self.splice(arm, own, &results)
    }

    fn can_speculate(&self, arms: &[Region]) -> bool {
        let is_cheap = |stmt: &Stmt| {
            let Stmt::Inst(value) = stmt else { return false };
            let op = self.func.inst(*value).op;
            let divides = matches!(op, Op::UDiv | Op::SDiv | Op::URem | Op::SRem | Op::FDiv);
            op.is_pure() && !divides && op != Op::Sqrt
        };
        let mut stmts = arms.iter().flat_map(|arm| &arm.stmts);
        stmts.clone().count() <= MAX_SPECULATED && stmts.all(is_cheap)
    }

    fn make_selects(&mut self, construct: Construct, condition: Value) {
        let Construct { mut arms, results, .. } = construct;
        for arm in &mut arms {
            self.out.append(&mut arm.stmts);
        }
        for (index, &result) in results.iter().enumerate() {
            let args = [condition, arms[0].exit.args[index], arms[1].exit.args[index]];
            let selected = self.make(Op::Select, self.func.ty(result), &args);
            self.substitution.insert(result, selected);
        }
    }

    /// The one value that `result` can have, apart from undefined ones.
    fn only_value(&mut self, result: Value, args: impl Iterator<Item = Value>) -> Option<Value> {
        let undefined = self.func.undefined(self.func.ty(result));
        let mut defined = args.filter(|&arg| arg != undefined);
        let first = defined.next().unwrap_or(undefined);
        defined.all(|arg| arg == first).then_some(first)
    }

    fn range_of_merge(&self, result: Value, args: impl Iterator<Item = Value>) -> Option<Range> {
        let ranges = self.func.ty(result).is_int().then(|| args.map(|arg| self.range(arg)))?;
        ranges.reduce(Range::union)
    }
}
