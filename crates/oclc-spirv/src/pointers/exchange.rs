//! Performs the atomics that Vulkan lacks with a loop of compare-and-exchange: the addition of
//! floats, and any operation on half of a 64-bit element.

use oclc_ir::*;

/// The bits of an integer element that an atomic works on.
#[derive(Clone, Copy)]
pub struct Field {
    pub pointer: Value,
    pub element: Type,
    /// The bit at which the field starts, unless it is the whole element.
    pub shift: Option<Value>,
    pub ty: Type,
}

/// Returns the field's old value.
pub fn exchange_until_done(
    b: &mut Builder,
    atomic: Atomic,
    field: Field,
    operands: &[Value],
) -> Value {
    let Field { pointer, element, shift, ty } = field;
    let load = Atomic { op: AtomicOp::Load, order: Order::Relaxed, ..atomic };
    let first = b.emit(Op::Atomic(load), element, &[pointer]);

    let (again, check, expected) = (b.new_label(), b.new_label(), b.new_bound(element));
    b.begin_region();
    let bits_type = Type::int_of_size(ty.size_bytes());
    let old = shift.map_or(expected, |shift| b.binary(Op::LShr, expected, shift));
    let old = b.resize(old, bits_type, false);
    let old = b.reinterpret(old, ty);
    let new = new_value(b, atomic.op, old, operands);
    let new = b.reinterpret(new, bits_type);
    let desired = shift.map_or(new, |shift| b.insert_bits(expected, new, shift));

    let exchange = Op::Atomic(Atomic { op: AtomicOp::CompareExchange, ..atomic });
    let found = b.emit(exchange, element, &[pointer, expected, desired]);
    let succeeded = b.binary(Op::Eq, found, expected);
    let arms = [(Target::Break(again), &[old][..]), (Target::Break(check), &[])];
    let arms = arms.map(|(target, args)| Region::exit_only(target, args)).into();
    b.construct(check, Kind::If(succeeded), arms, &[]);
    let body = b.end_region(Target::Continue(again), &[found]);

    let (params, initial) = ([expected][..].into(), [first][..].into());
    let kind = Kind::Loop { params, initial, unroll: Unroll::Never };
    b.construct(again, kind, vec![body], &[ty])[0]
}

fn new_value(b: &mut Builder, op: AtomicOp, old: Value, operands: &[Value]) -> Value {
    let arithmetic = match op {
        AtomicOp::Load => return old,
        AtomicOp::Store | AtomicOp::Exchange => return operands[0],
        AtomicOp::CompareExchange => {
            let is_expected = b.binary(Op::Eq, old, operands[0]);
            return b.select(is_expected, operands[1], old);
        }
        AtomicOp::Add => Op::Add,
        AtomicOp::Sub => Op::Sub,
        AtomicOp::UMin => Op::UMin,
        AtomicOp::UMax => Op::UMax,
        AtomicOp::SMin => Op::SMin,
        AtomicOp::SMax => Op::SMax,
        AtomicOp::And => Op::And,
        AtomicOp::Or => Op::Or,
        AtomicOp::Xor => Op::Xor,
        AtomicOp::FAdd => Op::FAdd,
    };
    b.binary(arithmetic, old, operands[0])
}
