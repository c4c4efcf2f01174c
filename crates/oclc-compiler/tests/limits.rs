//! Programs at and past the limits of docs/limits.md, on a small stack.

use oclc_compiler::{Options, Source, compile};
use oclc_interface::{LaunchFacts, Target};

/// The least that a host program's thread may have.
const SMALL_STACK_BYTES: usize = 256 << 10;

/// Compiles, copies and drops a kernel. Gives the words of its module, or the first error.
fn build(declarations: &str, body: &str) -> Result<usize, String> {
    let text = format!("{declarations}\nkernel void run(global int *p, int n) {{\n{body}\n}}");
    let work = move || {
        let target = Target::default();
        let program = compile(Source::new("main.cl", &text), &Options::default(), &target);
        let module = program.and_then(|program| {
            let copy = program.clone();
            copy.generate(&target, None, &LaunchFacts::default())
        });
        module.map(|module| module.words.len()).map_err(|log| log.reports().remove(0).message)
    };
    std::thread::Builder::new().stack_size(SMALL_STACK_BYTES).spawn(work).unwrap().join().unwrap()
}

#[track_caller]
fn assert_stops(declarations: &str, body: &str, problem: &str) {
    let message = build(declarations, body).unwrap_err();
    assert!(message.contains(problem) && message.contains("the limit is"), "{message}");
}

fn nested(open: &str, middle: &str, close: &str, depth: usize) -> String {
    format!("{}{middle}{}", open.repeat(depth), close.repeat(depth))
}

fn numbered(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}

/// Macros `M0` to `M{levels}`, each of which is the one before it twice.
fn doubling(first: &str, levels: usize) -> String {
    format!("#define M0 {first}\n")
        + &numbered(levels, |i| format!("#define M{} M{i} M{i}\n", i + 1))
}

/// Types `s0` to `s{levels}`, each of which holds the one before it twice.
fn doubling_structs(first: &str, levels: usize) -> String {
    let next = |i| format!("typedef struct {{ s{i} a, b; }} s{};", i + 1);
    format!("typedef {first} s0;") + &numbered(levels, next)
}

#[test]
fn expressions_nest_up_to_their_limit() {
    let statement = |depth| format!("*p = {};", nested("(", "n", ")", depth));
    build("", &statement(65_000)).unwrap();
    assert_stops("", &statement(66_000), "nesting is too deep");
}

#[test]
fn other_recursions_share_that_limit() {
    for body in [
        nested("{", "", "}", 66_000),
        format!("int a = {};", nested("{", "1", "}", 66_000)),
        nested("typeof(", "int", ")", 66_000) + " a;",
    ] {
        assert_stops("", &body, "nesting is too deep");
    }
}

#[test]
fn control_flow_nests_up_to_its_limit() {
    let branches = |depth| nested("if (p[1]) { p[n]++;", "", "}", depth);
    build("", &branches(990)).unwrap();
    assert_stops("", &branches(10_000), "control flow in 'run'");
    build("", &format!("switch (n) {{ {} }}", numbered(1_100, |i| format!("case {i}: p[n]++;"))))
        .unwrap();
}

#[test]
fn crossing_gotos_take_code_in_proportion() {
    let goals: [fn(usize) -> usize; 4] =
        [|i| i * 61 + 17, |i| i.saturating_sub(2), |i| i + 2, |i| i + 100];
    for goal in goals {
        let words = |count| {
            let state = |i| format!("s{i}: n += p[{i}]; if (n & 1) goto s{};", goal(i) % count);
            build("", &(numbered(count, state) + "*p = n;")).unwrap()
        };
        assert!(words(1_200) < 8 * words(200));
    }
}

#[test]
fn types_have_a_depth() {
    build("", &format!("int {} a;", "*".repeat(256))).unwrap();
    assert_stops("", &format!("int a{};", "[1]".repeat(257)), "type is nested");
    assert_stops("", &nested("struct {", "int a;", "} b;", 257), "type is nested");
}

#[test]
fn a_cast_checks_its_type_once() {
    build("", &format!("*p = {};", nested("(typeof(", "n", "))(n)", 60))).unwrap();
}

#[test]
fn a_long_token_cannot_be_copied_without_end() {
    let string = format!("\"{}\"", "a".repeat(100_000));
    assert_stops(&doubling(&string, 30), "constant char text[] = M30;", "too many steps");
}

#[test]
fn small_declarations_cannot_stand_for_too_much() {
    let table = |i| format!("constant char table{i}[200000000] = {{ 1 }};");
    assert_stops(&numbered(2, table), "", "initial values");
    assert_stops("constant char a[] = { [0 ... 9000000] = 1 };", "", "too many values");
    assert_stops("struct s { char a[2000000]; }; kernel void k(struct s a) {}", "", "arguments");
    build(&doubling_structs("struct {}", 60), "s60 empty = { 1 };").unwrap();
}

#[test]
fn copying_a_huge_struct_stops() {
    let copy = "global s29 *q = (global s29 *)p; q[0] = q[1];";
    assert_stops(&doubling_structs("char", 29), copy, "too many instructions");
}

#[test]
fn what_spirv_cannot_hold_is_an_error() {
    let cases = numbered(16_384, |i| format!("case {i}:"));
    assert_stops("", &format!("switch (n) {{ {cases}; }}"), "too many cases");
    assert_stops(&format!("kernel void {}() {{}}", "k".repeat(5_000)), "", "name has too many");
    assert_stops(&format!("#line 1 \"{}\"", "a".repeat(5_000)), "", "file name");
}

#[test]
fn lists_have_a_length() {
    assert_stops("", &numbered(4_097, |i| format!("label{i}:;")), "too many labels");
    let parameters = numbered(4_096, |i| format!(", int a{i}"));
    assert_stops(&format!("kernel void k(int a{parameters}) {{}}"), "", "too many parameters");
}
