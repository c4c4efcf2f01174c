//! Atomic operations, barriers and fences.
//!
//! The IR needs an order and a scope when it is built. One that is not a constant is replaced by
//! the strongest, which is right for any value.

use oclc_ir::{
    self as ir, Access, Atomic, AtomicOp, Builder, Op, Order, Scope, Space, Value, Values,
};

use super::{Argument, one};
use crate::lower::Lowering;
use crate::tree::FunctionId;
use crate::types::Type;

/// `barrier(flags)` and `work_group_barrier(flags, [scope])`.
pub fn barrier(b: &mut Builder, arguments: &[Argument]) -> Values {
    let scope = arguments.get(1).map_or(Scope::WorkGroup, |argument| scope(b, argument));
    b.emit(Op::Barrier(scope), ir::Type::Void, &[arguments[0].value()]);
    Values::new()
}

/// `sub_group_barrier(flags, [scope])`.
pub fn sub_group_barrier(b: &mut Builder, arguments: &[Argument]) -> Values {
    let scope = arguments.get(1).map_or(Scope::WorkGroup, |argument| scope(b, argument));
    b.emit(Op::SubgroupBarrier(scope), ir::Type::Void, &[arguments[0].value()]);
    Values::new()
}

/// `mem_fence(flags)` and `atomic_work_item_fence(flags, order, scope)`.
///
/// Programs for OpenCL 1.2 use `mem_fence` to publish data to other work-groups, so it has the
/// scope of the device.
pub fn fence(b: &mut Builder, default_order: Order, arguments: &[Argument]) -> Values {
    let order = arguments.get(1).map_or(default_order, |argument| order(b, argument));
    let scope = arguments.get(2).map_or(Scope::Device, |argument| scope(b, argument));
    if order != Order::Relaxed {
        b.emit(Op::Fence(order, scope), ir::Type::Void, &[arguments[0].value()]);
    }
    Values::new()
}

/// A call with the arguments `(object, operands..., [order, [scope]])`.
pub fn operate(lowering: &mut Lowering, op: AtomicOp, arguments: &[Argument], ty: Type) -> Values {
    let types = &lowering.program.types;
    let (object, rest) = arguments.split_first().expect("an atomic function has an object");
    let object_type = types.pointee(object.ty).expect("the object is passed by address").ty;
    let value_type = match op {
        AtomicOp::FAdd => types.ir_lane(object_type),
        _ => ir::Type::int_of_size(types.size_bytes(object_type)),
    };
    let b = &mut lowering.builder;

    let operand_count = match op {
        AtomicOp::Load => 0,
        AtomicOp::CompareExchange => 2,
        _ => 1,
    };
    let (given, ordering) = rest.split_at(operand_count);
    let mut operands = one(object.value());
    operands.extend(given.iter().map(|operand| b.reinterpret(operand.value(), value_type)));

    // The functions of OpenCL C 1.x order nothing, and C11's order everything unless told not to.
    let default =
        if matches!(object_type, Type::Atomic(_)) { Order::SeqCst } else { Order::Relaxed };
    let order = ordering.first().map_or(default, |argument| order(b, argument));
    let scope = object_scope(b, object, ordering.get(1));
    let result_type = if op == AtomicOp::Store { ir::Type::Void } else { value_type };
    let old = b.emit(Op::Atomic(Atomic { op, order, scope }), result_type, &operands);
    match ty {
        Type::Void => Values::new(),
        Type::BOOL => one(b.binary_constant(Op::Ne, old, 0)),
        _ => one(b.reinterpret(old, types.ir_lane(ty))),
    }
}

