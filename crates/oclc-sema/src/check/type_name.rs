//! Builds types from specifiers and declarators.

use oclc_grammar::ast::{
    self, AddressSpace, BuiltinType, Derivation, Ident, StorageClass, TypeOrExpr, TypeSpecifier,
};
use oclc_source::Span;

use super::Checker;
use super::attribute::Attributes;
use super::scope::Meaning;
use crate::tree::VariableId;
use crate::types::{MAX_OBJECT_BYTES, Prototype, Qualified, Scalar, Space, Type};

/// What specifiers say, which all the declarators after them share.
#[derive(Clone)]
pub struct Base {
    pub ty: Qualified,
    pub attributes: Attributes,
}

/// What one declarator declares.
pub struct Declared {
    pub ty: Qualified,
    pub attributes: Attributes,
    /// The parameters, if the declarator is that of a function.
    pub parameters: Vec<VariableId>,
}

impl Checker<'_> {
    pub(super) fn invalid_type(&mut self, span: Span, message: impl Into<String>) -> Qualified {
        self.error(span, message);
        Type::Error.into()
    }

    pub(super) fn type_name(&mut self, id: ast::TypeNameId) -> Qualified {
        if let Some((_, ty)) = self.tried_type.take_if(|tried| tried.0 == id) {
            return ty;
        }
        let name = &self.unit[id];
        let base = self.specifiers(&name.specifiers);
        self.declarator(base, &name.declarator).ty
    }

    /// Checks a type name ahead of the node that holds it, which then does not check it again.
    pub(super) fn try_type_name(&mut self, id: ast::TypeNameId) -> Type {
        let ty = self.type_name(id);
        self.tried_type = Some((id, ty));
        ty.ty
    }

    /// The type of the operand of `sizeof` or the like, which is not evaluated.
    pub(super) fn operand_type(&mut self, operand: TypeOrExpr) -> Qualified {
        match operand {
            TypeOrExpr::Type(ty) => self.type_name(ty),
            TypeOrExpr::Expr(expr) => {
                let expr = self.unevaluated(|checker| checker.expr(expr));
                self.program.exprs[expr].qualified()
            }
        }
    }

    pub(super) fn specifiers(&mut self, specifiers: &ast::Specifiers) -> Base {
        if let Some((StorageClass::Auto | StorageClass::Register, span)) = specifiers.storage {
            let message = "OpenCL C has no 'auto' or 'register' storage class, so it is ignored";
            self.warn("deprecated-register", span, message);
        }
        let span = specifiers.type_span;
        let ty = match specifiers.ty {
            TypeSpecifier::Builtin(ty) => self.builtin_type(ty, specifiers.type_span),
            TypeSpecifier::Named(name) => self.typedef_name(name),
            TypeSpecifier::Record(id) => self
                .nested(span, |checker| checker.record_specifier(id))
                .unwrap_or(Type::Error)
                .into(),
            TypeSpecifier::Enum(id) => self.enum_specifier(id).into(),
            TypeSpecifier::Inferred => {
                let message = "'__auto_type' needs a variable with a value that is not in braces";
                self.invalid_type(specifiers.type_span, message)
            }
            TypeSpecifier::Typeof(operand) => {
                let ty = self.nested(span, |checker| checker.operand_type(operand));
                let mut ty = ty.unwrap_or(Type::Error.into());
                if matches!(operand, TypeOrExpr::Expr(_)) {
                    // A copy of a value lives where it is declared, not where the value does.
                    ty.qualifiers.space = None;
                    ty.qualifiers.align_log2 = None;
                }
                ty
            }
        };
        self.specifiers_around(ty, specifiers)
    }

    /// What specifiers say if they name this type.
    pub(super) fn specifiers_around(
        &mut self,
        ty: Qualified,
        specifiers: &ast::Specifiers,
    ) -> Base {
        let ty = self.qualify(ty, specifiers.qualifiers, specifiers.span);
        Base { ty, attributes: self.attributes(Attributes::default(), &specifiers.attributes) }
    }

    fn builtin_type(&mut self, ty: BuiltinType, span: Span) -> Qualified {
        let ty = match ty {
            BuiltinType::Void => Type::Void,
            BuiltinType::Bool => Type::BOOL,
            BuiltinType::Scalar(scalar) => Type::Scalar(scalar.into()),
            BuiltinType::Vector(scalar, lanes) => Type::Vector(scalar.into(), lanes),
            BuiltinType::SizeT | BuiltinType::UintptrT => Type::ULONG,
            BuiltinType::PtrdiffT | BuiltinType::IntptrT => Type::LONG,
            BuiltinType::Event => Type::Event,
            BuiltinType::Atomic(scalar) => Type::Atomic(scalar.into()),
            BuiltinType::AtomicFlag => Type::Atomic(Scalar::Int),
            BuiltinType::MemFenceFlags | BuiltinType::MemoryOrder | BuiltinType::MemoryScope => {
                Type::UINT
            }
            BuiltinType::Sampler => Type::Sampler,
            BuiltinType::Image(kind) => return self.image_type(kind, span),
        };
        // `half` may be named without its extension, for `vload_half`.
        if ty.lane() == Some(Scalar::Double) && !self.require_arithmetic_support(ty, span) {
            return Type::Error.into();
        }
        ty.into()
    }

    fn typedef_name(&mut self, name: Ident) -> Qualified {
        match self.scopes.ordinary.find(name.symbol).map(|binding| binding.meaning) {
            Some(Meaning::Typedef(ty)) => ty,
            _ => {
                self.invalid_type(name.span, format!("'{}' is not a type", self.name(name.symbol)))
            }
        }
    }

    fn qualify(&mut self, mut ty: Qualified, written: ast::Qualifiers, span: Span) -> Qualified {
        if ty.ty.is_error() {
            return ty;
        }
        if let Some(access) = written.access {
            ty.ty = self.with_access(ty.ty, access, span);
        }
        if written.is_restrict && !self.program.types.innermost_element(ty.ty).is_pointer() {
            self.error(span, format!("'restrict' needs a pointer, not '{}'", self.spell(ty.ty)));
        }
        ty.qualifiers.is_const |= written.is_const;
        ty.qualifiers.is_volatile |= written.is_volatile;
        ty.qualifiers.is_restrict |= written.is_restrict;
        let space = match written.address_space {
            None => return ty,
            Some(AddressSpace::Private) => Space::Private,
            Some(AddressSpace::Global) => Space::Global,
            Some(AddressSpace::Constant) => Space::Constant,
            Some(AddressSpace::Local) => Space::Local,
            Some(AddressSpace::Generic) if self.options.generic_address_space => Space::Generic,
            Some(AddressSpace::Generic) => {
                return self.invalid_type(
                    span,
                    "the generic address space needs '-cl-std=CL2.0' or later",
                );
            }
        };
        if ty.qualifiers.space.replace(space).is_some_and(|earlier| earlier != space) {
            return self.invalid_type(span, "a type can have only one address space");
        }
        ty
    }

    pub(super) fn declarator(&mut self, base: Base, declarator: &ast::Declarator) -> Declared {
        let attributes = self.attributes(base.attributes, &declarator.attributes);
        let mut ty = self.vectorize(base.ty, &attributes);
        let mut parameters = Vec::new();
        for derivation in declarator.derivations.iter().rev() {
            ty = match *derivation {
                Derivation::Pointer { qualifiers, span } => {
                    let pointer = self.pointer_type(ty, span);
                    self.qualify(pointer, qualifiers, span)
                }
                Derivation::Array { length, span, .. } => self.array_type(ty, length, span),
                Derivation::Function { parameters: list, span } => {
                    let list = &self.unit[list];
                    let check = |this: &mut Self| this.scoped(|checker| checker.parameters(list));
                    parameters = self.nested(span, check).unwrap_or_default();
                    self.function_type(ty, &parameters, list.variadic.is_some(), span).into()
                }
            };
            if !self.is_shallow(ty.ty, declarator.span) && !matches!(ty.ty, Type::Function(_)) {
                ty = Type::Error.into();
            }
        }
        Declared { ty, attributes, parameters }
    }

    fn pointer_type(&mut self, mut pointee: Qualified, span: Span) -> Qualified {
        if matches!(pointee.ty, Type::Function(_)) {
            return self.invalid_type(span, "pointers to functions are not allowed in OpenCL C");
        }
        if self.reject_opaque(pointee.ty, span, "the target of a pointer") {
            return Type::Error.into();
        }
        pointee.qualifiers.space.get_or_insert(self.default_pointee_space());
        self.program.types.pointer_to(pointee).into()
    }

    fn array_type(
        &mut self,
        element: Qualified,
        length: Option<ast::ExprId>,
        span: Span,
    ) -> Qualified {
        let length = match length.map(|length| self.array_length(length)) {
            Some(None) => return Type::Error.into(),
            Some(known) => known,
            None => None,
        };
        let what = "an array's element";
        if !self.require_complete(element.ty, span, what)
            || self.reject_opaque(element.ty, span, what)
        {
            return Type::Error.into();
        }
        self.array_of(element.ty, length, span).with(element.qualifiers)
    }

    pub(super) fn array_of(&mut self, element: Type, length: Option<u32>, span: Span) -> Type {
        self.program.types.array_of(element, length).unwrap_or_else(|| self.too_large(span))
    }

    pub(super) fn too_large(&mut self, span: Span) -> Type {
        self.invalid_type(span, format!("an object may have at most {MAX_OBJECT_BYTES} bytes")).ty
    }

    fn array_length(&mut self, length: ast::ExprId) -> Option<u32> {
        let value = self.value(length);
        let problem = match self.program.evaluate_integer(value) {
            _ if self.ty(value).is_error() => return None,
            Some(length @ 0..) => return Some(length.try_into().unwrap_or(u32::MAX)),
            Some(_) => "an array's length cannot be negative",
            None if self.ty(value).is_integer() => {
                "variable length arrays are not allowed in OpenCL C"
            }
            None => "an array's length must be an integer",
        };
        self.error(self.span(value), problem);
        None
    }

    /// Whether an object can have the type. Reports an error that names `what` if not.
    pub(super) fn require_complete(&mut self, ty: Type, span: Span, what: &str) -> bool {
        if !self.program.types.is_complete(ty) {
            let kind = if matches!(ty, Type::Function(_)) { "function" } else { "incomplete" };
            self.error(span, format!("{what} has the {kind} type '{}'", self.spell(ty)));
            return false;
        }
        !ty.is_error()
    }

    fn function_type(
        &mut self,
        result: Qualified,
        parameters: &[VariableId],
        is_variadic: bool,
        span: Span,
    ) -> Type {
        let mut result_type = result.ty;
        if matches!(result.ty, Type::Array(_) | Type::Function(_)) {
            let message = format!("a function cannot return '{}'", self.spell(result.ty));
            result_type = self.invalid_type(span, message).ty;
        } else if self.reject_opaque(result.ty, span, "a function's result") {
            result_type = Type::Error;
        } else if result.qualifiers.space.is_some() {
            self.error(span, "a function's result cannot have an address space");
        }
        let parameters = parameters.iter().map(|&id| self.program.variables[id].ty.ty).collect();
        let prototype = Prototype { result: result_type, parameters, is_variadic };
        Type::Function(self.program.types.prototype(prototype))
    }

    fn parameters(&mut self, list: &ast::ParameterList) -> Vec<VariableId> {
        let mut variables = Vec::new();
        for parameter in &list.parameters {
            let name = parameter.declarator.name;
            let span = name.map_or(parameter.span, |name| name.span);
            let base = self.specifiers(&parameter.specifiers);
            let Declared { ty, attributes, .. } = self.declarator(base, &parameter.declarator);
            let mut ty = self.parameter_type(parameter, ty, span);
            if ty.ty == Type::Void {
                // A typedef name for `void` may stand for an empty list.
                if list.parameters.len() == 1 && name.is_none() {
                    break;
                }
                ty = self.invalid_type(span, "a parameter cannot have the type 'void'");
            }
            let variable = self.new_variable(name.map(|name| name.symbol), ty, span);
            self.program.variables[variable].is_specialized =
                attributes.is_specialized || ty.ty.is_image_or_sampler();
            if let Some(name) = name {
                self.declare(name, Meaning::Variable(variable));
            }
            variables.push(variable);
        }
        variables
    }

    /// The type that a parameter has, given the type that it is declared with.
    fn parameter_type(
        &mut self,
        parameter: &ast::Parameter,
        ty: Qualified,
        span: Span,
    ) -> Qualified {
        if let Some((StorageClass::Typedef | StorageClass::Extern | StorageClass::Static, span)) =
            parameter.specifiers.storage
        {
            self.error(span, "a parameter cannot have a storage class");
        }
        match ty.ty {
            Type::Array(array) => {
                let element = self.program.types[array].element.with(ty.qualifiers);
                let pointer = self.pointer_type(element, span);
                match parameter.declarator.derivations.first() {
                    Some(&Derivation::Array { qualifiers, .. }) => {
                        self.qualify(pointer, qualifiers, span)
                    }
                    _ => pointer,
                }
            }
            Type::Function(_) => self.pointer_type(ty, span),
            // Images are in global memory, and vendors' compilers let programs say so.
            Type::Image(_) if ty.space() == Space::Global => ty.ty.into(),
            _ if ty.space() != Space::Private => {
                let message = format!("a parameter cannot be in the {} address space", ty.space());
                self.invalid_type(span, message)
            }
            _ if !self.require_arithmetic_support(ty.ty, span) => Type::Error.into(),
            _ => ty,
        }
    }
}
