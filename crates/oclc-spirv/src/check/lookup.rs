//! Finds the object of a pointer that came from memory or from an integer, by its address.
//!
//! That happens at the access, because a pointer may rest just outside its object. The access then
//! goes through the object that was found, so no later pass can take it for one to another object.

use oclc_interface::NEARBY_BYTES;
use oclc_ir::*;

use super::Checker;
use super::bounds::{Bounds, rights};

impl Checker<'_> {
    /// The bounds of the object that allows an access, or else of the nearest one.
    pub(super) fn look_up(
        &mut self,
        b: &mut Builder,
        pointer: Value,
        size_bytes: u32,
        needed_rights: u64,
        pool: Option<Value>,
    ) -> Bounds {
        let ty = b.ty(pointer);
        if !self.lookups.contains_key(&ty.space()) {
            let func = self.lookup_function(ty.space());
            self.lookups.insert(ty.space(), self.module.functions.push(func));
        }
        let mut args = vec![
            b.reinterpret(pointer, Type::I64),
            b.constant(Type::I64, size_bytes.into()),
            b.constant(Type::I32, needed_rights),
        ];
        args.extend(pool);
        Bounds::from_parts(&b.call(self.lookups[&ty.space()], &args, &Bounds::types(ty)))
    }

    fn lookup_function(&mut self, space: Space) -> Function {
        let mut builder = Builder::new(Function::new("look_up"));
        let (b, ty) = (&mut builder, Type::Ptr(space));
        b.results = Bounds::types(ty).into();
        let [address, size_bytes, needed] =
            [Type::I64, Type::I64, Type::I32].map(|t| b.new_param(t));
        let pool = self.objects.pool.map(|_| b.new_param(Type::Ptr(Space::Private)));

        let mut best = Bounds { offset_bytes: address, ..Bounds::empty(b, ty, 0) };
        let from_null = distance(b, best, size_bytes, needed);
        let mut least = b.binary_constant(Op::UMin, from_null, NEARBY_BYTES);
        for &root in &self.objects.addressable {
            if self.objects.rights(root) & rights::through(space) == 0 {
                continue;
            }
            let mut candidate = self.objects.bounds(b, self.inputs, root, pool).cast(b, ty);
            let start = b.reinterpret(candidate.base, Type::I64);
            candidate.offset_bytes = b.binary(Op::Sub, address, start);
            let distance = distance(b, candidate, size_bytes, needed);
            let is_nearer = b.binary(Op::ULt, distance, least);
            best = Bounds::select(b, is_nearer, candidate, best);
            least = b.binary(Op::UMin, distance, least);
        }
        builder.finish(&best.parts())
    }
}

/// How far an access is outside its bounds. A lack of rights counts as one byte, because arguments
/// with different rights may share memory.
fn distance(b: &mut Builder, bounds: Bounds, size_bytes: Value, needed_rights: Value) -> Value {
    let zero = b.constant(Type::I64, 0);
    let before = b.binary(Op::Sub, zero, bounds.offset_bytes);
    let end = b.binary(Op::Add, bounds.offset_bytes, size_bytes);
    let after = b.binary(Op::Sub, end, bounds.size_bytes);
    let granted = b.binary(Op::And, bounds.rights, needed_rights);
    let is_denied = b.binary(Op::Ne, granted, needed_rights);
    let penalty = b.resize(is_denied, Type::I64, false);
    let outside = b.binary(Op::SMax, before, after);
    b.binary(Op::SMax, outside, penalty)
}
