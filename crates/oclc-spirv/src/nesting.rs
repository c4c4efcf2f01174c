//! Keeps control flow within the depths that SPIR-V and drivers allow.

use cranelift_entity::SecondaryMap;
use oclc_interface::{Feature, Processor, Target};
use oclc_ir::{FuncId, Function, MAX_NESTING, Module, Op};
use oclc_opt::analysis::Depth;
use oclc_opt::edit::replace_insts;
use oclc_opt::{Runner, make_shallow, promote_slots};

use crate::Unsupported;

/// lavapipe silently ignores branches below its 80th level. Later passes, and it, add some levels.
const MAX_LAVAPIPE_LEVELS: usize = 72;

pub fn check_nesting(func: &Function) -> Result<(), Unsupported> {
    check(func, func.body.depth(), MAX_NESTING)
}

/// Returns whether the kernel still needs [`Feature::DeepBranches`].
///
/// Requires: pointers lowered, and the entry point as the first function.
pub fn suit_depth_to_driver(module: &mut Module, target: &Target) -> Result<bool, Unsupported> {
    let is_deep = inlined_levels(module) > MAX_LAVAPIPE_LEVELS;
    if !is_deep || target.has(Feature::DeepBranches) {
        return Ok(is_deep);
    }
    for id in module.functions.keys().collect::<Vec<_>>() {
        let mut runner = Runner::take(module, id);
        runner.run("repeat_elements", repeat_elements);
        runner.run("make_shallow", make_shallow);
        runner.run("promote_slots", promote_slots);
    }
    let levels = inlined_levels(module);
    // A module for GPUs is right on those, and lavapipe refuses it.
    if target.processor != Processor::Gpu {
        check(&module.functions[FuncId::default()], levels, MAX_LAVAPIPE_LEVELS)?;
    }
    Ok(levels > MAX_LAVAPIPE_LEVELS)
}

fn inlined_levels(module: &Module) -> usize {
    let mut levels = SecondaryMap::<FuncId, usize>::new();
    for id in module.callees_first(FuncId::default()) {
        levels[id] = Depth::of_region(&module.functions[id].body, &|callee| levels[callee]).levels;
    }
    levels[FuncId::default()]
}

/// Gives each access a pointer of its own, since none can be passed from one branch to another.
fn repeat_elements(func: &mut Function) {
    replace_insts(func, |b, value| {
        let pointer = *b.inst(value).args.first()?;
        if let (element @ Op::Element(_), &[index]) = b.def(pointer)? {
            b.inst_mut(value).args[0] = b.emit(element, b.ty(pointer), &[index]);
        }
        None
    });
}

fn check(func: &Function, depth: usize, limit: usize) -> Result<(), Unsupported> {
    if depth <= limit {
        return Ok(());
    }
    let message = format!("control flow in '{}' nests over {limit} levels deep", func.name);
    Err(Unsupported { location: func.location, message })
}
