//! `switch` statements and their labels.

use std::collections::BTreeMap;

use oclc_grammar::ast;
use oclc_source::{Diagnostic, Span};

use super::Checker;
use super::statement::Enclosing;
use crate::tree::{Case, Stmt, StmtId, Switch};
use crate::types::{Scalar, Type};

/// A switch whose body is being checked.
pub struct OpenSwitch {
    scalar: Scalar,
    cases: Vec<Case>,
    /// The last value and the place of each range, by its first value.
    ranges: BTreeMap<i128, (i128, Span)>,
    default: Option<Span>,
    statement_expr_depth: usize,
}

impl Checker<'_> {
    pub(super) fn switch(&mut self, value: ast::ExprId, body: ast::StmtId) -> Stmt {
        let mut value = self.value(value);
        if !self.ty(value).is_integer() && !self.ty(value).is_error() {
            let message =
                format!("a switch needs an integer, not '{}'", self.spell(self.ty(value)));
            value = self.fail(self.span(value), message);
        }
        let value = self.promote(value);
        self.body.switches.push(OpenSwitch {
            scalar: if let Type::Scalar(scalar) = self.ty(value) { scalar } else { Scalar::Long },
            cases: Vec::new(),
            ranges: BTreeMap::new(),
            default: None,
            statement_expr_depth: self.body.statement_exprs.len(),
        });
        self.body.enclosing.push(Enclosing::default());
        let was_dead = std::mem::replace(&mut self.body.is_dead, true);
        let mut statements = Vec::new();
        self.statement(body, &mut statements);

        let has_break = self.body.enclosing.pop().is_some_and(|switch| switch.has_break);
        let switch = self.body.switches.pop().expect("the switch was pushed");
        self.body.is_dead &= !has_break && (switch.default.is_some() || was_dead);
        Stmt::Switch(Switch { value, body: statements, cases: switch.cases })
    }

    /// A `case` with its first and last value, or a `default`.
    pub(super) fn case(
        &mut self,
        values: Option<(ast::ExprId, Option<ast::ExprId>)>,
        span: Span,
        out: &mut Vec<StmtId>,
    ) {
        let Some(switch) = self.body.switches.last_mut() else {
            return self.error(span.start.into(), "this label is not within a switch");
        };
        if switch.statement_expr_depth != self.body.statement_exprs.len() {
            return self.error(span.start.into(), "cannot jump into a statement expression");
        }
        let range = match values {
            Some((first, last)) => match self.case_range(first, last) {
                Some(range) => Some(range),
                None => return,
            },
            None => {
                if let Some(previous) = switch.default.replace(span.start.into()) {
                    let error =
                        Diagnostic::error(span.start, "a switch can have only one 'default'");
                    self.report(error.with_note_at(previous, "the previous one is here"));
                }
                None
            }
        };

        let previous = self.open_switch().cases.last().map(|case| case.label);
        let label = match out.last().map(|&last| &self.program.stmts[last]) {
            Some(&Stmt::Label { label, .. }) if Some(label) == previous => label,
            _ => {
                let label = self.new_label();
                self.place_label(label, out);
                label
            }
        };
        self.open_switch().cases.push(Case { range, label });
        let count = self.open_switch().ranges.len();
        self.is_within(
            count,
            oclc_ir::MAX_CASES,
            span.start.into(),
            "the switch has too many cases",
        );
    }

    fn open_switch(&mut self) -> &mut OpenSwitch {
        self.body.switches.last_mut().expect("a case is within a switch")
    }

    /// Gives `None` for a range that is empty or wrong.
    fn case_range(
        &mut self,
        first: ast::ExprId,
        last: Option<ast::ExprId>,
    ) -> Option<(i128, i128)> {
        let (scalar, span) = (self.open_switch().scalar, self.unit[first].span);
        let wrap = |value: i128| scalar.integer_value(value as u64 & scalar.ir().mask());
        let first = wrap(self.required_integer(first, "a case")?);
        let last = match last {
            Some(last) => wrap(self.required_integer(last, "a case")?),
            None => first,
        };
        if last < first {
            self.warn("switch", span, "this range of cases is empty");
            return None;
        }
        let ranges = &mut self.open_switch().ranges;
        if let Some((&start, &(end, previous))) = ranges.range(..=last).next_back()
            && end >= first
        {
            let error =
                Diagnostic::error(span, format!("duplicate case value {}", start.max(first)));
            self.report(error.with_note_at(previous, "the previous case is here"));
            return None;
        }
        ranges.insert(first, (last, span));
        Some((first, last))
    }
}
