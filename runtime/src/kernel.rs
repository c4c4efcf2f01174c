//! Kernels, and the choice of the variant that serves a launch.

use std::sync::Arc;
use std::time::Instant;

use oclc_interface::{Addressing, Feature, KernelLayout, LaunchFacts, Signature};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::launch::Launch;
use crate::log::log;
use crate::program::Origin;
use crate::range::Grid;
use crate::vulkan::{Pipeline, Shader, Specialization};
use crate::{Arg, Device, DeviceKind, Error, NdRange, Program, RawBuffer, Result};

/// A kernel of a [`Program`]. It holds no arguments, so threads can launch it at once.
#[derive(Clone)]
pub struct Kernel {
    program: Program,
    index: usize,
}

/// What a kernel's module is generated for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct ShaderKey {
    facts: LaunchFacts,
    addressing: Addressing,
}

/// The modules and pipelines that have been made for one kernel.
#[derive(Default)]
pub(crate) struct Variants {
    shaders: FxHashMap<ShaderKey, Arc<Shader>>,
    pipelines: FxHashMap<(ShaderKey, Specialization), Arc<Pipeline>>,
}

/// A program that tries every local size must not hoard pipelines.
const MAX_PIPELINES: usize = 256;

/// The argument block, the program data and the fault report may each take a descriptor.
const RESERVED_DESCRIPTORS: usize = 3;

impl Variants {
    pub fn modules(&self) -> Vec<Arc<[u32]>> {
        self.shaders.values().map(|shader| shader.words.clone()).collect()
    }
}

