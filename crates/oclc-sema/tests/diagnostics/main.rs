//! Checks each `.cl` file in this folder, and compares the diagnostics with its comments.
//!
//! `// error: TEXT`, `// warning: TEXT` and `// note: TEXT` expect a message on their line that
//! contains the text. Every error and warning must be expected. A note without a place of its own
//! counts as being on its diagnostic's line. A file without errors must lower to valid IR.
//!
//! `// NO EXTENSIONS` and `// GENERIC` change the options.

use std::fs;
use std::path::Path;
use std::process::ExitCode;

use libtest_mimic::{Arguments, Failed, Trial};
use oclc_preprocess::{Config, Input};
use oclc_sema::{LanguageVersion, Options};
use oclc_source::{Context, Diagnostics, Origin, Place, Severity, SourceText, WarningOptions};

/// How deeply the generated programs nest, and the stack that they get.
const DEPTH: usize = 200;
const LENGTH: usize = 20_000;
const STACK_BYTES: usize = 256 * 1024;

#[derive(Debug)]
struct Message {
    line: u32,
    kind: &'static str,
    text: String,
}

fn main() -> std::io::Result<ExitCode> {
    let mut trials = Vec::new();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/diagnostics"))? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "cl") {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            trials.push(Trial::test(name, move || check(&fs::read_to_string(path)?)));
        }
    }
    trials.push(Trial::test("large_input_on_a_small_stack", large_input_on_a_small_stack));
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

fn large_input_on_a_small_stack() -> Result<(), Failed> {
    let sum = " + n".repeat(LENGTH);
    let (open, close) = ("(n ? ".repeat(DEPTH), " : 1)".repeat(DEPTH));
    let source = format!("kernel void run(global int *p, int n) {{ *p = {open}n{close}{sum}; }}");
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    let module = thread.spawn(move || compile(&source).1)?.join().map_err(|_| "panicked")?;
    Ok(oclc_ir::verify(&module.ok_or("the program is rejected")?)?)
}

fn check(source: &str) -> Result<(), Failed> {
    let (mut actual, module) = compile(source);
    let mut problems = Vec::new();
    for expected in expectations(source) {
        let matches = |message: &Message| {
            (message.line, message.kind) == (expected.line, expected.kind)
                && message.text.contains(&expected.text)
        };
        match actual.iter().position(matches) {
            Some(index) => drop(actual.remove(index)),
            None => problems.push(format!("missing: {expected:?}")),
        }
    }
    let surplus = actual.iter().filter(|message| message.kind != "note");
    problems.extend(surplus.map(|message| format!("unexpected: {message:?}")));
    if !problems.is_empty() {
        return Err(problems.join("\n").into());
    }
    match module {
        Some(module) => Ok(oclc_ir::verify(&module)?),
        None if source.contains("// error:") => Ok(()),
        None => Err("there is neither a module nor an error".into()),
    }
}

fn expectations(source: &str) -> Vec<Message> {
    let mut messages = Vec::new();
    for (line, text) in (1..).zip(source.lines()) {
        for comment in text.split("// ").skip(1) {
            for kind in ["error", "warning", "note"] {
                let text = comment.strip_prefix(kind).and_then(|rest| rest.strip_prefix(':'));
                messages.extend(text.map(|text| Message { line, kind, text: text.trim().into() }));
            }
        }
    }
    messages
}

fn compile(source: &str) -> (Vec<Message>, Option<oclc_ir::Module>) {
    let mut options = Options::default();
    if source.contains("// NO EXTENSIONS") {
        options.extensions.clear();
    }
    if source.contains("// GENERIC") {
        (options.version, options.generic_address_space) = (LanguageVersion::V2_0, true);
    }
    let diagnostics = Diagnostics::new(WarningOptions { error_limit: 0, ..Default::default() });
    let mut context = Context { diagnostics, ..Context::default() };
    let input =
        Input { path: Path::new("test.cl"), text: SourceText::new(source), origin: Origin::Main };
    let module = oclc_preprocess::preprocess(&mut context, input, Config::default())
        .and_then(|output| oclc_grammar::parse(&mut context, output.tokens))
        .and_then(|unit| oclc_sema::compile(&unit, &mut context, &options));

    let mut messages = Vec::new();
    let line_of = |place: Option<Place>| place.map(|place| place.line);
    for diagnostic in context.diagnostics.as_slice() {
        let report = context.sources.report(diagnostic);
        let line = line_of(report.location).unwrap_or(0);
        let kind = if report.severity == Severity::Error { "error" } else { "warning" };
        messages.push(Message { line, kind, text: report.message });
        for note in report.notes {
            let line = line_of(note.location).unwrap_or(line);
            messages.push(Message { line, kind: "note", text: note.message });
        }
    }
    (messages, module)
}
