//! The benchmark's workloads run, and their checks can fail. Nothing here is timed.

use oclc_bench::backend::runtime::Runtime;
use oclc_bench::catalog::ENTRIES;
use oclc_bench::measure::{Effort, measure};
use oclc_bench::workload::{MemoryId, Results};
use oclc_runtime::interface::Addressing;
use oclc_runtime::{CheckLevel, Device};

const SCALE: f64 = 2e-5;

#[test]
fn every_workload_passes_its_checks_and_would_fail_them_unrun() {
    let backend = Runtime::new(&Device::new().unwrap(), Addressing::Addresses);
    for entry in ENTRIES {
        let (name, workload) = (entry.name, entry.describe(SCALE));
        let (_, results) = measure(&backend, &workload, Effort::LEAST)
            .unwrap_or_else(|error| panic!("{name}: {error:#}"));

        let checks = &workload.checks;
        let first_contents = |id: MemoryId| (id, workload.memory[id.0].contents.clone());
        let unrun = Results(checks.outputs().map(first_contents).collect());
        // Reading is the one workload that changes nothing.
        assert_eq!(checks.against_host(&unrun).is_ok(), name == "read", "{name}");
        assert_eq!(checks.against_other(&unrun, &results).is_ok(), name == "read", "{name}");
    }
}

#[test]
fn no_workload_has_a_fault() {
    let mut backend = Runtime::new(&Device::new().unwrap(), Addressing::Descriptors);
    // This level includes the other.
    backend.checks = Some(CheckLevel::Races);
    for entry in ENTRIES {
        measure(&backend, &entry.describe(SCALE), Effort::LEAST)
            .unwrap_or_else(|error| panic!("{}: {error:#}", entry.name));
    }
}
