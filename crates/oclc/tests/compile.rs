//! The compile command, run as a user runs it.

mod folder;

use std::io::Write;

use serde_json::{Value, json};

use folder::{Folder, silent_success};

const KERNEL: &str = "\
// A comment, then a continued line.
#define TWICE(x) \\
    ((x) * 2)
kernel void fill(global int *out, int n) { /* each item */
    out[get_global_id(0)] = TWICE(n);
}
";

const BROKEN: &str = "kernel void f(global int *out) {\n    /* é */ *out = ;\n}\n";

#[test]
fn writes_a_module_named_after_the_source() {
    let folder = Folder::with(&[("src/k.cl", KERNEL)]);
    folder.succeed(&["src/k.cl"]);
    assert_eq!(folder.read("k.spv")[..4], 0x0723_0203u32.to_le_bytes());
}

#[test]
fn reads_standard_input() {
    let folder = Folder::with(&[("k.cl", KERNEL)]);
    let mut child = folder.command(&["-"]).spawn().unwrap();
    child.stdin.take().unwrap().write_all(KERNEL.as_bytes()).unwrap();
    let module = silent_success(child.wait_with_output().unwrap());
    assert_eq!(module, folder.succeed(&["k.cl", "-o", "-"]));
}

#[test]
fn source_as_people_save_it_gives_the_same_module() {
    let folder = Folder::with(&[("k.cl", KERNEL)]);
    let clean = folder.succeed(&["k.cl", "-o", "-"]);
    let utf16 = format!("\u{FEFF}{KERNEL}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants: [(&str, Vec<u8>); 9] = [
        ("bom.cl", format!("\u{FEFF}{KERNEL}").into()),
        ("crlf.cl", KERNEL.replace('\n', "\r\n").into()),
        ("cr.cl", KERNEL.replace('\n', "\r").into()),
        ("latin1.cl", [b"/* caf\xE9*/ // \xE0\n", KERNEL.as_bytes()].concat()),
        ("utf8.cl", format!("// café 日本\n{KERNEL}").into()),
        ("utf16.cl", utf16),
        ("no-break spaces.cl", KERNEL.replace("    ", "\u{A0}\t").into()),
        ("unfinished.cl", KERNEL.trim_end().into()),
        ("mes données/noyau é.cl", KERNEL.into()),
    ];
    for (name, bytes) in variants {
        folder.write(name, &bytes);
        assert_eq!(folder.succeed(&[name, "-o", "-"]), clean, "{name}");
    }
}

#[test]
fn preprocessed_text_gives_the_same_module() {
    let source = "#include <k.h>\n#undef N\nkernel void g(global int *N) { *N = INT_MAX; }";
    let folder = Folder::with(&[("inc/k.h", KERNEL), ("main.cl", source)]);
    folder.succeed(&["-E", "main.cl", "-Iinc", "-DN=3", "-o", "flat.cl"]);
    let module = folder.succeed(&["main.cl", "-I", "inc", "-DN=3", "-o", "-"]);
    assert_eq!(folder.succeed(&["flat.cl", "-DN=3", "-o", "-"]), module);
}

#[test]
fn options_apply_in_order_with_one_dash() {
    let source = "A B C F(2) __OPENCL_C_VERSION__ __FAST_RELAXED_MATH__ cl_khr_fp64 cl_khr_fp16";
    let folder = Folder::with(&[("k.cl", source)]);
    let options = "-E k.cl -DA -D B=x=y -UA -UC -DC= -DF(x)=-x -cl-std=CL3.0 -cl-fast-relaxed-math \
                   -O0 -g -w -Werror --target -float64";
    let text = folder.text(&options.split_whitespace().collect::<Vec<_>>());
    assert_eq!(text.lines().last(), Some("A x=y -2 300 1 cl_khr_fp64 1"));
}

#[test]
fn errors_leave_every_output_untouched() {
    let folder = Folder::with(&[("k.cl", BROKEN), ("k.spv", "old"), ("k.d", "old")]);
    let message = folder.fail(&["k.cl", "-MD", "--reflect", "k.json"]);
    assert!(message.contains("k.cl:2:20"), "{message}");
    assert_eq!([folder.read("k.spv"), folder.read("k.d")], [b"old", b"old"]);
    assert_eq!(folder.file_count(), 3);
}

