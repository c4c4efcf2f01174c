//! Which brackets are open at a syntax error, and which statement it is in, from the tokens alone.

use oclc_preprocess::TokenKind;

use super::Repair;
use crate::stream::Stream;
use crate::terminal::Terminal;

#[derive(Clone, Copy, PartialEq)]
enum Bracket {
    /// `(` or `[`.
    Round,
    /// The `{` of an initialiser or an enum.
    List,
    /// The `{` of a struct or union.
    Members,
    Block,
}

#[derive(Clone, Copy)]
struct Open {
    bracket: Bracket,
    position: u32,
    /// Where the statement that holds the bracket starts.
    statement: u32,
}

#[derive(Clone, Default)]
pub(super) struct Nesting {
    open: Vec<Open>,
    /// Where the innermost statement, declaration or member starts.
    pub statement: u32,
}

impl Nesting {
    /// The nesting just before the token at `position`.
    pub fn at(stream: &Stream, position: u32) -> Nesting {
        let mut nesting = Nesting::default();
        (0..position).for_each(|earlier| nesting.step(stream, earlier));
        nesting
    }

    /// The position of the innermost open bracket.
    pub fn innermost(&self) -> Option<u32> {
        self.open.last().map(|open| open.position)
    }

    pub fn is_in_block(&self) -> bool {
        self.open.last().is_some_and(|open| open.bracket == Bracket::Block)
    }

    /// How many brackets are open around the innermost statement.
    fn statement_depth(&self) -> usize {
        let holds_statements =
            |open: &Open| matches!(open.bracket, Bracket::Block | Bracket::Members);
        self.open.iter().rposition(holds_statements).map_or(0, |index| index + 1)
    }

    fn step(&mut self, stream: &Stream, position: u32) {
        let statement = self.statement;
        match stream.token(position).kind {
            TokenKind::LeftParen | TokenKind::LeftBracket => {
                self.open.push(Open { bracket: Bracket::Round, position, statement });
            }
            TokenKind::RightParen | TokenKind::RightBracket => {
                self.open.pop_if(|open| open.bracket == Bracket::Round);
            }
            TokenKind::LeftBrace => {
                let bracket = self.brace_kind(stream, position);
                self.open.push(Open { bracket, position, statement });
                if bracket != Bracket::List {
                    self.statement = position + 1;
                }
            }
            TokenKind::RightBrace => {
                while self.open.pop_if(|open| open.bracket == Bracket::Round).is_some() {}
                let inner = self.open.pop().filter(|open| open.bracket != Bracket::Block);
                self.statement = inner.map_or(position + 1, |open| open.statement);
            }
            TokenKind::Semicolon if !self.is_in_for_clauses(stream) => {
                self.open.truncate(self.statement_depth());
                self.statement = position + 1;
            }
            _ => {}
        }
    }

    fn is_in_for_clauses(&self, stream: &Stream) -> bool {
        let before = self.innermost().and_then(|open| open.checked_sub(1));
        before.is_some_and(|before| stream.terminal(before) == Terminal::For)
    }

    fn brace_kind(&self, stream: &Stream, position: u32) -> Bracket {
        let back = |count| position.checked_sub(count).map(|earlier| stream.terminal(earlier));
        let keyword = if back(1) == Some(Terminal::Name) { back(2) } else { back(1) };
        match keyword {
            Some(Terminal::Record(_)) => Bracket::Members,
            Some(Terminal::Enum | Terminal::Token(TokenKind::Equal)) => Bracket::List,
            _ if self.open.last().is_some_and(|open| open.bracket == Bracket::List) => {
                Bracket::List
            }
            _ => Bracket::Block,
        }
    }

    /// Deletes the statement that holds `error`, with any blocks and `else` that belong to it.
    pub fn delete_statement(&self, stream: &Stream, error: u32) -> Repair {
        let depth = self.statement_depth();
        let mut nesting = self.clone();
        for position in error.. {
            let kind = stream.token(position).kind;
            if kind == TokenKind::End {
                break;
            }
            nesting.step(stream, position);
            if nesting.open.len() < depth {
                let positions = self.statement..position;
                return if positions.is_empty() {
                    Repair::GiveUp
                } else {
                    Repair::Delete(positions)
                };
            }
            let has_ended = nesting.statement == position + 1 && nesting.statement_depth() == depth;
            if has_ended && stream.terminal(position + 1) != Terminal::Else {
                return Repair::Delete(self.statement..position + 1);
            }
        }
        Repair::GiveUp
    }
}
