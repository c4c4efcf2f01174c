//! Records the copies around a dispatch whose buffers travel in a [`Bundle`].

use std::sync::Arc;

use ash::vk;
use smallvec::smallvec;

use super::batch::Batch;
use super::dispatch::Descriptors;
use crate::vulkan::{Bundle, Gpu, Memory, Packing, Parcel, Shader};
use crate::{Error, Placement, Result};

/// A bundle that has been filled.
pub(super) struct Bundled {
    memory: Arc<Memory>,
    packing: Packing,
}

impl Bundled {
    /// If the shader has a bundle, copies in what the descriptors describe, and replaces them by
    /// the bundle's. The batch has been told of the accesses to them.
    pub fn fill(
        batch: &mut Batch,
        shader: &Shader,
        descriptors: &mut Descriptors,
    ) -> Result<Option<Bundled>> {
        let Some(bundle) = &shader.bundle else { return Ok(None) };
        let packing = bundle.pack(descriptors);
        let bundled = Bundled { memory: memory_for(&batch.gpu, packing.size_bytes)?, packing };
        let Bundled { memory, packing } = &bundled;
        bundled.take_turn(batch);
        // SAFETY: The batch is recording, and holds all these buffers. The bundle is large enough,
        // and its table is no larger than an update may be.
        unsafe {
            let (device, table) = (&batch.gpu.raw, bytemuck::cast_slice(&packing.table));
            device.cmd_update_buffer(batch.commands, memory.handle, 0, table);
            for parcel in &packing.parcels {
                device.cmd_copy_buffer(
                    batch.commands,
                    parcel.buffer,
                    memory.handle,
                    &[inward(parcel)],
                );
            }
        }
        bundled.take_turn(batch);
        let (buffer, range) = (memory.handle, packing.size_bytes);
        *descriptors =
            smallvec![(Bundle::BINDING, vk::DescriptorBufferInfo { buffer, offset: 0, range })];
        Ok(Some(bundled))
    }

    /// Copies back what the dispatch may have written.
    pub fn empty(self, batch: &mut Batch) {
        self.take_turn(batch);
        for parcel in self.packing.parcels.iter().filter(|parcel| parcel.is_writable) {
            let vk::BufferCopy { src_offset, dst_offset, size } = inward(parcel);
            let outward = [vk::BufferCopy { src_offset: dst_offset, dst_offset: src_offset, size }];
            let (device, commands) = (&batch.gpu.raw, batch.commands);
            // SAFETY: As in `fill`.
            unsafe {
                device.cmd_copy_buffer(commands, self.memory.handle, parcel.buffer, &outward)
            };
        }
        // The barriers so far have made the batch forget the accesses to the other buffers.
        self.take_turn(batch);
    }

    /// Puts a barrier between this use of the bundle and the one before.
    fn take_turn(&self, batch: &mut Batch) {
        batch.access([(&self.memory, 0..self.packing.size_bytes, true)]);
    }
}

fn inward(parcel: &Parcel) -> vk::BufferCopy {
    let Parcel { range, bundle_offset, .. } = parcel;
    vk::BufferCopy {
        src_offset: range.start,
        dst_offset: *bundle_offset,
        size: range.end - range.start,
    }
}

/// Dispatches take turns in one memory, for as long as a batch holds it.
fn memory_for(gpu: &Arc<Gpu>, size_bytes: u64) -> Result<Arc<Memory>> {
    let limits = &gpu.info.limits;
    let limit = limits.max_descriptor_bytes.min(limits.max_buffer_bytes);
    if size_bytes > limit {
        return Err(Error::Unsupported(format!(
            "a kernel with more than {} buffers can reach {limit} bytes on this device, but was \
             given {size_bytes}",
            limits.max_descriptors
        )));
    }
    let mut latest = gpu.bundle.lock();
    if let Some(memory) = latest.upgrade().filter(|memory| memory.size_bytes >= size_bytes) {
        return Ok(memory);
    }
    let memory = Arc::new(Memory::new(gpu, size_bytes, Placement::Device)?);
    *latest = Arc::downgrade(&memory);
    Ok(memory)
}
