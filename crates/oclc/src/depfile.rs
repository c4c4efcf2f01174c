//! Dependency files, in the syntax that make and ninja read.

use std::path::Path;

/// The rule that `target` depends on the program and its headers.
///
/// Each header also gets an empty rule, so that make carries on when one has been deleted.
pub fn rule(target: &Path, program: Option<&Path>, headers: &[impl AsRef<Path>]) -> Vec<u8> {
    let headers = headers.iter().map(AsRef::as_ref);
    let mut text = escaped(target);
    text.push(b':');
    for path in program.into_iter().chain(headers.clone()) {
        text.extend(b" \\\n  ");
        text.extend(escaped(path));
    }
    text.push(b'\n');
    for header in headers {
        text.extend(escaped(header));
        text.extend(b":\n");
    }
    text
}

fn escaped(path: &Path) -> Vec<u8> {
    let mut text = Vec::new();
    for &byte in path.as_os_str().as_encoded_bytes() {
        match byte {
            b' ' | b'\t' | b'#' | b':' => text.push(b'\\'),
            b'$' => text.push(b'$'),
            _ => {}
        }
        text.push(byte);
    }
    text
}
