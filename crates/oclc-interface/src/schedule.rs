//! How work-items are dealt to Vulkan's invocations, where that is not one to one.
//!
//! A kernel sees the ids and sizes that the host asked for, whatever the schedule.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Arrays are indexed by the dimensions of the NDRange.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Schedule {
    /// The work-items that one invocation runs together.
    pub items: [u32; 3],
    /// The invocations of one Vulkan workgroup. For a kernel whose work-items cooperate, it is the
    /// local size divided by `items`, whatever stands here.
    pub group: [u32; 3],
    /// The dimension along which neighbouring invocations lie.
    pub lane_dimension: u32,
    /// An invocation's work-items are a `group` apart, rather than next to each other.
    pub strided: bool,
    /// The most iterations of a small loop that run as one. From 8 on the schedule is one for a
    /// GPU, which also unrolls short loops with barriers and sums histograms in local memory.
    pub unroll: u32,
}

impl fmt::Display for Schedule {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Schedule { items: [x, y, z], group: [gx, gy, gz], lane_dimension, unroll, .. } = self;
        let strided = if self.strided { " strided" } else { "" };
        write!(out, "{x}x{y}x{z}{strided} items in groups of {gx}x{gy}x{gz}")?;
        write!(out, " along {lane_dimension}, unrolled by {unroll}")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ScheduleRequest {
    /// The compiler's best guess for this device, with [`Dispatch::alternatives`] to try.
    Best(DeviceShape),
    /// This one, as far as the kernel allows. The group must be within the device's limits.
    Exactly(Schedule),
}

/// What the choice of a schedule depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DeviceShape {
    pub compute_units: u32,
    /// The most invocations in a workgroup, in all and in each of its first two dimensions.
    pub max_group_size: u32,
    pub is_cpu: bool,
}

/// The one dispatch that runs the whole range of a kernel with a schedule.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dispatch {
    pub schedule: Schedule,
    /// The entry point's local size.
    pub group_size: [u32; 3],
    /// For `vkCmdDispatch`.
    pub group_count: [u32; 3],
    /// Other schedules that may be faster, the most promising first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub alternatives: Vec<Schedule>,
}
