//! The functions that the layer stands in for.

use std::ffi::c_void;

use ash::vk;

use crate::chain::{Next, link_device};
use crate::{OCLC_FAULTS_STATE, lock};

/// Any pointer, and any handle that is one.
type Pointer = *const c_void;
/// Any other handle.
type Handle = u64;

// What the specification lets a function fail with.
const NO_DEVICE_MEMORY: vk::Result = vk::Result::ERROR_OUT_OF_DEVICE_MEMORY;
const NO_HOST_MEMORY: vk::Result = vk::Result::ERROR_OUT_OF_HOST_MEMORY;
const MEMORY: &[vk::Result] = &[NO_DEVICE_MEMORY, NO_HOST_MEMORY];
const MEMORY_OR_LOSS: &[vk::Result] =
    &[NO_DEVICE_MEMORY, NO_HOST_MEMORY, vk::Result::ERROR_DEVICE_LOST];

/// Gives the function with a name and its [`Next`], for functions that only fail or pass on.
macro_rules! plain {
    ($name:expr; $($errors:expr => [$($function:ident),+] $parameters:tt,)*) => {
        match $name {
            $($(stringify!($function) => Some(plain!(@one $errors, $function $parameters)),)+)*
            _ => None,
        }
    };
    (@one $errors:expr, $function:ident($($parameter:ident: $type:ty),*)) => {{
        static NEXT: Next = Next::new();
        unsafe extern "system" fn call($($parameter: $type),*) -> vk::Result {
            let error = lock(&OCLC_FAULTS_STATE).error_for(stringify!($function), $errors);
            // SAFETY: The next function has these parameters, and the caller's promises hold.
            error.unwrap_or_else(|| unsafe {
                NEXT.get::<unsafe extern "system" fn($($type),*) -> vk::Result>()($($parameter),*)
            })
        }
        (call as *const (), &NEXT)
    }};
}

/// The layer's function with this name, and the place for the one that it passes calls on to.
pub(crate) fn find(name: &str) -> Option<(*const (), &'static Next)> {
    match name {
        "vkCreateDevice" => Some((create_device as *const (), &CREATE_DEVICE)),
        "vkDestroyDevice" => Some((destroy_device as *const (), &DESTROY_DEVICE)),
        "vkAllocateMemory" => Some((allocate_memory as *const (), &ALLOCATE_MEMORY)),
        "vkFreeMemory" => Some((free_memory as *const (), &FREE_MEMORY)),
        "vkGetFenceStatus" => Some((fence_status as *const (), &FENCE_STATUS)),
        _ => plain! { name;
            MEMORY => [vkCreateBuffer, vkCreateCommandPool, vkCreateDescriptorPool,
                vkCreateDescriptorSetLayout, vkCreateFence, vkCreatePipelineCache,
                vkCreatePipelineLayout, vkCreateQueryPool, vkCreateShaderModule]
                (device: Pointer, info: Pointer, allocator: Pointer, out: Pointer),
            MEMORY => [vkCreateComputePipelines]
                (device: Pointer, cache: Handle, count: u32, infos: Pointer, allocator: Pointer, out: Pointer),
            MEMORY => [vkAllocateCommandBuffers, vkAllocateDescriptorSets]
                (device: Pointer, info: Pointer, out: Pointer),
            MEMORY => [vkBindBufferMemory](device: Pointer, buffer: Handle, memory: Handle, offset: u64),
            MEMORY => [vkMapMemory]
                (device: Pointer, memory: Handle, offset: u64, size: u64, flags: u32, out: Pointer),
            MEMORY => [vkGetPipelineCacheData](device: Pointer, cache: Handle, size: Pointer, out: Pointer),
            MEMORY => [vkBeginCommandBuffer](commands: Pointer, info: Pointer),
            MEMORY => [vkEndCommandBuffer](commands: Pointer),
            &[NO_DEVICE_MEMORY] => [vkResetCommandPool](device: Pointer, pool: Handle, flags: u32),
            &[NO_DEVICE_MEMORY] => [vkResetFences](device: Pointer, count: u32, fences: Pointer),
            MEMORY_OR_LOSS => [vkQueueSubmit](queue: Pointer, count: u32, submits: Pointer, fence: Handle),
            MEMORY_OR_LOSS => [vkGetQueryPoolResults](
                device: Pointer, pool: Handle, first: u32, count: u32,
                size: usize, out: Pointer, stride: u64, flags: u32
            ),
        },
    }
}

