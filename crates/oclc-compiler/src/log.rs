//! The diagnostics of one step, with what is needed to show them.

use std::fmt;
use std::sync::Arc;

use oclc_source::{Color, Context, Diagnostic, Report, SourceMap, Span};

/// A build log. `Display` gives it as plain text.
#[derive(Clone, Default)]
pub struct Log {
    pub(crate) sources: Arc<SourceMap>,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl Log {
    /// Gives a step's output with its warnings, or else its errors.
    pub(crate) fn conclude<T>(context: Context, output: Option<T>) -> Result<(T, Log), Log> {
        let diagnostics = context.diagnostics.as_slice().to_vec();
        let log = Log { sources: Arc::new(context.sources), diagnostics };
        match output {
            Some(output) if !context.diagnostics.has_errors() => Ok((output, log)),
            _ => Err(log),
        }
    }

    /// A log of one error that has no place in the source.
    pub fn from_error(message: String) -> Log {
        Log { diagnostics: vec![Diagnostic::error(Span::NONE, message)], ..Log::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.diagnostics.is_empty()
    }

    pub fn render(&self, color: Color) -> String {
        self.sources.render(&self.diagnostics, color)
    }

    /// The diagnostics as data, in the order that they were found.
    pub fn reports(&self) -> Vec<Report> {
        self.diagnostics.iter().map(|diagnostic| self.sources.report(diagnostic)).collect()
    }
}

impl fmt::Display for Log {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.render(Color::Plain).trim_end())
    }
}

/// The same as `Display`, so that `unwrap` and `main` show source lines.
impl fmt::Debug for Log {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Log {}
