//! Replaces calls with the bodies of their callees.
//!
//! Requires: each callee has been optimised and recorded.
//! Ensures: all copies of one callee together stay within a budget, so the code grows linearly
//! even when each level of a deep call tree calls the next one twice.

use cranelift_entity::SecondaryMap;
use oclc_ir::*;

use crate::Level;
use crate::edit::Copier;

/// A callee of up to this many statements costs about as much as its call.
const TINY_SIZE: usize = 24;
/// The statements that all copies of a callee may add up to.
const BUDGET: usize = 4_000;
/// The budget when inlining is asked for, or may move a private array into registers.
const LARGE_BUDGET: usize = 30_000;
/// Inlining stops deepening a function here.
const MAX_DEPTH: usize = 200;
/// Once the functions of a kernel and their copies add up to this, the code stops growing.
const KERNEL_BUDGET: usize = 1_500_000;

pub struct Inliner {
    /// Towards [`KERNEL_BUDGET`].
    spent: usize,
    level: Level,
    call_counts: SecondaryMap<FuncId, usize>,
    wanted: SecondaryMap<FuncId, bool>,
}

impl Inliner {
    /// Prepares to inline among `functions`.
    pub fn new(module: &Module, functions: &[FuncId], level: Level) -> Inliner {
        let mut call_counts = SecondaryMap::<FuncId, usize>::new();
        for &id in functions {
            module.functions[id].body.for_each_call(|call| call_counts[call.callee] += 1);
        }
        Inliner { spent: 0, level, call_counts, wanted: SecondaryMap::new() }
    }

    /// Decides whether calls of a function, now at its final size, are inlined.
    pub fn record(&mut self, id: FuncId, func: &Function) {
        let size = func.body.size();
        let added = size * self.call_counts[id].saturating_sub(1);
        let may_be_private = |&p| matches!(func.ty(p), Type::Ptr(Space::Private | Space::Generic));
        let takes_private = func.params.iter().any(may_be_private);
        let fits = match (func.inline, self.level) {
            (Inline::Never, _) | (Inline::Auto, Level::Minimal) => false,
            (Inline::Always, _) => added <= LARGE_BUDGET,
            _ if size <= TINY_SIZE && !makes_calls(func) => true,
            _ => added <= if takes_private { LARGE_BUDGET } else { BUDGET },
        };
        self.wanted[id] = fits && self.may_grow() && func.body.depth() < MAX_DEPTH;
        self.spent += size + if self.wanted[id] { added } else { 0 };
    }

    /// Whether inlining and unrolling may go on.
    pub fn may_grow(&self) -> bool {
        self.spent < KERNEL_BUDGET
    }

    pub fn inline_calls(&self, func: &mut Function, module: &Module) {
        let mut body = std::mem::take(&mut func.body);
        body.for_each_region_mut(&mut |region| {
            for stmt in &mut region.stmts {
                if let Stmt::Call(call) = stmt
                    && self.wanted[call.callee]
                {
                    *stmt = inlined(func, call, &module.functions[call.callee]).into();
                }
            }
        });
        func.body = body;
    }
}

fn makes_calls(func: &Function) -> bool {
    func.body.has_stmt(|stmt| matches!(stmt, Stmt::Call(_)))
}

/// Appends the body of `callee`, which has no results.
pub fn append_body(b: &mut Builder, callee: &Function, args: &[Value]) {
    let (location, results) = (b.location, Values::new());
    let call = Call { callee: FuncId::default(), args: args.into(), results, location };
    let block = inlined(b, &call, callee);
    b.push(block.into());
}

/// A block that does what the call did.
pub fn inlined(func: &mut Function, call: &Call, callee: &Function) -> Construct {
    let label = func.new_label();
    let mut copier = Copier::from_function(callee, call.location);
    copier.bind(&callee.params, &call.args);
    copier.redirect(Target::Return, Target::Break(label));
    let arms = vec![copier.region(func, &callee.body)];
    Construct { label, kind: Kind::Block, arms, results: call.results.clone() }
}
