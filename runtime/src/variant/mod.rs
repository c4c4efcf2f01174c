//! The modules and pipelines of one kernel, and the choice of the one that serves a launch.

mod assumptions;
pub(crate) mod build;
#[cfg(feature = "compiler")]
mod facts;
mod key;
#[cfg(feature = "compiler")]
pub(crate) mod module_cache;
mod store;

use std::sync::Arc;

pub(crate) use self::key::{PipelineKey, ShaderKey};
pub(crate) use self::store::*;
use crate::boxed_launch::BoxedLaunch;
use crate::grid::Grid;
use crate::launch::Launch;
use crate::program::Origin;
use crate::schedule::Timer;
use crate::vulkan::{Pipeline, Specialization};
use crate::{Arg, Kernel, NdRange, Result};

/// The pipeline for a launch, and a timer if the runtime wants to know how long it takes.
pub(crate) struct Choice {
    pub pipeline: Arc<Pipeline>,
    pub timer: Option<Arc<Timer>>,
}

impl From<Arc<Pipeline>> for Choice {
    fn from(pipeline: Arc<Pipeline>) -> Choice {
        Choice { pipeline, timer: None }
    }
}

#[derive(Default)]
pub(crate) struct Variants {
    pub store: Store,
    /// The latest launch's range, which the next one is likely to have too.
    pub last_range: Option<(NdRange, Grid)>,
    #[cfg(feature = "compiler")]
    pub tiers: crate::tier::Tiers,
}

impl Variants {
    pub fn modules(&self) -> Vec<Arc<[u32]>> {
        let shaders = self.store.shaders();
        #[cfg(feature = "compiler")]
        let shaders = shaders.chain(self.tiers.pipelines().map(|pipeline| &pipeline.shader));
        shaders.map(|shader| shader.words.clone()).collect()
    }

    /// The launch of one part of a range. The first of its kind compiles what it needs.
    pub fn launch(
        &mut self,
        kernel: &Kernel,
        grid: Grid,
        arguments: &[Arg],
    ) -> Result<BoxedLaunch> {
        let program = &kernel.program().0;
        let key = |shader, grid: &Grid| {
            let local_bytes = arguments.iter().filter_map(Arg::as_local_bytes).collect();
            let specialization = Specialization { local_size: grid.local_size, local_bytes };
            PipelineKey { shader, specialization }
        };
        let (Choice { pipeline, timer }, grid) = match &program.origin {
            Origin::Module(module) => {
                let layout = &module.reflection.kernels[kernel.index()];
                assumptions::check(layout, program.addressing, &grid, arguments)?;
                let key = key(ShaderKey::general(program.addressing), &grid);
                (self.store.pipeline(kernel, &key)?.into(), grid)
            }
            #[cfg(feature = "compiler")]
            Origin::Source(_) => {
                let grid = self.tiers.regroup(kernel, &grid).unwrap_or(grid);
                let key = key(facts::gather(&mut self.store, kernel, &grid, arguments)?, &grid);
                (self.tiers.choose(&mut self.store, kernel, &key, &grid, arguments)?, grid)
            }
        };
        let mut launch = Launch::boxed(pipeline, grid, arguments)?;
        crate::check::lend_shadow(&mut launch, kernel)?;
        launch.rehearse(kernel.device())?;
        launch.timer = timer;
        Ok(launch)
    }
}
