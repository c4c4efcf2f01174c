//! Runs workloads through `oclc-runtime`, in one addressing mode.

use std::time::Duration;

use anyhow::{Context, Result};
use oclc_runtime::compiler::{Options, Source, compile};
use oclc_runtime::interface::Addressing;
use oclc_runtime::{
    Arg, Device, Event, Kernel, NdRange, Placement, Program, Queue, QueueOptions, RawBuffer,
};

use super::{Backend, Session};
use crate::workload::{Argument, BufferId, Launch, Workload};

pub struct Runtime {
    name: String,
    device: Device,
    addressing: Addressing,
}

impl Runtime {
    pub fn new(device: &Device, addressing: Addressing) -> Runtime {
        Runtime { name: format!("oclc {addressing}"), device: device.clone(), addressing }
    }
}

impl Backend for Runtime {
    fn name(&self) -> &str {
        &self.name
    }

    fn device_name(&self) -> &str {
        &self.device.info().name
    }

    fn open<'a>(&'a self, workload: &'a Workload) -> Result<Box<dyn Session + 'a>> {
        let allocate =
            |bytes: &Vec<u8>| self.device.raw_buffer(bytes.len() as u64, Placement::Device);
        Ok(Box::new(RuntimeSession {
            backend: self,
            workload,
            queue: self.device.queue_with(QueueOptions { profiling: true, ..Default::default() }),
            buffers: workload.buffers.iter().map(allocate).collect::<Result<_, _>>()?,
            launches: Vec::new(),
        }))
    }
}

struct RuntimeSession<'a> {
    backend: &'a Runtime,
    workload: &'a Workload,
    queue: Queue,
    buffers: Vec<RawBuffer>,
    launches: Vec<BoundLaunch>,
}

struct BoundLaunch {
    kernel: Kernel,
    range: NdRange,
    arguments: Vec<Arg>,
}

impl RuntimeSession<'_> {
    fn bind(&self, program: &Program, launch: &Launch) -> Result<BoundLaunch> {
        let pad = |sizes: &[usize]| [0, 1, 2].map(|d| sizes.get(d).map_or(1, |&size| size as u64));
        let range = NdRange {
            dimensions: launch.global_size.len() as u32,
            global_size: pad(&launch.global_size),
            global_offset: [0; 3],
            local_size: launch.local_size.as_deref().map(pad),
        };
        let arguments = launch.arguments.iter().map(|argument| match argument {
            Argument::Value(bytes) => Arg::bytes(bytes),
            Argument::Buffer(id) => Arg::from(&self.buffers[id.0]),
            Argument::Local { size_bytes } => Arg::local_bytes(*size_bytes as u64),
        });
        let kernel = program.kernel(launch.kernel)?;
        Ok(BoundLaunch { kernel, range, arguments: arguments.collect() })
    }

    fn enqueue(&self, launch: &BoundLaunch) -> Result<Event> {
        // SAFETY: A workload's kernels stay inside their buffers.
        Ok(unsafe { self.queue.launch(&launch.kernel, launch.range, &launch.arguments) }?)
    }
}

impl Session for RuntimeSession<'_> {
    fn reset(&mut self) -> Result<()> {
        for (buffer, bytes) in self.buffers.iter().zip(&self.workload.buffers) {
            self.queue.write_bytes(buffer, 0, bytes)?;
        }
        Ok(())
    }

    fn build(&mut self, source: &str) -> Result<()> {
        let Runtime { device, addressing, .. } = self.backend;
        let compiled =
            compile(Source::new("workload.cl", source), &Options::default(), device.target())?;
        let program = Program::from_compiled(device, compiled, Some(*addressing))?;
        let launches = self.workload.launches.iter().map(|launch| self.bind(&program, launch));
        self.launches = launches.collect::<Result<_>>()?;
        Ok(())
    }

    fn run(&mut self, iterations: usize) -> Result<Duration> {
        let launches = (0..iterations).flat_map(|_| &self.launches);
        let events = launches.map(|launch| self.enqueue(launch)).collect::<Result<Vec<Event>>>()?;
        self.queue.finish()?;
        let times =
            |event: Option<&Event>| event.and_then(Event::timestamps).context("no timestamps");
        Ok(Duration::from_nanos(times(events.last())?.ended - times(events.first())?.started))
    }

    fn read(&self, id: BufferId) -> Result<Vec<u8>> {
        let mut bytes = vec![0; self.workload.buffers[id.0].len()];
        self.queue.read_bytes(&self.buffers[id.0], 0, &mut bytes)?;
        Ok(bytes)
    }
}
