//! The value of an `arg_in` or `arg_out` entry:
//!
//! ```text
//! INDEX TYPE VALUES
//! INDEX buffer TYPE[LENGTH] VALUES [tolerance X | tolerance N ulp]
//! INDEX buffer TYPE[LENGTH] within INDEX BYTE_OFFSET
//! INDEX image TYPE VALUES image_type 2d image_width N ... [tolerance ...]
//! INDEX sampler normalized_coords N addressing_mode MODE filter_mode MODE
//! ```
//!
//! `VALUES` is a number for each lane, `repeat` and some numbers, `random` or `NULL`.

use anyhow::{Context, Result, bail, ensure};
use oclc_interface::{NumericType, ScalarType};
use oclc_runtime::{ImageDescription, Sampler};

use super::image::{parse_image, parse_sampler};
use super::number::{Number, Tolerance};

/// How many wrong numbers a failure lists.
const SHOWN_MISMATCHES: usize = 8;

const NO_VALUES: &[&str] = &["NULL"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Value,
    Buffer,
    /// Part of the buffer of an earlier argument. piglit has no such thing.
    Within {
        parent: usize,
        offset: u64,
    },
    Image(ImageDescription),
    Sampler(Sampler),
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub index: usize,
    pub kind: Kind,
    element: NumericType,
    length: usize,
    /// One for each lane of each element. `NULL` has none.
    numbers: Option<Vec<Number>>,
    tolerance: Tolerance,
    /// Pairs of a listed number and another that may stand for it.
    alternatives: Vec<(Number, Number)>,
}

impl Argument {
    pub fn parse(text: &str) -> Result<Argument> {
        let words: Vec<&str> = text.split_whitespace().collect();
        let (index, words) = words.split_first().context("expected an index")?;
        let index = index.parse().context("bad argument index")?;
        let (words, tolerance) = split_at_word(words, |word| word == "tolerance");
        let (kind, (element_name, length), values) = match words {
            ["buffer", type_name, "within", parent, offset] => {
                let kind = Kind::Within { parent: parent.parse()?, offset: offset.parse()? };
                (kind, split_length(type_name)?, NO_VALUES)
            }
            ["buffer", type_name, values @ ..] => (Kind::Buffer, split_length(type_name)?, values),
            ["image", type_name, rest @ ..] => {
                let (values, properties) = split_at_word(rest, |word| word.starts_with("image_"));
                let image = parse_image(properties)?;
                (Kind::Image(image), (*type_name, (image.size[0] * image.size[1]) as usize), values)
            }
            ["sampler", rest @ ..] => (Kind::Sampler(parse_sampler(rest)?), ("uint", 1), NO_VALUES),
            [type_name, values @ ..] => (Kind::Value, (*type_name, 1), values),
            [] => bail!("expected a type and values"),
        };
        let element = parse_type(element_name)?;
        let tolerance = match tolerance {
            [_, words @ ..] => Tolerance::parse(element.scalar, words)?,
            [] => Tolerance::Exact,
        };
        let count = length * usize::from(element.lanes);
        let numbers = parse_values(element.scalar, count, values, index as u64)?;
        Ok(Argument { index, kind, element, length, numbers, tolerance, alternatives: vec![] })
    }

    /// Lets `other` pass wherever `listed` is expected.
    pub fn also_accept(&mut self, listed: &str, other: &str) -> Result<()> {
        let number = |text| Number::parse(self.element.scalar, text);
        self.alternatives.push((number(listed)?, number(other)?));
        Ok(())
    }

    pub fn size_bytes(&self) -> usize {
        self.length * self.stored_lanes() * self.lane_bytes()
    }

    /// The value as memory holds it, or nothing for `NULL`.
    pub fn bytes(&self) -> Option<Vec<u8>> {
        let mut bytes = vec![0; self.size_bytes()];
        for (position, number) in self.numbers.as_ref()?.iter().enumerate() {
            number.store(&mut bytes[self.byte_range(position)]);
        }
        Some(bytes)
    }

    /// Checks what a kernel left in a buffer against this expected value.
    pub fn check(&self, bytes: &[u8]) -> Result<()> {
        let numbers = self.numbers.as_deref().unwrap_or_default();
        let mismatches: Vec<String> = (numbers.iter().enumerate())
            .filter_map(|(position, &expected)| {
                let got = Number::load(self.element.scalar, &bytes[self.byte_range(position)]);
                let is_wrong = !self.accepts(got, expected);
                is_wrong.then(|| format!("  [{position}] is {got}, expected {expected}"))
            })
            .collect();
        ensure!(
            mismatches.is_empty(),
            "argument {}: {} of {} numbers are wrong\n{}",
            self.index,
            mismatches.len(),
            numbers.len(),
            mismatches[..mismatches.len().min(SHOWN_MISMATCHES)].join("\n")
        );
        Ok(())
    }

