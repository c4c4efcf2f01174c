//! Gathers the facts of a launch that cost nothing, and decides how it reaches its buffers.

use oclc_interface::{Addressing, LaunchFacts, ParameterKind};

use super::key::{overlaps, writes_overlap};
use super::{ShaderKey, Store};
use crate::grid::Grid;
use crate::{Arg, Kernel, Result};

pub(super) fn gather(
    store: &mut Store,
    kernel: &Kernel,
    grid: &Grid,
    arguments: &[Arg],
) -> Result<ShaderKey> {
    let facts = LaunchFacts {
        local_size: Some(grid.local_size),
        starts_at_origin: grid.starts_at_origin(),
        distinct_buffers: !overlaps(arguments, |_, _| true),
        regrouped: grid.is_regrouped,
        wide_ids: grid.needs_wide_ids(),
        resumable: kernel.device().caps_loops(),
        checks: kernel.checks(arguments),
        ..LaunchFacts::default()
    };
    // There are few formats and samplers, and code for all of them is large and slow.
    let known = (0..).zip(&kernel.signature().parameters).filter_map(|(index, parameter)| {
        let is_known = matches!(parameter.kind, ParameterKind::Image | ParameterKind::Sampler);
        Some((index, is_known.then(|| arguments[index as usize].fact())??))
    });
    let addressing = kernel.preferred_addressing();
    let mut key = ShaderKey { facts, arguments: known.collect(), addressing };

    // Buffers that are only read may overlap.
    if !key.facts.distinct_buffers {
        let layout = &store.shader(kernel, &key)?.layout;
        key.facts.distinct_buffers = !writes_overlap(layout, arguments);
    }
    if addressing == Addressing::Descriptors {
        let limit = kernel.device().info().limits.max_descriptor_bytes;
        let mut buffers = arguments.iter().filter_map(Arg::as_buffer);
        let needs_addresses = buffers.any(|buffer| buffer.size_bytes() > limit)
            || (!key.facts.distinct_buffers
                && store.shader(kernel, &key)?.layout.shares_global_memory);
        if needs_addresses && kernel.can_switch_to_addresses() {
            key.addressing = Addressing::Addresses;
        }
    }
    Ok(key)
}
