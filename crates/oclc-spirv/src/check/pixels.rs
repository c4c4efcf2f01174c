//! Checks the coordinates of image writes, and of reads without a sampler.
//!
//! The library never leaves an image's pixels, so nothing needs guarding. But OpenCL leaves such an
//! access undefined, and it is a fault worth knowing of.

use oclc_interface::{ImageField, ImageShape, PIXEL_Z_SHIFT, SiteKind};
use oclc_ir::*;
use strum::IntoEnumIterator;

use super::instrument::Instrumenter;
use super::survey::is_library;

impl Instrumenter<'_, '_> {
    /// Does nothing unless the call goes to one of the library's two functions for such accesses.
    pub fn check_pixel(&mut self, call: &Call) -> Option<()> {
        let callee = &self.checker.module.functions[call.callee];
        let writes = callee.name.starts_with("__image_write");
        if !is_library(callee) || !writes && !callee.name.starts_with("__image_read") {
            return None;
        }
        let (b, &[image, shape, x, y, z, ..]) = (&mut *self.b, &call.args[..]) else { return None };
        let shape = ImageShape::iter().nth(b.as_constant(shape)? as usize)?;

        use ImageField::{Depth, Height, Width};
        // A read of a layer that is not there gets the nearest one.
        let extents: &[ImageField] = match (shape, writes) {
            (ImageShape::Line | ImageShape::LineBuffer, _) | (ImageShape::LineArray, false) => {
                &[Width]
            }
            (ImageShape::LineArray, true) => &[Width, Depth],
            (ImageShape::Plane, _) | (ImageShape::PlaneArray, false) => &[Width, Height],
            (ImageShape::Volume, _) | (ImageShape::PlaneArray, true) => &[Width, Height, Depth],
        };
        let mut is_outside = b.boolean(false);
        for (&field, coordinate) in extents.iter().zip([x, y, z]) {
            let extent = b.emit(Op::Image(field), Type::I32, &[image]);
            let is_past = b.binary(Op::ULe, extent, coordinate);
            is_outside = b.binary(Op::Or, is_outside, is_past);
        }

        let third = b.binary_constant(Op::Shl, z, PIXEL_Z_SHIFT.into());
        let object = b.binary(Op::Or, third, image);
        let place = [object, b.extract_bytes(&[x, y], 0, Type::I64)];
        self.fault_if(is_outside, SiteKind::Pixel { writes }, Some(place));
        Some(())
    }
}
