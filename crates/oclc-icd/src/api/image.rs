//! Making images, and asking about them.

use oclc_runtime::interface::{ImageShape, Target};
use oclc_runtime::{DeviceInfo, ImageDescription, ImageFormat, RectLayout};

use super::device::supports;
use super::memory::{check_flags, check_options, inherit_flags};
use super::prelude::*;
use super::transfer::pitch;

const MAX_PLANE_EXTENT: u64 = 16384;
const MAX_VOLUME_EXTENT: u64 = 2048;
const MAX_LAYERS: u64 = 2048;
const MAX_PIXEL_BYTES: u64 = 16;

const SHAPES: [(cl_mem_object_type, ImageShape); 6] = [
    (CL_MEM_OBJECT_IMAGE1D, ImageShape::Line),
    (CL_MEM_OBJECT_IMAGE1D_BUFFER, ImageShape::LineBuffer),
    (CL_MEM_OBJECT_IMAGE1D_ARRAY, ImageShape::LineArray),
    (CL_MEM_OBJECT_IMAGE2D, ImageShape::Plane),
    (CL_MEM_OBJECT_IMAGE2D_ARRAY, ImageShape::PlaneArray),
    (CL_MEM_OBJECT_IMAGE3D, ImageShape::Volume),
];

pub const fn register(table: &mut Dispatch) {
    table.clCreateImage = create!(|context, flags, format, descriptor, host| {
        let context = object(context)?;
        let request = Request::new(format, descriptor)?;
        new_image(context, &[], flags, request, HostPointer::new(host))
    });
    table.clCreateImageWithProperties =
        create!(|context, list, flags, format, descriptor, host| {
            let context = object(context)?;
            let request = Request::new(format, descriptor)?;
            new_image(context, properties(list), flags, request, HostPointer::new(host))
        });
    table.clCreateImage2D = create!(|context, flags, format, width, height, row, host| {
        let context = object(context)?;
        let request = Request::old(format, ImageShape::Plane, [width, height, 1], [row, 0])?;
        new_image(context, &[], flags, request, HostPointer::new(host)).map_err(as_old_error)
    });
    table.clCreateImage3D = create!(|context, flags, format, x, y, z, row, slice, host| {
        let context = object(context)?;
        ensure(z > 1, CL_INVALID_IMAGE_SIZE)?;
        let request = Request::old(format, ImageShape::Volume, [x, y, z], [row, slice])?;
        new_image(context, &[], flags, request, HostPointer::new(host)).map_err(as_old_error)
    });
    table.clGetSupportedImageFormats = status!(|context, flags, kind, capacity, formats, count| {
        supported_formats(object(context)?, flags, kind, OutList::new(capacity, formats, count))
    });
    table.clGetImageInfo = query!(|memory, name| info(image(memory)?, name));
}

/// A memory object that is an image.
#[derive(Clone, Copy)]
pub struct ImageObject<'a> {
    pub memory: &'a Object<Memory>,
    pub description: ImageDescription,
}

/// The image of a handle. The conditions are those of `boundary`.
pub unsafe fn image<'a>(handle: cl_mem) -> Result<ImageObject<'a>> {
    // SAFETY: The caller makes the same promise.
    let memory = unsafe { object::<Memory>(handle) }?;
    Ok(ImageObject { memory, description: memory.options.image.ok_or(CL_INVALID_MEM_OBJECT)? })
}

impl ImageObject<'_> {
    /// The size and place of a region's bytes.
    pub fn region(&self, origin: [u64; 3], region: [u64; 3]) -> Result<([u64; 3], RectLayout)> {
        self.description.check_region(origin, region).or(Err(CL_INVALID_VALUE))?;
        let size = [region[0] * self.description.format.pixel_bytes(), region[1], region[2]];
        Ok((size, self.description.layout_at(origin)))
    }
}

pub fn type_of(shape: ImageShape) -> cl_mem_object_type {
    SHAPES.iter().find(|row| row.1 == shape).expect("the table has every shape").0
}

fn shape_of(kind: cl_mem_object_type) -> Option<ImageShape> {
    SHAPES.iter().find(|row| row.0 == kind).map(|row| row.1)
}

/// The format and the descriptor of a new image.
struct Request<'a> {
    format: ImageFormat,
    shape: ImageShape,
    size: [usize; 3],
    pitches: [usize; 2],
    parent: Option<&'a Object<Memory>>,
}

