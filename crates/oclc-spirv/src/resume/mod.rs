//! Makes a kernel stop, and later go on, before the lavapipe of Mesa 22.3 would cut its loops short.
//!
//! Requires: pointers lowered, and the code otherwise final, since every loop is counted.
//! Ensures: unless the result is `None`, no dispatch reaches the driver's limit.
//!
//! That driver runs up to 16 neighbouring invocations as the *lanes* of one vector. It does not
//! branch: it runs both arms of an `if` under masks, and each loop at least once, until no lane is
//! left in it. Each *pass* through the body of any loop counts against one limit for the vector,
//! barriers or not. So code that rarely matters still costs time, and memory accesses cost most.
//!
//! 1. [`passes`] bounds the loops. Most kernels prove short, and stay as they are.
//! 2. [`inline`] gathers in the entry point all that the later steps must see.
//! 3. [`stops`] gives the long loops fuel. An invocation that runs out goes to a mark.
//! 4. [`stretches`] turns that jump into skipping: first to the end, and in the next round from the
//!    start to the mark. The values that are needed there become [`variables`].
//! 5. [`state`] saves and restores those and the [`arrays`], in the [`progress`] buffer.
//!
//! Skipping is how Binaryen's Asyncify unwinds and rewinds WebAssembly. Here it passes barriers
//! under a mask, which only this driver is known to allow.

use oclc_interface::{Loops, SlotSize, TICKET_WORDS};
use oclc_ir::{Builder, FuncId, Function, Kernel, Module, Op, Region, Target, Type};
use oclc_opt::{Runner, promote_slots, remove_dead_code};

use crate::Request;
use crate::exits::{enclose_returns, lower_exits};
use crate::inputs::Inputs;
use crate::memory::Memory;
use arrays::SavedArrays;
use passes::Passes;
use progress::Progress;
use state::State;
use variables::{Variable, Variables};

mod arrays;
mod indices;
mod inline;
mod passes;
mod progress;
mod state;
mod stops;
mod stretches;
mod variables;

/// The passes that a vector may make in one dispatch.
const MAX_PASSES: u64 = 65_535;
const MAX_LANES: u32 = 16;
/// The driver's limits for a workgroup and for a descriptor.
const MAX_INVOCATIONS: u32 = 1024;
const MAX_LOCAL_BYTES: u32 = 32 << 10;
const MAX_BUFFER_BYTES: u64 = 128 << 20;

/// What the pass may change besides the code.
pub struct Context<'a> {
    pub request: &'a Request<'a>,
    pub kernel: &'a Kernel,
    pub memory: &'a mut Memory,
    pub inputs: &'a mut Inputs,
    pub local_size: Option<[u32; 3]>,
}

/// `None` if the host cannot resume the kernel, or the kernel is too large for it.
pub fn apply(module: &mut Module, mut context: Context) -> Option<Loops> {
    if !context.request.facts.resumable {
        return None;
    }
    let entry = FuncId::default();
    let mut passes = Passes::of(module, context.inputs);
    if passes.of_function(entry) <= MAX_PASSES {
        return Some(Loops::Short);
    }

    let func = inline::gather(module, &passes, context.inputs)?;
    let func = Runner::visit(module, func, |runner| {
        // So that every invocation gets to the end, and each loop is left only by its own break.
        runner.run("enclose_returns", enclose_returns);
        runner.run("lower_exits", lower_exits);
    });
    passes.bound_loops(entry, &func, context.inputs);
    let arrays = SavedArrays::of(module, &func, context.memory);
    let (func, size) = make_resumable(func, &passes, &arrays, &mut context)?;
    Progress::declare(&mut context);
    module.functions[entry] = Runner::visit(module, func, |runner| {
        runner.run("promote_slots", promote_slots);
        runner.run("remove_dead_code", remove_dead_code);
    });
    Some(Loops::Resumed(size))
}

fn make_resumable(
    mut func: Function,
    passes: &Passes,
    arrays: &SavedArrays,
    context: &mut Context,
) -> Option<(Function, SlotSize)> {
    let has_barriers = func.has_inst(|op| matches!(op, Op::Barrier(_)));
    let mut body = std::mem::take(&mut func.body);
    let mut b = Builder::new(func);
    let (lanes, invocations) = match context.local_size {
        Some([x, y, z]) => (x.min(MAX_LANES), x.saturating_mul(y).saturating_mul(z)),
        None => (MAX_LANES, MAX_INVOCATIONS),
    };
    let mut progress = Progress::open(&mut b, context);
    progress.replace_ids(&mut b, &mut body);

    let (registers, mut variables) = (Registers::new(&mut b), Variables::default());
    let (body, first_passes) =
        stops::insert(&mut b, body, passes, registers, &mut variables, &mut progress);
    let mut body = stretches::guard(&mut b, body, registers.position, &mut variables);
    let mut variables = variables.settle(&mut b, &mut body);
    variables.extend(arrays.fixed_elements(&mut b));

    let state = State { registers, variables, arrays };
    let size = state.size()?;
    // Each lane, and the group, may need one more pass to see that its fuel is spent.
    let last_passes = u64::from(lanes + 1) * passes.when_idle(FuncId::default());
    let fuel = MAX_PASSES.checked_sub(first_passes + last_passes + state.passes())?;
    if 4 * (size.words(invocations) + u64::from(TICKET_WORDS)) > MAX_BUFFER_BYTES {
        return None;
    }
    // Lanes may spend their own fuel in different loops, and then it adds up.
    let group_fuel = if has_barriers { fuel / 4 } else { 0 };
    registers.group_fuel.set(&mut b, group_fuel);
    registers.lane_fuel.set(&mut b, (fuel - group_fuel) / u64::from(lanes.max(1)));
    registers.epoch.set(&mut b, 1);

    state.restore(&mut b, &mut progress);
    let Region { stmts, exit } = body;
    assert_eq!(exit.target, Target::Return, "every invocation gets to the end");
    stmts.into_iter().for_each(|stmt| b.push(stmt));
    state.save(&mut b, &mut progress);
    Some((b.finish(&[]), size))
}

/// What an invocation knows about its own round.
#[derive(Clone, Copy)]
struct Registers {
    /// Zero while it runs, the number of the mark that it is skipping to, or minus that of the mark
    /// at which it has stopped.
    position: Variable,
    /// The passes that it may still ask of loops without barriers.
    lane_fuel: Variable,
    /// The same for loops with barriers, which is equal in the whole group.
    group_fuel: Variable,
    /// One more than the barriers that it has passed at which the group could have stopped.
    epoch: Variable,
}

impl Registers {
    fn new(func: &mut Function) -> Registers {
        let [position, lane_fuel, group_fuel, epoch] =
            std::array::from_fn(|_| Variable::new(func, Type::I32));
        Registers { position, lane_fuel, group_fuel, epoch }
    }
}
