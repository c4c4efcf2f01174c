//! What travels with each pointer: which object it belongs to, and where in that it points.

use oclc_ir::*;

/// The bits of [`Bounds::rights`].
pub mod rights {
    use oclc_ir::Space;

    /// The object may be accessed through a pointer into this space.
    pub const fn through(space: Space) -> u64 {
        1 << space as u64
    }

    pub const WRITE: u64 = 1 << 5;
    /// Races on the object are looked for.
    pub const WATCHED: u64 = 1 << 6;
    /// The pointer came from memory or from an integer, so only its address tells its object.
    pub const UNRESOLVED: u64 = 1 << 7;
    pub const ALL_ACCESSES: u64 = WATCHED - 1;
}

#[derive(Clone, Copy)]
pub struct Bounds {
    /// The start of the object, with the pointer's type.
    pub base: Value,
    /// An `I64`, like the next.
    pub offset_bytes: Value,
    pub size_bytes: Value,
    /// An `I32`, as in [`oclc_interface::FaultRecord::object`].
    pub object: Value,
    /// An `I32`.
    pub rights: Value,
}

impl Bounds {
    pub const PARTS: usize = 5;

    pub fn types(pointer: Type) -> [Type; Bounds::PARTS] {
        [pointer, Type::I64, Type::I64, Type::I32, Type::I32]
    }

    pub fn parts(self) -> [Value; Bounds::PARTS] {
        [self.base, self.offset_bytes, self.size_bytes, self.object, self.rights]
    }

    pub fn from_parts(parts: &[Value]) -> Bounds {
        let &[base, offset_bytes, size_bytes, object, rights] = parts else {
            panic!("bounds have five parts");
        };
        Bounds { base, offset_bytes, size_bytes, object, rights }
    }

    /// For a pointer of this type that leads to no object.
    pub fn empty(b: &mut Builder, pointer: Type, rights: u64) -> Bounds {
        let nothing = Bounds::from_parts(&super::zeros(b, &Bounds::types(pointer)));
        Bounds { rights: b.constant(Type::I32, rights), ..nothing }
    }

    /// For a pointer of the library's own, with which every access passes.
    pub fn unlimited(b: &mut Builder, pointer: Value) -> Bounds {
        let ty = b.ty(pointer);
        let empty = Bounds::empty(b, ty, rights::ALL_ACCESSES);
        let [offset_bytes, size_bytes] = [1 << 40, 1 << 41].map(|n| b.constant(Type::I64, n));
        Bounds { base: pointer, offset_bytes, size_bytes, ..empty }
    }

    pub fn select(b: &mut Builder, condition: Value, if_true: Bounds, if_false: Bounds) -> Bounds {
        let (yes, no) = (if_true.parts(), if_false.parts());
        let parts: Values =
            yes.into_iter().zip(no).map(|(x, y)| b.select(condition, x, y)).collect();
        Bounds::from_parts(&parts)
    }

    /// The same for a pointer into another address space.
    pub fn cast(self, b: &mut Builder, ty: Type) -> Bounds {
        if b.ty(self.base) == ty {
            return self;
        }
        Bounds { base: b.emit(Op::PtrCast, ty, &[self.base]), ..self }
    }

    /// Whether the object has all of these rights.
    pub fn has(self, b: &mut Builder, rights: u64) -> Value {
        let granted = b.binary_constant(Op::And, self.rights, rights);
        b.binary_constant(Op::Eq, granted, rights)
    }
}
