//! Tools that passes share for replacing values and copying code.

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use oclc_ir::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Values that stand for other values. A replacement is final: it is not looked up again.
#[derive(Default)]
pub struct Substitution(SecondaryMap<Value, PackedOption<Value>>);

impl Substitution {
    pub fn insert(&mut self, old: Value, new: Value) {
        self.0[old] = new.into();
    }

    pub fn insert_all(&mut self, old: &[Value], new: &[Value]) {
        for (&old, &new) in old.iter().zip(new) {
            self.insert(old, new);
        }
    }

    pub fn get(&self, value: Value) -> Value {
        self.0[value].expand().unwrap_or(value)
    }

    pub fn apply(&self, values: &mut [Value]) {
        for value in values {
            *value = self.get(*value);
        }
    }
}

/// The values that a statement reads, without those of nested regions.
pub fn operands<'a>(func: &'a Function, stmt: &'a Stmt) -> &'a [Value] {
    match stmt {
        Stmt::Inst(value) => &func.inst(*value).args,
        Stmt::Call(call) => &call.args,
        Stmt::Construct(construct) => construct.kind.operands(),
        Stmt::Mark(_) => &[],
    }
}

pub fn operands_mut<'a>(func: &'a mut Function, stmt: &'a mut Stmt) -> &'a mut [Value] {
    match stmt {
        Stmt::Inst(value) => &mut func.inst_mut(*value).args,
        Stmt::Call(call) => &mut call.args,
        Stmt::Construct(construct) => construct.kind.operands_mut(),
        Stmt::Mark(_) => &mut [],
    }
}

/// Replaces each use of a value of `old` in `region` with its partner in `new`.
pub fn replace_uses(func: &mut Function, region: &mut Region, old: &[Value], new: &[Value]) {
    let map: FxHashMap<&Value, &Value> = old.iter().zip(new).collect();
    let replace = |values: &mut [Value]| {
        for value in values {
            *value = map.get(value).map_or(*value, |&&new| new);
        }
    };
    region.for_each_region_mut(&mut |region| {
        for stmt in &mut region.stmts {
            replace(operands_mut(func, stmt));
        }
        replace(&mut region.exit.args);
    });
}

/// Starts a function with what `build` appends, and replaces `old` with the values that it returns.
pub fn prepend(func: &mut Function, old: &[Value], build: impl FnOnce(&mut Builder) -> Values) {
    Builder::rewrite(func, |b, mut body| {
        b.location = b.func.location;
        b.begin_region();
        let new = build(b);
        replace_uses(b, &mut body, old, &new);
        body.stmts.splice(0..0, b.end_region(Target::Unreachable, &[]).stmts);
        body
    });
}

/// Sends each exit of `region` that goes to `old` to `new`.
pub fn retarget(region: &mut Region, old: Target, new: Target) {
    region.for_each_region_mut(&mut |region| {
        if region.exit.target == old {
            region.exit.target = new;
        }
    });
}

/// How many exits of these regions, at any depth, go to `target`.
pub fn count_exits(regions: &[Region], target: Target) -> usize {
    let mut count = 0;
    for region in regions {
        region.for_each_region(&mut |inner| count += usize::from(inner.exit.target == target));
    }
    count
}

/// Gives each instruction to `replace`, in order. It may append instructions to the builder and
/// return the value that stands for the old one, or return `None` to keep it.
pub fn replace_insts(
    func: &mut Function,
    mut replace: impl FnMut(&mut Builder, Value) -> Option<Value>,
) {
    fn walk(
        b: &mut Builder,
        region: Region,
        substitution: &mut Substitution,
        replace: &mut impl FnMut(&mut Builder, Value) -> Option<Value>,
    ) -> Region {
        b.begin_region();
        for mut stmt in region.stmts {
            substitution.apply(operands_mut(b, &mut stmt));
            for arm in stmt.arms_mut() {
                *arm = walk(b, std::mem::take(arm), substitution, replace);
            }
            if let Stmt::Inst(value) = stmt {
                b.location = b.values[value].location;
                if let Some(new) = replace(b, value) {
                    substitution.insert(value, new);
                    continue;
                }
            }
            b.push(stmt);
        }
        let mut exit = region.exit;
        substitution.apply(&mut exit.args);
        b.end_region(exit.target, &exit.args)
    }

    Builder::rewrite(func, |b, body| walk(b, body, &mut Substitution::default(), &mut replace));
}

