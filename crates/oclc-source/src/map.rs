//! Says what each [`Loc`] stands for.
//!
//! Every inclusion of a file takes a range of the lower half of the location space, one location
//! for each byte and one for its end. Every macro expansion takes a range of the upper half, as
//! long as the macro's body. A token that came in as a macro argument keeps its location.

use std::ops::Range;
use std::sync::Arc;

use crate::{FileId, Loc, Origin, SourceText, Span};

const FIRST_EXPANSION: u32 = 1 << 31;

#[derive(Debug)]
pub(crate) struct File {
    name: Arc<str>,
    pub(crate) text: Arc<SourceText>,
    start: u32,
    origin: Origin,
    renumberings: Vec<Renumbering>,
}

/// The effect of one `#line`.
#[derive(Debug)]
struct Renumbering {
    first_line_index: usize,
    first_line: u32,
    name: Arc<str>,
}

#[derive(Debug)]
struct Expansion {
    start: u32,
    /// Where the macro's body is written.
    body: Loc,
    /// The macro's name and arguments.
    call: Span,
    /// Where the outermost call that led to this one starts, which is in a file.
    outermost: Loc,
    /// Where the `#define` has the macro's name.
    name: Loc,
}

/// A place as the user counts: from one, in characters, and as `#line` says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position<'a> {
    pub file: &'a str,
    pub line: u32,
    pub column: u32,
}

/// One macro on the way from a file to a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MacroStep<'a> {
    pub name: &'a str,
    /// The part of the macro's definition that led to the token.
    pub span: Span,
}

/// The files and macro expansions of one compilation.
#[derive(Debug, Default)]
pub struct SourceMap {
    files: Vec<File>,
    expansions: Vec<Expansion>,
    file_bytes: u32,
    expansion_bytes: u32,
}

impl File {
    /// The name and number that `#line` gives to a saved line.
    pub(crate) fn presumed(&self, line_index: usize) -> (&Arc<str>, u32) {
        let count = self.renumberings.partition_point(|r| r.first_line_index <= line_index);
        match self.renumberings[..count].last() {
            Some(last) => {
                let lines_since = (line_index - last.first_line_index) as u32;
                (&last.name, last.first_line.saturating_add(lines_since))
            }
            None => (&self.name, line_index as u32 + 1),
        }
    }
}

/// Takes room for `bytes` and an end from one half of the location space.
fn reserve(used: &mut u32, bytes: usize) -> Option<u32> {
    let start = *used + 1;
    let end = u32::try_from(bytes).ok()?.checked_add(start)?;
    (end < FIRST_EXPANSION - 1).then(|| {
        *used = end;
        start
    })
}

impl SourceMap {
    /// Adds one inclusion of a file, unless the program's files would exceed 2 GiB.
    pub fn add_file(&mut self, name: &str, text: Arc<SourceText>, from: Origin) -> Option<FileId> {
        let start = reserve(&mut self.file_bytes, text.as_str().len())?;
        let file = File { name: name.into(), text, start, origin: from, renumberings: Vec::new() };
        self.files.push(file);
        Some(FileId(self.files.len() as u32 - 1))
    }

    /// Records that `call` expands the macro whose name and body are written at the given places.
    ///
    /// Returns the location of the expansion's first byte, unless expansions would exceed 2 GiB.
    #[inline]
    pub fn add_expansion(&mut self, name: Loc, body: Span, call: Span) -> Option<Loc> {
        let bytes = (body.end.raw() - body.start.raw()) as usize;
        let start = FIRST_EXPANSION + reserve(&mut self.expansion_bytes, bytes)?;
        let outermost = self.in_file(call.start);
        self.expansions.push(Expansion { start, body: body.start, call, outermost, name });
        Some(Loc::from_raw(start))
    }

    /// Records a `#line` that ends at `end`: the next line has the number `line`.
    pub fn renumber(&mut self, end: Loc, line: u32, name: Option<&str>) {
        let Some((id, offset)) = self.file_offset(end) else { return };
        let file = &mut self.files[id.0 as usize];
        let line_index = file.text.line_index(offset);
        let name = name.map_or_else(|| file.presumed(line_index).0.clone(), Arc::from);
        let first_line_index = line_index + 1;
        file.renumberings.push(Renumbering { first_line_index, first_line: line, name });
    }

    /// The location of a file's first byte.
    pub fn file_start(&self, file: FileId) -> Loc {
        Loc::from_raw(self.file(file).start)
    }

    pub(crate) fn file(&self, file: FileId) -> &File {
        &self.files[file.0 as usize]
    }

    /// Whether a macro's body produced this place.
    pub fn is_from_macro(&self, loc: Loc) -> bool {
        loc.raw() >= FIRST_EXPANSION
    }

