//! What `-g` puts into a module.

mod folder;

use folder::Folder;

const HEADER: &str = "#define MIX(a, b) \\
    ((a) ^ (b))
int triple(int x) {
    return x * 3;
}
";

const KERNEL: &str = "#include \"lib/triple.h\"
kernel void k(global int *p) {
    int a = triple(p[0]);
    int b = MIX(a, p[1]);
    p[2] = popcount(b);
}
";

#[test]
fn instructions_name_their_lines_after_inlining() {
    let folder = Folder::with(&[("k.cl", KERNEL), ("lib/triple.h", HEADER)]);
    let text = folder.text(&["k.cl", "-g", "--emit", "spirv-text"]);
    assert!(!text.contains("OpFunctionCall"), "{text}");
    let id = |file: &str| {
        let definition = format!(" = OpString \"{file}\"");
        text.lines().find_map(|line| line.strip_suffix(&definition)).expect(&text)
    };
    for (op, file, line) in
        [("OpIMul", "lib/triple.h", 4), ("OpBitwiseXor", "k.cl", 4), ("OpBitCount", "k.cl", 5)]
    {
        let before = text.split_once(op).expect(&text).0;
        let place = before.rsplit_once("OpLine ").expect(&text).1;
        assert!(place.starts_with(&format!("{} {line} ", id(file))), "{op} in:\n{text}");
    }
    for (file, source) in [("k.cl", KERNEL), ("lib/triple.h", HEADER)] {
        assert!(text.contains(&format!("{} {source:?}", id(file))), "{text}");
    }

    let plain = folder.text(&["k.cl", "--emit", "spirv-text"]);
    assert!(!plain.contains("OpLine") && !plain.contains("OpSource"), "{plain}");
}

#[test]
fn a_module_holds_all_of_a_long_source_and_runs() {
    let long = format!("// \0{}\n{KERNEL}", "é".repeat(200_000));
    let folder = Folder::with(&[("k.cl", &long), ("lib/triple.h", HEADER)]);
    folder.succeed(&["k.cl", "-g", "-w"]);
    let module = folder.read("k.spv");
    let words: Vec<u32> = bytemuck::pod_collect_to_vec(&module);
    assert_eq!(oclc_compiler::disassemble(&words).matches('é').count(), 200_000);

    let output = folder.command(&["run", "k.spv", "--global", "1", "5,1,0"]).output().unwrap();
    assert_eq!(output.stdout, b"p = 5, 1, 3\n", "{output:?}");
}
