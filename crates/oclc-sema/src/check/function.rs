//! Declarations and definitions of functions.

use indexmap::IndexMap;
use oclc_grammar::ast::{self, Ident, StorageClass};
use oclc_ir::Inline;
use oclc_source::{Diagnostic, Span, Symbol, did_you_mean};
use rustc_hash::FxBuildHasher;

use super::Checker;
use super::scope::Meaning;
use super::statement::{Enclosing, NamedLabel};
use super::switch::OpenSwitch;
use super::type_name::Declared;
use crate::limits;
use crate::tree::{Definition, Function, FunctionId, Linkage, Stmt, VariableId};
use crate::types::{PrototypeId, Type};

/// What the checker knows about the function that it is in.
#[derive(Default)]
pub struct Body {
    /// Absent at program scope.
    pub function: Option<FunctionId>,
    /// Control cannot reach this point. When in doubt it is false.
    pub is_dead: bool,
    pub calls: Vec<(FunctionId, Span)>,
    pub locals: Vec<VariableId>,
    /// By name, and by the `__label__` that declares it if one does.
    pub labels: IndexMap<(Symbol, Option<ast::StmtId>), NamedLabel, FxBuildHasher>,
    pub label_count: u32,
    /// The loops and switches around this point, innermost last.
    pub enclosing: Vec<Enclosing>,
    pub switches: Vec<OpenSwitch>,
    /// The statement expressions around this point, innermost last.
    pub statement_exprs: Vec<ast::StmtId>,
}

