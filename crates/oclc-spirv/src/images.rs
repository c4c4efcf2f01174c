//! Replaces the questions about an image with the kernel's arguments.
//!
//! An image is the index of its parameter. That is a constant once functions are specialised, and
//! otherwise each image parameter is tried in turn.

use oclc_interface::{ImageField, Implicit, ParameterKind, Signature};
use oclc_ir::*;
use oclc_opt::edit::replace_insts;

use crate::Request;
use crate::entry::is_distinct;
use crate::inputs::{Input, Inputs};

/// No field but the format exceeds this.
const MAX_PIXELS: u32 = i32::MAX as u32;

pub fn lower_images(
    func: &mut Function,
    inputs: &mut Inputs,
    request: &Request,
    signature: &Signature,
) {
    let asks = |op| matches!(op, Op::Pixels | Op::Image(_));
    if !func.has_inst(asks) {
        return;
    }
    replace_insts(func, |b, value| {
        let (op, &[image]) = b.def(value).filter(|&(op, _)| asks(op))? else { return None };
        let (ty, known) = (b.ty(value), b.as_constant(image));
        let mut result = None;
        for (index, parameter) in (0u32..).zip(&signature.parameters) {
            if parameter.kind != ParameterKind::Image
                || known.is_some_and(|i| i != u64::from(index))
            {
                continue;
            }
            let answer = match op {
                Op::Image(field) => read_field(b, inputs, request, index, field),
                _ => {
                    let distinct = is_distinct(parameter, request);
                    b.emit(Op::Argument { index, distinct }, ty, &[])
                }
            };
            result = Some(result.map_or(answer, |earlier| {
                let is_chosen = b.binary_constant(Op::Eq, image, index.into());
                b.select(is_chosen, answer, earlier)
            }));
        }
        Some(result.unwrap_or_else(|| b.undefined(ty)))
    });
}

fn read_field(
    b: &mut Builder,
    inputs: &mut Inputs,
    request: &Request,
    index: u32,
    field: ImageField,
) -> Value {
    if let (ImageField::Format, Some(&format)) = (field, request.facts.arguments.get(&index)) {
        return b.constant(Type::I32, format);
    }
    let value = inputs.read(b, Input::Implicit(Implicit::Image(index, field)), Type::I32);
    if field == ImageField::Format { value } else { b.unary(Op::AtMost(MAX_PIXELS), value) }
}
