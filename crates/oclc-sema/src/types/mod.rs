//! The types of OpenCL C and their layout, which equals that of a 64-bit host.
//!
//! A [`Type`] is a small value that compares with `==`. Pointer, array, record and function types
//! keep their parts in the [`Types`] table. A typedef name is the type that it stands for.

mod display;
mod linking;
mod record;
mod scalar;

use std::ops::Index;

use cranelift_entity::PrimaryMap;
use indexmap::IndexSet;
use oclc_interface::ImageType;
use oclc_ir as ir;
pub use oclc_ir::Space;
use rustc_hash::FxBuildHasher;

pub use record::{Field, Record, RecordBuilder};
pub use scalar::Scalar;

use crate::handle;

handle!(PointerId);
handle!(ArrayId);
handle!(RecordId);
handle!(PrototypeId);

/// No object may be larger, so offsets fit in 32 bits.
pub const MAX_OBJECT_BYTES: u32 = i32::MAX as u32;

/// A type without its outermost qualifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// The type of something whose error has been reported. Nothing more is said about it.
    Error,
    Void,
    Scalar(Scalar),
    /// 2, 3, 4, 8 or 16 lanes, never of `bool`.
    Vector(Scalar, u8),
    Pointer(PointerId),
    Array(ArrayId),
    Record(RecordId),
    /// Only declarations have this type.
    Function(PrototypeId),
    /// `event_t`, which holds 64 bits.
    Event,
    /// `atomic_int` and its kin, which only builtins may read and write.
    Atomic(Scalar),
    /// The 32-bit number by which the back end knows a kernel's image.
    Image(ImageType),
    /// The 32 bits of a sampler's `CLK_*` flags.
    Sampler,
}

impl Type {
    pub const BOOL: Type = Type::Scalar(Scalar::Bool);
    pub const CHAR: Type = Type::Scalar(Scalar::Char);
    pub const INT: Type = Type::Scalar(Scalar::Int);
    pub const UINT: Type = Type::Scalar(Scalar::Uint);
    /// Also `ptrdiff_t` and `intptr_t`.
    pub const LONG: Type = Type::Scalar(Scalar::Long);
    /// Also `size_t` and `uintptr_t`.
    pub const ULONG: Type = Type::Scalar(Scalar::Ulong);
    pub const FLOAT: Type = Type::Scalar(Scalar::Float);

    /// A scalar for one lane, and a vector for more.
    pub fn with_lanes(scalar: Scalar, lanes: u8) -> Type {
        if lanes == 1 { Type::Scalar(scalar) } else { Type::Vector(scalar, lanes) }
    }

    /// The type of each lane of a scalar or a vector.
    pub fn lane(self) -> Option<Scalar> {
        match self {
            Type::Scalar(scalar) | Type::Vector(scalar, _) => Some(scalar),
            _ => None,
        }
    }

    /// The lanes of a vector, and one for any other type.
    pub fn lanes(self) -> u8 {
        if let Type::Vector(_, lanes) = self { lanes } else { 1 }
    }

    /// Whether this is a scalar integer type or `bool`.
    pub fn is_integer(self) -> bool {
        matches!(self, Type::Scalar(scalar) if scalar.is_integer())
    }

    pub fn has_float_lanes(self) -> bool {
        self.lane().is_some_and(Scalar::is_float)
    }

    pub fn has_integer_lanes(self) -> bool {
        self.lane().is_some_and(Scalar::is_integer)
    }

    pub fn is_vector(self) -> bool {
        matches!(self, Type::Vector(..))
    }

    pub fn is_pointer(self) -> bool {
        matches!(self, Type::Pointer(_))
    }

    /// Whether this is what C calls a scalar type, which can be tested for zero.
    pub fn is_testable(self) -> bool {
        matches!(self, Type::Scalar(_) | Type::Pointer(_))
    }

    pub fn is_aggregate(self) -> bool {
        matches!(self, Type::Array(_) | Type::Record(_))
    }

    pub fn is_image_or_sampler(self) -> bool {
        matches!(self, Type::Image(_) | Type::Sampler)
    }

    pub fn is_error(self) -> bool {
        self == Type::Error
    }

