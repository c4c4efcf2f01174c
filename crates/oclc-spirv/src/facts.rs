//! Puts a launch's integer arguments and sizes into an optimised kernel.
//!
//! A kernel must give the same bits whatever is known about its launch. But a compiler that folds
//! `1 / sqrt(n)` rounds differently from the device. So the kernel is first optimised without these
//! facts, and each approximate operation that is left then gets an [`Op::Opaque`] operand.

use oclc_interface::{Feature, ImageField, Implicit};
use oclc_ir::*;
use oclc_opt::edit::replace_insts;
use spirv::BuiltIn;
use strum::IntoEnumIterator;

use crate::Request;
use crate::inputs::{Input, Inputs};

/// Whether [`apply_facts`] has anything to do.
pub fn has_facts(request: &Request, inputs: &Inputs) -> bool {
    request.global_size().is_some()
        || !request.facts.image_sizes.is_empty()
        || inputs.iter().any(|input| matches!(input, Input::Known(_)))
}

pub fn apply_facts(func: &mut Function, inputs: &Inputs, request: &Request, kernel: &Kernel) {
    let global_size = request.global_size();
    // The last group of a regrouped range has invocations to spare.
    let ids_in_range = global_size.filter(|_| !request.facts.regrouped);
    let group_count = ids_in_range.zip(request.local_size(kernel)).map(|(global, local)| {
        std::array::from_fn::<_, 3, _>(|d| global[d].div_ceil(local[d].max(1)))
    });
    replace_insts(func, |b, value| {
        let (op, ty) = (b.inst(value).op, b.ty(value));
        let Op::Input(id) = op else {
            let index = approximate_operand(op, ty, request)?;
            let operand = b.inst(value).args[index];
            if b.as_leaf(operand).is_none() {
                b.inst_mut(value).args[index] = b.unary(Op::Opaque, operand);
            }
            return None;
        };
        let mut below = |count: u32| {
            let id = b.emit(op, ty, &[]);
            Some(b.unary(Op::AtMost(count.saturating_sub(1)), id))
        };
        let bits = match inputs.get(id) {
            Input::Known(bits) => bits,
            Input::Implicit(Implicit::Image(index, field)) => {
                let position = ImageField::iter().skip(1).position(|size| size == field)?;
                request.facts.image_sizes.get(&index)?[position].into()
            }
            Input::Implicit(Implicit::GlobalSize(d)) => global_size?[d as usize].into(),
            Input::Implicit(Implicit::GroupCount(d)) => group_count?[d as usize].into(),
            Input::BuiltIn(BuiltIn::GlobalInvocationId, d) => {
                return below(ids_in_range?[d as usize]);
            }
            Input::BuiltIn(BuiltIn::WorkgroupId, d) => return below(group_count?[d as usize]),
            _ => return None,
        };
        Some(b.constant(ty, bits))
    });
}

/// The operand without which an operation cannot be folded, if folding could change its result.
fn approximate_operand(op: Op, ty: Type, request: &Request) -> Option<usize> {
    let is_double = ty == Type::F64;
    let fused = if is_double { Feature::FusedFma64 } else { Feature::FusedFma32 };
    match op {
        Op::FDiv | Op::Sqrt if is_double && request.target.has(Feature::ExactDivideSqrt64) => None,
        Op::FDiv => Some(1),
        Op::Sqrt | Op::InverseSqrt | Op::Sin | Op::Cos | Op::Exp2 | Op::Log2 => Some(0),
        Op::Mad if !request.target.has(fused) => Some(0),
        _ => None,
    }
}

/// Makes the opaque operands that have become constants depend on the argument block.
pub fn hide_opaque_constants(func: &mut Function, inputs: &mut Inputs) {
    if !func.has_inst(|op| op == Op::Opaque) {
        return;
    }
    replace_insts(func, |b, value| {
        let (Op::Opaque, &[operand]) = b.def(value)? else { return None };
        let (ty, bits) = (b.ty(operand), b.as_constant(operand)?);
        let work_dim = inputs.read(b, Input::Implicit(Implicit::WorkDim), Type::I32);
        let zero = b.binary_constant(Op::LShr, work_dim, 2);
        let zero = b.resize(zero, Type::int_of_size(ty.size_bytes()), false);
        let hidden = b.binary_constant(Op::Xor, zero, bits);
        Some(b.reinterpret(hidden, ty))
    });
}
