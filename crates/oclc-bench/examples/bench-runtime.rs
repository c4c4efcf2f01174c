//! Times every workload on oclc's Rust API, beside every OpenCL platform.

use oclc_bench::backend::{opencl, runtime};

fn main() -> anyhow::Result<()> {
    oclc_bench::cli::main(|| {
        opencl::candidates().into_iter().chain(runtime::candidates()).collect()
    })
}
