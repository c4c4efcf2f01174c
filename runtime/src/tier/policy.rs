//! How far kernels from source are specialised.

use oclc_interface::Schedule;

use crate::{Error, Result};

/// When a kernel is compiled for the sizes and integer arguments of its launches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Specialize {
    Never,
    /// Where it costs no further wait, or device timestamps show that it pays.
    #[default]
    WhenItPays,
    /// For tests: at every launch, waiting for the compiler. Launches take turns with all the
    /// schedules that the compiler proposes, from one that depends on the kernel and the seed.
    Always {
        seed: u64,
    },
    /// The same, with one schedule.
    AlwaysWith(Schedule),
}

impl Specialize {
    pub(crate) fn from_environment() -> Result<Specialize> {
        const NAME: &str = "OCLC_SPECIALIZE";
        let value = std::env::var_os(NAME).unwrap_or_default().to_string_lossy().into_owned();
        let seed = value.strip_prefix("force:").and_then(|seed| seed.parse().ok());
        match (value.as_str(), seed) {
            ("0", _) => Ok(Specialize::Never),
            ("" | "1", _) => Ok(Specialize::WhenItPays),
            ("force", _) => Ok(Specialize::Always { seed: 0 }),
            (_, Some(seed)) => Ok(Specialize::Always { seed }),
            _ => {
                let expected = "`0`, `1`, `force` or `force:SEED`";
                Err(Error::Environment { name: NAME, value, expected })
            }
        }
    }
}
