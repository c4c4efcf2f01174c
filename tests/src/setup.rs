//! Finds the files that the tests read, and the checkers that they use.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

/// A tool that every test uses, unless `OCLC_TEST_WITHOUT` names it.
#[derive(Clone, Copy)]
pub enum Checker {
    ValidationLayer,
    SpirvVal,
}

impl Checker {
    pub fn is_enabled(self) -> bool {
        let name = match self {
            Checker::ValidationLayer => "layer",
            Checker::SpirvVal => "spirv-val",
        };
        !env::var("OCLC_TEST_WITHOUT").is_ok_and(|list| list.split(',').any(|item| item == name))
    }
}

/// `tests/cases`. Cargo starts tests in `tests`, and a copied binary starts in the repository root.
pub fn cases_folder() -> Result<&'static Path> {
    let folder = ["cases", "tests/cases"].into_iter().map(Path::new).find(|path| path.is_dir());
    folder.context("tests/cases is not here; start the tests in the repository root")
}

/// The folder that `OCLC_TEST_PIGLIT` names, or else that of Debian's package.
pub fn piglit_folder() -> Result<PathBuf> {
    if let Some(folder) = env::var_os("OCLC_TEST_PIGLIT") {
        return Ok(folder.into());
    }
    let mut candidates = fs::read_dir("/usr/lib")?.flatten().map(|it| it.path().join("piglit"));
    let folder = candidates.find(|folder| folder.join("tests/cl").is_dir());
    folder.context("piglit is not installed (Debian and Ubuntu: sudo apt install piglit)")
}

/// The programs at or below `path`, in a fixed order. Finding none is an error.
pub fn programs(path: &Path) -> Result<Vec<PathBuf>> {
    let mut programs = Vec::new();
    for entry in WalkDir::new(path).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|it| it == "cl" || it == "program_test") {
            programs.push(path);
        }
    }
    ensure!(!programs.is_empty(), "{} has no programs", path.display());
    Ok(programs)
}
