//! Runs kernels that have faults, and holds each report against the comments in the source.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use libtest_mimic::Completion;
use oclc_compiler::{Options, Source};
use oclc_interface::{Addressing, CheckLevel, ImageShape, Parameter, ParameterKind};
use oclc_runtime::{
    Arg, Device, Error, Image, ImageDescription, ImageFormat, NdRange, Placement, Program,
    QueueOptions, RawBuffer,
};
use regex_lite::Regex;

use crate::devices::with_device;
use crate::run_cases::{Variant, build_source};
use crate::validate::validate;

const WORK_ITEMS: usize = 16;
const GROUP_SIZE: usize = 8;
/// Of each buffer and each `local` argument.
const SIZE_BYTES: u64 = 64;
const FILLING: u8 = 1;

/// A general variant, a specialised and merged one, and one that differs from both in all else.
pub fn variants() -> impl Iterator<Item = Variant> {
    Variant::ALL.into_iter().filter(|variant| match *variant {
        Variant::Source { addressing, optimize } => {
            optimize == (addressing == Addressing::Descriptors)
        }
        other => matches!(other, Variant::Scheduled(_)),
    })
}

/// Runs each kernel of a file once.
pub fn run(path: &Path, variant: Variant) -> Result<Completion> {
    let text = std::fs::read_to_string(path)?;
    with_device(None, |device| {
        if variant.lacks_addresses_on(device) {
            return Ok(Completion::ignored_with("needs buffer addresses"));
        }
        let options: Options = "-cl-std=CL3.0 -w".parse()?;
        let program = build_source(device, Source::new(path, &text), options, variant)?;
        if text.starts_with("// LEVEL: 2") {
            program.check(Some(CheckLevel::Races));
        }
        let failures: Vec<String> = (program.signatures().iter().map(|kernel| &kernel.name))
            .filter_map(|name| {
                let outcome =
                    report(device, &program, name).and_then(|it| compare(&it, &text, name));
                outcome.err().map(|error| format!("[{name}] {error:#}"))
            })
            .collect();
        program.modules().iter().try_for_each(|words| validate(words))?;
        ensure!(failures.is_empty(), "{}", failures.join("\n"));
        Ok(Completion::Completed)
    })?
}

/// The report of a launch, which is empty if there is no fault.
fn report(device: &Device, program: &Program, name: &str) -> Result<String> {
    let kernel = program.kernel(name)?;
    let parameters = &kernel.signature().parameters;
    // Each buffer is a part of one, with room round it that must stay as it is.
    let stride = device.info().limits.buffer_alignment.max(2 * SIZE_BYTES);
    let start = |index: usize| (index as u64 + 1) * stride;
    let mut bytes = vec![FILLING; start(parameters.len()) as usize];
    let whole = device.raw_buffer_from(&bytes, Placement::Device)?;
    let arguments = (parameters.iter().enumerate())
        .map(|(index, parameter)| argument(parameter, &whole.sub_buffer(start(index), SIZE_BYTES)?))
        .collect::<Result<Vec<_>>>()?;

    let queue = device.queue_with(QueueOptions { capture_printf: true, ..QueueOptions::default() });
    let range = NdRange::new([WORK_ITEMS]).local([GROUP_SIZE]);
    let report = match queue.launch(&kernel, range, &arguments) {
        Err(Error::Fault(report)) => report,
        result => result.map(|_| String::new())?,
    };
    queue.read_bytes(&whole, 0, &mut bytes)?;
    for (index, _) in parameters.iter().enumerate().filter(|(_, it)| it.name != "input") {
        bytes[start(index) as usize..][..SIZE_BYTES as usize].fill(FILLING);
    }
    ensure!(bytes.iter().all(|&byte| byte == FILLING), "a faulty write was performed");
    Ok(report)
}

fn argument(parameter: &Parameter, buffer: &RawBuffer) -> Result<Arg> {
    Ok(match (parameter.kind, parameter.name.as_str()) {
        (ParameterKind::Value, _) => Arg::from(WORK_ITEMS as i32),
        (ParameterKind::Local, _) => Arg::local_bytes(SIZE_BYTES),
        (ParameterKind::Image, _) => {
            let square = ImageDescription::packed(ImageShape::Plane, ImageFormat::RGBA8, [4, 4, 1]);
            Arg::from(&Image::new(buffer, square)?)
        }
        (_, "null") => Arg::null(),
        (_, "input") => Arg::from(buffer).read_only(),
        _ => Arg::from(buffer),
    })
}

/// Each diagnostic with a place must be on a marked line, and each marked line must have one.
fn compare(report: &str, source: &str, kernel: &str) -> Result<()> {
    let marker = format!("// {kernel}: ");
    let marked: Vec<(usize, &str)> = (1..)
        .zip(source.lines())
        .filter_map(|(line, text)| Some((line, text.split_once(&marker)?.1)))
        .collect();
    let place = Regex::new(r"┌─ .*:(\d+):\d+")?;
    let mut found = Vec::new();
    for block in report.split("\n\n") {
        let Some(captures) = place.captures(block) else { continue };
        let line: usize = captures[1].parse()?;
        let wanted = marked.iter().find(|marked| marked.0 == line);
        let (_, texts) = wanted.with_context(|| format!("line {line} is not marked:\n{report}"))?;
        // The excerpt has the comment too.
        let said = block.replace(&format!("{marker}{texts}"), "");
        if let Some(missing) = texts.split(" | ").find(|text| !said.contains(text)) {
            bail!("the report lacks `{missing}`:\n{report}");
        }
        found.push(line);
    }
    ensure!(report.is_empty() == marked.is_empty(), "the outcome is wrong:\n{report}");
    match marked.iter().find(|(line, _)| !found.contains(line)) {
        Some((line, _)) => bail!("line {line} is not reported:\n{report}"),
        None => Ok(()),
    }
}
