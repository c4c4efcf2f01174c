//! A short run of each random test, which is the same every time.

use std::fs;
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use libtest_mimic::{Arguments, Completion};
use oclc_fuzz::{Corpus, Family, Reader, Reference, Verdict, check, variants};
use oclc_tests::trial::trial;
use strum::IntoEnumIterator;

/// Enough for each variant to have its turn.
const SEEDS: u64 = 16;
const MUTANTS: u64 = 200;

fn main() -> ExitCode {
    let mut trials = Vec::new();
    for family in Family::iter() {
        trials.push(trial(format!("{family}_programs"), move || run_programs(family)));
    }
    trials.push(trial("a_wrong_result_is_a_fault".to_owned(), notice_wrong_result));
    for reader in Reader::iter() {
        trials.push(trial(format!("{reader}_reader"), move || run_reader(reader)));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn run_programs(family: Family) -> Result<Completion> {
    let programs: Vec<_> = (0..SEEDS).map(|seed| family.generate(seed)).collect();
    let mut passed = 0;
    for (seed, case) in (0..).zip(Reference::open()?.cases(&programs)?) {
        match verdict(&case, family, seed)? {
            Verdict::Passes => passed += 1,
            Verdict::NotRun => {}
            Verdict::Fails(fault) => bail!(
                "{fault}\nTo shrink it: make fuzz ARGS='--family {family} --seed {seed} --count 1'"
            ),
        }
    }
    ensure!(passed > SEEDS / 2, "only {passed} programs ran");
    Ok(Completion::Completed)
}

fn notice_wrong_result() -> Result<Completion> {
    let case = Reference::open()?.cases(&[Family::Language.generate(0)])?.concat();
    let changed = case.replace("= hash;", "= hash ^ 1;");
    match verdict(&changed, Family::Language, 0)? {
        Verdict::Fails(fault) if fault.message.contains("expected") => Ok(Completion::Completed),
        Verdict::Fails(fault) => bail!("another fault: {fault}"),
        Verdict::Passes | Verdict::NotRun => bail!("the change went unnoticed"),
    }
}

fn verdict(case: &str, family: Family, seed: u64) -> Result<Verdict> {
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, case)?;
    check(file.path(), &variants(family, seed), 1)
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
