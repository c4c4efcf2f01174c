//! A checked program, and the way from it to the back end.

use std::path::PathBuf;

use oclc_interface::{LaunchFacts, Signature, Target};
use oclc_ir::{Location, Module};
use oclc_source::{Diagnostic, Loc};
use oclc_spirv::{Output, Request, SourceLine, Unsupported};

use crate::{Log, Options};

/// What the front end made of a source. Several threads can generate modules from it at once.
#[derive(Clone, Debug)]
pub struct Program {
    module: Module,
    dependencies: Vec<PathBuf>,
    warnings: Log,
    optimize: bool,
    debug_info: bool,
}

impl Program {
    pub(crate) fn new(
        module: Module,
        dependencies: Vec<PathBuf>,
        warnings: Log,
        options: &Options,
    ) -> Self {
        let Options { optimize, debug_info, .. } = *options;
        Program { module, dependencies, warnings, optimize, debug_info }
    }

    /// The kernels in source order. [`generate`](Self::generate) takes an index into these.
    pub fn kernels(&self) -> impl ExactSizeIterator<Item = &Signature> {
        self.module.kernels.iter().map(|kernel| &kernel.signature)
    }

    pub fn warnings(&self) -> &Log {
        &self.warnings
    }

    /// The files that `#include` read from disk.
    pub fn dependencies(&self) -> &[PathBuf] {
        &self.dependencies
    }

    /// The IR as the front end made it.
    pub fn ir(&self) -> &Module {
        &self.module
    }

    /// Makes a SPIR-V module of the kernel with the given index, or of all kernels.
    pub fn generate(
        &self,
        target: &Target,
        kernel: Option<usize>,
        facts: &LaunchFacts,
    ) -> Result<Output, Log> {
        self.run_back_end(oclc_spirv::generate, target, kernel, facts)
    }

    /// The text of the IR that [`generate`](Self::generate) would turn into SPIR-V.
    pub fn optimized_ir(
        &self,
        target: &Target,
        kernel: Option<usize>,
        facts: &LaunchFacts,
    ) -> Result<String, Log> {
        self.run_back_end(oclc_spirv::optimized_ir, target, kernel, facts)
    }

    fn run_back_end<T>(
        &self,
        back_end: fn(&Module, &Request) -> Result<T, Unsupported>,
        target: &Target,
        kernel: Option<usize>,
        facts: &LaunchFacts,
    ) -> Result<T, Log> {
        let sources = &self.warnings.sources;
        let source_line = |location: Location| {
            let position = sources.position(Loc::from_raw(location.0))?;
            let file = position.file.to_owned();
            Some(SourceLine { file, line: position.line, column: position.column })
        };
        let source_lines = self.debug_info.then_some(&source_line as _);
        let request = Request { target, facts, kernel, optimize: self.optimize, source_lines };
        back_end(&self.module, &request).map_err(|Unsupported { location, message }| {
            let error = Diagnostic::error(Loc::from_raw(location.0), message);
            Log { sources: sources.clone(), diagnostics: vec![error] }
        })
    }
}
