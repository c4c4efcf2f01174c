//! Random tests of oclc.
//!
//! A seed gives a [`Program`] of one [`Family`], whose results OpenCL C defines exactly. The
//! [`Reference`] computes them, and the two make a file in the format of `tests/cases/run`, which
//! the ordinary harness runs. A program that shows a [`Fault`] can be [shrunk](shrink).
//!
//! A seed also gives a damaged input for a [`Reader`], which must survive it.

mod check;
mod dice;
mod draft;
mod grid;
mod language;
mod numeric;
mod program;
mod readers;
mod reference;
mod shrink;

use strum::{Display, EnumIter, EnumString};

pub use check::{Fault, Verdict, check, variants};
pub use program::Program;
pub use readers::{Corpus, Reader};
pub use reference::Reference;
pub use shrink::shrink;

/// A kind of random program.
#[derive(Clone, Copy, Debug, Display, EnumIter, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Family {
    /// Dense code that uses as much of the language as it can, on a small range.
    Language,
    /// Code like that of everyday kernels, launched in several ways.
    Grid,
}

impl Family {
    pub fn generate(self, seed: u64) -> Program {
        let dice = dice::Dice::new(seed);
        match self {
            Family::Language => language::generate(&dice),
            Family::Grid => grid::generate(&dice),
        }
    }
}
