//! Which memory accesses can touch the same bytes.

use oclc_ir::*;

/// The object that a pointer was derived from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Object {
    /// A slot or a global.
    Named(Leaf),
    Argument {
        index: u32,
        distinct: bool,
    },
    Array(Array),
    Unknown,
}

/// The bytes that an access touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    space: Space,
    object: Object,
    /// The access starts `offset_bytes` after this pointer, or after the element with this index.
    /// Without one, it counts from the start of an array.
    pub base: Option<Value>,
    pub offset_bytes: i64,
    pub ty: Type,
    is_constant: bool,
}

/// Longer chains of pointer arithmetic are not followed to their object.
const MAX_STEPS: usize = 16;

impl Place {
    /// The place of a load, a store or an atomic.
    pub fn of(func: &Function, access: Value) -> Place {
        let Inst { op, args } = func.inst(access);
        let (space, ty) = (func.ty(args[0]).space(), func.accessed_type(access));
        let is_constant = space == Space::Constant || op.is_repeatable();
        if let Some((Op::Element(array), &[index])) = func.def(args[0]) {
            let (base, offset) = match func.as_constant(index) {
                Some(bits) => (None, func.ty(index).signed(bits)),
                None => split_constant(func, Op::Add, index),
            };
            let unit_bytes = if func.ty(index) == Type::I32 { ty.size_bytes() } else { 1 };
            let (object, offset_bytes) = (Object::Array(array), offset * i64::from(unit_bytes));
            return Place { space, object, base, offset_bytes, ty, is_constant };
        }
        let (base, offset_bytes) = split_constant(func, Op::PtrAdd, args[0]);
        Place { space, object: object_of(func, args[0]), base, offset_bytes, ty, is_constant }
    }

    /// Whether nothing changes the bytes during the launch.
    pub fn is_constant(&self) -> bool {
        self.is_constant
    }

    /// Whether a store to one of the places can change the other.
    pub fn may_overlap(&self, other: &Place) -> bool {
        let spaces = [self.space, other.space];
        if self.is_constant
            || other.is_constant
            || self.space != other.space && !spaces.contains(&Space::Generic)
        {
            return false;
        }
        if self.base == other.base && self.object == other.object {
            let distance = other.offset_bytes.wrapping_sub(self.offset_bytes);
            return -i64::from(other.ty.size_bytes()) < distance
                && distance < i64::from(self.ty.size_bytes());
        }
        match (self.object, other.object) {
            (Object::Unknown, _) | (_, Object::Unknown) => true,
            (a, b) if a == b => true,
            (Object::Array(a), Object::Array(b)) => a.alias_group == b.alias_group,
            (Object::Argument { distinct: a, .. }, Object::Argument { distinct: b, .. }) => {
                !a && !b
            }
            _ => false,
        }
    }
}

/// The operands of `value` if `op` adds a constant, and otherwise `value` and zero.
pub fn split_constant(func: &Function, op: Op, value: Value) -> (Option<Value>, i64) {
    if let Some((found, &[base, offset])) = func.def(value)
        && let (true, Some(bits)) = (found == op, func.as_constant(offset))
    {
        return (Some(base), func.ty(offset).signed(bits));
    }
    (Some(value), 0)
}

fn object_of(func: &Function, mut pointer: Value) -> Object {
    for _ in 0..MAX_STEPS {
        match (func.as_leaf(pointer), func.def(pointer)) {
            (Some(leaf @ (Leaf::Slot(_) | Leaf::Global(_))), _) => return Object::Named(leaf),
            (_, Some((Op::Argument { index, distinct }, _))) => {
                return Object::Argument { index, distinct };
            }
            (_, Some((Op::PtrAdd | Op::PtrCast, args))) => pointer = args[0],
            _ => break,
        }
    }
    Object::Unknown
}

/// How a piece of code can change memory, or let other work-items' changes be seen.
#[derive(Clone, Default)]
pub struct Effects {
    stores: Vec<Place>,
    /// A barrier, a fence, an atomic or a volatile access: shared memory may have changed.
    synchronises: bool,
    /// A call, or more stores than are worth listing.
    unknown: bool,
}

const MAX_STORES: usize = 64;

impl Effects {
    pub fn of_stmt(func: &Function, stmt: &Stmt) -> Effects {
        let mut effects = Effects::default();
        effects.add(func, stmt);
        for arm in stmt.arms() {
            arm.for_each_stmt(&mut |inner| effects.add(func, inner));
        }
        effects
    }

    fn add(&mut self, func: &Function, stmt: &Stmt) {
        let value = match stmt {
            Stmt::Inst(value) => *value,
            Stmt::Call(_) => return self.unknown = true,
            Stmt::Construct(_) | Stmt::Mark(_) => return,
        };
        let op = func.inst(value).op;
        if matches!(op, Op::Store(_) | Op::Atomic(_)) {
            self.unknown |= self.stores.len() == MAX_STORES;
            if !self.unknown {
                self.stores.push(Place::of(func, value));
            }
        }
        let is_plain_store = matches!(op, Op::Store(access) if !access.volatile);
        self.synchronises |= op.has_effect() && !is_plain_store;
    }

    /// Whether the code can make a load of `place` give another value.
    pub fn may_change(&self, place: &Place) -> bool {
        let by_others = self.synchronises && place.space != Space::Private;
        !place.is_constant
            && (self.unknown || by_others || self.stores.iter().any(|s| s.may_overlap(place)))
    }
}
