//! Mapped memory that a batch hands out in pieces and takes back all at once.

use std::sync::Arc;

use ash::vk;
use gpu_allocator::MemoryLocation;
use oclc_interface::Addressing;

use crate::Result;
use crate::command::HostPointer;
use crate::vulkan::{Gpu, Memory, WORD_BYTES};

pub(super) struct Scratch {
    location: MemoryLocation,
    capacity_bytes: u64,
    used_bytes: u64,
    /// Allocated at first use.
    memory: Option<Memory>,
}

/// Part of a [`Scratch`], valid until its batch is retired.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub region: vk::DescriptorBufferInfo,
    pub host: HostPointer,
}

impl Scratch {
    pub fn new(location: MemoryLocation, capacity_bytes: u64) -> Scratch {
        Scratch { location, capacity_bytes, used_bytes: 0, memory: None }
    }

    pub fn room_bytes(&self) -> u64 {
        self.capacity_bytes - self.used_bytes
    }

    pub fn is_used(&self) -> bool {
        self.used_bytes > 0
    }

    pub fn take(&mut self, gpu: &Arc<Gpu>, size_bytes: u64) -> Result<Piece> {
        assert!(size_bytes <= self.room_bytes(), "a batch that is not full has room for a step");
        let memory = match &self.memory {
            Some(memory) => memory,
            None => {
                self.memory.insert(Memory::with_location(gpu, self.capacity_bytes, self.location)?)
            }
        };
        let offset = self.used_bytes;
        self.used_bytes += size_bytes.next_multiple_of(gpu.info.limits.buffer_alignment);
        let start = memory.host_pointer().expect("scratch memory is mapped").as_ptr();
        Ok(Piece {
            region: vk::DescriptorBufferInfo { buffer: memory.handle, offset, range: size_bytes },
            host: HostPointer(start.wrapping_add(offset as usize)),
        })
    }

    /// A piece that starts with `bytes` and is padded to whole words.
    pub fn upload(&mut self, gpu: &Arc<Gpu>, bytes: &[u8]) -> Result<Piece> {
        let piece = self.take(gpu, (bytes.len().max(1) as u64).next_multiple_of(WORD_BYTES))?;
        // SAFETY: The piece is mapped, large enough and not yet known to the device.
        unsafe { piece.host.0.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        Ok(piece)
    }

    /// The address that a kernel sees for the first piece.
    pub fn base(&self, addressing: Addressing) -> u64 {
        self.memory.as_ref().map_or(0, |memory| memory.base(addressing))
    }

    pub fn clear(&mut self) {
        self.used_bytes = 0;
    }
}
