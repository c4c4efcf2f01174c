//! Takes attributes and pragmas out of the token stream.
//!
//! They may stand almost anywhere, which would double the grammar and fill it with conflicts.
//! Instead each is filed under the position of the token that follows it, and the node that is
//! built over that position claims it. GNU keywords that mean nothing here are dropped.

use std::collections::BTreeMap;
use std::ops::Range;

use oclc_preprocess::{Token, TokenKind, attribute_name};
use oclc_source::{Context, Symbol};

use crate::ast::{Ident, PackAction, Pragma, PragmaKind};

/// What was taken out, by position.
#[derive(Default)]
pub(crate) struct Asides {
    /// Ranges of tokens, each a list such as `packed, aligned(4)` with one more token after it.
    pub attributes: BTreeMap<u32, Vec<Range<u32>>>,
    pub pragmas: BTreeMap<u32, Vec<Pragma>>,
}

pub(crate) struct Separated {
    /// The program's tokens up to its `End`, and then those of the attributes.
    pub tokens: Vec<Token>,
    /// The position of the `End`.
    pub end: u32,
    pub asides: Asides,
}

#[derive(Clone, Copy)]
enum Special {
    Attribute,
    Alignas,
    Asm,
    Typeof,
    Ignored,
}

const SPECIAL_WORDS: [(&str, Special); 14] = [
    ("__attribute__", Special::Attribute),
    ("__attribute", Special::Attribute),
    ("_Alignas", Special::Alignas),
    ("asm", Special::Asm),
    ("__asm", Special::Asm),
    ("__asm__", Special::Asm),
    ("typeof", Special::Typeof),
    ("__extension__", Special::Ignored),
    ("_Noreturn", Special::Ignored),
    ("_Nonnull", Special::Ignored),
    ("_Nullable", Special::Ignored),
    ("_Null_unspecified", Special::Ignored),
    ("__cdecl", Special::Ignored),
    ("__stdcall", Special::Ignored),
];

struct Separator<'a> {
    context: &'a mut Context,
    asides: Asides,
    attribute_tokens: Vec<Token>,
    /// How many tokens have been kept.
    position: u32,
}

/// Returns `None` after an error that would only confuse the parser.
pub(crate) fn separate(context: &mut Context, mut tokens: Vec<Token>) -> Option<Separated> {
    let interned = |&(word, special)| Some((context.names.get(word)?, special));
    let specials: Vec<(Symbol, Special)> = SPECIAL_WORDS.iter().filter_map(interned).collect();
    let mut separator =
        Separator { context, asides: Asides::default(), attribute_tokens: Vec::new(), position: 0 };
    let mut next = 0;
    while let Some(&token) = tokens.get(next) {
        let special = || specials.iter().find(|(symbol, _)| *symbol == token.symbol);
        let (length, kept) = match token.kind {
            TokenKind::PragmaStart => (separator.pragma(&tokens[next..]), None),
            TokenKind::Other => (separator.stray_character(token)?, None),
            TokenKind::Identifier => match special() {
                Some(&(_, special)) => separator.special(special, &tokens[next..])?,
                None => (1, Some(token)),
            },
            _ => (1, Some(token)),
        };
        next += length;
        if let Some(kept) = kept {
            tokens[separator.position as usize] = kept;
            separator.position += 1;
        }
    }
    let Separator { mut asides, attribute_tokens, position: count, .. } = separator;
    tokens.truncate(count as usize);
    tokens.extend(attribute_tokens);
    for range in asides.attributes.values_mut().flatten() {
        *range = range.start + count..range.end + count;
    }
    Some(Separated { tokens, end: count.checked_sub(1)?, asides })
}

/// The length of the parenthesised group that `tokens` starts with.
fn group_length(tokens: &[Token]) -> Option<usize> {
    tokens.first().filter(|first| first.kind == TokenKind::LeftParen)?;
    let mut depth = 0;
    let close = tokens.iter().position(|token| {
        depth += nesting_change(token);
        depth == 0
    });
    close.map(|close| close + 1)
}

/// Reads what is between the parentheses of a `#pragma pack`.
fn pack(operands: &[&str]) -> Result<PragmaKind, &'static str> {
    let (action, rest) = match operands {
        ["push", ",", rest @ ..] | ["push", rest @ ..] => (PackAction::Push, rest),
        ["pop", ",", rest @ ..] | ["pop", rest @ ..] => (PackAction::Pop, rest),
        rest => (PackAction::Reset, rest),
    };
    match rest {
        [] => Ok(PragmaKind::Pack(action, None)),
        [size @ ("1" | "2" | "4" | "8" | "16")] => Ok(PragmaKind::Pack(action, size.parse().ok())),
        _ => Err("expected 'push', 'pop' or a size of 1, 2, 4, 8 or 16"),
    }
}

fn nesting_change(token: &Token) -> i32 {
    i32::from(token.kind == TokenKind::LeftParen) - i32::from(token.kind == TokenKind::RightParen)
}

