//! Times every workload on every OpenCL platform. Nothing of oclc is linked in.

use oclc_bench::backend::opencl;

fn main() -> anyhow::Result<()> {
    oclc_bench::cli::main(opencl::candidates)
}
