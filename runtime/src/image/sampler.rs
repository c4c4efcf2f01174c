//! Samplers: how a kernel's coordinates choose pixels.

use strum::{Display, EnumIter, EnumString};

/// An argument for a `sampler_t` parameter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sampler {
    /// Coordinates run from 0 to 1 over the image, instead of counting pixels.
    pub normalized_coordinates: bool,
    pub addressing: AddressingMode,
    pub filter: FilterMode,
}

/// What a coordinate outside the image gives. The numbers are those of `CLK_ADDRESS_*`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumIter, EnumString)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum AddressingMode {
    /// Some colour.
    None = 0,
    #[default]
    ClampToEdge = 2,
    /// The border colour: zeros, with an alpha of one if the format has no alpha.
    Clamp = 4,
    /// Needs normalised coordinates, like `MirroredRepeat`.
    Repeat = 6,
    MirroredRepeat = 8,
}

/// The numbers are those of `CLK_FILTER_*`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumIter, EnumString)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum FilterMode {
    #[default]
    Nearest = 0x10,
    Linear = 0x20,
}

impl Sampler {
    /// The `CLK_*` flags that a kernel gets.
    pub fn bits(self) -> u32 {
        u32::from(self.normalized_coordinates) | self.addressing as u32 | self.filter as u32
    }
}
