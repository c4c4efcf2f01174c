//! Splits each 64-bit integer into two words, on a target that lacks the type.
//!
//! Requires: no 64-bit division, and no conversion between a 64-bit integer and a float.
//! Ensures: memory holds vectors of words instead. A device address, an implicit argument and the
//! bits of a double are such vectors too.
//!
//! Where a value's range fits 32 bits, its high word is not computed. The code for the rest is
//! general, and the simplifier folds what constants and zero words make needless.

use cranelift_entity::SecondaryMap;
use oclc_interface::Feature;
use oclc_ir::*;
use oclc_opt::Changed;
use oclc_opt::analysis::Range;

use super::words::{Lowering, replace_with_words};
use crate::Unsupported;
use crate::emit::missing_feature;
use crate::memory::Memory;

/// The low word and the high word.
type Pair = [Value; 2];

/// Two words cannot change as one. The library combines a sub-group's longs by hand.
pub fn check_splittable(func: &Function) -> Result<(), Unsupported> {
    use Subgroup::{ExclusiveScan, InclusiveScan, Reduce};

    let mut result = Ok(());
    func.body.for_each_inst(|value| {
        let needed = match func.inst(value).op {
            Op::Atomic(_) => Feature::Int64Atomics,
            Op::Subgroup(Reduce(_) | InclusiveScan(_) | ExclusiveScan(_)) => Feature::Int64,
            _ => return,
        };
        if func.accessed_type(value) == Type::I64 && result.is_ok() {
            result = Err(missing_feature(needed, func.values[value].location));
        }
    });
    result
}

pub fn split_longs(func: &mut Function, memory: &mut Memory) -> Changed {
    let mut pairs = Pairs { memory, ranges: SecondaryMap::new() };
    func.body.for_each_inst(|value| {
        let (Inst { op, args }, ty) = (func.inst(value), func.ty(value));
        let range = || Range::of_inst(func, *op, ty, args, |arg| pairs.range(func, arg));
        pairs.ranges[value] = ty.is_int().then(range);
    });
    replace_with_words(func, &mut pairs)
}

struct Pairs<'a> {
    memory: &'a mut Memory,
    /// Of the instructions before the split.
    ranges: SecondaryMap<Value, Option<Range>>,
}

impl Lowering for Pairs<'_> {
    fn replaces(&self, lane: Scalar) -> bool {
        lane == Scalar::I64
    }

    fn inst(&mut self, b: &mut Builder, value: Value, args: &[Values]) -> Values {
        let (op, ty) = (b.inst(value).op, b.ty(value));
        let result = match op {
            Op::Load(access) => {
                let (pointer, words) = self.as_words(b, args[0][0], ty);
                let loaded = b.load(words, pointer, access);
                return b.split_lanes(loaded);
            }
            Op::Store(access) => {
                let (pointer, _) = self.as_words(b, args[0][0], b.accessed_type(value));
                let words = b.join_lanes(&args[1]);
                b.store(pointer, words, access);
                return Values::new();
            }
            Op::Input(_) | Op::Bitcast if ty == Type::I64 => {
                let words = b.emit(op, Type::WORD_PAIR, args.first().map_or(&[], |double| double));
                return b.split_lanes(words);
            }
            _ if ty == Type::I64 => return self.long(b, value, args)[..].into(),
            Op::Element(_) | Op::Bitcast => {
                let words = b.join_lanes(&args[0]);
                b.emit(op, ty, &[words])
            }
            Op::Trunc => b.resize(args[0][0], ty, false),
            Op::Subgroup(Subgroup::AllEqual) => {
                let [low, high] = pair(&args[0]).map(|word| b.emit(op, ty, &[word]));
                b.binary(Op::And, low, high)
            }
            _ => compare(b, op, pair(&args[0]), pair(&args[1])),
        };
        Values::from_slice(&[result])
    }

    /// The new selector is the position of the case that matches.
    fn switch(&mut self, b: &mut Builder, _: Type, words: &[Value], cases: &mut [Case]) -> Value {
        let mut selector = b.constant(Type::I32, cases.len() as u64);
        for (position, case) in (0..).zip(cases) {
            let wanted = [case.bits, case.bits >> 32].map(|bits| b.constant(Type::I32, bits));
            let matches = compare(b, Op::Eq, pair(words), wanted);
            let this = b.constant(Type::I32, position);
            selector = b.select(matches, this, selector);
            case.bits = position;
        }
        selector
    }
}

