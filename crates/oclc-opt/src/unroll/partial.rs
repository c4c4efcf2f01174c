//! Runs several iterations of a small counted loop at once, so that their loads overlap.
//!
//! Requires: no gotos, simplified code, and invariants hoisted.
//!
//! ```text
//! for (; i < n; i++) body   =>   for (; i < n - 3; ) { body; i++; body; i++; body; i++; body; i++ }
//!                                for (; i < n; i++) body
//! ```

use oclc_ir::*;

use crate::Changed;
use crate::analysis::CountedLoop;
use crate::edit::Copier;

/// The statements that the copies of a body may add up to, for each step of the largest factor.
const BUDGET_PER_COPY: usize = 24;
const REQUESTED_BUDGET: usize = 10_000;

/// `max_factor` limits loops for which the source asks nothing.
pub fn unroll_partly(func: &mut Function, max_factor: u32) -> Changed {
    let mut changed = false;
    Builder::rewrite(func, |b, mut body| {
        body.for_each_region_mut(&mut |region| {
            for stmt in &mut region.stmts {
                if let Stmt::Construct(construct) = stmt {
                    changed |= unroll(b, construct, max_factor.max(1) as usize).is_some();
                }
            }
        });
        body
    });
    changed
}

fn factor(func: &Function, construct: &Construct, max_factor: usize) -> Option<u64> {
    let Kind::Loop { unroll, .. } = construct.kind else { return None };
    let body = &construct.arms[0];
    let size = body.size().max(1);
    let factor = match unroll {
        Unroll::Never | Unroll::Remainder => return None,
        Unroll::By(factor) => (REQUESTED_BUDGET / size).min(factor as usize),
        Unroll::Auto | Unroll::Full if is_slow_anyway(func, body) => return None,
        Unroll::Auto | Unroll::Full => {
            1 << (BUDGET_PER_COPY * max_factor / size).clamp(1, max_factor).ilog2()
        }
    };
    (factor > 1).then_some(factor as u64)
}

/// Whether the body has something next to which the cost of looping does not matter.
fn is_slow_anyway(func: &Function, body: &Region) -> bool {
    body.has_stmt(|stmt| match stmt {
        Stmt::Inst(value) => matches!(func.inst(*value).op, Op::Barrier(_) | Op::Fence(..)),
        Stmt::Construct(inner) => inner.kind.is_loop(),
        Stmt::Call(_) | Stmt::Mark(_) => true,
    })
}

fn unroll(b: &mut Builder, construct: &mut Construct, max_factor: usize) -> Option<()> {
    let factor = factor(b, construct, max_factor)?;
    let counted = CountedLoop::of(b, construct)?;
    let trips = counted.trips(b, construct);
    let factor = trips.map_or(factor, |trips| factor.min(1 << trips.max(1).ilog2()));
    let ty = b.ty(counted.step);
    let step = u64::try_from(ty.signed(b.as_constant(counted.step)?)).ok()?;
    let reach = step.checked_mul(factor - 1).filter(|&reach| reach < ty.mask() / 2)?;

    let Kind::Loop { params, initial, .. } = std::mem::replace(&mut construct.kind, Kind::Block)
    else {
        panic!("only loops are unrolled");
    };
    let body = std::mem::take(&mut construct.arms[0]);
    let mut unguarded = body.clone();
    unguarded.stmts.remove(counted.guard);
    b.location = Location::NONE;
    b.begin_region();

    // The subtraction saturates, and nothing is less than the lowest number.
    let (max, less, lowest) = if counted.signed {
        (Op::SMax, Op::SLt, !(ty.mask() >> 1))
    } else {
        (Op::UMax, Op::ULt, 0)
    };
    let at_least_reach = b.binary_constant(max, counted.bound, lowest.wrapping_add(reach));
    let known_end = trips
        .zip(b.as_constant(initial[counted.counter]))
        .map(|(trips, first)| b.constant(ty, first.wrapping_add(trips / factor * factor * step)));
    let limit = known_end.unwrap_or_else(|| b.binary_constant(Op::Sub, at_least_reach, reach));

    let (main, guard) = (b.new_label(), b.new_label());
    let main_params = b.new_bound_like(&params);
    b.begin_region();
    let has_room = b.binary(less, main_params[counted.counter], limit);
    let pass = Region::exit_only(Target::Break(guard), &[]);
    let leave = Region::exit_only(Target::Break(main), &main_params);
    b.construct(guard, Kind::If(has_room), vec![pass, leave], &[]);
    let mut copier = Copier::within_function();
    let mut current = main_params.clone();
    for _ in 0..factor {
        copier.bind(&params, &current);
        let copy = copier.region(b, &unguarded);
        copy.stmts.into_iter().for_each(|stmt| b.push(stmt));
        current = copy.exit.args;
    }
    let main_body = b.end_region(Target::Continue(main), &current);
    let types: Vec<Type> = params.iter().map(|&param| b.ty(param)).collect();
    let kind = Kind::Loop { params: main_params, initial, unroll: Unroll::Never };
    let mut initial = b.construct(main, kind, vec![main_body], &types);
    initial[counted.counter] = known_end.unwrap_or(initial[counted.counter]);

    // The original body does the remainder. Its breaks now end the block round both loops.
    let rest = b.new_label();
    let mut rest_body = body;
    rest_body.exit.target = Target::Continue(rest);
    b.construct(
        rest,
        Kind::Loop { params, initial, unroll: Unroll::Remainder },
        vec![rest_body],
        &[],
    );
    construct.arms[0] = b.end_region(Target::Unreachable, &[]);
    Some(())
}
