//! Restores an invocation's state at the start of a round, and saves it at the end.
//!
//! The driver takes long to compile each memory access, and runs it even if no lane needs it. So
//! the position and the variables go through a shift register: a loop with one access, in which
//! each word moves up by one place in each pass.

use oclc_interface::SlotSize;
use oclc_ir::*;

use super::Registers;
use super::arrays::{Direction, SavedArrays};
use super::progress::{Progress, multiply_add};
use super::stops::add_barrier;
use super::variables::Variable;

/// The position of an invocation that has nothing to do, which is that of no mark.
const IDLE: u64 = i32::MAX as u64;

pub struct State<'a> {
    pub registers: Registers,
    pub variables: Vec<Variable>,
    pub arrays: &'a SavedArrays,
}

impl State<'_> {
    /// The length of the shift register.
    fn words(&self) -> u32 {
        1 + self.variables.iter().map(|variable| words_in(variable.ty())).sum::<u32>()
    }

    pub fn size(&self) -> Option<SlotSize> {
        let with_arrays = |words, space| u32::try_from(words + self.arrays.words(space)).ok();
        Some(SlotSize {
            group_words: with_arrays(1, Space::Local)?,
            invocation_words: with_arrays(self.words().into(), Space::Private)?,
        })
    }

    /// Those of restoring and saving together.
    pub fn passes(&self) -> u64 {
        2 * (u64::from(self.words()) + 1 + self.arrays.passes())
    }

    pub fn restore(&self, b: &mut Builder, progress: &mut Progress) {
        let has_begun = progress.has_begun;
        if self.arrays.words(Space::Local) > 0 {
            self.copy_local(b, progress, Direction::Restore, has_begun);
            add_barrier(b);
        }
        self.copy_private(b, progress, Direction::Restore, has_begun);

        let [start, idle] = [0, IDLE].map(|position| b.constant(Type::I32, position));
        let mut words = vec![b.undefined(Type::I32); self.words() as usize];
        words[0] = b.select(progress.has_ticket, start, idle);
        let count = choose(b, has_begun, self.words(), 0);
        let words =
            self.shift(b, progress, count, &words, |b, progress, index, _| progress.load(b, index));

        self.registers.position.store(b, words[0]);
        let mut offset_bytes = 4;
        for variable in &self.variables {
            let lanes = b.extract_lanes(&words, offset_bytes, variable.ty());
            let value = b.join_lanes(&lanes);
            variable.store(b, value);
            offset_bytes += 4 * words_in(variable.ty());
        }
    }

    pub fn save(&self, b: &mut Builder, progress: &mut Progress) {
        let position = self.registers.position.load(b);
        let has_stopped = b.binary_constant(Op::SLt, position, 0);
        let [zero, idle] = [0, IDLE].map(|position| b.constant(Type::I32, position));
        let mark = b.binary(Op::Sub, zero, position);
        let mut words = vec![b.select(has_stopped, mark, idle)];
        for variable in &self.variables {
            let value = variable.load(b);
            let lanes = b.split_lanes(value);
            words.extend(to_words(b, &lanes));
        }
        let count = choose(b, has_stopped, self.words(), 1);
        self.shift(b, progress, count, &words, |b, progress, index, words| {
            progress.store(b, index, words[0]);
            words[words.len() - 1]
        });
        self.copy_private(b, progress, Direction::Save, has_stopped);
        b.when(has_stopped, |b| progress.announce_stop(b, self.registers.epoch));

        if self.arrays.words(Space::Local) > 0 {
            add_barrier(b);
            let stop_word = progress.stop_word(b);
            let any_has_stopped = b.binary_constant(Op::Ne, stop_word, 0);
            self.copy_local(b, progress, Direction::Save, any_has_stopped);
        }
    }

    /// Shifts `count` times. `enter` gets the index of the next word in the buffer, and gives the
    /// word that enters at the end.
    fn shift(
        &self,
        b: &mut Builder,
        progress: &mut Progress,
        count: Value,
        words: &[Value],
        mut enter: impl FnMut(&mut Builder, &mut Progress, Value, &[Value]) -> Value,
    ) -> Values {
        let first = self.index_in_row(b, progress, 0);
        let end = multiply_add(b, count, progress.invocations, first);
        count_up(b, first..end, progress.invocations, words, |b, index, words| {
            let last = enter(b, progress, index, words);
            words[1..].iter().copied().chain([last]).collect()
        })
    }

    /// The index of this invocation's word in a row.
    fn index_in_row(&self, b: &mut Builder, progress: &Progress, row: u32) -> Value {
        let rows = b.binary_constant(Op::Add, progress.slot, 1 + self.arrays.words(Space::Local));
        let (own, row) = (b.binary(Op::Add, rows, progress.invocation), u64::from(row));
        let skipped = b.binary_constant(Op::Mul, progress.invocations, row);
        b.binary(Op::Add, own, skipped)
    }

    fn copy_private(&self, b: &mut Builder, progress: &mut Progress, way: Direction, when: Value) {
        let first = self.index_in_row(b, progress, self.words());
        self.arrays.copy(b, progress, Space::Private, first, way, when);
    }

    fn copy_local(&self, b: &mut Builder, progress: &mut Progress, way: Direction, when: Value) {
        let first = b.binary_constant(Op::Add, progress.slot, 1);
        self.arrays.copy(b, progress, Space::Local, first, way, when);
    }
}

fn words_in(ty: Type) -> u32 {
    ty.size_bytes().div_ceil(4)
}

/// The words that scalars fill when they are laid end to end.
pub fn to_words(b: &mut Builder, pieces: &[Value]) -> Values {
    let size_bytes: u32 = pieces.iter().map(|&piece| b.ty(piece).size_bytes()).sum();
    (0..size_bytes).step_by(4).map(|at| b.extract_bytes(pieces, at, Type::I32)).collect()
}

fn choose(b: &mut Builder, condition: Value, if_true: u32, if_false: u32) -> Value {
    let [if_true, if_false] = [if_true, if_false].map(|n| b.constant(Type::I32, n.into()));
    b.select(condition, if_true, if_false)
}

/// A loop whose `body` gets the counter and the carried values, and gives their next values.
pub fn count_up(
    b: &mut Builder,
    range: std::ops::Range<Value>,
    step: Value,
    carried: &[Value],
    body: impl FnOnce(&mut Builder, Value, &[Value]) -> Values,
) -> Values {
    let initial: Values = [range.start].iter().chain(carried).copied().collect();
    let (label, params) = (b.new_label(), b.new_bound_like(&initial));
    b.begin_region();
    let is_done = b.binary(Op::ULe, range.end, params[0]);
    b.when(is_done, |b| b.exit(Target::Break(label), &params[1..]));
    let mut next = body(b, params[0], &params[1..]);
    next.insert(0, b.binary(Op::Add, params[0], step));
    let arm = b.end_region(Target::Continue(label), &next);
    let types: Vec<Type> = carried.iter().map(|&value| b.ty(value)).collect();
    b.construct(label, Kind::Loop { params, initial, unroll: Unroll::Never }, vec![arm], &types)
}
