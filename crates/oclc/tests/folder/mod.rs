//! Runs the command in a scratch folder.

#![allow(dead_code, reason = "each test program uses a part")]

use std::fs;
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;

/// A scratch folder in which commands run.
pub struct Folder(TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text.as_bytes()));
        folder
    }

    pub fn write(&self, name: &str, bytes: &[u8]) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    pub fn file_count(&self) -> usize {
        fs::read_dir(self.0.path()).unwrap().count()
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_oclc"));
        command.args(args).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Standard output of a command that must succeed in silence.
    pub fn succeed(&self, args: &[&str]) -> Vec<u8> {
        silent_success(self.command(args).output().unwrap())
    }

    pub fn text(&self, args: &[&str]) -> String {
        String::from_utf8(self.succeed(args)).unwrap()
    }

    /// Standard error of a command that must exit with 1.
    pub fn fail(&self, args: &[&str]) -> String {
        let output = self.command(args).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    }
}

pub fn silent_success(output: Output) -> Vec<u8> {
    let messages = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && messages.is_empty(), "{}: {messages}", output.status);
    output.stdout
}
