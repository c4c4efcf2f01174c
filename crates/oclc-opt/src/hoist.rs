//! Moves pure instructions out of the loops in which their operands do not change.
//!
//! Requires: no gotos. Pure instructions cannot trap, so they may leave conditional code too.

use cranelift_entity::SecondaryMap;
use oclc_ir::*;

pub fn hoist_invariants(func: &mut Function) {
    if !func.body.has_stmt(Stmt::is_loop) {
        return;
    }
    let mut body = std::mem::take(&mut func.body);
    Hoister { func, depths: SecondaryMap::new(), preheaders: Vec::new() }.region(&mut body);
    func.body = body;
}

struct Hoister<'a> {
    func: &'a Function,
    /// The number of loops round each value's definition.
    depths: SecondaryMap<Value, u32>,
    /// What goes just before each enclosing loop, the outermost first.
    preheaders: Vec<Vec<Stmt>>,
}

impl Hoister<'_> {
    fn region(&mut self, region: &mut Region) {
        let depth = self.preheaders.len() as u32;
        let stmts = std::mem::take(&mut region.stmts);
        region.stmts.reserve(stmts.len());
        for mut stmt in stmts {
            let home = self.home_depth(&stmt).unwrap_or(depth);
            for &result in stmt.results() {
                self.depths[result] = home;
            }
            if let Stmt::Construct(construct) = &mut stmt {
                region.stmts.extend(self.construct(construct));
            }
            self.preheaders.get_mut(home as usize).unwrap_or(&mut region.stmts).push(stmt);
        }
    }

    /// The outermost depth at which a movable statement can run.
    fn home_depth(&self, stmt: &Stmt) -> Option<u32> {
        let Stmt::Inst(value) = stmt else { return None };
        let inst = self.func.inst(*value);
        let depths = inst.args.iter().map(|&arg| self.depths[arg]);
        inst.op.is_pure().then(|| depths.max().unwrap_or(0))
    }

    /// Returns what must go just before the construct.
    fn construct(&mut self, construct: &mut Construct) -> Vec<Stmt> {
        if !construct.kind.is_loop() {
            construct.arms.iter_mut().for_each(|arm| self.region(arm));
            return Vec::new();
        }
        self.preheaders.push(Vec::new());
        for &param in construct.kind.params() {
            self.depths[param] = self.preheaders.len() as u32;
        }
        self.region(&mut construct.arms[0]);
        self.preheaders.pop().unwrap_or_default()
    }
}
