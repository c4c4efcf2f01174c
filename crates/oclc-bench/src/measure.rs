//! Times a workload, in the same way on every back end.

use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, ensure};

use crate::backend::{Backend, Session};
use crate::report::median;
use crate::workload::{Argument, Builder, Results, Workload};

/// How long to run a workload.
#[derive(Clone, Copy)]
pub struct Effort {
    /// Batches run untimed for at least this long, while the device's clocks settle.
    pub warm_up: Duration,
    pub batches: usize,
    pub iterations_per_batch: usize,
}

impl Effort {
    /// Enough to check the results.
    pub const LEAST: Effort =
        Effort { warm_up: Duration::ZERO, batches: 1, iterations_per_batch: 1 };
}

pub struct Measurement {
    /// Device time of one iteration, in the median batch.
    pub iteration: Duration,
    /// Host time from the source to the end of the first iteration, less that iteration's usual
    /// time. Implementations put off different parts of a build until the first launch.
    pub cold_build: Duration,
}

pub fn measure(backend: &dyn Backend, workload: &Workload, effort: Effort) -> Result<Measurement> {
    let session = &mut *backend.open(workload)?;
    let source = unseen(&workload.source)?;

    session.reset()?;
    let start = Instant::now();
    session.build(&source)?;
    session.run(1)?;
    let first_result = start.elapsed();
    check(session, workload).context("wrong result")?;

    let start = Instant::now();
    while start.elapsed() < effort.warm_up {
        session.run(effort.iterations_per_batch)?;
    }
    let batches = (0..effort.batches).map(|_| session.run(effort.iterations_per_batch));
    let iteration = median(batches.collect::<Result<_>>()?) / effort.iterations_per_batch as u32;

    // An implementation may have switched to other code for a kernel that ran often.
    session.reset()?;
    session.run(1)?;
    check(session, workload).context("wrong result after timing")?;

    Ok(Measurement { iteration, cold_build: first_result.saturating_sub(iteration) })
}

/// Builds and runs a trivial kernel, so that no workload pays for starting the back end's compiler.
pub fn wake(backend: &dyn Backend) -> Result<()> {
    let mut builder = Builder::default();
    let out = builder.output::<i32>(1);
    builder.launch("wake", [1], None, &[Argument::Buffer(out)]);
    let workload =
        builder.finish("kernel void wake(global int *out) { *out = 7; }", move |results| {
            ensure!(results.read::<i32>(out)? == [7], "a trivial kernel gave the wrong result");
            Ok(())
        });
    measure(backend, &workload, Effort::LEAST).map(drop)
}

fn check(session: &dyn Session, workload: &Workload) -> Result<()> {
    (workload.check)(&Results(&|buffer| session.read(buffer)))
}

/// The same program as a text that no cache of sources has seen, even after preprocessing.
fn unseen(source: &str) -> Result<String> {
    let now = SystemTime::UNIX_EPOCH.elapsed()?.as_nanos();
    Ok(format!("{source}\ntypedef int unseen_{now};\n"))
}
