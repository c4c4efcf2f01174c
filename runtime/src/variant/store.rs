//! The general modules and pipelines that have been made for one kernel.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{PipelineKey, ShaderKey, build};
use crate::vulkan::{Pipeline, Shader};
use crate::{Kernel, Result};

/// A program that tries every local size must not hoard pipelines.
pub(crate) const MAX_PIPELINES: usize = 256;

#[derive(Default)]
pub(crate) struct Store {
    shaders: FxHashMap<ShaderKey, Arc<Shader>>,
    pipelines: FxHashMap<PipelineKey, Arc<Pipeline>>,
}

impl Store {
    pub fn shaders(&self) -> impl Iterator<Item = &Arc<Shader>> {
        self.shaders.values()
    }

    pub fn shader(&mut self, kernel: &Kernel, key: &ShaderKey) -> Result<Arc<Shader>> {
        if let Some(shader) = self.shaders.get(key) {
            return Ok(shader.clone());
        }
        if self.shaders.len() >= MAX_PIPELINES {
            self.shaders.clear();
        }
        let shader = build::shader(kernel, key)?;
        self.shaders.insert(key.clone(), shader.clone());
        Ok(shader)
    }

    pub fn pipeline(&mut self, kernel: &Kernel, key: &PipelineKey) -> Result<Arc<Pipeline>> {
        if let Some(pipeline) = self.pipelines.get(key) {
            return Ok(pipeline.clone());
        }
        if self.pipelines.len() >= MAX_PIPELINES {
            self.pipelines.clear();
        }
        let pipeline = build::pipeline(self.shader(kernel, &key.shader)?, key)?;
        self.pipelines.insert(key.clone(), pipeline.clone());
        Ok(pipeline)
    }
}
