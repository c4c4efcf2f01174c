//! Runs every math function on the default device and compares it with a correctly rounded one.
//!
//! The binary needs no files and no cargo. It prints each function's worst error as a table.
//! `OCLC_MATH_SAMPLES` sets how many random operands follow the special ones.

mod device;
mod format;
mod functions;
mod judge;
mod operands;
mod reference;

use std::collections::BTreeMap;
use std::process::ExitCode;
use std::sync::{Arc, Mutex, MutexGuard};

use anyhow::{Context, Result};
use libtest_mimic::{Arguments, Trial};
use oclc_runtime::Device;

use crate::format::Format;
use crate::functions::Function;
use crate::operands::Operands;

const DEFAULT_SAMPLES: usize = 12_000;

/// What the tests share.
struct Suite {
    device: Device,
    /// One list for each [`Format`].
    operands: [Vec<Operands>; 3],
}

/// For each function and [`Format`], the worst error in ULP.
type WorstErrors = BTreeMap<&'static str, [Option<f64>; 3]>;

fn worst_errors() -> MutexGuard<'static, WorstErrors> {
    static ERRORS: Mutex<WorstErrors> = Mutex::new(BTreeMap::new());
    ERRORS.lock().expect("no test panics while it holds the lock")
}

fn main() -> Result<ExitCode> {
    let arguments = Arguments::from_args();
    let suite = Arc::new(Suite::new()?);
    let mut trials = Vec::new();
    for function in functions::functions() {
        for format in Format::ALL {
            let Some(limit) = function.limit(format) else { continue };
            let name = format!("{}::{}", format.name(), function.name);
            let supported = device::supports(&suite.device, format);
            let suite = Arc::clone(&suite);
            let trial = Trial::test(name, move || Ok(suite.check(&function, format, limit)?));
            trials.push(trial.with_ignored_flag(!supported));
        }
    }
    let conclusion = libtest_mimic::run(&arguments, trials);
    print_worst_errors(&suite.device);
    Ok(conclusion.exit_code())
}

impl Suite {
    fn new() -> Result<Suite> {
        let samples = match std::env::var("OCLC_MATH_SAMPLES") {
            Ok(text) => text.parse().context("OCLC_MATH_SAMPLES is not a count")?,
            Err(_) => DEFAULT_SAMPLES,
        };
        let device = Device::new()?;
        let operands = Format::ALL.map(|format| operands::operands(format, samples));
        Ok(Suite { device, operands })
    }

    fn check(&self, function: &Function, format: Format, limit: f64) -> Result<()> {
        let operands = &self.operands[format as usize];
        let results = device::evaluate(&self.device, function, format, operands)?;
        // OpenCL requires subnormal numbers only of doubles.
        let may_flush = format != Format::Double;
        let worst = judge::worst_error(function, limit, may_flush, operands, &results)?;
        worst_errors().entry(function.name).or_default()[format as usize] = Some(worst);
        Ok(())
    }
}

fn print_worst_errors(device: &Device) {
    let errors = worst_errors();
    if errors.is_empty() {
        return;
    }
    println!("Worst errors in ULP on {}, {}:", device.info().name, device.info().driver);
    println!("{:<18}{:>9}{:>9}{:>9}", "", "half", "float", "double");
    for (name, errors) in errors.iter() {
        let cells = errors.map(|error| error.map_or(String::new(), |error| format!("{error:.2}")));
        println!("{name:<18}{:>9}{:>9}{:>9}", cells[0], cells[1], cells[2]);
    }
}
