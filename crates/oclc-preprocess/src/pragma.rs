//! `#pragma` and `_Pragma`. Those that are not the preprocessor's own go on to the parser.

use oclc_source::{Diagnostic, Origin};

use crate::lexer::spell;
use crate::state::Preprocessor;
use crate::{Token, TokenKind};

impl Preprocessor<'_> {
    /// Carries out `_Pragma(operand)`.
    pub fn pragma_operator(&mut self, name: Token, operand: &[Token]) {
        let [literal @ Token { kind: TokenKind::String, .. }] = self.expand_list(operand)[..]
        else {
            return self.error(name.span(), "'_Pragma' takes one string literal");
        };
        let text = self.unquoted(&literal).replace("\\\"", "\"").replace(r"\\", r"\");
        self.spend(text.len(), name.span());
        let mut words = self.lex_text("<pragma>", &text, Origin::Library);
        for word in &mut words {
            let follows_space = word.follows_space();
            *word = name.replaced(word.kind, word.symbol);
            word.set_follows_space(follows_space);
        }
        self.pragma(name, &words);
    }

    pub fn pragma(&mut self, start: Token, words: &[Token]) {
        let Some((first, rest)) = words.split_first() else { return };
        match (self.text(first), rest) {
            ("once", _) => self.include_only_once(),
            ("message", _) => {
                let message = spell(rest, &self.context.names);
                self.report(Diagnostic::note(first.span(), message));
            }
            (action @ ("push_macro" | "pop_macro"), [_, literal, _])
                if literal.kind == TokenKind::String =>
            {
                let is_push = action == "push_macro";
                self.save_or_restore_macro(literal, is_push);
            }
            (word, _) => {
                // Only numbers have their macros replaced. An extension's name is a macro too.
                let verbatim = if matches!(word, "unroll" | "pack") { 1 } else { words.len() };
                self.pass_on(start, words, verbatim);
            }
        }
    }

    fn pass_on(&mut self, start: Token, words: &[Token], verbatim: usize) {
        let end = words.last().unwrap_or(&start).span().end;
        let mut words = words.to_vec();
        let expanded = self.expand_list(&words[verbatim..]);
        words.truncate(verbatim);
        words.extend(expanded);
        words.iter_mut().for_each(Token::make_inert);
        self.pending.push(Token::marker(TokenKind::PragmaEnd, end));
        self.pending.extend(words.iter().rev());
        self.pending.push(start.replaced(TokenKind::PragmaStart, oclc_source::Symbol::EMPTY));
    }

    fn save_or_restore_macro(&mut self, literal: &Token, is_push: bool) {
        let name = self.unquoted(literal).to_owned();
        let name = self.context.names.intern(&name);
        let current = self.lookup(name).cloned();
        let saved = self.macros.saved.entry(name).or_default();
        if is_push {
            saved.push(current);
        } else if let Some(meaning) = saved.pop() {
            self.macros.set(name, meaning);
        }
    }

    /// A string literal's text between its quotes, with escapes left as they are.
    pub fn unquoted(&self, literal: &Token) -> &str {
        let text = self.text(literal);
        &text[1..text.len() - 1]
    }
}
