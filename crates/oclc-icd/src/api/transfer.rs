//! Reading, writing, copying, filling and migrating buffers.

use oclc_runtime::{Command, Rect, RectLayout};

use super::memory::{HOST_CANNOT_READ, HOST_CANNOT_WRITE, buffer};
use super::prelude::*;

pub const fn register(table: &mut Dispatch) {
    table.clEnqueueReadBuffer = enqueue!(|to, source, blocking, offset, size, host| {
        let to = to.blocking(blocking);
        let (source, host) = (buffer(source)?, HostPointer::required(host)?);
        read(to, CL_COMMAND_READ_BUFFER, source, host, linear(offset, 0, size))
    });
    table.clEnqueueWriteBuffer = enqueue!(|to, target, blocking, offset, size, host| {
        let to = to.blocking(blocking);
        let (target, host) = (buffer(target)?, HostPointer::required(host as _)?);
        write(to, CL_COMMAND_WRITE_BUFFER, host, target, linear(0, offset, size))
    });
    table.clEnqueueCopyBuffer = enqueue!(|to, source, target, from, at, size| {
        let (source, target) = (buffer(source)?, buffer(target)?);
        copy(to, CL_COMMAND_COPY_BUFFER, source, target, linear(from, at, size))
    });

    table.clEnqueueReadBufferRect =
        enqueue!(|to, source, blocking, from, at, region, row1, slice1, row2, slice2, host| {
            let to = to.blocking(blocking);
            let (source, host) = (buffer(source)?, HostPointer::required(host)?);
            let from = (triple(from)?, row1, slice1);
            let rect = rectangle(triple(region)?, from, (triple(at)?, row2, slice2))?;
            read(to, CL_COMMAND_READ_BUFFER_RECT, source, host, rect)
        });
    table.clEnqueueWriteBufferRect =
        enqueue!(|to, target, blocking, at, from, region, row2, slice2, row1, slice1, host| {
            let to = to.blocking(blocking);
            let (target, host) = (buffer(target)?, HostPointer::required(host as _)?);
            let from = (triple(from)?, row1, slice1);
            let rect = rectangle(triple(region)?, from, (triple(at)?, row2, slice2))?;
            write(to, CL_COMMAND_WRITE_BUFFER_RECT, host, target, rect)
        });
    table.clEnqueueCopyBufferRect =
        enqueue!(|to, source, target, from, at, region, row1, slice1, row2, slice2| {
            let (source, target) = (buffer(source)?, buffer(target)?);
            let from = (triple(from)?, row1, slice1);
            let rect = rectangle(triple(region)?, from, (triple(at)?, row2, slice2))?;
            copy_rectangle(to, source, target, rect)
        });

    table.clEnqueueFillBuffer = enqueue!(|to, target, pattern, pattern_size, offset, size| {
        let target = buffer(target)?;
        ensure(usize::is_power_of_two(pattern_size) && pattern_size <= 128, CL_INVALID_VALUE)?;
        fill(to, target, HostPointer::required(pattern as _)?.bytes(pattern_size), offset, size)
    });
    table.clEnqueueMigrateMemObjects =
        enqueue!(|to, count, memories, flags| migrate(to, &objects(count, memories)?, flags));
}

fn linear(source: usize, destination: usize, size: usize) -> Rect {
    Rect::linear(source as u64, destination as u64, size as u64)
}

/// An origin, a row pitch and a slice pitch. A pitch of zero stands for no gaps.
type Side = ([u64; 3], usize, usize);

fn rectangle(size: [u64; 3], source: Side, destination: Side) -> Result<Rect> {
    ensure(!size.contains(&0), CL_INVALID_VALUE)?;
    let layout = |([x, y, z], row_pitch, slice_pitch): Side| {
        let row_pitch = pitch(row_pitch, size[0])?;
        let slice_pitch = pitch(slice_pitch, row_pitch.checked_mul(size[1])?)?;
        let rows = y.checked_mul(row_pitch)?.checked_add(z.checked_mul(slice_pitch)?)?;
        let layout = RectLayout { offset: rows.checked_add(x)?, row_pitch, slice_pitch };
        slice_pitch.is_multiple_of(row_pitch).then_some(layout)
    };
    let (source, destination) = layout(source).zip(layout(destination)).ok_or(CL_INVALID_VALUE)?;
    Ok(Rect { size, source, destination })
}

/// A pitch that the application gave, or `least` if it gave zero. `None` if it is too small.
pub fn pitch(given: usize, least: u64) -> Option<u64> {
    Some(if given == 0 { least } else { given as u64 }).filter(|&pitch| pitch >= least)
}

pub fn read(
    mut to: Submission,
    kind: cl_command_type,
    source: &Object<Memory>,
    host: HostPointer,
    rect: Rect,
) -> Result {
    let buffer = to.buffer(source, Access::Read)?;
    ensure(!source.has_flag(HOST_CANNOT_READ), CL_INVALID_OPERATION)?;
    to.run(kind, host.receive(&buffer, rect))
}

pub fn write(
    mut to: Submission,
    kind: cl_command_type,
    host: HostPointer,
    target: &Object<Memory>,
    rect: Rect,
) -> Result {
    let buffer = to.buffer(target, Access::Write)?;
    ensure(!target.has_flag(HOST_CANNOT_WRITE), CL_INVALID_OPERATION)?;
    to.run(kind, host.send(&buffer, rect))
}

pub fn copy(
    mut to: Submission,
    kind: cl_command_type,
    source: &Object<Memory>,
    target: &Object<Memory>,
    rect: Rect,
) -> Result {
    let (source, target) = (to.buffer(source, Access::Read)?, to.buffer(target, Access::Write)?);
    to.run(kind, Command::copy(&source, &target, rect))
}

fn copy_rectangle(
    to: Submission,
    source: &Object<Memory>,
    target: &Object<Memory>,
    rect: Rect,
) -> Result {
    let shares_a_pitch = rect.source.row_pitch == rect.destination.row_pitch
        || rect.source.slice_pitch == rect.destination.slice_pitch;
    ensure(shares_a_pitch || !source.is(target), CL_INVALID_VALUE)?;
    copy(to, CL_COMMAND_COPY_BUFFER_RECT, source, target, rect)
}

fn fill(
    mut to: Submission,
    target: &Object<Memory>,
    pattern: &[u8],
    offset: usize,
    size: usize,
) -> Result {
    let buffer = to.buffer(target, Access::Write)?;
    ensure(offset.is_multiple_of(pattern.len()), CL_INVALID_VALUE)?;
    let bytes = offset as u64..offset.saturating_add(size) as u64;
    to.run(CL_COMMAND_FILL_BUFFER, Command::fill(&buffer, bytes, pattern))
}

/// Any command brings its objects to its device, so this one needs no work of its own.
fn migrate(
    mut to: Submission,
    memories: &[&Object<Memory>],
    flags: cl_mem_migration_flags,
) -> Result {
    let known = CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    ensure(!memories.is_empty() && flags & !known == 0, CL_INVALID_VALUE)?;
    for memory in memories {
        to.buffer(memory, Access::Read)?;
    }
    to.run(CL_COMMAND_MIGRATE_MEM_OBJECTS, Ok(Command::marker()))
}
