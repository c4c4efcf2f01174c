//! What is known of particular drivers, where they do not say it and no probe is safe.

use ash::vk;
use oclc_interface::{Feature, Features};

/// The lavapipe of Mesa 22.3 starts a new sub-group with each row of a work-group, and rounds
/// their number down. Sub-groups are trusted from this release on.
const LAVAPIPE_WITH_SUBGROUPS: u32 = 24;

pub(super) fn apply(driver: &vk::PhysicalDeviceDriverProperties, features: &mut Features) {
    if driver.driver_id == vk::DriverId::NVIDIA_PROPRIETARY {
        features.insert(Feature::ChecksDescriptors);
    }
    if driver.driver_id != vk::DriverId::MESA_LLVMPIPE {
        features.insert(Feature::SkipsUntakenLoads);
    } else if mesa_release(driver).is_none_or(|release| release < LAVAPIPE_WITH_SUBGROUPS) {
        features.remove(&Feature::Subgroups);
        features.remove(&Feature::SubgroupExtendedTypes);
    }
}

/// The 22 of "Mesa 22.3.6". The driver's version number does not tell.
fn mesa_release(driver: &vk::PhysicalDeviceDriverProperties) -> Option<u32> {
    let text = driver.driver_info_as_c_str().ok()?.to_str().ok()?;
    text.strip_prefix("Mesa ")?.split('.').next()?.parse().ok()
}
