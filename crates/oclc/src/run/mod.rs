//! `oclc run`: launches one kernel, and prints or saves what it writes.

mod arguments;
mod arrays;
pub mod images;
mod outputs;
pub mod values;

use std::io::{self, Write};
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use oclc_compiler::Source;
use oclc_interface::{Addressing, ArgumentLayout};
use oclc_runtime::{Arg, Device, DeviceOptions, Kernel, NdRange, Program, QueueOptions};

use self::arguments::Argument;
pub use self::arguments::find_parameter;
use self::outputs::Destination;
use crate::build_options::BuildOptions;
use crate::failure::{Failure, Format};
use crate::output::is_standard_stream;

const ARGUMENT_HELP: &str = "\
Kernel arguments go in order, or in any order as NAME=ARGUMENT:
  value    2.5   1,2,3,4 (a vector)   int:1,float:2.5 (a struct)   @FILE
  buffer   @FILE.npy   @RAW_FILE   zeros:COUNT   1,2,3   null
  local    COUNT (of elements)
  image    @FILE.png   zeros:640x480   either with a format, as in zeros:64x64:r:float
  sampler  clamp_to_edge,nearest   normalized,repeat,linear

Example: oclc run saxpy.cl --global 3 a=2 x=1,2,3 y=@y.npy --save y=result.npy";

/// A buffer that was not asked for by name shows only this many elements.
const PREVIEW_ELEMENTS: usize = 64;

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = ARGUMENT_HELP)]
pub struct Args {
    /// OpenCL C source, or a .spv module from oclc
    file: PathBuf,
    /// The kernel's arguments; see below
    #[arg(allow_negative_numbers = true)]
    arguments: Vec<String>,
    /// The kernel to run, if the program has several
    #[arg(short, long, value_name = "NAME")]
    kernel: Option<String>,
    /// The number of work-items
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = parse_extent)]
    global: Extent,
    /// The size of a work-group [default: the kernel's required size, or a good one]
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = parse_extent)]
    local: Option<Extent>,
    /// The global id of the first work-item
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = parse_extent)]
    offset: Option<Extent>,
    /// Print all of a buffer [default: the start of each written buffer that is not saved]
    #[arg(long, value_name = "NAME")]
    print: Vec<String>,
    /// Save a buffer as a .npy file, an image as that or a .png file, or either as raw bytes under any other name
    #[arg(long, value_name = "NAME=FILE", value_parser = parse_save)]
    save: Vec<(String, PathBuf)>,
    /// An index or part of a name from `oclc devices` [default: OCLC_DEVICE, or the best]
    #[arg(long)]
    device: Option<String>,
    /// How a kernel from source reaches its buffers [default: OCLC_ADDRESSING, or descriptors]
    #[arg(long, value_name = "MODE")]
    #[arg(value_parser = PossibleValuesParser::new(["descriptors", "addresses"])
        .try_map(|mode| mode.parse::<Addressing>()))]
    addressing: Option<Addressing>,
    /// Run without checks, for timing. A .spv module always does
    #[arg(long)]
    unchecked: bool,
    #[command(flatten)]
    build: BuildOptions,
}

/// One to three numbers.
#[derive(Clone)]
struct Extent(Vec<u64>);

fn parse_extent(text: &str) -> Result<Extent, String> {
    match text.split(',').map(str::parse).collect::<Result<Vec<u64>, _>>() {
        Ok(numbers) if numbers.len() <= 3 => Ok(Extent(numbers)),
        _ => Err("expected one to three whole numbers, as in 640,480".into()),
    }
}

fn parse_save(text: &str) -> Result<(String, PathBuf), String> {
    let parts = text.split_once('=').filter(|(_, path)| !path.is_empty());
    let (name, path) = parts.ok_or("expected NAME=FILE")?;
    Ok((name.into(), path.into()))
}

impl From<oclc_runtime::Error> for Failure {
    fn from(error: oclc_runtime::Error) -> Failure {
        match error {
            oclc_runtime::Error::Fault(report) => Failure::Report(report),
            other => Failure::Request(other.to_string()),
        }
    }
}

