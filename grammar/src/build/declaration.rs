//! Actions for declarators, declarations and function definitions.

use oclc_preprocess::TokenKind;

use super::Builder;
use crate::ast::*;
use crate::stream::Meaning;

impl Declarator {
    pub(crate) fn derived(mut self: Box<Self>, derivation: Derivation) -> Box<Self> {
        self.derivations.push(derivation);
        self
    }
}

impl Parameter {
    /// Whether this is the `void` of `f(void)`.
    fn is_bare_void(&self) -> bool {
        matches!(self.specifiers.ty, TypeSpecifier::Builtin(BuiltinType::Void))
            && self.declarator.name.is_none()
            && self.declarator.derivations.is_empty()
    }
}

impl Builder<'_> {
    /// Completes a declarator that is not part of a larger one.
    pub fn declarator(
        &mut self,
        start: u32,
        end: u32,
        mut node: Box<Declarator>,
    ) -> Box<Declarator> {
        node.attributes = self.attributes(start..=end);
        node.span = self.span(start, end);
        node
    }

    fn declare(&self, position: u32, declarator: &Declarator, meaning: Meaning) {
        if let Some(name) = declarator.name {
            self.stream.declare(position, name.symbol, meaning);
        }
    }

    pub fn parameter(
        &mut self,
        start: u32,
        end: u32,
        specifiers: Specifiers,
        declarator: Declarator,
    ) -> Box<Parameter> {
        self.declare(start, &declarator, Meaning::Variable);
        Box::new(Parameter { specifiers, declarator, span: self.span(start, end) })
    }

    pub fn function_suffix(
        &mut self,
        start: u32,
        end: u32,
        mut list: Vec<Parameter>,
    ) -> Derivation {
        self.stream.close_scope(start);
        let last = self.stream.token(end - 2);
        let variadic = (last.kind == TokenKind::Ellipsis).then(|| last.span());
        if variadic.is_none() && matches!(&list[..], [only] if only.is_bare_void()) {
            list.clear();
        }
        let parameters =
            self.unit.parameter_lists.push(ParameterList { parameters: list, variadic });
        Derivation::Function { parameters, span: self.span(start, end) }
    }

    pub fn type_name(
        &mut self,
        start: u32,
        end: u32,
        specifiers: Specifiers,
        declarator: Declarator,
    ) -> TypeNameId {
        self.unit.type_names.push(TypeName { specifiers, declarator, span: self.span(start, end) })
    }

    pub fn begin_declaration(&mut self, specifiers: Specifiers) -> DeclarationId {
        let span = specifiers.span;
        let declarators = Vec::with_capacity(1);
        self.unit.declarations.push(Declaration { specifiers, declarators, span })
    }

    pub fn add_declarator(
        &mut self,
        start: u32,
        id: DeclarationId,
        node: Declarator,
    ) -> DeclarationId {
        let is_typedef =
            matches!(self.unit[id].specifiers.storage, Some((StorageClass::Typedef, _)));
        self.declare(start, &node, if is_typedef { Meaning::Typedef } else { Meaning::Variable });
        let declarators = &mut self.unit.declarations[id].declarators;
        declarators.push(InitDeclarator { declarator: node, initializer: None });
        id
    }

    pub fn add_initializer(&mut self, id: DeclarationId, value: Initializer) -> DeclarationId {
        let last = self.unit.declarations[id].declarators.last_mut();
        last.expect("an initialiser follows a declarator").initializer = Some(value);
        id
    }

    pub fn end_declaration(&mut self, start: u32, end: u32, id: DeclarationId) -> DeclarationId {
        self.unit.declarations[id].span = self.span(start, end);
        id
    }

    pub fn initializer_list(
        &mut self,
        start: u32,
        end: u32,
        items: Vec<InitializerItem>,
    ) -> InitializerListId {
        self.unit.initializer_lists.push(InitializerList { items, span: self.span(start, end) })
    }

    /// Declares a function that is being defined, and its parameters in the scope of its body.
    pub fn function_head(
        &mut self,
        start: u32,
        end: u32,
        specifiers: Specifiers,
        declarator: Declarator,
    ) -> Box<(Specifiers, Declarator)> {
        self.declare(start, &declarator, Meaning::Variable);
        if let Some(&Derivation::Function { parameters, .. }) = declarator.derivations.first() {
            for parameter in &self.unit[parameters].parameters {
                self.declare(end, &parameter.declarator, Meaning::Variable);
            }
        } else {
            self.error(end, "expected a parameter list, '=' or ';' before '{'");
        }
        Box::new((specifiers, declarator))
    }

    pub fn function(
        &self,
        (specifiers, declarator): (Specifiers, Declarator),
        body: StmtId,
    ) -> Item {
        let span = specifiers.span.to(self.unit[body].span);
        Item::Function(Box::new(FunctionDefinition { specifiers, declarator, body, span }))
    }
}
