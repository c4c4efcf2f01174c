//! Compiles stand-alone modules, as the command line does.

use anyhow::{Result, ensure};
use oclc_compiler::{Log, Options, Source, compile};
use oclc_interface::{LaunchFacts, Target};

use crate::validate::validate;

/// All that decides a module besides its source.
#[derive(Default)]
pub struct Settings {
    pub options: Options,
    pub target: Target,
    pub facts: LaunchFacts,
}

impl Settings {
    /// The module with all kernels, or the compiler's errors.
    pub fn compile(&self, source: Source) -> Result<Vec<u32>, Log> {
        let program = compile(source, &self.options, &self.target)?;
        Ok(program.generate(&self.target, None, &self.facts)?.words)
    }

    /// The module, after checking that it is valid and that a second compile gives the same.
    pub fn compile_checked(&self, source: Source) -> Result<Vec<u32>> {
        let words = self.compile(source)?;
        validate(&words)?;
        ensure!(words == self.compile(source)?, "compiling twice gives different modules");
        Ok(words)
    }
}
