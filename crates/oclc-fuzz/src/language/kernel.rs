//! The kernel, which sets up the shared objects and holds the barriers, and its launch.

use oclc_interface::ScalarType;

use super::function::Function;
use super::memory::OBJECT_BYTES;
use super::palette::{Feature, Palette, Space};
use super::statement::SHARED_COUNTERS;
use crate::dice::Dice;
use crate::draft::{removable, removable_line};
use crate::program::{Argument, Buffer, KERNEL, Launch, Role};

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

        let mut body = String::new();
        let mut statements = 2 * self.palette.statements(self.dice);
        if self.has(Feature::Barriers) {
            statements /= 2;
            let head = removable("for (uint round = 0; round < rounds; round++) ");
            let work = self.before_barrier(statements);
            body = removable_line(&format!("{head}{{\n{work}{}}}", self.exchange()));
        }
        body += &self.body(statements);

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
    let words = |size_bytes: usize, role| {
        let pattern = (0..size_bytes.min(4 * 37)).map(|_| dice.bits() as u8).collect();
        let (scalar, length) = (ScalarType::Uint, size_bytes / 4);
        Argument::Buffer(Buffer { scalar, length, pattern, role })
    };
    let size_bytes = ITEMS * OBJECT_BYTES;
    let second = match !palette.has(Feature::Coherence) && dice.one_in(2) {
        true => Argument::Within { parent: 2, offset_bytes: 0, size_bytes },
        false => words(size_bytes, Role::Output),
    };
    Launch {
        global_size: vec![ITEMS],
        global_offset: vec![0],
        local_size: Some(vec![GROUP_ITEMS]),
        arguments: vec![
            words(4 * ITEMS, Role::Output),
            words(4 * SHARED_COUNTERS.len(), Role::Output),
            words(size_bytes, Role::Output),
            second,
            words(OBJECT_BYTES, Role::Constant),
            Argument::Local { size_bytes: GROUP_ITEMS * OBJECT_BYTES },
            Argument::Integer(ScalarType::Uint, dice.bits() >> 32),
            Argument::Integer(ScalarType::Uint, 2),
        ],
    }
}
