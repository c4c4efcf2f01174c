//! File tests of the passes.
//!
//! A file holds a line `; passes: NAME...`, a module, the line `; ---- expected`, and the module
//! after those passes. With `BLESS=1` the actual result is written into the file.

use std::path::Path;
use std::{env, fs};

use libtest_mimic::{Arguments, Failed, Trial};
use oclc_ir::{FuncId, Module, verify};
use oclc_opt::*;

const DIVIDER: &str = "; ---- expected\n";

fn main() -> std::io::Result<()> {
    env::set_current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/passes"))?;
    let mut trials = Vec::new();
    for entry in fs::read_dir(".")? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "ir") {
            trials.push(Trial::test(path.display().to_string(), move || check(&path)));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}

fn check(path: &Path) -> Result<(), Failed> {
    let file = fs::read_to_string(path)?;
    let (input, expected) = file.split_once(DIVIDER).unwrap_or((&file, ""));
    let passes =
        input.lines().find_map(|line| line.strip_prefix("; passes:")).ok_or("no passes")?;
    let mut module: Module = input.parse()?;
    verify(&module)?;
    for pass in passes.split_whitespace() {
        run(&mut module, pass);
        verify(&module)?;
    }

    let actual = module.to_string();
    if actual.parse::<Module>()?.to_string() != actual {
        return Err(format!("this text reads back differently:\n{actual}").into());
    }
    if env::var_os("BLESS").is_some() {
        fs::write(path, [input, DIVIDER, &actual].concat())?;
    } else if actual != expected {
        return Err(format!("the result differs; it is now:\n{actual}").into());
    }
    Ok(())
}

/// Passes over a whole module start from its last function.
fn run(module: &mut Module, pass: &str) {
    let functions: Vec<FuncId> = module.functions.keys().collect();
    let entry = functions[functions.len() - 1];
    match pass {
        "optimize" => return optimize(module, entry, Level::Full),
        "specialize_calls" => return specialize_calls(module, entry, |_| {}),
        _ => {}
    }
    for id in functions {
        let mut runner = Runner::take(module, id);
        let func = &mut runner.func;
        match pass {
            "forward_loads" => _ = forward_loads(func),
            "hoist_invariants" => hoist_invariants(func),
            "keep_in_registers" => _ = keep_in_registers(func),
            "narrow_integers" => _ = narrow_integers(func),
            "promote_slots" => _ = promote_slots(func),
            "remove_dead_code" => remove_dead_code(func),
            "remove_gotos" => runner.run_in_module(pass, remove_gotos),
            "unroll_fully" => _ = unroll_fully(func, Level::Full),
            "unroll_partly" => _ = unroll_partly(func, 2),
            "clean_up" => runner.clean_up(),
            _ => panic!("there is no pass `{pass}`"),
        }
    }
}
