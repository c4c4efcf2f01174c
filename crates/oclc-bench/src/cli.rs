//! The command line of the programs that time workloads.

use std::path::PathBuf;
use std::time::Duration;
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use clap::Parser;

use crate::backend::Candidate;
use crate::catalog::{ENTRIES, Entry, Kind};
use crate::measure::Effort;
use crate::summary::{Heading, Summary};
use crate::supervisor::supervise;
use crate::worker::{self, Job, Plan, Row};

/// A short program and a long one, for the time from source to result in a fresh process.
const COLD_WORKLOADS: [&str; 2] = ["gemm", "fft"];
/// Small enough for the kernels themselves to take no time.
const COLD_SCALE: f64 = 1e-5;

/// Times workloads on several implementations of OpenCL C, and checks the results
#[derive(Parser)]
struct Options {
    /// Runs only the workloads with these names or kinds: plain, tuned, samples, overhead, cold
    workloads: Vec<String>,
    /// Multiplies the amount of work; 1 suits a large GPU, and 0.02 a CPU
    #[arg(long, default_value_t = 1.0)]
    scale: f64,
    /// Runs only the back ends whose names contain one of these; the first is the baseline
    #[arg(long = "backend", value_name = "NAME")]
    backends: Vec<String>,
    /// Takes a workload's kernels from NAME.cl in this folder, where that file exists
    #[arg(long, value_name = "FOLDER")]
    kernels: Option<PathBuf>,
    /// Writes all figures and whole error messages to this file
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    #[command(flatten)]
    effort: Effort,
    /// Gives up on a measurement after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 30)]
    timeout: u64,
    #[arg(long, hide = true)]
    worker: bool,
}

/// Runs the benchmark on the back ends that `find` returns, in the same order in every process.
pub fn main(find: impl Fn() -> Vec<Result<Candidate>>) -> Result<()> {
    let options = Options::parse();
    if options.worker {
        let plan = serde_json::from_reader(io::stdin())?;
        return worker::work(&find().into_iter().flatten().collect::<Vec<_>>(), plan);
    }
    ensure!(options.scale > 0.0, "the scale must be positive");
    ensure!(options.kernels.as_ref().is_none_or(|path| path.is_dir()), "no such kernel folder");
    let entries = select_workloads(&options.workloads)?;

    let usable =
        |found: Result<_>| found.inspect_err(|error| eprintln!("skipping: {error:#}")).ok();
    let candidates: Vec<Candidate> = find().into_iter().filter_map(usable).collect();
    let plan = Plan {
        backends: select_backends(&candidates, &options.backends)?,
        jobs: entries.iter().map(|entry| job(entry.name)).collect(),
        scale: options.scale,
        effort: options.effort,
        kernels: options.kernels,
        wake: true,
    };
    let headings = plan.backends.iter().map(|&index| Heading::of(&candidates[index]));
    let mut summary = Summary::new(headings.collect(), options.scale);

    let patience = Duration::from_secs(options.timeout);
    let mut status = supervise(plan.clone(), patience, |row| summary.add(row));
    if options.workloads.is_empty() || options.workloads.iter().any(|name| name == "cold") {
        status = status.and_then(|()| {
            COLD_WORKLOADS.iter().try_for_each(|name| {
                run_cold(name, &plan, patience).map(|row| summary.add_cold(row))
            })
        });
    }
    summary.print_conclusions();
    if let Some(path) = &options.json {
        fs::write(path, serde_json::to_string_pretty(&summary)?)
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    status?;
    ensure!(summary.failures() == 0, "{} runs failed", summary.failures());
    Ok(())
}

fn job(workload: &str) -> Job {
    Job { workload: workload.to_owned(), crashes: Default::default() }
}

/// Runs a workload as the first thing that a process builds, once for each back end.
fn run_cold(name: &str, plan: &Plan, patience: Duration) -> Result<Row> {
    let mut outcomes = Vec::new();
    for &backend in &plan.backends {
        let plan = Plan {
            backends: vec![backend],
            jobs: [job(name)].into(),
            scale: COLD_SCALE,
            effort: Effort::LEAST,
            kernels: plan.kernels.clone(),
            wake: false,
        };
        supervise(plan, patience, |row| outcomes.extend(row.outcomes))?;
    }
    Ok(Row { workload: name.to_owned(), cost: Default::default(), outcomes })
}

/// The ceilings are always among them.
fn select_workloads(filters: &[String]) -> Result<Vec<&'static Entry>> {
    for filter in filters {
        let known = filter == "cold" || ENTRIES.iter().any(|entry| entry.answers_to(filter));
        ensure!(known, "there is no workload or kind called {filter}");
    }
    let wanted = |entry: &&Entry| {
        filters.is_empty()
            || entry.kind == Kind::Ceiling
            || filters.iter().any(|filter| entry.answers_to(filter))
    };
    Ok(ENTRIES.iter().filter(wanted).collect())
}

/// The indices of the candidates that match, in the order of the filters. No filter keeps all, with
/// oclc after the others so that it is not the baseline.
fn select_backends(candidates: &[Candidate], filters: &[String]) -> Result<Vec<usize>> {
    ensure!(!candidates.is_empty(), "there is no back end");
    let all = 0..candidates.len();
    let matches = |index: usize, filter: &str| {
        candidates[index].name.to_lowercase().contains(&filter.to_lowercase())
    };
    let mut chosen = Vec::new();
    if filters.is_empty() {
        chosen.extend(all.clone());
        chosen.sort_by_key(|&index| matches(index, "oclc"));
    }
    for filter in filters {
        let before = chosen.len();
        chosen.extend(all.clone().filter(|&index| matches(index, filter)));
        ensure!(chosen.len() > before, "no back end has {filter} in its name");
    }
    Ok(chosen)
}
