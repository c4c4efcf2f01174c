//! Makes a device seem, and be opened as, a lesser one.

use std::num::NonZeroU32;
use std::str::FromStr;

use ash::vk;
use oclc_interface::{Feature, Features, VulkanVersion};
use strum::IntoEnumIterator;

use crate::{Error, Result};

/// What to withhold from a device. The default withholds nothing.
///
/// It is parsed from words with commas between them, which apply from left to right:
///
/// | Word | Effect |
/// | --- | --- |
/// | `floor` | Only what Vulkan 1.0 guarantees: `vulkan1.0,-all,least-limits` |
/// | `vulkan1.0` to `vulkan1.3` | The highest version |
/// | `-NAME` | Withholds a [`Feature`], `push-descriptors`, `timestamps`, `unified-memory` or `all` |
/// | `+NAME` | Gives it back, if the device has it in that version |
/// | `least-limits`, `own-limits` | The limits that Vulkan guarantees, or the device's own |
/// | `memory=N` | Reports at most N MiB of memory, which also bounds each buffer |
///
/// ```
/// let mask: oclc_runtime::Mask = "floor,+int64".parse()?;
/// # Ok::<(), oclc_runtime::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Mask {
    pub(super) vulkan: Option<VulkanVersion>,
    features: Features,
    pub(crate) hides_push_descriptors: bool,
    pub(super) hides_timestamps: bool,
    pub(crate) hides_unified_memory: bool,
    has_least_limits: bool,
    pub(super) memory_bytes: Option<u64>,
}

impl Mask {
    /// Leaves only what Vulkan 1.0 guarantees.
    pub fn floor() -> Mask {
        Mask {
            vulkan: Some(VulkanVersion::V1_0),
            features: Feature::iter().collect(),
            hides_push_descriptors: true,
            hides_timestamps: true,
            hides_unified_memory: true,
            has_least_limits: true,
            memory_bytes: None,
        }
    }

    pub(crate) fn from_environment() -> Result<Mask> {
        std::env::var_os("OCLC_MASK").unwrap_or_default().to_string_lossy().parse()
    }

    pub(crate) fn apply_to_features(&self, features: &mut Features) {
        features.retain(|feature| !self.features.contains(feature));
    }

    /// The figures are from the table "Required Limits" of the Vulkan 1.0 specification.
    pub(super) fn apply_to_limits(&self, limits: &mut vk::PhysicalDeviceLimits) {
        if self.has_least_limits {
            limits.max_storage_buffer_range = 1 << 27;
            limits.max_push_constants_size = 128;
            limits.max_per_stage_descriptor_storage_buffers = 4;
            limits.max_compute_shared_memory_size = 16 << 10;
            limits.max_compute_work_group_count = [65535; 3];
            limits.max_compute_work_group_invocations = 128;
            limits.max_compute_work_group_size = [128, 128, 64];
            limits.min_storage_buffer_offset_alignment = 256;
        }
    }

    /// Gives nothing if the word is unknown.
    fn add_word(&mut self, word: &str) -> Option<()> {
        match word {
            "floor" => *self = Mask { memory_bytes: self.memory_bytes, ..Mask::floor() },
            "least-limits" => self.has_least_limits = true,
            "own-limits" => self.has_least_limits = false,
            _ if word.starts_with("memory=") => {
                let mebibytes: NonZeroU32 = word.split_once('=')?.1.parse().ok()?;
                self.memory_bytes = Some(u64::from(mebibytes.get()) << 20);
            }
            _ => match word.split_at_checked(1)? {
                ("-", name) => self.hide(name, true)?,
                ("+", name) => self.hide(name, false)?,
                _ => self.vulkan = Some(word.parse().ok()?),
            },
        }
        Some(())
    }

    /// Gives nothing if the name is unknown.
    fn hide(&mut self, name: &str, is_hidden: bool) -> Option<()> {
        let is_named = |candidate: &str| name == candidate || name == "all";
        let features: Features = Feature::iter().filter(|it| is_named(&it.to_string())).collect();
        self.features =
            if is_hidden { &self.features | &features } else { &self.features - &features };

        let mut is_known = !features.is_empty();
        let abilities = [
            ("push-descriptors", &mut self.hides_push_descriptors),
            ("timestamps", &mut self.hides_timestamps),
            ("unified-memory", &mut self.hides_unified_memory),
        ];
        for (_, hides) in abilities.into_iter().filter(|(name, _)| is_named(name)) {
            (*hides, is_known) = (is_hidden, true);
        }
        is_known.then_some(())
    }
}

impl FromStr for Mask {
    type Err = Error;

    fn from_str(text: &str) -> Result<Mask> {
        let mut mask = Mask::default();
        for word in text.split(',').map(str::trim).filter(|word| !word.is_empty()) {
            mask.add_word(word).ok_or_else(|| Error::InvalidMask(word.into()))?;
        }
        Ok(mask)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_apply_in_order() {
        assert_eq!("vulkan1.0,-all,least-limits".parse(), Ok(Mask::floor()));
        assert_eq!("-all,+all,least-limits,own-limits".parse(), Ok(Mask::default()));
        let mut features = [Feature::Int8, Feature::Int64].into();
        "floor,+int64".parse::<Mask>().unwrap().apply_to_features(&mut features);
        assert_eq!(features, [Feature::Int64].into());
    }

    #[test]
    fn an_unknown_word_is_named() {
        for word in ["-int65", "int64", "vulkan2.0", "memory=0", "memory=1G", "é"] {
            assert_eq!(word.parse::<Mask>(), Err(Error::InvalidMask(word.into())));
        }
    }
}
