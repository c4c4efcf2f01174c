//! Removes the multi-level exits that nesting can express, which is most of them.
//!
//! ```text
//! block ^0 {                          if c {
//!   if c { A; break ^0 }                A
//!   B                         =>      } else {
//!   break ^0                            B
//! }                                   }
//! ```
//!
//! Code never moves into or out of a loop, so work-items reconverge where they did.

use oclc_ir::*;
use oclc_opt::analysis::Guard;
use oclc_opt::edit::{Substitution, count_exits, operands_mut};

/// Below this depth nothing more is nested, and flags do the rest.
const MAX_DEPTH: usize = 64;

pub fn nest_tails(func: &mut Function) {
    let mut body = std::mem::take(&mut func.body);
    let mut nester = Nester { func, substitution: Substitution::default() };
    nester.region(&mut body, 0);
    func.body = body;
}

struct Nester<'a> {
    func: &'a mut Function,
    /// The results of the blocks that were dissolved.
    substitution: Substitution,
}

impl Nester<'_> {
    fn region(&mut self, region: &mut Region, depth: usize) {
        for mut stmt in std::mem::take(&mut region.stmts) {
            self.substitution.apply(operands_mut(self.func, &mut stmt));
            let Stmt::Construct(construct) = &mut stmt else {
                region.stmts.push(stmt);
                continue;
            };
            let own = Target::Break(construct.label);
            let nests = !construct.kind.is_loop() && depth < MAX_DEPTH;
            let mut all_direct = nests;
            for arm in &mut construct.arms {
                all_direct &= nests && self.gather_breaks(arm, own, &construct.results);
                self.region(arm, depth + 1);
            }
            match &mut construct.arms[..] {
                [arm] if all_direct && arm.exit.target == own => {
                    region.stmts.append(&mut arm.stmts);
                    self.substitution.insert_all(&construct.results, &arm.exit.args);
                }
                _ => region.stmts.push(stmt),
            }
        }
        self.substitution.apply(&mut region.exit.args);
    }

    /// Tries to make the arm's own exit the only one that goes to `end`, and returns whether it is.
    fn gather_breaks(&mut self, arm: &mut Region, end: Target, results: &[Value]) -> bool {
        let breaks_to_end = |stmt: &Stmt| count_exits(stmt.arms(), end) > 0;
        let Some(first) = arm.stmts.iter().position(breaks_to_end) else { return true };
        let passing_arm = Guard::of(&arm.stmts[first]).map(|guard| usize::from(!guard.passes_if));
        let is_last = first + 1 == arm.stmts.len();
        let ends_there = arm.exit.target == end || arm.exit.target == Target::Unreachable;
        if passing_arm.is_none() && !(is_last && ends_there) {
            return false;
        }

        let rest =
            Region { stmts: arm.stmts.split_off(first + 1), exit: std::mem::take(&mut arm.exit) };
        let Some(Stmt::Construct(inner)) = arm.stmts.last_mut() else {
            panic!("only a construct has arms");
        };
        let inner_end = Target::Break(inner.label);
        let mut onward_args = Values::new();
        match passing_arm {
            Some(index) => inner.arms[index] = rest,
            None if rest.exit.target == end => onward_args = rest.exit.args,
            None => {
                onward_args.extend(results.iter().map(|&r| self.func.undefined(self.func.ty(r))))
            }
        }

        // The inner construct now ends where the outer one does, and gives the same results.
        let old_results = std::mem::replace(&mut inner.results, self.func.new_bound_like(results));
        for inner_arm in &mut inner.arms {
            inner_arm.for_each_region_mut(&mut |Region { exit, .. }| {
                if exit.target == inner_end {
                    let passed = |value| old_results.iter().position(|&result| result == value);
                    let onward = onward_args.iter().map(|&v| passed(v).map_or(v, |i| exit.args[i]));
                    exit.args = onward.collect();
                } else if exit.target == end {
                    exit.target = inner_end;
                }
            });
        }
        arm.exit = Exit::new(end, &inner.results);
        true
    }
}
