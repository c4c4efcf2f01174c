//! Lowers the builtins that compute on the lanes of vectors.

use oclc_ir::{self as ir, Access, Builder, Op, Value, Values};

use super::Argument;
use crate::lower::Lowering;
use crate::tree::FunctionId;
use crate::types::{Space, Type};

/// Applies an operation to each lane.
pub fn apply_op(lowering: &mut Lowering, op: Op, arguments: &[Argument], ty: Type) -> Values {
    let lane_type = lowering.program.types.ir_lane(ty);
    let apply = |lane| {
        let operands: Values = arguments.iter().map(|argument| argument.lane(lane)).collect();
        if !op.is_comparison() {
            return lowering.arithmetic(op, lane_type, &operands);
        }
        let holds = lowering.arithmetic(op, ir::Type::BOOL, &operands);
        lowering.builder.resize(holds, lane_type, ty.is_vector())
    };
    (0..ty.lanes().into()).map(apply).collect()
}

/// Calls a scalar function for each lane. Pointers step by one element from lane to lane.
pub fn call_each(
    lowering: &mut Lowering,
    function: FunctionId,
    arguments: &[Argument],
    ty: Type,
) -> Values {
    let types = &lowering.program.types;
    let mut results = Values::new();
    for lane in 0..ty.lanes().into() {
        let mut narrow = |argument: &Argument| match types.pointee(argument.ty) {
            Some(pointee) if pointee.ty.is_vector() => {
                let offset_bytes = lane as u64 * u64::from(types.ir_lane(pointee.ty).size_bytes());
                lowering.builder.offset(argument.value(), offset_bytes)
            }
            _ => argument.lane(lane),
        };
        let scalars: Vec<Argument> = (arguments.iter())
            .map(|argument| Argument { ty: argument.ty, lanes: super::one(narrow(argument)) })
            .collect();
        results.extend(call_whole(lowering, function, &scalars, ty));
    }
    results
}

/// Turns results of 0 or 1 into the lanes of a vector's test, 0 or -1.
pub fn widen_tests(lowering: &mut Lowering, results: Values, ty: Type) -> Values {
    let lane_type = lowering.program.types.ir_lane(ty);
    let b = &mut lowering.builder;
    let widen = |result| {
        let holds = b.binary_constant(Op::Ne, result, 0);
        b.resize(holds, lane_type, true)
    };
    results.into_iter().map(widen).collect()
}

/// Calls a function once. If it is a `float` definition that stands in for `half`, arguments are
/// widened, and results are rounded, those given through a pointer too.
pub fn call_whole(
    lowering: &mut Lowering,
    function: FunctionId,
    arguments: &[Argument],
    ty: Type,
) -> Values {
    let program = lowering.program;
    let types = &program.types;
    let prototype = &types[program.functions[function].prototype];
    let b = &mut lowering.builder;

    let mut operands = Values::new();
    let mut pointer_results = Vec::new();
    for (argument, &parameter) in arguments.iter().zip(&prototype.parameters) {
        if let (Some(given), Some(taken)) = (types.pointee(argument.ty), types.pointee(parameter))
            && taken.space() == Space::Private
            && given.ty != Type::Void
            && (given.space(), given.ty.lane()) != (Space::Private, taken.ty.lane())
        {
            let taken_type = types.ir_lane(taken.ty);
            let slot = b.new_slot(taken_type.size_bytes(), taken_type.size_bytes());
            pointer_results.push((slot, taken_type, argument.value(), types.ir_lane(given.ty)));
            operands.push(slot);
        } else {
            let lane_type = types.ir_lane(parameter);
            operands.extend(argument.lanes.iter().map(|&lane| fit_float(b, lane, lane_type)));
        }
    }

    let results = lowering.call(function, &operands);
    let b = &mut lowering.builder;
    for (slot, slot_type, pointer, pointee_type) in pointer_results {
        let result = b.load(slot_type, slot, Access::aligned(slot_type.size_bytes()));
        let result = fit_float(b, result, pointee_type);
        b.store(pointer, result, Access::aligned(pointee_type.size_bytes()));
    }
    results.into_iter().map(|result| fit_float(b, result, types.ir_lane(ty))).collect()
}

/// Converts between floating-point types, and leaves any other value alone.
fn fit_float(b: &mut Builder, value: Value, ty: ir::Type) -> Value {
    let differs = ty.is_float() && b.ty(value) != ty;
    if differs { b.emit(Op::FConvert, ty, &[value]) } else { value }
}

/// Rounds as the sum written out does, so that a kernel with both forms shares their products.
pub fn dot(lowering: &mut Lowering, left: &Argument, right: &Argument) -> Value {
    let ty = lowering.builder.ty(left.value());
    let unfused = usize::from(left.lanes.len() > 1);
    let product = lowering.arithmetic(Op::FMul, ty, &[left.lane(unfused), right.lane(unfused)]);
    let others = (0..left.lanes.len()).filter(|&lane| lane != unfused);
    others.fold(product, |sum, lane| {
        lowering.arithmetic(Op::Mad, ty, &[left.lane(lane), right.lane(lane), sum])
    })
}

/// `any` and `all`: 1 if the top bit is set after joining the lanes with `op`.
pub fn join_signs(b: &mut Builder, op: Op, vector: &Argument) -> Value {
    let others = vector.lanes[1..].iter();
    let joined = others.fold(vector.lanes[0], |joined, &lane| b.binary(op, joined, lane));
    let is_negative = b.binary_constant(Op::SLt, joined, 0);
    b.resize(is_negative, ir::Type::I32, false)
}

/// `select(if_false, if_true, condition)`. A vector's lanes choose by their top bit.
pub fn select(b: &mut Builder, arguments: &[Argument]) -> Values {
    let [if_false, if_true, condition] = arguments else { panic!("select has three arguments") };
    let test = if condition.ty.is_vector() { Op::SLt } else { Op::Ne };
    let choose = |lane| {
        let holds = b.binary_constant(test, condition.lane(lane), 0);
        b.select(holds, if_true.lane(lane), if_false.lane(lane))
    };
    (0..condition.lanes.len()).map(choose).collect()
}

/// `shuffle` and `shuffle2`: the last argument's lanes index the lanes of the others.
pub fn shuffle(b: &mut Builder, arguments: &[Argument]) -> Values {
    let (mask, sources) = arguments.split_last().expect("a shuffle has a mask");
    let lanes: Vec<Value> = sources.iter().flat_map(|source| source.lanes.clone()).collect();
    mask.lanes.iter().map(|&index| choose_lane(b, &lanes, index)).collect()
}

/// Indexes a power of two of lanes with the low bits of `index`, by a tree of selects.
fn choose_lane(b: &mut Builder, lanes: &[Value], index: Value) -> Value {
    if let Some(constant) = b.as_constant(index) {
        return lanes[(constant % lanes.len() as u64) as usize];
    }
    let index = b.resize(index, ir::Type::I32, false);
    let mut lanes = lanes.to_vec();
    for bit in 0..lanes.len().ilog2() {
        let masked = b.binary_constant(Op::And, index, 1 << bit);
        let is_odd = b.binary_constant(Op::Ne, masked, 0);
        lanes = lanes.chunks(2).map(|pair| b.select(is_odd, pair[1], pair[0])).collect();
    }
    lanes[0]
}
