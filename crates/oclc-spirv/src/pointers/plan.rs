//! Lays out a kernel's memory: which objects share an arena, their addresses, the element types,
//! and what each buffer's decorations must allow.

use std::collections::{BTreeMap, BTreeSet};

use oclc_interface::{BUFFER_BASE_LIMIT, ParameterKind, Signature, SystemBuffer};
use oclc_ir::*;
use petgraph::unionfind::UnionFind;
use smallvec::SmallVec;
use strum::IntoEnumIterator;

use super::alignment::{BASE_ALIGN_BYTES, placed_alignment};
use super::elements::AccessSummary;
use super::roots::{Instance, Root};
use crate::entry::is_distinct;
use crate::memory::{Arena, Buffer, Memory};
use crate::{Request, Unsupported};

/// The largest arena. Offsets into it must fit a signed 32-bit index.
const MAX_ARENA_BYTES: u64 = 1 << 30;

/// The top byte of an object's address names its space.
pub const SPACE_SHIFT: u64 = 56;

pub fn space_base(space: Space) -> u64 {
    BUFFER_BASE_LIMIT + ((space as u64) << SPACE_SHIFT)
}

pub struct Plan<'a> {
    pub request: &'a Request<'a>,
    pub memory: Memory,
    /// The accesses to each buffer, by parameter index, and to each arena.
    pub buffer_accesses: Vec<AccessSummary>,
    pub arena_accesses: Vec<AccessSummary>,
    signature: &'a Signature,
    /// Every object but the buffers.
    objects: BTreeMap<Root, Object>,
    /// The objects whose addresses went into memory or into an integer.
    escaped: BTreeSet<Root>,
    /// The buffers that the source can have pointers into.
    addressable: Vec<Root>,
}

#[derive(Clone, Copy)]
pub struct Object {
    space: Space,
    /// Zero for a `local` argument.
    size_bytes: u32,
    align_bytes: u32,
    pub arena: usize,
    pub offset_bytes: u32,
}

/// One load, store or atomic.
struct Use {
    instance: usize,
    inst: Value,
    roots: SmallVec<[Root; 2]>,
}

