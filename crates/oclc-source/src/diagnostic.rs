//! Diagnostics as data, and the sink that collects them.

use serde::Serialize;

use crate::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Note,
    Warning,
    Error,
}

/// More source to underline in a diagnostic's own excerpt, such as an operand and its type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub span: Span,
    pub message: String,
}

/// A remark after a diagnostic. With a span it gets an excerpt of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub span: Span,
    pub message: String,
}

/// One message to the user. Messages start in lower case, have no full stop and quote 'names'.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    /// What `-Wno-NAME` calls a warning.
    pub name: Option<&'static str>,
    pub message: String,
    /// Where the caret goes, or [`Span::NONE`].
    pub span: Span,
    pub labels: Vec<Label>,
    pub notes: Vec<Note>,
}

impl Diagnostic {
    fn new(severity: Severity, span: Span, message: String) -> Self {
        Diagnostic { severity, name: None, message, span, labels: Vec::new(), notes: Vec::new() }
    }

    pub fn error(span: impl Into<Span>, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, span.into(), message.into())
    }

    /// A warning that `-Wno-NAME` turns off. Use clang's name where it has one.
    pub fn warning(name: &'static str, span: impl Into<Span>, message: impl Into<String>) -> Self {
        Diagnostic { name: Some(name), ..Self::new(Severity::Warning, span.into(), message.into()) }
    }

    /// A remark that stands alone and that `-Werror` leaves as it is.
    pub fn note(span: impl Into<Span>, message: impl Into<String>) -> Self {
        Self::new(Severity::Note, span.into(), message.into())
    }

    pub fn with_label(mut self, span: impl Into<Span>, message: impl Into<String>) -> Self {
        self.labels.push(Label { span: span.into(), message: message.into() });
        self
    }

    pub fn with_note(self, message: impl Into<String>) -> Self {
        self.with_note_at(Span::NONE, message)
    }

    pub fn with_note_at(mut self, span: impl Into<Span>, message: impl Into<String>) -> Self {
        self.notes.push(Note { span: span.into(), message: message.into() });
        self
    }

    /// Appends "; did you mean 'NAME'?" if there is a suggestion.
    pub fn with_suggestion(mut self, suggestion: Option<impl AsRef<str>>) -> Self {
        if let Some(name) = suggestion {
            self.message = format!("{}; did you mean '{}'?", self.message, name.as_ref());
        }
        self
    }
}

/// Which diagnostics are kept, and as what.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct WarningOptions {
    /// `-w`: drop all warnings.
    pub suppress: bool,
    /// `-Werror`: turn warnings into errors.
    pub as_errors: bool,
    /// `-Wno-NAME`: drop these warnings.
    pub disabled: Vec<String>,
    /// `-Werror=NAME`: turn these warnings into errors.
    pub promoted: Vec<String>,
    /// How many errors are kept. Zero keeps all.
    pub error_limit: usize,
}

impl Default for WarningOptions {
    fn default() -> Self {
        WarningOptions {
            suppress: false,
            as_errors: false,
            disabled: Vec::new(),
            promoted: Vec::new(),
            error_limit: 20,
        }
    }
}

/// A longer message is cut short. It may quote a name of any length.
const MAX_MESSAGE_BYTES: usize = 4096;
/// More warnings and notes than this help nobody, and a macro can produce millions.
const WARNING_LIMIT: usize = 1000;

/// Collects diagnostics in the order that they are reported.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics {
    options: WarningOptions,
    list: Vec<Diagnostic>,
    error_count: usize,
    warning_count: usize,
    is_stopped: bool,
}

impl Diagnostics {
    pub fn new(options: WarningOptions) -> Self {
        Diagnostics { options, ..Self::default() }
    }

    pub fn report(&mut self, mut diagnostic: Diagnostic) {
        if diagnostic.severity == Severity::Warning {
            let among = |names: &[String]| names.iter().any(|n| Some(&**n) == diagnostic.name);
            if self.options.suppress || among(&self.options.disabled) {
                return;
            }
            if self.options.as_errors || among(&self.options.promoted) {
                diagnostic.severity = Severity::Error;
            }
        }
        let was_full = self.is_full();
        match diagnostic.severity {
            Severity::Error => self.error_count += 1,
            Severity::Warning | Severity::Note => self.warning_count += 1,
        }
        let is_surplus =
            diagnostic.severity != Severity::Error && self.warning_count > WARNING_LIMIT;
        if was_full || is_surplus {
            return;
        }
        let message = &diagnostic.message;
        if message.len() > MAX_MESSAGE_BYTES {
            let kept = &message[..message.floor_char_boundary(MAX_MESSAGE_BYTES)];
            diagnostic.message = format!("{kept}...");
        }
        self.list.push(diagnostic);
        if self.is_full() {
            self.list.push(Diagnostic::note(Span::NONE, "too many errors; stopping here"));
        }
    }

    /// Reports that the program passes one of the compiler's limits, which ends the work on it.
    #[cold]
    pub fn stop_at_limit(&mut self, span: impl Into<Span>, problem: &str, limit: usize) {
        self.error(span, format!("{problem} (the limit is {limit})"));
        self.is_stopped = true;
    }

    /// Reports an error that has no labels or notes.
    pub fn error(&mut self, span: impl Into<Span>, message: impl Into<String>) {
        self.report(Diagnostic::error(span, message));
    }

    /// Reports a warning that has no labels or notes.
    pub fn warning(&mut self, name: &'static str, span: impl Into<Span>, text: impl Into<String>) {
        self.report(Diagnostic::warning(name, span, text));
    }

    pub fn has_errors(&self) -> bool {
        self.error_count > 0
    }

    /// How many errors were reported, those past the limit included.
    pub fn error_count(&self) -> usize {
        self.error_count
    }

    /// Whether a limit is reached, so that further work shows the user nothing.
    #[inline]
    pub fn is_full(&self) -> bool {
        let limit = self.options.error_limit;
        self.is_stopped || (limit != 0 && self.error_count >= limit)
    }

    pub fn as_slice(&self) -> &[Diagnostic] {
        &self.list
    }
}
