//! The types of values.

use std::fmt;

use oclc_interface::ScalarType;
use strum::{Display, EnumString};

/// Integers have no sign: operations do. `Bool` has no size and never reaches memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Scalar {
    Bool,
    I8,
    I16,
    I32,
    I64,
    F16,
    F32,
    F64,
}

impl Scalar {
    /// The integer type of 1, 2, 4 or 8 bytes.
    pub fn int_of_size(size_bytes: u32) -> Scalar {
        match size_bytes {
            1 => Scalar::I8,
            2 => Scalar::I16,
            4 => Scalar::I32,
            8 => Scalar::I64,
            _ => panic!("no integer type has {size_bytes} bytes"),
        }
    }

    pub fn bits(self) -> u32 {
        match self {
            Scalar::Bool => 1,
            Scalar::I8 => 8,
            Scalar::I16 | Scalar::F16 => 16,
            Scalar::I32 | Scalar::F32 => 32,
            Scalar::I64 | Scalar::F64 => 64,
        }
    }

    pub fn size_bytes(self) -> u32 {
        self.bits() / 8
    }

    pub fn is_int(self) -> bool {
        matches!(self, Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64)
    }

    pub fn is_float(self) -> bool {
        matches!(self, Scalar::F16 | Scalar::F32 | Scalar::F64)
    }
}

impl From<ScalarType> for Scalar {
    fn from(ty: ScalarType) -> Scalar {
        match ty {
            ScalarType::Half => Scalar::F16,
            ScalarType::Float => Scalar::F32,
            ScalarType::Double => Scalar::F64,
            integer => Scalar::int_of_size(integer.size_bytes()),
        }
    }
}

/// An OpenCL address space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Display, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Space {
    #[default]
    Private,
    Local,
    Global,
    Constant,
    /// Any of private, local and global.
    Generic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Type {
    /// The type of an instruction without a result.
    Void,
    Scalar(Scalar),
    /// Two to four lanes on their way to or from memory.
    Vector(Scalar, u8),
    /// A 64-bit byte address. Null is zero in every space.
    Ptr(Space),
}

impl Type {
    pub const BOOL: Type = Type::Scalar(Scalar::Bool);
    pub const I8: Type = Type::Scalar(Scalar::I8);
    pub const I16: Type = Type::Scalar(Scalar::I16);
    pub const I32: Type = Type::Scalar(Scalar::I32);
    pub const I64: Type = Type::Scalar(Scalar::I64);
    pub const F16: Type = Type::Scalar(Scalar::F16);
    pub const F32: Type = Type::Scalar(Scalar::F32);
    pub const F64: Type = Type::Scalar(Scalar::F64);
    /// What stands for an `I64` on a target without that type, the low word first.
    pub const WORD_PAIR: Type = Type::Vector(Scalar::I32, 2);

    /// A scalar for one lane, and a vector for more.
    pub fn with_lanes(scalar: Scalar, lanes: u32) -> Type {
        if lanes == 1 { Type::Scalar(scalar) } else { Type::Vector(scalar, lanes as u8) }
    }

    /// The integer type of 1, 2, 4 or 8 bytes.
    pub fn int_of_size(size_bytes: u32) -> Type {
        Type::Scalar(Scalar::int_of_size(size_bytes))
    }

    /// The type of one lane. A pointer counts as a 64-bit integer.
    pub fn scalar(self) -> Scalar {
        match self {
            Type::Scalar(scalar) | Type::Vector(scalar, _) => scalar,
            Type::Ptr(_) => Scalar::I64,
            Type::Void => panic!("void has no lanes"),
        }
    }

    pub fn lanes(self) -> u32 {
        match self {
            Type::Void => 0,
            Type::Scalar(_) | Type::Ptr(_) => 1,
            Type::Vector(_, lanes) => lanes.into(),
        }
    }

    /// The bytes that an access of this type touches: 12 for three floats.
    pub fn size_bytes(self) -> u32 {
        self.scalar().size_bytes() * self.lanes()
    }

    /// The width of one lane.
    pub fn bits(self) -> u32 {
        self.scalar().bits()
    }

    /// The constant with every bit of one lane set.
    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    /// Reads the bits of a constant of this type as a signed number.
    pub fn signed(self, bits: u64) -> i64 {
        let unused = 64 - self.bits();
        (bits << unused) as i64 >> unused
    }

    /// Reads the bits of a constant of this floating-point type.
    pub fn float_value(self, bits: u64) -> f64 {
        match self.scalar() {
            Scalar::F16 => half::f16::from_bits(bits as u16).to_f64(),
            Scalar::F32 => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        }
    }

    /// The bits of `value`, rounded to this floating-point type.
    pub fn float_bits(self, value: f64) -> u64 {
        match self.scalar() {
            Scalar::F16 => half::f16::from_f32(round_to_odd(value)).to_bits().into(),
            Scalar::F32 => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        }
    }

    pub fn is_int(self) -> bool {
        matches!(self, Type::Scalar(scalar) if scalar.is_int())
    }

    pub fn is_float(self) -> bool {
        matches!(self, Type::Scalar(scalar) if scalar.is_float())
    }

    pub fn is_ptr(self) -> bool {
        matches!(self, Type::Ptr(_))
    }

    pub fn is_vector(self) -> bool {
        matches!(self, Type::Vector(..))
    }

    /// The address space of a pointer type.
    pub fn space(self) -> Space {
        match self {
            Type::Ptr(space) => space,
            other => panic!("{other} is not a pointer"),
        }
    }
}

/// Narrows so that rounding the result again gives what one rounding would have given.
fn round_to_odd(value: f64) -> f32 {
    let nearest = value as f32;
    if !nearest.is_finite() || f64::from(nearest) == value {
        return nearest;
    }
    let rounded_away = f64::from(nearest).abs() > value.abs();
    f32::from_bits((nearest.to_bits() - u32::from(rounded_away)) | 1)
}

impl From<Scalar> for Type {
    fn from(scalar: Scalar) -> Type {
        Type::Scalar(scalar)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Type::Void => write!(f, "void"),
            Type::Scalar(scalar) => write!(f, "{scalar}"),
            Type::Vector(scalar, lanes) => write!(f, "{scalar}x{lanes}"),
            Type::Ptr(space) => write!(f, "{space}"),
        }
    }
}
