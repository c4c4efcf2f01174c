//! Bounds the passes that the driver makes through loops.

use cranelift_entity::SecondaryMap;
use oclc_ir::*;
use oclc_opt::analysis::{CountedLoop, Guard, Range, single_back_edge};
use rustc_hash::FxHashMap;

use super::MAX_LANES;
use crate::inputs::{Input, Inputs};

/// Enough to halve any integer to nothing.
const MAX_SIMULATED_PASSES: u64 = 66;

/// The most passes that each piece of code can take, those of the loops inside it included. They
/// saturate where there is no bound.
#[derive(Default)]
pub struct Passes {
    functions: SecondaryMap<FuncId, u64>,
    idle: SecondaryMap<FuncId, u64>,
    loops: FxHashMap<(FuncId, Label), u64>,
}

impl Passes {
    pub fn of(module: &Module, inputs: &Inputs) -> Passes {
        let mut passes = Passes::default();
        for id in module.callees_first(FuncId::default()) {
            passes.bound_loops(id, &module.functions[id], inputs);
        }
        passes
    }

    /// Adds a function whose callees are known, or looks at it again.
    pub fn bound_loops(&mut self, id: FuncId, func: &Function, inputs: &Inputs) {
        let (ranges, breaks) = Default::default();
        let mut counter = Counter { id, func, inputs, passes: self, ranges, breaks };
        self.functions[id] = counter.region(&func.body);
        let mut idle = 0u64;
        func.body.for_each_stmt(&mut |stmt| {
            let own = if let Stmt::Call(call) = stmt { self.idle[call.callee] } else { 0 };
            idle = idle.saturating_add(own).saturating_add(stmt.is_loop().into());
        });
        self.idle[id] = idle;
    }

    /// Those that a function takes without an active lane: one for each loop.
    pub fn when_idle(&self, id: FuncId) -> u64 {
        self.idle[id]
    }

    pub fn of_function(&self, id: FuncId) -> u64 {
        self.functions[id]
    }

    /// Of a loop in the entry point.
    pub fn of_loop(&self, label: Label) -> u64 {
        self.loops[&(FuncId::default(), label)]
    }
}

struct Counter<'a> {
    id: FuncId,
    func: &'a Function,
    inputs: &'a Inputs,
    passes: &'a mut Passes,
    ranges: SecondaryMap<Value, Option<Range>>,
    /// What the breaks so far pass to each construct.
    breaks: FxHashMap<Label, Vec<Range>>,
}

/// What holds each time that a loop runs.
struct Bound {
    passes: u64,
    params: Vec<Range>,
}

