//! Names with variable parts, such as `convert_uchar4_sat_rte`.

use oclc_interface::ScalarType;
use strum::{Display, EnumIter, IntoEnumIterator};

use crate::types::VECTOR_WIDTHS;

/// A rounding mode. The library sees the discriminant as `ROUNDING`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter)]
pub enum Rounding {
    #[strum(serialize = "_rte")]
    ToNearestEven,
    #[strum(serialize = "_rtz")]
    TowardsZero,
    #[strum(serialize = "_rtp")]
    Upwards,
    #[strum(serialize = "_rtn")]
    Downwards,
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
}

impl Suffixes {
    /// Matches a name against a pattern of the table, such as `vstore_half{N}{_rounding}`.
    pub(crate) fn of(name: &str, pattern: &str) -> Option<Suffixes> {
        let (stem, parts) = split_pattern(pattern);
        let mut rest = name.strip_prefix(stem)?;
        let mut suffixes = Suffixes::default();
        for part in parts {
            let spellings = suffixes.spellings(part).into_iter();
            let matching = spellings.filter(|(text, _)| rest.starts_with(text));
            let (text, longest) = matching.max_by_key(|(text, _)| text.len())?;
            (rest, suffixes) = (&rest[text.len()..], longest);
        }
        rest.is_empty().then_some(suffixes)
    }

    /// Every way to spell one part of a pattern, with what the name then says.
    fn spellings(self, part: &str) -> Vec<(String, Suffixes)> {
        let absent = (String::new(), self);
        match part {
            "R" => ScalarType::iter()
                .map(|scalar| (scalar.to_string(), Suffixes { result: Some(scalar), ..self }))
                .collect(),
            "N" => (VECTOR_WIDTHS.into_iter().map(|width| (width.to_string(), width)))
                .chain([(String::new(), 1)])
                .map(|(text, width)| (text, Suffixes { width: Some(width), ..self }))
                .collect(),
            "_rounding" => Rounding::iter()
                .map(|mode| (mode.to_string(), Suffixes { rounding: Some(mode), ..self }))
                .chain([absent])
                .collect(),
            "_sat" => vec![absent, (part.into(), Suffixes { saturate: true, ..self })],
            "_explicit" => vec![absent, (part.into(), Suffixes { explicit: true, ..self })],
            _ => panic!("'{{{part}}}' is not a part of a name"),
        }
    }
}

/// Every name that matches a pattern.
pub(crate) fn expand_pattern(pattern: &str) -> Vec<String> {
    let (stem, parts) = split_pattern(pattern);
    parts.fold(vec![stem.to_owned()], |prefixes, part| {
        let spellings = Suffixes::default().spellings(part);
        let extend = |prefix| spellings.iter().map(move |(text, _)| format!("{prefix}{text}"));
        prefixes.iter().flat_map(extend).collect()
    })
}

/// The fixed start of a pattern, and the parts in braces that follow it.
fn split_pattern(pattern: &str) -> (&str, impl Iterator<Item = &str>) {
    let mut pieces = pattern.split(['{', '}']).filter(|piece| !piece.is_empty());
    (pieces.next().expect("a pattern has a stem"), pieces)
}
