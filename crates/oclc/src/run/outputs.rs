//! Prints or saves buffers and images after a launch.

use std::path::PathBuf;

use oclc_interface::{DataType, Signature};
use oclc_runtime::{Buffer, Queue};

use super::arguments::Argument;
use super::{arrays, images, values};
use crate::failure::Failure;
use crate::output::{write_files, write_stdout};

/// What becomes of a buffer after the launch.
pub enum Destination {
    File(PathBuf),
    Text { max_elements: usize },
}

/// `outputs` holds the index of each argument to show or save.
pub fn write(
    queue: &Queue,
    signature: &Signature,
    arguments: &[Argument],
    outputs: Vec<(usize, Destination)>,
) -> Result<(), Failure> {
    let mut files = Vec::new();
    let mut text = String::new();
    for (index, destination) in outputs {
        let (parameter, argument) = (&signature.parameters[index], &arguments[index]);
        let buffer = argument.arg.as_buffer().expect("only buffers are outputs");
        let bytes = queue.read(&Buffer::<u8>::from_raw(buffer.clone()))?;
        let image = argument.arg.as_image().map(|image| image.description());
        let data = image.map_or(parameter.data, |image| images::pixel_type(image.format));
        match (destination, image) {
            (Destination::File(path), Some(image)) if images::is_png(&path) => {
                files.push((path, images::encode(image, bytes).map_err(Failure::Request)?));
            }
            (Destination::File(path), _) => {
                let file = arrays::encode(&path, &bytes, data, argument.shape.clone());
                files.push((path, file));
            }
            (Destination::Text { max_elements }, _) => {
                text += &show(&parameter.name, data, &bytes, max_elements);
            }
        }
    }
    write_files(&files)?;
    write_stdout(text.as_bytes())
}

fn show(name: &str, data: DataType, bytes: &[u8], max_elements: usize) -> String {
    let elements = bytes.chunks(values::stride(data));
    let count = elements.len();
    let mut items: Vec<_> =
        elements.take(max_elements).map(|element| values::format(element, data)).collect();
    if count > max_elements {
        items.push(format!("... ({count} in all; --print {name} shows them)"));
    }
    format!("{name} = {}\n", items.join(", "))
}
