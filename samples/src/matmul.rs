//! A tiled matrix product, over a two-dimensional range.

use anyhow::Result;
use oclc_runtime::{Device, Program, args};

use crate::check::{close, random, signed_unit, spot_checks};

pub const SOURCE: &str = include_str!("../kernels/matmul.cl");
/// The side of a work-group, as the kernel requires it.
pub const TILE: usize = 16;

/// Multiplies matrices with about `size` rows and columns. Neither is square.
pub fn run(device: &Device, program: &Program, size: usize) -> Result<()> {
    let problem = Problem::new(size, size + 3, size + 7);
    let kernel = program.kernel("matmul")?;
    let a = device.buffer_from(&problem.a)?;
    let b = device.buffer_from(&problem.b)?;
    let c = device.buffer::<f32>(problem.m * problem.n)?;

    let queue = device.queue();
    let [m, n, k] = [problem.m, problem.n, problem.k].map(i32::try_from);
    queue.launch(&kernel, problem.global_size(), &args![&a, &b, &c, m?, n?, k?])?;
    problem.check(&queue.read(&c)?)
}

/// `a` is `m` by `k`, and `b` is `k` by `n`.
pub struct Problem {
    pub m: usize,
    pub n: usize,
    pub k: usize,
    pub a: Vec<f32>,
    pub b: Vec<f32>,
}

impl Problem {
    pub fn new(m: usize, n: usize, k: usize) -> Problem {
        Problem { m, n, k, a: random(1, m * k, signed_unit), b: random(2, k * n, signed_unit) }
    }

    pub fn global_size(&self) -> [usize; 2] {
        [self.n.next_multiple_of(TILE), self.m.next_multiple_of(TILE)]
    }

    pub fn check(&self, c: &[f32]) -> Result<()> {
        let Problem { m, n, k, ref a, ref b } = *self;
        for index in spot_checks(m * n, 8192) {
            let (row, column) = (index / n, index % n);
            let products = (0..k).map(|i| f64::from(a[row * k + i]) * f64::from(b[i * n + column]));
            close("c", index, c[index], products.sum(), 2e-7 * k as f64)?;
        }
        Ok(())
    }
}
