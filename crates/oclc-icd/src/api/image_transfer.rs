//! Reading, writing, copying and filling images. Each is a rectangle of the image's buffer.

use oclc_runtime::{Command, Image, ImageDescription, Rect};

use super::image::{ImageObject, image, with_pitches};
use super::memory::buffer;
use super::prelude::*;
use super::transfer::{copy, read, write};

pub const fn register(table: &mut Dispatch) {
    table.clEnqueueReadImage =
        enqueue!(|to, source, blocking, origin, region, row, slice, host| {
            let to = to.blocking(blocking);
            let source = image(source)?;
            let rect = out_of(source, triple(origin)?, triple(region)?, 0, [row, slice])?;
            read(to, CL_COMMAND_READ_IMAGE, source.memory, HostPointer::required(host)?, rect)
        });
    table.clEnqueueWriteImage = enqueue!(|to,
                                          target,
                                          blocking,
                                          origin,
                                          region,
                                          row,
                                          slice,
                                          host| {
        let to = to.blocking(blocking);
        let target = image(target)?;
        let rect = reversed(out_of(target, triple(origin)?, triple(region)?, 0, [row, slice])?);
        write(to, CL_COMMAND_WRITE_IMAGE, HostPointer::required(host as _)?, target.memory, rect)
    });
    table.clEnqueueCopyImageToBuffer = enqueue!(|to, source, target, origin, region, offset| {
        let (source, target) = (image(source)?, buffer(target)?);
        check_distinct(source, target)?;
        let rect = out_of(source, triple(origin)?, triple(region)?, offset, [0, 0])?;
        copy(to, CL_COMMAND_COPY_IMAGE_TO_BUFFER, source.memory, target, rect)
    });
    table.clEnqueueCopyBufferToImage = enqueue!(|to, source, target, offset, origin, region| {
        let (source, target) = (buffer(source)?, image(target)?);
        check_distinct(target, source)?;
        let rect = reversed(out_of(target, triple(origin)?, triple(region)?, offset, [0, 0])?);
        copy(to, CL_COMMAND_COPY_BUFFER_TO_IMAGE, source, target.memory, rect)
    });
    table.clEnqueueCopyImage = enqueue!(|to, source, target, from, at, region| {
        let (source, target) = (image(source)?, image(target)?);
        copy_image(to, (source, triple(from)?), (target, triple(at)?), triple(region)?)
    });
    table.clEnqueueFillImage = enqueue!(|to, target, color, origin, region| {
        let target = image(target)?;
        fill(
            to,
            target,
            HostPointer::required(color as _)?.value(),
            triple(origin)?,
            triple(region)?,
        )
    });
}

/// The copy of a region to other memory, which has it at an offset with the given pitches.
fn out_of(
    image: ImageObject,
    origin: [u64; 3],
    region: [u64; 3],
    offset: usize,
    pitches: [usize; 2],
) -> Result<Rect> {
    let (size, source) = image.region(origin, region)?;
    let ImageDescription { shape, format, .. } = image.description;
    let other = with_pitches(shape, format, region, pitches).ok_or(CL_INVALID_VALUE)?;
    let mut destination = other.layout_at([0; 3]);
    destination.offset = offset as u64;
    Ok(Rect { size, source, destination })
}

fn reversed(Rect { size, source, destination }: Rect) -> Rect {
    Rect { size, source: destination, destination: source }
}

fn check_distinct(image: ImageObject, buffer: &Object<Memory>) -> Result {
    ensure(image.memory.parent().is_none_or(|parent| !parent.is(buffer)), CL_INVALID_MEM_OBJECT)
}

fn copy_image(
    to: Submission,
    (source, from): (ImageObject, [u64; 3]),
    (target, at): (ImageObject, [u64; 3]),
    region: [u64; 3],
) -> Result {
    ensure(source.description.format == target.description.format, CL_IMAGE_FORMAT_MISMATCH)?;
    let ((size, from), (_, at)) = (source.region(from, region)?, target.region(at, region)?);
    let rect = Rect { size, source: from, destination: at };
    copy(to, CL_COMMAND_COPY_IMAGE, source.memory, target.memory, rect)
}

fn fill(
    mut to: Submission,
    target: ImageObject,
    color: [u32; 4],
    origin: [u64; 3],
    region: [u64; 3],
) -> Result {
    target.region(origin, region)?;
    let buffer = to.buffer(target.memory, Access::Write)?;
    let image = to.check(Image::new(&buffer, target.description))?;
    to.run(CL_COMMAND_FILL_IMAGE, Command::fill_image(&image, origin, region, color))
}
