//! Builds and runs a case that has a piglit header, in one of several ways.

use std::fmt;

use anyhow::{Result, bail, ensure};
use libtest_mimic::Completion;
use oclc_compiler::{Options, Source, compile};
use oclc_interface::{Addressing, CheckLevel, Feature, Schedule, Target};
use oclc_runtime::{Device, Error, Mask, Program, Specialize};

use crate::case::{Case, Requirements};
use crate::devices::with_device;
use crate::exceptions::Exceptions;
use crate::launch;
use crate::module::Settings;
use crate::validate::validate;

/// What a case's version and platform requirements are held against.
const DEFAULT_VERSION: u32 = 12;
const NEWEST_VERSION: u32 = 30;
const PLATFORM_NAME: &str = "oclc";

/// How a case gets from its source to the device.
#[derive(Clone, Copy)]
pub enum Variant {
    /// The runtime compiles each kernel for the device and the launch.
    Source { addressing: Addressing, optimize: bool },
    /// It also compiles for the sizes and integer arguments, with one of the proposed schedules.
    Forced,
    /// The same, with this schedule as far as the kernel allows.
    Scheduled(Schedule),
    /// The runtime loads the module that `oclc FILE -o OUT` writes, without what the device lacks.
    Module,
    /// As the optimised `Source`, on a device that has only what Vulkan 1.0 guarantees.
    Floor,
    /// The same with `--resumable`. It takes over where the driver cuts that module's loops short.
    ResumableModule,
    /// With checks, which must find no fault: `Forced` at the first level, `Source` at the second.
    Checked(CheckLevel),
}

impl Variant {
    fn uses_addresses(self) -> bool {
        matches!(self, Variant::Source { addressing: Addressing::Addresses, .. })
    }

    pub fn lacks_addresses_on(self, device: &Device) -> bool {
        self.uses_addresses() && !device.target().has(Feature::BufferAddress)
    }

    pub const ALL: [Variant; 8] = [
        Variant::Source { addressing: Addressing::Descriptors, optimize: true },
        Variant::Source { addressing: Addressing::Descriptors, optimize: false },
        Variant::Source { addressing: Addressing::Addresses, optimize: true },
        Variant::Source { addressing: Addressing::Addresses, optimize: false },
        Variant::Forced,
        // What lavapipe's own proposals lack: the choices that are made for a GPU.
        Variant::Scheduled(Schedule {
            items: [2, 2, 1],
            group: [8, 2, 1],
            lane_dimension: 0,
            strided: false,
            unroll: 8,
        }),
        Variant::Module,
        Variant::Floor,
    ];
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Variant::Source { addressing, optimize: true } => write!(f, "{addressing}-opt"),
            Variant::Source { addressing, optimize: false } => write!(f, "{addressing}-noopt"),
            Variant::Forced => f.write_str("forced"),
            Variant::Scheduled(schedule) => write!(f, "{schedule}"),
            Variant::Module => f.write_str("default-module"),
            Variant::Floor => f.write_str("floor"),
            Variant::ResumableModule => f.write_str("resumable-module"),
            Variant::Checked(level) => write!(f, "check-{}", *level as u32 + 1),
        }
    }
}

/// The case is ignored if it does not apply to oclc or to the device.
pub fn run(case: &Case, variant: Variant, exceptions: &Exceptions) -> Result<Completion> {
    let mask = matches!(variant, Variant::Floor).then(Mask::floor);
    let result = with_device(mask, |device| run_on(device, case, variant, exceptions))?;
    match (result, exceptions.known_failure) {
        (Ok(Completion::Completed), Some(cause)) => bail!("passes, but is listed with: {cause}"),
        (Err(_), Some(cause)) => Ok(Completion::ignored_with(cause)),
        (result, _) => result,
    }
}

/// Why a case does not apply to a device, if it does not.
pub fn unmet_requirement(needs: &Requirements, target: &Target, device: &str) -> Option<String> {
    if let Some(version) = needs.min_version.filter(|&it| it > NEWEST_VERSION) {
        Some(format!("needs OpenCL C {}.{}", version / 10, version % 10))
    } else if let Some(version) = needs.max_version.filter(|&it| it < DEFAULT_VERSION) {
        Some(format!("is for OpenCL C {}.{} and before", version / 10, version % 10))
    } else if let Some(name) = needs.platform.as_ref().filter(|it| !it.is_match(PLATFORM_NAME)) {
        Some(format!("is for the platform {name}"))
    } else if let Some(name) = needs.device.as_ref().filter(|it| !it.is_match(device)) {
        Some(format!("is for the device {name}"))
    } else {
        needs.extensions.iter().find(|name| lacks(target, name)).map(|name| format!("needs {name}"))
    }
}

