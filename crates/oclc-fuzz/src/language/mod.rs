//! Generates dense programs that use as much of OpenCL C as they can.
//!
//! Every program is well defined by construction:
//!
//! - Expressions have no side effects, arithmetic that may overflow is unsigned, and divisors are
//!   neither 0 nor -1. Floats stay far from overflow and denormals, and no sign of a zero shows.
//! - Each function initialises all its variables first, so a jump skips nothing.
//! - Every pointer points to a [window](memory) that only its own work-item touches, apart from
//!   reads between two barriers. Atomics on shared counters commute.
//! - Only a loop's head changes its counter, and each backward `goto` uses up fuel.

mod control;
mod expression;
mod function;
mod kernel;
mod memory;
mod palette;
mod statement;

use strum::IntoEnumIterator;

use crate::dice::Dice;
use crate::draft::Draft;
use crate::program::Program;
use function::Function;
use palette::{Palette, Space};

const MAX_HELPERS: usize = 2;

pub fn generate(dice: &Dice) -> Program {
    let palette = Palette::new(dice);
    let mut text = palette.declarations(dice);
    let mut helpers = Vec::new();
    for _ in 0..dice.pick(&[0, 0, 1, 1, MAX_HELPERS]) {
        let (helper, definition) = Function::new(dice, &palette, &helpers).helper();
        text += &definition;
        helpers.push(helper);
    }
    text += &Function::new(dice, &palette, &helpers).kernel();
    Program { draft: Draft(text), launches: vec![kernel::launch(dice, &palette)] }
}

/// All that a program may declare besides its kernel.
pub fn file_scope_names() -> impl Iterator<Item = String> {
    let helpers = (0..MAX_HELPERS).map(|index| format!("helper{index}"));
    let fixed = Space::iter().flat_map(|space| [format!("pick_{space}"), format!("swap_{space}")]);
    ["Record", "Nest", "Mix", "table"].map(String::from).into_iter().chain(fixed).chain(helpers)
}
