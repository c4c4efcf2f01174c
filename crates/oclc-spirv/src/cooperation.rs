//! How much a kernel's work-items rely on which others run beside them.

use oclc_interface::ParameterKind;
use oclc_ir::*;

use crate::with_stack;

/// From the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cooperation {
    None,
    /// Only by relaxed atomic arithmetic, as for a count. A lock can be built even from that.
    Counters,
    /// They need the groups that the host asked for.
    Groups,
}

impl Cooperation {
    /// Takes the front end's IR.
    pub fn of(program: &Module, kernel: &Kernel) -> Cooperation {
        let signature = &kernel.signature;
        if signature.required_local_size.is_some()
            || signature.parameters.iter().any(|it| it.kind == ParameterKind::Local)
        {
            return Cooperation::Groups;
        }
        let of_function = |id| Cooperation::of_function(program, &program.functions[id]);
        let most = with_stack(|| {
            program.callees_first(kernel.function).into_iter().map(of_function).max()
        });
        most.expect("a kernel has a function")
    }

    fn of_function(program: &Module, func: &Function) -> Cooperation {
        use Query::*;

        let is_local = |value| match func.as_leaf(value) {
            Some(Leaf::Global(id)) => program.globals[id].space == Space::Local,
            _ => false,
        };
        let needs_group = |value| match func.def(value) {
            Some((
                Op::Query(MaxSubGroupSize | SubGroupCount | SubGroupId | SubGroupLocalId),
                _,
            ))
            | Some((Op::Barrier(_), _)) => true,
            Some((Op::Load(_) | Op::Store(_), &[pointer, ..]))
                if func.ty(pointer).space() == Space::Private =>
            {
                false
            }
            _ => may_wait_for_others(func, value),
        };
        if func.values.keys().any(|value| is_local(value) || needs_group(value)) {
            Cooperation::Groups
        } else if func.has_inst(|op| matches!(op, Op::Atomic(_))) {
            Cooperation::Counters
        } else {
            Cooperation::None
        }
    }
}

/// Whether a value is a sign of work-items that wait for each other, other than at a barrier.
pub fn may_wait_for_others(func: &Function, value: Value) -> bool {
    let Some((op, args)) = func.def(value) else { return false };
    match op {
        Op::Load(access) | Op::Store(access) => access.volatile,
        Op::Atomic(Atomic { op, order, .. }) => {
            use AtomicOp::*;
            // OpenCL 1.2 has no atomic load, so programs add zero.
            let only_reads = || {
                matches!(op, Add | Sub | Or | Xor | UMax) && func.as_constant(args[1]) == Some(0)
            };
            order != Order::Relaxed
                || matches!(op, Load | Store | Exchange | CompareExchange)
                || only_reads()
        }
        _ => matches!(op, Op::Fence(..) | Op::Subgroup(_) | Op::SubgroupBarrier(_)),
    }
}
