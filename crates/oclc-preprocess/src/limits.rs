//! Where the preprocessor stops with an error, so that no input exhausts time or memory.

/// The size of one file.
pub const FILE_BYTES: usize = 64 << 20;

/// The file name that `#line` gives.
pub const FILE_NAME_BYTES: usize = 4_096;

/// Files open within each other.
pub const INCLUDE_DEPTH: usize = 200;

/// Times that a file is entered, in all.
pub const INCLUSIONS: usize = 100_000;

/// Macro calls within macro arguments, and operators within each other in an `#if`.
pub const NESTING: usize = 1024;

/// Lines and tokens read from files, tokens copied by macros, and the bytes that `#` and `##`
/// produce. A long token counts as several.
pub const STEPS: usize = 32_000_000;

/// The tokens of one line, and of the whole program after preprocessing.
pub const TOKENS: usize = 8_000_000;