    fn accepts(&self, got: Number, expected: Number) -> bool {
        let alternatives = self.alternatives.iter().filter(|(listed, _)| *listed == expected);
        let mut accepted = alternatives.map(|&(_, other)| other).chain([expected]);
        accepted.any(|number| got.matches(number, self.tolerance))
    }

    fn lane_bytes(&self) -> usize {
        self.element.scalar.size_bytes() as usize
    }

    /// A vector of three takes the room of four. Headers give no number for the fourth.
    fn stored_lanes(&self) -> usize {
        usize::from(self.element.lanes).next_power_of_two()
    }

    fn byte_range(&self, position: usize) -> std::ops::Range<usize> {
        let lanes = usize::from(self.element.lanes);
        let start = (position / lanes * self.stored_lanes() + position % lanes) * self.lane_bytes();
        start..start + self.lane_bytes()
    }
}

/// The words before the first that `starts` accepts, and the rest.
fn split_at_word<'a>(
    words: &'a [&'a str],
    starts: fn(&str) -> bool,
) -> (&'a [&'a str], &'a [&'a str]) {
    words.split_at(words.iter().position(|word| starts(word)).unwrap_or(words.len()))
}

fn split_length(text: &str) -> Result<(&str, usize)> {
    let parts = text.strip_suffix(']').and_then(|text| text.split_once('['));
    let (name, length) = parts.context("expected `buffer TYPE[LENGTH]`")?;
    Ok((name, length.parse().context("bad buffer length")?))
}

fn parse_type(name: &str) -> Result<NumericType> {
    let scalar_name = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let scalar = scalar_name.parse().with_context(|| format!("unknown type `{name}`"))?;
    let lanes = match &name[scalar_name.len()..] {
        "" => 1,
        lanes @ ("2" | "3" | "4" | "8" | "16") => lanes.parse()?,
        _ => bail!("unknown type `{name}`"),
    };
    Ok(NumericType { scalar, lanes })
}

fn parse_values(
    scalar: ScalarType,
    count: usize,
    words: &[&str],
    seed: u64,
) -> Result<Option<Vec<Number>>> {
    let parse_all = |words: &[&str]| -> Result<Vec<Number>> {
        words.iter().map(|word| Number::parse(scalar, word)).collect()
    };
    let numbers = match words {
        ["NULL" | "null"] => return Ok(None),
        ["RANDOM" | "random"] => {
            let mut random = fastrand::Rng::with_seed(seed);
            (0..count).map(|_| Number::random(scalar, &mut random)).collect()
        }
        ["REPEAT" | "repeat", pattern @ ..] => {
            parse_all(pattern)?.into_iter().cycle().take(count).collect()
        }
        _ => parse_all(words)?,
    };
    ensure!(numbers.len() == count, "expected {count} numbers, found {}", numbers.len());
    Ok(Some(numbers))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bytes(text: &str) -> Option<Vec<u8>> {
        Argument::parse(text).unwrap().bytes()
    }

    #[test]
    fn lays_values_out_as_opencl_does() {
        assert_eq!(bytes("0 short2 1 -2").unwrap(), [1, 0, 0xfe, 0xff]);
        assert_eq!(bytes("0 buffer char3[2] repeat 1 2").unwrap(), [1, 2, 1, 0, 2, 1, 2, 0]);
        assert_eq!(bytes("0 buffer int[4] NULL"), None);
        assert_eq!(Argument::parse("0 long3 NULL").unwrap().size_bytes(), 32);
    }

    #[test]
    fn random_values_are_repeatable() {
        assert_eq!(bytes("0 buffer int[4] random"), bytes("0 buffer int[4] RANDOM"));
        assert_ne!(bytes("0 buffer int[4] random"), bytes("1 buffer int[4] random"));
    }

    #[test]
    fn checks_every_lane_but_padding() {
        let expected = Argument::parse("1 buffer char3[2] 1 2 3 4 5 6 tolerance 1").unwrap();
        expected.check(&[1, 2, 3, 99, 4, 5, 7, 99]).unwrap();
        let error = expected.check(&[1, 2, 3, 0, 4, 5, 8, 0]).unwrap_err().to_string();
        assert!(error.contains("[5] is 8 (0x8), expected 6 (0x6)"), "{error}");
    }

    #[test]
    fn an_alternative_stands_for_one_number_only() {
        let mut expected = Argument::parse("0 buffer uchar[2] 1 2").unwrap();
        expected.also_accept("1", "7").unwrap();
        expected.check(&[7, 2]).unwrap();
        assert!(expected.check(&[1, 7]).is_err());
    }

    #[test]
    fn rejects_malformed_entries() {
        for text in [
            "0",
            "0 int5 1 2 3 4 5",
            "0 buffer int 1",
            "0 buffer int[2] 1",
            "0 buffer int[2] 1 2 3",
            "0 buffer int[2] repeat",
            "0 buffer int[1] 1 tolerance 1 ulp",
        ] {
            assert!(Argument::parse(text).is_err(), "{text}");
        }
    }
}
