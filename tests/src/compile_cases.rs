//! The cases that only compile: `cases/reject` and `cases/spirv`.
//!
//! Both take their settings from comments that start a line:
//!
//! ```text
//! // OPTIONS: -cl-opt-disable -D N=4
//! // TARGET: vulkan1.1,-int64
//! // ADDRESSING: addresses
//! // FACTS: {"local_size": [64, 1, 1], "distinct_buffers": true}
//! ```

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use oclc_compiler::{Severity, Source, disassemble, parse_target};

use crate::file_check;
use crate::module::Settings;

/// Marks the line of the first error. After a colon comes text that its message must contain.
const ERROR_MARK: &str = "// error here";

pub fn check_rejected(path: &Path) -> Result<()> {
    let text = fs::read_to_string(path)?;
    let mut marks = (1..).zip(text.lines()).filter_map(|(number, line)| {
        Some((number, line.split_once(ERROR_MARK)?.1.strip_prefix(':').unwrap_or_default().trim()))
    });
    let (line, message) = marks.next().with_context(|| format!("no line has `{ERROR_MARK}`"))?;

    let Err(log) = settings(&text)?.compile(Source::new(path, &text)) else {
        bail!("the program compiles, but line {line} is an error");
    };
    let reports = log.reports();
    let error = reports.iter().find(|report| report.severity == Severity::Error);
    let error = error.with_context(|| format!("the compile failed without an error:\n{log}"))?;
    let place = error.location.as_ref().map(|place| (Path::new(&place.file), place.line));
    ensure!(place == Some((path, line)), "the first error is not on line {line}:\n{log}");
    ensure!(error.message.contains(message), "the first error does not say `{message}`:\n{log}");
    Ok(())
}

pub fn check_spirv(path: &Path) -> Result<()> {
    let text = fs::read_to_string(path)?;
    let words = settings(&text)?.compile_checked(Source::new(path, &text))?;
    let assembly = disassemble(&words);
    file_check::check(&text, &assembly).map_err(|error| anyhow::anyhow!("{error:#}\n\n{assembly}"))
}

fn settings(text: &str) -> Result<Settings> {
    let value = |prefix| text.lines().find_map(|line| line.strip_prefix(prefix)).map(str::trim);
    let mut settings = Settings::default();
    if let Some(options) = value("// OPTIONS:") {
        settings.options = options.parse()?;
    }
    if let Some(target) = value("// TARGET:") {
        settings.target = parse_target(target)?;
    }
    if let Some(addressing) = value("// ADDRESSING:") {
        settings.target.addressing = addressing.parse().context("bad ADDRESSING")?;
    }
    if let Some(facts) = value("// FACTS:") {
        settings.facts = serde_json::from_str(facts).context("bad FACTS")?;
    }
    Ok(settings)
}
