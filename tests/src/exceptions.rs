//! Reads `piglit-exceptions.txt`, which explains its own format.

use std::path::Path;

use anyhow::{Result, bail};

use crate::case::Launch;

const LIST: &str = include_str!("../piglit-exceptions.txt");

/// What the list says about one program.
#[derive(Clone, Default)]
pub struct Exceptions {
    /// Why the program cannot pass.
    pub known_failure: Option<&'static str>,
    /// An extension that the program uses without saying so.
    pub extension: Option<&'static str>,
    /// A kernel goes outside its buffers, which only descriptors keep from the neighbouring ones.
    pub overruns: bool,
    /// How the names of the tests start whose work-items race within a group.
    racing_tests: Option<&'static str>,
    corrections: Vec<Correction>,
}

#[derive(Clone)]
struct Correction {
    test: &'static str,
    listed: &'static str,
    right: &'static str,
}

impl Exceptions {
    pub fn of(program: &Path) -> Result<Exceptions> {
        let mut exceptions = Exceptions::default();
        for line in LIST.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            match line.split(" | ").collect::<Vec<_>>()[..] {
                [file, ..] if !program.ends_with(file) => {}
                [_, cause] => exceptions.known_failure = Some(cause),
                [_, "overruns", _cause] => exceptions.overruns = true,
                [_, rule, _cause] => match rule.split_once(' ') {
                    Some(("needs", extension)) => exceptions.extension = Some(extension),
                    Some(("alone", test)) => exceptions.racing_tests = Some(test),
                    _ => bail!("malformed exception: {line}"),
                },
                [_, test, listed, right, _cause] => {
                    exceptions.corrections.push(Correction { test, listed, right });
                }
                _ => bail!("malformed exception: {line}"),
            }
        }
        Ok(exceptions)
    }

    pub fn correct(&self, launch: &mut Launch) -> Result<()> {
        if self.racing_tests.is_some_and(|test| launch.name.starts_with(test)) {
            launch.local_size = Some(vec![1; launch.global_size.len()]);
        }
        for correction in self.corrections.iter().filter(|it| launch.name.starts_with(it.test)) {
            // The function's result is the first output, and others may have another type.
            if let Some(output) = launch.outputs.first_mut() {
                output.also_accept(correction.listed, correction.right)?;
            }
        }
        Ok(())
    }
}
