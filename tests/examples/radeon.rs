//! Has RADV compile the test cases, piglit's programs and the samples for chips that need
//! not be there, and sums up their registers and spills. Nothing runs.

use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use oclc_compiler::Source;
use oclc_interface::Reflection;
use oclc_runtime::{Adapter, Device, DeviceOptions, Statistic};
use oclc_tests::case::Case;
use oclc_tests::exceptions::Exceptions;
use oclc_tests::module::Settings;
use oclc_tests::run_cases::{build_options, unmet_requirement};
use oclc_tests::setup::{Checker, cases_folder, piglit_folder, programs};

/// One chip of each generation from GCN 1 to RDNA 3. Arguments name others.
const CHIPS: [&str; 7] =
    ["pitcairn", "bonaire", "polaris10", "vega10", "navi10", "navi21", "gfx1100"];
/// RADV reads it once in a process.
const CHIP_VARIABLE: &str = "RADV_FORCE_FAMILY";
/// Starts a line on standard error that names the program to come.
const PROGRESS: &str = "compiling ";

/// What RADV tells about one kernel.
struct Usage {
    kernel: String,
    vector_registers: u32,
    scalar_registers: u32,
    vector_spills: u32,
    scalar_spills: u32,
}

fn main() -> Result<ExitCode> {
    let mut chips: Vec<_> = env::args().skip(1).collect();
    if chips.is_empty() {
        chips = CHIPS.map(String::from).into();
    }
    let passes = match env::var_os(CHIP_VARIABLE) {
        Some(_) => vec![compile_all()?],
        None => chips.iter().map(|chip| supervise(chip)).collect::<Result<_>>()?,
    };
    Ok(if passes.contains(&false) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// Runs this program for one chip, and says whether all went well. When RADV's compiler fails, it
/// says so only on standard error, and only if no cache has the result.
fn supervise(chip: &str) -> Result<bool> {
    let cache = tempfile::tempdir()?;
    let output = Command::new(env::current_exe()?)
        .envs([(CHIP_VARIABLE, chip), ("NODEVICE_SELECT", "1"), ("RADV_DEBUG", "nocache")])
        .env("OCLC_CACHE_DIR", cache.path())
        .stdout(Stdio::inherit())
        .output()?;
    let (mut program, mut is_quiet) = (chip, true);
    let messages = String::from_utf8_lossy(&output.stderr);
    for line in messages.lines().filter(|line| !line.contains("not a conformant")) {
        match line.strip_prefix(PROGRESS) {
            Some(name) => program = name,
            None => {
                println!("  {program}: {line}");
                is_quiet = false;
            }
        }
    }
    if output.status.code().is_none() {
        println!("  {program}: {}", output.status);
    }
    Ok(is_quiet && output.status.success())
}

/// Says whether every program compiles.
fn compile_all() -> Result<bool> {
    let validation = Checker::ValidationLayer.is_enabled();
    let options = DeviceOptions { selector: Some("RADV".into()), validation, ..Default::default() };
    let adapters = Adapter::all(&options)?;
    let device = adapters[Adapter::select(&adapters, &options)?].open_unprobed()?;
    println!("{}, {}", device.info().name, device.info().driver);

    let (mut compiled, mut left_out, mut failed, mut usages) = (0, 0, 0, Vec::new());
    for case in cases()? {
        let (name, path) = (&device.info().name, case.source_path.display());
        if unmet_requirement(&case.requirements, device.target(), name).is_some() {
            left_out += 1;
            continue;
        }
        eprintln!("{PROGRESS}{path}");
        match compile(&device, &case) {
            Ok(kernels) => {
                compiled += 1;
                usages.extend(kernels);
            }
            Err(error) => {
                failed += 1;
                println!("  {path} fails: {error:#}");
            }
        }
    }
    println!("  {compiled} programs compile, {failed} fail, {left_out} are for other devices");
    summarize(usages);
    Ok(failed == 0)
}

/// Every program that is meant to build.
fn cases() -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for folder in [cases_folder()?.join("run"), piglit_folder()?.join("tests/cl/program")] {
        for path in programs(&folder)? {
            if Exceptions::of(&path)?.known_failure.is_none() {
                cases.push(Case::read(&path)?);
            }
        }
    }
    for path in programs(Path::new("samples/kernels"))? {
        let mut case = Case::default();
        (case.source, case.source_path) = (fs::read_to_string(&path)?, path);
        cases.push(case);
    }
    cases.retain(|case| !case.expect_build_fail);
    Ok(cases)
}

fn compile(device: &Device, case: &Case) -> Result<Vec<Usage>> {
    let target = device.target().clone();
    let settings = Settings { options: build_options(case)?, target, ..Settings::default() };
    let words = settings.compile_checked(Source::new(&case.source_path, &case.source))?;
    // SAFETY: The compiler has just made the module.
    let statistics = unsafe { device.statistics(bytemuck::cast_slice(&words)) }?;
    let messages = device.take_validation_messages();
    ensure!(messages.is_empty(), "the validation layer reports:\n{}", messages.join("\n"));

    let file = case.source_path.file_name().unwrap_or_default().display();
    let kernels = Reflection::from_spirv(&words)?.kernels;
    let names = kernels.iter().map(|kernel| format!("{} in {file}", kernel.signature.name));
    names.zip(statistics).map(|(name, statistics)| usage(name, &statistics)).collect()
}

fn usage(kernel: String, statistics: &[Statistic]) -> Result<Usage> {
    let figure = |name: &str| -> Result<u32> {
        let found = statistics.iter().find(|statistic| statistic.name == name);
        Ok(found.with_context(|| format!("the driver does not tell `{name}`"))?.value.parse()?)
    };
    Ok(Usage {
        kernel,
        vector_registers: figure("VGPRs")?,
        scalar_registers: figure("SGPRs")?,
        vector_spills: figure("Spilled VGPRs")?,
        scalar_spills: figure("Spilled SGPRs")?,
    })
}

fn summarize(usages: Vec<Usage>) {
    let spread = |registers: fn(&Usage) -> u32| {
        let mut counts: Vec<_> = usages.iter().map(registers).collect();
        counts.sort();
        let [median, most] =
            [counts.get(counts.len() / 2), counts.last()].map(|it| it.unwrap_or(&0));
        format!("median {median}, most {most}")
    };
    let (vector, scalar) = (spread(|it| it.vector_registers), spread(|it| it.scalar_registers));
    println!("  {} kernels; VGPRs: {vector}; SGPRs: {scalar}", usages.len());
    for Usage { kernel, vector_spills, scalar_spills, .. } in &usages {
        if vector_spills + scalar_spills > 0 {
            println!("  {kernel} spills {vector_spills} VGPRs and {scalar_spills} SGPRs");
        }
    }
}
