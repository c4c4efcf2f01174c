//! Keeps in a register a place in memory that a loop accesses at every iteration.
//!
//! Requires: no gotos, simplified code, and invariants hoisted.
//! Ensures: new slots, for [`promote_slots`](crate::promote_slots) to remove. Memory is read only
//! if the loop would have read it, and written only if the loop did write.
//!
//! ```text
//! for (k = 0; k < n; k++)        if (0 < n) sum = c[i];
//!     c[i] += a[k];        =>    for (k = 0; k < n; k++) { sum += a[k]; dirty = 1; }
//!                                if (dirty) c[i] = sum;
//! ```

use oclc_ir::*;
use rustc_hash::FxHashSet;

use crate::Changed;
use crate::analysis::{Guard, Place};
use crate::edit::Copier;

/// More places than this would crowd out the loop's own values.
const MAX_PLACES: usize = 32;

pub fn keep_in_registers(func: &mut Function) -> Changed {
    if !func.body.has_stmt(Stmt::is_loop) {
        return false;
    }
    let slots_before = func.slots.len();
    Builder::rewrite(func, rewrite);
    func.slots.len() > slots_before
}

fn rewrite(b: &mut Builder, region: Region) -> Region {
    b.begin_region();
    for mut stmt in region.stmts {
        for arm in stmt.arms_mut() {
            *arm = rewrite(b, std::mem::take(arm));
        }
        match stmt {
            Stmt::Construct(construct) if construct.kind.is_loop() => append_loop(b, construct),
            _ => b.push(stmt),
        }
    }
    b.end_region(region.exit.target, &region.exit.args)
}

/// What a loop's body holds, at any depth.
#[derive(Default)]
struct Contents {
    defined: FxHashSet<Value>,
    labels: FxHashSet<Label>,
    accesses: Vec<(Value, Place)>,
    /// It has a call, or something through which other work-items' writes may be seen.
    is_opaque: bool,
}

impl Contents {
    fn of(func: &Function, construct: &Construct) -> Contents {
        let mut this = Contents::default();
        this.defined.extend(construct.kind.params());
        construct.arms[0].for_each_stmt(&mut |stmt| {
            this.defined.extend(stmt.results());
            match stmt {
                Stmt::Inst(value) => match func.inst(*value).op {
                    Op::Load(access) | Op::Store(access) if !access.volatile => {
                        this.accesses.push((*value, Place::of(func, *value)));
                    }
                    op => this.is_opaque |= op.has_effect(),
                },
                Stmt::Construct(inner) => _ = this.labels.insert(inner.label),
                Stmt::Call(_) | Stmt::Mark(_) => this.is_opaque = true,
            }
        });
        this
    }

    fn is_inner(&self, target: Target) -> bool {
        matches!(target, Target::Break(l) | Target::Continue(l) if self.labels.contains(&l))
    }

    /// The accesses to a place, if nothing else in the loop conflicts with them.
    fn accesses_to(&self, func: &Function, place: &Place) -> Option<Vec<Value>> {
        let writes = |&(access, _): &(Value, Place)| func.ty(access) == Type::Void;
        let own = self.accesses.iter().filter(|(_, other)| other == place);
        let is_written = own.clone().any(writes);
        let conflicts = |access: &(Value, Place)| {
            access.1 != *place && access.1.may_overlap(place) && (is_written || writes(access))
        };
        let is_safe =
            place.is_constant() || !self.is_opaque && !self.accesses.iter().any(conflicts);
        is_safe.then(|| own.map(|access| access.0).collect())
    }
}

/// A written place, with the slots of its value and of whether it was written.
struct WriteBack {
    pointer: Value,
    access: Access,
    ty: Type,
    slot: Value,
    dirty: Value,
}

