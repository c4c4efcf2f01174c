//! Finds data races on local memory, and reads of it before anything is written.
//!
//! Each granule of local memory has a *mark* in the shadow buffer, which is in global memory so that
//! a kernel may fill its local memory. From its highest bits down, a mark holds:
//!
//! | Field | Meaning |
//! | --- | --- |
//! | Epoch | One more than the barriers before the access. Zero if there was no access |
//! | Class | Read, atomic or write |
//! | Shared | Several work-items made accesses of this class |
//! | Actor | The work-item |
//!
//! An access raises the mark with an atomic maximum, so the strongest access of the latest epoch
//! stays. It races with the old mark if that is of the same epoch and of another work-item, unless
//! both are reads, both are atomic or both write the same value. For that, the word after the mark
//! holds the *digest* of the last write: its epoch and a hash of its value.

use oclc_interface::{CheckedAccess, ShadowLayout, SystemBuffer};
use oclc_ir::*;
use spirv::BuiltIn;

use super::objects::Objects;
use super::survey::Survey;
use super::{Variable, atomic, barrier, group_size, query, word_at};
use crate::inputs::{Input, Inputs};
use crate::pointers::Root;

const SHARED: u64 = 1 << 12;
pub const ACTOR_MASK: u64 = SHARED - 1;
pub const READ: u64 = 0;
pub const ATOMIC: u64 = 1 << 13;
pub const WRITE: u64 = 2 << 13;
const CLASS_MASK: u64 = 3 << 13;
pub const EPOCH_SHIFT: u64 = 15;
/// Epochs stop here, and no race is reported in the last.
pub const LAST_EPOCH: u64 = u32::MAX as u64 >> EPOCH_SHIFT;

pub struct Races {
    pub layout: ShadowLayout,
    /// The objects that are watched, in the order of their marks.
    watched: Vec<Root>,
    pub actors: Actors,
    /// Takes an object, an offset, a number of granules, a mark and a digest or zero. Gives a mark
    /// that races or zero, and whether any of the granules had one.
    pub leave_mark: FuncId,
}

/// Between whom races are looked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Actors {
    WorkItems,
    /// A sub-group barrier orders accesses without starting an epoch.
    SubGroups,
    /// So does a lock or a flag that is made of atomics.
    Nobody,
}

impl Races {
    /// `None` if the kernel has no local memory to watch.
    pub fn new(
        module: &mut Module,
        survey: &Survey,
        objects: &Objects,
        inputs: &mut Inputs,
    ) -> Option<Races> {
        let variables = survey.local_variables.iter();
        let watched: Vec<Root> =
            variables.clone().copied().map(Root::Global).chain(objects.local_arguments()).collect();
        let spans = survey.local_accesses.iter().map(|(_, it)| it.size_bytes | it.align_bytes);
        let granule_bytes: u32 = 1 << spans.map(u32::trailing_zeros).min()?;
        let granules = variables.map(|&it| module.globals[it].size_bytes.div_ceil(granule_bytes));
        let layout = ShadowLayout { granule_bytes, fixed_granules: granules.map(u64::from).sum() };

        let actors = Actors::of(module, survey);
        let mut races = Races { layout, watched, actors, leave_mark: FuncId::default() };
        races.leave_mark = module.functions.push(races.marking_function(objects, inputs));
        (!races.watched.is_empty()).then_some(races)
    }

