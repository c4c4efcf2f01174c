//! Keeps the compiler's modules on disk, so that a program's next run only reads them.

use std::hash::{Hash, Hasher};
use std::sync::LazyLock;

use findshlibs::{Avma, IterationControl, Segment, SharedLibrary, TargetSharedLibrary};
use oclc_interface::{LaunchFacts, Reflection, Target};
use oclc_spirv::Output;
use sha2::{Digest, Sha256};

use crate::disk_cache::Entry;
use crate::log::log;
use crate::{Kernel, Result};

/// Stands for a program and for the build of the compiler.
pub(crate) type Fingerprint = [u8; 32];

/// The linker's id of the file that this code is in. A version number would miss a patched build.
static BUILD_ID: LazyLock<Option<Vec<u8>>> = LazyLock::new(|| {
    let mut id = None;
    TargetSharedLibrary::each(|library| {
        let here = Avma(generate as *const () as usize);
        if !library.segments().any(|segment| segment.contains_avma(library, here)) {
            return IterationControl::Continue;
        }
        id = library.id().map(|id| id.as_bytes().to_vec());
        IterationControl::Break
    });
    id
});

pub(super) fn generate(
    kernel: &Kernel,
    compiled: &oclc_compiler::Program,
    target: &Target,
    facts: &LaunchFacts,
) -> Result<Output> {
    let program = kernel.program().0.fingerprint.get_or_init(|| {
        // Hashing follows the nesting of the source.
        let identity = (BUILD_ID.as_ref()?, compiled.identity()?);
        Some(oclc_spirv::with_stack(|| digest(identity)))
    });
    // The tables of checks are no part of a module.
    let entry = program.filter(|_| facts.checks.is_none()).map(|program| {
        let request = digest((kernel.index(), target, facts));
        Entry::new("module", kernel.device().info(), &[&program, &request])
    });
    if let Some(output) = entry.as_ref().and_then(read) {
        log!("{}: the module is on disk", kernel.name());
        return Ok(output);
    }
    let output = compiled.generate(target, Some(kernel.index()), facts)?;
    if let Some(entry) = entry {
        entry.write(bytemuck::cast_slice(&output.words));
    }
    Ok(output)
}

fn read(entry: &Entry) -> Option<Output> {
    let words: Vec<u32> = bytemuck::pod_collect_to_vec(&entry.read()?);
    Some(Output { reflection: Reflection::from_spirv(&words).ok()?, words })
}

fn digest(value: impl Hash) -> Fingerprint {
    struct Strong(Sha256);

    impl Hasher for Strong {
        fn write(&mut self, bytes: &[u8]) {
            self.0.update(bytes);
        }

        fn finish(&self) -> u64 {
            unreachable!("hashing a value only writes")
        }
    }

    let mut hasher = Strong(Sha256::new());
    value.hash(&mut hasher);
    hasher.0.finalize().into()
}
