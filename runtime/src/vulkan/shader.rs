//! One kernel of a module, with its Vulkan layouts.

use std::sync::Arc;
use std::time::Duration;

use ash::vk;
use oclc_interface::{
    Addressing, Feature, KernelLayout, PrintfFormat, SystemBinding, SystemBuffer, VulkanVersion,
};
use rspirv::binary::Assemble;

use super::{Bundle, Gpu, buffer_blocks};
use crate::module::{self, Module};
use crate::schedule::exit;
use crate::{Error, RawBuffer, Result};

/// The largest argument block.
pub(crate) const MAX_BLOCK_BYTES: u32 = 128 << 10;

pub(crate) struct Shader {
    pub(super) gpu: Arc<Gpu>,
    pub words: Arc<[u32]>,
    /// Present if the kernel has more bindings than the device has descriptors.
    pub bundle: Option<Bundle>,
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
        check_limits(gpu, &layout)?;
        let mut bindings: Vec<_> = module::bindings(&layout).chain(module.fault_binding).collect();
        let (words, bundle) = fit_to_device(gpu, &module.words, &bindings)?;
        if bundle.is_some() {
            bindings = vec![Bundle::BINDING];
        }
        let bindings: Vec<_> = bindings.into_iter().map(describe).collect();
        let block = layout.argument_block;

        // From here on, `drop` releases whatever has been made.
        let mut shader = Shader {
            gpu: gpu.clone(),
            words,
            bundle,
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

fn check_limits(gpu: &Gpu, layout: &KernelLayout) -> Result<()> {
    let block = layout.argument_block;
    let limit = block.binding.map_or(gpu.info.limits.max_push_constant_bytes, |_| MAX_BLOCK_BYTES);
    if block.size_bytes > limit {
        let (name, needed) = (&layout.signature.name, block.size_bytes);
        return Err(Error::Unsupported(format!(
            "kernel `{name}` needs {needed} bytes of arguments; the limit is {limit}"
        )));
    }
    if exit::has_begun() { Err(Error::Exiting) } else { Ok(()) }
}

/// Rewrites a module for a device that has too few descriptors, or only Vulkan 1.0.
fn fit_to_device(
    gpu: &Gpu,
    words: &Arc<[u32]>,
    bindings: &[u32],
) -> Result<(Arc<[u32]>, Option<Bundle>)> {
    let needs_bundle = bindings.len() > gpu.info.limits.max_descriptors as usize;
    let needs_buffer_blocks = gpu.info.vulkan == VulkanVersion::V1_0;
    if !needs_bundle && !needs_buffer_blocks {
        return Ok((words.clone(), None));
    }
    let mut module = module::parse(words)?;
    let bundle = needs_bundle.then(|| Bundle::rewrite(&mut module, bindings)).transpose()?;
    if needs_buffer_blocks {
        buffer_blocks::rewrite(&mut module);
    }
    Ok((module.assemble().into(), bundle))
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
