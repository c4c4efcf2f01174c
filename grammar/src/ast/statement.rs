//! Statements.

use oclc_source::Span;

use super::{Attribute, DeclarationId, ExprId, Ident, Pragma, StaticAssert, StmtId};

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StmtKind {
    /// `;`.
    Empty,
    Expr(ExprId),
    /// Only directly in a block, or as the first clause of a `for`.
    Declaration(DeclarationId),
    /// Only directly in a block.
    StaticAssert(StaticAssert),
    /// Only directly in a block.
    Pragma(Pragma),
    /// `__label__ a, b;`, which gives a block labels of its own. Only directly in a block.
    LocalLabels(Vec<Ident>),
    Block(Vec<StmtId>),
    If {
        condition: ExprId,
        then: StmtId,
        otherwise: Option<StmtId>,
    },
    Switch {
        value: ExprId,
        body: StmtId,
    },
    While {
        condition: ExprId,
        body: StmtId,
    },
    DoWhile {
        body: StmtId,
        condition: ExprId,
    },
    /// `init` is an [`Expr`](Self::Expr) or a [`Declaration`](Self::Declaration).
    For {
        init: Option<StmtId>,
        condition: Option<ExprId>,
        step: Option<ExprId>,
        body: StmtId,
    },
    /// `name: body`. In a block, a label before a declaration or `}` has an empty body.
    Label {
        name: Ident,
        body: StmtId,
    },
    /// `case value: body`, or `case value ... last: body`.
    Case {
        value: ExprId,
        last: Option<ExprId>,
        body: StmtId,
    },
    Default {
        body: StmtId,
    },
    Goto(Ident),
    Break,
    Continue,
    Return(Option<ExprId>),
    /// A statement after attributes or loop pragmas, which are all in one list.
    Attributed {
        attributes: Box<[Attribute]>,
        body: StmtId,
    },
    /// Inline assembly, whose operands are not kept.
    Asm,
}