/// Calls a relaxed function of `(object, operand)` with the order and the scope that follow those.
pub fn call_fenced(
    lowering: &mut Lowering,
    function: FunctionId,
    arguments: &[Argument],
) -> Values {
    let b = &mut lowering.builder;
    let order = arguments.get(2).map_or(Order::SeqCst, |argument| order(b, argument));
    let scope = object_scope(b, &arguments[0], arguments.get(3));
    let flags = b.constant(ir::Type::I32, ir::LOCAL_FENCE | ir::GLOBAL_FENCE);
    if !matches!(order, Order::Relaxed | Order::Acquire) {
        b.emit(Op::Fence(Order::Release, scope), ir::Type::Void, &[flags]);
    }
    let old = lowering.call(function, &[arguments[0].value(), arguments[1].value()]);
    if !matches!(order, Order::Relaxed | Order::Release) {
        lowering.builder.emit(Op::Fence(Order::Acquire, scope), ir::Type::Void, &[flags]);
    }
    old
}

/// `atomic_init(object, value)`, which is not atomic.
pub fn initialize(b: &mut Builder, arguments: &[Argument]) -> Values {
    let bits = bits(b, &arguments[1]);
    b.store(arguments[0].value(), bits, Access::aligned(b.ty(bits).size_bytes()));
    Values::new()
}

/// C11's `(object, expected, desired, [success order, failure order, [scope]])`.
pub fn compare_exchange(lowering: &mut Lowering, arguments: &[Argument]) -> Value {
    let b = &mut lowering.builder;
    let [object, expected, desired, ordering @ ..] = arguments else {
        panic!("a compare-exchange has three arguments or more");
    };
    // The IR has one order for both outcomes.
    let order = match ordering {
        [success, failure, ..] => match (order(b, success), order(b, failure)) {
            (Order::Relaxed | Order::Acquire, Order::Acquire) => Order::Acquire,
            (Order::Release, Order::Acquire) => Order::AcqRel,
            (_, Order::SeqCst) => Order::SeqCst,
            (success, _) => success,
        },
        _ => Order::SeqCst,
    };
    let scope = object_scope(b, object, ordering.get(2));

    let value_type = b.ty(desired.value());
    let access = Access::aligned(value_type.size_bytes());
    let desired = bits(b, desired);
    let hoped = b.load(value_type, expected.value(), access);
    let hoped = b.reinterpret(hoped, b.ty(desired));
    let op = Op::Atomic(Atomic { op: AtomicOp::CompareExchange, order, scope });
    let found = b.emit(op, b.ty(desired), &[object.value(), hoped, desired]);
    let succeeded = b.binary(Op::Eq, found, hoped);

    let found = b.reinterpret(found, value_type);
    lowering.branch(succeeded, &[], |lowering, has_succeeded| {
        if !has_succeeded {
            lowering.builder.store(expected.value(), found, access);
        }
        Values::new()
    });
    succeeded
}

fn bits(b: &mut Builder, argument: &Argument) -> Value {
    let ty = ir::Type::int_of_size(b.ty(argument.value()).size_bytes());
    b.reinterpret(argument.value(), ty)
}

/// Reads a `memory_order`, whose values are C11's.
fn order(b: &Builder, argument: &Argument) -> Order {
    match b.as_constant(argument.value()) {
        Some(0) => Order::Relaxed,
        Some(2) => Order::Acquire,
        Some(3) => Order::Release,
        Some(4) => Order::AcqRel,
        _ => Order::SeqCst,
    }
}

/// Reads a `memory_scope`.
fn scope(b: &Builder, argument: &Argument) -> Scope {
    const WORK_ITEM: u64 = 0;
    const WORK_GROUP: u64 = 1;
    const SUB_GROUP: u64 = 4;
    match b.as_constant(argument.value()) {
        Some(WORK_ITEM | WORK_GROUP | SUB_GROUP) => Scope::WorkGroup,
        _ => Scope::Device,
    }
}

/// Only one work-group sees an object in local memory.
fn object_scope(b: &Builder, object: &Argument, given: Option<&Argument>) -> Scope {
    match b.ty(object.value()).space() {
        Space::Local => Scope::WorkGroup,
        _ => given.map_or(Scope::Device, |argument| scope(b, argument)),
    }
}
