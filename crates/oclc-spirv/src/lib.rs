//! The back end: optimises each kernel, legalises it for a Vulkan device and emits SPIR-V.

#![forbid(unsafe_code)]

use oclc_interface::{Feature, LaunchFacts, Reflection, Target};
use oclc_ir::{Location, Module};
use rayon::prelude::*;
use rspirv::binary::Disassemble;

use crate::pipeline::Legal;
use crate::system::VariableOffsets;

mod check;
mod cooperation;
mod cpu;
mod direct_reads;
mod division;
mod emit;
mod entry;
mod exits;
mod facts;
mod foresee;
mod images;
mod inputs;
mod join;
mod layout;
mod legalise;
mod memory;
mod nesting;
mod pipeline;
mod pointers;
mod refine;
mod regroup;
mod resume;
mod schedule;
mod shrink;
mod source_text;
mod system;
mod workarounds;

pub use cooperation::Cooperation;
pub use foresee::foresee_errors;
pub use source_text::with_source_text;
pub use system::program_variables;

/// What to make of a module.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub target: &'a Target,
    pub facts: &'a LaunchFacts,
    /// An index into [`Module::kernels`], or `None` for all kernels.
    pub kernel: Option<usize>,
    pub optimize: bool,
    /// Resolves locations, if the module is to carry source lines.
    pub source_lines: Option<&'a (dyn Fn(Location) -> Option<SourceLine> + Sync)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLine {
    pub file: String,
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Debug)]
pub struct Output {
    /// The SPIR-V module, with the reflection embedded.
    pub words: Vec<u32>,
    pub reflection: Reflection,
}

/// Valid code that the target cannot run.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Unsupported {
    pub location: Location,
    pub message: String,
}

/// The passes recurse over nested constructs, whose depth is limited. This much stack holds the
/// deepest function, whatever thread the caller is on. Only the pages in use cost memory.
const STACK_BYTES: usize = 32 << 20;

/// A smaller program compiles in less time than threads take to start.
const LEAST_PARALLEL_VALUES: usize = 4_000;
/// So many kernels are compiled before any is emitted, which bounds the memory that they take.
const KERNELS_AT_ONCE: usize = 16;

/// Compiles the requested kernels of `module`, as the front end made it, to one SPIR-V module.
pub fn generate(module: &Module, request: &Request) -> Result<Output, Unsupported> {
    let kernels = request.kernels(module);
    let all_sizes_known = kernels.iter().all(|kernel| request.local_size(kernel).is_some());
    let write = |mut writer: emit::ModuleWriter| {
        for_each_kernel(module, request, |kernel| writer.add_kernel(kernel))?;
        writer.finish(module)
    };
    let output = write(emit::ModuleWriter::new(request, all_sizes_known))?;
    let Reflection { features, kernels, .. } = &output.reflection;
    if features.contains(&Feature::MemoryModel)
        || !kernels.iter().any(|kernel| emit::needs_vulkan_model(kernel, request.target))
    {
        return Ok(output);
    }
    // A kernel needs another memory model than those before it were written for.
    let mut writer = emit::ModuleWriter::new(request, all_sizes_known);
    writer.use_vulkan_model();
    write(writer)
}

/// The text of each requested kernel's IR as it goes to the emitter, for `--emit ir`.
pub fn optimized_ir(module: &Module, request: &Request) -> Result<String, Unsupported> {
    let mut texts = Vec::new();
    for_each_kernel(module, request, |kernel| {
        texts.push(kernel.module.to_string());
        Ok(())
    })?;
    Ok(texts.join("\n"))
}

/// Compiles the requested kernels, and passes them on in order.
fn for_each_kernel(
    module: &Module,
    request: &Request,
    mut take: impl FnMut(Legal) -> Result<(), Unsupported>,
) -> Result<(), Unsupported> {
    let variables = VariableOffsets::of(module);
    let compile = |kernel| with_stack(|| pipeline::compile(module, &variables, kernel, request));
    let is_large = || {
        module.functions.values().map(|func| func.values.len()).sum::<usize>()
            >= LEAST_PARALLEL_VALUES
    };
    let kernels = request.kernels(module);
    let is_parallel = kernels.len() > 1 && is_large();
    with_stack(|| {
        for kernels in kernels.chunks(KERNELS_AT_ONCE) {
            let compiled: Vec<_> = match is_parallel {
                true => kernels.par_iter().map(compile).collect(),
                false => kernels.iter().map(compile).collect(),
            };
            compiled.into_iter().try_for_each(|kernel| take(kernel?))?;
        }
        Ok(())
    })
}

/// Runs `work` with the stack that a walk over the deepest function takes.
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK_BYTES - (1 << 20), STACK_BYTES, work)
}

/// The assembly text of a module that [`generate`] made.
pub fn disassemble(words: &[u32]) -> String {
    rspirv::dr::load_words(words).expect("generated modules are well formed").disassemble() + "\n"
}

impl Request<'_> {
    fn kernels<'m>(&self, module: &'m Module) -> &'m [oclc_ir::Kernel] {
        self.kernel.map_or(&module.kernels, |index| &module.kernels[index..=index])
    }

    fn global_size(&self) -> Option<[u32; 3]> {
        self.facts.global_size.filter(|_| self.facts.starts_at_origin && !self.facts.wide_ids)
    }

    /// The kernel's work-group size, if the source or the launch fixes it.
    fn local_size(&self, kernel: &oclc_ir::Kernel) -> Option<[u32; 3]> {
        self.facts.local_size.or(kernel.signature.required_local_size)
    }
}
