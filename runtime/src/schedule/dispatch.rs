//! Records launches into a batch, one dispatch at a time.

use std::sync::Arc;

use ash::vk;
use oclc_interface::{FAULT_BUFFER_WORDS, Loops, PRINTF_HEADER_WORDS, SlotSize, SystemBuffer};
use smallvec::SmallVec;

use super::action::Action;
use super::batch::Batch;
use super::bundled::Bundled;
use super::rounds::Rounds;
use super::stream::Stream;
use super::{QueueState, Serial};
use crate::command::HostPointer;
use crate::launch::Launch;
use crate::loop_guard::CLEAN_REPORT;
use crate::vulkan::{Memory, Pipeline, Shader};
use crate::{Error, PRINTF_BUFFER_BYTES, Placement, Result};

pub(super) type Descriptors = SmallVec<[(u32, vk::DescriptorBufferInfo); 16]>;

/// How far a launch has got.
#[derive(Default)]
pub(super) struct Dispatches {
    /// Those that have been recorded or, if they are resumed, have finished.
    done: u64,
    count: u64,
    resumed: Option<Box<Resumed>>,
}

/// A dispatch that is run in rounds.
struct Resumed {
    rounds: Rounds,
    /// The batch with the next round, once that is recorded.
    batch: Option<Serial>,
    /// One buffer for all rounds, since a work-item may stop in the middle of a record.
    printed: Option<Arc<Memory>>,
    pipeline: Arc<Pipeline>,
}

pub(super) enum Stage {
    /// There is something to record.
    Ready,
    /// What comes next depends on a round that has not ended.
    Running,
    Finished,
}

impl Dispatches {
    /// Must be asked before each step is recorded.
    pub fn stage(&mut self, stream: &mut Stream, queue: &Arc<QueueState>) -> Stage {
        if let Some(resumed) = &mut self.resumed
            && let Some(serial) = resumed.batch
        {
            if !stream.has_submitted(serial) {
                stream.submit();
            }
            if !stream.has_retired(serial) || stream.check().is_err() {
                return Stage::Running;
            }
            resumed.batch = None;
            // SAFETY: The round has run.
            unsafe { resumed.rounds.advance() };
            if resumed.rounds.tickets == 0 {
                resumed.print(queue);
                (self.resumed, self.done) = (None, self.done + 1);
            }
        }
        if self.done == self.count && self.done > 0 { Stage::Finished } else { Stage::Ready }
    }

    /// Records a dispatch or a round, and says whether nothing is left; `progress` counts these.
    pub fn record(
        &mut self,
        batch: &mut Batch,
        launch: &mut Launch,
        progress: &mut u64,
        queue: &Arc<QueueState>,
    ) -> Result<bool> {
        self.count = launch.dispatch_count();
        if self.done == self.count {
            return Ok(true);
        }
        let (launch, group_count) = launch.enter_dispatch(self.done);
        if let Some(Loops::Resumed(size)) = launch.pipeline.shader.layout.loops {
            let resumed = match &mut self.resumed {
                Some(resumed) => resumed,
                none => none.insert(Box::new(Resumed::new(launch, size, group_count)?)),
            };
            let descriptors = resumed.lend_buffers(batch, launch);
            dispatch(batch, launch, [resumed.rounds.tickets, 1, 1], descriptors, queue)?;
            resumed.batch = Some(batch.serial);
        } else {
            let descriptors = lend_printf_buffer(batch, launch, queue)?.into_iter().collect();
            dispatch(batch, launch, group_count, descriptors, queue)?;
            self.done += 1;
        }
        *progress += 1;
        Ok(self.done == self.count)
    }
}

