//! Makes a kernel check itself as it runs.
//!
//! Requires: the front end's code, with an entry point as the last function. No optimiser has seen
//! it, so no faulty access has been folded away.
//! Ensures: no access leaves its object, and no work-item waits at a barrier that others miss. A
//! work-item's first fault ends up in the fault buffer.
//!
//! The checks are ordinary IR, which the optimiser removes where a launch's facts decide them.
//!
//! 1. [`survey`] puts variables into registers, and finds what the later steps must know.
//! 2. [`uniform`] tries to prove that whole work-groups reach each barrier.
//! 3. [`instrument`] gives each pointer the [`bounds`] of its object, and guards each [`access`].
//!    A pointer from memory or from an integer gets them from a [`lookup`] of its address.
//!    The coordinates of [`pixels`] are checked too.
//! 4. A fault goes into a [`record`] in registers, under the number of its place in [`sites`].
//! 5. At the second level, [`watch`] marks each access to local memory, to find [`races`].
//! 6. If step 2 failed, [`lockstep`] takes all work-items through all barriers, which count them.
//!
//! Later, [`ranges`] and [`trial`] settle the checks that the simplifier cannot.

use oclc_interface::{CheckLevel, CheckTables, SystemBuffer};
use oclc_ir::*;
use oclc_opt::{Level, Runner};
use rustc_hash::FxHashMap;

use crate::inputs::Inputs;
use crate::{Request, entry};
use lockstep::Headcount;
use objects::Objects;
use races::Races;
use sites::Sites;
use survey::Survey;

mod access;
mod bounds;
mod instrument;
mod lockstep;
mod lookup;
mod objects;
mod open_loops;
mod pixels;
mod races;
mod ranges;
mod record;
mod sites;
mod survey;
mod trial;
mod uniform;
mod watch;

/// Settling checks lets loops unroll and calls inline, which reveals more to settle.
const MAX_ROUNDS: usize = 3;

pub struct Checked {
    /// Has no functions, only the objects that the checked ones refer to.
    pub program: Module,
    pub tables: CheckTables,
}

/// What the instrumentation of all functions shares.
struct Checker<'a> {
    module: &'a mut Module,
    entry: FuncId,
    inputs: &'a mut Inputs,
    survey: Survey,
    objects: Objects<'a>,
    sites: Sites,
    races: Option<Races>,
    /// Present unless every barrier is proven to be reached by whole groups.
    headcount: Option<Headcount>,
    /// The function that looks up addresses, for each address space that needs one.
    lookups: FxHashMap<Space, FuncId>,
}

/// Adds the checks that the request asks for, if any. The objects of `module` are those of
/// `program`, and its entry point stays last.
pub fn add_checks(
    module: &mut Module,
    program: &Module,
    kernel: &Kernel,
    inputs: &mut Inputs,
    request: &Request,
) -> Option<Checked> {
    let checks = request.facts.checks.as_ref()?;
    let functions: Vec<FuncId> = module.functions.keys().collect();
    let entry = *functions.last().expect("a kernel has a function");
    module.globals = program.globals.clone();
    let survey = Survey::prepare(module, entry);
    let objects = Objects::new(module, entry, &survey, &kernel.signature, request, checks);
    let races = match checks.level {
        CheckLevel::Accesses => None,
        CheckLevel::Races => Races::new(module, &survey, &objects, inputs),
    };
    let is_uniform = uniform::are_barriers_uniform(module, &functions, &survey);
    let headcount = (!is_uniform).then(|| Headcount::new(module));

    let (sites, lookups) = Default::default();
    let mut checker =
        Checker { module, entry, inputs, survey, objects, sites, races, headcount, lookups };
    for &id in &functions {
        instrument::instrument(&mut checker, id);
    }
    let Checker { module, survey, objects, sites, races, .. } = checker;
    if let Some(headcount) = headcount {
        for &id in functions.iter().filter(|&&id| survey.functions[id].has_barrier) {
            lockstep::run_in_lockstep(&mut module.functions[id], id == entry, &survey, headcount);
        }
    }

    let shadow = races.map(|races| races.layout);
    let tables = CheckTables { objects: objects.describe(), shadow, ..sites.into_tables() };
    let globals = std::mem::take(&mut module.globals);
    *module = entry::extract(module, entry);
    Some(Checked { program: Module { globals, ..Module::default() }, tables })
}

