//! Turns the point where the parser stopped into a message and a repair.

use oclc_preprocess::TokenKind;
use oclc_source::{Diagnostic, SourceMap, Span, did_you_mean};

use super::{Nesting, Repair, SyntaxError};
use crate::ast::BuiltinType;
use crate::stream::{Meaning, Stream};
use crate::terminal::{COMMON_KEYWORDS, Terminal};

/// The words of the parts of OpenCL C 2.0 that oclc lacks.
const UNSUPPORTED_TYPES: [(&str, &str); 5] = [
    ("pipe", "pipes"),
    ("reserve_id_t", "pipes"),
    ("queue_t", "device-side enqueue"),
    ("ndrange_t", "device-side enqueue"),
    ("clk_event_t", "device-side enqueue"),
];

type Explanation = (Diagnostic, Repair);

struct Explainer<'a> {
    sources: &'a SourceMap,
    stream: &'a Stream<'a>,
    error: &'a SyntaxError,
    nesting: &'a Nesting,
    /// The position of the token that the parser refused.
    at: u32,
}

/// Tries the likely mistakes, from the most specific to the most general.
pub(super) fn explain(
    sources: &SourceMap,
    stream: &Stream,
    error: &SyntaxError,
    nesting: &Nesting,
) -> Explanation {
    let explainer = Explainer { sources, stream, error, nesting, at: error.position };
    explainer
        .misused_name()
        .or_else(|| explainer.unknown_type_in_expression())
        .or_else(|| explainer.unfinished_definition())
        .or_else(|| explainer.unclosed_block())
        .or_else(|| explainer.extraneous_brace())
        .or_else(|| explainer.missing_punctuation())
        .unwrap_or_else(|| explainer.with_deletion(explainer.unexpected_token()))
}

