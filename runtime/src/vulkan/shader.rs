//! One kernel of a module, with its Vulkan layouts.

use std::sync::Arc;
use std::time::Duration;

use ash::vk;
use oclc_interface::{
    Addressing, Feature, KernelLayout, PrintfFormat, SystemBinding, SystemBuffer,
};

use super::Gpu;
use crate::module::{self, Module};
use crate::schedule::exit;
use crate::{Error, RawBuffer, Result};

/// The largest argument block.
pub(crate) const MAX_BLOCK_BYTES: u32 = 128 << 10;

pub(crate) struct Shader {
    pub(super) gpu: Arc<Gpu>,
    pub words: Arc<[u32]>,
    pub layout: KernelLayout,
    pub addressing: Addressing,
    pub fault_binding: Option<u32>,
    /// The binding and the uploaded bytes.
    pub program_data: Option<(u32, RawBuffer)>,
    /// The program's variables, if the kernel uses them.
    pub variables: Option<RawBuffer>,
    pub printf_formats: Vec<PrintfFormat>,
    pub build_time: Duration,
    pub(super) uses_subgroups: bool,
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
            build_time: Duration::ZERO,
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
