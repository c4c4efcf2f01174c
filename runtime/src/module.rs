//! SPIR-V modules with their reflection, and the checks of those that come from a file.

use std::sync::Arc;

use oclc_interface::{
    Addressing, ArgumentLayout, Implicit, KernelLayout, LOCAL_SIZE_SPEC_IDS, Loops, ParameterKind,
    Reflection, ReflectionError, SystemBuffer,
};
use rspirv::binary::Assemble;
use rspirv::dr;
use rustc_hash::FxHashSet;

use crate::vulkan::Shader;
use crate::{Device, Error, Result, fences, loop_guard, variables};

/// A module that is ready for one device.
pub(crate) struct Module {
    pub words: Arc<[u32]>,
    pub reflection: Reflection,
    /// Where the [`loop_guard`] reports, if the module has one.
    pub fault_binding: Option<u32>,
}

impl Module {
    /// Takes a module that is known to be sound, and works round the device's faults.
    pub fn new(words: Vec<u32>, reflection: Reflection, device: &Device) -> Result<Module> {
        if !device.caps_loops() {
            loop_guard::check_none_is_resumed(&reflection)?;
            return Ok(Module { words: words.into(), reflection, fault_binding: None });
        }
        let (module, fault_binding) = loop_guard::add(fences::remove(parse(&words)?), &reflection);
        Ok(Module { words: module.assemble().into(), reflection, fault_binding })
    }

    /// Reads a file's bytes. This finds accidents, such as a file cut short; it is no validator.
    pub fn load(bytes: &[u8], device: &Device) -> Result<Module> {
        let invalid = |error: ReflectionError| Error::InvalidModule(error.to_string());
        let (words, rest) = bytes.as_chunks();
        let words: Vec<u32> = words.iter().map(|&word| u32::from_le_bytes(word)).collect();
        let reflection = Reflection::from_spirv(&words).map_err(invalid)?;
        if !rest.is_empty() || !is_whole(&parse(&words)?, &reflection) {
            return Err(invalid(ReflectionError::Damaged));
        }
        if let Some(kernel) = reflection.kernels.iter().find(|k| !is_consistent(k, &reflection)) {
            let name = &kernel.signature.name;
            return Err(Error::InvalidModule(format!("the reflection of `{name}` is damaged")));
        }

        let target = device.target();
        if reflection.vulkan > target.vulkan {
            let (needed, present) = (reflection.vulkan, target.vulkan);
            let problem = format!("the module needs {needed}, but the device has {present}");
            return Err(Error::Unsupported(problem));
        }
        if let Some(&feature) = reflection.features.difference(&target.features).next() {
            return Err(Error::MissingFeature(feature));
        }
        let mut dispatches =
            reflection.kernels.iter().filter_map(|kernel| kernel.dispatch.as_ref());
        if !dispatches.all(|dispatch| device.info().limits.allow(dispatch)) {
            return Err(Error::Unsupported(
                "the module's schedule exceeds the device's limits".into(),
            ));
        }
        Module::new(words, reflection, device)
    }

    /// Prepares the kernel with this index for making pipelines.
    pub fn shader(&self, index: usize, device: &Device) -> Result<Shader> {
        let layout = self.reflection.kernels[index].clone();
        let upload = |data: &oclc_interface::ProgramData| {
            Ok::<_, Error>((data.binding, device.raw_buffer_from(&data.bytes, Default::default())?))
        };
        let program_data = layout.program_data.as_ref().map(upload).transpose()?;
        Shader::new(device.gpu(), self, layout, program_data)
    }
}

pub(crate) fn parse(words: &[u32]) -> Result<dr::Module> {
    dr::load_words(words)
        .map_err(|error| Error::InvalidModule(format!("{}: {error}", ReflectionError::Damaged)))
}

/// Whether the module defines every id that it uses, and an entry point for every kernel.
fn is_whole(module: &dr::Module, reflection: &Reflection) -> bool {
    let bound = module.header.as_ref().map_or(0, |header| header.bound);
    let defined: FxHashSet<u32> = module.all_inst_iter().filter_map(|i| i.result_id).collect();
    let mut used = module.all_inst_iter().flat_map(|instruction| {
        instruction.operands.iter().filter_map(|o| o.id_ref_any()).chain(instruction.result_type)
    });
    let entry_points: FxHashSet<&str> =
        module.entry_points.iter().map(|entry| entry.operands[2].unwrap_literal_string()).collect();

    const MAX_ID_BOUND: u32 = 0x3f_ffff;
    bound <= MAX_ID_BOUND
        && defined.iter().all(|&id| id < bound)
        && used.all(|id| defined.contains(&id))
        && reflection.kernels.iter().all(|k| entry_points.contains(k.signature.name.as_str()))
}

