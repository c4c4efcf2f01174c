//! Makes a program that shows a fault smaller.
//!
//! This is delta debugging (Zeller and Hildebrandt, 2002) on each level of the draft's parts in
//! turn. It works from the end of the text, so that uses go before their declarations.

use std::path::Path;
use std::time::Instant;
use std::{fs, slice};

use anyhow::Result;
use oclc_compiler::{Options, Source, compile};
use oclc_interface::Target;

use crate::check::without_panic;
use crate::{Fault, Program, Reference, Verdict, check};

/// Saves at `path` the smallest program with a similar fault that it finds before the deadline.
pub fn shrink(
    reference: &Reference,
    program: &Program,
    fault: &Fault,
    path: &Path,
    deadline: Instant,
) -> Result<()> {
    let save = |program: &Program| -> Result<()> {
        Ok(fs::write(path, reference.cases(slice::from_ref(program))?.concat())?)
    };
    let fails_alike = || matches!(check(path, &[fault.variant], 1), Ok(Verdict::Fails(it)) if it.resembles(fault));
    let must_compile = compiles(program);
    let smallest = reduce(program.clone(), |candidate| {
        Instant::now() < deadline
            // Many candidates lack a declaration, which this finds in a fraction of the time.
            && compiles(candidate) == must_compile
            && save(candidate).is_ok()
            && fails_alike()
    });
    save(&smallest)
}

fn compiles(program: &Program) -> bool {
    let text = program.source();
    let front_end =
        || compile(Source::new("test.cl", &text), &Options::default(), &Target::default());
    without_panic(|| Ok(front_end().map(drop)?)).is_ok()
}

fn reduce(mut program: Program, mut fails: impl FnMut(&Program) -> bool) -> Program {
    if program.launches.len() > 1 {
        let alone = |launch| Program { draft: program.draft.clone(), launches: vec![launch] };
        let found = program.launches.iter().cloned().map(alone).find(&mut fails);
        program = found.unwrap_or(program);
    }
    loop {
        let length_before = program.draft.0.len();
        let mut depth = 0;
        while !program.draft.parts(depth).is_empty() {
            reduce_level(&mut program, depth, &mut fails);
            depth += 1;
        }
        if program.draft.0.len() == length_before {
            return program;
        }
    }
}

/// Tries to simplify runs of the parts at one depth, long runs first.
fn reduce_level(program: &mut Program, depth: usize, fails: &mut impl FnMut(&Program) -> bool) {
    let mut run_length = program.draft.parts(depth).len();
    while run_length > 0 {
        run_length = run_length.div_ceil(3);
        let mut end = program.draft.parts(depth).len();
        while end > 0 {
            let start = end.saturating_sub(run_length);
            let draft = program.draft.simplified(&program.draft.parts(depth)[start..end]);
            let candidate = Program { draft, launches: program.launches.clone() };
            if fails(&candidate) {
                *program = candidate;
            }
            end = start;
        }
        run_length -= usize::from(run_length == 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::draft::{Draft, removable_line, replaceable};

    #[test]
    fn keeps_only_what_the_fault_needs() {
        let sum = format!("x = {} / {};", replaceable("(a + b)", "1"), replaceable("zero", "1"));
        let inner = ["y++;", &sum, "y--;"].map(removable_line).concat();
        let lines = ["int x;", "int y;", &format!("{{\n{inner}}}"), "return;"];
        let draft = Draft(lines.map(removable_line).concat());

        let smallest = reduce(Program { draft, launches: Vec::new() }, |candidate| {
            let source = candidate.source();
            source.contains("int x;") && source.contains("/ zero")
        });
        assert_eq!(smallest.source(), "int x;\n{\n    x = 1 / zero;\n}\n");
    }
}
