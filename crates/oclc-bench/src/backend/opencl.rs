//! Runs workloads through the OpenCL API. The ICD loader is opened at run time.

use std::ptr;
use std::time::Duration;

use anyhow::{Context as _, Result, anyhow};
use opencl3::command_queue::{CL_QUEUE_PROFILING_ENABLE, CommandQueue};
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, Device};
use opencl3::event::Event;
use opencl3::kernel::{Kernel, set_kernel_arg};
use opencl3::memory::{Buffer, CL_MEM_READ_WRITE, ClMem};
use opencl3::platform::{Platform, get_platforms};
use opencl3::program::Program;
use opencl3::types::CL_BLOCKING;

use super::{Backend, Session};
use crate::workload::{Argument, BufferId, Launch, Workload};

pub struct OpenCl {
    name: String,
    device_name: String,
    queue: CommandQueue,
    context: Context,
}

impl OpenCl {
    /// The first device of each platform.
    pub fn platforms() -> Result<Vec<Result<OpenCl>>> {
        Ok(get_platforms()?.iter().map(OpenCl::new).collect())
    }

    fn new(platform: &Platform) -> Result<OpenCl> {
        let name = platform.name()?;
        let devices = platform.get_devices(CL_DEVICE_TYPE_ALL)?;
        let device =
            Device::new(*devices.first().with_context(|| format!("{name} has no device"))?);
        let context = Context::from_device(&device)?;
        #[allow(deprecated, reason = "OpenCL 1.2 platforms have no other call")]
        let queue = CommandQueue::create_default(&context, CL_QUEUE_PROFILING_ENABLE)?;
        Ok(OpenCl { name, device_name: device.name()?, queue, context })
    }
}

impl Backend for OpenCl {
    fn name(&self) -> &str {
        &self.name
    }

    fn device_name(&self) -> &str {
        &self.device_name
    }

    fn open<'a>(&'a self, workload: &'a Workload) -> Result<Box<dyn Session + 'a>> {
        let allocate = |bytes: &Vec<u8>| {
            // SAFETY: The flags ask for no host pointer.
            unsafe {
                Buffer::create(&self.context, CL_MEM_READ_WRITE, bytes.len(), ptr::null_mut())
            }
        };
        let buffers = workload.buffers.iter().map(allocate).collect::<Result<_, _>>()?;
        Ok(Box::new(OpenClSession { backend: self, workload, buffers, kernels: Vec::new() }))
    }
}

struct OpenClSession<'a> {
    backend: &'a OpenCl,
    workload: &'a Workload,
    buffers: Vec<Buffer<u8>>,
    /// One for each launch, with its arguments set.
    kernels: Vec<Kernel>,
}

impl OpenClSession<'_> {
    fn bind(&self, program: &Program, launch: &Launch) -> Result<Kernel> {
        let kernel = Kernel::create(program, launch.kernel)?;
        for (index, argument) in (0..).zip(&launch.arguments) {
            // SAFETY: A workload's arguments match its kernels, and each pointer is valid for the
            // size that goes with it.
            unsafe {
                match argument {
                    Argument::Value(bytes) => {
                        set_kernel_arg(kernel.get(), index, bytes.len(), bytes.as_ptr().cast())
                            .map_err(Into::into)
                    }
                    Argument::Buffer(id) => kernel.set_arg(index, &self.buffers[id.0].get()),
                    Argument::Local { size_bytes } => {
                        kernel.set_arg_local_buffer(index, *size_bytes)
                    }
                }?;
            }
        }
        Ok(kernel)
    }

    fn enqueue(&self, kernel: &Kernel, launch: &Launch) -> Result<Event> {
        let (dimensions, global) = (launch.global_size.len() as u32, launch.global_size.as_ptr());
        let local = launch.local_size.as_ref().map_or(ptr::null(), Vec::as_ptr);
        let queue = &self.backend.queue;
        // SAFETY: Both sizes have one number for each dimension, and a workload's kernels stay
        // inside their buffers.
        let event = unsafe {
            queue.enqueue_nd_range_kernel(kernel.get(), dimensions, ptr::null(), global, local, &[])
        };
        Ok(event?)
    }
}

impl Session for OpenClSession<'_> {
    fn reset(&mut self) -> Result<()> {
        let queue = &self.backend.queue;
        for (buffer, bytes) in self.buffers.iter_mut().zip(&self.workload.buffers) {
            // SAFETY: The call blocks, so `bytes` outlives the transfer.
            unsafe { queue.enqueue_write_buffer(buffer, CL_BLOCKING, 0, bytes, &[]) }?;
        }
        Ok(queue.finish()?)
    }

    fn build(&mut self, source: &str) -> Result<()> {
        let program = Program::create_and_build_from_source(&self.backend.context, source, "")
            .map_err(|log| anyhow!(log))?;
        let kernels = self.workload.launches.iter().map(|launch| self.bind(&program, launch));
        self.kernels = kernels.collect::<Result<_>>()?;
        Ok(())
    }

    fn run(&mut self, iterations: usize) -> Result<Duration> {
        let launches =
            (0..iterations).flat_map(|_| self.kernels.iter().zip(&self.workload.launches));
        let events = launches.map(|(kernel, launch)| self.enqueue(kernel, launch));
        let events = events.collect::<Result<Vec<Event>>>()?;
        self.backend.queue.finish()?;
        let (first, last) = events.first().zip(events.last()).context("nothing was launched")?;
        Ok(Duration::from_nanos(last.profiling_command_end()? - first.profiling_command_start()?))
    }

    fn read(&self, id: BufferId) -> Result<Vec<u8>> {
        let (queue, buffer) = (&self.backend.queue, &self.buffers[id.0]);
        let mut bytes = vec![0; self.workload.buffers[id.0].len()];
        // SAFETY: The call blocks, so `bytes` outlives the transfer.
        unsafe { queue.enqueue_read_buffer(buffer, CL_BLOCKING, 0, &mut bytes, &[]) }?;
        Ok(bytes)
    }
}
