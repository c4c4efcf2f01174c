//! The process that runs workloads. It takes a [`Plan`] on standard input and answers with one
//! [`Message`] on each line of standard output.

use std::collections::{BTreeMap, VecDeque};
use std::path::PathBuf;
use std::{fs, thread};

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};

use crate::backend::{Backend, Candidate};
use crate::catalog::{self, Entry};
use crate::measure::{Effort, Timing, measure};
use crate::workload::{Cost, Results, Workload};

#[derive(Clone, Serialize, Deserialize)]
pub struct Plan {
    /// Indices of candidates, one for each column of the report.
    pub backends: Vec<usize>,
    pub jobs: VecDeque<Job>,
    pub scale: f64,
    pub effort: Effort,
    /// A folder of sources that replace those of the catalog.
    pub kernels: Option<PathBuf>,
    /// Whether a back end builds a trivial kernel first, so that no workload pays for starting its
    /// compiler.
    pub wake: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Job {
    pub workload: String,
    /// The columns in which this workload has already ended a worker, and how.
    pub crashes: BTreeMap<usize, String>,
}

#[derive(Serialize, Deserialize)]
pub enum Message {
    Started { column: usize },
    Finished(Row),
}

/// One workload on all back ends.
#[derive(Serialize, Deserialize)]
pub struct Row {
    pub workload: String,
    pub cost: Cost,
    pub outcomes: Vec<Outcome>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Timed(Timing),
    Skipped(String),
    Failed(String),
}

/// Works through the plan, but stops early if a failure leaves a back end unusable.
pub fn work(candidates: &[Candidate], mut plan: Plan) -> Result<()> {
    let column = |&index: &usize| Column { candidate: &candidates[index], backend: None };
    let mut columns: Vec<Column> = plan.backends.iter().map(column).collect();
    let jobs = Vec::from(std::mem::take(&mut plan.jobs));

    // Inputs are made on all cores, but never while something is being timed.
    for jobs in jobs.chunks(thread::available_parallelism()?.get()) {
        for (job, workload) in jobs.iter().zip(describe_all(jobs, &plan)) {
            let (cost, outcomes) = match workload {
                Ok(workload) => (workload.cost, run_job(&mut columns, job, &workload, &plan)?),
                Err(error) => (Cost::default(), columns.iter().map(|_| failed(&error)).collect()),
            };
            let suspects: Vec<bool> =
                outcomes.iter().map(|outcome| matches!(outcome, Outcome::Failed(_))).collect();
            send(&Message::Finished(Row { workload: job.workload.clone(), cost, outcomes }))?;
            if columns.iter().zip(suspects).any(|(column, suspect)| suspect && column.is_broken()) {
                return Ok(());
            }
        }
    }
    Ok(())
}

fn describe_all(jobs: &[Job], plan: &Plan) -> Vec<Result<Workload>> {
    thread::scope(|scope| {
        let threads: Vec<_> =
            jobs.iter().map(|job| scope.spawn(|| describe(&job.workload, plan))).collect();
        let panicked = |_| Err(anyhow!("cannot make the inputs"));
        threads.into_iter().map(|thread| thread.join().unwrap_or_else(panicked)).collect()
    })
}

fn describe(name: &str, plan: &Plan) -> Result<Workload> {
    let mut workload = Entry::named(name).describe(plan.scale);
    let file = plan.kernels.as_ref().map(|folder| folder.join(name).with_extension("cl"));
    if let Some(file) = file.filter(|file| file.exists()) {
        eprintln!("{name}: using {}", file.display());
        workload.source = fs::read_to_string(file)?;
    }
    Ok(workload)
}

/// The first back end that satisfies the host gives the results that the others must match.
fn run_job(
    columns: &mut [Column],
    job: &Job,
    workload: &Workload,
    plan: &Plan,
) -> Result<Vec<Outcome>> {
    let mut first: Option<(&str, Results)> = None;
    let mut outcomes = Vec::new();
    for (index, column) in columns.iter_mut().enumerate() {
        if let Some(crash) = job.crashes.get(&index) {
            outcomes.push(Outcome::Failed(crash.clone()));
            continue;
        }
        send(&Message::Started { column: index })?;
        let candidate = column.candidate;
        let outcome = column.backend(plan.wake).and_then(|backend| {
            if workload.uses_images() && !backend.has_images() {
                return Ok(Outcome::Skipped("no images".to_owned()));
            }
            let (timing, results) = measure(backend, workload, plan.effort)?;
            match &first {
                Some((name, theirs)) => (workload.checks.against_other(&results, theirs))
                    .with_context(|| format!("unlike {name}"))?,
                None => first = Some((&candidate.name, results)),
            }
            Ok(Outcome::Timed(timing))
        });
        outcomes.push(outcome.unwrap_or_else(|error| failed(&error)));
    }
    Ok(outcomes)
}

fn failed(error: &anyhow::Error) -> Outcome {
    Outcome::Failed(format!("{error:#}"))
}

fn send(message: &Message) -> Result<()> {
    println!("{}", serde_json::to_string(message)?);
    Ok(())
}

struct Column<'a> {
    candidate: &'a Candidate,
    /// Started on first use, so that a crash in starting is charged to this column.
    backend: Option<Box<dyn Backend>>,
}

impl Column<'_> {
    fn backend(&mut self, wake: bool) -> Result<&dyn Backend> {
        let backend = match self.backend.take() {
            Some(backend) => backend,
            None => {
                let backend = (self.candidate.start)()?;
                if wake {
                    run_trivial_kernel(&*backend)?;
                }
                backend
            }
        };
        Ok(&**self.backend.insert(backend))
    }

    /// After a fault on the device, some drivers refuse all work for the rest of the process.
    fn is_broken(&self) -> bool {
        self.backend.as_deref().is_some_and(|backend| run_trivial_kernel(backend).is_err())
    }
}

fn run_trivial_kernel(backend: &dyn Backend) -> Result<()> {
    measure(backend, &catalog::TRIVIAL.describe(1.0), Effort::LEAST).map(drop)
}
