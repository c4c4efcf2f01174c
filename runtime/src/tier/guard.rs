//! The facts that a specialised variant needs beyond those of the general one.

use std::fmt;

use smallvec::SmallVec;

use crate::grid::Grid;
use crate::{Arg, Kernel};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Guard {
    /// Only for a range of whole groups, with no offset and with narrow ids.
    pub global_size: Option<[u32; 3]>,
    /// The index and the bits of integer arguments and, for checks, the sizes of buffers.
    pub integers: SmallVec<[(u32, u64); 16]>,
    /// The index, and the extents and pitches, of image arguments.
    pub images: SmallVec<[(u32, [u32; 5]); 4]>,
}

impl Guard {
    /// All that can be known of a launch.
    pub fn of(kernel: &Kernel, grid: &Grid, arguments: &[Arg]) -> Guard {
        let integers = (0..).zip(arguments).filter_map(|(i, it)| Some((i, kernel.fact(i, it)?)));
        let images = (0..)
            .zip(arguments)
            .filter_map(|(i, it)| Some((i, it.as_image()?.description().sizes())));
        Guard {
            global_size: grid.plain_size(),
            integers: integers.collect(),
            images: images.collect(),
        }
    }

    /// Whether these facts hold for a launch.
    pub fn admits(&self, launch: &Guard) -> bool {
        let mut actual = launch.integers.iter();
        self.global_size.is_none_or(|size| launch.global_size == Some(size))
            && self.integers.iter().all(|wanted| actual.any(|integer| integer == wanted))
            && self.images.iter().all(|wanted| launch.images.contains(wanted))
    }

    /// Drops the facts that do not hold for a launch.
    pub fn widen_to(&mut self, launch: &Guard) {
        self.global_size = self.global_size.filter(|&size| launch.global_size == Some(size));
        self.integers.retain(|integer| launch.integers.contains(integer));
        self.images.retain(|image| launch.images.contains(image));
    }

    pub fn fact_count(&self) -> usize {
        usize::from(self.global_size.is_some()) + self.integers.len() + self.images.len()
    }
}

impl fmt::Display for Guard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.global_size {
            Some([x, y, z]) => write!(f, "{x}x{y}x{z} work-items")?,
            None => write!(f, "any range")?,
        }
        for (index, [width, height, depth, ..]) in &self.images {
            write!(f, ", image {index} of {width}x{height}x{depth}")?;
        }
        self.integers.iter().try_for_each(|(index, bits)| write!(f, ", argument {index} = {bits}"))
    }
}
