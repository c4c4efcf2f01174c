//! Lays nested branches side by side, and leaves one exit for each target.
//!
//! Requires: no gotos.
//! Ensures: slots that [`promote_slots`](crate::promote_slots) removes.
//!
//! The code between the deep branches is cut into *segments*, and a variable holds the number of
//! the one that runs next. Loops stay whole, so that number only grows.
//!
//! ```text
//! A; if c { B } else { C }; D   =>   if next == 0 { A; next = c ? 1 : 2 }
//!                                    if next == 1 { B; next = 3 }
//!                                    if next == 2 { C; next = 3 }
//!                                    if next == 3 { D }
//! ```

use std::mem;

use oclc_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::Depth;
use crate::edit::operands;
use crate::spills::Spills;

/// A construct of more levels is taken apart.
const KEPT_LEVELS: usize = 4;
/// A segment ends after so many statements that may exit.
const MAX_EARLY_EXITS: usize = 4;
const WORD: Access = Access { align_bytes: 4, volatile: false, invariant: false };

pub fn make_shallow(func: &mut Function) {
    Builder::rewrite(func, |b, body| {
        let mut spills = Spills::default();
        let mut body = shallow(b, body, &mut spills);
        spills.apply(b, &mut body);
        body
    });
}

fn shallow(b: &mut Builder, region: Region, spills: &mut Spills) -> Region {
    let depth = Depth::of_region(&region, &|_| 0);
    if depth.levels <= KEPT_LEVELS {
        return region;
    }
    let next = b.new_slot(4, 4);
    let (segments, joins) = Default::default();
    let mut cutter = Cutter { b, spills, next, count: 1, segments, joins };

    // Each exit of the region gets a segment, at the end.
    let mut exits = Vec::new();
    region.for_each_region(&mut |Region { exit, .. }| {
        if depth.exits.contains(&exit.target) && !cutter.joins.contains_key(&exit.target) {
            let args = cutter.b.new_bound_like(&exit.args);
            exits.push((cutter.add_join(exit.target, args.clone()), Exit { args, ..*exit }));
        }
    });
    cutter.cut(region, 0);
    for (number, exit) in exits {
        cutter.segments.push((number, cutter.b.new_label(), Region { stmts: Vec::new(), exit }));
    }
    cutter.spill_crossing_values();
    cutter.assemble()
}

struct Cutter<'a> {
    b: &'a mut Builder,
    spills: &'a mut Spills,
    /// The slot with the number of the segment that runs next.
    next: Value,
    count: u64,
    /// In an order in which they can run: the number, the label of its `if`, and the code.
    segments: Vec<(u64, Label, Region)>,
    /// For the target of an exit: the segment that stands for it, and the values that it is passed.
    joins: FxHashMap<Target, (u64, Values)>,
}