impl Resumed {
    fn new(launch: &Launch, size: SlotSize, group_count: [u32; 3]) -> Result<Resumed> {
        let pipeline = launch.pipeline.clone();
        let printed = pipeline.shader.system_binding(SystemBuffer::Printf).map(|_| {
            let memory = Memory::new(pipeline.gpu(), PRINTF_BUFFER_BYTES, Placement::Host)?;
            // SAFETY: The memory is new.
            unsafe { empty_printf_buffer(start_of(&memory)) };
            Ok::<_, Error>(Arc::new(memory))
        });
        let (printed, rounds) = (printed.transpose()?, Rounds::new(launch, size, group_count)?);
        Ok(Resumed { rounds, batch: None, printed, pipeline })
    }

    fn lend_buffers(&self, batch: &mut Batch, launch: &mut Launch) -> Descriptors {
        let (shader, rounds) = (&self.pipeline.shader, &self.rounds);
        let mut descriptors = Descriptors::new();
        let buffers = [
            (SystemBuffer::Progress, Some(&rounds.memory), rounds.size_bytes),
            (SystemBuffer::Printf, self.printed.as_ref(), PRINTF_BUFFER_BYTES),
        ];
        for (buffer, memory, range) in buffers {
            let Some((system, memory)) = shader.system_binding(buffer).zip(memory) else {
                continue;
            };
            launch.describe_buffer(system.index, memory.base(shader.addressing), range);
            batch.access([(memory, 0..range, true)]);
            let region = vk::DescriptorBufferInfo { buffer: memory.handle, offset: 0, range };
            descriptors.extend(system.binding.map(|binding| (binding, region)));
        }
        descriptors
    }

    fn print(&self, queue: &Arc<QueueState>) {
        if let Some(memory) = &self.printed {
            let (records, pipeline) = (start_of(memory), self.pipeline.clone());
            let print = Action::Print { records, pipeline, queue: queue.clone() };
            print.perform(&mut std::iter::empty(), 0);
        }
    }
}

fn start_of(memory: &Memory) -> HostPointer {
    HostPointer(memory.host_pointer().expect("the memory is mapped").as_ptr())
}

fn dispatch(
    batch: &mut Batch,
    launch: &mut Launch,
    [x, y, z]: [u32; 3],
    mut descriptors: Descriptors,
    queue: &Arc<QueueState>,
) -> Result<()> {
    descriptors.extend(lend_fault_buffer(batch, launch)?);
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
    Ok(())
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
    // SAFETY: The piece is not yet known to the device.
    unsafe { empty_printf_buffer(piece.host) };
    let base = batch.printed.base(launch.pipeline.shader.addressing);
    launch.describe_buffer(system.index, base, PRINTF_BUFFER_BYTES);
    let (pipeline, queue) = (launch.pipeline.clone(), queue.clone());
    batch.actions.push(Action::Print { records: piece.host, pipeline, queue });
    Ok(system.binding.map(|binding| (binding, piece.region)))
}

/// # Safety
///
/// The buffer is mapped and aligned, and nothing else uses it.
unsafe fn empty_printf_buffer(start: HostPointer) {
    let header = [0, PRINTF_BUFFER_BYTES as u32 / 4 - PRINTF_HEADER_WORDS];
    // SAFETY: As the caller promises.
    unsafe { start.0.cast::<[u32; PRINTF_HEADER_WORDS as usize]>().write(header) };
}

/// Gives a kernel with checks a buffer for its faults, and returns its descriptor if it needs one.
fn lend_fault_buffer(
    batch: &mut Batch,
    launch: &mut Launch,
) -> Result<Option<(u32, vk::DescriptorBufferInfo)>> {
    let Some(system) = launch.pipeline.shader.system_binding(SystemBuffer::Faults) else {
        return Ok(None);
    };
    let piece = batch.arguments.upload(&batch.gpu, &[0; 4 * FAULT_BUFFER_WORDS])?;
    let base = batch.arguments.base(launch.pipeline.shader.addressing) + piece.region.offset;
    launch.describe_buffer(system.index, base, piece.region.range);
    let inspect = |inspector| Action::Inspect { faults: piece.host, inspector };
    batch.actions.extend(launch.inspector.clone().map(inspect));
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
