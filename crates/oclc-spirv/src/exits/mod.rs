//! Brings exits into the forms that SPIR-V's structured control flow allows.
//!
//! Requires: simplified code.
//! Ensures: only the arms of an `if` themselves break to it. Every other break or continue goes to
//! the innermost enclosing loop, switch or block. Returns stay where they are.

use oclc_ir::Function;

mod flags;
mod nest;

pub use nest::nest_tails;

pub fn lower_exits(func: &mut Function) {
    nest_tails(func);
    flags::relay_exits(func);
}
