//! The table and the library as the build script indexed them: text, sorted by name.

/// One name of one row of `signatures.txt`.
pub(crate) struct Row {
    pub name: &'static str,
    /// The `for` line above the row.
    pub group: &'static str,
    pub result: &'static str,
    pub params: &'static str,
    pub implementation: &'static str,
}

/// One top-level item of the library.
#[derive(Debug)]
pub(crate) struct Item {
    pub name: &'static str,
    pub kind: ItemKind,
    /// The list of its `#pragma for`. Empty unless the item is a template.
    pub types: &'static str,
    pub is_noinline: bool,
    /// The declaration without its attribute, or the body of a macro.
    pub text: &'static str,
}

/// What a name in the library stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    Function,
    /// A variable in the constant address space.
    Table,
    Typedef,
    Macro,
}

include!(concat!(env!("OUT_DIR"), "/index.rs"));

/// The positions of the entries with this name.
pub(crate) fn range_named<T>(
    sorted: &[T],
    name: &str,
    name_of: impl Fn(&T) -> &str,
) -> std::ops::Range<usize> {
    let start = sorted.partition_point(|entry| name_of(entry) < name);
    let count = sorted[start..].iter().take_while(|entry| name_of(entry) == name).count();
    start..start + count
}
