//! Chooses the work-group size of a launch that leaves it open.

use crate::{DeviceInfo, DeviceKind};

const BEST_ITEMS: u64 = 256;

/// A work-group that divides the range. It is wide in x, where neighbours share cache lines.
pub(crate) fn dividing(global: [u64; 3], info: &DeviceInfo) -> [u64; 3] {
    let limits = &info.limits;
    let lanes = u64::from(info.subgroup_size);

    // A small range gets smaller groups, so that it still spreads over the compute units.
    let units = u64::from(info.compute_units.unwrap_or(1));
    let share = (global.iter().product::<u64>() / units).min(BEST_ITEMS).next_multiple_of(lanes);
    let least_items = if info.kind == DeviceKind::Cpu { lanes } else { 2 * lanes };
    let mut room = share.max(least_items).min(BEST_ITEMS).min(limits.max_group_items.into());

    std::array::from_fn(|d| {
        let most = room.min(limits.max_local_size[d].into()).min(global[d]);
        let divides = |extent: &u64| global[d].is_multiple_of(*extent);
        let whole_subgroups = (1..=most / lanes).rev().map(|n| n * lanes).find(divides);
        let extent = whole_subgroups
            .filter(|extent| extent * 2 >= most)
            .or_else(|| (1..=most).rev().find(divides))
            .unwrap_or(1);
        room /= extent;
        extent
    })
}

/// A width that fills a compute unit, and still spreads a small range over several.
#[cfg(feature = "compiler")]
pub(crate) fn for_any_range(info: &DeviceInfo) -> u32 {
    (2 * info.subgroup_size).clamp(16, 128)
}
