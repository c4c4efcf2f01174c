//! Copies private and local arrays to and from the progress buffer.
//!
//! An array is copied in *chunks*, one in each pass of a loop. Each invocation copies its own
//! private arrays, and takes its turn at the chunks of the local ones.

use oclc_ir::*;

use super::MAX_LOCAL_BYTES;
use super::indices::array_uses;
use super::progress::{Progress, multiply_add};
use super::state::{count_up, to_words};
use super::variables::Variable;
use crate::inputs::Input;
use crate::memory::Memory;

/// Large arrays get longer chunks, so that the copies leave most passes to the kernel.
const WANTED_CHUNKS: u32 = 8192;
const MAX_CHUNK_LENGTH: u32 = 32;
/// Saving variables takes time in the square of their number.
const MAX_FIXED_WORDS: u64 = 512;

#[derive(Clone, Copy)]
pub enum Direction {
    Save,
    Restore,
}

pub struct SavedArrays {
    chunked: Vec<SavedArray>,
    /// Those that the driver keeps in registers, as long as every index is constant.
    fixed: Vec<SavedArray>,
}

struct SavedArray {
    array: Array,
    arena: usize,
    space: Space,
    element: Type,
    /// The most elements that it can have.
    max_length: u32,
    /// So many elements fill whole words.
    chunk_length: u32,
}

impl SavedArrays {
    /// `entry` is to replace the module's entry point.
    pub fn of(module: &Module, entry: &Function, memory: &Memory) -> SavedArrays {
        let mut arrays = SavedArrays { chunked: Vec::new(), fixed: Vec::new() };
        let mut room = MAX_FIXED_WORDS;
        for (arena, usage) in array_uses(module, entry, memory) {
            let array = SavedArray::new(memory, arena, usage.array);
            if usage.is_fixed && array.space == Space::Private && array.words() <= room {
                room -= array.words();
                arrays.fixed.push(array);
            } else {
                arrays.chunked.push(array);
            }
        }
        let factor = (arrays.passes() / u64::from(WANTED_CHUNKS) + 1).min(MAX_CHUNK_LENGTH.into());
        for array in &mut arrays.chunked {
            array.chunk_length *= (factor as u32).min(array.chunks().div_ceil(MAX_CHUNK_LENGTH));
        }
        arrays
    }

    /// The elements of the arrays that are saved as variables, not in chunks.
    pub fn fixed_elements(&self, b: &mut Builder) -> Vec<Variable> {
        let all = self.fixed.iter().flat_map(|it| (0..it.max_length).map(move |index| (it, index)));
        let variable = |(array, index): (&SavedArray, u32)| {
            let index = b.constant(Type::I32, index.into());
            Variable::at(array.pointer(b, index), array.element)
        };
        all.map(variable).collect()
    }

    /// Those of one invocation for private arrays, and of the group for local ones.
    pub fn words(&self, space: Space) -> u64 {
        self.in_space(space).map(SavedArray::words).sum()
    }

    /// The most that copying all arrays one way can take.
    pub fn passes(&self) -> u64 {
        self.chunked.iter().map(|array| u64::from(array.chunks()) + 1).sum()
    }

    fn in_space(&self, space: Space) -> impl Iterator<Item = &SavedArray> {
        self.chunked.iter().filter(move |array| array.space == space)
    }

    /// Copies the arrays of one space if `is_wanted`. They start at word `first` of the buffer.
    pub fn copy(
        &self,
        b: &mut Builder,
        progress: &mut Progress,
        space: Space,
        mut first: Value,
        direction: Direction,
        is_wanted: Value,
    ) {
        let [zero, one] = [0, 1].map(|n| b.constant(Type::I32, n));
        let (first_chunk, chunk_step, word_step) = match space {
            Space::Local => (progress.invocation, progress.invocations, one),
            _ => (zero, one, progress.invocations),
        };
        for array in self.in_space(space) {
            let length = array.length(b, progress);
            let chunks = divide_up(b, length, array.chunk_length);
            let end = b.select(is_wanted, chunks, zero);
            count_up(b, first_chunk..end, chunk_step, &[], |b, chunk, _| {
                let indices = consecutive(b, chunk, array.chunk_words());
                let indices: Values =
                    indices.iter().map(|&i| multiply_add(b, i, word_step, first)).collect();
                let elements = array.elements(b, chunk, length);
                match direction {
                    Direction::Save => array.save(b, progress, &elements, &indices),
                    Direction::Restore => array.restore(b, progress, &elements, &indices),
                }
                Values::new()
            });
            let words = b.constant(Type::I32, array.words());
            first = multiply_add(b, words, word_step, first);
        }
    }
}

