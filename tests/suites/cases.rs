//! Runs the files in `tests/cases`.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail};
use libtest_mimic::{Arguments, Completion};
use oclc_interface::{CheckLevel, Target};
use oclc_tests::case::Case;
use oclc_tests::compile_cases::{check_rejected, check_spirv};
use oclc_tests::exceptions::Exceptions;
use oclc_tests::fault_cases;
use oclc_tests::run_cases::{self, Variant, unmet_requirement};
use oclc_tests::setup::{cases_folder, programs};
use oclc_tests::trial::{test_name, trial};

fn main() -> Result<ExitCode> {
    let arguments = Arguments::from_args();
    let root = cases_folder()?;
    let mut trials = Vec::new();

    for (folder, check) in [("reject", check_rejected as fn(&_) -> _), ("spirv", check_spirv)] {
        for path in programs(&root.join(folder))? {
            let name = test_name(root, &path);
            trials.push(trial(name, move || check(&path).map(|()| Completion::Completed)));
        }
    }
    for path in programs(&root.join("run"))? {
        let checked = [CheckLevel::Accesses, CheckLevel::Races].map(Variant::Checked);
        for variant in Variant::ALL.into_iter().chain(checked) {
            let (name, path) = (test_name(root, &path), path.clone());
            trials.push(trial(format!("{name}::{variant}"), move || run(&path, variant)));
        }
    }
    for path in programs(&root.join("fault"))? {
        for variant in fault_cases::variants() {
            let (name, path) = (test_name(root, &path), path.clone());
            let check = move || fault_cases::run(&path, variant);
            trials.push(trial(format!("{name}::{variant}"), check));
        }
    }
    Ok(libtest_mimic::run(&arguments, trials).exit_code())
}

/// Only a device that lacks something may make one of our own cases be ignored.
fn run(path: &Path, variant: Variant) -> Result<Completion> {
    let case = Case::read(path)?;
    if let Some(reason) = unmet_requirement(&case.requirements, &Target::default(), "") {
        bail!("the case would never run, because it {reason}");
    }
    if case.printed_lines.is_empty()
        && case.launches()?.iter().all(|launch| launch.outputs.is_empty())
    {
        bail!("the case has no `arg_out`, so it checks nothing");
    }
    run_cases::run(&case, variant, &Exceptions::default())
}
