//! Rules for floating-point arithmetic. Each is exact, for NaN, infinity and signed zero too.

use oclc_ir::*;

use super::Simplifier;

impl Simplifier<'_> {
    pub(super) fn fold_float(&mut self, op: Op, ty: Type, args: &[Value]) -> Option<Value> {
        let constant = |value| self.func.as_constant(value).map(|bits| ty.float_value(bits));
        match (op, args) {
            (Op::FNeg, &[a]) => self.as_unary(Op::FNeg, a),
            (Op::FAbs, &[a]) => match self.func.def(a)? {
                (Op::FAbs | Op::FNeg, &[x]) => Some(self.make(op, ty, &[x])),
                _ => None,
            },
            (Op::FMul, &[a, b]) if constant(b) == Some(1.0) => Some(a),
            (Op::FDiv, &[a, b]) => {
                let reciprocal = exact_reciprocal(ty, constant(b)?)?;
                let reciprocal = self.func.float(ty, reciprocal);
                Some(self.binary(Op::FMul, a, reciprocal))
            }
            (Op::Mad | Op::Fma, &[a, b, c] | &[b, a, c]) if constant(b) == Some(1.0) => {
                Some(self.binary(Op::FAdd, a, c))
            }
            _ => None,
        }
    }
}

/// The reciprocal of a power of two that is well inside the normal range of `ty`.
fn exact_reciprocal(ty: Type, divisor: f64) -> Option<f64> {
    let limit = 2f64.powi(if ty == Type::F16 { 14 } else { 126 });
    let is_power_of_two = divisor.to_bits() << 12 == 0;
    (is_power_of_two && (1.0 / limit..=limit).contains(&divisor.abs())).then(|| 1.0 / divisor)
}
