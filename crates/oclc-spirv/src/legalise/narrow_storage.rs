//! Makes arrays of 8- and 16-bit elements into arrays of words, where the target lacks such arrays.
//!
//! Ensures: a store changes only its own bytes, whatever other work-items do with their neighbours.
//!
//! Accesses that cover whole words have been joined by now, so only lone ones pay for this.

use oclc_interface::{Feature, Target as Device};
use oclc_ir::*;
use oclc_opt::Changed;
use oclc_opt::edit::replace_insts;

use crate::memory::Memory;
use crate::pointers::update_bits;

pub fn access_words(func: &mut Function, memory: &mut Memory, target: &Device) -> Changed {
    let mut changed = false;
    replace_insts(func, |b, value| {
        let Inst { op: Op::Load(access) | Op::Store(access), args } = b.inst(value).clone() else {
            return None;
        };
        let ty = b.accessed_type(value);
        if has_arrays(target, ty, b.ty(args[0]).space()) {
            return None;
        }
        changed = true;
        let (pointer, shift) = word_around(b, memory, args[0], ty);
        let bits_type = Type::int_of_size(ty.size_bytes());
        if let Some(&stored) = args.get(1) {
            let part = b.reinterpret(stored, bits_type);
            let (others, bits) = b.field_masks(part, shift);
            // Sparing the bits that will be set hides from readers a store that changes nothing.
            let keep = b.binary(Op::Or, others, bits);
            update_bits(b, pointer, keep, bits);
            return Some(value);
        }
        let word = b.load(Type::I32, pointer, Access { align_bytes: 4, ..access });
        let shifted = b.binary(Op::LShr, word, shift);
        let part = b.resize(shifted, bits_type, false);
        Some(b.reinterpret(part, ty))
    });
    changed
}

fn has_arrays(target: &Device, element: Type, space: Space) -> bool {
    let (arithmetic, storage) = match element {
        Type::I8 => (Feature::Int8, Feature::Storage8),
        Type::I16 => (Feature::Int16, Feature::Storage16),
        Type::F16 => (Feature::Float16, Feature::Storage16),
        _ => return true,
    };
    target.has(arithmetic)
        && (target.has(storage) || matches!(space, Space::Private | Space::Local))
}

/// The word that holds an element of type `ty`, and the bit at which the element starts.
fn word_around(b: &mut Builder, memory: &mut Memory, element: Value, ty: Type) -> (Value, Value) {
    let Some((Op::Element(array), &[index])) = b.def(element) else {
        panic!("pointers must be lowered first");
    };
    let is_address = b.ty(index) == Type::I64;
    let unit_bytes = if is_address { 1 } else { u64::from(ty.size_bytes()) };
    let word_index = match is_address {
        true => b.binary_constant(Op::And, index, !3),
        false => b.binary_constant(Op::UDiv, index, 4 / unit_bytes),
    };
    let low = b.resize(index, Type::I32, false);
    let position = b.binary_constant(Op::URem, low, 4 / unit_bytes);
    let shift = b.binary_constant(Op::Mul, position, 8 * unit_bytes);
    let words = memory.array(memory.storage(array), Type::I32);
    let pointer_type = b.ty(element);
    (b.emit(Op::Element(words), pointer_type, &[word_index]), shift)
}
