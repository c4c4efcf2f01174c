//! Carries values from one stretch to later ones, which may run in another round.
//!
//! A value that depends only on the inputs is computed again, at the start of the function. Any
//! other goes into a variable. Variables whose lives do not overlap share a slot, so that little has
//! to be saved (linear scan: Poletto and Sarkar, 1999).

use cranelift_entity::{EntitySet, SecondaryMap};
use indexmap::IndexMap;
use oclc_ir::*;
use oclc_opt::edit::{operands_mut, replace_uses};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// A place for one value: a slot, or an element of a private array.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Variable {
    slot: Value,
    ty: Type,
}

impl Variable {
    pub fn new(func: &mut Function, ty: Type) -> Variable {
        Variable { slot: func.new_slot(stored_type(ty).size_bytes(), 8), ty }
    }

    pub fn at(element: Value, ty: Type) -> Variable {
        Variable { slot: element, ty }
    }

    fn access(self) -> Access {
        Access::aligned(stored_type(self.ty).scalar().size_bytes())
    }

    pub fn ty(self) -> Type {
        self.ty
    }

    pub fn load(self, b: &mut Builder) -> Value {
        let stored = b.load(stored_type(self.ty), self.slot, self.access());
        if self.ty == Type::BOOL { b.binary_constant(Op::Ne, stored, 0) } else { stored }
    }

    pub fn store(self, b: &mut Builder, value: Value) {
        let is_bool = self.ty == Type::BOOL;
        let stored = if is_bool { b.emit(Op::ZExt, Type::I32, &[value]) } else { value };
        b.store(self.slot, stored, self.access());
    }

    pub fn set(self, b: &mut Builder, bits: u64) {
        let value = b.constant(self.ty, bits);
        self.store(b, value);
    }

    pub fn add(self, b: &mut Builder, bits: u64) {
        let old = self.load(b);
        let new = b.binary_constant(Op::Add, old, bits);
        self.store(b, new);
    }
}

fn stored_type(ty: Type) -> Type {
    if ty == Type::BOOL { Type::I32 } else { ty }
}

/// Stretches are numbered from one, in the order of the text. Zero is the start of the function.
type Stretch = usize;

/// The stretches in which a variable is needed.
#[derive(Clone, Copy)]
struct Life {
    variable: Variable,
    first: Stretch,
    last: Stretch,
}

/// A construct with marks that the walk is in.
struct Open {
    is_loop: bool,
    /// The last stretch before it.
    after: Stretch,
    /// The slots that a loop needs in every pass.
    needed: Vec<Value>,
}

#[derive(Default)]
pub struct Variables {
    /// The stretch that was connected last.
    current: Stretch,
    open: Vec<Open>,
    defined_in: SecondaryMap<Value, Stretch>,
    /// The values that depend only on the inputs, and the copies that have been made of them.
    steady: EntitySet<Value>,
    copies: FxHashMap<Value, Value>,
    copied: Vec<Stmt>,
    /// The variable in which later stretches find a value.
    homes: FxHashMap<Value, Variable>,
    /// By slot.
    lives: IndexMap<Value, Life, FxBuildHasher>,
    /// The label of each stretch's guard, and the values that the stretch must store.
    guards: Vec<Label>,
    stores: FxHashMap<Label, Vec<Value>>,
}

impl Variables {
    /// A variable in place of a loop's parameter, and a load of it for the start of the body.
    pub fn for_param(&mut self, b: &mut Builder, param: Value) -> (Variable, Value) {
        let variable = self.add(b, param, Stretch::MAX);
        (variable, self.load(b, variable))
    }

    fn add(&mut self, func: &mut Function, value: Value, first: Stretch) -> Variable {
        let variable = Variable::new(func, func.ty(value));
        self.lives.insert(variable.slot, Life { variable, first, last: 0 });
        self.homes.insert(value, variable);
        variable
    }

    fn load(&mut self, b: &mut Builder, variable: Variable) -> Value {
        let value = variable.load(b);
        self.homes.insert(value, variable);
        self.defined_in[value] = self.current;
        value
    }

    pub fn open(&mut self, is_loop: bool) {
        self.open.push(Open { is_loop, after: self.current, needed: Vec::new() });
    }

    /// What a construct needed lives on into the next stretch, which may stop and come back to it.
    pub fn close(&mut self, operands: &[Value]) {
        let mut needed = self.open.pop().expect("a construct is open").needed;
        needed.extend(operands.iter().filter_map(|operand| Some(self.homes.get(operand)?.slot)));
        for slot in needed {
            self.touch(slot, self.current + 1);
        }
    }

