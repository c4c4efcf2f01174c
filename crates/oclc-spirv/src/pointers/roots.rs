//! Finds the objects that each pointer may reach.
//!
//! Each function is analysed once, callees first, with its parameters as symbolic roots. Then
//! instances are made from the entry point down, in which those symbols have values.

use cranelift_entity::SecondaryMap;
use indexmap::IndexSet;
use oclc_ir::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Root {
    /// What the host passed for the kernel parameter with this index.
    Argument(u32),
    /// There is no recursion, so all calls of a function can share its slots.
    Slot(FuncId, Slot),
    /// Takes the place of more than [`MAX_SLOTS`] slots, and stands for all of the kernel's.
    AnySlot,
    Global(Global),
    Null,
    /// The pointer came from memory or from an integer, with this address space.
    Unknown(Space),
    /// Whatever the function's parameter with this index reaches. Instances have none.
    Param(usize),
}

/// A sorted set.
pub type Roots = SmallVec<[Root; 2]>;

/// Inlining copies slots, and larger sets would take memory in the square of a kernel's size.
const MAX_SLOTS: usize = 256;

/// Returns whether the set now stands for more.
fn add_roots(roots: &mut Roots, new: &[Root]) -> bool {
    let mut has_grown = false;
    for &root in new {
        has_grown |= add_root(roots, root);
    }
    has_grown
}

fn add_root(roots: &mut Roots, root: Root) -> bool {
    let is_slot = |root: &Root| matches!(root, Root::Slot(..));
    let Err(index) = roots.binary_search(&root) else { return false };
    if is_slot(&root) && roots.binary_search(&Root::AnySlot).is_ok() {
        return false;
    }
    roots.insert(index, root);
    if root == Root::AnySlot {
        roots.retain(|root| !is_slot(root));
        roots.shrink_to_fit();
    } else if roots.len() > MAX_SLOTS && roots.iter().filter(|it| is_slot(it)).count() > MAX_SLOTS {
        add_root(roots, Root::AnySlot);
    }
    true
}

/// The roots of a function's pointers.
#[derive(Clone, Default)]
pub struct PointsTo {
    pub values: FxHashMap<Value, Roots>,
    /// By result index.
    pub returned: Vec<Roots>,
}

/// A function together with the roots of its parameters.
pub struct Instance {
    pub source: FuncId,
    pub points_to: PointsTo,
    /// The index of the instance that each call goes to, in source order.
    pub callees: Vec<usize>,
}

impl PointsTo {
    /// Empty for an undefined pointer, and for a value that is no pointer.
    pub fn roots(&self, value: Value) -> &[Root] {
        self.values.get(&value).map_or(&[], |roots| roots)
    }

    fn with_params(&self, params: &[Roots]) -> PointsTo {
        let substitute = |symbolic: &Roots| {
            let mut roots = Roots::new();
            for root in symbolic {
                match root {
                    Root::Param(index) => add_roots(&mut roots, &params[*index]),
                    _ => add_roots(&mut roots, &[*root]),
                };
            }
            roots
        };
        PointsTo {
            values: self.values.iter().map(|(&value, roots)| (value, substitute(roots))).collect(),
            returned: self.returned.iter().map(substitute).collect(),
        }
    }
}

/// The statements that the instances of one function may add up to before some are shared.
const INSTANCE_BUDGET: usize = 20_000;

/// A call that has yet to get its callee's instance.
#[derive(Clone)]
struct OpenCall {
    caller: usize,
    position: usize,
    args: Vec<Roots>,
}

/// The instances that `entry` needs. The first is its own.
pub fn instantiate(module: &Module, entry: FuncId) -> Vec<Instance> {
    let order = module.callees_first(entry);
    let mut symbolic = SecondaryMap::<FuncId, PointsTo>::new();
    for &id in &order {
        symbolic[id] = analyse(id, &module.functions[id], &symbolic);
    }

    let mut instances = Vec::<Instance>::new();
    let mut open_calls = SecondaryMap::<FuncId, Vec<OpenCall>>::new();
    for &source in order.iter().rev() {
        let (body, mut calls) =
            (&module.functions[source].body, std::mem::take(&mut open_calls[source]));
        let different = calls.iter().map(|call| &call.args).collect::<FxHashSet<_>>().len();
        if different > 1 && different * body.size() > INSTANCE_BUDGET {
            share_objects(&mut calls);
        }
        let mut keys = IndexSet::<Vec<Roots>, FxBuildHasher>::default();
        keys.extend((source == entry).then(Vec::new));
        for OpenCall { caller, position, args } in calls {
            instances[caller].callees[position] = instances.len() + keys.insert_full(args).0;
        }
        for params in keys {
            let (points_to, mut callees) = (symbolic[source].with_params(&params), Vec::new());
            body.for_each_call(|call| {
                let args = call.args.iter().map(|&arg| points_to.roots(arg).into()).collect();
                let open = OpenCall { caller: instances.len(), position: callees.len(), args };
                open_calls[call.callee].push(open);
                callees.push(0);
            });
            instances.push(Instance { source, points_to, callees });
        }
    }
    instances
}