/// Copies regions, with new values and labels, within a function or from another one.
pub struct Copier<'a> {
    /// Where the regions come from, if not from the function that receives the copies.
    source: Option<&'a Function>,
    values: FxHashMap<Value, Value>,
    targets: FxHashMap<Target, Target>,
    /// Given to copied code that has no location.
    location: Location,
}

impl<'a> Copier<'a> {
    /// Values and labels from outside a copied region stay as they are, unless they are bound.
    pub fn within_function() -> Copier<'a> {
        let (values, targets) = Default::default();
        Copier { source: None, values, targets, location: Location::NONE }
    }

    /// Each slot of `source` that the copy uses becomes a new slot.
    pub fn from_function(source: &'a Function, location: Location) -> Copier<'a> {
        let values = FxHashMap::with_capacity_and_hasher(source.body.stmts.len(), FxBuildHasher);
        Copier { source: Some(source), values, location, ..Copier::within_function() }
    }

    /// Makes copies use `new` where the original uses `old`.
    pub fn bind(&mut self, old: &[Value], new: &[Value]) {
        self.values.extend(old.iter().copied().zip(new.iter().copied()));
    }

    /// Makes copies exit to `new` where the original exits to `old`.
    pub fn redirect(&mut self, old: Target, new: Target) {
        self.targets.insert(old, new);
    }

    pub fn region(&mut self, func: &mut Function, region: &Region) -> Region {
        let stmts = region.stmts.iter().map(|stmt| self.stmt(func, stmt)).collect();
        let target = *self.targets.get(&region.exit.target).unwrap_or(&region.exit.target);
        Region { stmts, exit: Exit { target, args: self.operands(func, &region.exit.args) } }
    }

    pub fn stmt(&mut self, func: &mut Function, stmt: &Stmt) -> Stmt {
        match stmt {
            Stmt::Inst(value) => {
                let source = self.source.unwrap_or(func);
                let Inst { op, args } = source.inst(*value).clone();
                let (ty, location) = (source.ty(*value), source.values[*value].location);
                let args = self.operands(func, &args);
                let copy = func.new_inst(op, ty, &args, self.locate(location));
                self.values.insert(*value, copy);
                Stmt::Inst(copy)
            }
            Stmt::Call(call) => Stmt::Call(Box::new(Call {
                callee: call.callee,
                args: self.operands(func, &call.args),
                results: self.rebind(func, &call.results),
                location: self.locate(call.location),
            })),
            Stmt::Construct(construct) => self.construct(func, construct).into(),
            Stmt::Mark(_) => panic!("gotos must be removed before code is copied"),
        }
    }

    fn construct(&mut self, func: &mut Function, construct: &Construct) -> Construct {
        let label = func.new_label();
        self.redirect(Target::Break(construct.label), Target::Break(label));
        let mut kind = construct.kind.clone();
        for operand in kind.operands_mut() {
            *operand = self.operand(func, *operand);
        }
        if let Kind::Loop { params, .. } = &mut kind {
            self.redirect(Target::Continue(construct.label), Target::Continue(label));
            *params = self.rebind(func, params);
        }
        let arms = construct.arms.iter().map(|arm| self.region(func, arm)).collect();
        Construct { label, kind, arms, results: self.rebind(func, &construct.results) }
    }

    fn locate(&self, location: Location) -> Location {
        if location == Location::NONE { self.location } else { location }
    }

    fn rebind(&mut self, func: &mut Function, old: &[Value]) -> Values {
        let new_bound = |&value| func.new_bound(self.source.unwrap_or(func).ty(value));
        let new: Values = old.iter().map(new_bound).collect();
        self.bind(old, &new);
        new
    }

    pub fn operands(&mut self, func: &mut Function, values: &[Value]) -> Values {
        let mut copies = Values::from_slice(values);
        copies.iter_mut().for_each(|value| *value = self.operand(func, *value));
        copies
    }

    /// What the copy uses in place of `value`.
    pub fn operand(&mut self, func: &mut Function, value: Value) -> Value {
        if let Some(&copy) = self.values.get(&value) {
            return copy;
        }
        let Some(source) = self.source else { return value };
        let copy = match source.as_leaf(value).expect("a value is defined before its uses") {
            Leaf::Slot(slot) => {
                let SlotData { size_bytes, align_bytes } = source.slots[slot];
                func.new_slot(size_bytes, align_bytes)
            }
            leaf => func.leaf(source.ty(value), leaf),
        };
        self.values.insert(value, copy);
        copy
    }
}
