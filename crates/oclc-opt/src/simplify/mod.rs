//! Folds constants, applies algebraic identities, numbers values and cleans up control flow, all in
//! one walk.
//!
//! Requires: no gotos.
//! Ensures: no statement is unreachable, every loop can repeat, and no pure instruction has a
//! visible twin. It leaves dead code behind.
//!
//! Lexical scope stands in for the dominator tree: what is learnt in a region is forgotten at its
//! end. This file has the walk and the value table, `control` the rules for constructs, and the
//! other files the rules for instructions.

use std::collections::hash_map::Entry;
use std::hash::{Hash, Hasher};

use cranelift_entity::SecondaryMap;
use oclc_ir::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::analysis::{Range, evaluate};
use crate::edit::Substitution;
use crate::{Changed, Globals};

mod arithmetic;
mod comparisons;
mod control;
mod conversions;
mod floats;
mod memory;

/// Returns whether another run could find more.
pub fn simplify(func: &mut Function, globals: &Globals) -> Changed {
    let body = std::mem::take(&mut func.body);
    let mut simplifier = Simplifier {
        func,
        globals,
        out: Vec::new(),
        location: Location::NONE,
        substitution: Substitution::default(),
        numbers: FxHashMap::with_capacity_and_hasher(body.size(), FxBuildHasher),
        learnt: Vec::new(),
        info: SecondaryMap::new(),
        clock: 0,
        arrivals: FxHashMap::default(),
        depth: 0,
        again: false,
    };
    simplifier.info.resize(simplifier.func.values.len());
    let body = simplifier.region(body);
    let again = simplifier.again;
    func.body = body;
    again
}

/// Rules call each other to simplify what they make. This bounds that recursion.
const MAX_RULE_DEPTH: u32 = 24;

/// A pure instruction, as the key of its value number.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Key {
    op: Op,
    ty: Type,
    args: [Value; 4],
}

impl Hash for Key {
    /// Hashing is much of this pass's time, and the operands tell most instructions apart.
    fn hash<H: Hasher>(&self, state: &mut H) {
        let [a, b, c, _] = self.args.map(|arg| u64::from(arg.as_u32()));
        (a << 42 ^ b << 21 ^ c, self.op).hash(state);
    }
}

/// Something to forget at the end of a region.
enum Learnt {
    Number(Value),
    Truth(Value),
}

#[derive(Clone, Copy, Default)]
struct Info {
    /// When the walk passed the definition; zero for leaves and the function's parameters.
    defined_at: u32,
    range: Option<Range>,
    /// The value of a boolean that an enclosing or earlier branch has tested.
    truth: Option<bool>,
    /// Its region has ended, so its entry in the value table is stale.
    is_forgotten: bool,
}

struct Simplifier<'a> {
    func: &'a mut Function,
    globals: &'a Globals,
    /// The simplified statements of the current region.
    out: Vec<Stmt>,
    location: Location,
    substitution: Substitution,
    numbers: FxHashMap<Key, Value>,
    learnt: Vec<Learnt>,
    info: SecondaryMap<Value, Info>,
    clock: u32,
    /// The arguments of the simplified exits to each enclosing construct.
    arrivals: FxHashMap<Target, Vec<Values>>,
    depth: u32,
    again: Changed,
}

