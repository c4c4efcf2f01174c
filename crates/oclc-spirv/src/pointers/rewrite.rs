//! Rewrites one instance of a function so that its pointers are integers.

use oclc_interface::Addressing;
use oclc_ir::*;
use oclc_opt::edit::Substitution;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::dispatch::{Dispatcher, Searches, buffer_base};
use super::elements::Operation;
use super::plan::{Plan, SPACE_SHIFT, space_base};
use super::roots::{Instance, Root};
use crate::inputs::{Input, Inputs};
use crate::memory::Storage;

pub fn rewrite(
    source: &Function,
    instance: &Instance,
    plan: &mut Plan,
    inputs: &mut Inputs,
    searches: &mut Searches,
) -> Function {
    let mut func = source.clone();
    let retype = |ty: &mut Type| *ty = if ty.is_ptr() { Type::I64 } else { *ty };
    func.results.iter_mut().for_each(retype);
    let non_leaves = func.values.values_mut().filter(|data| !matches!(data.def, Def::Leaf(_)));
    non_leaves.for_each(|data| retype(&mut data.ty));

    Builder::rewrite(&mut func, |b, body| {
        let (substitution, receivers) = Default::default();
        let callees = instance.callees.iter();
        Rewriter { b, source, instance, plan, inputs, searches, substitution, receivers, callees }
            .region(body)
    });
    func
}

struct Rewriter<'a, 'p> {
    b: &'a mut Builder,
    /// Has the original types and operands. Values have the same numbers in both functions.
    source: &'a Function,
    instance: &'a Instance,
    plan: &'a mut Plan<'p>,
    inputs: &'a mut Inputs,
    searches: &'a mut Searches,
    substitution: Substitution,
    receivers: FxHashMap<Target, Values>,
    callees: std::slice::Iter<'a, usize>,
}

impl Rewriter<'_, '_> {
    fn region(&mut self, region: Region) -> Region {
        let Region { stmts, exit } = region;
        self.b.begin_region();
        for stmt in stmts {
            self.stmt(stmt);
        }
        let points_to = &self.instance.points_to;
        let args = match self.receivers.get(&exit.target).cloned() {
            Some(receivers) => self.pass_all(&exit.args, &receivers),
            None => {
                let returned = exit.args.iter().zip(&points_to.returned);
                returned.map(|(&arg, roots)| self.pass(arg, roots)).collect()
            }
        };
        self.b.end_region(exit.target, &args)
    }

    fn stmt(&mut self, mut stmt: Stmt) {
        match &mut stmt {
            Stmt::Inst(value) => {
                self.b.location = self.source.values[*value].location;
                if let Some(replacement) = self.inst(*value) {
                    return self.substitution.insert(*value, replacement);
                }
            }
            Stmt::Call(call) => {
                let callee = self.callees.next().expect("each call has an instance");
                call.callee = FuncId::from_u32(*callee as u32);
                call.args = call.args.iter().map(|&arg| self.lowered(arg)).collect();
            }
            Stmt::Construct(construct) => self.construct(construct),
            Stmt::Mark(_) => {}
        }
        self.b.push(stmt);
    }

    fn construct(&mut self, construct: &mut Construct) {
        self.receivers.insert(Target::Break(construct.label), construct.results.clone());
        if let Kind::Loop { params, initial, .. } = &mut construct.kind {
            self.receivers.insert(Target::Continue(construct.label), params.clone());
            *initial = self.pass_all(initial, params);
        } else {
            self.substitution.apply(construct.kind.operands_mut());
        }
        for arm in &mut construct.arms {
            *arm = self.region(std::mem::take(arm));
        }
    }

    /// Returns what replaces the instruction, or updates it in place.
    fn inst(&mut self, value: Value) -> Option<Value> {
        let Inst { op, args } = self.source.inst(value);
        let (op, args): (Op, Values) = match *op {
            op if op.accesses_memory() => return Some(self.access(value)),
            Op::Argument { index, .. } => return Some(self.argument(index)),
            Op::PtrToInt => return Some(self.address(args[0])),
            Op::PointsInto(space) => return Some(self.points_into(args[0], space)),
            Op::IntToPtr | Op::PtrCast => return Some(self.lowered(args[0])),
            Op::PtrAdd => (Op::Add, args.iter().map(|&arg| self.lowered(arg)).collect()),
            Op::Select => (Op::Select, self.pass_all(args, &[value; 3])),
            op => self
                .compare_offsets(op, args)
                .unwrap_or_else(|| (op, args.iter().map(|&arg| self.lowered(arg)).collect())),
        };
        *self.b.inst_mut(value) = Inst { op, args };
        None
    }

    /// Compares two pointers into one buffer without the buffer's base.
    fn compare_offsets(&mut self, op: Op, args: &[Value]) -> Option<(Op, Values)> {
        let op = match op {
            Op::ULt => Op::SLt,
            Op::ULe => Op::SLe,
            _ => return None,
        };
        let as_offset = |address| match self.source.def(address)? {
            (Op::PtrToInt, &[pointer]) => Some((self.only_buffer(self.roots(pointer))?, pointer)),
            _ => None,
        };
        let (left, right) = (as_offset(args[0])?, as_offset(args[1])?);
        (left.0 == right.0).then(|| (op, [left.1, right.1].map(|p| self.lowered(p))[..].into()))
    }

