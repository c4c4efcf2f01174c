//! Runs workloads through `oclc-runtime`, in one addressing mode.

use std::collections::BTreeMap;

use anyhow::Result;
use oclc_runtime::compiler::{Options, Source, compile};
use oclc_runtime::interface::{Addressing, ImageShape};
use oclc_runtime::{
    Arg, CheckLevel, Device, Image, ImageDescription, ImageFormat, Kernel, NdRange, Placement,
    Program, Queue, RawBuffer,
};

use super::{Backend, Candidate, Session};
use crate::workload::{Argument, Launch, Memory, MemoryId, Workload};

/// The default device, in each addressing mode.
pub fn candidates() -> Vec<Result<Candidate>> {
    let device = match Device::new() {
        Ok(device) => device,
        Err(error) => return vec![Err(error.into())],
    };
    let candidate = |addressing| {
        let device = device.clone();
        Ok(Candidate {
            name: format!("oclc-runtime, {addressing}"),
            device_name: device.info().name.clone(),
            start: Box::new(move || Ok(Box::new(Runtime::new(&device, addressing)))),
        })
    };
    vec![candidate(Addressing::Descriptors), candidate(Addressing::Addresses)]
}

pub struct Runtime {
    device: Device,
    addressing: Addressing,
    /// Makes each launch wait, and fail if its kernel has a fault.
    pub checks: Option<CheckLevel>,
}

impl Runtime {
    pub fn new(device: &Device, addressing: Addressing) -> Runtime {
        Runtime { device: device.clone(), addressing, checks: None }
    }

    fn allocate(&self, memory: &Memory) -> Result<Object> {
        let buffer = self.device.raw_buffer(memory.contents.len() as u64, Placement::Device)?;
        let Some([width, height]) = memory.image_size else {
            return Ok(Object { argument: Arg::from(&buffer), buffer });
        };
        let size = [width as u64, height as u64, 1];
        let description = ImageDescription::packed(ImageShape::Plane, ImageFormat::RGBA8, size);
        Ok(Object { argument: Arg::from(&Image::new(&buffer, description)?), buffer })
    }
}

struct Object {
    buffer: RawBuffer,
    /// The buffer, or the image whose pixels it holds.
    argument: Arg,
}

impl Backend for Runtime {
    fn has_images(&self) -> bool {
        true
    }

    fn open<'a>(&'a self, workload: &'a Workload) -> Result<Box<dyn Session + 'a>> {
        let objects = workload.memory.iter().map(|memory| self.allocate(memory));
        Ok(Box::new(RuntimeSession {
            backend: self,
            workload,
            queue: self.device.queue(),
            objects: objects.collect::<Result<_>>()?,
            kernels: BTreeMap::new(),
        }))
    }
}

struct RuntimeSession<'a> {
    backend: &'a Runtime,
    workload: &'a Workload,
    queue: Queue,
    objects: Vec<Object>,
    kernels: BTreeMap<&'static str, Kernel>,
}

impl Session for RuntimeSession<'_> {
    fn build(&mut self) -> Result<()> {
        let Runtime { device, addressing, checks } = self.backend;
        let source = Source::new("workload.cl", self.workload.source.as_str());
        let compiled = compile(source, &Options::default(), device.target())?;
        let program = Program::from_compiled(device, compiled, Some(*addressing))?;
        if checks.is_some() {
            program.check(*checks);
        }
        for name in self.workload.kernel_names() {
            self.kernels.insert(name, program.kernel(name)?);
        }
        Ok(())
    }

    fn launch(&mut self, launch: &Launch) -> Result<()> {
        let widen = |sizes: [usize; 3]| sizes.map(|size| size as u64);
        let range = NdRange {
            dimensions: launch.range.dimensions,
            global_size: widen(launch.range.global_size),
            global_offset: launch.range.offset.map_or([0; 3], widen),
            local_size: launch.range.local_size.map(widen),
        };
        let arguments = launch.arguments.iter().map(|argument| match argument {
            Argument::Value(bytes) => Arg::bytes(bytes),
            Argument::Memory(id) => self.objects[id.0].argument.clone(),
            Argument::Local { size_bytes } => Arg::local_bytes(*size_bytes as u64),
        });
        let arguments: Vec<Arg> = arguments.collect();
        // SAFETY: A workload's kernels stay inside their buffers.
        let event = unsafe {
            self.queue.launch_unchecked(&self.kernels[launch.kernel], range, &arguments)
        }?;
        if self.backend.checks.is_some() {
            event.wait()?;
        }
        Ok(())
    }

    fn wait(&mut self) -> Result<()> {
        Ok(self.queue.finish()?)
    }

    fn write(&mut self, id: MemoryId, bytes: &[u8]) -> Result<()> {
        self.queue.write_bytes(&self.objects[id.0].buffer, 0, bytes)?;
        self.wait()
    }

    fn read(&mut self, id: MemoryId, bytes: &mut [u8]) -> Result<()> {
        self.queue.read_bytes(&self.objects[id.0].buffer, 0, bytes)?;
        Ok(())
    }
}