    /// The index of the first mark of each watched object of this work-group, and then of the end.
    fn starts(&self, b: &mut Builder, objects: &Objects, inputs: &mut Inputs) -> Vec<Value> {
        let granule_bytes = u64::from(self.layout.granule_bytes);
        let mut ends = vec![b.constant(Type::I32, 0)];
        for &root in &self.watched {
            let size_bytes = objects.size_bytes(b, inputs, root);
            let size_bytes = b.resize(size_bytes, Type::I32, false);
            let padded = b.binary_constant(Op::Add, size_bytes, granule_bytes - 1);
            let granules = b.binary_constant(Op::UDiv, padded, granule_bytes);
            let words = b.binary_constant(Op::Mul, granules, ShadowLayout::GRANULE_WORDS);
            ends.push(b.binary(Op::Add, ends[ends.len() - 1], words));
        }
        // These ids count from the start of the dispatch.
        let ids =
            [0, 1, 2].map(|d| inputs.read(b, Input::BuiltIn(BuiltIn::WorkgroupId, d), Type::I32));
        let counts = [0, 1, 2].map(|d| query(b, Query::GroupCount, d));
        let group = linear(b, ids, counts);
        let first = b.binary(Op::Mul, group, ends[ends.len() - 1]);
        ends.into_iter().map(|end| b.binary(Op::Add, first, end)).collect()
    }

    pub fn clear_shadow(&self, b: &mut Builder, objects: &Objects, inputs: &mut Inputs) {
        let (starts, own, step) = (self.starts(b, objects, inputs), local_id(b), group_size(b));
        let (first, zero) = (b.binary(Op::Add, starts[0], own), b.constant(Type::I32, 0));
        for_each_word(b, [first, starts[starts.len() - 1], step], zero, |b, pointer| {
            atomic(b, AtomicOp::Store, pointer, zero);
        });
        barrier(b, LOCAL_FENCE | GLOBAL_FENCE);
    }

    fn marking_function(&self, objects: &Objects, inputs: &mut Inputs) -> Function {
        let mut builder = Builder::new(Function::new("leave_mark"));
        let b = &mut builder;
        b.results = vec![Type::I32, Type::BOOL];
        let [object, offset_bytes, count, mark, digest] = [(); 5].map(|()| b.new_param(Type::I32));
        let starts = self.starts(b, objects, inputs);
        let start = self.watched.iter().zip(&starts).fold(starts[0], |other, (&root, &start)| {
            let is_this = b.binary_constant(Op::Eq, object, objects.number(root));
            b.select(is_this, start, other)
        });
        let granule = b.binary_constant(Op::UDiv, offset_bytes, self.layout.granule_bytes.into());

        let [rival, all_marks] = [(); 2].map(|()| Variable::new(b, Type::I32));
        [rival, all_marks].iter().for_each(|variable| variable.set_constant(b, 0));
        let step = b.constant(Type::I32, ShadowLayout::GRANULE_WORDS);
        let [skipped, end] = [granule, count].map(|granules| b.binary(Op::Mul, granules, step));
        let first = b.binary(Op::Add, start, skipped);
        let (zero, shared) = (b.constant(Type::I32, 0), b.binary_constant(Op::Or, mark, SHARED));
        let raise = |b: &mut Builder, pointer: Value, new: Value, differs: Value| {
            let old = atomic(b, AtomicOp::UMax, pointer, new);
            let (races, is_first_to_share) = compare(b, old, mark, differs);
            b.when(races, |b| rival.set(b, old));
            (old, is_first_to_share)
        };
        for_each_word(b, [zero, end, step], first, |b, pointer| {
            let differs = leave_digest(b, pointer, digest);
            let (old, is_first_to_share) = raise(b, pointer, mark, differs);
            b.when(is_first_to_share, |b| _ = raise(b, pointer, shared, differs));
            let earlier = all_marks.get(b);
            let all = b.binary(Op::Or, earlier, old);
            all_marks.set(b, all);
        });
        let (rival, all_marks) = (rival.get(b), all_marks.get(b));
        let was_touched = b.binary_constant(Op::Ne, all_marks, 0);
        builder.finish(&[rival, was_touched])
    }
}

