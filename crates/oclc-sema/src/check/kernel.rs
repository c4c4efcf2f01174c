//! The rules for a kernel's parameters, and the signature that the host sees.

use oclc_grammar::ast::{self, BuiltinType, Derivation, TypeSpecifier};
use oclc_interface::{DataType, NumericType, Parameter, ParameterKind, Qualifiers, Signature};
use oclc_source::Diagnostic;

use super::Checker;
use super::scope::Meaning;
use crate::tree::{FunctionId, Variable, VariableId};
use crate::types::{Qualified, Space, Type};
use crate::{LanguageVersion, limits};

impl Checker<'_> {
    pub(super) fn add_kernel(
        &mut self,
        id: FunctionId,
        declarator: &ast::Declarator,
        variables: &[VariableId],
    ) {
        let Derivation::Function { parameters: list, .. } = declarator.derivations[0] else {
            panic!("a definition starts with its parameters");
        };
        let mut parameters = Vec::new();
        for (syntax, &variable) in self.unit[list].parameters.iter().zip(variables) {
            match self.kernel_parameter(syntax, &self.program.variables[variable]) {
                Ok(parameter) => parameters.push(parameter),
                Err(error) => self.report(*error),
            }
        }
        let (span, types) = (self.program.functions[id].span, &self.program.types);
        let size_bytes =
            |&id: &VariableId| types.size_bytes(self.program.variables[id].ty.ty) as usize;
        let bytes = variables.iter().map(size_bytes).sum();
        let problem = "the kernel's arguments have too many bytes";
        self.is_within(bytes, limits::KERNEL_ARGUMENT_BYTES, span, problem);
        let problem = "the kernel has too many parameters";
        self.is_within(variables.len(), limits::KERNEL_PARAMETERS, span, problem);

        let function = &self.program.functions[id];
        let signature = Signature {
            name: self.name(function.name).to_string(),
            parameters,
            required_local_size: function.launch_attributes.required_local_size,
            attributes: function.launch_attributes.spellings.join(" "),
            allows_non_uniform_groups: self.options.version >= LanguageVersion::V2_0
                && !self.options.uniform_work_groups,
        };
        self.program.kernels.push((id, signature));
    }

    fn kernel_parameter(
        &self,
        syntax: &ast::Parameter,
        variable: &Variable,
    ) -> Result<Parameter, Box<Diagnostic>> {
        let error = |message: &str| Box::new(Diagnostic::error(variable.span, message));
        let pointee = self.program.types.pointee(variable.ty.ty);
        let image = if let Type::Image(image) = variable.ty.ty { Some(image) } else { None };
        let kind = match pointee.map(Qualified::space) {
            None if image.is_some() => ParameterKind::Image,
            None if variable.ty.ty == Type::Sampler => ParameterKind::Sampler,
            None => ParameterKind::Value,
            Some(Space::Global) => ParameterKind::Global,
            Some(Space::Constant) => ParameterKind::Constant,
            Some(Space::Local) => ParameterKind::Local,
            Some(Space::Private | Space::Generic) => {
                return Err(error(
                    "a kernel's pointer parameter must point to global, constant or local memory",
                ));
            }
        };
        let data = pointee.unwrap_or(variable.ty);
        let type_name = self.parameter_type_name(syntax, data.ty, pointee.is_some());
        let is_size_type = matches!(&*type_name, "size_t" | "ptrdiff_t" | "intptr_t" | "uintptr_t");
        match data.ty {
            Type::Pointer(_) if self.options.version < LanguageVersion::V2_0 => {
                return Err(error("a kernel's parameter cannot be a pointer to a pointer"));
            }
            _ if pointee.is_some() => {}
            ty if is_size_type || matches!(ty, Type::BOOL | Type::Event) => {
                return Err(error(&format!(
                    "a kernel's parameter cannot have the type '{type_name}'"
                )));
            }
            Type::Record(id) if self.options.version < LanguageVersion::V2_0 => {
                let body = self.program.types.records[id].body.as_ref();
                if let Some(member) = body.and_then(|body| body.pointer_member) {
                    let error =
                        error("a struct or union that a kernel takes cannot hold a pointer");
                    return Err(Box::new(error.with_note_at(member, "the pointer is here")));
                }
            }
            _ => {}
        }
        let qualifiers = pointee.map_or(Qualifiers::default(), |pointee| Qualifiers {
            is_const: pointee.qualifiers.is_const || kind == ParameterKind::Constant,
            is_volatile: pointee.qualifiers.is_volatile,
            is_restrict: variable.ty.qualifiers.is_restrict,
        });
        let name = self.name(variable.name).to_string();
        Ok(Parameter { name, kind, type_name, data: self.data_type(data), qualifiers, image })
    }

    fn data_type(&self, ty: Qualified) -> DataType {
        let ty = match ty.ty {
            Type::Sampler => Type::UINT.into(),
            Type::Image(_) => Type::Void.into(),
            _ => ty,
        };
        let scalar = ty.ty.lane().and_then(|lane| lane.host_type());
        DataType {
            size_bytes: self.program.types.size_bytes(ty.ty),
            align_bytes: self.program.types.align_bytes(ty),
            numeric: scalar.map(|scalar| NumericType { scalar, lanes: ty.ty.lanes() }),
        }
    }

    /// The name of the parameter's data as the source gives it, without qualifiers.
    fn parameter_type_name(&self, syntax: &ast::Parameter, data: Type, is_pointer: bool) -> String {
        if let Type::Image(image) = data {
            return image.shape.to_string();
        }
        let names_data = |name| {
            let meaning = self.scopes.ordinary.find(name).map(|binding| binding.meaning);
            matches!(meaning, Some(Meaning::Typedef(ty)) if ty.ty == data)
        };
        let name = match syntax.specifiers.ty {
            TypeSpecifier::Named(name) if names_data(name.symbol) => self.name(name.symbol).into(),
            _ if !data.is_integer() => self.spell(data),
            TypeSpecifier::Builtin(BuiltinType::SizeT) => "size_t".into(),
            TypeSpecifier::Builtin(BuiltinType::PtrdiffT) => "ptrdiff_t".into(),
            TypeSpecifier::Builtin(BuiltinType::IntptrT) => "intptr_t".into(),
            TypeSpecifier::Builtin(BuiltinType::UintptrT) => "uintptr_t".into(),
            TypeSpecifier::Enum(id) => match self.unit[id].tag {
                Some(tag) => format!("enum {}", self.name(tag.symbol)),
                None => self.spell(data),
            },
            _ => self.spell(data),
        };
        if is_pointer { name + "*" } else { name }
    }
}
