//! Launches a default module as someone else's Vulkan code would: with ash and the layout in
//! `docs/module-interface.md`, and without `oclc-runtime` or the reflection.

use std::ffi::{CStr, c_void};
use std::sync::Mutex;

use anyhow::{Context, Result};
use ash::vk;
use oclc_compiler::Source;
use oclc_tests::module::Settings;
use oclc_tests::setup::Checker;

const SOURCE: &str = "
kernel void fill(global int *out) { out[get_global_id(0)] = -1; }

kernel void mirror(uchar bias, global const int *in, local int *tile, int2 scale, global int *out)
{
    size_t id = get_global_id(0), item = get_local_id(0);
    tile[item] = in[id];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[id] = tile[get_local_size(0) - 1 - item] * scale.x + scale.y + bias;
}";

const LOCAL_SIZE: u32 = 8;
const GROUPS: u32 = 3;
const ITEMS: usize = (LOCAL_SIZE * GROUPS) as usize;

type Ints = [i32; ITEMS];

#[test]
fn a_default_module_follows_the_documented_layout() -> Result<()> {
    let words = Settings::default().compile_checked(Source::new("mirror.cl", SOURCE))?;
    let input: Ints = std::array::from_fn(|i| (i * i) as i32);
    let dispatch = Dispatch {
        words: &words,
        entry_point: c"mirror",
        // The local size, then the bytes of each `local` argument.
        constants: &[LOCAL_SIZE, 1, 1, 4 * LOCAL_SIZE],
        // `bias` at offset 0, and `scale` at the next multiple of its alignment.
        push_constants: &[200, 0, 3, 1000],
        buffers: [input, [0; ITEMS]],
    };

    // SAFETY: The kernel touches one element of each buffer and of the tile for each work-item.
    let [_, output] = unsafe { dispatch.run() }?;
    let mirrored = input.chunks(LOCAL_SIZE as usize).flat_map(|group| group.iter().rev());
    assert_eq!(output[..], mirrored.map(|x| x * 3 + 1000 + 200).collect::<Vec<_>>());
    assert_eq!(*MESSAGES.lock().unwrap(), Vec::<String>::new());
    Ok(())
}

struct Dispatch<'a> {
    words: &'a [u32],
    entry_point: &'a CStr,
    /// By specialisation constant id.
    constants: &'a [u32],
    push_constants: &'a [u32],
    /// By binding.
    buffers: [Ints; 2],
}

// The process ends with the test, so nothing below destroys what it creates.
impl Dispatch<'_> {
    /// Returns what the buffers hold afterwards.
    ///
    /// # Safety
    ///
    /// The kernel must stay within its buffers.
    unsafe fn run(&self) -> Result<[Ints; 2]> {
        let gpu = Gpu::open()?;
        let buffers = [gpu.buffer(&self.buffers[0])?, gpu.buffer(&self.buffers[1])?];
        let (set_layout, set) = gpu.descriptor_set(&buffers.map(|(buffer, _)| buffer))?;
        let (layout, pipeline) = self.pipeline(&gpu.device, set_layout)?;

        gpu.submit_and_wait(|device, commands| {
            let (compute, stage) = (vk::PipelineBindPoint::COMPUTE, vk::ShaderStageFlags::COMPUTE);
            let push_constants = bytemuck::cast_slice(self.push_constants);
            // SAFETY: The objects belong to this device, and the caller vouches for the kernel.
            unsafe {
                device.cmd_bind_pipeline(commands, compute, pipeline);
                device.cmd_bind_descriptor_sets(commands, compute, layout, 0, &[set], &[]);
                device.cmd_push_constants(commands, layout, stage, 0, push_constants);
                device.cmd_dispatch(commands, GROUPS, 1, 1);
            }
        })?;
        // SAFETY: The memory is mapped and coherent, and the device is idle.
        Ok(buffers.map(|(_, mapped)| unsafe { mapped.read() }))
    }

    fn pipeline(
        &self,
        device: &ash::Device,
        set_layout: vk::DescriptorSetLayout,
    ) -> Result<(vk::PipelineLayout, vk::Pipeline)> {
        let compute = vk::ShaderStageFlags::COMPUTE;
        let set_layouts = [set_layout];
        let ranges = [vk::PushConstantRange { stage_flags: compute, offset: 0, size: 128 }];
        let layout_info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(&set_layouts)
            .push_constant_ranges(&ranges);
        let entry = |id| vk::SpecializationMapEntry { constant_id: id, offset: 4 * id, size: 4 };
        let entries: Vec<_> = (0..self.constants.len() as u32).map(entry).collect();
        let constants = vk::SpecializationInfo::default()
            .map_entries(&entries)
            .data(bytemuck::cast_slice(self.constants));

        // SAFETY: The module is valid, and each structure outlives the call that reads it.
        unsafe {
            let module_info = vk::ShaderModuleCreateInfo::default().code(self.words);
            let stage = vk::PipelineShaderStageCreateInfo::default()
                .stage(compute)
                .module(device.create_shader_module(&module_info, None)?)
                .name(self.entry_point)
                .specialization_info(&constants);
            let layout = device.create_pipeline_layout(&layout_info, None)?;
            let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
            let pipelines = device.create_compute_pipelines(Default::default(), &[info], None);
            Ok((layout, pipelines.map_err(|(_, error)| error)?[0]))
        }
    }
}

