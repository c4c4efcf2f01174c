//! The division of a range into work-groups, and of those into Vulkan dispatches.
//!
//! A dispatch has groups of one size. Where the local size does not divide the range, the last
//! groups in that dimension are smaller, so a range falls into up to eight parts.

use oclc_interface::NARROW_ID_LIMIT;

use crate::{DeviceInfo, Error, NdRange, Result, local_size};

/// A range that has been checked against a device, and the part of it that is to run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid {
    pub dimensions: u32,
    pub offset: [u64; 3],
    pub global_size: [u64; 3],
    pub enqueued_size: [u32; 3],
    /// The size of the groups in this part.
    pub local_size: [u32; 3],
    /// That size is the runtime's choice, and the kernel sees the enqueued one.
    pub is_regrouped: bool,
    first_group: [u64; 3],
    /// The groups in this part.
    group_count: [u64; 3],
    /// The work-items beyond the last whole group of the range.
    remainders: [u32; 3],
    max_dispatch_groups: [u32; 3],
}

/// The groups that one Vulkan dispatch covers.
pub(crate) struct Dispatch {
    pub first_group: [u64; 3],
    pub group_count: [u32; 3],
}

impl Grid {
    /// The part whose groups are whole.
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
        let local = given.or(required).unwrap_or_else(|| local_size::dividing(size, info));
        if let Some(required) = required.filter(|&required| required != local) {
            let problem = format!("it is {local:?}, but the kernel requires {required:?}");
            return Err(Error::InvalidLocalSize(problem));
        }
        check_local_size(local, info)?;
        let local_size = local.map(|extent| extent as u32);
        Ok(Grid {
            dimensions,
            offset,
            global_size: size,
            enqueued_size: local_size,
            local_size,
            is_regrouped: false,
            first_group: [0; 3],
            group_count: std::array::from_fn(|d| size[d] / local[d]),
            remainders: std::array::from_fn(|d| (size[d] % local[d]) as u32),
            // Vulkan's ids have 32 bits, so one dispatch also stays below the narrow limit.
            max_dispatch_groups: std::array::from_fn(|d| {
                info.limits.max_group_count[d].min(NARROW_ID_LIMIT as u32 / local_size[d])
            }),
        })
    }

    /// Keeps each dispatch to at most so many groups, which are whole rows and layers of the range
    /// or else part of one.
    pub fn limit_dispatches(&mut self, mut groups: u32) {
        for d in 0..3 {
            let needed = self.total_groups(d).max(1);
            let most = needed.min(groups.min(self.max_dispatch_groups[d]).into()) as u32;
            self.max_dispatch_groups[d] = most;
            groups = if u64::from(most) == needed { groups / most } else { 1 };
        }
    }

    /// The same range in groups that suit the device, if it is a plain one of one dimension.
    #[cfg(feature = "compiler")]
    pub fn regrouped(self, info: &DeviceInfo) -> Option<Grid> {
        let [size, 1, 1] = self.plain_size()? else { return None };
        let width = local_size::for_any_range(info);
        let group_count = [size.div_ceil(width).into(), 1, 1];
        let most = info.limits.max_group_count[0].min(NARROW_ID_LIMIT as u32 / width);
        let (local_size, max_dispatch_groups) = ([width, 1, 1], [most, 1, 1]);
        Some(Grid { local_size, is_regrouped: true, group_count, max_dispatch_groups, ..self })
            .filter(Grid::starts_at_origin)
    }

    pub fn is_uniform(&self) -> bool {
        self.remainders == [0; 3]
    }

    pub fn check_uniform(&self) -> Result<()> {
        if self.is_uniform() {
            return Ok(());
        }
        let Grid { enqueued_size, global_size, .. } = self;
        let problem = format!("{enqueued_size:?} does not divide the global size {global_size:?}");
        Err(Error::InvalidLocalSize(problem))
    }

    /// The parts of the range that have work-items, given the one whose groups are whole.
    pub fn parts(self) -> impl Iterator<Item = Grid> {
        // Each bit says whether the part holds the last groups of a dimension.
        let part = move |bits: u32| {
            let mut part = self;
            for d in (0..3).filter(|d| bits >> d & 1 == 1) {
                part.local_size[d] = self.remainders[d];
                part.first_group[d] = self.group_count[d];
                part.group_count[d] = 1;
            }
            part
        };
        (0..if self.is_uniform() { 1 } else { 8 }).map(part).filter(|part| part.work_items() > 0)
    }

    /// `get_num_groups`.
    pub fn total_groups(&self, dimension: usize) -> u64 {
        self.global_size[dimension].div_ceil(self.enqueued_size[dimension].into())
    }

    /// The work-items of this part.
    pub fn work_items(&self) -> u64 {
        let extents = (0..3).map(|d| self.group_count[d] * u64::from(self.local_size[d]));
        extents.fold(1, u64::saturating_mul)
    }

    pub fn needs_wide_ids(&self) -> bool {
        (0..3).any(|d| self.offset[d] + self.global_size[d] > NARROW_ID_LIMIT)
    }

    pub fn starts_at_origin(&self) -> bool {
        self.offset == [0; 3] && self.is_uniform() && self.dispatch_count() == 1
    }

    /// The global size, if the range has whole groups, no offset and narrow ids.
    pub fn plain_size(&self) -> Option<[u32; 3]> {
        let is_plain = self.offset == [0; 3] && self.is_uniform() && !self.needs_wide_ids();
        is_plain.then(|| self.global_size.map(|extent| extent as u32))
    }

    fn dispatches_along(&self, dimension: usize) -> u64 {
        let (groups, most) =
            (self.group_count[dimension], self.max_dispatch_groups[dimension].into());
        if groups <= most { 1 } else { groups.div_ceil(most) }
    }

    pub fn dispatch_count(&self) -> u64 {
        (0..3).map(|d| self.dispatches_along(d)).product()
    }

    /// The dispatch with this index, which is below [`Grid::dispatch_count`].
    pub fn dispatch(&self, mut index: u64) -> Dispatch {
        let mut dispatch = Dispatch { first_group: self.first_group, group_count: [0; 3] };
        for d in 0..3 {
            let step = u64::from(self.max_dispatch_groups[d]);
            let first = if index == 0 { 0 } else { index % self.dispatches_along(d) * step };
            dispatch.first_group[d] += first;
            dispatch.group_count[d] = step.min(self.group_count[d] - first) as u32;
            index /= self.dispatches_along(d);
        }
        dispatch
    }
}

fn check_local_size(local: [u64; 3], info: &DeviceInfo) -> Result<()> {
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
    } else {
        return Ok(());
    };
    Err(Error::InvalidLocalSize(problem))
}
