//! The buffer that holds a program's variables.

use oclc_interface::{Addressing, ProgramVariables};

use crate::vulkan::Memory;
use crate::{Device, Placement, RawBuffer, Result};

const POINTER_BYTES: usize = 8;

/// Whether the initial bytes lie within the buffer, and the pointers within those.
pub(crate) fn are_consistent(variables: &ProgramVariables) -> bool {
    let ProgramVariables { size_bytes, bytes, pointer_offsets } = variables;
    bytes.len() <= *size_bytes as usize
        && pointer_offsets.iter().all(|&offset| offset as usize + POINTER_BYTES <= bytes.len())
}

/// A buffer with the initial values. Its pointers hold for kernels of either addressing.
pub(crate) fn upload(variables: &ProgramVariables, device: &Device) -> Result<RawBuffer> {
    let size_bytes = variables.size_bytes.into();
    let memory = Memory::new(device.gpu(), size_bytes, Placement::Device)?.with_one_base();
    let base = memory.base(Addressing::Descriptors);
    let mut bytes = variables.bytes.clone();
    for &offset in &variables.pointer_offsets {
        let pointer = &mut bytes[offset as usize..][..POINTER_BYTES];
        let address = base.wrapping_add(bytemuck::pod_read_unaligned(pointer));
        pointer.copy_from_slice(&address.to_le_bytes());
    }
    let buffer = RawBuffer::from_memory(memory, size_bytes);
    device.initialize(&buffer, &bytes)?;
    Ok(buffer)
}
