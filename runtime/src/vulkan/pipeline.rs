//! A kernel's layouts, and the pipelines that are made with them.

use std::ffi::CString;
use std::sync::Arc;

use ash::vk;
use oclc_interface::{
    Addressing, ArgumentLayout, Feature, KernelLayout, LOCAL_SIZE_SPEC_IDS, PrintfFormat,
    SystemBinding, SystemBuffer,
};
use smallvec::SmallVec;

use super::Gpu;
use crate::module::{self, Module};
use crate::schedule::exit;
use crate::{Error, RawBuffer, Result};

/// The largest argument block.
pub(crate) const MAX_BLOCK_BYTES: u32 = 128 << 10;

/// One kernel of a module, with its Vulkan layouts.
pub(crate) struct Shader {
    gpu: Arc<Gpu>,
    pub words: Arc<[u32]>,
    pub layout: KernelLayout,
    pub addressing: Addressing,
    pub fault_binding: Option<u32>,
    /// The binding and the uploaded bytes.
    pub program_data: Option<(u32, RawBuffer)>,
    /// The program's variables, if the kernel uses them.
    pub variables: Option<RawBuffer>,
    pub printf_formats: Vec<PrintfFormat>,
    uses_subgroups: bool,
    pub pushes_descriptors: bool,
    pub set_layout: vk::DescriptorSetLayout,
    pub pipeline_layout: vk::PipelineLayout,
}

impl Shader {
    pub fn new(
        gpu: &Arc<Gpu>,
        module: &Module,
        layout: KernelLayout,
        program_data: Option<(u32, RawBuffer)>,
    ) -> Result<Shader> {
        let describe = |binding| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(binding)
                .descriptor_type(vk::DescriptorType::STORAGE_BUFFER)
                .descriptor_count(1)
                .stage_flags(vk::ShaderStageFlags::COMPUTE)
        };
        let bindings: Vec<_> =
            module::bindings(&layout).chain(module.fault_binding).map(describe).collect();
        check_limits(gpu, &layout, bindings.len())?;
        let block = layout.argument_block;

        // From here on, `drop` releases whatever has been made.
        let mut shader = Shader {
            gpu: gpu.clone(),
            words: module.words.clone(),
            layout,
            addressing: module.reflection.addressing,
            fault_binding: module.fault_binding,
            program_data,
            variables: None,
            printf_formats: module.reflection.printf_formats.clone(),
            uses_subgroups: module.reflection.features.contains(&Feature::Subgroups),
            pushes_descriptors: (1..=gpu.max_push_descriptors as usize).contains(&bindings.len()),
            set_layout: vk::DescriptorSetLayout::null(),
            pipeline_layout: vk::PipelineLayout::null(),
        };
        let mut set_info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        if shader.pushes_descriptors {
            set_info = set_info.flags(vk::DescriptorSetLayoutCreateFlags::PUSH_DESCRIPTOR_KHR);
        }
        // SAFETY: The bindings are distinct and within the device's limits.
        shader.set_layout = unsafe { gpu.raw.create_descriptor_set_layout(&set_info, None) }?;

        let set_layouts = [shader.set_layout];
        let push_constants = [vk::PushConstantRange::default()
            .stage_flags(vk::ShaderStageFlags::COMPUTE)
            .size(block.size_bytes)];
        let mut layout_info = vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts);
        if block.binding.is_none() && block.size_bytes > 0 {
            layout_info = layout_info.push_constant_ranges(&push_constants);
        }
        // SAFETY: The push constants are within the device's limit.
        shader.pipeline_layout = unsafe { gpu.raw.create_pipeline_layout(&layout_info, None) }?;
        Ok(shader)
    }

    pub fn system_binding(&self, buffer: SystemBuffer) -> Option<SystemBinding> {
        self.layout.system_buffers.iter().find(|system| system.buffer == buffer).copied()
    }
}

