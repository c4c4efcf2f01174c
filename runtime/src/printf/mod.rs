//! Turns the records that a kernel's `printf` calls left into text, and delivers it.

mod conversion;
mod records;

use oclc_interface::PrintfFormat;

use self::conversion::Conversion;
use self::records::{Records, Value};

/// The room that one dispatch has for `printf`. A call takes four bytes, and four or eight more for
/// each number.
pub const PRINTF_BUFFER_BYTES: u64 = 4 << 20;

/// The text of all records in a buffer's words.
pub(crate) fn format(buffer: &[u32], formats: &[PrintfFormat]) -> Vec<u8> {
    let mut text = Vec::new();
    for (format, values) in Records::new(buffer, formats) {
        match (format, &values[..]) {
            // The format was not a literal, so the kernel passed it along.
            ([], [Value::String(format), values @ ..]) => format_call(format, values, &mut text),
            _ => format_call(format, &values, &mut text),
        }
    }
    text
}

/// What is not a conversion that fits its argument is printed as it stands.
fn format_call(mut format: &[u8], values: &[Value], text: &mut Vec<u8>) {
    let mut values = values.iter();
    while let Some(percent) = format.iter().position(|&byte| byte == b'%') {
        text.extend(&format[..percent]);
        format = &format[percent + 1..];
        let converted = Conversion::parse(format, &mut values)
            .and_then(|(conversion, rest)| Some((conversion.apply(values.next()?)?, rest)));
        match converted {
            Some((bytes, rest)) => {
                text.extend(bytes);
                format = rest;
            }
            None => {
                text.push(b'%');
                format = format.strip_prefix(b"%").unwrap_or(format);
            }
        }
    }
    text.extend(format);
}

/// Writes through C's `stdout`, so that the text keeps its place among a C host's own.
pub(crate) fn write_to_stdout(text: &[u8]) {
    let stdout = c_stdout();
    // SAFETY: The bytes are readable, and C's streams lock themselves.
    unsafe {
        libc::fwrite(text.as_ptr().cast(), 1, text.len(), stdout);
        libc::fflush(stdout);
    }
}

#[cfg(unix)]
fn c_stdout() -> *mut libc::FILE {
    unsafe extern "C" {
        #[cfg_attr(any(target_vendor = "apple", target_os = "freebsd"), link_name = "__stdoutp")]
        static stdout: *mut libc::FILE;
    }
    // SAFETY: The C library sets it before the program starts.
    unsafe { stdout }
}

#[cfg(windows)]
fn c_stdout() -> *mut libc::FILE {
    unsafe extern "C" {
        safe fn __acrt_iob_func(descriptor: u32) -> *mut libc::FILE;
    }
    __acrt_iob_func(1)
}

#[cfg(test)]
mod tests {
    use oclc_interface::{NumericType, PrintfArgument, ScalarType};

    use super::*;

    fn number(scalar: ScalarType, lanes: u8) -> PrintfArgument {
        PrintfArgument::Number(NumericType { scalar, lanes })
    }

    fn print(text: &str, arguments: &[PrintfArgument], words: &[u32]) -> String {
        let formats = [PrintfFormat { format: text.into(), arguments: arguments.to_vec() }];
        let buffer = [&[1 + words.len() as u32, 100, 1], words].concat();
        String::from_utf8(format(&buffer, &formats)).unwrap()
    }

    #[test]
    fn integers_take_the_width_of_the_conversion() {
        let chars = [number(ScalarType::Char, 1); 4];
        assert_eq!(
            print("%d %u %#hhx %5c|", &chars, &[255, 255, 255, 65]),
            "-1 4294967295 0xff     A|"
        );
        let long = [number(ScalarType::Long, 1)];
        assert_eq!(print("%+08ld", &long, &[u32::MAX - 6, u32::MAX]), "-0000007");
    }

    #[test]
    fn vectors_repeat_the_conversion() {
        let floats = [1.0f32, -2.5].map(f32::to_bits);
        assert_eq!(print("%5.2v2hlf", &[number(ScalarType::Float, 2)], &floats), " 1.00,-2.50");
        assert_eq!(print("%v3hd", &[number(ScalarType::Short, 3)], &[1, 0xfffe, 3]), "1,-2,3");
        assert_eq!(print("%v2hg", &[number(ScalarType::Half, 2)], &[0x3c00, 0x7c00]), "1,inf");
    }

    #[test]
    fn strings_are_padded_and_cut_in_bytes() {
        let words = [5, u32::from_le_bytes(*b"hell"), b'o'.into()];
        assert_eq!(print("[%-6.4s]", &[PrintfArgument::String], &words), "[hell  ]");
        let arguments = [number(ScalarType::Int, 1), PrintfArgument::String];
        assert_eq!(print("[%*s]", &arguments, &[&[7], &words[..]].concat()), "[  hello]");
        assert_eq!(print("", &[PrintfArgument::String], &words), "hello", "a format in memory");
    }

    #[test]
    fn mistakes_are_printed_as_they_stand() {
        assert_eq!(print("100%% %y %d %", &[], &[]), "100% %y %d %");
        assert_eq!(print("%s", &[number(ScalarType::Int, 1)], &[1]), "%s");
        assert_eq!(print("%9999999999d", &[number(ScalarType::Int, 1)], &[1]), "%9999999999d");
        assert_eq!(print("%ld", &[number(ScalarType::Long, 1)], &[1]), "", "a record cut short");
    }
}
