//! A checked program, and the way from it to the back end.

use std::hash::Hash;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use oclc_interface::{LaunchFacts, Signature, Target};
use oclc_ir::{Location, Module};
use oclc_sema::Linker;
use oclc_source::{Context, Diagnostic, Interner, Loc};
use oclc_spirv::{Output, Request, SourceLine, Unsupported};

use crate::unit::Tokens;
use crate::{Log, Unit};

/// What the front end made of its sources. Several threads can generate modules from it at once.
#[derive(Clone, Debug)]
pub struct Program {
    module: Arc<Ir>,
    units: Vec<Tokens>,
    names: Arc<Interner>,
    warnings: Log,
    front_end_time: Duration,
}

/// Neither copying nor dropping this takes much stack, however deeply its code nests.
#[derive(Debug)]
struct Ir(Module);

impl Drop for Ir {
    fn drop(&mut self) {
        oclc_sema::drop_module(std::mem::take(&mut self.0));
    }
}

impl Program {
    /// `units` is absent if one of them could not be parsed.
    pub(crate) fn link(
        mut context: Context,
        linker: Linker,
        units: Option<Vec<Tokens>>,
        start: Instant,
    ) -> Result<Self, Log> {
        let output =
            units.and_then(|units| Some((Arc::new(Ir(linker.link(&mut context)?)), units)));
        let names = Arc::new(std::mem::take(&mut context.names));
        let ((module, units), warnings) = Log::conclude(context, output)?;
        Ok(Program { module, units, names, warnings, front_end_time: start.elapsed() })
    }

    /// What [`link`](crate::link) turns into this program again.
    pub fn units(&self) -> Vec<Unit> {
        self.units.iter().map(|unit| unit.to_unit(&self.warnings.sources, &self.names)).collect()
    }

    /// The size of the variables in the global address space.
    pub fn variables_bytes(&self) -> u32 {
        oclc_spirv::program_variables(self.ir()).size_bytes
    }

    /// The kernels in source order. [`generate`](Self::generate) takes an index into these.
    pub fn kernels(&self) -> impl ExactSizeIterator<Item = &Signature> {
        self.ir().kernels.iter().map(|kernel| &kernel.signature)
    }

    /// How long it took to compile or link the program.
    pub fn front_end_time(&self) -> Duration {
        self.front_end_time
    }

    pub fn warnings(&self) -> &Log {
        &self.warnings
    }

    /// A log of diagnostics about this program's source.
    pub fn log(&self, diagnostics: Vec<Diagnostic>) -> Log {
        Log { sources: self.warnings.sources.clone(), diagnostics }
    }

    /// The files that `#include` read from disk.
    pub fn dependencies(&self) -> &[PathBuf] {
        // Linked units include nothing.
        self.units.first().map_or(&[], |unit| &unit.dependencies)
    }

    /// The IR as the front end made it.
    pub fn ir(&self) -> &Module {
        &self.module.0
    }

    /// All of the program that decides what this build of [`generate`](Self::generate) makes of it.
    /// `None` if that includes the positions in the source.
    pub fn identity(&self) -> Option<impl Hash> {
        (!self.has_debug_info()).then_some((self.ir(), self.is_optimized()))
    }

    fn has_debug_info(&self) -> bool {
        self.units.iter().any(|unit| unit.options.debug_info)
    }

    fn is_optimized(&self) -> bool {
        self.units.iter().all(|unit| unit.options.optimize)
    }

    /// Makes a SPIR-V module of the kernel with the given index, or of all kernels.
    pub fn generate(
        &self,
        target: &Target,
        kernel: Option<usize>,
        facts: &LaunchFacts,
    ) -> Result<Output, Log> {
        let mut output = self.run_back_end(oclc_spirv::generate, target, kernel, facts)?;
        if self.units.iter().any(|unit| unit.options.debug_info) {
            let text_of = |file: &str| self.warnings.sources.numbered_text(file);
            output.words = oclc_spirv::with_source_text(&output.words, text_of);
        }
        Ok(output)
    }

    /// Quickly finds the errors that [`generate`](Self::generate) would give for some kernel.
    pub fn foresee_errors(&self, target: &Target) -> Result<(), Log> {
        self.run_back_end(oclc_spirv::foresee_errors, target, None, &LaunchFacts::default())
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
        let source_lines = self.has_debug_info().then_some(&source_line as _);
        let optimize = self.is_optimized();
        let request = Request { target, facts, kernel, optimize, source_lines };
        back_end(self.ir(), &request).map_err(|Unsupported { location, message }| {
            self.log(vec![Diagnostic::error(Loc::from_raw(location.0), message)])
        })
    }
}
