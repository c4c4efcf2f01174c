//! Writes tokens as text that preprocesses to the same tokens on the same lines, for `-E`.

use std::collections::BTreeSet;

use oclc_source::{Interner, SourceMap, Symbol};
use rustc_hash::FxHashSet;

use crate::literal::quote;
use crate::{Config, MacroOption, Token, TokenKind, predefined};

/// A longer gap between lines gets a `#line` instead of blank lines.
const MAX_BLANK_LINES: u32 = 8;

struct Printer<'a> {
    sources: &'a SourceMap,
    names: &'a Interner,
    text: String,
    /// The file and number of the line that the text has reached.
    place: Option<(&'a str, u32)>,
    /// The last token on that line.
    previous: Option<&'a Token>,
}

/// The text of the tokens that [`preprocess`](crate::preprocess) made with `config`.
pub fn print(sources: &SourceMap, names: &Interner, tokens: &[Token], config: Config) -> String {
    let mut printer = Printer { sources, names, text: String::new(), place: None, previous: None };
    let mut symbols = FxHashSet::<Symbol>::default();
    let mut is_in_pragma = false;
    for token in tokens {
        match token.kind {
            TokenKind::End => {}
            TokenKind::PragmaStart => {
                printer.end_line();
                printer.move_to(token);
                printer.text.push_str("#pragma ");
                is_in_pragma = true;
            }
            TokenKind::PragmaEnd => {
                printer.end_line();
                is_in_pragma = false;
            }
            _ if is_in_pragma => printer.write(token),
            _ => {
                symbols.insert(token.symbol);
                printer.move_to(token);
                printer.write(token);
            }
        }
    }
    printer.end_line();
    // A name that the program undefined or kept from expanding must not expand the next time.
    let names = symbols.into_iter().map(|name| &names[name]);
    let macros: BTreeSet<_> = names.filter(|name| starts_as_macro(name, &config)).collect();
    macros.iter().map(|name| format!("#undef {name}\n")).collect::<String>() + &printer.text
}

fn starts_as_macro(name: &str, config: &Config) -> bool {
    let is_option = config.macro_options.iter().any(|option| match option {
        MacroOption::Define(text) => text.split(['=', '(']).next() == Some(name),
        MacroOption::Undefine(_) => false,
    });
    is_option || predefined::definition(name, config).is_some()
}

impl<'a> Printer<'a> {
    fn new_line(&mut self) {
        self.text.push('\n');
        self.place = self.place.map(|(file, line)| (file, line.saturating_add(1)));
        self.previous = None;
    }

    fn end_line(&mut self) {
        if self.previous.is_some() {
            self.new_line();
        }
    }

    fn move_to(&mut self, token: &Token) {
        let Some((file, line)) = self.sources.line(token.loc) else { return };
        match self.place.filter(|place| place.0 == file).map(|place| place.1) {
            // A call that spans lines mixes them in its replacement. That stays on one line.
            Some(current) if line <= current && self.is_in_call(token) => {}
            Some(current) if line >= current && line - current <= MAX_BLANK_LINES => {
                (current..line).for_each(|_| self.new_line());
            }
            _ => {
                self.end_line();
                self.text += &format!("#line {line} {}\n", quote(file));
                self.place = Some((file, line));
            }
        }
    }

    fn is_in_call(&self, token: &Token) -> bool {
        let is_from_macro = |token: &Token| self.sources.is_from_macro(token.loc);
        self.previous.is_some_and(|previous| is_from_macro(previous) || is_from_macro(token))
    }

    fn write(&mut self, token: &'a Token) {
        if self.previous.is_some_and(|last| token.follows_space() || could_merge(last, token)) {
            self.text.push(' ');
        }
        self.text.push_str(token.text(self.names));
        self.previous = Some(token);
    }
}

/// Whether two tokens might read as something else with no space between them.
fn could_merge(left: &Token, right: &Token) -> bool {
    use TokenKind::*;
    let stands_alone = |kind| {
        matches!(kind, LeftParen | RightParen | Comma | Semicolon | Tilde)
            || matches!(kind, LeftBracket | RightBracket | LeftBrace | RightBrace)
    };
    let is_word = |kind| matches!(kind, Identifier | Number | Char | String);
    match (left.kind, right.kind) {
        // Two question marks and a bracket are a trigraph, and digraphs merge like operators.
        (Question, Question) => true,
        (_, kind) if stands_alone(kind) => right.symbol != Symbol::EMPTY,
        (kind, _) if stands_alone(kind) => false,
        (Number, Dot | Ellipsis | Plus | Minus | PlusPlus | MinusMinus | Arrow) => true,
        (Number, PlusEqual | MinusEqual) | (Dot, Number) => true,
        (left, right) => is_word(left) == is_word(right),
    }
}
