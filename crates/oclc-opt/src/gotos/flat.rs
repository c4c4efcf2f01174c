//! Removes tangled gotos, such as those of a generated state machine, without nesting them.
//!
//! A region is cut at its marks into *segments*, and a slot holds the number of the next one to run:
//!
//! ```text
//!                             next = 0
//!                             loop {
//! a: A; if c goto z             if next <= 0 { A; if c { next = 2 } }
//! b: B; if d goto a     =>      if next <= 1 { B; if d { next = 0; continue } }
//! z: Z; if e goto b             if next <= 2 { Z; if e { next = 1; continue } }
//!                             }
//! ```
//!
//! The tests form a tree, so a jump takes few of them. Work-items must meet again before a barrier or
//! a sub-group operation. So such a statement is a segment of its own, and each *run* of segments
//! between two has its own loop.

use std::mem;

use oclc_ir::*;
use rustc_hash::FxHashMap;

use super::{as_mark, construct, enclose_goto_exit, goto_mark, store_word};
use crate::edit::count_exits;

/// The most marks in one stretch of overlapping jumps that is nested. Each may be a level, and each
/// loop that others enter can double the code that steers them.
const MAX_NESTED_MARKS: usize = 64;
const MAX_NESTED_LOOPS: usize = 8;
/// The tests at each level of the tree.
const FAN_OUT: usize = 4;

pub fn is_tangled(body: &Region) -> bool {
    let mut events = Vec::new();
    list_marks_and_gotos(body, &mut events);
    let last_places: FxHashMap<Mark, usize> =
        events.iter().enumerate().map(|(place, event)| (event.mark, place)).collect();
    let (mut stretch_end, mut marks, mut loops) = (0, 0, 0);
    for (place, event) in events.iter().enumerate() {
        if place > stretch_end {
            (marks, loops) = (0, 0);
        }
        let last_place = last_places[&event.mark];
        stretch_end = stretch_end.max(last_place);
        marks += usize::from(event.is_mark);
        loops += usize::from(event.is_mark && last_place > place);
        if marks > MAX_NESTED_MARKS || loops > MAX_NESTED_LOOPS {
            return true;
        }
    }
    false
}

/// A mark, or a goto to it.
struct Event {
    mark: Mark,
    is_mark: bool,
}

fn list_marks_and_gotos(region: &Region, events: &mut Vec<Event>) {
    for stmt in &region.stmts {
        events.extend(as_mark(stmt).map(|mark| Event { mark, is_mark: true }));
        stmt.arms().iter().for_each(|arm| list_marks_and_gotos(arm, events));
    }
    events.extend(goto_mark(region).map(|mark| Event { mark, is_mark: false }));
}

pub struct Flattener<'a> {
    module: &'a Module,
    convergent_callees: FxHashMap<FuncId, bool>,
}

/// Statements that only their first can be jumped to.
struct Segment {
    number: usize,
    /// Of the `if` that it becomes.
    label: Label,
    stmts: Vec<Stmt>,
}

