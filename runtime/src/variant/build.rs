//! Makes the module and the pipeline for a key.

use std::sync::Arc;
use std::time::Instant;

use oclc_interface::SystemBuffer;

use super::{PipelineKey, ShaderKey};
use crate::log::log;
use crate::module::Module;
use crate::program::Origin;
use crate::vulkan::{Pipeline, Shader};
use crate::{Kernel, Program, Result, profile, variables};

/// A driver's compiler runs on the launching thread, whose stack may be small.
const DRIVER_STACK_BYTES: usize = 4 << 20;

pub(crate) fn shader(kernel: &Kernel, key: &ShaderKey) -> Result<Arc<Shader>> {
    let (start, program) = (Instant::now(), kernel.program());
    let mut shader = match &program.0.origin {
        Origin::Module(module) => link(module, kernel.index(), program)?,
        #[cfg(feature = "compiler")]
        Origin::Source(compiled) => {
            let device = program.device();
            let addressing = key.addressing;
            let target = oclc_interface::Target { addressing, ..device.target().clone() };
            let output =
                super::module_cache::generate(kernel, compiled, &target, &key.all_facts())?;
            link(&Module::new(output.words, output.reflection, device)?, 0, program)?
        }
    };
    shader.build_time = start.elapsed();
    profile::note_module(&shader);
    log!("{}: module in {:.2?} for {key}", kernel.name(), shader.build_time);
    Ok(Arc::new(shader))
}

/// Prepares a kernel of a module, and gives it the program's variables if it uses them.
fn link(module: &Module, index: usize, program: &Program) -> Result<Shader> {
    let mut shader = module.shader(index, program.device())?;
    if let Some(initial) = &module.reflection.variables
        && shader.system_binding(SystemBuffer::Variables).is_some()
    {
        let mut shared = program.0.variables.lock();
        if shared.is_none() {
            *shared = Some(variables::upload(initial, program.device())?);
        }
        shader.variables = shared.clone();
    }
    Ok(shader)
}

pub(crate) fn pipeline(shader: Arc<Shader>, key: &PipelineKey) -> Result<Arc<Pipeline>> {
    let start = Instant::now();
    let create = || Pipeline::new(shader, &key.specialization);
    let pipeline = stacker::maybe_grow(DRIVER_STACK_BYTES, 2 * DRIVER_STACK_BYTES, create)?;
    profile::note_pipeline(&pipeline.shader, start.elapsed());
    pipeline.add_build_time(pipeline.shader.build_time + start.elapsed());
    let name = &pipeline.shader.layout.signature.name;
    log!("{name}: pipeline in {:.2?}", start.elapsed());
    Ok(Arc::new(pipeline))
}
