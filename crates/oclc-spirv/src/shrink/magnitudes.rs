//! Decides the tests for large operands in the math functions, where an operand is computed from
//! small integers. `sin(0.1f * get_local_id(0))` then has no path for huge angles.

use cranelift_entity::SecondaryMap;
use oclc_ir::*;
use oclc_opt::analysis::Range;
use oclc_opt::edit::replace_insts;

/// More than the relative error of any of the operations below, in any float type.
const SLACK: f64 = 1.01;
/// Bounds stay above the subnormal halves, whose rounding errors are not relative.
const LEAST_BOUND: f64 = 1e-4;

pub fn fold_size_tests(func: &mut Function) {
    let mut known = Known::default();
    replace_insts(func, |b, value| {
        let (Inst { op, args }, ty) = (b.inst(value), b.ty(value));
        if ty.is_int() {
            let range = Range::of_inst(b, *op, ty, args, |arg| known.range(b, arg));
            known.ranges[value] = Some(range);
        } else if ty.is_float() {
            let bound = known.bound_of_inst(b, *op, args).map(|it| it.max(LEAST_BOUND) * SLACK);
            known.bounds[value] = bound.filter(|&it| ty.float_value(ty.float_bits(it)).is_finite());
        } else if let (Op::FLt | Op::FLe, &[x, limit]) = (op, &args[..])
            && known.bound(b, x)? < constant(b, limit)?
        {
            return Some(b.boolean(true));
        }
        None
    });
}

fn constant(func: &Function, value: Value) -> Option<f64> {
    func.as_constant(value).map(|bits| func.ty(value).float_value(bits))
}

#[derive(Default)]
struct Known {
    ranges: SecondaryMap<Value, Option<Range>>,
    /// For floats that are known to be finite: the most that their magnitude can be.
    bounds: SecondaryMap<Value, Option<f64>>,
}

impl Known {
    fn range(&self, func: &Function, value: Value) -> Range {
        let ty = func.ty(value);
        let constant = func.as_constant(value).map(|bits| Range::constant(ty, bits));
        constant.or(self.ranges[value]).unwrap_or(Range::full(ty))
    }

    fn bound(&self, func: &Function, value: Value) -> Option<f64> {
        constant(func, value).map(f64::abs).filter(|it| it.is_finite()).or(self.bounds[value])
    }

    fn bound_of_inst(&self, func: &Function, op: Op, args: &[Value]) -> Option<f64> {
        let bound = |index: usize| self.bound(func, args[index]);
        match op {
            Op::SToF | Op::UToF => {
                let range = self.range(func, args[0]);
                let most = range.min.unsigned_abs().max(range.max.unsigned_abs());
                (op == Op::SToF || range.is_natural()).then_some(most as f64)
            }
            Op::FNeg | Op::FAbs | Op::FConvert | Op::Opaque => bound(0),
            Op::FAdd | Op::FSub => Some(bound(0)? + bound(1)?),
            Op::FMul => Some(bound(0)? * bound(1)?),
            Op::Mad | Op::Fma => Some(bound(0)? * bound(1)? + bound(2)?),
            Op::FDiv => {
                let divisor = match func.def(args[1]) {
                    Some((Op::Opaque, &[hidden])) => constant(func, hidden),
                    _ => constant(func, args[1]),
                };
                Some(bound(0)? / divisor.map(f64::abs).filter(|&it| it >= LEAST_BOUND)?)
            }
            _ => None,
        }
    }
}
