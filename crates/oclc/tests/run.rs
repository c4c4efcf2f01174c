//! `oclc run` and `oclc exec`, as a user runs them.

mod folder;

use std::fs;
use std::process::Command;

use folder::{Folder, silent_success};

const KERNELS: &str = r#"
kernel void saxpy(float a, global const float *x, global float *y) {
    y[get_global_id(0)] += a * x[get_global_id(0)];
}
kernel void hello(int n) { printf("%d squared is %d\n", n, n * n); }
kernel void paint(write_only image2d_t out) {
    int x = get_global_id(0);
    write_imagef(out, (int2)(x, 0), (float4)(x, 0.2f, 0, 1));
}
kernel void halve(read_only image2d_t in, sampler_t sampler, write_only image2d_t out) {
    write_imagef(out, (int2)(0, 0), read_imagef(in, sampler, (float2)(0.5f, 0.5f)));
}"#;

fn words(command: &str) -> Vec<&str> {
    command.split(' ').collect()
}

/// Standard output of a run that must succeed.
fn run(folder: &Folder, command: &str) -> String {
    let output = folder.command(&words(command)).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn shows_what_a_kernel_writes_and_prints() {
    let folder = Folder::with(&[("k.cl", KERNELS)]);
    assert_eq!(run(&folder, "run k.cl -k saxpy --global 2 2 1,2 10,20"), "y = 12.0, 24.0\n");
    assert_eq!(run(&folder, "run k.cl -k hello --global 1 7"), "7 squared is 49\n");
}

#[test]
fn a_fault_is_reported_like_a_compile_error() {
    let folder = Folder::with(&[("k.cl", KERNELS)]);
    let report = folder.fail(&words("run k.cl -k saxpy --global 3 2 1,2,3 10,20 --save y=y.npy"));
    let expected = "\
error: out-of-bounds read of global argument 'y', in kernel 'saxpy'
  ┌─ k.cl:3:5
  │
3 │     y[get_global_id(0)] += a * x[get_global_id(0)];
  │     ^
  │
  = read of 4 bytes at offset 8, but the size is 8 bytes
  = work-item 2, which has local id 2 in group 0

note: 1 of 3 work-items had a fault
";
    assert_eq!((report.as_str(), folder.file_count()), (expected, 1));
}

#[test]
fn a_division_by_zero_is_a_warning_unless_unchecked() {
    let folder =
        Folder::with(&[("k.cl", "kernel void k(global int *x) { x[0] = 0 * (7 % x[1]); }")]);
    let messages = |command| {
        let output = folder.command(&words(command)).output().unwrap();
        assert_eq!((output.status.code(), &*output.stdout), (Some(0), &b"x = 0, 0\n"[..]));
        String::from_utf8(output.stderr).unwrap()
    };
    let warning = "warning: integer division by zero, in kernel 'k'\n  ┌─ k.cl:1:44";
    let checked = messages("run k.cl --global 1 5,0");
    assert!(checked.starts_with(warning), "{checked}");
    assert!(messages("run k.cl --global 1 5,0 --unchecked").starts_with("k took"));
}

#[test]
fn images_go_to_and_from_png_files() {
    let folder = Folder::with(&[("k.cl", KERNELS), ("bad.png", "no picture")]);
    run(&folder, "run k.cl -k paint --global 2 zeros:2x1 --save out=a.png");
    run(&folder, "run k.cl -k paint --global 2 zeros:2x1:rgba:unorm_int16 --save out=deep.png");
    let halve = |arguments: &str| format!("run k.cl -k halve --global 1 {arguments}");
    let linear = run(&folder, &halve("@a.png normalized,linear zeros:1x1"));
    assert_eq!(linear, "out = (128, 51, 0, 255)\n");
    let nearest = run(&folder, &halve("@deep.png:rg:float normalized zeros:1x1:rg:float"));
    assert_eq!(nearest, "out = (1.0, 0.2)\n");

    for (arguments, problem) in [
        ("@bad.png linear zeros:1x1", "not a valid PNG file"),
        ("@a.png smooth zeros:1x1", "not 'smooth'"),
        ("@a.png linear zeros:1x0", "it has no pixels"),
        ("@a.png linear zeros:1x1:rgb:float", "not a supported format"),
        ("@a.png linear zeros:1x1:r:float --save out=b.png", "PNG cannot hold r:float"),
    ] {
        let message = folder.fail(&words(&halve(arguments)));
        assert!(message.contains(problem), "{message}");
    }
}

#[test]
fn a_module_serves_only_the_launches_that_its_facts_describe() {
    let folder = Folder::with(&[("k.cl", KERNELS)]);
    folder.succeed(&words("k.cl --kernel hello --argument n=-3 -o hello.spv"));
    assert_eq!(run(&folder, "run hello.spv --global 1 n=-3"), "-3 squared is 9\n");
    assert!(folder.fail(&words("run hello.spv --global 1 4")).contains("other values"));

    let facts = "--local-size 2 --global-size 4 --distinct-buffers --schedule 8";
    folder.succeed(&words(&format!("k.cl --kernel saxpy {facts} -o saxpy.spv")));
    let launch = |global: u32| format!("run saxpy.spv --global {global} 2 1,2,3,4 zeros:4");
    assert_eq!(run(&folder, &launch(4)), "y = 2.0, 4.0, 6.0, 8.0\n");
    assert!(folder.fail(&words(&launch(2))).contains("another size"));
}

#[test]
fn exec_finds_the_installed_library_and_becomes_the_program() {
    let prefix = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let prefix = prefix.path().canonicalize().unwrap();
    let (oclc, library) = (prefix.join("bin/oclc"), prefix.join("lib/liboclc_icd.so"));
    ["bin", "lib"].iter().for_each(|name| fs::create_dir(prefix.join(name)).unwrap());
    fs::hard_link(env!("CARGO_BIN_EXE_oclc"), &oclc).unwrap();
    let exec = |program: &[&str]| {
        Command::new(&oclc)
            .env_remove("OCLC_ICD")
            .args(["exec", "--"])
            .args(program)
            .output()
            .unwrap()
    };
    let message = String::from_utf8(exec(&["true"]).stderr).unwrap();
    assert!(message.contains("cargo build --release"), "{message}");

    fs::write(&library, "").unwrap();
    let show = r#"printf '%s\n' "$OCL_ICD_VENDORS" "$OCL_ICD_FILENAMES" "$0""#;
    let shown = String::from_utf8(silent_success(exec(&["sh", "-c", show, "-cl-x $y"]))).unwrap();
    assert_eq!(shown, format!("{0}\n{0}\n-cl-x $y\n", library.display()));
    assert_eq!(exec(&["sh", "-c", "exit 42"]).status.code(), Some(42));
    assert_eq!(exec(&["./no such program"]).status.code(), Some(127));
}
