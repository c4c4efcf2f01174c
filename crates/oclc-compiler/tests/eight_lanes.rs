//! Which loads become plain ones on a CPU with eight lanes. `tests/cases/run` has their results.

use oclc_compiler::{Options, Source, compile};
use oclc_interface::{Implicit, LaunchFacts, Processor, Target};

/// Whether the kernel with this body reads `in` through its address.
fn reads_by_address(body: &str, local_size: [u32; 3]) -> bool {
    let text = format!(
        "kernel void k(global const int *in, global int *out, int n) {{
            int x = get_global_id(0), y = get_global_id(1);
            {body}
        }}"
    );
    let target = Target { processor: Processor::EightLaneCpu, ..Target::default() };
    let facts = LaunchFacts { local_size: Some(local_size), ..LaunchFacts::default() };
    let program = compile(Source::new("main.cl", &text), &Options::default(), &target).unwrap();
    let output = program.generate(&target, None, &facts).unwrap();
    let implicits = &output.reflection.kernels[0].implicit_arguments;
    implicits.iter().any(|implicit| implicit.value == Implicit::BufferAddress(0))
}

#[test]
fn rows_and_shared_elements_are_loaded_plainly() {
    assert!(reads_by_address("out[x] = in[y * n + x - 1];", [16, 4, 1]));
    assert!(reads_by_address("out[x] = in[y];", [16, 4, 1]));
    assert!(reads_by_address("for (int i = x; i < n; i += 64) out[x] += in[i];", [64, 1, 1]));
}

#[test]
fn other_loads_stay_gathers() {
    assert!(!reads_by_address("out[x] = in[x * n + y];", [16, 4, 1]));
    assert!(!reads_by_address("out[x] = in[out[x]];", [64, 1, 1]));
    // A sub-group spans two rows.
    assert!(!reads_by_address("out[x] = in[y * n + x];", [4, 4, 1]));
}
