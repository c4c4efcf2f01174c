//! Takes one kernel from the front end's IR to what the emitter accepts.
//!
//! Each kernel is compiled alone, with its own copies of the functions that it calls, because
//! those come to refer to its buffers and its argument block.

use oclc_interface::{Addressing, CheckTables, Feature, KernelLayout, LaunchFacts, Target};
use oclc_ir::{FuncId, Kernel, Module};
use oclc_opt::{Level, Runner, narrow_integers, specialize_calls};

use crate::cpu::Growth;
use crate::direct_reads::{self, read_directly};
use crate::images::lower_images;
use crate::inputs::{Inputs, lower_queries};
use crate::layout::{self, ValueOffsets};
use crate::legalise::supply_features;
use crate::memory::Memory;
use crate::nesting::{check_nesting, suit_depth_to_driver};
use crate::refine::{DEFAULT_UNROLL, lighten_loops, widen_accesses};
use crate::regroup::regroup;
use crate::resume::{self, Context};
use crate::shrink::shrink;
use crate::system::{VariableOffsets, lower_system_buffers, with_system_buffers};
use crate::{
    Request, Unsupported, check, cpu, division, entry, exits, facts, pointers, schedule,
    workarounds,
};

const MAX_VARIABLE_BYTES: u32 = 1 << 30;

/// One kernel's code. The last function is its entry point, and reaches all the others.
struct Optimized {
    module: Module,
    inputs: Inputs,
    offsets: ValueOffsets,
    checks: Option<CheckTables>,
}

/// One kernel's code without pointers, multi-level exits or anything else that Vulkan lacks.
pub struct Legal {
    /// The first function is the entry point.
    pub module: Module,
    pub inputs: Inputs,
    pub memory: Memory,
    pub layout: KernelLayout,
    pub local_size: Option<[u32; 3]>,
    pub needs_deep_branches: bool,
}

pub fn compile(
    program: &Module,
    variables: &VariableOffsets,
    kernel: &Kernel,
    request: &Request,
) -> Result<Legal, Unsupported> {
    let attempt = |request: &Request, growth| {
        legalize(optimize(program, variables, kernel, request, growth)?, variables, kernel, request)
    };
    let grown = attempt(request, Growth::Free)?;
    if !cpu::compiles_slowly(&grown.module, request) {
        return Ok(grown);
    }
    let facts = LaunchFacts { schedule: None, ..request.facts.clone() };
    let lean = attempt(&Request { facts: &facts, ..*request }, Growth::Withheld)?;
    Ok(if cpu::compiles_much_faster(&lean.module, &grown.module) { lean } else { grown })
}

fn optimize(
    program: &Module,
    variables: &VariableOffsets,
    kernel: &Kernel,
    request: &Request,
    growth: Growth,
) -> Result<Optimized, Unsupported> {
    let mut module = entry::extract(program, kernel.function);
    let entry = last_function(&module);
    let mut inputs = Inputs::default();
    if variables.size_bytes() > MAX_VARIABLE_BYTES {
        let message = "the program's variables take more than 1 GiB".to_owned();
        return Err(Unsupported { location: module.functions[entry].location, message });
    }
    let offsets = ValueOffsets::of(&kernel.signature);
    entry::make_entry_point(&mut module.functions[entry], kernel, &offsets, &mut inputs, request);
    // Before any pass that may assume that the kernel has no faults.
    let checked = check::add_checks(&mut module, program, kernel, &mut inputs, request);
    let entry = last_function(&module);

    if request.facts.regrouped {
        regroup(&mut module, entry, &mut inputs);
    }
    // First, so that the optimiser sees the launch's constants and the ranges of the ids.
    for func in module.functions.values_mut() {
        lower_queries(func, &mut inputs, request, kernel);
        lower_system_buffers(func, variables, &kernel.signature);
    }
    entry::copy_globals(&mut module, checked.as_ref().map_or(program, |it| &it.program));

    // Before inlining, which should see image functions with the other formats folded away.
    specialize_calls(&mut module, entry, |func| {
        lower_images(func, &mut inputs, request, &kernel.signature);
    });
    let mut level = level(request);
    oclc_opt::optimize(&mut module, entry, level);
    if growth == Growth::Withheld {
        module.functions.values_mut().for_each(cpu::keep_loops);
    }
    if facts::has_facts(request, &inputs) {
        for id in module.callees_first(entry) {
            facts::apply_facts(&mut module.functions[id], &inputs, request, kernel);
        }
        level = if request.optimize { Level::Specialized } else { Level::Minimal };
        oclc_opt::optimize(&mut module, entry, level);
    }
    let checks = checked.map(|checked| checked.tables);
    if checks.is_some() && request.optimize {
        check::remove_needless(&mut module, entry, level);
    }
    shrink(&mut module, entry, request);
    let module = entry::prune(module, entry);
    // Gotos have become constructs, and lowering their exits takes time that grows with the depth.
    module.functions.values().try_for_each(check_nesting)?;
    Ok(Optimized { module, inputs, offsets, checks })
}

