//! The universal limits of SPIR-V (section 2.17) that a program can exceed.

use spirv::Word;

/// Below the 4,194,303 that every consumer must accept, with room for the reflection.
pub const MAX_IDS: Word = 4_100_000;
pub const MAX_STRING_BYTES: usize = 65_535;
pub const MAX_PARAMETERS: usize = 255;
pub const MAX_MEMBERS: usize = 16_383;
/// An instruction has at most 65,535 words, and a phi takes two for each branch.
pub const MAX_BRANCHES: usize = 32_766;
/// The instruction of an entry point must hold these and its name.
pub const MAX_VARIABLES: usize = 49_000;

/// As much of a name as SPIR-V can hold.
pub fn shortened(name: &str) -> &str {
    let fits = |&end: &usize| name.is_char_boundary(end);
    &name[..(0..=name.len().min(MAX_STRING_BYTES)).rfind(fits).unwrap_or(0)]
}
