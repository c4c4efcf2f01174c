//! Finds the private and local arrays that can outlive a stop, and how they are indexed.

use std::collections::BTreeMap;

use cranelift_entity::{EntitySet, SecondaryMap};
use oclc_ir::*;

use crate::memory::{Memory, Storage};

#[derive(Clone, Copy)]
pub struct ArrayUse {
    pub array: Array,
    /// All indices are constant once every call is inlined.
    pub is_fixed: bool,
}

/// By arena. `entry` is to replace the module's entry point.
pub fn array_uses(module: &Module, entry: &Function, memory: &Memory) -> BTreeMap<usize, ArrayUse> {
    let mut uses = BTreeMap::new();
    // For each function that is called, which arguments have been constant in all calls so far.
    let mut fixed_args = SecondaryMap::<FuncId, Option<Vec<bool>>>::new();
    fixed_args[FuncId::default()] = Some(Vec::new());
    for id in module.callees_first(FuncId::default()).into_iter().rev() {
        let Some(args) = fixed_args[id].take() else { continue };
        let is_entry = id == FuncId::default();
        let func = if is_entry { entry } else { &module.functions[id] };
        let fixed = fixed_values(func, &args);
        func.body.for_each_call(|call| {
            let so_far = fixed_args[call.callee].get_or_insert_with(|| vec![true; call.args.len()]);
            so_far.iter_mut().zip(&call.args).for_each(|(all, &arg)| *all &= fixed.contains(arg));
        });
        func.body.for_each_inst(|value| {
            if let Op::Element(array) = func.inst(value).op
                && let Storage::Arena(arena) = memory.storage(array)
                && memory.arenas[arena].space != Space::Constant
                && (is_entry || !memory.arenas[arena].is_function_local)
            {
                let usage = uses.entry(arena).or_insert(ArrayUse { array, is_fixed: true });
                usage.is_fixed &= fixed.contains(value);
            }
        });
    }
    uses
}

/// The values that follow from constants and from the parameters that `fixed_params` marks.
fn fixed_values(func: &Function, fixed_params: &[bool]) -> EntitySet<Value> {
    let mut fixed = EntitySet::new();
    fixed.extend(func.values.keys().filter(|&value| func.as_leaf(value).is_some()));
    fixed.extend(func.params.iter().zip(fixed_params).filter(|it| *it.1).map(|it| *it.0));
    func.body.for_each_inst(|value| {
        let Inst { op, args } = func.inst(value);
        if op.is_pure() && !args.is_empty() && args.iter().all(|&arg| fixed.contains(arg)) {
            fixed.insert(value);
        }
    });
    fixed
}
