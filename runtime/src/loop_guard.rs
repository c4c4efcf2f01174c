//! Detects loops that the driver cut short.
//!
//! The lavapipe of Mesa 22.3 gives each invocation one budget of 65,535 iterations for all its
//! loops. Once that is spent, the current loop ends and every later one runs its body once. So
//! each entry point is wrapped in one that ends with a short loop:
//!
//! ```text
//! original_entry_point();
//! uint trips = 0, wanted = report.wanted;   // In memory, so that the loop cannot be folded.
//! do trips++; while (trips < wanted);
//! if (trips != wanted) report.fault = 1;
//! ```

use rspirv::binary::Assemble;
use rspirv::dr::{self, Builder, Operand};
use rspirv::spirv::{Decoration, FunctionControl, Op, SelectionControl, Word};

use crate::snippets::{StorageArray, count_trips};

/// The report's words before a dispatch: the wanted trip count, and no fault.
///
/// Two trips would not do: Mesa rotates the loop, so that running its body once counts to two.
pub(crate) const CLEAN_REPORT: [u32; 2] = [8, 0];

/// Returns the guarded module and the binding of its report, or nothing if it has no loop.
pub(crate) fn add(module: dr::Module) -> Option<(Vec<u32>, u32)> {
    if !module.all_inst_iter().any(|instruction| instruction.class.opcode == Op::LoopMerge) {
        return None;
    }
    let binding = free_binding(&module);
    let version = module.header.as_ref()?.version();
    let mut builder = Builder::new_from_module(module);
    let uint = builder.type_int(32, 0);
    let report = StorageArray::declare(&mut builder, binding, uint, 4);

    for index in 0..builder.module_ref().entry_points.len() {
        let original = builder.module_ref().entry_points[index].operands[1].unwrap_id_ref();
        let wrapper = wrap(&mut builder, original, &report).expect("the blocks are well formed");

        let module = builder.module_mut();
        let operands = &mut module.entry_points[index].operands;
        operands[1] = Operand::IdRef(wrapper);
        if version >= (1, 4) {
            operands.push(Operand::IdRef(report.variable));
        }
        for mode in &mut module.execution_modes {
            if mode.operands[0] == Operand::IdRef(original) {
                mode.operands[0] = Operand::IdRef(wrapper);
            }
        }
    }
    Some((builder.module().assemble(), binding))
}

fn free_binding(module: &dr::Module) -> u32 {
    let after = module.annotations.iter().filter_map(|annotation| match annotation.operands[..] {
        [_, Operand::Decoration(Decoration::Binding), Operand::LiteralBit32(binding)] => {
            Some(binding.saturating_add(1))
        }
        _ => None,
    });
    after.max().unwrap_or(0)
}

fn wrap(b: &mut Builder, original: Word, report: &StorageArray) -> Result<Word, dr::Error> {
    let (void, boolean, uint) = (b.type_void(), b.type_bool(), b.type_int(32, 0));
    let (zero, one) = (b.constant_bit32(uint, 0), b.constant_bit32(uint, 1));
    let signature = b.type_function(void, []);
    let wrapper = b.begin_function(void, None, FunctionControl::NONE, signature)?;
    let entry = b.begin_block(None)?;
    b.function_call(void, None, original, [])?;
    let wanted = report.load(b, zero)?;
    let trips = count_trips(b, entry, wanted)?;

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
