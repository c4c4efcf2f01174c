//! Computes with 8- and 16-bit integers in words, on a target that lacks those types.
//!
//! Requires: no such integer is loaded or stored.
//!
//! A narrow integer is the low bits of its word, and the others hold anything. So sums, products and
//! truncations cost nothing extra. An operation that would see the other bits extends its operands
//! first, and the simplifier drops the extensions that ranges make needless.

use oclc_interface::{Feature, Target as Device};
use oclc_ir::*;
use oclc_opt::Changed;

use super::words::{Lowering, replace_with_words};

const TWO_HALVES: Type = Type::Vector(Scalar::F16, 2);

pub fn compute_in_words(func: &mut Function, target: &Device) -> Changed {
    let (has_bytes, has_shorts) = (target.has(Feature::Int8), target.has(Feature::Int16));
    replace_with_words(func, &mut Narrow { has_bytes, has_shorts })
}

struct Narrow {
    has_bytes: bool,
    has_shorts: bool,
}

/// What an operation needs in the bits above a narrow operand.
#[derive(Clone, Copy)]
enum Above {
    Anything,
    Zeros,
    Signs,
}

impl Above {
    fn operand(op: Op, index: usize) -> Above {
        use Op::*;

        match (op, index) {
            (Shl | AShr, 1) => Above::Zeros,
            (Add | Sub | Mul | Shl | And | Or | Xor | Trunc | Bitcast, _) => Above::Anything,
            (SMulHi | SDiv | SRem | SMin | SMax | AShr | SLt | SLe | SExt | SToF, _) => {
                Above::Signs
            }
            _ => Above::Zeros,
        }
    }

    fn fill(self, b: &mut Builder, word: Value, ty: Type) -> Value {
        match self {
            Above::Anything => word,
            Above::Zeros => b.binary_constant(Op::And, word, ty.mask()),
            Above::Signs => at_top(b, word, ty, Op::AShr, |_, top| top),
        }
    }
}

/// Shifts a narrow integer to the top of its word, and what `work` makes of that down again.
fn at_top(
    b: &mut Builder,
    word: Value,
    ty: Type,
    shift_down: Op,
    work: impl FnOnce(&mut Builder, Value) -> Value,
) -> Value {
    let unused = u64::from(32 - ty.bits());
    let top = b.binary_constant(Op::Shl, word, unused);
    let result = work(b, top);
    b.binary_constant(shift_down, result, unused)
}

impl Lowering for Narrow {
    fn replaces(&self, lane: Scalar) -> bool {
        lane == Scalar::I8 && !self.has_bytes || lane == Scalar::I16 && !self.has_shorts
    }

    fn inst(&mut self, b: &mut Builder, value: Value, args: &[Values]) -> Values {
        let (Inst { op, args: originals }, ty) = (b.inst(value).clone(), b.ty(value));
        assert!(!op.accesses_memory(), "narrow integers must be stored in words first");
        let mut operands = Values::new();
        for (index, (&original, words)) in originals.iter().zip(args).enumerate() {
            let from = b.ty(original);
            let is_narrow = self.replaces(from.scalar());
            let above = if is_narrow { Above::operand(op, index) } else { Above::Anything };
            operands.push(above.fill(b, words[0], from));
        }

        let (first, holder) =
            (operands[0], if self.replaces(ty.scalar()) { Type::I32 } else { ty });
        let result = match op {
            Op::Trunc | Op::ZExt | Op::SExt => b.resize(first, holder, op == Op::SExt),
            Op::UMulHi | Op::SMulHi => {
                let product = b.binary(Op::Mul, first, operands[1]);
                b.binary_constant(Op::LShr, product, ty.bits().into())
            }
            Op::Bitcast if ty == Type::F16 => {
                let halves = b.emit(Op::Bitcast, TWO_HALVES, &[first]);
                b.emit(Op::Extract(0), ty, &[halves])
            }
            Op::Bitcast => {
                let halves = b.join_lanes(&[first, first]);
                b.emit(Op::Bitcast, Type::I32, &[halves])
            }
            // An exclusive scan starts with the word's limit, whose top bits are the narrow type's.
            Op::Subgroup(
                Subgroup::Reduce(how) | Subgroup::InclusiveScan(how) | Subgroup::ExclusiveScan(how),
            ) if is_extreme(how) => at_top(b, first, ty, Op::LShr, |b, top| b.unary(op, top)),
            _ => b.emit(op, holder, &operands),
        };
        Values::from_slice(&[result])
    }

    fn switch(&mut self, b: &mut Builder, ty: Type, words: &[Value], _: &mut [Case]) -> Value {
        Above::Zeros.fill(b, words[0], ty)
    }
}

fn is_extreme(how: Combine) -> bool {
    matches!(how, Combine::UMin | Combine::UMax | Combine::SMin | Combine::SMax)
}
