//! Diagnostics with their places worked out, for tools and for JSON.

use serde::Serialize;

use crate::{Color, Diagnostic, Loc, Severity, SourceMap, Span};

/// How many macros of a trail are shown at each of its ends.
const TRAIL_END_STEPS: usize = 3;

/// A range on one line. Lines and columns count from one, and columns count characters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Place {
    pub file: String,
    pub line: u32,
    pub column: u32,
    /// The column after the last character.
    pub end_column: u32,
}

/// A label, a note, or a step of a macro or include trail.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ReportNote {
    pub message: String,
    pub location: Option<Place>,
}

/// A [`Diagnostic`] that no longer needs its [`SourceMap`]. It serialises to the JSON format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Report {
    pub severity: Severity,
    pub name: Option<&'static str>,
    pub message: String,
    pub location: Option<Place>,
    pub notes: Vec<ReportNote>,
    /// The whole diagnostic as plain text, with its excerpts.
    pub rendered: String,
}

impl SourceMap {
    pub fn report(&self, diagnostic: &Diagnostic) -> Report {
        let note = |span, message| ReportNote { message, location: self.place(span) };
        let mut notes = Vec::new();
        notes.extend(diagnostic.labels.iter().map(|it| note(it.span, it.message.clone())));
        notes.extend(self.macro_notes(diagnostic.span).map(|(span, text)| note(span, text)));
        let includes = self.include_trail(diagnostic.span.start);
        notes.extend(includes.map(|loc| note(loc.into(), "included from here".into())));
        notes.extend(diagnostic.notes.iter().map(|it| note(it.span, it.message.clone())));
        Report {
            severity: diagnostic.severity,
            name: diagnostic.name,
            message: diagnostic.message.clone(),
            location: self.place(diagnostic.span),
            notes,
            rendered: self.render(std::slice::from_ref(diagnostic), Color::Plain),
        }
    }

    fn place(&self, span: Span) -> Option<Place> {
        let (file, bytes) = self.excerpt(self.macro_trail(span).0)?;
        let start: Loc = self.file_start(file).advanced(bytes.start as u32);
        let position = self.position(start)?;
        let width = self.file(file).text.as_str()[bytes].chars().count() as u32;
        Some(Place {
            file: position.file.to_owned(),
            line: position.line,
            column: position.column,
            end_column: position.column + width,
        })
    }

    /// The ends of the macro trail of `span`, without the compiler's own macros.
    pub(crate) fn macro_notes(&self, span: Span) -> impl Iterator<Item = (Span, String)> {
        let mut steps = self.macro_trail(span).1;
        steps.retain(|step| !self.is_in_library(step.span.start));
        if steps.len() > 2 * TRAIL_END_STEPS {
            steps.drain(TRAIL_END_STEPS..steps.len() - TRAIL_END_STEPS);
        }
        steps.into_iter().map(|step| (step.span, format!("expanded from macro '{}'", step.name)))
    }
}
