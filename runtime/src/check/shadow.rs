//! The buffer in which a kernel that looks for races marks its accesses to local memory.
//!
//! A program has one. Each work-group of a dispatch takes a part, so a large range runs as many
//! dispatches.

use oclc_interface::{LaunchFacts, ShadowLayout, SystemBuffer};

use crate::grid::Grid;
use crate::launch::{BufferUse, Launch};
use crate::variant::{ShaderKey, Store};
use crate::{Arg, Error, Kernel, Placement, RawBuffer, Result};

const SHADOW_BYTES: u64 = 32 << 20;

/// Limits the dispatches of a range to the work-groups that the shadow has room for.
pub(crate) fn fit_to_shadow(
    grid: &mut Grid,
    store: &mut Store,
    kernel: &Kernel,
    arguments: &[Arg],
) -> Result<()> {
    // The layout is the same for all variants.
    let facts = LaunchFacts { checks: kernel.checks(&[]), ..LaunchFacts::default() };
    let key = ShaderKey { facts, ..ShaderKey::general(kernel.preferred_addressing()) };
    let shader = store.shader(kernel, &key)?;
    let Some(shadow) = shader.layout.checks.as_ref().and_then(|checks| checks.shadow) else {
        return Ok(());
    };
    let group_bytes = shadow.group_bytes(arguments.iter().filter_map(Arg::as_local_bytes));
    if group_bytes > SHADOW_BYTES {
        let needed = (group_bytes / 4 / ShadowLayout::GRANULE_WORDS)
            .saturating_mul(shadow.granule_bytes.into());
        let limit = kernel.device().info().limits.local_memory_bytes;
        return Err(Error::LocalMemory { kernel: kernel.name().into(), needed, limit });
    }
    grid.limit_dispatches((SHADOW_BYTES / group_bytes.max(1)) as u32);
    Ok(())
}

/// Gives a launch the shadow, if its kernel uses one.
pub(crate) fn lend_shadow(launch: &mut Launch, kernel: &Kernel) -> Result<()> {
    let Some(system) = launch.pipeline.shader.system_binding(SystemBuffer::Shadow) else {
        return Ok(());
    };
    let mut shared = kernel.program().0.checking.shadow.lock();
    let shadow = match &mut *shared {
        Some(shadow) => shadow,
        empty => empty.insert(RawBuffer::allocate(
            kernel.device().gpu(),
            SHADOW_BYTES,
            Placement::Device,
        )?),
    };
    let (memory, range) = (shadow.memory.clone(), shadow.bound_range());
    let base = memory.base(launch.pipeline.shader.addressing);
    launch.describe_buffer(system.index, base, SHADOW_BYTES);
    launch.buffers.push(BufferUse { memory, range, binding: system.binding, written: true });
    Ok(())
}
