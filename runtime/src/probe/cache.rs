//! Keeps the probes' answers on disk. A cache that cannot be read or written only costs time.

use std::hash::BuildHasher;
use std::io;
use std::path::{Path, PathBuf};

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::Behaviour;
use crate::DeviceInfo;
use crate::log::log;

/// Raised whenever the probes change.
const VERSION: u32 = 4;

#[derive(Serialize, Deserialize)]
struct Entry {
    identity: String,
    behaviour: Behaviour,
}

pub(super) struct Cache {
    path: Option<PathBuf>,
    identity: String,
}

impl Cache {
    pub fn for_device(info: &DeviceInfo) -> Cache {
        let DeviceInfo { name, vendor_id, device_id, driver, driver_version, .. } = info;
        let identity = format!(
            "{VERSION} {name} {vendor_id:x}:{device_id:x} {driver} {driver_version:x} {:032x}",
            u128::from_be_bytes(info.driver_uuid)
        );
        let chosen = std::env::var_os("OCLC_CACHE_DIR").filter(|folder| !folder.is_empty());
        let folder = chosen.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("oclc")));
        let file = format!("device-{:016x}.json", FxBuildHasher.hash_one(&identity));
        Cache { path: folder.map(|folder| folder.join(file)), identity }
    }

    pub fn read(&self) -> Option<Behaviour> {
        let entry: Entry =
            serde_json::from_slice(&std::fs::read(self.path.as_ref()?).ok()?).ok()?;
        (entry.identity == self.identity).then_some(entry.behaviour)
    }

    pub fn write(self, behaviour: &Behaviour) {
        let Some(path) = self.path else { return };
        let entry = Entry { identity: self.identity, behaviour: behaviour.clone() };
        if let Err(error) = write_atomically(&path, &entry) {
            log!("cannot write {}: {error}", path.display());
        }
    }
}

fn write_atomically(path: &Path, entry: &Entry) -> io::Result<()> {
    let folder = path.parent().expect("the path is a file in the cache folder");
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    serde_json::to_writer(&mut file, entry)?;
    file.persist(path)?;
    Ok(())
}
