//! Copies a function for each combination of constants that its callers pass for its
//! [`specialized_params`](Function::specialized_params).
//!
//! It works from the entry point down, so that a constant travels through any depth of calls, and
//! a callee is already small when inlining measures it.

use indexmap::IndexSet;
use oclc_ir::*;
use rustc_hash::FxBuildHasher;

use crate::edit::prepend;
use crate::{Runner, promote_slots, remove_gotos};

/// Once the copies in a module have this many values, calls go to a copy for no constants.
const MAX_COPIED_VALUES: usize = 1_000_000;
const SMALL_SIZE: usize = 40;

/// A function, with the indices and the bits of its constant arguments.
type Key = (FuncId, Vec<(usize, u64)>);

/// `visit` sees each function that `entry` then reaches once, with its constants in place.
pub fn specialize_calls(module: &mut Module, entry: FuncId, mut visit: impl FnMut(&mut Function)) {
    let is_marked = |func: &Function| !func.specialized_params.is_empty();
    if !module.functions.values().any(is_marked) {
        return module.functions.values_mut().for_each(visit);
    }
    // The copy for `keys[i]` is function `first_copy + i`.
    let first_copy = module.functions.len();
    let mut keys = IndexSet::<Key, FxBuildHasher>::default();
    let mut copied = 0;
    let mut pending = module.callees_first(entry);
    pending.retain(|&id| !is_marked(&module.functions[id]));

    while let Some(id) = pending.pop() {
        let mut runner = Runner::take(module, id);
        runner.run_in_module("remove_gotos", remove_gotos);
        runner.run("promote_slots", promote_slots);
        runner.run("visit", &mut visit);
        runner.clean_up();
        drop(runner);

        let mut body = std::mem::take(&mut module.functions[id].body);
        body.for_each_call_mut(|call| {
            if !is_marked(&module.functions[call.callee]) {
                return;
            }
            let constant = |&i: &usize| Some((i, module.functions[id].as_constant(call.args[i])?));
            let marked = module.functions[call.callee].specialized_params.iter();
            let constants = marked.filter_map(constant).filter(|_| copied < MAX_COPIED_VALUES);
            let (index, is_new) = keys.insert_full((call.callee, constants.collect()));
            if is_new {
                let copy = with_constants(&module.functions[call.callee], &keys[index].1);
                copied += copy.values.len();
                pending.push(module.functions.push(copy));
            }
            call.callee = FuncId::from_u32((first_copy + index) as u32);
        });
        module.functions[id].body = body;
    }
}

fn with_constants(original: &Function, constants: &[(usize, u64)]) -> Function {
    let mut func = original.clone();
    func.specialized_params.clear();
    // Without its constants, a library function holds the code for every case.
    if func.inline == Inline::Builtin
        && constants.len() < original.specialized_params.len()
        && func.body.size() > SMALL_SIZE
    {
        func.inline = Inline::Never;
    }
    let params: Values = constants.iter().map(|&(index, _)| original.params[index]).collect();
    prepend(&mut func, &params, |b| {
        let values = params.iter().zip(constants);
        values.map(|(&param, &(_, bits))| b.constant(original.ty(param), bits)).collect()
    });
    func
}