impl Pairs<'_> {
    fn range(&self, func: &Function, value: Value) -> Range {
        let ty = func.ty(value);
        let known = func.as_constant(value).map(|bits| Range::constant(ty, bits));
        known.or(self.ranges[value]).unwrap_or_else(|| Range::full(ty))
    }

    /// A pointer to the same element as a vector of words, with that vector's type.
    fn as_words(&mut self, b: &mut Builder, element: Value, longs: Type) -> (Value, Type) {
        let Some((Op::Element(array), &[index])) = b.def(element) else {
            panic!("pointers must be lowered first");
        };
        let (words, pointer_type) =
            (Type::with_lanes(Scalar::I32, 2 * longs.lanes()), b.ty(element));
        let array = self.memory.array(self.memory.storage(array), words);
        (b.emit(Op::Element(array), pointer_type, &[index]), words)
    }

    /// The words of arithmetic that gives a 64-bit integer.
    fn long(&self, b: &mut Builder, value: Value, args: &[Values]) -> Pair {
        let Inst { op, args: originals } = b.inst(value).clone();
        let is_signed_word = |&arg: &Value| self.range(b, arg).fits_signed(Type::I32);
        let [low, high] = match (op, args) {
            (Op::ZExt | Op::SExt, [narrow]) => {
                let word = b.resize(narrow[0], Type::I32, op == Op::SExt);
                extend(b, word, op == Op::SExt)
            }
            (Op::AtMost(_), [x]) => [b.unary(op, x[0]), b.constant(Type::I32, 0)],
            (Op::Mul, [x, y]) => match b.as_constant(originals[1]) {
                Some(factor) if factor.is_power_of_two() => {
                    let count = b.constant(Type::I32, factor.ilog2().into());
                    shift(b, Op::Shl, pair(x), count)
                }
                _ if originals.iter().all(is_signed_word) => {
                    [Op::Mul, Op::SMulHi].map(|op| b.binary(op, x[0], y[0]))
                }
                _ => multiply(b, pair(x), pair(y)),
            },
            (_, [x, y]) => binary(b, op, pair(x), pair(y)),
            _ => panic!("{op:?} on 64-bit integers must be expanded first"),
        };
        match self.range(b, value) {
            range if range.fits_unsigned(Type::I32) => extend(b, low, false),
            range if range.fits_signed(Type::I32) => extend(b, low, true),
            _ => [low, high],
        }
    }
}

fn pair(words: &[Value]) -> Pair {
    [words[0], words[1]]
}

fn extend(b: &mut Builder, low: Value, signed: bool) -> Pair {
    [low, if signed { b.binary_constant(Op::AShr, low, 31) } else { b.constant(Type::I32, 0) }]
}

fn select(b: &mut Builder, condition: Value, if_true: Pair, if_false: Pair) -> Pair {
    [0, 1].map(|word| b.select(condition, if_true[word], if_false[word]))
}

fn binary(b: &mut Builder, op: Op, x: Pair, y: Pair) -> Pair {
    match op {
        Op::And | Op::Or | Op::Xor => [0, 1].map(|word| b.binary(op, x[word], y[word])),
        Op::Add | Op::Sub => {
            let [low, high] = [0, 1].map(|word| b.binary(op, x[word], y[word]));
            let wraps = b.binary(Op::ULt, if op == Op::Add { low } else { x[0] }, y[0]);
            let carry = b.resize(wraps, Type::I32, false);
            [low, b.binary(op, high, carry)]
        }
        Op::UMin | Op::UMax | Op::SMin | Op::SMax => {
            let less = if matches!(op, Op::UMin | Op::UMax) { Op::ULt } else { Op::SLt };
            let is_less = compare(b, less, x, y);
            let (if_less, if_not) = if matches!(op, Op::UMin | Op::SMin) { (x, y) } else { (y, x) };
            select(b, is_less, if_less, if_not)
        }
        Op::Shl | Op::LShr | Op::AShr => shift(b, op, x, y[0]),
        _ => panic!("{op:?} on 64-bit integers must be expanded first"),
    }
}

fn multiply(b: &mut Builder, x: Pair, y: Pair) -> Pair {
    let mut high = b.binary(Op::UMulHi, x[0], y[0]);
    for (left, right) in [(x[0], y[1]), (x[1], y[0])] {
        let cross = b.binary(Op::Mul, left, right);
        high = b.binary(Op::Add, high, cross);
    }
    [b.binary(Op::Mul, x[0], y[0]), high]
}

fn shift(b: &mut Builder, op: Op, [low, high]: Pair, count: Value) -> Pair {
    // Bits cross from the word `from` to the word `to`.
    let (from, to, onwards, back) = match op {
        Op::Shl => (low, high, Op::Shl, Op::LShr),
        _ => (high, low, Op::LShr, Op::Shl),
    };
    let within = b.binary_constant(Op::And, count, 31);
    let moved = b.binary(op, from, within);
    // In two steps, because a word cannot be shifted by 32.
    let first_step = b.binary_constant(back, from, 1);
    let rest = b.binary_constant(Op::Xor, within, 31);
    let crossing = b.binary(back, first_step, rest);
    let staying = b.binary(onwards, to, within);
    let mixed = b.binary(Op::Or, staying, crossing);

    let [_, fill] = extend(b, from, op == Op::AShr);
    let whole_word = b.binary_constant(Op::And, count, 32);
    let is_far = b.binary_constant(Op::Ne, whole_word, 0);
    let [from, to] = select(b, is_far, [fill, moved], [moved, mixed]);
    if op == Op::Shl { [from, to] } else { [to, from] }
}

fn compare(b: &mut Builder, op: Op, x: Pair, y: Pair) -> Value {
    let (by_high, by_low) = match op {
        Op::Eq | Op::Ne => {
            let [low, high] = [0, 1].map(|word| b.binary(op, x[word], y[word]));
            return b.binary(if op == Op::Eq { Op::And } else { Op::Or }, low, high);
        }
        Op::ULt => (Op::ULt, Op::ULt),
        Op::ULe => (Op::ULt, Op::ULe),
        Op::SLt => (Op::SLt, Op::ULt),
        Op::SLe => (Op::SLt, Op::ULe),
        _ => panic!("{op:?} on 64-bit integers must be expanded first"),
    };
    let high_decides = b.binary(by_high, x[1], y[1]);
    let is_tied = b.binary(Op::Eq, x[1], y[1]);
    let low_holds = b.binary(by_low, x[0], y[0]);
    let low_decides = b.binary(Op::And, is_tied, low_holds);
    b.binary(Op::Or, high_decides, low_decides)
}