/// Whether a launch can follow the layout without going outside the argument block.
fn is_consistent(kernel: &KernelLayout, reflection: &Reflection) -> bool {
    let parameters = &kernel.signature.parameters;
    let block_bytes = kernel.argument_block.size_bytes;
    let fits = |offset: u32, size: u32| offset.checked_add(size).is_some_and(|e| e <= block_bytes);
    let mut spec_ids: FxHashSet<u32> = LOCAL_SIZE_SPEC_IDS.into_iter().collect();

    let arguments_fit =
        kernel.arguments.iter().zip(parameters).all(|(place, parameter)| match *place {
            ArgumentLayout::Value { offset } => {
                parameter.kind.is_value() && fits(offset, parameter.data.size_bytes)
            }
            ArgumentLayout::Buffer { binding, read, written } => {
                let needs_binding =
                    (read || written) && reflection.addressing == Addressing::Descriptors;
                parameter.kind.is_buffer() && (binding.is_some() || !needs_binding)
            }
            ArgumentLayout::Local { spec_id } => {
                parameter.kind == ParameterKind::Local && spec_ids.insert(spec_id)
            }
        });
    let kind = |index: u32| parameters.get(index as usize).map(|parameter| parameter.kind);
    let system_buffers_fit = kernel.system_buffers.iter().all(|system| {
        let has_contents = match system.buffer {
            SystemBuffer::Variables => {
                reflection.variables.as_ref().is_some_and(variables::are_consistent)
            }
            SystemBuffer::Printf | SystemBuffer::Progress => true,
            SystemBuffer::Faults | SystemBuffer::Shadow => false,
        };
        has_contents
            && system.binding.is_some() == (reflection.addressing == Addressing::Descriptors)
    });
    let implicit_arguments_fit = kernel.implicit_arguments.iter().all(|implicit| {
        let exists = match implicit.value {
            Implicit::WorkDim => true,
            Implicit::GlobalOffset(d)
            | Implicit::GlobalSize(d)
            | Implicit::EnqueuedLocalSize(d)
            | Implicit::GroupCount(d)
            | Implicit::FirstGlobalId(d)
            | Implicit::FirstGroupId(d) => d < 3,
            Implicit::ProgramDataAddress => kernel.program_data.is_some(),
            Implicit::BufferBase(index)
            | Implicit::BufferAddress(index)
            | Implicit::BufferSize(index) => match kind(index) {
                Some(kind) => kind.is_buffer(),
                None => kernel.system_buffers.iter().any(|system| system.index == index),
            },
            Implicit::ExactSize(_) => false,
            Implicit::Image(index, _) => kind(index) == Some(ParameterKind::Image),
        };
        exists && matches!(implicit.size_bytes, 4 | 8) && fits(implicit.offset, implicit.size_bytes)
    });
    let has_progress = kernel.system_buffers.iter().any(|it| it.buffer == SystemBuffer::Progress);
    let progress_fits = match kernel.loops {
        Some(Loops::Resumed(slot)) => has_progress && slot.group_words > 0,
        _ => !has_progress,
    };
    let mut seen = FxHashSet::default();
    kernel.arguments.len() == parameters.len()
        && block_bytes.is_multiple_of(4)
        && arguments_fit
        && implicit_arguments_fit
        && system_buffers_fit
        && progress_fits
        && bindings(kernel).all(|binding| seen.insert(binding))
}

/// The bindings that need a descriptor.
pub(crate) fn bindings(kernel: &KernelLayout) -> impl Iterator<Item = u32> {
    let buffers = kernel.arguments.iter().filter_map(|place| match *place {
        ArgumentLayout::Buffer { binding, read, written } if read || written => binding,
        _ => None,
    });
    let program_data = kernel.program_data.as_ref().map(|data| data.binding);
    let system = kernel.system_buffers.iter().filter_map(|system| system.binding);
    buffers.chain(system).chain(kernel.argument_block.binding).chain(program_data)
}
