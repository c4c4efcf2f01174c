//! The lexer and C99 preprocessor of the oclc compiler.
//!
//! [`preprocess`] turns a file into [`Token`]s, and [`print`] turns those back into text. The
//! tokens still to be read lie on one stack: a line is lexed onto it when it runs empty, and a
//! macro's replacement is pushed on top to be read again.

#![forbid(unsafe_code)]

mod condition;
mod define;
mod directive;
mod dynamic;
mod expand;
mod include;
mod lexer;
pub mod limits;
mod literal;
mod pragma;
mod predefined;
mod print;
mod state;
mod token;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use oclc_source::{Context, Origin, SourceText};

pub use include::read_source;
pub use literal::{IntegerLiteral, decode_char, decode_integer, decode_string, is_float};
pub use print::print;
pub use token::{Token, TokenKind};

/// A `-D` or `-U` option.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum MacroOption {
    /// `NAME`, `NAME=BODY` or `NAME(PARAMETERS)=BODY`.
    Define(String),
    Undefine(String),
}

/// A file that `#include` finds in memory.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Header {
    /// The name as `#include` writes it.
    pub name: String,
    pub bytes: Vec<u8>,
}

/// What a program can ask about the compiler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Capability {
    /// `__has_attribute`. The name comes without surrounding underscores.
    Attribute,
    /// `__has_builtin`.
    Builtin,
    /// `__has_feature` and `__has_extension`.
    Feature,
}

/// The surroundings of a program.
#[derive(Clone, Copy, Default)]
pub struct Config<'a> {
    /// Names (with any parameters) and bodies of macros beyond OpenCL's constants. Like those,
    /// they cost nothing until the program mentions them.
    pub predefined: &'a [(&'a str, &'a str)],
    /// Applied in order before the program's first line.
    pub macro_options: &'a [MacroOption],
    pub include_dirs: &'a [PathBuf],
    /// Searched before any folder.
    pub headers: &'a [Header],
    /// Answers `__has_attribute` and its kin. Without it, every answer is no.
    pub supports: Option<fn(Capability, &str) -> bool>,
}

/// The file to start from.
#[derive(Clone, Debug)]
pub struct Input<'a> {
    /// Diagnostics show it, and `#include "..."` looks in its folder.
    pub path: &'a Path,
    pub text: Arc<SourceText>,
    pub origin: Origin,
}

#[derive(Clone, Debug, Default)]
pub struct Preprocessed {
    /// The last one is [`TokenKind::End`].
    pub tokens: Vec<Token>,
    /// The files read from disk, once each, in the order of their first inclusion.
    pub dependencies: Vec<PathBuf>,
}

/// Preprocesses a program, and reports its errors and warnings.
///
/// Returns `None` after an error that leaves the rest meaningless, such as a missing header.
pub fn preprocess(context: &mut Context, input: Input, config: Config) -> Option<Preprocessed> {
    state::Preprocessor::new(context, config).run(input)
}

/// `name` without the underscores that an attribute may have around it.
pub fn attribute_name(name: &str) -> &str {
    name.strip_prefix("__").and_then(|rest| rest.strip_suffix("__")).unwrap_or(name)
}
