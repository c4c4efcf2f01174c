//! A workload as plain data, which every back end can run.

mod builder;
mod check;
mod launch;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

pub use builder::{Builder, Input};
pub use check::{Checks, Results, Tolerance};
pub use launch::{Argument, Launch, Range, ToArgument, groups, items, local};

/// A program, its memory, the steps of one iteration, and checks of that iteration's results.
pub struct Workload {
    pub source: String,
    pub memory: Vec<Memory>,
    pub steps: Vec<Step>,
    /// How many times the steps repeat the thing to be timed.
    pub repeats: u32,
    pub cost: Cost,
    pub checks: Checks,
}

impl Workload {
    pub fn kernel_names(&self) -> BTreeSet<&'static str> {
        let name = |step: &Step| match step {
            Step::Launch(launch) => Some(launch.kernel),
            Step::Wait | Step::Write(..) | Step::Read(_) => None,
        };
        self.steps.iter().filter_map(name).collect()
    }

    pub fn uses_images(&self) -> bool {
        self.memory.iter().any(|memory| memory.image_size.is_some())
    }
}

/// A buffer, or a two-dimensional image of `CL_RGBA` and `CL_UNORM_INT8`.
pub struct Memory {
    /// What it holds at first.
    pub contents: Vec<u8>,
    pub image_size: Option<[usize; 2]>,
}

/// An index into [`Workload::memory`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct MemoryId(pub usize);

pub enum Step {
    Launch(Launch),
    /// Waits until the device is idle.
    Wait,
    /// A blocking write from ordinary host memory.
    Write(MemoryId, Vec<u8>),
    /// A blocking read into ordinary host memory.
    Read(MemoryId),
}

/// The least that one iteration must do, however it is compiled.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Cost {
    /// Each step reads its inputs once and writes its outputs once.
    pub bytes: usize,
    /// Arithmetic on the data, without addresses. A multiply-add is two, and a math function one.
    pub operations: usize,
}
