//! Statements.

use std::mem;

use oclc_ir::{self as ir, Kind, Label, Mark, Region, Target, Value, Values};

use super::Lowering;
use crate::tree::{ExprId, LabelId, Loop, Stmt, StmtId};
use crate::with_stack;

impl Lowering<'_> {
    pub(super) fn statement(&mut self, id: StmtId) {
        with_stack(|| self.dispatch(id));
    }

    fn dispatch(&mut self, id: StmtId) {
        match self.program.stmts[id] {
            Stmt::Block(ref statements) => statements.iter().for_each(|&id| self.statement(id)),
            Stmt::Expr(expr) => self.discard(expr),
            Stmt::Initialize(variable) => {
                self.locate(self.program.variables[variable].span);
                self.initialize(variable);
            }
            Stmt::If { condition, then, otherwise } => {
                self.if_statement(condition, then, otherwise)
            }
            Stmt::Loop(ref syntax) => self.loop_statement(syntax),
            Stmt::Switch(ref switch) => self.switch(switch),
            // A mark makes the whole function unstructured, so one that nothing needs is left out.
            Stmt::Label { label, .. } => {
                if self.frame.has_goto || self.frame.marks.contains_key(&label) {
                    let mark = self.mark(label);
                    self.builder.push(ir::Stmt::Mark(mark));
                }
            }
            Stmt::Goto(label) => {
                let mark = self.mark(label);
                self.builder.exit(Target::Goto(mark), &[]);
            }
            Stmt::Break => self.builder.exit(self.frame.break_target, &[]),
            Stmt::Continue => self.builder.exit(self.frame.continue_target, &[]),
            Stmt::Return(value) => {
                let mut results = Values::new();
                match (value, self.frame.result) {
                    (Some(value), Some(memory)) => self.assign(memory, value),
                    (Some(value), None) => results = self.value(value),
                    (None, _) => {}
                }
                self.builder.exit(Target::Return, &results);
            }
        }
    }

    pub(super) fn mark(&mut self, label: LabelId) -> Mark {
        *self.frame.marks.entry(label).or_insert_with(|| self.builder.new_mark())
    }

    fn if_statement(&mut self, condition: ExprId, then: StmtId, otherwise: Option<StmtId>) {
        let mut arm = |lowering: &mut Self, is_true: bool| {
            if let Some(statement) = if is_true { Some(then) } else { otherwise } {
                lowering.statement(statement);
            }
            Values::new()
        };
        let may_jump_inside = self.frame.has_goto || !self.frame.marks.is_empty();
        match self.program.constant_truth(condition) {
            Some(truth) if !may_jump_inside => arm(self, truth),
            _ => {
                let condition = self.scalar(condition);
                self.branch(condition, &[], &mut arm)
            }
        };
    }

    fn loop_statement(&mut self, syntax: &Loop) {
        let label = self.builder.new_label();
        // Macros wrap statements in `do ... while (0)`, which is no loop at all.
        let truth = syntax.condition.map_or(Some(true), |id| self.program.constant_truth(id));
        let runs_once = !syntax.tests_first && truth == Some(false);
        let condition = syntax.condition.filter(|_| truth != Some(true) && !runs_once);
        let test = |lowering: &mut Self, is_first: bool| {
            if let Some(condition) = condition.filter(|_| is_first == syntax.tests_first) {
                let goes_on = lowering.scalar(condition);
                lowering.break_unless(goes_on, label);
            }
        };

        self.builder.begin_region();
        test(self, true);
        self.loop_body(syntax, label);
        if let Some(step) = syntax.step {
            self.discard(step);
        }
        test(self, false);
        let (kind, end) = match runs_once {
            true => (Kind::Block, Target::Break(label)),
            false => (Kind::plain_loop(syntax.unroll), Target::Continue(label)),
        };
        let region = self.builder.end_region(end, &[]);
        self.builder.construct(label, kind, vec![region], &[]);
    }

    /// `continue` leaves a block round the body, so that the step and the test follow it.
    fn loop_body(&mut self, syntax: &Loop, label: Label) {
        let outer_break = mem::replace(&mut self.frame.break_target, Target::Break(label));
        if syntax.has_continue {
            let block = self.builder.new_label();
            let outer_continue =
                mem::replace(&mut self.frame.continue_target, Target::Break(block));
            self.builder.begin_region();
            self.statement(syntax.body);
            let region = self.builder.end_region(Target::Break(block), &[]);
            self.builder.construct(block, Kind::Block, vec![region], &[]);
            self.frame.continue_target = outer_continue;
        } else {
            self.statement(syntax.body);
        }
        self.frame.break_target = outer_break;
    }

    pub(super) fn break_unless(&mut self, condition: Value, target: Label) {
        let label = self.builder.new_label();
        let arms = [label, target].map(|label| Region::exit_only(Target::Break(label), &[]));
        self.builder.construct(label, Kind::If(condition), arms.into(), &[]);
    }
}
