//! What a kernel was compiled for, in words.

use crate::{KernelLayout, ParameterKind};

impl KernelLayout {
    /// A phrase for each of the facts, and for the schedule.
    pub fn assumptions(&self) -> Vec<String> {
        let facts = &self.facts;
        let extent = |what, [x, y, z]: [u32; 3]| format!("{what} {x}x{y}x{z}");
        let flags = [
            (facts.checks.is_some(), "checks"),
            (facts.resumable, "resumable loops"),
            (facts.starts_at_origin, "no offset"),
            (facts.distinct_buffers, "distinct buffers"),
            (facts.wide_ids, "wide ids"),
            (!facts.image_sizes.is_empty(), "known image sizes"),
        ];
        let mut phrases = Vec::new();
        phrases.extend(facts.global_size.map(|size| extent("range", size)));
        phrases.extend(facts.local_size.map(|size| extent("local size", size)));
        phrases.extend(flags.iter().filter(|(holds, _)| *holds).map(|(_, text)| text.to_string()));
        for (index, parameter) in (0..).zip(&self.signature.parameters) {
            let name = &parameter.name;
            phrases.extend(facts.arguments.get(&index).map(|&bits| match parameter.kind {
                ParameterKind::Value if i32::try_from(bits).is_ok() => format!("{name}={bits}"),
                _ => format!("{name}={bits:#x}"),
            }));
        }
        phrases.extend(self.dispatch.as_ref().map(|dispatch| dispatch.schedule.to_string()));
        phrases
    }
}
