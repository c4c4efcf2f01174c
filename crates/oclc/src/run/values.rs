//! Kernel data as text.

use std::str::FromStr;

use bytemuck::{Pod, bytes_of, pod_read_unaligned};
use half::f16;
use oclc_interface::{DataType, NumericType, ScalarType};

/// Reads comma-separated numbers as elements of a type, or the fields of structs as
/// `int:1,float:2.5`.
pub fn parse(text: &str, data: DataType) -> Result<Vec<u8>, String> {
    let items: Vec<&str> = text.split(',').map(str::trim).collect();
    match data.numeric {
        Some(numeric) => parse_numbers(&items, numeric, data.size_bytes as usize),
        None => parse_fields(&items, data.align_bytes as usize),
    }
}

fn parse_numbers(items: &[&str], numeric: NumericType, stride: usize) -> Result<Vec<u8>, String> {
    let lanes = usize::from(numeric.lanes);
    // As in OpenCL C, one number stands for every lane of a vector.
    let items = if items.len() == 1 { items.repeat(lanes) } else { items.to_vec() };
    if !items.len().is_multiple_of(lanes) {
        return Err(format!("{} numbers do not make whole vectors of {lanes}", items.len()));
    }
    let mut bytes = Vec::new();
    for element in items.chunks(lanes) {
        for item in element {
            bytes.extend(parse_scalar(item, numeric.scalar)?);
        }
        bytes.resize(bytes.len().next_multiple_of(stride), 0);
    }
    Ok(bytes)
}

/// Lays the fields out as C does. Reflection does not describe a struct's members.
fn parse_fields(items: &[&str], struct_alignment: usize) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    for item in items {
        let field = item.split_once(':').and_then(|(name, text)| Some((name.parse().ok()?, text)));
        let (scalar, text): (ScalarType, _) = field
            .ok_or_else(|| format!("expected a field such as int:1 or float:2.5, not '{item}'"))?;
        let field = parse_scalar(text, scalar)?;
        // No member is more aligned than its struct, which matters for packed ones.
        let alignment = field.len().min(struct_alignment).max(1);
        bytes.resize(bytes.len().next_multiple_of(alignment), 0);
        bytes.extend(field);
    }
    bytes.resize(bytes.len().next_multiple_of(struct_alignment.max(1)), 0);
    Ok(bytes)
}

fn parse_scalar(text: &str, scalar: ScalarType) -> Result<Vec<u8>, String> {
    let bytes = match scalar {
        ScalarType::Char => integer::<i8>(text),
        ScalarType::Uchar => integer::<u8>(text),
        ScalarType::Short => integer::<i16>(text),
        ScalarType::Ushort => integer::<u16>(text),
        ScalarType::Int => integer::<i32>(text),
        ScalarType::Uint => integer::<u32>(text),
        ScalarType::Long => integer::<i64>(text),
        ScalarType::Ulong => integer::<u64>(text),
        ScalarType::Half => float::<f16>(text),
        ScalarType::Float => float::<f32>(text),
        ScalarType::Double => float::<f64>(text),
    };
    bytes.ok_or_else(|| format!("'{text}' is not a value of type {scalar}"))
}

fn integer<T: Pod + TryFrom<i128>>(text: &str) -> Option<Vec<u8>> {
    let wide = text.strip_prefix("0x").map_or(text.parse(), |hex| i128::from_str_radix(hex, 16));
    Some(bytes_of(&T::try_from(wide.ok()?).ok()?).to_vec())
}

fn float<T: Pod + FromStr>(text: &str) -> Option<Vec<u8>> {
    Some(bytes_of(&text.parse::<T>().ok()?).to_vec())
}

/// The size of an element, counting `void` as bytes.
pub fn stride(data: DataType) -> usize {
    data.size_bytes.max(1) as usize
}

/// Shows one element: a number, a vector in parentheses, or a struct's bytes in hexadecimal.
pub fn format(element: &[u8], data: DataType) -> String {
    let Some(NumericType { scalar, lanes }) = data.numeric else { return hex::encode(element) };
    let numbers = element.chunks(scalar.size_bytes() as usize).take(lanes.into());
    let numbers: Vec<_> = numbers.map(|bytes| format_scalar(bytes, scalar)).collect();
    if lanes == 1 { numbers.concat() } else { format!("({})", numbers.join(", ")) }
}

fn format_scalar(bytes: &[u8], scalar: ScalarType) -> String {
    fn show<T: Pod + std::fmt::Debug>(bytes: &[u8]) -> String {
        format!("{:?}", pod_read_unaligned::<T>(bytes))
    }
    match scalar {
        ScalarType::Char => show::<i8>(bytes),
        ScalarType::Uchar => show::<u8>(bytes),
        ScalarType::Short => show::<i16>(bytes),
        ScalarType::Ushort => show::<u16>(bytes),
        ScalarType::Int => show::<i32>(bytes),
        ScalarType::Uint => show::<u32>(bytes),
        ScalarType::Long => show::<i64>(bytes),
        ScalarType::Ulong => show::<u64>(bytes),
        ScalarType::Half => show::<f16>(bytes),
        ScalarType::Float => show::<f32>(bytes),
        ScalarType::Double => show::<f64>(bytes),
    }
}
