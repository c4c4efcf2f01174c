//! Rules for integer and boolean arithmetic.
//!
//! Constants move outwards, so `(i + 1) * 4 + j` becomes `(i * 4 + j) + 4` and neighbouring
//! addresses share all but their last step. A left shift by a constant is a multiplication, and
//! subtracting a constant is adding its negation.

use oclc_ir::*;

use super::Simplifier;

/// Whether a constant is small enough to be part of an index. Moving the large constants of hash
/// functions would only keep two forms of each sum in registers.
fn is_offset(ty: Type, bits: u64) -> bool {
    ty.signed(bits).unsigned_abs() < 1 << 24
}

impl Simplifier<'_> {
    pub(super) fn fold_arithmetic(
        &mut self,
        op: Op,
        ty: Type,
        a: Value,
        b: Value,
    ) -> Option<Value> {
        // Zero is as good a choice for an undefined operand as any.
        if self.func.is_undefined(a) || self.func.is_undefined(b) {
            let zero = self.func.constant(ty, 0);
            let args = [a, b].map(|arg| if self.func.is_undefined(arg) { zero } else { arg });
            return Some(self.make(op, ty, &args));
        }
        let folded = match self.func.as_constant(b) {
            Some(constant) => self.fold_with_constant(op, ty, a, constant),
            None => self.fold_variables(op, ty, a, b),
        };
        folded.or_else(|| self.fold_by_range(op, ty, a, b))
    }

    fn fold_with_constant(&mut self, op: Op, ty: Type, a: Value, c: u64) -> Option<Value> {
        use Op::*;

        let log2 = u64::from(c.trailing_zeros());
        let possible = self.range(a).possible_bits(ty);
        let high_part = if op == And { self.range(a).only_high_part(c) } else { None };
        Some(match op {
            Add | Or | Xor | Shl | LShr | AShr if c == 0 => a,
            Mul | UDiv | SDiv if c == 1 => a,
            Mul | And if c == 0 => self.func.constant(ty, 0),
            UMin if c == ty.mask() => a,
            Or if c == ty.mask() => self.func.constant(ty, c),
            And if possible & !c == 0 => a,
            And if possible & c == 0 => self.func.constant(ty, 0),
            And if high_part.is_some() => self.binary_constant(Sub, a, high_part?),
            Sub => self.binary_constant(Add, a, c.wrapping_neg()),
            Shl if c < ty.bits().into() => self.binary_constant(Mul, a, 1 << c),
            UDiv if c.is_power_of_two() => self.binary_constant(LShr, a, log2),
            URem if c.is_power_of_two() => self.binary_constant(And, a, c - 1),
            _ => return self.fold_nested(op, ty, a, c),
        })
    }

    /// Rules for `(x inner k) op c`, and for an extension `op` a constant.
    fn fold_nested(&mut self, op: Op, ty: Type, a: Value, c: u64) -> Option<Value> {
        use Op::*;

        if let Some((extension, x)) = self.as_extension(a) {
            return self.fold_extended(op, ty, extension, x, c);
        }
        let (inner, &[x, y]) = self.func.def(a)? else { return None };
        if op == Xor && ty == Type::BOOL && inner.is_comparison() {
            return self.opposite_comparison(inner, x, y);
        }
        let k = self.func.as_constant(y)?;
        let width = u64::from(ty.bits());
        Some(match (inner, op) {
            (Add, Add) | (Mul, Mul) | (And, And) | (Or, Or) | (Xor, Xor) => {
                let both = self.binary_constant(op, y, c);
                self.binary(op, x, both)
            }
            (Add, Mul) if is_offset(ty, k) => {
                let product = self.binary_constant(Mul, x, c);
                self.binary_constant(Add, product, k.wrapping_mul(c))
            }
            (LShr, LShr) | (AShr, AShr) if k < width && c < width - k => {
                self.binary_constant(op, x, k + c)
            }
            (Mul, LShr | AShr) if c < width && self.divides_exactly(x, k, c) => {
                self.binary_constant(Mul, x, k >> c)
            }
            (Mul, LShr) if c < width && k == 1 << c => self.binary_constant(And, x, ty.mask() >> c),
            _ => return None,
        })
    }

    /// Whether `x * factor` is a natural number that does not wrap, and `factor` a multiple of
    /// `2^shift`.
    fn divides_exactly(&self, x: Value, factor: u64, shift: u64) -> bool {
        let (range, limit) = (self.range(x), self.func.ty(x).mask() / 2);
        let fits = (range.max as u64).checked_mul(factor).is_some_and(|max| max <= limit);
        range.is_natural() && fits && u64::from(factor.trailing_zeros()) >= shift
    }

    /// The `x` of `x / n * n + x % n`, which is a global id made of a group id and a local id.
    fn as_whole(&self, multiple: Value, remainder: Value) -> Option<Value> {
        let (quotient, n) = self.as_binary_constant(Op::Mul, multiple)?;
        let (divided, rest) = match n.is_power_of_two() {
            true => ((Op::LShr, n.ilog2().into()), (Op::And, n - 1)),
            false => ((Op::UDiv, n), (Op::URem, n)),
        };
        let (x, divisor) = self.as_binary_constant(divided.0, quotient)?;
        let is_rest = self.as_binary_constant(rest.0, remainder) == Some((x, rest.1));
        (divisor == divided.1 && is_rest).then_some(x)
    }

    fn fold_extended(
        &mut self,
        op: Op,
        ty: Type,
        extension: Op,
        x: Value,
        c: u64,
    ) -> Option<Value> {
        if self.func.ty(x) != Type::BOOL {
            return None;
        }
        let when_true = if extension == Op::ZExt { 1 } else { ty.mask() };
        match op {
            Op::Xor if c == when_true => {
                let negated = self.not(x);
                Some(self.make(extension, ty, &[negated]))
            }
            Op::And if c & when_true == 1 => Some(self.make(Op::ZExt, ty, &[x])),
            _ => None,
        }
    }

    fn fold_variables(&mut self, op: Op, ty: Type, a: Value, b: Value) -> Option<Value> {
        use Op::*;

        match op {
            And | Or | UMin | UMax | SMin | SMax if a == b => Some(a),
            Sub | Xor if a == b => Some(self.func.constant(ty, 0)),
            Add | Sub => self.fold_sum(op, a, b),
            And | Or | Xor => {
                let ((extension, x), (other, y)) = (self.as_extension(a)?, self.as_extension(b)?);
                let both_bool = self.func.ty(x) == Type::BOOL && self.func.ty(y) == Type::BOOL;
                (both_bool && extension == other).then(|| {
                    let combined = self.binary(op, x, y);
                    self.make(extension, ty, &[combined])
                })
            }
            _ => None,
        }
    }

    fn fold_sum(&mut self, op: Op, a: Value, b: Value) -> Option<Value> {
        let ty = self.func.ty(a);
        let split = |value| {
            let sum = self.as_binary_constant(Op::Add, value);
            sum.filter(|&(_, k)| is_offset(ty, k)).unwrap_or((value, 0))
        };
        let ((x, j), (y, k)) = (split(a), split(b));
        if j != 0 || k != 0 {
            let constant = if op == Op::Add { j.wrapping_add(k) } else { j.wrapping_sub(k) };
            let variables = self.binary(op, x, y);
            return Some(self.binary_constant(Op::Add, variables, constant));
        }
        if op == Op::Add {
            return self.as_whole(a, b).or_else(|| self.as_whole(b, a));
        }
        let (x, y) = self.without_common_term(a, b)?;
        Some(self.binary(op, x, y))
    }

    /// `x` and `y` of `p + x` and `p + y`, which is what two pointers into one object look like.
    pub(super) fn without_common_term(&mut self, a: Value, b: Value) -> Option<(Value, Value)> {
        let zero = self.func.constant(self.func.ty(a), 0);
        let terms = |value| self.as_binary(Op::Add, value).unwrap_or((value, zero));
        match (terms(a), terms(b)) {
            ((p, x) | (x, p), (q, y) | (y, q)) if p == q && p != zero => Some((x, y)),
            _ => None,
        }
    }

    /// Divides a 64-bit number that fits 32 bits. A divisor that does not fit is larger.
    fn divide_short(&mut self, op: Op, extension: Op, dividend: Value, divisor: Value) -> Value {
        let narrow = [dividend, divisor].map(|arg| self.make(Op::Trunc, Type::I32, &[arg]));
        let restored = self.make(extension, Type::I64, &[narrow[1]]);
        let fits = self.binary(Op::Eq, restored, divisor);
        let result = self.make(op, Type::I32, &narrow);
        let is_quotient = matches!(op, Op::UDiv | Op::SDiv);
        let by_larger = if is_quotient { self.func.constant(Type::I32, 0) } else { narrow[0] };
        let chosen = self.make(Op::Select, Type::I32, &[fits, result, by_larger]);
        self.make(extension, Type::I64, &[chosen])
    }

    /// Picks a cheaper operation that the operands' ranges make equal.
    fn fold_by_range(&mut self, op: Op, ty: Type, a: Value, b: Value) -> Option<Value> {
        use Op::*;

        if !matches!(op, UDiv | URem | SDiv | SRem | LShr | AShr | Shl | UMin | UMax | SMin | SMax)
        {
            return None;
        }
        let (x, y) = (self.range(a), self.range(b));
        let natural = x.is_natural() && y.is_natural();
        if let (URem, Some(quotient)) = (op, x.only_quotient(y)) {
            return Some(self.binary_constant(Sub, a, (quotient * y.min) as u64));
        }
        let ordered = natural || matches!(op, SMin | SMax);
        match op {
            SDiv if natural => return Some(self.binary(UDiv, a, b)),
            SRem if natural => return Some(self.binary(URem, a, b)),
            AShr if x.is_natural() => return Some(self.binary(LShr, a, b)),
            URem if natural && x.max < y.min => return Some(a),
            UMin | SMin if ordered && x.max <= y.min => return Some(a),
            UMin | SMin if ordered && y.max <= x.min => return Some(b),
            UMax | SMax if ordered && x.max <= y.min => return Some(b),
            UMax | SMax if ordered && y.max <= x.min => return Some(a),
            _ => {}
        }

        let unsigned = x.fits_unsigned(Type::I32) && y.fits_unsigned(Type::I32);
        let signed = x.fits_signed(Type::I32) && y.fits_signed(Type::I32);
        let short_shift = y.is_natural() && y.max < 32;
        let extension = match op {
            _ if ty != Type::I64 => return None,
            UDiv | URem | UMin | UMax if unsigned => ZExt,
            LShr if unsigned && short_shift => ZExt,
            SMin | SMax | SRem if signed => SExt,
            SDiv if signed && y.is_natural() => SExt,
            AShr if signed && short_shift => SExt,
            UDiv | URem if x.fits_unsigned(Type::I32) => {
                return Some(self.divide_short(op, ZExt, a, b));
            }
            SDiv | SRem if x.fits_signed(Type::I32) && x.min > i32::MIN.into() => {
                return Some(self.divide_short(op, SExt, a, b));
            }
            _ => return None,
        };
        let narrow = [a, b].map(|arg| self.make(Trunc, Type::I32, &[arg]));
        let result = self.make(op, Type::I32, &narrow);
        Some(self.make(extension, ty, &[result]))
    }
}
