//! Translation units after preprocessing.

use std::path::PathBuf;

use oclc_interface::Target;
use oclc_preprocess::{Config, Input, Token};
use oclc_source::{Context, Interner, Origin, SourceMap, SourceText};

use crate::{Options, Source, environment};

/// One source of a program, which depends on no file any more.
///
/// To store it, keep the text and `options.to_string()`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Unit {
    /// Preprocessed, with `#line` directives that lead back to the source.
    pub text: String,
    /// Those that concern the preprocessor are ignored.
    pub options: Options,
}

/// A preprocessed source. Few programs are asked for their text, so it is printed only then.
#[derive(Clone, Debug)]
pub(crate) struct Tokens {
    pub list: Vec<Token>,
    pub dependencies: Vec<PathBuf>,
    pub options: Options,
    predefined: Vec<(&'static str, &'static str)>,
}

impl Tokens {
    pub fn read(
        context: &mut Context,
        source: Source,
        options: &Options,
        target: &Target,
    ) -> Option<Tokens> {
        let predefined = environment::macros(options, target);
        let text = SourceText::from_bytes(source.bytes);
        let input = Input { path: source.path, text, origin: Origin::Main };
        let output = oclc_preprocess::preprocess(context, input, config(options, &predefined))?;
        let (list, dependencies) = (output.tokens, output.dependencies);
        Some(Tokens { list, dependencies, options: options.clone(), predefined })
    }

    pub fn print(&self, sources: &SourceMap, names: &Interner) -> String {
        oclc_preprocess::print(sources, names, &self.list, config(&self.options, &self.predefined))
    }

    pub fn to_unit(&self, sources: &SourceMap, names: &Interner) -> Unit {
        Unit { text: self.print(sources, names), options: self.options.after_preprocessing() }
    }
}

fn config<'a>(options: &'a Options, predefined: &'a [(&'a str, &'a str)]) -> Config<'a> {
    Config {
        predefined,
        macro_options: &options.macros,
        include_dirs: &options.include_dirs,
        headers: &options.headers,
        supports: Some(environment::supports),
    }
}