impl Request<'_> {
    /// The conditions are those of `boundary`.
    unsafe fn new(
        format: *const cl_image_format,
        descriptor: *const cl_image_desc,
    ) -> Result<Self> {
        const INVALID: cl_int = CL_INVALID_IMAGE_DESCRIPTOR;
        // SAFETY: The caller makes the same promise.
        unsafe {
            let descriptor = descriptor.as_ref().ok_or(INVALID)?;
            let &cl_image_desc { image_width: x, image_height: y, image_array_size, .. } =
                descriptor;
            let shape = shape_of(descriptor.image_type).ok_or(INVALID)?;
            let size = match shape {
                ImageShape::Line | ImageShape::LineBuffer => [x, 1, 1],
                ImageShape::LineArray => [x, image_array_size, 1],
                ImageShape::Plane => [x, y, 1],
                ImageShape::PlaneArray => [x, y, image_array_size],
                ImageShape::Volume => [x, y, descriptor.image_depth],
            };
            ensure(descriptor.num_mip_levels == 0 && descriptor.num_samples == 0, INVALID)?;
            let pitches = [descriptor.image_row_pitch, descriptor.image_slice_pitch];
            let parent = optional_object(descriptor.buffer).or(Err(INVALID))?;
            Ok(Request { parent, ..Request::old(format, shape, size, pitches)? })
        }
    }

    /// The arguments of OpenCL 1.1's calls. The conditions are those of `boundary`.
    unsafe fn old(
        format: *const cl_image_format,
        shape: ImageShape,
        size: [usize; 3],
        pitches: [usize; 2],
    ) -> Result<Self> {
        // SAFETY: The caller makes the same promise.
        let format = unsafe { format.as_ref() }
            .and_then(|f| ImageFormat::from_cl(f.image_channel_order, f.image_channel_data_type))
            .ok_or(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR)?;
        Ok(Request { format, shape, size, pitches, parent: None })
    }
}

/// The calls without a descriptor blame the size.
fn as_old_error(code: cl_int) -> cl_int {
    if code == CL_INVALID_IMAGE_DESCRIPTOR { CL_INVALID_IMAGE_SIZE } else { code }
}

/// Describes pixels in memory with the application's pitches. `None` if those do not fit.
pub fn with_pitches(
    shape: ImageShape,
    format: ImageFormat,
    size: [u64; 3],
    [row_pitch, slice_pitch]: [usize; 2],
) -> Option<ImageDescription> {
    let row_pitch = pitch(row_pitch, size[0] * format.pixel_bytes())?;
    let slice_pitch = match shape {
        ImageShape::LineArray => pitch(slice_pitch, row_pitch)?,
        ImageShape::PlaneArray | ImageShape::Volume => {
            pitch(slice_pitch, row_pitch.checked_mul(size[1])?)?
        }
        _ => row_pitch.checked_mul(size[1])?,
    };
    slice_pitch.checked_mul(MAX_LAYERS)?;
    Some(ImageDescription { shape, format, size, row_pitch, slice_pitch })
}

fn max_size(shape: ImageShape, max_buffer_bytes: u64) -> [u64; 3] {
    match shape {
        ImageShape::LineBuffer => {
            [(max_buffer_bytes / MAX_PIXEL_BYTES).min(ImageDescription::MAX_PIXELS), 1, 1]
        }
        ImageShape::LineArray => [MAX_PLANE_EXTENT, MAX_LAYERS, 1],
        ImageShape::Volume => [MAX_VOLUME_EXTENT; 3],
        _ => [MAX_PLANE_EXTENT, MAX_PLANE_EXTENT, MAX_LAYERS],
    }
}

fn describe(context: &Context, request: &Request) -> Result<ImageDescription> {
    let size = request.size.map(|extent| extent as u64);
    ensure(!size.contains(&0), CL_INVALID_IMAGE_DESCRIPTOR)?;
    let limits = max_size(request.shape, context.max_buffer_bytes());
    ensure((0..3).all(|dimension| size[dimension] <= limits[dimension]), CL_INVALID_IMAGE_SIZE)?;
    let pixel_bytes = request.format.pixel_bytes();
    let description = with_pitches(request.shape, request.format, size, request.pitches)
        .filter(|d| d.row_pitch.is_multiple_of(pixel_bytes))
        .filter(|d| d.slice_pitch.is_multiple_of(d.row_pitch))
        .ok_or(CL_INVALID_IMAGE_DESCRIPTOR)?;
    let pixels = description.size_bytes() / pixel_bytes;
    ensure(pixels <= ImageDescription::MAX_PIXELS, CL_MEM_OBJECT_ALLOCATION_FAILURE)?;
    Ok(description)
}

