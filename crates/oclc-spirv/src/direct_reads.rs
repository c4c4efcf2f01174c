//! Reads immutable buffers through their device addresses, although they have descriptors.
//!
//! Requires: pointers lowered for descriptors, and accesses joined.
//!
//! NVIDIA's driver tests the bounds of every access through a descriptor. That takes two
//! instructions, where neighbouring loads from one address take none:
//!
//! ```text
//! load element(buffer, i + 3)   =>   load element(device, address + sext(i) * 4 + 12)
//! ```
//!
//! Stores keep their descriptors, so a stray one still harms no other buffer.

use oclc_interface::{Addressing, Feature, Implicit, Target};
use oclc_ir::{Access, Builder, Function, Op, Space, Type, Value};
use oclc_opt::Changed;
use oclc_opt::analysis::split_constant;
use oclc_opt::edit::replace_insts;

use crate::inputs::{Input, Inputs};
use crate::memory::{Memory, Storage};

/// A descriptor's buffer has at most 2 GiB, so an index less such a constant cannot overflow.
const MAX_SPLIT_OFFSET: i64 = 1 << 29;

pub fn pays_on(target: &Target) -> bool {
    use Feature::*;

    let needed = [ChecksDescriptors, BufferAddress, Int64, SkipsUntakenLoads];
    target.addressing == Addressing::Descriptors && needed.into_iter().all(|it| target.has(it))
}

pub fn read_directly(func: &mut Function, memory: &mut Memory, inputs: &mut Inputs) -> Changed {
    let mut changed = false;
    replace_insts(func, |b, value| {
        let (Op::Load(access), &[pointer]) = b.def(value)? else { return None };
        let (Op::Element(array), &[index]) = b.def(pointer)? else { return None };
        let start = match memory.storage(array) {
            storage if !memory.is_immutable(storage) => return None,
            Storage::Buffer(buffer) => Implicit::BufferAddress(buffer),
            Storage::Arena(_) => Implicit::ProgramDataAddress,
            Storage::Device { .. } => return None,
        };
        changed = true;
        let ty = b.ty(value);
        let start = inputs.read(b, Input::Implicit(start), Type::I64);
        let address = element_address(b, start, index, ty.size_bytes());
        let array = memory.array(Storage::Device { coherent: false, immutable: true }, ty);
        let pointer = b.emit(Op::Element(array), Type::Ptr(Space::Global), &[address]);
        Some(b.load(ty, pointer, Access { align_bytes: ty.size_bytes() as u16, ..access }))
    });
    changed
}

fn element_address(b: &mut Builder, start: Value, index: Value, size_bytes: u32) -> Value {
    let least_offset = if size_bytes == 1 { 0 } else { -MAX_SPLIT_OFFSET };
    let (varying, offset) = match split_constant(b, Op::Add, index) {
        (Some(base), offset) if (least_offset..MAX_SPLIT_OFFSET).contains(&offset) => {
            (base, offset)
        }
        _ => (index, 0),
    };
    let wide = b.resize(varying, Type::I64, true);
    let bytes = b.binary_constant(Op::Mul, wide, size_bytes.into());
    let address = b.binary(Op::Add, start, bytes);
    b.binary_constant(Op::Add, address, (offset * i64::from(size_bytes)) as u64)
}
