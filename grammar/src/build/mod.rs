//! The grammar's actions. They build nodes and track scopes, and know nothing of types.
//!
//! `start` and `end` are always the positions of a node's first token and of the one after its last.

mod declaration;
mod expression;
mod old_style;
mod specifier;
mod statement;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use oclc_source::{Diagnostic, Span};

use crate::aside::Asides;
use crate::ast::{Attribute, Ident, Item, TranslationUnit};
use crate::opencl::StartParser;
use crate::recover::SyntaxError;
use crate::stream::Stream;
use crate::terminal::Terminal;

pub(crate) use old_style::OldHead;
pub(crate) use specifier::NamedType;
pub(crate) use statement::ForClauses;

pub(crate) struct Builder<'t> {
    stream: &'t Stream<'t>,
    asides: Asides,
    unit: TranslationUnit,
    /// What is wrong with input that the grammar accepts.
    pub diagnostics: Vec<Diagnostic>,
}

/// Removes and returns what is filed under a range of positions.
#[inline]
fn claim<T>(asides: &mut BTreeMap<u32, Vec<T>>, positions: RangeInclusive<u32>) -> Vec<T> {
    if asides.is_empty() {
        return Vec::new();
    }
    asides.extract_if(positions, |_, _| true).flat_map(|(_, list)| list).collect()
}

impl<'t> Builder<'t> {
    pub fn new(stream: &'t Stream<'t>, asides: Asides) -> Self {
        Builder { stream, asides, unit: TranslationUnit::default(), diagnostics: Vec::new() }
    }

    /// Parses the tokens before `end`.
    pub fn parse_program(&mut self, end: u32) -> Result<TranslationUnit, SyntaxError> {
        let terminals = self.stream.terminals(None, 0..end);
        StartParser::new().parse(self, terminals).map_err(|error| SyntaxError::new(error, end))?;
        self.add_pragmas(end);
        for unclaimed in self.attributes(0..=end) {
            let name = &self.stream.names[unclaimed.name.symbol];
            let message = format!("attribute '{name}' has no effect here");
            self.diagnostics.push(Diagnostic::warning(
                "ignored-attributes",
                unclaimed.span,
                message,
            ));
        }
        Ok(std::mem::take(&mut self.unit))
    }

    #[inline]
    pub fn span(&self, start: u32, end: u32) -> Span {
        self.stream.span(start, end)
    }

    pub fn ident(&self, position: u32) -> Ident {
        let token = self.stream.token(position);
        Ident { symbol: token.symbol, span: token.span() }
    }

    fn error(&mut self, position: u32, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::error(self.stream.token(position).span(), message));
    }

    pub fn warn(&mut self, position: u32, name: &'static str, message: &str) {
        let span = self.stream.token(position).span();
        self.diagnostics.push(Diagnostic::warning(name, span, message));
    }

    /// Claims and parses the attributes that stood before any of the given tokens.
    #[inline]
    fn attributes(&mut self, positions: RangeInclusive<u32>) -> Vec<Attribute> {
        let mut attributes = Vec::new();
        for list in claim(&mut self.asides.attributes, positions) {
            let end = list.end;
            let terminals = self.stream.terminals(Some(Terminal::Attributes), list);
            match StartParser::new().parse(self, terminals) {
                Ok(parsed) => attributes.extend(parsed),
                Err(error) => {
                    let position = SyntaxError::new(error, end).position;
                    let found = self.stream.text(position);
                    self.error(position, format!("unexpected '{found}' in attribute"));
                }
            }
        }
        attributes
    }

    /// Adds the pragmas that stood before the token at `last`, or any earlier one, to the program.
    fn add_pragmas(&mut self, last: u32) {
        let pragmas = claim(&mut self.asides.pragmas, 0..=last);
        self.unit.items.extend(pragmas.into_iter().map(Item::Pragma));
    }

    pub fn add_item(&mut self, end: u32, item: Item) {
        self.add_pragmas(end - 1);
        self.unit.items.push(item);
    }
}
