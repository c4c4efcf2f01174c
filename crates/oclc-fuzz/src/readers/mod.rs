//! Feeds damaged copies of the project's own files to the code that reads users' input.
//!
//! Any error is a right answer. A panic or a hang is a fault, and a stack overflow ends the process.

mod mutate;

use std::ops::Range;
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;
use std::{fs, thread};

use anyhow::{Context, Result};
use oclc_compiler::{Flag, LanguageVersion, LinkOptions, Log, Options, Source};
use oclc_icd::{Binary, BinaryKind};
use oclc_interface::{LaunchFacts, Target};
use oclc_runtime::{Device, Program};
use oclc_tests::module::Settings;
use oclc_tests::setup::programs;
use sha2::{Digest, Sha256};
use strum::{Display, EnumIter, EnumString};

use crate::check::without_panic;
use crate::dice::Dice;

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const SOURCE_FOLDERS: [&str; 4] =
    ["tests/cases", "samples/kernels", "crates/oclc-sema/tests", "grammar/tests/syntax/parse"];
const DIRECTIVE_FOLDER: &str = "grammar/tests/syntax/preprocess";
/// The sources of the modules and the binaries that are damaged.
const MODULE_FOLDER: &str = "samples/kernels";
const OPTIONS: &str = "-D N=4 -DF(x,...)=#x##__VA_ARGS__ -D 'TEXT=\"a b\"' -U M -I include -w -g \
                       -Werror -cl-std=CL3.0";
/// What is compiled with damaged options.
const KERNEL: &str = "kernel void k(global float *x) { *x = sizeof TEXT + N + sqrt(*x); }";
const HANG: Duration = Duration::from_secs(60);
/// The least that a host program's thread may have.
const STACK_BYTES: usize = 256 << 10;
/// Where a program binary has its checksum, which covers all that follows.
const CHECKSUM: Range<usize> = 12..44;

#[derive(Clone, Copy, Debug, Display, EnumIter, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Reader {
    Preprocessor,
    /// The parser and the checker, and the back end for what gets past them.
    Source,
    Options,
    /// The runtime's loader of `.spv` files. No module reaches the driver.
    Module,
    /// What `clCreateProgramWithBinary` and a build do with a program binary.
    Binary,
}

/// A reader with sound inputs for it.
pub struct Corpus {
    reader: Reader,
    inputs: Vec<Vec<u8>>,
    device: Device,
}

impl Corpus {
    pub fn load(reader: Reader) -> Result<Corpus> {
        let inputs = match reader {
            Reader::Preprocessor => sources(&[DIRECTIVE_FOLDER])?,
            Reader::Source => sources(&SOURCE_FOLDERS)?,
            Reader::Options => {
                Flag::all().map(|flag| format!("{OPTIONS} {}", flag.spelling()).into()).collect()
            }
            Reader::Module => {
                sources(&[MODULE_FOLDER])?.iter().map(|text| module(text)).collect::<Result<_>>()?
            }
            Reader::Binary => {
                sources(&[MODULE_FOLDER])?.iter().map(|text| binary(text)).collect::<Result<_>>()?
            }
        };
        Ok(Corpus { reader, inputs, device: Device::new()? })
    }

    /// A damaged input.
    pub fn mutant(&self, seed: u64) -> Vec<u8> {
        let dice = Dice::new(seed);
        let [original, donor] = [(); 2].map(|()| &self.inputs[dice.number(..self.inputs.len())]);
        match self.reader {
            Reader::Preprocessor | Reader::Source | Reader::Options => {
                mutate::text(&dice, original, donor)
            }
            Reader::Module => mutate::words(&dice, original),
            Reader::Binary if dice.one_in(8) => mutate::text(&dice, original, donor),
            // With a checksum that fits, the damage gets further.
            Reader::Binary => {
                let body = mutate::text(&dice, &original[CHECKSUM.end..], &donor[CHECKSUM.end..]);
                [&original[..CHECKSUM.start], &Sha256::digest(&body), &body].concat()
            }
        }
    }

    /// Whether the reader accepts the input. An error is a fault of the reader.
    pub fn read(&self, input: Vec<u8>) -> Result<bool> {
        let (reader, device) = (self.reader, self.device.clone());
        let (sender, receiver) = mpsc::channel();
        let read = move || sender.send(without_panic(|| Ok(accepts(reader, &input, &device))));
        thread::Builder::new().stack_size(STACK_BYTES).spawn(read)?;
        receiver.recv_timeout(HANG).context("the reader hangs")?
    }
}

fn accepts(reader: Reader, input: &[u8], device: &Device) -> bool {
    let target = Target::default();
    match reader {
        Reader::Preprocessor => {
            let output = oclc_compiler::preprocess(source(input), &Options::default(), &target);
            is_success(output.map(|output| output.warnings))
        }
        Reader::Source => {
            // The input alone decides, so that a saved one can be tried again.
            let version = [LanguageVersion::V1_2, LanguageVersion::V3_0][input.len() % 2];
            let options = Options { version, ..Options::default() };
            generates(oclc_compiler::compile(source(input), &options, &target))
        }
        Reader::Options => {
            let text = String::from_utf8_lossy(input);
            let builds =
                |options| generates(oclc_compiler::compile(source(KERNEL), &options, &target));
            text.parse::<LinkOptions>().is_ok() | text.parse().is_ok_and(builds)
        }
        Reader::Binary => {
            Binary::decode(input).is_ok_and(|it| generates(oclc_compiler::link(&it.units, &target)))
        }
        Reader::Module => Program::from_spirv(device, input).is_ok(),
    }
}

fn source(text: &(impl AsRef<[u8]> + ?Sized)) -> Source<'_> {
    Source::new("input.cl", text)
}

fn generates(program: Result<oclc_compiler::Program, Log>) -> bool {
    is_success(program.and_then(|program| {
        program.generate(&Target::default(), None, &LaunchFacts::default())?;
        Ok(program.warnings().clone())
    }))
}

/// Also works out the places of the diagnostics, which reads the source again.
fn is_success(outcome: Result<Log, Log>) -> bool {
    let (Ok(log) | Err(log)) = &outcome;
    log.reports();
    outcome.is_ok()
}

/// The programs in some folders of the repository, without the results that tests expect.
fn sources(folders: &[&str]) -> Result<Vec<Vec<u8>>> {
    let mut sources = Vec::new();
    for folder in folders {
        for path in programs(&Path::new(REPOSITORY).join(folder))? {
            let text = String::from_utf8_lossy(&fs::read(path)?).into_owned();
            let text = text.split_once("!*/").map_or(&*text, |(_, source)| source);
            sources.push(
                text.split_once("// ---- expected").map_or(text, |(source, _)| source).into(),
            );
        }
    }
    Ok(sources)
}

fn module(text: &[u8]) -> Result<Vec<u8>> {
    let words = Settings::default().compile(source(text))?;
    Ok(bytemuck::cast_slice(&words).to_vec())
}

fn binary(text: &[u8]) -> Result<Vec<u8>> {
    let program = oclc_compiler::compile(source(text), &Options::default(), &Target::default())?;
    Ok(Binary { kind: BinaryKind::Executable, units: program.units() }.encode())
}
