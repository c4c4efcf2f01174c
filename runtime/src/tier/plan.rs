//! The ways to compile a kernel for the launches that one guard admits.

use std::fmt;
use std::sync::Arc;

use oclc_interface::{DeviceShape, Schedule, ScheduleRequest};
use serde::{Deserialize, Serialize};

use super::guard::Guard;
use crate::variant::{PipelineKey, ShaderKey, build};
use crate::vulkan::{Pipeline, Shader};
use crate::{DeviceInfo, DeviceKind, Kernel, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Plan {
    /// Ignores the guard's facts.
    General,
    /// Uses them, with one work-item in each invocation.
    Unscheduled,
    Scheduled(Schedule),
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Plan::General => f.write_str("the general variant"),
            Plan::Unscheduled => f.write_str("known values alone"),
            Plan::Scheduled(schedule) => schedule.fmt(f),
        }
    }
}

/// A plan that is ready to run.
#[derive(Clone)]
pub(super) struct Variant {
    pub plan: Plan,
    pub pipeline: Arc<Pipeline>,
}

/// The launches that a variant is for.
pub(super) struct Subject {
    pub general: PipelineKey,
    pub guard: Guard,
}

/// The compiler's view of a subject.
pub(super) struct Proposal {
    /// The specialised plans, the most promising first.
    pub plans: Vec<Plan>,
    /// The module of the first.
    pub shader: Arc<Shader>,
}

impl Subject {
    pub fn propose(&self, kernel: &Kernel) -> Result<Proposal> {
        let request = ScheduleRequest::Best(shape(kernel.device().info()));
        let shader = self.shader_with(kernel, Some(request))?;
        let schedules = shader.layout.dispatch.iter().flat_map(|dispatch| {
            [&dispatch.schedule].into_iter().chain(&dispatch.alternatives).copied()
        });
        let plans = schedules.map(Plan::Scheduled).chain([Plan::Unscheduled]).collect();
        Ok(Proposal { plans, shader })
    }

    pub fn build(&self, kernel: &Kernel, plan: Plan) -> Result<Variant> {
        let shader = match plan {
            Plan::General => build::shader(kernel, &self.general.shader)?,
            Plan::Unscheduled => self.shader_with(kernel, None)?,
            Plan::Scheduled(it) => self.shader_with(kernel, Some(ScheduleRequest::Exactly(it)))?,
        };
        Ok(Variant { plan, pipeline: build::pipeline(shader, &self.general)? })
    }

    /// Like [`Subject::build`], but uses the proposal's module if that is the plan's.
    pub fn build_from(&self, kernel: &Kernel, proposal: Proposal, plan: Plan) -> Result<Variant> {
        if plan != proposal.plans[0] {
            return self.build(kernel, plan);
        }
        Ok(Variant { plan, pipeline: build::pipeline(proposal.shader, &self.general)? })
    }

    /// The module has no schedule if the kernel allows none, or the device cannot dispatch it.
    fn shader_with(
        &self,
        kernel: &Kernel,
        schedule: Option<ScheduleRequest>,
    ) -> Result<Arc<Shader>> {
        let mut key = self.unscheduled_key();
        if schedule.is_none() || self.guard.global_size.is_none() {
            return build::shader(kernel, &key);
        }
        // A schedule may fit into one dispatch what otherwise takes several.
        let was_one_dispatch = std::mem::replace(&mut key.facts.starts_at_origin, true);
        key.facts.schedule = schedule;
        let shader = build::shader(kernel, &key)?;
        let limits = &kernel.device().info().limits;
        match shader.layout.dispatch.as_ref().map_or(was_one_dispatch, |it| limits.allow(it)) {
            true => Ok(shader),
            false => self.shader_with(kernel, None),
        }
    }

    fn unscheduled_key(&self) -> ShaderKey {
        let mut key = self.general.shader.clone();
        key.facts.global_size = self.guard.global_size;
        key.facts.image_sizes = self.guard.images.iter().copied().collect();
        key.arguments.extend_from_slice(&self.guard.integers);
        key
    }
}

fn shape(info: &DeviceInfo) -> DeviceShape {
    /// About what a GPU has whose driver does not tell.
    const USUAL_COMPUTE_UNITS: u32 = 16;
    let [x, y, _] = info.limits.max_local_size;
    DeviceShape {
        compute_units: info.compute_units.unwrap_or(USUAL_COMPUTE_UNITS),
        max_group_size: info.limits.max_group_items.min(x).min(y),
        is_cpu: info.kind == DeviceKind::Cpu,
    }
}
