//! Checks that a launch is one that a ready-made module was compiled for.

use oclc_interface::{Addressing, KernelLayout};

use super::key::writes_overlap;
use crate::grid::Grid;
use crate::{Arg, Error, Result};

pub(crate) fn check(
    layout: &KernelLayout,
    addressing: Addressing,
    grid: &Grid,
    arguments: &[Arg],
) -> Result<()> {
    let (facts, signature) = (&layout.facts, &layout.signature);
    let writes_overlap = || writes_overlap(layout, arguments);
    let differs = |(&index, &bits): (&u32, &u64)| {
        arguments.get(index as usize).and_then(Arg::fact) != Some(bits)
    };
    let has_other_size = |(&index, &sizes): (&u32, &[u32; 5])| {
        let image = arguments.get(index as usize).and_then(Arg::as_image);
        image.is_none_or(|image| image.description().sizes() != sizes)
    };
    let uses_descriptors = addressing == Addressing::Descriptors;
    let local_size = facts.local_size.or(signature.required_local_size);

    let assumption = if facts.regrouped {
        "groups that only the runtime's own builds have"
    } else if local_size.is_some_and(|size| size != grid.local_size) {
        "work-groups of one size"
    } else if facts.global_size.is_some_and(|size| grid.plain_size() != Some(size)) {
        "a range of another size, with no offset"
    } else if facts.starts_at_origin && layout.dispatch.is_none() && !grid.starts_at_origin() {
        "a range with no offset that fits one dispatch"
    } else if !facts.wide_ids && grid.needs_wide_ids() {
        "global ids below 2^31"
    } else if facts.arguments.iter().any(differs) {
        "other values of its arguments"
    } else if facts.image_sizes.iter().any(has_other_size) {
        "images of other sizes"
    } else if facts.distinct_buffers && writes_overlap() {
        "buffers that do not overlap"
    } else if uses_descriptors && layout.shares_global_memory && writes_overlap() {
        "descriptors, through which work-items cannot share overlapping buffers"
    } else {
        return Ok(());
    };
    Err(Error::BrokenAssumption { kernel: signature.name.clone(), assumption: assumption.into() })
}
