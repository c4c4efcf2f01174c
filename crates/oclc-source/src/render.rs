//! Diagnostics as text, through codespan-reporting.

use std::ops::Range;

use codespan_reporting::diagnostic::{self as codespan, LabelStyle};
use codespan_reporting::files::{Error, Files};
use codespan_reporting::term::{self, termcolor::Buffer};

use crate::{Diagnostic, FileId, Position, Severity, SourceMap, Span};

/// A longer line is not shown whole. A source that a C macro stringified is all on one line.
const MAX_LINE_BYTES: usize = 400;

/// How much of such a line is shown on each side of the place.
const CONTEXT_BYTES: usize = 40;

/// Whether rendered text has ANSI colour codes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Color {
    #[default]
    Plain,
    Ansi,
}

/// A file under the name that `#line` gives to one part of it.
type NamedFile<'a> = (FileId, &'a str);

struct NamedFiles<'a>(&'a SourceMap);

impl<'a> Files<'a> for NamedFiles<'a> {
    type FileId = NamedFile<'a>;
    type Name = &'a str;
    type Source = &'a str;

    fn name(&'a self, (_, name): NamedFile<'a>) -> Result<&'a str, Error> {
        Ok(name)
    }

    fn source(&'a self, (id, _): NamedFile<'a>) -> Result<&'a str, Error> {
        Ok(self.0.file(id).text.as_str())
    }

    fn line_index(&'a self, (id, _): NamedFile<'a>, offset: usize) -> Result<usize, Error> {
        Ok(self.0.file(id).text.line_index(offset))
    }

    fn line_number(&'a self, (id, _): NamedFile<'a>, index: usize) -> Result<usize, Error> {
        // `#line 0` is in use, but codespan-reporting panics on that number.
        Ok(self.0.file(id).presumed(index).1.max(1) as usize)
    }

    fn line_range(&'a self, (id, _): NamedFile<'a>, index: usize) -> Result<Range<usize>, Error> {
        Ok(self.0.file(id).text.line_range(index))
    }
}

impl SourceMap {
    /// The diagnostics with their source lines, carets, and macro and include trails.
    pub fn render(&self, diagnostics: &[Diagnostic], color: Color) -> String {
        let mut buffer = match color {
            Color::Plain => Buffer::no_color(),
            Color::Ansi => Buffer::ansi(),
        };
        let config = term::Config::default();
        let files = NamedFiles(self);
        for block in diagnostics.iter().flat_map(|diagnostic| self.blocks(diagnostic)) {
            term::emit_to_write_style(&mut buffer, &config, &files, &block)
                .expect("every label lies within its file");
        }
        String::from_utf8_lossy(buffer.as_slice()).into_owned()
    }

    /// The diagnostic itself, then one block for each note that has a place.
    fn blocks(&self, diagnostic: &Diagnostic) -> Vec<codespan::Diagnostic<NamedFile<'_>>> {
        let severity = match diagnostic.severity {
            Severity::Note => codespan::Severity::Note,
            Severity::Warning => codespan::Severity::Warning,
            Severity::Error => codespan::Severity::Error,
        };
        let mut first = self.block(severity, diagnostic.span, &diagnostic.message);
        if let Some(name) = diagnostic.name {
            first.message += &format!(" [-W{name}]");
        }
        for label in &diagnostic.labels {
            first.labels.extend(self.label(LabelStyle::Secondary, label.span, &label.message));
        }
        for (span, message) in self.macro_notes(diagnostic.span) {
            first.labels.extend(self.label(LabelStyle::Secondary, span, &message));
        }
        let includes = self.include_trail(diagnostic.span.start).filter_map(|loc| self.line(loc));
        first.notes.extend(includes.map(|(file, line)| format!("included from {file}:{line}")));
        let mut blocks = vec![first];
        for note in &diagnostic.notes {
            if note.span.start.is_none() {
                blocks[0].notes.push(note.message.clone());
            } else {
                blocks.push(self.block(codespan::Severity::Note, note.span, &note.message));
            }
        }
        blocks
    }

    fn block(
        &self,
        severity: codespan::Severity,
        span: Span,
        message: &str,
    ) -> codespan::Diagnostic<NamedFile<'_>> {
        let caret = self.label(LabelStyle::Primary, span, "");
        let part = if caret.is_none() { self.part_of_line(span) } else { None };
        let block = codespan::Diagnostic::new(severity).with_message(message);
        block.with_labels_iter(caret).with_notes_iter(part)
    }

    /// The place, the text around it and a caret, for a line that is too long to show.
    fn part_of_line(&self, span: Span) -> Option<String> {
        let span = self.macro_trail(span).0;
        let (id, Range { start: at, .. }) = self.excerpt(span)?;
        let Position { file, line, column } = self.position(span.start)?;
        let source = &self.file(id).text;
        let (text, whole) = (source.as_str(), source.line_range(source.line_index(at)));
        let start = text.floor_char_boundary(at.saturating_sub(CONTEXT_BYTES).max(whole.start));
        let end = text.floor_char_boundary((at + CONTEXT_BYTES).min(whole.end));
        let (shown, indent) =
            (text[start..end].replace('\t', " "), text[start..at].chars().count());
        Some(format!("{file}:{line}:{column}\n{}\n{:indent$}^", shown.trim_end(), ""))
    }

    fn label(
        &self,
        style: LabelStyle,
        span: Span,
        message: &str,
    ) -> Option<codespan::Label<NamedFile<'_>>> {
        let span = self.macro_trail(span).0;
        let (file, bytes) = self.excerpt(span)?;
        let (name, _) = self.line(span.start)?;
        let text = &self.file(file).text;
        let is_short = text.line_range(text.line_index(bytes.start)).len() <= MAX_LINE_BYTES;
        is_short.then(|| codespan::Label::new(style, (file, name), bytes).with_message(message))
    }
}
