//! What a kernel and its launches must agree on.

use oclc_interface::ScalarType::{self, *};

use crate::dice::Dice;
use crate::numeric::{INTEGERS, Numeric};

/// The names of the coordinates, and of the arguments that hold the grid's size.
pub const AXES: [(&str, &str); 3] = [("x", "w"), ("y", "h"), ("z", "d")];
/// The length of the buffer `bins`.
pub const BINS: usize = 8;
/// No loop counter goes further than this past the argument `n`.
pub const COUNTER_SLACK: usize = 8;
pub const MAX_STRIDE: usize = 3;
pub const MAX_GROUP_ITEMS: usize = 128;

/// How work-items outside the grid are kept from it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Guard {
    /// There are none.
    Exact,
    If,
    Return,
    /// Each work-item loops over the cells that are a global size apart.
    Stride,
    /// They reach the barriers, and each other statement tests `inside`.
    Flag,
}

pub struct Shape<'a> {
    pub dice: &'a Dice,
    pub dimensions: usize,
    pub guard: Guard,
    /// The type of coordinates and loop counters.
    pub index: &'static str,
    /// The type of the arguments that hold sizes.
    pub size: ScalarType,
    /// The type that the kernel computes in. Inputs and outputs have as many lanes.
    pub sum: Numeric,
    pub inputs: [Numeric; 2],
    pub output: Numeric,
    /// The outputs of one cell.
    pub slots: usize,
    /// A cell's outputs are a whole grid apart, and not side by side.
    pub is_planar: bool,
    /// The outputs are `restrict`.
    pub is_restricted: bool,
}

impl Shape<'_> {
    pub fn new(dice: &Dice) -> Shape<'_> {
        let lanes = dice.pick(&[1, 1, 1, 1, 1, 2, 4]);
        let (sum, inputs, outputs): (_, &[_], &[_]) = match dice.number(..8) {
            0..3 => (Float, &[Float, Float, Float, Uchar, Short], &[Float, Float, Uchar]),
            3 => (Ulong, &INTEGERS, &[Ulong, Uint]),
            4 => (Uint, &[Uchar], &[Uchar]),
            _ => (Uint, &INTEGERS[..6], &[Uint, Uint, Ushort, Uchar]),
        };
        let guards = [Guard::Exact, Guard::If, Guard::If, Guard::Return, Guard::Return];
        Shape {
            dice,
            dimensions: dice.pick(&[1, 1, 2, 2, 2, 3]),
            guard: dice.pick(&[&guards[..], &[Guard::Stride, Guard::Flag, Guard::Flag]].concat()),
            index: dice.pick(&["int", "int", "uint", "size_t", "long"]),
            size: dice.pick(&[Int, Int, Uint, Ulong]),
            sum: Numeric { scalar: sum, lanes },
            inputs: [(); 2].map(|()| Numeric { scalar: dice.pick(inputs), lanes }),
            output: Numeric { scalar: dice.pick(outputs), lanes },
            slots: dice.pick(&[1, 1, 1, 2, 3, 4]),
            is_planar: dice.one_in(3),
            is_restricted: dice.one_in(5),
        }
    }

    pub fn is_float(&self) -> bool {
        self.sum.scalar == Float
    }

    pub fn axes(&self) -> &[(&str, &str)] {
        &AXES[..self.dimensions]
    }
}