impl Separator<'_> {
    fn text(&self, token: &Token) -> &str {
        token.text(&self.context.names)
    }

    fn word(&mut self, place: Token, text: &str) -> Token {
        place.replaced(TokenKind::Identifier, self.context.names.intern(text))
    }

    fn stray_character(&mut self, token: Token) -> Option<usize> {
        let (message, length) = match self.text(&token).chars().next()? {
            quote @ ('\'' | '"') => (format!("missing terminating {quote} character"), None),
            other => (format!("unexpected character '{}'", other.escape_debug()), Some(1)),
        };
        self.context.diagnostics.error(token.span(), message);
        length.filter(|_| !self.context.diagnostics.is_full())
    }

    /// Returns how many tokens the construct at the start of `tokens` has, and any to keep for it.
    fn special(&mut self, special: Special, tokens: &[Token]) -> Option<(usize, Option<Token>)> {
        let (word, rest) = (tokens[0], &tokens[1..]);
        match special {
            Special::Ignored => Some((1, None)),
            // `typeof` and `asm` are not reserved, so they are keywords only where they look it.
            Special::Typeof if rest[0].kind == TokenKind::LeftParen => {
                Some((1, Some(self.word(word, "__typeof__"))))
            }
            Special::Typeof => Some((1, Some(word))),
            Special::Asm => {
                let qualifiers =
                    rest.iter().take_while(|t| t.kind == TokenKind::Identifier).count();
                if rest[qualifiers].kind != TokenKind::LeftParen {
                    return Some((1, Some(word)));
                }
                let length = self.operand_length(word, &rest[qualifiers..])?;
                Some((1 + qualifiers + length, Some(self.word(word, "__asm__"))))
            }
            Special::Alignas => {
                let length = self.operand_length(word, rest)?;
                let name = self.word(word, "aligned");
                self.add_attributes(&[&[name], &rest[..=length]].concat());
                Some((1 + length, None))
            }
            Special::Attribute => {
                let length = self.operand_length(word, rest)?;
                if group_length(&rest[1..]) == Some(length - 2) {
                    self.add_attributes(&rest[2..length - 1]);
                } else {
                    let message = "attributes need two pairs of parentheses";
                    self.context.diagnostics.error(word.span(), message);
                }
                Some((1 + length, None))
            }
        }
    }

    fn operand_length(&mut self, word: Token, tokens: &[Token]) -> Option<usize> {
        let length = group_length(tokens);
        if length.is_none() {
            let message = format!("expected '(' and a matching ')' after '{}'", self.text(&word));
            self.context.diagnostics.error(word.span(), message);
        }
        length
    }

    /// Files a list of attributes, given with one more token that marks its end.
    fn add_attributes(&mut self, tokens: &[Token]) {
        let start = self.attribute_tokens.len() as u32;
        let mut depth = 0;
        for &token in tokens {
            depth += nesting_change(&token);
            let is_name = depth == 0 && token.kind == TokenKind::Identifier;
            let name = is_name.then(|| attribute_name(self.text(&token)).to_owned());
            let token = name.map_or(token, |name| self.word(token, &name));
            self.attribute_tokens.push(token);
        }
        let end = self.attribute_tokens.len() as u32 - 1;
        self.asides.attributes.entry(self.position).or_default().push(start..end);
    }

    /// Returns how many tokens the pragma at the start of `tokens` has. Unknown ones are ignored.
    fn pragma(&mut self, tokens: &[Token]) -> usize {
        let is_end = |token: &Token| matches!(token.kind, TokenKind::PragmaEnd | TokenKind::End);
        let end = tokens.iter().position(is_end).unwrap_or(tokens.len() - 1);
        let length = end + usize::from(tokens[end].kind == TokenKind::PragmaEnd);
        // Programs often end a pragma with a semicolon.
        let words = &tokens[1..end - usize::from(tokens[end - 1].kind == TokenKind::Semicolon)];
        let texts: Vec<&str> = words.iter().map(|word| self.text(word)).collect();
        let span = tokens[0].span().to(tokens[end].span());
        let kind = match texts[..] {
            ["OPENCL", "EXTENSION", _, ":", state @ ("enable" | "disable")] => {
                let name = Ident { symbol: words[2].symbol, span: words[2].span() };
                Ok(PragmaKind::Extension { name, enable: state == "enable" })
            }
            ["OPENCL", "EXTENSION", ..] => Err("expected 'NAME : enable' or 'NAME : disable'"),
            ["OPENCL" | "STDC", "FP_CONTRACT", "ON"] => Ok(PragmaKind::FpContract(Some(true))),
            ["OPENCL" | "STDC", "FP_CONTRACT", "OFF"] => Ok(PragmaKind::FpContract(Some(false))),
            ["OPENCL" | "STDC", "FP_CONTRACT", "DEFAULT"] => Ok(PragmaKind::FpContract(None)),
            ["OPENCL" | "STDC", "FP_CONTRACT", ..] => Err("expected 'ON', 'OFF' or 'DEFAULT'"),
            ["pack", "(", ref operands @ .., ")"] => pack(operands),
            ["unroll", ..] | ["nounroll"] if self.starts_loop(&tokens[length..]) => {
                self.add_unroll_hint(words);
                return length;
            }
            ["unroll", ..] | ["nounroll"] => Err("expected a loop after it"),
            _ => return length,
        };
        match kind {
            Ok(kind) => {
                self.asides.pragmas.entry(self.position).or_default().push(Pragma { kind, span })
            }
            Err(problem) => {
                let message = format!("pragma ignored: {problem}");
                self.context.diagnostics.warning("ignored-pragmas", span, message);
            }
        }
        length
    }

    /// Whether `tokens` starts with a loop, or with another hint that may be for one.
    fn starts_loop(&self, tokens: &[Token]) -> bool {
        tokens[0].kind == TokenKind::PragmaStart
            || matches!(self.text(&tokens[0]), "for" | "while" | "do" | "__attribute__")
    }

    fn add_unroll_hint(&mut self, words: &[Token]) {
        let (first, last) = (words[0], words[words.len() - 1]);
        let mut count = words[1..].to_vec();
        if self.text(&first) == "nounroll" {
            count.push(first.replaced(TokenKind::Number, self.context.names.intern("1")));
        }
        let open = first.replaced(TokenKind::LeftParen, Symbol::EMPTY);
        let close = last.replaced(TokenKind::RightParen, Symbol::EMPTY);
        let name = self.word(first, "opencl_unroll_hint");
        self.add_attributes(&[&[name, open], &count[..], &[close, close]].concat());
    }
}
