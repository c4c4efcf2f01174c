//! Conversions: of an lvalue to its value, as if by assignment, and by a cast.

use oclc_source::{Diagnostic, Span};

use super::Checker;
use crate::tree::{ExprId, ExprKind};
use crate::types::{Qualified, Qualifiers, Scalar, Space, Type};

/// Why a value is converted as if by assignment, for the wording of messages.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    Assigning,
    Initializing,
    Passing,
    Returning,
}

/// How one pointer type suits another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PointerFit {
    Compatible,
    DiscardsQualifiers,
    ChangesSign,
    Incompatible,
    ChangesSpace,
}

/// Whether a pointer into `inner` may become a pointer into `outer` without a cast.
pub fn space_contains(outer: Space, inner: Space) -> bool {
    outer == inner || (outer == Space::Generic && inner != Space::Constant)
}

impl Checker<'_> {
    /// Loads an lvalue, and turns an array into a pointer to its first element.
    pub(super) fn decay(&mut self, id: ExprId) -> ExprId {
        let expr = &self.program.exprs[id];
        let (ty, span) = (expr.qualified(), expr.span);
        match ty.ty {
            Type::Array(array) => {
                let element = self.program.types[array].element;
                let pointer = self.program.types.pointer_to(element.with(ty.qualifiers));
                self.address_node(id, pointer, span)
            }
            _ if expr.lvalue.is_none() => id,
            Type::Error => self.erroneous(span),
            Type::Atomic(_) => {
                self.fail(span, "an atomic object can be read only by 'atomic_load'")
            }
            Type::Record(_) if !self.program.types.is_complete(ty.ty) => {
                self.fail(span, format!("cannot read the incomplete type '{}'", self.spell(ty.ty)))
            }
            _ if !self.require_arithmetic_support(ty.ty, span) => self.erroneous(span),
            _ => self.value_node(ExprKind::Load(id), ty.ty, span),
        }
    }

    /// The address of an lvalue.
    pub(super) fn address_node(&mut self, lvalue: ExprId, pointer: Type, span: Span) -> ExprId {
        if let Some(root) = self.program.root_variable(lvalue) {
            self.program.variables[root].needs_memory = true;
            self.program.variables[root].escapes += 1;
        }
        self.value_node(ExprKind::AddressOf(lvalue), pointer, span)
    }

    /// Converts a value without asking whether C allows it. A scalar may become a vector.
    pub fn convert(&mut self, value: ExprId, to: Type) -> ExprId {
        let (from, span) = (self.ty(value), self.span(value));
        match (from, to) {
            _ if from == to => value,
            (Type::Error, _) | (_, Type::Error) => self.erroneous(span),
            (Type::Scalar(_), Type::Vector(lane, _)) => {
                let lane = self.convert(value, Type::Scalar(lane));
                self.value_node(ExprKind::Splat(lane), to, span)
            }
            _ => self.value_node(ExprKind::Convert(value), to, span),
        }
    }

    /// Applies the integer promotions, which leave vectors alone.
    pub fn promote(&mut self, value: ExprId) -> ExprId {
        match self.ty(value) {
            Type::Scalar(scalar) => self.convert(value, Type::Scalar(scalar.promoted())),
            _ => value,
        }
    }

    /// Converts a value to the type of a parameter, with any diagnostic that this calls for.
    pub fn convert_argument(&mut self, value: ExprId, to: Type) -> ExprId {
        self.convert_for(Purpose::Passing, value, to)
    }

    /// Converts as if by assignment.
    pub(super) fn convert_for(&mut self, purpose: Purpose, value: ExprId, to: Type) -> ExprId {
        let (from, span) = (self.ty(value), self.span(value));
        if from == to || from.is_error() || to.is_error() {
            return self.convert(value, to);
        }
        let (warning, problem) = match (from, to) {
            (Type::BOOL, Type::Vector(..)) => return self.cast(value, to, span),
            (Type::Scalar(_), Type::Scalar(lane) | Type::Vector(lane, _)) => {
                self.warn_if_constant_changes(value, lane);
                return self.convert(value, to);
            }
            (Type::Pointer(_), Type::BOOL) => return self.convert(value, to),
            (_, Type::Sampler) if from.is_integer() => return self.sampler_of(value),
            (_, Type::Pointer(_) | Type::Event) if self.is_null_pointer(value) => {
                return self.integer_node(0, to, span);
            }
            (Type::Pointer(source), Type::Pointer(target)) => {
                match self.pointer_fit(self.program.types[source], self.program.types[target]) {
                    PointerFit::Compatible => return self.convert(value, to),
                    PointerFit::DiscardsQualifiers => {
                        let name = "incompatible-pointer-types-discards-qualifiers";
                        (Some(name), "discards qualifiers")
                    }
                    PointerFit::ChangesSign => (Some("pointer-sign"), "changes the pointee's sign"),
                    PointerFit::Incompatible => {
                        (Some("incompatible-pointer-types"), "mixes incompatible pointer types")
                    }
                    PointerFit::ChangesSpace => (None, "changes the address space of the pointer"),
                }
            }
            (_, Type::Pointer(_)) if from.is_integer() => {
                (None, "makes a pointer from an integer without a cast")
            }
            (Type::Pointer(_), _) if to.is_integer() => {
                (None, "makes an integer from a pointer without a cast")
            }
            _ => (None, "mixes incompatible types"),
        };
        let message = format!("{} {problem}", self.describe(purpose, from, to));
        let Some(name) = warning else {
            let error = Diagnostic::error(span, message);
            return self.fail_with(self.with_vector_hint(error, from, to));
        };
        self.warn(name, span, message);
        self.convert(value, to)
    }

    fn describe(&self, purpose: Purpose, from: Type, to: Type) -> String {
        let (from, to) = (self.spell(from), self.spell(to));
        match purpose {
            Purpose::Assigning => format!("assigning '{from}' to '{to}'"),
            Purpose::Initializing => format!("initializing '{to}' with '{from}'"),
            Purpose::Passing => format!("passing '{from}' to a parameter of type '{to}'"),
            Purpose::Returning => format!("returning '{from}' from a function that returns '{to}'"),
        }
    }

    /// Names the builtin that converts between two vector types, if there is one.
    pub(super) fn with_vector_hint(&self, error: Diagnostic, from: Type, to: Type) -> Diagnostic {
        if !from.is_vector() || from.lanes() != to.lanes() || from == to {
            return error;
        }
        error.with_note(format!("'convert_{}' converts each lane", self.spell(to)))
    }

    /// Warns where a constant cannot keep its value, not even with the other signedness.
    fn warn_if_constant_changes(&mut self, value: ExprId, to: Scalar) {
        let Some(number) = self.program.integer_constant(value) else { return };
        let fits = |signed| Scalar::integer(to.size_bytes(), signed).holds(number);
        let is_inverted_mask = number < 0 && to.holds(!number);
        if to.is_float() || to == Scalar::Bool || fits(true) || fits(false) || is_inverted_mask {
            return;
        }
        let result = to.integer_value(number as u64 & to.ir().mask());
        let message = format!("conversion to '{to}' changes the value from {number} to {result}");
        self.warn_if_reachable("constant-conversion", self.span(value), message);
    }

    /// Whether the value is a zero integer, or that cast to a plain `void *`.
    pub(super) fn is_null_pointer(&self, value: ExprId) -> bool {
        let expr = &self.program.exprs[value];
        let is_plain_void = |pointee| pointee == Type::Void.in_space(self.default_pointee_space());
        matches!(expr.kind, ExprKind::Constant(0))
            && (expr.ty.is_integer()
                || self.program.types.pointee(expr.ty).is_some_and(is_plain_void))
    }

    /// Compares what two pointers point to.
    pub(super) fn pointer_fit(&self, from: Qualified, to: Qualified) -> PointerFit {
        let types = &self.program.types;
        if !space_contains(to.space(), from.space()) || self.inner_spaces_differ(from.ty, to.ty) {
            return PointerFit::ChangesSpace;
        }
        if from.ty != Type::Void && to.ty != Type::Void && !types.are_compatible(from.ty, to.ty) {
            let same_size = types.size_bytes(from.ty) == types.size_bytes(to.ty);
            let only_sign = from.ty.is_integer() && to.ty.is_integer() && same_size;
            return if only_sign { PointerFit::ChangesSign } else { PointerFit::Incompatible };
        }
        let Qualifiers { is_const, is_volatile, .. } = from.qualifiers;
        let stays_read_only = to.qualifiers.is_const || to.space() == Space::Constant;
        if (is_const && !stays_read_only) || (is_volatile && !to.qualifiers.is_volatile) {
            return PointerFit::DiscardsQualifiers;
        }
        PointerFit::Compatible
    }

    fn inner_spaces_differ(&self, mut left: Type, mut right: Type) -> bool {
        let types = &self.program.types;
        while let (Some(a), Some(b)) = (types.pointee(left), types.pointee(right)) {
            if a.space() != b.space() {
                return true;
            }
            (left, right) = (a.ty, b.ty);
        }
        false
    }

    /// `(to)value`.
    pub(super) fn cast(&mut self, value: ExprId, to: Type, span: Span) -> ExprId {
        let from = self.ty(value);
        if from.is_error() || to.is_error() || !self.require_arithmetic_support(to, span) {
            return self.erroneous(span);
        }
        let result = match (from, to) {
            // A true `bool` is -1 in each lane (OpenCL C 1.2, section 6.2.2).
            (Type::BOOL, Type::Vector(..)) => {
                let one = self.convert(value, Type::INT);
                let all_ones = self.value_node(ExprKind::Negate(one), Type::INT, span);
                self.convert(all_ones, to)
            }
            (_, Type::Pointer(_) | Type::Event) if self.is_null_pointer(value) => {
                self.integer_node(0, to, span)
            }
            (Type::Pointer(source), Type::Pointer(target)) => {
                let (a, b) =
                    (self.program.types[source].space(), self.program.types[target].space());
                if !space_contains(a, b) && !space_contains(b, a) {
                    let cast = format!("casting '{}' to '{}'", self.spell(from), self.spell(to));
                    return self
                        .fail(span, format!("{cast} changes the address space of the pointer"));
                }
                self.convert(value, to)
            }
            (_, Type::Void) | (Type::Scalar(_), Type::Scalar(_) | Type::Vector(..)) => {
                self.convert(value, to)
            }
            (Type::Pointer(_), other) | (other, Type::Pointer(_)) if other.is_integer() => {
                self.convert(value, to)
            }
            (_, Type::Sampler) if from.is_integer() => self.sampler_of(value),
            _ if from == to => value,
            (_, Type::Record(id))
                if self.as_union(to).is_some()
                    && self.program.types.fields(id).iter().any(|field| field.ty.ty == from) =>
            {
                self.union_of(value, to, span)
            }
            _ => {
                let message = format!("cannot cast '{}' to '{}'", self.spell(from), self.spell(to));
                let error = self.with_vector_hint(Diagnostic::error(span, message), from, to);
                return self.fail_with(error);
            }
        };
        self.program.exprs[result].span = span;
        result
    }

    /// `as_type(value)`: the same bits as another type of the same size.
    pub fn reinterpret(&mut self, value: ExprId, to: Type, span: Span) -> ExprId {
        let from = self.ty(value);
        if from.is_error() || to.is_error() || !self.require_arithmetic_support(to, span) {
            return self.erroneous(span);
        }
        let has_bits = |ty: Type| (ty.lane().is_some() && ty != Type::BOOL) || ty.is_pointer();
        let same_size = self.program.types.size_bytes(from) == self.program.types.size_bytes(to);
        if has_bits(from) && has_bits(to) && same_size {
            return self.value_node(ExprKind::Reinterpret(value), to, span);
        }
        let reason = if same_size { "" } else { ", which has another size" };
        let (from, to) = (self.spell(from), self.spell(to));
        self.fail(span, format!("cannot reinterpret '{from}' as '{to}'{reason}"))
    }

    /// Reports an error unless values of a `half` or `double` type are allowed here.
    pub fn require_arithmetic_support(&mut self, ty: Type, span: Span) -> bool {
        let extension = match ty.lane() {
            _ if self.in_library => return true,
            Some(Scalar::Half) if !self.half_enabled => "cl_khr_fp16",
            Some(Scalar::Double) if !self.has_double() => "cl_khr_fp64",
            _ => return true,
        };
        let advice = if self.options.has_extension(extension) {
            format!("add '#pragma OPENCL EXTENSION {extension} : enable'")
        } else {
            format!("the target does not have '{extension}'")
        };
        let message = format!("a value of type '{}' needs '{extension}'", self.spell(ty));
        self.report(Diagnostic::error(span, message).with_note(advice));
        false
    }

    pub fn has_double(&self) -> bool {
        self.in_library || self.options.has_extension("cl_khr_fp64")
    }

    /// Where a pointer points if its type does not say.
    pub fn default_pointee_space(&self) -> Space {
        let is_generic = self.options.generic_address_space && !self.in_library;
        if is_generic { Space::Generic } else { Space::Private }
    }
}
