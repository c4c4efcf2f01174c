//! The ranges and arguments of a grid kernel.

use oclc_interface::ScalarType;

use super::shape::{BINS, COUNTER_SLACK, Guard, MAX_GROUP_ITEMS, MAX_STRIDE, Shape};
use crate::numeric::Numeric;
use crate::program::{Argument, Buffer, Launch, Role};

/// Sub-buffers start at multiples of this, which suits every device.
const SUB_BUFFER_ALIGN_BYTES: usize = 256;
/// The length of the pattern that fills a buffer. A prime shows up a wrong stride.
const PATTERN_LENGTH: usize = 61;

/// One dimension of a launch.
struct Extent {
    local_size: usize,
    global_size: usize,
    offset: usize,
    cells: usize,
}

/// The integer arguments.
struct Sizes {
    cells: [usize; 3],
    pitch: usize,
    base: usize,
    n: usize,
}

impl Shape<'_> {
    /// Half of the launches are tidy, with round sizes and no offsets, as benchmarks have them.
    pub fn launch(&self) -> Launch {
        let is_tidy = self.dice.one_in(2);
        let extents: Vec<_> = (0..self.dimensions).map(|d| self.extent(d, is_tidy)).collect();
        let cells = [0, 1, 2].map(|d| extents.get(d).map_or(1, |extent| extent.cells));
        let odd = |choices: &[usize]| if is_tidy { 0 } else { self.dice.pick(choices) };
        let sizes = Sizes {
            cells,
            pitch: cells[0] + odd(&[0, 0, 1, 4]),
            base: odd(&[0, 1, 2, 16]),
            n: if is_tidy { self.dice.pick(&[4, 8, 16]) } else { self.dice.number(..20) },
        };

        let list = |field: fn(&Extent) -> usize| extents.iter().map(field).collect::<Vec<_>>();
        let local_size = list(|extent| extent.local_size);
        let mut arguments = self.buffers(&sizes);
        let size_bytes = local_size.iter().product::<usize>() * self.sum.size_bytes();
        arguments.push(Argument::Local { size_bytes });
        let stride = self.dice.number(1..=MAX_STRIDE);
        let integers = cells.into_iter().chain([sizes.pitch, sizes.base, sizes.n, stride]);
        arguments.extend(integers.map(|value| Argument::Integer(self.size, value as u64)));
        arguments.push(Argument::Integer(ScalarType::Int, self.dice.number(..=2) as u64));
        Launch {
            global_size: list(|extent| extent.global_size),
            global_offset: list(|extent| extent.offset),
            local_size: (self.guard == Guard::Flag || self.dice.one_in(2)).then_some(local_size),
            arguments,
        }
    }

    fn extent(&self, dimension: usize, is_tidy: bool) -> Extent {
        let largest =
            [[MAX_GROUP_ITEMS, 0, 0], [16, 8, 0], [8, 4, 2]][self.dimensions - 1][dimension];
        let local_size = match is_tidy {
            true => largest >> self.dice.number(..2),
            false => self.dice.number(1..=largest),
        };
        let groups = if is_tidy { self.dice.pick(&[2, 4]) } else { self.dice.number(1..=3) };
        let global_size = local_size * if dimension == 2 { groups.min(2) } else { groups };
        let offset = if is_tidy { 0 } else { self.dice.pick(&[0, 0, 0, 0, 0, 0, 1, 4]) };
        let reach = offset + global_size;
        let cells = match self.guard {
            Guard::Exact => reach,
            Guard::Stride if dimension == 0 => self.dice.number(1..3 * reach),
            _ if self.dice.one_in(2) => reach,
            _ => (reach + 1 - self.dice.number(..=local_size)).max(1),
        };
        Extent { local_size, global_size, offset, cells }
    }

    /// The arguments `out`, `twin`, `own`, `a`, `b` and `bins`.
    fn buffers(&self, sizes: &Sizes) -> Vec<Argument> {
        let [_, h, d] = sizes.cells;
        let outputs = (sizes.base + sizes.pitch * h * d) * self.slots;
        let may_overlap = self.dice.one_in(2);
        let [a, b] = self.inputs;
        let mut arguments = Vec::new();

        let size_bytes = outputs * self.output.size_bytes();
        let beyond = size_bytes.next_multiple_of(SUB_BUFFER_ALIGN_BYTES);
        let shares = || may_overlap && !self.is_restricted && self.dice.one_in(2);
        let within_out = |offset_bytes| Argument::Within { parent: 0, offset_bytes, size_bytes };
        if shares() {
            let offset_bytes = self.dice.pick(&[0, 0, beyond]);
            arguments.push(self.buffer(self.output, offset_bytes + size_bytes, Role::Output));
            arguments.push(within_out(offset_bytes));
        } else {
            arguments.extend([(); 2].map(|()| self.buffer(self.output, size_bytes, Role::Output)));
        }
        arguments.push(if shares() {
            within_out(0)
        } else {
            self.buffer(self.output, size_bytes, Role::Input)
        });

        let [a_bytes, b_bytes] = [a, b].map(|ty| input_length(sizes) * ty.size_bytes());
        if may_overlap && (a == b || !self.is_float()) {
            let offset_bytes = self.dice.number(..3) * SUB_BUFFER_ALIGN_BYTES;
            arguments.push(self.buffer(a, a_bytes.max(offset_bytes + b_bytes), Role::Input));
            arguments.push(Argument::Within { parent: 3, offset_bytes, size_bytes: b_bytes });
        } else {
            arguments.extend([
                self.buffer(a, a_bytes, Role::Input),
                self.buffer(b, b_bytes, Role::Input),
            ]);
        }
        arguments.push(self.buffer(Numeric::UINT, 4 * BINS, Role::Output));
        arguments
    }

    fn buffer(&self, Numeric { scalar, .. }: Numeric, size_bytes: usize, role: Role) -> Argument {
        let lane_bytes = scalar.size_bytes() as usize;
        let number = |_| {
            let small = self.dice.bits() % 16;
            let bits = match scalar {
                ScalarType::Float => (small as f32).to_bits().into(),
                _ if self.is_float() => small,
                _ => self.dice.bits(),
            };
            bits.to_le_bytes().into_iter().take(lane_bytes)
        };
        let length = size_bytes.div_ceil(lane_bytes);
        let pattern = (0..PATTERN_LENGTH.min(length)).flat_map(number).collect();
        Argument::Buffer(Buffer { scalar, length, pattern, role })
    }
}

/// More elements than any index of `Shape::input_index` reaches.
fn input_length(&Sizes { cells: [_, h, d], pitch, base, n }: &Sizes) -> usize {
    let padded_grid = (pitch + 4) * (h + 4) * d;
    MAX_STRIDE * padded_grid + (n + COUNTER_SLACK + 1) * (pitch + h) + base
}
