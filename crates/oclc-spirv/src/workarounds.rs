//! Hides values from drivers that would go wrong if they knew them. These passes must run after the
//! simplifier.

use oclc_ir::*;
use oclc_opt::analysis::Guard;
use oclc_opt::edit::{operands, replace_insts};
use spirv::BuiltIn;

use crate::inputs::{Input, Inputs};

/// Clamps the indices of private arrays that have a huge constant among their terms.
///
/// NVIDIA's driver keeps small arrays in registers. It takes that constant out of the index and
/// scales it to bytes, where it overflows, so that the index then matches no register.
pub fn clamp_far_indices(func: &mut Function) {
    const MAX_INDEX: u64 = (1 << 30) - 1;
    let far_index = |func: &Function, element: Value| match func.def(element)? {
        (Op::Element(_), &[index]) if func.ty(element).space() == Space::Private => {
            has_huge_term(func, index, 4).then_some(index)
        }
        _ => None,
    };
    let mut found = false;
    func.body.for_each_inst(|value| found |= far_index(func, value).is_some());
    if found {
        replace_insts(func, |b, value| {
            let index = far_index(b, value)?;
            b.inst_mut(value).args[0] = b.binary_constant(Op::UMin, index, MAX_INDEX);
            None
        });
    }
}

fn has_huge_term(func: &Function, sum: Value, depth: u32) -> bool {
    match func.def(sum) {
        Some((Op::Add | Op::Sub, terms)) if depth > 0 => terms.iter().any(|&term| {
            let is_huge = |bits| (bits as i32).unsigned_abs() >= 1 << 26;
            func.as_constant(term).map_or_else(|| has_huge_term(func, term, depth - 1), is_huge)
        }),
        _ => false,
    }
}

/// Makes the addresses of loads seem to differ between invocations.
///
/// The lavapipe of Mesa 26 loads from a uniform address even when no invocation is active, so
/// `if (p) x = *p;` kills the process.
pub fn hide_uniform_addresses(func: &mut Function, inputs: &mut Inputs) {
    replace_insts(func, |b, value| {
        if let Some((Op::Element(_), &[address])) = b.def(value)
            && b.ty(address) == Type::I64
        {
            let zero = hidden_zero(b, inputs, Input::Subgroup(BuiltIn::SubgroupLocalInvocationId));
            let zero = b.resize(zero, Type::I64, false);
            b.inst_mut(value).args[0] = b.binary(Op::Add, address, zero);
        }
        None
    });
}

/// Makes the addresses of 64-bit atomic minima and maxima seem to differ between invocations, if
/// their results are used.
///
/// The RADV of Mesa 22.3 combines a sub-group's atomics on one address, and then has no instruction
/// for working out each invocation's result.
pub fn hide_long_extremes(func: &mut Function, inputs: &mut Inputs) {
    let is_extreme = |op| {
        use AtomicOp::*;
        matches!(op, Op::Atomic(Atomic { op: SMin | SMax | UMin | UMax, .. }))
    };
    if !func.has_inst(is_extreme) {
        return;
    }
    let mut pointers = Vec::new();
    let mut note_uses = |used: &[Value]| {
        let long = used.iter().filter(|&&value| func.ty(value) == Type::I64);
        let extremes = long.filter_map(|&value| func.def(value).filter(|def| is_extreme(def.0)));
        pointers.extend(extremes.map(|(_, args)| args[0]));
    };
    func.body.for_each_stmt(&mut |stmt| note_uses(operands(func, stmt)));
    func.body.for_each_region(&mut |region| note_uses(&region.exit.args));
    replace_insts(func, |b, value| {
        // The driver folds an id whose dimension has one invocation.
        for dimension in (0..3).filter(|_| pointers.contains(&value)) {
            let index = b.inst(value).args[0];
            let zero =
                hidden_zero(b, inputs, Input::BuiltIn(BuiltIn::LocalInvocationId, dimension));
            let zero = b.resize(zero, b.ty(index), false);
            b.inst_mut(value).args[0] = b.binary(Op::Add, index, zero);
        }
        None
    });
}

