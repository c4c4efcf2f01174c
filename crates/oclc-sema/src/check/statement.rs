//! Statements.
//!
//! Along the way the checker tracks whether control can reach each point. That finds a missing
//! `return`, keeps warnings out of dead code, and tells which cases of a switch fall through.

use oclc_grammar::ast::{self, Ident, StmtKind};
use oclc_ir::Unroll;
use oclc_source::Span;

use super::Checker;
use super::attribute::Attributes;
use super::conversion::Purpose;
use crate::limits;
use crate::tree::{BinaryOp, ExprId, ExprKind, LabelId, Loop, Stmt, StmtId};
use crate::types::Type;

/// A loop or switch, and the jumps found in it so far.
#[derive(Clone, Copy, Default)]
pub struct Enclosing {
    pub is_loop: bool,
    pub has_break: bool,
    has_continue: bool,
}

/// Where something is, and the statement expressions around it.
type Site = (Span, Vec<ast::StmtId>);

pub struct NamedLabel {
    id: LabelId,
    pub place: Option<Site>,
    pub jumps: Vec<Site>,
}

impl Checker<'_> {
    /// Checks the statements of a block in the current scope.
    pub(super) fn block_contents(&mut self, block: ast::StmtId, out: &mut Vec<StmtId>) {
        let StmtKind::Block(statements) = &self.unit[block].kind else {
            panic!("a body is a block")
        };
        let pragma_state = self.may_contract;
        for &statement in statements {
            self.statement(statement, out);
        }
        self.may_contract = pragma_state;
    }

    /// Checks a statement that is part of another.
    fn substatement(&mut self, id: ast::StmtId) -> StmtId {
        let mut statements = Vec::new();
        self.statement(id, &mut statements);
        match statements[..] {
            [only] => only,
            _ => self.program.stmts.push(Stmt::Block(statements)),
        }
    }

    /// Adds to `out` what a statement comes to.
    pub(super) fn statement(&mut self, id: ast::StmtId, out: &mut Vec<StmtId>) {
        let check = |checker: &mut Self| checker.statement_parts(id, Unroll::Auto, out);
        if let Some(statement) = self.nested(self.unit[id].span, check).flatten() {
            out.push(self.program.stmts.push(statement));
        }
    }

    /// Adds to `out` what comes first, and gives the statement that comes last.
    fn statement_parts(
        &mut self,
        id: ast::StmtId,
        unroll: Unroll,
        out: &mut Vec<StmtId>,
    ) -> Option<Stmt> {
        let unit = self.unit;
        let span = unit[id].span;
        match unit[id].kind {
            StmtKind::Empty => {}
            StmtKind::Expr(expr) => return Some(Stmt::Expr(self.discarded(expr))),
            StmtKind::Declaration(declaration) => self.declaration(&unit[declaration], out),
            StmtKind::StaticAssert(ref assertion) => self.static_assert(assertion),
            StmtKind::Pragma(ref pragma) => self.pragma(pragma),
            StmtKind::LocalLabels(ref names) => {
                names.iter().for_each(|name| self.scopes.labels.bind(name.symbol, id, name.span));
            }
            StmtKind::Block(_) => self.scoped(|checker| checker.block_contents(id, out)),
            StmtKind::If { condition, then, otherwise } => {
                return Some(self.if_statement(condition, then, otherwise));
            }
            StmtKind::Switch { value, body } => return Some(self.switch(value, body)),
            StmtKind::While { condition, body } => {
                return Some(self.for_loop(Some(condition), None, body, unroll));
            }
            StmtKind::DoWhile { body, condition } => {
                return Some(self.do_loop(body, condition, unroll));
            }
            StmtKind::For { init, condition, step, body } => {
                return self.scoped(|checker| {
                    init.into_iter().for_each(|init| checker.statement(init, out));
                    Some(checker.for_loop(condition, step, body, unroll))
                });
            }
            StmtKind::Label { name, body } => {
                self.named_label(name, out);
                self.statement(body, out);
            }
            StmtKind::Case { value, last, body } => {
                self.case(Some((value, last)), span, out);
                self.statement(body, out);
            }
            StmtKind::Default { body } => {
                self.case(None, span, out);
                self.statement(body, out);
            }
            StmtKind::Goto(_) | StmtKind::Break | StmtKind::Continue | StmtKind::Return(_) => {
                let jump = self.jump(&unit[id]);
                self.body.is_dead = true;
                return jump;
            }
            StmtKind::Attributed { ref attributes, body } => {
                let hint = self.attributes(Attributes::default(), attributes).unroll;
                let is_loop = matches!(
                    unit[body].kind,
                    StmtKind::For { .. } | StmtKind::While { .. } | StmtKind::DoWhile { .. }
                );
                if let Some((_, span)) = hint.filter(|_| !is_loop) {
                    self.warn("ignored-pragmas", span, "an unroll hint must come before a loop");
                }
                return self.statement_parts(body, hint.map_or(unroll, |hint| hint.0), out);
            }
            StmtKind::Asm => self.error(span, "inline assembly is not supported"),
        }
        None
    }

    /// Checks an expression whose value is thrown away.
    fn discarded(&mut self, syntax: ast::ExprId) -> ExprId {
        let value = self.value(syntax);
        let (kind, span) = (&self.unit[syntax].kind, self.unit[syntax].span);
        let (name, message) = match kind {
            _ if self.ty(value).is_error() || self.is_from_macro(span) => return value,
            ast::ExprKind::Binary { at, .. } if self.is_from_macro((*at).into()) => return value,
            ast::ExprKind::Binary { op: BinaryOp::Eq, .. } => {
                ("unused-comparison", "the result of this comparison is unused; did you mean '='?")
            }
            ast::ExprKind::Binary { op: BinaryOp::LogicalAnd | BinaryOp::LogicalOr, .. } => {
                return value;
            }
            ast::ExprKind::Binary { .. } => {
                ("unused-value", "the result of this expression is unused")
            }
            _ => return value,
        };
        self.warn_if_reachable(name, span, message);
        value
    }

    /// Checks the condition of a statement, and converts it to `bool`.
    fn condition(&mut self, syntax: ast::ExprId) -> ExprId {
        if let ast::ExprKind::Assign { op: None, at, .. } = self.unit[syntax].kind {
            let message =
                "assignment used as a condition; write '==' to compare, or add parentheses";
            self.warn("parentheses", at.into(), message);
        }
        let value = self.value(syntax);
        self.truth(value)
    }

    /// Runs `check` on code that is entered only if `condition` has the value `wanted`. Gives its
    /// result and whether its end is dead.
    pub(super) fn guarded<T>(
        &mut self,
        condition: ExprId,
        wanted: bool,
        check: impl FnOnce(&mut Self) -> T,
    ) -> (T, bool) {
        let was_dead = self.body.is_dead;
        self.body.is_dead |= self.program.constant_truth(condition) == Some(!wanted);
        let result = check(self);
        (result, std::mem::replace(&mut self.body.is_dead, was_dead))
    }

    fn if_statement(
        &mut self,
        condition: ast::ExprId,
        then: ast::StmtId,
        otherwise: Option<ast::StmtId>,
    ) -> Stmt {
        if otherwise.is_none() {
            self.lint_empty_body(condition, then);
        }
        let condition = self.condition(condition);
        let (then, then_is_dead) =
            self.guarded(condition, true, |checker| checker.substatement(then));
        let (otherwise, else_is_dead) =
            self.guarded(condition, false, |checker| otherwise.map(|id| checker.substatement(id)));
        self.body.is_dead = then_is_dead && else_is_dead;
        Stmt::If { condition, then, otherwise }
    }

    fn loop_body(&mut self, body: ast::StmtId) -> (StmtId, Enclosing) {
        self.body.enclosing.push(Enclosing { is_loop: true, ..Enclosing::default() });
        let body = self.substatement(body);
        (body, self.body.enclosing.pop().expect("the loop was pushed"))
    }

    fn for_loop(
        &mut self,
        condition: Option<ast::ExprId>,
        step: Option<ast::ExprId>,
        body: ast::StmtId,
        unroll: Unroll,
    ) -> Stmt {
        let condition = condition.map(|condition| self.condition(condition));
        let truth =
            condition.map_or(Some(true), |condition| self.program.constant_truth(condition));
        let was_dead = self.body.is_dead;
        let step = step.map(|step| self.discarded(step));
        self.body.is_dead = was_dead || truth == Some(false);
        let (body, Enclosing { has_break, has_continue, .. }) = self.loop_body(body);
        let never_tests = was_dead && self.body.is_dead && !has_continue;
        self.body.is_dead = (truth == Some(true) || never_tests) && !has_break;
        Stmt::Loop(Loop { condition, body, step, tests_first: true, has_continue, unroll })
    }

    fn do_loop(&mut self, body: ast::StmtId, condition: ast::ExprId, unroll: Unroll) -> Stmt {
        let (body, Enclosing { has_break, has_continue, .. }) = self.loop_body(body);
        self.body.is_dead &= !has_continue;
        let condition = self.condition(condition);
        let is_endless = self.program.constant_truth(condition) == Some(true);
        self.body.is_dead = (self.body.is_dead || is_endless) && !has_break;
        let condition = Some(condition);
        Stmt::Loop(Loop { condition, body, step: None, tests_first: false, has_continue, unroll })
    }

    pub(super) fn new_label(&mut self) -> LabelId {
        self.body.label_count += 1;
        LabelId::from_u32(self.body.label_count)
    }

    pub(super) fn place_label(&mut self, label: LabelId, out: &mut Vec<StmtId>) {
        let falls_into = !std::mem::take(&mut self.body.is_dead);
        out.push(self.program.stmts.push(Stmt::Label { label, falls_into }));
    }

    /// The label of this name, and the site of this mention of it.
    fn mention_label(&mut self, name: Ident) -> (&mut NamedLabel, Site) {
        let id = self.new_label();
        self.spend_nodes(self.body.statement_exprs.len() / 8, name.span);
        let site = (name.span, self.body.statement_exprs.clone());
        let unplaced = NamedLabel { id, place: None, jumps: Vec::new() };
        let declaration = self.scopes.labels.find(name.symbol).map(|binding| binding.meaning);
        (self.body.labels.entry((name.symbol, declaration)).or_insert(unplaced), site)
    }

    fn named_label(&mut self, name: Ident, out: &mut Vec<StmtId>) {
        let (label, site) = self.mention_label(name);
        let id = label.id;
        if let Some((previous, _)) = label.place.replace(site) {
            self.redefinition(name, previous);
        }
        self.place_label(id, out);
        let count = self.body.labels.len();
        self.is_within(count, limits::LABELS, name.span, "the function has too many labels");
    }

    fn jump(&mut self, statement: &ast::Stmt) -> Option<Stmt> {
        let mut enclosing = self.body.enclosing.iter_mut().rev();
        let problem = match statement.kind {
            StmtKind::Goto(name) => {
                let (label, site) = self.mention_label(name);
                label.jumps.push(site);
                return Some(Stmt::Goto(label.id));
            }
            StmtKind::Return(value) => return Some(self.return_statement(value, statement.span)),
            StmtKind::Break => match enclosing.next() {
                Some(target) => {
                    target.has_break = true;
                    return Some(Stmt::Break);
                }
                None => "'break' is not within a loop or a switch",
            },
            _ => match enclosing.find(|target| target.is_loop) {
                Some(target) => {
                    target.has_continue = true;
                    return Some(Stmt::Continue);
                }
                None => "'continue' is not within a loop",
            },
        };
        self.error(statement.span, problem);
        None
    }

    fn return_statement(&mut self, value: Option<ast::ExprId>, span: Span) -> Stmt {
        let function =
            &self.program.functions[self.body.function.expect("statements are in functions")];
        let (name, result) = (function.name, self.program.types[function.prototype].result);
        let Some(value) = value.map(|value| self.value(value)) else {
            if !matches!(result, Type::Void | Type::Error) {
                let (name, result) = (self.name(name), self.spell(result));
                self.error(span, format!("'{name}' must return a value of type '{result}'"));
            }
            return Stmt::Return(None);
        };
        if result == Type::Void && !matches!(self.ty(value), Type::Void | Type::Error) {
            let message = format!("the void function '{}' cannot return a value", self.name(name));
            return Stmt::Return(Some(self.fail(self.span(value), message)));
        }
        self.lint_returned_value(value);
        Stmt::Return(Some(self.convert_for(Purpose::Returning, value, result)))
    }

    /// `({ ... })`, which has the value of its last statement.
    pub(super) fn statement_expr(&mut self, block: ast::StmtId, span: Span) -> ExprId {
        if self.body.function.is_none() {
            return self.fail(span, "a statement expression must be within a function");
        }
        let unit = self.unit;
        let StmtKind::Block(statements) = &unit[block].kind else { panic!("a body is a block") };
        let mut out = Vec::new();
        self.body.statement_exprs.push(block);
        let result = self.scoped(|checker| {
            let (&last, leading) = statements.split_last()?;
            leading.iter().for_each(|&statement| checker.statement(statement, &mut out));
            let mut last = last;
            while let StmtKind::Label { name, body } = unit[last].kind {
                checker.named_label(name, &mut out);
                last = body;
            }
            if let StmtKind::Expr(expr) = unit[last].kind {
                return Some(checker.value(expr));
            }
            checker.statement(last, &mut out);
            None
        });
        self.body.statement_exprs.pop();
        let body = self.program.stmts.push(Stmt::Block(out));
        let ty = result.map_or(Type::Void, |result| self.ty(result));
        self.value_node(ExprKind::Statements { body, result }, ty, span)
    }
}