impl Checker<'_> {
    /// Finds or makes the function that a declarator of a function type declares.
    pub(super) fn declare_function(
        &mut self,
        name: Ident,
        specifiers: &ast::Specifiers,
        declared: &Declared,
    ) -> FunctionId {
        let Type::Function(prototype) = declared.ty.ty else {
            panic!("a function has a prototype")
        };
        let attributes = &declared.attributes;
        let is_kernel = specifiers.kernel.is_some();
        let is_overloadable = attributes.is_overloadable && !is_kernel;
        let linkage = match specifiers.storage {
            Some((StorageClass::Static, _)) => Linkage::Internal,
            None if specifiers.inline.is_some() && !is_kernel => Linkage::Inline,
            _ => Linkage::External,
        };
        let id = self.earlier_declaration(name, prototype, is_overloadable).unwrap_or_else(|| {
            let id = self.program.functions.push(Function {
                name: name.symbol,
                prototype,
                span: name.span,
                inline: if self.in_library { Inline::Builtin } else { Inline::Auto },
                is_kernel,
                is_overloadable,
                linkage,
                is_noreturn: false,
                launch_attributes: Default::default(),
                definition: None,
                precompiled: None,
                alias_of: None,
                unit: 0,
            });
            self.symbols.functions.push(id);
            let overloads = self.overloads.entry(name.symbol).or_default();
            overloads.push(id);
            let count = overloads.len();
            self.is_within(count, limits::OVERLOADS, name.span, "the name has too many overloads");
            id
        });
        self.declare(name, Meaning::Function);

        let function = &mut self.program.functions[id];
        function.is_kernel |= is_kernel;
        if function.linkage == Linkage::Inline || linkage == Linkage::Internal {
            function.linkage = linkage;
        }
        function.is_noreturn |= attributes.is_noreturn;
        if attributes.inline != Inline::Auto {
            function.inline = attributes.inline;
        }
        let launch = &mut function.launch_attributes;
        launch.required_local_size =
            attributes.launch.required_local_size.or(launch.required_local_size);
        for spelling in &attributes.launch.spellings {
            if !launch.spellings.contains(spelling) {
                launch.spellings.push(spelling.clone());
            }
        }
        self.check_restrictions(id, name, specifiers, declared);
        id
    }

    /// The function that this declaration repeats, unless it adds an overload.
    fn earlier_declaration(
        &mut self,
        name: Ident,
        prototype: PrototypeId,
        is_overloadable: bool,
    ) -> Option<FunctionId> {
        let (types, functions) = (&self.program.types, &self.program.functions);
        let new = &types[prototype];
        let same_parameters = |id: FunctionId| {
            let old = &types[functions[id].prototype].parameters;
            old.len() == new.parameters.len()
                && old.iter().zip(&new.parameters).all(|(&a, &b)| types.are_compatible(a, b))
        };
        // One function of a name may lack the attribute.
        let clashes = |id: FunctionId| !is_overloadable && !functions[id].is_overloadable;
        let earlier = self.overloads.get(&name.symbol)?.iter().copied();
        let id = earlier
            .clone()
            .find(|&id| same_parameters(id))
            .or(earlier.clone().find(|&id| clashes(id)))?;
        if same_parameters(id)
            && types.are_compatible(types[functions[id].prototype].result, new.result)
        {
            return Some(id);
        }
        self.conflicting_types(name, functions[id].span);
        self.overloads.entry(name.symbol).or_default().retain(|other| *other != id);
        None
    }

    fn check_restrictions(
        &mut self,
        id: FunctionId,
        name: Ident,
        specifiers: &ast::Specifiers,
        declared: &Declared,
    ) {
        let function = &self.program.functions[id];
        let prototype = &self.program.types[function.prototype];
        let result = prototype.result;
        let problem = match self.name(name.symbol) {
            "main" => "a function cannot be called 'main' in OpenCL C",
            other if prototype.is_variadic && other != "printf" => {
                "variadic functions are not allowed in OpenCL C"
            }
            _ if function.is_kernel && function.linkage == Linkage::Internal => {
                "a kernel cannot be 'static'"
            }
            _ if function.is_kernel && !matches!(result, Type::Void | Type::Error) => {
                return self.error(specifiers.type_span, "a kernel must return 'void'");
            }
            _ if !function.is_kernel && !declared.attributes.launch.spellings.is_empty() => {
                "only a kernel can have a work-group size or a 'vec_type_hint'"
            }
            _ => {
                self.require_arithmetic_support(result, specifiers.type_span);
                return;
            }
        };
        self.error(name.span, problem);
    }

    pub(super) fn function_definition(&mut self, syntax: &ast::FunctionDefinition) {
        let name = syntax.declarator.name.expect("a function definition has a name");
        let base = self.specifiers(&syntax.specifiers);
        let declared = self.declarator(base, &syntax.declarator);
        let id = self.declare_function(name, &syntax.specifiers, &declared);
        let parameters = declared.parameters;
        if self.program.functions[id].definition.is_some() {
            return self.redefinition(name, self.program.functions[id].span);
        }
        self.program.functions[id].span = name.span;
        let result = self.program.types[self.program.functions[id].prototype].result;
        if result != Type::Void {
            self.require_complete(result, name.span, "the result");
        }
        if self.program.functions[id].is_kernel {
            self.add_kernel(id, &syntax.declarator, &parameters);
        }

        self.body = Body { function: Some(id), ..Body::default() };
        let errors_before = self.context.diagnostics.error_count();
        let mut statements = Vec::new();
        self.scoped(|checker| {
            parameters.iter().for_each(|&parameter| checker.bind_parameter(parameter));
            checker.block_contents(syntax.body, &mut statements);
        });
        let has_goto = self.check_labels();
        if self.context.diagnostics.error_count() == errors_before {
            self.warn_about_body(name, result);
        }

        let body = self.program.stmts.push(Stmt::Block(statements));
        let calls = std::mem::take(&mut self.body).calls;
        let in_library = self.in_library;
        self.program.functions[id].definition =
            Some(Definition { parameters, body, calls, has_goto, in_library });
    }

    fn bind_parameter(&mut self, id: VariableId) {
        let parameter = &self.program.variables[id];
        let (name, ty, span) = (parameter.name, parameter.ty.ty, parameter.span);
        if !self.require_complete(ty, span, "the parameter") {
            self.program.variables[id].ty.ty = Type::Error;
        }
        self.scopes.ordinary.bind(name, Meaning::Variable(id), span);
    }

    /// Reports each `goto` that has nowhere to go, and gives whether there is any `goto`.
    fn check_labels(&mut self) -> bool {
        let labels = std::mem::take(&mut self.body.labels);
        for (&(name, _), label) in &labels {
            for (span, statement_exprs) in &label.jumps {
                let error = match &label.place {
                    Some((_, around)) if statement_exprs.starts_with(around) => continue,
                    Some(_) => Diagnostic::error(*span, "cannot jump into a statement expression"),
                    None if !self.wants_suggestions() => break,
                    None => {
                        let placed = labels.iter().filter(|(_, label)| label.place.is_some());
                        let near = did_you_mean(
                            self.name(name),
                            placed.map(|(&(name, _), _)| self.name(name)),
                        );
                        let message = format!("use of undeclared label '{}'", self.name(name));
                        Diagnostic::error(*span, message).with_suggestion(near)
                    }
                };
                self.report(error);
                break;
            }
        }
        labels.values().any(|label| !label.jumps.is_empty())
    }

    fn warn_about_body(&mut self, name: Ident, result: Type) {
        for id in std::mem::take(&mut self.body.locals) {
            let variable = &self.program.variables[id];
            if !variable.is_used
                && self.options.extra_warnings
                && !self.is_from_macro(variable.span)
            {
                let message = format!("unused variable '{}'", self.name(variable.name));
                self.warn("unused-variable", variable.span, message);
            }
        }
        if !matches!(result, Type::Void | Type::Error) {
            let message = format!("'{}' can end without returning a value", self.name(name.symbol));
            self.warn_if_reachable("return-type", name.span, message);
        }
    }

    /// Whether a macro's body starts the span. Generic macros often hold idle code on purpose.
    pub(super) fn is_from_macro(&self, span: Span) -> bool {
        self.context.sources.is_from_macro(span.start)
    }
}
