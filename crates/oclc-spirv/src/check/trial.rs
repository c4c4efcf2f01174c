//! Settles a comparison by trying every value of the few small numbers that it depends on.
//!
//! Ranges cannot tell that `2 * id - (id & 7)` is natural, but a local id has few values.

use indexmap::IndexMap;
use oclc_ir::*;
use oclc_opt::analysis::{Range, evaluate};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

const MAX_TRIALS: u64 = 1024;
const MAX_STEPS: usize = 24;

/// The values behind a comparison, each after its operands.
type Steps = IndexMap<Value, Step, FxBuildHasher>;

enum Step {
    /// A number of this range, with the number of its values.
    Given(Range, u64),
    /// The indices of the operands.
    Computed(Op, SmallVec<[usize; 3]>),
}

/// The outcome that the comparison always has, if it has one.
pub fn try_all(func: &Function, test: Value, range: &impl Fn(Value) -> Range) -> Option<bool> {
    let mut steps = Steps::default();
    gather(func, test, range, &mut steps, MAX_STEPS)?;
    let trials = steps.values().try_fold(1u64, |trials, step| match step {
        Step::Given(_, count) => trials.checked_mul(*count).filter(|&all| all <= MAX_TRIALS),
        Step::Computed(..) => Some(trials),
    })?;

    let (mut outcome, mut bits) = (None, Vec::new());
    // Most comparisons that go both ways do so at the two ends.
    for trial in [trials - 1].into_iter().chain(0..trials - 1) {
        run(func, &steps, trial, &mut bits)?;
        // A branch may have excluded some of the values on the way.
        let is_possible = |(&value, &bits): (&Value, &u64)| {
            let (ty, Range { min, max, .. }) = (func.ty(value), range(value));
            (min..=max).contains(&ty.signed(bits))
        };
        let truth = bits[bits.len() - 1] != 0;
        if steps.keys().zip(&bits).all(is_possible) && *outcome.get_or_insert(truth) != truth {
            return None;
        }
    }
    outcome
}

/// Gives the index of the value's step.
fn gather(
    func: &Function,
    value: Value,
    range: &impl Fn(Value) -> Range,
    steps: &mut Steps,
    depth: usize,
) -> Option<usize> {
    let ty = func.ty(value);
    if let Some(index) = steps.get_index_of(&value) {
        return Some(index);
    } else if steps.len() >= MAX_STEPS || !(ty.is_int() || ty == Type::BOOL) {
        return None;
    }
    let step = match func.def(value) {
        Some((op, args)) if op.is_pure() && !matches!(op, Op::Input(_) | Op::AtMost(_)) => {
            let operand = |&arg| gather(func, arg, range, steps, depth.checked_sub(1)?);
            Step::Computed(op, args.iter().map(operand).collect::<Option<_>>()?)
        }
        _ => {
            let range = range(value);
            Step::Given(range, range.max.abs_diff(range.min).checked_add(1)?)
        }
    };
    Some(steps.insert_full(value, step).0)
}

/// Computes the bits of each step. The trial's number has a digit for each given value.
fn run(func: &Function, steps: &Steps, mut trial: u64, bits: &mut Vec<u64>) -> Option<()> {
    bits.clear();
    for (&value, step) in steps {
        let ty = func.ty(value);
        bits.push(match step {
            Step::Given(range, count) => {
                let digit = trial % count;
                trial /= count;
                (range.min as u64).wrapping_add(digit) & ty.mask()
            }
            Step::Computed(op, operands) => {
                let args: SmallVec<[u64; 3]> = operands.iter().map(|&index| bits[index]).collect();
                evaluate(*op, ty, func.ty(*func.inst(value).args.first()?), &args)?
            }
        });
    }
    Some(())
}
