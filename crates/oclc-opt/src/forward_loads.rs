//! Replaces a load with the value that an earlier load or store of the same place had.
//!
//! Requires: no gotos, and simplified code, in which equal addresses are one value.
//! Ensures: no shared value stays in a register across a barrier, a fence or an atomic.

use oclc_ir::*;

use crate::Changed;
use crate::analysis::{Effects, Place};
use crate::edit::{Substitution, operands_mut};

/// Only this many recent accesses are remembered, which keeps the pass linear.
const WINDOW: usize = 128;

/// Places with the values that they are known to hold, the oldest first.
type Known = Vec<(Place, Value)>;

pub fn forward_loads(func: &mut Function) -> Changed {
    let mut body = std::mem::take(&mut func.body);
    let mut forwarder = Forwarder { func, substitution: Substitution::default(), changed: false };
    forwarder.region(&mut body, Known::new());
    let changed = forwarder.changed;
    func.body = body;
    changed
}

struct Forwarder<'a> {
    func: &'a mut Function,
    substitution: Substitution,
    changed: Changed,
}

impl Forwarder<'_> {
    fn region(&mut self, region: &mut Region, mut known: Known) {
        region.stmts.retain_mut(|stmt| self.stmt(stmt, &mut known));
        self.substitution.apply(&mut region.exit.args);
    }

    /// Returns whether the statement stays.
    fn stmt(&mut self, stmt: &mut Stmt, known: &mut Known) -> bool {
        self.substitution.apply(operands_mut(self.func, stmt));
        match stmt {
            Stmt::Inst(value) if self.func.inst(*value).op.is_repeatable() => return true,
            Stmt::Construct(construct) if !construct.kind.is_loop() => {
                construct.arms.iter_mut().for_each(|arm| self.region(arm, known.clone()));
            }
            _ => {}
        }
        let is_plain_load =
            matches!(stmt, Stmt::Inst(value) if !self.func.inst(*value).op.has_effect());
        if !known.is_empty() && !is_plain_load {
            let effects = Effects::of_stmt(self.func, stmt);
            known.retain(|(place, _)| !effects.may_change(place));
        }
        match stmt {
            Stmt::Inst(value) => return self.access(*value, known),
            Stmt::Construct(construct) if construct.kind.is_loop() => {
                self.region(&mut construct.arms[0], known.clone());
            }
            _ => {}
        }
        true
    }

    fn access(&mut self, value: Value, known: &mut Known) -> bool {
        let inst = self.func.inst(value);
        let content = match inst.op {
            Op::Load(access) if !access.volatile => value,
            Op::Store(access) if !access.volatile => inst.args[1],
            _ => return true,
        };
        let place = Place::of(self.func, value);
        if content == value
            && let Some(&(_, earlier)) = known.iter().find(|(other, _)| *other == place)
        {
            self.substitution.insert(value, earlier);
            self.changed = true;
            return false;
        }
        if known.len() == WINDOW {
            known.remove(0);
        }
        known.push((place, content));
        true
    }
}
