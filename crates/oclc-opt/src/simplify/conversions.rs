//! Rules for conversions, and for packing lanes into vectors.

use oclc_ir::*;

use super::Simplifier;

impl Simplifier<'_> {
    pub(super) fn fold_conversion(&mut self, op: Op, ty: Type, a: Value) -> Option<Value> {
        use Op::*;

        if self.func.is_undefined(a) && matches!(op, Bitcast | Trunc | PtrToInt | IntToPtr) {
            return Some(self.func.undefined(ty));
        }
        let from = self.func.ty(a);
        match op {
            Extract(lane) => match self.func.def(a)? {
                (Compose, lanes) => Some(lanes[usize::from(lane)]),
                _ => None,
            },
            Bitcast | PtrCast => {
                let x = self.as_unary(op, a)?;
                Some(if self.func.ty(x) == ty { x } else { self.make(op, ty, &[x]) })
            }
            PtrToInt => self.as_unary(IntToPtr, a),
            IntToPtr => self.as_unary(PtrToInt, a).filter(|&x| self.func.ty(x) == ty),
            AtMost(max) => {
                let range = self.range(a);
                (range.is_natural() && range.max <= max.into()).then_some(a)
            }
            Trunc => self.fold_truncation(ty, a),
            ZExt | SExt => self.fold_extension(op, ty, a),
            UToF | SToF if from == Type::I64 => {
                let range = self.range(a);
                let narrow_op = match op {
                    _ if range.fits_unsigned(Type::I32) => UToF,
                    SToF if range.fits_signed(Type::I32) => SToF,
                    _ => return None,
                };
                let narrow = self.make(Trunc, Type::I32, &[a]);
                Some(self.make(narrow_op, ty, &[narrow]))
            }
            FConvert => self.as_unary(FConvert, a).filter(|&x| self.func.ty(x) == ty && ty < from),
            _ => None,
        }
    }

    fn fold_truncation(&mut self, ty: Type, a: Value) -> Option<Value> {
        let (inner, &[x]) = self.func.def(a)? else { return None };
        let source = self.func.ty(x);
        match inner {
            Op::ZExt | Op::SExt if source == ty => Some(x),
            Op::ZExt | Op::SExt if source.bits() < ty.bits() => Some(self.make(inner, ty, &[x])),
            Op::ZExt | Op::SExt | Op::Trunc => Some(self.make(Op::Trunc, ty, &[x])),
            _ => None,
        }
    }

    fn fold_extension(&mut self, op: Op, ty: Type, a: Value) -> Option<Value> {
        let from = self.func.ty(a);
        if op == Op::SExt && self.range(a).is_natural() {
            return Some(self.make(Op::ZExt, ty, &[a]));
        }
        let (inner, &[x]) = self.func.def(a)? else { return None };
        match inner {
            _ if inner == op => Some(self.make(op, ty, &[x])),
            // Narrowing makes such pairs of 64-bit values on purpose, so those stay.
            Op::Trunc if self.func.ty(x) == ty && ty != Type::I64 => match op {
                Op::ZExt => Some(self.binary_constant(Op::And, x, from.mask())),
                _ => self.range(x).fits_signed(from).then_some(x),
            },
            _ => None,
        }
    }

    /// A vector that is put together from its own lanes is itself.
    pub(super) fn fold_compose(&mut self, ty: Type, lanes: &[Value]) -> Option<Value> {
        let vector = self.as_unary(Op::Extract(0), lanes[0])?;
        let is_lane = |(lane, &value)| self.as_unary(Op::Extract(lane), value) == Some(vector);
        (self.func.ty(vector) == ty && (0..).zip(lanes).all(is_lane)).then_some(vector)
    }
}
