//! A command buffer, with what it needs while it runs and what the host does when it has run.

use std::ops::Range;
use std::sync::Arc;

use ash::vk;
use gpu_allocator::MemoryLocation;
use smallvec::SmallVec;

use super::action::{Action, Edge};
use super::clock::{Clock, now_ns};
use super::hazards::{Access, Hazards};
use super::scratch::Scratch;
use super::{Serial, Timer, exit};
use crate::vulkan::{Fence, Gpu, MAX_BLOCK_BYTES, MAX_DESCRIPTORS, Memory, Pipeline};
use crate::{Error, Event, PRINTF_BUFFER_BYTES, Result};

// Commands are recorded in steps. No step needs more than a batch that is not full has left.
const MAX_STEPS: u32 = 256;
const MAX_ACTIONS: usize = 1024;
const STAGING_BYTES: u64 = 4 << 20;
pub(super) const STEP_STAGING_BYTES: u64 = 64 << 10;
const ARGUMENT_BYTES: u64 = 2 * MAX_BLOCK_BYTES as u64;
/// The largest block, with room for a null buffer and the reports of the loop guard and of checks.
const STEP_ARGUMENT_BYTES: u64 = MAX_BLOCK_BYTES as u64 + 2048;
const POOL_DESCRIPTORS: u32 = 4 * MAX_DESCRIPTORS;

/// An idle device is given a batch with so many steps or work-items, without waiting for a flush.
const WORTHWHILE_WHEN_IDLE: (u32, u64) = (16, 1 << 20);
/// A busy one gets larger batches, since a submission takes as long as recording several steps.
const WORTHWHILE_WHEN_BUSY: (u32, u64) = (128, 1 << 25);

const STAGES: vk::PipelineStageFlags = vk::PipelineStageFlags::from_raw(
    vk::PipelineStageFlags::COMPUTE_SHADER.as_raw() | vk::PipelineStageFlags::TRANSFER.as_raw(),
);

pub(super) struct Batch {
    pub gpu: Arc<Gpu>,
    pub serial: Serial,
    pub commands: vk::CommandBuffer,
    /// Shared with the threads that wait for it.
    pub fence: Arc<Fence>,
    /// For transfers.
    pub staging: Scratch,
    /// For argument blocks, fault reports and null buffers.
    pub arguments: Scratch,
    /// For the records of one dispatch that calls `printf`.
    pub printed: Scratch,
    pub actions: Vec<Action>,
    /// The host addresses that the actions will write to.
    pub host_writes: Vec<Range<usize>>,
    pub steps: u32,
    pub work_items: u64,
    command_pool: vk::CommandPool,
    /// Null until first used, like the query pool.
    descriptor_pool: vk::DescriptorPool,
    descriptors: u32,
    query_pool: vk::QueryPool,
    /// One for each query that has been written.
    timestamps: Vec<u64>,
    submitted_ns: u64,
    hazards: Hazards,
    memories: Vec<Arc<Memory>>,
    /// The last one is bound.
    pipelines: Vec<Arc<Pipeline>>,
}

