//! The arithmetic types.

use oclc_grammar::ast;
use oclc_interface::ScalarType;
use oclc_ir as ir;
use strum::{Display, EnumString};

/// In order of conversion rank. An enumeration is the integer type that holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Scalar {
    Bool,
    Char,
    Uchar,
    Short,
    Ushort,
    Int,
    Uint,
    Long,
    Ulong,
    Half,
    Float,
    Double,
}

impl Scalar {
    /// The integer type of 1, 2, 4 or 8 bytes.
    pub fn integer(size_bytes: u32, signed: bool) -> Scalar {
        let (signed_type, unsigned_type) = match size_bytes {
            1 => (Scalar::Char, Scalar::Uchar),
            2 => (Scalar::Short, Scalar::Ushort),
            4 => (Scalar::Int, Scalar::Uint),
            8 => (Scalar::Long, Scalar::Ulong),
            _ => panic!("no integer type has {size_bytes} bytes"),
        };
        if signed { signed_type } else { unsigned_type }
    }

    pub fn size_bytes(self) -> u32 {
        self.host_type().map_or(1, ScalarType::size_bytes)
    }

    pub fn is_float(self) -> bool {
        self >= Scalar::Half
    }

    /// True for `bool` too.
    pub fn is_integer(self) -> bool {
        !self.is_float()
    }

    /// Whether this is a signed integer type.
    pub fn is_signed(self) -> bool {
        matches!(self, Scalar::Char | Scalar::Short | Scalar::Int | Scalar::Long)
    }

    /// The result of the integer promotions.
    pub fn promoted(self) -> Scalar {
        self.max(Scalar::Int)
    }

    /// The result of the usual arithmetic conversions.
    pub fn common(self, other: Scalar) -> Scalar {
        self.max(other).promoted()
    }

    /// Whether an integer type can represent `value`.
    pub fn holds(self, value: i128) -> bool {
        self.integer_value(value as u64 & self.ir().mask()) == value
    }

    /// Reads the bits of a constant of this integer type.
    pub fn integer_value(self, bits: u64) -> i128 {
        if self.is_signed() { self.ir().signed(bits).into() } else { bits.into() }
    }

    /// The type as a host names it. A host cannot pass a `bool`.
    pub fn host_type(self) -> Option<ScalarType> {
        Some(match self {
            Scalar::Bool => return None,
            Scalar::Char => ScalarType::Char,
            Scalar::Uchar => ScalarType::Uchar,
            Scalar::Short => ScalarType::Short,
            Scalar::Ushort => ScalarType::Ushort,
            Scalar::Int => ScalarType::Int,
            Scalar::Uint => ScalarType::Uint,
            Scalar::Long => ScalarType::Long,
            Scalar::Ulong => ScalarType::Ulong,
            Scalar::Half => ScalarType::Half,
            Scalar::Float => ScalarType::Float,
            Scalar::Double => ScalarType::Double,
        })
    }

    /// The IR type of a value. In memory a `bool` is a byte instead.
    pub fn ir(self) -> ir::Type {
        self.host_type().map_or(ir::Scalar::Bool, ir::Scalar::from).into()
    }
}

impl From<ast::ScalarType> for Scalar {
    fn from(ty: ast::ScalarType) -> Scalar {
        match ty {
            ast::ScalarType::Char => Scalar::Char,
            ast::ScalarType::UChar => Scalar::Uchar,
            ast::ScalarType::Short => Scalar::Short,
            ast::ScalarType::UShort => Scalar::Ushort,
            ast::ScalarType::Int => Scalar::Int,
            ast::ScalarType::UInt => Scalar::Uint,
            ast::ScalarType::Long => Scalar::Long,
            ast::ScalarType::ULong => Scalar::Ulong,
            ast::ScalarType::Half => Scalar::Half,
            ast::ScalarType::Float => Scalar::Float,
            ast::ScalarType::Double => Scalar::Double,
        }
    }
}
