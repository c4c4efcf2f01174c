//! A batch of 1024-point Fourier transforms, with `local` arguments.

use std::f64::consts::TAU;

use anyhow::Result;
use oclc_runtime::{Arg, Device, NdRange, Program, args};

use crate::check::{close, random, signed_unit, spot_checks};

pub const SOURCE: &str = include_str!("../kernels/fft.cl");
pub const POINTS: usize = 1024;
pub const LOCAL_SIZE: usize = 64;
/// The length of each `local` argument: 16 of the kernel's padded rows.
pub const LOCAL_FLOATS: usize = 16 * 66;

/// Transforms `transforms` signals, one for each work-group.
pub fn run(device: &Device, program: &Program, transforms: usize) -> Result<()> {
    let problem = Problem::new(transforms);
    let kernel = program.kernel("fft1D_1024")?;
    let signals = device.buffer_from(&problem.signals)?;
    let spectra = device.buffer::<[f32; 2]>(signals.len())?;

    let queue = device.queue();
    let range = NdRange::new([transforms * LOCAL_SIZE]).local([LOCAL_SIZE]);
    let plane = || Arg::local::<f32>(LOCAL_FLOATS);
    queue.launch(&kernel, range, &args![&signals, &spectra, plane(), plane()])?;
    problem.check(&queue.read(&spectra)?)
}

pub struct Problem {
    pub transforms: usize,
    /// Complex points, one transform after another.
    pub signals: Vec<[f32; 2]>,
}

impl Problem {
    pub fn new(transforms: usize) -> Problem {
        let point = |rng: &mut _| [signed_unit(rng), signed_unit(rng)];
        Problem { transforms, signals: random(1, transforms * POINTS, point) }
    }

    /// Compares with the sum that defines the discrete Fourier transform.
    pub fn check(&self, spectra: &[[f32; 2]]) -> Result<()> {
        let root = |k| (-TAU * k as f64 / POINTS as f64).sin_cos();
        let roots: Vec<(f64, f64)> = (0..POINTS).map(root).collect();
        for transform in spot_checks(self.transforms, 16) {
            let start = transform * POINTS;
            for k in 0..POINTS {
                let mut sum = [0.0; 2];
                for (n, point) in self.signals[start..][..POINTS].iter().enumerate() {
                    let (re, im) = (f64::from(point[0]), f64::from(point[1]));
                    let (sin, cos) = roots[k * n % POINTS];
                    sum = [sum[0] + re * cos - im * sin, sum[1] + re * sin + im * cos];
                }
                close("real", start + k, spectra[start + k][0], sum[0], 2e-4)?;
                close("imaginary", start + k, spectra[start + k][1], sum[1], 2e-4)?;
            }
        }
        Ok(())
    }
}
