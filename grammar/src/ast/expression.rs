//! Expressions and literals.

use half::f16;
pub use oclc_preprocess::IntegerLiteral;
use oclc_source::{Loc, Span, Symbol};

use super::{Designator, ExprId, Ident, InitializerListId, StmtId, TypeNameId, TypeOrExpr};

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    /// A variable, function or enumerator, or `__func__`.
    Name(Symbol),
    Integer(IntegerLiteral),
    Float(FloatLiteral),
    /// A character constant, which has the type `int`.
    Char(i32),
    /// `true` or `false`.
    Bool(bool),
    /// Adjacent string literals joined, with escapes decoded and without the final zero.
    String(Box<[u8]>),
    Paren(ExprId),
    Unary {
        op: UnaryOp,
        operand: ExprId,
    },
    /// `at` is where the operator is.
    Binary {
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        at: Loc,
    },
    /// `target = value`, or `target op= value`. The target may be any expression.
    Assign {
        op: Option<BinaryOp>,
        target: ExprId,
        value: ExprId,
        at: Loc,
    },
    /// `then` is missing in `a ?: b`.
    Conditional {
        condition: ExprId,
        then: Option<ExprId>,
        otherwise: ExprId,
    },
    Comma {
        left: ExprId,
        right: ExprId,
    },
    Call {
        callee: ExprId,
        arguments: Box<[ExprId]>,
    },
    Index {
        base: ExprId,
        index: ExprId,
    },
    /// `base.name`, which may be a swizzle, or `base->name`.
    Member {
        base: ExprId,
        name: Ident,
        arrow: bool,
    },
    /// `(ty)operand`. The type can be a vector, as in `(float4)0` or `(float4)(float)x`.
    Cast {
        ty: TypeNameId,
        operand: ExprId,
    },
    /// `(ty)(elements)` where `ty` is a vector type. One element converts as in a cast.
    VectorLiteral {
        ty: TypeNameId,
        elements: Box<[ExprId]>,
    },
    /// `(ty)(...)...` where `ty` is a typedef name or `typeof`, so that only the checker can tell a
    /// cast from a vector literal. Both readings are ready: check `literal` if `ty` is a vector
    /// type and `cast` if not.
    ///
    /// For `(T)(a, b).x`, `cast` is `Cast(T, Member(Paren(Comma(a, b)), x))` and `literal` is
    /// `Member(VectorLiteral(T, [a, b]), x)`.
    CastOrLiteral {
        ty: TypeNameId,
        cast: ExprId,
        literal: ExprId,
    },
    /// `(ty){ ... }`.
    CompoundLiteral {
        ty: TypeNameId,
        initializer: InitializerListId,
    },
    /// `sizeof`, `_Alignof` or `vec_step`.
    Query {
        query: TypeQuery,
        operand: TypeOrExpr,
    },
    /// `__builtin_offsetof(ty, a.b[1])`. The path starts with a field and has no range.
    OffsetOf {
        ty: TypeNameId,
        path: Box<[Designator]>,
    },
    /// `__builtin_astype(operand, ty)`.
    AsType {
        operand: ExprId,
        ty: TypeNameId,
    },
    /// `__builtin_convertvector(operand, ty)`.
    ConvertVector {
        operand: ExprId,
        ty: TypeNameId,
    },
    /// `_Generic(selector, ty: value, default: value)`.
    Generic {
        selector: ExprId,
        choices: Box<[(Option<TypeNameId>, ExprId)]>,
    },
    /// `__builtin_types_compatible_p(left, right)`.
    TypesCompatible {
        left: TypeNameId,
        right: TypeNameId,
    },
    /// `({ ... })`, which holds a [`Block`](super::StmtKind::Block).
    Statements(StmtId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeQuery {
    SizeOf,
    AlignOf,
    VecStep,
}

/// A floating constant. Each value is rounded once, from the text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FloatLiteral {
    /// With the suffix `h`.
    Half(f16),
    /// With the suffix `f`.
    Float(f32),
    /// With no suffix, or `l`. `single` is for devices and options that make it a `float`.
    Double { double: f64, single: f32 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Plus,
    Negate,
    /// `~`.
    Complement,
    /// `!`.
    Not,
    AddressOf,
    Deref,
    PreIncrement,
    PreDecrement,
    PostIncrement,
    PostDecrement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Mul,
    Div,
    Rem,
    Add,
    Sub,
    Shl,
    Shr,
    Lt,
    Gt,
    Le,
    Ge,
    Eq,
    Ne,
    BitAnd,
    BitXor,
    BitOr,
    LogicalAnd,
    LogicalOr,
}

impl UnaryOp {
    pub fn spelling(self) -> &'static str {
        match self {
            UnaryOp::Plus => "+",
            UnaryOp::Negate => "-",
            UnaryOp::Complement => "~",
            UnaryOp::Not => "!",
            UnaryOp::AddressOf => "&",
            UnaryOp::Deref => "*",
            UnaryOp::PreIncrement | UnaryOp::PostIncrement => "++",
            UnaryOp::PreDecrement | UnaryOp::PostDecrement => "--",
        }
    }
}

impl BinaryOp {
    pub fn spelling(self) -> &'static str {
        match self {
            BinaryOp::Mul => "*",
            BinaryOp::Div => "/",
            BinaryOp::Rem => "%",
            BinaryOp::Add => "+",
            BinaryOp::Sub => "-",
            BinaryOp::Shl => "<<",
            BinaryOp::Shr => ">>",
            BinaryOp::Lt => "<",
            BinaryOp::Gt => ">",
            BinaryOp::Le => "<=",
            BinaryOp::Ge => ">=",
            BinaryOp::Eq => "==",
            BinaryOp::Ne => "!=",
            BinaryOp::BitAnd => "&",
            BinaryOp::BitXor => "^",
            BinaryOp::BitOr => "|",
            BinaryOp::LogicalAnd => "&&",
            BinaryOp::LogicalOr => "||",
        }
    }
}
