//! Kernel data in files: NumPy's `.npy`, or raw bytes.

use std::path::Path;

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar, WriteOptions, WriterBuilder};
use oclc_interface::{DataType, ScalarType};
use oclc_runtime::ImageDescription;

use super::images::pixel_type;
use super::values::stride;

/// How NumPy sees an array.
#[derive(Clone)]
pub struct Shape {
    dtype: DType,
    extents: Vec<u64>,
}

impl Shape {
    /// The slices if there are several, then rows, columns and channels.
    pub fn of_image(image: &ImageDescription) -> Shape {
        let pixel = pixel_type(image.format).numeric.expect("channels are numbers");
        let [width, rows, slices] = image.size;
        let extents = (slices > 1).then_some(slices).into_iter();
        let extents = extents.chain([rows, width, pixel.lanes.into()]).collect();
        Shape { dtype: dtype_of(pixel.scalar), extents }
    }
}

fn is_npy(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("npy"))
}

/// The elements in a file, and their shape if it is a `.npy` file.
pub fn load(path: &Path, data: DataType) -> Result<(Vec<u8>, Option<Shape>), String> {
    let name = path.display();
    let mut bytes =
        std::fs::read(path).map_err(|error| format!("cannot read '{name}': {error}"))?;
    if !is_npy(path) {
        return Ok((bytes, None));
    }
    let mut payload = bytes.as_slice();
    let header = NpyHeader::from_reader(&mut payload)
        .map_err(|error| format!("'{name}' is not a valid .npy file: {error}"))?;
    check(&header, payload.len(), data).map_err(|problem| format!("'{name}' {problem}"))?;
    bytes.drain(..bytes.len() - payload.len());
    Ok((bytes, Some(Shape { dtype: header.dtype(), extents: header.shape().to_vec() })))
}

/// Checks that the array's bytes are already what the kernel expects.
fn check(header: &NpyHeader, payload_bytes: usize, data: DataType) -> Result<(), String> {
    let dtype = header.dtype();
    let Some(item_bytes) = dtype.num_bytes() else { return Err("holds Python objects".into()) };
    if header.len().checked_mul(item_bytes as u64) != Some(payload_bytes as u64) {
        return Err("does not have the size that its header gives".into());
    }
    let long_axes = header.shape().iter().filter(|&&extent| extent > 1).count();
    if header.order() == Order::Fortran && long_axes > 1 {
        return Err("is in Fortran order; save it with numpy.ascontiguousarray".into());
    }
    let Some(numeric) = data.numeric else { return Ok(()) };
    if !holds(&dtype, numeric.scalar) {
        let wanted = dtype_of(numeric.scalar).descr();
        return Err(format!("holds {}, but {} is {wanted}", dtype.descr(), numeric.scalar));
    }
    if numeric.lanes == 3 && header.shape().last() == Some(&3) {
        return Err("has rows of 3, but a vector of 3 takes the room of 4; add a column".into());
    }
    Ok(())
}

fn holds(dtype: &DType, scalar: ScalarType) -> bool {
    let DType::Plain(plain) = dtype else { return false };
    let (kind, size_bytes) = match plain.type_char() {
        TypeChar::Complex => (TypeChar::Float, plain.size_field() / 2),
        TypeChar::Bool => (TypeChar::Uint, 1),
        kind => (kind, plain.size_field()),
    };
    let is_little_endian = plain.endianness() != Endianness::Big;
    is_little_endian && kind == kind_of(scalar) && size_bytes == u64::from(scalar.size_bytes())
}

fn kind_of(scalar: ScalarType) -> TypeChar {
    use ScalarType::*;
    match scalar {
        Char | Short | Int | Long => TypeChar::Int,
        Uchar | Ushort | Uint | Ulong => TypeChar::Uint,
        Half | Float | Double => TypeChar::Float,
    }
}

fn dtype_of(scalar: ScalarType) -> DType {
    let text = format!("<{}{}", kind_of(scalar), scalar.size_bytes());
    DType::Plain(text.parse().expect("NumPy has every OpenCL scalar type"))
}

/// The contents of a file at `path` that holds these elements, in the shape they came with.
pub fn encode(path: &Path, bytes: &[u8], data: DataType, shape: Option<Shape>) -> Vec<u8> {
    let mut file = Vec::new();
    if is_npy(path) {
        let Shape { dtype, extents } = shape.unwrap_or_else(|| default_shape(bytes.len(), data));
        WriteOptions::new_header_only()
            .dtype(dtype)
            .shape(&extents)
            .writer(&mut file)
            .write_header_only()
            .expect("the header has a valid type and goes to memory");
    }
    file.extend_from_slice(bytes);
    file
}

/// A row for each element, with a column for each lane of a vector or byte of a struct.
fn default_shape(size_bytes: usize, data: DataType) -> Shape {
    let scalar = data.numeric.map_or(ScalarType::Uchar, |numeric| numeric.scalar);
    let rows = (size_bytes / stride(data)) as u64;
    let columns = stride(data) as u64 / u64::from(scalar.size_bytes());
    let extents = if columns == 1 { vec![rows] } else { vec![rows, columns] };
    Shape { dtype: dtype_of(scalar), extents }
}
