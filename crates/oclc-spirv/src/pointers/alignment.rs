//! Gives an access to a member of a packed struct the alignment that its address can be seen to have.
//!
//! The source promises only one byte there. Such an access would be cut into bytes, and a byte's
//! store to an array of words in local memory takes two atomics.

use cranelift_entity::SecondaryMap;
use oclc_ir::{Function, Leaf, Module, Op, Value};
use oclc_opt::analysis::Alignments;

/// Every buffer and every `local` argument starts at a multiple of this.
pub const BASE_ALIGN_BYTES: u32 = 16;

/// How an object is aligned in its arena. Programs view arrays through wider types than they declared.
pub fn placed_alignment(size_bytes: u32, align_bytes: u32) -> u32 {
    align_bytes.max(1 << size_bytes.clamp(1, BASE_ALIGN_BYTES).ilog2())
}

/// Raises alignments as far as the size of a lane, which a struct that is not packed would have.
pub fn raise_alignments(module: &mut Module) {
    for id in module.functions.keys() {
        for (access, known_bytes) in underrated_accesses(module, &module.functions[id]) {
            if let Op::Load(access) | Op::Store(access) =
                &mut module.functions[id].inst_mut(access).op
            {
                access.align_bytes = known_bytes;
            }
        }
    }
}

fn underrated_accesses(module: &Module, func: &Function) -> Vec<(Value, u16)> {
    let integers = Alignments::of(func);
    let mut pointers = Pointers { module, func, low_zeros: SecondaryMap::new() };
    let mut found = Vec::new();
    func.body.for_each_inst(|value| {
        let inst = func.inst(value);
        let of_arg = |index: usize| pointers.low_zeros(inst.args[index]);
        pointers.low_zeros[value] = match inst.op {
            Op::Argument { .. } => BASE_ALIGN_BYTES.ilog2(),
            Op::PtrAdd => of_arg(0).min(integers.low_zeros(func, inst.args[1])),
            Op::PtrCast => of_arg(0),
            Op::Select if func.ty(value).is_ptr() => of_arg(1).min(of_arg(2)),
            Op::Load(access) | Op::Store(access) => {
                let lane_bytes = func.accessed_type(value).scalar().size_bytes();
                let known_bytes = lane_bytes.min(1 << of_arg(0)) as u16;
                found.extend((known_bytes > access.align_bytes).then_some((value, known_bytes)));
                return;
            }
            _ => return,
        };
    });
    found
}

struct Pointers<'a> {
    module: &'a Module,
    func: &'a Function,
    /// How many low bits are zero, for the pointers that instructions make.
    low_zeros: SecondaryMap<Value, u32>,
}

impl Pointers<'_> {
    fn low_zeros(&self, pointer: Value) -> u32 {
        let (size_bytes, align_bytes) = match self.func.as_leaf(pointer) {
            Some(Leaf::Slot(slot)) => {
                let data = self.func.slots[slot];
                (data.size_bytes, data.align_bytes)
            }
            Some(Leaf::Global(global)) => {
                let data = &self.module.globals[global];
                (data.size_bytes, data.align_bytes)
            }
            _ => return self.low_zeros[pointer],
        };
        placed_alignment(size_bytes, align_bytes).ilog2()
    }
}
