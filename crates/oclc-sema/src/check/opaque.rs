//! Images and samplers, which a program can only pass around.

use oclc_grammar::ast::{Access, ImageKind};
use oclc_interface::{ImageAccess, ImageShape, ImageType};
use oclc_source::Span;

use super::Checker;
use crate::LanguageVersion;
use crate::tree::{ExprId, ExprKind};
use crate::types::{Qualified, Type};

impl Checker<'_> {
    /// An image is read-only until a qualifier says otherwise.
    pub(super) fn image_type(&mut self, kind: ImageKind, span: Span) -> Qualified {
        let shape = match kind {
            ImageKind::Image1d => ImageShape::Line,
            ImageKind::Image1dArray => ImageShape::LineArray,
            ImageKind::Image1dBuffer => ImageShape::LineBuffer,
            ImageKind::Image2d => ImageShape::Plane,
            ImageKind::Image2dArray => ImageShape::PlaneArray,
            ImageKind::Image3d => ImageShape::Volume,
            ImageKind::Image2dDepth | ImageKind::Image2dArrayDepth => {
                return self.invalid_type(span, "depth images are not supported");
            }
        };
        Type::Image(ImageType { shape, access: ImageAccess::ReadOnly }).into()
    }

    pub(super) fn with_access(&mut self, ty: Type, written: Access, span: Span) -> Type {
        let access = match written {
            Access::ReadOnly => ImageAccess::ReadOnly,
            Access::WriteOnly => ImageAccess::WriteOnly,
            Access::ReadWrite => ImageAccess::ReadWrite,
        };
        let Type::Image(image) = ty else {
            self.error(span, "only an image can have an access qualifier");
            return ty;
        };
        if access == ImageAccess::ReadWrite && self.options.version < LanguageVersion::V2_0 {
            self.error(span, "a 'read_write' image needs '-cl-std=CL2.0' or later");
        } else if image.access != ImageAccess::ReadOnly && image.access != access {
            self.error(span, format!("the image is '{}' already", image.access));
        }
        Type::Image(ImageType { access, ..image })
    }

    /// The sampler with the flags in an integer.
    pub(super) fn sampler_of(&mut self, flags: ExprId) -> ExprId {
        let flags = self.convert(flags, Type::UINT);
        self.value_node(ExprKind::Reinterpret(flags), Type::Sampler, self.span(flags))
    }

    /// Reports an error that names `what` if the type is an image or a sampler.
    pub(super) fn reject_opaque(&mut self, ty: Type, span: Span, what: &str) -> bool {
        if ty.is_image_or_sampler() {
            self.error(span, format!("{what} cannot have the type '{}'", self.spell(ty)));
        }
        ty.is_image_or_sampler()
    }
}
