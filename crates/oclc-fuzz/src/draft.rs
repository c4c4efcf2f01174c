//! Source text that says how it may be made simpler.
//!
//! A generator writes `⟦full¦simple⟧` for a part that has a simpler form. Parts nest. Whichever
//! forms are taken, the program must either stay well defined or fail to compile.

use std::ops::Range;

const OPEN: char = '⟦';
const OR: char = '¦';
const CLOSE: char = '⟧';

/// A part that `simple`, which has no parts itself, may replace.
pub fn replaceable(full: &str, simple: &str) -> String {
    format!("{OPEN}{full}{OR}{simple}{CLOSE}")
}

/// A part that may be left out.
pub fn removable(text: &str) -> String {
    replaceable(text, "")
}

/// Whole lines that may be left out.
pub fn removable_line(text: &str) -> String {
    removable(&format!("{}\n", text.trim_end()))
}

#[derive(Clone, Debug)]
pub struct Draft(pub String);

/// Places in a draft's text.
pub struct Part {
    whole: Range<usize>,
    simple: Range<usize>,
}

impl Draft {
    /// The text with every part in its full form, indented by its braces.
    pub fn source(&self) -> String {
        let mut plain = String::new();
        for piece in self.0.split(CLOSE) {
            let full = piece.split_once(OR).map_or(piece, |(full, _)| full);
            plain.extend(full.split(OPEN));
        }

        let mut source = String::new();
        let mut depth = 0;
        for line in plain.lines() {
            let indent = depth - usize::from(line.starts_with('}'));
            source += &format!("{}{line}\n", "    ".repeat(indent));
            depth = depth + line.matches('{').count() - line.matches('}').count();
        }
        source
    }

    /// The parts that lie inside exactly `depth` others, in order.
    pub fn parts(&self, depth: usize) -> Vec<Part> {
        let (mut parts, mut starts, mut simple_start) = (Vec::new(), Vec::new(), 0);
        for (at, mark) in self.0.char_indices() {
            match mark {
                OPEN => starts.push(at),
                OR => simple_start = at + OR.len_utf8(),
                CLOSE => {
                    let start = starts.pop().expect("a part opens before it closes");
                    let part =
                        Part { whole: start..at + CLOSE.len_utf8(), simple: simple_start..at };
                    parts.extend((starts.len() == depth).then_some(part));
                }
                _ => {}
            }
        }
        parts
    }

    /// The draft with these parts, which are in order, in their simple forms.
    pub fn simplified(&self, parts: &[Part]) -> Draft {
        let mut text = self.0.clone();
        for part in parts.iter().rev() {
            text.replace_range(part.whole.clone(), &self.0[part.simple.clone()]);
        }
        Draft(text)
    }
}
