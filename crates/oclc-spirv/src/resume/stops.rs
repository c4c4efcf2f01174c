//! Chooses where an invocation can stop. A stop is a goto to the mark at which it will go on.
//!
//! Requires: exits lowered, and no barrier in a called function.
//! Ensures: each goto follows its mark in the same region. A loop with a mark inside has no
//! parameters.
//!
//! ```text
//! loop (i = 0) {                i = 0
//!   BODY                        mark: loop {
//!   continue (i + 1)     =>       if fuel < 0 { break }
//! }                               BODY; i += 1; fuel -= passes of BODY; continue
//!                               }
//!                               if fuel < 0 { goto mark }
//! ```
//!
//! A whole group goes through a loop with a barrier equally often, so it stops there together.
//! In another loop an invocation stops *alone*. It then leaves word for the others, who must stop at
//! the next barrier, and before they repeat a loop that has one:
//!
//! ```text
//! mark: barrier
//! if the group's word == epoch { goto mark }
//! epoch += 1
//! ```
//!
//! The epoch tells that barrier from the one before, which the slowest may only just have left.

use oclc_ir::*;
use oclc_opt::edit::{replace_uses, retarget};
use rustc_hash::FxHashSet;

use super::Registers;
use super::passes::Passes;
use super::progress::Progress;
use super::variables::{Variable, Variables};

/// A loop that may make more passes is long.
const MAX_SHORT_PASSES: u64 = 2048;
/// The same inside a loop that pays for them with the little fuel of one lane.
pub const MAX_INNER_PASSES: u64 = 128;
/// The passes that all short loops together may make.
const SHORT_ALLOWANCE: u64 = 16_384;

/// Returns the new body, and the passes that it can make before it needs any fuel.
pub fn insert(
    b: &mut Builder,
    body: Region,
    passes: &Passes,
    registers: Registers,
    variables: &mut Variables,
    progress: &mut Progress,
) -> (Region, u64) {
    let mut stops = Stops {
        b,
        passes,
        registers,
        variables,
        progress,
        allowance: SHORT_ALLOWANCE,
        first_passes: 0,
        may_miss_some: false,
        exits_missing_some: FxHashSet::default(),
        lone_stops: FxHashSet::default(),
        stops_at_barriers: false,
    };
    let mut body = stops.region(body, MAX_SHORT_PASSES);
    if stops.stops_at_barriers {
        stops.announce_lone_stops(&mut body);
    }
    (body, stops.first_passes)
}

struct Stops<'a, 'p, 'c> {
    b: &'a mut Builder,
    passes: &'a Passes,
    registers: Registers,
    variables: &'a mut Variables,
    progress: &'a mut Progress<'p, 'c>,
    allowance: u64,
    /// What one pass through the innermost long loop costs, up to this point of the walk.
    first_passes: u64,
    /// Whether an invocation may have stopped alone since the last barrier.
    may_miss_some: bool,
    exits_missing_some: FxHashSet<Target>,
    lone_stops: FxHashSet<Target>,
    stops_at_barriers: bool,
}

