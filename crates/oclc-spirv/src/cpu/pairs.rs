//! Moves vectors of 32-bit lanes as 64-bit integers, because a CPU driver gathers or scatters each
//! lane on its own, at about the same cost for either width.
//!
//! Requires: pointers lowered.

use oclc_ir::*;
use oclc_opt::Changed;
use oclc_opt::edit::replace_insts;

use crate::memory::Memory;

/// All functions of a kernel must get this, because a local array can have only one element type.
pub fn pair_words(func: &mut Function, memory: &mut Memory) -> Changed {
    let mut changed = false;
    replace_insts(func, |b, value| {
        let Inst { op: Op::Load(access) | Op::Store(access), args } = b.inst(value).clone() else {
            return None;
        };
        let (Op::Element(array), &[index]) = b.def(args[0])? else { return None };
        let (ty, pointer_type) = (b.accessed_type(value), b.ty(args[0]));
        let is_shared = pointer_type.space() != Space::Private;
        // An access through an address may be less aligned than a pair.
        let is_aligned = b.ty(index) == Type::I32 || access.align_bytes >= 8;
        if !matches!(ty, Type::Vector(Scalar::I32 | Scalar::F32, 2 | 4))
            || !is_shared
            || !is_aligned
        {
            return None;
        }
        changed = true;
        let pairs = Type::with_lanes(Scalar::I64, ty.lanes() / 2);
        let array = memory.array(memory.storage(array), pairs);
        let pointer = b.emit(Op::Element(array), pointer_type, &[index]);
        if let Some(&stored) = args.get(1) {
            let stored = regroup(b, stored, pairs);
            b.store(pointer, stored, access);
            return Some(value);
        }
        let loaded = b.load(pairs, pointer, access);
        Some(regroup(b, loaded, ty))
    });
    changed
}

/// The same bytes in the lanes of another type.
fn regroup(b: &mut Builder, value: Value, ty: Type) -> Value {
    let pieces = b.split_lanes(value);
    let lanes = b.extract_lanes(&pieces, 0, ty);
    b.join_lanes(&lanes)
}
