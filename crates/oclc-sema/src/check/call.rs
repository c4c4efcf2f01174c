//! Calls: finds the function that a name means, and converts the arguments.

use oclc_grammar::ast::{self, Ident};
use oclc_source::{Diagnostic, Span, did_you_mean};

use super::scope::Meaning;
use super::{Checker, Resolution};
use crate::builtin;
use crate::tree::{ExprId, ExprKind, FunctionId};
use crate::types::Type;

impl Checker<'_> {
    pub(super) fn call(
        &mut self,
        callee: ast::ExprId,
        arguments: &[ast::ExprId],
        span: Span,
    ) -> ExprId {
        let syntax = self.without_parentheses(callee);
        let ast::ExprKind::Name(symbol) = syntax.kind else {
            return self.call_of_value(callee, arguments, span);
        };
        let name = Ident { symbol, span: syntax.span };
        let is_declared = match self.scopes.ordinary.find(symbol) {
            Some(binding) if binding.meaning != Meaning::Function => {
                return self.call_of_value(callee, arguments, span);
            }
            found => found.is_some(),
        };
        if !is_declared && let Some(result) = self.compiler_builtin(name, arguments, span) {
            return result;
        }

        let is_builtin = builtin::is_builtin(self, self.name(symbol));
        if !is_declared && !is_builtin {
            self.undeclared_function(name);
        }
        let arguments: Vec<ExprId> =
            arguments.iter().map(|&argument| self.value(argument)).collect();
        if arguments.iter().any(|&argument| self.ty(argument).is_error())
            || !(is_declared || is_builtin)
        {
            return self.erroneous(span);
        }
        // A prototype that no definition follows only repeats the builtin.
        if is_builtin && !(is_declared && self.defined_names.contains(&symbol)) {
            return builtin::check_call(self, name, &arguments, span);
        }
        match self.overloads[&symbol][..] {
            [only] if !is_builtin => self.call_function(only, name, &arguments, span),
            _ => self.call_overloaded(name, is_builtin, &arguments, span),
        }
    }

    fn call_of_value(
        &mut self,
        callee: ast::ExprId,
        arguments: &[ast::ExprId],
        span: Span,
    ) -> ExprId {
        let callee = self.expr(callee);
        if !self.ty(callee).is_error() {
            self.error(
                self.span(callee),
                format!("'{}' is not a function", self.spell(self.ty(callee))),
            );
        }
        for &argument in arguments {
            self.value(argument);
        }
        self.erroneous(span)
    }

    fn undeclared_function(&mut self, name: Ident) {
        let text = self.name(name.symbol);
        let mut error =
            Diagnostic::error(name.span, format!("call to undeclared function '{text}'"));
        if self.defined_names.contains(&name.symbol) {
            error = error.with_note("it is defined further down; declare it before this call");
        } else if builtin::is_in_latest_version(text) {
            error.message += "; it needs '-cl-std=CL2.0' or later";
        } else if self.wants_suggestions() {
            let builtins = builtin::names(self);
            let declared =
                self.scopes.ordinary.names().filter(|entry| entry.1 == Meaning::Function);
            let known =
                declared.map(|(name, _)| self.name(name)).chain(builtins.iter().map(AsRef::as_ref));
            error = error.with_suggestion(did_you_mean(text, known));
        }
        self.undeclared(name, error);
    }

    /// The program's functions join the builtin's overloads, and replace those that they repeat.
    fn call_overloaded(
        &mut self,
        name: Ident,
        is_builtin: bool,
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        let functions = self.overloads[&name.symbol].clone();
        let mut candidates: Vec<Vec<Type>> =
            functions.iter().map(|&id| self.parameter_types(id).to_vec()).collect();
        if is_builtin {
            let mut builtins = builtin::candidates(self, name, arguments);
            builtins.retain(|parameters| !candidates.contains(parameters));
            candidates.extend(builtins);
        }
        let resolution = self.resolve_overload(arguments, &candidates);
        let chosen = match &resolution {
            Resolution::Best(index) => Some(*index),
            Resolution::Ambiguous(tied) if is_builtin && tied[1] >= functions.len() => {
                Some(tied[0])
            }
            _ => None,
        };
        match chosen.map(|index| functions.get(index)) {
            Some(Some(&function)) => self.call_function(function, name, arguments, span),
            None if !is_builtin || !matches!(resolution, Resolution::NoMatch) => {
                let place = |index: usize| {
                    functions.get(index).map_or(Span::NONE, |&id| self.program.functions[id].span)
                };
                let describe = |(index, types): (usize, &Vec<Type>)| {
                    (self.spell_call(name, types), place(index))
                };
                let listed: Vec<_> = candidates.iter().enumerate().map(describe).collect();
                self.fail_overload(name, arguments, &resolution, &listed)
            }
            _ => builtin::check_call(self, name, arguments, span),
        }
    }

    fn parameter_types(&self, function: FunctionId) -> &[Type] {
        &self.program.types[self.program.functions[function].prototype].parameters
    }

    /// Calls a function of the program or of the library with values that are not converted yet.
    pub fn call_function(
        &mut self,
        function: FunctionId,
        name: Ident,
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        let callee = &self.program.functions[function];
        let (result, is_noreturn) =
            (self.program.types[callee.prototype].result, callee.is_noreturn);
        let (wanted, given) = (self.parameter_types(function).len(), arguments.len());
        if wanted != given {
            let (amount, name_text) =
                (if given < wanted { "few" } else { "many" }, self.name(name.symbol));
            let message =
                format!("too {amount} arguments to '{name_text}': expected {wanted}, have {given}");
            let place = arguments.get(wanted).map_or(span, |&extra| self.span(extra));
            return self.fail_with(
                Diagnostic::error(place, message).with_note_at(callee.span, "it is declared here"),
            );
        }
        if result != Type::Void && !self.require_complete(result, span, "the result") {
            return self.erroneous(span);
        }
        let convert = |(index, &argument): (usize, &ExprId)| {
            self.convert_argument(argument, self.parameter_types(function)[index])
        };
        let arguments = arguments.iter().enumerate().map(convert).collect();
        self.body.calls.push((function, name.span));
        self.body.is_dead |= is_noreturn;
        self.value_node(ExprKind::Call { function, arguments }, result, span)
    }
}
