//! Computes the expected results on the host with clang, which shares no code with oclc.
//!
//! Starting clang costs more than compiling a program, so many programs make one executable. It
//! also holds `builtins.cl`, and `host.c`, which runs the work-items.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::language::file_scope_names;
use crate::program::{Argument, Buffer, KERNEL, Launch, Outputs, Program, Role};

const SUPPORT: [(&str, &str); 2] =
    [("builtins.cl", include_str!("builtins.cl")), ("host.c", include_str!("host.c"))];

/// Every type is content with a buffer that starts at a multiple of this.
const BUFFER_ALIGN_BYTES: usize = 128;

pub struct Reference {
    /// Holds the object files of [`SUPPORT`].
    folder: TempDir,
}

/// The memory of one launch, and the arguments that point into it.
#[derive(Default)]
struct Memory {
    bytes: Vec<u8>,
    /// Where each argument starts.
    starts: Vec<usize>,
}

impl Reference {
    pub fn open() -> Result<Reference> {
        let folder = tempfile::tempdir()?;
        for (name, text) in SUPPORT {
            fs::write(folder.path().join(name), text)?;
            output_of(clang(folder.path()).args(["-c", name]))?;
        }
        Ok(Reference { folder })
    }

    /// Each program as a file for `tests/cases/run` that expects the reference's results.
    pub fn cases(&self, programs: &[Program]) -> Result<Vec<String>> {
        let (mut text, mut calls, mut input) = (String::new(), Vec::new(), Vec::new());
        let mut memories = Vec::new();
        for (index, program) in programs.iter().enumerate() {
            text += &with_own_names(&program.source(), index);
            for launch in &program.launches {
                let memory = Memory::of(launch);
                let arguments = memory.arguments(launch).join(", ");
                calls
                    .push(format!("case {}: {KERNEL}_{index}({arguments}); break;\n", calls.len()));
                input.extend(request(launch, &memory));
                memories.push(memory);
            }
        }
        text += "void run_item(int launch, ulong memory) { switch (launch) {\n";
        let output = self.run(&format!("{text}{}}} }}\n", calls.concat()), &input)?;

        let (mut memories, mut rest) = (memories.into_iter(), &output[..]);
        let mut next_outputs = |launch: &Launch| {
            let memory = memories.next().expect("each launch has its memory");
            let after = rest.split_off(..memory.bytes.len()).context("the reference ends early")?;
            Ok(memory.outputs(launch, after))
        };
        let case = |program: &Program| {
            let expected = program.launches.iter().map(&mut next_outputs);
            Ok(program.case(&expected.collect::<Result<Vec<_>>>()?))
        };
        programs.iter().map(case).collect()
    }

    fn run(&self, source: &str, input: &[u8]) -> Result<Vec<u8>> {
        let scratch = tempfile::tempdir_in(&self.folder)?;
        let folder = scratch.path();
        fs::write(folder.join("all.cl"), source)?;
        fs::write(folder.join("input"), input)?;
        output_of(clang(folder).args([
            "all.cl",
            "../builtins.o",
            "../host.o",
            "-lm",
            "-o",
            "all",
        ]))?;
        output_of(Command::new(folder.join("all")).stdin(File::open(folder.join("input"))?))
    }
}

/// Gives what a program declares a suffix, so that programs can share a file.
fn with_own_names(source: &str, index: usize) -> String {
    let rename = |name: String| format!("#undef {name}\n#define {name} {name}_{index}\n");
    file_scope_names().chain([KERNEL.to_owned()]).map(rename).collect::<String>() + source
}

/// What `host.c` reads for one launch.
fn request(launch: &Launch, memory: &Memory) -> Vec<u8> {
    let three = |sizes: &[usize], rest| [0, 1, 2].map(|d| sizes.get(d).copied().unwrap_or(rest));
    let range = [
        three(&launch.global_size, 1),
        three(&launch.global_offset, 0),
        three(launch.local_size.as_deref().unwrap_or_default(), 1),
    ];
    let numbers = range.into_iter().flatten().chain([memory.bytes.len()]);
    numbers.flat_map(usize::to_ne_bytes).chain(memory.bytes.iter().copied()).collect()
}

impl Memory {
    fn of(launch: &Launch) -> Memory {
        let mut memory = Memory::default();
        for argument in &launch.arguments {
            let start = match *argument {
                Argument::Integer(..) => 0,
                Argument::Local { size_bytes } => memory.add(vec![0; size_bytes]),
                Argument::Buffer(ref buffer) => memory.add(buffer.bytes()),
                Argument::Within { parent, offset_bytes, .. } => {
                    memory.starts[parent] + offset_bytes
                }
            };
            memory.starts.push(start);
        }
        memory
    }

    fn add(&mut self, bytes: Vec<u8>) -> usize {
        let start = self.bytes.len();
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(BUFFER_ALIGN_BYTES), 0);
        start
    }

    /// The arguments as expressions in OpenCL C.
    fn arguments(&self, launch: &Launch) -> Vec<String> {
        let expression = |(argument, start): (&Argument, &usize)| {
            let space = match argument {
                Argument::Integer(_, value) => return format!("{value}ul"),
                Argument::Local { .. } => "local",
                Argument::Buffer(Buffer { role: Role::Constant, .. }) => "constant",
                Argument::Buffer(_) | Argument::Within { .. } => "global",
            };
            format!("({space} void *)(memory + {start})")
        };
        launch.arguments.iter().zip(&self.starts).map(expression).collect()
    }

    /// Picks the outputs from this memory as it is `after` the launch.
    fn outputs(&self, launch: &Launch, after: &[u8]) -> Outputs {
        let output = |(index, argument): (usize, &Argument)| match argument {
            Argument::Buffer(buffer @ Buffer { role: Role::Output, .. }) => {
                Some((index, after[self.starts[index]..][..buffer.size_bytes()].to_vec()))
            }
            _ => None,
        };
        launch.arguments.iter().enumerate().filter_map(output).collect()
    }
}

/// Without optimisation, an object may be accessed through any type, as oclc promises.
fn clang(folder: &Path) -> Command {
    let mut command = Command::new(std::env::var_os("CLANG").unwrap_or("clang-15".into()));
    command.current_dir(folder).args(["-w", "-O0"]);
    command
}

fn output_of(command: &mut Command) -> Result<Vec<u8>> {
    let name = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot start {name}"))?;
    let messages = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "the reference fails: {name}: {}\n{messages}", output.status);
    Ok(output.stdout)
}
