//! Compiles OpenCL C to Vulkan compute shaders.
//!
//! [`compile`] runs the front end once. The [`Program`] that it gives can then generate any number
//! of SPIR-V modules: for all kernels or one, and for whatever is known about a launch.
//! [`compile_unit`] and [`link`] make a program of several sources.
//!
//! ```
//! use oclc_compiler::{Options, Source, compile};
//! use oclc_interface::{LaunchFacts, Target};
//!
//! let source = Source::new("fill.cl", "kernel void fill(global int *out) { *out = VALUE; }");
//! let options: Options = "-D VALUE=7 -Werror".parse()?;
//! let target = Target::default();
//! let program = compile(source, &options, &target)?;
//! let module = program.generate(&target, None, &LaunchFacts::default())?;
//! assert_eq!(module.words[0], 0x0723_0203);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod environment;
mod extensions;
mod log;
mod options;
mod program;
mod target;
mod unit;

use std::path::{Path, PathBuf};
use std::time::Instant;

use oclc_interface::Target;
use oclc_sema::Linker;
use oclc_source::{Context, Diagnostic, Diagnostics, Span};

use unit::Tokens;

pub use extensions::{extension_version, extensions, language_features};
pub use log::Log;
pub use oclc_preprocess::{Header, MacroOption, read_source};
pub use oclc_sema::LanguageVersion;
pub use oclc_source::{Color, Place, Report, Severity, WarningOptions};
pub use oclc_spirv::{Output, disassemble};
pub use options::{Flag, LinkOptions, Options, OptionsError};
pub use program::Program;
pub use target::{TargetError, parse_target};
pub use unit::Unit;

/// A program's main file.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    /// Diagnostics show it, and `#include "..."` looks in its folder. The file need not exist.
    pub path: &'a Path,
    /// The text as it was saved.
    pub bytes: &'a [u8],
}

impl<'a> Source<'a> {
    pub fn new(
        path: &'a (impl AsRef<Path> + ?Sized),
        bytes: &'a (impl AsRef<[u8]> + ?Sized),
    ) -> Self {
        Source { path: path.as_ref(), bytes: bytes.as_ref() }
    }
}

/// A program after preprocessing.
#[derive(Clone, Debug)]
pub struct Preprocessed {
    /// It needs no headers or macros, and compiles to the same module as the program.
    pub text: String,
    /// The files that `#include` read from disk.
    pub dependencies: Vec<PathBuf>,
    pub warnings: Log,
}

/// Runs only the preprocessor. The target decides which extension macros are defined.
pub fn preprocess(source: Source, options: &Options, target: &Target) -> Result<Preprocessed, Log> {
    let mut context = new_context(options);
    let output = Tokens::read(&mut context, source, options, target)
        .map(|tokens| (tokens.print(&context.sources, &context.names), tokens.dependencies));
    let ((text, dependencies), warnings) = Log::conclude(context, output)?;
    Ok(Preprocessed { text, dependencies, warnings })
}

/// Runs the front end on a whole program. The target decides which extensions it may use.
pub fn compile(source: Source, options: &Options, target: &Target) -> Result<Program, Log> {
    let start = Instant::now();
    let (mut context, mut linker) = (new_context(options), Linker::default());
    let tokens = check(&mut context, &mut linker, source, options, target);
    Program::link(context, linker, tokens.map(|tokens| vec![tokens]), start)
}

/// Checks a source that may use functions and variables of others. Gives it with its warnings.
pub fn compile_unit(
    source: Source,
    options: &Options,
    target: &Target,
) -> Result<(Unit, Log), Log> {
    let (mut context, mut linker) = (new_context(options), Linker::default());
    let tokens = check(&mut context, &mut linker, source, options, target);
    linker.check(&mut context);
    let unit = tokens.map(|tokens| tokens.to_unit(&context.sources, &context.names));
    Log::conclude(context, unit)
}

/// Checks that units can be part of one program, which may need more of them.
pub fn check_library(units: &[Unit], target: &Target) -> Result<(), Log> {
    let (mut context, linker, tokens) = check_units(units, target);
    linker.check(&mut context);
    Log::conclude(context, tokens).map(drop)
}

/// Makes a program of units, which may have been compiled for another target.
pub fn link(units: &[Unit], target: &Target) -> Result<Program, Log> {
    let start = Instant::now();
    let (context, linker, tokens) = check_units(units, target);
    Program::link(context, linker, tokens, start)
}

/// The units gave their warnings when they were compiled.
fn check_units(units: &[Unit], target: &Target) -> (Context, Linker, Option<Vec<Tokens>>) {
    let diagnostics = Diagnostics::new(WarningOptions { suppress: true, ..Default::default() });
    let (mut context, mut linker) =
        (Context { diagnostics, ..Context::default() }, Linker::default());
    let check_unit = |unit: &Unit| {
        let (source, options) =
            (Source::new("<unit>", &unit.text), unit.options.after_preprocessing());
        check(&mut context, &mut linker, source, &options, target)
    };
    let tokens = units.iter().map(check_unit).collect();
    (context, linker, tokens)
}

/// Adds a source to the linker, unless it cannot be parsed.
fn check(
    context: &mut Context,
    linker: &mut Linker,
    source: Source,
    options: &Options,
    target: &Target,
) -> Option<Tokens> {
    let tokens = Tokens::read(context, source, options, target)?;
    let syntax = oclc_grammar::parse(context, tokens.list.clone())?;
    linker.add(&syntax, context, &environment::language(options, target));
    Some(tokens)
}

fn new_context(options: &Options) -> Context {
    let mut diagnostics = Diagnostics::new(options.warnings.clone());
    for option in &options.ignored {
        let message = format!("ignoring '{option}', which is an option of another compiler");
        diagnostics.report(Diagnostic::note(Span::NONE, message));
    }
    Context { diagnostics, ..Context::default() }
}
