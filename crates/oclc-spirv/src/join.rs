//! Joins accesses to neighbouring elements of a buffer into accesses of up to 16 bytes.
//!
//! Requires: pointers lowered, and simplified code, in which neighbouring indices are one value
//! plus different constants.
//! Ensures: no store writes a byte that the source did not.
//!
//! Accesses of one region that fall into the same aligned *chunk* form a group. The group's loads
//! all happen where its first one was, and its stores where its last one was.

use oclc_ir::*;
use oclc_opt::Changed;
use oclc_opt::analysis::{Alignments, Place};
use oclc_opt::edit::replace_insts;
use rustc_hash::FxHashMap;

use crate::memory::{Memory, Storage};
use crate::pointers::natural_element;

const MAX_CHUNK_BYTES: u32 = 16;
/// Only this many groups are open at a time, which keeps the pass linear.
const WINDOW: usize = 96;

/// Accesses that can all move to one point.
struct Group {
    array: Array,
    is_store: bool,
    /// The chunk starts this far after the members' common base.
    start_bytes: i64,
    chunk_bytes: u32,
    /// In source order.
    members: Vec<(Value, Place)>,
}

/// With `may_widen`, a load may read all of the aligned chunk round a byte that the source reads.
pub fn join_accesses(func: &mut Function, memory: &mut Memory, may_widen: bool) -> Changed {
    let alignments = Alignments::of(func);
    let mut finder = Finder { func, memory, alignments, may_widen, groups: Vec::new() };
    func.body.for_each_region(&mut |region| finder.region(region));
    let groups = finder.groups;
    if groups.is_empty() {
        return false;
    }

    let members = groups.iter().flat_map(|group| group.members.iter().map(move |m| (m.0, group)));
    let group_of: FxHashMap<Value, &Group> = members.collect();
    let mut loaded = FxHashMap::<Value, Values>::default();
    replace_insts(func, |b, value| {
        let group = *group_of.get(&value)?;
        if group.is_store {
            if group.members.last()?.0 == value {
                group.store(b, memory);
            }
            return Some(value);
        }
        let pieces = loaded.entry(group.members[0].0).or_insert_with(|| group.load(b, memory));
        let place = group.members.iter().find(|member| member.0 == value)?.1;
        let lanes = b.extract_lanes(pieces, group.offset_of(&place), place.ty);
        Some(b.join_lanes(&lanes))
    });
    true
}

struct Finder<'a> {
    func: &'a Function,
    memory: &'a Memory,
    alignments: Alignments,
    may_widen: bool,
    groups: Vec<Group>,
}

