//! Programs of several translation units, and programs that are stored as units.

use oclc_compiler::{LinkOptions, Options, Program, Source, Unit};
use oclc_compiler::{check_library, compile, compile_unit, link};
use oclc_interface::{LaunchFacts, Target};

/// Compiles each text as `0.cl`, `1.cl` and so on.
fn units(texts: &[&str]) -> Vec<Unit> {
    let options = "-cl-std=CL3.0".parse().unwrap();
    let unit = |(index, text)| {
        let path = format!("{index}.cl");
        compile_unit(Source::new(&path, text), &options, &Target::default()).unwrap().0
    };
    texts.iter().enumerate().map(unit).collect()
}

fn optimized(program: &Program) -> String {
    program.optimized_ir(&Target::default(), None, &LaunchFacts::default()).unwrap()
}

/// The first error of a link, as `file:line: message`.
fn link_error(texts: &[&str]) -> String {
    let report = link(&units(texts), &Target::default()).unwrap_err().reports().remove(0);
    let place = report.location.unwrap();
    format!("{}:{}: {}", place.file, place.line, report.message)
}

#[test]
fn units_share_what_is_external_and_keep_the_rest() {
    let shared = "typedef struct { int a, b; } pair; const sampler_t nearest = CLK_FILTER_NEAREST;
        inline int twice(int x) { return 2 * x; }";
    let first = "static int own(void) { return 1000; } static constant int step = 1;
        extern constant int base; int sum(pair p);
        kernel void run(global int *p) { *p = own() + base + twice(step) + sum((pair){10, 20}); }";
    let second = "static int own(void) { return 200; } static constant int step = 2;
        constant int base = 50000;
        int sum(pair p) { return own() + p.a + p.b + twice(step); }";
    let units = units(&[&format!("{shared}{first}"), &format!("{shared}{second}")]);
    let text = optimized(&link(&units, &Target::default()).unwrap());
    assert!(text.contains("51236"), "{text}");
}

#[test]
fn errors_point_into_the_sources() {
    let caller = "int f(int x);\nkernel void run(global int *p) { *p = f(1); }";
    let definition = "int f(int x) { return x; }";
    assert_eq!(link_error(&[caller]), "0.cl:2: 'f' is called but never defined");
    let hidden = link_error(&[caller, "static int f(int x) { return x; }"]);
    assert_eq!(hidden, "0.cl:2: 'f' is called but never defined");
    let repeated = link_error(&[caller, definition, definition]);
    assert_eq!(repeated, "2.cl:1: 'f' is defined in more than one unit");
    let other = link_error(&[caller, "int f(float x) { return x; }"]);
    assert_eq!(other, "0.cl:1: 'f' has another type in another unit");
    let variable = link_error(&["extern int n;", "\nfloat n;"]);
    assert_eq!(variable, "0.cl:1: 'n' has another type in another unit");
    let cycle = link_error(&["void a(); void b() { a(); }", "void b(); void a() { b(); }"]);
    assert!(cycle.starts_with("1.cl:1: recursive call to 'b'"), "{cycle}");
}

#[test]
fn a_library_may_lack_definitions_but_not_repeat_them() {
    let part = "int g(void); int f(void) { return g(); }";
    assert!(check_library(&units(&[part]), &Target::default()).is_ok());
    assert!(check_library(&units(&[part, part]), &Target::default()).is_err());
}

#[test]
fn a_stored_unit_gives_the_same_module() {
    let text =
        "#define IDLE(x) x + 1\nkernel void run(global float *N_) { IDLE(2); *N_ /= N * 0.1; }";
    let options = "-DN=3 -Werror -cl-single-precision-constant -cl-std=CL2.0".parse().unwrap();
    let (target, facts) = (Target::default(), LaunchFacts::default());
    let program = compile(Source::new("main.cl", text), &options, &target).unwrap();
    let [unit] = &program.units()[..] else { panic!("there is one unit") };
    let options: Options = unit.options.to_string().parse().unwrap();
    let again = link(&[Unit { text: unit.text.clone(), options }], &target).unwrap();
    let words = |program: &Program| program.generate(&target, None, &facts).unwrap().words;
    assert_eq!(words(&again), words(&program));
}

#[test]
fn link_options_are_checked() {
    let options = |text: &str| text.parse::<LinkOptions>().map(|options| options.create_library);
    assert_eq!(options("-cl-fast-relaxed-math"), Ok(false));
    assert_eq!(options("-enable-link-options -create-library"), Ok(true));
    assert!(options("-enable-link-options").is_err());
    assert!(options("-DN=1").is_err());
}
