//! Random choices.

use std::cell::RefCell;
use std::ops::RangeBounds;

/// Needs no `&mut`, so that a choice can be the argument of a call that makes more.
pub struct Dice(RefCell<fastrand::Rng>);

impl Dice {
    pub fn new(seed: u64) -> Dice {
        Dice(RefCell::new(fastrand::Rng::with_seed(seed)))
    }

    pub fn bits(&self) -> u64 {
        self.0.borrow_mut().u64(..)
    }

    pub fn number(&self, range: impl RangeBounds<usize>) -> usize {
        self.0.borrow_mut().usize(range)
    }

    pub fn one_in(&self, count: usize) -> bool {
        self.number(..count) == 0
    }

    pub fn pick<T: Clone>(&self, choices: &[T]) -> T {
        choices[self.number(..choices.len())].clone()
    }

    /// `text` once in `count` times, and otherwise nothing.
    pub fn sometimes(&self, count: usize, text: &'static str) -> &'static str {
        if self.one_in(count) { text } else { "" }
    }

    /// About half of the choices, and at least one.
    pub fn subset<T: Clone>(&self, choices: &[T]) -> Vec<T> {
        let chosen: Vec<T> = choices.iter().filter(|_| self.one_in(2)).cloned().collect();
        if chosen.is_empty() { vec![self.pick(choices)] } else { chosen }
    }
}
