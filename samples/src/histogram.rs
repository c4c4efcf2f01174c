//! A histogram of bytes, with atomics on local and global memory.

use anyhow::Result;
use oclc_runtime::{Device, NdRange, Program, args};

use crate::check::{equal, random};

pub const SOURCE: &str = include_str!("../kernels/histogram.cl");
pub const LOCAL_SIZE: usize = 256;
pub const BINS: usize = 256;

/// Counts `n` bytes.
pub fn run(device: &Device, program: &Program, n: usize) -> Result<()> {
    let problem = Problem::new(n);
    let kernel = program.kernel("histogram")?;
    let bytes = device.buffer_from(&problem.bytes)?;
    // A new buffer holds zeros.
    let bins = device.buffer::<u32>(BINS)?;

    let queue = device.queue();
    let range = NdRange::new([problem.global_size()]).local([LOCAL_SIZE]);
    queue.launch(&kernel, range, &args![&bytes, u32::try_from(n)?, &bins])?;
    problem.check(&queue.read(&bins)?)
}

pub struct Problem {
    pub bytes: Vec<u8>,
}

impl Problem {
    /// Small values are the most frequent, so that work-items contend for bins.
    pub fn new(n: usize) -> Problem {
        Problem { bytes: random(1, n, |rng| rng.u8(..).min(rng.u8(..))) }
    }

    /// Each work-item counts many bytes, to pay for merging its group's bins.
    pub fn global_size(&self) -> usize {
        self.bytes.len().div_ceil(16 * LOCAL_SIZE).min(2048) * LOCAL_SIZE
    }

    pub fn check(&self, bins: &[u32]) -> Result<()> {
        let mut expected = [0; BINS];
        for &byte in &self.bytes {
            expected[usize::from(byte)] += 1;
        }
        equal("bins", bins, &expected)
    }
}
