//! Converts unsigned words to floats with one rounding, on a target without a rounding mode.
//!
//! Vulkan then allows either neighbour, and SwiftShader rounds twice from 2^31 on.

use oclc_ir::*;
use oclc_opt::Changed;
use oclc_opt::edit::replace_insts;

use super::long_conversions::by_halves;

pub fn expand_word_conversions(func: &mut Function) -> Changed {
    let mut changed = false;
    replace_insts(func, |b, value| match b.def(value)? {
        (Op::UToF, &[word]) if b.ty(word) == Type::I32 && b.ty(value) == Type::F32 => {
            changed = true;
            Some(by_halves(b, word, Type::F32, false))
        }
        _ => None,
    });
    changed
}
