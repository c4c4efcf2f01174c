//! Reads a format, and warns where the arguments do not suit it.

use std::iter::Peekable;

use oclc_source::Span;

use crate::check::Checker;
use crate::tree::ExprId;
use crate::types::{Scalar, Type};

/// What a conversion takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    /// With its size in bytes and its lanes.
    Integer(u32, u8),
    /// With the size of a vector's lane, and the lanes.
    Float(Option<u32>, u8),
    String,
    Pointer,
}

/// What each conversion takes, up to the first that is not valid, and then that one's text.
pub fn conversions(format: &[u8]) -> (Vec<Wanted>, Option<String>) {
    let mut wanted = Vec::new();
    let mut bytes = format.iter().copied().peekable();
    while bytes.any(|byte| byte == b'%') {
        let rest = &format[format.len() - bytes.len()..];
        if bytes.next_if_eq(&b'%').is_none() && conversion(&mut bytes, &mut wanted).is_none() {
            let text = String::from_utf8_lossy(&rest[..rest.len() - bytes.len()]);
            return (wanted, Some(format!("%{}", text.escape_debug())));
        }
    }
    (wanted, None)
}

/// Reads what follows a `%`: flags, width, precision, lanes, length and a letter.
fn conversion(bytes: &mut Peekable<impl Iterator<Item = u8>>, out: &mut Vec<Wanted>) -> Option<()> {
    while let Some(byte) = bytes.next_if(|byte| b"-+ #.*0123456789".contains(byte)) {
        out.extend((byte == b'*').then_some(Wanted::Integer(4, 1)));
    }
    let is_vector = bytes.next_if_eq(&b'v').is_some();
    let mut take = |set: &[u8]| -> Vec<u8> {
        std::iter::from_fn(|| bytes.next_if(|byte| set.contains(byte))).collect()
    };
    let lanes = match &take(b"0123456789")[..] {
        b"" if !is_vector => 1,
        b"16" => 16,
        &[digit @ (b'2' | b'3' | b'4' | b'8')] => digit - b'0',
        _ => return None,
    };
    let size_bytes = match &take(b"hlzt")[..] {
        b"" => None,
        b"hh" => Some(1),
        b"h" => Some(2),
        b"hl" if is_vector => Some(4),
        b"l" | b"ll" | b"z" | b"t" => Some(8),
        _ => return None,
    };
    out.push(match bytes.next()? {
        b'd' | b'i' | b'o' | b'u' | b'x' | b'X' if is_vector => {
            Wanted::Integer(size_bytes.unwrap_or(4), lanes)
        }
        b'd' | b'i' | b'o' | b'u' | b'x' | b'X' => {
            Wanted::Integer(size_bytes.unwrap_or(4).max(4), 1)
        }
        b'f' | b'F' | b'e' | b'E' | b'g' | b'G' | b'a' | b'A' => {
            Wanted::Float(size_bytes.filter(|_| is_vector), lanes)
        }
        _ if is_vector => return None,
        b'c' => Wanted::Integer(4, 1),
        b's' => Wanted::String,
        b'p' => Wanted::Pointer,
        _ => return None,
    });
    Some(())
}

/// Gives what the conversions take. The arguments are promoted, and `span` is the format's.
pub fn check(
    checker: &mut Checker,
    format: &[u8],
    arguments: &[ExprId],
    span: Span,
) -> Vec<Wanted> {
    let (wanted, invalid) = conversions(format);
    for (&conversion, &argument) in wanted.iter().zip(arguments) {
        let ty = checker.ty(argument);
        if !suits(checker, conversion, ty) {
            let (expected, given) = (describe(conversion), checker.spell(ty));
            let message = format!("the format specifies {expected}, but the argument is '{given}'");
            checker.warn("format", checker.span(argument), message);
        }
    }
    if let Some(text) = invalid {
        checker.warn("format-invalid-specifier", span, format!("invalid conversion '{text}'"));
    } else if wanted.len() > arguments.len() {
        checker.warn("format-insufficient-args", span, "more '%' conversions than arguments");
    } else if let Some(&extra) = arguments.get(wanted.len()) {
        checker.warn(
            "format-extra-args",
            checker.span(extra),
            "the format does not use this argument",
        );
    }
    wanted
}

fn suits(checker: &Checker, wanted: Wanted, ty: Type) -> bool {
    let lane_bytes = ty.lane().map(Scalar::size_bytes);
    match wanted {
        Wanted::Integer(size_bytes, lanes) => {
            ty.has_integer_lanes() && (lane_bytes, ty.lanes()) == (Some(size_bytes), lanes)
        }
        Wanted::Float(size_bytes, lanes) => {
            ty.has_float_lanes() && ty.lanes() == lanes && size_bytes.or(lane_bytes) == lane_bytes
        }
        Wanted::String => is_string(checker, ty),
        Wanted::Pointer => ty.is_pointer(),
    }
}

pub fn is_string(checker: &Checker, ty: Type) -> bool {
    let pointee = checker.program.types.pointee(ty).map(|pointee| pointee.ty);
    matches!(pointee, Some(Type::Scalar(Scalar::Char | Scalar::Uchar)))
}

fn describe(wanted: Wanted) -> String {
    let (scalar, lanes) = match wanted {
        Wanted::Integer(size_bytes, lanes) => (Scalar::integer(size_bytes, true), lanes),
        Wanted::Float(Some(2), lanes) => (Scalar::Half, lanes),
        Wanted::Float(Some(8), lanes) => (Scalar::Double, lanes),
        Wanted::Float(_, lanes) => (Scalar::Float, lanes),
        Wanted::String => return "a string".into(),
        Wanted::Pointer => return "a pointer".into(),
    };
    if lanes == 1 { format!("'{scalar}'") } else { format!("'{scalar}{lanes}'") }
}
