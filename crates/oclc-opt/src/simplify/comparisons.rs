//! Rules for comparisons and selects. Many undo C's habit of turning truth into an `int`.

use oclc_ir::*;

use super::Simplifier;
use crate::analysis::{Range, evaluate};

impl Simplifier<'_> {
    pub(super) fn fold_comparison(&mut self, op: Op, a: Value, b: Value) -> Option<Value> {
        let ty = self.func.ty(a);
        if ty.is_float() {
            return None;
        }
        if a == b {
            return Some(self.func.boolean(matches!(op, Op::Eq | Op::ULe | Op::SLe)));
        }
        let (x, y) = (self.range(a), self.range(b));
        if let Some(truth) = Range::compare(op, x, y) {
            return Some(self.func.boolean(truth));
        }
        if let Some(truth) = self.compare_offsets(op, a, b) {
            return Some(self.func.boolean(truth));
        }
        if let Some(folded) = self.fold_two_valued(op, a, b) {
            return Some(folded);
        }
        if ty != Type::I64 {
            return None;
        }
        if matches!(op, Op::Eq | Op::Ne)
            && let Some((x, y)) = self.without_common_term(a, b)
        {
            return Some(self.binary(op, x, y));
        }

        // Sign extension keeps both the signed and the unsigned order.
        let narrow_op = match op {
            _ if x.fits_signed(Type::I32) && y.fits_signed(Type::I32) => op,
            _ if !(x.fits_unsigned(Type::I32) && y.fits_unsigned(Type::I32)) => return None,
            Op::SLt => Op::ULt,
            Op::SLe => Op::ULe,
            _ => op,
        };
        let narrow = [a, b].map(|arg| self.make(Op::Trunc, Type::I32, &[arg]));
        Some(self.make(narrow_op, Type::BOOL, &narrow))
    }

    /// Compares `x + j` with `x + k`, if neither sum wraps.
    fn compare_offsets(&self, op: Op, a: Value, b: Value) -> Option<bool> {
        let ty = self.func.ty(a);
        let split = |value| self.as_binary_constant(Op::Add, value).unwrap_or((value, 0));
        let ((x, j), (y, k)) = (split(a), split(b));
        if x != y {
            return None;
        }
        let (range, full) = (self.range(x), Range::full(ty));
        let lowest = if matches!(op, Op::ULt | Op::ULe) { 0 } else { full.min };
        let fits = |offset: i64| {
            range.min.checked_add(offset).is_some_and(|min| min >= lowest)
                && range.max.checked_add(offset).is_some_and(|max| max <= full.max)
        };
        let (j, k) = (ty.signed(j), ty.signed(k));
        match op {
            Op::Eq | Op::Ne => Some((j == k) == (op == Op::Eq)),
            Op::SLt | Op::ULt => (fits(j) && fits(k)).then_some(j < k),
            _ => (fits(j) && fits(k)).then_some(j <= k),
        }
    }

    /// Compares a constant with a value that is one of two constants, by trying both.
    fn fold_two_valued(&mut self, op: Op, a: Value, b: Value) -> Option<Value> {
        let ty = self.func.ty(a);
        let (condition, when_true, when_false) =
            match (self.func.as_constant(a), self.func.as_constant(b)) {
                (Some(k), _) => {
                    let (condition, yes, no) = self.as_two_valued(b)?;
                    (condition, [k, yes], [k, no])
                }
                (_, Some(k)) => {
                    let (condition, yes, no) = self.as_two_valued(a)?;
                    (condition, [yes, k], [no, k])
                }
                _ => return None,
            };
        let outcome = |args: [u64; 2]| evaluate(op, Type::BOOL, ty, &args);
        let [yes, no] =
            [outcome(when_true)?, outcome(when_false)?].map(|bits| self.func.boolean(bits != 0));
        Some(self.make(Op::Select, Type::BOOL, &[condition, yes, no]))
    }

    /// The boolean that picks `value` from two constants, with the constants for true and false.
    fn as_two_valued(&self, value: Value) -> Option<(Value, u64, u64)> {
        let ty = self.func.ty(value);
        if ty == Type::BOOL {
            return Some((value, 1, 0));
        }
        match self.func.def(value)? {
            (Op::ZExt, &[x]) if self.func.ty(x) == Type::BOOL => Some((x, 1, 0)),
            (Op::SExt, &[x]) if self.func.ty(x) == Type::BOOL => Some((x, ty.mask(), 0)),
            (Op::Select, &[x, yes, no]) => {
                Some((x, self.func.as_constant(yes)?, self.func.as_constant(no)?))
            }
            _ => None,
        }
    }

    /// The comparison that is true exactly when this one is false.
    pub(super) fn opposite_comparison(&mut self, op: Op, a: Value, b: Value) -> Option<Value> {
        let opposite = match op {
            Op::Eq => Op::Ne,
            Op::Ne => Op::Eq,
            Op::ULt => Op::ULe,
            Op::ULe => Op::ULt,
            Op::SLt => Op::SLe,
            Op::SLe => Op::SLt,
            Op::FEq => Op::FNe,
            Op::FNe => Op::FEq,
            // A NaN makes both `a < b` and `b <= a` false.
            _ => return None,
        };
        Some(self.binary(opposite, b, a))
    }

    pub(super) fn fold_select(&mut self, condition: Value, a: Value, b: Value) -> Option<Value> {
        let ty = self.func.ty(a);
        if let Some(truth) = self.func.as_constant(condition) {
            return Some(if truth != 0 { a } else { b });
        }
        if a == b || self.func.is_undefined(b) {
            return Some(a);
        }
        if self.func.is_undefined(a) {
            return Some(b);
        }
        if let Some(negated) = self.as_not(condition) {
            return Some(self.make(Op::Select, ty, &[negated, b, a]));
        }
        match (self.func.as_constant(a), self.func.as_constant(b)) {
            (Some(1), _) if ty == Type::BOOL => Some(self.binary(Op::Or, condition, b)),
            (_, Some(0)) if ty == Type::BOOL => Some(self.binary(Op::And, condition, a)),
            (Some(0), Some(1)) if ty == Type::BOOL => Some(self.not(condition)),
            (Some(1), Some(0)) if ty.is_int() => Some(self.make(Op::ZExt, ty, &[condition])),
            _ => None,
        }
    }
}
