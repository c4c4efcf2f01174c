//! Looks for a good schedule by hill climbing: it builds the blocks of the schedules that are one
//! step away, and moves to the cheapest for as long as that is clearly better.

use oclc_interface::{DeviceShape, Processor, Schedule};
use oclc_ir::Stmt;

use super::cost::{Cost, least_cycles};
use super::grid::{Grid, volume};
use super::{Block, Scheduler};
use crate::refine::DEFAULT_UNROLL;

/// A step must bring the time below this share. Larger code also takes longer to compile.
const CLEAR_GAIN: f32 = 0.92;
/// The statements that all blocks of one search may add up to.
const BUDGET: usize = 60_000;
/// A CPU driver takes seconds to compile more merged statements than this.
const MAX_CPU_SIZE: usize = 1_500;
/// A first launch waits for the best guess, so each of its statements must be paid for by this much
/// of the kernel's time: a 300th of what a GPU driver takes to compile one, or a tenth on a CPU.
const GPU_STATEMENT_CYCLES: f32 = 70.0;
const CPU_STATEMENT_CYCLES: f32 = 45_000.0;
/// For which one workgroup's sums of a histogram keep the whole device's atomics busy.
const FLUSH_CYCLES: f32 = 16.0;
const MAX_ALTERNATIVES: usize = 8;
/// A schedule that the model finds this much slower than the best is not worth measuring.
const HOPELESS: f32 = 2.5;
const MAX_UNROLL: u32 = 64;

/// The best block, and other schedules that are worth measuring.
pub fn find_best(
    scheduler: &mut Scheduler,
    device: DeviceShape,
    processor: Processor,
) -> Option<(Block, Vec<Schedule>)> {
    let least_cycles =
        least_cycles(&scheduler.work_item.func, volume(scheduler.sizes.global), device);
    let (tried, spent, affordable_size) = (Vec::new(), 0, usize::MAX);
    let mut search =
        Search { scheduler, device, processor, least_cycles, tried, spent, affordable_size };
    let mut best = search.cheapest(search.starts())?;
    let price = if device.is_cpu { CPU_STATEMENT_CYCLES } else { GPU_STATEMENT_CYCLES };
    search.affordable_size = (best.cycles / price) as usize;
    while best.cycles * CLEAR_GAIN > least_cycles
        && let Some(next) = search.cheapest(search.steps_from(best.block.grid.schedule))
        && next.cycles < best.cycles * CLEAR_GAIN
    {
        best = next;
    }
    let alternatives = search.alternatives(&best);
    Some((best.block, alternatives))
}

/// A CPU driver gains little from unrolling, and compiles slowly.
pub fn first_unroll(device: DeviceShape) -> u32 {
    if device.is_cpu { DEFAULT_UNROLL / 2 } else { DEFAULT_UNROLL }
}

struct Candidate {
    block: Block,
    cycles: f32,
}

struct Search<'a, 'b> {
    scheduler: &'a mut Scheduler<'b>,
    device: DeviceShape,
    processor: Processor,
    least_cycles: f32,
    tried: Vec<(Schedule, f32)>,
    spent: usize,
    affordable_size: usize,
}

impl Search<'_, '_> {
    /// One schedule without merging for each dimension that is long enough to hold the lanes.
    fn starts(&self) -> Vec<Schedule> {
        let lengths = self.scheduler.interior.clone().map(|range| range.len());
        let enough = lengths.into_iter().max().unwrap_or(1).min(16);
        let is_possible = |&d: &usize| match self.scheduler.work_item.cooperates {
            true => d == 0,
            false => lengths[d] >= enough,
        };
        let start = |d| Schedule {
            items: [1; 3],
            group: [1; 3],
            lane_dimension: d as u32,
            strided: false,
            unroll: first_unroll(self.device),
        };
        (0..3).filter(is_possible).map(start).collect()
    }

    fn steps_from(&self, from: Schedule) -> Vec<Schedule> {
        let mut steps = Vec::new();
        for (d, factor) in (0..3).flat_map(|d| [(d, 2), (d, 4)]) {
            let mut step = from;
            step.items[d] *= factor;
            steps.push(step);
            // Strided work-items keep accesses coalesced where they cannot be joined.
            if d == from.lane_dimension as usize && from.items[d] == 1 && !self.device.is_cpu {
                steps.push(Schedule { strided: true, ..step });
            }
        }
        if self.device.is_cpu {
            steps.retain(|step| self.scheduler.merged_size(step.items) <= MAX_CPU_SIZE);
        }
        let has_loop = self.scheduler.inner.body.has_stmt(Stmt::is_loop);
        if has_loop && from.unroll < MAX_UNROLL && !self.device.is_cpu {
            steps.push(Schedule { unroll: (from.unroll * 4).min(MAX_UNROLL), ..from });
        }
        steps
    }

    fn cheapest(&mut self, schedules: Vec<Schedule>) -> Option<Candidate> {
        let candidates = schedules.into_iter().filter_map(|schedule| self.evaluate(schedule));
        // Of two that are about equal, the first is the simpler.
        candidates.reduce(|a, b| if b.cycles < a.cycles * 0.98 { b } else { a })
    }

