//! Finds the fastest variant for one subject. Each plan is compiled in the background, once the
//! kernel has run long enough to pay for that, and then fights the champion.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, sync_channel};
use std::time::Duration;

use super::Choice;
use super::agenda::Agenda;
use super::duel::{Duel, Round, Side};
use super::meter::Meter;
use super::plan::{Subject, Variant};
use crate::background::CHORES;
use crate::log::log;
use crate::schedule::exit;
use crate::{Kernel, Result};

pub(super) struct Contest {
    pub subject: Arc<Subject>,
    champion: Variant,
    /// Absent until the compiler has been asked for its proposal.
    agenda: Option<Agenda>,
    stage: Stage,
    /// The family's count of launches when this last served one.
    pub last_used: u64,
}

/// A challenger, with the agenda if it is the first.
type Entrant = (Variant, Option<Agenda>);

enum Stage {
    Resting { launches: u64 },
    Building(Receiver<Result<Entrant>>),
    Fighting(Variant, Duel),
    Over,
}

impl Contest {
    pub fn new(subject: Subject, champion: Variant, agenda: Option<Agenda>) -> Contest {
        let stage = Stage::Resting { launches: 0 };
        Contest { subject: Arc::new(subject), champion, agenda, stage, last_used: 0 }
    }

    pub fn champion(&self) -> &Variant {
        &self.champion
    }

    /// Serves a launch that the subject's guard admits.
    pub fn choose(&mut self, kernel: &Kernel, meter: &Meter) -> Choice {
        self.advance(kernel, meter);
        if let Stage::Fighting(challenger, duel) = &mut self.stage
            && let Some((side, timer)) = duel.next_turn()
        {
            let variant = if side == Side::Champion { &self.champion } else { challenger };
            return Choice { pipeline: variant.pipeline.clone(), timer: Some(timer) };
        }
        self.champion.pipeline.clone().into()
    }

    fn advance(&mut self, kernel: &Kernel, meter: &Meter) {
        match &mut self.stage {
            Stage::Resting { launches } => {
                *launches += 1;
                if self.agenda.is_none()
                    || meter.pays_for_a_build(*launches, &self.champion.pipeline)
                {
                    self.stage = self.start_building(kernel);
                }
            }
            Stage::Building(receiver) => match receiver.try_recv() {
                Err(TryRecvError::Empty) => {}
                Ok(Ok((challenger, agenda))) => {
                    self.agenda = self.agenda.take().or(agenda);
                    self.stage = Stage::Fighting(challenger, Duel::default());
                }
                failed => {
                    if let Ok(Err(error)) = failed {
                        log!("{}: a variant cannot be built: {error}", kernel.name());
                    }
                    let has_more = self.agenda.is_some();
                    self.stage =
                        if has_more { Stage::Resting { launches: 0 } } else { Stage::Over };
                }
            },
            Stage::Fighting(challenger, duel) => {
                if let Some(round) = duel.verdict() {
                    let challenger = challenger.clone();
                    self.conclude(kernel, challenger, round);
                }
            }
            Stage::Over => {}
        }
    }

    fn start_building(&mut self, kernel: &Kernel) -> Stage {
        let plan = match self.agenda.as_mut().map(Agenda::next_plan) {
            Some(None) => {
                log!(
                    "{}: for {}: {} is the fastest",
                    kernel.name(),
                    self.subject.guard,
                    self.champion.plan
                );
                return Stage::Over;
            }
            plan => plan.flatten(),
        };
        let (sender, receiver) = sync_channel(1);
        let (kernel, subject) = (kernel.downgrade(), self.subject.clone());
        CHORES.run_soon(Box::new(move || {
            let Some(_delay) = exit::delay() else { return };
            let Some(kernel) = kernel() else { return };
            // The contest may be gone.
            let _ = sender.send(match plan {
                Some(plan) => subject.build(&kernel, plan).map(|variant| (variant, None)),
                None => Agenda::open(&kernel, &subject).map(|(variant, it)| (variant, Some(it))),
            });
        }));
        Stage::Building(receiver)
    }

    fn conclude(&mut self, kernel: &Kernel, challenger: Variant, round: Round) {
        let (defender, has_won) = (self.champion.plan, round.winner() == Side::Challenger);
        let plan = challenger.plan;
        if has_won {
            self.champion = challenger;
        }
        let agenda = self.agenda.as_mut().expect("the first challenger brings the agenda");
        agenda.strike(defender);
        agenda.save(self.champion.plan);
        log!(
            "{}: for {}: {} {plan}, which took {:.1?} against {:.1?} for {defender}",
            kernel.name(),
            self.subject.guard,
            if has_won { "chose" } else { "dropped" },
            Duration::from_nanos(round.challenger_ns),
            Duration::from_nanos(round.champion_ns),
        );
        self.stage = Stage::Resting { launches: 0 };
    }
}
