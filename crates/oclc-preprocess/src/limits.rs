//! Where the preprocessor stops with an error, so that no input exhausts time or memory.

/// Files open within each other.
pub const INCLUDE_DEPTH: usize = 200;

/// Times that a file is entered, in all.
pub const INCLUSIONS: usize = 100_000;

/// Macro calls within macro arguments, and operators within each other in an `#if`.
pub const NESTING: usize = 1024;

/// Tokens read from files or copied by macros, plus the bytes that `#` and `##` produce.
pub const TOKENS: usize = 32_000_000;
