//! Host programs for the kernels in `samples/kernels`.
//!
//! Each module has the kernel's `SOURCE`, a `run` function that launches it through
//! `oclc-runtime`, and a `Problem` that makes the inputs and checks the results on the host.

mod check;
pub mod fft;
pub mod histogram;
pub mod mandelbrot;
pub mod matmul;
pub mod nbody;
pub mod reduction;
pub mod saxpy;
pub mod scan;
pub mod sha256;

use std::path::Path;

use anyhow::Result;
use oclc_runtime::{Device, Program};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Sample {
    Saxpy,
    Reduction,
    Scan,
    Matmul,
    Histogram,
    Nbody,
    Mandelbrot,
    Sha256,
    Fft,
}

impl Sample {
    pub fn source(self) -> &'static str {
        match self {
            Sample::Saxpy => saxpy::SOURCE,
            Sample::Reduction => reduction::SOURCE,
            Sample::Scan => scan::SOURCE,
            Sample::Matmul => matmul::SOURCE,
            Sample::Histogram => histogram::SOURCE,
            Sample::Nbody => nbody::SOURCE,
            Sample::Mandelbrot => mandelbrot::SOURCE,
            Sample::Sha256 => sha256::SOURCE,
            Sample::Fft => fft::SOURCE,
        }
    }

    /// A size that takes a CPU well under a second. Each `run` function says what it counts.
    pub fn default_size(self) -> usize {
        match self {
            Sample::Saxpy | Sample::Reduction | Sample::Scan | Sample::Histogram => 1_000_000,
            Sample::Matmul => 250,
            Sample::Nbody => 2048,
            Sample::Mandelbrot => 1200,
            Sample::Sha256 => 50_000,
            Sample::Fft => 256,
        }
    }

    /// Runs the sample's kernels from `program` and checks the results. Mandelbrot writes `image`.
    pub fn run(self, device: &Device, program: &Program, size: usize, image: &Path) -> Result<()> {
        match self {
            Sample::Saxpy => saxpy::run(device, program, size),
            Sample::Reduction => reduction::run(device, program, size),
            Sample::Scan => scan::run(device, program, size),
            Sample::Matmul => matmul::run(device, program, size),
            Sample::Histogram => histogram::run(device, program, size),
            Sample::Nbody => nbody::run(device, program, size),
            Sample::Mandelbrot => mandelbrot::run(device, program, size, image),
            Sample::Sha256 => sha256::run(device, program, size),
            Sample::Fft => fft::run(device, program, size),
        }
    }
}
