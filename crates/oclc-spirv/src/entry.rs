//! Cuts one kernel out of a program and gives it an entry point.

use std::mem;

use indexmap::IndexSet;
use oclc_interface::{NumericType, Parameter, ParameterKind};
use oclc_ir::*;
use oclc_opt::edit::prepend;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::Request;
use crate::inputs::{Input, Inputs};
use crate::layout::ValueOffsets;

/// A module without globals, with `root` as its last function, after the functions that it reaches.
pub fn extract(program: &Module, root: FuncId) -> Module {
    gather(program.callees_first(root), |id| program.functions[id].clone())
}

/// The module without the functions that `root` does not reach, in the order of [`extract`].
pub fn prune(mut module: Module, root: FuncId) -> Module {
    let reached = gather(module.callees_first(root), |id| mem::take(&mut module.functions[id]));
    Module { globals: module.globals, ..reached }
}

fn gather(callees_first: Vec<FuncId>, mut get: impl FnMut(FuncId) -> Function) -> Module {
    let mut module = Module::default();
    let mut new_ids = FxHashMap::default();
    for id in callees_first {
        let mut func = get(id);
        func.body.for_each_call_mut(|call| call.callee = new_ids[&call.callee]);
        new_ids.insert(id, module.functions.push(func));
    }
    module
}

/// Gives extracted functions their own copies of the globals that they can reach.
pub fn copy_globals(module: &mut Module, program: &Module) {
    let mut used = IndexSet::<Global, FxBuildHasher>::default();
    let rename = |used: &mut IndexSet<_, _>, old| Global::from_u32(used.insert_full(old).0 as u32);
    for func in module.functions.values_mut() {
        func.rename_globals(|old| rename(&mut used, old));
    }
    while let Some(&old) = used.get_index(module.globals.len()) {
        let mut data = program.globals[old].clone();
        data.relocations.iter_mut().for_each(|it| it.target = rename(&mut used, it.target));
        module.globals.push(data);
    }
}

/// Makes a kernel's function an entry point: one without parameters, which fetches its arguments.
pub fn make_entry_point(
    func: &mut Function,
    kernel: &Kernel,
    offsets: &ValueOffsets,
    inputs: &mut Inputs,
    request: &Request,
) {
    let params = mem::take(&mut func.params);
    func.specialized_params.clear();
    func.inline = Inline::Auto;
    prepend(func, &params, |b| fetch_arguments(b, kernel, offsets, inputs, request));
}

fn fetch_arguments(
    b: &mut Builder,
    kernel: &Kernel,
    offsets: &ValueOffsets,
    inputs: &mut Inputs,
    request: &Request,
) -> Values {
    let mut args = Values::new();
    for (index, parameter) in (0..).zip(&kernel.signature.parameters) {
        let space = match parameter.kind {
            ParameterKind::Global => Space::Global,
            ParameterKind::Constant => Space::Constant,
            ParameterKind::Local => Space::Local,
            ParameterKind::Image => {
                args.push(b.constant(Type::I32, index.into()));
                continue;
            }
            ParameterKind::Value | ParameterKind::Sampler => {
                let bits = request.facts.arguments.get(&index);
                let known = bits.and_then(|&bits| known_value(b, inputs, parameter, bits));
                let offset = offsets.offset(index);
                args.extend(known.unwrap_or_else(|| by_value(b, inputs, parameter, offset)));
                continue;
            }
        };
        let distinct = space == Space::Local || is_distinct(parameter, request);
        args.push(b.emit(Op::Argument { index, distinct }, Type::Ptr(space), &[]));
    }
    args
}

/// Whether no other argument reaches this buffer's memory while either is written.
pub fn is_distinct(parameter: &Parameter, request: &Request) -> bool {
    request.facts.distinct_buffers || parameter.qualifiers.is_restrict
}

/// The call arguments for a parameter with these bits, if they can be all of it.
fn known_value(
    b: &mut Builder,
    inputs: &mut Inputs,
    parameter: &Parameter,
    bits: u64,
) -> Option<Values> {
    let NumericType { scalar, lanes } =
        parameter.data.numeric.filter(|_| parameter.data.size_bytes <= 8)?;
    let ty = Type::from(Scalar::from(scalar));
    let lane = |index| match parameter.kind {
        ParameterKind::Sampler => b.constant(ty, bits),
        _ => inputs.read(b, Input::Known(bits >> (index * ty.bits())), ty),
    };
    Some((0..lanes.into()).map(lane).collect())
}

/// The call arguments for the parameter whose bytes are at `offset` of the argument block.
fn by_value(b: &mut Builder, inputs: &mut Inputs, parameter: &Parameter, offset: u32) -> Values {
    let data = parameter.data;
    if let Some(NumericType { scalar, lanes }) = data.numeric {
        let ty = Scalar::from(scalar).into();
        let lane_offsets = (0..lanes.into()).map(|lane: u32| offset + lane * scalar.size_bytes());
        return lane_offsets.map(|at| read_scalar(b, inputs, ty, at)).collect();
    }

    // An aggregate starts on a word, so whole words can be copied.
    let size_bytes = data.size_bytes.next_multiple_of(4);
    let copy = b.new_slot(size_bytes, data.align_bytes.max(4));
    b.name_slot(copy, &parameter.name);
    for at in (0..size_bytes).step_by(4) {
        let word = read_scalar(b, inputs, Type::I32, offset + at);
        let pointer = b.offset(copy, at.into());
        b.store(pointer, word, Access::aligned(4));
    }
    Values::from_slice(&[copy])
}

fn read_scalar(b: &mut Builder, inputs: &mut Inputs, ty: Type, offset: u32) -> Value {
    // A double is read whole, which needs no 64-bit integers. A long is read in halves, so that
    // it needs none either if only its low half matters.
    if ty == Type::F64 {
        return inputs.read(b, Input::ArgumentBytes(offset), ty);
    }
    let word_offsets = (offset / 4 * 4..offset + ty.size_bytes()).step_by(4);
    let read = |at| inputs.read(b, Input::ArgumentBytes(at), Type::I32);
    let words: Values = word_offsets.map(read).collect();
    b.extract_bytes(&words, offset % 4, ty)
}
