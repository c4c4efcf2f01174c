//! Detects loops that the driver cut short.
//!
//! The lavapipe of Mesa 22.3 gives each vector of invocations one budget of 65,535 iterations for
//! all its loops. Once that is spent, the current loop ends and every later one runs its body once.
//! The compiler keeps most kernels within it (see [`Loops`]). The entry point of any other, such as
//! that of a module for all drivers, is wrapped in one that ends with a short loop:
//!
//! ```text
//! uint trips = 0, wanted = report.wanted;   // In memory, so that the loop cannot be folded.
//! if (wanted != 0) original_entry_point();
//! do trips++; while (trips < wanted);
//! if (trips != wanted) report.fault = 1;
//! ```
//!
//! The `if` is for the SIMD lanes that pad a work-group. They run too, read zeros from memory, and
//! could spend their neighbours' budget in a loop that never ends on zeros.

use oclc_interface::{Loops, Reflection};
use rspirv::dr::{self, Builder, Operand};
use rspirv::spirv::{BuiltIn, FunctionControl, Op, SelectionControl, Word};

use crate::snippets::{StorageArray, count_trips, declare_input};
use crate::{Error, Result, module};

/// The report's words before a dispatch: the wanted trip count, and no fault.
///
/// Two trips would not do: Mesa rotates the loop, so that running its body once counts to two.
pub(crate) const CLEAN_REPORT: [u32; 2] = [8, 0];

/// For other drivers, on which a kernel that skips barriers to stop could hang.
pub(crate) fn check_none_is_resumed(reflection: &Reflection) -> Result<()> {
    if reflection.kernels.iter().any(|kernel| matches!(kernel.loops, Some(Loops::Resumed(_)))) {
        let problem = "the module is resumable, which is only for the lavapipe of Mesa 22.3";
        return Err(Error::Unsupported(problem.into()));
    }
    Ok(())
}

/// Returns the guarded module, and the binding of its report unless no kernel needs one.
pub(crate) fn add(module: dr::Module, reflection: &Reflection) -> (dr::Module, Option<u32>) {
    let unlimited = reflection.kernels.iter().filter(|kernel| kernel.loops.is_none());
    let names: Vec<&str> = unlimited.map(|kernel| kernel.signature.name.as_str()).collect();
    let has_loop = || module.all_inst_iter().any(|it| it.class.opcode == Op::LoopMerge);
    if names.is_empty() || !has_loop() {
        return (module, None);
    }
    let last_binding = reflection.kernels.iter().flat_map(module::bindings).max();
    let binding = last_binding.map_or(0, |last| last.saturating_add(1));
    let version = module.header.as_ref().map(dr::ModuleHeader::version);
    let mut builder = Builder::new_from_module(module);
    let uint = builder.type_int(32, 0);
    let report = StorageArray::declare(&mut builder, binding, uint, 4);
    let lane = declare_input(&mut builder, BuiltIn::LocalInvocationIndex, uint);

    for index in 0..builder.module_ref().entry_points.len() {
        let operands = &builder.module_ref().entry_points[index].operands;
        if !names.contains(&operands[2].unwrap_literal_string()) {
            continue;
        }
        let original = operands[1].unwrap_id_ref();
        let wrapper =
            wrap(&mut builder, original, &report, lane).expect("the blocks are well formed");

        let module = builder.module_mut();
        let operands = &mut module.entry_points[index].operands;
        operands[1] = Operand::IdRef(wrapper);
        operands.push(Operand::IdRef(lane));
        if version >= Some((1, 4)) {
            operands.push(Operand::IdRef(report.variable));
        }
        for mode in &mut module.execution_modes {
            if mode.operands[0] == Operand::IdRef(original) {
                mode.operands[0] = Operand::IdRef(wrapper);
            }
        }
    }
    (builder.module(), Some(binding))
}

fn wrap(
    b: &mut Builder,
    original: Word,
    report: &StorageArray,
    lane: Word,
) -> Result<Word, dr::Error> {
    let (void, boolean, uint) = (b.type_void(), b.type_bool(), b.type_int(32, 0));
    let (zero, one) = (b.constant_bit32(uint, 0), b.constant_bit32(uint, 1));
    let signature = b.type_function(void, []);
    let wrapper = b.begin_function(void, None, FunctionControl::NONE, signature)?;
    b.begin_block(None)?;
    // A zero that seems to differ between lanes, so that each lane loads for itself.
    let (lane, shift) = (b.load(uint, None, lane, None, [])?, b.constant_bit32(uint, 16));
    let index = b.shift_right_logical(uint, None, lane, shift)?;
    let wanted = report.load(b, index)?;

    let (run, ran) = (b.id(), b.id());
    let is_live = b.i_not_equal(boolean, None, wanted, zero)?;
    b.selection_merge(ran, SelectionControl::NONE)?;
    b.branch_conditional(is_live, run, ran, [])?;
    b.begin_block(Some(run))?;
    b.function_call(void, None, original, [])?;
    b.branch(ran)?;
    b.begin_block(Some(ran))?;
    let trips = count_trips(b, ran, wanted)?;

    let (fault, end) = (b.id(), b.id());
    let cut_short = b.i_not_equal(boolean, None, trips, wanted)?;
    b.selection_merge(end, SelectionControl::NONE)?;
    b.branch_conditional(cut_short, fault, end, [])?;
    b.begin_block(Some(fault))?;
    report.store(b, one, one)?;
    b.branch(end)?;
    b.begin_block(Some(end))?;
    b.ret()?;
    b.end_function()?;
    Ok(wrapper)
}