impl Counter<'_> {
    fn region(&mut self, region: &Region) -> u64 {
        let passes = region.stmts.iter().map(|stmt| self.stmt(stmt)).fold(0, u64::saturating_add);
        if let Target::Break(label) = region.exit.target {
            let passed = self.ranges_of(&region.exit.args);
            let all = self.breaks.entry(label).or_insert_with(|| passed.clone());
            widen(all, &passed);
        }
        passes
    }

    fn stmt(&mut self, stmt: &Stmt) -> u64 {
        match stmt {
            Stmt::Inst(value) => self.inst(*value),
            Stmt::Call(call) => return self.passes.functions[call.callee],
            Stmt::Construct(construct) => return self.construct(construct),
            Stmt::Mark(_) => {}
        }
        0
    }

    fn construct(&mut self, construct: &Construct) -> u64 {
        let own_passes = construct.kind.is_loop().then(|| {
            let Bound { passes, params } = self.bound(construct);
            self.assign(construct.kind.params(), &params);
            passes
        });
        let mut passes = construct.arms.iter().map(|a| self.region(a)).fold(0, u64::saturating_add);
        if let Some(own_passes) = own_passes {
            passes = passes.saturating_add(1).saturating_mul(own_passes);
            self.passes.loops.insert((self.id, construct.label), passes);
        }
        let results = self.breaks.remove(&construct.label).unwrap_or_default();
        self.assign(&construct.results, &results);
        passes
    }

    fn bound(&mut self, construct: &Construct) -> Bound {
        self.count(construct)
            .filter(|bound| bound.passes <= super::MAX_PASSES)
            .or_else(|| self.simulate(construct))
            .unwrap_or_else(|| Bound { passes: u64::MAX, params: self.unknown_params(construct) })
    }

    /// Bounds a loop that counts up, and cannot wrap round.
    fn count(&self, construct: &Construct) -> Option<Bound> {
        let counted = CountedLoop::of(self.func, construct)?;
        let ty = self.func.ty(counted.bound);
        let limits = |value| match self.range(value) {
            range if counted.signed || range.is_natural() => (range.min.into(), range.max.into()),
            _ => (0, i128::from(ty.mask())),
        };
        let (first, latest_first) = limits(construct.kind.operands()[counted.counter]);
        let (least_step, most_step) = limits(counted.step);
        let end = limits(counted.bound).1 + i128::from(counted.inclusive);
        let last = end - 1 + most_step;
        if least_step <= 0 || last > (ty.mask() >> u32::from(counted.signed)).into() {
            return None;
        }
        let trips = u128::try_from(end - first).unwrap_or(0).div_ceil(least_step as u128);
        let mut params = self.unknown_params(construct);
        params[counted.counter] = Range::wrapping(ty, first, last.max(latest_first));
        Some(Bound { passes: u64::try_from(trips + 1).ok()?, params })
    }

    /// Runs a loop on ranges until it must end, as one that halves or doubles soon does.
    fn simulate(&mut self, construct: &Construct) -> Option<Bound> {
        let next = single_back_edge(construct)?;
        let mut current = self.ranges_of(construct.kind.operands());
        let mut params = current.clone();
        for passes in 1..=MAX_SIMULATED_PASSES {
            self.assign(construct.kind.params(), &current);
            for stmt in &construct.arms[0].stmts {
                if let Stmt::Inst(value) = stmt {
                    self.inst(*value);
                } else if Guard::of(stmt).is_some_and(|guard| self.must_fail(&guard)) {
                    return Some(Bound { passes, params });
                }
            }
            current = self.ranges_of(next);
            widen(&mut params, &current);
        }
        None
    }

    fn must_fail(&self, guard: &Guard) -> bool {
        let Some((op, &[left, right])) = self.func.def(guard.condition) else { return false };
        if !op.is_comparison() || !self.func.ty(left).is_int() {
            return false;
        }
        let (left, right) = (self.range(left), self.range(right));
        let are_equal = left.min == right.max && left.max == right.min;
        let outcome = match op {
            Op::Eq | Op::Ne if are_equal => Some(op == Op::Eq),
            _ => Range::compare(op, left, right),
        };
        outcome == Some(!guard.passes_if)
    }

    fn inst(&mut self, value: Value) {
        let (Inst { op, args }, ty) = (self.func.inst(value), self.func.ty(value));
        if !ty.is_int() {
            return;
        }
        // The lanes that pad a row of a workgroup run too. Their ids continue the row, and what is
        // computed from those keeps no promise.
        let op = match *op {
            Op::AtMost(max) if self.is_id(args[0]) => Op::AtMost(max.saturating_add(MAX_LANES)),
            Op::AtMost(_) => return self.ranges[value] = Some(self.range(args[0])),
            op => op,
        };
        self.ranges[value] = Some(Range::of_inst(self.func, op, ty, args, |arg| self.range(arg)));
    }

    fn is_id(&self, value: Value) -> bool {
        match self.func.def(value) {
            Some((Op::AtMost(_) | Op::ZExt, &[inner])) => self.is_id(inner),
            Some((Op::Input(id), _)) => !matches!(self.inputs.get(id), Input::ArgumentBytes(_)),
            _ => false,
        }
    }

    fn range(&self, value: Value) -> Range {
        let ty = self.func.ty(value);
        let constant = self.func.as_constant(value).map(|bits| Range::constant(ty, bits));
        constant.or(self.ranges[value]).unwrap_or(Range::full(ty))
    }

    fn ranges_of(&self, values: &[Value]) -> Vec<Range> {
        values.iter().map(|&value| self.range(value)).collect()
    }

    fn unknown_params(&self, construct: &Construct) -> Vec<Range> {
        construct.kind.params().iter().map(|&param| Range::full(self.func.ty(param))).collect()
    }

    fn assign(&mut self, values: &[Value], ranges: &[Range]) {
        for (&value, &range) in values.iter().zip(ranges) {
            self.ranges[value] = Some(range);
        }
    }
}

fn widen(ranges: &mut [Range], others: &[Range]) {
    for (range, &other) in ranges.iter_mut().zip(others) {
        *range = range.union(other);
    }
}
