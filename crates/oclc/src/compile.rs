//! `oclc FILE`: compiles one program.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use oclc_compiler::{Source, read_source};
use oclc_interface::{Addressing, Signature, Target};

use crate::build_options::BuildOptions;
use crate::failure::{Failure, Format};
use crate::output::{check_destinations, is_standard_stream, write_files};
use crate::{depfile, facts};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The OpenCL C source, or - for standard input
    #[arg(required = true)]
    file: Option<PathBuf>,
    /// Where to write, or - for standard output [default: NAME.spv; standard output for text]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Only preprocess
    #[arg(short = 'E', conflicts_with_all = ["emit", "reflect", "kernel"])]
    preprocess_only: bool,
    /// What to write
    #[arg(long, value_name = "KIND", default_value = "spirv")]
    emit: Emit,
    /// Also write the kernels' layout as JSON, to standard output if no file is named
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    reflect: Option<PathBuf>,
    /// Compile only this kernel
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// The Vulkan version and device features, as in vulkan1.1,+fused-fma32,-int64
    #[arg(long, default_value = "vulkan1.2", allow_hyphen_values = true)]
    #[arg(value_parser = oclc_compiler::parse_target)]
    target: Target,
    /// How kernels reach their buffers
    #[arg(long, value_name = "MODE", default_value = "descriptors")]
    #[arg(value_parser = PossibleValuesParser::new(["descriptors", "addresses"])
        .try_map(|mode| mode.parse::<Addressing>()))]
    addressing: Addressing,
    /// How to show errors and warnings
    #[arg(long, value_name = "FORMAT", default_value = "auto")]
    diagnostics: Format,
    /// Also write a dependency file for make or ninja: the output's name, ending in .d
    #[arg(long = "MD")]
    write_depfile: bool,
    /// Write the dependency file here
    #[arg(long = "MF", value_name = "FILE")]
    depfile: Option<PathBuf>,
    /// The target of the dependency file's rule [default: the output]
    #[arg(long = "MT", value_name = "TARGET")]
    depfile_target: Option<PathBuf>,
    #[command(flatten)]
    build: BuildOptions,
    #[command(flatten)]
    facts: facts::Args,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Emit {
    /// A SPIR-V module
    Spirv,
    /// The module as assembly text
    SpirvText,
    /// The IR after optimisation
    Ir,
    /// The IR as the front end makes it
    InitialIr,
}

/// What a compilation made.
struct Products {
    output: Vec<u8>,
    reflection: Option<Vec<u8>>,
    headers: Vec<PathBuf>,
}

pub fn run(args: &Args) -> ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    keep_freed_memory();
    args.diagnostics.conclude(args.compile_and_write())
}

/// glibc gives memory back between passes, and taking it again costs a page fault for each page.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
fn keep_freed_memory() {
    for (setting, bytes) in [(libc::M_MMAP_THRESHOLD, 4 << 20), (libc::M_TRIM_THRESHOLD, 32 << 20)]
    {
        // SAFETY: These settings only tune the allocator, and no other thread runs yet.
        unsafe { libc::mallopt(setting, bytes) };
    }
}

impl Args {
    fn compile_and_write(&self) -> Result<(), Failure> {
        let input = self.file.as_deref().filter(|path| !is_standard_stream(path));
        let output = self.output_path(input)?;
        let path = input.unwrap_or(Path::new("<stdin>"));
        let bytes = read(input).map_err(|error| Failure::Read(path.into(), error))?;
        let products = self.compile(Source::new(path, &bytes))?;

        let mut files = Vec::new();
        if let Some(depfile) = self.depfile_path(&output)? {
            let target = self.depfile_target.as_ref().unwrap_or(&output);
            files.push((depfile, depfile::rule(target, input, &products.headers)));
        }
        files.extend(self.reflect.clone().zip(products.reflection));
        files.push((output, products.output));
        let inputs = input.into_iter().chain(products.headers.iter().map(PathBuf::as_path));
        check_destinations(&files, inputs)?;
        write_files(&files)
    }

    fn output_path(&self, input: Option<&Path>) -> Result<PathBuf, Failure> {
        let is_text = self.preprocess_only || self.emit != Emit::Spirv;
        match (&self.output, input.and_then(Path::file_name)) {
            (Some(path), _) => Ok(path.clone()),
            _ if is_text => Ok("-".into()),
            (None, Some(name)) => Ok(Path::new(name).with_extension("spv")),
            (None, None) if !io::stdout().is_terminal() => Ok("-".into()),
            (None, None) => Err(Failure::Request("SPIR-V is binary; name a file with -o".into())),
        }
    }

    fn depfile_path(&self, output: &Path) -> Result<Option<PathBuf>, Failure> {
        if self.depfile.is_some() || !self.write_depfile {
            return Ok(self.depfile.clone());
        }
        if is_standard_stream(output) {
            return Err(Failure::Request("-MD needs a file name from -o or -MF".into()));
        }
        Ok(Some(output.with_extension("d")))
    }

    fn compile(&self, source: Source) -> Result<Products, Failure> {
        let target = Target { addressing: self.addressing, ..self.target.clone() };
        if self.preprocess_only {
            let result = oclc_compiler::preprocess(source, &self.build.0, &target)?;
            self.diagnostics.print(&result.warnings);
            let output = result.text.into_bytes();
            return Ok(Products { output, reflection: None, headers: result.dependencies });
        }
        let program = oclc_compiler::compile(source, &self.build.0, &target)?;
        self.diagnostics.print(program.warnings());
        let kernels: Vec<_> = program.kernels().collect();
        let kernel = self.kernel.as_deref().map(|name| find_kernel(&kernels, name)).transpose()?;
        let facts =
            self.facts.for_kernels(kernel.map_or(&kernels, |index| &kernels[index..=index]))?;
        let mut reflection = None;
        let mut generate = || -> Result<Vec<u32>, Failure> {
            let module = program.generate(&target, kernel, &facts)?;
            reflection = Some(module.reflection);
            Ok(module.words)
        };
        let output = match self.emit {
            Emit::Spirv => generate()?.into_iter().flat_map(u32::to_le_bytes).collect(),
            Emit::SpirvText => (oclc_compiler::disassemble(&generate()?) + "\n").into_bytes(),
            Emit::Ir | Emit::InitialIr if self.reflect.is_some() => {
                return Err(Failure::Request("--reflect describes SPIR-V, not IR".into()));
            }
            Emit::Ir => program.optimized_ir(&target, kernel, &facts)?.into_bytes(),
            Emit::InitialIr => program.ir().to_string().into_bytes(),
        };
        let reflection = reflection.filter(|_| self.reflect.is_some()).map(|reflection| {
            let json = serde_json::to_string_pretty(&reflection).expect("reflection is plain data");
            (json + "\n").into_bytes()
        });
        let headers = program.dependencies().to_vec();
        // The process is about to end, which frees it faster.
        std::mem::forget(program);
        Ok(Products { output, reflection, headers })
    }
}

fn read(input: Option<&Path>) -> io::Result<Vec<u8>> {
    match input {
        Some(path) => read_source(File::open(path)?),
        None => read_source(io::stdin()),
    }
}

pub fn find_kernel(kernels: &[&Signature], name: &str) -> Result<usize, Failure> {
    kernels.iter().position(|kernel| kernel.name == name).ok_or_else(|| {
        let names: Vec<_> = kernels.iter().map(|kernel| kernel.name.as_str()).collect();
        Failure::Request(format!("no kernel '{name}'; the program has: {}", names.join(", ")))
    })
}
