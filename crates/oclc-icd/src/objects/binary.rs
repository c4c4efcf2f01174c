//! Program binaries. Users store them, so this is a file format.
//!
//! | Bytes | Hold |
//! | --- | --- |
//! | 8 | `oclcprog` |
//! | 4 | The version of the format, little-endian |
//! | 32 | The SHA-256 of the rest |
//! | The rest | JSON: the kind, and each unit's options and preprocessed source |
//!
//! A binary holds no code for a device, so it can be linked, built for any device, and specialised
//! at launch. A new field needs a default, and any other change a new version beside the old one.

use oclc_runtime::compiler::{OptionsError, Unit};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

const MAGIC: &[u8; 8] = b"oclcprog";
const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BinaryKind {
    Object,
    Library,
    Executable,
}

#[derive(Clone)]
pub struct Binary {
    pub kind: BinaryKind,
    pub units: Vec<Unit>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    kind: BinaryKind,
    units: Vec<StoredUnit>,
}

#[derive(Serialize, Deserialize)]
struct StoredUnit {
    options: String,
    source: String,
}

#[derive(Debug, thiserror::Error)]
pub enum BinaryError {
    #[error("the binary was not made by oclc")]
    Foreign,
    #[error("the binary has format version {0}, and this release reads only version {VERSION}")]
    Version(u32),
    #[error("the binary is damaged or cut short")]
    Damaged,
    #[error("the binary has options that this release does not know: {0}")]
    Options(#[from] OptionsError),
}

impl Binary {
    pub fn encode(self) -> Vec<u8> {
        let store =
            |unit: Unit| StoredUnit { options: unit.options.to_string(), source: unit.text };
        let stored = Stored { kind: self.kind, units: self.units.into_iter().map(store).collect() };
        let json = serde_json::to_vec(&stored).expect("strings and enums can be serialised");
        [MAGIC, &VERSION.to_le_bytes()[..], &Sha256::digest(&json), &json].concat()
    }

    pub fn decode(bytes: &[u8]) -> Result<Binary, BinaryError> {
        let rest = bytes.strip_prefix(MAGIC).ok_or(BinaryError::Foreign)?;
        let (version, rest) = rest.split_first_chunk().ok_or(BinaryError::Damaged)?;
        let version = u32::from_le_bytes(*version);
        if version != VERSION {
            return Err(BinaryError::Version(version));
        }
        let (digest, json) = rest.split_first_chunk::<32>().ok_or(BinaryError::Damaged)?;
        if Sha256::digest(json)[..] != digest[..] {
            return Err(BinaryError::Damaged);
        }
        let stored: Stored = serde_json::from_slice(json).or(Err(BinaryError::Damaged))?;
        let load =
            |unit: StoredUnit| Ok(Unit { options: unit.options.parse()?, text: unit.source });
        let units = stored.units.into_iter().map(load).collect::<Result<_, BinaryError>>()?;
        Ok(Binary { kind: stored.kind, units })
    }
}
