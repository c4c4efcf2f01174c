//! Compares two variants by giving them real launches in turn. No launch is ever repeated.

use std::sync::Arc;

use crate::schedule::Timer;

const MAX_ROUNDS: usize = 5;
/// A host may enqueue far ahead of the device, and must not give a slow challenger all of that.
const MAX_OPEN_ROUNDS: usize = 2;

/// A difference below this factor may be noise, and does not unseat the champion.
const LEAST_GAIN: f64 = 1.02;
/// Two rounds that agree on this factor are enough.
const CLEAR_FACTOR: f64 = 1.2;
/// So is one, if the difference is this long too.
const CLEAR_DIFFERENCE_NS: u64 = 5_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Champion,
    Challenger,
}

/// The times of one launch of each side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Round {
    pub champion_ns: u64,
    pub challenger_ns: u64,
}

impl Round {
    fn gain(&self) -> f64 {
        self.champion_ns as f64 / self.challenger_ns as f64
    }

    pub fn winner(&self) -> Side {
        if self.gain() >= LEAST_GAIN { Side::Challenger } else { Side::Champion }
    }
}

#[derive(Default)]
pub(super) struct Duel {
    /// Indexed by round, then by [`Side`].
    timers: [[Arc<Timer>; 2]; MAX_ROUNDS],
    launches: usize,
}

impl Duel {
    /// Who gets the next launch, unless the duel must wait for times.
    pub fn next_turn(&mut self) -> Option<(Side, Arc<Timer>)> {
        let (round, turn) = (self.launches / 2, self.launches % 2);
        let timers = self.timers.get(round)?;
        if round >= self.finished_rounds().count() + MAX_OPEN_ROUNDS {
            return None;
        }
        self.launches += 1;
        // The order alternates, which evens out launches that get cheaper, or alternate themselves.
        let side = if round % 2 == turn { Side::Challenger } else { Side::Champion };
        Some((side, timers[side as usize].clone()))
    }

    fn finished_rounds(&self) -> impl Iterator<Item = Round> {
        self.timers.iter().map_while(|[champion, challenger]| {
            Some(Round {
                champion_ns: champion.elapsed_ns()?,
                challenger_ns: challenger.elapsed_ns()?,
            })
        })
    }

    /// The round that decides the duel, once there are enough.
    pub fn verdict(&self) -> Option<Round> {
        judge(&mut self.finished_rounds().collect::<smallvec::SmallVec<[_; MAX_ROUNDS]>>())
    }
}

fn judge(rounds: &mut [Round]) -> Option<Round> {
    rounds.sort_by(|a, b| a.gain().total_cmp(&b.gain()));
    let (worst, best) = (rounds.first()?, rounds.last()?);
    let is_clear = worst.gain() >= CLEAR_FACTOR || best.gain() <= 1.0 / CLEAR_FACTOR;
    let is_long = best.champion_ns.abs_diff(best.challenger_ns) >= CLEAR_DIFFERENCE_NS;
    let is_decided = rounds.len() == MAX_ROUNDS || (is_clear && (rounds.len() > 1 || is_long));
    is_decided.then(|| rounds[rounds.len() / 2])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn winner(times: &[(u64, u64)]) -> Option<Side> {
        let round = |&(champion_ns, challenger_ns)| Round { champion_ns, challenger_ns };
        judge(&mut times.iter().map(round).collect::<Vec<_>>()).map(|round| round.winner())
    }

    #[test]
    fn a_challenger_needs_a_gain_that_noise_cannot_explain() {
        assert_eq!(winner(&[(200, 100)]), None);
        assert_eq!(winner(&[(200, 100), (200, 100)]), Some(Side::Challenger));
        assert_eq!(winner(&[(10_000_000, 30_000_000)]), Some(Side::Champion));
        assert_eq!(winner(&[(200, 100), (100, 200)]), None);
        assert_eq!(
            winner(&[(900, 100), (101, 100), (101, 100), (99, 100), (101, 100)]),
            Some(Side::Champion)
        );
        assert_eq!(
            winner(&[(100, 900), (110, 100), (110, 100), (99, 100), (110, 100)]),
            Some(Side::Challenger)
        );
    }

    #[test]
    fn few_launches_are_timed_ahead_of_the_device() {
        let mut duel = Duel::default();
        let sides: Vec<_> = (0..100).filter_map(|_| Some(duel.next_turn()?.0)).collect();
        assert_eq!(sides, [Side::Challenger, Side::Champion, Side::Champion, Side::Challenger]);
    }
}
