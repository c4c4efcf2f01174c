//! Deals a launch's work-items to Vulkan's invocations in the way that suits the device.
//!
//! Requires: pointers lowered, and the local and the global size known.
//! Ensures: an entry point for the [`Dispatch`] that is returned. Each work-item sees its own ids.
//!
//! Work-items that *cooperate*, through barriers or local memory, stay in their groups, and can only
//! be merged. All others are *free*: the groups may get any shape, and any dimension may be the one
//! along which neighbouring invocations lie.
//!
//! 1. [`work_item`] turns the entry point into a function of three ids.
//! 2. [`interior`] finds the box of ids in which no test for an edge is needed.
//! 3. [`grid`] cuts that box into blocks of merged work-items, and builds the entry point.
//! 4. [`search`] builds the blocks of several schedules and compares them by their [`cost`].

use oclc_interface::{Dispatch, Schedule, ScheduleRequest};
use oclc_ir::{Builder, FuncId, Function, Kernel, Module, Op, Stmt};
use oclc_opt::{Level, Runner, append_body, append_merged, hoist_invariants, unroll_fully};

use crate::exits::{enclose_returns, nest_tails};
use crate::inputs::Inputs;
use crate::memory::Memory;
use crate::refine::{DEFAULT_UNROLL, lighten_loops, widen_accesses};
use crate::{Request, check};
use counters::Counters;
use grid::{Extent, Grid};
use work_item::WorkItem;

mod cost;
mod counters;
mod grid;
mod interior;
mod search;
mod strides;
mod work_item;

/// The statements that the copies of a work-item may add up to.
const MAX_MERGED_SIZE: usize = 16_000;
const MAX_MERGED_ITEMS: u32 = 64;

#[derive(Clone, Copy)]
struct Sizes {
    pub global: [u32; 3],
    pub local: [u32; 3],
}

/// Replaces the entry point, which is the first function. Returns `None`, and leaves it alone, if
/// the request has no schedule or the kernel depends on how its work-items are run.
pub fn apply(
    module: &mut Module,
    memory: &mut Memory,
    inputs: &mut Inputs,
    kernel: &Kernel,
    request: &Request,
) -> Option<Dispatch> {
    let wanted = request.facts.schedule.filter(|_| request.optimize)?;
    let sizes = Sizes { global: request.global_size()?, local: request.local_size(kernel)? };
    let (has_checks, processor) = (request.facts.checks.is_some(), request.target.processor);
    let mut work_item = WorkItem::of(module, memory, inputs, sizes)?;
    let unroll = match wanted {
        ScheduleRequest::Best(device) => search::first_unroll(device),
        ScheduleRequest::Exactly(schedule) => schedule.unroll,
    };
    if is_for_gpu(unroll) && !work_item.cooperates {
        work_item.counters = Counters::privatize(&mut work_item.func, module, memory);
    }
    let level = if is_for_gpu(unroll) { Level::SpecializedForGpu } else { Level::Specialized };
    let mut scheduler = Scheduler::new(module, memory, work_item, sizes, level, has_checks);
    let (block, alternatives) = match wanted {
        ScheduleRequest::Best(device) => search::find_best(&mut scheduler, device, processor)?,
        ScheduleRequest::Exactly(schedule) => {
            let unmerged = Schedule { items: [1; 3], ..schedule };
            (scheduler.block(schedule).or_else(|| scheduler.block(unmerged))?, Vec::new())
        }
    };
    let edge = block.grid.has_edge().then(|| scheduler.edge());
    let counters = scheduler.work_item.counters;
    let (mut entry, dispatch) =
        block.grid.entry_point(&block.func, edge.as_ref(), counters, inputs);
    let original = &module.functions[FuncId::default()];
    (entry.name, entry.location) = (original.name.clone(), original.location);
    module.functions[FuncId::default()] = Runner::visit(module, entry, |runner| runner.clean_up());
    Some(Dispatch { alternatives, ..dispatch })
}

