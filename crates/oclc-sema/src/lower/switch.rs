//! `switch` statements.
//!
//! The body is cut into arms at each top-level case that the code above cannot fall into. An arm
//! with further cases inside it starts with a second switch, which jumps to them:
//!
//! ```text
//! case 1: a();            switch x { 1, 2: { switch x { 1: {}, default: goto m }
//! case 2: b(); break;                        a(); m: b(); break }
//! case 3: c();                       3: { c() } }
//! ```
//!
//! Each such jump becomes a level of nesting, so a long run of cases is a row of `if`s instead.

use std::mem;

use oclc_ir::{self as ir, Kind, Label, Op, Region, Target, Value, Values};
use rustc_hash::FxHashMap;

use super::Lowering;
use crate::tree::{Case, LabelId, Stmt, StmtId, Switch};
use crate::types::Type;

/// An arm with more places to enter it than this tests each in turn.
const MAX_NESTED_ENTRIES: usize = 64;

/// Statements that are entered only through `cases` or by a goto.
struct Arm<'a> {
    /// The label at the start, which `statements` does not include.
    head: Option<LabelId>,
    cases: &'a [Case],
    statements: &'a [StmtId],
}

impl Lowering<'_> {
    pub(super) fn switch(&mut self, switch: &Switch) {
        let selector = self.selector(switch);
        let label = self.builder.new_label();
        let outer_break = mem::replace(&mut self.frame.break_target, Target::Break(label));
        let mut regions = Vec::new();
        for arm in self.cut_into_arms(switch) {
            self.builder.begin_region();
            if let Some(runs) = self.cut_at_entries(&arm) {
                self.runs_from_entry(selector, &runs);
            } else {
                self.jump_to_inner_cases(selector, &arm);
                arm.statements.iter().for_each(|&statement| self.statement(statement));
            }
            regions.push((arm.cases, self.builder.end_region(Target::Break(label), &[])));
        }
        self.frame.break_target = outer_break;
        self.switch_construct(label, selector, regions);
    }

    /// The switch's value, with every value of a range replaced by the first.
    fn selector(&mut self, switch: &Switch) -> Value {
        let value = self.scalar(switch.value);
        let ty = self.builder.ty(value);
        let ranges =
            switch.cases.iter().filter_map(|case| case.range).filter(|(first, last)| first < last);
        ranges.fold(value, |selector, (first, last)| {
            let start = self.builder.constant(ty, first as u64);
            let distance = self.builder.binary(Op::Sub, value, start);
            let is_within = self.builder.binary_constant(Op::ULe, distance, (last - first) as u64);
            self.builder.select(is_within, start, selector)
        })
    }

    fn cut_into_arms<'a>(&self, switch: &'a Switch) -> Vec<Arm<'a>> {
        let first_cases: FxHashMap<LabelId, usize> = switch
            .cases
            .iter()
            .enumerate()
            .rev()
            .map(|(index, case)| (case.label, index))
            .collect();
        let mut arms = Vec::new();
        let mut rest = Arm { head: None, cases: &switch.cases, statements: &switch.body };
        for (position, &statement) in switch.body.iter().enumerate().rev() {
            if let Stmt::Label { label, falls_into: false } = self.program.stmts[statement]
                && let Some(&first_case) = first_cases.get(&label)
            {
                let (cases, statements) =
                    (&rest.cases[first_case..], &rest.statements[position + 1..]);
                arms.push(Arm { head: Some(label), cases, statements });
                (rest.cases, rest.statements) =
                    (&rest.cases[..first_case], &rest.statements[..position]);
            }
        }
        if !rest.cases.is_empty() || (self.frame.has_goto && !rest.statements.is_empty()) {
            arms.push(rest);
        }
        arms.reverse();
        arms
    }

    /// The pieces between the cases of an arm, if it has many, and nothing else jumps into it.
    fn cut_at_entries<'a>(&self, arm: &Arm<'a>) -> Option<Vec<Arm<'a>>> {
        let entries = arm.cases.chunk_by(|a, b| a.label == b.label);
        if self.frame.has_goto || entries.clone().count() <= MAX_NESTED_ENTRIES {
            return None;
        }
        let (mut runs, mut rest) = (Vec::new(), arm.statements);
        for cases in entries.rev() {
            let head = Some(cases[0].label);
            let is_head = |&id: &StmtId| matches!(self.program.stmts[id], Stmt::Label { label, .. } if Some(label) == head);
            let start = if head == arm.head { 0 } else { rest.iter().rposition(is_head)? };
            let statements;
            (rest, statements) = rest.split_at(start);
            runs.push(Arm { head, cases, statements });
        }
        runs.reverse();
        Some(runs)
    }

    /// Finds the index of the run that the selector enters, and runs all from that one on.
    fn runs_from_entry(&mut self, selector: Value, runs: &[Arm]) {
        let (label, entry) = (self.builder.new_label(), self.temporary(Type::UINT.into()));
        let mut regions = Vec::new();
        for (index, run) in (0..).zip(runs) {
            self.builder.begin_region();
            let index = self.builder.constant(ir::Type::I32, index);
            self.store(entry, &[index]);
            regions.push((run.cases, self.builder.end_region(Target::Break(label), &[])));
        }
        self.switch_construct(label, selector, regions);
        let entry = self.load(entry, Type::UINT)[0];
        for (index, run) in (0..).zip(runs) {
            let is_reached = self.builder.binary_constant(Op::ULe, entry, index);
            self.branch(is_reached, &[], |lowering, is_true| {
                let statements = if is_true { run.statements } else { &[] };
                statements.iter().for_each(|&statement| lowering.statement(statement));
                Values::new()
            });
        }
    }

    fn jump_to_inner_cases(&mut self, selector: Value, arm: &Arm) {
        if arm.cases.iter().all(|case| Some(case.label) == arm.head) {
            return;
        }
        let label = self.builder.new_label();
        let mut regions = Vec::new();
        for cases in arm.cases.chunk_by(|a, b| a.label == b.label) {
            let target = match cases[0].label {
                head if Some(head) == arm.head => Target::Break(label),
                inner => Target::Goto(self.mark(inner)),
            };
            regions.push((cases, Region::exit_only(target, &[])));
        }
        self.switch_construct(label, selector, regions);
    }

    fn switch_construct(
        &mut self,
        label: Label,
        selector: Value,
        mut regions: Vec<(&[Case], Region)>,
    ) {
        let has_default = |cases: &[Case]| cases.iter().any(|case| case.range.is_none());
        let default = match regions.iter().position(|(cases, _)| has_default(cases)) {
            Some(index) => regions.remove(index).1,
            None => Region::exit_only(Target::Break(label), &[]),
        };
        let mask = self.builder.ty(selector).mask();
        let (mut cases, mut arms) = (Vec::new(), Vec::new());
        for (arm, (entries, region)) in regions.into_iter().enumerate() {
            let firsts = entries.iter().filter_map(|case| case.range);
            cases.extend(firsts.map(|(first, _)| ir::Case { bits: first as u64 & mask, arm }));
            arms.push(region);
        }
        arms.push(default);
        self.builder.construct(label, Kind::Switch { selector, cases }, arms, &[]);
    }
}
