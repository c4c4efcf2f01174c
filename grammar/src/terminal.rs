//! The grammar's terminals, and the keywords behind them.

use oclc_preprocess::TokenKind;

use crate::ast::{Access, AddressSpace, BinaryOp, RecordKind, StorageClass, TypeQuery};

/// Tokens that the grammar treats alike share a terminal. Actions find the token by its location.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Terminal {
    /// Starts a list of attributes instead of a program.
    Attributes,
    Name,
    /// Follows the `Name` of a type.
    IsType,
    /// Follows a `Name` that is no type, and stands before what can follow a declared name.
    IsDeclarable,
    /// Follows any other `Name`.
    IsVariable,
    /// A number, a character constant, `true` or `false`.
    Literal,
    /// A binary operator that is never anything else.
    Operator,
    CompoundAssign(BinaryOp),
    Token(TokenKind),
    Modifier(Modifier),
    TypeKeyword(TypeKeyword),
    Record(RecordKind),
    Query(TypeQuery),
    Asm,
    AsType,
    AutoType,
    BitCast,
    Break,
    Case,
    Continue,
    ConvertVector,
    Default,
    Do,
    Else,
    Enum,
    For,
    Generic,
    Goto,
    If,
    Label,
    OffsetOf,
    Return,
    StaticAssert,
    Switch,
    Typeof,
    TypesCompatible,
    While,
}

/// A declaration specifier that names no type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Modifier {
    Const,
    Volatile,
    Restrict,
    Space(AddressSpace),
    Access(Access),
    Storage(StorageClass),
    Inline,
    Kernel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeKeyword {
    Void,
    Bool,
    Char,
    Short,
    Int,
    Long,
    Half,
    Float,
    Double,
    Signed,
    Unsigned,
}

/// The keywords that a misspelt word is compared with, besides the names of types.
pub const COMMON_KEYWORDS: [&str; 24] = [
    "const",
    "volatile",
    "restrict",
    "typedef",
    "extern",
    "static",
    "inline",
    "unsigned",
    "signed",
    "struct",
    "union",
    "enum",
    "return",
    "goto",
    "kernel",
    "__kernel",
    "global",
    "__global",
    "local",
    "__local",
    "constant",
    "__constant",
    "private",
    "__private",
];

impl Terminal {
    /// The terminal of a token that is not an identifier.
    #[inline]
    pub fn of_kind(kind: TokenKind) -> Terminal {
        use TokenKind::*;
        match kind {
            Number | Char => Terminal::Literal,
            Plus | Minus | Star | Amp => Terminal::Token(kind),
            PlusEqual => Terminal::CompoundAssign(BinaryOp::Add),
            MinusEqual => Terminal::CompoundAssign(BinaryOp::Sub),
            StarEqual => Terminal::CompoundAssign(BinaryOp::Mul),
            SlashEqual => Terminal::CompoundAssign(BinaryOp::Div),
            PercentEqual => Terminal::CompoundAssign(BinaryOp::Rem),
            AmpEqual => Terminal::CompoundAssign(BinaryOp::BitAnd),
            PipeEqual => Terminal::CompoundAssign(BinaryOp::BitOr),
            CaretEqual => Terminal::CompoundAssign(BinaryOp::BitXor),
            ShiftLeftEqual => Terminal::CompoundAssign(BinaryOp::Shl),
            ShiftRightEqual => Terminal::CompoundAssign(BinaryOp::Shr),
            _ if kind.precedence().is_some() => Terminal::Operator,
            _ => Terminal::Token(kind),
        }
    }

    pub fn of_keyword(word: &str) -> Option<Terminal> {
        Some(match word {
            "true" | "false" => Terminal::Literal,
            "struct" => Terminal::Record(RecordKind::Struct),
            "union" => Terminal::Record(RecordKind::Union),
            "sizeof" => Terminal::Query(TypeQuery::SizeOf),
            "_Alignof" | "__alignof" | "__alignof__" => Terminal::Query(TypeQuery::AlignOf),
            "vec_step" => Terminal::Query(TypeQuery::VecStep),
            "__asm" | "__asm__" => Terminal::Asm,
            "__auto_type" => Terminal::AutoType,
            "__label__" => Terminal::Label,
            "__builtin_bit_cast" => Terminal::BitCast,
            "__builtin_astype" => Terminal::AsType,
            "__builtin_convertvector" => Terminal::ConvertVector,
            "__builtin_offsetof" => Terminal::OffsetOf,
            "__builtin_types_compatible_p" => Terminal::TypesCompatible,
            "_Generic" => Terminal::Generic,
            "_Static_assert" => Terminal::StaticAssert,
            "__typeof" | "__typeof__" => Terminal::Typeof,
            "break" => Terminal::Break,
            "case" => Terminal::Case,
            "continue" => Terminal::Continue,
            "default" => Terminal::Default,
            "do" => Terminal::Do,
            "else" => Terminal::Else,
            "enum" => Terminal::Enum,
            "for" => Terminal::For,
            "goto" => Terminal::Goto,
            "if" => Terminal::If,
            "return" => Terminal::Return,
            "switch" => Terminal::Switch,
            "while" => Terminal::While,
            _ => {
                let type_keyword = || type_keyword(word).map(Terminal::TypeKeyword);
                return modifier(word).map(Terminal::Modifier).or_else(type_keyword);
            }
        })
    }
}

fn modifier(word: &str) -> Option<Modifier> {
    Some(match word {
        "const" | "__const" | "__const__" => Modifier::Const,
        "volatile" | "__volatile" | "__volatile__" => Modifier::Volatile,
        "restrict" | "__restrict" | "__restrict__" => Modifier::Restrict,
        "inline" | "__inline" | "__inline__" => Modifier::Inline,
        "kernel" | "__kernel" => Modifier::Kernel,
        "private" | "__private" => Modifier::Space(AddressSpace::Private),
        "global" | "__global" => Modifier::Space(AddressSpace::Global),
        "constant" | "__constant" => Modifier::Space(AddressSpace::Constant),
        "local" | "__local" => Modifier::Space(AddressSpace::Local),
        "generic" | "__generic" => Modifier::Space(AddressSpace::Generic),
        "read_only" | "__read_only" => Modifier::Access(Access::ReadOnly),
        "write_only" | "__write_only" => Modifier::Access(Access::WriteOnly),
        "read_write" | "__read_write" => Modifier::Access(Access::ReadWrite),
        "typedef" => Modifier::Storage(StorageClass::Typedef),
        "extern" => Modifier::Storage(StorageClass::Extern),
        "static" => Modifier::Storage(StorageClass::Static),
        "auto" => Modifier::Storage(StorageClass::Auto),
        "register" => Modifier::Storage(StorageClass::Register),
        _ => return None,
    })
}

fn type_keyword(word: &str) -> Option<TypeKeyword> {
    Some(match word {
        "void" => TypeKeyword::Void,
        "bool" | "_Bool" => TypeKeyword::Bool,
        "char" => TypeKeyword::Char,
        "short" => TypeKeyword::Short,
        "int" => TypeKeyword::Int,
        "long" => TypeKeyword::Long,
        "half" | "_Float16" => TypeKeyword::Half,
        "float" => TypeKeyword::Float,
        "double" => TypeKeyword::Double,
        "signed" | "__signed" | "__signed__" => TypeKeyword::Signed,
        "unsigned" => TypeKeyword::Unsigned,
        _ => return None,
    })
}
