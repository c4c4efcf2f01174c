//! Stores reflection in a SPIR-V module and finds it again.
//!
//! The JSON text is cut into `OpString` instructions, which every driver accepts and ignores.

use serde::Deserialize;

use crate::{REFLECTION_VERSION, Reflection};

/// Starts each `OpString` that holds a piece of the JSON.
const PREFIX: &str = "oclc.reflection:";
/// SPIR-V limits a string literal to 65,535 characters.
const PIECE_BYTES: usize = 60_000;

const SPIRV_MAGIC: u32 = 0x0723_0203;
const HEADER_WORDS: usize = 5;
const OP_STRING: u32 = 7;

#[derive(Debug, thiserror::Error)]
pub enum ReflectionError {
    #[error("not a SPIR-V module")]
    NotSpirv,
    #[error("the SPIR-V module is cut short or damaged")]
    Damaged,
    #[error("the SPIR-V module has no oclc reflection: oclc did not write it, or it was stripped")]
    Missing,
    #[error("the module has reflection version {0}, which needs a newer oclc")]
    NewerVersion(u32),
    #[error("the module's reflection is damaged: {0}")]
    Json(#[from] serde_json::Error),
}

impl Reflection {
    /// The operands of the `OpString` instructions that embed this reflection, in order.
    pub fn to_strings(&self) -> Vec<String> {
        let json = serde_json::to_string(self).expect("reflection has only string keys");
        let mut rest = json.as_str();
        let mut pieces = Vec::new();
        while !rest.is_empty() {
            let (piece, tail) = rest.split_at(rest.floor_char_boundary(PIECE_BYTES));
            pieces.push(format!("{PREFIX}{piece}"));
            rest = tail;
        }
        pieces
    }

    /// Reads the reflection that is embedded in a module.
    pub fn from_spirv(words: &[u32]) -> Result<Reflection, ReflectionError> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }

        let json = embedded_json(words)?;
        let Versioned { version } = serde_json::from_slice(&json)?;
        if version > REFLECTION_VERSION {
            return Err(ReflectionError::NewerVersion(version));
        }
        Ok(serde_json::from_slice(&json)?)
    }
}

fn embedded_json(words: &[u32]) -> Result<Vec<u8>, ReflectionError> {
    if words.len() < HEADER_WORDS || words[0] != SPIRV_MAGIC {
        return Err(ReflectionError::NotSpirv);
    }
    let mut json = Vec::new();
    let mut rest = &words[HEADER_WORDS..];
    while let Some(first) = rest.first() {
        let (word_count, opcode) = (first >> 16, first & 0xffff);
        let split = rest.split_at_checked(word_count as usize);
        let Some((instruction @ [_, ..], tail)) = split else {
            return Err(ReflectionError::Damaged);
        };
        if opcode == OP_STRING {
            let bytes = instruction.iter().skip(2).flat_map(|w| w.to_le_bytes());
            let text: Vec<u8> = bytes.take_while(|&byte| byte != 0).collect();
            json.extend(text.strip_prefix(PREFIX.as_bytes()).unwrap_or_default());
        }
        rest = tail;
    }
    if json.is_empty() {
        return Err(ReflectionError::Missing);
    }
    Ok(json)
}
