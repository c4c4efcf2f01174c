//! Runs random programs on oclc, and shrinks those that show a fault.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::Parser;
use oclc_fuzz::{Family, Reference, Verdict, check, shrink, variants};
use rayon::prelude::*;
use strum::IntoEnumIterator;

/// So many programs share one start of the reference's compiler.
const BATCH: usize = 32;

/// Compares oclc with clang on random programs.
#[derive(Parser)]
struct Arguments {
    /// The first seed.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The number of seeds. Each gives one program of each family.
    #[arg(long, default_value_t = 10_000)]
    count: u32,
    /// Only this family: `language` or `grid`.
    #[arg(long)]
    family: Option<Family>,
    /// How many variants each program runs in.
    #[arg(long, default_value_t = 1)]
    variants: usize,
    /// How many programs run at once [default: one for each core]
    #[arg(long)]
    jobs: Option<usize>,
    /// Where programs are saved. One that fails or ends the process stays there.
    #[arg(long, default_value = "target/fuzz")]
    folder: PathBuf,
    /// Keeps the programs that pass too.
    #[arg(long)]
    keep: bool,
    /// Runs the programs that were kept in the folder, which needs no clang.
    #[arg(long, conflicts_with_all = ["keep", "shrink_seconds"])]
    saved: bool,
    /// The time for shrinking each program that fails.
    #[arg(long, default_value_t = 60)]
    shrink_seconds: u64,
}

/// What names a program.
type Name = (Family, u64);

fn main() -> Result<ExitCode> {
    let arguments = Arguments::parse();
    rayon::ThreadPoolBuilder::new().num_threads(arguments.jobs.unwrap_or(0)).build_global()?;
    let families = arguments.family.map_or(Family::iter().collect(), |family| vec![family]);
    let seeds = arguments.seed..arguments.seed.saturating_add(arguments.count.into());
    let names: Vec<Name> =
        seeds.flat_map(|seed| families.iter().map(move |&family| (family, seed))).collect();

    let verdicts = if arguments.saved {
        names.par_iter().map(|&name| arguments.run_saved(name)).collect::<Result<Vec<_>>>()?
    } else {
        fs::create_dir_all(&arguments.folder)?;
        let reference = Reference::open()?;
        let batches = names.par_chunks(BATCH).map(|names| arguments.run_new(&reference, names));
        batches.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect()
    };
    let passed = verdicts.iter().filter(|verdict| matches!(verdict, Verdict::Passes)).count();
    let failed = verdicts.iter().filter(|verdict| matches!(verdict, Verdict::Fails(_))).count();
    println!("{passed} programs pass, {failed} fail, {} not run", names.len() - passed - failed);
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Arguments {
    fn path(&self, (family, seed): Name, suffix: &str) -> PathBuf {
        self.folder.join(format!("{family}_{seed}{suffix}.cl"))
    }

    fn run_saved(&self, name @ (family, seed): Name) -> Result<Verdict> {
        let path = self.path(name, "");
        let verdict = check(&path, &variants(family, seed), self.variants)?;
        if let Verdict::Fails(fault) = &verdict {
            println!("{}: {fault}", path.display());
        }
        Ok(verdict)
    }

    fn run_new(&self, reference: &Reference, names: &[Name]) -> Result<Vec<Verdict>> {
        let programs: Vec<_> = names.iter().map(|&(family, seed)| family.generate(seed)).collect();
        let cases = reference.cases(&programs).with_context(|| format!("one of {names:?}"))?;
        let mut verdicts = Vec::new();
        for ((&name, program), case) in names.iter().zip(&programs).zip(cases) {
            let path = self.path(name, "");
            fs::write(&path, case)?;
            let verdict = self.run_saved(name)?;
            match &verdict {
                Verdict::Fails(fault) if self.shrink_seconds > 0 => {
                    let small = self.path(name, "_small");
                    let deadline = Instant::now() + Duration::from_secs(self.shrink_seconds);
                    shrink(reference, program, fault, &small, deadline)?;
                    println!("shrunk to {}", small.display());
                }
                Verdict::Passes | Verdict::NotRun if !self.keep => fs::remove_file(path)?,
                _ => {}
            }
            verdicts.push(verdict);
        }
        Ok(verdicts)
    }
}