impl Args {
    pub fn run(&self) -> Result<(), Failure> {
        let range = self.range()?;
        let options = DeviceOptions { selector: self.device.clone(), ..DeviceOptions::default() };
        let device = Device::with_options(&options)?;
        let kernel = self.choose_kernel(&self.load_program(&device)?)?;
        let arguments = arguments::parse(&self.arguments, kernel.signature(), &device)?;
        let outputs = self.outputs(&kernel, &arguments)?;

        let queue = device.queue_with(QueueOptions { profiling: true, ..QueueOptions::default() });
        let args: Vec<Arg> = arguments.iter().map(|argument| argument.arg.clone()).collect();
        let is_checked = !self.unchecked && !self.is_module();
        if !is_checked {
            kernel.program().check(None);
            #[expect(unsafe_code)]
            // SAFETY: Whoever asks to run a kernel unchecked vouches for it, as for any program.
            unsafe {
                kernel.program().trust();
            }
        }
        let event = queue.launch(&kernel, range, &args)?;
        outputs::write(&queue, kernel.signature(), &arguments, outputs)?;

        let time = event.timestamps().expect("the queue profiles").duration();
        let (name, device) = (&kernel.signature().name, &device.info().name);
        let checks = if is_checked { ", with checks" } else { "" };
        // If standard error is closed, there is nowhere left to say so.
        let _ = writeln!(io::stderr(), "{name} took {time:.1?} on {device}{checks}");
        Ok(())
    }

    fn range(&self) -> Result<NdRange, Failure> {
        let dimensions = self.global.0.len();
        let widen = |Extent(numbers): &Extent| {
            if numbers.len() != dimensions {
                let message = "--local and --offset need as many numbers as --global";
                return Err(Failure::Request(message.into()));
            }
            Ok(std::array::from_fn(|d| numbers.get(d).copied().unwrap_or_default()))
        };
        Ok(NdRange {
            dimensions: dimensions as u32,
            global_size: widen(&self.global)?,
            global_offset: self.offset.as_ref().map(widen).transpose()?.unwrap_or_default(),
            local_size: self.local.as_ref().map(widen).transpose()?,
        })
    }

    fn is_module(&self) -> bool {
        self.file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("spv"))
    }

    fn load_program(&self, device: &Device) -> Result<Program, Failure> {
        let path = &self.file;
        let bytes = std::fs::read(path).map_err(|error| Failure::Read(path.clone(), error))?;
        if self.is_module() {
            if self.addressing.is_some() || self.build.0 != Default::default() {
                let message =
                    "build options and --addressing apply to source, not to a .spv module";
                return Err(Failure::Request(message.into()));
            }
            return Program::from_spirv(device, &bytes)
                .map_err(|error| Failure::Request(format!("'{}': {error}", path.display())));
        }
        let compiled =
            oclc_compiler::compile(Source::new(path, &bytes), &self.build.0, device.target())?;
        Format::Auto.print(compiled.warnings());
        Ok(Program::from_compiled(device, compiled, self.addressing)?)
    }

    fn choose_kernel(&self, program: &Program) -> Result<Kernel, Failure> {
        match (&self.kernel, program.signatures()) {
            (Some(name), _) => Ok(program.kernel(name)?),
            (None, [only]) => Ok(program.kernel(&only.name)?),
            (None, []) => Err(Failure::Request("the program has no kernel".into())),
            (None, several) => {
                let names: Vec<_> = several.iter().map(|kernel| kernel.name.as_str()).collect();
                Err(Failure::Request(format!("choose one of {} with --kernel", names.join(", "))))
            }
        }
    }

    /// The index of each buffer to show or save.
    fn outputs(
        &self,
        kernel: &Kernel,
        arguments: &[Argument],
    ) -> Result<Vec<(usize, Destination)>, Failure> {
        let find_buffer = |name: &str| {
            let index = find_parameter(kernel.signature(), name)?;
            let not_buffer = || Failure::Request(format!("argument '{name}' is not a buffer"));
            arguments[index].arg.as_buffer().map(|_| index).ok_or_else(not_buffer)
        };
        let mut outputs = Vec::new();
        for (name, path) in &self.save {
            let index = find_buffer(name)?;
            if images::is_png(path) {
                let image =
                    arguments[index].arg.as_image().ok_or(format!("'{name}' is not an image"));
                let layout = image.and_then(|image| images::png_layout(image.description().format));
                layout.map_err(Failure::Request)?;
            }
            outputs.push((index, Destination::File(path.clone())));
        }
        for name in &self.print {
            outputs.push((find_buffer(name)?, Destination::Text { max_elements: usize::MAX }));
        }
        if self.print.is_empty() && !self.save.iter().any(|(_, path)| is_standard_stream(path)) {
            for (index, place) in kernel.layout()?.arguments.iter().enumerate() {
                let is_output = matches!(place, ArgumentLayout::Buffer { written: true, .. })
                    && arguments[index].arg.as_buffer().is_some();
                if is_output && outputs.iter().all(|&(saved, _)| saved != index) {
                    outputs.push((index, Destination::Text { max_elements: PREVIEW_ELEMENTS }));
                }
            }
        }
        Ok(outputs)
    }
}
