//! Images. An image is a buffer of rows of pixels, and the builtin library decodes and filters them.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ImageType {
    pub shape: ImageShape,
    pub access: ImageAccess,
}

/// Displays as the name of the OpenCL C type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[derive(Display, EnumIter, EnumString, Serialize, Deserialize)]
pub enum ImageShape {
    #[strum(serialize = "image1d_t")]
    #[serde(rename = "1d")]
    Line,
    #[strum(serialize = "image1d_buffer_t")]
    #[serde(rename = "1d_buffer")]
    LineBuffer,
    #[strum(serialize = "image1d_array_t")]
    #[serde(rename = "1d_array")]
    LineArray,
    #[strum(serialize = "image2d_t")]
    #[serde(rename = "2d")]
    Plane,
    #[strum(serialize = "image2d_array_t")]
    #[serde(rename = "2d_array")]
    PlaneArray,
    #[strum(serialize = "image3d_t")]
    #[serde(rename = "3d")]
    Volume,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[derive(Display, EnumIter, EnumString, Serialize, Deserialize)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum ImageAccess {
    ReadOnly,
    WriteOnly,
    ReadWrite,
}

/// A 32-bit number that describes an image argument. The pixel `(x, y, z)` is number
/// `x + y * row_pitch + z * slice_pitch` of the buffer, which must be below 2^31.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Display, EnumIter, EnumString, Serialize, Deserialize)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum ImageField {
    /// `cl_channel_order << 16 | cl_channel_type`.
    #[default]
    Format,
    Width,
    /// One for an image without rows.
    Height,
    /// The slices of a 3D image or the images of an array, and otherwise one.
    Depth,
    /// In pixels.
    RowPitch,
    /// In pixels.
    SlicePitch,
}
