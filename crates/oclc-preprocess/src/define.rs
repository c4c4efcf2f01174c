//! Macro definitions: `#define`, and the table that holds them.

use std::rc::Rc;

use oclc_source::{Diagnostic, Origin, Span, Symbol};
use rustc_hash::FxHashMap;

use crate::dynamic::Dynamic;
use crate::state::Preprocessor;
use crate::{Token, TokenKind, predefined};

#[derive(Clone)]
pub(crate) enum Macro {
    Written(Rc<Definition>),
    Dynamic(Dynamic),
}

pub(crate) struct Definition {
    pub name: Token,
    /// `None` for an object-like macro.
    pub parameters: Option<Parameters>,
    pub body: Vec<Part>,
    pub body_span: Span,
}

#[derive(Default, PartialEq)]
pub(crate) struct Parameters {
    /// Each name with its position.
    positions: FxHashMap<Symbol, u32>,
    /// The last parameter takes all remaining arguments.
    pub is_variadic: bool,
}

/// One element of a macro's body, with its `#` and `##` worked out.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    pub token: Token,
    pub role: Role,
    /// A `##` stands before it.
    pub joins_previous: bool,
    /// It is within `__VA_OPT__(...)`, so it counts only if there are variable arguments.
    pub is_optional: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// The token itself.
    Plain,
    /// An argument with its macros replaced.
    Expanded(u32),
    /// An argument as it was written, because it is next to a `##`.
    Verbatim(u32),
    /// An argument as a string literal.
    Quoted(u32),
}

/// A name that is or was a macro.
struct Entry {
    meaning: Option<Macro>,
    is_active: bool,
}

/// The slot of a name that has not been looked for among the predefined macros.
const UNSEEN: u32 = u32::MAX;

/// The slot of a name that has never been a macro.
const PLAIN: u32 = u32::MAX - 1;

/// What each name means.
#[derive(Default)]
pub(crate) struct MacroTable {
    /// For each symbol, [`UNSEEN`], [`PLAIN`] or the index of its entry. A small snippet shares the
    /// symbols of a large program, so this must be cheap to fill.
    slots: Vec<u32>,
    entries: Vec<Entry>,
    /// What `#pragma push_macro` saved.
    pub saved: FxHashMap<Symbol, Vec<Option<Macro>>>,
}

impl MacroTable {
    #[inline]
    fn slot(&self, name: Symbol) -> u32 {
        self.slots.get(name.index()).copied().unwrap_or(UNSEEN)
    }

    #[inline]
    fn entry(&self, name: Symbol) -> Option<&Entry> {
        self.entries.get(self.slot(name) as usize)
    }

    #[inline]
    fn entry_mut(&mut self, name: Symbol) -> Option<&mut Entry> {
        let slot = self.slot(name);
        self.entries.get_mut(slot as usize)
    }

    pub fn set(&mut self, name: Symbol, meaning: Option<Macro>) {
        if let Some(entry) = self.entry_mut(name) {
            entry.meaning = meaning;
            return;
        }
        self.slots.resize(self.slots.len().max(name.index() + 1), UNSEEN);
        self.slots[name.index()] = PLAIN;
        if meaning.is_some() {
            self.slots[name.index()] = self.entries.len() as u32;
            self.entries.push(Entry { meaning, is_active: false });
        }
    }

    #[inline]
    pub fn is_active(&self, name: Symbol) -> bool {
        self.entry(name).is_some_and(|entry| entry.is_active)
    }

    #[inline]
    pub fn set_active(&mut self, name: Symbol, is_active: bool) {
        if let Some(entry) = self.entry_mut(name) {
            entry.is_active = is_active;
        }
    }
}

impl Parameters {
    pub fn count(&self) -> usize {
        self.positions.len()
    }
}

impl Definition {
    /// Whether one may be defined again as the other (C99 6.10.3).
    fn is_same_as(&self, other: &Definition) -> bool {
        let key = |(index, part): (usize, &Part)| {
            let is_spaced = index > 0 && part.token.follows_space();
            (
                part.token.kind,
                part.token.symbol,
                part.role,
                part.joins_previous,
                part.is_optional,
                is_spaced,
            )
        };
        self.parameters == other.parameters
            && self.body.iter().enumerate().map(key).eq(other.body.iter().enumerate().map(key))
    }
}

