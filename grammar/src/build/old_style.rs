//! Actions for the forms that C had before 1999: implicit `int`, and definitions that declare
//! their parameters after the parenthesis. Both give the tree of the modern form.

use oclc_source::Diagnostic;
use rustc_hash::FxHashMap;

use super::Builder;
use crate::ast::*;

/// `int f(a, b) float a;`
pub(crate) struct OldHead {
    specifiers: Specifiers,
    declarator: Declarator,
    /// The position after the declarator.
    end: u32,
    pub declarations: Vec<DeclarationId>,
}

impl Builder<'_> {
    /// Specifiers that name no type. There may be none at all.
    pub fn implicit_int(&mut self, start: u32, end: u32) -> Specifiers {
        self.warn(end, "implicit-int", "the type is missing, so it is 'int'");
        let span = self.span(start, end.max(start + 1));
        match start == end {
            true => Specifiers::int(span),
            false => Specifiers { type_span: span, ..*self.specifiers(start, end, None) },
        }
    }

    /// Each parameter is an `int` until a declaration says otherwise.
    pub fn old_suffix(&mut self, start: u32, end: u32, names: Vec<Ident>) -> Derivation {
        let parameter = |name @ Ident { span, .. }| Parameter {
            specifiers: Specifiers::int(span),
            declarator: Declarator { name: Some(name), span, ..Declarator::default() },
            span,
        };
        self.function_suffix(start, end, names.into_iter().map(parameter).collect())
    }

    pub fn begin_old_head(
        &mut self,
        start: u32,
        end: u32,
        specifiers: Specifiers,
        declarator: Box<Declarator>,
    ) -> Box<OldHead> {
        let declarator = *self.declarator(start, end, declarator);
        Box::new(OldHead { specifiers, declarator, end, declarations: Vec::new() })
    }

    pub fn end_old_head(
        &mut self,
        start: u32,
        end: u32,
        head: OldHead,
    ) -> Box<(Specifiers, Declarator)> {
        let message = "the parameters' types belong within the parentheses";
        self.warn(head.end - 1, "deprecated-non-prototype", message);
        self.stream.close_scope(head.end);
        if let Some(&Derivation::Function { parameters, .. }) = head.declarator.derivations.first()
        {
            self.declare_old_parameters(parameters, &head.declarations);
        }
        self.function_head(start, end, head.specifiers, head.declarator)
    }

    fn declare_old_parameters(&mut self, list: ParameterListId, declarations: &[DeclarationId]) {
        let symbol = |declarator: &Declarator| declarator.name.map(|name| name.symbol);
        let parameters = self.unit.parameter_lists[list].parameters.iter_mut();
        let mut undeclared: FxHashMap<_, _> =
            parameters.map(|parameter| (symbol(&parameter.declarator), parameter)).collect();
        for &id in declarations {
            let Declaration { specifiers, declarators, span } = &self.unit.declarations[id];
            for InitDeclarator { declarator, initializer } in declarators {
                match undeclared.remove(&symbol(declarator)).filter(|_| initializer.is_none()) {
                    Some(parameter) => {
                        let (specifiers, declarator) = (specifiers.clone(), declarator.clone());
                        *parameter = Parameter { specifiers, declarator, span: *span };
                    }
                    None => {
                        let message = "this must declare a parameter, once and without a value";
                        self.diagnostics.push(Diagnostic::error(declarator.span, message));
                    }
                }
            }
        }
    }
}
