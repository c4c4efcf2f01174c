//! One conversion of OpenCL's `printf`: `%[flags][width][.precision][vN][length]letter`.
//!
//! It is C's, with the vector specifier and the length `hl`. So `fish_printf` formats each lane.

use fish_printf::Arg;
use oclc_interface::ScalarType;

use super::records::Value;

/// A kernel must not make the host build a field of gigabytes.
const MAX_FIELD_BYTES: u64 = 1 << 20;

pub(super) struct Conversion {
    flags: String,
    width: usize,
    precision: Option<usize>,
    /// The width of an integer, if the format gives a length.
    integer_bits: Option<u32>,
    letter: char,
}

impl Conversion {
    /// Reads what follows a `%`, and returns the rest too. Each `*` takes one of the `values`.
    pub fn parse<'t, 'v>(
        mut text: &'t [u8],
        values: &mut impl Iterator<Item = &'v Value<'v>>,
    ) -> Option<(Conversion, &'t [u8])> {
        let mut flags = take_while(&mut text, |byte| b"-+ #0".contains(byte)).to_owned();
        let width = count(&mut text, values)?;
        if width < 0 {
            flags.push('-');
        }
        let precision = if skip(&mut text, b'.') { count(&mut text, values)? } else { -1 };
        // The argument knows its own number of lanes.
        if skip(&mut text, b'v') {
            take_while(&mut text, u8::is_ascii_digit);
        }
        let integer_bits = match take_while(&mut text, |byte| b"hlzjt".contains(byte)) {
            "" => None,
            "hh" => Some(8),
            "h" => Some(16),
            "hl" => Some(32),
            _ => Some(64),
        };
        let (&letter, rest) = text.split_first().filter(|(byte, _)| byte.is_ascii_alphabetic())?;
        let (width, precision) = (width.unsigned_abs() as usize, precision.try_into().ok());
        Some((Conversion { flags, width, precision, integer_bits, letter: letter.into() }, rest))
    }

    /// The text for an argument, unless it is of the wrong kind.
    pub fn apply(&self, value: &Value) -> Option<Vec<u8>> {
        match (value, self.letter) {
            (Value::String(bytes), 's') => {
                Some(self.pad(self.precision.and_then(|most| bytes.get(..most)).unwrap_or(bytes)))
            }
            (Value::String(_), _) => None,
            (Value::Number(scalar, lanes), _) => {
                let lanes = lanes.iter().map(|&bits| self.lane(*scalar, bits));
                Some(lanes.collect::<Option<Vec<_>>>()?.join(&b','))
            }
        }
    }

    fn lane(&self, scalar: ScalarType, bits: u64) -> Option<Vec<u8>> {
        let integer_bits = self.integer_bits.unwrap_or(32.max(8 * scalar.size_bytes()));
        let unused_bits = 64 - integer_bits;
        let integer = as_integer(scalar, bits) << unused_bits;
        let argument = match self.letter {
            'c' => return Some(self.pad(&[bits as u8])),
            'p' => return Some(self.pad(format!("{bits:#x}").as_bytes())),
            'd' | 'i' => Arg::SInt(integer >> unused_bits, 64),
            'o' | 'u' | 'x' | 'X' => Arg::UInt(integer as u64 >> unused_bits),
            'f' | 'F' | 'e' | 'E' | 'g' | 'G' | 'a' | 'A' => Arg::Float(as_float(scalar, bits)),
            _ => return None,
        };
        let width = if self.width > 0 { self.width.to_string() } else { String::new() };
        let precision = self.precision.map(|digits| format!(".{digits}")).unwrap_or_default();
        let format = format!("%{}{width}{precision}{}", self.flags, self.letter);
        let mut text = String::new();
        fish_printf::printf_c_locale(&mut text, format.as_str(), &mut [argument]).ok()?;
        Some(text.into_bytes())
    }

    fn pad(&self, bytes: &[u8]) -> Vec<u8> {
        let spaces = vec![b' '; self.width.saturating_sub(bytes.len())];
        if self.flags.contains('-') { [bytes, &spaces] } else { [&spaces, bytes] }.concat()
    }
}

fn skip(text: &mut &[u8], byte: u8) -> bool {
    text.first() == Some(&byte) && text.split_off_first().is_some()
}

fn take_while<'t>(text: &mut &'t [u8], accepts: impl Fn(&u8) -> bool) -> &'t str {
    let taken;
    (taken, *text) = text.split_at(text.iter().take_while(|byte| accepts(byte)).count());
    str::from_utf8(taken).expect("only ASCII is accepted")
}

/// A width or a precision. None at all is zero.
fn count<'v>(text: &mut &[u8], values: &mut impl Iterator<Item = &'v Value<'v>>) -> Option<i64> {
    let count = if skip(text, b'*') {
        let Value::Number(scalar, lanes) = values.next()? else { return None };
        as_integer(*scalar, *lanes.first()?)
    } else {
        match take_while(text, u8::is_ascii_digit) {
            "" => 0,
            digits => digits.parse().ok()?,
        }
    };
    (count.unsigned_abs() <= MAX_FIELD_BYTES).then_some(count)
}

fn as_integer(scalar: ScalarType, bits: u64) -> i64 {
    match scalar {
        ScalarType::Char => (bits as i8).into(),
        ScalarType::Short => (bits as i16).into(),
        ScalarType::Int => (bits as i32).into(),
        _ => bits as i64,
    }
}

fn as_float(scalar: ScalarType, bits: u64) -> f64 {
    match scalar {
        ScalarType::Half => half::f16::from_bits(bits as u16).into(),
        ScalarType::Float => f32::from_bits(bits as u32).into(),
        ScalarType::Double => f64::from_bits(bits),
        _ => as_integer(scalar, bits) as f64,
    }
}
