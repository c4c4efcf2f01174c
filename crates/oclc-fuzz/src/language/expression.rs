//! Expressions without side effects. `depth` limits how far they nest.

use oclc_interface::ScalarType;

use super::function::{Function, Typed};
use super::memory::WINDOW_BYTES;
use super::palette::Feature;
use crate::draft::{removable, replaceable};
use crate::numeric::{INTEGERS, Numeric};

const COMPARISONS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];

impl Function<'_> {
    /// A postfix expression of exactly this integer type.
    pub fn value(&self, ty: Numeric, depth: usize) -> String {
        let text = match depth.checked_sub(1) {
            Some(depth) if !self.dice.one_in(6) => self.operation(ty, depth),
            _ if self.dice.one_in(4) => self.constant(ty),
            _ if self.dice.one_in(4) => self.adapt(self.scalar_variable(), ty),
            _ => self.adapt(self.readable_place(), ty),
        };
        replaceable(&text, &ty.cast("seed"))
    }

    /// Mostly a small number or one next to a power of two, since folds go wrong at such edges.
    pub fn constant(&self, ty: Numeric) -> String {
        let power = 1u64 << self.dice.pick(&[3, 7, 8, 15, 16, 24, 31, 32, ty.lane_bits() - 1]);
        let bits = match self.dice.number(..6) {
            0 | 1 => self.dice.number(..6) as u64,
            2 => !(self.dice.number(..3) as u64),
            3 => power - self.dice.number(..2) as u64,
            4 => power.wrapping_neg(),
            _ => self.dice.bits(),
        };
        ty.cast(format!("{:#x}", bits & ty.unsigned().max()))
    }

    /// A scalar that takes no memory access: preferably the newest loop counter.
    pub fn scalar_variable(&self) -> Typed {
        let variable = match self.counters.last() {
            Some(newest) if self.dice.one_in(2) => newest.clone(),
            Some(_) if self.dice.one_in(4) => self.dice.pick(&self.counters),
            _ if self.dice.one_in(3) => Typed { text: "(hash >> 9)".to_owned(), ty: Numeric::UINT },
            _ => self.dice.pick(&self.variables),
        };
        let ty = variable.ty.lane();
        Typed { text: self.adapt(variable, ty), ty }
    }

    /// Converts to any integer type, with a swizzle if the lanes differ.
    pub fn adapt(&self, Typed { mut text, ty: from }: Typed, to: Numeric) -> String {
        if from.is_scalar() {
            return if from == to { text } else { to.cast(text) };
        }
        if from.lanes != to.lanes {
            text += ".s";
            text.extend((0..to.lanes).map(|_| format!("{:x}", self.dice.number(..from.lanes))));
        }
        if from.scalar == to.scalar { text } else { to.convert(&text) }
    }

    fn operation(&self, ty: Numeric, depth: usize) -> String {
        let operand = || self.value(ty, depth);
        let right = || if self.dice.one_in(2) { self.constant(ty) } else { operand() };
        match self.dice.number(..20) {
            0..5 => wrapping(ty, &operand(), self.dice.pick(&["+", "+", "-", "*"]), &right()),
            5 => wrapping(ty, &operand(), "<<", &right()),
            6..9 => binary(ty, &operand(), self.dice.pick(&["&", "&", "|", "^"]), &right()),
            9 => binary(ty, &operand(), ">>", &right()),
            10 => binary(ty, &operand(), self.dice.pick(&["/", "%"]), &self.divisor(ty, depth)),
            11 => format!("(({ty})({} ? {} : {}))", self.condition(depth), operand(), right()),
            12 if ty.is_scalar() => ty.cast(self.condition(depth)),
            12 => format!("as_{ty}({} {} {})", operand(), self.dice.pick(&COMPARISONS), right()),
            13 => ty.cast(self.signed_arithmetic(depth)),
            14 => format!("(({ty})~{})", operand()),
            15 if self.has(Feature::Builtins) => self.builtin(ty, depth),
            16 if self.has(Feature::Floats) => self.bits_of_float(ty, depth),
            17 if self.has(Feature::Vectors) => self.vector_operation(ty, depth),
            18 => format!("{}({}, {})", self.dice.pick(&["min", "max"]), operand(), right()),
            _ => {
                let from = Numeric { scalar: self.dice.pick(&INTEGERS), ..ty };
                ty.convert(&self.value(from, depth + usize::from(self.dice.one_in(2))))
            }
        }
    }

    fn divisor(&self, ty: Numeric, depth: usize) -> String {
        let small = || binary(ty, &self.value(ty, depth), "&", &ty.cast(63));
        match self.dice.number(..3) {
            0 => ty.cast(self.dice.pick(&[1, 2, 3, 4, 7, 10, 16, 127, -2, -7])),
            1 => format!("({} + {})", ty.cast(1), small()),
            _ if ty.is_signed() => format!("({} - {})", ty.cast(-2), small()),
            _ => format!("({} | {})", ty.cast(1), self.value(ty, depth)),
        }
    }

    /// Signed arithmetic on operands that are too narrow to overflow it.
    fn signed_arithmetic(&self, depth: usize) -> String {
        use ScalarType::*;

        let (wide, left, right) = self.dice.pick(&[
            (Int, Short, Uchar),
            (Int, Char, Ushort),
            (Long, Int, Int),
            (Long, Uint, Short),
        ]);
        let [left, right] = [left, right].map(|narrow| self.value(narrow.into(), depth));
        format!("({wide}){left} {} {right}", self.dice.pick(&["+", "-", "*"]))
    }

    fn builtin(&self, ty: Numeric, depth: usize) -> String {
        let (name, count) = self.dice.pick(&[
            ("clz", 1),
            ("popcount", 1),
            ("rotate", 2),
            ("mul_hi", 2),
            ("add_sat", 2),
            ("sub_sat", 2),
            ("hadd", 2),
            ("bitselect", 3),
            ("select", 3),
        ]);
        if self.dice.one_in(4) {
            let from = Numeric { scalar: self.dice.pick(&INTEGERS), ..ty };
            return format!("convert_{ty}_sat({})", self.value(from, depth));
        }
        let operands: Vec<_> = (0..count).map(|_| self.value(ty, depth)).collect();
        format!("{name}({})", operands.join(", "))
    }

    fn vector_operation(&self, ty: Numeric, depth: usize) -> String {
        let loaded = self.memory_type();
        let lane = Numeric::from(self.dice.pick(&INTEGERS));
        let same_size = lane.with_lanes(ty.size_bytes() / lane.size_bytes());
        match self.dice.number(..3) {
            0 if !loaded.is_scalar() => {
                let loaded = loaded.with_lanes(if loaded.lanes == 4 {
                    self.dice.number(3..=4)
                } else {
                    loaded.lanes
                });
                let address = self.vector_address(self.any_space(), loaded);
                self.adapt(
                    Typed { text: format!("vload{}({address})", loaded.lanes), ty: loaded },
                    ty,
                )
            }
            1 if ty.lanes != 3 && (1..=8).contains(&same_size.lanes) => {
                format!("as_{ty}({})", self.value(same_size, depth))
            }
            _ if ty.is_scalar() => {
                let vector = ty.with_lanes(self.dice.number(2..=4));
                self.adapt(Typed { text: self.value(vector, depth), ty: vector }, ty)
            }
            _ => {
                let [low, high] = [ty.lanes / 2, ty.lanes.div_ceil(2)]
                    .map(|lanes| self.value(ty.with_lanes(lanes), depth));
                format!("(({ty})({low}, {high}))")
            }
        }
    }

    /// A float of at most 2^15 to the power of 2^`depth`, and never so small that it is denormal.
    pub fn float(&self, depth: usize) -> String {
        let ty = self.palette.float;
        let operand = || self.float(depth - 1);
        let text = match self.dice.number(..if depth == 0 { 4 } else { 12 }) {
            0 => ty.cast(self.dice.pick(&["0", "1", "-1", "0.5f", "0.1f", "3"])),
            1 => ty.cast(self.value(ScalarType::Short.into(), 0)),
            2 | 3 => self.dice.pick(&["f0", "f1"]).to_owned(),
            4..8 => format!("({} {} {})", operand(), self.dice.pick(&["+", "-", "*"]), operand()),
            8 => format!("{}({}, {})", self.dice.pick(&["fmin", "fmax"]), operand(), operand()),
            9 => format!("{}({})", self.dice.pick(&["fabs", "floor", "ceil", "trunc"]), operand()),
            10 => format!("(-{})", operand()),
            _ => format!("({} ? {} : {})", self.condition(0), operand(), operand()),
        };
        replaceable(&text, "f0")
    }

    /// A `float` that is not a negative zero.
    pub fn plain_float(&self, depth: usize) -> String {
        format!("((float){} + 0.125f)", self.float(depth.min(2)))
    }

    fn bits_of_float(&self, ty: Numeric, depth: usize) -> String {
        ty.cast(match self.dice.number(..3) {
            0 => format!("convert_{}_sat({})", ty.lane(), self.float(depth.min(2))),
            1 => format!("as_uint((float){})", self.value(self.scalar_type(), depth)),
            _ => format!("as_uint({})", self.plain_float(depth + 1)),
        })
    }

    /// An `int` that is 0 or 1.
    pub fn condition(&self, depth: usize) -> String {
        let (ty, comparison) = (self.scalar_type(), self.dice.pick(&COMPARISONS));
        let text = match self.dice.number(..12) {
            0 | 1 if depth > 0 => {
                let joined = format!(
                    "{} {} ",
                    self.condition(depth - 1),
                    self.dice.pick(&["&&", "||", "&", "^"])
                );
                format!("({}{})", removable(&joined), self.condition(depth - 1))
            }
            2 if depth > 0 => format!("(!{})", self.condition(depth)),
            3 if depth > 0 && self.has(Feature::Floats) => {
                format!("({} {comparison} {})", self.float(1), self.float(0))
            }
            4 if depth > 0 => self.pointer_condition(),
            5 | 6 if depth > 0 => {
                let other = if self.dice.one_in(3) { self.scalar_type() } else { ty };
                format!("({} {comparison} {})", self.value(ty, depth), self.value(other, 0))
            }
            7 | 8 => {
                let Typed { text, ty } = self.scalar_variable();
                format!("({text} {comparison} {})", self.constant(ty))
            }
            _ => format!(
                "(({} & {}) != 0)",
                self.scalar_variable().text,
                self.dice.pick(&[1, 2, 4, 6])
            ),
        };
        replaceable(&text, "(seed >> 31 != 0)")
    }

    fn pointer_condition(&self) -> String {
        let space = self.any_space();
        if self.dice.one_in(2) {
            return format!("({} == {})", self.pointer(space, 0), self.pointer(space, 0));
        }
        let inside = || format!("({space}_p + {})", self.index(WINDOW_BYTES));
        match self.dice.one_in(2) {
            true => format!("({} {} {})", inside(), self.dice.pick(&COMPARISONS), inside()),
            false => format!("({} - {} < {})", inside(), inside(), self.dice.pick(&[-2, 0, 3])),
        }
    }
}

/// An operation that cannot overflow. The cast undoes the promotion of narrow scalars.
fn binary(ty: Numeric, left: &str, operator: &str, right: &str) -> String {
    format!("(({ty})({left}{}))", removable(&format!(" {operator} {right}")))
}

/// An operation that is done without sign, so that it wraps.
fn wrapping(ty: Numeric, left: &str, operator: &str, right: &str) -> String {
    let unsigned = ty.unsigned();
    if ty.is_scalar() {
        let wide = if ty.lane_bits() < 32 { Numeric::UINT } else { unsigned };
        return binary(ty, &format!("({wide}){left}"), operator, right);
    }
    let [left, right] = [left, right].map(|operand| format!("as_{unsigned}({operand})"));
    format!("as_{ty}{}", binary(unsigned, &left, operator, &right))
}