/// A Vulkan 1.2 device with no optional feature enabled.
struct Gpu {
    device: ash::Device,
    queue_family: u32,
    memory: vk::PhysicalDeviceMemoryProperties,
}

impl Gpu {
    /// Opens the first device whose name contains `OCLC_DEVICE`.
    fn open() -> Result<Gpu> {
        let instance = create_instance()?;
        let wanted = std::env::var("OCLC_DEVICE").unwrap_or_default().to_lowercase();
        // SAFETY: Each handle comes from this instance, and each structure outlives its call.
        unsafe {
            let is_wanted = |&physical: &vk::PhysicalDevice| {
                let properties = instance.get_physical_device_properties(physical);
                let name = properties.device_name_as_c_str().unwrap_or_default();
                name.to_string_lossy().to_lowercase().contains(&wanted)
            };
            let physical = instance.enumerate_physical_devices()?.into_iter().find(is_wanted);
            let physical = physical.context("no Vulkan device has that name")?;

            let families = instance.get_physical_device_queue_family_properties(physical);
            let family =
                families.iter().position(|it| it.queue_flags.contains(vk::QueueFlags::COMPUTE));
            let queue_family = family.context("the device cannot compute")? as u32;
            let queues = [vk::DeviceQueueCreateInfo::default()
                .queue_family_index(queue_family)
                .queue_priorities(&[1.0])];
            let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues);
            let device = instance.create_device(physical, &info, None)?;
            let memory = instance.get_physical_device_memory_properties(physical);
            Ok(Gpu { device, queue_family, memory })
        }
    }

    /// A storage buffer that holds `contents`, and its mapped memory.
    fn buffer(&self, contents: &Ints) -> Result<(vk::Buffer, *mut Ints)> {
        let device = &self.device;
        let info = vk::BufferCreateInfo::default()
            .size(size_of::<Ints>() as u64)
            .usage(vk::BufferUsageFlags::STORAGE_BUFFER);
        let flags = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        // SAFETY: The memory meets the buffer's requirements, and is mapped whole.
        unsafe {
            let buffer = device.create_buffer(&info, None)?;
            let needs = device.get_buffer_memory_requirements(buffer);
            let (index, _) = ((0..).zip(self.memory.memory_types_as_slice()))
                .find(|(i, it)| {
                    needs.memory_type_bits >> i & 1 == 1 && it.property_flags.contains(flags)
                })
                .context("no memory is visible to the host")?;
            let allocation = vk::MemoryAllocateInfo::default()
                .allocation_size(needs.size)
                .memory_type_index(index);
            let memory = device.allocate_memory(&allocation, None)?;
            device.bind_buffer_memory(buffer, memory, 0)?;
            let mapped = device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?;
            mapped.cast::<Ints>().write(*contents);
            Ok((buffer, mapped.cast()))
        }
    }

    /// A set in which binding `i` is `buffers[i]`.
    fn descriptor_set(
        &self,
        buffers: &[vk::Buffer],
    ) -> Result<(vk::DescriptorSetLayout, vk::DescriptorSet)> {
        let device = &self.device;
        let (kind, count) = (vk::DescriptorType::STORAGE_BUFFER, buffers.len() as u32);
        let binding = |number| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(number)
                .descriptor_type(kind)
                .descriptor_count(1)
                .stage_flags(vk::ShaderStageFlags::COMPUTE)
        };
        let bindings: Vec<_> = (0..count).map(binding).collect();
        let sizes = [vk::DescriptorPoolSize { ty: kind, descriptor_count: count }];

        // SAFETY: The buffers belong to this device, and each structure outlives its call.
        unsafe {
            let layout_info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let layouts = [device.create_descriptor_set_layout(&layout_info, None)?];
            let pool_info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let set_info = vk::DescriptorSetAllocateInfo::default()
                .descriptor_pool(device.create_descriptor_pool(&pool_info, None)?)
                .set_layouts(&layouts);
            let set = device.allocate_descriptor_sets(&set_info)?[0];
            for (number, &buffer) in (0..).zip(buffers) {
                let whole = [vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }];
                let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(number);
                device.update_descriptor_sets(
                    &[write.descriptor_type(kind).buffer_info(&whole)],
                    &[],
                );
            }
            Ok((layouts[0], set))
        }
    }

    /// Runs the commands of `record`, and makes their writes visible to the host.
    fn submit_and_wait(&self, record: impl FnOnce(&ash::Device, vk::CommandBuffer)) -> Result<()> {
        let device = &self.device;
        let pool_info = vk::CommandPoolCreateInfo::default().queue_family_index(self.queue_family);
        let (from, to) = (vk::PipelineStageFlags::COMPUTE_SHADER, vk::PipelineStageFlags::HOST);
        let barriers = [vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::SHADER_WRITE)
            .dst_access_mask(vk::AccessFlags::HOST_READ)];

        // SAFETY: Only this thread uses the device, and it waits for the commands.
        unsafe {
            let info = vk::CommandBufferAllocateInfo::default()
                .command_pool(device.create_command_pool(&pool_info, None)?)
                .command_buffer_count(1);
            let commands = device.allocate_command_buffers(&info)?[0];
            device.begin_command_buffer(commands, &Default::default())?;
            record(device, commands);
            device.cmd_pipeline_barrier(
                commands,
                from,
                to,
                Default::default(),
                &barriers,
                &[],
                &[],
            );
            device.end_command_buffer(commands)?;

            let queue = device.get_device_queue(self.queue_family, 0);
            let submit = vk::SubmitInfo::default().command_buffers(std::slice::from_ref(&commands));
            device.queue_submit(queue, &[submit], vk::Fence::null())?;
            Ok(device.queue_wait_idle(queue)?)
        }
    }
}