#[test]
fn one_unwritable_output_stops_the_others() {
    let folder = Folder::with(&[("k.cl", KERNEL), ("k.d", "old")]);
    let message = folder.fail(&["k.cl", "-MF", "k.d", "-o", "absent/k.spv"]);
    assert!(message.contains("cannot write 'absent/k.spv'"), "{message}");
    assert_eq!((folder.read("k.d"), folder.file_count()), (b"old".to_vec(), 2));
}

#[test]
fn never_writes_over_a_source_file() {
    let folder = Folder::with(&[("k.cl", "#include \"k.h\""), ("k.h", KERNEL)]);
    assert!(folder.fail(&["k.cl", "-o", "./k.cl"]).contains("also a source file"));
    assert!(folder.fail(&["k.cl", "--reflect", "k.h"]).contains("also a source file"));
    assert_eq!(folder.read("k.h"), KERNEL.as_bytes());
}

#[test]
fn a_missing_source_is_named() {
    assert!(Folder::with(&[]).fail(&["absent.cl"]).contains("cannot read 'absent.cl'"));
}

#[test]
fn warnings_can_be_errors_or_silent() {
    let folder = Folder::with(&[("k.cl", "#define A 1\n#define A 2\n")]);
    assert!(folder.fail(&["-E", "k.cl", "-Werror"]).starts_with("error: 'A' macro redefined"));
    assert!(folder.fail(&["-E", "k.cl", "-Werror=macro-redefined"]).starts_with("error"));
    folder.succeed(&["-E", "k.cl", "-Werror", "-w"]);
    folder.succeed(&["-E", "k.cl", "-Wno-macro-redefined"]);
}

#[test]
fn diagnostics_come_as_json() {
    let folder = Folder::with(&[("say \"é\".cl", BROKEN)]);
    let report: Value =
        serde_json::from_str(&folder.fail(&["say \"é\".cl", "--diagnostics", "json"])).unwrap();
    assert_eq!(report["severity"], "error");
    assert_eq!(report["message"], "expected expression");
    let place = json!({"file": "say \"é\".cl", "line": 2, "column": 20, "end_column": 21});
    assert_eq!(report["location"], place);
}

#[test]
fn depfiles_escape_their_paths() {
    let source = "#include \"a $b#.h\"\n#include \"a $b#.h\"\n";
    let folder = Folder::with(&[("my k.cl", source), ("my dir/a $b#.h", "")]);
    folder.succeed(&["-E", "my k.cl", "-I", "my dir", "-MD", "-o", "my k.i"]);
    let header = r"my\ dir/a\ $$b\#.h";
    let expected = format!("my\\ k.i: \\\n  my\\ k.cl \\\n  {header}\n{header}:\n");
    assert_eq!(String::from_utf8(folder.read("my k.d")).unwrap(), expected);
}

#[test]
fn emits_text_and_reflection() {
    let source = format!("{KERNEL}kernel void other(void) {{}}");
    let folder = Folder::with(&[("k.cl", &source)]);
    assert!(folder.text(&["k.cl", "--emit", "spirv-text"]).contains("OpEntryPoint GLCompute"));
    assert!(folder.text(&["k.cl", "--emit", "ir"]).contains("fill"));
    let json = folder.succeed(&["k.cl", "--kernel", "other", "--reflect"]);
    let reflection: oclc_interface::Reflection = serde_json::from_slice(&json).unwrap();
    let names: Vec<_> = reflection.kernels.iter().map(|kernel| &kernel.signature.name).collect();
    assert_eq!(names, ["other"]);
    assert!(folder.fail(&["k.cl", "--kernel", "third"]).contains("fill, other"));
}

#[test]
fn a_reader_may_stop_early() {
    let folder = Folder::with(&[]);
    let mut child = folder.command(&["-E", "-"]).spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all("word\n".repeat(50_000).as_bytes()).unwrap();
    silent_success(child.wait_with_output().unwrap());
}

#[test]
fn completions_list_the_options() {
    assert!(Folder::with(&[]).text(&["completions", "bash"]).contains("--cl-fast-relaxed-math"));
}
