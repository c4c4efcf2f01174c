//! A short run of each random test, which is the same every time.

use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use libtest_mimic::{Arguments, Completion};
use oclc_fuzz::{Corpus, Family, Reader, Reference, check, variants, write_case};
use oclc_tests::trial::trial;
use strum::IntoEnumIterator;

const SEEDS: u64 = 6;
const MUTANTS: u64 = 200;

fn main() -> ExitCode {
    let mut trials = Vec::new();
    for family in Family::iter() {
        for seed in 0..SEEDS {
            trials.push(trial(format!("{family}_{seed}"), move || run_program(family, seed)));
        }
    }
    for reader in Reader::iter() {
        trials.push(trial(format!("{reader}_reader"), move || run_reader(reader)));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn run_program(family: Family, seed: u64) -> Result<Completion> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("program.cl");
    write_case(&Reference::open()?, &family.generate(seed), &path)?;
    if let Some(fault) = check(&path, &variants(family, seed, 1))? {
        bail!("{fault}\nTo shrink it: make fuzz ARGS='--family {family} --seed {seed} --count 1'");
    }
    Ok(Completion::Completed)
}

fn run_reader(reader: Reader) -> Result<Completion> {
    let corpus = Corpus::load(reader)?;
    let mut accepted = 0;
    for seed in 0..MUTANTS {
        let verdict = corpus.read(corpus.mutant(seed)).with_context(|| format!("seed {seed}"))?;
        accepted += u64::from(verdict);
    }
    // Otherwise the damage is too slight or too heavy to test much.
    ensure!(0 < accepted && accepted < MUTANTS, "{accepted} of {MUTANTS} inputs were accepted");
    Ok(Completion::Completed)
}