    pub fn with(self, qualifiers: Qualifiers) -> Qualified {
        Qualified { ty: self, qualifiers }
    }

    pub fn in_space(self, space: Space) -> Qualified {
        self.with(Qualifiers { space: Some(space), ..Qualifiers::default() })
    }
}

/// The qualifiers of an array's elements are kept on the array.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Qualifiers {
    pub is_const: bool,
    pub is_volatile: bool,
    pub is_restrict: bool,
    /// Always known for a variable, an lvalue and what a pointer points to.
    pub space: Option<Space>,
    /// Replaces the type's own alignment: from an attribute, or for a member of a packed record.
    pub align_log2: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Qualified {
    pub ty: Type,
    pub qualifiers: Qualifiers,
}

impl Qualified {
    pub fn space(self) -> Space {
        self.qualifiers.space.unwrap_or(Space::Private)
    }

    /// Whether a variable of this type lives as long as the program.
    pub fn is_static(self) -> bool {
        matches!(self.space(), Space::Constant | Space::Global)
    }

    pub fn aligned_to(mut self, align_bytes: u32) -> Qualified {
        self.qualifiers.align_log2 = Some(align_bytes.trailing_zeros() as u8);
        self
    }
}

impl From<Type> for Qualified {
    fn from(ty: Type) -> Qualified {
        ty.with(Qualifiers::default())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    pub element: Type,
    /// Absent for `[]`.
    pub length: Option<u32>,
    /// Kept here so that nested arrays need no recursion.
    element_layout: Layout,
}

impl Array {
    pub fn stride_bytes(self) -> u32 {
        self.element_layout.size_bytes
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Prototype {
    pub result: Type,
    pub parameters: Vec<Type>,
    pub is_variadic: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    pub size_bytes: u32,
    pub align_bytes: u32,
}

/// The parts of every derived type. `types[id]` looks one up; for a pointer it gives the pointee.
#[derive(Debug, Default)]
pub struct Types {
    pointees: IndexSet<Qualified, FxBuildHasher>,
    arrays: IndexSet<Array, FxBuildHasher>,
    prototypes: IndexSet<Prototype, FxBuildHasher>,
    pub records: PrimaryMap<RecordId, Record>,
}

macro_rules! index_by {
    ($id:ident, $table:ident, $entry:ident) => {
        impl Index<$id> for Types {
            type Output = $entry;

            fn index(&self, id: $id) -> &$entry {
                &self.$table[id.0 as usize]
            }
        }
    };
}

index_by!(PointerId, pointees, Qualified);
index_by!(ArrayId, arrays, Array);
index_by!(PrototypeId, prototypes, Prototype);

impl Types {
    /// The pointee is private if it names no address space.
    pub fn pointer_to(&mut self, mut pointee: Qualified) -> Type {
        if pointee.ty.is_error() {
            return Type::Error;
        }
        pointee.qualifiers.space = Some(pointee.space());
        Type::Pointer(PointerId(self.pointees.insert_full(pointee).0 as u32))
    }

    /// Gives `None` if the array would be too large. The element type must be complete.
    pub fn array_of(&mut self, element: Type, length: Option<u32>) -> Option<Type> {
        let element_layout = self.layout(element);
        let size_bytes = element_layout.size_bytes.checked_mul(length.unwrap_or(0))?;
        let id = self.arrays.insert_full(Array { element, length, element_layout }).0;
        (size_bytes <= MAX_OBJECT_BYTES).then_some(Type::Array(ArrayId(id as u32)))
    }

    pub fn prototype(&mut self, prototype: Prototype) -> PrototypeId {
        PrototypeId(self.prototypes.insert_full(prototype).0 as u32)
    }

    pub fn pointee(&self, ty: Type) -> Option<Qualified> {
        if let Type::Pointer(id) = ty { Some(self[id]) } else { None }
    }

    /// The members of a record, or none if it is incomplete.
    pub fn fields(&self, id: RecordId) -> &[Field] {
        self.records[id].body.as_ref().map_or(&[], |body| &body.fields)
    }

    /// What remains when all array dimensions are taken off.
    pub fn innermost_element(&self, mut ty: Type) -> Type {
        while let Type::Array(id) = ty {
            ty = self[id].element;
        }
        ty
    }

    /// How many pointers, arrays and records lie around each other. A record that is only pointed
    /// to does not count.
    pub fn depth(&self, mut ty: Type) -> usize {
        let (mut depth, mut is_held) = (0, true);
        loop {
            (ty, is_held) = match ty {
                Type::Pointer(id) => (self[id].ty, false),
                Type::Array(id) => (self[id].element, is_held),
                Type::Record(id) if is_held => {
                    return depth + self.records[id].body.as_ref().map_or(0, |body| body.depth);
                }
                _ => return depth,
            };
            depth += 1;
        }
    }

    /// Whether an object can have the type.
    pub fn is_complete(&self, ty: Type) -> bool {
        match ty {
            Type::Void | Type::Function(_) => false,
            Type::Array(id) => self[id].length.is_some(),
            Type::Record(id) => self.records[id].body.is_some(),
            _ => true,
        }
    }

    /// An incomplete type has the size zero.
    pub fn layout(&self, ty: Type) -> Layout {
        let natural = |size_bytes| Layout { size_bytes, align_bytes: size_bytes };
        let empty = Layout { size_bytes: 0, align_bytes: 1 };
        match ty {
            Type::Error | Type::Void | Type::Function(_) => empty,
            Type::Scalar(scalar) | Type::Atomic(scalar) => natural(scalar.size_bytes()),
            Type::Vector(scalar, lanes) => {
                natural(scalar.size_bytes() * u32::from(lanes).next_power_of_two())
            }
            Type::Pointer(_) | Type::Event => natural(8),
            Type::Image(_) | Type::Sampler => natural(4),
            Type::Array(id) => {
                let Array { length, element_layout, .. } = self[id];
                let size_bytes = element_layout.size_bytes * length.unwrap_or(0);
                Layout { size_bytes, ..element_layout }
            }
            Type::Record(id) => self.records[id].body.as_ref().map_or(empty, |body| body.layout),
        }
    }

    pub fn size_bytes(&self, ty: Type) -> u32 {
        self.layout(ty).size_bytes
    }

    /// `_Alignof`, which heeds attributes.
    pub fn align_bytes(&self, ty: Qualified) -> u32 {
        ty.qualifiers.align_log2.map_or_else(|| self.layout(ty.ty).align_bytes, |log2| 1 << log2)
    }

    /// How far adding one moves a pointer. As in GNU C, that is one byte for `void *`.
    pub fn stride_bytes(&self, pointer: Type) -> u32 {
        match self.pointee(pointer).expect("only a pointer has a stride").ty {
            Type::Void => 1,
            pointee => self.size_bytes(pointee),
        }
    }

    /// The IR type of each lane of a value. An aggregate is passed as a private pointer.
    pub fn ir_lane(&self, ty: Type) -> ir::Type {
        match ty {
            Type::Scalar(scalar) | Type::Vector(scalar, _) | Type::Atomic(scalar) => scalar.ir(),
            Type::Pointer(id) => ir::Type::Ptr(self[id].space()),
            Type::Event => ir::Type::I64,
            Type::Image(_) | Type::Sampler => ir::Type::I32,
            Type::Array(_) | Type::Record(_) => ir::Type::Ptr(Space::Private),
            Type::Error | Type::Void | Type::Function(_) => ir::Type::Void,
        }
    }

    /// Whether C treats two types as the same, which ignores alignment and unknown lengths.
    pub fn are_compatible(&self, mut left: Type, mut right: Type) -> bool {
        let significant = |ty: Qualified| Qualifiers { align_log2: None, ..ty.qualifiers };
        while left != right {
            (left, right) = match (left, right) {
                (Type::Pointer(a), Type::Pointer(b))
                    if significant(self[a]) == significant(self[b]) =>
                {
                    (self[a].ty, self[b].ty)
                }
                (Type::Array(a), Type::Array(b))
                    if self[a].length.zip(self[b].length).is_none_or(|(a, b)| a == b) =>
                {
                    (self[a].element, self[b].element)
                }
                _ => return left.is_error() || right.is_error(),
            };
        }
        true
    }
}
