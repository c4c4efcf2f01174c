//! Decides where a kernel's arguments go. `docs/module-interface.md` documents the rules, and
//! users' hosts depend on them.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use oclc_interface::*;
use oclc_ir::{Kernel, Module, Op, Space};
use strum::IntoEnumIterator;

use crate::inputs::{Input, Inputs};
use crate::memory::{Memory, Storage};
use crate::{Request, system};

/// The places of the by-value arguments in the argument block.
pub struct ValueOffsets {
    by_parameter: Vec<u32>,
    end: u32,
}

impl ValueOffsets {
    pub fn of(signature: &Signature) -> ValueOffsets {
        let mut end = 0u32;
        let place = |parameter: &Parameter| {
            if !parameter.kind.is_value() {
                return 0;
            }
            let least_align = if parameter.data.numeric.is_some() { 1 } else { 4 };
            let offset = end.next_multiple_of(parameter.data.align_bytes.clamp(least_align, 16));
            end = offset + parameter.data.size_bytes;
            offset
        };
        let by_parameter = signature.parameters.iter().map(place).collect();
        ValueOffsets { by_parameter, end: end.next_multiple_of(4) }
    }

    pub fn offset(&self, parameter: u32) -> u32 {
        self.by_parameter[parameter as usize]
    }
}

/// Describes a kernel whose code is final.
pub fn describe(
    module: &Module,
    kernel: &Kernel,
    offsets: &ValueOffsets,
    inputs: &Inputs,
    memory: &Memory,
    request: &Request,
) -> KernelLayout {
    let (implicits, arenas) = find_uses(module, inputs, memory);
    let mut size_bytes = offsets.end;
    let place_implicit = |(value, size): (Implicit, u32)| {
        let offset = size_bytes.next_multiple_of(size);
        size_bytes = offset + size;
        ImplicitArgument { value, offset, size_bytes: size }
    };
    let implicit_arguments: Vec<_> = implicits.into_iter().map(place_implicit).collect();

    let mut bindings = 0..;
    let mut spec_ids = LOCAL_SIZE_SPEC_IDS.len() as u32..;
    let has_descriptors = request.target.addressing == Addressing::Descriptors;
    let place_argument = |(index, parameter): (u32, &Parameter)| match parameter.kind {
        ParameterKind::Value | ParameterKind::Sampler => {
            ArgumentLayout::Value { offset: offsets.offset(index) }
        }
        ParameterKind::Local => ArgumentLayout::Local { spec_id: spec_ids.next().unwrap_or(0) },
        ParameterKind::Global | ParameterKind::Constant | ParameterKind::Image => {
            let buffer = memory.buffers[index as usize];
            let binding = if has_descriptors { bindings.next() } else { None };
            ArgumentLayout::Buffer { binding, read: buffer.read, written: buffer.written }
        }
    };
    let arguments = (0..).zip(&kernel.signature.parameters).map(place_argument).collect();

    let fits_push_constants = size_bytes <= request.target.max_push_constant_bytes;
    let binding = if fits_push_constants { None } else { bindings.next() };
    let in_space = |space| {
        let used = arenas.iter().map(|(&index, &size)| (&memory.arenas[index], size));
        used.filter(move |(arena, _)| arena.space == space)
    };
    let reads_program_data = in_space(Space::Constant).next().is_some()
        || implicit_arguments.iter().any(|it| it.value == Implicit::ProgramDataAddress);
    let program_data = reads_program_data.then(|| bindings.next()).flatten();
    let program_data =
        program_data.map(|binding| ProgramData { binding, bytes: memory.program_data.clone() });
    let place_system_buffer = |buffer| {
        let index = system::index_of(buffer, &kernel.signature);
        let usage = memory.buffers[index as usize];
        let names_it = |argument: &ImplicitArgument| argument.value == Implicit::BufferBase(index);
        (usage.is_used() || implicit_arguments.iter().any(names_it)).then(|| {
            let binding = if has_descriptors { bindings.next() } else { None };
            SystemBinding { buffer, index, binding, written: usage.written }
        })
    };
    let system_buffers = SystemBuffer::iter().filter_map(place_system_buffer).collect();
    let bytes_in = |space| {
        let sizes = in_space(space).map(|(arena, element_bytes)| {
            let gaps = arena.local_arguments.len().saturating_sub(1) as u32;
            arena.fixed_bytes.next_multiple_of(element_bytes) + gaps * arena.align_bytes
        });
        sizes.fold(0, u32::saturating_add)
    };
    // A driver may lay out the variables in any order, each aligned to its elements.
    let alignments = || in_space(Space::Local).map(|(_, element_bytes)| element_bytes);
    let least_alignment = alignments().min().unwrap_or(0);
    let local_padding: u32 = alignments().map(|bytes| bytes - least_alignment).sum();
    let with_arguments = in_space(Space::Local).filter(|it| !it.0.local_arguments.is_empty());
    let local_element_bytes = with_arguments.map(|(_, element_bytes)| element_bytes).max();

    KernelLayout {
        signature: kernel.signature.clone(),
        arguments,
        argument_block: ArgumentBlock { size_bytes, binding },
        implicit_arguments,
        program_data,
        system_buffers,
        local_memory_bytes: bytes_in(Space::Local).saturating_add(local_padding),
        local_element_bytes: local_element_bytes.and_then(NonZeroU32::new),
        private_memory_bytes: bytes_in(Space::Private),
        shares_global_memory: memory.buffers.iter().any(|buffer| buffer.coherent),
        dispatch: None,
        loops: None,
        checks: None,
        facts: request.facts.clone(),
    }
}

/// The implicit arguments and the arenas that the code still uses, with the sizes of the arguments
/// and of the elements.
fn find_uses(
    module: &Module,
    inputs: &Inputs,
    memory: &Memory,
) -> (BTreeMap<Implicit, u32>, BTreeMap<usize, u32>) {
    let (mut implicits, mut arenas) = (BTreeMap::new(), BTreeMap::new());
    for func in module.functions.values() {
        func.body.for_each_inst(|value| match func.inst(value).op {
            Op::Input(id) => {
                if let Input::Implicit(implicit) = inputs.get(id) {
                    implicits.insert(implicit, func.ty(value).size_bytes());
                }
            }
            Op::Element(array) => {
                if let Storage::Arena(arena) = memory.storage(array) {
                    arenas.insert(arena, memory.arrays[array.id as usize].element.size_bytes());
                }
            }
            _ => {}
        });
    }
    (implicits, arenas)
}
