//! Estimates how far apart the values of neighbouring invocations are.

use cranelift_entity::SecondaryMap;
use oclc_ir::*;

/// The distance between values that have nothing to do with each other.
pub const UNRELATED: f32 = 500_001.0;
/// A quotient by this much or more is the same for most neighbours.
const LARGE_DIVISOR: f32 = 16.0;

/// By how much each value typically grows when `lane` grows by one.
pub fn strides(func: &Function, lane: Value) -> SecondaryMap<Value, f32> {
    let mut strides = SecondaryMap::<Value, f32>::new();
    strides[lane] = 1.0;
    func.body.for_each_stmt(&mut |stmt| match stmt {
        Stmt::Inst(value) => strides[*value] = of_inst(func, func.inst(*value), &strides),
        Stmt::Construct(construct) => {
            for (&param, &first) in construct.kind.params().iter().zip(construct.kind.operands()) {
                strides[param] = strides[first];
            }
            construct.results.iter().for_each(|&result| strides[result] = UNRELATED);
        }
        _ => stmt.results().iter().for_each(|&result| strides[result] = UNRELATED),
    });
    strides
}

fn of_inst(func: &Function, Inst { op, args }: &Inst, strides: &SecondaryMap<Value, f32>) -> f32 {
    use Op::*;

    if args.iter().all(|&arg| strides[arg] == 0.0) {
        return 0.0;
    }
    let stride = |index: usize| strides[args[index]];
    let right = args.get(1).and_then(|&b| Some(func.ty(b).signed(func.as_constant(b)?) as f32));
    let quotient = |divisor: f32| {
        let is_slow = divisor >= LARGE_DIVISOR * stride(0).abs();
        if is_slow { 0.0 } else { stride(0) / divisor }
    };
    let stride = match (op, right) {
        (Add, _) => stride(0) + stride(1),
        (Sub, _) => stride(0) - stride(1),
        (Mul, Some(factor)) => stride(0) * factor,
        (LShr | AShr, Some(count)) => quotient(count.exp2()),
        (UDiv | SDiv, Some(divisor)) => quotient(divisor.abs().max(1.0)),
        (URem | SRem, _) if stride(1) == 0.0 => stride(0),
        (UDiv | SDiv | LShr | AShr, _) if stride(1) == 0.0 => 0.0,
        (And | Or | Xor | UMin | UMax | SMin | SMax, _) => stride(0).abs().max(stride(1).abs()),
        (Select, _) => stride(1).abs().max(stride(2).abs()),
        (Trunc | ZExt | SExt | AtMost(_) | Element(_), _) => stride(0),
        // Coordinates for sampling are often computed as floats.
        (UToF | SToF | FToU | FToS | Floor | FMin | FMax, _) => stride(0),
        (FAdd | FSub | FMul | Mad, _) => args.iter().map(|&arg| strides[arg].abs()).sum(),
        _ => UNRELATED,
    };
    stride.clamp(-UNRELATED, UNRELATED)
}
