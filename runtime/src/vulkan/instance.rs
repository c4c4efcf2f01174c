//! The Vulkan loader, the instance and the validation layer.

use std::ffi::{CStr, c_void};
use std::sync::LazyLock;

use ash::{ext, khr, vk};
use oclc_interface::VulkanVersion;
use parking_lot::Mutex;

use super::Mask;
use crate::log::log;
use crate::schedule::exit;
use crate::{Error, Result};

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

static LOADER: LazyLock<Result<ash::Entry>> = LazyLock::new(|| {
    // SAFETY: The system's Vulkan loader is sound to load, and this never unloads it.
    unsafe { ash::Entry::load() }.map_err(|error| Error::NoDriver(error.to_string()))
});

/// Held while an instance or a device is made or destroyed. Vulkan lets threads do that at once,
/// but NVIDIA's Linux driver and older loaders then crash.
pub(super) static LIFECYCLE: Mutex<()> = Mutex::new(());

type Messages = Mutex<Vec<String>>;

pub(crate) struct Instance {
    pub raw: ash::Instance,
    /// The highest version that the instance may use.
    pub version: VulkanVersion,
    /// What all its devices do without.
    pub mask: Mask,
    messenger: Option<(ext::debug_utils::Instance, vk::DebugUtilsMessengerEXT)>,
    /// Boxed, because the messenger holds its address.
    messages: Box<Messages>,
}

impl Instance {
    pub fn new(validation: bool, mask: Mask) -> Result<Instance> {
        let turn = LIFECYCLE.lock();
        let entry = LOADER.as_ref().map_err(Error::clone)?;
        // SAFETY: These queries have no preconditions.
        let (version, available) = unsafe {
            let version = entry.try_enumerate_instance_version()?;
            (version, entry.enumerate_instance_extension_properties(None)?)
        };
        let version = version.map_or(VulkanVersion::V1_0, core_version);
        let version = version.min(mask.vulkan.unwrap_or(version));
        let api_version = match version {
            VulkanVersion::V1_0 => vk::API_VERSION_1_0,
            VulkanVersion::V1_1 => vk::API_VERSION_1_1,
            VulkanVersion::V1_2 => vk::API_VERSION_1_2,
            VulkanVersion::V1_3 => vk::API_VERSION_1_3,
        };

        let application =
            vk::ApplicationInfo::default().engine_name(c"oclc").api_version(api_version);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        let mut extensions = Vec::new();
        let portability = khr::portability_enumeration::NAME;
        let is_available =
            |name: &CStr| available.iter().any(|it| it.extension_name_as_c_str() == Ok(name));
        if is_available(portability) {
            // The devices that this reveals have an extension that rests on the second.
            extensions.extend(
                [portability, khr::get_physical_device_properties2::NAME]
                    .into_iter()
                    .filter(|name| is_available(name))
                    .map(CStr::as_ptr),
            );
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        }
        let layers = [VALIDATION_LAYER.as_ptr()];
        let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
        let mut features =
            vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
        if validation {
            extensions
                .extend([ext::debug_utils::NAME, ext::validation_features::NAME].map(CStr::as_ptr));
            info = info.enabled_layer_names(&layers).push_next(&mut features);
        }

        // SAFETY: Everything that `info` points to outlives the call.
        let created =
            unsafe { entry.create_instance(&info.enabled_extension_names(&extensions), None) };
        let raw = created.map_err(|error| match error {
            vk::Result::ERROR_LAYER_NOT_PRESENT => Error::NoValidationLayer,
            vk::Result::ERROR_OUT_OF_HOST_MEMORY => Error::OutOfHostMemory,
            other => Error::NoDriver(format!("the loader answers {other:?}")),
        })?;
        drop(turn);
        let mut instance =
            Instance { raw, version, mask, messenger: None, messages: Box::default() };
        if validation {
            instance.collect_messages(entry)?;
        }
        Ok(instance)
    }

    fn collect_messages(&mut self, entry: &ash::Entry) -> Result<()> {
        use vk::DebugUtilsMessageSeverityFlagsEXT as Severity;
        let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
            .pfn_user_callback(Some(collect_message))
            .user_data(std::ptr::from_ref::<Messages>(&self.messages).cast_mut().cast());
        let functions = ext::debug_utils::Instance::new(entry, &self.raw);
        // SAFETY: The extension is enabled, and `drop` destroys the messenger before the messages.
        let messenger = unsafe { functions.create_debug_utils_messenger(&info, None) }?;
        self.messenger = Some((functions, messenger));
        Ok(())
    }

    pub fn take_messages(&self) -> Vec<String> {
        std::mem::take(&mut self.messages.lock())
    }
}

/// The newest version that we know and that this one includes.
pub(super) fn core_version(api_version: u32) -> VulkanVersion {
    match api_version {
        vk::API_VERSION_1_3.. => VulkanVersion::V1_3,
        vk::API_VERSION_1_2.. => VulkanVersion::V1_2,
        vk::API_VERSION_1_1.. => VulkanVersion::V1_1,
        _ => VulkanVersion::V1_0,
    }
}

unsafe extern "system" fn collect_message(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: The layer passes valid data, and the pointer that `collect_messages` gave it.
    let (text, messages) = unsafe { ((*data).message_as_c_str(), &*messages.cast::<Messages>()) };
    let text = text.unwrap_or_default().to_string_lossy().into_owned();
    log!("{text}");
    messages.lock().push(text);
    vk::FALSE
}

impl Drop for Instance {
    fn drop(&mut self) {
        if exit::has_begun() {
            // The messenger lives on, and so must its list.
            Box::leak(std::mem::take(&mut self.messages));
            return;
        }
        let _turn = LIFECYCLE.lock();
        // SAFETY: Every child object holds the instance, so none is left.
        unsafe {
            if let Some((functions, messenger)) = &self.messenger {
                functions.destroy_debug_utils_messenger(*messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}
