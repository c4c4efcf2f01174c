//! Takes the layer's place in the loader's chains of functions.
//!
//! What comes next in a chain is noted for the whole process, so all instances that exist together
//! must have the same layers and use the same driver.

use std::ffi::{CStr, c_char, c_void};
use std::mem::transmute;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering};

use ash::vk;

use crate::calls;

/// The function that one of the layer's passes its calls on to.
pub(crate) struct Next(AtomicPtr<()>);

impl Next {
    pub const fn new() -> Next {
        Next(AtomicPtr::new(null_mut()))
    }

    pub fn set(&self, function: *const ()) {
        self.0.store(function.cast_mut(), Ordering::Release);
    }

    /// # Safety
    ///
    /// It must have been set to a function of type `F`.
    pub unsafe fn get<F: Copy>(&self) -> F {
        // SAFETY: The caller makes the same promise.
        unsafe { std::mem::transmute_copy(&self.0.load(Ordering::Acquire)) }
    }
}

static INSTANCE_LOOK_UP: Next = Next::new();
static DEVICE_LOOK_UP: Next = Next::new();

/// `VkNegotiateLayerInterface`.
#[repr(C)]
struct Interface {
    s_type: u32,
    p_next: *mut c_void,
    version: u32,
    instance_look_up: vk::PFN_vkGetInstanceProcAddr,
    device_look_up: vk::PFN_vkGetDeviceProcAddr,
}

/// The start of `VkLayerInstanceCreateInfo` and of `VkLayerDeviceCreateInfo`.
#[repr(C)]
struct LoaderInfo {
    base: vk::BaseInStructure<'static>,
    /// Zero if `link` is one.
    function: u32,
    link: *const Link,
}

/// `VkLayerDeviceLink`. That of an instance has another function last.
#[repr(C)]
struct Link {
    next: *const Link,
    instance_look_up: *const (),
    device_look_up: *const (),
}

#[unsafe(no_mangle)]
extern "system" fn oclc_faults_negotiate(interface: &mut Interface) -> vk::Result {
    interface.version = 2;
    interface.instance_look_up = instance_look_up;
    interface.device_look_up = device_look_up;
    vk::Result::SUCCESS
}

/// Takes this layer's link from the structures that extend a create info.
unsafe fn take_link<'a>(mut p_next: *const c_void, s_type: vk::StructureType) -> &'a Link {
    // SAFETY: The loader has added such a structure, and expects each layer to advance it.
    unsafe {
        loop {
            let info = p_next.cast::<LoaderInfo>().cast_mut();
            if (*info).base.s_type == s_type && (*info).function == 0 {
                let link = &*(*info).link;
                (*info).link = link.next;
                return link;
            }
            p_next = (*info).base.p_next.cast();
        }
    }
}

unsafe extern "system" fn create_instance(
    info: *const vk::InstanceCreateInfo,
    allocator: *const vk::AllocationCallbacks,
    instance: *mut vk::Instance,
) -> vk::Result {
    // SAFETY: The loader passes valid arguments, and the function has the type of its name.
    unsafe {
        let link = take_link((*info).p_next, vk::StructureType::LOADER_INSTANCE_CREATE_INFO);
        INSTANCE_LOOK_UP.set(link.instance_look_up);
        let look_up: vk::PFN_vkGetInstanceProcAddr = INSTANCE_LOOK_UP.get();
        let next: vk::PFN_vkCreateInstance =
            transmute(look_up(vk::Instance::null(), c"vkCreateInstance".as_ptr()));
        next(info, allocator, instance)
    }
}

/// Notes what comes next in the chain of a device that is being made.
pub(crate) unsafe fn link_device(info: *const vk::DeviceCreateInfo) {
    // SAFETY: The loader passes a valid info.
    let link = unsafe { take_link((*info).p_next, vk::StructureType::LOADER_DEVICE_CREATE_INFO) };
    DEVICE_LOOK_UP.set(link.device_look_up);
}

unsafe extern "system" fn instance_look_up(
    instance: vk::Instance,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    // SAFETY: The loader passes a name, and asks for the others only once it has an instance.
    unsafe {
        match CStr::from_ptr(name).to_bytes() {
            b"vkCreateInstance" => as_void(create_instance as *const ()),
            b"vkGetInstanceProcAddr" => as_void(instance_look_up as *const ()),
            _ => {
                let next = INSTANCE_LOOK_UP.get::<vk::PFN_vkGetInstanceProcAddr>()(instance, name);
                let is_ours = CStr::from_ptr(name) == c"vkCreateDevice";
                if is_ours { intercept(name, next) } else { next }
            }
        }
    }
}

unsafe extern "system" fn device_look_up(
    device: vk::Device,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    // SAFETY: The loader passes a name, and a device whose chain is known.
    unsafe {
        match CStr::from_ptr(name).to_bytes() {
            b"vkGetDeviceProcAddr" => as_void(device_look_up as *const ()),
            _ => intercept(name, DEVICE_LOOK_UP.get::<vk::PFN_vkGetDeviceProcAddr>()(device, name)),
        }
    }
}

/// The layer's function with this name, which will call `next`, or else `next` itself.
unsafe fn intercept(name: *const c_char, next: vk::PFN_vkVoidFunction) -> vk::PFN_vkVoidFunction {
    // SAFETY: The caller passes a name.
    let name = unsafe { CStr::from_ptr(name) }.to_str().ok()?;
    let Some((own, its_next)) = calls::find(name) else { return next };
    its_next.set(next? as *const ());
    // SAFETY: It is a function.
    unsafe { as_void(own) }
}

unsafe fn as_void(function: *const ()) -> vk::PFN_vkVoidFunction {
    // SAFETY: The caller passes a function, which is called only with its true type.
    unsafe { transmute::<*const (), vk::PFN_vkVoidFunction>(function) }
}
