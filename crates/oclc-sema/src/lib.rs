//! Checks an OpenCL C syntax tree and lowers it to the IR.
//!
//! `check` resolves names and types and builds the typed `tree`, with a diagnostic for all that is
//! wrong. `lower` turns the part of that tree that kernels reach into a module. Both ask `builtin`
//! about calls to OpenCL's library.

#![forbid(unsafe_code)]

mod builtin;
mod check;
mod constant;
mod lower;
mod options;
mod tree;
mod types;

use oclc_grammar::ast::TranslationUnit;
use oclc_source::Context;

pub use check::{has_attribute, has_builtin};
pub use options::{LanguageVersion, Options};

/// Checks a program and lowers what its kernels reach. Gives `None` if there are errors.
///
/// The location of an instruction is the [`raw`](oclc_source::Loc::raw) form of its place.
pub fn compile(
    unit: &TranslationUnit,
    context: &mut Context,
    options: &Options,
) -> Option<oclc_ir::Module> {
    let mut library = builtin::Library::default();
    let program = check::check_program(unit, context, options, &mut library);
    if context.diagnostics.has_errors() {
        return None;
    }
    Some(lower::lower_program(&program, &context.names, options, &library))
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