impl<'a> Plan<'a> {
    pub fn make(
        module: &Module,
        instances: &[Instance],
        signature: &'a Signature,
        request: &'a Request,
    ) -> Result<Plan<'a>, Unsupported> {
        let parameter_count = signature.parameters.len();
        let mut plan = Plan {
            request,
            memory: Memory {
                buffers: vec![Buffer::default(); parameter_count],
                ..Memory::default()
            },
            buffer_accesses: vec![AccessSummary::default(); parameter_count],
            arena_accesses: Vec::new(),
            signature,
            objects: BTreeMap::new(),
            escaped: BTreeSet::new(),
            addressable: addressable_buffers(signature),
        };
        instances.iter().for_each(|instance| plan.find_objects(module, instance));
        let uses = plan.find_uses(module, instances);
        let too_large = || Unsupported {
            location: module.functions[instances[0].source].location,
            message: format!("the objects of kernel '{}' take more than 1 GiB", signature.name),
        };
        plan.form_arenas(&uses).ok_or_else(too_large)?;
        plan.summarize(module, instances, &uses);
        plan.fill_program_data(module);
        plan.settle_buffers(module, instances);
        Ok(plan)
    }

    /// The object of a root, unless it is a buffer.
    pub fn object(&self, root: Root) -> Option<Object> {
        self.objects.get(&root).copied()
    }

    /// The parameter index of a root that is a buffer.
    pub fn buffer(&self, root: Root) -> Option<u32> {
        let Root::Argument(index) = root else { return None };
        self.signature.parameters[index as usize].kind.is_buffer().then_some(index)
    }

    /// The upper half of an address names the arena, and the lower half is the offset in it. A base
    /// that is divided by an element's size still adds nothing to an index of 32 bits.
    pub fn arena_base(&self, arena: usize) -> u64 {
        space_base(self.memory.arenas[arena].space) + ((arena as u64) << 37)
    }

    /// The buffers and objects that an access may touch, given the roots of its pointer.
    pub fn reachable(&self, func: &Function, access: Value, roots: &[Root]) -> SmallVec<[Root; 2]> {
        let inst = func.inst(access);
        let mut reached = SmallVec::<[Root; 2]>::new();
        for &root in roots {
            match root {
                Root::Unknown(_) => {
                    // Memory can hold a pointer to a buffer from an earlier launch.
                    reached.extend(self.addressable.iter().copied());
                    reached.extend(self.escaped.iter().copied());
                }
                Root::Null | Root::Param(_) => {}
                _ => reached.push(root),
            }
        }
        let (space, only_reads) = (func.ty(inst.args[0]).space(), matches!(inst.op, Op::Load(_)));
        reached.retain(|root| match (self.space_of(*root), space) {
            (Space::Global, Space::Constant) | (Space::Constant, Space::Global) => only_reads,
            (found, Space::Generic) => found != Space::Constant,
            (found, wanted) => found == wanted,
        });
        reached.sort_unstable();
        reached.dedup();
        reached
    }

    fn space_of(&self, root: Root) -> Space {
        match self.buffer(root).map(|index| self.signature.parameters[index as usize].kind) {
            Some(ParameterKind::Constant) => Space::Constant,
            Some(_) => Space::Global,
            None => self.objects[&root].space,
        }
    }

    fn find_objects(&mut self, module: &Module, instance: &Instance) {
        for &root in instance.points_to.values.values().flatten() {
            self.add_object(module, root);
        }
        let func = &module.functions[instance.source];
        func.body.for_each_inst(|value| {
            if let Some((Op::Store(_), &[_, pointer]) | (Op::PtrToInt, &[pointer])) =
                func.def(value)
            {
                let roots = instance.points_to.roots(pointer).iter();
                self.escaped.extend(roots.filter(|root| self.objects.contains_key(root)));
            }
        });
    }

    fn add_object(&mut self, module: &Module, root: Root) {
        let mut pending: SmallVec<[Root; 2]> = SmallVec::from_slice(&[root]);
        while let Some(root) = pending.pop() {
            let (space, size_bytes, align_bytes) = match root {
                _ if self.objects.contains_key(&root) || self.buffer(root).is_some() => continue,
                Root::Null | Root::Unknown(_) | Root::Param(_) => continue,
                Root::Argument(index) => {
                    (Space::Local, 0, self.signature.parameters[index as usize].data.align_bytes)
                }
                // An object of its own, in the arena that all slots then share.
                Root::AnySlot => (Space::Private, BASE_ALIGN_BYTES, BASE_ALIGN_BYTES),
                Root::Slot(func, slot) => {
                    let data = module.functions[func].slots[slot];
                    (Space::Private, data.size_bytes.max(1), data.align_bytes)
                }
                Root::Global(global) => {
                    let data = &module.globals[global];
                    let targets = data.relocations.iter().map(|r| Root::Global(r.target));
                    pending.extend(targets.clone());
                    self.escaped.extend(targets);
                    (data.space, data.size_bytes.max(1), data.align_bytes)
                }
            };
            let object = Object { space, size_bytes, align_bytes, arena: 0, offset_bytes: 0 };
            self.objects.insert(root, object);
        }
    }

    fn find_uses(&self, module: &Module, instances: &[Instance]) -> Vec<Use> {
        let mut uses = Vec::new();
        for (index, instance) in instances.iter().enumerate() {
            let func = &module.functions[instance.source];
            func.body.for_each_inst(|inst| {
                let Inst { op, args } = func.inst(inst);
                if op.accesses_memory() {
                    let roots = self.reachable(func, inst, instance.points_to.roots(args[0]));
                    uses.push(Use { instance: index, inst, roots });
                }
            });
        }
        uses
    }

    /// Merges the objects of one space that an access may reach, and all constants. Fails if an
    /// arena gets too large.
    fn form_arenas(&mut self, uses: &[Use]) -> Option<()> {
        let roots: Vec<Root> = self.objects.keys().copied().collect();
        let mut sets = UnionFind::new(roots.len());
        let mut merge = |group: &[Root], space| {
            let indices = group.iter().filter_map(|root| roots.binary_search(root).ok());
            let mut in_space = indices.filter(|&index| self.objects[&roots[index]].space == space);
            if let Some(first) = in_space.next() {
                in_space.for_each(|other| _ = sets.union(first, other));
            }
        };
        merge(&roots, Space::Constant);
        if self.objects.contains_key(&Root::AnySlot) {
            merge(&roots, Space::Private);
        }
        for Use { roots, .. } in uses.iter().filter(|access| access.roots.len() > 1) {
            merge(roots, Space::Private);
            merge(roots, Space::Local);
        }

        let mut arena_of_set = BTreeMap::new();
        for (index, (&root, object)) in self.objects.iter_mut().enumerate() {
            let arenas = &mut self.memory.arenas;
            object.arena = *arena_of_set.entry(sets.find(index)).or_insert_with(|| {
                arenas.push(Arena {
                    space: object.space,
                    fixed_bytes: 0,
                    local_arguments: Vec::new(),
                    align_bytes: BASE_ALIGN_BYTES,
                    is_function_local: object.space == Space::Private,
                });
                arenas.len() - 1
            });
            let arena = &mut arenas[object.arena];
            if let Root::Argument(parameter) = root {
                arena.local_arguments.push(parameter);
                arena.align_bytes = arena.align_bytes.max(object.align_bytes);
                continue;
            }
            let align_bytes = placed_alignment(object.size_bytes, object.align_bytes);
            let start = u64::from(arena.fixed_bytes).next_multiple_of(align_bytes.into());
            let end = start + u64::from(object.size_bytes);
            if end > MAX_ARENA_BYTES {
                return None;
            }
            (object.offset_bytes, arena.fixed_bytes) = (start as u32, end as u32);
        }
        for arena in self.memory.arenas.iter_mut().filter(|a| !a.local_arguments.is_empty()) {
            arena.fixed_bytes = arena.fixed_bytes.next_multiple_of(arena.align_bytes);
        }
        Some(())
    }

    fn summarize(&mut self, module: &Module, instances: &[Instance], uses: &[Use]) {
        self.arena_accesses = vec![AccessSummary::default(); self.memory.arenas.len()];
        for Use { instance, inst, roots } in uses {
            let source = instances[*instance].source;
            let func = &module.functions[source];
            let op = func.inst(*inst).op;
            for &root in roots {
                if let Some(index) = self.buffer(root) {
                    self.buffer_accesses[index as usize].add(func, *inst);
                    note_buffer_access(&mut self.memory.buffers[index as usize], op);
                    continue;
                }
                let index = self.objects[&root].arena;
                self.arena_accesses[index].add(func, *inst);
                let arena = &mut self.memory.arenas[index];
                arena.is_function_local &= matches!(root, Root::Slot(owner, _) if owner == source);
            }
        }
    }

    fn fill_program_data(&mut self, module: &Module) {
        let mut bytes = Vec::new();
        for (root, object) in self.objects.iter().filter(|(_, o)| o.space == Space::Constant) {
            let Root::Global(global) = *root else { continue };
            let data = &module.globals[global];
            bytes.resize(object.offset_bytes as usize, 0);
            bytes.extend(&data.bytes);
            for relocation in &data.relocations {
                let target = self.objects[&Root::Global(relocation.target)];
                let address = self.arena_base(target.arena) + u64::from(target.offset_bytes);
                let address = address.wrapping_add_signed(relocation.addend_bytes);
                let at = (object.offset_bytes + relocation.offset_bytes) as usize;
                bytes[at..at + 8].copy_from_slice(&address.to_le_bytes());
            }
        }
        bytes.resize(bytes.len().max(1).next_multiple_of(16), 0);
        self.memory.program_data = bytes;
    }

    /// Decides which buffers may overlap a written one, and which need coherent accesses.
    fn settle_buffers(&mut self, module: &Module, instances: &[Instance]) {
        let orders_global_memory =
            instances.iter().any(|instance| orders_global(&module.functions[instance.source]));
        let may_overlap = |index: usize| {
            self.memory.buffers[index].is_used()
                && !is_distinct(&self.signature.parameters[index], self.request)
        };
        let overlapping: Vec<usize> =
            (0..self.memory.buffers.len()).filter(|&index| may_overlap(index)).collect();
        let buffers = &mut self.memory.buffers;
        if overlapping.len() > 1 && overlapping.iter().any(|&index| buffers[index].written) {
            overlapping.iter().for_each(|&index| buffers[index].aliased = true);
        }
        for (buffer, parameter) in buffers.iter_mut().zip(&self.signature.parameters) {
            let may_change = buffer.written || buffer.aliased;
            buffer.coherent |=
                orders_global_memory && may_change && parameter.kind != ParameterKind::Constant;
        }
    }
}

