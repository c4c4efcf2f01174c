//! Unary and binary operators, and assignments.

use oclc_grammar::ast::{self, UnaryOp};
use oclc_source::{Diagnostic, Loc, Span};

use super::Checker;
use super::conversion::{PointerFit, Purpose};
use crate::builtin;
use crate::tree::{BinaryOp, ExprId, ExprKind};
use crate::types::{Scalar, Space, Type};

/// A binary operator with its checked operands.
#[derive(Clone, Copy)]
struct Operation {
    op: BinaryOp,
    left: ExprId,
    right: ExprId,
    /// Where the operator is.
    at: Loc,
    span: Span,
}

impl Checker<'_> {
    pub(super) fn unary(&mut self, op: UnaryOp, operand: ast::ExprId, span: Span) -> ExprId {
        let value = match op {
            UnaryOp::AddressOf => return self.address_of(operand, span),
            UnaryOp::PreIncrement
            | UnaryOp::PreDecrement
            | UnaryOp::PostIncrement
            | UnaryOp::PostDecrement => {
                return self.increment(op, operand, span);
            }
            _ => self.value(operand),
        };
        let ty = self.ty(value);
        match op {
            _ if ty.is_error() => value,
            UnaryOp::Deref => self.dereference(value, span),
            UnaryOp::Plus if ty.lane().is_some() => self.promote(value),
            UnaryOp::Negate if ty.lane().is_some() => {
                let value = self.promote(value);
                self.value_node(ExprKind::Negate(value), self.ty(value), span)
            }
            UnaryOp::Complement if ty.has_integer_lanes() => {
                let left = self.promote(value);
                let right = self.number_like(-1, left);
                self.arithmetic_node(BinaryOp::BitXor, left, right, span)
            }
            UnaryOp::Not if ty.is_vector() => self.compare_with_zero(BinaryOp::Eq, value, span),
            UnaryOp::Not if ty.is_testable() => {
                let truth = self.truth(value);
                self.compare_with_zero(BinaryOp::Eq, truth, span)
            }
            _ => self.invalid_operand(op, ty, span),
        }
    }

    fn invalid_operand(&mut self, op: UnaryOp, ty: Type, span: Span) -> ExprId {
        self.fail(span, format!("invalid operand to '{}': '{}'", op.spelling(), self.spell(ty)))
    }

    /// A number with the type of `model`.
    fn number_like(&mut self, number: i128, model: ExprId) -> ExprId {
        let number = self.integer_node(number, Type::INT, self.span(model));
        self.convert(number, self.ty(model))
    }

    fn compare_with_zero(&mut self, op: BinaryOp, value: ExprId, span: Span) -> ExprId {
        let zero = self.number_like(0, value);
        self.compare_node(op, value, zero, span)
    }

    /// Tests a scalar or a pointer for zero, which gives a `bool`.
    pub(super) fn truth(&mut self, value: ExprId) -> ExprId {
        let ty = self.ty(value);
        if ty.is_testable() || ty.is_error() {
            return self.convert(value, Type::BOOL);
        }
        let message =
            format!("a condition must be a scalar or a pointer, not '{}'", self.spell(ty));
        let mut error = Diagnostic::error(self.span(value), message);
        if ty.is_vector() {
            error = error.with_note("'any' and 'all' test the lanes of a vector");
        }
        self.fail_with(error)
    }

    pub(super) fn binary_expr(
        &mut self,
        op: BinaryOp,
        left: ast::ExprId,
        right: ast::ExprId,
        at: Loc,
        span: Span,
    ) -> ExprId {
        let left = self.value(left);
        let is_logical = matches!(op, BinaryOp::LogicalAnd | BinaryOp::LogicalOr);
        if !is_logical || !self.ty(left).is_testable() {
            let right = self.value(right);
            return self.binary(Operation { op, left, right, at, span });
        }
        let first = self.truth(left);
        let (right, _) =
            self.guarded(first, op == BinaryOp::LogicalAnd, |checker| checker.value(right));
        if !self.ty(right).is_testable() {
            return self.binary(Operation { op, left, right, at, span });
        }
        let second = self.truth(right);
        self.value_node(ExprKind::ShortCircuit { op, left: first, right: second }, Type::INT, span)
    }

    fn binary(&mut self, operation: Operation) -> ExprId {
        use BinaryOp::*;
        let Operation { op, left, right, span, .. } = operation;
        let (left_type, right_type) = (self.ty(left), self.ty(right));
        if left_type.is_error() || right_type.is_error() {
            return self.erroneous(span);
        }
        if left_type.is_pointer() || right_type.is_pointer() {
            return self.pointer_binary(operation);
        }
        let needs_integers = matches!(op, Rem | Shl | Shr | BitAnd | BitOr | BitXor);
        if needs_integers && !(left_type.has_integer_lanes() && right_type.has_integer_lanes()) {
            return self.invalid_operands(operation, None);
        }
        let common = match op {
            Shl | Shr => shifted_type(left_type, right_type),
            _ => common_type(left_type, right_type),
        };
        let common = match common {
            Ok(common) => common,
            Err(reason) => return self.invalid_operands(operation, reason),
        };
        if matches!(op, Div | Rem)
            && common.has_integer_lanes()
            && self.program.integer_constant(right) == Some(0)
        {
            self.warn_if_reachable("division-by-zero", operation.at.into(), "division by zero");
        }
        let (left, right) = (self.convert(left, common), self.convert(right, common));
        match op {
            Lt | Gt | Le | Ge | Eq | Ne => self.compare_node(op, left, right, span),
            // On vectors these evaluate both operands.
            LogicalAnd | LogicalOr => {
                let left = self.compare_with_zero(Ne, left, span);
                let right = self.compare_with_zero(Ne, right, span);
                self.arithmetic_node(
                    if op == LogicalAnd { BitAnd } else { BitOr },
                    left,
                    right,
                    span,
                )
            }
            _ => self.arithmetic_node(op, left, right, span),
        }
    }

    fn arithmetic_node(&mut self, op: BinaryOp, left: ExprId, right: ExprId, span: Span) -> ExprId {
        let (ty, may_contract) = (self.ty(left), self.may_contract);
        let result = self.value_node(ExprKind::Binary { op, left, right, may_contract }, ty, span);
        if let Some(lane) = ty.lane().filter(|lane| lane.is_float() && op == BinaryOp::Div)
            && self.program.constant_bits(result).is_none()
            && !self.in_library
        {
            builtin::prepare_division(self, lane);
        }
        builtin::prepare_operator(self, op, ty);
        result
    }

    fn compare_node(&mut self, op: BinaryOp, left: ExprId, right: ExprId, span: Span) -> ExprId {
        let ty = match self.ty(left) {
            Type::Vector(lane, lanes) => {
                Type::Vector(Scalar::integer(lane.size_bytes(), true), lanes)
            }
            _ => Type::INT,
        };
        builtin::prepare_operator(self, op, self.ty(left));
        self.value_node(ExprKind::Compare { op, left, right }, ty, span)
    }

    fn invalid_operands(&mut self, operation: Operation, reason: Option<&str>) -> ExprId {
        let Operation { op, left, right, at, .. } = operation;
        let (left_type, right_type) = (self.spell(self.ty(left)), self.spell(self.ty(right)));
        let message =
            format!("invalid operands to '{}': '{left_type}' and '{right_type}'", op.spelling());
        let error = Diagnostic::error(at, message)
            .with_label(self.span(left), left_type)
            .with_label(self.span(right), right_type);
        self.fail_with(reason.into_iter().fold(error, Diagnostic::with_note))
    }

    fn pointer_binary(&mut self, operation: Operation) -> ExprId {
        use BinaryOp::*;
        let Operation { op, left, right, span, .. } = operation;
        match (op, self.ty(left), self.ty(right)) {
            (Add, _, index) if index.is_integer() => self.pointer_add(left, right, span),
            (Add, index, _) if index.is_integer() => self.pointer_add(right, left, span),
            (Sub, _, index) if index.is_integer() => {
                let index = self.convert(right, Type::LONG);
                let back = self.value_node(ExprKind::Negate(index), Type::LONG, span);
                self.pointer_add(left, back, span)
            }
            (Sub, Type::Pointer(_), Type::Pointer(_)) => self.pointer_difference(operation),
            (Lt | Gt | Le | Ge | Eq | Ne, a, b)
                if [a, b].iter().all(|ty| ty.is_pointer() || ty.is_integer()) =>
            {
                self.pointer_comparison(operation)
            }
            _ => self.invalid_operands(operation, None),
        }
    }

    fn require_stride(&mut self, pointer: ExprId, span: Span) -> bool {
        let Some(pointee) = self.program.types.pointee(self.ty(pointer)) else { return false };
        pointee.ty == Type::Void
            || self.require_complete(pointee.ty, span, "the target of this pointer arithmetic")
    }

    pub(super) fn pointer_add(&mut self, pointer: ExprId, index: ExprId, span: Span) -> ExprId {
        if !self.require_stride(pointer, span) {
            return self.erroneous(span);
        }
        let index = self.convert(index, Type::LONG);
        self.value_node(ExprKind::PointerAdd { pointer, index }, self.ty(pointer), span)
    }

    /// How two pointers suit each other, in whichever direction is better.
    pub(super) fn mutual_fit(&self, left: Type, right: Type) -> PointerFit {
        let pointee =
            |ty| self.program.types.pointee(ty).map(|pointee| pointee.ty.in_space(pointee.space()));
        let (Some(left), Some(right)) = (pointee(left), pointee(right)) else {
            return PointerFit::Incompatible;
        };
        match self.pointer_fit(left, right) {
            PointerFit::ChangesSpace => self.pointer_fit(right, left),
            fit => fit,
        }
    }

    fn pointer_difference(&mut self, operation: Operation) -> ExprId {
        let Operation { left, right, span, .. } = operation;
        let types = &self.program.types;
        let stride_bytes = types.stride_bytes(self.ty(left));
        if self.mutual_fit(self.ty(left), self.ty(right)) != PointerFit::Compatible
            || stride_bytes != types.stride_bytes(self.ty(right))
        {
            return self.invalid_operands(operation, None);
        }
        if !self.require_stride(left, span) {
            return self.erroneous(span);
        }
        let (left, right) = (self.convert(left, Type::LONG), self.convert(right, Type::LONG));
        let bytes = self.arithmetic_node(BinaryOp::Sub, left, right, span);
        // The division is exact, so a shift does as well.
        let (op, amount) = match stride_bytes.is_power_of_two() {
            true => (BinaryOp::Shr, stride_bytes.ilog2()),
            false => (BinaryOp::Div, stride_bytes),
        };
        let amount = self.integer_node(amount.into(), Type::LONG, span);
        self.arithmetic_node(op, bytes, amount, span)
    }

    fn pointer_comparison(&mut self, operation: Operation) -> ExprId {
        let Operation { op, left, right, at, span } = operation;
        let (left_type, right_type) = (self.ty(left), self.ty(right));
        let warning = match self.mutual_fit(left_type, right_type) {
            _ if self.is_null_pointer(left) || self.is_null_pointer(right) => None,
            PointerFit::Compatible => None,
            PointerFit::ChangesSpace => {
                return self
                    .invalid_operands(operation, Some("they point into different address spaces"));
            }
            _ if left_type.is_integer() || right_type.is_integer() => {
                Some("pointer-integer-compare")
            }
            _ => Some("compare-distinct-pointer-types"),
        };
        if let Some(name) = warning {
            let message =
                format!("comparing '{}' with '{}'", self.spell(left_type), self.spell(right_type));
            self.warn(name, at.into(), message);
        }
        let (left, right) = (self.convert(left, Type::ULONG), self.convert(right, Type::ULONG));
        self.compare_node(op, left, right, span)
    }

    pub(super) fn assignment(
        &mut self,
        op: Option<BinaryOp>,
        target: ast::ExprId,
        value: ast::ExprId,
        at: Loc,
        span: Span,
    ) -> ExprId {
        let (target, value) = (self.expr(target), self.value(value));
        self.assign(op, target, value, at, span)
    }

    pub(super) fn assign(
        &mut self,
        op: Option<BinaryOp>,
        target: ExprId,
        value: ExprId,
        at: Loc,
        span: Span,
    ) -> ExprId {
        if !self.require_assignable(target) {
            return self.erroneous(span);
        }
        let Some(op) = op else {
            let value = self.convert_for(Purpose::Assigning, value, self.ty(target));
            return self.value_node(ExprKind::Assign { target, value }, self.ty(target), span);
        };
        self.update(Operation { op, left: target, right: value, at, span }, false)
    }

    fn increment(&mut self, op: UnaryOp, operand: ast::ExprId, span: Span) -> ExprId {
        let target = self.expr(operand);
        if !self.require_assignable(target) {
            return self.erroneous(span);
        }
        let step_type = match self.ty(target) {
            Type::Vector(lane, _) if lane.is_integer() => Type::Scalar(lane),
            ty if ty.is_testable() => Type::INT,
            ty => return self.invalid_operand(op, ty, span),
        };
        let right = self.integer_node(1, step_type, span);
        let gives_old_value = matches!(op, UnaryOp::PostIncrement | UnaryOp::PostDecrement);
        let is_increment = matches!(op, UnaryOp::PreIncrement | UnaryOp::PostIncrement);
        let op = if is_increment { BinaryOp::Add } else { BinaryOp::Sub };
        self.update(Operation { op, left: target, right, at: span.start, span }, gives_old_value)
    }

    /// Stores the result of an operation back in its left operand.
    fn update(&mut self, operation: Operation, gives_old_value: bool) -> ExprId {
        let (target, ty) = (operation.left, self.ty(operation.left));
        let left = self.value_node(ExprKind::OldValue, ty, self.span(target));
        let result = self.binary(Operation { left, ..operation });
        let value = self.convert_for(Purpose::Assigning, result, ty);
        self.value_node(ExprKind::Update { target, value, gives_old_value }, ty, operation.span)
    }

    /// Reports an error unless the expression can be stored to.
    fn require_assignable(&mut self, target: ExprId) -> bool {
        let expr = &self.program.exprs[target];
        let (ty, span) = (expr.qualified(), expr.span);
        let has_const_member = |id| {
            self.program.types.records[id].body.as_ref().is_some_and(|body| body.has_const_member)
        };
        let reason = match ty.ty {
            Type::Error => return false,
            _ if expr.lvalue.is_none() => "it is a value, not an object",
            Type::Array(_) => "it is an array",
            Type::Image(_) => "it is an image",
            Type::Atomic(_) => "only atomic functions may change it",
            _ if ty.space() == Space::Constant => "it is in the constant address space",
            _ if ty.qualifiers.is_const => "it is const",
            Type::Record(id) if has_const_member(id) => "it has a const member",
            _ if !self.program.types.is_complete(ty.ty) => "its type is incomplete",
            _ if self.repeats_lane(target) => "it names a component twice",
            _ => {
                if let Some(root) = self.program.root_variable(target) {
                    self.program.variables[root].needs_memory = true;
                }
                return self.require_arithmetic_support(ty.ty, span);
            }
        };
        let message = format!("cannot assign to this '{}': {reason}", self.spell(ty));
        let mut error = Diagnostic::error(span, message);
        if let Some(root) = self.program.root_variable(target) {
            error = error.with_note_at(self.program.variables[root].span, "it is declared here");
        }
        self.report(error);
        false
    }

    fn repeats_lane(&self, target: ExprId) -> bool {
        let ExprKind::Swizzle { lanes, .. } = self.program.exprs[target].kind else { return false };
        let lanes = &lanes[..self.ty(target).lanes().into()];
        lanes.iter().enumerate().any(|(index, lane)| lanes[..index].contains(lane))
    }
}

