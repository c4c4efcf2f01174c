//! What is done differently for a driver that runs kernels on the CPU.
//!
//! Such a driver runs each sub-group in the lanes of a vector register. It makes each access a
//! gather or a scatter, which costs as much as twenty other instructions, so most of the work here
//! is to make them fewer.

use oclc_interface::{Addressing, Feature, Processor};
use oclc_ir::{FuncId, Function, Kernel, Kind, Module, Stmt, Unroll};
use oclc_opt::{Runner, hoist_invariants};

use crate::Request;
use crate::inputs::Inputs;
use crate::memory::Memory;

mod control;
mod conversions;
mod cost;
mod growth;
mod ids;
mod pairs;
mod rows;
mod steps;

pub use cost::{access_instructions, start_instructions};
pub use growth::{Growth, compiles_much_faster, compiles_slowly};

/// The invocations of a sub-group on [`Processor::EightLaneCpu`].
const LANES: u32 = 8;

/// Requires: pointers lowered, and accesses joined. `local_size` is that of the entry point.
pub fn speed_up(
    module: &mut Module,
    memory: &mut Memory,
    inputs: &mut Inputs,
    local_size: Option<[u32; 3]>,
    kernel: &Kernel,
    request: &Request,
) {
    let target = request.target;
    if target.processor == Processor::Gpu || !request.optimize || !target.has(Feature::Int64) {
        return;
    }
    let has_eight_lanes = target.processor == Processor::EightLaneCpu;
    for id in module.functions.keys().collect::<Vec<_>>() {
        let mut runner = Runner::take(module, id);
        if has_eight_lanes {
            runner.run("convert_as_signed", conversions::convert_as_signed);
        }
        if runner.run("pair_words", |func| pairs::pair_words(func, memory)) {
            runner.clean_up();
        }
    }
    let Some(local_size) = local_size.filter(|_| has_eight_lanes) else { return };
    let mut runner = Runner::take(module, FuncId::default());
    runner.run("count_ids", |func| ids::count_ids(func, inputs, local_size));
    runner.clean_up();
    if target.addressing == Addressing::Descriptors {
        let parameters = kernel.signature.parameters.len() as u32;
        runner.run("load_rows", |func| rows::load_rows(func, memory, inputs, parameters));
        runner.clean_up();
        runner.run("hoist_invariants", hoist_invariants);
    }
    runner.run("steer_control", |func| control::steer_control(func, inputs));
}

/// Stops further unrolling. Mesa 22.3 takes time in the square of the accesses to a private array.
pub fn keep_loops(func: &mut Function) {
    func.body.for_each_region_mut(&mut |region| {
        for stmt in &mut region.stmts {
            if let Stmt::Construct(construct) = stmt
                && let Kind::Loop { unroll, .. } = &mut construct.kind
            {
                *unroll = Unroll::Never;
            }
        }
    });
}
