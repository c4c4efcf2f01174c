//! Statements that hold no others.

use super::function::{Function, Typed};
use super::memory::WINDOW_BYTES;
use super::palette::{Feature, Space};
use crate::numeric::Numeric;

/// The one operation that each counter of the buffer `shared` gets, so that the order is no matter.
pub const SHARED_COUNTERS: [&str; 6] = ["add", "sub", "min", "max", "xor", "or"];

impl Function<'_> {
    pub fn simple_statement(&self) -> String {
        let special = match self.dice.number(..20) {
            0..3 => {
                let ty = self.any_type();
                Some(self.observe(&Typed { text: self.value(ty, 2), ty }))
            }
            3..5 => Some(self.pointer_assignment()),
            5..7 => self.call(),
            7 if self.has(Feature::Floats) => Some(self.float_assignment()),
            8 if self.has(Feature::Structs) => Some(self.record_copy()),
            9 if self.has(Feature::Atomics) => Some(self.atomic()),
            10 if self.has(Feature::Vectors) => self.vector_store(),
            11 => {
                let operator = self.dice.pick(&["&&", "||"]);
                let effect = format!("(hash += {})", self.value(Numeric::UINT, 1));
                Some(format!("(void)({} {operator} {effect});", self.condition(1)))
            }
            _ => None,
        };
        special.unwrap_or_else(|| self.assignment())
    }

    fn assignment(&self) -> String {
        let Typed { text, ty } = self.writable_place();
        let sum_is_defined = !ty.is_signed() || ty.is_scalar() && ty.lane_bits() < 32;
        let operator = match self.dice.number(..8) {
            0 => self.dice.pick(&["^=", "|=", "&=", ">>="]),
            1 | 2 if sum_is_defined => self.dice.pick(&["+=", "-="]),
            3 if !ty.is_signed() => return format!("{text}{};", self.dice.pick(&["++", "--"])),
            _ => "=",
        };
        format!("{text} {operator} {};", self.value(ty, self.dice.number(1..=3)))
    }

    fn float_assignment(&self) -> String {
        if self.has(Feature::Unions) && self.dice.one_in(3) {
            return format!("mix.f = {};", self.plain_float(1));
        }
        let [low, high] = [-30_000, 30_000].map(|limit| self.palette.float.cast(limit));
        format!("f{} = rint(clamp({}, {low}, {high}));", self.dice.number(..2), self.float(2))
    }

    fn pointer_assignment(&self) -> String {
        let space = self.any_space();
        let (variable, pointer) = (self.pointer_variable(space), self.pointer(space, 1));
        match self.dice.number(..5) {
            0 => format!("{space}_maybe = {} ? {pointer} : 0;", self.condition(0)),
            1 if self.has(Feature::StoredPointers) => {
                format!("swap_{space}(&{variable}, &{});", self.pointer_variable(space))
            }
            _ => format!("{variable} = {pointer};"),
        }
    }

    /// Padding is unspecified, so only a packed struct is copied to where bytes can be read.
    fn record_copy(&self) -> String {
        let to = self.record(self.writable_space().filter(|_| self.palette.is_packed));
        format!("{to} = {};", self.record(Some(self.any_space())))
    }

    fn vector_store(&self) -> Option<String> {
        let ty = self.memory_type().with_lanes(self.dice.number(2..=4));
        let space = self.writable_space().filter(|_| ty.size_bytes() <= WINDOW_BYTES)?;
        Some(format!(
            "vstore{}({}, {});",
            ty.lanes,
            self.value(ty, 1),
            self.vector_address(space, ty)
        ))
    }

    fn atomic(&self) -> String {
        let (space, ty) = (self.any_space(), self.dice.pick(&[Numeric::INT, Numeric::UINT]));
        if matches!(space, Space::Global | Space::Local) {
            let name = self.dice.pick(&["add", "xchg", "min", "max", "and"]);
            let pointer = format!("{} + {}", self.view(space, ty), self.index(WINDOW_BYTES / 4));
            return format!("hash ^= atomic_{name}({pointer}, {});", self.value(ty, 1));
        }
        let counter = self.dice.number(..SHARED_COUNTERS.len());
        let operand = self.value(Numeric::UINT, 1);
        format!("atomic_{}(shared + {counter}, {operand});", SHARED_COUNTERS[counter])
    }

    pub fn call(&self) -> Option<String> {
        // Calls in nested loops would multiply the running time.
        if self.helpers.is_empty() || self.flow.loops > usize::from(self.result.is_none()) {
            return None;
        }
        let helper = self.dice.pick(self.helpers);
        let seed = self.value(Numeric::UINT, 0);
        let mut arguments = vec![seed, "shared".to_owned(), self.value(helper.parameter, 1)];
        arguments.extend(self.has(Feature::Structs).then(|| self.record(Some(self.any_space()))));
        arguments.extend(self.palette.spaces.iter().map(|&space| self.pointer(space, 0)));
        let text = format!("{}({})", helper.name, arguments.join(", "));
        Some(self.observe(&Typed { text, ty: helper.result }))
    }
}
