//! The order of the passes.

use std::mem;

use oclc_ir::{FuncId, Function, Module};

use crate::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// Only what every module needs: variables in registers and constants folded.
    Minimal,
    Full,
    /// A second run, with a launch's arguments in place.
    Specialized,
    /// Like that, and unrolls loops with barriers, which CPU drivers take long to compile.
    SpecializedForGpu,
}

/// Each round unrolls one more level of loops whose trip counts depend on an outer counter, and
/// promotes one more level of pointers to pointers.
const MAX_ROUNDS: usize = 6;

/// Optimises `entry` and the functions that it reaches, which may hold gotos.
///
/// Callees go first, so that they are inlined at their final size.
pub fn optimize(module: &mut Module, entry: FuncId, level: Level) {
    let order = module.callees_first(entry);
    let mut inliner = Inliner::new(module, &order, level);
    for id in order {
        let mut runner = Runner::take(module, id);
        runner.run_in_module("remove_gotos", remove_gotos);
        // Before inlining, because a callee's variables are in registers already.
        runner.run("promote_slots", promote_slots);
        runner.run_in_module("inline_calls", |func, module| inliner.inline_calls(func, module));
        runner.clean_up();

        for _ in 0..MAX_ROUNDS {
            // Promotion reveals trip counts, and unrolling makes indices into slots constant.
            let changed = runner.run("promote_slots", promote_slots)
                || level != Level::Minimal
                    && inliner.may_grow()
                    && runner.run("unroll_fully", |func| unroll_fully(func, level));
            if !changed {
                break;
            }
            runner.clean_up();
        }
        if level != Level::Minimal {
            runner.run("hoist_invariants", hoist_invariants);
            if runner.run("forward_loads", forward_loads) {
                runner.clean_up();
            }
        }
        inliner.record(id, &runner.func);
    }
}

/// Runs passes on one function of a module. In debug builds it verifies the function after each.
pub struct Runner<'a> {
    module: &'a mut Module,
    id: FuncId,
    /// Goes back into the module when the runner is dropped.
    pub func: Function,
}

impl<'a> Runner<'a> {
    pub fn take(module: &'a mut Module, id: FuncId) -> Runner<'a> {
        let func = mem::take(&mut module.functions[id]);
        let runner = Runner { module, id, func };
        runner.verify("the previous stage");
        runner
    }

    /// Runs `passes` on a function that is not part of the module, but may call any but its first.
    pub fn visit(
        module: &mut Module,
        func: Function,
        passes: impl FnOnce(&mut Runner),
    ) -> Function {
        let id = FuncId::default();
        let original = mem::replace(&mut module.functions[id], func);
        passes(&mut Runner::take(module, id));
        mem::replace(&mut module.functions[id], original)
    }

    pub fn run<T>(&mut self, name: &str, pass: impl FnOnce(&mut Function) -> T) -> T {
        self.run_in_module(name, |func, _| pass(func))
    }

    pub fn run_in_module<T>(
        &mut self,
        name: &str,
        pass: impl FnOnce(&mut Function, &Module) -> T,
    ) -> T {
        let result = pass(&mut self.func, self.module);
        self.verify(name);
        result
    }

    /// Simplifies and removes dead code.
    pub fn clean_up(&mut self) {
        let simplify = |func: &mut Function, module: &Module| simplify(func, &module.globals);
        for _ in 0..MAX_ROUNDS {
            let again = self.run_in_module("simplify", simplify);
            self.run("remove_dead_code", remove_dead_code);
            if !again {
                break;
            }
        }
    }

    fn verify(&self, pass: &str) {
        if cfg!(debug_assertions)
            && let Err(error) = oclc_ir::verify_function(self.module, &self.func)
        {
            panic!("{pass} broke a rule of the IR {error}");
        }
    }
}

impl Drop for Runner<'_> {
    fn drop(&mut self) {
        self.module.functions[self.id] = mem::take(&mut self.func);
    }
}
