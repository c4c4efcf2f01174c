//! Images: buffers of pixels, which the kernel's own code decodes and filters.

mod format;
mod sampler;

use std::sync::Arc;

use oclc_interface::{ImageField, ImageShape};

pub use self::format::{ChannelOrder, ChannelType, ImageFormat};
pub use self::sampler::{AddressingMode, FilterMode, Sampler};
use crate::{Error, RawBuffer, RectLayout, Result};

/// Where the pixels of an image lie in a piece of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageDescription {
    pub shape: ImageShape,
    pub format: ImageFormat,
    /// In pixels, along each of the coordinates that a kernel gives. So the layers of an array
    /// follow its last dimension. What is left is one.
    pub size: [u64; 3],
    /// In bytes.
    pub row_pitch: u64,
    /// The bytes from one slice or layer to the next.
    pub slice_pitch: u64,
}

impl ImageDescription {
    /// The most pixels that an image may span, padding included.
    pub const MAX_PIXELS: u64 = i32::MAX as u64;

    /// An image without padding.
    pub fn packed(shape: ImageShape, format: ImageFormat, size: [u64; 3]) -> ImageDescription {
        let row_pitch = size[0].saturating_mul(format.pixel_bytes());
        let rows = if shape == ImageShape::LineArray { 1 } else { size[1] };
        let slice_pitch = row_pitch.saturating_mul(rows);
        ImageDescription { shape, format, size, row_pitch, slice_pitch }
    }

    /// The bytes from the first pixel to the end of the last.
    pub fn size_bytes(&self) -> u64 {
        let last = self.layout_at(self.size.map(|extent| extent.saturating_sub(1)));
        last.offset.saturating_add(self.format.pixel_bytes())
    }

    /// One side of a [`Rect`](crate::Rect) that starts at the pixel `[x, y, z]`.
    pub fn layout_at(&self, [x, y, z]: [u64; 3]) -> RectLayout {
        let slice_pitch = self.slice_pitch;
        let row_pitch =
            if self.shape == ImageShape::LineArray { slice_pitch } else { self.row_pitch };
        let steps = [(x, self.format.pixel_bytes()), (y, row_pitch), (z, slice_pitch)];
        let distances = steps.map(|(count, pitch)| count.saturating_mul(pitch));
        let offset = distances.into_iter().fold(0, u64::saturating_add);
        RectLayout { offset, row_pitch, slice_pitch }
    }

    /// Checks that a box of pixels is not empty and lies within the image.
    pub fn check_region(&self, origin: [u64; 3], region: [u64; 3]) -> Result<()> {
        if region.contains(&0) {
            return Err(Error::InvalidRegion("it has no pixels"));
        }
        if (0..3).any(|d| origin[d].saturating_add(region[d]) > self.size[d]) {
            return Err(Error::InvalidRegion("it reaches outside the image"));
        }
        Ok(())
    }

    /// The width, the rows of a slice, and the slices or layers.
    fn extents(&self) -> [u64; 3] {
        let [x, y, _] = self.size;
        if self.shape == ImageShape::LineArray { [x, 1, y] } else { self.size }
    }

    pub(crate) fn check(&self) -> Result<()> {
        let coordinates = match self.shape {
            ImageShape::Line | ImageShape::LineBuffer => 1,
            ImageShape::LineArray | ImageShape::Plane => 2,
            ImageShape::PlaneArray | ImageShape::Volume => 3,
        };
        let pixel_bytes = self.format.pixel_bytes();
        let [width, rows, slices] = self.extents();
        let row_bytes = width.saturating_mul(pixel_bytes);
        let problem = if !self.format.is_supported() {
            "its format is not supported"
        } else if self.size.contains(&0) {
            "it has no pixels"
        } else if self.size[coordinates..].iter().any(|&extent| extent > 1) {
            "its size has more dimensions than its shape"
        } else if self.row_pitch < row_bytes
            || (slices > 1 && self.slice_pitch < self.row_pitch.saturating_mul(rows))
        {
            "a pitch is so small that rows overlap"
        } else if [self.row_pitch, self.slice_pitch].iter().any(|p| !p.is_multiple_of(pixel_bytes))
        {
            "a pitch is not a whole number of pixels"
        } else if self.size_bytes() / pixel_bytes > Self::MAX_PIXELS {
            "it has 2^31 pixels or more"
        } else {
            return Ok(());
        };
        Err(Error::InvalidImage(problem))
    }

    /// What [`LaunchFacts::image_sizes`](oclc_interface::LaunchFacts::image_sizes) would say of it.
    pub(crate) fn sizes(&self) -> [u32; 5] {
        use ImageField::*;
        [Width, Height, Depth, RowPitch, SlicePitch].map(|field| self.field(field) as u32)
    }

    pub(crate) fn field(&self, field: ImageField) -> u64 {
        // Only a pitch that no pixel's place depends on can be larger.
        let in_pixels = |pitch: u64| (pitch / self.format.pixel_bytes()).min(Self::MAX_PIXELS);
        match field {
            ImageField::Format => self.format.bits().into(),
            ImageField::Width => self.extents()[0],
            ImageField::Height => self.extents()[1],
            ImageField::Depth => self.extents()[2],
            ImageField::RowPitch => in_pixels(self.row_pitch),
            ImageField::SlicePitch => in_pixels(self.slice_pitch),
        }
    }
}

/// An argument for an image parameter. Commands reach its pixels through [`Image::buffer`].
#[derive(Clone, Debug)]
pub struct Image(Arc<(RawBuffer, ImageDescription)>);

impl Image {
    /// Views a buffer as an image.
    pub fn new(buffer: &RawBuffer, description: ImageDescription) -> Result<Image> {
        description.check()?;
        buffer.check_bounds(0, description.size_bytes())?;
        Ok(Image(Arc::new((buffer.clone(), description))))
    }

    pub fn buffer(&self) -> &RawBuffer {
        &self.0.0
    }

    pub fn description(&self) -> &ImageDescription {
        &self.0.1
    }

    /// The size and this image's side of the [`Rect`](crate::Rect) for a box of pixels.
    pub fn region(&self, origin: [u64; 3], region: [u64; 3]) -> Result<([u64; 3], RectLayout)> {
        let description = self.description();
        description.check_region(origin, region)?;
        let [width, rows, slices] = region;
        let size = [width * description.format.pixel_bytes(), rows, slices];
        Ok((size, description.layout_at(origin)))
    }
}
