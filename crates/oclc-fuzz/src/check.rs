//! Runs a program on oclc, through the harness of `tests/cases/run`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::{fmt, fs};

use anyhow::{Result, anyhow, bail};
use libtest_mimic::Completion;
use oclc_interface::Schedule;
use oclc_tests::case::Case;
use oclc_tests::exceptions::Exceptions;
use oclc_tests::run_cases::{self, Variant};

use crate::dice::Dice;
use crate::{Family, Program, Reference};

/// A wrong result, an error, an invalid module or a panic.
pub struct Fault {
    pub variant: Variant,
    pub message: String,
}

impl Fault {
    /// Whether the messages start alike, apart from their numbers.
    pub(crate) fn resembles(&self, other: &Fault) -> bool {
        let gist = |fault: &Fault| {
            fault.message.lines().next().unwrap_or_default().replace(char::is_numeric, "")
        };
        gist(self) == gist(other)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.variant, self.message)
    }
}

/// `count` of the harness's variants, so that consecutive seeds go through them all, and as many
/// random schedules as suit the family. A larger count only adds variants.
pub fn variants(family: Family, seed: u64, count: usize) -> Vec<Variant> {
    let first = (seed % Variant::ALL.len() as u64) as usize;
    let fixed = Variant::ALL.into_iter().cycle().skip(first).take(count.min(Variant::ALL.len()));
    let schedules = match family {
        Family::Language => count / 2,
        Family::Grid => count,
    };
    let dice = Dice::new(!seed);
    fixed.chain((0..schedules).map(|_| Variant::Scheduled(schedule(&dice)))).collect()
}

/// Its group is within the limits of every device.
fn schedule(dice: &Dice) -> Schedule {
    let items = [&[1, 2, 2, 3, 4, 4, 8][..], &[1, 1, 2, 2, 4], &[1, 1, 2]];
    let group = [&[1, 2, 4, 5, 8, 16][..], &[1, 2, 3, 4], &[1, 2]];
    Schedule {
        items: items.map(|choices| dice.pick(choices)),
        group: group.map(|choices| dice.pick(choices)),
        lane_dimension: dice.pick(&[0, 0, 0, 1, 2]),
        strided: dice.one_in(4),
        unroll: dice.pick(&[1, 2, 4, 8]),
    }
}

/// Saves the program as a case that expects the reference's results.
pub fn write_case(reference: &Reference, program: &Program, path: &Path) -> Result<()> {
    Ok(fs::write(path, program.case(&reference.run(program)?))?)
}

/// The first fault that a saved case shows in one of the variants.
pub fn check(path: &Path, variants: &[Variant]) -> Result<Option<Fault>> {
    let case = Case::read(path)?;
    Ok(variants.iter().find_map(|&variant| {
        let error = without_panic(|| run(&case, variant)).err()?;
        Some(Fault { variant, message: format!("{error:#}") })
    }))
}

fn run(case: &Case, variant: Variant) -> Result<()> {
    match run_cases::run(case, variant, &Exceptions::default())? {
        Completion::Completed => Ok(()),
        Completion::Ignored { reason } => bail!("did not run: {}", reason.unwrap_or_default()),
    }
}

/// Turns a panic into an error.
pub(crate) fn without_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        Err(anyhow!("panic: {}", text.or(payload.downcast_ref().copied()).unwrap_or_default()))
    })
}
