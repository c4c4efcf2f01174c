//! `y = a * x + y`: the smallest host program.

use anyhow::Result;
use oclc_runtime::{Device, Program, args};

use crate::check::{close, random, signed_unit};

pub const SOURCE: &str = include_str!("../kernels/saxpy.cl");

/// Updates `n` elements, and leaves the local size to the runtime.
pub fn run(device: &Device, program: &Program, n: usize) -> Result<()> {
    let problem = Problem::new(n);
    let kernel = program.kernel("saxpy")?;
    let x = device.buffer_from(&problem.x)?;
    let y = device.buffer_from(&problem.y)?;

    let queue = device.queue();
    queue.launch(&kernel, n, &args![problem.a, &x, &y, i32::try_from(n)?])?;
    problem.check(&queue.read(&y)?)
}

pub struct Problem {
    pub a: f32,
    pub x: Vec<f32>,
    pub y: Vec<f32>,
}

impl Problem {
    pub fn new(n: usize) -> Problem {
        Problem { a: 2.5, x: random(1, n, signed_unit), y: random(2, n, signed_unit) }
    }

    pub fn check(&self, result: &[f32]) -> Result<()> {
        for (i, (&x, &y)) in self.x.iter().zip(&self.y).enumerate() {
            close("y", i, result[i], f64::from(self.a) * f64::from(x) + f64::from(y), 1e-6)?;
        }
        Ok(())
    }
}
