//! Rewrites one function so that bounds travel with its pointers, and its faults are recorded.
//!
//! Each list of parameters, arguments or results is followed by the bounds of its pointers. For a
//! function then come the pool, if there is one, and, if it can fault, its first site and the
//! record.

use std::mem;

use oclc_interface::SiteKind;
use oclc_ir::*;
use oclc_opt::edit::{Substitution, operands_mut, retarget};
use rustc_hash::FxHashMap;

use super::bounds::{Bounds, rights};
use super::record::Record;
use super::sites::{FIRST_SITE, FirstSite};
use super::survey::is_library;
use super::{Checker, change_exits, group_size, types_of, zeros};
use crate::pointers::Root;

/// The function's callees have been instrumented.
pub fn instrument(checker: &mut Checker, id: FuncId) {
    let mut func = mem::take(&mut checker.module.functions[id]);
    Builder::rewrite(&mut func, |b, body| {
        let is_entry = id == checker.entry;
        let first_site = match is_entry {
            true => b.constant(Type::I32, FIRST_SITE.into()),
            false => b.new_bound(Type::I32),
        };
        let mut this = Instrumenter {
            record: Record::new(b),
            b,
            checker,
            id,
            first_site,
            can_fault: false,
            pool: None,
            bounds: FxHashMap::default(),
            substitution: Substitution::default(),
            open_loops: FxHashMap::default(),
        };
        let mut body = this.function(body);
        if is_entry {
            body = this.with_report(body);
        } else if this.can_fault {
            this.pass_record(&mut body);
        }
        if this.can_fault {
            checker.sites.end_function(id, &b.name, is_entry);
        }
        body
    });
    checker.module.functions[id] = func;
}

pub struct Instrumenter<'a, 'c> {
    pub b: &'a mut Builder,
    pub checker: &'a mut Checker<'c>,
    pub id: FuncId,
    pub record: Record,
    first_site: Value,
    can_fault: bool,
    pub pool: Option<Value>,
    /// Pointers that are not listed, and are no leaves, are the library's own.
    bounds: FxHashMap<Value, Bounds>,
    substitution: Substitution,
    /// The result types of the loops that end after a fault.
    open_loops: FxHashMap<Label, Vec<Type>>,
}

impl Instrumenter<'_, '_> {
    fn function(&mut self, body: Region) -> Region {
        self.b.begin_region();
        let mut params = mem::take(&mut self.b.params);
        self.receive(&mut params);
        self.b.params = params;
        let pointers = self.b.results.iter().copied().filter(|ty| ty.is_ptr());
        let added: Vec<Type> = pointers.flat_map(Bounds::types).collect();
        self.b.results.extend(added);

        self.pool = self.checker.objects.pool.map(|pool| match self.id == self.checker.entry {
            true => self.b.new_slot(pool.size_bytes, pool.align_bytes),
            false => self.b.new_param(Type::Ptr(Space::Private)),
        });
        for slot in self.b.slots.keys() {
            if self.checker.objects.is_pooled(Root::Slot(self.id, slot)) {
                let bounds = self.object(Root::Slot(self.id, slot));
                let address = self.b.leaf(Type::Ptr(Space::Private), Leaf::Slot(slot));
                self.substitution.insert(address, bounds.base);
                self.bounds.insert(bounds.base, bounds);
            }
        }
        self.rest_of_region(body)
    }

    /// The entry point starts with a clean record, and writes it out wherever it ends.
    fn with_report(&mut self, mut body: Region) -> Region {
        let (label, b) = (self.b.new_label(), &mut *self.b);
        b.location = b.func.location;
        b.begin_region();
        let clean = zeros(b, &Record::TYPES);
        self.record.set(b, &clean);
        if let Some(races) = &self.checker.races {
            races.clear_shadow(b, &self.checker.objects, self.checker.inputs);
        }
        retarget(&mut body, Target::Return, Target::Break(label));
        b.construct(label, Kind::Block, vec![body], &[]);
        self.record.write_out(b);
        b.end_region(Target::Return, &[])
    }

    fn pass_record(&mut self, body: &mut Region) {
        let (b, record) = (&mut *self.b, self.record);
        b.params.push(self.first_site);
        let given = Record::TYPES.map(|ty| b.new_param(ty));
        b.begin_region();
        record.set(b, &given);
        body.stmts.splice(0..0, b.end_region(Target::Unreachable, &[]).stmts);
        b.results.extend(Record::TYPES);
        change_exits(b, body, |b, exit| {
            if exit.target == Target::Return {
                exit.args.extend(record.get(b));
            }
        });
    }

