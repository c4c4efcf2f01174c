//! A launch with its arguments laid out as the module's reflection asks.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;

use oclc_interface::{Addressing, ArgumentLayout, Implicit, ImplicitArgument, SystemBuffer};
use smallvec::SmallVec;

use crate::argument::Payload;
use crate::boxed_launch::BoxedLaunch;
use crate::check::Inspector;
use crate::command::Operation;
use crate::grid::Grid;
use crate::schedule::{Timer, exit};
use crate::vulkan::{Memory, Pipeline};
use crate::{Arg, Command, Device, DeviceKind, Error, RawBuffer, Result};

#[derive(Clone)]
pub(crate) struct Launch {
    pub pipeline: Arc<Pipeline>,
    pub grid: Grid,
    /// The argument block, complete once [`Launch::enter_dispatch`] has been called.
    pub block: SmallVec<[u8; 256]>,
    /// The buffers that the kernel accesses, program data included.
    pub buffers: SmallVec<[BufferUse; 8]>,
    /// The bindings of null arguments, which still need a descriptor.
    pub null_bindings: SmallVec<[u32; 4]>,
    /// The rest of a range whose groups differ in size.
    pub other_parts: Vec<Launch>,
    /// Gets the time that the launch takes on the device.
    pub timer: Option<Arc<Timer>>,
    /// Gets the faults of a checked launch.
    pub inspector: Option<Arc<Inspector>>,
    /// Binds everything and dispatches no work-groups; see [`Launch::rehearse`].
    pub is_rehearsal: bool,
}

#[derive(Clone)]
pub(crate) struct BufferUse {
    pub memory: Arc<Memory>,
    pub range: Range<u64>,
    pub binding: Option<u32>,
    pub written: bool,
}

impl Launch {
    /// The arguments have been checked against the kernel's parameters.
    pub fn boxed(pipeline: Arc<Pipeline>, grid: Grid, arguments: &[Arg]) -> Result<BoxedLaunch> {
        let mut launch = BoxedLaunch::from(Launch {
            pipeline,
            grid,
            block: SmallVec::new(),
            buffers: SmallVec::new(),
            null_bindings: SmallVec::new(),
            other_parts: Vec::new(),
            timer: None,
            inspector: None,
            is_rehearsal: false,
        });
        launch.lay_out(arguments)?;
        Ok(launch)
    }

    fn lay_out(&mut self, arguments: &[Arg]) -> Result<()> {
        let Launch { pipeline, grid, block, buffers, null_bindings, .. } = self;
        let shader = &*pipeline.shader;
        let layout = &shader.layout;
        block.resize(layout.argument_block.size_bytes as usize, 0);

        let limit = pipeline.gpu().info.limits.max_descriptor_bytes;
        let mut add_buffer = |buffer: &RawBuffer, binding: Option<u32>, written| {
            if binding.is_some() && buffer.size_bytes() > limit {
                return Err(Error::Unsupported(format!(
                    "a buffer of {} bytes is above the device's limit of {limit} for descriptors, \
                     and kernel `{}` does not use buffer addresses",
                    buffer.size_bytes(),
                    layout.signature.name,
                )));
            }
            let (memory, range) = (buffer.memory.clone(), buffer.bound_range());
            buffers.push(BufferUse { memory, range, binding, written });
            Ok(())
        };
        for (argument, place) in arguments.iter().zip(&layout.arguments) {
            match (&argument.payload, *place) {
                (Payload::Value(bytes), ArgumentLayout::Value { offset }) => {
                    block[offset as usize..][..bytes.len()].copy_from_slice(bytes);
                }
                (Payload::Sampler(sampler), ArgumentLayout::Value { offset }) => {
                    block[offset as usize..][..4].copy_from_slice(&sampler.bits().to_le_bytes());
                }
                (_, ArgumentLayout::Buffer { binding, read, written }) => {
                    match argument.as_buffer() {
                        _ if !read && !written => {}
                        Some(buffer) => add_buffer(buffer, binding, written)?,
                        None => null_bindings.extend(binding),
                    }
                }
                (Payload::Local { .. }, ArgumentLayout::Local { .. }) => {}
                _ => unreachable!("a checked module lays out each parameter as its kind demands"),
            }
        }
        if let Some((binding, data)) = &shader.program_data {
            add_buffer(data, Some(*binding), false)?;
        }
        let variables =
            shader.system_binding(SystemBuffer::Variables).zip(shader.variables.as_ref());
        if let Some((system, buffer)) = variables {
            add_buffer(buffer, system.binding, system.written)?;
        }

        let buffer = |index: u32| match variables {
            Some((system, buffer)) if system.index == index => Some(buffer),
            _ => arguments.get(index as usize)?.as_buffer(),
        };
        for implicit in &layout.implicit_arguments {
            let value = match implicit.value {
                Implicit::WorkDim => grid.dimensions.into(),
                Implicit::GlobalOffset(d) => grid.offset[d as usize],
                Implicit::GlobalSize(d) => grid.global_size[d as usize],
                Implicit::EnqueuedLocalSize(d) => grid.enqueued_size[d as usize].into(),
                Implicit::Image(i, field) => arguments[i as usize]
                    .as_image()
                    .map_or(0, |image| image.description().field(field)),
                Implicit::GroupCount(d) => grid.total_groups(d as usize),
                Implicit::FirstGlobalId(_) | Implicit::FirstGroupId(_) => continue,
                Implicit::BufferBase(i) => base(buffer(i), shader.addressing),
                Implicit::BufferAddress(i) if buffer(i).is_none() => {
                    crate::vulkan::processor::null_address(pipeline.gpu().processor)
                }
                Implicit::BufferAddress(i) => base(buffer(i), Addressing::Addresses),
                Implicit::ProgramDataAddress => {
                    base(shader.program_data.as_ref().map(|it| &it.1), Addressing::Addresses)
                }
                Implicit::ExactSize(i) => buffer(i).map_or(0, RawBuffer::size_bytes),
                Implicit::BufferSize(i) => buffer(i).map_or(0, |b| {
                    let range = b.bound_range();
                    range.end - range.start
                }),
            };
            store(block, implicit, value);
        }
        Ok(())
    }

