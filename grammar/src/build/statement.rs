//! Actions for statements.

use oclc_source::Span;

use super::{Builder, claim};
use crate::ast::{ExprId, Stmt, StmtId, StmtKind};

pub(crate) struct ForClauses {
    pub init: Option<StmtId>,
    pub condition: Option<ExprId>,
    pub step: Option<ExprId>,
}

fn label_body(kind: &mut StmtKind) -> Option<&mut StmtId> {
    match kind {
        StmtKind::Label { body, .. } | StmtKind::Case { body, .. } | StmtKind::Default { body } => {
            Some(body)
        }
        _ => None,
    }
}

impl Builder<'_> {
    pub fn statement(&mut self, start: u32, end: u32, kind: StmtKind) -> StmtId {
        let span = self.span(start, end);
        let body = self.unit.stmts.push(Stmt { kind, span });
        let attributes = self.attributes(start..=start).into_boxed_slice();
        if attributes.is_empty() {
            return body;
        }
        self.unit.stmts.push(Stmt { kind: StmtKind::Attributed { attributes, body }, span })
    }

    pub fn for_loop(&mut self, start: u32, clauses: ForClauses, body: StmtId) -> StmtKind {
        self.stream.close_scope(start);
        let ForClauses { init, condition, step } = clauses;
        StmtKind::For { init, condition, step, body }
    }

    /// Builds a label with an empty body.
    pub fn label(&mut self, start: u32, end: u32, kind: impl FnOnce(StmtId) -> StmtKind) -> StmtId {
        let span = self.span(start, end);
        let body = self.unit.stmts.push(Stmt { kind: StmtKind::Empty, span: Span::at(span.end) });
        self.unit.stmts.push(Stmt { kind: kind(body), span })
    }

    pub fn named_label(&mut self, position: u32) -> StmtId {
        let name = self.ident(position);
        self.label(position, position + 2, |body| StmtKind::Label { name, body })
    }

    /// Makes `body` the body of `label`. Returns false if that is not a label.
    pub fn attach(&mut self, label: StmtId, body: StmtId) -> bool {
        let end = self.unit[body].span.end;
        let label = &mut self.unit.stmts[label];
        let Some(slot) = label_body(&mut label.kind) else { return false };
        *slot = body;
        label.span.end = end;
        true
    }

    /// Appends the pragmas that stood between a block's `{` at `start` and `end`.
    fn add_block_pragmas(&mut self, start: u32, end: u32, items: &mut Vec<StmtId>) {
        for pragma in claim(&mut self.asides.pragmas, start + 1..=end - 1) {
            let node = Stmt { kind: StmtKind::Pragma(pragma), span: pragma.span };
            items.push(self.unit.stmts.push(node));
        }
    }

    pub fn add_block_item(
        &mut self,
        start: u32,
        end: u32,
        mut items: Vec<StmtId>,
        item: StmtId,
    ) -> Vec<StmtId> {
        self.add_block_pragmas(start, end, &mut items);
        items.push(item);
        items
    }

    pub fn block(&mut self, start: u32, end: u32, mut items: Vec<StmtId>) -> StmtId {
        self.stream.close_scope(start);
        self.add_block_pragmas(start, end, &mut items);
        // Each label takes the statement after it, from the back so that labels can take labels.
        let mut joined: Vec<StmtId> = Vec::with_capacity(items.len());
        for item in items.into_iter().rev() {
            joined.pop_if(|&mut next| self.can_be_labeled(next) && self.attach(item, next));
            joined.push(item);
        }
        joined.reverse();
        self.statement(start, end, StmtKind::Block(joined))
    }

    fn can_be_labeled(&self, statement: StmtId) -> bool {
        use StmtKind::{Declaration, Pragma, StaticAssert};
        !matches!(self.unit[statement].kind, Declaration(_) | Pragma(_) | StaticAssert(_))
    }
}
