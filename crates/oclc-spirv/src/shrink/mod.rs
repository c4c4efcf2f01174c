//! Makes a large kernel smaller, since drivers inline every call and then take long over the result.
//!
//! Requires: optimised code that still has its pointers.
//!
//! This is not for speed: some arithmetic leaves its branch, and so runs more often.

use oclc_interface::Processor;
use oclc_ir::{FuncId, Module};
use oclc_opt::{Runner, promote_slots};

use crate::{Request, cpu};

mod by_value;
mod flatten;
mod magnitudes;

/// From so many inlined statements on, a GPU's driver takes seconds.
const LARGE_FOR_GPU: u32 = 40_000;
/// On a CPU, compiling is then likely to take longer than running.
const LARGE_FOR_CPU: u32 = 2_000;

pub fn shrink(module: &mut Module, entry: FuncId, request: &Request) {
    let is_gpu = request.target.processor == Processor::Gpu;
    let large = if is_gpu { LARGE_FOR_GPU } else { LARGE_FOR_CPU };
    if !request.optimize || module.fully_inlined_size(entry) < large {
        return;
    }
    let order = module.callees_first(entry);
    by_value::pass_by_value(module, &order);
    for id in order {
        let mut runner = Runner::take(module, id);
        runner.run("promote_slots", promote_slots);
        runner.run("fold_size_tests", magnitudes::fold_size_tests);
        runner.run("flatten_branches", flatten::flatten_branches);
        runner.clean_up();
        if runner.run("hoist_from_arms", flatten::hoist_from_arms) {
            runner.clean_up();
        }
        if !is_gpu {
            runner.run("keep_loops", cpu::keep_loops);
        }
    }
}
