//! Finds what differs between the work-items that are merged.

use cranelift_entity::{EntitySet, SecondaryMap};
use oclc_ir::*;

use crate::edit::operands;

/// Bit `d` is set if a value may differ between work-items that differ only in dimension `d`.
pub type Dimensions = u8;
pub const ALL_DIMENSIONS: Dimensions = 0b111;
/// Set besides if it differs by what was loaded, so that neighbours have no reason to agree.
const BY_DATA: Dimensions = 0b1000;

/// How a construct runs for several work-items.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// They all take the same path through it.
    Together,
    /// An `if` on their ids, which goes the same way for all but a few groups of neighbours.
    UsuallyTogether,
    /// They run it one after another. No exit leaves it for an enclosing construct.
    Apart,
}

pub struct Variance<'a> {
    func: &'a Function,
    /// The dimensions in which there are several work-items.
    merged: Dimensions,
    values: SecondaryMap<Value, Dimensions>,
    /// What anything inside each construct depends on.
    contents: SecondaryMap<Label, Dimensions>,
    /// The constructs that some work-items may leave, or repeat, before others do.
    split: EntitySet<Label>,
    enclosing: Vec<&'a Construct>,
    changed: bool,
}

impl<'a> Variance<'a> {
    /// The function's parameters are the ids of the three dimensions.
    pub fn of(func: &'a Function, merged: Dimensions) -> Variance<'a> {
        let (values, contents, split, enclosing) = Default::default();
        let mut this = Variance { func, merged, values, contents, split, enclosing, changed: true };
        for (dimension, &id) in func.params.iter().enumerate() {
            this.values[id] = merged & (1 << dimension);
        }
        while std::mem::take(&mut this.changed) {
            this.region(&func.body);
        }
        this
    }

    pub fn of_value(&self, value: Value) -> Dimensions {
        self.values[value] & ALL_DIMENSIONS
    }

    /// The dimensions along which a statement that is copied whole needs copies.
    pub fn of_stmt(&self, stmt: &Stmt) -> Dimensions {
        match stmt {
            Stmt::Inst(value) => self.of_value(*value),
            Stmt::Construct(construct) => self.contents[construct.label] & ALL_DIMENSIONS,
            Stmt::Call(_) | Stmt::Mark(_) => self.merged,
        }
    }

    pub fn mode(&self, construct: &Construct) -> Mode {
        match construct.kind {
            _ if self.split.contains(construct.label) => Mode::Apart,
            _ if !self.diverges(construct) => Mode::Together,
            Kind::If(condition) if self.values[condition] & BY_DATA == 0 => Mode::UsuallyTogether,
            _ => Mode::Apart,
        }
    }

    fn diverges(&self, construct: &Construct) -> bool {
        !construct.kind.is_loop() && self.union(construct.kind.operands()) != 0
    }

    fn union(&self, values: &[Value]) -> Dimensions {
        values.iter().fold(0, |all, &value| all | self.values[value])
    }

    fn widen(&mut self, values: &[Value], dimensions: Dimensions) {
        for &value in values {
            self.changed |= dimensions & !self.values[value] != 0;
            self.values[value] |= dimensions;
        }
    }

    fn pass(&mut self, args: &[Value], receivers: &[Value]) {
        for (&arg, &receiver) in args.iter().zip(receivers) {
            self.widen(&[receiver], self.values[arg]);
        }
    }

    /// Returns what anything in the region depends on.
    fn region(&mut self, region: &'a Region) -> Dimensions {
        let inside = region.stmts.iter().fold(0, |all, stmt| all | self.stmt(stmt));
        self.exit(&region.exit);
        inside | self.union(&region.exit.args)
    }

    fn stmt(&mut self, stmt: &'a Stmt) -> Dimensions {
        let read = self.union(operands(self.func, stmt));
        let by_data = |dimensions| if dimensions == 0 { 0 } else { dimensions | BY_DATA };
        let dimensions = match stmt {
            Stmt::Construct(construct) => return self.construct(construct, read),
            Stmt::Inst(value) => match self.func.inst(*value).op {
                Op::Atomic(_) => by_data(self.merged),
                Op::Load(_) => by_data(read),
                _ => read,
            },
            Stmt::Call(_) | Stmt::Mark(_) => by_data(self.merged),
        };
        self.widen(stmt.results(), dimensions);
        dimensions
    }

    fn construct(&mut self, construct: &'a Construct, read: Dimensions) -> Dimensions {
        self.pass(construct.kind.operands(), construct.kind.params());
        self.enclosing.push(construct);
        let inside = construct.arms.iter().fold(read, |all, arm| all | self.region(arm));
        self.enclosing.pop();
        self.contents[construct.label] = inside;
        if self.mode(construct) != Mode::Together {
            self.widen(&construct.results, inside);
        }
        inside
    }

    fn exit(&mut self, exit: &Exit) {
        let (Target::Break(label) | Target::Continue(label)) = exit.target else { return };
        let depth = self.enclosing.iter().rposition(|construct| construct.label == label);
        let path = self.enclosing[depth.expect("an exit names a construct")..].to_vec();
        let is_break = exit.target == Target::Break(label);
        self.pass(&exit.args, if is_break { &path[0].results } else { path[0].kind.params() });

        // An exit out of a construct in which work-items part splits all that it then crosses.
        let innermost = path.iter().rposition(|crossed| self.mode(crossed) != Mode::Together);
        for crossed in &path[..innermost.unwrap_or(0)] {
            self.changed |= self.split.insert(crossed.label);
        }
    }
}
