//! Sends values through slots, for passes that move a definition away from its uses. Slot promotion
//! undoes that.

use std::mem;

use oclc_ir::*;
use rustc_hash::FxHashMap;

use crate::edit::{operands, operands_mut};

const ACCESS: Access = Access { align_bytes: 8, volatile: false, invariant: false };

/// The slot of each spilled value.
#[derive(Default)]
pub struct Spills(FxHashMap<Value, Value>);

impl Spills {
    pub fn add(&mut self, b: &mut Builder, value: Value) {
        let size_bytes = b.ty(value).size_bytes().max(4);
        self.0.entry(value).or_insert_with(|| b.new_slot(size_bytes, ACCESS.align_bytes.into()));
    }

    /// Stores each value right after its definition, and loads it right before each use.
    pub fn apply(&self, b: &mut Builder, body: &mut Region) {
        body.for_each_region_mut(&mut |region| {
            b.begin_region();
            for mut stmt in mem::take(&mut region.stmts) {
                let mut args = Values::from(operands(b, &stmt));
                self.reload(b, &mut args);
                operands_mut(b, &mut stmt).copy_from_slice(&args);
                let results = Values::from(stmt.results());
                b.push(stmt);
                results.into_iter().for_each(|result| self.assign(b, result, result));
            }
            self.reload(b, &mut region.exit.args);
            *region = b.end_region(region.exit.target, &region.exit.args);
        });
    }

    /// Stores `new` in the slot of `value`, if that has one.
    pub fn assign(&self, b: &mut Builder, value: Value, new: Value) {
        if let Some(&slot) = self.0.get(&value) {
            let stored =
                if b.ty(new) == Type::BOOL { b.resize(new, Type::I32, false) } else { new };
            b.store(slot, stored, ACCESS);
        }
    }

    fn reload(&self, b: &mut Builder, values: &mut [Value]) {
        for value in values {
            let Some(&slot) = self.0.get(value) else { continue };
            *value = match b.ty(*value) {
                Type::BOOL => {
                    let stored = b.load(Type::I32, slot, ACCESS);
                    b.binary_constant(Op::Ne, stored, 0)
                }
                ty => b.load(ty, slot, ACCESS),
            };
        }
    }
}
