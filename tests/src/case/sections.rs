//! Splits a header into sections of `key: value` entries.
//!
//! `#` starts a comment, and a backslash at the end of a line, before any comment, continues it.

use anyhow::{Context, Result, bail};

/// Everything after this line of a `.program_test` file is OpenCL C.
const SOURCE_SECTION: &str = "[program source]";

#[derive(Clone, Debug)]
pub struct Entry {
    pub line: usize,
    pub key: String,
    pub value: String,
}

#[derive(Debug, Default)]
pub struct Sections {
    pub config: Vec<Entry>,
    pub tests: Vec<Vec<Entry>>,
    /// The text of the comments, trimmed.
    pub comments: Vec<String>,
    pub inline_source: Option<String>,
}

/// Reads `header`, which starts on line `first_line` of its file.
pub fn split(header: &str, first_line: usize) -> Result<Sections> {
    let mut sections = Sections::default();
    let mut header = header;
    if let Some((before, source)) = header.split_once(&format!("\n{SOURCE_SECTION}")) {
        sections.inline_source = Some(source.to_owned());
        header = before;
    }

    let mut current = None;
    for (line, text) in logical_lines(header, first_line, &mut sections.comments) {
        match text.trim() {
            "" => {}
            "[config]" => current = Some(&mut sections.config),
            "[test]" => {
                sections.tests.push(Vec::new());
                current = sections.tests.last_mut();
            }
            text => {
                let Some((key, value)) = text.split_once(':') else {
                    bail!("line {line}: expected `key: value`, `[config]` or `[test]`");
                };
                let (key, value) = (key.trim().to_owned(), value.trim().to_owned());
                let section = current.as_mut();
                let section =
                    section.with_context(|| format!("line {line}: no section is open"))?;
                section.push(Entry { line, key, value });
            }
        }
    }
    Ok(sections)
}

/// Joins continued lines, and moves comments to `comments`.
fn logical_lines(
    header: &str,
    first_line: usize,
    comments: &mut Vec<String>,
) -> Vec<(usize, String)> {
    let mut lines: Vec<(usize, String)> = Vec::new();
    let mut continues = false;
    for (number, line) in (first_line..).zip(header.lines()) {
        let (text, comment) = line.split_once('#').unwrap_or((line, ""));
        if !comment.is_empty() {
            comments.push(comment.trim().to_owned());
        }
        let without_backslash = text.trim_end().strip_suffix('\\');
        let text = without_backslash.unwrap_or(text);
        match lines.last_mut() {
            Some((_, joined)) if continues => joined.extend([" ", text]),
            _ => lines.push((number, text.to_owned())),
        }
        continues = without_backslash.is_some();
    }
    lines
}
