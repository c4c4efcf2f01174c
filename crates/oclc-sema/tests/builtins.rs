//! Calls every overload of every builtin, so that no definition is missing or ill-typed.

use oclc_builtins::{Base, Implementation, Overload, Special, Type};
use oclc_grammar::{Snippet, parse_snippet};
use oclc_ir::{Module, Space};
use oclc_sema::{LanguageVersion, Options};
use oclc_source::{Color, Context};

/// Compiles without any diagnostic to valid IR, or panics.
fn compile(text: &str, options: &Options) -> Module {
    let mut context = Context::default();
    let unit = parse_snippet(&mut context, &Snippet { name: "test", text, ..Snippet::default() });
    let module = unit.and_then(|unit| oclc_sema::compile(&unit, &mut context, options));
    let diagnostics = context.diagnostics.as_slice();
    assert!(diagnostics.is_empty(), "{}", context.sources.render(diagnostics, Color::Plain));
    let module = module.expect("a program without errors compiles");
    oclc_ir::verify(&module).unwrap_or_else(|error| panic!("{error}\n{text}"));
    module
}

/// An expression that has exactly the parameter's type. `space` is used where it is allowed.
fn argument(param: Type, space: Space) -> String {
    match (param.pointer, param.base) {
        (Some(pointer), base) => {
            let space = if pointer.spaces.contains(&space) { space } else { pointer.spaces[0] };
            format!("({space} {base} *)address")
        }
        (None, Base::Event) => "event".into(),
        (None, Base::Image(shape, accesses)) => format!("{}_{shape}", accesses[0]),
        (None, base) => format!("({base})address"),
    }
}

/// A statement with a call for each address space that the overload takes.
fn calls(name: &str, overload: &Overload) -> String {
    let mut params = overload.params.clone();
    if overload.implementation == Implementation::Special(Special::Reinterpret) {
        params[0] = overload.result;
    }
    let pointers = params.iter().filter_map(|param| param.pointer);
    let spaces = pointers.map(|pointer| pointer.spaces).max_by_key(|spaces| spaces.len());
    let statement = |&space| {
        let arguments: Vec<String> = params.iter().map(|&param| argument(param, space)).collect();
        let call = format!("{name}({})", arguments.join(", "));
        match overload.result.base {
            Base::Void => format!("{call};\n"),
            Base::Event => format!("event = {call};\n"),
            result => format!("*(global {result} *)address = {call};\n"),
        }
    };
    spaces.unwrap_or(&[Space::Private]).iter().map(statement).collect()
}

/// Compiles a kernel for each builtin that passes the filter, with a call of each overload.
fn call_all(options: Options, wanted: impl Fn(&Overload) -> bool) {
    let mut options = Options { version: LanguageVersion::V3_0, extra_warnings: false, ..options };
    let shapes = ["1d", "1d_buffer", "1d_array", "2d", "2d_array", "3d"];
    let image = |access, shape| format!(", {access} image{shape}_t {access}_image{shape}_t");
    let images =
        shapes.map(|shape| image("read_only", shape) + &image("write_only", shape)).concat();
    let mut text = String::from("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n");
    let names = oclc_builtins::names(300);
    for name in &names {
        let overloads = oclc_builtins::overloads(name, 300, |_| true);
        assert!(!overloads.is_empty(), "'{name}' has no overload");
        let body: String = overloads.iter().filter(|o| wanted(o)).map(|o| calls(name, o)).collect();
        options.extensions.extend(overloads.iter().filter_map(|o| o.needs).map(String::from));
        options.extensions.dedup();
        let images = if name.contains("image") { &images } else { "" };
        let head = format!("kernel void call_{name}(ulong address{images})");
        text += &format!("{head} {{ event_t event = 0;\n{body}}}\n");
    }
    assert_eq!(compile(&text, &options).kernels.len(), names.len());
}

#[test]
fn every_overload_compiles() {
    call_all(Options::default(), |_| true);
}

/// What an option switches off is not instantiated, so each needs a run of its own.
#[test]
fn the_library_compiles_with_each_option() {
    let default = Options::default;
    let variants = [
        Options { relaxed_math: true, finite_math_only: true, denorms_are_zero: true, ..default() },
        Options { correctly_rounded_divide_sqrt: true, ..default() },
        Options { generic_address_space: true, single_precision_constant: true, ..default() },
    ];
    for options in variants {
        call_all(options, |overload| overload.width <= 2 && overload.suffixes.result.is_none());
    }
}

#[test]
fn single_instructions_need_no_library() {
    let text = "kernel void run(global float4 *p, global int *count, float a) {
        size_t i = get_global_id(0);
        p[i] = mad(fabs(p[i]), a, max(p[i], convert_float4(as_int4(p[i]))));
        barrier(CLK_GLOBAL_MEM_FENCE);
        vstore4(select(p[i], dot(p[i], p[i]), isless(p[i], a)), atomic_inc(count), (global float *)p);
    }";
    assert_eq!(compile(text, &Options::default()).functions.len(), 1);
}

#[test]
fn a_constant_shuffle_only_moves_lanes() {
    let selects = |mask: &str| {
        let call = format!("shuffle2(p[0], p[1], (uint4)({mask}))");
        let text = format!("kernel void run(global int4 *p, uint n) {{ *p = {call}; }}");
        compile(&text, &Options::default()).to_string().contains("select")
    };
    assert!(!selects("7, 0, 9, 2"));
    assert!(selects("7, 0, n, 2"));
}

/// The floating-point operations of a statement, in order.
fn float_operations(statement: &str) -> Vec<String> {
    let text = format!("kernel void run(global float2 *p, float2 v) {{ {statement} }}");
    let ir = compile(&text, &Options::default()).to_string();
    let operations = ir.lines().filter_map(|line| line.split_once("f32 = ")).map(|parts| parts.1);
    operations.filter(|it| it.starts_with(['f', 'm'])).map(String::from).collect()
}

#[test]
fn dot_rounds_as_the_sum_written_out() {
    let written = float_operations("p->x = v.x * v.x + v.y * v.y;");
    assert_eq!(written.len(), 2);
    assert_eq!(float_operations("p->x = dot(v, v);"), written);
}

#[test]
fn contraction_sees_through_a_vector_literal() {
    let operations = float_operations("*p = (float2)(v.x, v.x * v.y) + v;");
    assert!(matches!(&operations[..], [a, b] if a.starts_with("fadd") && b.starts_with("mad")));
}