impl Batch {
    pub fn new(gpu: &Arc<Gpu>) -> Result<Batch> {
        // From here on, `drop` releases whatever has been made.
        let mut batch = Batch {
            gpu: gpu.clone(),
            serial: 0,
            commands: vk::CommandBuffer::null(),
            fence: Arc::new(Fence::new(gpu)?),
            staging: Scratch::new(MemoryLocation::GpuToCpu, STAGING_BYTES),
            arguments: Scratch::new(MemoryLocation::CpuToGpu, ARGUMENT_BYTES),
            printed: Scratch::new(MemoryLocation::GpuToCpu, PRINTF_BUFFER_BYTES),
            actions: Vec::new(),
            host_writes: Vec::new(),
            steps: 0,
            work_items: 0,
            command_pool: vk::CommandPool::null(),
            descriptor_pool: vk::DescriptorPool::null(),
            descriptors: 0,
            query_pool: vk::QueryPool::null(),
            timestamps: Vec::new(),
            submitted_ns: 0,
            hazards: Hazards::default(),
            memories: Vec::new(),
            pipelines: Vec::new(),
        };
        let pool_info = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.queue_family);
        // SAFETY: The device has this queue family, and the pool is this batch's alone.
        unsafe {
            batch.command_pool = gpu.raw.create_command_pool(&pool_info, None)?;
            let info = vk::CommandBufferAllocateInfo::default()
                .command_pool(batch.command_pool)
                .command_buffer_count(1);
            batch.commands = gpu.raw.allocate_command_buffers(&info)?[0];
        }
        Ok(batch)
    }

    /// Gives a batch that has been reset its place in the stream.
    pub fn begin(&mut self, serial: Serial, follows_running_batch: bool) {
        self.serial = serial;
        // Hazards are tracked within a batch, so this orders it after the earlier ones.
        if follows_running_batch {
            self.barrier();
        }
    }

    pub fn is_full(&self) -> bool {
        self.steps >= MAX_STEPS
            || self.actions.len() >= MAX_ACTIONS
            || self.staging.room_bytes() < STEP_STAGING_BYTES
            || self.arguments.room_bytes() < STEP_ARGUMENT_BYTES
            || self.printed.room_bytes() < PRINTF_BUFFER_BYTES
            || self.descriptors > POOL_DESCRIPTORS - MAX_DESCRIPTORS
    }

    pub fn is_worthwhile(&self, is_device_busy: bool) -> bool {
        let (steps, work_items) =
            if is_device_busy { WORTHWHILE_WHEN_BUSY } else { WORTHWHILE_WHEN_IDLE };
        self.steps >= steps || self.work_items >= work_items
    }

    /// Keeps the memories alive, and orders the next command after those it conflicts with.
    pub fn access<'a>(
        &mut self,
        uses: impl IntoIterator<Item = (&'a Arc<Memory>, Range<u64>, bool)>,
    ) {
        let mut accesses = SmallVec::<[Access; 8]>::new();
        let mut are_all_new = true;
        for (memory, range, is_write) in uses {
            if memory.last_batch() == self.serial {
                are_all_new = false;
            } else {
                memory.set_last_batch(self.serial);
                self.memories.push(memory.clone());
            }
            accesses.push(Access { buffer: memory.handle, range, is_write });
        }
        if are_all_new {
            self.hazards.note(&accesses);
        } else if self.hazards.add(&accesses) {
            self.barrier();
        }
    }

    fn barrier(&self) {
        use vk::AccessFlags as A;
        let all = A::SHADER_READ | A::SHADER_WRITE | A::TRANSFER_READ | A::TRANSFER_WRITE;
        self.publish_writes(STAGES, all);
    }

    fn publish_writes(&self, stages: vk::PipelineStageFlags, accesses: vk::AccessFlags) {
        let barrier = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::SHADER_WRITE | vk::AccessFlags::TRANSFER_WRITE)
            .dst_access_mask(accesses);
        let flags = vk::DependencyFlags::empty();
        // SAFETY: The command buffer is recording.
        unsafe {
            self.gpu.raw.cmd_pipeline_barrier(
                self.commands,
                STAGES,
                stages,
                flags,
                &[barrier],
                &[],
                &[],
            );
        }
    }

    pub fn bind(&mut self, pipeline: &Arc<Pipeline>) {
        if self.pipelines.last().is_none_or(|bound| !Arc::ptr_eq(bound, pipeline)) {
            self.pipelines.push(pipeline.clone());
            let point = vk::PipelineBindPoint::COMPUTE;
            // SAFETY: The command buffer is recording, and the batch now holds the pipeline.
            unsafe { self.gpu.raw.cmd_bind_pipeline(self.commands, point, pipeline.handle) };
        }
    }

    pub fn descriptor_set(
        &mut self,
        layout: vk::DescriptorSetLayout,
        descriptors: u32,
    ) -> Result<vk::DescriptorSet> {
        if self.descriptor_pool == vk::DescriptorPool::null() {
            let ty = vk::DescriptorType::STORAGE_BUFFER;
            let sizes = [vk::DescriptorPoolSize { ty, descriptor_count: POOL_DESCRIPTORS }];
            let info =
                vk::DescriptorPoolCreateInfo::default().max_sets(MAX_STEPS).pool_sizes(&sizes);
            // SAFETY: The device is alive.
            self.descriptor_pool = unsafe { self.gpu.raw.create_descriptor_pool(&info, None) }?;
        }
        self.descriptors += descriptors;
        let layouts = [layout];
        let info = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(self.descriptor_pool)
            .set_layouts(&layouts);
        // SAFETY: The pool is this batch's alone, and has room while the batch is not full.
        Ok(unsafe { self.gpu.raw.allocate_descriptor_sets(&info) }?[0])
    }

    /// Notes when the commands so far have run, as the start or the end of `event`'s command.
    pub fn stamp(&mut self, event: &Event, timer: Option<Arc<Timer>>, edge: Edge) -> Result<()> {
        if edge == Edge::Start {
            self.hazards.clear();
            self.barrier();
        }
        if self.gpu.info.timestamp_period_ns.is_some() {
            self.write_timestamp()?;
        }
        self.actions.push(Action::Stamp { event: event.clone(), timer, edge });
        Ok(())
    }

    fn write_timestamp(&mut self) -> Result<()> {
        const QUERIES: u32 = 2 * MAX_STEPS;
        let device = &self.gpu.raw;
        let query = self.timestamps.len() as u32;
        // SAFETY: The command buffer is recording, and a step writes at most two timestamps.
        unsafe {
            if self.query_pool == vk::QueryPool::null() {
                let info = vk::QueryPoolCreateInfo::default()
                    .query_type(vk::QueryType::TIMESTAMP)
                    .query_count(QUERIES);
                self.query_pool = device.create_query_pool(&info, None)?;
            }
            // A reset takes time for each query, so each one only doubles those that are ready.
            if query == 0 || (query > 1 && query.is_power_of_two()) {
                device.cmd_reset_query_pool(self.commands, self.query_pool, query, query.max(2));
            }
            let stage = vk::PipelineStageFlags::BOTTOM_OF_PIPE;
            device.cmd_write_timestamp(self.commands, stage, self.query_pool, query);
        }
        self.timestamps.push(0);
        Ok(())
    }

    pub fn submit(&mut self) -> Result<()> {
        let scratches = [&self.staging, &self.arguments, &self.printed];
        if scratches.iter().any(|scratch| scratch.is_used())
            || self.memories.iter().any(|memory| memory.host_pointer().is_some())
        {
            let host_accesses = vk::AccessFlags::HOST_READ | vk::AccessFlags::HOST_WRITE;
            self.publish_writes(vk::PipelineStageFlags::HOST, host_accesses);
        }
        self.submitted_ns = now_ns();
        let commands = [self.commands];
        let info = vk::SubmitInfo::default().command_buffers(&commands);
        // SAFETY: The scheduler's lock guards the queue, and the fence is not signalled.
        unsafe {
            self.gpu.raw.end_command_buffer(self.commands)?;
            Ok(self.gpu.raw.queue_submit(self.gpu.queue, &[info], self.fence.handle)?)
        }
    }

    /// Does the host's part, once the fence is signalled.
    pub fn retire(&mut self, clock: &mut Clock) -> Result<()> {
        if let Some(period_ns) = self.gpu.info.timestamp_period_ns
            && !self.timestamps.is_empty()
        {
            let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
            // SAFETY: The batch wrote each of these queries.
            unsafe {
                self.gpu.raw.get_query_pool_results(self.query_pool, 0, &mut self.timestamps, flags)
            }?;
            clock.convert(
                &mut self.timestamps,
                self.gpu.timestamp_bits,
                period_ns,
                self.submitted_ns,
            );
        }
        // Whoever sees an event complete may count on its buffers being released.
        self.memories.clear();
        let mut timestamps = self.timestamps.drain(..);
        for action in self.actions.drain(..) {
            action.perform(&mut timestamps, self.submitted_ns);
        }
        Ok(())
    }

    /// Whether every thread that waited for a retired batch has let go of its fence.
    pub fn can_be_reset(&mut self) -> bool {
        Arc::get_mut(&mut self.fence).is_some()
    }

    /// Makes a new or retired batch ready for [`Batch::begin`].
    pub fn reset(&mut self) -> Result<()> {
        Arc::get_mut(&mut self.fence).expect("the batch can be reset").reset()?;
        // SAFETY: The device has finished with the command buffer and its descriptor sets.
        unsafe {
            self.gpu.raw.reset_command_pool(self.command_pool, Default::default())?;
            if self.descriptors > 0 {
                self.gpu.raw.reset_descriptor_pool(self.descriptor_pool, Default::default())?;
            }
            let flags = vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT;
            let info = vk::CommandBufferBeginInfo::default().flags(flags);
            self.gpu.raw.begin_command_buffer(self.commands, &info)?;
        }
        (self.steps, self.work_items, self.descriptors) = (0, 0, 0);
        self.host_writes.clear();
        self.staging.clear();
        self.arguments.clear();
        self.printed.clear();
        self.hazards.clear();
        self.pipelines.clear();
        Ok(())
    }

    /// Fails the events of a batch that will never be retired.
    pub fn abandon(mut self, error: &Error) {
        self.actions.drain(..).for_each(|action| action.abandon(error));
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        if !exit::has_begun() {
            // SAFETY: The stream drops a batch only when the device is not running it.
            unsafe {
                self.gpu.raw.destroy_command_pool(self.command_pool, None);
                self.gpu.raw.destroy_descriptor_pool(self.descriptor_pool, None);
                self.gpu.raw.destroy_query_pool(self.query_pool, None);
            }
        }
    }
}
