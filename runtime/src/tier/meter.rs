//! Estimates the device time that a kernel takes, by timing a few of its launches.

use std::sync::Arc;

use super::price::Price;
use crate::schedule::Timer;
use crate::vulkan::Pipeline;

/// A timed launch overlaps no other, so they get rare.
const LONGEST_GAP: u64 = 1024;

pub(super) struct Meter {
    pub launches: u64,
    pub price: Price,
    timer: Arc<Timer>,
}

impl Meter {
    pub fn new(price: Price) -> Meter {
        Meter { launches: 0, price, timer: Arc::default() }
    }

    /// The timer for the launch that was counted last, if it is one to time.
    pub fn timer(&self) -> Option<Arc<Timer>> {
        let is_due = self.launches.is_power_of_two() || self.launches.is_multiple_of(LONGEST_GAP);
        (is_due && self.launches > 1).then(|| self.timer.clone())
    }

    /// Whether so many launches are worth compiling another pipeline like this one.
    pub fn pays_for_a_build(&self, launches: u64, like: &Pipeline) -> bool {
        let earned_ns = u128::from(launches) * u128::from(self.timer.elapsed_ns().unwrap_or(0));
        earned_ns > self.price.of_build(like.build_time()).as_nanos()
    }
}
