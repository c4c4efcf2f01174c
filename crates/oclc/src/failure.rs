//! Why a command failed, and how that reaches the user.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::ValueEnum;
use oclc_compiler::{Color, Log};

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Compile(#[from] Log),
    #[error("cannot read '{0}': {1}")]
    Read(PathBuf, io::Error),
    #[error("cannot write '{0}': {1}")]
    Write(PathBuf, io::Error),
    #[error("{0}")]
    Request(String),
    /// Diagnostics that are text already.
    #[error("{0}")]
    Report(String),
}

/// How diagnostics are written to standard error.
#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Format {
    /// Text, in colour on a terminal unless NO_COLOR is set
    #[default]
    Auto,
    /// Text without colour
    Plain,
    /// Text in colour
    Color,
    /// One JSON object on each line
    Json,
}

impl Format {
    pub fn print(self, log: &Log) {
        let wants_color = || {
            io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|v| v.is_empty())
        };
        let text = match self {
            _ if log.is_empty() => return,
            Format::Color => log.render(Color::Ansi),
            Format::Auto if wants_color() => log.render(Color::Ansi),
            Format::Auto | Format::Plain => log.render(Color::Plain),
            Format::Json => {
                let line = |report| serde_json::to_string(report).expect("reports are plain data");
                log.reports().iter().map(|report| line(report) + "\n").collect()
            }
        };
        // If standard error is closed, there is nowhere left to say so.
        let _ = io::stderr().write_all(text.as_bytes());
    }

    /// Prints any failure, and gives the exit status.
    pub fn conclude(self, result: Result<(), Failure>) -> ExitCode {
        match result {
            Ok(()) => return ExitCode::SUCCESS,
            Err(Failure::Compile(log)) => self.print(&log),
            Err(Failure::Report(text)) => _ = writeln!(io::stderr(), "{text}"),
            Err(other) => self.print(&Log::from_error(other.to_string())),
        }
        ExitCode::FAILURE
    }
}
