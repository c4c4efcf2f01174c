//! The workloads. At scale 1 they are sized for a large GPU.
//!
//! They are written as users write kernels, not to suit a compiler. Do not change or drop one
//! because it is slow.

mod filters;
mod hashing;
mod limits;
mod linear_algebra;
mod raytrace;
mod samples;
mod simulation;
mod sorting;
mod sparse;
mod stencils;

use oclc_samples::Sample;

use crate::workload::{Builder, Workload};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Finds what the device can do at best.
    Ceiling,
    /// The obvious kernel for its problem.
    Plain,
    /// Uses local memory, vectors or register blocking for speed.
    Tuned,
    /// Times the implementation's own work.
    Overhead,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Kind::Ceiling => "ceiling",
            Kind::Plain => "plain",
            Kind::Tuned => "tuned",
            Kind::Overhead => "overhead",
        }
    }
}

pub struct Entry {
    pub name: &'static str,
    pub kind: Kind,
    /// Whether the kernels are those of a [`Sample`].
    pub is_sample: bool,
    source: fn() -> &'static str,
    describe: fn(&mut Builder),
}

impl Entry {
    pub fn named(name: &str) -> &'static Entry {
        ENTRIES.iter().find(|entry| entry.name == name).expect("names come from the catalog")
    }

    /// Whether a word on the command line chooses this workload.
    pub fn answers_to(&self, word: &str) -> bool {
        word == self.name || word == self.kind.name() || (word == "samples" && self.is_sample)
    }

    /// Makes the workload, with its amount of work multiplied by `scale`.
    pub fn describe(&self, scale: f64) -> Workload {
        let mut builder = Builder::new((self.source)(), scale);
        (self.describe)(&mut builder);
        builder.finish()
    }
}

/// The source is a sample's, or in `kernels/` under the workload's name or the one after `in`.
macro_rules! entry {
    ($kind:ident, $name:literal, $describe:path) => {
        entry!($kind, $name in $name, $describe)
    };
    ($kind:ident, $name:literal in $file:literal, $describe:path) => {
        Entry {
            name: $name,
            kind: Kind::$kind,
            is_sample: false,
            source: || include_str!(concat!("../../kernels/", $file, ".cl")),
            describe: $describe,
        }
    };
    ($kind:ident, $name:literal, $describe:path, $sample:path) => {
        Entry {
            name: $name,
            kind: Kind::$kind,
            is_sample: true,
            source: || $sample.source(),
            describe: $describe,
        }
    };
}

/// The least that shows a back end to work.
pub const TRIVIAL: Entry =
    entry!(Overhead, "launch-and-wait" in "overhead", limits::launch_and_wait);

/// In the order of the report.
pub const ENTRIES: &[Entry] = &[
    entry!(Ceiling, "memory" in "ceilings", limits::memory),
    entry!(Ceiling, "arithmetic" in "ceilings", limits::arithmetic),
    entry!(Plain, "saxpy", samples::saxpy, Sample::Saxpy),
    entry!(Plain, "gemm", linear_algebra::gemm),
    entry!(Plain, "gemv", linear_algebra::gemv),
    entry!(Plain, "lu", linear_algebra::lu),
    entry!(Plain, "mlp", linear_algebra::mlp),
    entry!(Plain, "kmeans", linear_algebra::kmeans),
    entry!(Plain, "heat2d", stencils::heat2d),
    entry!(Plain, "wave3d", stencils::wave3d),
    entry!(Plain, "life", stencils::life),
    entry!(Plain, "convolve", filters::convolve),
    entry!(Plain, "edges", filters::edges),
    entry!(Plain, "median", filters::median),
    entry!(Plain, "image-blur", filters::image_blur),
    entry!(Plain, "image-rotate", filters::image_rotate),
    entry!(Plain, "spmv", sparse::spmv),
    entry!(Plain, "bfs", sparse::bfs),
    entry!(Plain, "bitonic", sorting::bitonic),
    entry!(Plain, "fft-radix2", simulation::fft_radix2),
    entry!(Plain, "sha256", samples::sha256, Sample::Sha256),
    entry!(Plain, "hash-table", hashing::hash_table),
    entry!(Plain, "monte-carlo", simulation::monte_carlo),
    entry!(Plain, "particles", simulation::particles),
    entry!(Plain, "mandelbrot", samples::mandelbrot, Sample::Mandelbrot),
    entry!(Plain, "raytrace", raytrace::raytrace),
    entry!(Tuned, "matmul", samples::matmul, Sample::Matmul),
    entry!(Tuned, "gemm-blocked", linear_algebra::gemm_blocked),
    entry!(Tuned, "transpose", linear_algebra::transpose),
    entry!(Tuned, "convolve-tiled", filters::convolve_tiled),
    entry!(Tuned, "histogram", samples::histogram, Sample::Histogram),
    entry!(Tuned, "spmv-vector", sparse::spmv_vector),
    entry!(Tuned, "reduction", samples::reduction, Sample::Reduction),
    entry!(Tuned, "scan", samples::scan, Sample::Scan),
    entry!(Tuned, "bitonic-local", sorting::bitonic_local),
    entry!(Tuned, "fft", samples::fft, Sample::Fft),
    entry!(Tuned, "chacha20", hashing::chacha20),
    entry!(Tuned, "nbody", samples::nbody, Sample::Nbody),
    entry!(Overhead, "dependent-launch" in "overhead", limits::dependent_launch),
    entry!(Overhead, "independent-launch" in "overhead", limits::independent_launch),
    TRIVIAL,
    entry!(Overhead, "write" in "overhead", limits::write),
    entry!(Overhead, "read" in "overhead", limits::read),
];