    /// Whether this place is in the builtin library, not in the user's program.
    pub fn is_in_library(&self, loc: Loc) -> bool {
        self.file_offset(loc).is_some_and(|(file, _)| self.file(file).origin == Origin::Library)
    }

    fn expansion_index(&self, loc: Loc) -> Option<usize> {
        let count = || self.expansions.partition_point(|other| other.start <= loc.raw());
        self.is_from_macro(loc).then(count)?.checked_sub(1)
    }

    /// The place itself, or the outermost macro call that produced it.
    fn in_file(&self, loc: Loc) -> Loc {
        self.expansion_index(loc).map_or(loc, |index| self.expansions[index].outermost)
    }

    fn file_offset(&self, loc: Loc) -> Option<(FileId, usize)> {
        let loc = self.in_file(loc);
        let index = self.files.partition_point(|file| file.start <= loc.raw()).checked_sub(1)?;
        let file = &self.files[index];
        let offset = (loc.raw() - file.start) as usize;
        (offset <= file.text.as_str().len()).then_some((FileId(index as u32), offset))
    }

    /// The file and line of a place, or of the outermost macro call that produced it.
    ///
    /// Unlike [`position`](Self::position), this does not slow down on long lines.
    pub fn line(&self, loc: Loc) -> Option<(&str, u32)> {
        let (file, offset) = self.file_offset(loc)?;
        let file = self.file(file);
        let (name, line) = file.presumed(file.text.line_index(offset));
        Some((name, line))
    }

    /// Where a place is, or where the outermost macro call that produced it is.
    pub fn position(&self, loc: Loc) -> Option<Position<'_>> {
        let (file, offset) = self.file_offset(loc)?;
        let file = self.file(file);
        let line_index = file.text.line_index(offset);
        let (name, line) = file.presumed(line_index);
        let text = file.text.as_str();
        let before = file.text.line_range(line_index).start..text.floor_char_boundary(offset);
        let column = text[before].chars().count() as u32 + 1;
        Some(Position { file: name, line, column })
    }

    /// The text whose lines the positions in a file count. With `#line` there is none.
    pub fn numbered_text(&self, name: &str) -> Option<String> {
        let file = self.files.iter().find(|file| *file.name == *name)?;
        file.renumberings.is_empty().then(|| file.text.with_splices())
    }

    /// The places of the `#include` lines that led to a place, innermost first.
    pub fn include_trail(&self, loc: Loc) -> impl Iterator<Item = Loc> {
        let includer = |loc: Loc| match self.file(self.file_offset(loc)?.0).origin {
            Origin::Include(from) => Some(from),
            Origin::Main | Origin::Library => None,
        };
        std::iter::successors(includer(loc), move |&loc| includer(loc))
    }

    /// The part of a file that produced `span`, and the macros on the way, outermost first.
    pub fn macro_trail(&self, mut span: Span) -> (Span, Vec<MacroStep<'_>>) {
        let mut steps = Vec::new();
        loop {
            // A call is always older than its expansion, so leaving the younger of two expansions
            // brings the ends together.
            let first = self.expansion_index(span.start);
            let last = self.expansion_index(span.end);
            let Some(index) = first.max(last) else { break };
            let expansion = &self.expansions[index];
            if first == last {
                let written = |loc: Loc| expansion.body.advanced(loc.raw() - expansion.start);
                let span = Span::new(written(span.start), written(span.end));
                steps.push(MacroStep { name: self.word_at(expansion.name), span });
            }
            if first >= last {
                span.start = expansion.call.start;
            }
            if last >= first {
                span.end = expansion.call.end;
            }
        }
        steps.reverse();
        (span, steps)
    }

    fn word_at(&self, loc: Loc) -> &str {
        let Some((file, offset)) = self.file_offset(loc) else { return "" };
        let rest = &self.file(file).text.as_str()[offset..];
        let in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
        &rest[..rest.find(|c| !in_word(c)).unwrap_or(rest.len())]
    }

    /// The bytes to underline for a span of a file: its part on the line where it starts.
    pub(crate) fn excerpt(&self, span: Span) -> Option<(FileId, Range<usize>)> {
        let (id, start) = self.file_offset(span.start)?;
        let text = &self.file(id).text;
        let line = text.line_range(text.line_index(start));
        let line_end = line.start + text.as_str()[line].trim_end().len();
        let end = match self.file_offset(span.end) {
            Some((file, end)) if file == id => end.min(line_end).max(start),
            _ => start,
        };
        let boundary = |offset| text.as_str().floor_char_boundary(offset);
        Some((id, boundary(start)..boundary(end)))
    }
}
