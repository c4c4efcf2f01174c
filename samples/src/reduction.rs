//! The sum of an array, in two launches of one kernel.

use anyhow::Result;
use oclc_runtime::{Arg, Device, NdRange, Program, args};

use crate::check::{equal, random};

pub const SOURCE: &str = include_str!("../kernels/reduction.cl");
pub const LOCAL_SIZE: usize = 256;

/// Adds up `n` floats.
pub fn run(device: &Device, program: &Program, n: usize) -> Result<()> {
    let problem = Problem::new(n);
    let kernel = program.kernel("reduce_sum")?;
    let values = device.buffer_from(&problem.values)?;
    let sums = device.buffer::<f32>(problem.groups())?;
    let total = device.buffer::<f32>(1)?;

    let queue = device.queue();
    for (from, to) in [(&values, &sums), (&sums, &total)] {
        let range = NdRange::new([to.len() * LOCAL_SIZE]).local([LOCAL_SIZE]);
        let arguments = args![from, to, Arg::local::<f32>(LOCAL_SIZE), u32::try_from(from.len())?];
        queue.launch(&kernel, range, &arguments)?;
    }
    problem.check(&queue.read(&total)?)
}

pub struct Problem {
    pub values: Vec<f32>,
}

impl Problem {
    /// The values are small integers, so their sum is exact in any order.
    pub fn new(n: usize) -> Problem {
        Problem { values: random(1, n, |rng| rng.i8(-8..=8).into()) }
    }

    /// Enough work-groups to fill a GPU, and few enough for one group to finish the sum.
    pub fn groups(&self) -> usize {
        self.values.len().div_ceil(4 * LOCAL_SIZE).min(2048)
    }

    pub fn check(&self, total: &[f32]) -> Result<()> {
        let expected: f64 = self.values.iter().copied().map(f64::from).sum();
        equal("total", total, &[expected as f32])
    }
}
