//! The properties that follow the type and values of an image or a sampler, as `NAME VALUE` pairs.

use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use oclc_interface::ImageShape;
use oclc_runtime::{ImageDescription, ImageFormat, Sampler};

fn property<T: FromStr>(words: &[&str], name: &str) -> Result<T> {
    let pair = words.chunks_exact(2).find(|pair| pair[0] == name);
    let value = pair.with_context(|| format!("`{name}` is not given"))?[1];
    value.parse().ok().with_context(|| format!("`{value}` is not a value of `{name}`"))
}

pub fn parse_image(words: &[&str]) -> Result<ImageDescription> {
    ensure!(property::<String>(words, "image_type")? == "2d", "piglit has only 2d images");
    let format = ImageFormat {
        order: property(words, "image_channel_order")?,
        channel_type: property(words, "image_channel_data_type")?,
    };
    let size = [property(words, "image_width")?, property(words, "image_height")?, 1];
    Ok(ImageDescription::packed(ImageShape::Plane, format, size))
}

pub fn parse_sampler(words: &[&str]) -> Result<Sampler> {
    Ok(Sampler {
        normalized_coordinates: property::<u8>(words, "normalized_coords")? != 0,
        addressing: property(words, "addressing_mode")?,
        filter: property(words, "filter_mode")?,
    })
}
