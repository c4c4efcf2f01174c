//! A bounded cache of small files. One that cannot be read or written only costs time.
//!
//! A file is named by the hash of all that its contents depend on. It appears whole, by a rename,
//! and starts with a checksum, so other processes, kills and damage can only cause a miss.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::SystemTime;

use sha2::{Digest, Sha256};

use crate::DeviceInfo;
use crate::background::CHORES;
use crate::log::log;

const MAX_BYTES: u64 = 256 << 20;
/// A file takes at least one block of the disk.
const BLOCK_BYTES: u64 = 4096;
/// Only such files are ever removed. Those that a kill left unfinished have it too.
const SUFFIX: &str = ".oclc-cache";

static FOLDER: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    let chosen = std::env::var_os("OCLC_CACHE_DIR").filter(|folder| !folder.is_empty());
    chosen.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("oclc")))
});

/// The place of one value in the cache.
#[derive(Clone)]
pub(crate) struct Entry {
    key: [u8; 32],
}

impl Entry {
    /// The value of this `kind` that follows from `inputs` on a device with its present driver.
    pub fn new(kind: &str, info: &DeviceInfo, inputs: &[&[u8]]) -> Entry {
        let DeviceInfo { name, vendor_id, device_id, driver, driver_version, driver_uuid, .. } =
            info;
        let version = env!("CARGO_PKG_VERSION");
        let context =
            format!("{version} {kind} {name} {vendor_id} {device_id} {driver} {driver_version}");
        let mut hash = Sha256::new();
        for input in [context.as_bytes(), driver_uuid].iter().chain(inputs) {
            hash.update(input.len().to_le_bytes());
            hash.update(input);
        }
        Entry { key: hash.finalize().into() }
    }

    pub fn read(&self) -> Option<Vec<u8>> {
        self.read_from(FOLDER.as_ref()?)
    }

    pub fn write(&self, value: &[u8]) {
        let Some(folder) = &*FOLDER else { return };
        match self.write_to(folder, value) {
            Ok(()) if is_time_to_trim(self.key, value) => {
                CHORES.run_soon(Box::new(|| trim(folder, MAX_BYTES)))
            }
            Ok(()) => {}
            Err(error) => log!("cannot write to the cache in {}: {error}", folder.display()),
        }
    }

    fn path(&self, folder: &Path) -> PathBuf {
        folder.join(hex::encode(self.key) + SUFFIX)
    }

    fn checksum(&self, value: &[u8]) -> [u8; 32] {
        Sha256::new_with_prefix(self.key).chain_update(value).finalize().into()
    }

    fn read_from(&self, folder: &Path) -> Option<Vec<u8>> {
        let mut file = File::open(self.path(folder)).ok()?;
        let (mut checksum, mut value) = ([0; 32], Vec::new());
        file.read_exact(&mut checksum).and_then(|()| file.read_to_end(&mut value)).ok()?;
        // The time decides what is removed first. A read-only cache has nothing removed.
        let _ = file.set_modified(SystemTime::now());
        (checksum == self.checksum(&value)).then_some(value)
    }

    fn write_to(&self, folder: &Path, value: &[u8]) -> io::Result<()> {
        fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new().suffix(SUFFIX).tempfile_in(folder)?;
        file.write_all(&[&self.checksum(value), value].concat())?;
        file.persist(self.path(folder))?;
        Ok(())
    }
}

/// True about once for each 64th of the limit that is written. The key serves as the dice, so that
/// this holds over many short processes too.
fn is_time_to_trim(key: [u8; 32], value: &[u8]) -> bool {
    let dice: u64 = bytemuck::pod_read_unaligned(&key[..8]);
    dice % (MAX_BYTES / 64) < (value.len() as u64).next_multiple_of(BLOCK_BYTES)
}

/// Removes the files that were used longest ago, until the rest fit.
fn trim(folder: &Path, max_bytes: u64) {
    let describe = |entry: fs::DirEntry| {
        entry.file_name().to_str()?.strip_suffix(SUFFIX)?;
        let metadata = entry.metadata().ok()?;
        Some((metadata.modified().ok()?, metadata.len(), entry.path()))
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut files: Vec<_> = entries.filter_map(describe).collect();
    files.sort();
    let mut total_bytes = 0;
    for (_, size_bytes, path) in files.into_iter().rev() {
        total_bytes += size_bytes.max(1).next_multiple_of(BLOCK_BYTES);
        if total_bytes > max_bytes {
            // Another process may have been quicker.
            let _ = fs::remove_file(path);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_or_misplaced_file_is_a_miss() {
        let folder = tempfile::tempdir().unwrap();
        let (folder, entry, other) =
            (folder.path(), Entry { key: [1; 32] }, Entry { key: [2; 32] });
        entry.write_to(folder, b"value").unwrap();
        assert_eq!(entry.read_from(folder).unwrap(), b"value");

        let whole = fs::read(entry.path(folder)).unwrap();
        fs::write(other.path(folder), &whole).unwrap();
        assert_eq!(other.read_from(folder), None);
        for index in 0..whole.len() {
            let mut changed = whole.clone();
            changed[index] ^= 1;
            for damaged in [&whole[..index], &changed] {
                fs::write(entry.path(folder), damaged).unwrap();
                assert_eq!(entry.read_from(folder), None);
            }
        }
    }

    #[test]
    fn trimming_keeps_what_was_used_last_and_what_is_not_ours() {
        let folder = tempfile::tempdir().unwrap();
        let (folder, entries) = (folder.path(), [0, 1, 2].map(|byte| Entry { key: [byte; 32] }));
        fs::write(folder.join("notes.txt"), [0; 10_000]).unwrap();
        for entry in &entries {
            entry.write_to(folder, b"value").unwrap();
            File::open(entry.path(folder)).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        }
        entries[1].read_from(folder).unwrap();
        trim(folder, BLOCK_BYTES);
        assert_eq!(entries.map(|entry| entry.path(folder).exists()), [false, true, false]);
        assert!(folder.join("notes.txt").exists());
    }
}
