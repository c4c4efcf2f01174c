//! Carries out directives, and skips the groups that conditionals leave out.

use oclc_source::{Diagnostic, did_you_mean};

use crate::lexer::spell;
use crate::state::Preprocessor;
use crate::{Token, TokenKind, decode_string, limits};

const DIRECTIVES: [&str; 13] = [
    "define", "undef", "include", "if", "ifdef", "ifndef", "elif", "else", "endif", "line",
    "error", "warning", "pragma",
];

/// An `#if` whose `#endif` is still to come.
pub(crate) struct Conditional {
    pub start: Token,
    /// One of its groups has been taken.
    is_decided: bool,
    has_else: bool,
}

impl Preprocessor<'_> {
    /// Carries out a line that starts with `#`.
    pub fn run_directive(&mut self, line: &[Token]) {
        let [_, name, operands @ ..] = line else { return };
        let name = *name;
        match self.text(&name) {
            "define" => {
                if let Some(macro_name) = self.macro_name(name, operands) {
                    self.define(macro_name, &operands[1..]);
                }
            }
            "undef" => {
                if let Some(macro_name) = self.only_macro_name(name, operands) {
                    self.macros.set(macro_name.symbol, None);
                }
            }
            "include" => self.include(name, operands),
            "if" | "ifdef" | "ifndef" => self.begin_conditional(name, operands),
            "elif" | "elifdef" | "elifndef" | "else" | "endif" => {
                if !self.continue_conditional(name, operands) {
                    self.skip_groups();
                }
            }
            "line" => self.renumber(name, operands),
            "error" => {
                let message = spell(operands, &self.context.names);
                self.error(name.span(), if message.is_empty() { "#error" } else { &message });
            }
            "warning" => {
                let message = spell(operands, &self.context.names);
                self.report(Diagnostic::warning("#warnings", name.span(), message));
            }
            "ident" | "sccs" => {}
            "pragma" => self.pragma(name, operands),
            // GNU's line marker, `# 12 "file" flags`.
            _ if name.kind == TokenKind::Number => self.renumber(name, &line[1..line.len().min(3)]),
            word => {
                let message = format!("invalid preprocessing directive '#{word}'");
                let guess = did_you_mean(word, DIRECTIVES).map(|guess| format!("#{guess}"));
                self.report(Diagnostic::error(name.span(), message).with_suggestion(guess));
            }
        }
    }

    fn macro_name(&mut self, directive: Token, operands: &[Token]) -> Option<Token> {
        let (span, problem) = match operands.first() {
            None => (directive.span(), "macro name missing"),
            Some(name) if name.kind != TokenKind::Identifier => {
                (name.span(), "macro name must be an identifier")
            }
            Some(name) if self.text(name) == "defined" => {
                (name.span(), "'defined' cannot be a macro name")
            }
            Some(name) => return Some(*name),
        };
        self.error(span, problem);
        None
    }

    fn only_macro_name(&mut self, directive: Token, operands: &[Token]) -> Option<Token> {
        let name = self.macro_name(directive, operands)?;
        self.expect_no_more(directive, &operands[1..]);
        Some(name)
    }

    pub fn expect_no_more(&mut self, directive: Token, rest: &[Token]) {
        if let Some(extra) = rest.first() {
            let message = format!("extra tokens at end of #{} directive", self.text(&directive));
            self.report(Diagnostic::warning("extra-tokens", extra.span(), message));
        }
    }

    fn renumber(&mut self, directive: Token, operands: &[Token]) {
        let operands = self.expand_list(operands);
        let Some(line) = operands.first().and_then(|number| self.text(number).parse().ok()) else {
            return self.error(directive.span(), "#line needs a decimal line number");
        };
        let name = match operands.get(1) {
            None => None,
            Some(name) if name.kind == TokenKind::String => decode_string(self.text(name)).ok(),
            Some(other) => return self.error(other.span(), "#line needs a file name in quotes"),
        };
        if name.as_ref().is_some_and(|name| name.len() > limits::FILE_NAME_BYTES) {
            let problem = "the file name has too many bytes";
            return self.stop_at_limit(directive.span(), problem, limits::FILE_NAME_BYTES);
        }
        self.expect_no_more(directive, operands.get(2..).unwrap_or_default());
        let Some(file) = self.files.last() else { return };
        let name = name.as_deref().map(String::from_utf8_lossy);
        self.context.sources.renumber(file.lexer.line_end(), line, name.as_deref());
    }

    fn begin_conditional(&mut self, name: Token, operands: &[Token]) {
        let is_taken = self.condition_holds(name, operands);
        let guard = operands.first().filter(|_| self.text(&name) == "ifndef").map(|it| it.symbol);
        let Some(file) = self.files.last_mut() else { return };
        file.note_conditional(guard);
        file.conditionals.push(Conditional { start: name, is_decided: is_taken, has_else: false });
        if !is_taken {
            self.skip_groups();
        }
    }

    fn condition_holds(&mut self, name: Token, operands: &[Token]) -> bool {
        let wants_defined = match self.text(&name) {
            "if" | "elif" => return self.evaluate_condition(name, operands),
            word => word.ends_with("ifdef"),
        };
        let tested = self.only_macro_name(name, operands);
        tested.is_some_and(|tested| self.lookup(tested.symbol).is_some() == wants_defined)
    }

    /// Carries out `#elif`, `#else` or `#endif`. Returns whether the lines after it are read.
    fn continue_conditional(&mut self, name: Token, operands: &[Token]) -> bool {
        let word = name.text(&self.context.names);
        let (is_else, is_end) = (word == "else", word == "endif");
        let Some(file) = self.files.last_mut() else { return true };
        let Some(mut conditional) = file.conditionals.pop() else {
            self.error(name.span(), format!("#{} without #if", self.text(&name)));
            return true;
        };
        file.note_group_end(is_end);
        if is_else || is_end {
            self.expect_no_more(name, operands);
        }
        if is_end {
            return true;
        }
        if conditional.has_else {
            self.error(name.span(), format!("#{} after #else", self.text(&name)));
        }
        let is_taken = !conditional.is_decided && (is_else || self.condition_holds(name, operands));
        conditional.is_decided |= is_taken;
        conditional.has_else |= is_else;
        if let Some(file) = self.files.last_mut() {
            file.conditionals.push(conditional);
        }
        is_taken
    }

    /// Skips to the next group of the innermost conditional that is taken, or past its `#endif`.
    fn skip_groups(&mut self) {
        let mut depth = 0usize;
        while let Some(file) = self.files.last_mut().filter(|file| !file.lexer.is_at_end()) {
            match file.lexer.peek_directive() {
                Some("if" | "ifdef" | "ifndef") => depth += 1,
                Some("endif") if depth > 0 => depth -= 1,
                Some("elif" | "elifdef" | "elifndef" | "else" | "endif") if depth == 0 => {
                    let mut line = Vec::new();
                    file.lexer.read_line(self.context, &mut line);
                    if self.continue_conditional(line[1], &line[2..]) {
                        return;
                    }
                    continue;
                }
                _ => {}
            }
            file.lexer.skip_line();
            let end = file.lexer.line_end();
            self.spend(1, end.into());
        }
    }
}
