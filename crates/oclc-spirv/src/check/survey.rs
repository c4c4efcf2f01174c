//! Puts variables into registers, and gathers what must be known before any function is changed.

use std::collections::BTreeSet;

use cranelift_entity::{EntitySet, SecondaryMap};
use oclc_interface::{AccessKind, CheckedAccess};
use oclc_ir::*;
use oclc_opt::edit::replace_insts;
use oclc_opt::{Runner, promote_slots, remove_gotos};

use super::open_loops;
use crate::pointers::{Root, instantiate};

#[derive(Default)]
pub struct Survey {
    pub functions: SecondaryMap<FuncId, FunctionSurvey>,
    /// The objects whose addresses go into memory or into an integer.
    pub escaped: BTreeSet<Root>,
    /// A pointer from memory or from an integer may lead to private memory.
    pub looks_up_private: bool,
    /// The local variables of the user's code.
    pub local_variables: BTreeSet<Global>,
    /// The operation and the description of each access that may reach local memory.
    pub local_accesses: Vec<(Op, CheckedAccess)>,
}

#[derive(Clone, Default)]
pub struct FunctionSurvey {
    /// It or a function that it calls has one.
    pub has_barrier: bool,
    /// The accesses whose pointers may have come from memory or from an integer.
    pub needs_lookup: EntitySet<Value>,
    /// See [`open_loops`].
    pub open_loops: EntitySet<Label>,
}

impl Survey {
    /// Each function of `module` comes after those that it calls.
    pub fn prepare(module: &mut Module, entry: FuncId) -> Survey {
        let mut survey = Survey::default();
        for id in module.functions.keys() {
            let mut runner = Runner::take(module, id);
            runner.run_in_module("remove_gotos", remove_gotos);
            runner.run("pin_misused_slots", pin_misused_slots);
            // Only once: another run would trust the accesses through pointers that this frees.
            runner.run("promote_slots", promote_slots);
            let func = &runner.func;
            let has_barrier = func.body.has_stmt(|stmt| survey.is_barrier(func, stmt));
            survey.functions[id].has_barrier = has_barrier;
            survey.functions[id].open_loops = open_loops::find(func, &survey);
        }
        for instance in instantiate(module, entry) {
            let func = &module.functions[instance.source];
            func.body.for_each_inst(|value| {
                if let Some((Op::Store(_), &[_, pointer]) | (Op::PtrToInt, &[pointer])) =
                    func.def(value)
                {
                    survey.escaped.extend(instance.points_to.roots(pointer));
                }
                if let Some((op, &[pointer, ..])) = func.def(value)
                    && op.accesses_memory()
                {
                    let roots = instance.points_to.roots(pointer);
                    survey.note_access(module, instance.source, value, roots);
                }
            });
        }
        for func in module.functions.values().filter(|func| !is_library(func)) {
            let is_local = |&global: &Global| module.globals[global].space == Space::Local;
            survey.local_variables.extend(globals_of(func).filter(is_local));
        }
        survey
    }

    /// Whether a statement is a barrier, or a call that may reach one.
    pub fn is_barrier(&self, func: &Function, stmt: &Stmt) -> bool {
        match stmt {
            Stmt::Inst(value) => matches!(func.inst(*value).op, Op::Barrier(_)),
            Stmt::Call(call) => self.functions[call.callee].has_barrier,
            Stmt::Construct(_) | Stmt::Mark(_) => false,
        }
    }

    /// Whether a statement is a barrier or has one inside.
    pub fn holds_barrier(&self, func: &Function, stmt: &Stmt) -> bool {
        let is_barrier = |stmt: &Stmt| self.is_barrier(func, stmt);
        is_barrier(stmt) || stmt.arms().iter().any(|arm| arm.has_stmt(is_barrier))
    }

    fn note_access(&mut self, module: &Module, id: FuncId, access: Value, roots: &[Root]) {
        let func = &module.functions[id];
        let Inst { op, args } = func.inst(access);
        let space = func.ty(args[0]).space();
        if roots.iter().any(|root| matches!(root, Root::Unknown(_))) {
            self.functions[id].needs_lookup.insert(access);
            self.looks_up_private |= matches!(space, Space::Private | Space::Generic);
        }
        let may_be_local =
            |root: &Root| !matches!(root, Root::Slot(..) | Root::AnySlot | Root::Null);
        if matches!(space, Space::Local | Space::Generic) && roots.iter().any(may_be_local) {
            self.local_accesses.push((*op, describe_access(func, access)));
        }
    }
}

/// The library is trusted with its own variables, but not with the pointers that it is given.
pub fn is_library(func: &Function) -> bool {
    func.location == Location::NONE
}

pub fn globals_of(func: &Function) -> impl Iterator<Item = Global> {
    func.values.keys().filter_map(|value| match func.as_leaf(value)? {
        Leaf::Global(global) => Some(global),
        _ => None,
    })
}

pub fn describe_access(func: &Function, access: Value) -> CheckedAccess {
    let size_bytes = func.accessed_type(access).size_bytes();
    let (kind, align_bytes) = match func.inst(access).op {
        Op::Load(access) => (AccessKind::Read, access.align_bytes.into()),
        Op::Store(access) => (AccessKind::Write, access.align_bytes.into()),
        Op::Atomic(Atomic { op: AtomicOp::Load, .. }) => (AccessKind::AtomicRead, size_bytes),
        _ => (AccessKind::AtomicWrite, size_bytes),
    };
    CheckedAccess { kind, size_bytes, align_bytes }
}

/// Keeps in memory each slot that has a faulty access at a constant offset, which promotion would
/// drop without a word.
fn pin_misused_slots(func: &mut Function) {
    replace_insts(func, |b, value| {
        let (_, &[pointer, ..]) = b.def(value).filter(|(op, _)| op.accesses_memory())? else {
            return None;
        };
        let (mut base, mut offset) = (pointer, 0u64);
        while let Some((Op::PtrAdd, &[from, step])) = b.def(base) {
            (base, offset) = (from, offset.wrapping_add(b.as_constant(step)?));
        }
        let Leaf::Slot(slot) = b.as_leaf(base)? else { return None };
        let access = describe_access(b, value);
        if offset.saturating_add(access.size_bytes.into()) > b.slots[slot].size_bytes.into()
            || !offset.is_multiple_of(access.align_bytes.into())
        {
            let always = b.boolean(true);
            b.inst_mut(value).args[0] = b.select(always, pointer, pointer);
        }
        None
    });
}
