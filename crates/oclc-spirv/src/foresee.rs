//! Finds the back end's errors when a program is built, although kernels are compiled only when they
//! are launched.
//!
//! One look at each function tells whether it comes near anything that the back end refuses. Only
//! the kernels that reach such a function are compiled, so only they cost time, and the error is
//! the one that a launch would have met.

use cranelift_entity::EntitySet;
use oclc_interface::{Feature, Target};
use oclc_ir::{FuncId, Function, Kernel, Module, Op, Stmt};

use crate::emit::MAX_STRING_BYTES;
use crate::{Request, Unsupported, generate};

/// Inlining copies objects and deepens functions, so these are far below the limits.
const DOUBTFUL_OBJECT_BYTES: u64 = 64 << 20;
const DOUBTFUL_DEPTH: usize = 250;

/// Fails if [`generate`] would, apart from the limits that only the size of optimised code exceeds.
pub fn foresee_errors(module: &Module, request: &Request) -> Result<(), Unsupported> {
    let slots = module.functions.values().flat_map(|func| func.slots.values());
    let sizes = slots.map(|slot| slot.size_bytes);
    let sizes = sizes.chain(module.globals.values().map(|global| global.size_bytes));
    let has_large_objects = sizes.map(u64::from).sum::<u64>() > DOUBTFUL_OBJECT_BYTES;

    let mut doubtful = EntitySet::<FuncId>::new();
    for (id, func) in &module.functions {
        if is_doubtful(func, request.target) {
            doubtful.insert(id);
        }
    }
    let may_fail = |kernel: &Kernel| {
        let reached = || crate::with_stack(|| module.callees_first(kernel.function));
        has_large_objects
            || kernel.signature.name.len() > MAX_STRING_BYTES
            || !doubtful.is_empty() && reached().into_iter().any(|id| doubtful.contains(id))
    };
    for (index, _) in module.kernels.iter().enumerate().filter(|(_, kernel)| may_fail(kernel)) {
        generate(module, &Request { kernel: Some(index), ..*request })?;
    }
    Ok(())
}

/// Does not recurse, since the caller's stack may be small.
fn is_doubtful(func: &Function, target: &Target) -> bool {
    let lacks_long_atomics = !target.has(Feature::Int64Atomics);
    let is_refused = |stmt: &Stmt| match stmt {
        Stmt::Inst(value) if lacks_long_atomics => {
            matches!(func.inst(*value).op, Op::Atomic(_)) && func.accessed_type(*value).bits() == 64
        }
        _ => false,
    };
    let mut pending = vec![(&func.body, 0)];
    while let Some((region, depth)) = pending.pop() {
        if depth > DOUBTFUL_DEPTH || region.stmts.iter().any(is_refused) {
            return true;
        }
        pending.extend(region.stmts.iter().flat_map(Stmt::arms).map(|arm| (arm, depth + 1)));
    }
    false
}
