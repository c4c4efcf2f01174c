//! The kernel, which sets up the shared objects and holds the barriers, and its launch.

use oclc_interface::ScalarType;

use super::function::Function;
use super::memory::OBJECT_BYTES;
use super::palette::{Feature, Palette, Space};
use super::statement::SHARED_COUNTERS;
use crate::dice::Dice;
use crate::draft::{removable, removable_line};
use crate::program::{Argument, Buffer, KERNEL, Launch};

const ITEMS: usize = 16;
const GROUP_ITEMS: usize = 8;

impl Function<'_> {
    pub fn kernel(mut self) -> String {
        let (element, length) = self.palette.object_elements();
        let objects = [
            (Space::Global, "(global uchar *)(first + item)"),
            (Space::Global, "(global uchar *)(second + item)"),
            (Space::Local, "(local uchar *)(tile + slot)"),
            (Space::Local, "(local uchar *)(scratch + slot)"),
            (Space::Constant, "(constant uchar *)fixed"),
        ];
        self.objects.extend(objects.map(|(space, text)| (space, text.to_owned())));

        let body = if self.has(Feature::Barriers) {
            let head = removable("for (uint round = 0; round < rounds; round++) ");
            let rounds = format!("{head}{{\n{}{}}}", self.straight_line(), self.exchange());
            removable_line(&rounds) + &self.straight_line()
        } else {
            self.body(self.dice.number(12..=36))
        };

        let mut local_objects = String::new();
        if self.palette.spaces.contains(&Space::Local) {
            local_objects = format!(
                "local {element} tile[{}] ALIGNED;\n\
                 for (uint i = 0; i < {length}; i++) {{\n\
                 tile[slot + i] = seed >> i;\n\
                 scratch[slot + i] = seed * i;\n\
                 }}\n",
                length * GROUP_ITEMS
            );
        }
        format!(
            "\nkernel void {KERNEL}(global uint *out, global uint *shared, global {element} *first, \
             global {element} *second, constant {element} *fixed, local {element} *scratch, \
             uint salt, uint rounds) {{\n\
             size_t item = get_global_id(0) * {length};\n\
             uint slot = get_local_id(0) * {length};\n\
             uint seed = (get_global_id(0) + salt) * 0x9e3779b1u;\n\
             {}{}{body}{}\
             out[get_global_id(0)] = hash;\n\
             }}\n",
            removable(&local_objects),
            self.prologue(),
            self.epilogue(),
        )
    }

    /// Statements that every work-item gets past. Loops stay in the helpers, because PoCL 3.1
    /// crashes on some that share a function with a barrier.
    fn straight_line(&self) -> String {
        let simple = (0..self.dice.number(2..=8)).map(|_| self.simple_statement());
        simple.chain(self.call()).map(|statement| removable_line(&statement)).collect()
    }

    /// Reads the objects of another work-item of the group, between two barriers.
    fn exchange(&self) -> String {
        let (_, length) = self.palette.object_elements();
        let read = |array: &str, start: &str| {
            let other = self.dice.number(1..GROUP_ITEMS) * length + self.dice.number(..length);
            removable_line(&format!("hash = hash * 31 + {array}[{start} ^ {other}];"))
        };
        let mut reads = String::new();
        let mut flags = "CLK_LOCAL_MEM_FENCE";
        if self.palette.spaces.contains(&Space::Local) {
            reads += &(read("tile", "slot") + &read("scratch", "slot"));
        }
        if self.has(Feature::Coherence) {
            reads += &(read("first", "item") + &read("second", "item"));
            flags = "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE";
        }
        removable_line(&format!("barrier({flags});\n{reads}barrier({flags});"))
    }
}

pub fn launch(dice: &Dice, palette: &Palette) -> Launch {
    let words = |size_bytes: usize, is_output| {
        let pattern = (0..size_bytes.min(4 * 37)).map(|_| dice.bits() as u8).collect();
        let (scalar, length) = (ScalarType::Uint, size_bytes / 4);
        Argument::Buffer(Buffer { scalar, length, pattern, is_output })
    };
    let size_bytes = ITEMS * OBJECT_BYTES;
    let second = match !palette.has(Feature::Coherence) && dice.one_in(2) {
        true => Argument::Within { parent: 2, offset_bytes: 0, size_bytes },
        false => words(size_bytes, true),
    };
    Launch {
        global_size: vec![ITEMS],
        global_offset: vec![0],
        local_size: Some(vec![GROUP_ITEMS]),
        arguments: vec![
            words(4 * ITEMS, true),
            words(4 * SHARED_COUNTERS.len(), true),
            words(size_bytes, true),
            second,
            words(OBJECT_BYTES, false),
            Argument::Local { size_bytes: GROUP_ITEMS * OBJECT_BYTES },
            Argument::Integer(ScalarType::Uint, dice.bits() >> 32),
            Argument::Integer(ScalarType::Uint, 2),
        ],
    }
}
