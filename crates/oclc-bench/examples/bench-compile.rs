//! Times whole compiler processes: oclc beside clang, which stands in for the LLVM-based compilers.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use oclc_bench::report::{Table, median};

#[derive(Parser)]
struct Options {
    /// OpenCL C files to compile
    #[arg(required = true)]
    files: Vec<PathBuf>,
    #[arg(long, default_value = "target/release/oclc")]
    oclc: PathBuf,
    #[arg(long, default_value = "clang-15")]
    clang: PathBuf,
    /// Timed runs of each compiler on each file
    #[arg(long, default_value_t = 21, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let folder = tempfile::tempdir()?;
    let mut table = Table::new([&options.clang, &options.oclc].map(|path| path.to_string_lossy()));

    for file in &options.files {
        let mut clang = compile(&options.clang, file, &folder.path().join("out.bc"));
        clang.args(["-c", "-O2", "-emit-llvm", "-target", "spir64"]);
        let mut oclc = compile(&options.oclc, file, &folder.path().join("out.spv"));

        // The first runs fill the page cache. Taking turns shares out any other load.
        time(&mut clang)?;
        time(&mut oclc)?;
        let turns = (0..options.runs).map(|_| Ok((time(&mut clang)?, time(&mut oclc)?)));
        let (clang_times, oclc_times) = turns.collect::<Result<_>>()?;

        let name = file.file_name().unwrap_or_default().to_string_lossy();
        table.push(&name, [Some(median(clang_times)), Some(median(oclc_times))]);
    }
    table.print(&format!("Whole-process compile time, median of {} runs", options.runs));
    Ok(())
}

fn compile(compiler: &Path, input: &Path, output: &Path) -> Command {
    let mut command = Command::new(compiler);
    command.arg(input).arg("-o").arg(output);
    command
}

fn time(command: &mut Command) -> Result<Duration> {
    let start = Instant::now();
    let status = command.status().with_context(|| format!("cannot start {command:?}"))?;
    let elapsed = start.elapsed();
    ensure!(status.success(), "{command:?} ended with {status}");
    Ok(elapsed)
}
