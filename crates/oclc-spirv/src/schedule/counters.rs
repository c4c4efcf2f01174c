//! Sums a workgroup's atomic additions to a histogram in local memory, and adds those sums to the
//! buffer once.
//!
//! Requires: free work-items, so that the workgroups and their local memory are the schedule's.
//!
//! No work-item can tell, if the kernel does nothing else with the buffer and ignores the old values.

use cranelift_entity::EntitySet;
use oclc_ir::*;
use oclc_opt::edit::{operands, replace_insts};

use crate::memory::{Arena, Memory, Storage};

/// The counters that have a local sum. Additions to later ones go straight to the buffer.
const LOCAL_COUNTERS: u32 = 1024;
const ADD: Op =
    Op::Atomic(Atomic { op: AtomicOp::Add, order: Order::Relaxed, scope: Scope::Device });

pub struct Counters {
    global: Array,
    local: Array,
}

impl Counters {
    /// Sends the additions of `work_item` to local memory, if it has a buffer that allows it.
    pub fn privatize(
        work_item: &mut Function,
        module: &Module,
        memory: &mut Memory,
    ) -> Option<Counters> {
        let global = find_histogram(work_item, module, memory)?;
        memory.arenas.push(Arena {
            space: Space::Local,
            fixed_bytes: 4 * LOCAL_COUNTERS,
            local_arguments: Vec::new(),
            align_bytes: 16,
            is_function_local: false,
        });
        let local = memory.array(Storage::Arena(memory.arenas.len() - 1), Type::I32);
        let counters = Counters { global, local };

        replace_insts(work_item, |b, value| {
            let (op @ Op::Atomic(_), &[pointer, addend]) = b.def(value)? else { return None };
            let (_, &[index]) = b.def(pointer).filter(|def| def.0 == Op::Element(global))? else {
                return None;
            };
            let is_local = b.binary_constant(Op::ULt, index, LOCAL_COUNTERS.into());
            b.branch(is_local, |b, is_local| {
                let pointer = if is_local { counters.local_pointer(b, index) } else { pointer };
                b.emit(op, Type::I32, &[pointer, addend]);
                Values::new()
            });
            Some(value)
        });
        Some(counters)
    }

    /// Clears the sums, runs what `work` appends, and adds the sums to the buffer.
    pub fn surround(
        &self,
        b: &mut Builder,
        lane: Value,
        group_size: u32,
        work: impl FnOnce(&mut Builder),
    ) {
        let barrier = |b: &mut Builder| {
            let flags = b.constant(Type::I32, LOCAL_FENCE);
            b.emit(Op::Barrier(Scope::WorkGroup), Type::Void, &[flags]);
        };
        for_each_counter(b, lane, group_size, |b, index| {
            let (pointer, zero) = (self.local_pointer(b, index), b.constant(Type::I32, 0));
            b.store(pointer, zero, Access::aligned(4));
        });
        barrier(b);
        work(b);
        barrier(b);
        for_each_counter(b, lane, group_size, |b, index| {
            let pointer = self.local_pointer(b, index);
            let sum = b.load(Type::I32, pointer, Access::aligned(4));
            // The buffer may end before a counter that nobody touched.
            let is_used = b.binary_constant(Op::Ne, sum, 0);
            b.when(is_used, |b| {
                let pointer = b.emit(Op::Element(self.global), Type::Ptr(Space::Global), &[index]);
                b.emit(ADD, Type::I32, &[pointer, sum]);
            });
        });
    }

    fn local_pointer(&self, b: &mut Builder, index: Value) -> Value {
        b.emit(Op::Element(self.local), Type::Ptr(Space::Local), &[index])
    }
}

/// A buffer to which the work-item only adds 32-bit numbers, not all at constant indices. Drivers
/// sum the additions to a single counter themselves.
fn find_histogram(func: &Function, module: &Module, memory: &Memory) -> Option<Array> {
    let mut used = EntitySet::new();
    func.body.for_each_stmt(&mut |stmt| used.extend(operands(func, stmt).iter().copied()));
    func.body.for_each_region(&mut |region| used.extend(region.exit.args.iter().copied()));

    let (mut candidates, mut excluded) = (Vec::new(), Vec::new());
    func.body.for_each_inst(|value| {
        let Inst { op, args } = func.inst(value);
        let pointer = args.first().filter(|_| op.accesses_memory());
        let Some((Op::Element(array), &[index])) = pointer.and_then(|&it| func.def(it)) else {
            return;
        };
        let adds = matches!(op, Op::Atomic(Atomic { op: AtomicOp::Add | AtomicOp::Sub, .. }));
        if !adds || func.ty(value) != Type::I32 || used.contains(value) {
            excluded.push(array.alias_group);
        } else if func.as_constant(index).is_none() {
            candidates.push(array);
        }
    });
    candidates.into_iter().find(|&array| {
        let touches =
            |op| matches!(op, Op::Element(other) if other.alias_group == array.alias_group);
        matches!(memory.storage(array), Storage::Buffer(i) if !memory.buffers[i as usize].aliased)
            && !excluded.contains(&array.alias_group)
            && !module.functions.values().skip(1).any(|callee| callee.has_inst(touches))
    })
}

/// Shares the counters among the invocations of a workgroup.
fn for_each_counter(
    b: &mut Builder,
    lane: Value,
    group_size: u32,
    body: impl FnOnce(&mut Builder, Value),
) {
    let (label, index) = (b.new_label(), b.new_bound(Type::I32));
    b.begin_region();
    let end = b.constant(Type::I32, LOCAL_COUNTERS.into());
    let is_done = b.binary(Op::ULe, end, index);
    b.when(is_done, |b| b.exit(Target::Break(label), &[]));
    body(b, index);
    let next = b.binary_constant(Op::Add, index, group_size.into());
    let arms = vec![b.end_region(Target::Continue(label), &[next])];
    let (params, initial) = ([index][..].into(), [lane][..].into());
    b.construct(label, Kind::Loop { params, initial, unroll: Unroll::Auto }, arms, &[]);
}
