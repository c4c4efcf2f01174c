//! Keeps the driver's machine code for one pipeline on disk.

use ash::vk;

use super::Gpu;
use crate::Result;
use crate::disk_cache::Entry;

/// What a driver that stores nothing still gives.
const HEADER_BYTES: usize = size_of::<vk::PipelineCacheHeaderVersionOne>();

pub(super) struct PipelineCache<'a> {
    gpu: &'a Gpu,
    pub handle: vk::PipelineCache,
    entry: Entry,
    loaded_bytes: usize,
}

impl<'a> PipelineCache<'a> {
    /// `inputs` is all that decides the pipeline.
    pub fn load(gpu: &'a Gpu, inputs: &[&[u8]]) -> Result<Self> {
        let entry = Entry::new("pipeline", &gpu.info, inputs);
        let data = entry.read().unwrap_or_default();
        let info = vk::PipelineCacheCreateInfo::default().initial_data(&data);
        // SAFETY: The data is empty, or its checksum shows that it is what this driver gave.
        let handle = unsafe { gpu.raw.create_pipeline_cache(&info, None) }?;
        Ok(PipelineCache { gpu, handle, entry, loaded_bytes: data.len() })
    }

    /// Stores what the driver has added.
    pub fn save(self) {
        // SAFETY: The cache is alive.
        let data = unsafe { self.gpu.raw.get_pipeline_cache_data(self.handle) }.unwrap_or_default();
        if data.len() > self.loaded_bytes.max(HEADER_BYTES) {
            self.entry.write(&data);
        }
    }
}

impl Drop for PipelineCache<'_> {
    fn drop(&mut self) {
        // SAFETY: Pipelines do not need the cache that they were made with.
        unsafe { self.gpu.raw.destroy_pipeline_cache(self.handle, None) };
    }
}
