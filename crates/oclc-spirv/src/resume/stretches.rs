//! Replaces marks and gotos with tests of the invocation's position.
//!
//! A *stretch* is a run of statements without a mark, and runs only at position zero. Every
//! invocation enters the constructs that hold marks, and one that is skipping just leaves again.
//!
//! ```text
//! A                             if position == 0 { A }
//! mark 1:                       if position == 1 { position = 0 }
//! B                      =>     if position == 0 {
//! if spent { goto mark 1 }        B; if spent { position = -1 } else { C }
//! C                             }
//! ```

use oclc_ir::*;

use super::variables::{Variable, Variables};
use crate::exits::with_one_return;

/// Returns the new body, whose only return is its own exit.
pub fn guard(
    b: &mut Builder,
    body: Region,
    position: Variable,
    variables: &mut Variables,
) -> Region {
    let body = with_one_return(b, body);
    Guards { b, position, variables }.region(body, Exit::new(Target::Return, &[]))
}

/// The position of an invocation that is skipping to this mark.
fn position_of(mark: Mark) -> u64 {
    u64::from(mark.as_u32()) + 1
}

struct Guards<'a> {
    b: &'a mut Builder,
    position: Variable,
    variables: &'a mut Variables,
}

impl Guards<'_> {
    /// `skip` is the exit for an invocation that does not run the last stretch.
    fn region(&mut self, region: Region, skip: Exit) -> Region {
        self.b.begin_region();
        let mut stretch = Vec::new();
        // The results of the construct that the stretch follows.
        let mut results = Values::new();
        for stmt in region.stmts {
            match stmt {
                Stmt::Mark(mark) => {
                    self.stretch(&std::mem::take(&mut results), std::mem::take(&mut stretch), None);
                    self.arrive_at(mark);
                }
                Stmt::Construct(construct) if construct.arms.iter().any(has_mark) => {
                    self.stretch(&results, std::mem::take(&mut stretch), None);
                    results = construct.results.clone();
                    self.construct(construct);
                }
                _ => stretch.push(stmt),
            }
        }
        let exit =
            Some(region.exit).filter(|exit| *exit != skip && exit.target != Target::Unreachable);
        self.stretch(&results, stretch, exit);
        self.b.end_region(skip.target, &skip.args)
    }

    fn arrive_at(&mut self, mark: Mark) {
        let b = &mut *self.b;
        let position = self.position.load(b);
        let has_arrived = b.binary_constant(Op::Eq, position, position_of(mark));
        let zero = b.constant(Type::I32, 0);
        let position = b.select(has_arrived, zero, position);
        self.position.store(b, position);
    }

    /// The operands lead a resumed invocation to its arm, so they are needed to the end.
    fn construct(&mut self, mut construct: Box<Construct>) {
        self.variables.open(construct.kind.is_loop());
        for operand in construct.kind.operands_mut() {
            *operand = self.variables.fetch(self.b, *operand);
        }
        let func = &mut self.b.func;
        let undefined = construct.results.iter().map(|&result| func.undefined(func.ty(result)));
        let skip = Exit { target: Target::Break(construct.label), args: undefined.collect() };
        for arm in &mut construct.arms {
            *arm = self.region(std::mem::take(arm), skip.clone());
        }
        self.variables.close(construct.kind.operands());
        self.b.push(Stmt::Construct(construct));
    }

    /// Without an `exit`, control goes on to what follows.
    fn stretch(&mut self, results: &[Value], stmts: Vec<Stmt>, exit: Option<Exit>) {
        let b = &mut *self.b;
        let label = b.new_label();
        let go_on = Exit::new(Target::Break(label), &[]);
        let mut stretch = Region { stmts, exit: exit.unwrap_or(go_on.clone()) };
        self.variables.connect(b, label, results, &mut stretch);
        stretch.for_each_region_mut(&mut |region| {
            if let Target::Goto(mark) = region.exit.target {
                b.begin_region();
                self.position.set(b, position_of(mark).wrapping_neg());
                region.stmts.extend(b.end_region(Target::Unreachable, &[]).stmts);
                region.exit = go_on.clone();
            }
        });
        let position = self.position.load(b);
        let is_running = b.binary_constant(Op::Eq, position, 0);
        let skipped = Region { stmts: Vec::new(), exit: go_on };
        b.construct(label, Kind::If(is_running), vec![stretch, skipped], &[]);
    }
}

fn has_mark(region: &Region) -> bool {
    region.has_stmt(|stmt| matches!(stmt, Stmt::Mark(_)))
}
