//! Mapping buffers and images.

use std::ffi::c_void;

use oclc_runtime::interface::ImageShape;
use oclc_runtime::{MapAccess, Rect, RectLayout};

use super::image::{ImageObject, image};
use super::memory::{HOST_CANNOT_READ, HOST_CANNOT_WRITE, buffer};
use super::prelude::*;

pub const fn register(table: &mut Dispatch) {
    table.clEnqueueMapBuffer = enqueue!(create, |to, memory, blocking, flags, offset, size| {
        let to = to.blocking(blocking);
        map_buffer(to, buffer(memory)?, flags, offset, size)
    });
    table.clEnqueueMapImage =
        enqueue!(create, |to, memory, blocking, flags, origin, region, row, slice| {
            let to = to.blocking(blocking);
            let (image, pitches) = (image(memory)?, [Out::new(row), Out::new(slice)]);
            map_image(to, image, flags, triple(origin)?, triple(region)?, pitches)
        });
    table.clEnqueueUnmapMemObject =
        enqueue!(|to, memory, pointer| { unmap(to, object(memory)?, pointer) });
}

fn map_buffer(
    to: Submission,
    memory: &Object<Memory>,
    flags: cl_map_flags,
    offset: usize,
    size: usize,
) -> Result<*mut c_void> {
    ensure(size > 0 && offset.saturating_add(size) as u64 <= memory.size_bytes, CL_INVALID_VALUE)?;
    let rect = Rect::linear(offset as u64, 0, size as u64);
    map(to, CL_COMMAND_MAP_BUFFER, memory, flags, (rect.size, rect.source))
}

fn map_image(
    to: Submission,
    image: ImageObject,
    flags: cl_map_flags,
    origin: [u64; 3],
    region: [u64; 3],
    [row_pitch, slice_pitch]: [Out<usize>; 2],
) -> Result<*mut c_void> {
    use ImageShape::{LineArray, PlaneArray, Volume};
    let has_slices = matches!(image.description.shape, LineArray | PlaneArray | Volume);
    ensure(row_pitch.is_wanted() && (slice_pitch.is_wanted() || !has_slices), CL_INVALID_VALUE)?;
    let pointer =
        map(to, CL_COMMAND_MAP_IMAGE, image.memory, flags, image.region(origin, region)?)?;
    row_pitch.set(image.description.row_pitch as usize);
    slice_pitch.set(if has_slices { image.description.slice_pitch as usize } else { 0 });
    Ok(pointer)
}

fn map(
    mut to: Submission,
    kind: cl_command_type,
    memory: &Object<Memory>,
    flags: cl_map_flags,
    (size, layout): ([u64; 3], RectLayout),
) -> Result<*mut c_void> {
    const READ_WRITE: cl_map_flags = CL_MAP_READ | CL_MAP_WRITE;
    let (access, forbidding) = match flags {
        CL_MAP_READ => (MapAccess::Read, HOST_CANNOT_READ),
        CL_MAP_WRITE => (MapAccess::ReadWrite, HOST_CANNOT_WRITE),
        0 | READ_WRITE => (MapAccess::ReadWrite, HOST_CANNOT_READ | HOST_CANNOT_WRITE),
        CL_MAP_WRITE_INVALIDATE_REGION => (MapAccess::Overwrite, HOST_CANNOT_WRITE),
        _ => return Err(CL_INVALID_VALUE),
    };
    let buffer = to.buffer(memory, Access::Read)?;
    ensure(!memory.has_flag(forbidding), CL_INVALID_OPERATION)?;
    let mapped = to.check(memory.map(&buffer, size, layout, access))?;
    to.run(kind, mapped.map(&buffer))?;
    let pointer = mapped.pointer();
    memory.add_mapping(mapped);
    Ok(pointer)
}

fn unmap(mut to: Submission, memory: &Object<Memory>, pointer: *mut c_void) -> Result {
    ensure(memory.context.is(&to.queue.context), CL_INVALID_CONTEXT)?;
    let mapped = memory.take_mapping(pointer).ok_or(CL_INVALID_VALUE)?;
    let buffer = to.buffer(memory, mapped.unmap_access())?;
    to.run(CL_COMMAND_UNMAP_MEM_OBJECT, mapped.unmap(&buffer))
}