/// The type that the operands of a binary operator are converted to (OpenCL C 1.2, section 6.2.6),
/// or perhaps a reason why there is none.
pub(super) fn common_type(left: Type, right: Type) -> Result<Type, Option<&'static str>> {
    match (left, right) {
        (Type::Scalar(a), Type::Scalar(b)) => Ok(Type::Scalar(a.common(b))),
        (Type::Vector(..), Type::Vector(..)) if left == right => Ok(left),
        (Type::Vector(..), Type::Vector(..)) => Err(Some("vectors are never converted implicitly")),
        (vector @ Type::Vector(lane, _), Type::Scalar(scalar))
        | (Type::Scalar(scalar), vector @ Type::Vector(lane, _)) => match scalar <= lane {
            true => Ok(vector),
            false => Err(Some("the scalar has a greater rank than the vector's lanes; cast it")),
        },
        _ => Err(None),
    }
}

/// A shift has the type of its promoted left operand. Only the low bits of the count matter, so
/// converting the count to that type loses nothing.
fn shifted_type(left: Type, right: Type) -> Result<Type, Option<&'static str>> {
    match left {
        _ if right.is_vector() && right.lanes() != left.lanes() => Err(None),
        Type::Scalar(scalar) => Ok(Type::Scalar(scalar.promoted())),
        _ => Ok(left),
    }
}
