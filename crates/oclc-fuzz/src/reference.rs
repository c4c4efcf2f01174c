//! Computes the expected results with PoCL, which shares no code with oclc.

use std::ptr;
use std::sync::Mutex;

use anyhow::{Context as _, Result, anyhow};
use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_CPU, Device};
use opencl3::kernel::{Kernel, set_kernel_arg};
use opencl3::memory::{Buffer, CL_MEM_COPY_HOST_PTR, CL_MEM_READ_WRITE, ClMem};
use opencl3::platform::get_platforms;
use opencl3::types::CL_BLOCKING;

use crate::program::{Argument, KERNEL, Launch, Outputs, Program};

const PLATFORM: &str = "Portable Computing Language";
/// Without optimisation, an object may be accessed through any type, as oclc promises.
const BUILD_OPTIONS: &str = "-w -cl-opt-disable -cl-std=CL1.2";

pub struct Reference {
    queue: CommandQueue,
    context: Context,
}

impl Reference {
    pub fn open() -> Result<Reference> {
        // While one thread starts PoCL, others see a device that is half set up, or none.
        static OPENING: Mutex<()> = Mutex::new(());
        let _alone = OPENING.lock();

        let platforms = get_platforms().unwrap_or_default();
        let platform = (platforms.iter())
            .find(|platform| platform.name().is_ok_and(|name| name == PLATFORM))
            .context("PoCL is not installed (Debian and Ubuntu: apt install pocl-opencl-icd)")?;
        let devices = platform.get_devices(CL_DEVICE_TYPE_CPU)?;
        let device = Device::new(*devices.first().context("PoCL has no device")?);
        let context = Context::from_device(&device)?;
        #[allow(deprecated, reason = "the other call needs OpenCL 2.0")]
        let queue = CommandQueue::create_default(&context, 0)?;
        Ok(Reference { queue, context })
    }

    /// The outputs of each launch.
    pub(crate) fn run(&self, program: &Program) -> Result<Vec<Outputs>> {
        let build = opencl3::program::Program::create_and_build_from_source;
        let built = build(&self.context, &program.source(), BUILD_OPTIONS)
            .map_err(|log| anyhow!("PoCL rejects the program: {log}"))?;
        let kernel = Kernel::create(&built, KERNEL)?;
        program.launches.iter().map(|launch| self.launch(&kernel, launch)).collect()
    }

    fn launch(&self, kernel: &Kernel, launch: &Launch) -> Result<Outputs> {
        let mut buffers = Vec::new();
        for (index, argument) in (0..).zip(&launch.arguments) {
            buffers.push(self.make_buffer(argument, &buffers)?);
            set_argument(kernel, index, argument, buffers[index as usize].as_ref())?;
        }

        let dimensions = launch.global_size.len() as u32;
        let (offset, global) = (launch.global_offset.as_ptr(), launch.global_size.as_ptr());
        let local = launch.local_size.as_ref().map_or(ptr::null(), Vec::as_ptr);
        // SAFETY: Each list has a number for each dimension, and generated kernels stay inside
        // their buffers.
        unsafe {
            self.queue.enqueue_nd_range_kernel(kernel.get(), dimensions, offset, global, local, &[])
        }?;

        let mut outputs = Outputs::new();
        for (index, pair) in launch.arguments.iter().zip(&buffers).enumerate() {
            if let (Argument::Buffer(contents), Some(buffer)) = pair
                && contents.is_output
            {
                let mut bytes = vec![0; contents.size_bytes()];
                // SAFETY: The call blocks, so `bytes` outlives the transfer.
                unsafe { self.queue.enqueue_read_buffer(buffer, CL_BLOCKING, 0, &mut bytes, &[]) }?;
                outputs.push((index, bytes));
            }
        }
        Ok(outputs)
    }

    fn make_buffer(
        &self,
        argument: &Argument,
        earlier: &[Option<Buffer<u8>>],
    ) -> Result<Option<Buffer<u8>>> {
        let buffer = match *argument {
            Argument::Integer(..) | Argument::Local { .. } => return Ok(None),
            Argument::Buffer(ref contents) => {
                let mut bytes = contents.bytes();
                let flags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
                // SAFETY: The call copies as many bytes as there are.
                unsafe {
                    Buffer::create(&self.context, flags, bytes.len(), bytes.as_mut_ptr().cast())
                }
            }
            Argument::Within { parent, offset_bytes, size_bytes } => {
                let parent = earlier[parent].as_ref().context("the parent is not a buffer")?;
                // SAFETY: The flags ask for no host pointer, and OpenCL checks the bounds.
                unsafe { parent.create_sub_buffer(CL_MEM_READ_WRITE, offset_bytes, size_bytes) }
            }
        };
        Ok(Some(buffer?))
    }
}

fn set_argument(
    kernel: &Kernel,
    index: u32,
    argument: &Argument,
    buffer: Option<&Buffer<u8>>,
) -> Result<()> {
    // SAFETY: The generators give each parameter its kind of argument, and no integer has more
    // bytes than `value`.
    unsafe {
        match *argument {
            Argument::Integer(scalar, value) => {
                let (bytes, size_bytes) = (value.to_le_bytes(), scalar.size_bytes() as usize);
                set_kernel_arg(kernel.get(), index, size_bytes, bytes.as_ptr().cast())
                    .map_err(Into::into)
            }
            Argument::Local { size_bytes } => kernel.set_arg_local_buffer(index, size_bytes),
            Argument::Buffer(_) | Argument::Within { .. } => {
                kernel.set_arg(index, &buffer.map_or(ptr::null_mut(), ClMem::get))
            }
        }?;
    }
    Ok(())
}