impl Preprocessor<'_> {
    #[inline]
    pub fn lookup(&mut self, name: Symbol) -> Option<&Macro> {
        if self.macros.slot(name) == UNSEEN {
            let meaning = self.predefined_macro(name);
            self.macros.set(name, meaning);
        }
        self.macros.entry(name)?.meaning.as_ref()
    }

    /// Makes a predefined macro when its name is first seen.
    #[cold]
    fn predefined_macro(&mut self, name: Symbol) -> Option<Macro> {
        let name = &self.context.names[name];
        if let Some(dynamic) = Dynamic::from_name(name) {
            return Some(Macro::Dynamic(dynamic));
        }
        let text = predefined::definition(name, &self.config)?;
        let tokens = self.lex_text("<built-in>", &text, Origin::Library);
        let (name, rest) = tokens.split_first()?;
        let definition = self.parse_definition(*name, rest).map_err(|e| self.report(*e)).ok()?;
        Some(Macro::Written(Rc::new(definition)))
    }

    /// Carries out `#define name rest`.
    pub fn define(&mut self, name: Token, rest: &[Token]) {
        let definition = match self.parse_definition(name, rest) {
            Ok(definition) => definition,
            Err(error) => return self.report(*error),
        };
        let previous = match self.lookup(name.symbol) {
            Some(Macro::Written(old)) if !old.is_same_as(&definition) => Some(old.name.span()),
            Some(Macro::Dynamic(_)) => Some(Span::NONE),
            _ => None,
        };
        if let Some(previous) = previous {
            let message = format!("'{}' macro redefined", self.text(&name));
            let mut warning = Diagnostic::warning("macro-redefined", name.span(), message);
            if previous != Span::NONE {
                warning = warning.with_note_at(previous, "the previous definition is here");
            }
            self.report(warning);
        }
        self.macros.set(name.symbol, Some(Macro::Written(Rc::new(definition))));
    }

    fn parse_definition(&mut self, name: Token, mut rest: &[Token]) -> Parsed<Definition> {
        let parameters = match rest.first() {
            Some(open) if open.kind == TokenKind::LeftParen && !open.follows_space() => {
                Some(self.parse_parameters(&mut rest)?)
            }
            _ => None,
        };
        let is_variadic = parameters.as_ref().is_some_and(|parameters| parameters.is_variadic);
        let va_opt = is_variadic.then(|| self.context.names.get("__VA_OPT__")).flatten();
        let body = parse_body(rest, parameters.as_ref(), va_opt)?;
        let ends = rest.first().zip(rest.last());
        let body_span = ends.map_or(Span::NONE, |(first, last)| first.span().to(last.span()));
        Ok(Definition { name, parameters, body, body_span })
    }

    /// Takes a parameter list, with both its parentheses, from the front of `rest`.
    fn parse_parameters(&mut self, rest: &mut &[Token]) -> Parsed<Parameters> {
        let Some(close) = rest.iter().position(|token| token.kind == TokenKind::RightParen) else {
            return fail(&rest[0], "missing ')' in macro parameter list");
        };
        let mut parameters = Parameters::default();
        let list = &rest[1..close];
        for item in list.split(|token| token.kind == TokenKind::Comma).filter(|_| !list.is_empty())
        {
            let first = item.first().unwrap_or(&rest[close]);
            if parameters.is_variadic {
                return fail(first, "'...' must be the last macro parameter");
            }
            parameters.is_variadic = item.last().is_some_and(|t| t.kind == TokenKind::Ellipsis);
            let name = match item[..item.len() - usize::from(parameters.is_variadic)] {
                [] if parameters.is_variadic => self.context.names.intern("__VA_ARGS__"),
                [name] if name.kind == TokenKind::Identifier => name.symbol,
                [_, ref second, ..] => return fail(second, "expected ',' in macro parameter list"),
                _ => return fail(first, "expected a name in macro parameter list"),
            };
            if parameters.positions.insert(name, parameters.count() as u32).is_some() {
                return fail(first, format!("duplicate macro parameter '{}'", self.text(first)));
            }
        }
        *rest = &rest[close + 1..];
        Ok(parameters)
    }
}

type Parsed<T> = Result<T, Box<Diagnostic>>;

fn fail<T>(token: &Token, message: impl Into<String>) -> Parsed<T> {
    Err(Box::new(Diagnostic::error(token.span(), message)))
}

fn parse_body(
    tokens: &[Token],
    parameters: Option<&Parameters>,
    va_opt: Option<Symbol>,
) -> Parsed<Vec<Part>> {
    let is_join = |token: &&Token| token.kind == TokenKind::HashHash;
    if let Some(join) = tokens.first().filter(is_join).or(tokens.last().filter(is_join)) {
        return fail(join, "'##' cannot be at either end of a macro's body");
    }
    let position = |token: &Token| parameters?.positions.get(&token.symbol).copied();
    let mut body = Vec::with_capacity(tokens.len());
    let mut joins_previous = false;
    let mut tokens = tokens.iter().peekable();
    // The open parentheses of a `__VA_OPT__`.
    let mut depth = 0;
    while let Some(token) = tokens.next() {
        if depth == 0 && Some(token.symbol) == va_opt {
            if tokens.next().is_none_or(|next| next.kind != TokenKind::LeftParen) {
                return fail(token, "expected '(' after '__VA_OPT__'");
            }
            depth = 1;
            continue;
        } else if depth > 0 {
            depth += usize::from(token.kind == TokenKind::LeftParen);
            depth -= usize::from(token.kind == TokenKind::RightParen);
            if depth == 0 {
                continue;
            }
        }
        let role = match (token.kind, position(token)) {
            (TokenKind::HashHash, _) => {
                joins_previous = true;
                continue;
            }
            (TokenKind::Hash, _) if parameters.is_some() => {
                match tokens.next().and_then(position) {
                    Some(index) => Role::Quoted(index),
                    None => return fail(token, "'#' is not followed by a macro parameter"),
                }
            }
            (_, Some(index)) if joins_previous || tokens.peek().is_some_and(is_join) => {
                Role::Verbatim(index)
            }
            (_, Some(index)) => Role::Expanded(index),
            (_, None) => Role::Plain,
        };
        body.push(Part { token: *token, role, joins_previous, is_optional: depth > 0 });
        joins_previous = false;
    }
    Ok(body)
}
