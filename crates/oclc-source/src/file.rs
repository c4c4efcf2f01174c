//! The text of one file, after C's first two translation phases.

use std::sync::{Arc, OnceLock};

use crate::Loc;

/// One inclusion of a file in a [`SourceMap`](crate::SourceMap).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileId(pub(crate) u32);

/// How a file came to be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The user handed it over: the program itself, or options such as `-D`.
    Main,
    /// An `#include` at this place named it.
    Include(Loc),
    /// It is the compiler's own: a predefined macro or a part of the builtin library.
    Library,
}

/// Text in which every line ends in `\n`, trigraphs are replaced and continued lines are joined.
///
/// Locations count bytes of this text, so the lexer never meets a line splice. Line numbers still
/// count the lines of the file as it was saved.
#[derive(Debug)]
pub struct SourceText {
    text: String,
    /// The offsets at which a backslash and a newline were removed.
    splices: Vec<u32>,
    line_starts: OnceLock<Vec<u32>>,
}

impl SourceText {
    /// Reads a file as it was saved. A byte that is not UTF-8 becomes U+FFFD.
    pub fn from_bytes(bytes: &[u8]) -> Arc<Self> {
        Self::new(&encoding_rs::UTF_8.decode(bytes).0)
    }

    pub fn new(saved: &str) -> Arc<Self> {
        let mut text = String::with_capacity(saved.len());
        let mut splices = Vec::new();
        let mut rest = saved;
        while let Some(found) = memchr::memchr3(b'\\', b'\r', b'?', rest.as_bytes()) {
            text.push_str(&rest[..found]);
            let (character, length) = match &rest.as_bytes()[found..] {
                [b'\r', b'\n', ..] => ('\n', 2),
                [b'\r', ..] => ('\n', 1),
                [b'?', b'?', last, ..] => trigraph(*last).map_or(('?', 1), |meant| (meant, 3)),
                other => (char::from(other[0]), 1),
            };
            rest = &rest[found + length..];
            match (character == '\\').then(|| after_line_end(rest)).flatten() {
                Some(next_line) => {
                    splices.push(text.len() as u32);
                    rest = next_line;
                }
                None => text.push(character),
            }
        }
        text.push_str(rest);
        Arc::new(SourceText { text, splices, line_starts: OnceLock::new() })
    }

    #[inline]
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The text with its continued lines apart again.
    pub(crate) fn with_splices(&self) -> String {
        let splices = || self.splices.iter().map(|&offset| offset as usize);
        let parts = [0].into_iter().chain(splices()).zip(splices().chain([self.text.len()]));
        parts.map(|(start, end)| &self.text[start..end]).collect::<Vec<_>>().join("\\\n")
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let newlines = memchr::memchr_iter(b'\n', self.text.as_bytes());
            let mut starts = vec![0];
            starts.extend(newlines.map(|offset| offset as u32 + 1));
            starts.extend(&self.splices);
            starts.sort();
            starts
        })
    }

    /// The saved line, from zero, that holds `offset`.
    pub(crate) fn line_index(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start as usize <= offset) - 1
    }

    /// The bytes of a saved line, with its newline.
    pub(crate) fn line_range(&self, line_index: usize) -> std::ops::Range<usize> {
        let start_of = |index| self.line_starts().get(index).map(|&start| start as usize);
        let end = self.text.len();
        start_of(line_index).unwrap_or(end)..start_of(line_index + 1).unwrap_or(end)
    }
}

fn trigraph(last: u8) -> Option<char> {
    let index = b"=(/)'<!>-".iter().position(|&known| known == last)?;
    Some(char::from(b"#[\\]^{|}~"[index]))
}

/// The next line, if only blanks are left on this one. Like clang, this forgives the blanks.
fn after_line_end(text: &str) -> Option<&str> {
    let text = text.trim_start_matches([' ', '\t']);
    text.strip_prefix("\r\n").or_else(|| text.strip_prefix(['\n', '\r']))
}
