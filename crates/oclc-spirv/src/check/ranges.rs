//! Replaces the comparisons whose outcome follows from the ranges of their operands.
//!
//! Requires: no gotos, and simplified code. Ensures: constants for the simplifier to fold.
//!
//! The simplifier knows one range for each value. This pass also learns from branches, so `i` is
//! below `n` inside `for (...; i < n; ...)`, and follows values round loops until nothing grows
//! (Cousot and Cousot, 1977). That takes several walks, which only checked kernels pay for.

use cranelift_entity::SecondaryMap;
use oclc_ir::*;
use oclc_opt::Changed;
use oclc_opt::analysis::{Guard, Range, single_back_edge};
use oclc_opt::edit::replace_insts;
use rustc_hash::FxHashMap;

use super::trial::try_all;

/// Ranges that still grow after so many walks are given up on.
const MAX_WALKS: usize = 24;
/// For so many walks, a parameter that is chosen from other values just follows those.
const PATIENT_WALKS: usize = 6;
/// A comparison computes its operands anew this far back, with what is known by now.
const MAX_DEPTH: u32 = 8;

pub fn settle_comparisons(func: &mut Function) -> Changed {
    let (ranges, learnt, arrivals, carried) = Default::default();
    let mut walk = Walk {
        func,
        ranges,
        learnt,
        arrivals,
        carried,
        settled: None,
        count: 0,
        has_grown: func.body.has_stmt(Stmt::is_loop),
    };
    while std::mem::take(&mut walk.has_grown) {
        walk.region(&func.body, None);
        walk.count += 1;
        if walk.count > MAX_WALKS {
            return false;
        }
    }
    walk.settled = Some(FxHashMap::default());
    walk.region(&func.body, None);
    let Some(settled) = walk.settled.filter(|settled| !settled.is_empty()) else { return false };
    replace_insts(func, |b, value| Some(b.boolean(*settled.get(&value)?)));
    true
}

struct Walk<'a> {
    func: &'a Function,
    /// What is known at this point of the walk.
    ranges: SecondaryMap<Value, Option<Range>>,
    /// The ranges to restore at the end of a region.
    learnt: Vec<(Value, Option<Range>)>,
    /// The ranges of the arguments of the exits so far.
    arrivals: FxHashMap<Target, Vec<Option<Range>>>,
    /// What each loop parameter has been seen to get from earlier iterations.
    carried: SecondaryMap<Value, Option<Range>>,
    /// Present in the last walk, when the ranges are final.
    settled: Option<FxHashMap<Value, bool>>,
    /// The walks so far.
    count: usize,
    has_grown: bool,
}