fn is_for_gpu(unroll: u32) -> bool {
    unroll >= DEFAULT_UNROLL
}

/// A call counts too, since it may hold a loop.
fn count_loops(func: &Function) -> usize {
    let mut count = 0;
    func.body.for_each_stmt(&mut |stmt| {
        count += usize::from(stmt.is_loop() || matches!(stmt, Stmt::Call(_)))
    });
    count
}

struct Scheduler<'a> {
    module: &'a mut Module,
    memory: &'a mut Memory,
    sizes: Sizes,
    work_item: WorkItem,
    interior: Extent,
    /// The work-item for ids that count from the start of the interior, ready to be merged.
    inner: Function,
    /// Its statements, with those of the functions that it calls directly.
    inner_size: usize,
}

/// The optimised code of one invocation. Its parameters are the coordinates of its block.
struct Block {
    grid: Grid,
    func: Function,
}

impl<'a> Scheduler<'a> {
    fn new(
        module: &'a mut Module,
        memory: &'a mut Memory,
        work_item: WorkItem,
        sizes: Sizes,
        level: Level,
        has_checks: bool,
    ) -> Scheduler<'a> {
        let interior = match work_item.cooperates {
            true => sizes.local.map(|size| 0..size),
            false => interior::find(&work_item.func, sizes.global),
        };
        let mut b = Builder::new(Function::new("interior"));
        let ids = interior.clone().map(|range| {
            let position = grid::bounded_param(&mut b, range.len() as u32);
            b.binary_constant(Op::Add, position, range.start.into())
        });
        append_body(&mut b, &work_item.func, &ids);
        let inner = Runner::visit(module, b.finish(&[]), |runner| {
            runner.clean_up();
            // Without its clamps and guards, a loop may now have a known length.
            while runner.run("unroll_fully", |func| unroll_fully(func, level))
                || has_checks && check::settle(runner)
            {
                runner.clean_up();
            }
            lighten_loops(runner);
            runner.run("enclose_returns", enclose_returns);
            runner.run("nest_tails", nest_tails);
        });
        let mut inner_size = inner.body.size();
        inner.body.for_each_call(|call| inner_size += module.functions[call.callee].body.size());
        Scheduler { module, memory, sizes, work_item, interior, inner, inner_size }
    }

    /// The statements that a driver has to compile, after inlining, for so many work-items.
    fn merged_size(&self, items: [u32; 3]) -> usize {
        self.inner_size.saturating_mul(grid::volume(items) as usize)
    }

    fn may_merge(&self, items: [u32; 3]) -> bool {
        let count = grid::volume(items);
        let fits = count <= MAX_MERGED_ITEMS && self.merged_size(items) <= MAX_MERGED_SIZE;
        count == 1 || fits && self.work_item.can_merge
    }

    /// `None` if so many work-items cannot be merged.
    fn block(&mut self, schedule: Schedule) -> Option<Block> {
        let grid = Grid::new(schedule, self.sizes, &self.interior, self.work_item.cooperates)?;
        if !self.may_merge(grid.schedule.items) {
            return None;
        }
        let mut b = Builder::new(Function::new("block"));
        let items = grid.items(&mut b, &self.interior);
        append_merged(&mut b, &self.inner, &items)?;
        let merged = b.finish(&[]);
        // Loops in turn gain a CPU nothing, and Mesa 22.3 limits an invocation's iterations.
        if !is_for_gpu(schedule.unroll) && count_loops(&merged) > count_loops(&self.inner) {
            return None;
        }
        let func = Runner::visit(self.module, merged, |runner| {
            runner.clean_up();
            runner.run("hoist_invariants", hoist_invariants);
            widen_accesses(runner, self.memory, schedule.unroll, true);
        });
        Some(Block { grid, func })
    }

    /// The optimised code of one work-item outside the blocks.
    fn edge(&mut self) -> Function {
        Runner::visit(self.module, self.work_item.func.clone(), |runner| {
            widen_accesses(runner, self.memory, DEFAULT_UNROLL, true);
        })
    }
}
