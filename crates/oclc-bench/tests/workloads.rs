//! The benchmark's workloads run, and their checks can fail. Nothing here is timed.

use oclc_bench::backend::runtime::Runtime;
use oclc_bench::catalog::WORKLOADS;
use oclc_bench::measure::{Effort, measure};
use oclc_bench::workload::Results;
use oclc_runtime::Device;
use oclc_runtime::interface::Addressing;

const SCALE: f64 = 2e-5;

#[test]
fn every_workload_passes_its_check() {
    let backend = Runtime::new(&Device::new().unwrap(), Addressing::Addresses);
    for (name, describe) in WORKLOADS {
        if let Err(error) = measure(&backend, &describe(SCALE), Effort::LEAST) {
            panic!("{name}: {error:#}");
        }
    }
}

#[test]
fn every_check_fails_if_no_kernel_ran() {
    for (name, describe) in WORKLOADS {
        let workload = describe(SCALE);
        let untouched = Results(&|buffer| Ok(workload.buffers[buffer.0].clone()));
        assert!((workload.check)(&untouched).is_err(), "{name}");
    }
}
