//! Finds whether a device's sub-groups are fit for OpenCL.
//!
//! Vulkan lets a driver deal invocations to sub-groups in any way, and leave any sub-group partly
//! empty. OpenCL allows only the last to be smaller, and the library's work-group scans need them in
//! the order of the linear ids. The lavapipe of Mesa 22.3 starts a new one with each row.

use super::{run_in_groups, shaders};
use crate::{Device, Result};

/// One whose rows end within a sub-group, and one that a driver could cut into tiles.
const SHAPES: [[u32; 3]; 2] = [[7, 5, 3], [16, 8, 1]];

pub(super) fn are_in_order(device: &Device) -> Result<bool> {
    let size = device.info().subgroup_size;
    for shape in SHAPES {
        let items: u32 = shape.iter().product();
        let records = vec![[0u32; 4]; items as usize];
        let found = run_in_groups(device, shaders::subgroup_ids(shape), items, &records)?;
        let expected = (0..items).map(|id| [size, items.div_ceil(size), id / size, id % size]);
        if !expected.eq(found) {
            return Ok(false);
        }
    }
    Ok(true)
}
