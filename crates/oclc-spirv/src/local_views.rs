//! Gives each local object one element type again, after some of its accesses were joined.
//!
//! The object becomes an array of vectors, and an access to a single scalar names a component.

use oclc_ir::*;
use oclc_opt::Changed;
use oclc_opt::analysis::split_constant;
use oclc_opt::edit::replace_insts;
use rustc_hash::FxHashMap;

use crate::memory::{Memory, Storage};

/// The vector view of each local object that has one in use.
pub struct VectorViews(FxHashMap<Storage, Array>);

impl VectorViews {
    pub fn of(module: &Module, memory: &Memory) -> VectorViews {
        let mut views = FxHashMap::default();
        for func in module.functions.values() {
            func.body.for_each_inst(|value| {
                if let (Op::Element(array), Type::Ptr(Space::Local)) =
                    (func.inst(value).op, func.ty(value))
                    && memory.arrays[array.id as usize].element.is_vector()
                {
                    views.insert(memory.storage(array), array);
                }
            });
        }
        VectorViews(views)
    }

    pub fn apply(&self, func: &mut Function, memory: &Memory) -> Changed {
        if self.0.is_empty() {
            return false;
        }
        replace_insts(func, |b, value| {
            let (Op::Element(array), &[index]) = b.def(value)? else { return None };
            let view = *self.0.get(&memory.storage(array)).filter(|&&view| view != array)?;
            // Whole vectors of the constant part are added last, so that neighbours share the rest.
            let (base, offset) = split_constant(b, Op::Add, index);
            let near = b.binary_constant(Op::Add, base?, offset as u64 & 3);
            let vector = b.binary_constant(Op::AShr, near, 2);
            let vector = b.binary_constant(Op::Add, vector, (offset >> 2) as u64);
            let component = b.binary_constant(Op::And, near, 3);
            Some(b.emit(Op::Element(view), b.ty(value), &[vector, component]))
        });
        true
    }
}
