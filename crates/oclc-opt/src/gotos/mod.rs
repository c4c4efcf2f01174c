//! Turns gotos into structured control flow.
//!
//! Requires: nothing. Ensures: no marks and no gotos.
//!
//! The method follows Erosa and Hendren, *Taming control flow* (1994), but multi-level exits do
//! most of the work, and no code is copied. Each region, from the outside in, is treated so:
//!
//! 1. A goto into a construct stores its mark's number in a `pending` slot and jumps to just
//!    before the construct. The construct then steers to the arm that holds the mark.
//! 2. A backward goto becomes a `continue` of a new loop, which runs from the mark to the last
//!    such goto. That may put marks inside the loop, so step 1 runs again.
//! 3. A forward goto becomes a `break` from a new block that ends at the mark.
//!
//! Where many jumps cross, that nests too deeply, and [`flat`] takes the place of steps 2 and 3.
//!
//! Steps 2 and 3 would hide values from their uses, so those go through slots first.

use std::mem;

use oclc_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::edit::retarget;
use flat::Flattener;

mod flat;
mod spill;

pub fn remove_gotos(func: &mut Function, module: &Module) {
    if !func.may_have_gotos() {
        return;
    }
    Builder::rewrite(func, |b, mut body| {
        let mut used = FxHashSet::default();
        body.for_each_region(&mut |region| used.extend(goto_mark(region)));
        body.for_each_region_mut(&mut |region| {
            region.stmts.retain(|stmt| as_mark(stmt).is_none_or(|mark| used.contains(&mark)));
        });
        let mut flattener = flat::is_tangled(&body).then(|| Flattener::new(module));
        if let Some(flattener) = &mut flattener {
            flattener.add_cuts(b, &mut body);
        }
        spill::spill_values(b, &mut body);

        let pending = b.new_slot(4, 4);
        let mut remover = Remover { b, pending, doors: FxHashMap::default(), flattener };
        let clear = remover.set_pending(None);
        body.stmts.insert(0, clear);
        remover.region(&mut body);
        body
    });
}

fn goto_mark(region: &Region) -> Option<Mark> {
    match region.exit.target {
        Target::Goto(mark) => Some(mark),
        _ => None,
    }
}

fn as_mark(stmt: &Stmt) -> Option<Mark> {
    match stmt {
        Stmt::Mark(mark) => Some(*mark),
        _ => None,
    }
}

fn marks_in(region: &Region) -> Vec<Mark> {
    let mut marks = Vec::new();
    region.for_each_stmt(&mut |stmt| marks.extend(as_mark(stmt)));
    marks
}

/// The value of the `pending` slot on the way to a mark. Zero means that no jump is under way.
fn code(mark: Mark) -> u64 {
    u64::from(mark.as_u32()) + 1
}

struct Remover<'a> {
    b: &'a mut Builder,
    pending: Value,
    /// A door is a mark just before a construct. Each has the codes of the jumps that use it.
    doors: FxHashMap<Mark, Vec<u64>>,
    /// Present if the function's gotos are tangled.
    flattener: Option<Flattener<'a>>,
}

/// Where a mark or a goto is, relative to one region.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Position {
    stmt: usize,
    /// The arm of that statement, unless it is the mark itself.
    arm: Option<usize>,
}

/// The marks and gotos of a region, at any depth. Its exit counts as a statement after the last.
struct Jumps {
    marks: FxHashMap<Mark, Position>,
    gotos: Vec<(Mark, Position)>,
}

impl Jumps {
    fn of(region: &Region) -> Jumps {
        let mut jumps = Jumps { marks: FxHashMap::default(), gotos: Vec::new() };
        for (index, stmt) in region.stmts.iter().enumerate() {
            jumps.marks.extend(as_mark(stmt).map(|m| (m, Position { stmt: index, arm: None })));
            for (arm_index, arm) in stmt.arms().iter().enumerate() {
                let here = Position { stmt: index, arm: Some(arm_index) };
                jumps.marks.extend(marks_in(arm).into_iter().map(|mark| (mark, here)));
                arm.for_each_region(&mut |r| jumps.gotos.extend(goto_mark(r).map(|m| (m, here))));
            }
        }
        let end = Position { stmt: region.stmts.len(), arm: None };
        jumps.gotos.extend(goto_mark(region).map(|mark| (mark, end)));
        jumps
    }
}

