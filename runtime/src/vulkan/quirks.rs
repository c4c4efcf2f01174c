//! What is known of particular drivers, where they do not say it and no probe is safe.

use ash::vk;
use oclc_interface::{Feature, Features};

pub(super) fn apply(driver: &vk::PhysicalDeviceDriverProperties, features: &mut Features) {
    if driver.driver_id == vk::DriverId::NVIDIA_PROPRIETARY {
        features.insert(Feature::ChecksDescriptors);
    }
    if driver.driver_id != vk::DriverId::MESA_LLVMPIPE {
        features.extend([Feature::SkipsUntakenLoads, Feature::DeepBranches]);
    }
}