    /// Makes the next stretch fetch the values of earlier ones. It defines `results` besides its own.
    pub fn connect(&mut self, b: &mut Builder, guard: Label, results: &[Value], body: &mut Region) {
        self.current += 1;
        self.guards.push(guard);
        results.iter().for_each(|&result| self.defined_in[result] = self.current);
        body.for_each_stmt(&mut |stmt| self.define(b, stmt));

        let mut fetched = FxHashMap::default();
        let mut connect = |b: &mut Builder, value: Value| {
            if self.lives.contains_key(&value) {
                self.touch(value, self.current);
            }
            if self.defined_in[value] == self.current {
                return value;
            }
            *fetched.entry(value).or_insert_with(|| self.fetch(b, value))
        };
        b.begin_region();
        body.for_each_region_mut(&mut |region| {
            for stmt in &mut region.stmts {
                let old = Values::from_slice(operands_mut(b, stmt));
                let new: Values = old.iter().map(|&value| connect(b, value)).collect();
                operands_mut(b, stmt).copy_from_slice(&new);
            }
            region.exit.args.iter_mut().for_each(|arg| *arg = connect(b, *arg));
        });
        body.stmts.splice(0..0, b.end_region(Target::Unreachable, &[]).stmts);
    }

    fn define(&mut self, func: &Function, stmt: &Stmt) {
        let params = if let Stmt::Construct(inner) = stmt { inner.kind.params() } else { &[] };
        for &value in stmt.results().iter().chain(params) {
            self.defined_in[value] = self.current;
        }
        let is_steady = |&arg: &Value| self.defined_in[arg] == 0 || self.steady.contains(arg);
        if let Stmt::Inst(value) = *stmt
            && func.inst(value).op.is_pure()
            && func.inst(value).args.iter().all(is_steady)
        {
            self.steady.insert(value);
        }
    }

    /// Gets a value of an earlier stretch.
    pub fn fetch(&mut self, b: &mut Builder, value: Value) -> Value {
        let stretch = self.defined_in[value];
        if stretch == 0 || self.steady.contains(value) {
            return self.copy_to_start(b, value);
        }
        if let Some((op @ Op::Element(_), &[index])) = b.def(value) {
            let (index, ty) = (self.fetch(b, index), b.ty(value));
            return b.emit(op, ty, &[index]);
        }
        let variable = self.homes.get(&value).copied().unwrap_or_else(|| {
            self.stores.entry(self.guards[stretch - 1]).or_default().push(value);
            self.add(b, value, stretch)
        });
        self.touch(variable.slot, self.current);
        self.load(b, variable)
    }

    fn copy_to_start(&mut self, func: &mut Function, value: Value) -> Value {
        if self.defined_in[value] == 0 {
            return value;
        }
        if let Some(&copy) = self.copies.get(&value) {
            return copy;
        }
        let Inst { op, args } = func.inst(value).clone();
        let args: Values = args.iter().map(|&arg| self.copy_to_start(func, arg)).collect();
        let copy = func.new_inst(op, func.ty(value), &args, func.values[value].location);
        self.copied.push(Stmt::Inst(copy));
        self.copies.insert(value, copy);
        copy
    }

    fn touch(&mut self, slot: Value, stretch: Stretch) {
        let life = &mut self.lives[&slot];
        (life.first, life.last) = (life.first.min(stretch), life.last.max(stretch));
        let outermost = self.open.iter_mut().find(|open| open.is_loop && life.first <= open.after);
        if let Some(open) = outermost {
            open.needed.push(slot);
        }
    }

    /// Completes the body, once all stretches are connected, and returns what must be saved.
    pub fn settle(mut self, b: &mut Builder, body: &mut Region) -> Vec<Variable> {
        self.copied.drain(..).for_each(|stmt| b.push(stmt));
        body.for_each_region_mut(&mut |region| {
            for stmt in &mut region.stmts {
                let Stmt::Construct(guard) = stmt else { continue };
                let Some(values) = self.stores.get(&guard.label) else { continue };
                b.begin_region();
                values.iter().for_each(|&value| self.homes[&value].store(b, value));
                guard.arms[0].stmts.extend(b.end_region(Target::Unreachable, &[]).stmts);
            }
        });
        self.share_slots(b, body)
    }

    fn share_slots(mut self, func: &mut Function, body: &mut Region) -> Vec<Variable> {
        self.lives.sort_by(|_, a, _, b| a.first.cmp(&b.first));
        let mut shared = Vec::<Life>::new();
        let (mut old, mut new) = (Vec::new(), Vec::new());
        for (slot, life) in self.lives {
            let variable = Variable { slot, ty: stored_type(life.variable.ty) };
            let is_free = |it: &&mut Life| it.variable.ty == variable.ty && it.last < life.first;
            match shared.iter_mut().find(is_free) {
                Some(free) => {
                    free.last = life.last;
                    old.push(slot);
                    new.push(free.variable.slot);
                }
                None => shared.push(Life { variable, ..life }),
            }
        }
        replace_uses(func, body, &old, &new);
        shared.into_iter().map(|life| life.variable).collect()
    }
}
