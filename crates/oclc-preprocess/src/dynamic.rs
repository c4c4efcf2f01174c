//! Macros and operators whose replacement is computed at each use.

use crate::literal::quote;
use crate::state::Preprocessor;
use crate::{Capability, Token, TokenKind, attribute_name};

#[derive(Clone, Copy)]
pub(crate) enum Dynamic {
    File,
    /// `__FILE__` without its folder.
    FileName,
    IncludeLevel,
    Line,
    Counter,
    Pragma,
    HasInclude,
    /// Asks about something of which oclc has none.
    HasNone,
    Has(Capability),
}

impl Dynamic {
    pub fn from_name(name: &str) -> Option<Dynamic> {
        Some(match name {
            "__FILE__" => Dynamic::File,
            "__FILE_NAME__" => Dynamic::FileName,
            "__INCLUDE_LEVEL__" => Dynamic::IncludeLevel,
            "__has_warning" | "__has_c_attribute" | "__has_declspec_attribute" => Dynamic::HasNone,
            "__LINE__" => Dynamic::Line,
            "__COUNTER__" => Dynamic::Counter,
            "_Pragma" => Dynamic::Pragma,
            "__has_include" => Dynamic::HasInclude,
            "__has_attribute" => Dynamic::Has(Capability::Attribute),
            "__has_builtin" => Dynamic::Has(Capability::Builtin),
            "__has_feature" | "__has_extension" => Dynamic::Has(Capability::Feature),
            _ => return None,
        })
    }
}

impl Preprocessor<'_> {
    /// Reads any operand of `name`, and puts the replacement on the pending stack.
    pub fn replace_dynamic(&mut self, name: Token, dynamic: Dynamic) {
        let number = match dynamic {
            Dynamic::File | Dynamic::FileName => {
                let file = self.context.sources.line(name.loc).map_or("", |(file, _)| file);
                let folder_end = file.rfind('/').filter(|_| matches!(dynamic, Dynamic::FileName));
                let file = &file[folder_end.map_or(0, |slash| slash + 1)..];
                let text = quote(file);
                let symbol = self.context.names.intern(&text);
                let literal = name.replaced(TokenKind::String, symbol).spelt_in(text.len());
                return self.pending.push(literal);
            }
            Dynamic::Pragma => {
                let operand = self.read_operand(name);
                return operand.map_or((), |tokens| self.pragma_operator(name, &tokens));
            }
            Dynamic::Line => self.context.sources.line(name.loc).map_or(0, |(_, line)| line.into()),
            Dynamic::IncludeLevel => self.files.len().saturating_sub(1) as u64,
            Dynamic::HasNone => {
                self.read_operand(name);
                0
            }
            Dynamic::Counter => {
                self.counter += 1;
                self.counter - 1
            }
            Dynamic::HasInclude => {
                let operand = self.read_operand(name);
                operand.is_some_and(|tokens| self.has_include(name, &tokens)).into()
            }
            Dynamic::Has(capability) => self.has_capability(name, capability).into(),
        };
        let symbol = self.context.names.intern(&number.to_string());
        self.pending.push(name.replaced(TokenKind::Number, symbol));
    }

    fn has_capability(&mut self, name: Token, capability: Capability) -> bool {
        let Some(operand) = self.read_operand(name) else { return false };
        let [word @ Token { kind: TokenKind::Identifier, .. }] = &operand[..] else {
            self.error(name.span(), format!("'{}' takes one name", self.text(&name)));
            return false;
        };
        let word = match capability {
            Capability::Builtin => self.text(word),
            Capability::Attribute | Capability::Feature => attribute_name(self.text(word)),
        };
        self.config.supports.is_some_and(|supports| supports(capability, word))
    }

    /// The tokens between the parentheses that follow `name`, as they are written.
    fn read_operand(&mut self, name: Token) -> Option<Vec<Token>> {
        if self.next_raw_if(TokenKind::LeftParen).is_none() {
            self.error(name.span(), format!("expected '(' after '{}'", self.text(&name)));
            return None;
        }
        let mut tokens = Vec::new();
        let mut depth = 0usize;
        loop {
            let token = self.next_raw();
            match token.kind {
                TokenKind::RightParen if depth == 0 => return Some(tokens),
                TokenKind::RightParen => depth -= 1,
                TokenKind::LeftParen => depth += 1,
                TokenKind::End => {
                    self.pending.push(token);
                    self.error(name.span(), format!("missing ')' after '{}'", self.text(&name)));
                    return None;
                }
                _ => {}
            }
            tokens.push(token);
        }
    }
}