fn append_loop(b: &mut Builder, mut construct: Box<Construct>) {
    let contents = Contents::of(b, &construct);
    let (mut entered, mut write_backs) = (None, Vec::new());
    let mut dirty_flags = Vec::new();
    for first in certain_accesses(b, &construct, &contents).into_iter().take(MAX_PLACES) {
        let Inst { op: Op::Load(access) | Op::Store(access), ref args } = *b.inst(first) else {
            continue;
        };
        let (pointer, place) = (args[0], Place::of(b, first));
        let Some(accesses) = contents.accesses_to(b, &place).filter(|all| !all.is_empty()) else {
            continue;
        };
        let slot = b.new_slot(place.ty.size_bytes(), 16);
        if accesses.iter().any(|&inst| b.ty(inst) != Type::Void) {
            let entered = *entered.get_or_insert_with(|| passes_first_test(b, &construct));
            b.when(entered, |b| {
                let initial = b.load(place.ty, pointer, access);
                b.store(slot, initial, access);
            });
        }
        accesses.iter().for_each(|&inst| b.inst_mut(inst).args[0] = slot);
        let stores: Vec<Value> = accesses.into_iter().filter(|&a| b.ty(a) == Type::Void).collect();
        if !stores.is_empty() {
            let (dirty, no) = (b.new_slot(4, 4), b.constant(Type::I32, 0));
            b.store(dirty, no, Access::aligned(4));
            dirty_flags.extend(stores.into_iter().map(|store| (store, dirty)));
            write_backs.push(WriteBack { pointer, access, ty: place.ty, slot, dirty });
        }
    }
    if write_backs.is_empty() {
        return b.push(Stmt::Construct(construct));
    }

    let own = [Target::Break(construct.label), Target::Continue(construct.label)];
    construct.arms[0].for_each_region_mut(&mut |region| {
        b.begin_region();
        for stmt in std::mem::take(&mut region.stmts) {
            if let Some(&(_, dirty)) = dirty_flags.iter().find(|flag| stmt.results() == [flag.0]) {
                let yes = b.constant(Type::I32, 1);
                b.store(dirty, yes, Access::aligned(4));
            }
            b.push(stmt);
        }
        if !own.contains(&region.exit.target) && !contents.is_inner(region.exit.target) {
            write_backs.iter().for_each(|write_back| write_back.append(b));
        }
        *region = b.end_region(region.exit.target, &region.exit.args);
    });
    b.push(Stmt::Construct(construct));
    write_backs.iter().for_each(|write_back| write_back.append(b));
}

impl WriteBack {
    fn append(&self, b: &mut Builder) {
        let dirty = b.load(Type::I32, self.dirty, Access::aligned(4));
        let is_dirty = b.binary_constant(Op::Ne, dirty, 0);
        b.when(is_dirty, |b| {
            let value = b.load(self.ty, self.slot, self.access);
            b.store(self.pointer, value, self.access);
        });
    }
}

/// The guard that a loop's body starts with, unless it accesses memory on its way out.
fn first_test<'a>(func: &Function, construct: &'a Construct) -> Option<(usize, Guard<'a>)> {
    let accesses =
        |stmt: &Stmt| matches!(stmt, Stmt::Inst(v) if func.inst(*v).op.accesses_memory());
    Guard::first_of(func, construct).filter(|(_, guard)| !guard.leaving_arm.has_stmt(accesses))
}

/// The plain accesses with unchanging addresses that run whenever the first test passes.
fn certain_accesses(func: &Function, construct: &Construct, contents: &Contents) -> Vec<Value> {
    let mut accesses = Vec::new();
    let start = first_test(func, construct).map_or(0, |(index, _)| index + 1);
    for stmt in &construct.arms[0].stmts[start..] {
        let mut may_leave = false;
        for arm in stmt.arms() {
            arm.for_each_region(&mut |inner| may_leave |= !contents.is_inner(inner.exit.target));
        }
        if may_leave {
            break;
        }
        if let Stmt::Inst(value) = *stmt
            && let Some((Op::Load(access) | Op::Store(access), args)) = func.def(value)
            && !access.volatile
            && !contents.defined.contains(&args[0])
            && func.as_leaf(args[0]).is_none()
        {
            accesses.push(value);
        }
    }
    accesses
}

/// Computes, before the loop, whether its first iteration gets past its first test.
fn passes_first_test(b: &mut Builder, construct: &Construct) -> Value {
    let body = &construct.arms[0];
    let Some((index, guard)) = first_test(b, construct) else { return b.boolean(true) };
    let mut copier = Copier::within_function();
    copier.bind(construct.kind.params(), construct.kind.operands());
    for stmt in &body.stmts[..index] {
        let copy = copier.stmt(b, stmt);
        b.push(copy);
    }
    let condition = copier.operand(b, guard.condition);
    if guard.passes_if { condition } else { b.not(condition) }
}