impl SavedArray {
    fn new(memory: &Memory, index: usize, array: Array) -> SavedArray {
        let (arena, element) = (&memory.arenas[index], memory.arrays[array.id as usize].element);
        let max_bytes = match arena.local_arguments.len() as u32 {
            0 => arena.fixed_bytes,
            arguments => MAX_LOCAL_BYTES + arguments * arena.align_bytes,
        };
        SavedArray {
            array,
            arena: index,
            space: arena.space,
            element,
            max_length: max_bytes.div_ceil(element.size_bytes()),
            chunk_length: 4u32.div_ceil(element.size_bytes()),
        }
    }

    fn chunks(&self) -> u32 {
        self.max_length.div_ceil(self.chunk_length)
    }

    fn chunk_words(&self) -> u32 {
        self.chunk_length * self.element.size_bytes() / 4
    }

    fn words(&self) -> u64 {
        u64::from(self.chunks()) * u64::from(self.chunk_words())
    }

    /// The number of elements, which depends on the sizes of `local` arguments.
    fn length(&self, b: &mut Builder, progress: &mut Progress) -> Value {
        let arena = &progress.context.memory.arenas[self.arena];
        let mut size_bytes = b.constant(Type::I32, arena.fixed_bytes.into());
        for &argument in &arena.local_arguments {
            let units = divide_up(b, size_bytes, arena.align_bytes);
            let unit = b.constant(Type::I32, arena.align_bytes.into());
            let own = progress.context.inputs.read(b, Input::LocalBytes(argument), Type::I32);
            size_bytes = multiply_add(b, units, unit, own);
        }
        divide_up(b, size_bytes, self.element.size_bytes())
    }

    /// The pointers to a chunk's elements. The last element stands in for those past the end.
    fn elements(&self, b: &mut Builder, chunk: Value, length: Value) -> Values {
        let last = b.binary_constant(Op::Sub, length, 1);
        let point = |b: &mut Builder, index| {
            let index = b.binary(Op::UMin, index, last);
            self.pointer(b, index)
        };
        consecutive(b, chunk, self.chunk_length).into_iter().map(|i| point(b, i)).collect()
    }

    fn pointer(&self, b: &mut Builder, index: Value) -> Value {
        b.emit(Op::Element(self.array), Type::Ptr(self.space), &[index])
    }

    fn save(&self, b: &mut Builder, progress: &mut Progress, from: &[Value], to: &[Value]) {
        let mut lanes = Values::new();
        for &pointer in from {
            let element = b.load(self.element, pointer, self.access());
            lanes.extend(b.split_lanes(element));
        }
        for (word, &index) in to_words(b, &lanes).into_iter().zip(to) {
            progress.store(b, index, word);
        }
    }

    fn restore(&self, b: &mut Builder, progress: &mut Progress, to: &[Value], from: &[Value]) {
        let words: Values = from.iter().map(|&index| progress.load(b, index)).collect();
        for (position, &pointer) in (0..).zip(to) {
            let lanes = b.extract_lanes(&words, position * self.element.size_bytes(), self.element);
            let element = b.join_lanes(&lanes);
            b.store(pointer, element, self.access());
        }
    }

    fn access(&self) -> Access {
        Access::aligned(self.element.size_bytes())
    }
}

/// The `count` numbers from `chunk * count` on.
fn consecutive(b: &mut Builder, chunk: Value, count: u32) -> Values {
    let first = b.binary_constant(Op::Mul, chunk, count.into());
    (0..count).map(|offset| b.binary_constant(Op::Add, first, offset.into())).collect()
}

fn divide_up(b: &mut Builder, dividend: Value, divisor: u32) -> Value {
    let padded = b.binary_constant(Op::Add, dividend, (divisor - 1).into());
    b.binary_constant(Op::UDiv, padded, divisor.into())
}
