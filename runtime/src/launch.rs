//! A launch with its arguments laid out as the module's reflection asks.

use std::ops::Range;
use std::sync::Arc;

use oclc_interface::{Addressing, ArgumentLayout, Implicit, ImplicitArgument};
use smallvec::{SmallVec, smallvec};

use crate::argument::Payload;
use crate::command::Operation;
use crate::range::{Dispatch, Grid};
use crate::schedule::exit;
use crate::vulkan::{Memory, Pipeline};
use crate::{Arg, Command, Device, Error, RawBuffer, Result};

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
    /// Binds everything and dispatches no work-groups; see [`Launch::rehearse`].
    is_rehearsal: bool,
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
    pub fn new(pipeline: Arc<Pipeline>, grid: Grid, arguments: &[Arg]) -> Result<Launch> {
        let shader = &*pipeline.shader;
        let layout = &shader.layout;
        let mut block: SmallVec<[u8; 256]> =
            smallvec![0; layout.argument_block.size_bytes as usize];
        let mut buffers = SmallVec::new();
        let mut null_bindings = SmallVec::new();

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
                (Payload::Buffer(buffer), ArgumentLayout::Buffer { binding, read, written }) => {
                    match buffer {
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

        for implicit in &layout.implicit_arguments {
            let buffer = |index: u32| arguments[index as usize].as_buffer();
            let value = match implicit.value {
                Implicit::WorkDim => grid.dimensions.into(),
                Implicit::GlobalOffset(d) => grid.offset[d as usize],
                Implicit::GlobalSize(d) => grid.global_size(d as usize),
                Implicit::EnqueuedLocalSize(d) => grid.local_size[d as usize].into(),
                Implicit::Image(..) => unreachable!("no argument passes for an image"),
                Implicit::GroupCount(d) => grid.group_count[d as usize],
                Implicit::FirstGlobalId(_) | Implicit::FirstGroupId(_) => continue,
                Implicit::BufferBase(i) => buffer(i).map_or(0, |b| base(b, shader.addressing)),
                Implicit::BufferSize(i) => buffer(i).map_or(0, |b| {
                    let range = b.bound_range();
                    range.end - range.start
                }),
            };
            store(&mut block, implicit, value);
        }
        Ok(Launch { pipeline, grid, block, buffers, null_bindings, is_rehearsal: false })
    }

    /// Makes the driver finish compiling a new pipeline now, by running no work-groups with it.
    ///
    /// lavapipe compiles at the first dispatch, on a thread of its own. That would count as device
    /// time, and crash a process that exits meanwhile, since LLVM registers destructors as it goes.
    pub fn rehearse(&self, device: &Device) -> Result<()> {
        let rehearsal = Operation::Launch(Launch { is_rehearsal: true, ..self.clone() });
        device.queue().enqueue(Command(rehearsal), &[])?.wait()?;
        exit::register_handler();
        Ok(())
    }

    pub fn dispatch_count(&self) -> u64 {
        if self.is_rehearsal { 1 } else { self.grid.dispatch_count() }
    }

    /// Sets the implicit arguments that differ between the dispatches of the range.
    pub fn enter_dispatch(&mut self, index: u64) -> Dispatch {
        let grid = &self.grid;
        let dispatch = grid.dispatch(index);
        for implicit in &self.pipeline.shader.layout.implicit_arguments {
            let value = match implicit.value {
                Implicit::FirstGroupId(d) => dispatch.first_group[d as usize],
                Implicit::FirstGlobalId(d) => {
                    let d = d as usize;
                    grid.offset[d] + dispatch.first_group[d] * u64::from(grid.local_size[d])
                }
                _ => continue,
            };
            store(&mut self.block, implicit, value);
        }
        if self.is_rehearsal { Dispatch { group_count: [0; 3], ..dispatch } } else { dispatch }
    }
}

fn base(buffer: &RawBuffer, addressing: Addressing) -> u64 {
    buffer.memory.base(addressing) + buffer.offset
}

fn store(block: &mut [u8], implicit: &ImplicitArgument, value: u64) {
    let size = implicit.size_bytes as usize;
    block[implicit.offset as usize..][..size].copy_from_slice(&value.to_le_bytes()[..size]);
}
