//! An exclusive prefix sum of any length: a chain of launches that depend on each other.

use anyhow::Result;
use oclc_runtime::{Arg, Buffer, Device, NdRange, Program, Queue, args};

use crate::check::{equal, random};

pub const SOURCE: &str = include_str!("../kernels/scan.cl");
pub const LOCAL_SIZE: usize = 256;
/// The elements that one work-group scans.
pub const BLOCK: usize = 2 * LOCAL_SIZE;

/// Scans `n` integers.
pub fn run(device: &Device, program: &Program, n: usize) -> Result<()> {
    let problem = Problem::new(n);
    let queue = device.queue();
    let sums = scan(&queue, program, &device.buffer_from(&problem.values)?)?;
    problem.check(&queue.read(&sums)?)
}

fn scan(queue: &Queue, program: &Program, values: &Buffer<u32>) -> Result<Buffer<u32>> {
    let n = u32::try_from(values.len())?;
    let blocks = values.len().div_ceil(BLOCK);
    let range = NdRange::new([blocks * LOCAL_SIZE]).local([LOCAL_SIZE]);
    let sums = queue.device().buffer::<u32>(values.len())?;
    let totals = queue.device().buffer::<u32>(blocks)?;

    let arguments = args![values, &sums, &totals, Arg::local::<u32>(BLOCK), n];
    queue.launch(&program.kernel("scan_blocks")?, range, &arguments)?;

    if blocks > 1 {
        let offsets = scan(queue, program, &totals)?;
        queue.launch(&program.kernel("add_offsets")?, range, &args![&sums, &offsets, n])?;
    }
    Ok(sums)
}

pub struct Problem {
    pub values: Vec<u32>,
}

impl Problem {
    pub fn new(n: usize) -> Problem {
        Problem { values: random(1, n, |rng| rng.u32(..100)) }
    }

    pub fn check(&self, sums: &[u32]) -> Result<()> {
        let mut expected = Vec::with_capacity(self.values.len());
        let mut sum = 0u32;
        for &value in &self.values {
            expected.push(sum);
            sum = sum.wrapping_add(value);
        }
        equal("sums", sums, &expected)
    }
}
