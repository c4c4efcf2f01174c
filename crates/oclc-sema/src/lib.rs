//! Checks an OpenCL C syntax tree and lowers it to the IR.
//!
//! `check` resolves names and types and builds the typed `tree`, with a diagnostic for all that is
//! wrong. `link` joins translation units, and `lower` turns the part of the tree that kernels reach
//! into a module. `builtin` handles calls to OpenCL's library.

#![forbid(unsafe_code)]

mod builtin;
mod check;
mod constant;
mod limits;
mod link;
mod lower;
mod options;
mod precompiled;
mod tree;
mod types;

use oclc_grammar::ast::TranslationUnit;
use oclc_source::Context;

pub use check::{has_attribute, has_builtin};
pub use link::Linker;
pub use lower::drop_module;
pub use oclc_builtins::MathOptions;
pub use options::{LanguageVersion, Options};
pub use precompiled::{Precompiled, precompile};

/// Checks and links a program of one translation unit. Gives `None` if there are errors.
pub fn compile(
    unit: &TranslationUnit,
    context: &mut Context,
    options: &Options,
) -> Option<oclc_ir::Module> {
    let mut linker = Linker::default();
    linker.add(unit, context, options);
    linker.link(context)
}

/// Runs a step of a recursion that follows the source, on a new piece of stack if need be.
fn with_stack<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 * 1024, 2 * 1024 * 1024, step)
}

/// Declares a `u32` newtype that indexes a table.
macro_rules! handle {
    ($name:ident) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);
        cranelift_entity::entity_impl!($name);
    };
}
use handle;