fn lacks(target: &Target, extension: &str) -> bool {
    oclc_compiler::extensions(target).all(|known| known != extension)
}

fn run_on(
    device: &Device,
    case: &Case,
    variant: Variant,
    exceptions: &Exceptions,
) -> Result<Completion> {
    if let Some(reason) =
        unmet_requirement(&case.requirements, device.target(), &device.info().name)
    {
        return Ok(Completion::ignored_with(reason));
    }
    if let Some(name) = exceptions.extension.filter(|name| lacks(device.target(), name)) {
        return Ok(Completion::ignored_with(format!("needs {name}")));
    }
    if variant.lacks_addresses_on(device) {
        return Ok(Completion::ignored_with("needs buffer addresses"));
    }
    if exceptions.overruns && variant.uses_addresses() {
        return Ok(Completion::ignored_with("overruns its buffers"));
    }
    if case.expect_build_fail {
        return check_build_fails(case).map(|()| Completion::Completed);
    }

    let program = build(device, case, variant)?;
    let mut completion = Completion::Completed;
    let (mut failures, mut printed) = (Vec::new(), Vec::new());
    for mut launch in case.launches()? {
        exceptions.correct(&mut launch)?;
        if !launch::fits(device, &launch) {
            completion = Completion::ignored_with("needs larger work-groups than the device has");
        } else if let Err(error) =
            launch::run(device, &program.kernel(&launch.kernel)?, &launch, &mut printed)
        {
            if let (Variant::Module, Some(Error::LoopCap(_))) = (variant, error.downcast_ref()) {
                return run_on(device, case, Variant::ResumableModule, exceptions);
            }
            failures.push(format!("[{}] {error:#}", launch.name));
        }
    }

    // An invalid module is the likelier cause of any other failure, so it is reported first.
    if !matches!(variant, Variant::Module | Variant::ResumableModule) {
        program.modules().iter().try_for_each(|words| validate(words))?;
    }
    ensure!(failures.is_empty(), "{}", failures.join("\n"));
    let printed = String::from_utf8_lossy(&printed);
    let is_as_listed = printed.lines().map(str::trim_end).eq(&case.printed_lines);
    ensure!(
        is_as_listed || case.printed_lines.is_empty(),
        "the case prints other lines:\n{printed}"
    );
    Ok(completion)
}

fn source(case: &Case) -> Source<'_> {
    Source::new(&case.source_path, &case.source)
}

fn check_build_fails(case: &Case) -> Result<()> {
    // Bad options fail a build too.
    if let Ok(options) = case.build_options.parse() {
        let result = Settings { options, ..Settings::default() }.compile(source(case));
        ensure!(result.is_err(), "the program builds, but should not");
    }
    Ok(())
}

pub fn build_options(case: &Case) -> Result<Options> {
    let version = case.requirements.min_version.unwrap_or(0).max(DEFAULT_VERSION);
    let standard = format!("-cl-std=CL{}.{}", version / 10, version % 10);
    Ok(format!("{standard} {}", case.build_options).parse()?)
}

fn build(device: &Device, case: &Case, variant: Variant) -> Result<Program> {
    build_source(device, source(case), build_options(case)?, variant)
}

pub(crate) fn build_source(
    device: &Device,
    source: Source,
    mut options: Options,
    variant: Variant,
) -> Result<Program> {
    match variant {
        Variant::Source { addressing, optimize } => {
            options.optimize &= optimize;
            let compiled = compile(source, &options, device.target())?;
            Ok(Program::from_compiled(device, compiled, Some(addressing))?)
        }
        Variant::Floor => {
            let addressing = Addressing::Descriptors;
            build_source(device, source, options, Variant::Source { addressing, optimize: true })
        }
        Variant::Checked(level) => {
            let plain =
                if level == CheckLevel::Accesses { Variant::Forced } else { Variant::ALL[0] };
            let program = build_source(device, source, options, plain)?;
            program.check(Some(level));
            Ok(program)
        }
        Variant::Forced | Variant::Scheduled(_) => {
            let compiled = compile(source, &options, device.target())?;
            let program = Program::from_compiled(device, compiled, None)?;
            program.specialize(match variant {
                Variant::Scheduled(schedule) => Specialize::AlwaysWith(schedule),
                _ => Specialize::Always { seed: 0 },
            });
            Ok(program)
        }
        Variant::Module | Variant::ResumableModule => {
            let mut settings = Settings { options, ..Settings::default() };
            settings.facts.resumable = matches!(variant, Variant::ResumableModule);
            settings.target.vulkan = settings.target.vulkan.min(device.target().vulkan);
            settings.target.features.retain(|&feature| device.target().has(feature));
            let words = settings.compile_checked(source)?;
            Ok(Program::from_spirv(device, bytemuck::cast_slice(&words))?)
        }
    }
}
