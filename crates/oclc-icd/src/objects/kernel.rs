//! Kernels with their arguments.

use std::sync::Weak;

use oclc_runtime::interface::{ImageAccess, Parameter, ParameterKind, Signature};
use oclc_runtime::{self as runtime, Arg, Command, Image, NdRange};
use opencl_sys::*;
use parking_lot::Mutex;
use smallvec::SmallVec;

use super::build::Executable;
use super::program::Attachment;
use super::{Access, Memory, Program, Submission};
use crate::boundary::{Object, Shared};
use crate::error::{Result, ensure};

pub struct Kernel {
    pub program: Shared<Program>,
    /// The kernel on each device of the context that the program is built for.
    pub built: Vec<Option<runtime::Kernel>>,
    /// Any of those. They have the same parameters.
    first: runtime::Kernel,
    pub has_argument_info: bool,
    arguments: Mutex<Vec<Option<Argument>>>,
    attachment: Attachment,
}

#[derive(Clone)]
enum Argument {
    /// One that is the same on every device.
    Plain(Arg),
    /// The specification forbids a kernel to keep its memory objects alive.
    Memory(Weak<Object<Memory>>),
}

impl Kernel {
    pub fn new(program: &Object<Program>, name: &str) -> Result<Kernel> {
        let (executables, attachment) = program.executables()?;
        let find = |executable: &Option<Executable>| executable.as_ref()?.program.kernel(name).ok();
        let built: Vec<_> = executables.iter().map(find).collect();
        let first = built.iter().flatten().next().ok_or(CL_INVALID_KERNEL_NAME)?.clone();

        let shape = |parameter: &Parameter| (parameter.kind, parameter.data, parameter.image);
        let shapes = |kernel: &runtime::Kernel| -> Vec<_> {
            kernel.signature().parameters.iter().map(shape).collect()
        };
        let alike = built.iter().flatten().filter(|kernel| shapes(kernel) == shapes(&first));
        ensure(
            alike.count() == executables.iter().flatten().count(),
            CL_INVALID_KERNEL_DEFINITION,
        )?;

        let arguments = Mutex::new(vec![None; first.signature().parameters.len()]);
        let has_argument_info = executables.iter().flatten().any(|e| e.has_argument_info);
        Ok(Kernel {
            program: program.share(),
            built,
            first,
            has_argument_info,
            arguments,
            attachment,
        })
    }

    pub fn signature(&self) -> &Signature {
        self.first.signature()
    }

    pub fn set_plain(&self, index: usize, argument: Arg) {
        self.arguments.lock()[index] = Some(Argument::Plain(argument));
    }

    pub fn set_memory(&self, index: usize, memory: &Object<Memory>) {
        // Programs set the same buffers again before each launch.
        match &mut self.arguments.lock()[index] {
            Some(Argument::Memory(current)) if std::ptr::eq(current.as_ptr(), memory) => {}
            argument => *argument = Some(Argument::Memory(memory.downgrade())),
        }
    }

    /// The sizes of the `local` arguments that have been set.
    pub fn local_argument_bytes(&self) -> Vec<u64> {
        let size = |argument: &Argument| match argument {
            Argument::Plain(argument) => argument.as_local_bytes(),
            Argument::Memory(_) => None,
        };
        self.arguments.lock().iter().flatten().filter_map(size).collect()
    }

    pub fn launch(&self, mut to: Submission, kind: cl_command_type, range: NdRange) -> Result {
        let device = to.queue.device;
        let kernel = self.built[device].as_ref().ok_or(CL_INVALID_PROGRAM_EXECUTABLE)?;
        let mut arguments = SmallVec::<[Arg; 16]>::new();
        for (argument, parameter) in self.arguments.lock().iter().zip(&self.signature().parameters)
        {
            arguments.push(match argument.as_ref().ok_or(CL_INVALID_KERNEL_ARGS)? {
                Argument::Plain(argument) => argument.clone(),
                Argument::Memory(memory) => {
                    let memory = memory.upgrade().ok_or(CL_INVALID_MEM_OBJECT)?;
                    memory_argument(&mut to, &memory, parameter)?
                }
            });
        }
        // SAFETY: In OpenCL, the application answers for what its kernels access.
        let command = unsafe { Command::launch_unchecked(kernel, range, &arguments) };
        to.run(kind, command.inspect_err(|error| self.program.note_failure(device, error)))
    }
}

fn memory_argument(
    submission: &mut Submission,
    memory: &Object<Memory>,
    parameter: &Parameter,
) -> Result<Arg> {
    let only_reads = memory.has_flag(CL_MEM_READ_ONLY)
        || parameter.kind == ParameterKind::Constant
        || parameter.image.is_some_and(|image| image.access == ImageAccess::ReadOnly);
    let buffer =
        submission.buffer(memory, if only_reads { Access::Read } else { Access::Write })?;
    match memory.options.image {
        Some(description) => Ok(Arg::from(&submission.check(Image::new(&buffer, description))?)),
        None if memory.has_flag(CL_MEM_READ_ONLY) => Ok(Arg::from(&buffer).read_only()),
        None => Ok(Arg::from(&buffer)),
    }
}

impl Clone for Kernel {
    fn clone(&self) -> Kernel {
        Kernel {
            program: self.program.clone(),
            built: self.built.clone(),
            first: self.first.clone(),
            has_argument_info: self.has_argument_info,
            arguments: Mutex::new(self.arguments.lock().clone()),
            attachment: self.attachment.clone(),
        }
    }
}
