//! Source files, locations, names and diagnostics for the oclc compiler.

#![forbid(unsafe_code)]

mod diagnostic;
mod file;
mod location;
mod map;
mod render;
mod report;
mod suggest;
mod symbol;

pub use diagnostic::{Diagnostic, Diagnostics, Label, Note, Severity, WarningOptions};
pub use file::{FileId, Origin, SourceText};
pub use location::{Loc, Span};
pub use map::{MacroStep, Position, SourceMap};
pub use render::Color;
pub use report::{Place, Report, ReportNote};
pub use suggest::did_you_mean;
pub use symbol::{Interner, Symbol};

/// What every stage of the front end shares while it compiles one program.
#[derive(Debug, Default)]
pub struct Context {
    pub sources: SourceMap,
    pub names: Interner,
    pub diagnostics: Diagnostics,
}
