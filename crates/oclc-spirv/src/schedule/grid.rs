//! The geometry of a schedule: which invocation runs which work-items.
//!
//! The interior is cut into *blocks* of merged work-items, one for each invocation, and the blocks
//! into *tiles*, one for each workgroup. Work-items outside the blocks are the *edge*. They get an
//! invocation each, in workgroups of their own at the start of the dispatch, so no invocation has
//! both kinds of work.
//!
//! For work-items that cooperate, the interior is one work-group, and it is one tile.

use std::array::from_fn;

use oclc_interface::{Dispatch, Schedule};
use oclc_ir::*;
use oclc_opt::{Items, append_body};
use spirv::BuiltIn;

use super::Sizes;
use super::counters::Counters;
use crate::inputs::{Input, Inputs};

/// A box of ids.
pub type Extent = [std::ops::Range<u32>; 3];

/// Every device allows this many workgroups in each dimension.
const MAX_GROUP_COUNT: u32 = 65_535;
/// Along the lanes, blocks start at a multiple of this, so that their accesses are aligned.
const LANE_ALIGNMENT: u32 = 16;

#[derive(Clone)]
pub struct Grid {
    /// What was asked for, as far as it fits.
    pub schedule: Schedule,
    pub blocks: [u32; 3],
    /// The ids of the first block.
    origin: [u32; 3],
    sizes: Sizes,
    cooperates: bool,
}

pub fn volume(sizes: [u32; 3]) -> u32 {
    sizes.iter().fold(1, |volume, &size| volume.saturating_mul(size))
}

/// A new parameter that is below `count`.
pub fn bounded_param(b: &mut Builder, count: u32) -> Value {
    let param = b.new_param(Type::I32);
    b.unary(Op::AtMost(count - 1), param)
}

impl Grid {
    /// `None` if the interior holds no block.
    pub fn new(
        mut schedule: Schedule,
        sizes: Sizes,
        interior: &Extent,
        cooperates: bool,
    ) -> Option<Grid> {
        let lanes = if cooperates { 0 } else { schedule.lane_dimension.min(2) as usize };
        schedule.lane_dimension = lanes as u32;
        schedule.items = schedule.items.map(|items| items.max(1));
        schedule.group = schedule.group.map(|size| size.max(1));
        if cooperates {
            schedule.group = from_fn(|d| sizes.local[d] / schedule.items[d]);
            if (0..3).any(|d| schedule.group[d] * schedule.items[d] != sizes.local[d]) {
                return None;
            }
        }

        let mut origin = interior.clone().map(|range| range.start);
        let is_long = interior[lanes].len() as u32 > 4 * LANE_ALIGNMENT;
        if is_long {
            origin[lanes] = origin[lanes].next_multiple_of(LANE_ALIGNMENT);
        }
        let mut blocks: [u32; 3] = from_fn(|d| (interior[d].end - origin[d]) / schedule.items[d]);
        if schedule.strided {
            blocks[lanes] -= blocks[lanes] % schedule.group[lanes];
        }
        (volume(blocks) > 0).then_some(Grid { schedule, blocks, origin, sizes, cooperates })
    }

    pub fn lanes(&self) -> usize {
        self.schedule.lane_dimension as usize
    }

    /// The invocations that run blocks, in the whole dispatch.
    pub fn invocations(&self) -> u32 {
        match self.cooperates {
            true => volume(self.sizes.global) / volume(self.schedule.items),
            false => volume(self.blocks),
        }
    }

    pub fn edge_items(&self) -> u32 {
        volume(self.sizes.global) - self.invocations() * volume(self.schedule.items)
    }

    pub fn has_edge(&self) -> bool {
        self.edge_items() > 0
    }

    /// Adds a block's coordinates as parameters, and gives its ids from the start of the interior.
    pub fn items(&self, b: &mut Builder, interior: &Extent) -> Items {
        from_fn(|d| {
            let block = bounded_param(b, self.blocks[d]);
            let count = u64::from(self.schedule.items[d]);
            let is_strided = self.schedule.strided && d == self.lanes();
            let stride = if is_strided { self.schedule.group[d].into() } else { 1 };
            let tile = b.binary_constant(Op::UDiv, block, stride);
            let tile_start = b.binary_constant(Op::Mul, tile, stride * count);
            let in_tile = b.binary_constant(Op::URem, block, stride);
            let first = b.binary(Op::Add, tile_start, in_tile);
            let skipped = u64::from(self.origin[d] - interior[d].start);
            (0..count).map(|k| b.binary_constant(Op::Add, first, skipped + k * stride)).collect()
        })
    }

