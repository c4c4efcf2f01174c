//! Feeds damaged inputs to oclc's readers, and saves those that show a fault.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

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
    /// The processor time that each reader gets.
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
        let end = processor_time() + Duration::from_secs(seconds);
        let (mut count, mut accepted) = (0, 0);
        for seed in (first..).take_while(|_| processor_time() < end) {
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

/// What all threads of this process have used, so that a busy machine does not shorten the test.
fn processor_time() -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: The pointer is to a live variable.
    let status = unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) };
    assert_eq!(status, 0, "the system has a clock of processor time");
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}
