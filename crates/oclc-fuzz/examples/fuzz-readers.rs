//! Feeds damaged inputs to oclc's readers, and saves those that show a fault.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::Parser;
use oclc_fuzz::{Corpus, Reader};
use strum::IntoEnumIterator;

/// Looks for panics, hangs and stack overflows in the code that reads users' input.
#[derive(Parser)]
struct Arguments {
    /// The first seed.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How long each reader is fed.
    #[arg(long, default_value_t = 60)]
    seconds: u64,
    /// Only this reader: `preprocessor`, `source`, `options`, `module` or `binary`.
    #[arg(long)]
    reader: Option<Reader>,
    /// Where inputs are saved. One that shows a fault or ends the process stays there.
    #[arg(long, default_value = "target/fuzz")]
    folder: PathBuf,
}

fn main() -> Result<ExitCode> {
    let Arguments { seed: first, seconds, reader, folder } = Arguments::parse();
    fs::create_dir_all(&folder)?;
    let mut exit_code = ExitCode::SUCCESS;
    for reader in reader.map_or(Reader::iter().collect(), |reader| vec![reader]) {
        let corpus = Corpus::load(reader)?;
        let end = Instant::now() + Duration::from_secs(seconds);
        let (mut count, mut accepted) = (0, 0);
        for seed in (first..).take_while(|_| Instant::now() < end) {
            count += 1;
            let (input, path) = (corpus.mutant(seed), folder.join(format!("{reader}_{seed}")));
            fs::write(&path, &input)?;
            match corpus.read(input) {
                Ok(is_accepted) => {
                    accepted += u64::from(is_accepted);
                    fs::remove_file(path)?;
                }
                Err(fault) => {
                    println!("{}: {fault}", path.display());
                    exit_code = ExitCode::FAILURE;
                }
            }
        }
        println!("{reader}: {count} inputs, {accepted} accepted");
    }
    Ok(exit_code)
}
