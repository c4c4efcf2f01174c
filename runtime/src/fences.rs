//! Removes the memory barriers of a module, for the lavapipe that also cuts loops short.
//!
//! Mesa 22.3 takes each memory barrier, and each ordering of an atomic, for a barrier of the whole
//! work-group. It abandons the work-items that reach one more often than the first do. Its accesses
//! are in program order and its atomics sequentially consistent, so it needs none of them.

use rspirv::dr::{self, Builder, Operand};
use rspirv::spirv::Op;

pub(crate) fn remove(module: dr::Module) -> dr::Module {
    let mut builder = Builder::new_from_module(module);
    let uint = builder.type_int(32, 0);
    let relaxed = builder.constant_bit32(uint, 0);
    let mut module = builder.module();

    for block in module.functions.iter_mut().flat_map(|function| &mut function.blocks) {
        block.instructions.retain(|instruction| instruction.class.opcode != Op::MemoryBarrier);
        let others = block.instructions.iter_mut().filter(|i| i.class.opcode != Op::ControlBarrier);
        for operand in others.flat_map(|instruction| &mut instruction.operands) {
            if let Operand::IdMemorySemantics(semantics) = operand {
                *semantics = relaxed;
            }
        }
    }
    module
}
