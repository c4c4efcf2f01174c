//! Declarations, types and initialisers.

use oclc_source::Span;

use super::{
    Attribute, BuiltinType, EnumId, ExprId, Ident, InitializerListId, ParameterListId, RecordId,
    StaticAssert, TypeOrExpr,
};

/// `specifiers declarator = initializer, ...;`. There may be no declarator, as in `struct s {};`.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub specifiers: Specifiers,
    pub declarators: Vec<InitDeclarator>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct InitDeclarator {
    /// It has a name.
    pub declarator: Declarator,
    pub initializer: Option<Initializer>,
}

/// All that stands before the declarators.
///
/// The parser has rejected combinations that are wrong everywhere, such as `short float`, two
/// storage classes or two address spaces. It has not checked that they suit their place.
#[derive(Clone, Debug)]
pub struct Specifiers {
    pub ty: TypeSpecifier,
    /// Where the type is named.
    pub type_span: Span,
    pub qualifiers: Qualifiers,
    pub storage: Option<(StorageClass, Span)>,
    pub inline: Option<Span>,
    pub kernel: Option<Span>,
    /// All but those of a struct, union or enum definition, which has its own.
    pub attributes: Vec<Attribute>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StorageClass {
    Typedef,
    Extern,
    Static,
    Auto,
    Register,
}

#[derive(Clone, Copy, Debug)]
pub enum TypeSpecifier {
    /// Keywords such as `unsigned long`, or a predeclared name such as `uint` or `float4` that the
    /// program has not declared again.
    Builtin(BuiltinType),
    /// A typedef name that the program declares, or one of a snippet's extra names.
    Named(Ident),
    Record(RecordId),
    Enum(EnumId),
    Typeof(TypeOrExpr),
    /// `__auto_type`: the type of the initialiser.
    Inferred,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Qualifiers {
    pub is_const: bool,
    pub is_volatile: bool,
    pub is_restrict: bool,
    pub address_space: Option<AddressSpace>,
    pub access: Option<Access>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AddressSpace {
    Private,
    Global,
    Constant,
    Local,
    Generic,
}

/// An image's access qualifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    ReadOnly,
    WriteOnly,
    ReadWrite,
}

/// A name and how its type derives from the specifiers' type.
#[derive(Clone, Debug, Default)]
pub struct Declarator {
    pub name: Option<Ident>,
    /// In reading order, from the name outwards: `*a[3]` is an array, then a pointer. To build the
    /// type, start with the specifiers' type and apply these in reverse.
    pub derivations: Vec<Derivation>,
    /// Those before, within and after the declarator.
    pub attributes: Vec<Attribute>,
    /// [`Span::NONE`] if the declarator is empty.
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum Derivation {
    /// The qualifiers are those after the `*`, which apply to the pointer itself.
    Pointer {
        qualifiers: Qualifiers,
        span: Span,
    },
    /// The qualifiers are those within the brackets, as in the parameter `a[restrict 4]`.
    Array {
        length: Option<ExprId>,
        qualifiers: Qualifiers,
        span: Span,
    },
    Function {
        parameters: ParameterListId,
        span: Span,
    },
}

/// The parameters of a function. Both `()` and `(void)` give none.
#[derive(Clone, Debug, Default)]
pub struct ParameterList {
    pub parameters: Vec<Parameter>,
    /// Where the `...` is.
    pub variadic: Option<Span>,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub specifiers: Specifiers,
    pub declarator: Declarator,
    pub span: Span,
}

/// A type as a cast or `sizeof` writes it.
#[derive(Clone, Debug)]
pub struct TypeName {
    pub specifiers: Specifiers,
    /// It has no name.
    pub declarator: Declarator,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RecordKind {
    Struct,
    Union,
}

/// A struct or union specifier. It has a tag, members or both.
#[derive(Clone, Debug)]
pub struct Record {
    pub kind: RecordKind,
    pub tag: Option<Ident>,
    pub members: Option<Vec<Member>>,
    /// Those after the keyword and those straight after the closing brace.
    pub attributes: Vec<Attribute>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Member {
    /// With no declarators and a record without a tag, this is an anonymous struct or union.
    Fields {
        specifiers: Specifiers,
        declarators: Vec<FieldDeclarator>,
        span: Span,
    },
    StaticAssert(StaticAssert),
}

#[derive(Clone, Debug)]
pub struct FieldDeclarator {
    /// Only a bit-field can lack a name.
    pub declarator: Declarator,
    pub bit_width: Option<ExprId>,
}

/// An enum specifier. It has a tag, enumerators or both.
#[derive(Clone, Debug)]
pub struct Enum {
    pub tag: Option<Ident>,
    pub enumerators: Option<Vec<Enumerator>>,
    /// Those after the keyword and those straight after the closing brace.
    pub attributes: Vec<Attribute>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Enumerator {
    pub name: Ident,
    pub value: Option<ExprId>,
    pub attributes: Vec<Attribute>,
}

#[derive(Clone, Copy, Debug)]
pub enum Initializer {
    Expr(ExprId),
    List(InitializerListId),
}

/// `{ ... }`, possibly empty.
#[derive(Clone, Debug)]
pub struct InitializerList {
    pub items: Vec<InitializerItem>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct InitializerItem {
    pub designators: Box<[Designator]>,
    pub value: Initializer,
}

#[derive(Clone, Copy, Debug)]
pub enum Designator {
    /// `.name`.
    Field(Ident),
    /// `[index]`.
    Index(ExprId),
    /// `[first ... last]`.
    Range(ExprId, ExprId),
}