fn check_limits(gpu: &Gpu, layout: &KernelLayout, descriptors: usize) -> Result<()> {
    let limits = &gpu.info.limits;
    let block = layout.argument_block;
    let max_block_bytes = block.binding.map_or(limits.max_push_constant_bytes, |_| MAX_BLOCK_BYTES);
    let (needed, limit, what) = if descriptors > limits.max_descriptors as usize {
        (descriptors, limits.max_descriptors, "descriptors")
    } else if block.size_bytes > max_block_bytes {
        (block.size_bytes as usize, max_block_bytes, "bytes of arguments")
    } else if exit::has_begun() {
        return Err(Error::Exiting);
    } else {
        return Ok(());
    };
    let name = &layout.signature.name;
    Err(Error::Unsupported(format!("kernel `{name}` needs {needed} {what}; the limit is {limit}")))
}

impl Drop for Shader {
    fn drop(&mut self) {
        if !exit::has_begun() {
            // SAFETY: Batches hold their pipelines, which hold this, so nothing uses these.
            unsafe {
                self.gpu.raw.destroy_pipeline_layout(self.pipeline_layout, None);
                self.gpu.raw.destroy_descriptor_set_layout(self.set_layout, None);
            }
        }
    }
}

/// The values of a kernel's specialisation constants.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Specialization {
    pub local_size: [u32; 3],
    /// The size of each `local` argument.
    pub local_bytes: SmallVec<[u64; 4]>,
}

pub(crate) struct Pipeline {
    pub shader: Arc<Shader>,
    pub handle: vk::Pipeline,
}

impl Pipeline {
    /// The shader's words must be valid SPIR-V, as the caller of a launch promises.
    pub fn new(shader: Arc<Shader>, specialization: &Specialization) -> Result<Pipeline> {
        let Shader { gpu, layout, .. } = &*shader;
        let local_bytes = specialization.local_bytes.iter().copied();
        let needed =
            local_bytes.clone().fold(layout.local_memory_bytes.into(), u64::saturating_add);
        let limit = gpu.info.limits.local_memory_bytes;
        if needed > limit.into() {
            return Err(Error::LocalMemory {
                kernel: layout.signature.name.clone(),
                needed,
                limit,
            });
        }
        if exit::has_begun() {
            return Err(Error::Exiting);
        }

        let local_ids = layout.arguments.iter().filter_map(|argument| match argument {
            ArgumentLayout::Local { spec_id } => Some(*spec_id),
            _ => None,
        });
        let entries: Vec<_> = (0..)
            .zip(LOCAL_SIZE_SPEC_IDS.into_iter().chain(local_ids))
            .map(|(index, constant_id)| vk::SpecializationMapEntry {
                constant_id,
                offset: 4 * index,
                size: 4,
            })
            .collect();
        let values: Vec<u32> =
            specialization.local_size.into_iter().chain(local_bytes.map(|n| n as u32)).collect();
        let constants = vk::SpecializationInfo::default()
            .map_entries(&entries)
            .data(bytemuck::cast_slice(&values));
        let name = CString::new(layout.signature.name.as_str()).expect("it names an entry point");

        let mut subgroup_size = vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo::default()
            .required_subgroup_size(gpu.info.subgroup_size);
        let mut stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .name(&name)
            .specialization_info(&constants);
        if shader.uses_subgroups && gpu.pins_subgroup_size {
            stage = stage.push_next(&mut subgroup_size);
        }

        let code = vk::ShaderModuleCreateInfo::default().code(&shader.words);
        // SAFETY: The words are valid, and the layouts follow their reflection. A pipeline does not
        // need its shader module once it is made.
        let created = unsafe {
            let module = gpu.raw.create_shader_module(&code, None)?;
            let info = vk::ComputePipelineCreateInfo::default()
                .stage(stage.module(module))
                .layout(shader.pipeline_layout);
            let created =
                gpu.raw.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
            gpu.raw.destroy_shader_module(module, None);
            created
        };
        let handle = created.map_err(|(_, error)| error)?[0];
        Ok(Pipeline { shader, handle })
    }

    pub fn gpu(&self) -> &Arc<Gpu> {
        &self.shader.gpu
    }
}

impl Drop for Pipeline {
    fn drop(&mut self) {
        if !exit::has_begun() {
            // SAFETY: Each batch holds the pipelines that it uses, so none does now.
            unsafe { self.gpu().raw.destroy_pipeline(self.handle, None) };
        }
    }
}
