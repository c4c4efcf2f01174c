//! Turns a check of one file into a test.

use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{process, thread};

use anyhow::Result;
use libtest_mimic::{Completion, Trial};

/// A kernel that never ends cannot be stopped, so after this long the whole run ends.
const HANG: Duration = Duration::from_secs(300);

/// The path from `root`, without its extension.
pub fn test_name(root: &Path, file: &Path) -> String {
    file.strip_prefix(root).unwrap_or(file).with_extension("").display().to_string()
}

pub fn trial(name: String, check: impl FnOnce() -> Result<Completion> + Send + 'static) -> Trial {
    Trial::ignorable_test(name.clone(), move || {
        let (_running, finished) = mpsc::channel::<()>();
        thread::spawn(move || {
            if finished.recv_timeout(HANG) == Err(RecvTimeoutError::Timeout) {
                eprintln!("\n{name} hangs");
                process::exit(1);
            }
        });
        check().map_err(|error| format!("{error:#}").into())
    })
}
