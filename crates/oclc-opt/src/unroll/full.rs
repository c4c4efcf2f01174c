//! Replaces a loop whose trip count is known with copies of its body.
//!
//! Requires: no gotos, and simplified code. Ensures: a chain of blocks that the simplifier folds.
//!
//! The trip count comes from running the loop's constant part, so any counter works: `i++`,
//! `n >>= 1`, `i = (i * 5 + 1) % 16`. A loop from `y - 1` to `y + 1` is copied too, and remains after
//! its copies until the simplifier sees that nothing wraps.

use oclc_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::analysis::{CountedLoop, Guard, evaluate, single_back_edge};
use crate::edit::Copier;
use crate::{Changed, Level};

/// The statements that an unrolled loop may have.
const BUDGET: usize = 400;
/// The budget when unrolling makes indices into a private array constant, which frees the array
/// to live in registers.
const PRIVATE_ARRAY_BUDGET: usize = 6_000;
/// The budget when the source asks for unrolling.
const REQUESTED_BUDGET: usize = 40_000;
/// The statements that one run may add to a function.
const MAX_GROWTH: usize = 100_000;
const MAX_AUTOMATIC_TRIPS: usize = 128;
/// A launch's arguments reveal the radius of a filter, whose loads merged work-items then share.
/// They also reveal the length of long loops, which are better unrolled in part.
const SPECIALIZED_BUDGET: usize = 1_500;
const MAX_SPECIALIZED_TRIPS: usize = 33;

pub fn unroll_fully(func: &mut Function, level: Level) -> Changed {
    let mut body = std::mem::take(&mut func.body);
    let mut growth = 0;
    unroll_in(func, &mut body, level, &mut growth);
    func.body = body;
    growth > 0
}

fn unroll_in(func: &mut Function, region: &mut Region, level: Level, growth: &mut usize) {
    for stmt in &mut region.stmts {
        let Stmt::Construct(construct) = stmt else { continue };
        let growth_before = *growth;
        construct.arms.iter_mut().for_each(|arm| unroll_in(func, arm, level, growth));
        // The size of a body that has just grown is known only once it is simplified.
        if *growth == growth_before
            && let Some(plan) = plan(func, construct, level)
            && *growth + plan.size <= MAX_GROWTH
        {
            unroll(func, construct, &plan);
            *growth += plan.size.max(1);
        }
    }
}

struct Plan {
    copies: usize,
    size: usize,
    /// The trip count is not proven, so the loop follows the copies.
    keeps_loop: bool,
}

/// `None` unless unrolling is possible and worthwhile.
fn plan(func: &Function, construct: &Construct, level: Level) -> Option<Plan> {
    let Kind::Loop { unroll, .. } = construct.kind else { return None };
    let body = &construct.arms[0];
    let slice = ConstantSlice::of(func, construct)?;
    let size = body.size().saturating_sub(slice.steps.len()).max(1);
    let max_trips = match unroll {
        Unroll::Never | Unroll::Remainder => return None,
        Unroll::Full => REQUESTED_BUDGET / size,
        Unroll::By(factor) => (REQUESTED_BUDGET / size).min(factor as usize),
        Unroll::Auto if slice.indexes_private(func, body) => {
            (PRIVATE_ARRAY_BUDGET / size).min(MAX_AUTOMATIC_TRIPS)
        }
        Unroll::Auto if level != Level::SpecializedForGpu && has_barrier(func, body) => {
            return None;
        }
        Unroll::Auto if level != Level::Full => {
            (SPECIALIZED_BUDGET / size).min(MAX_SPECIALIZED_TRIPS)
        }
        Unroll::Auto => (BUDGET / size).min(MAX_AUTOMATIC_TRIPS),
    };
    // The body starts once more than it completes, to find that the loop is over.
    if let Some(starts) = slice.run(func, max_trips.max(1) + 1) {
        return Some(Plan { copies: starts, size: (starts - 1) * size, keeps_loop: false });
    }
    let trips = CountedLoop::of(func, construct)?.likely_trips(func, construct)?;
    let trips = usize::try_from(trips).ok().filter(|&trips| trips <= max_trips)?;
    Some(Plan { copies: trips + 1, size: trips * size, keeps_loop: true })
}

fn has_barrier(func: &Function, body: &Region) -> bool {
    body.has_stmt(
        |stmt| matches!(stmt, Stmt::Inst(v) if matches!(func.inst(*v).op, Op::Barrier(_))),
    )
}

