//! Finds several syntax errors in one run.
//!
//! At an error the tokens are repaired as the user probably meant them, or the statement is
//! deleted, and the parse starts again. That keeps recovery out of the grammar and costs a correct
//! program nothing. The number of attempts is bounded.

mod explain;
mod nesting;

use std::convert::Infallible;
use std::ops::Range;

use lalrpop_util::ParseError;
use oclc_preprocess::{Token, TokenKind};
use oclc_source::{Context, Diagnostic, Severity, Symbol};
use rustc_hash::FxHashSet;

use crate::aside::Separated;
use crate::ast::TranslationUnit;
use crate::build::Builder;
use crate::stream::Stream;
use crate::terminal::Terminal;
use nesting::Nesting;

const MAX_ATTEMPTS: usize = 30;

/// A large program gets fewer attempts, so that they parse about this many tokens in all.
const MAX_REPARSED_TOKENS: usize = 20_000_000;

/// Where the parser stopped.
pub(crate) struct SyntaxError {
    pub position: u32,
    /// The parser took the name at `position`, and stopped at its being a type or not.
    is_at_name_class: bool,
    /// The terminals that could have come next, as the grammar spells them.
    expected: Vec<String>,
}

impl SyntaxError {
    pub fn new(error: ParseError<u32, Terminal, Infallible>, end: u32) -> Self {
        let (position, found, expected) = match error {
            ParseError::UnrecognizedToken { token, expected } => (token.0, Some(token.1), expected),
            ParseError::UnrecognizedEof { expected, .. } => (end, None, expected),
            ParseError::ExtraToken { token } => (token.0, Some(token.1), Vec::new()),
            ParseError::InvalidToken { location } => (location, None, Vec::new()),
        };
        let is_at_name_class =
            matches!(found, Some(Terminal::IsType | Terminal::IsVariable | Terminal::IsDeclarable));
        SyntaxError { position, is_at_name_class, expected }
    }

    /// Whether a repair that ends at `position` is to blame: the parser did not get past it, or did
    /// not come out ready for a new statement.
    fn follows_from_repair(&self, position: u32) -> bool {
        self.position < position || (self.position == position && !self.expects("static_assert"))
    }

    fn expects(&self, terminal: &str) -> bool {
        self.expected.iter().any(|expected| expected.trim_matches('"') == terminal)
    }
}

enum Repair {
    /// Put a punctuator before the token at a position.
    Insert(u32, TokenKind),
    /// Put a word before the token at a position.
    InsertWord(u32, &'static str),
    /// Change the word at a position.
    Respell(u32, String),
    Delete(Range<u32>),
    /// Take the name at a position for a type, wherever it occurs.
    AssumeType(u32),
    GiveUp,
}

pub(crate) fn parse_and_repair(
    context: &mut Context,
    input: Separated,
    mut type_names: Vec<Symbol>,
) -> Option<TranslationUnit> {
    let Separated { mut tokens, mut end, mut asides } = input;
    let mut reported = FxHashSet::default();
    let mut has_errors = false;
    let mut repaired_to = None;
    for _ in 0..(MAX_REPARSED_TOKENS / tokens.len()).clamp(1, MAX_ATTEMPTS) {
        let stream = Stream::new(&tokens, &context.names, &type_names);
        // Repairs move the tokens, but after one the tree is not kept and needs no asides.
        let mut builder = Builder::new(&stream, std::mem::take(&mut asides));
        let outcome = builder.parse_program(end);
        let mut report = |diagnostic: Diagnostic| {
            has_errors |= diagnostic.severity == Severity::Error;
            if reported.insert((diagnostic.span, diagnostic.message.clone())) {
                context.diagnostics.report(diagnostic);
            }
        };
        builder.diagnostics.into_iter().for_each(&mut report);
        let error = match outcome {
            Ok(unit) => return (!has_errors).then_some(unit),
            Err(error) => error,
        };
        let nesting = Nesting::at(&stream, error.position);
        let repair = if repaired_to.is_some_and(|position| error.follows_from_repair(position)) {
            nesting.delete_statement(&stream, error.position)
        } else {
            let (diagnostic, repair) =
                explain::explain(&context.sources, &stream, &error, &nesting);
            report(diagnostic);
            repair
        };
        if context.diagnostics.is_full() {
            break;
        }
        tokens.truncate(end as usize + 1);
        repaired_to = Some(apply(repair, context, &mut tokens, &mut type_names)?);
        end = tokens.len() as u32 - 1;
    }
    None
}

/// Returns the position of the first token after the repair.
fn apply(
    repair: Repair,
    context: &mut Context,
    tokens: &mut Vec<Token>,
    type_names: &mut Vec<Symbol>,
) -> Option<u32> {
    let mut insert = |position: u32, kind, symbol| {
        let neighbour = tokens[position.saturating_sub(1) as usize];
        tokens.insert(position as usize, neighbour.replaced(kind, symbol));
        Some(position + 1)
    };
    match repair {
        Repair::Insert(position, kind) => insert(position, kind, Symbol::EMPTY),
        Repair::InsertWord(position, word) => {
            insert(position, TokenKind::Identifier, context.names.intern(word))
        }
        Repair::Respell(position, word) => {
            tokens[position as usize].symbol = context.names.intern(&word);
            Some(position + 1)
        }
        Repair::Delete(positions) => {
            tokens.drain(positions.start as usize..positions.end as usize);
            Some(positions.start)
        }
        Repair::AssumeType(position) => {
            type_names.push(tokens[position as usize].symbol);
            Some(position + 1)
        }
        Repair::GiveUp => None,
    }
}