/// Passes the operands of integer atomics through an integer instruction.
///
/// On a device address, the lavapipe of Mesa 22.3 takes the bits of a float for a float, which LLVM
/// answers by ending the process.
pub fn hide_float_bits(func: &mut Function, inputs: &mut Inputs) {
    replace_insts(func, |b, value| {
        let Inst { op: Op::Atomic(_), mut args } = b.inst(value).clone() else { return None };
        for operand in &mut args[1..] {
            if !b.ty(*operand).is_float() && b.as_constant(*operand).is_none() {
                let zero = hidden_zero(b, inputs, Input::BuiltIn(BuiltIn::WorkgroupId, 2));
                let zero = b.resize(zero, b.ty(*operand), false);
                *operand = b.binary(Op::Xor, *operand, zero);
            }
        }
        b.inst_mut(value).args = args;
        None
    });
}

/// Starts loops with an exit that is never taken, so that their results come from real phis.
///
/// The lavapipe of Mesa 22.3 goes on computing a loop's values for lanes that have left it. Only
/// phis are safe, so only a loop that starts by testing one can stay as it is.
/// Each loop of a kernel gets a test of its own, counted in `count`. The driver would drop one that
/// an enclosing loop has passed already.
/// Requires: exits lowered.
pub fn add_untaken_exits(func: &mut Function, inputs: &mut Inputs, count: &mut u32) {
    Builder::rewrite(func, |b, mut body| {
        body.for_each_region_mut(&mut |region| {
            for stmt in &mut region.stmts {
                if let Stmt::Construct(construct) = stmt
                    && construct.kind.is_loop()
                    && !starts_with_test(b, construct)
                {
                    *count += 1;
                    add_untaken_exit(b, inputs, construct, *count);
                }
            }
        });
        body
    });
}

fn starts_with_test(func: &Function, construct: &Construct) -> bool {
    let is_bare = |(index, guard): (usize, Guard)| {
        index == 1
            && construct.arms[0].stmts[0].results() == [guard.condition]
            && guard.leaving_arm.stmts.is_empty()
            && !guard.leaving_arm.exit.args.contains(&guard.condition)
    };
    Guard::first_of(func, construct).is_some_and(is_bare)
}

fn add_untaken_exit(b: &mut Builder, inputs: &mut Inputs, construct: &mut Construct, number: u32) {
    b.begin_region();
    let id = inputs.read(b, Input::BuiltIn(BuiltIn::WorkgroupId, 2), Type::I32);
    let never = b.binary_constant(Op::Eq, id, (u32::MAX - number).into());
    let results: Values =
        construct.results.iter().map(|&r| b.func.constant(b.func.ty(r), 0)).collect();
    b.when(never, |b| b.exit(Target::Break(construct.label), &results));
    construct.arms[0].stmts.splice(0..0, b.end_region(Target::Unreachable, &[]).stmts);
}

/// Lavapipe folds `x * 0.0` to zero and `x + 0.0` to `x` whatever the float controls say, which is
/// wrong for infinity, NaN and negative zero.
pub fn hide_zeros(func: &mut Function, inputs: &mut Inputs) {
    let mut found = false;
    func.body.for_each_inst(|value| found |= has_zero_operand(func, value));
    if !found {
        return;
    }
    replace_insts(func, |b, value| {
        if has_zero_operand(b, value) {
            let mut args = b.inst(value).args.clone();
            for arg in &mut args {
                if is_zero(b, *arg) {
                    *arg = hidden(b, inputs, *arg);
                }
            }
            b.inst_mut(value).args = args;
        }
        None
    });
}

fn has_zero_operand(func: &Function, value: Value) -> bool {
    let Inst { op, args } = func.inst(value);
    matches!(op, Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::Mad | Op::Fma)
        && args.iter().any(|&arg| is_zero(func, arg))
}

fn is_zero(func: &Function, value: Value) -> bool {
    let ty = func.ty(value);
    func.is_undefined(value) || func.as_constant(value).is_some_and(|b| ty.float_value(b) == 0.0)
}

fn hidden(b: &mut Builder, inputs: &mut Inputs, zero: Value) -> Value {
    let top_bit = hidden_zero(b, inputs, Input::BuiltIn(BuiltIn::WorkgroupId, 2));
    let positive = b.emit(Op::UToF, b.ty(zero), &[top_bit]);
    if b.as_constant(zero).unwrap_or(0) == 0 { positive } else { b.unary(Op::FNeg, positive) }
}

/// The top bit of an id.
fn hidden_zero(b: &mut Builder, inputs: &mut Inputs, id: Input) -> Value {
    let id = inputs.read(b, id, Type::I32);
    b.binary_constant(Op::LShr, id, 31)
}
