//! How deeply branches nest once a driver has turned early exits into nesting too.

use oclc_ir::*;
use smallvec::SmallVec;

/// What follows a statement that may exit counts as one level further in.
#[derive(Default)]
pub struct Depth {
    pub levels: usize,
    /// Where the code may exit to, outside itself.
    pub exits: SmallVec<[Target; 2]>,
}

impl Depth {
    /// `of_callee` gives the levels of a function that will be inlined.
    pub fn of_region(region: &Region, of_callee: &impl Fn(FuncId) -> usize) -> Depth {
        let (mut depth, mut early_exits) = (Depth::default(), 0);
        for stmt in &region.stmts {
            let inner = Depth::of_stmt(stmt, of_callee);
            depth.levels = depth.levels.max(early_exits + inner.levels);
            early_exits += usize::from(!inner.exits.is_empty());
            inner.exits.into_iter().for_each(|target| depth.add_exit(target));
        }
        depth.add_exit(region.exit.target);
        depth
    }

    pub fn of_stmt(stmt: &Stmt, of_callee: &impl Fn(FuncId) -> usize) -> Depth {
        let mut depth = Depth::default();
        match stmt {
            Stmt::Call(call) => depth.levels = of_callee(call.callee),
            Stmt::Construct(construct) => {
                for arm in &construct.arms {
                    let inner = Depth::of_region(arm, of_callee);
                    depth.levels = depth.levels.max(inner.levels + 1);
                    inner.exits.into_iter().for_each(|target| depth.add_exit(target));
                }
                let own = [Target::Break(construct.label), Target::Continue(construct.label)];
                depth.exits.retain(|target| !own.contains(target));
            }
            Stmt::Inst(_) | Stmt::Mark(_) => {}
        }
        depth
    }

    fn add_exit(&mut self, target: Target) {
        if target != Target::Unreachable && !self.exits.contains(&target) {
            self.exits.push(target);
        }
    }
}
