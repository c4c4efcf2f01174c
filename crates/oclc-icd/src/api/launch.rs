//! Launching kernels.

use oclc_runtime::NdRange;

use super::prelude::*;

pub const fn register(table: &mut Dispatch) {
    table.clEnqueueNDRangeKernel = enqueue!(|to, kernel, dimensions, offset, global, local| {
        let kernel = object(kernel)?;
        ensure((1..=3).contains(&dimensions), CL_INVALID_WORK_DIMENSION)?;
        let [offset, global, local] =
            [offset, global, local].map(|sizes| list(dimensions as usize, sizes).ok());
        launch(to, CL_COMMAND_NDRANGE_KERNEL, kernel, range(dimensions, offset, global, local)?)
    });
    table.clEnqueueTask = enqueue!(|to, kernel| {
        launch(to, CL_COMMAND_TASK, object(kernel)?, NdRange::new([1]).local([1]))
    });
}

/// Since OpenCL 2.1, a range without a global size is empty.
fn range(
    dimensions: cl_uint,
    offset: Option<&[usize]>,
    global: Option<&[usize]>,
    local: Option<&[usize]>,
) -> Result<NdRange> {
    let widen = |sizes: &[usize]| std::array::from_fn(|d| sizes.get(d).map_or(0, |&n| n as u64));
    let range = NdRange {
        dimensions,
        global_size: widen(global.unwrap_or_default()),
        global_offset: widen(offset.unwrap_or_default()),
        local_size: local.map(widen),
    };
    let fits = |d: usize| range.global_offset[d].checked_add(range.global_size[d]).is_some();
    ensure((0..3).all(fits), CL_INVALID_GLOBAL_OFFSET)?;
    Ok(range)
}

fn launch(
    to: Submission,
    kind: cl_command_type,
    kernel: &Object<Kernel>,
    range: NdRange,
) -> Result {
    ensure(kernel.program.context.is(&to.queue.context), CL_INVALID_CONTEXT)?;
    kernel.launch(to, kind, range)
}
