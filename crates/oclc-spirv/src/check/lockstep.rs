//! Takes every work-item of a group through every barrier, so that none can hang the device.
//!
//! Ensures: no barrier is under a branch, and all work-items leave a loop with one together.
//!
//! A work-item whose own path skips a barrier is *idle* meanwhile: it notes the place where it goes
//! on, and does nothing but pass barriers until the group gets there.
//!
//! ```text
//! if (c) { a; barrier(); b; }      waits = c ? 0 : END;
//! d;                          =>   if (!waits) a;  barrier();  if (!waits) b;
//!                                  if (waits == END) waits = 0;
//!                                  if (!waits) d;
//! ```

use std::mem;

use indexmap::IndexSet;
use oclc_ir::*;
use oclc_opt::edit::{Substitution, operands_mut};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::survey::Survey;
use super::{Variable, atomic, barrier, change_exits, types_of};

/// A word of local memory with which a group counts its work-items.
#[derive(Clone, Copy)]
pub struct Headcount(Global);

impl Headcount {
    pub fn new(module: &mut Module) -> Headcount {
        Headcount(module.globals.push(GlobalData {
            name: "headcount".to_owned(),
            space: Space::Local,
            size_bytes: 4,
            align_bytes: 4,
            bytes: Vec::new(),
            relocations: Vec::new(),
        }))
    }

    /// The number of work-items for which the condition holds. `first_barrier` appends a barrier
    /// with a local fence. The word only grows, so it needs no clearing.
    pub fn count(
        self,
        b: &mut Builder,
        condition: Value,
        first_barrier: impl FnOnce(&mut Builder),
    ) -> Value {
        let (word, one) = (b.global_address(self.0, Space::Local), b.constant(Type::I32, 1));
        let before = b.load(Type::I32, word, Access::aligned(4));
        first_barrier(b);
        b.when(condition, |b| _ = atomic(b, AtomicOp::Add, word, one));
        barrier(b, LOCAL_FENCE);
        let after = b.load(Type::I32, word, Access::aligned(4));
        b.binary(Op::Sub, after, before)
    }
}

/// Any function but the entry point gets a last parameter: whether the work-item is awake.
pub fn run_in_lockstep(func: &mut Function, is_entry: bool, survey: &Survey, headcount: Headcount) {
    Builder::rewrite(func, |b, body| {
        b.begin_region();
        let waits = Variable::new(b, Type::I32);
        let (places, receivers, substitution) = Default::default();
        let mut this = Lockstep { b, survey, headcount, waits, places, receivers, substitution };

        let is_awake = if is_entry { this.b.boolean(true) } else { this.b.new_param(Type::BOOL) };
        let (nothing, end) =
            (this.b.constant(Type::I32, 0), this.code(Place::After(Target::Return)));
        let first = this.b.select(is_awake, nothing, end);
        waits.set(this.b, first);
        this.expect(Target::Return, &this.b.results.clone());
        this.region(body);
        let results = this.received(Target::Return);
        b.end_region(Target::Return, &results)
    });
}

/// Where an idle work-item goes on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    After(Target),
    Arm(Label, usize),
}

struct Lockstep<'a> {
    b: &'a mut Builder,
    survey: &'a Survey,
    headcount: Headcount,
    /// Zero, or the code of the place that the work-item waits for.
    waits: Variable,
    places: IndexSet<Place, FxBuildHasher>,
    /// What holds the arguments of each exit that may skip a barrier.
    receivers: FxHashMap<Target, Vec<Variable>>,
    substitution: Substitution,
}