    /// The schedule with a group that suits its blocks.
    fn with_group(&self, schedule: Schedule) -> Option<Schedule> {
        let group = self.group_for(&self.grid(Schedule { strided: false, ..schedule })?);
        Some(self.grid(Schedule { group, ..schedule })?.schedule)
    }

    fn evaluate(&mut self, schedule: Schedule) -> Option<Candidate> {
        let schedule = self.with_group(schedule)?;
        let size = self.scheduler.merged_size(schedule.items);
        let is_too_large = size > self.affordable_size || self.spent + size > BUDGET;
        if is_too_large && !self.tried.is_empty() || self.tried.iter().any(|t| t.0 == schedule) {
            return None;
        }
        let block = self.scheduler.block(schedule)?;
        self.spent += size.max(block.func.body.size());

        let (grid, group_size) = (&block.grid, volume(schedule.group));
        let cost = |func| Cost::of(func, grid, self.device, self.processor);
        let mut cycles = cost(&block.func).cycles(grid.invocations(), group_size);
        // The edge runs beside the blocks, so only its share of a full device counts.
        let all_items = volume(self.scheduler.sizes.global);
        let unmerged = cost(&self.scheduler.work_item.func).cycles(all_items, group_size);
        cycles += unmerged * grid.edge_items() as f32 / all_items as f32;
        if self.scheduler.work_item.counters.is_some() {
            cycles += (grid.invocations() / group_size) as f32 * FLUSH_CYCLES;
        }
        let cycles = cycles.hypot(self.least_cycles);
        self.tried.push((schedule, cycles));
        Some(Candidate { block, cycles })
    }

    fn grid(&self, schedule: Schedule) -> Option<Grid> {
        let Scheduler { sizes, interior, work_item, .. } = &*self.scheduler;
        Grid::new(schedule, *sizes, interior, work_item.cooperates)
    }

    /// Groups small enough for every compute unit to get several, and a sub-group wide.
    fn group_for(&self, grid: &Grid) -> [u32; 3] {
        let share = grid.invocations() / (4 * self.device.compute_units.max(1));
        let smallest = if self.device.is_cpu { 8 } else { 32 };
        self.shaped_group(grid, share.clamp(smallest, 256), 32)
    }

    /// A group of about `size` invocations, `width` of them along the lanes unless it must be more.
    fn shaped_group(&self, grid: &Grid, size: u32, width: u32) -> [u32; 3] {
        let mut rest = 1 << size.min(self.device.max_group_size).max(1).ilog2();
        let mut group = [1; 3];
        let lanes = grid.lanes();
        let others = (0..3).filter(|&d| d != lanes).map(|d| (d, u32::MAX));
        for (d, limit) in [(lanes, width)].into_iter().chain(others).chain([(lanes, u32::MAX)]) {
            let wanted = grid.blocks[d].div_ceil(group[d]).next_power_of_two();
            let factor = wanted.min(limit).min(rest);
            group[d] *= factor;
            rest /= factor;
        }
        group
    }

    /// The runners-up, mixed with other group shapes for the best, which the model cannot judge.
    fn alternatives(mut self, best: &Candidate) -> Vec<Schedule> {
        let grid = &best.block.grid;
        let tried: Vec<Schedule> = self.tried.iter().map(|&(schedule, _)| schedule).collect();
        self.tried.retain(|&(_, cycles)| cycles < best.cycles * HOPELESS);
        self.tried.sort_by(|a, b| a.1.total_cmp(&b.1));
        let size = volume(grid.schedule.group);
        let shapes = [(size / 2, 32), (size, 8), (size, u32::MAX)].map(|(size, width)| Schedule {
            group: self.shaped_group(grid, size.max(32), width),
            ..grid.schedule
        });
        let shapes = shapes.into_iter().filter_map(|shape| Some(self.grid(shape)?.schedule));
        // The search may have stopped early, so look two long steps further, and then one short one.
        let steps = self.steps_from(grid.schedule);
        let is_long = |step: &Schedule| volume(step.items) != 2 * volume(grid.schedule.items);
        let (long, short): (Vec<_>, Vec<_>) = steps.into_iter().partition(is_long);
        let squares = long.first().map(|&first| self.steps_from(first)).unwrap_or_default();
        let square = squares.into_iter().find(|step| {
            (0..3).filter(|&d| step.items[d] == 4 * grid.schedule.items[d]).count() == 2
        });
        let steps = long.into_iter().chain(square).chain(short).filter_map(|s| self.with_group(s));
        let untried =
            steps.filter(|step| !tried.contains(step) && self.scheduler.may_merge(step.items));
        let mut runners_up = self.tried.iter().map(|&(schedule, _)| schedule).chain(untried);
        let first: Vec<Schedule> = runners_up.by_ref().take(MAX_ALTERNATIVES / 2).collect();

        let mut alternatives = Vec::new();
        for schedule in first.into_iter().chain(shapes).chain(runners_up) {
            if schedule != grid.schedule && !alternatives.contains(&schedule) {
                alternatives.push(schedule);
            }
        }
        alternatives.truncate(MAX_ALTERNATIVES);
        alternatives
    }
}
