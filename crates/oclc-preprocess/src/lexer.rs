//! Reads a text line by line, where a line runs on through any comment in it.

use std::sync::Arc;

use logos::Logos;
use oclc_source::{Context, Interner, Loc, SourceText, Span, Symbol};

use crate::{Token, TokenKind, limits};

pub(crate) struct LineLexer {
    text: Arc<SourceText>,
    start: Loc,
    offset: usize,
}

impl LineLexer {
    pub fn new(text: Arc<SourceText>, start: Loc) -> Self {
        LineLexer { text, start, offset: 0 }
    }

    pub fn is_at_end(&self) -> bool {
        self.offset >= self.text.as_str().len()
    }

    /// Where the line that was read last ends.
    pub fn line_end(&self) -> Loc {
        self.start.advanced(self.offset.saturating_sub(1) as u32)
    }

    /// Appends the tokens of the next line, but stops just past the limit.
    pub fn read_line(&mut self, context: &mut Context, tokens: &mut Vec<Token>) {
        let mut lexer = TokenKind::lexer(&self.text.as_str()[self.offset..]);
        let line_start = self.start.advanced(self.offset as u32);
        let mut previous_end = usize::MAX;
        while let Some(kind) = lexer.next() {
            let range = lexer.span();
            let loc = line_start.advanced(range.start as u32);
            match kind.unwrap_or(TokenKind::Other) {
                TokenKind::Newline => break,
                TokenKind::OpenComment => {
                    let span = Span::new(loc, loc.advanced(2));
                    context.diagnostics.error(span, "unterminated /* comment");
                }
                kind => {
                    let symbol = symbol_of(kind, lexer.slice(), &mut context.names);
                    let mut token = Token::new(kind, symbol, loc, range.len());
                    token.set_follows_space(range.start != previous_end);
                    tokens.push(token);
                    previous_end = range.end;
                    if tokens.len() > limits::TOKENS {
                        break;
                    }
                }
            }
        }
        self.offset += lexer.span().end;
    }

    /// The word after the `#`, if the next line is a directive.
    pub fn peek_directive(&self) -> Option<&str> {
        let mut lexer = TokenKind::lexer(&self.text.as_str()[self.offset..]);
        let is_directive = lexer.next() == Some(Ok(TokenKind::Hash))
            && lexer.next() == Some(Ok(TokenKind::Identifier));
        is_directive.then(|| lexer.slice())
    }

    /// Passes over the next line without making its tokens.
    pub fn skip_line(&mut self) {
        let rest = &self.text.as_str()[self.offset..];
        let length = memchr::memchr(b'\n', rest.as_bytes()).map_or(rest.len(), |end| end + 1);
        if rest[..length].contains("/*") {
            let mut lexer = TokenKind::lexer(rest);
            lexer.find(|kind| *kind == Ok(TokenKind::Newline));
            self.offset += lexer.span().end;
        } else {
            self.offset += length;
        }
    }
}

#[inline]
pub(crate) fn symbol_of(kind: TokenKind, text: &str, names: &mut Interner) -> Symbol {
    if text.len() == kind.punctuation().len() { Symbol::EMPTY } else { names.intern(text) }
}

/// The kind of `text`, if it is exactly one token.
pub(crate) fn single_token(text: &str) -> Option<TokenKind> {
    let mut lexer = TokenKind::lexer(text);
    let kind = lexer.next()?.ok()?;
    let is_comment = matches!(kind, TokenKind::Newline | TokenKind::OpenComment);
    (lexer.span() == (0..text.len()) && !is_comment).then_some(kind)
}

/// The tokens as text, with one space wherever the source had any.
pub(crate) fn spell(tokens: &[Token], names: &Interner) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.follows_space() && !text.is_empty() {
            text.push(' ');
        }
        text.push_str(token.text(names));
    }
    text
}