/// What the validation layer has said.
static MESSAGES: Mutex<Vec<String>> = Mutex::new(Vec::new());

fn create_instance() -> Result<ash::Instance> {
    use vk::DebugUtilsMessageSeverityFlagsEXT as Severity;
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_2);
    let layers = [c"VK_LAYER_KHRONOS_validation".as_ptr()];
    let extensions = [ash::ext::debug_utils::NAME.as_ptr()];
    let mut info = vk::InstanceCreateInfo::default()
        .application_info(&application)
        .enabled_extension_names(&extensions);
    if Checker::ValidationLayer.is_enabled() {
        info = info.enabled_layer_names(&layers);
    }
    let messenger = vk::DebugUtilsMessengerCreateInfoEXT::default()
        .message_severity(Severity::WARNING | Severity::ERROR)
        .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
        .pfn_user_callback(Some(record_message));

    // SAFETY: The loader is leaked, so it outlives the instance.
    unsafe {
        let entry = Box::leak(Box::new(ash::Entry::load()?));
        let instance = entry.create_instance(&info, None)?;
        let debug_utils = ash::ext::debug_utils::Instance::new(entry, &instance);
        debug_utils.create_debug_utils_messenger(&messenger, None)?;
        Ok(instance)
    }
}

unsafe extern "system" fn record_message(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    _: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: Vulkan passes valid data for the length of the call.
    let message = unsafe { (*data).message_as_c_str() }.unwrap_or_default();
    MESSAGES.lock().unwrap().push(message.to_string_lossy().into_owned());
    vk::FALSE
}
