//! The index space of a launch, and its division into work-groups.

use oclc_interface::NARROW_ID_LIMIT;

use crate::{DeviceInfo, DeviceKind, Error, Result};

/// The work-items of a launch, in one to three dimensions.
///
/// A number or an array converts to a range with no offset whose local size is left open:
/// `NdRange::new([640, 480]).local([16, 16]).offset([0, 32])`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NdRange {
    /// 1, 2 or 3. The other fields ignore dimensions beyond this.
    pub dimensions: u32,
    pub global_size: [u64; 3],
    pub global_offset: [u64; 3],
    /// Without one, the launch uses the kernel's required size or chooses a good one.
    pub local_size: Option<[u64; 3]>,
}

impl NdRange {
    pub fn new<const N: usize>(global_size: [usize; N]) -> NdRange {
        NdRange {
            dimensions: N as u32,
            global_size: widen(global_size, 1),
            global_offset: [0; 3],
            local_size: None,
        }
    }

    /// Sets the work-group size, which must divide the global size.
    pub fn local<const N: usize>(self, local_size: [usize; N]) -> NdRange {
        NdRange { local_size: Some(widen(local_size, 1)), ..self }
    }

    /// Sets the global id of the first work-item.
    pub fn offset<const N: usize>(self, global_offset: [usize; N]) -> NdRange {
        NdRange { global_offset: widen(global_offset, 0), ..self }
    }
}

fn widen<const N: usize>(values: [usize; N], rest: u64) -> [u64; 3] {
    const { assert!(N >= 1 && N <= 3, "a range has one to three dimensions") };
    std::array::from_fn(|d| values.get(d).map_or(rest, |&value| value as u64))
}

impl From<usize> for NdRange {
    fn from(global_size: usize) -> NdRange {
        NdRange::new([global_size])
    }
}

impl<const N: usize> From<[usize; N]> for NdRange {
    fn from(global_size: [usize; N]) -> NdRange {
        NdRange::new(global_size)
    }
}

/// A range that has been checked against a device and divided into work-groups.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid {
    pub dimensions: u32,
    pub offset: [u64; 3],
    pub local_size: [u32; 3],
    pub group_count: [u64; 3],
    max_dispatch_groups: [u32; 3],
}

/// The part of a grid that one Vulkan dispatch covers.
pub(crate) struct Dispatch {
    pub first_group: [u64; 3],
    pub group_count: [u32; 3],
}

impl Grid {
    pub fn new(range: NdRange, required: Option<[u32; 3]>, info: &DeviceInfo) -> Result<Grid> {
        let dimensions = range.dimensions;
        if !(1..=3).contains(&dimensions) {
            return Err(Error::InvalidRange(format!("it has {dimensions} dimensions")));
        }
        let trim = |values: [u64; 3], rest| {
            std::array::from_fn(|d| if d < dimensions as usize { values[d] } else { rest })
        };
        let size: [u64; 3] = trim(range.global_size, 1);
        let offset = trim(range.global_offset, 0);
        if (0..3).any(|d| offset[d].checked_add(size[d]).is_none()) {
            return Err(Error::InvalidRange("offset plus size exceeds 64 bits".into()));
        }
        if size.into_iter().try_fold(1, u64::checked_mul).is_none() {
            return Err(Error::InvalidRange("the number of work-items exceeds 64 bits".into()));
        }

        let required = required.map(|size| size.map(u64::from));
        let given = range.local_size.map(|size| trim(size, 1));
        let local = given.or(required).unwrap_or_else(|| choose_local_size(size, info));
        if let Some(required) = required.filter(|&required| required != local) {
            let problem = format!("it is {local:?}, but the kernel requires {required:?}");
            return Err(Error::InvalidLocalSize(problem));
        }
        check_local_size(local, size, info)?;
        Ok(Grid {
            dimensions,
            offset,
            local_size: local.map(|extent| extent as u32),
            group_count: std::array::from_fn(|d| size[d] / local[d]),
            // Vulkan's ids have 32 bits, so one dispatch also stays below the narrow limit.
            max_dispatch_groups: std::array::from_fn(|d| {
                info.limits.max_group_count[d].min((NARROW_ID_LIMIT / local[d]) as u32)
            }),
        })
    }

    pub fn global_size(&self, dimension: usize) -> u64 {
        self.group_count[dimension] * u64::from(self.local_size[dimension])
    }

    pub fn work_items(&self) -> u64 {
        (0..3).map(|d| self.global_size(d)).product()
    }

    pub fn needs_wide_ids(&self) -> bool {
        (0..3).any(|d| self.offset[d] + self.global_size(d) > NARROW_ID_LIMIT)
    }

    pub fn starts_at_origin(&self) -> bool {
        self.offset == [0; 3] && self.dispatch_count() == 1
    }

    fn dispatches_along(&self, dimension: usize) -> u64 {
        self.group_count[dimension].div_ceil(self.max_dispatch_groups[dimension].into())
    }

    pub fn dispatch_count(&self) -> u64 {
        (0..3).map(|d| self.dispatches_along(d)).product()
    }

    /// The dispatch with this index, which is below [`Grid::dispatch_count`].
    pub fn dispatch(&self, mut index: u64) -> Dispatch {
        let mut dispatch = Dispatch { first_group: [0; 3], group_count: [0; 3] };
        for d in 0..3 {
            let step = u64::from(self.max_dispatch_groups[d]);
            let first = index % self.dispatches_along(d) * step;
            dispatch.first_group[d] = first;
            dispatch.group_count[d] = step.min(self.group_count[d] - first) as u32;
            index /= self.dispatches_along(d);
        }
        dispatch
    }
}

fn check_local_size(local: [u64; 3], global: [u64; 3], info: &DeviceInfo) -> Result<()> {
    for (dimension, limit) in info.limits.max_local_size.into_iter().enumerate() {
        if local[dimension] > u64::from(limit) {
            return Err(Error::LocalExtent { dimension, size: local[dimension], limit });
        }
    }
    let limit = info.limits.max_group_items;
    let problem = if local.contains(&0) {
        format!("{local:?} is empty")
    } else if local.iter().product::<u64>() > u64::from(limit) {
        format!("{local:?} has more than the device's {limit} work-items")
    } else if (0..3).any(|d| !global[d].is_multiple_of(local[d])) {
        format!("{local:?} does not divide the global size {global:?}")
    } else {
        return Ok(());
    };
    Err(Error::InvalidLocalSize(problem))
}

/// A work-group that divides the range. It is wide in x, where neighbours share cache lines.
fn choose_local_size(global: [u64; 3], info: &DeviceInfo) -> [u64; 3] {
    const BEST_ITEMS: u64 = 256;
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
