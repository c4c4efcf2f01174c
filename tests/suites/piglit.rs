//! Runs piglit's OpenCL programs from where its package puts them.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use oclc_tests::case::Case;
use oclc_tests::exceptions::Exceptions;
use oclc_tests::run_cases::{self, Variant};
use oclc_tests::setup::{piglit_folder, programs};
use oclc_tests::trial::{test_name, trial};

#[derive(Parser)]
struct Options {
    /// A folder or file of programs, absolute or within piglit's folder
    #[arg(long = "suite", value_name = "PATH", default_value = "tests/cl/program")]
    suites: Vec<PathBuf>,
    #[command(flatten)]
    test: libtest_mimic::Arguments,
}

fn main() -> Result<ExitCode> {
    let options = Options::parse();
    let mut trials = Vec::new();
    for suite in options.suites {
        let suite = if suite.is_absolute() { suite } else { piglit_folder()?.join(suite) };
        let root = suite.parent().unwrap_or(Path::new(""));
        for path in programs(&suite)? {
            for variant in Variant::ALL {
                let (name, path) = (test_name(root, &path), path.clone());
                trials.push(trial(format!("{name}::{variant}"), move || {
                    run_cases::run(&Case::read(&path)?, variant, &Exceptions::of(&path)?)
                }));
            }
        }
    }
    Ok(libtest_mimic::run(&options.test, trials).exit_code())
}
