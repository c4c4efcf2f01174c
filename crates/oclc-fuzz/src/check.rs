//! Runs a program on oclc, through the harness of `tests/cases/run`.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use anyhow::{Result, anyhow};
use libtest_mimic::Completion;
use oclc_interface::Schedule;
use oclc_tests::case::Case;
use oclc_tests::exceptions::Exceptions;
use oclc_tests::run_cases::{self, Variant};

use crate::Family;
use crate::dice::Dice;

pub enum Verdict {
    Passes,
    Fails(Fault),
    /// The program needs what the device lacks.
    NotRun,
}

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

/// The harness's variants, and as many random schedules as suit the family. Consecutive seeds take
/// turns with which comes first.
pub fn variants(family: Family, seed: u64) -> Vec<Variant> {
    let schedules = match family {
        Family::Language => 2,
        Family::Grid => 6,
    };
    let dice = Dice::new(!seed);
    let mut variants = Variant::ALL.to_vec();
    variants.extend((0..schedules).map(|_| Variant::Scheduled(schedule(&dice))));
    let first = seed % variants.len() as u64;
    variants.rotate_left(first as usize);
    variants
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

/// Runs a saved case in the first `count` of the variants that apply to it and to the device.
pub fn check(path: &Path, variants: &[Variant], count: usize) -> Result<Verdict> {
    let case = Case::read(path)?;
    let mut passed = 0;
    for &variant in variants {
        if passed == count {
            break;
        }
        match without_panic(|| run_cases::run(&case, variant, &Exceptions::default())) {
            Ok(Completion::Completed) => passed += 1,
            Ok(Completion::Ignored { .. }) => {}
            Err(error) => {
                return Ok(Verdict::Fails(Fault { variant, message: format!("{error:#}") }));
            }
        }
    }
    Ok(if passed > 0 { Verdict::Passes } else { Verdict::NotRun })
}

/// Turns a panic into an error.
pub(crate) fn without_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        Err(anyhow!("panic: {}", text.or(payload.downcast_ref().copied()).unwrap_or_default()))
    })
}
