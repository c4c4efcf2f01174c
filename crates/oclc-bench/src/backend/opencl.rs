//! Runs workloads through the OpenCL API. The ICD loader is opened at run time.

use std::collections::BTreeMap;
use std::ptr;

use anyhow::{Context as _, Result, anyhow, ensure};
use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, Device};
use opencl3::error_codes::{CL_SUCCESS, ClError};
use opencl3::kernel::{Kernel, set_kernel_arg};
use opencl3::memory::{
    Buffer, CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_WRITE, CL_RGBA, CL_UNORM_INT8, ClMem, Image,
};
use opencl3::platform::{Platform, get_platforms};
use opencl3::program::Program;
use opencl3::types::{CL_BLOCKING, cl_image_desc, cl_image_format, cl_mem};

use super::{Backend, Candidate, Session};
use crate::workload::{Argument, Launch, Memory, MemoryId, Range, Workload};

const ORIGIN: [usize; 3] = [0; 3];

/// The first device of each platform.
pub fn candidates() -> Vec<Result<Candidate>> {
    match get_platforms() {
        Ok(platforms) => platforms.iter().map(candidate).collect(),
        Err(error) => vec![Err(anyhow!("no OpenCL platform: {error}"))],
    }
}

fn candidate(platform: &Platform) -> Result<Candidate> {
    let name = platform.name()?;
    let devices = platform.get_devices(CL_DEVICE_TYPE_ALL)?;
    let device = Device::new(*devices.first().with_context(|| format!("{name} has no device"))?);
    Ok(Candidate { name, device_name: device.name()?, start: Box::new(move || start(device)) })
}

fn start(device: Device) -> Result<Box<dyn Backend>> {
    let context = Context::from_device(&device)?;
    #[allow(deprecated, reason = "OpenCL 1.2 platforms have no other call")]
    let queue = CommandQueue::create_default(&context, 0)?;
    Ok(Box::new(OpenCl { has_images: device.image_support()?, queue, context }))
}

struct OpenCl {
    has_images: bool,
    queue: CommandQueue,
    context: Context,
}

enum Object {
    Buffer(Buffer<u8>),
    Image { image: Image, region: [usize; 3] },
}

impl Object {
    fn handle(&self) -> cl_mem {
        match self {
            Object::Buffer(buffer) => buffer.get(),
            Object::Image { image, .. } => image.get(),
        }
    }
}

impl OpenCl {
    fn allocate(&self, memory: &Memory) -> Result<Object> {
        let (context, flags, no_host) = (&self.context, CL_MEM_READ_WRITE, ptr::null_mut());
        let Some([width, height]) = memory.image_size else {
            // SAFETY: The flags ask for no host pointer.
            let buffer = unsafe { Buffer::create(context, flags, memory.contents.len(), no_host) };
            return Ok(Object::Buffer(buffer?));
        };
        let format = cl_image_format {
            image_channel_order: CL_RGBA,
            image_channel_data_type: CL_UNORM_INT8,
        };
        let description = cl_image_desc {
            image_type: CL_MEM_OBJECT_IMAGE2D,
            image_width: width,
            image_height: height,
            // SAFETY: The other fields are numbers and a handle, which may be null.
            ..unsafe { std::mem::zeroed() }
        };
        // SAFETY: The flags ask for no host pointer.
        let image = unsafe { Image::create(context, flags, &format, &description, no_host) }?;
        Ok(Object::Image { image, region: [width, height, 1] })
    }
}

impl Backend for OpenCl {
    fn has_images(&self) -> bool {
        self.has_images
    }

    fn open<'a>(&'a self, workload: &'a Workload) -> Result<Box<dyn Session + 'a>> {
        let objects = workload.memory.iter().map(|memory| self.allocate(memory));
        let objects = objects.collect::<Result<_>>()?;
        Ok(Box::new(OpenClSession { backend: self, workload, objects, kernels: BTreeMap::new() }))
    }
}

struct OpenClSession<'a> {
    backend: &'a OpenCl,
    workload: &'a Workload,
    objects: Vec<Object>,
    /// As in most programs, launches share a kernel object and set its arguments each time.
    kernels: BTreeMap<&'static str, Kernel>,
}