/// Removes the checks that can never fail from optimised code, and optimises it again.
pub fn remove_needless(module: &mut Module, entry: FuncId, level: Level) {
    for _ in 0..MAX_ROUNDS {
        let functions = module.callees_first(entry).into_iter();
        if functions.filter(|&id| settle(&mut Runner::take(module, id))).count() == 0 {
            break;
        }
        oclc_opt::optimize(module, entry, level);
    }
}

/// Removes the checks of one function that can never fail, and says whether there were any.
pub fn settle(runner: &mut Runner) -> bool {
    let changed = runner.run("settle_comparisons", ranges::settle_comparisons);
    if changed {
        runner.clean_up();
    }
    changed
}

// Shorthands for the code that the checks are made of.

/// A work-item function, as an `I32`.
fn query(b: &mut Builder, query: Query, dimension: u64) -> Value {
    let dimension = b.constant(Type::I32, dimension);
    let wide = b.emit(Op::Query(query), Type::I64, &[dimension]);
    b.resize(wide, Type::I32, false)
}

fn group_size(b: &mut Builder) -> Value {
    let [x, y, z] = [0, 1, 2].map(|d| query(b, Query::LocalSize, d));
    let plane = b.binary(Op::Mul, x, y);
    b.binary(Op::Mul, plane, z)
}

/// The address of a word of a system buffer.
fn word_at(b: &mut Builder, buffer: SystemBuffer, index: Value) -> Value {
    let start = b.emit(Op::System(buffer), Type::Ptr(Space::Global), &[]);
    let index = b.resize(index, Type::I64, false);
    let offset = b.binary_constant(Op::Mul, index, 4);
    b.binary(Op::PtrAdd, start, offset)
}

/// A relaxed atomic operation on a word.
fn atomic(b: &mut Builder, op: AtomicOp, pointer: Value, operand: Value) -> Value {
    let ty = if op == AtomicOp::Store { Type::Void } else { Type::I32 };
    b.emit(Op::Atomic(Atomic { op, ..Atomic::default() }), ty, &[pointer, operand])
}

fn barrier(b: &mut Builder, flags: u64) {
    let flags = b.constant(Type::I32, flags);
    b.emit(Op::Barrier(Scope::WorkGroup), Type::Void, &[flags]);
}

fn zeros(b: &mut Builder, types: &[Type]) -> Values {
    types.iter().map(|&ty| b.constant(ty, 0)).collect()
}

fn types_of(func: &Function, values: &[Value]) -> Vec<Type> {
    values.iter().map(|&value| func.ty(value)).collect()
}

/// A slot for one value, which the optimiser will put into a register.
#[derive(Clone, Copy)]
struct Variable {
    slot: Value,
    ty: Type,
}

impl Variable {
    fn new(b: &mut Builder, ty: Type) -> Variable {
        Variable { slot: b.new_slot(8, 8), ty }
    }

    fn get(self, b: &mut Builder) -> Value {
        if self.ty != Type::BOOL {
            return b.load(self.ty, self.slot, Access::aligned(8));
        }
        let word = b.load(Type::I32, self.slot, Access::aligned(8));
        b.binary_constant(Op::Ne, word, 0)
    }

    fn set(self, b: &mut Builder, value: Value) {
        let value = if self.ty == Type::BOOL { b.resize(value, Type::I32, false) } else { value };
        b.store(self.slot, value, Access::aligned(8));
    }

    fn set_constant(self, b: &mut Builder, bits: u64) {
        let value = b.constant(self.ty, bits);
        self.set(b, value);
    }
}

/// Lets `change` append statements to each region in `body` and replace its exit.
fn change_exits(
    b: &mut Builder,
    body: &mut Region,
    mut change: impl FnMut(&mut Builder, &mut Exit),
) {
    body.for_each_region_mut(&mut |region| {
        b.begin_region();
        change(b, &mut region.exit);
        region.stmts.extend(b.end_region(Target::Unreachable, &[]).stmts);
    });
}