static CREATE_DEVICE: Next = Next::new();
static DESTROY_DEVICE: Next = Next::new();
static ALLOCATE_MEMORY: Next = Next::new();
static FREE_MEMORY: Next = Next::new();
static FENCE_STATUS: Next = Next::new();

unsafe extern "system" fn create_device(
    physical: vk::PhysicalDevice,
    info: *const vk::DeviceCreateInfo,
    allocator: *const vk::AllocationCallbacks,
    device: *mut vk::Device,
) -> vk::Result {
    if let Some(error) = lock(&OCLC_FAULTS_STATE).error_for("vkCreateDevice", MEMORY_OR_LOSS) {
        return error;
    }
    // SAFETY: The caller's promises hold.
    let result = unsafe {
        link_device(info);
        CREATE_DEVICE.get::<vk::PFN_vkCreateDevice>()(physical, info, allocator, device)
    };
    lock(&OCLC_FAULTS_STATE).devices += u32::from(result == vk::Result::SUCCESS);
    result
}

unsafe extern "system" fn destroy_device(
    device: vk::Device,
    allocator: *const vk::AllocationCallbacks,
) {
    // SAFETY: The caller's promises hold.
    unsafe { DESTROY_DEVICE.get::<vk::PFN_vkDestroyDevice>()(device, allocator) };
    lock(&OCLC_FAULTS_STATE).devices -= 1;
}

unsafe extern "system" fn allocate_memory(
    device: vk::Device,
    info: &vk::MemoryAllocateInfo,
    allocator: *const vk::AllocationCallbacks,
    memory: *mut vk::DeviceMemory,
) -> vk::Result {
    let mut state = lock(&OCLC_FAULTS_STATE);
    let total_bytes = state.allocated_bytes() + info.allocation_size;
    let shortage =
        state.budget_bytes.is_some_and(|it| total_bytes > it).then_some(NO_DEVICE_MEMORY);
    if let Some(error) = state.error_for("vkAllocateMemory", MEMORY).or(shortage) {
        return error;
    }
    // SAFETY: The caller's promises hold, and success gives a handle.
    unsafe {
        let result =
            ALLOCATE_MEMORY.get::<vk::PFN_vkAllocateMemory>()(device, info, allocator, memory);
        if result == vk::Result::SUCCESS {
            state.allocations.insert(*memory, info.allocation_size);
        }
        result
    }
}

unsafe extern "system" fn free_memory(
    device: vk::Device,
    memory: vk::DeviceMemory,
    allocator: *const vk::AllocationCallbacks,
) {
    lock(&OCLC_FAULTS_STATE).allocations.remove(&memory);
    // SAFETY: The caller's promises hold.
    unsafe { FREE_MEMORY.get::<vk::PFN_vkFreeMemory>()(device, memory, allocator) };
}

/// Only a poll that finds the work done counts, since the number of the others is a matter of time.
unsafe extern "system" fn fence_status(device: vk::Device, fence: vk::Fence) -> vk::Result {
    // SAFETY: The caller's promises hold.
    let status = unsafe { FENCE_STATUS.get::<vk::PFN_vkGetFenceStatus>()(device, fence) };
    let error = || lock(&OCLC_FAULTS_STATE).error_for("vkGetFenceStatus", MEMORY_OR_LOSS);
    (status == vk::Result::SUCCESS).then(error).flatten().unwrap_or(status)
}
