//! `oclc inspect`, as a user runs it.

mod folder;

use folder::Folder;

const KERNELS: &str = "
kernel void widen(global const float *restrict in, global double *out, local int *spare, int n) {
    local float tile[64];
    tile[get_local_id(0)] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = tile[n];
}
__attribute__((reqd_work_group_size(8, 4, 1)))
kernel void count(global int *counter, constant int *unused) { atomic_inc(counter); }";

fn words(command: &str) -> Vec<&str> {
    command.split(' ').collect()
}

/// The value in the first row with this key.
fn row<'a>(text: &'a str, key: &str) -> &'a str {
    text.lines().find_map(|line| line.trim_start().strip_prefix(key)).expect(text).trim_start()
}

#[test]
fn shows_each_kernel_of_a_source() {
    let folder = Folder::with(&[("k.cl", KERNELS)]);
    let text = folder.text(&words("inspect k.cl"));
    let (widen, count) = text.split_once("\nkernel count\n").unwrap();
    assert_eq!(row(widen, "Argument 0"), "global const float* restrict in (read)");
    assert_eq!(row(widen, "Argument 1"), "global double* out (written)");
    assert_eq!(row(widen, "Local memory"), "256 bytes, and the arguments'");
    assert_eq!(row(count, "Argument 0"), "global int* counter (read and written)");
    assert_eq!(row(count, "Argument 1"), "constant int* unused (not accessed)");
    assert_eq!(row(count, "Work-group"), "8 x 4 x 1");
    assert!(row(widen, "Needs").contains("float64") && !row(count, "Needs").contains("float64"));
}

#[test]
fn a_module_shows_what_its_source_does() {
    let folder = Folder::with(&[("k.cl", KERNELS)]);
    let options = "--kernel widen --local-size 64 --argument n=5 --target vulkan1.1";
    folder.succeed(&words(&format!("k.cl {options}")));
    let text = folder.text(&words("inspect k.spv"));
    assert_eq!(text, folder.text(&words(&format!("inspect k.cl {options}"))));
    assert_eq!(row(&text, "Compiled for"), "local size 64x1x1, n=5");
    assert!(row(&text, "Needs").starts_with("vulkan1.1"), "{text}");
}

/// What RADV makes of a source for RDNA 2. Its compiler must not complain.
fn on_radeon(source: &str) -> String {
    let folder = Folder::with(&[("k.cl", source)]);
    let mut command = folder.command(&words("inspect k.cl --statistics --no-probes --device radv"));
    command.envs([("RADV_FORCE_FAMILY", "navi21"), ("NODEVICE_SELECT", "1")]);
    command.envs([("RADV_DEBUG", "nocache"), ("OCLC_CACHE_DIR", ".")]);
    let output = command.env_remove("VK_ICD_FILENAMES").env_remove("OCLC_MASK").output().unwrap();
    let messages = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !messages.contains("ERROR"), "{messages}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn shows_the_registers_that_radv_reports() {
    let text = on_radeon(KERNELS);
    assert!(row(&text, "VGPRs").parse::<u32>().unwrap() > 0, "{text}");
    assert_eq!(row(&text, "Spilled VGPRs"), "0");
}

#[test]
fn radv_compiles_long_extremes_on_one_address() {
    let text = on_radeon(
        "__attribute__((reqd_work_group_size(1, 64, 1)))
        kernel void k(global long *most, local ulong *least, global long *x) {
            size_t i = get_global_id(1);
            x[i] = atom_max(most, x[i]) + atom_min(least, (ulong)x[i]);
        }",
    );
    assert!(row(&text, "Needs").contains("int64-atomics"), "{text}");
}

#[test]
fn explains_what_it_cannot_inspect() {
    let folder = Folder::with(&[("k.cl", KERNELS), ("none.cl", ""), ("text.spv", "no module")]);
    folder.succeed(&["k.cl"]);
    let module = folder.read("k.spv");
    folder.write("cut.spv", &module[..module.len() / 2]);
    for (arguments, message) in [
        ("missing.cl", "cannot read 'missing.cl'"),
        ("none.cl", "has no kernel"),
        ("text.spv", "'text.spv'"),
        ("cut.spv", "'cut.spv'"),
        ("k.spv -k other", "the program has: widen, count"),
        ("k.spv --local-size 8", "apply to source"),
    ] {
        let error = folder.fail(&words(&format!("inspect {arguments}")));
        assert!(error.contains(message), "{error}");
    }
}
