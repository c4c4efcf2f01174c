//! What it costs to compile a kernel once more, and how long the kernel must run to pay for that.

use std::time::Duration;

use crate::program::Origin;
use crate::{DeviceKind, Kernel};

/// About what a driver takes for each of the front end's statements. A build that came from the
/// disk cache says nothing about the next one.
const STATEMENT_TIME: Duration = Duration::from_micros(30);

/// A compile up to this long goes unnoticed, although an exit has to wait for it.
const UNNOTICED: Duration = Duration::from_millis(500);

/// The device time that earns one unit of time for compiling. A GPU goes on running meanwhile, but
/// a CPU driver gives up its cores.
const GPU_PRICE: f64 = 1.0 / 32.0;
const FULL_PRICE: f64 = 4.0;

#[derive(Clone, Copy)]
pub(super) struct Price {
    expected: Duration,
    kind: DeviceKind,
}

impl Price {
    pub fn of(kernel: &Kernel) -> Price {
        let Origin::Source(compiled) = &kernel.program().0.origin else {
            unreachable!("only kernels from source have tiers")
        };
        let module = compiled.ir();
        let root = module.kernels[kernel.index()].function;
        let size = oclc_spirv::with_stack(|| module.inlined_size(root));
        Price::new(size, kernel.device().info().kind)
    }

    fn new(inlined_size: u32, kind: DeviceKind) -> Price {
        Price { expected: STATEMENT_TIME * inlined_size, kind }
    }

    /// Whether a launch can risk a variant that the next launch has no use for.
    pub fn allows_guesses(self) -> bool {
        self.expected <= UNNOTICED
    }

    /// The device time that pays for a build, given how long a similar one took.
    pub fn of_build(self, similar: Duration) -> Duration {
        let build = similar.max(self.expected);
        match self.kind {
            DeviceKind::Cpu => build.mul_f64(FULL_PRICE),
            _ => build.mul_f64(GPU_PRICE) + build.saturating_sub(UNNOTICED).mul_f64(FULL_PRICE),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_build_is_dear_even_if_the_last_one_was_cached() {
        let [small, large] = [100, 300_000].map(|size| Price::new(size, DeviceKind::DiscreteGpu));
        assert!(small.allows_guesses() && !large.allows_guesses());
        assert_eq!(small.of_build(Duration::from_millis(64)), Duration::from_millis(2));
        assert!(large.of_build(Duration::ZERO) > Duration::from_secs(30));
    }
}
