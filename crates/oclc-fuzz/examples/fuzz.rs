//! Runs random programs on oclc, and shrinks those that show a fault.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::Parser;
use oclc_fuzz::{Family, Reference, check, shrink, variants, write_case};
use strum::IntoEnumIterator;

/// Compares oclc with PoCL on random programs.
#[derive(Parser)]
struct Arguments {
    /// The first seed.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The number of seeds. Each gives one program of each family.
    #[arg(long, default_value_t = 1000)]
    count: u64,
    /// Only this family: `language` or `grid`.
    #[arg(long)]
    family: Option<Family>,
    /// How many of the variants of a case each program runs in. Random schedules come on top.
    #[arg(long, default_value_t = 2)]
    variants: usize,
    /// Where programs are saved. One that fails or ends the process stays there.
    #[arg(long, default_value = "target/fuzz")]
    folder: PathBuf,
    /// Keeps the programs that pass too.
    #[arg(long)]
    keep: bool,
    /// The time for shrinking each program that fails.
    #[arg(long, default_value_t = 120)]
    shrink_seconds: u64,
}

fn main() -> Result<ExitCode> {
    let arguments = Arguments::parse();
    fs::create_dir_all(&arguments.folder)?;
    let reference = Reference::open()?;
    let families = arguments.family.map_or(Family::iter().collect(), |family| vec![family]);

    let (mut programs, mut faults) = (0, 0);
    for seed in arguments.seed..arguments.seed.saturating_add(arguments.count) {
        for &family in &families {
            let passes = try_program(&arguments, &reference, family, seed);
            faults += u64::from(!passes.with_context(|| format!("{family} {seed}"))?);
            programs += 1;
        }
    }
    println!("{programs} programs, {faults} with a fault");
    Ok(if faults == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Returns whether the program passes.
fn try_program(
    arguments: &Arguments,
    reference: &Reference,
    family: Family,
    seed: u64,
) -> Result<bool> {
    let program = family.generate(seed);
    let path = arguments.folder.join(format!("{family}_{seed}.cl"));
    // The source comes first, so that it is there if the reference fails.
    fs::write(&path, program.source())?;
    write_case(reference, &program, &path)?;
    let Some(fault) = check(&path, &variants(family, seed, arguments.variants))? else {
        if !arguments.keep {
            fs::remove_file(path)?;
        }
        return Ok(true);
    };

    println!("{}: {fault}", path.display());
    if arguments.shrink_seconds > 0 {
        let small = path.with_file_name(format!("{family}_{seed}_small.cl"));
        let deadline = Instant::now() + Duration::from_secs(arguments.shrink_seconds);
        shrink(reference, &program, &fault, &small, deadline)?;
        println!("shrunk to {}", small.display());
    }
    Ok(false)
}