impl Walk<'_> {
    /// `premise` is a condition with the value that it has in the region.
    fn region(&mut self, region: &Region, premise: Option<(Value, bool)>) {
        let scope = self.learnt.len();
        premise.into_iter().for_each(|(condition, truth)| self.assume(condition, truth, MAX_DEPTH));
        for stmt in &region.stmts {
            match stmt {
                Stmt::Inst(value) => self.inst(*value),
                Stmt::Construct(construct) => self.construct(construct),
                Stmt::Call(_) | Stmt::Mark(_) => {}
            }
            if let Some(guard) = Guard::of(stmt) {
                self.assume(guard.condition, guard.passes_if, MAX_DEPTH);
            }
        }
        let range = |&arg: &Value| self.func.ty(arg).is_int().then(|| self.range(arg));
        let args: Vec<_> = region.exit.args.iter().map(range).collect();
        if region.exit.target != Target::Return {
            let all = self.arrivals.entry(region.exit.target).or_insert_with(|| args.clone());
            all.iter_mut()
                .zip(args)
                .for_each(|(all, new)| *all = all.zip(new).map(|(a, b)| a.union(b)));
        }
        for (value, earlier) in self.learnt.drain(scope..).rev() {
            self.ranges[value] = earlier;
        }
    }

    fn inst(&mut self, value: Value) {
        let Inst { op, args } = self.func.inst(value);
        if self.func.ty(value).is_int() {
            self.ranges[value] = Some(self.compute(value, |arg| self.range(arg)));
        } else if self.settled.is_some() && op.is_comparison() && self.func.ty(args[0]).is_int() {
            let [a, b] = [args[0], args[1]].map(|arg| self.range_now(arg, MAX_DEPTH));
            let is_one_number = a.min == a.max && (b.min, b.max) == (a.min, a.max);
            let truth = match op {
                Op::Eq | Op::Ne if is_one_number => Some(*op == Op::Eq),
                _ => Range::compare(*op, a, b),
            };
            let truth = truth.or_else(|| try_all(self.func, value, &|value| self.range(value)));
            self.settled.get_or_insert_default().extend(truth.map(|truth| (value, truth)));
        }
    }

    fn construct(&mut self, construct: &Construct) {
        let Construct { label, kind, arms, results } = construct;
        let counters = kind.params().iter().zip(kind.operands()).enumerate();
        let counters = counters.filter(|(_, (param, _))| self.func.ty(**param).is_int());
        let mut at_start = Vec::new();
        for (index, (&param, &first)) in counters {
            let first = self.range(first);
            let range = self.carried[param].map_or(first, |carried| carried.union(first));
            self.ranges[param] = Some(range);
            at_start.push((index, param, range));
        }
        for (index, arm) in arms.iter().enumerate() {
            let condition = if let Kind::If(condition) = kind { Some(*condition) } else { None };
            self.region(arm, condition.map(|condition| (condition, index == 0)));
        }

        let next = self.arrivals.remove(&Target::Continue(*label)).unwrap_or_default();
        for (index, param, range) in at_start {
            if let Some(&Some(next)) = next.get(index)
                && range.union(next) != range
            {
                let step = single_back_edge(construct).and_then(|next| self.func.def(next[index]));
                let is_chosen = step.is_none_or(|(op, _)| op == Op::Select);
                self.carried[param] = Some(match is_chosen && self.count < PATIENT_WALKS {
                    true => range.union(next),
                    false => widen(self.func.ty(param), range, next),
                });
                self.has_grown = true;
            }
        }
        let arrived = self.arrivals.remove(&Target::Break(*label)).unwrap_or_default();
        results.iter().zip(arrived).for_each(|(&result, range)| self.ranges[result] = range);
    }

    fn range(&self, value: Value) -> Range {
        let ty = self.func.ty(value);
        match self.func.as_constant(value) {
            Some(bits) => Range::constant(ty, bits),
            None => self.ranges[value].unwrap_or_else(|| Range::full(ty)),
        }
    }

    /// Uses what has been learnt about a value's operands since it was computed.
    fn range_now(&self, value: Value, depth: u32) -> Range {
        let known = self.range(value);
        if depth == 0 || self.func.def(value).is_none() || !self.func.ty(value).is_int() {
            return known;
        }
        let Range { min, max, .. } = self.compute(value, |arg| self.range_now(arg, depth - 1));
        narrow(known, min, max)
    }

    fn compute(&self, value: Value, range: impl Fn(Value) -> Range) -> Range {
        let (Inst { op, args }, ty) = (self.func.inst(value), self.func.ty(value));
        let result = Range::of_inst(self.func, *op, ty, args, range);
        if result.possible_bits(ty) == 0 { Range::constant(ty, 0) } else { result }
    }

    fn assume(&mut self, condition: Value, truth: bool, depth: u32) {
        let (Some((op, &[a, b])), Some(depth)) = (self.func.def(condition), depth.checked_sub(1))
        else {
            return;
        };
        match (op, truth) {
            (Op::And, true) | (Op::Or, false) => {
                [a, b].into_iter().for_each(|part| self.assume(part, truth, depth));
            }
            (Op::Xor, _) if self.func.as_constant(b) == Some(1) => self.assume(a, !truth, depth),
            _ if !self.func.ty(a).is_int() => {}
            (Op::SLt | Op::ULt, true) => self.assume_below(op, a, b, 1),
            (Op::SLe | Op::ULe, true) => self.assume_below(op, a, b, 0),
            (Op::SLt | Op::ULt, false) => self.assume_below(op, b, a, 0),
            (Op::SLe | Op::ULe, false) => self.assume_below(op, b, a, 1),
            (Op::Eq, true) | (Op::Ne, false) => self.learn(a, self.range(b).min, self.range(b).max),
            (Op::Eq, false) | (Op::Ne, true) => {
                let (x, y) = (self.range(a), self.range(b));
                if y.min == y.max && x.min < x.max {
                    self.learn(
                        a,
                        x.min + i64::from(x.min == y.min),
                        x.max - i64::from(x.max == y.min),
                    );
                }
            }
            _ => {}
        }
    }

    /// Learns that `a + gap <= b`, in the order that `op` compares in.
    fn assume_below(&mut self, op: Op, a: Value, b: Value, gap: i64) {
        let (x, y) = (self.range(a), self.range(b));
        let is_signed = matches!(op, Op::SLt | Op::SLe);
        if is_signed || y.is_natural() {
            let least = if is_signed { x.min } else { x.min.max(0) };
            self.learn(a, least, y.max.saturating_sub(gap));
            self.learn(b, least.saturating_add(gap), y.max);
        }
    }

    /// Narrows a value, and the one that it was plainly made of, until the end of the region.
    fn learn(&mut self, value: Value, min: i64, max: i64) {
        if self.func.as_leaf(value).is_some() {
            return;
        }
        let range = narrow(self.range(value), min, max);
        self.learnt.push((value, self.ranges[value].replace(range)));
        let (operand, step) = match self.func.def(value) {
            Some((Op::SExt | Op::ZExt | Op::Trunc | Op::AtMost(_), &[operand])) => {
                (operand, Some(0))
            }
            Some((Op::Add, &[operand, step])) => (operand, self.func.as_constant(step)),
            _ => return,
        };
        let Some(step) = step.map(|bits| self.func.ty(value).signed(bits)) else { return };
        // Nothing was cut off or wrapped if the whole range just moved by the step.
        let (before, after) = (self.range(operand), self.compute(value, |arg| self.range(arg)));
        let moved = (before.min.checked_add(step), before.max.checked_add(step));
        if self.func.ty(operand).is_int() && moved == (Some(after.min), Some(after.max)) {
            self.learn(operand, range.min.saturating_sub(step), range.max.saturating_sub(step));
        }
    }
}

/// Code in which nothing would be left never runs, so any range will do there.
fn narrow(range: Range, min: i64, max: i64) -> Range {
    let multiples = -1 << range.low_zeros.min(32);
    let (min, max) = (range.min.max(min), range.max.min(max & multiples));
    if min <= max { Range { min, max, ..range } } else { range }
}

/// A range that holds both, and can grow only a few times more.
fn widen(ty: Type, range: Range, next: Range) -> Range {
    let (mut wide, full) = (range.union(next), Range::full(ty));
    if wide.min < range.min {
        wide.min = if wide.is_natural() { 0 } else { full.min };
    }
    if wide.max > range.max {
        // The simplifier compares a long counter in 32 bits if it can.
        wide.max =
            if wide.max <= i32::MAX.into() { full.max.min(i32::MAX.into()) } else { full.max };
    }
    // No access is aligned to more than 128 bytes.
    Range { low_zeros: wide.low_zeros.min(7), ..wide }
}
