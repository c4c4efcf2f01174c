//! Compiles OpenCL C to Vulkan compute shaders.
//!
//! [`compile`] runs the front end once. The [`Program`] that it gives can then generate any number
//! of SPIR-V modules: for all kernels or one, and for whatever is known about a launch.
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
mod log;
mod options;
mod program;
mod target;

use std::path::{Path, PathBuf};

use oclc_interface::Target;
use oclc_preprocess::{Config, Input};
use oclc_source::{Context, Diagnostic, Diagnostics, Origin, SourceText, Span};

pub use environment::{extensions, language_features};
pub use log::Log;
pub use oclc_preprocess::{Header, MacroOption};
pub use oclc_sema::LanguageVersion;
pub use oclc_source::{Color, Place, Report, Severity, WarningOptions};
pub use oclc_spirv::{Output, disassemble};
pub use options::{Flag, Options, OptionsError};
pub use program::Program;
pub use target::{TargetError, parse_target};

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
    let macros = environment::macros(options, target);
    let config = preprocessor_config(options, &macros);
    let mut context = new_context(options);
    let output = oclc_preprocess::preprocess(&mut context, input(source), config).map(|output| {
        (oclc_preprocess::print(&context, &output.tokens, config), output.dependencies)
    });
    let ((text, dependencies), warnings) = Log::conclude(context, output)?;
    Ok(Preprocessed { text, dependencies, warnings })
}

/// Runs the front end. The target decides which extensions the program may use.
pub fn compile(source: Source, options: &Options, target: &Target) -> Result<Program, Log> {
    let mut context = new_context(options);
    let output = run_front_end(&mut context, source, options, target);
    let ((module, dependencies), warnings) = Log::conclude(context, output)?;
    Ok(Program::new(module, dependencies, warnings, options))
}

fn run_front_end(
    context: &mut Context,
    source: Source,
    options: &Options,
    target: &Target,
) -> Option<(oclc_ir::Module, Vec<PathBuf>)> {
    let macros = environment::macros(options, target);
    let config = preprocessor_config(options, &macros);
    let preprocessed = oclc_preprocess::preprocess(context, input(source), config)?;
    let unit = oclc_grammar::parse(context, preprocessed.tokens)?;
    let module = oclc_sema::compile(&unit, context, &environment::language(options, target))?;
    Some((module, preprocessed.dependencies))
}

fn new_context(options: &Options) -> Context {
    let mut diagnostics = Diagnostics::new(options.warnings.clone());
    for option in &options.ignored {
        let message = format!("ignoring '{option}', which is an option of another compiler");
        diagnostics.report(Diagnostic::note(Span::NONE, message));
    }
    Context { diagnostics, ..Context::default() }
}

fn input(source: Source) -> Input {
    Input { path: source.path, text: SourceText::from_bytes(source.bytes), origin: Origin::Main }
}

fn preprocessor_config<'a>(options: &'a Options, macros: &'a [(&'a str, &'a str)]) -> Config<'a> {
    Config {
        predefined: macros,
        macro_options: &options.macros,
        include_dirs: &options.include_dirs,
        headers: &options.headers,
        supports: Some(environment::supports),
    }
}
