//! Measures whole compiler processes: oclc beside clang, which stands in for the LLVM-based
//! compilers, and oclc beside itself on ten times the source.

use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};
use std::{fs, io};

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
    /// The repeated parts in the smaller of each pair of generated programs
    #[arg(long, default_value_t = 100)]
    parts: usize,
}

/// Makes a program with so many parts.
type Generate = fn(usize) -> String;

/// The ways in which a program grows.
const SHAPES: [(&str, Generate); 4] =
    [("kernels", kernels), ("statements", statements), ("loops", loops), ("calls", calls)];
const GROWTH_RUNS: u32 = 3;

fn main() -> Result<()> {
    let options = Options::parse();
    let folder = tempfile::tempdir()?;
    compare_with_clang(&options, folder.path())?;
    measure_growth(&options, folder.path())
}

fn compare_with_clang(options: &Options, folder: &Path) -> Result<()> {
    let mut table = Table::new([&options.clang, &options.oclc].map(|path| path.to_string_lossy()));
    let mut peaks = Vec::new();
    for file in &options.files {
        let mut clang = compile(&options.clang, file, &folder.join("out.bc"));
        clang.args(["-c", "-O2", "-emit-llvm", "-target", "spir64"]);
        let oclc = compile(&options.oclc, file, &folder.join("out.spv"));
        let usages = take_turns([clang, oclc], options.runs)?;

        let name = file.file_name().unwrap_or_default().to_string_lossy();
        table.push(&name, usages.map(|usage| Some(usage.time)));
        peaks.push((name, usages.map(|usage| usage.peak_megabytes)));
    }
    table.print(&format!("Whole-process compile time, median of {} runs", options.runs));

    println!("\n{:16}{:>12}{:>12}", "Peak memory", "clang", "oclc");
    for (name, [clang, oclc]) in peaks {
        println!("{name:16}{clang:9.1} MB{oclc:9.1} MB");
    }
    Ok(())
}

fn measure_growth(options: &Options, folder: &Path) -> Result<()> {
    let sizes = [options.parts, 10 * options.parts];
    println!("\noclc on programs of {} and of {} parts", sizes[0], sizes[1]);
    for (name, generate) in SHAPES {
        let file = |parts| folder.join(format!("{name}-{parts}.cl"));
        for parts in sizes {
            fs::write(file(parts), generate(parts))?;
        }
        let commands =
            sizes.map(|parts| compile(&options.oclc, &file(parts), &folder.join("out.spv")));
        let usages = take_turns(commands, GROWTH_RUNS)?;

        let growth = |[small, large]: [f64; 2], unit: &str| {
            format!("{small:9.1} {unit}{large:9.1} {unit}{:7.1}x", large / small)
        };
        let time = growth(usages.map(|usage| usage.time.as_secs_f64() * 1e3), "ms");
        println!("{name:16}{time}{}", growth(usages.map(|usage| usage.peak_megabytes), "MB"));
    }
    Ok(())
}

fn kernels(parts: usize) -> String {
    (0..parts).map(|part| kernel(&format!("k{part}"), &a_loop(part))).collect()
}

fn statements(parts: usize) -> String {
    let statement =
        |part| format!("x = x * in[i + {part}] + {part}.5f; out[i * n + {part}] = x;\n");
    kernel("k", &(0..parts).map(statement).collect::<String>())
}

fn loops(parts: usize) -> String {
    kernel("k", &(0..parts).map(a_loop).collect::<String>())
}

fn calls(parts: usize) -> String {
    let function = |part| {
        let body = a_loop(part);
        format!(
            "float f{part}(global const float *in, int i, int n, float x) {{ {body} return x; }}\n"
        )
    };
    let body: String = (0..parts).map(|part| format!("x = f{part}(in, i, n, x);\n")).collect();
    (0..parts).map(function).chain([kernel("k", &body)]).collect()
}

fn a_loop(part: usize) -> String {
    format!("for (int j = 0; j < n; j++) if (in[i + j] > {part}) x += in[j]; else x *= 0.5f;\n")
}

fn kernel(name: &str, body: &str) -> String {
    format!(
        "kernel void {name}(global const float *in, global float *out, int n) {{\n\
         int i = get_global_id(0); float x = in[i];\n{body}out[i] = x; }}\n"
    )
}

fn compile(compiler: &Path, input: &Path, output: &Path) -> Command {
    let mut command = Command::new(compiler);
    command.arg(input).arg("-o").arg(output);
    command
}

#[derive(Clone, Copy)]
struct Usage {
    time: Duration,
    /// Resident memory.
    peak_megabytes: f64,
}

/// Each command's median time and largest peak. Taking turns shares out any other load.
fn take_turns(mut commands: [Command; 2], runs: u32) -> Result<[Usage; 2]> {
    let mut turn = || Ok([run(&mut commands[0])?, run(&mut commands[1])?]);
    // The first turn fills the page cache.
    let turns: Vec<[Usage; 2]> = (0..=runs).map(|_| turn()).collect::<Result<_>>()?;
    Ok([0, 1].map(|side| {
        let usages = || turns[1..].iter().map(|turn| turn[side]);
        Usage {
            time: median(usages().map(|usage| usage.time).collect()),
            peak_megabytes: usages().map(|usage| usage.peak_megabytes).fold(0.0, f64::max),
        }
    }))
}

fn run(command: &mut Command) -> Result<Usage> {
    let start = Instant::now();
    let child = command.spawn().with_context(|| format!("cannot start {command:?}"))?;
    let mut status = 0;
    // SAFETY: The struct holds only numbers.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: Both pointers are to live variables, and nothing else waits for the child.
    let waited = unsafe { libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage) };
    let time = start.elapsed();
    ensure!(waited > 0, io::Error::last_os_error());
    let status = ExitStatus::from_raw(status);
    ensure!(status.success(), "{command:?} ended with {status}");
    Ok(Usage { time, peak_megabytes: usage.ru_maxrss as f64 * 1024.0 / 1e6 })
}
