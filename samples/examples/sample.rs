//! Runs samples, and checks their results against the host.

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum};
use oclc_runtime::{Device, Program};
use oclc_samples::Sample;

#[derive(Parser)]
struct Options {
    /// The sample to run; without one, all run
    sample: Option<Sample>,
    /// Elements, bytes, rows, bodies, pixels across, messages or transforms
    #[arg(long, requires = "sample")]
    size: Option<NonZeroUsize>,
    /// Runs this module from `oclc FILE -o OUT`, instead of building the source
    #[arg(long, value_name = "FILE.spv", requires = "sample")]
    module: Option<PathBuf>,
    /// Where Mandelbrot writes its image
    #[arg(long, value_name = "FILE.png", default_value = "mandelbrot.png")]
    image: PathBuf,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let device = Device::new()?;
    println!("device: {}", device.info().name);

    let samples = options.sample.as_ref().map_or(Sample::value_variants(), std::slice::from_ref);
    for &sample in samples {
        let program = match &options.module {
            Some(path) => load(&device, path).with_context(|| path.display().to_string())?,
            None => Program::from_source(&device, sample.source())?,
        };
        let size = options.size.map_or(sample.default_size(), NonZeroUsize::get);
        sample.run(&device, &program, size, &options.image).context(sample)?;
        println!("{sample}, size {size}: the results match the host reference");
    }
    Ok(())
}

fn load(device: &Device, path: &Path) -> Result<Program> {
    let program = Program::from_spirv(device, &fs::read(path)?)?;
    // SAFETY: A module has no checks. The user vouches that it was made from the sample's source.
    unsafe { program.trust() };
    Ok(program)
}
