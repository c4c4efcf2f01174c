//! Computes operations on constants.

use oclc_ir::{Op, Type};

/// The bits of `op`'s result of type `ty`, for constant operands of which the first has type
/// `from`. `None` if the operation is not pure arithmetic, or if only the device knows its result.
pub fn evaluate(op: Op, ty: Type, from: Type, args: &[u64]) -> Option<u64> {
    let bits = match args {
        [condition, if_true, if_false] if op == Op::Select => {
            *if *condition != 0 { if_true } else { if_false }
        }
        _ if matches!(op, Op::Bitcast | Op::PtrToInt | Op::IntToPtr | Op::PtrCast) => args[0],
        _ if from.is_float() => float(op, ty, from, args)?,
        [a] => unary(op, ty, from, *a)?,
        [a, b] => binary(op, from, *a, *b)?,
        _ => return None,
    };
    Some(bits & ty.mask())
}

fn unary(op: Op, ty: Type, from: Type, a: u64) -> Option<u64> {
    Some(match op {
        Op::Trunc | Op::ZExt | Op::AtMost(_) => a,
        Op::SExt => from.signed(a) as u64,
        Op::Popcount => a.count_ones().into(),
        Op::FindMsb => a.checked_ilog2().map_or(u64::MAX, u64::from),
        Op::FindLsb if a == 0 => u64::MAX,
        Op::FindLsb => a.trailing_zeros().into(),
        // Going through a double would round twice.
        Op::UToF if ty == Type::F32 => (a as f32).to_bits().into(),
        Op::SToF if ty == Type::F32 => (from.signed(a) as f32).to_bits().into(),
        Op::UToF => ty.float_bits(a as f64),
        Op::SToF => ty.float_bits(from.signed(a) as f64),
        _ => return None,
    })
}

fn binary(op: Op, ty: Type, a: u64, b: u64) -> Option<u64> {
    let (signed_a, signed_b) = (ty.signed(a), ty.signed(b));
    let count = b % u64::from(ty.bits());
    Some(match op {
        Op::Add | Op::PtrAdd => a.wrapping_add(b),
        Op::Sub => a.wrapping_sub(b),
        Op::Mul => a.wrapping_mul(b),
        Op::UMulHi => (a * b) >> ty.bits(),
        Op::SMulHi => ((signed_a * signed_b) >> ty.bits()) as u64,
        // The back end replaces a divisor of zero with one.
        Op::UDiv => a / b.max(1),
        Op::URem => a % b.max(1),
        Op::SDiv => signed_a.checked_div(signed_b).unwrap_or(signed_a) as u64,
        Op::SRem => signed_a.checked_rem(signed_b).unwrap_or(0) as u64,
        Op::UMin => a.min(b),
        Op::UMax => a.max(b),
        Op::SMin => signed_a.min(signed_b) as u64,
        Op::SMax => signed_a.max(signed_b) as u64,
        Op::Shl => a << count,
        Op::LShr => a >> count,
        Op::AShr => (signed_a >> count) as u64,
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::Eq => (a == b).into(),
        Op::Ne => (a != b).into(),
        Op::ULt => (a < b).into(),
        Op::ULe => (a <= b).into(),
        Op::SLt => (signed_a < signed_b).into(),
        Op::SLe => (signed_a <= signed_b).into(),
        _ => return None,
    })
}

/// Computes in doubles. For the basic operations, rounding that again to a float or a half gives
/// the correctly rounded result.
fn float(op: Op, ty: Type, from: Type, args: &[u64]) -> Option<u64> {
    let arg = |index: usize| from.float_value(args[index]);
    let sign_bit = 1 << (from.bits() - 1);
    let result = match op {
        Op::FNeg => return Some(args[0] ^ sign_bit),
        Op::FAbs => return Some(args[0] & !sign_bit),
        Op::FEq => return Some((arg(0) == arg(1)).into()),
        Op::FNe => return Some((arg(0) != arg(1)).into()),
        Op::FLt => return Some((arg(0) < arg(1)).into()),
        Op::FLe => return Some((arg(0) <= arg(1)).into()),
        Op::FToU => return Some((arg(0) as u64).min(ty.mask())),
        Op::FToS => {
            let most = (ty.mask() >> 1) as i64;
            return Some((arg(0) as i64).clamp(!most, most) as u64);
        }
        Op::FAdd => arg(0) + arg(1),
        Op::FSub => arg(0) - arg(1),
        Op::FMul => arg(0) * arg(1),
        Op::FDiv => arg(0) / arg(1),
        Op::FMin => arg(0).min(arg(1)),
        Op::FMax => arg(0).max(arg(1)),
        Op::Mad | Op::Fma if ty == Type::F64 => arg(0).mul_add(arg(1), arg(2)),
        Op::Mad | Op::Fma if ty == Type::F32 => {
            (arg(0) as f32).mul_add(arg(1) as f32, arg(2) as f32).into()
        }
        Op::Floor => arg(0).floor(),
        Op::Ceil => arg(0).ceil(),
        Op::FTrunc => arg(0).trunc(),
        Op::RoundEven => arg(0).round_ties_even(),
        Op::Sqrt => arg(0).sqrt(),
        Op::FConvert => arg(0),
        _ => return None,
    };
    // The sign and payload of a NaN differ between hosts, and the output must not.
    Some(ty.float_bits(if result.is_nan() { f64::NAN } else { result }))
}
