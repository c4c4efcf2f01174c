//! A shader in the driver's machine code.

use std::ffi::CString;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use ash::vk;
use oclc_interface::{ArgumentLayout, LOCAL_SIZE_SPEC_IDS};
use smallvec::SmallVec;

use super::pipeline_cache::PipelineCache;
use super::{Gpu, Shader};
use crate::schedule::exit;
use crate::{Error, Result};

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
    /// See [`Launch::rehearse`](crate::launch::Launch::rehearse).
    pub is_rehearsed: AtomicBool,
    build_ns: AtomicU64,
}

impl Pipeline {
    /// The shader's words must be valid SPIR-V, as the caller of a launch promises.
    pub fn new(shader: Arc<Shader>, specialization: &Specialization) -> Result<Pipeline> {
        let create = || Pipeline::with_flags(shader.clone(), specialization, Default::default());
        match create() {
            Err(error) if error.is_out_of_memory() => {
                shader.gpu.allocator.lock().free_spares();
                create()
            }
            result => result,
        }
    }

    pub(super) fn with_flags(
        shader: Arc<Shader>,
        specialization: &Specialization,
        flags: vk::PipelineCreateFlags,
    ) -> Result<Pipeline> {
        let Shader { gpu, layout, .. } = &*shader;
        let local_bytes = specialization.local_bytes.iter().copied();
        let needed = layout.local_bytes_with(local_bytes.clone());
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

        let inputs =
            [bytemuck::cast_slice(&shader.words), name.as_bytes(), bytemuck::cast_slice(&values)];
        let cache = PipelineCache::load(gpu, &inputs)?;
        let code = vk::ShaderModuleCreateInfo::default().code(&shader.words);
        // SAFETY: The words are valid, and the layouts follow their reflection. A pipeline does not
        // need its shader module once it is made.
        let created = unsafe {
            let module = gpu.raw.create_shader_module(&code, None)?;
            let info = vk::ComputePipelineCreateInfo::default()
                .flags(flags)
                .stage(stage.module(module))
                .layout(shader.pipeline_layout);
            let created = gpu.raw.create_compute_pipelines(cache.handle, &[info], None);
            gpu.raw.destroy_shader_module(module, None);
            created
        };
        let handle = created.map_err(|(_, error)| error)?[0];
        cache.save();
        Ok(Pipeline { shader, handle, is_rehearsed: false.into(), build_ns: 0.into() })
    }

    /// How long it took from the checked source to here.
    #[cfg(feature = "compiler")]
    pub fn build_time(&self) -> Duration {
        Duration::from_nanos(self.build_ns.load(Ordering::Relaxed))
    }

    pub fn add_build_time(&self, time: Duration) {
        self.build_ns.fetch_add(time.as_nanos() as u64, Ordering::Relaxed);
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
