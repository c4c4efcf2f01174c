//! The expressions of a grid kernel.

use super::shape::Shape;
use crate::draft::{removable, replaceable};

/// The loop counters that an expression may use.
#[derive(Clone, Copy, Default)]
pub struct Counters {
    /// `k`, which is not negative.
    pub k: bool,
    /// `dx` and `dy`, which are `int`s of either sign.
    pub stencil: bool,
}

impl Shape<'_> {
    /// The index of one of the cell's outputs.
    pub fn slot(&self) -> String {
        let slot = self.dice.number(..self.slots);
        match self.slots {
            1 => "at".to_owned(),
            _ if self.is_planar => format!("at + {slot} * pitch * h * d"),
            slots => format!("at * {slots} + {slot}"),
        }
    }

    /// An index into the inputs. `Shape::input_length` covers each of these.
    fn input_index(&self, counters: Counters) -> String {
        let small = self.dice.number(..4);
        let text = match self.dice.number(..8) {
            0..6 if counters.stencil => {
                let row = "clamp((int)y + dy, 0, (int)h - 1)";
                let column = [
                    "clamp((int)x + dx, 0, (int)w - 1)",
                    "min(max((int)x + dx, 0), (int)w - 1)",
                    "(x + w * 4 + dx) % w",
                ];
                self.dice.pick(&[
                    format!("{row} * pitch + {}", self.dice.pick(&column)),
                    "(y + 2 + dy) * pitch + x + 2 + dx".to_owned(),
                    "(dy + 2) * 5 + dx + 2".to_owned(),
                ])
            }
            0..6 if counters.k => {
                let forms =
                    ["y * n + k", "k * pitch + x", "x * n + k", "cell + k", "k", "k * w + y"];
                self.dice.pick(&forms).to_owned()
            }
            0..3 => "cell".to_owned(),
            3 => format!("cell + {small}"),
            4 => format!("cell * {} + {small}", self.dice.pick(&["2", "3", "stride"])),
            _ => {
                let forms = [
                    "x",
                    "y",
                    "base",
                    "3",
                    "w - 1 - x",
                    "cell / 2",
                    "cell % (n + 1)",
                    "x * h + y",
                    "cell ^ 1",
                ];
                self.dice.pick(&forms).to_owned()
            }
        };
        replaceable(&text, "x")
    }

    /// An element of an input, as the type of sums.
    pub fn load(&self, counters: Counters) -> String {
        let which = self.dice.number(..2);
        let (name, ty) = (["a", "b"][which], self.inputs[which]);
        let element = |index: &str| match ty.is_scalar() || self.dice.one_in(2) {
            true => self.sum.convert(&format!("{name}[{index}]")),
            false => {
                let scalars = format!("(global const {} *){name}", ty.lane());
                self.sum.convert(&format!("vload{}({index}, {scalars})", ty.lanes))
            }
        };
        let zero = self.sum.cast(0);
        match self.dice.number(..12) {
            0 => format!("(x > 0 ? {} : {zero})", element("cell - 1")),
            1 => format!("(y + 1 < h ? {} : {zero})", element("cell + pitch")),
            2 => element(&format!(
                "(uint){} % w",
                self.lane(&format!("b[{}]", self.input_index(counters)))
            )),
            _ => element(&self.input_index(counters)),
        }
    }

    /// The first lane of a value.
    pub fn lane(&self, text: &str) -> String {
        if self.sum.is_scalar() { text.to_owned() } else { format!("{text}.x") }
    }

    /// A value of the type of sums.
    pub fn term(&self, counters: Counters) -> String {
        let load = || self.load(counters);
        let pair =
            |operator| format!("({}{})", load(), removable(&format!(" {operator} {}", load())));
        let text = match self.dice.number(..12) {
            0..3 => pair("*"),
            3 => pair(self.dice.pick(&["+", "-"])),
            4 => format!("{}({}, {})", self.dice.pick(&["min", "max"]), load(), load()),
            5 => self.sum.cast(self.dice.pick(&[
                "x",
                "y",
                "cell",
                "n",
                "get_global_size(0)",
                "get_global_id(0)",
            ])),
            6 => self.sum.convert(&format!("own[{}]", self.slot())),
            7 if !self.is_float() => pair("^"),
            8 if !self.is_float() => {
                let operator = self.dice.pick(&["/", "%", ">>"]);
                format!(
                    "({} {operator} {})",
                    load(),
                    self.sum.cast(self.dice.pick(&["stride", "w", "n + 1"]))
                )
            }
            _ => load(),
        };
        replaceable(&text, &self.sum.cast("x"))
    }

    /// A sum as the type of outputs.
    pub fn narrowed(&self, text: &str) -> String {
        match self.is_float() && self.output != self.sum {
            true => format!("convert_{}_sat({text})", self.output),
            false => self.output.convert(text),
        }
    }

    pub fn condition(&self, counters: Counters) -> String {
        let forms =
            ["x & 1", "x == 0", "x + 1 < w", "x < y", "n > 4", "x >= radius", "cell % 3 == 0"];
        match self.dice.number(..4) {
            0 => {
                format!("{} > {}", self.lane(&self.load(counters)), self.lane(&self.load(counters)))
            }
            1 if counters.k => self.dice.pick(&["k == x", "k & 1", "k + x >= w"]).to_owned(),
            1 if counters.stencil => "(int)x + dx >= 0 && (int)x + dx < (int)w".to_owned(),
            _ => self.dice.pick(&forms).to_owned(),
        }
    }
}
