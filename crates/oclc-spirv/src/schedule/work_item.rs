//! Decides whether a kernel's work-items can be dealt out anew, and makes its ids parameters.

use oclc_ir::*;
use oclc_opt::Runner;
use oclc_opt::edit::replace_insts;
use spirv::BuiltIn;

use super::Sizes;
use super::counters::Counters;
use crate::cooperation::may_wait_for_others;
use crate::inputs::{Input, Inputs};
use crate::memory::{Memory, Storage};

pub struct WorkItem {
    /// Its parameters are the local ids if work-items cooperate, and otherwise the global ids.
    pub func: Function,
    pub cooperates: bool,
    /// It has no private memory that merged work-items would share.
    pub can_merge: bool,
    /// The histogram whose additions `func` makes in local memory.
    pub counters: Option<Counters>,
}

impl WorkItem {
    pub fn of(
        module: &mut Module,
        memory: &Memory,
        inputs: &mut Inputs,
        sizes: Sizes,
    ) -> Option<WorkItem> {
        let entry = &module.functions[FuncId::default()];
        let callees = || module.functions.values().skip(1);
        let anywhere =
            |wanted: &dyn Fn(Op) -> bool| module.functions.values().any(|f| f.has_inst(wanted));
        let needs_group = |op| match op {
            Op::Input(id) => matches!(inputs.get(id), Input::BuiltIn(..)),
            op => matches!(op, Op::Barrier(_)),
        };
        let sees_subgroup =
            |op| matches!(op, Op::Input(id) if matches!(inputs.get(id), Input::Subgroup(_)));
        let count: u128 = sizes.global.iter().map(|&size| u128::from(size)).product();
        let is_uniform = (0..3).all(|d| sizes.global[d].checked_rem(sizes.local[d]) == Some(0));
        let may_wait = |func: &Function| {
            func.body.has_stmt(|it| matches!(it, Stmt::Inst(it) if may_wait_for_others(func, *it)))
        };
        // Programs choose groups of one to keep apart work-items that take a lock.
        let may_lock = |op| sizes.local == [1; 3] && matches!(op, Op::Atomic(_));
        if module.functions.values().any(may_wait)
            || anywhere(&|op| sees_subgroup(op) || may_lock(op))
            || callees().any(|callee| callee.has_inst(needs_group))
            || !(1..=i32::MAX as u128).contains(&count)
            || !is_uniform
        {
            return None;
        }

        let arena = |op| match op {
            Op::Element(array) => match memory.storage(array) {
                Storage::Arena(index) => Some(&memory.arenas[index]),
                _ => None,
            },
            _ => None,
        };
        let private = |op| arena(op).filter(|arena| arena.space == Space::Private);
        let cooperates = anywhere(&|op| {
            matches!(op, Op::Barrier(_)) || arena(op).is_some_and(|a| a.space == Space::Local)
        });
        let can_merge = !entry.has_inst(|op| private(op).is_some())
            && !anywhere(&|op| private(op).is_some_and(|arena| !arena.is_function_local));

        let func = with_id_params(entry.clone(), inputs, sizes, cooperates);
        let func = Runner::visit(module, func, |runner| runner.clean_up());
        Some(WorkItem { func, cooperates, can_merge, counters: None })
    }
}

fn with_id_params(mut func: Function, inputs: &mut Inputs, sizes: Sizes, local: bool) -> Function {
    let params = [(); 3].map(|()| func.new_param(Type::I32));
    replace_insts(&mut func, |b, value| {
        let Op::Input(id) = b.inst(value).op else { return None };
        let Input::BuiltIn(built_in, dimension) = inputs.get(id) else { return None };
        let d = dimension as usize;
        let (count, size) = (if local { sizes.local[d] } else { sizes.global[d] }, sizes.local[d]);
        let param = b.unary(Op::AtMost(count - 1), params[d]);
        Some(match (built_in, local) {
            (BuiltIn::GlobalInvocationId, false) | (BuiltIn::LocalInvocationId, true) => param,
            (BuiltIn::LocalInvocationId, false) => b.binary_constant(Op::URem, param, size.into()),
            (BuiltIn::WorkgroupId, false) => b.binary_constant(Op::UDiv, param, size.into()),
            (BuiltIn::GlobalInvocationId, true) => {
                let group =
                    inputs.read(b, Input::BuiltIn(BuiltIn::WorkgroupId, dimension), Type::I32);
                let group = b.unary(Op::AtMost(sizes.global[d] / size - 1), group);
                let first = b.binary_constant(Op::Mul, group, size.into());
                b.binary(Op::Add, first, param)
            }
            _ => return None,
        })
    });
    func
}