impl Finder<'_> {
    fn region(&mut self, region: &Region) {
        let mut open = Vec::<Group>::new();
        for stmt in &region.stmts {
            let op =
                if let Stmt::Inst(value) = stmt { Some(self.func.inst(*value).op) } else { None };
            match op {
                Some(Op::Load(access) | Op::Store(access)) if !access.volatile => {
                    self.access(stmt.results()[0], &mut open);
                }
                Some(op) if op.is_pure() => {}
                _ => open.drain(..).for_each(|group| self.close(group)),
            }
        }
        open.into_iter().for_each(|group| self.close(group));
    }

    fn access(&mut self, value: Value, open: &mut Vec<Group>) {
        let (place, is_store) = (Place::of(self.func, value), self.func.ty(value) == Type::Void);
        // A store must not pass any access to its bytes, and a load no store to its chunk.
        let conflicts = |group: &mut Group| match group.is_store {
            true => group.members.iter().any(|(_, member)| member.may_overlap(&place)),
            false => is_store && group.chunk().may_overlap(&place),
        };
        let closed: Vec<Group> = open.extract_if(.., conflicts).collect();
        closed.into_iter().for_each(|group| self.close(group));

        let Some(new) = self.group_of(value, place, is_store) else { return };
        let key = |group: &Group| {
            (group.array, group.is_store, group.start_bytes, group.members[0].1.base)
        };
        match open.iter_mut().rfind(|group| key(group) == key(&new)) {
            Some(group) => group.members.push((value, place)),
            None => open.push(new),
        }
        if open.len() > WINDOW {
            self.close(open.remove(0));
        }
    }

    /// A group with only this access, if it could have neighbours.
    fn group_of(&self, value: Value, place: Place, is_store: bool) -> Option<Group> {
        let pointer = self.func.inst(value).args[0];
        let (Op::Element(array), _) = self.func.def(pointer)? else { return None };
        // Drivers join accesses to local memory themselves.
        let has_views = matches!(self.func.ty(pointer).space(), Space::Global | Space::Constant);
        if !has_views || matches!(self.memory.storage(array), Storage::Device { .. }) {
            return None;
        }
        let low_zeros = place.base.map_or(4, |base| self.alignments.low_zeros(self.func, base));
        let chunk_bytes = MAX_CHUNK_BYTES.min(place.ty.size_bytes() << low_zeros.min(4));
        let start_bytes = place.offset_bytes & -i64::from(chunk_bytes);
        let members = vec![(value, place)];
        (chunk_bytes > place.ty.size_bytes()).then_some(Group {
            array,
            is_store,
            start_bytes,
            chunk_bytes,
            members,
        })
    }

    /// Keeps a group if it is worth joining, and otherwise tries its halves.
    fn close(&mut self, group: Group) {
        let half_bytes = group.chunk_bytes / 2;
        if group.members.len() < 2 || group.chunk_bytes < 4 {
            return;
        }
        let (low, high): (Vec<_>, Vec<_>) =
            group.members.iter().partition(|(_, place)| group.offset_of(place) < half_bytes);
        let used = group.members.iter().fold(0u32, |used, (_, place)| {
            used | ((1 << place.ty.size_bytes()) - 1) << group.offset_of(place)
        });
        let is_worthwhile = match self.may_widen && !group.is_store {
            true => !low.is_empty() && !high.is_empty(),
            false => used.count_ones() == group.chunk_bytes,
        };
        if is_worthwhile {
            return self.groups.push(group);
        }
        for (start, members) in [(0, low), (half_bytes, high)] {
            let start_bytes = group.start_bytes + i64::from(start);
            if members.iter().any(|(_, place)| place.ty.size_bytes() < half_bytes) {
                self.close(Group { start_bytes, chunk_bytes: half_bytes, members, ..group });
            }
        }
    }
}

impl Group {
    fn offset_of(&self, place: &Place) -> u32 {
        (place.offset_bytes - self.start_bytes) as u32
    }

    fn chunk(&self) -> Place {
        let mut place = self.members[0].1;
        let lane = place.ty.scalar();
        place.ty = Type::with_lanes(lane, self.chunk_bytes / lane.size_bytes());
        place.offset_bytes = self.start_bytes;
        place
    }

    /// A pointer to the chunk, with the type and the attributes of an access to it.
    fn pointer(&self, b: &mut Builder, memory: &mut Memory) -> (Value, Type, Access) {
        let (member, place) = self.members[0];
        let element = natural_element(self.chunk().ty, self.chunk_bytes);
        let member_bytes = place.ty.size_bytes();
        let shift = u64::from((self.chunk_bytes / member_bytes).ilog2());
        let start = self.start_bytes / i64::from(member_bytes);
        let base = place.base.unwrap_or_else(|| b.constant(Type::I32, 0));
        // Shifting first lets neighbouring chunks share it, but only if the base did not overflow.
        let index = if member_bytes > 1 && start.abs() < 1 << 30 {
            let shifted = b.binary_constant(Op::AShr, base, shift);
            b.binary_constant(Op::Add, shifted, (start >> shift) as u64)
        } else {
            let first = b.binary_constant(Op::Add, base, start as u64);
            b.binary_constant(Op::LShr, first, shift)
        };
        let array = memory.array(memory.storage(self.array), element);
        let pointer_type = b.ty(b.inst(member).args[0]);
        let access = Access { invariant: place.is_constant(), ..Access::aligned(self.chunk_bytes) };
        (b.emit(Op::Element(array), pointer_type, &[index]), element, access)
    }

    fn load(&self, b: &mut Builder, memory: &mut Memory) -> Values {
        let (pointer, element, access) = self.pointer(b, memory);
        let chunk = b.load(element, pointer, access);
        b.split_lanes(chunk)
    }

    fn store(&self, b: &mut Builder, memory: &mut Memory) {
        let mut members = self.members.clone();
        members.sort_by_key(|(_, place)| place.offset_bytes);
        let pieces: Values =
            members.iter().flat_map(|&(store, _)| b.split_lanes(b.inst(store).args[1])).collect();
        let (pointer, element, access) = self.pointer(b, memory);
        let lanes = b.extract_lanes(&pieces, 0, element);
        let chunk = b.join_lanes(&lanes);
        b.store(pointer, chunk, access);
    }
}
