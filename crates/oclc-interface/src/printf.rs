//! What `printf` leaves in its buffer for the host to format.
//!
//! The buffer is an array of 32-bit words:
//!
//! | Word | Holds |
//! | --- | --- |
//! | 0 | The words that calls have reserved. The host sets it to zero; it may pass the capacity |
//! | 1 | The capacity for records, in words, set by the host |
//! | 2... | Records |
//!
//! A record is one plus the index of its [`PrintfFormat`], then its arguments. A call whose record
//! does not fit writes only a zero, if there is room for that, and the host stops reading there.

use serde::{Deserialize, Serialize};

use crate::NumericType;

pub const PRINTF_HEADER_WORDS: u32 = 2;

/// One call of `printf` in the source.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PrintfFormat {
    /// The bytes of the format string, without its terminator.
    #[serde(with = "hex")]
    pub format: Vec<u8>,
    pub arguments: Vec<PrintfArgument>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PrintfArgument {
    /// The bits of each lane: two words for a 64-bit type, the low one first, and else one word,
    /// zero-extended. A pointer is a `ulong`, and a float is not promoted.
    Number(NumericType),
    /// The length in bytes, then the bytes, padded to a whole word.
    String,
}
