//! The host's clock, and device timestamps on it.

use std::sync::LazyLock;
use std::time::Instant;

static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);

/// Nanoseconds on the monotonic clock of [`Timestamps`](crate::Timestamps). Never zero.
pub fn now_ns() -> u64 {
    EPOCH.elapsed().as_nanos() as u64 + 1
}

/// Converts a device's ticks to host time, keeping the distances within a batch exact.
///
/// A batch runs after it was submitted and ends before it is seen to. The conversion carries on
/// from the previous batch and is moved only as far as those bounds demand, which calibrates it and
/// absorbs drift.
pub(super) struct Clock {
    /// The last timestamp so far, in ticks and in host time.
    last_ticks: u64,
    last_ns: u64,
}

impl Default for Clock {
    /// Starts the host's clock, so that whatever is done for a device has a time on it.
    fn default() -> Clock {
        LazyLock::force(&EPOCH);
        Clock { last_ticks: 0, last_ns: 0 }
    }
}

impl Clock {
    /// Turns the ascending timestamps of one batch into host times, in place.
    pub fn convert(&mut self, stamps: &mut [u64], bits: u32, period_ns: f32, submitted_ns: u64) {
        let (Some(&first), Some(&last)) = (stamps.first(), stamps.last()) else { return };
        let between = |from: u64, to: u64| {
            let ticks = to.wrapping_sub(from) & (u64::MAX >> (64 - bits));
            (ticks as f64 * f64::from(period_ns)) as u64
        };
        let earliest = submitted_ns.max(self.last_ns);
        let latest = now_ns().saturating_sub(between(first, last));
        let expected = match self.last_ns {
            0 => earliest,
            last_ns => last_ns.saturating_add(between(self.last_ticks, first)),
        };
        let start = expected.min(latest).max(earliest);
        for stamp in stamps.iter_mut() {
            *stamp = start.saturating_add(between(first, *stamp));
        }
        *self = Clock { last_ticks: last, last_ns: start.saturating_add(between(first, last)) };
    }
}
