//! What only the library can do: headers in memory, small stacks, and sharing between threads.

use oclc_compiler::{Header, Log, Options, Preprocessed, Program, Source, compile, preprocess};
use oclc_interface::Target;

/// The least that a host program's thread may have.
const SMALL_STACK_BYTES: usize = 256 << 10;

const _: () = {
    const fn can_be_shared<T: Send + Sync>() {}
    can_be_shared::<Program>();
    can_be_shared::<Log>();
};

fn preprocess_on_small_stack(text: String, headers: &[(&str, &str)]) -> Result<Preprocessed, Log> {
    let header = |&(name, text): &(&str, &str)| Header { name: name.into(), bytes: text.into() };
    let options = Options { headers: headers.iter().map(header).collect(), ..Options::default() };
    let thread = std::thread::Builder::new().stack_size(SMALL_STACK_BYTES);
    let run = move || preprocess(Source::new("main.cl", &text), &options, &Target::default());
    thread.spawn(run).unwrap().join().unwrap()
}

fn first_error(text: String, headers: &[(&str, &str)]) -> String {
    preprocess_on_small_stack(text, headers).unwrap_err().reports().remove(0).message
}

fn nested(open: &str, depth: usize) -> String {
    format!("{}1{}", open.repeat(depth), ")".repeat(depth))
}

#[test]
fn headers_in_memory_find_each_other() {
    let headers = [("lib/a.h", "#pragma once\n#include \"b.h\"\na"), ("lib/b.h", "b")];
    let text = "#include <lib/a.h>\n#include \"./lib/a.h\"".into();
    let result = preprocess_on_small_stack(text, &headers).unwrap();
    assert_eq!(result.text, "#line 1 \"lib/b.h\"\nb\n#line 3 \"lib/a.h\"\na\n");
    assert!(result.dependencies.is_empty());
}

#[test]
fn nesting_works_up_to_its_limit() {
    let calls = |depth| format!("#define F(x) x\n{}", nested("F(", depth));
    assert!(preprocess_on_small_stack(calls(1000), &[]).unwrap().text.ends_with("\n1\n"));
    assert!(first_error(calls(1100), &[]).starts_with("nesting is too deep"));
    let condition = |depth| format!("#if {}\nyes\n#endif", nested("0 || 1 * (", depth));
    assert!(preprocess_on_small_stack(condition(1000), &[]).unwrap().text.ends_with("\nyes\n"));
    assert!(first_error(condition(1100), &[]).starts_with("nesting is too deep"));
}

#[test]
fn endless_growth_is_an_error() {
    let include = "#include \"self.h\"";
    assert!(first_error(include.into(), &[("self.h", include)]).contains("nested too deeply"));
    let pieces = format!("#define G(x) {}\nG({})", "#x ".repeat(1000), "a".repeat(100_000));
    assert!(first_error(pieces, &[]).contains("too many steps"));
}

#[test]
fn other_vendors_options_get_a_note_even_with_werror() {
    let options = "-cl-nv-verbose -Werror".parse().unwrap();
    let program = compile(Source::new("main.cl", ""), &options, &Target::default()).unwrap();
    assert!(program.warnings().to_string().starts_with("note: ignoring '-cl-nv-verbose'"));
}

#[test]
fn only_a_part_of_a_long_line_is_shown() {
    let filler = "*p += 1; ".repeat(1000);
    let text = format!("kernel void run(global int *p) {{ {filler} *p = missing; {filler} }}");
    let log = compile(Source::new("main.cl", &text), &Options::default(), &Target::default());
    let shown = log.unwrap_err().to_string();
    let lines: Vec<&str> = shown.lines().collect();
    assert!(shown.len() < 300 && lines[1].ends_with("main.cl:1:9040"), "{shown}");
    assert_eq!(lines[2].find("missing"), lines[3].find('^'), "{shown}");
}

/// The IR that the front end makes of a call of `sin`.
fn ir_of_sine(options: &str) -> String {
    let source = Source::new("main.cl", "kernel void run(global float *p) { *p = sin(*p); }");
    compile(source, &options.parse().unwrap(), &Target::default()).unwrap().ir().to_string()
}

#[test]
fn math_is_precompiled_only_for_the_options_that_it_was_built_with() {
    let functions = |options| ir_of_sine(options).matches("func @").count();
    assert!(functions("") < functions("-cl-denorms-are-zero"));
    assert!(ir_of_sine("-cl-fast-relaxed-math").len() < ir_of_sine("").len() / 2);
}

#[test]
fn precompiled_image_functions_give_the_code_that_their_source_does() {
    let text = "kernel void run(image2d_t in, write_only image2d_t out, int2 at) {
        write_imagef(out, at, read_imagef(in, at));
    }";
    let [precompiled, from_source] =
        ["", "-cl-fp32-correctly-rounded-divide-sqrt"].map(|options| {
            let target = Target::default();
            let program = compile(Source::new("main.cl", text), &options.parse().unwrap(), &target);
            program
                .unwrap()
                .optimized_ir(&target, None, &Default::default())
                .unwrap()
                .lines()
                .count()
        });
    assert_eq!(precompiled, from_source);
}