impl Stops<'_, '_, '_> {
    fn region(&mut self, region: Region, max_short: u64) -> Region {
        self.b.begin_region();
        for stmt in region.stmts {
            match stmt {
                Stmt::Construct(inner) if inner.kind.is_loop() => self.repetition(inner, max_short),
                Stmt::Construct(inner) => self.selection(inner, max_short),
                _ if self.may_miss_some && self.is_barrier(&stmt) => {
                    self.stop_at_barrier(|b| b.push(stmt));
                }
                Stmt::Call(ref call) => {
                    self.first_passes += self.passes.of_function(call.callee);
                    self.b.push(stmt);
                }
                _ => self.b.push(stmt),
            }
        }
        self.exits_missing_some.extend(self.may_miss_some.then_some(region.exit.target));
        self.b.end_region(region.exit.target, &region.exit.args)
    }

    fn is_barrier(&self, stmt: &Stmt) -> bool {
        matches!(stmt, Stmt::Inst(value) if matches!(self.b.inst(*value).op, Op::Barrier(_)))
    }

    fn selection(&mut self, mut construct: Box<Construct>, max_short: u64) {
        let on_entry = self.may_miss_some;
        for arm in &mut construct.arms {
            self.may_miss_some = on_entry;
            *arm = self.region(std::mem::take(arm), max_short);
        }
        self.may_miss_some = self.exits_missing_some.contains(&Target::Break(construct.label));
        self.b.push(Stmt::Construct(construct));
    }

    fn repetition(&mut self, construct: Box<Construct>, max_short: u64) {
        let passes = self.passes.of_loop(construct.label);
        let has_barrier = construct.arms[0].has_stmt(|stmt| self.is_barrier(stmt));
        if passes > max_short.min(self.allowance) || has_barrier && self.may_miss_some {
            return self.long_loop(construct, has_barrier);
        }
        self.allowance -= passes;
        self.first_passes += passes;
        self.b.push(Stmt::Construct(construct));
    }

    fn long_loop(&mut self, mut construct: Box<Construct>, has_barrier: bool) {
        let (label, mark) = (construct.label, self.b.new_mark());
        let (fuel, max_short) = match has_barrier {
            true => (self.registers.group_fuel, MAX_SHORT_PASSES),
            false => (self.registers.lane_fuel, MAX_INNER_PASSES),
        };
        let passes_before = self.first_passes;
        self.first_passes += 1;
        let mut body = self.region(std::mem::take(&mut construct.arms[0]), max_short);

        self.start_with_fuel_test(&mut body, &construct, fuel);
        self.move_params_to_variables(&mut body, &mut construct);
        if has_barrier && self.exits_missing_some.contains(&Target::Continue(label)) {
            body = self.end_with_barrier(body, label);
        }
        let cost = self.first_passes - passes_before;
        append_before(self.b, &mut body, Target::Continue(label), |b, _| {
            fuel.add(b, cost.wrapping_neg());
        });
        construct.arms[0] = body;

        self.b.push(Stmt::Mark(mark));
        self.b.push(Stmt::Construct(construct));
        let is_spent = is_spent(self.b, fuel);
        self.b.when(is_spent, |b| b.exit(Target::Goto(mark), &[]));
        self.lone_stops.extend((!has_barrier).then_some(Target::Goto(mark)));
        self.may_miss_some =
            !has_barrier || self.exits_missing_some.contains(&Target::Break(label));
    }

    /// The results of this exit are never used. They repeat another exit's, which saves copies.
    fn start_with_fuel_test(&mut self, body: &mut Region, construct: &Construct, fuel: Variable) {
        let (b, end) = (&mut *self.b, Target::Break(construct.label));
        let mut results: Values =
            construct.results.iter().map(|&result| b.func.undefined(b.func.ty(result))).collect();
        body.for_each_region(&mut |Region { exit, .. }| {
            for (result, arg) in results.iter_mut().zip(&exit.args) {
                if exit.target == end && construct.kind.params().contains(arg) {
                    *result = *arg;
                }
            }
        });
        b.begin_region();
        let is_spent = is_spent(b, fuel);
        b.when(is_spent, |b| b.exit(end, &results));
        body.stmts.splice(0..0, b.end_region(Target::Unreachable, &[]).stmts);
    }

    fn move_params_to_variables(&mut self, body: &mut Region, construct: &mut Construct) {
        let Kind::Loop { params, initial, .. } = &mut construct.kind else {
            panic!("only a loop has parameters");
        };
        let (b, params) = (&mut *self.b, std::mem::take(params));
        b.begin_region();
        let (variables, current): (Vec<Variable>, Values) =
            params.iter().map(|&param| self.variables.for_param(b, param)).unzip();
        body.stmts.splice(0..0, b.end_region(Target::Unreachable, &[]).stmts);
        replace_uses(b, body, &params, &current);

        let assign = |b: &mut Builder, values: &mut Values| {
            variables.iter().zip(values.drain(..)).for_each(|(to, value)| to.store(b, value));
        };
        assign(b, initial);
        append_before(b, body, Target::Continue(construct.label), assign);
    }

    fn end_with_barrier(&mut self, mut body: Region, label: Label) -> Region {
        let block = self.b.new_label();
        retarget(&mut body, Target::Continue(label), Target::Break(block));
        self.b.begin_region();
        self.b.construct(block, Kind::Block, vec![body], &[]);
        self.stop_at_barrier(add_barrier);
        self.b.end_region(Target::Continue(label), &[])
    }

    fn stop_at_barrier(&mut self, barrier: impl FnOnce(&mut Builder)) {
        let (b, epoch) = (&mut *self.b, self.registers.epoch);
        let mark = b.new_mark();
        b.push(Stmt::Mark(mark));
        barrier(b);
        let (announced, current) = (self.progress.stop_word(b), epoch.load(b));
        let must_stop = b.binary(Op::Eq, announced, current);
        b.when(must_stop, |b| b.exit(Target::Goto(mark), &[]));
        epoch.add(b, 1);
        (self.may_miss_some, self.stops_at_barriers) = (false, true);
    }

    fn announce_lone_stops(&mut self, body: &mut Region) {
        body.for_each_region_mut(&mut |region| {
            if self.lone_stops.contains(&region.exit.target) {
                append_before(self.b, region, region.exit.target, |b, _| {
                    self.progress.announce_stop(b, self.registers.epoch);
                });
            }
        });
    }
}

pub fn add_barrier(b: &mut Builder) {
    let flags = b.constant(Type::I32, LOCAL_FENCE | GLOBAL_FENCE);
    b.emit(Op::Barrier(Scope::WorkGroup), Type::Void, &[flags]);
}

fn is_spent(b: &mut Builder, fuel: Variable) -> Value {
    let left = fuel.load(b);
    b.binary_constant(Op::SLt, left, 0)
}

/// Puts what `build` makes before each exit to `target`. It gets the exit's arguments.
fn append_before(
    b: &mut Builder,
    body: &mut Region,
    target: Target,
    mut build: impl FnMut(&mut Builder, &mut Values),
) {
    body.for_each_region_mut(&mut |region| {
        if region.exit.target == target {
            b.begin_region();
            build(b, &mut region.exit.args);
            region.stmts.extend(b.end_region(Target::Unreachable, &[]).stmts);
        }
    });
}