impl Kernel {
    pub(crate) fn new(program: Program, index: usize) -> Kernel {
        Kernel { program, index }
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn signature(&self) -> &Signature {
        &self.program.signatures()[self.index]
    }

    /// The kernel's interface and memory needs when nothing is known about the launch.
    pub fn layout(&self) -> Result<KernelLayout> {
        let facts = match &self.program.0.origin {
            Origin::Module(module) => module.reflection.kernels[self.index].facts.clone(),
            #[cfg(feature = "compiler")]
            Origin::Source(_) => LaunchFacts::default(),
        };
        let key = ShaderKey { facts, addressing: self.preferred_addressing() };
        Ok(self.shader(&mut self.program.0.variants[self.index].lock(), &key)?.layout.clone())
    }

    /// Checks one argument as a launch would.
    pub fn check_argument(&self, index: usize, argument: &Arg) -> Result<()> {
        let parameters = &self.signature().parameters;
        let parameter = parameters.get(index).ok_or_else(|| self.count_error(index + 1))?;
        argument.check(parameter).map_err(|problem| Error::Argument {
            kernel: self.name().into(),
            index,
            declaration: format!("{} {}", parameter.type_name, parameter.name),
            problem,
        })?;
        match argument.as_buffer() {
            Some(buffer) if !Arc::ptr_eq(buffer.memory.gpu(), self.device().gpu()) => {
                Err(Error::WrongDevice)
            }
            _ => Ok(()),
        }
    }

    fn name(&self) -> &str {
        &self.signature().name
    }

    fn device(&self) -> &Device {
        self.program.device()
    }

    fn count_error(&self, given: usize) -> Error {
        let expected = self.signature().parameters.len();
        Error::ArgumentCount { kernel: self.name().into(), expected, given }
    }

    /// Checks a launch, and compiles what it needs.
    pub(crate) fn prepare(&self, range: NdRange, arguments: &[Arg]) -> Result<Launch> {
        if arguments.len() != self.signature().parameters.len() {
            return Err(self.count_error(arguments.len()));
        }
        for (index, argument) in arguments.iter().enumerate() {
            self.check_argument(index, argument)?;
        }

        let mut variants = self.program.0.variants[self.index].lock();
        let (grid, key) = match &self.program.0.origin {
            Origin::Module(module) => {
                self.check_against(&module.reflection.kernels[self.index], range, arguments)?
            }
            #[cfg(feature = "compiler")]
            Origin::Source(_) => self.choose_variant(&mut variants, range, arguments)?,
        };
        let specialization = Specialization {
            local_size: grid.local_size,
            local_bytes: arguments.iter().filter_map(Arg::as_local_bytes).collect(),
        };
        let key = (key, specialization);
        let known = variants.pipelines.get(&key).cloned();
        let is_new = known.is_none();
        let pipeline = known.map_or_else(|| self.add_pipeline(&mut variants, key), Ok)?;
        drop(variants);

        let launch = Launch::new(pipeline, grid, arguments)?;
        if is_new && self.device().info().kind == DeviceKind::Cpu {
            launch.rehearse(self.device())?;
        }
        Ok(launch)
    }

    /// Checks that the launch is one that a ready-made module was compiled for.
    fn check_against(
        &self,
        layout: &KernelLayout,
        range: NdRange,
        arguments: &[Arg],
    ) -> Result<(Grid, ShaderKey)> {
        let facts = &layout.facts;
        let required = self.signature().required_local_size.or(facts.local_size);
        let grid = Grid::new(range, required, self.device().info())?;
        let is_written = |index: usize| {
            use oclc_interface::ArgumentLayout::Buffer;
            matches!(layout.arguments[index], Buffer { written: true, .. })
        };
        let writes_overlap = || overlaps(arguments, |a, b| is_written(a) || is_written(b));
        let addressing = self.program.0.addressing;
        let uses_descriptors = addressing == Addressing::Descriptors;

        let assumption = if facts.starts_at_origin && !grid.starts_at_origin() {
            "a range with no offset that fits one dispatch"
        } else if !facts.wide_ids && grid.needs_wide_ids() {
            "global ids below 2^31"
        } else if facts.distinct_buffers && writes_overlap() {
            "buffers that do not overlap"
        } else if uses_descriptors && layout.shares_global_memory && writes_overlap() {
            "descriptors, through which work-items cannot share overlapping buffers"
        } else {
            return Ok((grid, ShaderKey { facts: facts.clone(), addressing }));
        };
        Err(Error::BrokenAssumption { kernel: self.name().into(), assumption: assumption.into() })
    }

    /// Gathers the facts that cost nothing, and decides how to reach the buffers.
    #[cfg(feature = "compiler")]
    fn choose_variant(
        &self,
        variants: &mut Variants,
        range: NdRange,
        arguments: &[Arg],
    ) -> Result<(Grid, ShaderKey)> {
        let info = self.device().info();
        let grid = Grid::new(range, self.signature().required_local_size, info)?;
        let facts = LaunchFacts {
            local_size: Some(grid.local_size),
            starts_at_origin: grid.starts_at_origin(),
            distinct_buffers: !overlaps(arguments, |_, _| true),
            wide_ids: grid.needs_wide_ids(),
            ..LaunchFacts::default()
        };
        let mut key = ShaderKey { facts, addressing: self.preferred_addressing() };
        if key.addressing == Addressing::Descriptors && self.can_switch_to_addresses() {
            let mut buffers = arguments.iter().filter_map(Arg::as_buffer);
            let needs_addresses = buffers
                .any(|b| b.size_bytes() > info.limits.max_descriptor_bytes)
                || (!key.facts.distinct_buffers
                    && self.shader(variants, &key)?.layout.shares_global_memory);
            if needs_addresses {
                key.addressing = Addressing::Addresses;
            }
        }
        Ok((grid, key))
    }

    fn can_switch_to_addresses(&self) -> bool {
        !matches!(self.program.0.origin, Origin::Module(_))
            && self.device().target().has(Feature::BufferAddress)
    }

    fn preferred_addressing(&self) -> Addressing {
        let buffers = self.signature().parameters.iter().filter(|p| p.kind.is_buffer()).count();
        let limit = self.device().info().limits.max_descriptors as usize;
        if buffers + RESERVED_DESCRIPTORS > limit && self.can_switch_to_addresses() {
            return Addressing::Addresses;
        }
        self.program.0.addressing
    }

    fn shader(&self, variants: &mut Variants, key: &ShaderKey) -> Result<Arc<Shader>> {
        if let Some(shader) = variants.shaders.get(key) {
            return Ok(shader.clone());
        }
        let start = Instant::now();
        let shader = match &self.program.0.origin {
            Origin::Module(module) => module.shader(self.index, self.device())?,
            #[cfg(feature = "compiler")]
            Origin::Source(compiled) => {
                let addressing = key.addressing;
                let target =
                    oclc_interface::Target { addressing, ..self.device().target().clone() };
                let output = compiled.generate(&target, Some(self.index), &key.facts)?;
                let module =
                    crate::module::Module::new(output.words, output.reflection, self.device())?;
                module.shader(0, self.device())?
            }
        };
        log!("{}: module for {key:?} in {:.2?}", self.name(), start.elapsed());
        let shader = Arc::new(shader);
        variants.shaders.insert(key.clone(), shader.clone());
        Ok(shader)
    }

    fn add_pipeline(
        &self,
        variants: &mut Variants,
        key: (ShaderKey, Specialization),
    ) -> Result<Arc<Pipeline>> {
        if variants.pipelines.len() >= MAX_PIPELINES {
            *variants = Variants::default();
        }
        let shader = self.shader(variants, &key.0)?;
        let start = Instant::now();
        let pipeline = Arc::new(Pipeline::new(shader, &key.1)?);
        log!("{}: pipeline for {:?} in {:.2?}", self.name(), key.1, start.elapsed());
        variants.pipelines.insert(key, pipeline.clone());
        Ok(pipeline)
    }
}

impl std::fmt::Debug for Kernel {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("Kernel").field(&self.name()).finish()
    }
}

/// Whether two buffer arguments overlap, among the pairs of indices that `matters` accepts.
fn overlaps(arguments: &[Arg], matters: impl Fn(usize, usize) -> bool) -> bool {
    let indexed = arguments.iter().enumerate();
    let buffers: SmallVec<[(usize, &RawBuffer); 16]> =
        indexed.filter_map(|(index, argument)| Some((index, argument.as_buffer()?))).collect();
    buffers.iter().enumerate().any(|(position, &(a, first))| {
        buffers[..position].iter().any(|&(b, second)| first.overlaps(second) && matters(a, b))
    })
}