    /// Makes a CPU driver finish compiling a new pipeline now, by running no work-groups with it.
    ///
    /// lavapipe compiles at the first dispatch, on a thread of its own. That would count as device
    /// time, and crash a process that exits meanwhile, since LLVM registers destructors as it goes.
    pub fn rehearse(&self, device: &Device) -> Result<()> {
        if device.info().kind != DeviceKind::Cpu
            || self.pipeline.is_rehearsed.swap(true, Ordering::Relaxed)
        {
            return Ok(());
        }
        let start = Instant::now();
        let rehearsal = Operation::Launch(Launch { is_rehearsal: true, ..self.clone() }.into());
        device.queue().enqueue(Command(rehearsal), &[])?.wait()?;
        self.pipeline.add_build_time(start.elapsed());
        exit::register_handler();
        Ok(())
    }

    pub fn dispatch_count(&self) -> u64 {
        self.own_dispatches() + self.other_parts.iter().map(Launch::own_dispatches).sum::<u64>()
    }

    fn own_dispatches(&self) -> u64 {
        let is_one = self.is_rehearsal || self.pipeline.shader.layout.dispatch.is_some();
        if is_one { 1 } else { self.grid.dispatch_count() }
    }

    /// The part that has the dispatch with this index, made ready for it, and the number of groups.
    pub fn enter_dispatch(&mut self, mut index: u64) -> (&mut Launch, [u32; 3]) {
        let mut position = None;
        let mut count = self.own_dispatches();
        while index >= count {
            index -= count;
            let next = position.map_or(0, |position| position + 1);
            (position, count) = (Some(next), self.other_parts[next].own_dispatches());
        }
        let part = match position {
            Some(position) => &mut self.other_parts[position],
            None => self,
        };
        let group_count = part.set_origin(index);
        (part, group_count)
    }

    fn set_origin(&mut self, dispatch_index: u64) -> [u32; 3] {
        let (grid, dispatch) = (self.grid, self.grid.dispatch(dispatch_index));
        self.set_implicit(|implicit| match implicit {
            Implicit::FirstGroupId(d) => Some(dispatch.first_group[d as usize]),
            Implicit::FirstGlobalId(d) => {
                let d = d as usize;
                Some(grid.offset[d] + dispatch.first_group[d] * u64::from(grid.enqueued_size[d]))
            }
            _ => None,
        });
        match &self.pipeline.shader.layout.dispatch {
            _ if self.is_rehearsal => [0; 3],
            Some(scheduled) => scheduled.group_count,
            None => dispatch.group_count,
        }
    }

    /// Tells the kernel about a system buffer that is chosen only when it is dispatched.
    pub fn describe_buffer(&mut self, index: u32, base: u64, size_bytes: u64) {
        self.set_implicit(|implicit| match implicit {
            Implicit::BufferBase(i) if i == index => Some(base),
            Implicit::BufferSize(i) if i == index => Some(size_bytes),
            _ => None,
        });
    }

    fn set_implicit(&mut self, value_of: impl Fn(Implicit) -> Option<u64>) {
        for implicit in &self.pipeline.shader.layout.implicit_arguments {
            if let Some(value) = value_of(implicit.value) {
                store(&mut self.block, implicit, value);
            }
        }
    }
}

fn base(buffer: Option<&RawBuffer>, addressing: Addressing) -> u64 {
    buffer.map_or(0, |buffer| buffer.memory.base(addressing) + buffer.offset)
}

fn store(block: &mut [u8], implicit: &ImplicitArgument, value: u64) {
    let size = implicit.size_bytes as usize;
    block[implicit.offset as usize..][..size].copy_from_slice(&value.to_le_bytes()[..size]);
}
