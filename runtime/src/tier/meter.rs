//! Estimates the device time that a kernel takes, by timing a few of its launches.

use std::sync::Arc;

use crate::DeviceKind;
use crate::schedule::Timer;
use crate::vulkan::Pipeline;

/// A timed launch overlaps no other, so they get rare.
const LONGEST_GAP: u64 = 1024;

/// The device time that earns one unit of time for compiling. A GPU goes on running meanwhile, but
/// a CPU driver gives up its cores.
const GPU_PRICE: f64 = 1.0 / 32.0;
const CPU_PRICE: f64 = 4.0;

#[derive(Default)]
pub(super) struct Meter {
    pub launches: u64,
    timer: Arc<Timer>,
}

impl Meter {
    /// The timer for the launch that was counted last, if it is one to time.
    pub fn timer(&self) -> Option<Arc<Timer>> {
        let is_due = self.launches.is_power_of_two() || self.launches.is_multiple_of(LONGEST_GAP);
        (is_due && self.launches > 1).then(|| self.timer.clone())
    }

    /// Whether so many launches are worth compiling another pipeline like this one.
    pub fn pays_for_a_build(&self, launches: u64, like: &Pipeline) -> bool {
        let price = if like.gpu().info.kind == DeviceKind::Cpu { CPU_PRICE } else { GPU_PRICE };
        let earned_ns = launches as f64 * self.timer.elapsed_ns().unwrap_or(0) as f64 / price;
        earned_ns > like.build_time().as_nanos() as f64
    }
}
