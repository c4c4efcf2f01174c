//! Inlines the functions in which an invocation may stop, or that need to know its group. The
//! driver inlines every function anyway.

use cranelift_entity::SecondaryMap;
use oclc_ir::*;

use super::passes::Passes;
use super::progress::is_group_dependent;
use super::stops::MAX_INNER_PASSES;
use crate::inputs::Inputs;

/// Far more statements than the driver can compile.
const MAX_SIZE: usize = 1_000_000;

/// A copy of the entry point with those functions inlined, unless it would be too large.
pub fn gather(module: &Module, passes: &Passes, inputs: &Inputs) -> Option<Function> {
    // The size of each function that is to be inlined, after its own callees have been.
    let mut sizes = SecondaryMap::<FuncId, usize>::new();
    for id in module.callees_first(FuncId::default()) {
        let func = &module.functions[id];
        let mut added = 0usize;
        func.body.for_each_call(|call| added = added.saturating_add(sizes[call.callee]));
        let concerns_group = func.has_inst(|op| match op {
            Op::Input(id) => is_group_dependent(inputs.get(id)),
            op => matches!(op, Op::Barrier(_)),
        });
        if added > 0 || concerns_group || passes.of_function(id) > MAX_INNER_PASSES {
            sizes[id] = added.saturating_add(func.body.size());
        }
    }
    if sizes[FuncId::default()] > MAX_SIZE {
        return None;
    }
    let mut func = module.functions[FuncId::default()].clone();
    let mut body = std::mem::take(&mut func.body);
    inline_in(&mut func, &mut body, module, &sizes);
    func.body = body;
    Some(func)
}

fn inline_in(
    func: &mut Function,
    region: &mut Region,
    module: &Module,
    sizes: &SecondaryMap<FuncId, usize>,
) {
    for stmt in &mut region.stmts {
        if let Stmt::Call(call) = stmt
            && sizes[call.callee] > 0
        {
            *stmt = oclc_opt::inlined(func, call, &module.functions[call.callee]).into();
        }
        stmt.arms_mut().iter_mut().for_each(|arm| inline_in(func, arm, module, sizes));
    }
}
