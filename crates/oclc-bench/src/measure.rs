//! Times a workload, in the same way on every back end.
//!
//! All times are by the host's clock, from the first command of a batch until the device is idle.
//! That needs no trust in an implementation's timestamps, and counts the cost of launching alike
//! whether it starts work at once or collects it first.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::backend::{Backend, Session};
use crate::report::median;
use crate::workload::{MemoryId, Results, Step, Workload};

/// How long to run a workload.
#[derive(Clone, Copy, clap::Args, Serialize, Deserialize)]
pub struct Effort {
    /// Runs each workload untimed for at least this long, while clocks and compilers settle
    #[arg(long, value_name = "MS", default_value_t = 200)]
    pub warm_up_ms: u64,
    /// And for at least this many iterations
    #[arg(long, value_name = "N", default_value_t = 16)]
    pub warm_up_iterations: u32,
    /// Timed batches, of which the median counts
    #[arg(long, value_name = "N", default_value_t = 5)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    pub batches: u32,
    /// A batch has as many iterations as take about this long, and at least one
    #[arg(long, value_name = "MS", default_value_t = 5)]
    pub batch_ms: u64,
}

impl Effort {
    /// Enough to check the results.
    pub const LEAST: Effort =
        Effort { warm_up_ms: 0, warm_up_iterations: 0, batches: 1, batch_ms: 0 };
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Timing {
    /// One iteration of the median batch, divided by [`Workload::repeats`].
    pub seconds: f64,
    /// From the source to the end of the first iteration. Implementations put off different parts
    /// of a build until the first launch.
    pub first_result_seconds: f64,
}

/// Checks the results against the host's before and after the timing, and returns the later ones.
pub fn measure(
    backend: &dyn Backend,
    workload: &Workload,
    effort: Effort,
) -> Result<(Timing, Results)> {
    let mut runner = Runner { session: backend.open(workload)?, workload, scratch: Vec::new() };

    runner.reset()?;
    let start = Instant::now();
    runner.session.build()?;
    runner.run(1)?;
    let first_result_seconds = start.elapsed().as_secs_f64();
    let first = runner.results()?;
    workload.checks.against_host(&first).context("wrong result")?;

    let iterations = runner.warm_up(effort)?;
    let batches = (0..effort.batches).map(|_| runner.run(iterations));
    let batch = median(batches.collect::<Result<_>>()?);
    let seconds = batch.as_secs_f64() / f64::from(iterations) / f64::from(workload.repeats);

    // An implementation may have switched to other code for a kernel that ran often.
    runner.reset()?;
    runner.run(1)?;
    let last = runner.results()?;
    if last != first {
        workload.checks.against_host(&last).context("wrong result after timing")?;
        workload.checks.against_other(&last, &first).context("result changed during timing")?;
    }
    Ok((Timing { seconds, first_result_seconds }, last))
}

struct Runner<'a> {
    session: Box<dyn Session + 'a>,
    workload: &'a Workload,
    /// Where [`Step::Read`] puts its bytes.
    scratch: Vec<u8>,
}

impl Runner<'_> {
    fn reset(&mut self) -> Result<()> {
        for (index, memory) in self.workload.memory.iter().enumerate() {
            self.session.write(MemoryId(index), &memory.contents)?;
        }
        Ok(())
    }

    /// Returns how many iterations make a batch.
    fn warm_up(&mut self, effort: Effort) -> Result<u32> {
        let end = Instant::now() + Duration::from_millis(effort.warm_up_ms);
        let (mut done, mut iterations) = (0, 1);
        while Instant::now() < end || done < effort.warm_up_iterations {
            let time = self.run(iterations)?;
            done += iterations;
            let growth = Duration::from_millis(effort.batch_ms).div_duration_f64(time).min(4.0);
            iterations = (f64::from(iterations) * growth).ceil().max(1.0) as u32;
        }
        Ok(iterations)
    }

    fn run(&mut self, iterations: u32) -> Result<Duration> {
        let start = Instant::now();
        for step in (0..iterations).flat_map(|_| &self.workload.steps) {
            match step {
                Step::Launch(launch) => self.session.launch(launch).context(launch.kernel)?,
                Step::Wait => self.session.wait()?,
                Step::Write(id, bytes) => self.session.write(*id, bytes)?,
                Step::Read(id) => {
                    self.scratch.resize(self.workload.memory[id.0].contents.len(), 0);
                    self.session.read(*id, &mut self.scratch)?;
                }
            }
        }
        self.session.wait()?;
        Ok(start.elapsed())
    }

    fn results(&mut self) -> Result<Results> {
        let read = |id: MemoryId| {
            let mut bytes = vec![0; self.workload.memory[id.0].contents.len()];
            self.session.read(id, &mut bytes)?;
            Ok((id, bytes))
        };
        Ok(Results(self.workload.checks.outputs().map(read).collect::<Result<_>>()?))
    }
}
