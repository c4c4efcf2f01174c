//! Removes the memory barriers of a module, for the lavapipe that also cuts loops short.
//!
//! Mesa 22.3 takes each memory barrier, each ordering of an atomic and each access that makes memory
//! available or visible for a barrier of the whole work-group. It abandons the work-items that reach
//! one more often than the first do. Its accesses are in program order and its atomics sequentially
//! consistent, so it needs none of them.

use rspirv::dr::{self, Builder, Operand};
use rspirv::spirv::{MemoryAccess, Op, Word};

pub(crate) fn remove(module: dr::Module) -> dr::Module {
    let mut builder = Builder::new_from_module(module);
    let uint = builder.type_int(32, 0);
    let relaxed = builder.constant_bit32(uint, 0);
    let mut module = builder.module();

    for block in module.functions.iter_mut().flat_map(|function| &mut function.blocks) {
        block.instructions.retain(|instruction| instruction.class.opcode != Op::MemoryBarrier);
        for instruction in &mut block.instructions {
            match instruction.class.opcode {
                Op::ControlBarrier => {}
                Op::Load | Op::Store => stop_sharing(&mut instruction.operands),
                _ => relax(&mut instruction.operands, relaxed),
            }
        }
    }
    module
}

fn relax(operands: &mut [Operand], relaxed: Word) {
    for operand in operands {
        if let Operand::IdMemorySemantics(semantics) = operand {
            *semantics = relaxed;
        }
    }
}

fn stop_sharing(operands: &mut Vec<Operand>) {
    operands.retain(|operand| !matches!(operand, Operand::IdScope(_)));
    for operand in operands {
        if let Operand::MemoryAccess(flags) = operand {
            flags.remove(MemoryAccess::MAKE_POINTER_AVAILABLE | MemoryAccess::MAKE_POINTER_VISIBLE);
        }
    }
}
