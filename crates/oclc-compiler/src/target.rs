//! Targets as text.

use oclc_interface::{Feature, Processor, Target, VulkanVersion};
use strum::IntoEnumIterator;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TargetError {
    #[error("expected vulkan1.0 to vulkan1.3, cpu, +FEATURE or -FEATURE, but found '{0}'")]
    UnknownWord(String),
    #[error("unknown feature '{0}'; the features are {all}", all = feature_names())]
    UnknownFeature(String),
}

fn feature_names() -> String {
    Feature::iter().map(|feature| feature.to_string()).collect::<Vec<_>>().join(", ")
}

/// Reads changes to the default target, such as `vulkan1.1,-all,+int64`, from left to right.
pub fn parse_target(text: &str) -> Result<Target, TargetError> {
    let mut target = Target::default();
    for word in text.split(',').map(str::trim) {
        match word.split_at_checked(1) {
            Some(("+", name)) => target.features.extend(features_named(name)?),
            Some(("-", name)) => {
                let removed = features_named(name)?;
                target.features.retain(|feature| !removed.contains(feature));
            }
            _ if word == "cpu" => target.processor = Processor::Cpu,
            _ => {
                let version = word.parse::<VulkanVersion>();
                target.vulkan = version.map_err(|_| TargetError::UnknownWord(word.into()))?;
            }
        }
    }
    Ok(target)
}

fn features_named(name: &str) -> Result<Vec<Feature>, TargetError> {
    if name == "all" {
        return Ok(Feature::iter().collect());
    }
    Ok(vec![name.parse().map_err(|_| TargetError::UnknownFeature(name.into()))?])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn applies_changes_in_order() {
        let target = parse_target("vulkan1.1,-all,+int64,+fused-fma32,-int64").unwrap();
        assert_eq!(target.vulkan, VulkanVersion::V1_1);
        assert_eq!(target.features, [Feature::FusedFma32].into());
    }

    #[test]
    fn rejects_unknown_words() {
        assert_eq!(parse_target("+int65"), Err(TargetError::UnknownFeature("int65".into())));
        assert_eq!(parse_target("int64"), Err(TargetError::UnknownWord("int64".into())));
    }
}
