//! `oclc exec`: runs an OpenCL program with oclc as its platform.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, io};

use crate::failure::{Failure, Format};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The OpenCL driver [default: the one that was built or installed with this command]
    #[arg(long, value_name = "LIBRARY", env = "OCLC_ICD")]
    icd: Option<PathBuf>,
    /// The program and its arguments
    #[arg(required = true, last = true, value_name = "PROGRAM")]
    command: Vec<OsString>,
}

impl Args {
    /// Replaces this process, so that signals and the exit status are the program's own.
    pub fn run(&self) -> ExitCode {
        let library = match self.library() {
            Ok(library) => library,
            Err(failure) => return Format::Auto.conclude(Err(failure)),
        };
        // ocl-icd takes a library in the first variable. The Khronos loader finds no folder there,
        // and takes the second. Either way oclc is the only platform.
        let error = exec(
            Command::new(&self.command[0])
                .args(&self.command[1..])
                .env("OCL_ICD_VENDORS", &library)
                .env("OCL_ICD_FILENAMES", &library),
        );
        let message = format!("cannot run '{}': {error}", self.command[0].display());
        Format::Auto.conclude(Err(Failure::Request(message)));
        // These are the statuses of a shell.
        ExitCode::from(if error.kind() == io::ErrorKind::NotFound { 127 } else { 126 })
    }

    /// The path is absolute, since the program may change its folder.
    fn library(&self) -> Result<PathBuf, Failure> {
        if let Some(path) = &self.icd {
            return path.canonicalize().map_err(|error| Failure::Read(path.clone(), error));
        }
        let executable = env::current_exe().map_err(|error| Failure::Read("oclc".into(), error))?;
        let home = executable.parent().unwrap_or(Path::new("/"));
        let name = format!("{DLL_PREFIX}oclc_icd{DLL_SUFFIX}");
        let folders = [".", "../lib", "../lib/oclc", &format!("../lib/{ARCH}-linux-gnu")];
        let found =
            folders.iter().find_map(|folder| home.join(folder).join(&name).canonicalize().ok());
        found.ok_or_else(|| {
            Failure::Request(format!(
                "{name} is neither in '{}' nor in the lib folder beside it. `cargo install` does not \
                 install libraries: run `cargo build --release` in oclc's source, then copy \
                 target/release/{name} there or name it with --icd",
                home.display()
            ))
        })
    }
}

#[cfg(unix)]
fn exec(command: &mut Command) -> io::Error {
    std::os::unix::process::CommandExt::exec(command)
}

/// A process cannot be replaced here, so this one ends as the program does.
#[cfg(not(unix))]
fn exec(command: &mut Command) -> io::Error {
    match command.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    }
}