    fn points_into(&mut self, pointer: Value, space: Space) -> Value {
        if self.only_buffer(self.roots(pointer)).is_some() {
            return self.b.boolean(space == Space::Global);
        }
        let address = self.lowered(pointer);
        let tag = self.b.binary_constant(Op::LShr, address, SPACE_SHIFT);
        let [private, local] = [Space::Private, Space::Local]
            .map(|space| self.b.binary_constant(Op::Eq, tag, space_base(space) >> SPACE_SHIFT));
        match space {
            Space::Private => private,
            Space::Local => local,
            _ => {
                let either = self.b.binary(Op::Or, private, local);
                self.b.not(either)
            }
        }
    }

    fn roots(&self, pointer: Value) -> &[Root] {
        self.instance.points_to.roots(pointer)
    }

    /// The buffer that pointers with these roots are offsets into. Others are full addresses.
    fn only_buffer(&self, roots: &[Root]) -> Option<u32> {
        match (roots, self.plan.request.target.addressing) {
            (&[root], Addressing::Descriptors) => self.plan.buffer(root),
            _ => None,
        }
    }

    /// What a value of the source has become.
    fn lowered(&mut self, value: Value) -> Value {
        let address = match self.source.as_leaf(value) {
            Some(_) if !self.source.ty(value).is_ptr() => return value,
            None => return self.substitution.get(value),
            Some(Leaf::Undefined) => return self.b.undefined(Type::I64),
            Some(Leaf::Constant(bits)) => bits,
            Some(Leaf::Slot(_) | Leaf::Global(_)) => {
                let object = self.plan.object(self.roots(value)[0]).expect("leaves have objects");
                self.plan.arena_base(object.arena) + u64::from(object.offset_bytes)
            }
        };
        self.b.constant(Type::I64, address)
    }

    /// The full address of a pointer. Any other value is just lowered.
    fn address(&mut self, value: Value) -> Value {
        let lowered = self.lowered(value);
        let Some(buffer) = self.only_buffer(self.roots(value)) else { return lowered };
        let base = buffer_base(self.b, self.inputs, buffer);
        self.b.binary(Op::Add, base, lowered)
    }

    /// A value in the form that a receiver with these roots expects.
    fn pass(&mut self, value: Value, receiver: &[Root]) -> Value {
        if self.only_buffer(receiver).is_some() { self.lowered(value) } else { self.address(value) }
    }

    fn pass_all(&mut self, values: &[Value], receivers: &[Value]) -> Values {
        let points_to = &self.instance.points_to;
        values.iter().zip(receivers).map(|(&v, &to)| self.pass(v, points_to.roots(to))).collect()
    }

    fn argument(&mut self, index: u32) -> Value {
        let root = Root::Argument(index);
        let Some(object) = self.plan.object(root) else {
            return match self.only_buffer(&[root]) {
                Some(_) => self.b.constant(Type::I64, 0),
                None => buffer_base(self.b, self.inputs, index),
            };
        };
        let arena = &self.plan.memory.arenas[object.arena];
        let align_bytes = u64::from(arena.align_bytes);
        let start = self.plan.arena_base(object.arena) + u64::from(arena.fixed_bytes);
        let mut address = self.b.constant(Type::I64, start);
        for &earlier in arena.local_arguments.iter().take_while(|&&other| other != index) {
            let size = self.inputs.read(self.b, Input::LocalBytes(earlier), Type::I32);
            let padded = self.b.binary_constant(Op::Add, size, align_bytes - 1);
            let units = self.b.binary_constant(Op::UDiv, padded, align_bytes);
            let units = self.b.resize(units, Type::I64, false);
            let step = self.b.binary_constant(Op::Mul, units, align_bytes);
            address = self.b.binary(Op::Add, address, step);
        }
        address
    }

    /// Returns the loaded value, or an arbitrary one for a store.
    fn access(&mut self, value: Value) -> Value {
        let Inst { op, args } = self.source.inst(value);
        let operands: Values = args[1..].iter().map(|&arg| self.address(arg)).collect();
        let operation = Operation { op: *op, result: self.b.ty(value), operands: &operands };
        let roots = self.instance.points_to.roots(args[0]);
        let pointer = self.lowered(args[0]);
        let storages = self.storages(&self.plan.reachable(self.source, value, roots));

        let is_offset = self.only_buffer(roots).is_some();
        let mut dispatcher = Dispatcher { b: self.b, plan: self.plan, inputs: self.inputs };
        let lanes = match storages[..] {
            [storage] if is_offset => dispatcher.elements(storage).perform(&operation, pointer),
            _ => dispatcher.dispatch(&operation, pointer, &storages, self.searches),
        };
        if lanes.is_empty() { pointer } else { self.b.join_lanes(&lanes) }
    }

    /// The storages of the reached roots. Device memory is last, since it is hard to test for.
    fn storages(&self, reached: &[Root]) -> SmallVec<[Storage; 2]> {
        let objects = reached.iter().filter_map(|&root| self.plan.object(root));
        let mut storages = SmallVec::new();
        for storage in objects.map(|object| Storage::Arena(object.arena)) {
            if !storages.contains(&storage) {
                storages.push(storage);
            }
        }
        let buffers = reached.iter().filter_map(|&root| self.plan.buffer(root));
        match self.plan.request.target.addressing {
            Addressing::Descriptors => storages.extend(buffers.map(Storage::Buffer)),
            Addressing::Addresses => {
                let mut uses = buffers.map(|index| self.plan.memory.buffers[index as usize]);
                let coherent = uses.clone().any(|buffer| buffer.coherent);
                let immutable = uses.clone().all(|buffer| buffer.is_immutable());
                storages.extend(uses.next().map(|_| Storage::Device { coherent, immutable }));
            }
        }
        storages
    }
}
