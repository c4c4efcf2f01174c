//! Images and samplers from the command line, and images in PNG files.

use std::io::Cursor;
use std::path::Path;

use oclc_interface::{DataType, ImageShape, NumericType, ScalarType};
use oclc_runtime::{
    ChannelOrder, ChannelType, Device, Image, ImageDescription, ImageFormat, Sampler,
};
use png::{BitDepth, ColorType, Transformations};

/// Reads `@FILE.png` or `zeros:WIDTHxHEIGHT`, either followed by an optional `:ORDER:TYPE`.
pub fn parse(text: &str, shape: ImageShape, device: &Device) -> Result<Image, String> {
    let (text, format) = match text.rmatch_indices(':').nth(1) {
        Some((at, _)) if !is_png(Path::new(text)) => {
            (&text[..at], Some(parse_format(&text[at + 1..])?))
        }
        _ => (text, None),
    };
    let image = if let Some(extents) = text.strip_prefix("zeros:") {
        let size =
            parse_size(extents).ok_or(format!("'{extents}' is not a size such as 640x480"))?;
        device.image(ImageDescription::packed(shape, format.unwrap_or(ImageFormat::RGBA8), size))
    } else if let Some(path) = text.strip_prefix('@') {
        let file = std::fs::read(path).map_err(|error| format!("cannot read '{path}': {error}"))?;
        let png =
            decode(&file).map_err(|error| format!("'{path}' is not a valid PNG file: {error}"))?;
        let format = format.unwrap_or(ImageFormat::new(ChannelOrder::Rgba, png.channel_type));
        device.image_from(ImageDescription::packed(shape, format, png.size), &png.pixels_in(format))
    } else {
        return Err("expected @FILE.png or zeros:WIDTHxHEIGHT".into());
    };
    image.map_err(|error| error.to_string())
}

/// Reads `ORDER:TYPE`.
pub fn parse_format(text: &str) -> Result<ImageFormat, String> {
    let parse =
        |(order, ty): (&str, &str)| Some(ImageFormat::new(order.parse().ok()?, ty.parse().ok()?));
    let format = text.split_once(':').and_then(parse).filter(|format| format.is_supported());
    format.ok_or(format!("'{text}' is not a supported format, such as rgba:unorm_int8 or r:float"))
}

fn parse_size(text: &str) -> Option<[u64; 3]> {
    let mut size = [1; 3];
    for (index, extent) in text.split('x').enumerate() {
        *size.get_mut(index)? = extent.parse().ok()?;
    }
    Some(size)
}

/// Reads words such as `normalized,repeat,linear`, which change the default sampler.
pub fn parse_sampler(text: &str) -> Result<Sampler, String> {
    let mut sampler = Sampler::default();
    for word in text.split(',') {
        match (word.parse(), word.parse()) {
            (Ok(addressing), _) => sampler.addressing = addressing,
            (_, Ok(filter)) => sampler.filter = filter,
            _ if word == "normalized" => sampler.normalized_coordinates = true,
            _ => {
                return Err(format!(
                    "expected normalized, nearest, linear, none, clamp, clamp_to_edge, repeat or \
                     mirrored_repeat, not '{word}'"
                ));
            }
        }
    }
    Ok(sampler)
}

/// The picture in a PNG file.
struct Picture {
    size: [u64; 3],
    /// `UnormInt8` or `UnormInt16`.
    channel_type: ChannelType,
    pixels: Vec<[u16; 4]>,
}

fn decode(file: &[u8]) -> Result<Picture, png::DecodingError> {
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_transformations(Transformations::EXPAND | Transformations::ALPHA);
    let mut reader = decoder.read_info()?;
    let room = reader.output_buffer_size().and_then(|size| bytemuck::try_zeroed_vec(size).ok());
    let mut bytes = room.ok_or(png::DecodingError::LimitsExceeded)?;
    let frame = reader.next_frame(&mut bytes)?;

    let (channel_type, samples): (_, Vec<u16>) = match frame.bit_depth {
        BitDepth::Sixteen => (
            ChannelType::UnormInt16,
            bytes.as_chunks().0.iter().map(|&pair| u16::from_be_bytes(pair)).collect(),
        ),
        _ => (ChannelType::UnormInt8, bytes.into_iter().map(u16::from).collect()),
    };
    let pixels = match frame.color_type {
        ColorType::GrayscaleAlpha => {
            samples.as_chunks().0.iter().map(|&[y, a]| [y, y, y, a]).collect()
        }
        _ => samples.as_chunks().0.to_vec(),
    };
    Ok(Picture { size: [frame.width.into(), frame.height.into(), 1], channel_type, pixels })
}

impl Picture {
    /// An integer format gets the file's numbers, and any other gets them scaled to at most one.
    fn pixels_in(&self, format: ImageFormat) -> Vec<u8> {
        let brightest = if self.channel_type == ChannelType::UnormInt8 { 255.0 } else { 65535.0 };
        let lane = |sample: u16| match format.channel_type.is_integer() {
            true => sample.into(),
            false => (f32::from(sample) / brightest).to_bits(),
        };
        self.pixels.iter().flat_map(|pixel| format.encode(pixel.map(lane))).collect()
    }
}

pub fn is_png(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"))
}

/// How a PNG file holds pixels of this format, if it can.
pub fn png_layout(format: ImageFormat) -> Result<(ColorType, BitDepth), String> {
    use {ChannelOrder::*, ChannelType::*};
    let color = match format.order {
        R | Luminance | Intensity => Some(ColorType::Grayscale),
        Ra => Some(ColorType::GrayscaleAlpha),
        Rgba => Some(ColorType::Rgba),
        _ => None,
    };
    let depth = match format.channel_type {
        UnormInt8 | UnsignedInt8 => Some(BitDepth::Eight),
        UnormInt16 | UnsignedInt16 => Some(BitDepth::Sixteen),
        _ => None,
    };
    let ImageFormat { order, channel_type } = format;
    color.zip(depth).ok_or(format!("PNG cannot hold {order}:{channel_type}; save it as .npy"))
}

/// A PNG file of a packed image, with its slices or layers below one another.
pub fn encode(description: &ImageDescription, mut pixels: Vec<u8>) -> Result<Vec<u8>, String> {
    let (color, depth) = png_layout(description.format)?;
    if depth == BitDepth::Sixteen {
        pixels.chunks_exact_mut(2).for_each(<[u8]>::reverse);
    }
    let [width, rows, slices] = description.size.map(|extent| extent as u32);
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, rows * slices);
    encoder.set_color(color);
    encoder.set_depth(depth);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&pixels));
    written.map(|()| file).map_err(|error| error.to_string())
}

/// A pixel as a vector of its stored channels.
pub fn pixel_type(format: ImageFormat) -> DataType {
    use ChannelType::*;
    let scalar = match format.channel_type {
        SnormInt8 | SignedInt8 => ScalarType::Char,
        UnormInt8 | UnsignedInt8 => ScalarType::Uchar,
        SnormInt16 | SignedInt16 => ScalarType::Short,
        UnormInt16 | UnsignedInt16 => ScalarType::Ushort,
        SignedInt32 => ScalarType::Int,
        HalfFloat => ScalarType::Half,
        Float => ScalarType::Float,
        _ => ScalarType::Uint,
    };
    let size_bytes = format.pixel_bytes() as u32;
    let numeric = Some(NumericType { scalar, lanes: (size_bytes / scalar.size_bytes()) as u8 });
    DataType { size_bytes, align_bytes: size_bytes, numeric }
}
