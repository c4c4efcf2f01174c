//! The modules and pipelines of one kernel, and the choice of the one that serves a launch.

mod assumptions;
mod build;
#[cfg(feature = "compiler")]
mod facts;
mod key;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(crate) use self::key::{PipelineKey, ShaderKey};
use crate::grid::Grid;
use crate::launch::Launch;
use crate::program::Origin;
use crate::vulkan::{Pipeline, Shader, Specialization};
use crate::{Arg, Kernel, Result};

/// A program that tries every local size must not hoard pipelines.
const MAX_PIPELINES: usize = 256;

#[derive(Default)]
pub(crate) struct Variants {
    shaders: FxHashMap<ShaderKey, Arc<Shader>>,
    pipelines: FxHashMap<PipelineKey, Arc<Pipeline>>,
}

impl Variants {
    pub fn modules(&self) -> Vec<Arc<[u32]>> {
        self.shaders.values().map(|shader| shader.words.clone()).collect()
    }

    pub fn shader(&mut self, kernel: &Kernel, key: &ShaderKey) -> Result<Arc<Shader>> {
        if let Some(shader) = self.shaders.get(key) {
            return Ok(shader.clone());
        }
        let shader = build::shader(kernel, key)?;
        self.shaders.insert(key.clone(), shader.clone());
        Ok(shader)
    }

    /// The launch of one part of a range. The first of its kind compiles what it needs.
    pub fn launch(&mut self, kernel: &Kernel, grid: Grid, arguments: &[Arg]) -> Result<Launch> {
        let program = &kernel.program().0;
        let shader = match &program.origin {
            Origin::Module(module) => {
                let layout = &module.reflection.kernels[kernel.index()];
                assumptions::check(layout, program.addressing, &grid, arguments)?;
                ShaderKey::general(program.addressing)
            }
            #[cfg(feature = "compiler")]
            Origin::Source(_) => facts::gather(self, kernel, &grid, arguments)?,
        };
        let local_bytes = arguments.iter().filter_map(Arg::as_local_bytes).collect();
        let specialization = Specialization { local_size: grid.local_size, local_bytes };
        let key = PipelineKey { shader, specialization };
        if let Some(pipeline) = self.pipelines.get(&key) {
            return Launch::new(pipeline.clone(), grid, arguments);
        }

        if self.pipelines.len() >= MAX_PIPELINES {
            *self = Variants::default();
        }
        let pipeline = build::pipeline(self.shader(kernel, &key.shader)?, &key)?;
        let launch = Launch::new(pipeline.clone(), grid, arguments)?;
        launch.rehearse(kernel.device())?;
        self.pipelines.insert(key, pipeline);
        Ok(launch)
    }
}
