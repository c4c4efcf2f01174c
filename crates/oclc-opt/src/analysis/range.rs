//! What is known about the value of an integer.

use oclc_ir::{Function, Op, Type, Value};

/// Bounds of an integer, read as signed, and how many of its low bits are zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub min: i64,
    pub max: i64,
    pub low_zeros: u8,
}

impl Range {
    pub fn full(ty: Type) -> Range {
        let max = (ty.mask() >> 1) as i64;
        Range { min: -max - 1, max, low_zeros: 0 }
    }

    pub fn constant(ty: Type, bits: u64) -> Range {
        let value = ty.signed(bits);
        Range { min: value, max: value, low_zeros: bits.trailing_zeros() as u8 }
    }

    /// The range of a result with these exact bounds, which wraps if they do not fit the type.
    pub fn wrapping(ty: Type, min: i128, max: i128) -> Range {
        let full = Range::full(ty);
        if min < full.min.into() || max > full.max.into() {
            return full;
        }
        Range { min: min as i64, max: max as i64, low_zeros: 0 }
    }

    pub fn union(self, other: Range) -> Range {
        let low_zeros = self.low_zeros.min(other.low_zeros);
        Range { min: self.min.min(other.min), max: self.max.max(other.max), low_zeros }
    }

    pub fn is_natural(self) -> bool {
        self.min >= 0
    }

    /// Whether the value survives truncation to `ty` followed by sign extension.
    pub fn fits_signed(self, ty: Type) -> bool {
        let full = Range::full(ty);
        full.min <= self.min && self.max <= full.max
    }

    /// Whether the value survives truncation to `ty` followed by zero extension.
    pub fn fits_unsigned(self, ty: Type) -> bool {
        self.is_natural() && self.max as u64 <= ty.mask()
    }

    /// The bits that can be set in a value of type `ty`.
    pub fn possible_bits(self, ty: Type) -> u64 {
        let up_to_max = u64::MAX.unbounded_shr(self.unsigned_max(ty).leading_zeros());
        up_to_max & u64::MAX.unbounded_shl(self.low_zeros.into())
    }

    fn unsigned_max(self, ty: Type) -> u64 {
        if self.is_natural() { self.max as u64 } else { ty.mask() }
    }

    /// The quotient by `divisor`, if it is the same for the whole range.
    pub fn only_quotient(self, divisor: Range) -> Option<i64> {
        let divisor = divisor.single().filter(|&divisor| divisor > 0 && self.is_natural())?;
        (self.min / divisor == self.max / divisor).then_some(self.min / divisor)
    }

    /// The bits above a mask of low bits, if they are the same for the whole range.
    pub fn only_high_part(self, mask: u64) -> Option<u64> {
        let [first, last] = [self.min, self.max].map(|bound| bound as u64 & !mask);
        (mask.wrapping_add(1).is_power_of_two() && first == last).then_some(first)
    }

    fn single(self) -> Option<i64> {
        (self.min == self.max).then_some(self.min)
    }

    fn with_low_zeros(self, count: u8) -> Range {
        Range { low_zeros: count.min(64), ..self }
    }

    /// The range of an integer instruction, given those of its operands.
    pub fn of_inst(
        func: &Function,
        op: Op,
        ty: Type,
        args: &[Value],
        range: impl Fn(Value) -> Range,
    ) -> Range {
        match *args {
            _ if !op.is_pure() => Range::full(ty),
            [a] => Range::of_unary(op, ty, func.ty(a), range(a)),
            [a, b] => Range::of_binary(op, ty, range(a), range(b)),
            [_, a, b] => range(a).union(range(b)),
            _ => Range::full(ty),
        }
    }

