//! Macro replacement (C99 6.10.3).
//!
//! A call's replacement goes on the pending stack, and its macro is *active* until all of that has
//! been read. An identifier that is read while its macro is active becomes inert for good, which
//! is what ends recursion. To expand an argument on its own, it goes on the stack above an `End`.

use std::ops::Range;

use oclc_source::{Diagnostic, Span};
use smallvec::SmallVec;

use crate::define::{Definition, Macro, Parameters, Role};
use crate::lexer::{single_token, symbol_of};
use crate::state::{ActiveMacro, Preprocessor};
use crate::{Token, TokenKind};

/// What the record of an expansion costs.
const EXPANSION_STEPS: usize = 2;
/// How much of a long token costs as much as a short token.
const BYTES_PER_STEP: usize = 8;

/// An argument's tokens, as ranges of the scratch stack.
struct Argument {
    written: Range<usize>,
    expanded: Option<Range<usize>>,
}

type Arguments = SmallVec<[Argument; 8]>;

impl Preprocessor<'_> {
    /// The next token that is not replaced.
    #[inline]
    pub fn next_expanded(&mut self) -> Token {
        loop {
            let mut token = self.next_raw();
            if token.is_long() {
                self.spend(self.text(&token).len() / BYTES_PER_STEP, token.span());
            }
            if !token.is_replaceable() {
                return token;
            }
            let Some(meaning) = self.lookup(token.symbol).cloned() else { return token };
            if self.macros.is_active(token.symbol) {
                token.make_inert();
                return token;
            }
            if !self.replace(token, meaning) {
                return token;
            }
        }
    }

    /// Puts a list on the pending stack, to be read on its own up to an `End` placed at `end`.
    pub fn push_list(&mut self, tokens: &[Token], end: Span) {
        self.pending.push(Token::marker(TokenKind::End, end.end));
        self.pending.extend(tokens.iter().rev());
    }

    /// The operands of a directive with their macros replaced.
    pub fn expand_list(&mut self, tokens: &[Token]) -> Vec<Token> {
        self.push_list(tokens, Span::NONE);
        let stream = std::iter::repeat_with(|| self.next_expanded());
        stream.take_while(|token| token.kind != TokenKind::End).collect()
    }

    /// Replaces the call that starts with `name`. Returns false if there is no call after all.
    fn replace(&mut self, name: Token, meaning: Macro) -> bool {
        let definition = match meaning {
            Macro::Written(definition) => definition,
            Macro::Dynamic(dynamic) => {
                self.nested(name.span(), |this| this.replace_dynamic(name, dynamic));
                return true;
            }
        };
        let scratch_floor = self.scratch.len();
        let mut arguments = Arguments::new();
        let call = match &definition.parameters {
            None => Some(name.span()),
            Some(_) if self.next_raw_if(TokenKind::LeftParen).is_none() => return false,
            Some(parameters) => self.read_arguments(name, &definition, parameters, &mut arguments),
        };
        if let Some(call) = call {
            self.expand_arguments(&definition, &mut arguments, call);
            let start = self.scratch.len();
            self.substitute(&definition, &arguments, call);
            self.spend(self.scratch.len() - start + EXPANSION_STEPS, call);
            self.push_replacement(name, start);
        }
        self.scratch.truncate(scratch_floor);
        true
    }

    /// Moves the scratch stack from `start` up to the pending stack.
    fn push_replacement(&mut self, name: Token, start: usize) {
        if self.stopped {
            return;
        }
        let floor = self.pending.len();
        self.pending.extend(self.scratch[start..].iter().rev());
        let is_empty = self.pending.len() == floor;
        if let Some(next) = self.pending.last_mut() {
            next.set_follows_space(name.follows_space() || (is_empty && next.follows_space()));
        }
        self.active.push(ActiveMacro { name: name.symbol, floor });
        self.macros.set_active(name.symbol, true);
    }

    /// Reads from after a call's `(` to its `)`, and returns the span of a valid call.
    fn read_arguments(
        &mut self,
        name: Token,
        definition: &Definition,
        parameters: &Parameters,
        arguments: &mut Arguments,
    ) -> Option<Span> {
        let first = self.scratch.len();
        let mut start = first;
        let mut depth = 0usize;
        let close = loop {
            let mut token = self.next_raw();
            let takes_commas = parameters.is_variadic && arguments.len() + 1 == parameters.count();
            match token.kind {
                TokenKind::End => {
                    self.pending.push(token);
                    self.report_call(name, definition, "unterminated call of");
                    return None;
                }
                TokenKind::RightParen if depth == 0 => break token,
                TokenKind::Comma if depth == 0 && !takes_commas => {
                    arguments.push(Argument { written: start..self.scratch.len(), expanded: None });
                    start = self.scratch.len();
                    continue;
                }
                TokenKind::LeftParen => depth += 1,
                TokenKind::RightParen => depth -= 1,
                TokenKind::Identifier if self.macros.is_active(token.symbol) => token.make_inert(),
                _ => {}
            }
            self.scratch.push(token);
        };
        let end = self.scratch.len();
        self.spend(end - first, name.span());
        if parameters.count() > 0 || start < end || !arguments.is_empty() {
            arguments.push(Argument { written: start..end, expanded: None });
        }
        if parameters.is_variadic && arguments.len() + 1 == parameters.count() {
            arguments.push(Argument { written: end..end, expanded: None });
        }
        if arguments.len() != parameters.count() {
            let problem = if arguments.len() < parameters.count() { "few" } else { "many" };
            self.report_call(name, definition, &format!("too {problem} arguments in call of"));
            // The name stands in for the call, so that the parser finds no second error.
            let mut stand_in = name;
            stand_in.make_inert();
            self.pending.push(stand_in);
            return None;
        }
        Some(name.span().to(close.span()))
    }

    #[cold]
    fn report_call(&mut self, name: Token, definition: &Definition, problem: &str) {
        let error =
            Diagnostic::error(name.span(), format!("{problem} macro '{}'", self.text(&name)));
        self.report(error.with_note_at(definition.name.span(), "the macro is defined here"));
    }

    /// Expands, once each, the arguments that the body uses in that form.
    fn expand_arguments(&mut self, definition: &Definition, arguments: &mut Arguments, call: Span) {
        for part in &definition.body {
            let used =
                if let Role::Expanded(index) = part.role { Some(index as usize) } else { None };
            let tested = part.is_optional.then(|| arguments.len() - 1);
            for index in used.into_iter().chain(tested) {
                let argument = &mut arguments[index];
                if argument.expanded.is_none() {
                    argument.expanded = Some(self.expand_argument(argument.written.clone(), call));
                }
            }
        }
    }

    fn expand_argument(&mut self, written: Range<usize>, call: Span) -> Range<usize> {
        let has_macro = written.clone().any(|index| {
            let token = self.scratch[index];
            token.is_replaceable() && self.lookup(token.symbol).is_some()
        });
        if !has_macro || self.stopped {
            return written;
        }
        let start = self.scratch.len();
        self.nested(call, |this| {
            this.pending.push(Token::marker(TokenKind::End, call.end));
            this.pending.extend(this.scratch[written].iter().rev());
            loop {
                let token = this.next_expanded();
                if token.kind == TokenKind::End {
                    break;
                }
                this.scratch.push(token);
            }
        });
        start..self.scratch.len()
    }

    /// Appends the body, with the arguments in their places, to the scratch stack.
    fn substitute(&mut self, definition: &Definition, arguments: &Arguments, call: Span) {
        let body = definition.body_span;
        let Some(base) = self.context.sources.add_expansion(definition.name.loc, body, call) else {
            return self.stop(Diagnostic::error(call, "the program's macros expand to over 2 GiB"));
        };
        // Where the run of parts that `##` joins begins. An empty run has nothing to join to.
        let mut run_start = self.scratch.len();
        let last = arguments.last().and_then(|last| last.expanded.as_ref());
        let lacks_variadic = last.is_some_and(Range::is_empty);
        for part in &definition.body {
            let start = self.scratch.len();
            let mut token = part.token;
            token.loc = base.advanced(token.loc.raw() - body.start.raw());
            match part.role {
                _ if part.is_optional && lacks_variadic => {}
                Role::Plain => self.scratch.push(token),
                Role::Quoted(index) => {
                    let literal = self.stringize(token, arguments[index as usize].written.clone());
                    self.scratch.push(literal);
                }
                Role::Verbatim(index) => {
                    self.copy_argument(token, arguments[index as usize].written.clone());
                }
                Role::Expanded(index) => {
                    let expanded = arguments[index as usize].expanded.clone();
                    self.copy_argument(token, expanded.expect("used arguments are expanded"));
                }
            }
            if self.stopped {
                return;
            } else if !part.joins_previous {
                run_start = start;
            } else if run_start < start {
                let is_variadic = definition.parameters.as_ref().is_some_and(|parameters| {
                    parameters.is_variadic
                        && part.role == Role::Verbatim(arguments.len() as u32 - 1)
                });
                self.join(start, is_variadic);
            }
        }
    }

    #[inline]
    fn copy_argument(&mut self, parameter: Token, tokens: Range<usize>) {
        let start = self.scratch.len();
        // A body can use a large argument many times, so this cannot wait for the call's end.
        self.spend(tokens.len(), parameter.span());
        self.scratch.extend_from_within(tokens);
        if let Some(first) = self.scratch.get_mut(start) {
            first.set_follows_space(parameter.follows_space());
        }
    }

    /// Applies a `##` whose right operand, which may be empty, begins at `right`.
    fn join(&mut self, right: usize, right_is_variadic: bool) {
        let left = self.scratch[right - 1];
        if right_is_variadic && left.kind == TokenKind::Comma {
            // GNU's `, ## __VA_ARGS__` drops the comma before no arguments, and joins nothing.
            if right == self.scratch.len() {
                self.scratch.pop();
            }
            return;
        }
        let Some(second) = self.scratch.get(right) else { return };
        let text = [self.text(&left), self.text(second)].concat();
        self.spend(text.len(), left.span());
        let Some(kind) = single_token(&text) else {
            return self.error(left.span(), format!("pasting formed '{text}', an invalid token"));
        };
        let symbol = symbol_of(kind, &text, &mut self.context.names);
        self.scratch[right - 1] = left.replaced(kind, symbol).spelt_in(text.len());
        self.scratch.remove(right);
    }

    fn stringize(&mut self, hash: Token, argument: Range<usize>) -> Token {
        let mut text = String::from('"');
        for (index, token) in self.scratch[argument].iter().enumerate() {
            if index > 0 && token.follows_space() {
                text.push(' ');
            }
            let is_literal = matches!(token.kind, TokenKind::String | TokenKind::Char);
            for character in self.text(token).chars() {
                if character == '"' || (is_literal && character == '\\') {
                    text.push('\\');
                }
                text.push(character);
            }
            if text.len() > crate::limits::STEPS {
                break;
            }
        }
        text.push('"');
        self.spend(text.len(), hash.span());
        hash.replaced(TokenKind::String, self.context.names.intern(&text)).spelt_in(text.len())
    }
}