    /// The entry point that runs `block` for each block, and `edge` for each other work-item.
    pub fn entry_point(
        &self,
        block: &Function,
        edge: Option<&Function>,
        counters: Option<Counters>,
        inputs: &mut Inputs,
    ) -> (Function, Dispatch) {
        let mut b = Builder::new(Function::default());
        let mut id = |b: &mut Builder, built_in, d: usize, count: u32| {
            let id = inputs.read(b, Input::BuiltIn(built_in, d as u32), Type::I32);
            b.unary(Op::AtMost(count - 1), id)
        };
        let Schedule { group, .. } = self.schedule;
        let dispatch = |group_size, group_count| Dispatch {
            schedule: self.schedule,
            group_size,
            group_count,
            alternatives: Vec::new(),
        };
        if self.cooperates {
            let at: [Value; 3] = from_fn(|d| id(&mut b, BuiltIn::LocalInvocationId, d, group[d]));
            append_body(&mut b, block, &at);
            let group_count = from_fn(|d| self.sizes.global[d] / self.sizes.local[d]);
            return (b.finish(&[]), dispatch(group, group_count));
        }

        let (size, edge_groups) = (volume(group), self.edge_items().div_ceil(volume(group)));
        let count = edge_groups + volume(self.tiles());
        let rows = count.div_ceil(MAX_GROUP_COUNT);
        let group_count = [count.div_ceil(rows), rows, 1];
        let lane = id(&mut b, BuiltIn::LocalInvocationId, 0, size);
        let [column, row] = [0, 1].map(|d| id(&mut b, BuiltIn::WorkgroupId, d, group_count[d]));
        let row_start = b.binary_constant(Op::Mul, row, group_count[0].into());
        let index = b.binary(Op::Add, row_start, column);

        let work = |b: &mut Builder| {
            let is_edge = b.binary_constant(Op::ULt, index, edge_groups.into());
            b.branch(is_edge, |b, is_edge| {
                if !is_edge {
                    let tile = b.binary_constant(Op::Sub, index, edge_groups.into());
                    let tile = b.unary(Op::AtMost(volume(group_count) - 1 - edge_groups), tile);
                    self.run_block(b, block, tile, lane);
                } else if let Some(edge) = edge {
                    let first = b.binary_constant(Op::Mul, index, size.into());
                    let item = b.binary(Op::Add, first, lane);
                    self.run_edge(b, edge, item);
                }
                Values::new()
            });
        };
        match counters {
            Some(counters) => counters.surround(&mut b, lane, size, work),
            None => work(&mut b),
        }
        (b.finish(&[]), dispatch([size, 1, 1], group_count))
    }

    fn tiles(&self) -> [u32; 3] {
        from_fn(|d| self.blocks[d].div_ceil(self.schedule.group[d]))
    }

    /// The coordinates of the `index`th point of a box, counting along the lanes first. An index past
    /// the box gives a coordinate past it.
    fn coordinates(&self, b: &mut Builder, mut index: Value, sizes: [u32; 3]) -> [Value; 3] {
        let mut order = [0, 1, 2];
        order[..=self.lanes()].rotate_right(1);
        let last = order.iter().rposition(|&d| sizes[d] > 1).unwrap_or(0);
        let mut at = [b.constant(Type::I32, 0); 3];
        for &d in &order[..last] {
            at[d] = b.binary_constant(Op::URem, index, sizes[d].into());
            index = b.binary_constant(Op::UDiv, index, sizes[d].into());
        }
        at[order[last]] = index;
        at
    }

    fn run_block(&self, b: &mut Builder, block: &Function, tile: Value, lane: Value) {
        let group = self.schedule.group;
        let (tile, in_tile) =
            (self.coordinates(b, tile, self.tiles()), self.coordinates(b, lane, group));
        let mut exists = b.boolean(true);
        let at: [Value; 3] = from_fn(|d| {
            let first = b.binary_constant(Op::Mul, tile[d], group[d].into());
            let coordinate = b.binary(Op::Add, first, in_tile[d]);
            let is_inside = b.binary_constant(Op::ULt, coordinate, self.blocks[d].into());
            exists = b.binary(Op::And, exists, is_inside);
            coordinate
        });
        b.when(exists, |b| append_body(b, block, &at));
    }

    fn run_edge(&self, b: &mut Builder, edge: &Function, item: Value) {
        let exists = b.binary_constant(Op::ULt, item, self.edge_items().into());
        b.when(exists, |b| {
            let mut ids = [b.undefined(Type::I32); 3];
            let mut items_before = 0;
            for slab in self.slabs() {
                let sizes = slab.clone().map(|range| range.len() as u32);
                let in_slab = b.binary_constant(Op::Sub, item, items_before.into());
                let is_earlier = b.binary_constant(Op::ULt, item, items_before.into());
                let at = self.coordinates(b, in_slab, sizes);
                ids = from_fn(|d| {
                    let id = b.binary_constant(Op::Add, at[d], slab[d].start.into());
                    b.select(is_earlier, ids[d], id)
                });
                items_before += volume(sizes);
            }
            append_body(b, edge, &ids);
        });
    }

    /// Up to six boxes that make up the edge.
    fn slabs(&self) -> Vec<Extent> {
        let mut rest = self.sizes.global.map(|size| 0..size);
        let mut slabs = Vec::new();
        for d in (0..3).rev() {
            let covered = self.origin[d]..self.origin[d] + self.blocks[d] * self.schedule.items[d];
            for side in [0..covered.start, covered.end..rest[d].end] {
                if !side.is_empty() {
                    slabs.push(from_fn(|e| if e == d { side.clone() } else { rest[e].clone() }));
                }
            }
            rest[d] = covered;
        }
        slabs
    }
}
