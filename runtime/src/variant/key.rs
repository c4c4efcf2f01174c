//! What decides the module and the pipeline of a launch.

use std::fmt;

use oclc_interface::{Addressing, ArgumentLayout, KernelLayout, LaunchFacts};
use smallvec::SmallVec;

use crate::vulkan::Specialization;
use crate::{Arg, RawBuffer};

/// [`LaunchFacts`] and the addressing, in a form that a launch can make without allocating.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ShaderKey {
    /// Without its `arguments`.
    pub facts: LaunchFacts,
    pub arguments: SmallVec<[(u32, u64); 8]>,
    pub addressing: Addressing,
}

impl ShaderKey {
    /// The key of the module that assumes nothing.
    pub fn general(addressing: Addressing) -> ShaderKey {
        ShaderKey { addressing, ..ShaderKey::default() }
    }

    #[cfg(feature = "compiler")]
    pub fn all_facts(&self) -> LaunchFacts {
        LaunchFacts { arguments: self.arguments.iter().copied().collect(), ..self.facts.clone() }
    }
}

impl fmt::Display for ShaderKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let ShaderKey { facts, arguments, addressing } = self;
        write!(f, "{addressing}")?;
        if let Some([x, y, z]) = facts.local_size {
            write!(f, ", groups of {x}x{y}x{z}")?;
        }
        let flags = [
            (facts.starts_at_origin, "no offset"),
            (facts.distinct_buffers, "distinct buffers"),
            (facts.regrouped, "any local size"),
            (facts.wide_ids, "wide ids"),
            (facts.checks.is_some(), "checks"),
            (facts.global_size.is_some(), "a known range"),
            (!arguments.is_empty(), "known arguments"),
        ];
        flags.iter().filter(|(holds, _)| *holds).try_for_each(|(_, text)| write!(f, ", {text}"))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PipelineKey {
    pub shader: ShaderKey,
    pub specialization: Specialization,
}

/// Whether a buffer that the kernel writes overlaps another argument.
pub(super) fn writes_overlap(layout: &KernelLayout, arguments: &[Arg]) -> bool {
    let is_written = |index: usize| {
        matches!(layout.arguments[index], ArgumentLayout::Buffer { written: true, .. })
    };
    overlaps(arguments, |a, b| is_written(a) || is_written(b))
}

/// Whether two buffer arguments overlap, among the pairs of indices that `matters` accepts.
pub(super) fn overlaps(arguments: &[Arg], matters: impl Fn(usize, usize) -> bool) -> bool {
    let indexed = arguments.iter().enumerate();
    let buffers: SmallVec<[(usize, &RawBuffer); 16]> =
        indexed.filter_map(|(index, argument)| Some((index, argument.as_buffer()?))).collect();
    buffers.iter().enumerate().any(|(position, &(a, first))| {
        buffers[..position].iter().any(|&(b, second)| first.overlaps(second) && matters(a, b))
    })
}