impl Simplifier<'_> {
    /// Simplifies a region. What is learnt in it holds until the caller forgets it.
    fn region(&mut self, region: Region) -> Region {
        let outer = std::mem::replace(&mut self.out, Vec::with_capacity(region.stmts.len()));
        let ended_early = region.stmts.into_iter().find_map(|stmt| self.stmt(stmt));
        let exit = ended_early.unwrap_or_else(|| self.exit(region.exit));
        Region { stmts: std::mem::replace(&mut self.out, outer), exit }
    }

    /// Returns the region's exit if control never gets past the statement.
    fn stmt(&mut self, stmt: Stmt) -> Option<Exit> {
        match stmt {
            Stmt::Inst(value) => self.inst(value),
            Stmt::Call(mut call) => {
                self.resolve(&mut call.args);
                call.results.iter().for_each(|&result| self.define(result, None));
                self.out.push(Stmt::Call(call));
            }
            Stmt::Construct(construct) => return self.construct(construct),
            Stmt::Mark(_) => panic!("gotos must be removed first"),
        }
        None
    }

    fn exit(&mut self, mut exit: Exit) -> Exit {
        self.resolve(&mut exit.args);
        if let Target::Break(_) | Target::Continue(_) = exit.target {
            self.arrivals.entry(exit.target).or_default().push(exit.args.clone());
        }
        exit
    }

    /// Replaces values of the original code with what they were simplified to.
    fn resolve(&mut self, values: &mut [Value]) {
        for value in values {
            *value = self.settled(self.substitution.get(*value));
        }
    }

    fn settled(&mut self, value: Value) -> Value {
        self.info[value].truth.map_or(value, |truth| self.func.boolean(truth))
    }

    fn inst(&mut self, value: Value) {
        let Inst { op, mut args } = self.func.inst(value).clone();
        self.resolve(&mut args);
        self.location = self.func.values[value].location;
        let simplified = self.place(op, self.func.ty(value), &mut args, Some(value));
        if simplified != value {
            self.substitution.insert(value, simplified);
        }
    }

    /// The simplest value equal to this instruction, whose operands are simplified.
    fn make(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        self.depth += 1;
        let value = self.place(op, ty, &mut Values::from_slice(args), None);
        self.depth -= 1;
        value
    }

    /// Folds an instruction, finds its twin, or appends it, as `original` if there is one.
    fn place(&mut self, op: Op, ty: Type, args: &mut [Value], original: Option<Value>) -> Value {
        if op.is_commutative() && self.rank(args[0]) > self.rank(args[1]) {
            args.swap(0, 1);
        }
        if op.accesses_memory() {
            args[0] = self.without_generic(args[0]).unwrap_or(args[0]);
        }
        if let Some(folded) = self.fold(op, ty, args) {
            return folded;
        }
        let range = ty.is_int().then(|| Range::of_inst(self.func, op, ty, args, |a| self.range(a)));
        if let Some(Range { min, max, .. }) = range
            && min == max
        {
            return self.func.constant(ty, min as u64);
        }

        let mut new_inst = || match original {
            Some(value) => {
                self.func.inst_mut(value).args.copy_from_slice(args);
                value
            }
            None => self.func.new_inst(op, ty, args, self.location),
        };
        let value = if op.is_repeatable() {
            let mut key = Key { op, ty, args: [Value::default(); 4] };
            key.args[..args.len()].copy_from_slice(args);
            let entry = self.numbers.entry(key);
            if let Entry::Occupied(twin) = &entry
                && !self.info[*twin.get()].is_forgotten
            {
                let twin = *twin.get();
                return self.settled(twin);
            }
            let value = *entry.insert_entry(new_inst()).get();
            self.learnt.push(Learnt::Number(value));
            value
        } else {
            new_inst()
        };
        self.define(value, range);
        self.out.push(Stmt::Inst(value));
        value
    }

    /// Orders the operands of commutative operations: earlier values first, constants last.
    fn rank(&self, value: Value) -> (bool, u32, Value) {
        (self.func.as_leaf(value).is_some(), self.info[value].defined_at, value)
    }

    fn fold(&mut self, op: Op, ty: Type, args: &[Value]) -> Option<Value> {
        if let Op::Load(access) = op {
            return self.fold_load(access, ty, args[0]);
        }
        if !op.is_pure() {
            return None;
        }
        let from = self.func.ty(*args.first()?);
        // No vector is a leaf.
        if op == Op::Bitcast && ty.is_vector() && self.func.as_leaf(args[0]).is_some() {
            return None;
        }
        let mut constants = [0; 4];
        let read = |(bits, &arg): (&mut u64, _)| self.func.as_constant(arg).map(|it| *bits = it);
        if constants.iter_mut().zip(args).try_for_each(read).is_some()
            && let Some(bits) = evaluate(op, ty, from, &constants[..args.len()])
        {
            return Some(self.func.constant(ty, bits));
        }
        if self.depth >= MAX_RULE_DEPTH {
            return None;
        }
        match *args {
            _ if op == Op::Compose => self.fold_compose(ty, args),
            [condition, a, b] if op == Op::Select => self.fold_select(condition, a, b),
            [pointer, offset] if op == Op::PtrAdd => self.fold_ptr_add(pointer, offset),
            [a, b] if op.is_comparison() => self.fold_comparison(op, a, b),
            _ if from.is_float() && from == ty => self.fold_float(op, ty, args),
            [a, b] => self.fold_arithmetic(op, ty, a, b),
            [a] => self.fold_conversion(op, ty, a),
            _ => None,
        }
    }

    fn define(&mut self, value: Value, range: Option<Range>) {
        self.clock += 1;
        self.info[value] = Info { defined_at: self.clock, range, ..Info::default() };
    }

    /// The range of an integer or a boolean, which counts as a signed number of one bit.
    fn range(&self, value: Value) -> Range {
        let ty = self.func.ty(value);
        match self.func.as_constant(value) {
            Some(bits) => Range::constant(ty, bits),
            None => self.info[value].range.unwrap_or_else(|| Range::full(ty)),
        }
    }

    /// Forgets what was learnt since `self.learnt` had this length.
    fn forget(&mut self, length: usize) {
        for learnt in self.learnt.drain(length..).rev() {
            match learnt {
                Learnt::Number(value) => self.info[value].is_forgotten = true,
                Learnt::Truth(value) => self.info[value].truth = None,
            }
        }
    }

    // Shorthands for the rules.

    fn binary(&mut self, op: Op, a: Value, b: Value) -> Value {
        let ty = if op.is_comparison() { Type::BOOL } else { self.func.ty(a) };
        self.make(op, ty, &[a, b])
    }

    fn binary_constant(&mut self, op: Op, a: Value, bits: u64) -> Value {
        let b = self.func.constant(self.func.ty(a), bits);
        self.binary(op, a, b)
    }

    fn not(&mut self, a: Value) -> Value {
        self.binary_constant(Op::Xor, a, u64::MAX)
    }

    /// The operand of `value`, if `op` makes it of one.
    fn as_unary(&self, op: Op, value: Value) -> Option<Value> {
        match self.func.def(value)? {
            (found, &[a]) if found == op => Some(a),
            _ => None,
        }
    }

    /// The operands of `value`, if `op` makes it of two.
    fn as_binary(&self, op: Op, value: Value) -> Option<(Value, Value)> {
        match self.func.def(value)? {
            (found, &[a, b]) if found == op => Some((a, b)),
            _ => None,
        }
    }

    /// The operands of `value`, if `op` makes it of a value and a constant.
    fn as_binary_constant(&self, op: Op, value: Value) -> Option<(Value, u64)> {
        let (a, b) = self.as_binary(op, value)?;
        Some((a, self.func.as_constant(b)?))
    }

    /// The boolean that `value` negates.
    fn as_not(&self, value: Value) -> Option<Value> {
        let (a, _) = self.as_binary_constant(Op::Xor, value)?;
        (self.func.ty(a) == Type::BOOL).then_some(a)
    }

    /// The extension that makes `value`, with its operand.
    fn as_extension(&self, value: Value) -> Option<(Op, Value)> {
        match self.func.def(value)? {
            (op @ (Op::ZExt | Op::SExt), &[a]) => Some((op, a)),
            _ => None,
        }
    }
}