impl Lockstep<'_> {
    /// Appends a region's code. No work-item is awake after it.
    fn region(&mut self, region: Region) {
        let mut stretch = Vec::new();
        for mut stmt in region.stmts {
            if !self.survey.holds_barrier(self.b, &stmt) {
                stretch.push(stmt);
                continue;
            }
            self.while_awake(mem::take(&mut stretch), None);
            self.substitution.apply(operands_mut(self.b, &mut stmt));
            match stmt {
                Stmt::Construct(construct) => self.construct(*construct),
                Stmt::Call(mut call) => {
                    call.args.push(self.is_awake());
                    self.b.push(Stmt::Call(call));
                }
                barrier => self.b.push(barrier),
            }
        }
        self.while_awake(stretch, Some(region.exit));
    }

    /// Appends code without barriers for the work-items that are awake. Without an exit, later code
    /// may use its values.
    fn while_awake(&mut self, stmts: Vec<Stmt>, exit: Option<Exit>) {
        let label = self.b.new_label();
        let defined = stmts.iter().flat_map(Stmt::results).copied();
        let kept: Values =
            defined.filter(|&v| exit.is_none() && self.b.ty(v).lanes() == 1).collect();
        let types = types_of(self.b, &kept);
        let undefined: Values = types.iter().map(|&ty| self.b.undefined(ty)).collect();
        let skip = Exit::new(Target::Break(label), &undefined);

        let mut awake = Region { stmts, exit: exit.unwrap_or(Exit::new(skip.target, &kept)) };
        awake.for_each_region_mut(&mut |region| {
            for stmt in &mut region.stmts {
                self.substitution.apply(operands_mut(self.b, stmt));
            }
            self.substitution.apply(&mut region.exit.args);
        });
        change_exits(self.b, &mut awake, |b, exit| {
            if let Some(receivers) = self.receivers.get(&exit.target) {
                receivers.iter().zip(&exit.args).for_each(|(to, &arg)| to.set(b, arg));
                self.waits.set_constant(b, code_of(&mut self.places, Place::After(exit.target)));
                *exit = skip.clone();
            }
        });
        let (kind, idle) = (Kind::If(self.is_awake()), Region { stmts: Vec::new(), exit: skip });
        let results = self.b.construct(label, kind, vec![awake, idle], &types);
        self.substitution.insert_all(&kept, &results);
    }

    fn construct(&mut self, Construct { label, kind, mut arms, results }: Construct) {
        let end = Target::Break(label);
        self.expect(end, &types_of(self.b, &results));
        if let Kind::Loop { params, initial, .. } = &kind {
            self.repeat(label, params, initial, arms.remove(0));
        } else {
            let (is_awake, waits) = (self.is_awake(), self.waits.get(self.b));
            let chosen = self.chosen_arm(label, &kind, arms.len());
            let waits = self.b.select(is_awake, chosen, waits);
            self.waits.set(self.b, waits);
            for (index, arm) in arms.into_iter().enumerate() {
                self.wake(Place::Arm(label, index));
                self.region(arm);
            }
        }
        self.wake(Place::After(end));
        let received = self.received(end);
        self.substitution.insert_all(&results, &received);
    }

    /// The code of the arm that the work-item takes.
    fn chosen_arm(&mut self, label: Label, kind: &Kind, arm_count: usize) -> Value {
        let tests = match *kind {
            Kind::If(condition) => vec![(condition, 0)],
            Kind::Switch { selector, ref cases } => {
                let test =
                    |case: &Case| (self.b.binary_constant(Op::Eq, selector, case.bits), case.arm);
                cases.iter().map(test).collect()
            }
            Kind::Block | Kind::Loop { .. } => Vec::new(),
        };
        let last = self.code(Place::Arm(label, arm_count - 1));
        tests.into_iter().fold(last, |otherwise, (holds, arm)| {
            let code = self.code(Place::Arm(label, arm));
            self.b.select(holds, code, otherwise)
        })
    }

    /// Appends a loop that runs until no work-item repeats it.
    fn repeat(&mut self, label: Label, params: &[Value], initial: &[Value], body: Region) {
        let again = Target::Continue(label);
        self.expect(again, &types_of(self.b, params));
        self.receivers[&again].iter().zip(initial).for_each(|(to, &arg)| to.set(self.b, arg));

        let label = self.b.new_label();
        self.b.begin_region();
        let received = self.received(again);
        self.substitution.insert_all(params, &received);
        self.region(body);
        self.wake(Place::After(again));
        let is_awake = self.is_awake();
        let awake = self.headcount.count(self.b, is_awake, |b| barrier(b, LOCAL_FENCE));
        let is_over = self.b.binary_constant(Op::Eq, awake, 0);
        self.b.when(is_over, |b| b.exit(Target::Break(label), &[]));
        let arms = vec![self.b.end_region(Target::Continue(label), &[])];
        self.b.construct(label, Kind::plain_loop(Unroll::Never), arms, &[]);
    }

    fn expect(&mut self, target: Target, types: &[Type]) {
        let variables = types.iter().map(|&ty| Variable::new(self.b, ty)).collect();
        self.receivers.insert(target, variables);
    }

    fn received(&mut self, target: Target) -> Values {
        self.receivers[&target].iter().map(|variable| variable.get(self.b)).collect()
    }

    fn code(&mut self, place: Place) -> Value {
        self.b.constant(Type::I32, code_of(&mut self.places, place))
    }

    fn is_awake(&mut self) -> Value {
        let waits = self.waits.get(self.b);
        self.b.binary_constant(Op::Eq, waits, 0)
    }

    fn wake(&mut self, place: Place) {
        let (waits, code) = (self.waits.get(self.b), self.code(place));
        let (is_due, nothing) = (self.b.binary(Op::Eq, waits, code), self.b.constant(Type::I32, 0));
        let waits = self.b.select(is_due, nothing, waits);
        self.waits.set(self.b, waits);
    }
}

fn code_of(places: &mut IndexSet<Place, FxBuildHasher>, place: Place) -> u64 {
    1 + places.insert_full(place).0 as u64
}
