//! Preprocessing tokens.

use logos::{FilterResult, Lexer, Logos};
use oclc_source::{Interner, Loc, Span, Symbol};

/// Declares [`TokenKind`] with the given punctuators, each with its spelling and any digraph.
macro_rules! token_kinds {
    ($($name:ident $text:tt $(| $digraph:tt)?,)*) => {
        /// What a token is. Keywords are identifiers until the parser looks at them.
        #[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
        #[logos(skip r"[ \t\x0B\x0C\x1A\u{A0}\u{2000}-\u{200B}\u{3000}\u{FEFF}]+")]
        #[logos(subpattern letter = r"[a-zA-Z_$\u{B5}\u{C0}-\u{1FFF}\u{3040}-\u{D7FF}]")]
        pub enum TokenKind {
            #[regex(r"(?&letter)((?&letter)|[0-9])*")]
            Identifier,
            /// A preprocessing number, which need not be a valid constant.
            #[regex(r"\.?[0-9]([0-9a-zA-Z_.]|[eEpP][+-])*")]
            Number,
            #[regex(r"L?'([^'\\\n]|\\[^\n])*'")]
            Char,
            #[regex(r#""([^"\\\n]|\\[^\n])*""#)]
            String,
            $(#[token($text)] $(#[token($digraph)])? $name,)*
            /// Only the lexer sees this.
            #[token("\n")]
            #[token("//", line_comment)]
            Newline,
            /// A `/*` that is never closed. Only the lexer sees this.
            #[token("/*", block_comment)]
            OpenComment,
            /// A character that starts no other token, such as `@`, or a quote that is not closed
            /// with the rest of its line.
            #[regex(r"'([^'\\\n]|\\[^\n])*")]
            #[regex(r#""([^"\\\n]|\\[^\n])*"#)]
            #[regex(r"[^\n]", priority = 0)]
            Other,
            /// `#pragma` or `_Pragma`. Its words follow, and then a `PragmaEnd`.
            PragmaStart,
            PragmaEnd,
            /// The end of the program, or of a list that is expanded on its own.
            End,
        }

        impl TokenKind {
            /// The usual spelling of a punctuator, and nothing for other kinds.
            pub fn punctuation(self) -> &'static str {
                match self {
                    $(TokenKind::$name => $text,)*
                    _ => "",
                }
            }
        }
    };
}

token_kinds! {
    LeftParen "(",
    RightParen ")",
    LeftBracket "[" | "<:",
    RightBracket "]" | ":>",
    LeftBrace "{" | "<%",
    RightBrace "}" | "%>",
    Hash "#" | "%:",
    HashHash "##" | "%:%:",
    Dot ".",
    Ellipsis "...",
    Arrow "->",
    Comma ",",
    Semicolon ";",
    Colon ":",
    Question "?",
    PlusPlus "++",
    MinusMinus "--",
    Plus "+",
    Minus "-",
    Star "*",
    Slash "/",
    Percent "%",
    Amp "&",
    Pipe "|",
    Caret "^",
    Tilde "~",
    Bang "!",
    ShiftLeft "<<",
    ShiftRight ">>",
    Less "<",
    Greater ">",
    LessEqual "<=",
    GreaterEqual ">=",
    EqualEqual "==",
    BangEqual "!=",
    AmpAmp "&&",
    PipePipe "||",
    Equal "=",
    PlusEqual "+=",
    MinusEqual "-=",
    StarEqual "*=",
    SlashEqual "/=",
    PercentEqual "%=",
    AmpEqual "&=",
    PipeEqual "|=",
    CaretEqual "^=",
    ShiftLeftEqual "<<=",
    ShiftRightEqual ">>=",
}

/// Makes the comment a part of the newline that ends it.
fn line_comment(lexer: &mut Lexer<TokenKind>) {
    let rest = lexer.remainder().as_bytes();
    lexer.bump(memchr::memchr(b'\n', rest).map_or(rest.len(), |newline| newline + 1));
}

fn block_comment(lexer: &mut Lexer<TokenKind>) -> FilterResult<(), ()> {
    let rest = lexer.remainder().as_bytes();
    let close = memchr::memchr_iter(b'/', rest).find(|&at| at > 0 && rest[at - 1] == b'*');
    lexer.bump(close.map_or(rest.len(), |slash| slash + 1));
    if close.is_some() { FilterResult::Skip } else { FilterResult::Emit(()) }
}

impl TokenKind {
    /// How tightly a binary operator binds, from 1 for `||` to 10 for `*`.
    pub fn precedence(self) -> Option<u8> {
        use TokenKind::*;
        Some(match self {
            Star | Slash | Percent => 10,
            Plus | Minus => 9,
            ShiftLeft | ShiftRight => 8,
            Less | Greater | LessEqual | GreaterEqual => 7,
            EqualEqual | BangEqual => 6,
            Amp => 5,
            Caret => 4,
            Pipe => 3,
            AmpAmp => 2,
            PipePipe => 1,
            _ => return None,
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    flags: u8,
    /// How much to underline. A token made by `#` or `##` borrows the place of another.
    bytes: u16,
    /// The spelling, or [`Symbol::EMPTY`] for a punctuator that is spelt as usual.
    pub symbol: Symbol,
    pub loc: Loc,
}

const AFTER_SPACE: u8 = 1;
const INERT: u8 = 2;
const LONG: u8 = 4;
const MAX_SHORT_BYTES: usize = 32;

impl Token {
    #[inline]
    pub fn new(kind: TokenKind, symbol: Symbol, loc: Loc, bytes: usize) -> Token {
        Token { kind, flags: 0, bytes: bytes.try_into().unwrap_or(u16::MAX), symbol, loc }
            .spelt_in(bytes)
    }

    /// Notes how long the token's text is.
    #[inline]
    pub(crate) fn spelt_in(self, bytes: usize) -> Token {
        Token { flags: self.flags | if bytes > MAX_SHORT_BYTES { LONG } else { 0 }, ..self }
    }

    #[inline]
    pub(crate) fn is_long(&self) -> bool {
        self.flags & LONG != 0
    }

    /// A token with no text.
    pub fn marker(kind: TokenKind, loc: Loc) -> Token {
        Token::new(kind, Symbol::EMPTY, loc, 0)
    }

    /// Another token in this one's place.
    pub fn replaced(self, kind: TokenKind, symbol: Symbol) -> Token {
        Token { kind, symbol, flags: self.flags & AFTER_SPACE, ..self }
    }

    #[inline]
    pub fn span(&self) -> Span {
        Span::new(self.loc, self.loc.advanced(self.bytes.into()))
    }

    #[inline]
    pub fn text<'a>(&self, names: &'a Interner) -> &'a str {
        if self.symbol == Symbol::EMPTY { self.kind.punctuation() } else { &names[self.symbol] }
    }

    #[inline]
    pub(crate) fn follows_space(&self) -> bool {
        self.flags & AFTER_SPACE != 0
    }

    #[inline]
    pub(crate) fn set_follows_space(&mut self, follows: bool) {
        self.flags = (self.flags & !AFTER_SPACE) | if follows { AFTER_SPACE } else { 0 };
    }

    /// Whether this is an identifier that may still be replaced, should it name a macro.
    #[inline]
    pub(crate) fn is_replaceable(&self) -> bool {
        self.kind == TokenKind::Identifier && self.flags & INERT == 0
    }

    /// Keeps the token from ever being replaced (C99 6.10.3.4).
    #[inline]
    pub(crate) fn make_inert(&mut self) {
        self.flags |= INERT;
    }
}
