//! Kernel arguments from the words of the command line.

use std::path::Path;

use oclc_interface::{Parameter, ParameterKind, Signature};
use oclc_runtime::{Arg, Device, Placement};

use super::arrays::{self, Shape};
use super::images;
use super::values::{self, stride};
use crate::failure::Failure;

pub struct Argument {
    pub arg: Arg,
    /// The shape of the `.npy` file that a buffer came from, or of an image.
    pub shape: Option<Shape>,
}

/// One argument for each parameter. Words without a name go to the parameters that are not named.
pub fn parse(
    words: &[String],
    signature: &Signature,
    device: &Device,
) -> Result<Vec<Argument>, Failure> {
    let parameters = &signature.parameters;
    let mut texts: Vec<Option<&str>> = vec![None; parameters.len()];
    let mut positional = Vec::new();
    for word in words {
        match word.split_once('=').filter(|_| !word.starts_with('@')) {
            Some((name, text)) => {
                if texts[find_parameter(signature, name)?].replace(text).is_some() {
                    return Err(Failure::Request(format!("argument '{name}' is given twice")));
                }
            }
            None => positional.push(word.as_str()),
        }
    }
    if words.len() != parameters.len() {
        let (declaration, count, given) = (declare(signature), parameters.len(), words.len());
        let message = format!("{declaration} takes {count} arguments, but {given} were given");
        return Err(Failure::Request(message));
    }

    let mut positional = positional.into_iter();
    let texts = texts.into_iter().filter_map(|text| text.or_else(|| positional.next()));
    let parse = |(text, parameter): (&str, &Parameter)| {
        parse_one(text, parameter, device).map_err(|problem| {
            let Parameter { name, type_name, .. } = parameter;
            Failure::Request(format!("argument '{name}' ({type_name}): {problem}"))
        })
    };
    texts.zip(parameters).map(parse).collect()
}

pub fn find_parameter(signature: &Signature, name: &str) -> Result<usize, Failure> {
    let index = signature.parameters.iter().position(|parameter| parameter.name == name);
    index.ok_or_else(|| {
        Failure::Request(format!("{} has no parameter '{name}'", declare(signature)))
    })
}

fn declare(signature: &Signature) -> String {
    let declare = |Parameter { kind, type_name, name, .. }: &Parameter| match kind {
        ParameterKind::Value | ParameterKind::Image | ParameterKind::Sampler => {
            format!("{type_name} {name}")
        }
        space => format!("{space} {type_name} {name}"),
    };
    let parameters: Vec<_> = signature.parameters.iter().map(declare).collect();
    format!("{}({})", signature.name, parameters.join(", "))
}

fn parse_one(text: &str, parameter: &Parameter, device: &Device) -> Result<Argument, String> {
    let data = parameter.data;
    let size_of_elements = |count: &str| {
        let count: u64 =
            count.parse().map_err(|_| format!("'{count}' is not a number of elements"))?;
        Ok::<_, String>(count.saturating_mul(stride(data) as u64))
    };
    let contents = || match text.strip_prefix('@') {
        Some(path) => arrays::load(Path::new(path), data),
        None => values::parse(text, data).map(|bytes| (bytes, None)),
    };
    let plain = |arg| Ok(Argument { arg, shape: None });

    match parameter.kind {
        ParameterKind::Value => plain(Arg::bytes(&contents()?.0)),
        ParameterKind::Sampler => plain(images::parse_sampler(text)?.into()),
        ParameterKind::Image => {
            let image_type = parameter.image.ok_or("the module does not give its shape")?;
            let image = images::parse(text, image_type.shape, device)?;
            Ok(Argument {
                arg: Arg::from(&image),
                shape: Some(Shape::of_image(image.description())),
            })
        }
        ParameterKind::Local => plain(Arg::local_bytes(size_of_elements(text)?)),
        ParameterKind::Global | ParameterKind::Constant if text == "null" => plain(Arg::null()),
        ParameterKind::Global | ParameterKind::Constant => {
            let (buffer, shape) = if let Some(count) = text.strip_prefix("zeros:") {
                (device.raw_buffer(size_of_elements(count)?, Placement::Device), None)
            } else {
                let (bytes, shape) = contents()?;
                if !bytes.len().is_multiple_of(stride(data)) {
                    let (size, stride) = (bytes.len(), stride(data));
                    return Err(format!("{size} bytes do not make whole elements of {stride}"));
                }
                (device.raw_buffer_from(&bytes, Placement::Device), shape)
            };
            Ok(Argument { arg: Arg::from(&buffer.map_err(|error| error.to_string())?), shape })
        }
    }
}