impl Actors {
    fn of(module: &Module, survey: &Survey) -> Actors {
        let anywhere =
            |wanted: fn(Op) -> bool| module.functions.values().any(|f| f.has_inst(wanted));
        let has_fence = anywhere(|op| matches!(op, Op::Fence(..)));
        let signals = |&(op, _): &(Op, CheckedAccess)| {
            use AtomicOp::*;
            matches!(op, Op::Atomic(Atomic { op: Load | Store | Exchange | CompareExchange, order, .. })
                if has_fence || order != Order::Relaxed)
        };
        if survey.local_accesses.iter().any(signals) {
            Actors::Nobody
        } else if anywhere(|op| matches!(op, Op::SubgroupBarrier(_))) {
            Actors::SubGroups
        } else {
            Actors::WorkItems
        }
    }
}

/// Whether the access is a write, and the last one was of this epoch and of another value.
fn leave_digest(b: &mut Builder, mark: Value, digest: Value) -> Value {
    let is_write = b.binary_constant(Op::Ne, digest, 0);
    let old = b.branch(is_write, |b, is_write| {
        let pointer = b.offset(mark, 4);
        [if is_write { atomic(b, AtomicOp::Exchange, pointer, digest) } else { digest }][..].into()
    });
    let difference = b.binary(Op::Xor, old[0], digest);
    let is_other_value = b.binary_constant(Op::Ne, difference, 0);
    let is_same_epoch = b.binary_constant(Op::ULt, difference, 1 << EPOCH_SHIFT);
    b.binary(Op::And, is_other_value, is_same_epoch)
}

/// Whether two marks race, and whether they show for the first time that a granule is shared.
fn compare(b: &mut Builder, old: Value, new: Value, values_differ: Value) -> (Value, Value) {
    let difference = b.binary(Op::Xor, old, new);
    let mut agree_in = |mask: u64| {
        let bits = b.binary_constant(Op::And, difference, mask);
        b.binary_constant(Op::Eq, bits, 0)
    };
    let [same_epoch, same_class, is_unshared, is_own] =
        [u64::MAX << EPOCH_SHIFT, CLASS_MASK, SHARED, SHARED | ACTOR_MASK].map(&mut agree_in);
    let is_foreign = b.not(is_own);
    let is_concurrent = b.binary(Op::And, same_epoch, is_foreign);
    let can_share = b.not(values_differ);
    let is_compatible = b.binary(Op::And, same_class, can_share);
    let conflicts = b.not(is_compatible);
    let shares = b.binary(Op::And, is_concurrent, is_compatible);
    (b.binary(Op::And, is_concurrent, conflicts), b.binary(Op::And, shares, is_unshared))
}

/// Runs `body` with a pointer to the word `origin + i`, for each `i` from `first` to before `end`.
fn for_each_word(
    b: &mut Builder,
    [first, end, step]: [Value; 3],
    origin: Value,
    body: impl FnOnce(&mut Builder, Value),
) {
    let (label, counter) = (b.new_label(), b.new_bound(Type::I32));
    b.begin_region();
    let is_done = b.binary(Op::ULe, end, counter);
    b.when(is_done, |b| b.exit(Target::Break(label), &[]));
    let index = b.binary(Op::Add, origin, counter);
    let pointer = word_at(b, SystemBuffer::Shadow, index);
    body(b, pointer);
    let next = b.binary(Op::Add, counter, step);
    let arms = vec![b.end_region(Target::Continue(label), &[next])];
    let (params, initial) = ([counter][..].into(), [first][..].into());
    b.construct(label, Kind::Loop { params, initial, unroll: Unroll::Auto }, arms, &[]);
}

pub fn local_id(b: &mut Builder) -> Value {
    let [ids, sizes] =
        [Query::LocalId, Query::LocalSize].map(|it| [0, 1, 2].map(|d| query(b, it, d)));
    linear(b, ids, sizes)
}

fn linear(b: &mut Builder, ids: [Value; 3], counts: [Value; 3]) -> Value {
    [1, 0].into_iter().fold(ids[2], |outer, d| {
        let first = b.binary(Op::Mul, outer, counts[d]);
        b.binary(Op::Add, first, ids[d])
    })
}