impl Explainer<'_> {
    /// The terminal `count` tokens before `position`, or the end before the first token.
    fn back(&self, position: u32, count: u32) -> Terminal {
        let earlier = position.checked_sub(count);
        earlier.map_or(Terminal::Token(TokenKind::End), |earlier| self.stream.terminal(earlier))
    }

    fn kind(&self, position: u32) -> TokenKind {
        self.stream.token(position).kind
    }

    fn error_at(&self, position: u32, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.stream.token(position).span(), message)
    }

    /// An error about something missing, which points just after the token before `position`.
    fn error_before(&self, position: u32, message: impl Into<String>) -> Diagnostic {
        let previous = self.stream.token(position.saturating_sub(1)).span();
        let written = self.sources.macro_trail(previous).0;
        Diagnostic::error(Span::at(written.end), message)
    }

    fn with_deletion(&self, diagnostic: Diagnostic) -> Explanation {
        (diagnostic, self.nesting.delete_statement(self.stream, self.at))
    }

    fn starts_line(&self, position: u32) -> bool {
        let line = |position| self.sources.line(self.stream.token(position).loc);
        position == 0 || line(position) != line(position - 1)
    }

    fn starts_specifiers(&self, position: u32) -> bool {
        use Terminal::{Enum, Modifier, Record, TypeKeyword};
        matches!(self.stream.terminal(position), Modifier(_) | TypeKeyword(_) | Record(_) | Enum)
            || self.stream.is_type_name(position)
    }

    /// A type's name where a value belongs, or another name where a type belongs.
    fn misused_name(&self) -> Option<Explanation> {
        self.error.is_at_name_class.then_some(())?;
        let name = self.stream.text(self.at);
        if self.stream.is_type_name(self.at) {
            let message = format!("unexpected type name '{name}': expected expression");
            return Some(self.with_deletion(self.error_at(self.at, message)));
        }
        use TokenKind::{Comma, Equal, LeftBracket, LeftParen, RightParen, Semicolon};
        let has_modifier = matches!(self.back(self.at, 1), Terminal::Modifier(_));
        let is_being_declared = match self.kind(self.at + 1) {
            LeftParen | LeftBracket | Equal => true,
            Semicolon | Comma | RightParen => has_modifier,
            _ => false,
        };
        if !is_being_declared {
            return Some(self.unknown_type(self.at));
        }
        let error = self.error_at(self.at, format!("expected a type before '{name}'"));
        Some(if has_modifier {
            (error, Repair::InsertWord(self.at, "int"))
        } else {
            self.with_deletion(error)
        })
    }

    /// `flaot x`, `(flaot *)` or `(flaot)x`, where the parser took the name for a value.
    fn unknown_type_in_expression(&self) -> Option<Explanation> {
        let previous = self.back(self.at, 1);
        let is_cast = previous == Terminal::Token(TokenKind::RightParen);
        let ends_pointer = previous == Terminal::Token(TokenKind::Star)
            && self.kind(self.at) == TokenKind::RightParen;
        let found = self.stream.terminal(self.at);
        let could_follow = found == Terminal::Name
            || (is_cast && found == Terminal::Literal)
            || (!is_cast && self.starts_specifiers(self.at));
        (could_follow || ends_pointer).then_some(())?;
        let before = 0..self.at - u32::from(is_cast);
        let name = before.rev().find(|&position| self.kind(position) != TokenKind::Star)?;
        let is_undeclared = self.stream.terminal(name) == Terminal::Name
            && self.stream.meaning(self.stream.token(name).symbol) == Meaning::Undeclared;
        let is_first_in_parentheses = self.back(name, 1) == Terminal::Token(TokenKind::LeftParen)
            && self.back(name, 2) != Terminal::Name;
        let is_first = is_first_in_parentheses || (name == self.nesting.statement && !is_cast);
        (is_undeclared && is_first).then(|| self.unknown_type(name))
    }

    fn unknown_type(&self, position: u32) -> Explanation {
        let name = self.stream.text(position);
        if let Some((_, family)) = UNSUPPORTED_TYPES.iter().find(|row| row.0 == name) {
            let message = format!("'{name}' is not supported: oclc does not have {family}");
            return (self.error_at(position, message), Repair::GiveUp);
        }
        let tag = (1..position).rev().find(|&earlier| {
            self.stream.text(earlier) == name
                && matches!(self.back(earlier, 1), Terminal::Record(_) | Terminal::Enum)
        });
        if let Some(keyword) = tag.map(|tag| self.stream.text(tag - 1)) {
            let message = format!("must write '{keyword} {name}' to refer to this type");
            return (self.error_at(position, message), Repair::AssumeType(position));
        }
        let words = self.stream.typedef_names().into_iter().chain(COMMON_KEYWORDS);
        let guess = did_you_mean(name, words.map(String::from).chain(BuiltinType::names()));
        let error = self.error_at(position, format!("unknown type name '{name}'"));
        let error = error.with_suggestion(guess.as_ref());
        let precedes_type = self.starts_specifiers(position + 1)
            && !matches!(self.stream.terminal(position + 1), Terminal::Modifier(_));
        let repair = match guess {
            Some(keyword) if COMMON_KEYWORDS.contains(&&*keyword) => {
                Repair::Respell(position, keyword)
            }
            _ if precedes_type => Repair::Delete(position..position + 1),
            _ => Repair::AssumeType(position),
        };
        (error, repair)
    }

    /// `struct s { ... }` with no `;`, so that it ran into the next declaration.
    fn unfinished_definition(&self) -> Option<Explanation> {
        let is_swallowed = |position| {
            matches!(self.stream.terminal(position), Terminal::Modifier(_))
                || self.stream.is_type_name(position)
        };
        let brace =
            (self.nesting.statement..self.at).rev().find(|&before| !is_swallowed(before))?;
        let is_definition = self.kind(brace) == TokenKind::RightBrace && self.error.expects(";");
        let error = self.error_before(brace + 1, "expected ';' after '}'");
        is_definition.then_some((error, Repair::Insert(brace + 1, TokenKind::Semicolon)))
    }

    /// The end of the file, or the next function, within a block.
    fn unclosed_block(&self) -> Option<Explanation> {
        let open = self.nesting.innermost().filter(|_| self.nesting.is_in_block())?;
        let starts_body = self.kind(self.at) == TokenKind::LeftBrace
            && self.back(self.at, 1) == Terminal::Token(TokenKind::RightParen)
            && self.starts_specifiers(self.nesting.statement);
        let error = if starts_body {
            self.error_at(self.at, "function definition is not allowed here")
        } else if self.kind(self.at) == TokenKind::End && self.error.expects("}") {
            self.error_at(self.at, "expected '}'")
        } else {
            return None;
        };
        let label = self.stream.token(open).span();
        Some((error.with_label(label, "this '{' is not closed"), Repair::GiveUp))
    }

    fn extraneous_brace(&self) -> Option<Explanation> {
        let is_extra =
            self.kind(self.at) == TokenKind::RightBrace && self.nesting.innermost().is_none();
        let error = self.error_at(self.at, "extraneous closing brace");
        is_extra.then_some((error, Repair::Delete(self.at..self.at + 1)))
    }

    fn missing_punctuation(&self) -> Option<Explanation> {
        use TokenKind::*;
        let wants_operand = self.error.expects("LITERAL") || self.error.expects("NAME");
        let mut candidates = [Semicolon, Colon, RightParen, RightBracket, RightBrace].into_iter();
        let missing = candidates.find(|kind| self.error.expects(kind.punctuation()))?;
        let found = self.kind(self.at);
        if wants_operand && !matches!(found, Semicolon | LeftBrace | End)
            || self.follows_keyword_name()
        {
            return None;
        }
        if missing == Semicolon {
            return Some(self.missing_semicolon());
        }
        let message = format!("expected '{}'", missing.punctuation());
        let ends_early = matches!(found, Semicolon | LeftBrace | End) || self.starts_line(self.at);
        let mut error = if ends_early && missing != RightBrace {
            self.error_before(self.at, message)
        } else {
            self.error_at(self.at, message)
        };
        if let Some(open) = self.nesting.innermost().filter(|_| missing != Colon) {
            let label = format!("to match this '{}'", self.stream.text(open));
            error = error.with_label(self.stream.token(open).span(), label);
        }
        let can_insert = matches!(found, Semicolon | LeftBrace);
        Some(if can_insert {
            (error, Repair::Insert(self.at, missing))
        } else {
            self.with_deletion(error)
        })
    }

    fn missing_semicolon(&self) -> Explanation {
        let is_closer =
            matches!(self.kind(self.at), TokenKind::RightParen | TokenKind::RightBracket);
        if is_closer && self.kind(self.at + 1) == TokenKind::Semicolon {
            let message = format!("extraneous '{}' before ';'", self.stream.text(self.at));
            return (self.error_at(self.at, message), Repair::Delete(self.at..self.at + 1));
        }
        let keyword = (self.nesting.statement..self.at).rev().find(|&position| {
            use Terminal::{Break, Continue, Goto, Return};
            matches!(self.stream.terminal(position), Break | Continue | Goto | Return)
        });
        let is_in_parentheses =
            self.nesting.innermost().is_some_and(|open| self.kind(open) == TokenKind::LeftParen);
        let place = match keyword {
            Some(keyword) => format!("after {} statement", self.stream.text(keyword)),
            None if is_in_parentheses => "in 'for' statement".into(),
            None if self.starts_specifiers(self.nesting.statement) => "after declaration".into(),
            None => "after expression".into(),
        };
        let error = self.error_before(self.at, format!("expected ';' {place}"));
        if self.starts_line(self.at) || self.kind(self.at) == TokenKind::RightBrace {
            return (error, Repair::Insert(self.at, TokenKind::Semicolon));
        }
        self.with_deletion(error)
    }

    /// `int local = 0` or `int half[2]`, where the name went into the specifiers.
    fn follows_keyword_name(&self) -> bool {
        matches!(self.back(self.at, 1), Terminal::Modifier(_) | Terminal::TypeKeyword(_))
            && self.at >= 2
            && (self.starts_specifiers(self.at - 2) || self.kind(self.at - 2) == TokenKind::Star)
            && matches!(
                self.kind(self.at),
                TokenKind::Equal | TokenKind::Comma | TokenKind::LeftBracket
            )
    }

    fn unexpected_token(&self) -> Diagnostic {
        let text = self.stream.text(self.at);
        let reserved = |position| {
            let word = self.stream.text(position);
            self.error_at(position, format!("'{word}' is a keyword and cannot be a name"))
        };
        if self.follows_keyword_name() {
            return reserved(self.at - 1);
        }
        let message = match self.stream.terminal(self.at) {
            _ if text == "^" && self.back(self.at, 1) != Terminal::Operator => {
                "blocks are not supported: oclc does not have device-side enqueue".into()
            }
            Terminal::Else => "'else' without an 'if'".into(),
            _ if self.error.expects("LITERAL") => "expected expression".into(),
            _ if self.error.expects("TYPE_KEYWORD") && self.at == self.nesting.statement => {
                "expected a declaration".into()
            }
            _ if self.error.expects("RECORD") => "expected a type".into(),
            _ if self.error.expects("NAME") && self.kind(self.at) == TokenKind::Identifier => {
                return reserved(self.at);
            }
            _ if self.error.expects("NAME") => "expected a name".into(),
            _ => match &self.error.expected[..] {
                [only] if only.starts_with('"') && self.at > 0 => {
                    let previous = self.stream.text(self.at - 1);
                    format!("expected '{}' after '{previous}'", only.trim_matches('"'))
                }
                _ if text.is_empty() => "unexpected end of file".into(),
                _ => format!("unexpected '{text}'"),
            },
        };
        self.error_at(self.at, message)
    }
}
