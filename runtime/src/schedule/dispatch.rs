//! Records launches into a batch, one dispatch at a time.

use std::sync::Arc;

use ash::vk;
use oclc_interface::{PRINTF_HEADER_WORDS, SystemBuffer};
use smallvec::SmallVec;

use super::QueueState;
use super::action::Action;
use super::batch::Batch;
use super::bundled::Bundled;
use crate::launch::Launch;
use crate::loop_guard::CLEAN_REPORT;
use crate::vulkan::Shader;
use crate::{PRINTF_BUFFER_BYTES, Result};

pub(super) type Descriptors = SmallVec<[(u32, vk::DescriptorBufferInfo); 16]>;

/// Records one dispatch, and says whether it was the last; `progress` counts dispatches.
pub(super) fn launch(
    batch: &mut Batch,
    launch: &mut Launch,
    progress: &mut u64,
    queue: &Arc<QueueState>,
) -> Result<bool> {
    let is_last = *progress + 1 == launch.dispatch_count();
    let (launch, [x, y, z]) = launch.enter_dispatch(*progress);
    let mut descriptors = Descriptors::new();
    descriptors.extend(lend_printf_buffer(batch, launch, queue)?);

    let shader = &*launch.pipeline.shader;
    for used in &launch.buffers {
        let (buffer, offset) = (used.memory.handle, used.range.start);
        let region = vk::DescriptorBufferInfo { buffer, offset, range: used.range.end - offset };
        descriptors.extend(used.binding.map(|binding| (binding, region)));
    }
    if !launch.null_bindings.is_empty() {
        let dummy = batch.arguments.upload(&batch.gpu, &[0; 16])?.region;
        descriptors.extend(launch.null_bindings.iter().map(|&binding| (binding, dummy)));
    }
    let block_binding = shader.layout.argument_block.binding;
    if let Some(binding) = block_binding {
        descriptors.push((binding, batch.arguments.upload(&batch.gpu, &launch.block)?.region));
    }
    if let Some(binding) = shader.fault_binding {
        let report = batch.arguments.upload(&batch.gpu, bytemuck::bytes_of(&CLEAN_REPORT))?;
        descriptors.push((binding, report.region));
        let (pipeline, queue) = (launch.pipeline.clone(), queue.clone());
        batch.actions.push(Action::CheckFault { report: report.host, pipeline, queue });
    }

    batch
        .access(launch.buffers.iter().map(|used| (&used.memory, used.range.clone(), used.written)));
    let bundled = Bundled::fill(batch, shader, &mut descriptors)?;
    batch.bind(&launch.pipeline);
    bind_descriptors(batch, shader, &descriptors)?;
    // SAFETY: The batch is recording, and holds the pipeline and all that is bound. The group
    // counts are within the device's limits, and the maker of the command vouches for the kernel.
    unsafe {
        let device = &batch.gpu.raw;
        if block_binding.is_none() && !launch.block.is_empty() {
            let stage = vk::ShaderStageFlags::COMPUTE;
            device.cmd_push_constants(
                batch.commands,
                shader.pipeline_layout,
                stage,
                0,
                &launch.block,
            );
        }
        device.cmd_dispatch(batch.commands, x, y, z);
    }
    if let Some(bundled) = bundled {
        bundled.empty(batch);
    }
    batch.work_items = batch.work_items.saturating_add(launch.grid.work_items());
    *progress += 1;
    Ok(is_last)
}

/// Gives a kernel that prints an empty buffer, and returns its descriptor if it needs one.
fn lend_printf_buffer(
    batch: &mut Batch,
    launch: &mut Launch,
    queue: &Arc<QueueState>,
) -> Result<Option<(u32, vk::DescriptorBufferInfo)>> {
    let Some(system) = launch.pipeline.shader.system_binding(SystemBuffer::Printf) else {
        return Ok(None);
    };
    let piece = batch.printed.take(&batch.gpu, PRINTF_BUFFER_BYTES)?;
    let header = [0, PRINTF_BUFFER_BYTES as u32 / 4 - PRINTF_HEADER_WORDS];
    // SAFETY: The piece is mapped, aligned and not yet known to the device.
    unsafe { piece.host.0.cast::<[u32; PRINTF_HEADER_WORDS as usize]>().write(header) };
    let base = batch.printed.base(launch.pipeline.shader.addressing);
    launch.describe_buffer(system.index, base, PRINTF_BUFFER_BYTES);
    let (pipeline, queue) = (launch.pipeline.clone(), queue.clone());
    batch.actions.push(Action::Print { records: piece.host, pipeline, queue });
    Ok(system.binding.map(|binding| (binding, piece.region)))
}

fn bind_descriptors(batch: &mut Batch, shader: &Shader, descriptors: &Descriptors) -> Result<()> {
    if descriptors.is_empty() {
        return Ok(());
    }
    let set = match shader.pushes_descriptors {
        true => vk::DescriptorSet::null(),
        false => batch.descriptor_set(shader.set_layout, descriptors.len() as u32)?,
    };
    let writes = descriptors.iter().map(|(binding, region)| {
        vk::WriteDescriptorSet::default()
            .dst_set(set)
            .dst_binding(*binding)
            .descriptor_type(vk::DescriptorType::STORAGE_BUFFER)
            .buffer_info(std::slice::from_ref(region))
    });
    let writes: SmallVec<[_; 16]> = writes.collect();
    let (gpu, commands) = (&batch.gpu, batch.commands);
    let (point, layout) = (vk::PipelineBindPoint::COMPUTE, shader.pipeline_layout);
    // SAFETY: The batch is recording, and the writes are those of the shader's set layout.
    unsafe {
        if shader.pushes_descriptors {
            gpu.push_descriptor.cmd_push_descriptor_set(commands, point, layout, 0, &writes);
        } else {
            gpu.raw.update_descriptor_sets(&writes, &[]);
            gpu.raw.cmd_bind_descriptor_sets(commands, point, layout, 0, &[set], &[]);
        }
    }
    Ok(())
}
