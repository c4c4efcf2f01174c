//! Specialises every launch on all its facts, so that tests reach the code that tuning may choose.

use std::hash::BuildHasher;

use oclc_interface::Schedule;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::plan::{Plan, Subject, Variant};
use super::{Choice, Request};
use crate::Result;
use crate::log::log;

/// The variants for one kind of launch, which take turns.
pub(super) struct Rota {
    subject: Subject,
    plans: Vec<Plan>,
    built: FxHashMap<usize, Variant>,
    turn: usize,
}

impl Rota {
    pub fn of_all_plans(request: &Request, seed: u64) -> Result<Rota> {
        let subject = Subject { general: request.key.clone(), guard: request.facts.clone() };
        let proposal = subject.propose(request.kernel)?;
        let turn =
            FxBuildHasher.hash_one((seed, &proposal.shader.words)) as usize % proposal.plans.len();
        Ok(Rota { subject, plans: proposal.plans, built: FxHashMap::default(), turn })
    }

    pub fn of_one(request: &Request, schedule: Schedule) -> Rota {
        let subject = Subject { general: request.key.clone(), guard: request.facts.clone() };
        Rota {
            subject,
            plans: vec![Plan::Scheduled(schedule)],
            built: FxHashMap::default(),
            turn: 0,
        }
    }

    pub fn choose(&mut self, request: &Request) -> Result<Choice> {
        let (turn, plan) = (self.turn, self.plans[self.turn]);
        self.turn = (turn + 1) % self.plans.len();
        if !self.built.contains_key(&turn) {
            log!("{}: for {}: {plan}, as forced", request.kernel.name(), self.subject.guard);
            self.built.insert(turn, self.subject.build(request.kernel, plan)?);
        }
        Ok(self.built[&turn].pipeline.clone().into())
    }

    pub fn variants(&self) -> impl Iterator<Item = &Variant> {
        self.built.values()
    }
}
