//! Takes back unrolling and merging where they would keep the driver's compiler busy for long.
//!
//! The lavapipe of Mesa 22.3 makes each access to a buffer or to local memory a loop over the lanes,
//! and LLVM's coroutine pass takes time in the square of the blocks. Unrolling, merging and a
//! schedule's edge each multiply the accesses, so only the finished kernel shows what they cost.

use cranelift_entity::SecondaryMap;
use oclc_interface::Processor;
use oclc_ir::{FuncId, Module, Space};

use crate::Request;

/// So many take the driver about two seconds.
const MANY_ACCESSES: usize = 400;

/// Whether a kernel may be unrolled beyond what its source alone suggests.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Growth {
    Free,
    Withheld,
}

/// Whether it is worth seeing what the kernel would be with [`Growth::Withheld`] and no schedule.
pub fn compiles_slowly(finished: &Module, request: &Request) -> bool {
    request.target.processor == Processor::Cpu
        && request.optimize
        && accesses(finished) > MANY_ACCESSES
}

/// Whether the driver would take less than half the time.
pub fn compiles_much_faster(lean: &Module, grown: &Module) -> bool {
    accesses(lean) < accesses(grown) / 3 * 2
}

/// The scalars that the entry point's code moves, once the driver has inlined all calls.
fn accesses(module: &Module) -> usize {
    let mut counts = SecondaryMap::<FuncId, usize>::new();
    for id in module.callees_first(FuncId::default()) {
        let (func, mut count) = (&module.functions[id], 0usize);
        func.body.for_each_inst(|value| {
            let inst = func.inst(value);
            if inst.op.accesses_memory() && func.ty(inst.args[0]).space() != Space::Private {
                count += func.accessed_type(value).lanes() as usize;
            }
        });
        func.body.for_each_call(|call| count = count.saturating_add(counts[call.callee]));
        counts[id] = count;
    }
    counts[FuncId::default()]
}
