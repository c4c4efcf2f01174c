//! Supplies what the target lacks, with the 32-bit integers and floats that every device has.
//!
//! Requires: pointers lowered and divisions guarded.
//! Ensures: no value or array has an integer type that the target lacks.
//!
//! These passes come after all optimisation, which therefore sees the source's own types. Each may
//! use the types that a later one removes.

use oclc_interface::{Feature, Target};
use oclc_ir::{FuncId, Function, Module};
use oclc_opt::{Changed, Runner};

use crate::Unsupported;
use crate::memory::Memory;

mod float_tests;
mod long_conversions;
mod long_division;
mod narrow_arithmetic;
mod narrow_storage;
mod pairs;
mod saturation;
mod word_conversions;
mod words;

pub fn supply_features(
    module: &mut Module,
    memory: &mut Memory,
    target: &Target,
) -> Result<(), Unsupported> {
    use Feature::*;

    let lacks_any = |features: &[Feature]| !features.iter().all(|&feature| target.has(feature));
    if lacks_any(&[SaturatingConversions]) {
        run(module, saturation::saturate_conversions);
    }
    if lacks_any(&[PreserveSpecials16, PreserveSpecials32, PreserveSpecials64]) {
        run(module, |func| float_tests::test_specials_by_bits(func, target));
    }
    if lacks_any(&[RoundToEven32]) {
        run(module, word_conversions::expand_word_conversions);
    }
    if lacks_any(&[Int8, Int16, Float16, Storage8, Storage16]) {
        run(module, |func| narrow_storage::access_words(func, memory, target));
    }
    if lacks_any(&[Int8, Int16]) {
        run(module, |func| narrow_arithmetic::compute_in_words(func, target));
    }
    if lacks_any(&[Int64]) {
        module.functions.values().try_for_each(pairs::check_splittable)?;
        run(module, |func| {
            long_division::expand_long_divisions(func);
            long_conversions::expand_long_conversions(func);
            pairs::split_longs(func, memory)
        });
    }
    Ok(())
}

/// A pass may change signatures, so it meets all functions before any is verified and cleaned up.
fn run(module: &mut Module, mut pass: impl FnMut(&mut Function) -> Changed) {
    let changed: Vec<FuncId> =
        module.functions.iter_mut().filter_map(|(id, func)| pass(func).then_some(id)).collect();
    changed.into_iter().for_each(|id| Runner::take(module, id).clean_up());
}
