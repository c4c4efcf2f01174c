//! The OpenCL C grammar and syntax tree of the oclc compiler.

#![forbid(unsafe_code)]

mod aside;
pub mod ast;
mod build;
mod float;
mod recover;
mod stream;
mod terminal;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unused_imports)]
    opencl
);

use std::path::Path;

use oclc_preprocess::{Config, Input, Token};
use oclc_source::{Context, Origin, SourceText, Symbol};

/// Parses what the preprocessor made, or reports its syntax errors and returns `None`.
pub fn parse(context: &mut Context, tokens: Vec<Token>) -> Option<ast::TranslationUnit> {
    parse_with_type_names(context, tokens, Vec::new())
}

fn parse_with_type_names(
    context: &mut Context,
    tokens: Vec<Token>,
    type_names: Vec<Symbol>,
) -> Option<ast::TranslationUnit> {
    let separated = aside::separate(context, tokens)?;
    recover::parse_and_repair(context, separated, type_names)
}

/// A piece of the builtin library.
#[derive(Clone, Copy, Debug, Default)]
pub struct Snippet<'a> {
    /// The file name that diagnostics show.
    pub name: &'a str,
    pub text: &'a str,
    /// Names that parse as typedef names, and arrive as [`ast::TypeSpecifier::Named`].
    pub type_names: &'a [&'a str],
    /// Macros, as name (with any parameters) and body.
    pub defines: &'a [(&'a str, &'a str)],
}

/// Preprocesses and parses a snippet, or reports its errors and returns `None`.
///
/// The snippet sees OpenCL's constants, such as `FLT_MAX`, and none of the user's macros.
pub fn parse_snippet(context: &mut Context, snippet: &Snippet) -> Option<ast::TranslationUnit> {
    let text = SourceText::new(snippet.text);
    let input = Input { path: Path::new(snippet.name), text, origin: Origin::Library };
    let config = Config { predefined: snippet.defines, ..Config::default() };
    let tokens = oclc_preprocess::preprocess(context, input, config)?.tokens;
    let type_names = snippet.type_names.iter().map(|name| context.names.intern(name)).collect();
    parse_with_type_names(context, tokens, type_names)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_snippet_has_only_its_own_macros_and_type_names() {
        let mut context = Context::default();
        let first = Snippet {
            name: "first",
            text: "#define x ?\nT y = TWICE(FLT_MAX);",
            type_names: &["T"],
            defines: &[("TWICE(a)", "a + a")],
        };
        assert!(parse_snippet(&mut context, &first).is_some());
        let second = Snippet { name: "second", text: "int x; T y;", ..Snippet::default() };
        assert!(parse_snippet(&mut context, &second).is_none());
        let [error] = context.diagnostics.as_slice() else { panic!("{:?}", context.diagnostics) };
        assert_eq!(error.message, "unknown type name 'T'");
        assert!(context.sources.is_in_library(error.span.start));
    }
}
