//! The statements of a grid kernel.

use super::shape::{AXES, BINS, COUNTER_SLACK, Guard, MAX_GROUP_ITEMS, Shape};
use super::term::Counters;
use crate::draft::{removable, removable_line};
use crate::program::KERNEL;

const BARRIER: &str = "barrier(CLK_LOCAL_MEM_FENCE);";

impl Shape<'_> {
    pub fn kernel(&self) -> String {
        let Shape { index, size, sum, inputs: [a, b], output, .. } = *self;
        let restrict = if self.is_restricted { "restrict " } else { "" };
        let parameters = format!(
            "global {output} *{restrict}out, global {output} *{restrict}twin, \
             global const {output} *own, global const {a} *{}a, global const {b} *b, global uint *bins, \
             local {sum} *scratch, {size} w, {size} h, {size} d, {size} pitch, {size} base, \
             {size} n, {size} stride, int radius",
            self.dice.sometimes(3, "restrict "),
        );
        let coordinate =
            |(dimension, (name, _))| format!("{index} {name} = {};\n", self.id(dimension));
        let coordinates: String = AXES.into_iter().enumerate().map(coordinate).collect();
        format!("kernel void {KERNEL}({parameters}) {{\n{coordinates}{}}}\n", self.guarded_body())
    }

    fn id(&self, dimension: usize) -> String {
        match self.dice.number(..6) {
            _ if dimension >= self.dimensions => "0".to_owned(),
            0 => format!("get_global_id({dimension}) - get_global_offset({dimension})"),
            1 => format!(
                "get_group_id({dimension}) * get_local_size({dimension}) + get_local_id({dimension})"
            ),
            _ => format!("get_global_id({dimension})"),
        }
    }

    fn guarded_body(&self) -> String {
        let tests = |comparison, joint| {
            let test = |(axis, size): &(&str, &str)| format!("{axis} {comparison} {size}");
            self.axes().iter().map(test).collect::<Vec<_>>().join(joint)
        };
        let (inside, body) = (tests("<", " && "), self.body());
        match self.guard {
            Guard::Exact => body,
            Guard::If => format!("if ({inside}) {{\n{body}}}\n"),
            Guard::Return => format!("if ({}) return;\n{body}", tests(">=", " || ")),
            Guard::Stride => format!("for (; {inside}; x += get_global_size(0)) {{\n{body}}}\n"),
            Guard::Flag => format!(
                "local {} tile[{MAX_GROUP_ITEMS}];\n\
                 bool inside = {inside};\n\
                 int items = get_local_size(0) * get_local_size(1) * get_local_size(2);\n\
                 int me = (get_local_id(2) * get_local_size(1) + get_local_id(1)) \
                 * get_local_size(0) + get_local_id(0);\n{body}",
                self.sum
            ),
        }
    }

    fn body(&self) -> String {
        let Shape { index, sum, .. } = *self;
        let at = match self.dice.number(..8) {
            0 => "base + (z * w + x) * h + y",
            1 => "base + (z * h + y) * pitch + (w - 1 - x)",
            2 | 3 => "base + cell",
            _ => "cell",
        };
        let cell = if self.dimensions == 1 { "x" } else { "(z * h + y) * pitch + x" };
        let mut text = format!("{index} cell = {cell};\n{index} at = {at};\n{sum} sum = 0;\n");

        let has_barriers = self.guard == Guard::Flag;
        let guard = if has_barriers { "if (inside) " } else { "" };
        for _ in 0..self.dice.number(1..=4) {
            text += &removable_line(&match has_barriers && self.dice.one_in(2) {
                true => self.cooperation(),
                false => format!("{guard}{}", self.statement(Counters::default())),
            });
        }
        text + &removable_line(&format!("{guard}out[{}] += {};", self.slot(), self.narrowed("sum")))
    }

    fn statement(&self, counters: Counters) -> String {
        let in_loop = counters.k || counters.stencil;
        let output = || format!("{}[{}]", self.dice.pick(&["out", "out", "twin"]), self.slot());
        match self.dice.number(..16) {
            0..4 if !in_loop => self.counted_loop(),
            4 | 5 if !in_loop => self.stencil(),
            6 | 7 => format!("if ({}) {{\n{}}}", self.condition(counters), self.block(counters)),
            8 | 9 => format!("{} += {};", output(), self.narrowed(&self.term(counters))),
            10 => format!(
                "{} = {};",
                output(),
                self.narrowed(&format!("sum + {}", self.term(counters)))
            ),
            11 if self.dice.one_in(2) => {
                let bin = format!("(uint){} % {BINS}", self.lane(&self.load(counters)));
                format!("atomic_add(&bins[{bin}], (uint)x + 1);")
            }
            12 if in_loop => {
                format!(
                    "if ({}) {};",
                    self.condition(counters),
                    self.dice.pick(&["break", "continue"])
                )
            }
            12 if self.guard != Guard::Flag => format!("if ({}) return;", self.condition(counters)),
            _ => format!("sum += {};", self.term(counters)),
        }
    }

    fn block(&self, counters: Counters) -> String {
        (0..self.dice.pick(&[1, 1, 2])).map(|_| removable_line(&self.statement(counters))).collect()
    }

    fn counted_loop(&self) -> String {
        let head = match self.dice.number(..8) {
            0 => format!("int k = 0; k < {}; k++", self.dice.number(1..=COUNTER_SLACK)),
            1 => format!("{} k = x % 4; k <= n; k += stride", self.index),
            2 => "int k = (int)n - 1; k >= 0; k--".to_owned(),
            3 => format!("uint k = 0; k < x % {COUNTER_SLACK}; k++"),
            _ => format!("{} k = 0; k < n; k++", self.index),
        };
        format!("for ({head}) {{\n{}}}", self.block(Counters { k: true, stencil: false }))
    }

    /// Offsets of at most 2 in each direction.
    fn stencil(&self) -> String {
        let across = self.dice.pick(&["radius", "radius", "1", "2"]);
        let down = if self.dimensions == 1 { "0" } else { across };
        format!(
            "for (int dy = -{down}; dy <= {down}; dy++) for (int dx = -{across}; dx <= {across}; dx++) {{\n{}}}",
            self.block(Counters { k: false, stencil: true })
        )
    }

    /// Statements in which the work-group shares values through local memory.
    fn cooperation(&self) -> String {
        let tile = self.dice.pick(&["tile", "scratch"]);
        let is_repeated = self.dice.one_in(2);
        let shared = self.term(Counters { k: is_repeated, stencil: false });
        let uses = match self.dice.number(..4) {
            0 => format!("sum += {tile}[items - 1 - me];"),
            1 => format!("if (me > 0) sum += {tile}[me - 1];"),
            2 => format!(
                "for (int i = 0; i < get_local_size(0); i++) sum += {tile}[me - get_local_id(0) + i];"
            ),
            _ => format!(
                "for (int gap = {}; gap > 0; gap >>= 1) {{\n\
                 if (me < gap && me + gap < items) {tile}[me] += {tile}[me + gap];\n\
                 {BARRIER}\n\
                 }}\n\
                 sum += {tile}[0];",
                MAX_GROUP_ITEMS / 2
            ),
        };
        let head =
            if is_repeated { removable("for (int k = 0; k < n; k += 4) ") } else { String::new() };
        let zero = self.sum.cast(0);
        format!(
            "{head}{{\n{tile}[me] = inside ? {shared} : {zero};\n{BARRIER}\n{uses}\n{BARRIER}\n}}"
        )
    }
}