/// `signature` ends with the system buffers.
fn addressable_buffers(signature: &Signature) -> Vec<Root> {
    let first_system = signature.parameters.len() - SystemBuffer::iter().len();
    let is_addressable = |&index: &usize| {
        let parameter = &signature.parameters[index];
        matches!(parameter.kind, ParameterKind::Global | ParameterKind::Constant)
            && (index < first_system || parameter.data.size_bytes > 0)
    };
    let indices = (0..signature.parameters.len()).filter(is_addressable);
    indices.map(|index| Root::Argument(index as u32)).collect()
}

fn note_buffer_access(buffer: &mut Buffer, op: Op) {
    buffer.read |= !matches!(op, Op::Store(_));
    buffer.written |= !matches!(op, Op::Load(_));
    buffer.coherent |= matches!(op, Op::Load(access) | Op::Store(access) if access.volatile);
}

/// Whether a function has a global fence or an atomic that orders other accesses.
fn orders_global(func: &Function) -> bool {
    let mut found = false;
    func.body.for_each_inst(|value| {
        found |= match func.def(value) {
            Some((Op::Barrier(_) | Op::SubgroupBarrier(_) | Op::Fence(..), &[flags])) => {
                func.as_constant(flags).is_none_or(fences_buffers)
            }
            Some((Op::Atomic(atomic), _)) => atomic.order != Order::Relaxed,
            _ => false,
        };
    });
    found
}
