//! Removes whatever has no influence on memory or on the function's results.
//!
//! Requires: no gotos.
//! Ensures: every instruction, construct, result and loop parameter is live.
//!
//! Everything is dead until an effect is shown to depend on it (Cytron et al., 1991), so cycles of
//! loop parameters and whole loops go too.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntitySet, SecondaryMap};
use oclc_ir::*;
use smallvec::SmallVec;

pub fn remove_dead_code(func: &mut Function) {
    let mut body = std::mem::take(&mut func.body);
    let (values, labels) = Liveness::solve(func, &body);
    let mut sweeper = Sweeper { values, labels, signatures: SecondaryMap::new() };
    sweeper.region(&mut body);
    func.body = body;
}

#[derive(Clone, Copy)]
enum Item {
    Value(Value),
    Construct(Label),
}

/// Where a value is defined.
#[derive(Clone, Copy, Default)]
enum Origin {
    #[default]
    Outside,
    Inst(PackedOption<Label>),
    Result(Label, u32),
    Param(Label, u32),
}

#[derive(Clone, Default)]
struct Node<'a> {
    construct: Option<&'a Construct>,
    parent: Option<Label>,
    /// The exits to this construct, each with the construct whose arm it ends.
    exits: SmallVec<[(&'a Exit, Label); 2]>,
}

struct Liveness<'a> {
    func: &'a Function,
    origins: SecondaryMap<Value, Origin>,
    nodes: SecondaryMap<Label, Node<'a>>,
    pending: Vec<Item>,
}

impl<'a> Liveness<'a> {
    fn solve(func: &'a Function, body: &'a Region) -> (EntitySet<Value>, EntitySet<Label>) {
        let mut origins = SecondaryMap::new();
        origins.resize(func.values.len());
        let mut this = Liveness { func, origins, nodes: SecondaryMap::new(), pending: Vec::new() };
        this.index(body, None);

        let (mut values, mut labels) = (EntitySet::new(), EntitySet::new());
        while let Some(item) = this.pending.pop() {
            match item {
                Item::Value(value) if values.insert(value) => this.follow_value(value),
                Item::Construct(label) if labels.insert(label) => this.follow_construct(label),
                _ => {}
            }
        }
        (values, labels)
    }

    /// Fills the tables, and starts from the effects.
    fn index(&mut self, region: &'a Region, parent: Option<Label>) {
        for stmt in &region.stmts {
            match stmt {
                Stmt::Inst(value) => {
                    self.origins[*value] = Origin::Inst(parent.into());
                    if self.func.inst(*value).op.has_effect() {
                        self.pending.push(Item::Value(*value));
                    }
                }
                Stmt::Call(call) => self.need(&call.args, parent),
                Stmt::Construct(construct) => {
                    let label = construct.label;
                    self.nodes[label] =
                        Node { construct: Some(construct), parent, ..Node::default() };
                    for (index, &result) in (0..).zip(&construct.results) {
                        self.origins[result] = Origin::Result(label, index);
                    }
                    for (index, &param) in (0..).zip(construct.kind.params()) {
                        self.origins[param] = Origin::Param(label, index);
                    }
                    construct.arms.iter().for_each(|arm| self.index(arm, Some(label)));
                }
                Stmt::Mark(_) => panic!("gotos must be removed first"),
            }
        }
        match (region.exit.target, parent) {
            (Target::Break(label) | Target::Continue(label), Some(parent)) => {
                self.nodes[label].exits.push((&region.exit, parent));
            }
            (Target::Return, _) => self.need(&region.exit.args, parent),
            _ => {}
        }
    }

    fn need(&mut self, values: &[Value], construct: Option<Label>) {
        self.pending.extend(values.iter().map(|&value| Item::Value(value)));
        self.pending.extend(construct.map(Item::Construct));
    }

    fn follow_value(&mut self, value: Value) {
        let (label, index, target) = match self.origins[value] {
            Origin::Outside => return,
            Origin::Inst(parent) => return self.need(&self.func.inst(value).args, parent.expand()),
            Origin::Result(label, index) => (label, index as usize, Target::Break(label)),
            Origin::Param(label, index) => (label, index as usize, Target::Continue(label)),
        };
        let node = &self.nodes[label];
        let exits = node.exits.iter().filter(|(exit, _)| exit.target == target);
        self.pending.extend(exits.map(|(exit, _)| Item::Value(exit.args[index])));
        if let (Target::Continue(_), Some(construct)) = (target, node.construct) {
            self.pending.push(Item::Value(construct.kind.operands()[index]));
        }
        self.pending.push(Item::Construct(label));
    }

    fn follow_construct(&mut self, label: Label) {
        let node = &self.nodes[label];
        self.pending.extend(node.exits.iter().map(|&(_, from)| Item::Construct(from)));
        let kind = &node.construct.expect("an exit names a construct").kind;
        self.need(if kind.is_loop() { &[] } else { kind.operands() }, node.parent);
    }
}

struct Sweeper {
    values: EntitySet<Value>,
    labels: EntitySet<Label>,
    /// The results and parameters that each enclosing construct had.
    signatures: SecondaryMap<Label, (Values, Values)>,
}

impl Sweeper {
    fn region(&mut self, region: &mut Region) {
        region.stmts.retain_mut(|stmt| match stmt {
            Stmt::Inst(value) => self.values.contains(*value),
            Stmt::Construct(construct) => self.construct(construct),
            Stmt::Call(_) | Stmt::Mark(_) => true,
        });
        let args = &mut region.exit.args;
        match region.exit.target {
            Target::Break(label) => self.keep_live(args, &self.signatures[label].0),
            Target::Continue(label) => self.keep_live(args, &self.signatures[label].1),
            _ => {}
        }
    }

    fn construct(&mut self, construct: &mut Construct) -> bool {
        if !self.labels.contains(construct.label) {
            return false;
        }
        self.signatures[construct.label] =
            (construct.results.clone(), construct.kind.params().into());
        construct.results.retain(|result| self.values.contains(*result));
        if let Kind::Loop { params, initial, .. } = &mut construct.kind {
            self.keep_live(initial, params);
            params.retain(|param| self.values.contains(*param));
        }
        construct.arms.iter_mut().for_each(|arm| self.region(arm));
        true
    }

    /// Keeps the arguments whose receivers are live.
    fn keep_live(&self, args: &mut Values, receivers: &[Value]) {
        let mut receivers = receivers.iter();
        args.retain(|_| receivers.next().is_some_and(|&receiver| self.values.contains(receiver)));
    }
}
