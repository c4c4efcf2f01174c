//! Names with variable parts, such as `convert_uchar4_sat_rte`.

use oclc_interface::ScalarType;
use oclc_ir::Combine;

use crate::types::list_has;

/// A rounding mode. The library sees the discriminant as `ROUNDING`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    ToNearestEven,
    TowardsZero,
    Upwards,
    Downwards,
}

/// How a reduction or a scan combines values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fold {
    Add,
    Mul,
    Min,
    Max,
    And,
    Or,
    Xor,
}

impl Fold {
    /// The operation on a type, and the library's text for its identity.
    pub(crate) fn on(self, element: ScalarType) -> (Combine, &'static str) {
        let (is_float, is_signed) = (list_has("floats", element), list_has("signed", element));
        match self {
            Fold::Add if is_float => (Combine::FAdd, "0"),
            Fold::Mul if is_float => (Combine::FMul, "1"),
            Fold::Min if is_float => (Combine::FMin, "INFINITY"),
            Fold::Max if is_float => (Combine::FMax, "-INFINITY"),
            Fold::Add => (Combine::Add, "0"),
            Fold::Mul => (Combine::Mul, "1"),
            Fold::Min => (if is_signed { Combine::SMin } else { Combine::UMin }, "T_MAX"),
            Fold::Max => (if is_signed { Combine::SMax } else { Combine::UMax }, "T_MIN"),
            Fold::And => (Combine::And, "-1"),
            Fold::Or => (Combine::Or, "0"),
            Fold::Xor => (Combine::Xor, "0"),
        }
    }
}

/// What the variable parts of a name say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Suffixes {
    pub result: Option<ScalarType>,
    /// Present if the name has a place for a width. An empty place means one.
    pub width: Option<u8>,
    pub saturate: bool,
    pub rounding: Option<Rounding>,
    /// An atomic function takes an order and perhaps a scope.
    pub explicit: bool,
    pub fold: Option<Fold>,
}

impl Suffixes {
    /// Matches a name against a pattern of the table, such as `vstore_half{N}{_rounding}`.
    pub(crate) fn of(name: &str, pattern: &str) -> Option<Suffixes> {
        let (stem, parts) = split_pattern(pattern);
        let mut rest = name.strip_prefix(stem)?;
        let mut suffixes = Suffixes::default();
        for part in parts {
            let matching = spellings(part).iter().filter(|(text, _)| rest.starts_with(text));
            let &(text, longest) = matching.max_by_key(|(text, _)| text.len())?;
            rest = &rest[text.len()..];
            suffixes.add(longest);
        }
        rest.is_empty().then_some(suffixes)
    }

    fn add(&mut self, suffix: Suffix) {
        match suffix {
            Suffix::Absent => {}
            Suffix::Result(scalar) => self.result = Some(scalar),
            Suffix::Width(width) => self.width = Some(width),
            Suffix::Saturate => self.saturate = true,
            Suffix::Round(rounding) => self.rounding = Some(rounding),
            Suffix::Explicit => self.explicit = true,
            Suffix::Fold(fold) => self.fold = Some(fold),
        }
    }
}

/// What one part of a name says.
#[derive(Clone, Copy)]
enum Suffix {
    Absent,
    Result(ScalarType),
    Width(u8),
    Saturate,
    Round(Rounding),
    Explicit,
    Fold(Fold),
}

/// Every way to spell one part of a pattern.
#[rustfmt::skip]
fn spellings(part: &str) -> &'static [(&'static str, Suffix)] {
    use {Rounding::*, ScalarType::*, Suffix::{Absent, Explicit, Result, Round, Saturate, Width}};
    match part {
        "R" => &[
            ("char", Result(Char)), ("uchar", Result(Uchar)), ("short", Result(Short)),
            ("ushort", Result(Ushort)), ("int", Result(Int)), ("uint", Result(Uint)),
            ("long", Result(Long)), ("ulong", Result(Ulong)), ("half", Result(Half)),
            ("float", Result(Float)), ("double", Result(Double)),
        ],
        "C" => &[
            ("f", Result(Float)), ("h", Result(Half)), ("i", Result(Int)), ("ui", Result(Uint)),
        ],
        "N" => &[
            ("", Width(1)), ("2", Width(2)), ("3", Width(3)),
            ("4", Width(4)), ("8", Width(8)), ("16", Width(16)),
        ],
        "_rounding" => &[
            ("", Absent), ("_rte", Round(ToNearestEven)), ("_rtz", Round(TowardsZero)),
            ("_rtp", Round(Upwards)), ("_rtn", Round(Downwards)),
        ],
        "_sat" => &[("", Absent), ("_sat", Saturate)],
        "_explicit" => &[("", Absent), ("_explicit", Explicit)],
        "_basic" => &[
            ("_add", Suffix::Fold(Fold::Add)), ("_min", Suffix::Fold(Fold::Min)),
            ("_max", Suffix::Fold(Fold::Max)),
        ],
        "_limit" => &[("_min", Suffix::Fold(Fold::Min)), ("_max", Suffix::Fold(Fold::Max))],
        "_mul" => &[("_mul", Suffix::Fold(Fold::Mul))],
        "_bitwise" => &[
            ("_and", Suffix::Fold(Fold::And)), ("_or", Suffix::Fold(Fold::Or)),
            ("_xor", Suffix::Fold(Fold::Xor)),
        ],
        _ => panic!("'{{{part}}}' is not a part of a name"),
    }
}

/// Every name that matches a pattern.
pub(crate) fn expand_pattern(pattern: &str) -> Vec<String> {
    let (stem, parts) = split_pattern(pattern);
    parts.fold(vec![stem.to_owned()], |prefixes, part| {
        let extend =
            |prefix| spellings(part).iter().map(move |(text, _)| format!("{prefix}{text}"));
        prefixes.iter().flat_map(extend).collect()
    })
}

/// The fixed start of a pattern, and the parts in braces that follow it.
fn split_pattern(pattern: &str) -> (&str, impl Iterator<Item = &str>) {
    let mut pieces = pattern.split(['{', '}']).filter(|piece| !piece.is_empty());
    (pieces.next().expect("a pattern has a stem"), pieces)
}