    /// Fills the builder's open region, and ends it.
    fn rest_of_region(&mut self, Region { stmts, mut exit }: Region) -> Region {
        stmts.into_iter().for_each(|stmt| self.stmt(stmt));
        self.substitution.apply(&mut exit.args);
        self.send(&mut exit.args);
        match exit.target {
            Target::Unreachable => {
                let always = self.b.boolean(true);
                self.fault_if(always, SiteKind::Unreachable, None);
                let types = self.b.results.clone();
                exit = Exit::new(Target::Return, &zeros(self.b, &types));
            }
            Target::Continue(label) if self.can_fault && self.open_loops.contains_key(&label) => {
                let results = zeros(self.b, &self.open_loops[&label]);
                let has_fault = self.record.has_fault(self.b);
                self.b.when(has_fault, |b| b.exit(Target::Break(label), &results));
            }
            _ => {}
        }
        self.b.end_region(exit.target, &exit.args)
    }

    fn stmt(&mut self, mut stmt: Stmt) {
        self.substitution.apply(operands_mut(self.b, &mut stmt));
        match stmt {
            Stmt::Inst(value) => self.inst(value),
            Stmt::Call(call) => self.call(call),
            Stmt::Construct(construct) => self.construct(construct),
            Stmt::Mark(_) => panic!("gotos must be removed first"),
        }
    }

    fn inst(&mut self, mut value: Value) {
        self.b.location = self.b.values[value].location;
        let Inst { op, args } = self.b.inst(value).clone();
        match op {
            _ if op.accesses_memory() => {
                let result = self.access(value);
                self.substitution.insert(value, result);
                value = result;
            }
            Op::Barrier(scope) => self.barrier(scope, args[0]),
            Op::UDiv | Op::SDiv | Op::URem | Op::SRem => {
                self.check_divisor(args[1]);
                self.b.push(Stmt::Inst(value));
            }
            _ => self.b.push(Stmt::Inst(value)),
        }
        let ty = self.b.ty(value);
        if ty.is_ptr()
            && let Some(bounds) = self.derive(op, ty, &args)
        {
            self.bounds.insert(value, bounds);
        }
    }

    /// The bounds of an instruction's result.
    fn derive(&mut self, op: Op, ty: Type, args: &[Value]) -> Option<Bounds> {
        Some(match op {
            Op::Argument { index, .. } => self.object(Root::Argument(index)),
            // The library keeps to the pixels of an image and to the buffer of `printf`.
            Op::Pixels | Op::System(_) => return None,
            Op::PtrAdd => {
                let from = self.bounds_of(args[0])?;
                Bounds { offset_bytes: self.b.binary(Op::Add, from.offset_bytes, args[1]), ..from }
            }
            Op::PtrCast => self.bounds_of(args[0])?.cast(self.b, ty),
            Op::Select => {
                let [if_true, if_false] = [args[1], args[2]].map(|arg| self.any_bounds(arg));
                Bounds::select(self.b, args[0], if_true, if_false)
            }
            _ => Bounds::empty(self.b, ty, rights::UNRESOLVED),
        })
    }

    fn object(&mut self, root: Root) -> Bounds {
        self.checker.objects.bounds(self.b, self.checker.inputs, root, self.pool)
    }

    /// `None` for a pointer of the library's own.
    pub fn bounds_of(&mut self, pointer: Value) -> Option<Bounds> {
        let ty = self.b.ty(pointer);
        Some(match self.b.as_leaf(pointer) {
            None => *self.bounds.get(&pointer)?,
            Some(Leaf::Undefined | Leaf::Constant(0)) => Bounds::empty(self.b, ty, 0),
            Some(Leaf::Constant(_)) => Bounds::empty(self.b, ty, rights::UNRESOLVED),
            Some(Leaf::Slot(_) | Leaf::Global(_)) if is_library(self.b) => return None,
            Some(Leaf::Slot(slot)) => self.object(Root::Slot(self.id, slot)),
            Some(Leaf::Global(global)) => self.object(Root::Global(global)).cast(self.b, ty),
        })
    }