impl Cutter<'_> {
    /// Cuts up a region whose first segment has this number.
    fn cut(&mut self, region: Region, mut number: u64) {
        self.b.begin_region();
        let mut early_exits = 0;
        for mut stmt in region.stmts {
            let depth = Depth::of_stmt(&stmt, &|_| 0);
            match stmt {
                Stmt::Construct(ref mut construct) if construct.kind.is_loop() => {
                    let body = mem::take(&mut construct.arms[0]);
                    construct.arms[0] = shallow(self.b, body, self.spills);
                }
                Stmt::Construct(construct) if depth.levels > KEPT_LEVELS => {
                    (number, early_exits) = (self.take_apart(*construct, number), 0);
                    self.b.begin_region();
                    continue;
                }
                _ => {}
            }
            self.b.push(stmt);
            early_exits += usize::from(!depth.exits.is_empty());
            if early_exits == MAX_EARLY_EXITS {
                let following = self.new_numbers(1);
                let chosen = self.b.constant(Type::I32, following);
                self.go_on(number, chosen);
                (number, early_exits) = (following, 0);
                self.b.begin_region();
            }
        }
        let label = self.b.new_label();
        self.end_segment(number, label, region.exit);
    }

    /// The first of so many.
    fn new_numbers(&mut self, count: usize) -> u64 {
        self.count += count as u64;
        self.count - count as u64
    }

    fn add_join(&mut self, target: Target, passed: Values) -> u64 {
        let number = self.new_numbers(1);
        passed.iter().for_each(|&value| self.spills.add(self.b, value));
        self.joins.insert(target, (number, passed));
        number
    }

    /// Ends the open segment, which has this number, so that the `chosen` one runs next.
    fn go_on(&mut self, number: u64, chosen: Value) {
        self.b.store(self.next, chosen, WORD);
        let label = self.b.new_label();
        self.end_segment(number, label, Exit::new(Target::Break(label), &[]));
    }

    /// Ends the open segment with the choice of an arm, and returns the number of the one after all.
    fn take_apart(&mut self, construct: Construct, number: u64) -> u64 {
        let Construct { label, kind, arms, results } = construct;
        let first = self.new_numbers(arms.len());
        let join = self.add_join(Target::Break(label), results);

        let b = &mut *self.b;
        let mut chosen = b.constant(Type::I32, first + arms.len() as u64 - 1);
        let mut choose = |b: &mut Builder, condition, arm: usize| {
            let number = b.constant(Type::I32, first + arm as u64);
            chosen = b.select(condition, number, chosen);
        };
        match kind {
            Kind::If(condition) => choose(b, condition, 0),
            Kind::Switch { selector, cases } => cases.into_iter().for_each(|case| {
                let matches = b.binary_constant(Op::Eq, selector, case.bits);
                choose(b, matches, case.arm);
            }),
            Kind::Block | Kind::Loop { .. } => {}
        }
        self.go_on(number, chosen);
        arms.into_iter().zip(first..).for_each(|(arm, number)| self.cut(arm, number));
        join
    }

    /// An exit to anything outside the segment now only ends it.
    fn end_segment(&mut self, number: u64, label: Label, exit: Exit) {
        let mut code = self.b.end_region(exit.target, &exit.args);
        code.for_each_region_mut(&mut |region| {
            let Some((join, results)) = self.joins.get(&region.exit.target) else { return };
            self.b.begin_region();
            for (&result, &value) in results.iter().zip(&region.exit.args) {
                self.spills.assign(self.b, result, value);
            }
            let join = self.b.constant(Type::I32, *join);
            self.b.store(self.next, join, WORD);
            let ending = self.b.end_region(Target::Break(label), &[]);
            region.stmts.extend(ending.stmts);
            region.exit = ending.exit;
        });
        self.segments.push((number, label, code));
    }

    /// Spills each value that one segment defines and a later one uses.
    fn spill_crossing_values(&mut self) {
        let mut earlier = FxHashSet::default();
        for (_, _, code) in &self.segments {
            let mut used = Vec::new();
            code.for_each_stmt(&mut |stmt| used.extend_from_slice(operands(self.b, stmt)));
            code.for_each_region(&mut |region| used.extend_from_slice(&region.exit.args));
            used.retain(|value| earlier.contains(value));
            used.into_iter().for_each(|value| self.spills.add(self.b, value));
            earlier.extend(code.stmts.iter().flat_map(Stmt::results).copied());
        }
    }

    fn assemble(mut self) -> Region {
        if let [(_, _, only)] = &mut self.segments[..] {
            return mem::take(only);
        }
        let b = self.b;
        b.begin_region();
        let zero = b.constant(Type::I32, 0);
        b.store(self.next, zero, WORD);
        for (number, label, code) in self.segments {
            let next = b.load(Type::I32, self.next, WORD);
            let is_next = b.binary_constant(Op::Eq, next, number);
            let skipped = Region::exit_only(Target::Break(label), &[]);
            b.construct(label, Kind::If(is_next), vec![code, skipped], &[]);
        }
        // One of the last segments has taken an exit.
        b.end_region(Target::Unreachable, &[])
    }
}
