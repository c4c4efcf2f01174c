//! The index space of a launch.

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

    /// Sets the work-group size. Before OpenCL C 2.0 it must divide the global size.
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
