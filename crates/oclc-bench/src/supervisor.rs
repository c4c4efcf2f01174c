//! Runs a plan in worker processes, so that a crash or a hang costs only one measurement.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result, ensure};

use crate::worker::{Message, Plan, Row};

/// These keep NVIDIA's and Mesa's drivers from reusing earlier builds. Others, such as PoCL and
/// oclc, keep theirs under `XDG_CACHE_HOME`, which is empty for each worker.
const COLD_CACHES: [(&str, &str); 3] = [
    ("CUDA_CACHE_DISABLE", "1"),
    ("__GL_SHADER_DISK_CACHE", "0"),
    ("MESA_SHADER_CACHE_DISABLE", "true"),
];

/// Gives each job's row to `report`, in order. A worker that is silent for `patience` is ended.
pub fn supervise(mut plan: Plan, patience: Duration, mut report: impl FnMut(Row)) -> Result<()> {
    while !plan.jobs.is_empty() {
        let caches = tempfile::tempdir()?;
        let mut worker = Command::new(env::current_exe()?)
            .arg("--worker")
            .envs(COLD_CACHES)
            .env("XDG_CACHE_HOME", caches.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        serde_json::to_writer(worker.stdin.take().context("no pipe")?, &plan)?;
        let messages = listen(&mut worker)?;

        let jobs_before = plan.jobs.len();
        let mut running = None;
        let ending = loop {
            match messages.recv_timeout(patience) {
                Ok(Message::Started { column }) => running = Some(column),
                Ok(Message::Finished(row)) => {
                    running = None;
                    plan.jobs.pop_front();
                    report(row);
                }
                Err(RecvTimeoutError::Disconnected) => {
                    break format!("ended by {}", worker.wait()?);
                }
                Err(RecvTimeoutError::Timeout) => {
                    worker.kill()?;
                    worker.wait()?;
                    break format!("no answer in {patience:?}");
                }
            }
        };
        match running {
            Some(column) => drop(plan.jobs[0].crashes.insert(column, ending)),
            None => ensure!(plan.jobs.len() < jobs_before, "the worker did nothing: {ending}"),
        }
    }
    Ok(())
}

/// Passes on to standard error whatever a driver prints between the messages.
fn listen(worker: &mut Child) -> Result<Receiver<Message>> {
    let output = BufReader::new(worker.stdout.take().context("no pipe")?);
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        for line in output.split(b'\n').map_while(Result::ok) {
            match serde_json::from_slice(&line) {
                Ok(message) => drop(sender.send(message)),
                Err(_) => eprintln!("{}", String::from_utf8_lossy(&line)),
            }
        }
    });
    Ok(receiver)
}
