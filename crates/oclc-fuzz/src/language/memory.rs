//! Pointers, and the places that can be read and assigned.
//!
//! An object is two windows, and every pointer expression gives the start of a window. So an access
//! that fits a window is in bounds and aligned, whichever object the pointer reaches.

use oclc_interface::ScalarType;

use super::function::{ARRAY_LENGTH, Function, Typed};
use super::palette::{Feature, Space};
use crate::draft::replaceable;
use crate::numeric::Numeric;

pub const WINDOW_BYTES: usize = 16;
pub const OBJECT_BYTES: usize = 2 * WINDOW_BYTES;

impl Function<'_> {
    pub fn objects_in(&self, space: Space) -> Vec<&str> {
        self.objects.iter().filter(|object| object.0 == space).map(|object| &*object.1).collect()
    }

    pub fn any_space(&self) -> Space {
        self.dice.pick(&self.palette.spaces)
    }

    pub fn writable_space(&self) -> Option<Space> {
        Some(self.any_space()).filter(|&space| space != Space::Constant)
    }

    /// A type that fits a window. A vector of three is left out, since its padding is unspecified.
    pub fn memory_type(&self) -> Numeric {
        let ty = Numeric::from(self.dice.pick(&self.palette.memory_scalars));
        let is_vector = self.has(Feature::Vectors) && self.dice.one_in(3);
        let lanes = if is_vector { self.dice.pick(&[2, 4, 8]) } else { 1 };
        ty.with_lanes(lanes.min(WINDOW_BYTES / ty.size_bytes()))
    }

    /// An integer below `count`.
    pub fn index(&self, count: usize) -> String {
        let constant = self.dice.number(..count).to_string();
        if !self.has(Feature::VariableIndices) || self.dice.one_in(2) {
            return constant;
        }
        let Typed { text, ty } = self.scalar_variable();
        let text = match count.is_power_of_two() && self.dice.one_in(2) {
            true => format!("({text} & {})", count - 1),
            false => format!("({} % {count})", ty.unsigned().cast(text)),
        };
        replaceable(&text, &constant)
    }

    /// A variable that holds a pointer that is not null.
    pub fn pointer_variable(&self, space: Space) -> String {
        if self.has(Feature::StoredPointers) && self.dice.one_in(3) {
            return format!("{space}_pair[{}]", self.index(2));
        }
        format!("{space}_{}", self.dice.pick(&["p", "q"]))
    }

    /// A `uchar` pointer to a window.
    pub fn pointer(&self, space: Space, depth: usize) -> String {
        let inner = || self.pointer(space, depth - 1);
        let objects = self.objects_in(space);
        let text = match self.dice.number(..if depth == 0 { 4 } else { 10 }) {
            0 | 1 if !objects.is_empty() => {
                format!("({} + {} * {WINDOW_BYTES})", self.dice.pick(&objects), self.index(2))
            }
            4 | 5 => format!("({} ? {} : {})", self.condition(0), inner(), inner()),
            6 => format!("pick_{space}({}, {}, {})", self.condition(0), inner(), inner()),
            7 => format!("({space}_maybe ? {space}_maybe : {})", inner()),
            8 if self.has(Feature::StoredPointers) => {
                let step = self.dice.number(..WINDOW_BYTES);
                let back = self.dice.pick(&[format!("- {step}"), "& ~15ul".to_owned()]);
                format!("(({space} uchar *)((uintptr_t)({} + {step}) {back}))", inner())
            }
            _ => self.pointer_variable(space),
        };
        replaceable(&text, &format!("{space}_p"))
    }

    /// A window seen as an array of `pointee`.
    pub fn view(&self, space: Space, pointee: impl std::fmt::Display) -> String {
        format!("(({space} {pointee} *){})", self.pointer(space, usize::from(self.dice.one_in(4))))
    }

    /// The offset and the pointer for a `vload` or a `vstore` of a vector that fits a window.
    pub fn vector_address(&self, space: Space, ty: Numeric) -> String {
        let spare = WINDOW_BYTES / ty.lane().size_bytes() - ty.lanes;
        let offset = self.dice.number(..=spare / ty.lanes);
        let shift = self.index(spare - offset * ty.lanes + 1);
        format!("{offset}, {} + {shift}", self.view(space, ty.lane()))
    }

    pub fn readable_place(&self) -> Typed {
        self.place(Some(self.any_space()))
    }

    pub fn writable_place(&self) -> Typed {
        self.place(self.writable_space())
    }

    /// An lvalue. If it is behind a pointer, it is in `space`.
    fn place(&self, space: Option<Space>) -> Typed {
        let whole = match (self.dice.number(..10), space) {
            (0..3, Some(space)) => self.element_of_window(space),
            (3 | 4, _) if self.has(Feature::Structs) => self.member(&self.record(space)),
            (5, _) if self.has(Feature::Unions) => self.union_member(),
            (6, _) if self.has(Feature::Arrays) => Typed {
                text: format!("array[{}]", self.index(ARRAY_LENGTH)),
                ty: self.array_element,
            },
            _ => self.dice.pick(&self.variables),
        };
        if whole.ty.is_scalar() || self.dice.one_in(2) { whole } else { self.some_lanes(whole) }
    }

    fn element_of_window(&self, space: Space) -> Typed {
        let ty = self.memory_type();
        let count = WINDOW_BYTES / ty.size_bytes();
        let is_volatile = self.has(Feature::Coherence) && self.dice.one_in(8);
        let view =
            self.view(space, if is_volatile { format!("volatile {ty}") } else { ty.to_string() });
        let text = match self.dice.one_in(5) {
            true => format!("({view} + {count})[-1 - (int){}]", self.index(count)),
            false => format!("{view}[{}]", self.index(count)),
        };
        Typed { text, ty }
    }

    /// An lvalue of type `Record`.
    pub fn record(&self, space: Option<Space>) -> String {
        match (self.dice.number(..3), space) {
            (0, Some(space)) => format!("(*{})", self.view(space, "Record")),
            (1, _) => format!("nest.two[{}]", self.index(2)),
            _ => "nest.one".to_owned(),
        }
    }

    fn member(&self, record: &str) -> Typed {
        let number = self.dice.number(..self.palette.members.len());
        let member = &self.palette.members[number];
        let index = if member.is_pair { format!("[{}]", self.index(2)) } else { String::new() };
        Typed { text: format!("{record}.m{number}{index}"), ty: member.ty }
    }

    fn union_member(&self) -> Typed {
        let (text, scalar, lanes) = match self.dice.number(..5) {
            0 => ("mix.l".to_owned(), ScalarType::Ulong, 1),
            1 => (format!("mix.w[{}]", self.index(2)), ScalarType::Uint, 1),
            2 => (format!("mix.s[{}]", self.index(4)), ScalarType::Short, 1),
            3 => (format!("mix.b[{}]", self.index(8)), ScalarType::Uchar, 1),
            _ => ("mix.v".to_owned(), ScalarType::Uchar, 4),
        };
        Typed { text, ty: Numeric { scalar, lanes } }
    }

    /// Lanes of a vector, none of them twice.
    fn some_lanes(&self, Typed { text, ty }: Typed) -> Typed {
        if ty.lanes != 3 && self.dice.one_in(3) {
            let half = self.dice.pick(&["lo", "hi", "even", "odd"]);
            return Typed { text: format!("{text}.{half}"), ty: ty.with_lanes(ty.lanes / 2) };
        }
        let mut unused: Vec<usize> = (0..ty.lanes).collect();
        let count = self.dice.number(1..=ty.lanes.min(4));
        let digit = |_| format!("{:x}", unused.swap_remove(self.dice.number(..unused.len())));
        let digits: String = (0..count).map(digit).collect();
        Typed { text: format!("{text}.s{digits}"), ty: ty.with_lanes(count) }
    }
}