impl<'a> Flattener<'a> {
    pub fn new(module: &'a Module) -> Flattener<'a> {
        Flattener { module, convergent_callees: FxHashMap::default() }
    }

    /// Adds the marks at which regions must also be cut, so that values across them are spilled.
    /// Returns whether the region has marks.
    pub fn add_cuts(&mut self, func: &mut Function, region: &mut Region) -> bool {
        let mut has_marks = region.stmts.iter().any(|stmt| as_mark(stmt).is_some());
        for arm in region.stmts.iter_mut().flat_map(Stmt::arms_mut) {
            has_marks |= self.add_cuts(func, arm);
        }
        if !has_marks {
            return false;
        }
        enclose_goto_exit(func, region);
        for stmt in mem::take(&mut region.stmts) {
            if self.is_convergent(func, &stmt) {
                region.stmts.extend([Stmt::Mark(func.new_mark()), stmt]);
                region.stmts.push(Stmt::Mark(func.new_mark()));
            } else {
                region.stmts.push(stmt);
            }
        }
        // What the region's exit needs stays outside the tests.
        region.stmts.push(Stmt::Mark(func.new_mark()));
        true
    }

    /// Requires: the region has its cuts, and no goto to one of its marks enters a construct.
    pub fn lay_out(&mut self, b: &mut Builder, region: &mut Region) {
        let (mut segments, numbers) = cut_at_marks(b, mem::take(&mut region.stmts));
        let tail = segments.pop().expect("a region has a segment");
        let layout = Layout { next: b.new_slot(4, 4), numbers, outer: b.new_label() };

        let mut runs: Vec<Vec<Segment>> = Vec::new();
        let mut is_run_open = false;
        for segment in segments {
            let is_convergent = segment.stmts.iter().any(|stmt| self.is_convergent(b, stmt));
            match runs.last_mut().filter(|_| is_run_open && !is_convergent) {
                Some(run) => run.push(segment),
                None => runs.push(vec![segment]),
            }
            is_run_open = !is_convergent;
        }
        let body = runs.into_iter().flat_map(|run| layout.run(b, run)).collect();

        region.stmts.push(layout.set_next(b, 0));
        region.stmts.extend(loop_if_continued(layout.outer, body));
        region.stmts.extend(tail.stmts);
    }

    /// Whether work-items must run the statement together.
    fn is_convergent(&mut self, func: &Function, stmt: &Stmt) -> bool {
        match stmt {
            Stmt::Inst(value) => {
                let op = func.inst(*value).op;
                matches!(op, Op::Barrier(_) | Op::SubgroupBarrier(_) | Op::Subgroup(_))
            }
            Stmt::Call(call) => self.is_convergent_callee(call.callee),
            _ => {
                stmt.arms().iter().flat_map(|arm| &arm.stmts).any(|it| self.is_convergent(func, it))
            }
        }
    }

    fn is_convergent_callee(&mut self, id: FuncId) -> bool {
        if let Some(&known) = self.convergent_callees.get(&id) {
            return known;
        }
        let callee = &self.module.functions[id];
        let found = callee.body.stmts.iter().any(|stmt| self.is_convergent(callee, stmt));
        self.convergent_callees.insert(id, found);
        found
    }
}

/// The segments, and the number of the one that each mark starts.
fn cut_at_marks(func: &mut Function, stmts: Vec<Stmt>) -> (Vec<Segment>, FxHashMap<Mark, usize>) {
    let mut start = |number| Segment { number, label: func.new_label(), stmts: Vec::new() };
    let (mut segments, mut numbers) = (Vec::new(), FxHashMap::default());
    let mut current = start(0);
    for stmt in stmts {
        if let Some(mark) = as_mark(&stmt) {
            let following = start(current.number + 1);
            numbers.insert(mark, following.number);
            segments.push(mem::replace(&mut current, following));
        } else {
            current.stmts.push(stmt);
        }
    }
    segments.push(current);
    (segments, numbers)
}

/// What the segments of one region share.
struct Layout {
    /// The slot. No segment with a lower number runs.
    next: Value,
    numbers: FxHashMap<Mark, usize>,
    /// The loop for jumps back to an earlier run.
    outer: Label,
}

impl Layout {
    fn run(&self, b: &mut Builder, mut run: Vec<Segment>) -> Vec<Stmt> {
        let (first, own_loop) = (run[0].number, b.new_label());
        for segment in &mut run {
            for arm in segment.stmts.iter_mut().flat_map(Stmt::arms_mut) {
                arm.for_each_region_mut(&mut |inner| {
                    let goal = goto_mark(inner).and_then(|mark| self.numbers.get(&mark));
                    let Some(&goal) = goal else { return };
                    inner.stmts.push(self.set_next(b, goal));
                    inner.exit.target = match goal {
                        _ if goal > segment.number => Target::Break(segment.label),
                        _ if goal >= first => Target::Continue(own_loop),
                        _ => Target::Continue(self.outer),
                    };
                });
            }
        }
        // A level of the tree is a row of segments too.
        while run.len() > FAN_OUT {
            let mut lower = mem::take(&mut run).into_iter().peekable();
            while lower.peek().is_some() {
                let group: Vec<Segment> = lower.by_ref().take(FAN_OUT).collect();
                let (number, label) = (group[group.len() - 1].number, b.new_label());
                run.push(Segment { number, label, stmts: self.in_turn(b, group) });
            }
        }
        loop_if_continued(own_loop, self.in_turn(b, run))
    }

    /// Runs each segment unless a jump is passing it.
    fn in_turn(&self, b: &mut Builder, segments: Vec<Segment>) -> Vec<Stmt> {
        b.begin_region();
        for Segment { number, label, stmts } in segments {
            let next = b.load(Type::I32, self.next, Access::aligned(4));
            let is_reached = b.binary_constant(Op::ULe, next, number as u64);
            let skipped = Region::exit_only(Target::Break(label), &[]);
            let taken = Region { stmts, ..skipped.clone() };
            b.construct(label, Kind::If(is_reached), vec![taken, skipped], &[]);
        }
        b.end_region(Target::Unreachable, &[]).stmts
    }

    fn set_next(&self, func: &mut Function, number: usize) -> Stmt {
        store_word(func, self.next, number as u64)
    }
}

fn loop_if_continued(label: Label, stmts: Vec<Stmt>) -> Vec<Stmt> {
    let body = Region { stmts, exit: Exit::new(Target::Break(label), &[]) };
    if count_exits(std::slice::from_ref(&body), Target::Continue(label)) == 0 {
        return body.stmts;
    }
    vec![construct(label, Kind::plain_loop(Unroll::Never), vec![body])]
}
