//! What is known of particular drivers, where they do not say it and no probe is safe.

use ash::vk;
use oclc_interface::{Feature, Features};

/// The lavapipe of Mesa 22.3 starts a new sub-group with each row of a work-group, and rounds
/// their number down. Sub-groups are trusted from this release on.
const LAVAPIPE_WITH_SUBGROUPS: u32 = 24;

pub(super) fn apply(driver: &vk::PhysicalDeviceDriverProperties, features: &mut Features) {
    let text = driver.driver_info_as_c_str().unwrap_or_default().to_string_lossy();
    if driver.driver_id == vk::DriverId::NVIDIA_PROPRIETARY {
        features.insert(Feature::ChecksDescriptors);
    }
    if driver.driver_id != vk::DriverId::MESA_LLVMPIPE {
        features.extend([Feature::SkipsUntakenLoads, Feature::DeepBranches]);
    } else if mesa_release(&text).is_none_or(|release| release < LAVAPIPE_WITH_SUBGROUPS) {
        features.remove(&Feature::Subgroups);
        features.remove(&Feature::SubgroupExtendedTypes);
    }
}

/// The 22 of "Mesa 22.3.6". The driver's version number does not tell.
pub(super) fn mesa_release(text: &str) -> Option<u32> {
    text.strip_prefix("Mesa ")?.split('.').next()?.parse().ok()
}
