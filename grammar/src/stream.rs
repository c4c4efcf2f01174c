//! The tokens as the parser sees them, and the scopes that tell typedef names from other names.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use oclc_preprocess::{Token, TokenKind};
use oclc_source::{Interner, Span, Symbol};

use crate::ast::BuiltinType;
use crate::terminal::Terminal;

/// What an identifier means at the point that the parser has reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    Keyword(Terminal),
    BuiltinType(BuiltinType),
    Typedef,
    Variable,
    Undeclared,
}

/// A declaration in an open scope.
struct Shadowing {
    position: u32,
    name: Symbol,
    previous: Meaning,
}

/// The parser's input and its actions both use this, so it changes through shared references.
pub(crate) struct Stream<'t> {
    pub tokens: &'t [Token],
    pub names: &'t Interner,
    /// Indexed by symbol, and filled in as each is first met.
    meanings: Vec<Cell<Option<Meaning>>>,
    declarations: RefCell<Vec<Shadowing>>,
}

impl<'t> Stream<'t> {
    pub fn new(tokens: &'t [Token], names: &'t Interner, type_names: &[Symbol]) -> Self {
        let symbols = tokens.iter().map(|token| token.symbol).chain(type_names.iter().copied());
        let meanings = vec![Cell::new(None); symbols.max().map_or(0, |last| last.index() + 1)];
        for name in type_names {
            meanings[name.index()].set(Some(Meaning::Typedef));
        }
        Stream { tokens, names, meanings, declarations: RefCell::default() }
    }

    #[inline]
    pub fn token(&self, position: u32) -> &'t Token {
        &self.tokens[position as usize]
    }

    pub fn text(&self, position: u32) -> &'t str {
        self.token(position).text(self.names)
    }

    /// The span of the tokens from `start` up to `end`, of which there is at least one.
    #[inline]
    pub fn span(&self, start: u32, end: u32) -> Span {
        self.token(start).span().to(self.token(end - 1).span())
    }

    #[inline]
    pub fn meaning(&self, name: Symbol) -> Meaning {
        self.meanings[name.index()].get().unwrap_or_else(|| self.first_meaning(name))
    }

    fn first_meaning(&self, name: Symbol) -> Meaning {
        let word = &self.names[name];
        let builtin = || BuiltinType::from_name(word).map(Meaning::BuiltinType);
        let meaning = Terminal::of_keyword(word).map(Meaning::Keyword).or_else(builtin);
        let meaning = meaning.unwrap_or(Meaning::Undeclared);
        self.meanings[name.index()].set(Some(meaning));
        meaning
    }

    pub fn is_type_name(&self, position: u32) -> bool {
        let token = self.token(position);
        token.kind == TokenKind::Identifier
            && matches!(self.meaning(token.symbol), Meaning::BuiltinType(_) | Meaning::Typedef)
    }

    #[inline]
    fn class_of_name(&self, position: u32) -> Terminal {
        use TokenKind::{Comma, Equal, LeftBracket, LeftParen, RightParen, Semicolon};
        match self.token(position + 1).kind {
            _ if self.is_type_name(position) => Terminal::IsType,
            LeftParen | LeftBracket | Equal | Semicolon | Comma | RightParen => {
                Terminal::IsDeclarable
            }
            _ => Terminal::IsVariable,
        }
    }

    #[inline]
    pub fn terminal(&self, position: u32) -> Terminal {
        let token = self.token(position);
        if token.kind != TokenKind::Identifier {
            return Terminal::of_kind(token.kind);
        }
        match self.meaning(token.symbol) {
            Meaning::Keyword(terminal) => terminal,
            _ => Terminal::Name,
        }
    }

    pub fn declare(&self, position: u32, name: Symbol, meaning: Meaning) {
        let previous = self.meaning(name);
        self.declarations.borrow_mut().push(Shadowing { position, name, previous });
        self.meanings[name.index()].set(Some(meaning));
    }

    /// Ends the scope that began at `start`. Going by position, a scope needs no opening action.
    pub fn close_scope(&self, start: u32) {
        let mut declarations = self.declarations.borrow_mut();
        while let Some(hidden) = declarations.pop_if(|last| last.position >= start) {
            self.meanings[hidden.name.index()].set(Some(hidden.previous));
        }
    }

    /// The typedef names that the program has declared in the open scopes.
    pub fn typedef_names(&self) -> Vec<&'t str> {
        let declarations = self.declarations.borrow();
        let names = declarations.iter().map(|declaration| declaration.name);
        let typedefs = names.filter(|&name| self.meaning(name) == Meaning::Typedef);
        typedefs.map(|name| &self.names[name]).collect()
    }

    /// The parser's input for a range of tokens, after `first` if there is one.
    pub fn terminals(&self, first: Option<Terminal>, positions: Range<u32>) -> Terminals<'_> {
        Terminals { stream: self, first, positions, unclassified: None }
    }
}

pub(crate) struct Terminals<'t> {
    stream: &'t Stream<'t>,
    first: Option<Terminal>,
    positions: Range<u32>,
    /// The position of a name whose class is the next terminal.
    unclassified: Option<u32>,
}

impl Iterator for Terminals<'_> {
    type Item = (u32, Terminal, u32);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if let Some(position) = self.unclassified.take() {
            return Some((position, self.stream.class_of_name(position), position + 1));
        }
        if let Some(first) = self.first.take() {
            return Some((self.positions.start, first, self.positions.start));
        }
        let position = self.positions.next()?;
        let terminal = self.stream.terminal(position);
        if terminal == Terminal::Name {
            self.unclassified = Some(position);
        }
        Some((position, terminal, position + 1))
    }
}
