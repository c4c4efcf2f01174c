//! The optimisations that follow pointer lowering, when each access names its array and its index
//! has 32 bits.

use oclc_opt::*;

use crate::join::join_accesses;
use crate::memory::Memory;

/// How far small loops are unrolled unless a schedule says otherwise.
pub const DEFAULT_UNROLL: u32 = 8;
/// Each round moves a place out of one more loop.
const MAX_ROUNDS: usize = 3;

/// Takes work out of loops. This comes before merging, which copies what is left.
pub fn lighten_loops(runner: &mut Runner) {
    for _ in 0..MAX_ROUNDS {
        runner.run("hoist_invariants", hoist_invariants);
        if !runner.run("keep_in_registers", keep_in_registers) {
            break;
        }
        runner.run("promote_slots", promote_slots);
        runner.clean_up();
    }
}

/// Unrolls, and then uses each load as often and as widely as possible.
pub fn widen_accesses(runner: &mut Runner, memory: &mut Memory, unroll: u32, may_widen: bool) {
    if runner.run("unroll_partly", |func| unroll_partly(func, unroll)) {
        runner.clean_up();
    }
    if runner.run("forward_loads", forward_loads) {
        runner.clean_up();
    }
    if runner.run("join_accesses", |func| join_accesses(func, memory, may_widen)) {
        runner.clean_up();
        runner.run("hoist_invariants", hoist_invariants);
    }
}
