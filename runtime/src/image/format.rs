//! How the bytes of a pixel hold its channels.

use strum::{Display, EnumIter, EnumString, FromRepr, IntoEnumIterator};

/// The channels of a pixel, in the order of memory. The numbers are OpenCL's `cl_channel_order`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter, EnumString, FromRepr)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[repr(u32)]
pub enum ChannelOrder {
    R = 0x10B0,
    A,
    Rg,
    Ra,
    Rgb,
    Rgba,
    Bgra,
    Argb,
    Intensity,
    Luminance,
    Rx,
    Rgx,
    Rgbx,
    Depth,
    Srgb = 0x10BF,
    Srgbx,
    Srgba,
    Sbgra,
    Abgr,
}

/// How a channel is stored. The numbers are OpenCL's `cl_channel_type`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter, EnumString, FromRepr)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
#[repr(u32)]
pub enum ChannelType {
    SnormInt8 = 0x10D0,
    SnormInt16,
    UnormInt8,
    UnormInt16,
    UnormShort565,
    UnormShort555,
    UnormInt101010,
    SignedInt8,
    SignedInt16,
    SignedInt32,
    UnsignedInt8,
    UnsignedInt16,
    UnsignedInt32,
    HalfFloat,
    Float,
    /// `CL_UNORM_INT_101010_2`.
    UnormInt1010102 = 0x10E0,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageFormat {
    pub order: ChannelOrder,
    pub channel_type: ChannelType,
}

impl ChannelOrder {
    /// For each channel in memory, the lane of a colour (red, green, blue, alpha) that it stores.
    pub fn lanes(self) -> &'static [usize] {
        use ChannelOrder::*;
        match self {
            R | Intensity | Luminance | Depth => &[0],
            A => &[3],
            Rg => &[0, 1],
            Ra | Rx => &[0, 3],
            Rgb | Srgb => &[0, 1, 2],
            Rgx => &[0, 1, 3],
            Rgba | Rgbx | Srgba | Srgbx => &[0, 1, 2, 3],
            Bgra | Sbgra => &[2, 1, 0, 3],
            Argb => &[3, 0, 1, 2],
            Abgr => &[3, 2, 1, 0],
        }
    }
}

impl ChannelType {
    /// The size of a channel, or of the whole pixel for a type that packs several channels.
    pub fn size_bytes(self) -> u64 {
        use ChannelType::*;
        match self {
            SnormInt8 | UnormInt8 | SignedInt8 | UnsignedInt8 => 1,
            SnormInt16 | UnormInt16 | SignedInt16 | UnsignedInt16 | HalfFloat => 2,
            UnormShort565 | UnormShort555 => 2,
            SignedInt32 | UnsignedInt32 | Float | UnormInt101010 | UnormInt1010102 => 4,
        }
    }

    /// Whether kernels read the channels as integers, rather than as floats.
    pub fn is_integer(self) -> bool {
        (ChannelType::SignedInt8 as u32..=ChannelType::UnsignedInt32 as u32)
            .contains(&(self as u32))
    }

    fn is_packed(self) -> bool {
        use ChannelType::*;
        matches!(self, UnormShort565 | UnormShort555 | UnormInt101010 | UnormInt1010102)
    }
}

impl ImageFormat {
    /// Four bytes from 0 to 255, which kernels see as floats from 0 to 1.
    pub const RGBA8: ImageFormat = ImageFormat::new(ChannelOrder::Rgba, ChannelType::UnormInt8);

    pub const fn new(order: ChannelOrder, channel_type: ChannelType) -> ImageFormat {
        ImageFormat { order, channel_type }
    }

    /// The format of a `cl_image_format`, if OpenCL allows the two numbers together.
    pub fn from_cl(order: u32, channel_type: u32) -> Option<ImageFormat> {
        let order = ChannelOrder::from_repr(order)?;
        Some(ImageFormat::new(order, ChannelType::from_repr(channel_type)?))
            .filter(|f| f.is_valid())
    }

    /// The formats that kernels can read and write, in images of any shape.
    pub fn supported() -> impl Iterator<Item = ImageFormat> {
        let with_each_type = |order| ChannelType::iter().map(move |ty| ImageFormat::new(order, ty));
        ChannelOrder::iter().flat_map(with_each_type).filter(|format| format.is_supported())
    }

    pub fn is_supported(self) -> bool {
        use ChannelOrder::*;
        self.is_valid()
            && !self.channel_type.is_packed()
            && matches!(
                self.order,
                R | A | Rg | Ra | Rgba | Bgra | Argb | Abgr | Intensity | Luminance
            )
    }

    fn is_valid(self) -> bool {
        use {ChannelOrder::*, ChannelType::*};
        let ty = self.channel_type;
        match self.order {
            Rgba => !ty.is_packed() || ty == UnormInt1010102,
            R | A | Rg | Ra | Rx | Rgx => !ty.is_packed(),
            Rgb | Rgbx => ty.is_packed() && ty != UnormInt1010102,
            Bgra | Argb | Abgr => ty.size_bytes() == 1,
            Intensity | Luminance => {
                matches!(ty, SnormInt8 | SnormInt16 | UnormInt8 | UnormInt16 | HalfFloat | Float)
            }
            Depth => matches!(ty, UnormInt16 | Float),
            Srgb | Srgbx | Srgba | Sbgra => ty == UnormInt8,
        }
    }

    pub fn pixel_bytes(self) -> u64 {
        let channels = if self.channel_type.is_packed() { 1 } else { self.order.lanes().len() };
        channels as u64 * self.channel_type.size_bytes()
    }

    /// The pixel that `write_image` would store for a colour, in a supported format. The colour is
    /// the bits of an `int4` or `uint4` for an integer type, and else those of a `float4`.
    pub fn encode(self, color: [u32; 4]) -> Vec<u8> {
        let size_bytes = self.channel_type.size_bytes() as usize;
        let bytes = |&lane: &usize| {
            encode_channel(self.channel_type, color[lane])
                .to_le_bytes()
                .into_iter()
                .take(size_bytes)
        };
        self.order.lanes().iter().flat_map(bytes).collect()
    }

    /// The value of [`ImageField::Format`](oclc_interface::ImageField::Format).
    pub fn bits(self) -> u32 {
        (self.order as u32) << 16 | self.channel_type as u32
    }
}

fn encode_channel(channel_type: ChannelType, bits: u32) -> u32 {
    use ChannelType::*;
    let unsigned_max = u32::MAX >> (32 - 8 * channel_type.size_bytes());
    let signed_max = (unsigned_max >> 1) as i32;
    let saturate = |value: i32| value.clamp(-signed_max - 1, signed_max) as u32;
    let scaled = |max: u32| (f32::from_bits(bits) * max as f32).round_ties_even();
    match channel_type {
        SnormInt8 | SnormInt16 => saturate(scaled(signed_max as u32) as i32),
        UnormInt8 | UnormInt16 => (scaled(unsigned_max) as u32).min(unsigned_max),
        SignedInt8 | SignedInt16 | SignedInt32 => saturate(bits as i32),
        HalfFloat => half::f16::from_f32(f32::from_bits(bits)).to_bits().into(),
        _ => bits.min(unsigned_max),
    }
}
