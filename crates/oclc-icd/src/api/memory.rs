//! Making buffers, and what all memory objects have in common.

use super::image;
use super::prelude::*;

const KERNEL_ACCESS: cl_mem_flags = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
const HOST_ACCESS: cl_mem_flags = HOST_CANNOT_READ | HOST_CANNOT_WRITE;
const HOST_MEMORY: cl_mem_flags =
    CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

pub const HOST_CANNOT_READ: cl_mem_flags = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
pub const HOST_CANNOT_WRITE: cl_mem_flags = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;

pub const fn register(table: &mut Dispatch) {
    table.clCreateBuffer = create!(|context, flags, size, host| {
        new_buffer(object(context)?, &[], flags, size, HostPointer::new(host))
    });
    table.clCreateBufferWithProperties = create!(|context, list, flags, size, host| {
        new_buffer(object(context)?, properties(list), flags, size, HostPointer::new(host))
    });
    table.clCreateSubBuffer = create!(|parent, flags, kind, region| {
        let parent = buffer(parent)?;
        ensure(kind == CL_BUFFER_CREATE_TYPE_REGION, CL_INVALID_VALUE)?;
        let [origin, size] = HostPointer::required(region as _)?.value::<[usize; 2]>();
        new_sub_buffer(parent, flags, origin as u64, size as u64)
    });
    table.clRetainMemObject = status!(|memory| retain::<Memory>(object(memory)?));
    table.clReleaseMemObject = status!(|memory| release::<Memory>(memory));
    table.clGetMemObjectInfo = query!(|memory, name| info(object(memory)?, name));
    table.clSetMemObjectDestructorCallback = status!(|memory, function, user_data| {
        let destructors = object::<Memory>(memory)?.destructors();
        destructors.push(Callback::required(function, user_data)?.bind(memory));
        Ok(())
    });
}

/// The memory object of a handle, which must not be an image. The conditions are `boundary`'s.
pub unsafe fn buffer<'a>(handle: cl_mem) -> Result<&'a Object<Memory>> {
    // SAFETY: The caller makes the same promise.
    let memory = unsafe { object::<Memory>(handle) }?;
    ensure(memory.options.image.is_none(), CL_INVALID_MEM_OBJECT)?;
    Ok(memory)
}

pub fn check_flags(flags: cl_mem_flags) -> Result {
    let exclusive = [
        KERNEL_ACCESS,
        HOST_ACCESS,
        CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR,
        CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR,
    ];
    ensure(flags & !(KERNEL_ACCESS | HOST_ACCESS | HOST_MEMORY) == 0, CL_INVALID_VALUE)?;
    ensure(exclusive.iter().all(|group| (flags & group).count_ones() <= 1), CL_INVALID_VALUE)
}

/// Checks what buffers and images are both made with.
pub fn check_options(
    properties: &[cl_mem_properties],
    flags: cl_mem_flags,
    host: Option<HostPointer>,
) -> Result<MemoryOptions> {
    ensure(properties.len() <= 1, CL_INVALID_PROPERTY)?;
    check_flags(flags)?;
    let needs_host = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR) != 0;
    ensure(needs_host == host.is_some(), CL_INVALID_HOST_PTR)?;
    let flags = if flags == 0 { CL_MEM_READ_WRITE } else { flags };
    Ok(MemoryOptions { flags, properties: properties.to_vec(), image: None })
}

/// The flags of an object that shares the memory of `parent`. It may allow less, but not more.
pub fn inherit_flags(flags: cl_mem_flags, parent: &Memory) -> Result<cl_mem_flags> {
    check_flags(flags)?;
    ensure(flags & HOST_MEMORY == 0, CL_INVALID_VALUE)?;
    let mut result = parent.options.flags & HOST_MEMORY;
    for (group, all, none) in
        [(KERNEL_ACCESS, CL_MEM_READ_WRITE, 0), (HOST_ACCESS, 0, CL_MEM_HOST_NO_ACCESS)]
    {
        let (own, inherited) = (flags & group, parent.options.flags & group);
        let is_allowed = [0, all].contains(&inherited) || [0, none, inherited].contains(&own);
        ensure(is_allowed, CL_INVALID_VALUE)?;
        result |= if own == 0 { inherited } else { own };
    }
    Ok(result)
}

fn new_buffer(
    context: &Object<Context>,
    properties: &[cl_mem_properties],
    flags: cl_mem_flags,
    size: usize,
    host: Option<HostPointer>,
) -> Result<Shared<Memory>> {
    let options = check_options(properties, flags, host)?;
    ensure((1..=context.max_buffer_bytes()).contains(&(size as u64)), CL_INVALID_BUFFER_SIZE)?;
    Memory::new(context, options, size as u64, host).map(Object::new).map_err(|e| context.report(e))
}

fn new_sub_buffer(
    parent: &Object<Memory>,
    flags: cl_mem_flags,
    origin: u64,
    size_bytes: u64,
) -> Result<Shared<Memory>> {
    ensure(parent.parent().is_none(), CL_INVALID_MEM_OBJECT)?;
    let flags = inherit_flags(flags, parent)?;
    ensure(size_bytes > 0, CL_INVALID_BUFFER_SIZE)?;
    ensure(origin.saturating_add(size_bytes) <= parent.size_bytes, CL_INVALID_VALUE)?;
    let mut alignments = parent.context.devices.iter().map(|d| d.info().limits.buffer_alignment);
    let is_aligned = alignments.any(|alignment| origin.is_multiple_of(alignment));
    ensure(is_aligned, CL_MISALIGNED_SUB_BUFFER_OFFSET)?;
    let options = MemoryOptions { flags, properties: Vec::new(), image: None };
    Ok(Object::new(Memory::view(parent, options, origin, size_bytes)))
}

fn info(memory: &Object<Memory>, name: cl_mem_info) -> Result<Info> {
    let image = memory.options.image;
    Ok(match name {
        CL_MEM_TYPE => {
            Info::uint(image.map_or(CL_MEM_OBJECT_BUFFER, |image| image::type_of(image.shape)))
        }
        CL_MEM_FLAGS => Info::ulong(memory.options.flags),
        CL_MEM_PROPERTIES => Info::array(&memory.options.properties),
        CL_MEM_SIZE => Info::size(memory.size_bytes),
        CL_MEM_OFFSET => Info::size(if image.is_some() { 0 } else { memory.offset }),
        CL_MEM_HOST_PTR => Info::pointer(memory.host_pointer().unwrap_or_default()),
        CL_MEM_MAP_COUNT => Info::uint(memory.map_count() as u32),
        CL_MEM_REFERENCE_COUNT => Info::uint(memory.references()),
        CL_MEM_CONTEXT => Info::handle(&memory.context),
        CL_MEM_ASSOCIATED_MEMOBJECT => memory.parent().map_or_else(Info::null, Info::handle),
        CL_MEM_USES_SVM_POINTER => Info::bool(false),
        _ => return Err(CL_INVALID_VALUE),
    })
}
