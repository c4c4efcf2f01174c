//! Writes files so that a failure leaves the old ones as they were.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::failure::Failure;

/// Whether a path is `-`, which means standard input or output.
pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

/// A reader that stops early, as `head` does, is no error.
pub fn write_stdout(bytes: &[u8]) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Write("<stdout>".into(), error))
        }
        _ => Ok(()),
    }
}

/// Refuses to write over a source file, or to write two things to one place.
pub fn check_destinations<'a>(
    files: &[(PathBuf, Vec<u8>)],
    inputs: impl Iterator<Item = &'a Path>,
) -> Result<(), Failure> {
    let identity = |path: &Path| {
        fs::canonicalize(path).or_else(|_| std::path::absolute(path)).unwrap_or_default()
    };
    let mut taken: Vec<_> = inputs.map(identity).collect();
    let input_count = taken.len();
    for (path, _) in files {
        let destination = identity(path);
        if let Some(index) = taken.iter().position(|other| *other == destination) {
            let role = if index < input_count { "a source file" } else { "another output" };
            let message = format!("cannot write '{}', which is also {role}", path.display());
            return Err(Failure::Request(message));
        }
        taken.push(destination);
    }
    Ok(())
}

/// Writes each file in full beside its destination, and only then moves them all into place.
pub fn write_files(files: &[(PathBuf, Vec<u8>)]) -> Result<(), Failure> {
    let mut staged = Vec::new();
    for (path, bytes) in files {
        let failure = |error| Failure::Write(path.clone(), error);
        if is_standard_stream(path) {
            write_stdout(bytes)?;
        } else if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            // A device or a pipe, such as /dev/null, must not be replaced.
            fs::write(path, bytes).map_err(failure)?;
        } else {
            let destination = fs::canonicalize(path).unwrap_or_else(|_| path.clone());
            staged.push((stage(&destination, bytes).map_err(failure)?, destination));
        }
    }
    for (file, destination) in staged {
        file.persist(&destination).map_err(|error| Failure::Write(destination, error.error))?;
    }
    Ok(())
}

fn stage(destination: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = destination.parent().unwrap_or(Path::new("."));
    // tempfile's own files are private to the user, which an output should not be.
    let create = |path: &Path| File::create_new(path);
    let mut file = tempfile::Builder::new().prefix(".oclc").make_in(folder, create)?;
    if let Ok(old) = fs::metadata(destination) {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    Ok(file)
}
