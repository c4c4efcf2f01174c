//! Reading and writing images. One library definition serves every shape.

use oclc_ir::{self as ir, Values};

use super::{Argument, lanes, one};
use crate::lower::Lowering;
use crate::tree::FunctionId;
use crate::types::Type;

/// Turns `(image, [sampler], coordinates, [color])` into the definition's arguments: the shape
/// follows the image, and there are four coordinates.
pub fn call(lowering: &mut Lowering, function: FunctionId, given: &[Argument], ty: Type) -> Values {
    let Type::Image(image) = given[0].ty else { panic!("the image comes first") };
    let b = &mut lowering.builder;
    let mut arguments = given.to_vec();
    let coordinates = &mut arguments[if given[1].ty == Type::Sampler { 2 } else { 1 }];
    let zero = b.func.constant(b.func.ty(coordinates.value()), 0);
    coordinates.lanes.resize(4, zero);

    let shape = b.constant(ir::Type::I32, image.shape as u64);
    arguments.insert(1, Argument { ty: Type::UINT, lanes: one(shape) });
    lanes::call_whole(lowering, function, &arguments, ty)
}
