//! Scalar and vector types, as the generators write them.

use std::fmt;

use oclc_interface::ScalarType::{self, *};

pub const INTEGERS: [ScalarType; 8] = [Char, Uchar, Short, Ushort, Int, Uint, Long, Ulong];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numeric {
    pub scalar: ScalarType,
    pub lanes: usize,
}

impl Numeric {
    pub const INT: Numeric = Numeric { scalar: Int, lanes: 1 };
    pub const UINT: Numeric = Numeric { scalar: Uint, lanes: 1 };

    pub fn with_lanes(self, lanes: usize) -> Numeric {
        Numeric { lanes, ..self }
    }

    pub fn lane(self) -> Numeric {
        self.with_lanes(1)
    }

    pub fn is_scalar(self) -> bool {
        self.lanes == 1
    }

    pub fn is_signed(self) -> bool {
        self != self.unsigned()
    }

    pub fn unsigned(self) -> Numeric {
        let scalar = match self.scalar {
            Char => Uchar,
            Short => Ushort,
            Int => Uint,
            Long => Ulong,
            other => other,
        };
        Numeric { scalar, ..self }
    }

    pub fn lane_bits(self) -> usize {
        8 * self.scalar.size_bytes() as usize
    }

    pub fn size_bytes(self) -> usize {
        self.scalar.size_bytes() as usize * self.lanes.next_power_of_two()
    }

    /// The largest value of an integer type.
    pub fn max(self) -> u64 {
        u64::MAX >> (64 - self.lane_bits() + usize::from(self.is_signed()))
    }

    /// A scalar expression as this type, in every lane.
    pub fn cast(self, scalar: impl fmt::Display) -> String {
        if self.is_scalar() {
            format!("(({self})({scalar}))")
        } else {
            format!("(({self}){})", self.lane().cast(scalar))
        }
    }

    /// An expression with as many lanes as this type, converted lane by lane.
    pub fn convert(self, text: &str) -> String {
        if self.is_scalar() { self.cast(text) } else { format!("convert_{self}({text})") }
    }
}

impl From<ScalarType> for Numeric {
    fn from(scalar: ScalarType) -> Numeric {
        Numeric { scalar, lanes: 1 }
    }
}

impl fmt::Display for Numeric {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.lanes {
            1 => write!(f, "{}", self.scalar),
            lanes => write!(f, "{}{lanes}", self.scalar),
        }
    }
}