impl OpenClSession<'_> {
    fn set_argument(&self, kernel: &Kernel, index: u32, argument: &Argument) -> Result<()> {
        // SAFETY: A workload's arguments match its kernels, and each pointer is valid for the size
        // that goes with it.
        unsafe {
            match argument {
                Argument::Value(bytes) => {
                    set_kernel_arg(kernel.get(), index, bytes.len(), bytes.as_ptr().cast())
                        .map_err(ClError)
                }
                Argument::Memory(id) => kernel.set_arg(index, &self.objects[id.0].handle()),
                Argument::Local { size_bytes } => kernel.set_arg_local_buffer(index, *size_bytes),
            }?;
        }
        Ok(())
    }

    /// Calls the loader itself, because the wrappers ask for an event, and that costs time.
    fn enqueue(&self, kernel: &Kernel, range: &Range) -> Result<()> {
        let or_null =
            |sizes: &Option<[usize; 3]>| sizes.as_ref().map_or(ptr::null(), |s| s.as_ptr());
        let loader = cl3::load_library().as_ref().map_err(|error| anyhow!("{error}"))?;
        let status = loader.clEnqueueNDRangeKernel(
            self.backend.queue.get(),
            kernel.get(),
            range.dimensions,
            or_null(&range.offset),
            range.global_size.as_ptr(),
            or_null(&range.local_size),
            0,
            ptr::null(),
            ptr::null_mut(),
        );
        let status = status.context("the loader has no clEnqueueNDRangeKernel")?;
        ensure!(status == CL_SUCCESS, ClError(status));
        Ok(())
    }
}

impl Session for OpenClSession<'_> {
    fn build(&mut self) -> Result<()> {
        let source = &self.workload.source;
        let program = Program::create_and_build_from_source(&self.backend.context, source, "")
            .map_err(|log| anyhow!(log))?;
        for name in self.workload.kernel_names() {
            self.kernels.insert(name, Kernel::create(&program, name)?);
        }
        Ok(())
    }

    fn launch(&mut self, launch: &Launch) -> Result<()> {
        let kernel = &self.kernels[launch.kernel];
        for (index, argument) in (0..).zip(&launch.arguments) {
            self.set_argument(kernel, index, argument)?;
        }
        self.enqueue(kernel, &launch.range)
    }

    fn wait(&mut self) -> Result<()> {
        Ok(self.backend.queue.finish()?)
    }

    fn write(&mut self, id: MemoryId, bytes: &[u8]) -> Result<()> {
        assert_eq!(bytes.len(), self.workload.memory[id.0].contents.len());
        let queue = &self.backend.queue;
        // SAFETY: `bytes` is as large as the object, and the call blocks while it reads them.
        unsafe {
            match &mut self.objects[id.0] {
                Object::Buffer(to) => queue.enqueue_write_buffer(to, CL_BLOCKING, 0, bytes, &[]),
                Object::Image { image, region } => {
                    let (origin, region) = (ORIGIN.as_ptr(), region.as_ptr());
                    let from = bytes.as_ptr().cast_mut().cast();
                    queue.enqueue_write_image(image, CL_BLOCKING, origin, region, 0, 0, from, &[])
                }
            }?;
        }
        // A blocking write may return when the data has only left `bytes`.
        self.wait()
    }

    fn read(&mut self, id: MemoryId, bytes: &mut [u8]) -> Result<()> {
        assert_eq!(bytes.len(), self.workload.memory[id.0].contents.len());
        let queue = &self.backend.queue;
        // SAFETY: `bytes` is as large as the object, and the call blocks while it writes them.
        unsafe {
            match &self.objects[id.0] {
                Object::Buffer(from) => queue.enqueue_read_buffer(from, CL_BLOCKING, 0, bytes, &[]),
                Object::Image { image, region } => {
                    let (origin, region) = (ORIGIN.as_ptr(), region.as_ptr());
                    let to = bytes.as_mut_ptr().cast();
                    queue.enqueue_read_image(image, CL_BLOCKING, origin, region, 0, 0, to, &[])
                }
            }?;
        }
        Ok(())
    }
}