fn new_image(
    context: &Object<Context>,
    properties: &[cl_mem_properties],
    flags: cl_mem_flags,
    request: Request,
    host: Option<HostPointer>,
) -> Result<Shared<Memory>> {
    let inherited = request.parent.map(|parent| inherit_flags(flags, parent)).transpose()?;
    let mut options = check_options(properties, flags, host)?;
    let description = describe(context, &request)?;
    ensure(request.format.is_supported(), CL_IMAGE_FORMAT_NOT_SUPPORTED)?;
    options.image = Some(description);
    options.flags = inherited.unwrap_or(options.flags);
    let size_bytes = description.size_bytes();

    let Some(parent) = request.parent else {
        let has_pitch = request.pitches != [0, 0];
        let is_valid = request.shape != ImageShape::LineBuffer && (host.is_some() || !has_pitch);
        ensure(is_valid, CL_INVALID_IMAGE_DESCRIPTOR)?;
        let memory = Memory::new(context, options, size_bytes, host);
        return memory.map(Object::new).map_err(|error| context.report(error));
    };
    let can_share = matches!(request.shape, ImageShape::LineBuffer | ImageShape::Plane)
        && parent.context.is(context)
        && parent.options.image.is_none_or(|image| image == description);
    ensure(can_share && size_bytes <= parent.size_bytes, CL_INVALID_IMAGE_DESCRIPTOR)?;
    Ok(Object::new(Memory::view(parent, options, 0, size_bytes)))
}

fn supported_formats(
    _: &Object<Context>,
    flags: cl_mem_flags,
    kind: cl_mem_object_type,
    out: OutList<cl_image_format>,
) -> Result {
    check_flags(flags & !CL_MEM_KERNEL_READ_AND_WRITE)?;
    ensure(shape_of(kind).is_some() && out.capacity() != Some(0), CL_INVALID_VALUE)?;
    let formats: Vec<_> = ImageFormat::supported().collect();
    out.set(formats.into_iter().map(|format| cl_image_format {
        image_channel_order: format.order as u32,
        image_channel_data_type: format.channel_type as u32,
    }));
    Ok(())
}

fn info(image: ImageObject, name: cl_image_info) -> Result<Info> {
    let ImageDescription { shape, format, size, row_pitch, slice_pitch } = image.description;
    let [width, y, z] = size;
    let (height, depth, layers) = match shape {
        ImageShape::Line | ImageShape::LineBuffer => (0, 0, 0),
        ImageShape::LineArray => (0, 0, y),
        ImageShape::Plane => (y, 0, 0),
        ImageShape::PlaneArray => (y, 0, z),
        ImageShape::Volume => (y, z, 0),
    };
    Ok(match name {
        CL_IMAGE_FORMAT => Info::array(&[format.order as u32, format.channel_type as u32]),
        CL_IMAGE_ELEMENT_SIZE => Info::size(format.pixel_bytes()),
        CL_IMAGE_ROW_PITCH => Info::size(row_pitch),
        CL_IMAGE_SLICE_PITCH => Info::size(if depth + layers > 0 { slice_pitch } else { 0 }),
        CL_IMAGE_WIDTH => Info::size(width),
        CL_IMAGE_HEIGHT => Info::size(height),
        CL_IMAGE_DEPTH => Info::size(depth),
        CL_IMAGE_ARRAY_SIZE => Info::size(layers),
        CL_IMAGE_BUFFER => image.memory.parent().map_or_else(Info::null, Info::handle),
        CL_IMAGE_NUM_MIP_LEVELS | CL_IMAGE_NUM_SAMPLES => Info::uint(0),
        _ => return Err(CL_INVALID_VALUE),
    })
}

/// The device queries about images.
pub fn device_limit(info: &DeviceInfo, target: &Target, name: cl_device_info) -> Option<Info> {
    let when = |feature, limit: u32| Info::uint(if supports(target, feature) { limit } else { 0 });
    Some(match name {
        CL_DEVICE_IMAGE_SUPPORT => when("__opencl_c_images", CL_TRUE),
        CL_DEVICE_MAX_READ_IMAGE_ARGS => when("__opencl_c_images", 128),
        CL_DEVICE_MAX_WRITE_IMAGE_ARGS => when("__opencl_c_images", 64),
        CL_DEVICE_MAX_SAMPLERS => when("__opencl_c_images", 32),
        CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS => when("__opencl_c_read_write_images", 64),
        CL_DEVICE_IMAGE_PITCH_ALIGNMENT | CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT => {
            when("cl_khr_image2d_from_buffer", 1)
        }
        CL_DEVICE_IMAGE2D_MAX_WIDTH | CL_DEVICE_IMAGE2D_MAX_HEIGHT => Info::size(MAX_PLANE_EXTENT),
        CL_DEVICE_IMAGE3D_MAX_WIDTH..=CL_DEVICE_IMAGE3D_MAX_DEPTH => Info::size(MAX_VOLUME_EXTENT),
        CL_DEVICE_IMAGE_MAX_ARRAY_SIZE => Info::size(MAX_LAYERS),
        CL_DEVICE_IMAGE_MAX_BUFFER_SIZE => {
            Info::size(max_size(ImageShape::LineBuffer, info.limits.max_buffer_bytes)[0])
        }
        _ => return None,
    })
}
