//! Runs every sample at a small size, from source at both levels of checks, and as a stand-alone module.

use std::fs::File;
use std::io::BufReader;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use libtest_mimic::{Arguments, Trial};
use oclc_runtime::compiler::{Options, Source, compile};
use oclc_runtime::interface::{LaunchFacts, Target};
use oclc_runtime::{CheckLevel, Device, DeviceOptions, Program};
use oclc_samples::Sample;

fn main() -> ExitCode {
    let trial = |&sample: &Sample| {
        Trial::test(sample.to_string(), move || Ok(run(sample).map_err(|e| format!("{e:#}"))?))
    };
    let trials = Sample::value_variants().iter().map(trial).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

/// Several work-groups, the last of them partly filled where the kernel allows that.
fn small_size(sample: Sample) -> usize {
    match sample {
        Sample::Saxpy | Sample::Reduction | Sample::Histogram => 10_007,
        // This needs three levels of blocks.
        Sample::Scan => 300_007,
        Sample::Matmul => 37,
        Sample::Nbody => 256,
        Sample::Mandelbrot => 100,
        Sample::Sha256 => 70,
        Sample::Fft => 3,
    }
}

fn run(sample: Sample) -> Result<()> {
    let device = Device::with_options(&DeviceOptions { validation: true, ..Default::default() })?;
    let folder = tempfile::tempdir()?;
    let image = folder.path().join("image.png");

    let target = Target::default();
    let compiled =
        compile(Source::new("sample.cl", sample.source()), &Options::default(), &target)?;
    let words = compiled.generate(&target, None, &LaunchFacts::default())?.words;
    let run = |program: &Program| sample.run(&device, program, small_size(sample), &image);
    let program = Program::from_source(&device, sample.source())?;
    for level in [CheckLevel::Accesses, CheckLevel::Races] {
        program.check(Some(level));
        run(&program)?;
    }
    let module = Program::from_spirv(&device, bytemuck::cast_slice(&words))?;
    // SAFETY: The same launches have just passed the checks.
    unsafe { module.trust() };
    run(&module)?;

    if sample == Sample::Mandelbrot {
        let reader = png::Decoder::new(BufReader::new(File::open(image)?)).read_info()?;
        ensure!(reader.info().size() == (100, 75), "the image has the wrong size");
    }
    let messages = device.take_validation_messages();
    ensure!(messages.is_empty(), "the validation layer reports:\n{}", messages.join("\n"));
    Ok(())
}
