//! Expressions that give scalars, vectors or pointers.

use oclc_ir::{self as ir, Kind, Op, Target, Value, Values};
use smallvec::smallvec;

use super::Lowering;
use crate::tree::{BinaryOp, ExprId, ExprKind};
use crate::types::Type;
use crate::{builtin, with_stack};

impl Lowering<'_> {
    /// Evaluates an expression that is no aggregate, and gives one value per lane.
    pub fn value(&mut self, id: ExprId) -> Values {
        let expr = &self.program.exprs[id];
        if let ExprKind::Constant(bits) = expr.kind {
            return smallvec![self.builder.constant(self.program.types.ir_lane(expr.ty), bits)];
        }
        let outer = self.builder.location;
        self.locate(expr.span);
        let lanes =
            if self.is_exhausted() { Values::new() } else { with_stack(|| self.operation(id)) };
        self.builder.location = outer;
        if self.is_exhausted() {
            let types = self.lane_types(expr.ty).into_iter();
            return types.map(|lane| self.builder.undefined(lane)).collect();
        }
        lanes
    }

    /// Evaluates a scalar or a pointer.
    pub fn scalar(&mut self, id: ExprId) -> Value {
        self.value(id)[0]
    }

    /// Evaluates an expression of any type for its side effects.
    pub fn discard(&mut self, id: ExprId) {
        if self.program.exprs[id].ty.is_aggregate() {
            self.locate(self.program.exprs[id].span);
            self.place(id);
        } else {
            self.value(id);
        }
    }

    fn operation(&mut self, id: ExprId) -> Values {
        let ty = self.program.exprs[id].ty;
        match self.program.exprs[id].kind {
            ExprKind::Error | ExprKind::Constant(_) => {
                panic!("errors and constants do not get here")
            }
            ExprKind::Variable(_)
            | ExprKind::CompoundLiteral(_)
            | ExprKind::Deref(_)
            | ExprKind::Member { .. }
            | ExprKind::Swizzle { .. }
            | ExprKind::Lane { .. } => {
                let place = self.place(id);
                self.read(&place, ty)
            }
            ExprKind::Load(lvalue) => self.operation(lvalue),
            ExprKind::AddressOf(lvalue) => smallvec![self.address(lvalue)],
            ExprKind::Convert(value) => self.conversion(value, ty),
            ExprKind::Reinterpret(value) => self.reinterpretation(value, ty),
            ExprKind::Splat(value) => smallvec![self.scalar(value); ty.lanes().into()],
            ExprKind::Concatenate(ref pieces) => {
                pieces.iter().flat_map(|&piece| self.value(piece)).collect()
            }
            ExprKind::Negate(value) => {
                self.value(value).into_iter().map(|lane| self.negate(lane)).collect()
            }
            ExprKind::Binary { op, left, right, may_contract } => {
                self.binary(op, left, right, may_contract)
            }
            ExprKind::Compare { .. } | ExprKind::ShortCircuit { .. } => {
                let lane = self.program.types.ir_lane(ty);
                let truths = self.truths(id).into_iter();
                truths.map(|truth| self.builder.resize(truth, lane, ty.is_vector())).collect()
            }
            ExprKind::PointerAdd { pointer, index } => {
                let (pointer, index) = self.operands(pointer, index);
                smallvec![self.pointer_add(
                    pointer[0],
                    index[0],
                    self.program.types.stride_bytes(ty)
                )]
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                self.conditional(condition, then, otherwise)
            }
            ExprKind::Comma { left, right } => {
                self.discard(left);
                self.value(right)
            }
            ExprKind::Assign { target, value } => {
                let (lanes, place) = (self.value(value), self.place(target));
                self.write(&place, &lanes);
                lanes
            }
            ExprKind::Update { target, value, gives_old_value } => {
                self.update(target, value, gives_old_value)
            }
            ExprKind::OldValue => {
                let (place, _) =
                    self.frame.updates.pop().expect("an old value is within an update");
                let old = self.read(&place, ty);
                self.frame.updates.push((place, old.clone()));
                old
            }
            ExprKind::Call { function, ref arguments } => {
                let arguments = self.arguments(arguments);
                self.call(function, &arguments)
            }
            ExprKind::Builtin(ref call) => builtin::lower_call(self, call, ty),
            ExprKind::Statements { body, result } => {
                self.statement(body);
                result.map(|result| self.value(result)).unwrap_or_default()
            }
            ExprKind::Unreachable => {
                self.builder.exit(Target::Unreachable, &[]);
                Values::new()
            }
        }
    }

    fn address(&mut self, lvalue: ExprId) -> Value {
        let expr = &self.program.exprs[lvalue];
        if expr.lvalue.is_some() {
            return self.memory(lvalue).pointer;
        }
        // An array within a record value counts as private, wherever the value came from.
        let (from, copy) = (self.memory(lvalue), self.temporary(expr.ty.into()));
        self.transfer(copy, Some(from), expr.ty);
        copy.pointer
    }

    /// Evaluates arguments into the list that a call passes.
    pub fn arguments(&mut self, arguments: &[ExprId]) -> Values {
        let mut values = Values::new();
        for &argument in arguments {
            if self.program.exprs[argument].ty.is_aggregate() {
                values.push(self.fresh_copy(argument).pointer);
            } else {
                values.extend(self.value(argument));
            }
        }
        values
    }

    /// Evaluates from left to right, except that an update reads its target last, as clang does.
    pub(super) fn operands(&mut self, left: ExprId, right: ExprId) -> (Values, Values) {
        self.operands_by(left, right, Self::value)
    }

    pub(super) fn operands_by<T>(
        &mut self,
        left: ExprId,
        right: ExprId,
        evaluate: fn(&mut Self, ExprId) -> T,
    ) -> (T, T) {
        if self.is_old_value(left) {
            let right = evaluate(self, right);
            (evaluate(self, left), right)
        } else {
            (evaluate(self, left), evaluate(self, right))
        }
    }

    fn is_old_value(&self, id: ExprId) -> bool {
        let id =
            if let ExprKind::Convert(inner) = self.program.exprs[id].kind { inner } else { id };
        matches!(self.program.exprs[id].kind, ExprKind::OldValue)
    }

    fn update(&mut self, target: ExprId, value: ExprId, gives_old_value: bool) -> Values {
        let place = self.place(target);
        self.frame.updates.push((place, Values::new()));
        let new = self.value(value);
        let (place, old) = self.frame.updates.pop().expect("the update was pushed");
        self.write(&place, &new);
        if gives_old_value { old } else { new }
    }

    /// Whether each lane is true, without going through an integer where a comparison made it.
    pub(super) fn truths(&mut self, id: ExprId) -> Values {
        match self.program.exprs[id].kind {
            ExprKind::Compare { op, left, right } => self.comparison(op, left, right),
            ExprKind::ShortCircuit { op, left, right } => {
                smallvec![self.short_circuit(op, left, right)]
            }
            _ => self.value(id).into_iter().map(|lane| self.is_nonzero(lane)).collect(),
        }
    }

    fn short_circuit(&mut self, op: BinaryOp, left: ExprId, right: ExprId) -> Value {
        let first = self.scalar(left);
        let is_and = op == BinaryOp::LogicalAnd;
        if self.program.is_speculatable(right) {
            let second = self.scalar(right);
            return self.builder.binary(if is_and { Op::And } else { Op::Or }, first, second);
        }
        self.branch(first, &[ir::Type::BOOL], |lowering, is_true| match is_true == is_and {
            true => lowering.value(right),
            false => smallvec![lowering.builder.boolean(is_true)],
        })[0]
    }

    fn conditional(&mut self, condition: ExprId, then: ExprId, otherwise: ExprId) -> Values {
        let program = self.program;
        let (selector, ty) = (&program.exprs[condition], program.exprs[then].ty);
        if let Some(truth) = program.constant_truth(condition) {
            return self.value(if truth { then } else { otherwise });
        }
        let truths = match (selector.ty, &selector.kind) {
            (Type::Vector(..), ExprKind::Compare { .. }) => self.truths(condition),
            (Type::Vector(..), _) => {
                let lanes = self.value(condition).into_iter();
                lanes.map(|lane| self.builder.binary_constant(Op::SLt, lane, 0)).collect()
            }
            _ if program.is_speculatable(then) && program.is_speculatable(otherwise) => {
                smallvec![self.scalar(condition); ty.lanes().into()]
            }
            _ => {
                let condition = self.scalar(condition);
                return self.branch(condition, &self.lane_types(ty), |lowering, is_true| {
                    lowering.value(if is_true { then } else { otherwise })
                });
            }
        };
        let arms = self.value(then).into_iter().zip(self.value(otherwise));
        arms.zip(truths)
            .map(|((then, otherwise), truth)| self.builder.select(truth, then, otherwise))
            .collect()
    }

    /// Makes an `If`. `arm` lowers the arm for true and then the arm for false.
    pub fn branch(
        &mut self,
        condition: Value,
        result_types: &[ir::Type],
        mut arm: impl FnMut(&mut Self, bool) -> Values,
    ) -> Values {
        let label = self.builder.new_label();
        let arms = [true, false].map(|is_true| {
            self.builder.begin_region();
            let results = arm(self, is_true);
            self.builder.end_region(Target::Break(label), &results)
        });
        self.builder.construct(label, Kind::If(condition), arms.into(), result_types)
    }
}
