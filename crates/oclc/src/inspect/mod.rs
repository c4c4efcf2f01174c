//! `oclc inspect`: shows a program's kernels, what they need, and what a driver makes of them.

mod report;

use std::path::PathBuf;

use oclc_compiler::Source;
use oclc_interface::{Addressing, Reflection, Signature, Target};
use oclc_runtime::{Adapter, Device, DeviceOptions};

use crate::build_options::BuildOptions;
use crate::compile::find_kernel;
use crate::facts;
use crate::failure::{Failure, Format};
use crate::output::write_stdout;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// OpenCL C source, or a .spv module from oclc
    file: PathBuf,
    /// Show only this kernel
    #[arg(short, long, value_name = "NAME")]
    kernel: Option<String>,
    /// Compile for a device, and show what its driver tells, such as registers and spills
    #[arg(long)]
    statistics: bool,
    /// An index or part of a name from `oclc devices` [default: OCLC_DEVICE, or the best]
    #[arg(long, requires = "statistics")]
    device: Option<String>,
    /// Do not probe the device, whose driver may be able only to compile
    #[arg(long, requires = "statistics")]
    no_probes: bool,
    /// The Vulkan version and device features [default: vulkan1.2]
    #[arg(long, conflicts_with = "statistics", allow_hyphen_values = true)]
    #[arg(value_parser = oclc_compiler::parse_target)]
    target: Option<Target>,
    /// How kernels reach their buffers: descriptors (the default) or addresses
    #[arg(long, value_name = "MODE")]
    addressing: Option<Addressing>,
    #[command(flatten)]
    build: BuildOptions,
    #[command(flatten)]
    facts: facts::Args,
}

impl Args {
    pub fn run(&self) -> Result<(), Failure> {
        let path = &self.file;
        let bytes = std::fs::read(path).map_err(|error| Failure::Read(path.clone(), error))?;
        let device = self.statistics.then(|| self.open_device()).transpose()?;
        let is_module = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("spv"));
        let sections = match is_module {
            true => self.inspect_module(&bytes, device.as_ref())?,
            false => self.inspect_source(&bytes, device.as_ref())?,
        };
        if sections.is_empty() {
            return Err(Failure::Request("the program has no kernel".into()));
        }
        write_stdout(sections.join("\n").as_bytes())
    }

    fn open_device(&self) -> oclc_runtime::Result<Device> {
        let options = DeviceOptions { selector: self.device.clone(), ..DeviceOptions::default() };
        let adapters = Adapter::all(&options)?;
        let adapter = &adapters[Adapter::select(&adapters, &options)?];
        if self.no_probes { adapter.open_unprobed() } else { adapter.open() }
    }

    fn inspect_module(
        &self,
        bytes: &[u8],
        device: Option<&Device>,
    ) -> Result<Vec<String>, Failure> {
        if self.target.is_some()
            || self.addressing.is_some()
            || self.build.0 != Default::default()
            || self.facts != Default::default()
        {
            let message = "options for compiling apply to source, not to a .spv module";
            return Err(Failure::Request(message.into()));
        }
        let words: Vec<u32> =
            bytes.as_chunks().0.iter().map(|&it| u32::from_le_bytes(it)).collect();
        let reflection = Reflection::from_spirv(&words)
            .map_err(|error| Failure::Request(format!("'{}': {error}", self.file.display())))?;
        let kernels: Vec<_> = reflection.kernels.iter().map(|kernel| &kernel.signature).collect();
        let chosen = self.chosen(&kernels)?;
        Ok(describe(bytes, &reflection, device)?.drain(chosen).collect())
    }

    /// Each kernel gets a module of its own, as it does when it is launched.
    fn inspect_source(
        &self,
        bytes: &[u8],
        device: Option<&Device>,
    ) -> Result<Vec<String>, Failure> {
        let mut target =
            device.map(Device::target).or(self.target.as_ref()).cloned().unwrap_or_default();
        target.addressing = self.addressing.unwrap_or_default();
        let program =
            oclc_compiler::compile(Source::new(&self.file, bytes), &self.build.0, &target)?;
        Format::Auto.print(program.warnings());
        let kernels: Vec<_> = program.kernels().collect();
        let mut sections = Vec::new();
        for index in self.chosen(&kernels)? {
            let facts = self.facts.for_kernels(&kernels[index..=index])?;
            let module = program.generate(&target, Some(index), &facts)?;
            let bytes = bytemuck::cast_slice(&module.words);
            sections.extend(describe(bytes, &module.reflection, device)?);
        }
        Ok(sections)
    }

    /// The indices of the kernels to show.
    fn chosen(&self, kernels: &[&Signature]) -> Result<std::ops::Range<usize>, Failure> {
        match &self.kernel {
            Some(name) => find_kernel(kernels, name).map(|index| index..index + 1),
            None => Ok(0..kernels.len()),
        }
    }
}

/// A section for each kernel of a module.
fn describe(
    spirv: &[u8],
    module: &Reflection,
    device: Option<&Device>,
) -> Result<Vec<String>, Failure> {
    let mut sections: Vec<_> = module.kernels.iter().map(|it| report::kernel(module, it)).collect();
    if let Some(device) = device {
        #[expect(unsafe_code)]
        // SAFETY: Whoever gives a module to the driver vouches for it, as in `oclc run`.
        let statistics = unsafe { device.statistics(spirv) }?;
        for (section, statistics) in sections.iter_mut().zip(statistics) {
            *section += &report::statistics(device.info(), &statistics);
        }
    }
    Ok(sections)
}