    fn any_bounds(&mut self, pointer: Value) -> Bounds {
        self.bounds_of(pointer).unwrap_or_else(|| Bounds::unlimited(self.b, pointer))
    }

    /// Appends the bounds of the pointers in a list of arguments.
    fn send(&mut self, args: &mut Values) {
        for arg in args.clone() {
            if self.b.ty(arg).is_ptr() {
                args.extend(self.any_bounds(arg).parts());
            }
        }
    }

    /// Appends values that receive the bounds of the pointers in a list of parameters or results.
    fn receive(&mut self, receivers: &mut Values) {
        for receiver in receivers.clone() {
            if let ty @ Type::Ptr(_) = self.b.ty(receiver) {
                let parts = Bounds::types(ty).map(|ty| self.b.new_bound(ty));
                self.bounds.insert(receiver, Bounds::from_parts(&parts));
                receivers.extend(parts);
            }
        }
    }

    fn construct(&mut self, mut construct: Box<Construct>) {
        self.receive(&mut construct.results);
        if let Kind::Loop { params, initial, .. } = &mut construct.kind {
            self.send(initial);
            self.receive(params);
        }
        if self.checker.survey.functions[self.id].open_loops.contains(construct.label) {
            self.open_loops.insert(construct.label, types_of(self.b, &construct.results));
        }
        for arm in &mut construct.arms {
            self.b.begin_region();
            *arm = self.rest_of_region(mem::take(arm));
        }
        self.b.push(Stmt::Construct(construct));
    }

    fn call(&mut self, mut call: Box<Call>) {
        self.b.location = call.location;
        self.check_pixel(&call);
        self.send(&mut call.args);
        self.receive(&mut call.results);
        call.args.extend(self.pool);
        let first_site = match self.checker.sites.add_call(call.location, call.callee) {
            None => return self.b.push(Stmt::Call(call)),
            Some(FirstSite::AfterCallers(number)) => {
                self.b.binary_constant(Op::Add, self.first_site, number.into())
            }
            Some(FirstSite::Fixed(number)) => self.b.constant(Type::I32, number.into()),
        };
        self.can_fault = true;
        call.args.push(first_site);
        call.args.extend(self.record.get(self.b));
        let returned = Record::TYPES.map(|ty| self.b.new_bound(ty));
        call.results.extend(returned);
        self.b.push(Stmt::Call(call));
        self.record.set(self.b, &returned);
    }

    fn barrier(&mut self, scope: Scope, flags: Value) {
        let wait = |b: &mut Builder, flags| _ = b.emit(Op::Barrier(scope), Type::Void, &[flags]);
        if let Some(headcount) = self.checker.headcount {
            let always = self.b.boolean(true);
            let arrived = headcount.count(self.b, always, |b| {
                // An idle work-item has no flags but constant ones.
                let all = b.as_constant(flags).unwrap_or(GLOBAL_FENCE) | LOCAL_FENCE;
                let all = b.constant(Type::I32, all);
                wait(b, all);
            });
            let expected = group_size(self.b);
            let is_partial = self.b.binary(Op::Ne, arrived, expected);
            self.fault_if(is_partial, SiteKind::Barrier, None);
        } else {
            wait(self.b, flags);
        }
        if self.checker.races.is_some() {
            let before = self.record.barriers.get(self.b);
            let orders_local = self.b.binary_constant(Op::And, flags, LOCAL_FENCE);
            let after = self.b.binary(Op::Add, before, orders_local);
            self.record.barriers.set(self.b, after);
            self.can_fault = true;
        }
    }

    fn check_divisor(&mut self, divisor: Value) {
        if !is_library(self.b) && self.b.as_constant(divisor).is_none_or(|bits| bits == 0) {
            let is_zero = self.b.binary_constant(Op::Eq, divisor, 0);
            let site = self.site(SiteKind::Division);
            self.record.warn(self.b, is_zero, site);
        }
    }

    /// Records a fault of the current location; see [`Record::note`].
    pub fn fault_if(&mut self, condition: Value, kind: SiteKind, place: Option<[Value; 2]>) {
        let site = self.site(kind);
        self.record.note(self.b, condition, site, place);
    }

    fn site(&mut self, kind: SiteKind) -> Value {
        self.can_fault = true;
        let number = self.checker.sites.add(self.b.location, kind);
        self.b.binary_constant(Op::Add, self.first_site, number.into())
    }
}
