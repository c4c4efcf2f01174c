//! The syntax tree.
//!
//! Nodes that can nest live in the arenas of a [`TranslationUnit`] and refer to each other by
//! handle, so `unit[id]` gives a node and dropping a deep tree needs no recursion. A tree is only
//! handed out for a program without syntax errors, so there are no error nodes.

mod builtin_type;
mod declaration;
mod expression;
mod statement;

use std::ops::Index;

use cranelift_entity::{PrimaryMap, entity_impl};
use oclc_source::{Span, Symbol};

pub use builtin_type::*;
pub use declaration::*;
pub use expression::*;
pub use statement::*;

/// Declares the handle types and [`TranslationUnit`], which has an arena for each.
macro_rules! arenas {
    ($($arena:ident: $id:ident => $node:ident,)*) => {
        /// A parsed program.
        #[derive(Debug, Default)]
        pub struct TranslationUnit {
            pub items: Vec<Item>,
            $(pub(crate) $arena: PrimaryMap<$id, $node>,)*
        }

        $(
            #[doc = concat!("The handle of a [`", stringify!($node), "`].")]
            #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
            pub struct $id(u32);
            entity_impl!($id);

            impl Index<$id> for TranslationUnit {
                type Output = $node;

                #[inline]
                fn index(&self, id: $id) -> &$node {
                    &self.$arena[id]
                }
            }
        )*
    };
}

arenas! {
    exprs: ExprId => Expr,
    stmts: StmtId => Stmt,
    declarations: DeclarationId => Declaration,
    type_names: TypeNameId => TypeName,
    records: RecordId => Record,
    enums: EnumId => Enum,
    parameter_lists: ParameterListId => ParameterList,
    initializer_lists: InitializerListId => InitializerList,
}

/// A name where it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ident {
    pub symbol: Symbol,
    pub span: Span,
}

/// What stands at program scope.
#[derive(Clone, Debug)]
pub enum Item {
    Declaration(DeclarationId),
    Function(Box<FunctionDefinition>),
    StaticAssert(StaticAssert),
    Pragma(Pragma),
}

#[derive(Clone, Debug)]
pub struct FunctionDefinition {
    pub specifiers: Specifiers,
    /// It has a name, and its first derivation is [`Derivation::Function`].
    pub declarator: Declarator,
    /// A [`StmtKind::Block`].
    pub body: StmtId,
    pub span: Span,
}

/// `_Static_assert(condition, "message")`.
#[derive(Clone, Copy, Debug)]
pub struct StaticAssert {
    pub condition: ExprId,
    /// An [`ExprKind::String`].
    pub message: Option<ExprId>,
    pub span: Span,
}

/// A pragma that changes the meaning of what follows it.
///
/// One that stands inside a declaration or a statement comes just before that in the enclosing
/// block or program. Loop pragmas are not here: they arrive as an [`Attribute`].
#[derive(Clone, Copy, Debug)]
pub struct Pragma {
    pub kind: PragmaKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum PragmaKind {
    /// `#pragma OPENCL EXTENSION name : enable` or `disable`. The name may be `all`.
    Extension { name: Ident, enable: bool },
    /// `#pragma OPENCL FP_CONTRACT ON` or `OFF`, also spelt with `STDC`. `None` is `DEFAULT`.
    FpContract(Option<bool>),
    /// `#pragma pack(...)`. A size limits the alignment of the members of later records.
    Pack(PackAction, Option<u8>),
}

/// What `#pragma pack` does with the limit in force, before it sets any that it names.
#[derive(Clone, Copy, Debug)]
pub enum PackAction {
    Reset,
    Push,
    Pop,
}

/// One attribute of an `__attribute__((...))`.
///
/// `#pragma unroll`, `#pragma unroll N` and `#pragma nounroll` arrive as `opencl_unroll_hint` with
/// no argument, `N` and 1. `_Alignas(x)` arrives as `aligned(x)`.
#[derive(Clone, Debug)]
pub struct Attribute {
    /// The name without surrounding underscores: `__packed__` is `packed`.
    pub name: Ident,
    pub arguments: Vec<TypeOrExpr>,
    pub span: Span,
}

/// The operand of `sizeof`, `typeof` and the like. A bare word in an attribute is an expression.
#[derive(Clone, Copy, Debug)]
pub enum TypeOrExpr {
    Type(TypeNameId),
    Expr(ExprId),
}
