//! The implementations that workloads run on.

pub mod opencl;
pub mod runtime;

use std::time::Duration;

use anyhow::Result;

use crate::workload::{BufferId, Workload};

pub trait Backend {
    /// A short name, for a column of the report.
    fn name(&self) -> &str;

    fn device_name(&self) -> &str;

    /// Allocates the workload's buffers.
    fn open<'a>(&'a self, workload: &'a Workload) -> Result<Box<dyn Session + 'a>>;
}

/// One workload on one back end. Each method returns when the device has finished.
pub trait Session {
    /// Gives every buffer its first contents.
    fn reset(&mut self) -> Result<()>;

    /// Builds the program and sets up its launches.
    fn build(&mut self, source: &str) -> Result<()>;

    /// Queues `iterations` rounds of the launches at once. Returns the time, by the device's
    /// clock, from the start of the first launch to the end of the last.
    fn run(&mut self, iterations: usize) -> Result<Duration>;

    fn read(&self, buffer: BufferId) -> Result<Vec<u8>>;
}
