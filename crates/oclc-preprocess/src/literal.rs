//! The values of integer, character and string literals. An error is the message to show.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IntegerLiteral {
    pub value: u64,
    /// 2, 8, 10 or 16.
    pub radix: u8,
    /// It has a `u` suffix.
    pub is_unsigned: bool,
    /// It has an `l` or `ll` suffix.
    pub is_long: bool,
}

/// Whether a preprocessing number is meant as a floating constant.
pub fn is_float(text: &str) -> bool {
    match text.as_bytes() {
        [b'0', b'x' | b'X', rest @ ..] => rest.iter().any(|b| matches!(b, b'.' | b'p' | b'P')),
        bytes => matches!(bytes.iter().find(|b| !b.is_ascii_digit()), Some(b'.' | b'e' | b'E')),
    }
}

pub fn decode_integer(text: &str) -> Result<IntegerLiteral, String> {
    let (radix, rest) = match text.as_bytes() {
        [b'0', b'x' | b'X', first, ..] if first.is_ascii_hexdigit() => (16, &text[2..]),
        [b'0', b'b' | b'B', b'0' | b'1', ..] => (2, &text[2..]),
        [b'0', ..] => (8, text),
        _ => (10, text),
    };
    let length = rest.find(|c: char| !c.is_digit(radix.max(10))).unwrap_or(rest.len());
    let (digits, suffix) = rest.split_at(length);
    let unsigned = suffix.strip_prefix(['u', 'U']).or_else(|| suffix.strip_suffix(['u', 'U']));
    let is_long = match unsigned.unwrap_or(suffix) {
        "" => false,
        "l" | "L" | "ll" | "LL" => true,
        _ => return Err(format!("invalid suffix '{suffix}' on integer constant")),
    };
    if let Some(digit) = digits.chars().find(|digit| !digit.is_digit(radix)) {
        let base = if radix == 8 { "octal" } else { "binary" };
        return Err(format!("invalid digit '{digit}' in {base} constant"));
    }
    let value = u64::from_str_radix(digits, radix)
        .map_err(|_| "integer literal is too large for any integer type")?;
    Ok(IntegerLiteral { value, radix: radix as u8, is_unsigned: unsigned.is_some(), is_long })
}

/// The value of a character constant. `char` is signed, and several characters pack big-endian.
pub fn decode_char(text: &str) -> Result<i32, String> {
    match decode_string(text.trim_start_matches('L'))?[..] {
        [] => Err("empty character constant".into()),
        _ if !text.is_ascii() => Err("character is too large for a character constant".into()),
        [byte] if !text.starts_with('L') => Ok((byte as i8).into()),
        ref bytes => Ok(bytes.iter().fold(0, |value, &byte| (value << 8) | i32::from(byte))),
    }
}

/// The bytes between the quotes of a literal.
pub fn decode_string(text: &str) -> Result<Vec<u8>, String> {
    let mut rest = &text[1..text.len() - 1];
    let mut bytes = Vec::with_capacity(rest.len());
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.as_bytes());
        rest = decode_escape(escape, &mut bytes)?;
    }
    bytes.extend(rest.as_bytes());
    Ok(bytes)
}

/// Decodes what follows a backslash, and returns the text after that.
fn decode_escape<'a>(text: &'a str, bytes: &mut Vec<u8>) -> Result<&'a str, String> {
    let first = text.chars().next().ok_or("incomplete escape sequence")?;
    let after = &text[first.len_utf8()..];
    let (character, rest) = match first {
        '0'..='7' | 'x' => {
            let (value, rest) =
                if first == 'x' { number(after, 16, usize::MAX) } else { number(text, 8, 3) };
            let byte = value.and_then(|value| u8::try_from(value).ok());
            bytes.push(byte.ok_or("escape sequence is not a value from 0 to 255")?);
            return Ok(rest);
        }
        'u' | 'U' => {
            let length = if first == 'u' { 4 } else { 8 };
            let (value, rest) = number(after, 16, length);
            let value = value.filter(|_| after.len() - rest.len() == length);
            (value.and_then(char::from_u32).ok_or("invalid universal character name")?, rest)
        }
        'a' => ('\x07', after),
        'b' => ('\x08', after),
        'e' => ('\x1B', after),
        'f' => ('\x0C', after),
        'n' => ('\n', after),
        'r' => ('\r', after),
        't' => ('\t', after),
        'v' => ('\x0B', after),
        itself => (itself, after),
    };
    bytes.extend(character.encode_utf8(&mut [0; 4]).as_bytes());
    Ok(rest)
}

fn number(text: &str, radix: u32, max_digits: usize) -> (Option<u32>, &str) {
    let length = text.chars().take(max_digits).take_while(|c| c.is_digit(radix)).count();
    (u32::from_str_radix(&text[..length], radix).ok(), &text[length..])
}

/// A string literal whose value is `text`.
pub(crate) fn quote(text: &str) -> String {
    let escaped = text.replace('\\', r"\\").replace('"', "\\\"").replace("??", r"?\?");
    format!("\"{}\"", escaped.replace('\n', r"\n").replace('\r', r"\r"))
}