fn unroll(func: &mut Function, construct: &mut Construct, plan: &Plan) {
    let Kind::Loop { params, initial, .. } = std::mem::replace(&mut construct.kind, Kind::Block)
    else {
        panic!("only loops are unrolled");
    };
    let mut body = std::mem::take(&mut construct.arms[0]);
    let mut copier = Copier::within_function();
    let mut current = initial;
    for _ in 0..plan.copies {
        let label = func.new_label();
        copier.bind(&params, &current);
        copier.redirect(Target::Continue(construct.label), Target::Break(label));
        let arms = vec![copier.region(func, &body)];
        current = func.new_bound_like(&params);
        let copy = Construct { label, kind: Kind::Block, arms, results: current.clone() };
        construct.arms[0].stmts.push(copy.into());
    }
    if plan.keeps_loop {
        let label = func.new_label();
        body.exit.target = Target::Continue(label);
        let kind = Kind::Loop { params, initial: current, unroll: Unroll::Remainder };
        let rest = Construct { label, kind, arms: vec![body], results: Values::new() };
        construct.arms[0].stmts.push(rest.into());
    }
}

enum Step {
    Compute(Value),
    Test { condition: Value, passes_if: bool },
}

/// The part of a loop's body that is constant in every iteration.
struct ConstantSlice {
    /// The parameters in the slice, each with its first and its next value.
    params: Vec<(Value, u64, Value)>,
    steps: Vec<Step>,
    members: FxHashSet<Value>,
}

impl ConstantSlice {
    fn of(func: &Function, construct: &Construct) -> Option<ConstantSlice> {
        let next = single_back_edge(construct)?;
        let starts = construct.kind.params().iter().zip(construct.kind.operands()).zip(next);
        let mut params: Vec<_> = starts
            .filter_map(|((&param, &first), &next)| Some((param, func.as_constant(first)?, next)))
            .collect();
        // Dropping a parameter can take others with it.
        loop {
            let slice = ConstantSlice::with_params(func, &construct.arms[0], params.clone());
            params.retain(|&(_, _, next)| slice.knows(func, next));
            if params.len() == slice.params.len() {
                return Some(slice);
            }
        }
    }

    fn with_params(func: &Function, body: &Region, params: Vec<(Value, u64, Value)>) -> Self {
        let members = params.iter().map(|param| param.0).collect();
        let mut slice = ConstantSlice { params, steps: Vec::new(), members };
        for stmt in &body.stmts {
            if let Stmt::Inst(value) = *stmt
                && slice.computes(func, value)
            {
                slice.members.insert(value);
                slice.steps.push(Step::Compute(value));
            } else if let Some(Guard { condition, passes_if, .. }) = Guard::of(stmt)
                && slice.knows(func, condition)
            {
                slice.steps.push(Step::Test { condition, passes_if });
            }
        }
        slice
    }

    fn knows(&self, func: &Function, value: Value) -> bool {
        func.as_constant(value).is_some() || self.members.contains(&value)
    }

    fn computes(&self, func: &Function, value: Value) -> bool {
        let Inst { op, args } = func.inst(value);
        let is_arithmetic = || {
            let ones = &[1; 4][..args.len()];
            evaluate(*op, func.ty(value), func.ty(args[0]), ones).is_some()
        };
        let all_known = !args.is_empty() && args.iter().all(|&arg| self.knows(func, arg));
        op.is_pure() && all_known && is_arithmetic()
    }

    /// Whether the body accesses private memory at an offset that depends on the slice.
    fn indexes_private(&self, func: &Function, body: &Region) -> bool {
        let mut dependent = self.members.clone();
        let mut found = false;
        body.for_each_inst(|value| {
            let Inst { op, args } = func.inst(value);
            if op.accesses_memory() {
                let is_private = func.ty(args[0]) == Type::Ptr(Space::Private);
                found |= is_private && dependent.contains(&args[0]);
            } else if args.iter().any(|arg| dependent.contains(arg)) {
                dependent.insert(value);
            }
        });
        found
    }

    /// How often the body starts, if that is at most `limit`.
    fn run(&self, func: &Function, limit: usize) -> Option<usize> {
        self.steps.iter().find(|step| matches!(step, Step::Test { .. }))?;
        let mut bits: FxHashMap<Value, u64> = self.params.iter().map(|p| (p.0, p.1)).collect();
        let read =
            |bits: &FxHashMap<_, _>, value| func.as_constant(value).unwrap_or_else(|| bits[&value]);
        for start in 1..=limit {
            for step in &self.steps {
                match *step {
                    Step::Compute(value) => {
                        let Inst { op, args } = func.inst(value);
                        let known: SmallVec<[u64; 4]> =
                            args.iter().map(|&a| read(&bits, a)).collect();
                        bits.insert(
                            value,
                            evaluate(*op, func.ty(value), func.ty(args[0]), &known)?,
                        );
                    }
                    Step::Test { condition, passes_if } => {
                        if (read(&bits, condition) != 0) != passes_if {
                            return Some(start);
                        }
                    }
                }
            }
            let next: Vec<_> = self.params.iter().map(|p| (p.0, read(&bits, p.2))).collect();
            bits.extend(next);
        }
        None
    }
}
