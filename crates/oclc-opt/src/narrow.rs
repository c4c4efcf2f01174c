//! Computes in 32 bits the 64-bit integers whose upper halves nobody reads.
//!
//! Requires: no gotos. Ensures: truncations of extensions, for the simplifier to fold.
//!
//! The low half of a sum, a product or a bitwise operation depends only on the low halves of the
//! operands. So a whole web of such operations and loop parameters narrows when it ends only in
//! truncations, as index arithmetic does. Narrowing by known ranges is the simplifier's job.

use cranelift_entity::EntitySet;
use oclc_ir::*;
use rustc_hash::FxHashMap;

use crate::Changed;
use crate::edit::operands;

pub fn narrow_integers(func: &mut Function) -> Changed {
    let narrow = find_narrow(func);
    if narrow.is_empty() {
        return false;
    }
    for &value in &narrow {
        func.values[value].ty = Type::I32;
    }
    Builder::rewrite(func, |b, body| {
        let mut narrower = Narrower { b, narrow: EntitySet::new(), receivers: Default::default() };
        narrow.iter().for_each(|&value| _ = narrower.narrow.insert(value));
        narrower.region(body)
    });
    true
}

fn keeps_halves_apart(op: Op) -> bool {
    matches!(op, Op::Add | Op::Sub | Op::Mul | Op::And | Op::Or | Op::Xor | Op::Select)
}

/// The values that receive the arguments of each exit target.
type Receivers = FxHashMap<Target, Values>;

fn note_receivers(receivers: &mut Receivers, construct: &Construct) {
    receivers.insert(Target::Break(construct.label), construct.results.clone());
    receivers.insert(Target::Continue(construct.label), construct.kind.params().into());
}

fn find_narrow(func: &Function) -> Vec<Value> {
    let is_wide = |value: &&Value| func.ty(**value) == Type::I64;
    let mut candidates = Vec::new();
    // Values whose upper halves are read, and the values that flow into each bound value.
    let mut needed = Vec::new();
    let mut sources = FxHashMap::<Value, Values>::default();
    let mut receivers = Receivers::default();

    func.body.for_each_stmt(&mut |stmt| match stmt {
        Stmt::Inst(value) if func.inst(*value).op == Op::Trunc => {}
        Stmt::Inst(value) if is_wide(&value) && keeps_halves_apart(func.inst(*value).op) => {
            candidates.push(*value);
        }
        Stmt::Construct(construct) => {
            note_receivers(&mut receivers, construct);
            let (params, inputs) = (construct.kind.params(), construct.kind.operands());
            candidates.extend(construct.results.iter().chain(params).filter(is_wide));
            for (&param, &first) in params.iter().zip(inputs) {
                sources.entry(param).or_default().push(first);
            }
            needed.extend(inputs[params.len()..].iter().filter(is_wide));
        }
        _ => needed.extend(operands(func, stmt).iter().filter(is_wide)),
    });
    func.body.for_each_region(&mut |region| match receivers.get(&region.exit.target) {
        Some(receivers) => {
            for (&receiver, &arg) in receivers.iter().zip(&region.exit.args) {
                sources.entry(receiver).or_default().push(arg);
            }
        }
        None => needed.extend(&region.exit.args),
    });

    let mut whole = EntitySet::<Value>::new();
    while let Some(value) = needed.pop() {
        if func.ty(value) == Type::I64 && whole.insert(value) {
            match func.def(value) {
                Some((op, args)) if keeps_halves_apart(op) => needed.extend(args),
                _ => needed.extend(sources.get(&value).into_iter().flatten()),
            }
        }
    }
    candidates.retain(|&value| !whole.contains(value));
    candidates
}

struct Narrower<'a> {
    b: &'a mut Builder,
    /// Already retyped.
    narrow: EntitySet<Value>,
    receivers: Receivers,
}

impl Narrower<'_> {
    fn region(&mut self, region: Region) -> Region {
        let Region { stmts, mut exit } = region;
        self.b.begin_region();
        for mut stmt in stmts {
            match &mut stmt {
                Stmt::Inst(value) => self.inst(*value),
                Stmt::Construct(construct) => self.construct(construct),
                Stmt::Call(_) | Stmt::Mark(_) => {}
            }
            self.b.push(stmt);
        }
        if let Some(receivers) = self.receivers.get(&exit.target).cloned() {
            self.pass(&mut exit.args, &receivers);
        }
        self.b.end_region(exit.target, &exit.args)
    }

    fn inst(&mut self, value: Value) {
        self.b.location = self.b.values[value].location;
        let Inst { op, args } = self.b.inst(value).clone();
        if self.narrow.contains(value) {
            self.b.inst_mut(value).args = args.iter().map(|&arg| self.low_half(arg)).collect();
        } else if op == Op::Trunc && self.b.ty(args[0]) == self.b.ty(value) {
            // A truncation that has nothing left to do becomes a copy.
            *self.b.inst_mut(value) = Inst { op: Op::Or, args: [args[0]; 2][..].into() };
        }
    }

    fn construct(&mut self, construct: &mut Construct) {
        note_receivers(&mut self.receivers, construct);
        if let Kind::Loop { params, initial, .. } = &mut construct.kind {
            self.pass(initial, params);
        }
        for arm in &mut construct.arms {
            *arm = self.region(std::mem::take(arm));
        }
    }

    fn pass(&mut self, args: &mut [Value], receivers: &[Value]) {
        for (arg, &receiver) in args.iter_mut().zip(receivers) {
            if self.narrow.contains(receiver) {
                *arg = self.low_half(*arg);
            }
        }
    }

    fn low_half(&mut self, value: Value) -> Value {
        if self.b.ty(value) == Type::I64 { self.b.resize(value, Type::I32, false) } else { value }
    }
}
