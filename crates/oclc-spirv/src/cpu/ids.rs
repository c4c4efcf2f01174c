//! Computes the ids from the sub-group and the lane.
//!
//! lavapipe divides by the work-group size for each lane and each id, as if that size could change.
//! This way the divisors are constants, and [`super::steps`] sees how neighbours' ids differ.

use oclc_ir::*;
use oclc_opt::edit::replace_insts;
use spirv::BuiltIn;

use super::LANES;
use crate::inputs::{Input, Inputs};

pub fn count_ids(func: &mut Function, inputs: &mut Inputs, local_size: [u32; 3]) {
    replace_insts(func, |b, value| {
        let Op::Input(id) = b.inst(value).op else { return None };
        match inputs.get(id) {
            Input::BuiltIn(BuiltIn::LocalInvocationId, d) => {
                Some(local_id(b, inputs, local_size, d))
            }
            Input::BuiltIn(BuiltIn::GlobalInvocationId, d) => {
                let group = inputs.read(b, Input::BuiltIn(BuiltIn::WorkgroupId, d), Type::I32);
                let first = b.binary_constant(Op::Mul, group, local_size[d as usize].into());
                let local = local_id(b, inputs, local_size, d);
                Some(b.binary(Op::Add, first, local))
            }
            _ => None,
        }
    });
}

/// The invocation's place in its sub-group. The driver knows it as a constant vector.
pub fn lane(b: &mut Builder, inputs: &mut Inputs) -> Value {
    inputs.read(b, Input::Subgroup(BuiltIn::SubgroupLocalInvocationId), Type::I32)
}

fn local_id(b: &mut Builder, inputs: &mut Inputs, local_size: [u32; 3], d: u32) -> Value {
    let product = |sizes: &[u32]| sizes.iter().copied().map(u64::from).product::<u64>();
    let subgroup = inputs.read(b, Input::Subgroup(BuiltIn::SubgroupId), Type::I32);
    let (first, lane) = (b.binary_constant(Op::Mul, subgroup, LANES.into()), lane(b, inputs));
    let index = b.binary(Op::Add, first, lane);
    let index = b.unary(Op::AtMost(product(&local_size).saturating_sub(1) as u32), index);
    let row = b.binary_constant(Op::UDiv, index, product(&local_size[..d as usize]));
    b.binary_constant(Op::URem, row, local_size[d as usize].into())
}
