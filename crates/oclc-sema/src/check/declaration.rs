//! Declarations of variables and typedef names.

use oclc_grammar::ast::{self, Ident, StorageClass, TypeSpecifier};
use oclc_source::{Span, Symbol};

use super::Checker;
use super::scope::Meaning;
use super::type_name::Declared;
use crate::tree::{ExprId, Initializer, Stmt, StmtId, Variable, VariableId};
use crate::types::{Qualified, Space, Type};

/// What a variable starts as.
#[derive(Clone, Copy)]
pub enum Initial {
    Written(ast::Initializer),
    Checked(ExprId),
}

impl Checker<'_> {
    /// Adds to `out` the statements that initialise private variables.
    pub(super) fn declaration(&mut self, declaration: &ast::Declaration, out: &mut Vec<StmtId>) {
        let specifiers = &declaration.specifiers;
        if let ([], TypeSpecifier::Record(id)) = (&declaration.declarators[..], specifiers.ty)
            && self.unit[id].members.is_none()
        {
            self.find_or_declare_record(&self.unit[id], true);
            return;
        }
        if matches!(specifiers.ty, TypeSpecifier::Inferred) {
            return declaration.declarators.iter().for_each(|it| self.infer(specifiers, it, out));
        }
        let base = self.specifiers(specifiers);
        let storage = specifiers.storage.map(|(class, _)| class);
        for ast::InitDeclarator { declarator, initializer } in &declaration.declarators {
            let declared = self.declarator(base.clone(), declarator);
            let name = declarator.name.expect("a declaration's declarator has a name");
            if storage == Some(StorageClass::Typedef) {
                self.typedef(name, declared);
            } else if matches!(declared.ty.ty, Type::Function(_)) {
                self.declare_function(name, specifiers, &declared);
            } else {
                if let Some(span) = specifiers.kernel.or(specifiers.inline) {
                    self.error(span, "only a function can be 'kernel' or 'inline'");
                }
                self.variable(name, declared, storage, initializer.map(Initial::Written), out);
                continue;
            }
            if initializer.is_some() {
                self.error(name.span, "only a variable can have an initializer");
            }
        }
    }

    /// Declares a variable of `__auto_type`.
    fn infer(
        &mut self,
        specifiers: &ast::Specifiers,
        ast::InitDeclarator { declarator, initializer }: &ast::InitDeclarator,
        out: &mut Vec<StmtId>,
    ) {
        let name = declarator.name.expect("a declaration's declarator has a name");
        let storage = specifiers.storage.map(|(class, _)| class);
        let (base, initial) = match *initializer {
            Some(ast::Initializer::Expr(expr)) if storage != Some(StorageClass::Typedef) => {
                let value = self.value(expr);
                // Each `*` of the declarator stands for a level of the value's type.
                let types = &self.program.types;
                let peel = |ty: Qualified, _| types.pointee(ty.ty).unwrap_or(ty);
                let ty = declarator.derivations.iter().fold(self.ty(value).into(), peel);
                (self.specifiers_around(ty, specifiers), Some(Initial::Checked(value)))
            }
            _ => (self.specifiers(specifiers), None),
        };
        let declared = self.declarator(base, declarator);
        self.variable(name, declared, storage, initial, out);
    }

    fn typedef(&mut self, name: Ident, declared: Declared) {
        let Declared { ty, attributes, .. } = declared;
        if let Type::Record(id) = ty.ty {
            self.program.types.records[id].alias.get_or_insert(name.symbol);
        }
        let ty = attributes.align_bytes.map_or(ty, |align_bytes| ty.aligned_to(align_bytes));
        self.declare(name, Meaning::Typedef(ty));
    }

    /// Makes a variable, which is private unless its type says otherwise.
    pub(super) fn new_variable(
        &mut self,
        name: Option<Symbol>,
        mut ty: Qualified,
        span: Span,
    ) -> VariableId {
        ty.qualifiers.space = Some(ty.space());
        self.program.variables.push(Variable {
            name: name.unwrap_or(Symbol::EMPTY),
            ty,
            span,
            initializer: None,
            is_static: false,
            alias_of: None,
            is_specialized: false,
            is_used: false,
            escapes: 0,
            needs_memory: !self.body.switches.is_empty(),
        })
    }

    fn variable(
        &mut self,
        name: Ident,
        declared: Declared,
        storage: Option<StorageClass>,
        initializer: Option<Initial>,
        out: &mut Vec<StmtId>,
    ) {
        let Declared { mut ty, attributes, .. } = declared;
        let is_extern = storage == Some(StorageClass::Extern);
        if let Some(align_bytes) = attributes.align_bytes {
            ty = ty.aligned_to(align_bytes);
        }
        let is_linked = is_extern || self.scopes.ordinary.depth() == 0;
        if is_linked || storage == Some(StorageClass::Static) {
            ty.qualifiers.space = ty.qualifiers.space.or(self.default_static_space(ty.ty));
        }
        if let Some(problem) = self.misplacement(ty, storage, initializer.is_some()) {
            ty = self.invalid_type(name.span, problem);
        }
        let gets_length = matches!(ty.ty, Type::Array(_)) && initializer.is_some();
        let may_be_incomplete = gets_length || (is_extern && initializer.is_none());
        let is_valid = (may_be_incomplete
            || self.require_complete(ty.ty, name.span, "the variable"))
            && self
                .require_arithmetic_support(self.program.types.innermost_element(ty.ty), name.span);
        if !is_valid {
            ty = Type::Error.into();
        }

        let id = if is_linked {
            self.linked_variable(name, ty, initializer.is_some())
        } else {
            let id = self.new_variable(Some(name.symbol), ty, name.span);
            self.body.locals.push(id);
            id
        };
        self.program.variables[id].is_used |= attributes.may_be_unused;
        // As in clang, a header that several units include may define a sampler.
        let is_own_sampler = ty.ty == Type::Sampler && !is_extern;
        self.program.variables[id].is_static |=
            storage == Some(StorageClass::Static) || is_own_sampler;
        self.declare(name, Meaning::Variable(id));
        if let Some(initializer) = initializer {
            self.initialize_variable(id, initializer);
            if ty.space() == Space::Private {
                out.push(self.program.stmts.push(Stmt::Initialize(id)));
            }
        } else if ty.space() == Space::Global && !is_extern {
            self.tentative_variables.push(id);
        }
    }

    /// Where a variable that outlives its block goes, if its declaration does not say.
    fn default_static_space(&self, ty: Type) -> Option<Space> {
        if ty == Type::Sampler {
            return Some(Space::Constant);
        }
        self.options.has_global_variables().then_some(Space::Global)
    }

    /// Why a variable of this type cannot be declared here, if it cannot.
    fn misplacement(
        &self,
        ty: Qualified,
        storage: Option<StorageClass>,
        is_initialized: bool,
    ) -> Option<String> {
        let (space, depth) = (ty.space(), self.scopes.ordinary.depth());
        let is_extern = storage == Some(StorageClass::Extern);
        let is_static = depth == 0 || is_extern || storage == Some(StorageClass::Static);
        let in_kernel = self.body.function.is_some_and(|id| self.program.functions[id].is_kernel);
        let is_event = self.program.types.innermost_element(ty.ty) == Type::Event;
        let has_globals = self.options.has_global_variables();
        Some(match space {
            _ if ty.ty.is_error() => return None,
            _ if is_event && (is_static || space != Space::Private) => {
                "an 'event_t' variable must be private to a function".into()
            }
            _ if matches!(ty.ty, Type::Image(_)) => "only a parameter can be an image".into(),
            Space::Global | Space::Local if ty.ty == Type::Sampler => {
                format!("a sampler cannot be in the {space} address space")
            }
            Space::Constant if ty.ty == Type::Sampler && is_initialized => return None,
            _ if is_extern && is_initialized && depth > 0 => {
                "an 'extern' variable within a function cannot have an initializer".into()
            }
            Space::Global if is_static && has_globals => return None,
            _ if is_static && space != Space::Constant => {
                let kind = if depth == 0 { "program-scope" } else { "static or extern" };
                let spaces = if has_globals { "global or constant" } else { "constant" };
                format!("a {kind} variable must be in the {spaces} address space")
            }
            Space::Global | Space::Generic => {
                format!("a function's variable cannot be in the {space} address space")
            }
            Space::Local | Space::Constant if !is_static && !in_kernel && !self.in_library => {
                format!("only a kernel can declare a variable in the {space} address space")
            }
            Space::Local | Space::Constant if !is_static && depth > 1 && !self.in_library => {
                format!("a {space} variable must be declared in the outermost block of its kernel")
            }
            Space::Local if is_initialized => "a local variable cannot have an initializer".into(),
            Space::Constant if !is_initialized && !is_extern => {
                "a variable in the constant address space must have an initializer".into()
            }
            _ => return None,
        })
    }

    /// The program-scope variable of this name, which may have been declared before.
    fn linked_variable(&mut self, name: Ident, ty: Qualified, is_definition: bool) -> VariableId {
        let Some(&id) = self.linked_variables.get(&name.symbol) else {
            let id = self.new_variable(Some(name.symbol), ty, name.span);
            self.linked_variables.insert(name.symbol, id);
            self.symbols.variables.push(id);
            return id;
        };
        let earlier = &self.program.variables[id];
        let is_valid = !earlier.ty.ty.is_error() && !ty.ty.is_error();
        let changes_space = is_valid && earlier.ty.space() != ty.space();
        if changes_space || !self.program.types.are_compatible(earlier.ty.ty, ty.ty) {
            self.conflicting_types(name, earlier.span);
        } else if is_definition && earlier.initializer.is_some() {
            self.redefinition(name, earlier.span);
        } else if !self.program.types.is_complete(earlier.ty.ty) {
            self.program.variables[id].ty = ty;
        } else {
            let align_bytes = self.program.types.align_bytes(earlier.ty);
            let align_bytes = align_bytes.max(self.program.types.align_bytes(ty));
            self.program.variables[id].ty = earlier.ty.aligned_to(align_bytes);
        }
        id
    }

    /// Gives a variable its initialiser, and its length if it is an array without one.
    pub(super) fn initialize_variable(&mut self, id: VariableId, initial: Initial) {
        let Variable { ty, span, .. } = self.program.variables[id];
        let is_static = ty.is_static();
        let outer = std::mem::replace(&mut self.static_space, is_static.then_some(ty.space()));
        let (completed, parts) = match initial {
            Initial::Written(initializer) => self.initializer(ty.ty, initializer),
            Initial::Checked(value) => (ty.ty, vec![(0, self.initial_value(value, ty.ty))]),
        };
        self.static_space = outer;
        self.program.variables[id].ty.ty = completed;

        let has_errors =
            completed.is_error() || parts.iter().any(|part| self.ty(part.1).is_error());
        let initializer = if !is_static || has_errors || !self.spend_constant(completed, span) {
            Initializer::Parts(parts)
        } else {
            match self.program.evaluate_data(completed, &parts) {
                Ok(data) => Initializer::Data(data),
                Err(part) => {
                    self.error(self.span(part), "the initializer is not a compile-time constant");
                    Initializer::Parts(parts)
                }
            }
        };
        self.program.variables[id].initializer = Some(initializer);
    }

    /// Makes zero the initial value of each global variable that the unit gave no other.
    pub(super) fn define_tentative_variables(&mut self) {
        for id in std::mem::take(&mut self.tentative_variables) {
            self.program.variables[id].initializer.get_or_insert(Initializer::Zero);
        }
    }

    pub(super) fn static_assert(&mut self, assertion: &ast::StaticAssert) {
        if self.required_integer(assertion.condition, "a static assertion") != Some(0) {
            return;
        }
        let message = match assertion.message.map(|message| &self.unit[message].kind) {
            Some(ast::ExprKind::String(text)) => {
                format!("static assertion failed: {}", String::from_utf8_lossy(text))
            }
            _ => "static assertion failed".to_string(),
        };
        self.error(self.unit[assertion.condition].span, message);
    }
}
