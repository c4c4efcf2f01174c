//! Turns the rows of `signatures.txt` into overloads.

use oclc_interface::ScalarType;
use smallvec::SmallVec;
use strum::IntoEnumIterator;

use crate::index::{MISSING, PATTERN_ROWS, ROWS, Row, range_named};
use crate::name::expand_pattern;
use crate::types::{VECTOR_WIDTHS, Variables, list_has};
use crate::{Implementation, Suffixes, Type};

/// One signature of a builtin.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Overload {
    pub result: Type,
    pub params: SmallVec<[Type; 3]>,
    /// The result is true or false: 1 or 0 for a scalar, and -1 or 0 in a vector.
    pub is_test: bool,
    /// The row's `T`.
    pub element: ScalarType,
    /// The row's `N`.
    pub width: u8,
    pub suffixes: Suffixes,
    pub implementation: Implementation,
    /// The extension that it belongs to.
    pub needs: Option<&'static str>,
}

/// Whether `name` is a builtin function. `version` is a value of `__OPENCL_C_VERSION__`.
pub fn is_builtin(name: &str, version: u32) -> bool {
    rows_named(name, version).next().is_some() || math_alias(name).is_some()
}

/// The overloads of `name` whose `T` passes the filter. No two have the same parameters.
pub fn overloads(name: &str, version: u32, wanted: impl Fn(ScalarType) -> bool) -> Vec<Overload> {
    if let Some((function, element)) = math_alias(name) {
        let mut all = overloads_of(function, version, wanted);
        all.retain(|overload| {
            overload.width == 1 && (overload.is_test || overload.element == element)
        });
        return all;
    }
    overloads_of(name, version, wanted)
}

/// The function and the type that a name such as `__builtin_sqrtf` stands for.
fn math_alias(name: &str) -> Option<(&str, ScalarType)> {
    let in_c = name.strip_prefix("__builtin_")?;
    let readings =
        [(in_c, ScalarType::Double), (in_c.strip_suffix('f').unwrap_or(""), ScalarType::Float)];
    let is_math = |name| rows_named(name, 0).any(|(_, group, _)| group.types == "floats");
    readings.into_iter().find(|(name, _)| is_math(name))
}

fn overloads_of(name: &str, version: u32, wanted: impl Fn(ScalarType) -> bool) -> Vec<Overload> {
    let mut all: Vec<Overload> = Vec::new();
    for (row, group, suffixes) in rows_named(name, version) {
        let implementation = Implementation::parse(row.implementation, row.name);
        let elements = ScalarType::iter().filter(|&scalar| list_has(group.types, scalar));
        let param_lists = param_lists(row.params, suffixes);
        for element in elements.filter(|&scalar| wanted(scalar)) {
            for &width in group.widths.iter().filter(|&&w| suffixes.width.is_none_or(|n| n == w)) {
                let variables = Variables { element, width, result: suffixes.result };
                let result = Type::parse(row.result, variables);
                for list in &param_lists {
                    let params = list.iter().map(|text| Type::parse(text, variables)).collect();
                    // For scalars, `max(TN, T)` repeats `max(TN, TN)`.
                    if width > 1 || all.iter().all(|other| other.params != params) {
                        all.push(Overload {
                            result,
                            params,
                            is_test: row.result == "TEST",
                            element,
                            width,
                            suffixes,
                            implementation,
                            needs: group.needs,
                        });
                    }
                }
            }
        }
    }
    all
}

/// The name of every builtin function of a version, in order.
pub fn names(version: u32) -> Vec<String> {
    let rows = ROWS.iter().chain(PATTERN_ROWS);
    let mut names: Vec<String> = rows.flat_map(|row| expand_pattern(row.name)).collect();
    names.sort();
    names.dedup();
    names.retain(|name| is_builtin(name, version));
    names
}

/// For a function of OpenCL C that oclc does not have, its family, such as "pipes".
pub fn missing_family(name: &str) -> Option<&'static str> {
    let matches = |pattern: &str| match pattern.strip_suffix('*') {
        Some(prefix) => name.starts_with(prefix),
        None => name == pattern,
    };
    MISSING.iter().find(|(pattern, _)| matches(pattern)).map(|&(_, family)| family)
}

fn rows_named(name: &str, version: u32) -> impl Iterator<Item = (&'static Row, Group, Suffixes)> {
    let exact = ROWS[range_named(ROWS, name, |row| row.name)].iter();
    let exact = exact.map(|row| (row, Suffixes::default()));
    // Comparing a few bytes rules out nearly every pattern.
    let starts_alike = |row: &&Row| row.name.as_bytes().get(..3) == name.as_bytes().get(..3);
    let patterns = PATTERN_ROWS
        .iter()
        .filter(starts_alike)
        .filter_map(|row| Some((row, Suffixes::of(name, row.name)?)));
    exact.chain(patterns).filter_map(move |(row, suffixes)| {
        let group = Group::parse(row.group);
        let has_width = suffixes.width.is_none_or(|width| group.widths.contains(&width));
        // Floating-point numbers do not saturate.
        let is_float = suffixes.result.is_some_and(|result| list_has("floats", result));
        let exists = version >= group.since && has_width && !(suffixes.saturate && is_float);
        exists.then_some((row, group, suffixes))
    })
}

/// A row's parameters. The `_explicit` form of an atomic function has two lists.
fn param_lists(text: &str, suffixes: Suffixes) -> Vec<Vec<&str>> {
    let mut list: Vec<&str> = text.split(", ").filter(|param| !param.is_empty()).collect();
    let order_count = match list.last() {
        Some(&"ORDER") => 1,
        Some(&"ORDERS") => 2,
        _ => return vec![list],
    };
    list.pop();
    if !suffixes.explicit {
        return vec![list];
    }
    list.extend(std::iter::repeat_n("memory_order", order_count));
    let with_scope = [&list[..], &["memory_scope"]].concat();
    vec![list, with_scope]
}

/// A `for` line.
struct Group {
    types: &'static str,
    widths: SmallVec<[u8; 8]>,
    since: u32,
    needs: Option<&'static str>,
}

impl Group {
    fn parse(line: &'static str) -> Group {
        let mut clauses = line.split("; ");
        let types = clauses.next().expect("splitting gives at least one piece");
        let mut group = Group { types, widths: SmallVec::from_slice(&[1]), since: 0, needs: None };
        for clause in clauses {
            match clause.split_once(' ') {
                Some(("widths", "all")) => group.widths.extend(VECTOR_WIDTHS),
                Some(("widths", "vectors")) => group.widths = SmallVec::from_slice(&VECTOR_WIDTHS),
                Some(("widths", list)) => {
                    let widths = list.split(' ').map(|width| width.parse().expect("a width"));
                    group.widths = widths.collect();
                }
                Some(("since", version)) => group.since = version.parse().expect("a version"),
                Some(("needs", extension)) => group.needs = Some(extension),
                _ => panic!("'{clause}' is not a clause of a 'for' line"),
            }
        }
        group
    }
}
