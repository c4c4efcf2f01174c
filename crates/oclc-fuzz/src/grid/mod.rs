//! Generates kernels of the everyday kind: a work-item finds its cell of a grid of one to three
//! dimensions, reads inputs at affine indices, and writes the cell's outputs.
//!
//! These are the kernels that the compiler specialises and whose work-items it merges, so the
//! launches vary in everything that it may assume.
//!
//! Every program is well defined by construction:
//!
//! - `out` and `twin` are written, and `own` is read, only at the slots of the work-item's cell. So
//!   the three may be one buffer.
//! - `a` and `b` are never written, and are large enough for every form of index.
//! - Integer sums are unsigned. Floats hold whole numbers whose products are exact, so contraction
//!   changes nothing.

mod kernel;
mod launch;
mod shape;
mod term;

use crate::dice::Dice;
use crate::draft::Draft;
use crate::program::Program;
use shape::Shape;

pub fn generate(dice: &Dice) -> Program {
    let shape = Shape::new(dice);
    let draft = Draft(shape.kernel());
    // Most launches need a pipeline of their own.
    let launches = dice.pick(&[1, 1, 1, 2, 3]);
    Program { draft, launches: (0..launches).map(|_| shape.launch()).collect() }
}
