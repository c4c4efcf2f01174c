//! The launches of a kernel that one general pipeline could serve, and their specialised variants.

use std::cmp::Reverse;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::agenda::Agenda;
use super::contest::Contest;
use super::guard::Guard;
use super::history::History;
use super::meter::Meter;
use super::plan::{Plan, Subject, Variant};
use super::price::Price;
use super::{Choice, Request};
use crate::Result;
use crate::log::log;
use crate::variant::Store;

const MAX_CONTESTS: usize = 16;
/// After so many launches without it, a contest may give its place to a new one.
const STALE_LAUNCHES: u64 = 4096;

pub(super) struct Family {
    general: Option<Variant>,
    /// Those with the most facts come first.
    contests: Vec<Contest>,
    history: History,
    meter: Meter,
}

impl Family {
    pub fn new(price: Price) -> Family {
        let meter = Meter::new(price);
        Family { general: None, contests: Vec::new(), history: History::default(), meter }
    }

    /// Whether a launch would have to wait for the compiler, and could as well wait for a guess.
    pub fn wants_guess_for(&self, launch: &Guard) -> bool {
        self.general.is_none() && self.contest_for(launch).is_none() && self.meter.price.is_low()
    }

    fn contest_for(&self, launch: &Guard) -> Option<usize> {
        self.contests.iter().position(|contest| contest.subject.guard.admits(launch))
    }

    /// Compiles for what this launch shares with all before it. If that fails, the general variant
    /// will serve, or report the error.
    pub fn guess(&mut self, request: &Request) {
        let mut guard = request.facts.clone();
        self.contests.iter().for_each(|contest| guard.widen_to(&contest.subject.guard));
        if guard.fact_count() == 0 {
            return;
        }
        let subject = Subject { general: request.key.clone(), guard };
        match catch_unwind(AssertUnwindSafe(|| Agenda::open(request.kernel, &subject))) {
            Ok(Ok((variant, agenda))) => self.add(Contest::new(subject, variant, Some(agenda))),
            Ok(Err(error)) => log!("{}: a variant cannot be built: {error}", request.kernel.name()),
            // The panic has been reported, and need not cost the program its launch.
            Err(_) => {}
        }
    }

    pub fn choose(&mut self, store: &mut Store, request: &Request) -> Result<Choice> {
        self.meter.launches += 1;
        let index = self.contest_for(&request.facts);
        let mut choice = match index {
            Some(index) => {
                self.contests[index].last_used = self.meter.launches;
                self.contests[index].choose(request.kernel, &self.meter)
            }
            None => self.general(store, request)?.pipeline.clone().into(),
        };
        choice.timer = choice.timer.or_else(|| self.meter.timer());

        let served_facts = index.map_or(0, |i| self.contests[i].subject.guard.fact_count());
        let pays = |launches| self.meter.pays_for_a_build(launches, &choice.pipeline);
        if served_facts < request.facts.fact_count()
            && let Some(guard) = self.history.note(&request.facts, index.is_some(), pays)
        {
            let champion = match index {
                Some(index) => self.contests[index].champion().clone(),
                None => self.general(store, request)?.clone(),
            };
            self.add(Contest::new(Subject { general: request.key.clone(), guard }, champion, None));
        }
        Ok(choice)
    }

    fn general(&mut self, store: &mut Store, request: &Request) -> Result<&Variant> {
        Ok(match &mut self.general {
            Some(general) => general,
            empty => {
                let pipeline = store.pipeline(request.kernel, request.key)?;
                empty.insert(Variant { plan: Plan::General, pipeline })
            }
        })
    }

    fn add(&mut self, mut contest: Contest) {
        let now = self.meter.launches;
        if self.contests.len() == MAX_CONTESTS {
            self.contests.retain(|contest| now - contest.last_used < STALE_LAUNCHES);
        }
        if self.contests.len() < MAX_CONTESTS {
            contest.last_used = now;
            self.contests.push(contest);
            self.contests.sort_by_key(|contest| Reverse(contest.subject.guard.fact_count()));
        }
    }

    pub fn champions(&self) -> impl Iterator<Item = &Variant> {
        self.contests.iter().map(Contest::champion)
    }
}