/// Gives the calls that pass the same kernel arguments the union of their other roots. A pointer to
/// those is a full address for caller and callee alike.
fn share_objects(calls: &mut [OpenCall]) {
    let key = |call: &OpenCall| -> Vec<Option<Roots>> {
        let is_kept = |roots: &&Roots| matches!(roots[..], [] | [Root::Argument(_)]);
        call.args.iter().map(|roots| Some(roots).filter(is_kept).cloned()).collect()
    };
    let mut unions = FxHashMap::<_, Vec<Roots>>::default();
    for call in calls.iter() {
        let union = unions.entry(key(call)).or_insert_with(|| call.args.clone());
        union.iter_mut().zip(&call.args).for_each(|(all, roots)| _ = add_roots(all, roots));
    }
    calls.iter_mut().for_each(|call| call.args = unions[&key(call)].clone());
}

/// The graph along which roots spread.
struct Flow<'a> {
    id: FuncId,
    func: &'a Function,
    roots: FxHashMap<Value, Roots>,
    successors: FxHashMap<Value, Values>,
    pending: Vec<Value>,
}

fn analyse(id: FuncId, func: &Function, callees: &SecondaryMap<FuncId, PointsTo>) -> PointsTo {
    let (roots, successors, pending) = Default::default();
    let mut flow = Flow { id, func, roots, successors, pending };
    for (index, &param) in func.params.iter().enumerate() {
        flow.seed(param, Root::Param(index));
    }

    let mut receivers = FxHashMap::<Target, &[Value]>::default();
    func.body.for_each_stmt(&mut |stmt| {
        flow.seed_leaves(oclc_opt::edit::operands(func, stmt));
        match stmt {
            Stmt::Inst(value) => flow.inst(*value),
            Stmt::Call(call) => flow.call(call, &callees[call.callee]),
            Stmt::Construct(construct) => {
                receivers.insert(Target::Break(construct.label), &construct.results);
                receivers.insert(Target::Continue(construct.label), construct.kind.params());
                flow.connect_all(construct.kind.operands(), construct.kind.params());
            }
            Stmt::Mark(_) => {}
        }
    });
    let mut returns = Vec::new();
    func.body.for_each_region(&mut |Region { exit, .. }| {
        flow.seed_leaves(&exit.args);
        match receivers.get(&exit.target) {
            Some(receivers) => flow.connect_all(&exit.args, receivers),
            None => returns.push(&exit.args),
        }
    });

    let mut points_to = PointsTo { values: flow.solve(), returned: Vec::new() };
    let mut returned = vec![Roots::new(); func.results.len()];
    for args in returns {
        for (roots, &arg) in returned.iter_mut().zip(args) {
            add_roots(roots, points_to.roots(arg));
        }
    }
    points_to.returned = returned;
    points_to
}

impl Flow<'_> {
    fn seed(&mut self, value: Value, root: Root) {
        if self.func.ty(value).is_ptr() && add_roots(self.roots.entry(value).or_default(), &[root])
        {
            self.pending.push(value);
        }
    }

    fn seed_leaves(&mut self, values: &[Value]) {
        for &value in values {
            let Type::Ptr(space) = self.func.ty(value) else { continue };
            match self.func.as_leaf(value) {
                Some(Leaf::Slot(slot)) => self.seed(value, Root::Slot(self.id, slot)),
                Some(Leaf::Global(global)) => self.seed(value, Root::Global(global)),
                Some(Leaf::Constant(0)) => self.seed(value, Root::Null),
                Some(Leaf::Constant(_)) => self.seed(value, Root::Unknown(space)),
                Some(Leaf::Undefined) | None => {}
            }
        }
    }

    fn connect(&mut self, from: Value, to: Value) {
        if self.func.ty(from).is_ptr() {
            self.successors.entry(from).or_default().push(to);
        }
    }

    fn connect_all(&mut self, from: &[Value], to: &[Value]) {
        from.iter().zip(to).for_each(|(&from, &to)| self.connect(from, to));
    }

    fn inst(&mut self, value: Value) {
        let Type::Ptr(space) = self.func.ty(value) else { return };
        let Inst { op, args } = self.func.inst(value);
        match op {
            Op::Argument { index, .. } => self.seed(value, Root::Argument(*index)),
            Op::PtrAdd | Op::PtrCast | Op::Select => {
                args.iter().for_each(|&arg| self.connect(arg, value));
            }
            _ => self.seed(value, Root::Unknown(space)),
        }
    }

    fn call(&mut self, call: &Call, callee: &PointsTo) {
        for (&result, roots) in call.results.iter().zip(&callee.returned) {
            for &root in roots {
                match root {
                    Root::Param(index) => self.connect(call.args[index], result),
                    _ => self.seed(result, root),
                }
            }
        }
    }

    fn solve(mut self) -> FxHashMap<Value, Roots> {
        while let Some(value) = self.pending.pop() {
            let roots = self.roots[&value].clone();
            for &next in self.successors.get(&value).into_iter().flatten() {
                if add_roots(self.roots.entry(next).or_default(), &roots) {
                    self.pending.push(next);
                }
            }
        }
        self.roots
    }
}
