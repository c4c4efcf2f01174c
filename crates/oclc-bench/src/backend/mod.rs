//! The implementations that workloads run on.

pub mod opencl;
pub mod runtime;

use anyhow::Result;

use crate::workload::{Launch, MemoryId, Workload};

/// A back end that has been found but not started.
pub struct Candidate {
    /// A short name, for a column of the report.
    pub name: String,
    pub device_name: String,
    pub start: Box<dyn Fn() -> Result<Box<dyn Backend>>>,
}

pub trait Backend {
    fn has_images(&self) -> bool;

    /// Allocates the workload's memory.
    fn open<'a>(&'a self, workload: &'a Workload) -> Result<Box<dyn Session + 'a>>;
}

/// One workload on one back end, with one queue that keeps its order. Only `launch` returns before
/// its work is done.
pub trait Session {
    /// Builds the program. It comes before any launch.
    fn build(&mut self) -> Result<()>;

    fn launch(&mut self, launch: &Launch) -> Result<()>;

    fn wait(&mut self) -> Result<()>;

    /// Writes all of the memory, whose size `bytes` has.
    fn write(&mut self, id: MemoryId, bytes: &[u8]) -> Result<()>;

    /// Reads all of the memory, whose size `bytes` has.
    fn read(&mut self, id: MemoryId, bytes: &mut [u8]) -> Result<()>;
}
