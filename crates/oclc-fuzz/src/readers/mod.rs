//! Feeds damaged copies of the project's own files to the code that reads users' input.
//!
//! Any error is a right answer. A panic or a hang is a fault, and a stack overflow ends the process.

mod mutate;

use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;
use std::{fs, thread};

use anyhow::{Context, Result};
use oclc_compiler::{Flag, Options, Source, compile};
use oclc_interface::{LaunchFacts, Target};
use oclc_runtime::{Device, Program};
use oclc_tests::module::Settings;
use oclc_tests::setup::programs;
use strum::{Display, EnumIter, EnumString};

use crate::check::without_panic;
use crate::dice::Dice;

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const SOURCE_FOLDERS: [&str; 3] = ["tests/cases", "samples/kernels", "crates/oclc-sema/tests"];
/// The sources of the modules that are damaged.
const MODULE_FOLDER: &str = "samples/kernels";
const OPTIONS: &str = "-D N=4 -DF(x,...)=#x##__VA_ARGS__ -D 'TEXT=\"a b\"' -U M -I include -w -g \
                       -Werror -cl-std=CL3.0";
/// What is compiled with damaged options.
const KERNEL: &str = "kernel void k(global float *x) { *x = sizeof TEXT + N + sqrt(*x); }";
const HANG: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Debug, Display, EnumIter, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Reader {
    /// The preprocessor, the parser and the checker, and the back end for what gets past them.
    Source,
    Options,
    /// The runtime's loader of `.spv` files. No module reaches the driver.
    Module,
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
            Reader::Source => sources(&SOURCE_FOLDERS)?,
            Reader::Options => {
                Flag::all().map(|flag| format!("{OPTIONS} {}", flag.spelling()).into()).collect()
            }
            Reader::Module => {
                sources(&[MODULE_FOLDER])?.iter().map(|text| module(text)).collect::<Result<_>>()?
            }
        };
        Ok(Corpus { reader, inputs, device: Device::new()? })
    }

    /// A damaged input.
    pub fn mutant(&self, seed: u64) -> Vec<u8> {
        let dice = Dice::new(seed);
        let [original, donor] = [(); 2].map(|()| &self.inputs[dice.number(..self.inputs.len())]);
        match self.reader {
            Reader::Source | Reader::Options => mutate::text(&dice, original, donor),
            Reader::Module => mutate::words(&dice, original),
        }
    }

    /// Whether the reader accepts the input. An error is a fault of the reader.
    pub fn read(&self, input: Vec<u8>) -> Result<bool> {
        let (reader, device) = (self.reader, self.device.clone());
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || sender.send(without_panic(|| Ok(accepts(reader, &input, &device)))));
        receiver.recv_timeout(HANG).context("the reader hangs")?
    }
}

fn accepts(reader: Reader, input: &[u8], device: &Device) -> bool {
    match reader {
        Reader::Source => builds(input, &Options::default()),
        Reader::Options => {
            let options = String::from_utf8_lossy(input).parse();
            options.is_ok_and(|options| builds(KERNEL.as_bytes(), &options))
        }
        Reader::Module => Program::from_spirv(device, input).is_ok(),
    }
}

fn builds(text: &[u8], options: &Options) -> bool {
    let target = Target::default();
    let program = compile(Source::new("input.cl", text), options, &target);
    let module = program.and_then(|it| it.generate(&target, None, &LaunchFacts::default()));
    // Showing the errors reads the source again.
    module.map_err(|log| log.to_string()).is_ok()
}

/// The programs in some folders of the repository, without the headers of cases.
fn sources(folders: &[&str]) -> Result<Vec<Vec<u8>>> {
    let mut sources = Vec::new();
    for folder in folders {
        for path in programs(&Path::new(REPOSITORY).join(folder))? {
            let text = String::from_utf8_lossy(&fs::read(path)?).into_owned();
            sources.push(text.split_once("!*/").map_or(&*text, |(_, source)| source).into());
        }
    }
    Ok(sources)
}

fn module(text: &[u8]) -> Result<Vec<u8>> {
    let words = Settings::default().compile(Source::new("input.cl", text))?;
    Ok(bytemuck::cast_slice(&words).to_vec())
}