fn legalize(
    optimized: Optimized,
    variables: &VariableOffsets,
    kernel: &Kernel,
    request: &Request,
) -> Result<Legal, Unsupported> {
    let Optimized { mut module, mut inputs, offsets, checks } = optimized;
    // After inlining and promotion, when most pointers are plainly one object plus an offset.
    let entry = last_function(&module);
    let signature = with_system_buffers(&kernel.signature, variables);
    let mut memory = pointers::lower(&mut module, entry, &signature, &mut inputs, request)?;

    for_each_function(&mut module, |runner| lower_arithmetic(runner, request));
    let dispatch = schedule::apply(&mut module, &mut memory, &mut inputs, kernel, request);
    // A schedule has done this for the entry point.
    for id in module.functions.keys().skip(dispatch.iter().len()).filter(|_| request.optimize) {
        let may_widen = request.facts.schedule.is_some();
        widen_accesses(&mut Runner::take(&mut module, id), &mut memory, DEFAULT_UNROLL, may_widen);
    }
    let local_size = dispatch.as_ref().map(|d| d.group_size).or(request.local_size(kernel));
    cpu::speed_up(&mut module, &mut memory, &mut inputs, local_size, kernel, request);
    // It counts the loops, so nothing after it may add one.
    let context = Context { request, kernel, memory: &mut memory, inputs: &mut inputs, local_size };
    let loops = resume::apply(&mut module, context);
    // After the optimiser, which would find new constants to hide.
    for_each_function(&mut module, |runner| suit_driver(runner, &mut memory, &mut inputs, request));
    let needs_deep_branches = suit_depth_to_driver(&mut module, request.target)?;
    supply_features(&mut module, &mut memory, request.target)?;
    lower_exits(&mut module, &mut inputs, request.target)?;

    let layout = layout::describe(&module, kernel, &offsets, &inputs, &memory, request);
    let layout = KernelLayout { dispatch, loops, checks, ..layout };
    Ok(Legal { module, inputs, memory, layout, local_size, needs_deep_branches })
}

fn lower_arithmetic(runner: &mut Runner, request: &Request) {
    runner.clean_up();
    // Now that an access reads only the low half of its offset.
    if runner.run("narrow_integers", narrow_integers) {
        runner.clean_up();
    }
    if runner.run("guard_divisions", division::guard_divisions) {
        runner.clean_up();
    }
    if request.optimize {
        lighten_loops(runner);
    }
}

fn suit_driver(runner: &mut Runner, memory: &mut Memory, inputs: &mut Inputs, request: &Request) {
    let target = request.target;
    if request.optimize
        && direct_reads::pays_on(target)
        && runner.run("read_directly", |func| read_directly(func, memory, inputs))
    {
        runner.clean_up();
    }
    runner.run("hide_opaque_constants", |func| facts::hide_opaque_constants(func, inputs));
    runner.run("clamp_far_indices", workarounds::clamp_far_indices);
    runner.run("hide_long_extremes", |func| workarounds::hide_long_extremes(func, inputs));
    if target.addressing == Addressing::Addresses {
        runner.run("hide_float_bits", |func| workarounds::hide_float_bits(func, inputs));
    }
    if !target.has(Feature::ExactZeroOperands) {
        runner.run("hide_zeros", |func| workarounds::hide_zeros(func, inputs));
    }
    if target.addressing == Addressing::Addresses
        && !target.has(Feature::SkipsUntakenLoads)
        && target.has(Feature::Subgroups)
    {
        runner.run("hide_addresses", |func| workarounds::hide_uniform_addresses(func, inputs));
    }
}

fn lower_exits(
    module: &mut Module,
    inputs: &mut Inputs,
    target: &Target,
) -> Result<(), Unsupported> {
    let mut count = 0;
    for_each_function(module, |runner| {
        runner.run("lower_exits", exits::lower_exits);
        if !target.has(Feature::KeepsLoopValues) {
            runner
                .run("add_exits", |func| workarounds::add_untaken_exits(func, inputs, &mut count));
        }
    });
    module.functions.values().try_for_each(check_nesting)
}

fn for_each_function(module: &mut Module, mut passes: impl FnMut(&mut Runner)) {
    for id in module.functions.keys() {
        passes(&mut Runner::take(module, id));
    }
}

fn level(request: &Request) -> Level {
    if request.optimize { Level::Full } else { Level::Minimal }
}

fn last_function(module: &Module) -> FuncId {
    module.functions.keys().next_back().expect("a kernel has a function")
}
