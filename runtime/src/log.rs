//! Notes on standard error, for those who set `OCLC_LOG`.

use std::fmt::Arguments;
use std::io::Write;
use std::sync::LazyLock;

static ENABLED: LazyLock<bool> = LazyLock::new(|| is_switched_on("OCLC_LOG"));

/// Whether an environment variable is set to anything but nothing or `0`.
pub(crate) fn is_switched_on(name: &str) -> bool {
    std::env::var_os(name).is_some_and(|value| !value.is_empty() && value != "0")
}

/// Writes a line to standard error, if `OCLC_LOG` asks for that.
pub fn write(message: Arguments) {
    if *ENABLED {
        // A closed standard error is no reason to fail the host program.
        let _ = writeln!(std::io::stderr(), "oclc: {message}");
    }
}

macro_rules! log {
    ($($format:tt)*) => { $crate::log::write(format_args!($($format)*)) };
}
pub(crate) use log;
