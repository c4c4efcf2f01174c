//! Checked launches: which ones are, what they need, and what comes of them.

mod inspector;
#[cfg(feature = "compiler")]
mod report;
mod shadow;

use std::sync::atomic::{AtomicBool, Ordering};

use oclc_interface::CheckLevel;
use parking_lot::Mutex;

pub(crate) use self::inspector::Inspector;
pub(crate) use self::shadow::{fit_to_shadow, lend_shadow};
use crate::program::Origin;
use crate::{Error, Program, RawBuffer, Result};

/// Who answers for a kernel's accesses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Voucher {
    Checks,
    Caller,
}

/// What a program's checked launches share.
#[derive(Default)]
pub(crate) struct Checking {
    /// Every launch from source is checked at least this far.
    least_level: Mutex<Option<CheckLevel>>,
    is_trusted: AtomicBool,
    shadow: Mutex<Option<RawBuffer>>,
    printed: inspector::Printed,
}

impl Program {
    /// Overrides `OCLC_CHECK`: every later launch from source, unchecked ones included, is checked
    /// at this level at least.
    pub fn check(&self, level: Option<CheckLevel>) {
        *self.0.checking.least_level.lock() = level;
    }

    /// Makes each later launch of this program an unchecked one, so that code that calls the safe
    /// [`Queue::launch`](crate::Queue::launch) can run a `.spv` module, or run at full speed.
    ///
    /// # Safety
    ///
    /// Each of those launches must keep the promise of
    /// [`Command::launch_unchecked`](crate::Command::launch_unchecked).
    pub unsafe fn trust(&self) {
        self.0.checking.is_trusted.store(true, Ordering::Relaxed);
    }

    /// How far a launch is checked.
    pub(crate) fn check_level(&self, voucher: Voucher) -> Result<Option<CheckLevel>> {
        let checking = &self.0.checking;
        let is_vouched = voucher == Voucher::Caller || checking.is_trusted.load(Ordering::Relaxed);
        if matches!(self.0.origin, Origin::Module(_)) {
            return if is_vouched { Ok(None) } else { Err(Error::UncheckedModule) };
        }
        Ok((!is_vouched).then_some(CheckLevel::Accesses).max(*checking.least_level.lock()))
    }
}

#[cfg(feature = "compiler")]
pub(crate) fn level_from_environment() -> Result<Option<CheckLevel>> {
    const NAME: &str = "OCLC_CHECK";
    let value = std::env::var_os(NAME).unwrap_or_default().to_string_lossy().into_owned();
    match value.as_str() {
        "" | "0" => Ok(None),
        "1" => Ok(Some(CheckLevel::Accesses)),
        "2" => Ok(Some(CheckLevel::Races)),
        _ => Err(Error::Environment { name: NAME, value, expected: "`0`, `1` or `2`" }),
    }
}
