//! Arithmetic, comparisons and conversions, lane by lane.

use oclc_ir::{self as ir, Op, Value, Values};
use smallvec::SmallVec;

use super::Lowering;
use crate::builtin;
use crate::tree::{BinaryOp, ExprId, ExprKind};
use crate::types::{Scalar, Type};

/// One lane of an operand of a sum.
#[derive(Clone, Copy)]
enum Term {
    Plain(Value),
    Product(Value, Value),
}

type Terms = SmallVec<[Term; 4]>;

impl Lowering<'_> {
    fn lane_of(&self, id: ExprId) -> Scalar {
        self.program.exprs[id].ty.lane().expect("arithmetic is on scalars and vectors")
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        may_contract: bool,
    ) -> Values {
        let lane = self.lane_of(left);
        if may_contract && lane.is_float() && matches!(op, BinaryOp::Add | BinaryOp::Sub) {
            return self.contracted(op, left, right);
        }
        let (left, right) = self.operands(left, right);
        left.into_iter().zip(right).map(|(a, b)| self.binary_lane(op, lane, a, b)).collect()
    }

    fn binary_lane(&mut self, op: BinaryOp, lane: Scalar, left: Value, mut right: Value) -> Value {
        let by_type = |float, signed, unsigned| match lane {
            _ if lane.is_float() => float,
            _ if lane.is_signed() => signed,
            _ => unsigned,
        };
        let by_sign = |signed, unsigned| if lane.is_signed() { signed } else { unsigned };
        let ir_op = match op {
            BinaryOp::Div if lane.is_float() && !self.frame.in_library => {
                return builtin::lower_division(self, lane, left, right);
            }
            BinaryOp::Add => by_type(Op::FAdd, Op::Add, Op::Add),
            BinaryOp::Sub => by_type(Op::FSub, Op::Sub, Op::Sub),
            BinaryOp::Mul => by_type(Op::FMul, Op::Mul, Op::Mul),
            BinaryOp::Div => by_type(Op::FDiv, Op::SDiv, Op::UDiv),
            BinaryOp::Rem => by_sign(Op::SRem, Op::URem),
            BinaryOp::Shl => Op::Shl,
            BinaryOp::Shr => by_sign(Op::AShr, Op::LShr),
            BinaryOp::BitAnd => Op::And,
            BinaryOp::BitOr => Op::Or,
            BinaryOp::BitXor => Op::Xor,
            _ => panic!("'{}' is not arithmetic", op.spelling()),
        };
        if matches!(op, BinaryOp::Shl | BinaryOp::Shr) {
            // OpenCL takes the count modulo the width.
            let mask = u64::from(lane.ir().bits() - 1);
            right = match self.builder.as_constant(right) {
                Some(count) => self.builder.constant(lane.ir(), count & mask),
                None => self.builder.binary_constant(Op::And, right, mask),
            };
        }
        self.arithmetic(ir_op, lane.ir(), &[left, right])
    }

    /// Emits an operation, or a call of the library function that stands in for it.
    pub fn arithmetic(&mut self, op: Op, ty: ir::Type, args: &[Value]) -> Value {
        match self.library.soft_operators.get(op, self.builder.ty(args[0])) {
            Some(function) if !self.frame.in_library => self.call(function, args)[0],
            _ => self.builder.emit(op, ty, args),
        }
    }

    /// A sum or difference, with a `Mad` in each lane where an operand is a product. The left one
    /// goes first.
    fn contracted(&mut self, op: BinaryOp, left: ExprId, right: ExprId) -> Values {
        let lane = self.lane_of(left);
        let (left, right) = self.operands_by(left, right, Self::terms);
        let signed =
            |this: &mut Self, value| if op == BinaryOp::Sub { this.negate(value) } else { value };
        let combine = |terms| match terms {
            (Term::Product(a, b), addend) => {
                let addend = match addend {
                    Term::Product(c, d) => self.binary_lane(BinaryOp::Mul, lane, c, d),
                    Term::Plain(value) => value,
                };
                let addend = signed(self, addend);
                self.arithmetic(Op::Mad, lane.ir(), &[a, b, addend])
            }
            (Term::Plain(addend), Term::Product(a, b)) => {
                let a = signed(self, a);
                self.arithmetic(Op::Mad, lane.ir(), &[a, b, addend])
            }
            (Term::Plain(a), Term::Plain(b)) => self.binary_lane(op, lane, a, b),
        };
        left.into_iter().zip(right).map(combine).collect()
    }

    /// Evaluates an operand of a sum, but leaves out its last multiplications.
    fn terms(&mut self, id: ExprId) -> Terms {
        match self.program.exprs[id].kind {
            ExprKind::Binary { op: BinaryOp::Mul, left, right, .. } => {
                let pairs = self.value(left).into_iter().zip(self.value(right));
                pairs.map(|(a, b)| Term::Product(a, b)).collect()
            }
            ExprKind::Concatenate(ref pieces) => {
                pieces.iter().flat_map(|&piece| self.terms(piece)).collect()
            }
            _ => self.value(id).into_iter().map(Term::Plain).collect(),
        }
    }

    pub(super) fn negate(&mut self, value: Value) -> Value {
        let ty = self.builder.ty(value);
        if ty.is_float() {
            return self.builder.unary(Op::FNeg, value);
        }
        let zero = self.builder.constant(ty, 0);
        self.builder.binary(Op::Sub, zero, value)
    }

    /// Gives a `Bool` for each lane.
    pub(super) fn comparison(&mut self, op: BinaryOp, left: ExprId, right: ExprId) -> Values {
        let lane = self.lane_of(left);
        let [float, signed, unsigned] = match op {
            BinaryOp::Lt | BinaryOp::Gt => [Op::FLt, Op::SLt, Op::ULt],
            BinaryOp::Le | BinaryOp::Ge => [Op::FLe, Op::SLe, Op::ULe],
            BinaryOp::Eq => [Op::FEq, Op::Eq, Op::Eq],
            BinaryOp::Ne => [Op::FNe, Op::Ne, Op::Ne],
            _ => panic!("'{}' is not a comparison", op.spelling()),
        };
        let integer = if lane.is_signed() { signed } else { unsigned };
        let ir_op = if lane.is_float() { float } else { integer };
        let (mut left, mut right) = self.operands(left, right);
        if matches!(op, BinaryOp::Gt | BinaryOp::Ge) {
            (left, right) = (right, left);
        }
        let pairs = left.into_iter().zip(right);
        pairs.map(|(a, b)| self.arithmetic(ir_op, ir::Type::BOOL, &[a, b])).collect()
    }

    pub(super) fn is_nonzero(&mut self, value: Value) -> Value {
        match self.builder.ty(value) {
            ir::Type::BOOL => value,
            ir::Type::F64
                if !self.frame.in_library && builtin::needs_soft_doubles(self.options) =>
            {
                let bits = self.builder.reinterpret(value, ir::Type::I64);
                let magnitude = self.builder.binary_constant(Op::And, bits, u64::MAX >> 1);
                self.builder.binary_constant(Op::Ne, magnitude, 0)
            }
            ty if ty.is_float() => self.builder.binary_constant(Op::FNe, value, 0),
            ty => {
                let bits = self.builder.reinterpret(value, ty.scalar().into());
                self.builder.binary_constant(Op::Ne, bits, 0)
            }
        }
    }

    pub(super) fn conversion(&mut self, value: ExprId, to: Type) -> Values {
        match to {
            Type::Void => {
                self.discard(value);
                Values::new()
            }
            Type::BOOL => self.truths(value),
            _ => {
                let from = self.program.exprs[value].ty;
                self.value(value)
                    .into_iter()
                    .map(|lane| self.convert_lane(lane, from, to))
                    .collect()
            }
        }
    }

    /// Converts one lane as a C cast between the lane types of `from` and `to` does.
    pub fn convert_lane(&mut self, value: Value, from: Type, to: Type) -> Value {
        let (source, target) = (self.builder.ty(value), self.program.types.ir_lane(to));
        let is_signed = |ty: Type| ty.lane().is_some_and(Scalar::is_signed);
        let op = match (source, target) {
            _ if source == target => return value,
            (_, ir::Type::BOOL) => return self.is_nonzero(value),
            (ir::Type::Ptr(_), ir::Type::Ptr(_)) => Op::PtrCast,
            (ir::Type::Ptr(_), _) => {
                let bits = self.builder.reinterpret(value, ir::Type::I64);
                return self.builder.resize(bits, target, false);
            }
            (_, ir::Type::Ptr(_)) => {
                let bits = self.builder.resize(value, ir::Type::I64, is_signed(from));
                return self.builder.reinterpret(bits, target);
            }
            (ir::Type::F64, ir::Type::F16) => return self.double_to_half(value),
            _ if source.is_float() && target.is_float() => Op::FConvert,
            // Going through an `int` is what processors do with a value that is out of range.
            _ if source.is_float() && target.bits() < 32 => {
                let wide = self.builder.emit(Op::FToS, ir::Type::I32, &[value]);
                return self.builder.resize(wide, target, true);
            }
            _ if source.is_float() && is_signed(to) => Op::FToS,
            _ if source.is_float() => Op::FToU,
            _ if !target.is_float() => return self.builder.resize(value, target, is_signed(from)),
            (ir::Type::BOOL, _) => {
                let (one, zero) =
                    (self.builder.float(target, 1.0), self.builder.float(target, 0.0));
                return self.builder.select(value, one, zero);
            }
            _ if is_signed(from) => Op::SToF,
            _ => Op::UToF,
        };
        self.builder.emit(op, target, &[value])
    }

    /// Drivers convert by way of a float, and may round twice. So this first rounds to the
    /// neighbouring float with an odd last bit, which leaves the second rounding right.
    fn double_to_half(&mut self, value: Value) -> Value {
        const DROPPED: u64 = (1 << (f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS)) - 1;
        let b = &mut self.builder;
        let bits = b.reinterpret(value, ir::Type::I64);
        let dropped = b.binary_constant(Op::And, bits, DROPPED);
        let carry = b.binary_constant(Op::Add, dropped, DROPPED);
        let sticky = b.binary(Op::Or, bits, carry);
        let odd = b.binary_constant(Op::And, sticky, !DROPPED);
        let odd = b.reinterpret(odd, ir::Type::F64);
        let float = b.emit(Op::FConvert, ir::Type::F32, &[odd]);

        // Doubling what overflows anyway changes no result. It keeps lavapipe from merging the two
        // conversions into its own, which gives NaN beyond the range of floats.
        let (magnitude, limit) = (b.unary(Op::FAbs, float), b.float(ir::Type::F32, 65536.0));
        let (fits, doubled) =
            (b.binary(Op::FLt, magnitude, limit), b.binary(Op::FAdd, float, float));
        let float = b.select(fits, float, doubled);
        b.emit(Op::FConvert, ir::Type::F16, &[float])
    }

    pub(super) fn reinterpretation(&mut self, value: ExprId, to: Type) -> Values {
        let mut pieces = self.value(value);
        if pieces.len() == 3 {
            let lane = self.builder.ty(pieces[0]);
            pieces.push(self.builder.constant(lane, 0));
        }
        let lane = self.program.types.ir_lane(to);
        let offsets = (0..u32::from(to.lanes())).map(|index| index * lane.size_bytes());
        offsets
            .map(|offset_bytes| self.builder.extract_bytes(&pieces, offset_bytes, lane))
            .collect()
    }
}
