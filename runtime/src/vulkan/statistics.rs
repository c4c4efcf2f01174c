//! What a driver tells about its machine code, through `VK_KHR_pipeline_executable_properties`.

use std::sync::Arc;

use ash::{khr, vk};
use oclc_interface::{KernelLayout, ParameterKind};

use super::{Pipeline, Shader, Specialization};
use crate::module::Module;
use crate::{Device, Result};

/// What a kernel is compiled for if its module leaves them open.
const LOCAL_SIZE: [u32; 3] = [64, 1, 1];
const LOCAL_ARGUMENT_BYTES: u64 = 128;

/// One figure about a kernel's machine code. Each driver has its own names for them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statistic {
    pub name: String,
    /// A number, `true` or `false`.
    pub value: String,
}

impl Device {
    /// Has the driver compile a `.spv` module, and runs nothing. Gives a list for each kernel,
    /// which is empty if the driver does not tell.
    ///
    /// # Safety
    ///
    /// The module must be valid SPIR-V that matches its reflection.
    pub unsafe fn statistics(&self, spirv: &[u8]) -> Result<Vec<Vec<Statistic>>> {
        let module = Module::load(spirv, self)?;
        let of_kernel = |layout: &KernelLayout| {
            if !self.gpu().has_statistics {
                return Ok(Vec::new());
            }
            let shader = Arc::new(Shader::new(self.gpu(), &module, layout.clone(), None)?);
            let flags = vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR;
            query(&Pipeline::with_flags(shader, &specialization(layout), flags)?)
        };
        module.reflection.kernels.iter().map(of_kernel).collect()
    }
}

fn specialization(KernelLayout { facts, signature, .. }: &KernelLayout) -> Specialization {
    let locals = signature.parameters.iter().filter(|it| it.kind == ParameterKind::Local);
    Specialization {
        local_size: facts.local_size.or(signature.required_local_size).unwrap_or(LOCAL_SIZE),
        local_bytes: locals.map(|_| LOCAL_ARGUMENT_BYTES).collect(),
    }
}

/// The pipeline has captured its statistics.
fn query(pipeline: &Pipeline) -> Result<Vec<Statistic>> {
    let gpu = pipeline.gpu();
    let functions = khr::pipeline_executable_properties::Device::new(&gpu.instance.raw, &gpu.raw);
    let info = vk::PipelineInfoKHR::default().pipeline(pipeline.handle);
    // SAFETY: The extension and its feature are enabled, and the pipeline is alive.
    let executables = unsafe { functions.get_pipeline_executable_properties(&info) }?.len();
    let mut statistics = Vec::new();
    for index in 0..executables as u32 {
        let info = vk::PipelineExecutableInfoKHR::default()
            .pipeline(pipeline.handle)
            .executable_index(index);
        // SAFETY: As above, and the pipeline has this executable.
        let listed = unsafe { functions.get_pipeline_executable_statistics(&info) }?;
        statistics.extend(listed.iter().map(convert));
    }
    Ok(statistics)
}

fn convert(statistic: &vk::PipelineExecutableStatisticKHR) -> Statistic {
    use vk::PipelineExecutableStatisticFormatKHR as Format;
    // SAFETY: The format says which member of the union the driver has set.
    let value = unsafe {
        match statistic.format {
            Format::BOOL32 => (statistic.value.b32 == vk::TRUE).to_string(),
            Format::INT64 => statistic.value.i64.to_string(),
            Format::FLOAT64 => statistic.value.f64.to_string(),
            _ => statistic.value.u64.to_string(),
        }
    };
    Statistic { name: super::physical::text(statistic.name_as_c_str()), value }
}
