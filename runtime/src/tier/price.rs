//! What it costs to compile a kernel once more, and how long the kernel must run to pay for that.

use std::time::Duration;

use crate::{DeviceKind, Kernel};

/// About what a driver takes for each of the front end's statements. A build that came from the
/// disk cache says nothing about the next one.
const STATEMENT_TIME: Duration = Duration::from_micros(30);

/// A compile up to this long goes unnoticed, although an exit has to wait for it.
const UNNOTICED: Duration = Duration::from_millis(500);

/// The time for compiling that a GPU earns in one unit of time, since it goes on running meanwhile.
const GPU_EARNINGS: u32 = 32;
/// The device time that earns one unit of it where compiling hurts, as on a CPU driver's cores.
const FULL_PRICE: u32 = 4;

#[derive(Clone, Copy)]
pub(super) struct Price {
    expected: Duration,
    kind: DeviceKind,
}

impl Price {
    pub fn of(kernel: &Kernel) -> Price {
        let (module, source) = kernel.ir();
        let size = oclc_spirv::with_stack(|| module.inlined_size(source.function));
        Price::new(size, kernel.device().info().kind)
    }

    fn new(inlined_size: u32, kind: DeviceKind) -> Price {
        Price { expected: STATEMENT_TIME * inlined_size, kind }
    }

    /// Whether a launch can risk a variant that the next launch has no use for.
    pub fn is_low(self) -> bool {
        self.expected <= UNNOTICED
    }

    /// The device time that pays for a build, given how long a similar one took.
    pub fn of_build(self, similar: Duration) -> Duration {
        let build = similar.max(self.expected);
        match self.kind {
            DeviceKind::Cpu => build * FULL_PRICE,
            _ => build / GPU_EARNINGS + build.saturating_sub(UNNOTICED) * FULL_PRICE,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_build_is_dear_even_if_the_last_one_was_cached() {
        let [small, large] = [100, 300_000].map(|size| Price::new(size, DeviceKind::DiscreteGpu));
        assert!(small.is_low() && !large.is_low());
        assert_eq!(small.of_build(Duration::from_millis(64)), Duration::from_millis(2));
        assert!(large.of_build(Duration::ZERO) > Duration::from_secs(30));
    }
}