    /// The range of `op`'s result of type `ty`, given an operand of type `from`.
    fn of_unary(op: Op, ty: Type, from: Type, a: Range) -> Range {
        let up_to = |max: u64| Range::wrapping(ty, 0, max.into());
        match op {
            Op::SExt => a,
            Op::ZExt if a.is_natural() => a,
            Op::ZExt => up_to(from.mask()).with_low_zeros(a.low_zeros),
            Op::Trunc if a.fits_signed(ty) => a,
            Op::Trunc => Range::full(ty).with_low_zeros(a.low_zeros),
            Op::AtMost(max) => {
                let max = a.unsigned_max(ty).min(max.into());
                Range::wrapping(ty, i128::from(a.min).clamp(0, max.into()), max.into())
                    .with_low_zeros(a.low_zeros)
            }
            Op::Popcount => up_to(32),
            Op::FindMsb | Op::FindLsb => Range::wrapping(ty, -1, 31),
            _ => Range::full(ty),
        }
    }

    /// The range of `op`'s result, given two operands of the result's type.
    fn of_binary(op: Op, ty: Type, a: Range, b: Range) -> Range {
        let [a_min, a_max, b_min, b_max] = [a.min, a.max, b.min, b.max].map(i128::from);
        let between = |min, max| Range::wrapping(ty, min, max);
        let up_to = |max: u64| between(0, max.into());
        let (a_top, b_top) = (a.unsigned_max(ty), b.unsigned_max(ty));
        let count = b.single().filter(|&count| (0..ty.bits().into()).contains(&count));
        let common_zeros = a.low_zeros.min(b.low_zeros);
        match op {
            Op::Add => between(a_min + b_min, a_max + b_max).with_low_zeros(common_zeros),
            Op::Sub => between(a_min - b_max, a_max - b_min).with_low_zeros(common_zeros),
            Op::Mul => {
                let corners = [a_min * b_min, a_min * b_max, a_max * b_min, a_max * b_max];
                let (min, max) = (
                    corners.into_iter().fold(i128::MAX, Ord::min),
                    corners.into_iter().fold(i128::MIN, Ord::max),
                );
                between(min, max).with_low_zeros(a.low_zeros + b.low_zeros)
            }
            Op::And => up_to(a_top.min(b_top)).with_low_zeros(a.low_zeros.max(b.low_zeros)),
            Op::Or | Op::Xor => {
                up_to(a.possible_bits(ty) | b.possible_bits(ty)).with_low_zeros(common_zeros)
            }
            Op::LShr => match count {
                Some(count) => between(a_min.max(0) >> count, (a_top >> count).into())
                    .with_low_zeros(a.low_zeros.saturating_sub(count as u8)),
                None => up_to(a_top),
            },
            Op::AShr => match count {
                Some(count) => between(a_min >> count, a_max >> count),
                None => between(a_min.min(0), a_max.max(0)),
            },
            Op::UDiv if a.is_natural() && b.min > 0 => between(a_min / b_max, a_max / b_min),
            Op::UDiv => up_to(a_top / b.min.max(1) as u64),
            Op::URem => up_to(a_top.min(b_top.saturating_sub(1))),
            Op::SDiv if b.min > 0 => between(a_min.min(0) / b_min, a_max.max(0) / b_min),
            Op::SRem if b.min > 0 => between(a_min.clamp(1 - b_max, 0), a_max.clamp(0, b_max - 1)),
            Op::UMin => up_to(a_top.min(b_top)),
            Op::UMax if !a.is_natural() || !b.is_natural() => Range::full(ty),
            Op::UMax | Op::SMax => between(a_min.max(b_min), a_max.max(b_max)),
            Op::SMin => between(a_min.min(b_min), a_max.min(b_max)),
            _ => Range::full(ty),
        }
    }

    /// The outcome of an integer comparison, if the ranges settle it.
    pub fn compare(op: Op, a: Range, b: Range) -> Option<bool> {
        let settle = |always: bool, never: bool| (always || never).then_some(always);
        let natural = a.is_natural() && b.is_natural();
        match op {
            Op::Eq => settle(false, a.max < b.min || b.max < a.min),
            Op::Ne => settle(a.max < b.min || b.max < a.min, false),
            Op::ULt if !natural => settle(false, b.single() == Some(0)),
            Op::ULe if !natural => settle(a.single() == Some(0), false),
            Op::SLt | Op::ULt => settle(a.max < b.min, a.min >= b.max),
            Op::SLe | Op::ULe => settle(a.max <= b.min, a.min > b.max),
            _ => None,
        }
    }
}