impl Remover<'_> {
    /// Requires that no goto outside the region goes to a mark inside it.
    fn region(&mut self, region: &mut Region) {
        if marks_in(region).is_empty() {
            return;
        }
        enclose_goto_exit(self.b, region);
        self.enter_constructs(region);
        if self.flattener.is_none() {
            self.form_loops(region);
            self.enter_constructs(region);
        }
        region.stmts.iter_mut().flat_map(Stmt::arms_mut).for_each(|arm| self.region(arm));
        match &mut self.flattener {
            Some(flattener) => flattener.lay_out(self.b, region),
            None => self.form_blocks(region),
        }
    }

    fn enter_constructs(&mut self, region: &mut Region) {
        let jumps = Jumps::of(region);
        let mut entered: FxHashMap<usize, Vec<(Mark, usize)>> = FxHashMap::default();
        for (mark, from) in &jumps.gotos {
            if let Some(&to @ Position { stmt, arm: Some(arm) }) = jumps.marks.get(mark)
                && *from != to
            {
                let marks = entered.entry(stmt).or_default();
                if !marks.contains(&(*mark, arm)) {
                    marks.push((*mark, arm));
                }
            }
        }
        if entered.is_empty() {
            return;
        }

        let doors: FxHashMap<usize, Mark> = (0..region.stmts.len())
            .filter(|index| entered.contains_key(index))
            .map(|index| (index, self.b.new_mark()))
            .collect();
        for (index, mut stmt) in mem::take(&mut region.stmts).into_iter().enumerate() {
            for (arm_index, arm) in stmt.arms_mut().iter_mut().enumerate() {
                let here = Position { stmt: index, arm: Some(arm_index) };
                arm.for_each_region_mut(&mut |inner| {
                    let Some(mark) = goto_mark(inner) else { return };
                    let Some(&to) = jumps.marks.get(&mark) else { return };
                    if to != here && to.arm.is_some() {
                        if !self.doors.contains_key(&mark) {
                            inner.stmts.push(self.set_pending(Some(mark)));
                        }
                        inner.exit.target = Target::Goto(doors[&to.stmt]);
                    }
                });
            }
            if let (Stmt::Construct(construct), Some(marks)) = (&mut stmt, entered.get(&index)) {
                // The steering code reads the construct's operands, so it loads them anew.
                let reloads = self.take_reloads(&mut region.stmts, construct.kind.operands());
                region.stmts.push(Stmt::Mark(doors[&index]));
                region.stmts.extend(reloads);
                region.stmts.extend(self.steer(construct, marks));
                let codes = marks.iter().flat_map(|&(mark, _)| self.codes(mark)).collect();
                self.doors.insert(doors[&index], codes);
            }
            region.stmts.push(stmt);
        }
    }

    /// The values that `pending` may have on the way to a mark.
    fn codes(&self, mark: Mark) -> Vec<u64> {
        self.doors.get(&mark).cloned().unwrap_or_else(|| vec![code(mark)])
    }

    /// Takes the instructions that load the spilled `operands` from the end of `stmts`.
    fn take_reloads(&self, stmts: &mut Vec<Stmt>, operands: &[Value]) -> Vec<Stmt> {
        let mut wanted = Values::from(operands);
        let mut start = stmts.len();
        while let [.., Stmt::Inst(last)] = stmts[..start]
            && wanted.contains(&last)
        {
            wanted.extend_from_slice(&self.b.inst(last).args);
            start -= 1;
        }
        stmts.split_off(start)
    }

    /// Makes a construct go to a pending mark, given with its arm. Returns code to put before it.
    fn steer(&mut self, construct: &mut Construct, marks: &[(Mark, usize)]) -> Vec<Stmt> {
        for (index, arm) in construct.arms.iter_mut().enumerate() {
            let in_arm = marks.iter().filter(|(_, arm)| *arm == index).map(|(mark, _)| *mark);
            let dispatch = self.dispatch(in_arm.collect());
            arm.stmts.splice(0..0, dispatch);
        }

        self.b.begin_region();
        let pending = self.b.load(Type::I32, self.pending, Access::aligned(4));
        for &(mark, arm) in marks {
            let (operand, bits) = match &mut construct.kind {
                Kind::Block | Kind::Loop { .. } => break,
                Kind::If(condition) => (condition, u64::from(arm == 0)),
                Kind::Switch { selector, cases } => (selector, selector_for(cases, arm)),
            };
            let is_pending = self.b.binary_constant(Op::Eq, pending, code(mark));
            let ty = self.b.ty(*operand);
            let forced = self.b.constant(ty, bits);
            *operand = self.b.select(is_pending, forced, *operand);
        }
        self.b.end_region(Target::Unreachable, &[]).stmts
    }

    /// Code that finishes a pending jump to one of `marks`.
    fn dispatch(&mut self, marks: Vec<Mark>) -> Vec<Stmt> {
        if marks.is_empty() {
            return Vec::new();
        }
        let label = self.b.new_label();
        let (mut cases, mut arms) = (Vec::new(), Vec::new());
        for mark in marks {
            cases.extend(self.codes(mark).into_iter().map(|bits| Case { bits, arm: arms.len() }));
            let arrives = !self.doors.contains_key(&mark);
            let stmts = arrives.then(|| self.set_pending(None)).into_iter().collect();
            arms.push(Region { stmts, exit: Exit::new(Target::Goto(mark), &[]) });
        }
        arms.push(Region::exit_only(Target::Break(label), &[]));
        let load = Op::Load(Access::aligned(4));
        let selector = self.b.new_inst(load, Type::I32, &[self.pending], Location::NONE);
        vec![Stmt::Inst(selector), construct(label, Kind::Switch { selector, cases }, arms)]
    }

    fn set_pending(&mut self, mark: Option<Mark>) -> Stmt {
        store_word(self.b, self.pending, mark.map_or(0, code))
    }

    /// Makes the outermost loops. Loops inside them are made when their bodies are treated.
    fn form_loops(&mut self, region: &mut Region) {
        let jumps = Jumps::of(region);
        // For each mark's index, the last statement that jumps back to it.
        let mut last_jump = vec![0; region.stmts.len()];
        for (mark, from) in &jumps.gotos {
            if let Some(&Position { stmt, arm: None }) = jumps.marks.get(mark) {
                last_jump[stmt] = last_jump[stmt].max(from.stmt);
            }
        }

        let mut stmts = mem::take(&mut region.stmts).into_iter().enumerate();
        while let Some((start, stmt)) = stmts.next() {
            let head = as_mark(&stmt).filter(|_| last_jump[start] > start);
            region.stmts.push(stmt);
            let Some(head) = head else { continue };

            let label = self.b.new_label();
            let mut body = Region::exit_only(Target::Break(label), &[]);
            let mut end = last_jump[start];
            for (index, stmt) in stmts.by_ref() {
                body.stmts.push(stmt);
                end = end.max(last_jump[index]);
                if index == end {
                    break;
                }
            }
            // The last statement's results are spilled by the stores that follow it.
            for _ in 0..body.stmts.last().map_or(0, |last| spill::store_length(self.b, last)) {
                body.stmts.extend(stmts.next().map(|(_, stmt)| stmt));
            }
            retarget(&mut body, Target::Goto(head), Target::Continue(label));
            region.stmts.push(construct(label, Kind::plain_loop(Unroll::Auto), vec![body]));
        }
    }

    /// Requires that every goto to a mark of this region goes forward.
    fn form_blocks(&mut self, region: &mut Region) {
        let marks = region.stmts.iter().filter_map(as_mark);
        let labels: FxHashMap<Mark, Label> = marks.map(|m| (m, self.b.new_label())).collect();
        // For each mark, the index in the new statements of the first one that jumps to it.
        let mut first_jumps: Vec<(Mark, usize)> = Vec::new();
        for mut stmt in mem::take(&mut region.stmts) {
            let Some(mark) = as_mark(&stmt) else {
                for arm in stmt.arms_mut() {
                    arm.for_each_region_mut(&mut |inner| {
                        if let Some(mark) = goto_mark(inner).filter(|m| labels.contains_key(m)) {
                            inner.exit.target = Target::Break(labels[&mark]);
                            first_jumps.push((mark, region.stmts.len()));
                        }
                    });
                }
                region.stmts.push(stmt);
                continue;
            };
            let Some(&(_, start)) = first_jumps.iter().find(|jump| jump.0 == mark) else {
                continue;
            };
            first_jumps.retain(|jump| jump.0 != mark);
            first_jumps.iter_mut().for_each(|jump| jump.1 = jump.1.min(start));
            let exit = Exit::new(Target::Break(labels[&mark]), &[]);
            let body = Region { stmts: region.stmts.split_off(start), exit };
            region.stmts.push(construct(labels[&mark], Kind::Block, vec![body]));
        }
    }
}

/// Only a construct's arm can be wrapped in a loop or a block.
fn enclose_goto_exit(func: &mut Function, region: &mut Region) {
    if goto_mark(region).is_some() {
        let arm = Region { stmts: Vec::new(), exit: mem::take(&mut region.exit) };
        region.stmts.push(construct(func.new_label(), Kind::Block, vec![arm]));
    }
}

fn store_word(func: &mut Function, slot: Value, bits: u64) -> Stmt {
    let args = [slot, func.constant(Type::I32, bits)];
    Stmt::Inst(func.new_inst(Op::Store(Access::aligned(4)), Type::Void, &args, Location::NONE))
}

fn construct(label: Label, kind: Kind, arms: Vec<Region>) -> Stmt {
    Construct { label, kind, arms, results: Values::new() }.into()
}

/// A selector value that leads to `arm`.
fn selector_for(cases: &[Case], arm: usize) -> u64 {
    if let Some(case) = cases.iter().find(|case| case.arm == arm) {
        return case.bits;
    }
    let taken: FxHashSet<u64> = cases.iter().map(|case| case.bits).collect();
    (0..).find(|bits| !taken.contains(bits)).expect("some value has no case")
}
