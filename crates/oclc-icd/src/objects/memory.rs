//! Buffers, sub-buffers and images.

use std::ffi::c_void;
use std::sync::{Arc, OnceLock};

use oclc_runtime::{self as runtime, ImageDescription, MapAccess, Mapping, Placement};
use oclc_runtime::{Error, RawBuffer, Rect, RectLayout};
use opencl_sys::*;
use parking_lot::Mutex;

use super::destructors::Destructors;
use super::mapped::Mapped;
use super::storage::Storage;
use super::uses::Uses;
use super::{Access, Context};
use crate::boundary::{HostPointer, Object, Shared};

/// A memory object is a range of a [`Storage`]. A view is one that shares that of another object.
pub struct Memory {
    pub context: Shared<Context>,
    pub options: MemoryOptions,
    pub size_bytes: u64,
    /// Where the object starts in its storage.
    pub offset: u64,
    backing: Arc<Backing>,
    view: Option<View>,
    mappings: Mutex<Vec<Mapped>>,
}

/// What the application said when it made an object.
pub struct MemoryOptions {
    pub flags: cl_mem_flags,
    pub properties: Vec<cl_mem_properties>,
    pub image: Option<ImageDescription>,
}

struct Backing {
    storage: Storage,
    /// Host memory with the layout of the storage, which mappings go through: the application's
    /// with `CL_MEM_USE_HOST_PTR`, and else made if it is needed.
    mirror: OnceLock<HostPointer>,
}

struct View {
    parent: Shared<Memory>,
    /// The storage may live much longer, so a view times its destructors itself.
    uses: Mutex<Uses>,
    destructors: Destructors,
}

impl Memory {
    /// `host` has the first contents.
    pub fn new(
        context: &Object<Context>,
        options: MemoryOptions,
        size_bytes: u64,
        host: Option<HostPointer>,
    ) -> runtime::Result<Memory> {
        let on_host = options.flags & CL_MEM_ALLOC_HOST_PTR != 0;
        let placement = if on_host { Placement::Host } else { Placement::Device };
        let contents = host.as_ref().map(|host| host.bytes(size_bytes as usize));
        let storage = Storage::new(context.share(), size_bytes, placement, contents)?;
        let lent = host.filter(|_| options.flags & CL_MEM_USE_HOST_PTR != 0);
        let mirror = lent.map(OnceLock::from).unwrap_or_default();
        Ok(Memory {
            context: context.share(),
            options,
            size_bytes,
            offset: 0,
            backing: Arc::new(Backing { storage, mirror }),
            view: None,
            mappings: Mutex::default(),
        })
    }

    pub fn view(
        parent: &Object<Memory>,
        options: MemoryOptions,
        offset: u64,
        size_bytes: u64,
    ) -> Memory {
        let (uses, destructors) = Default::default();
        Memory {
            context: parent.context.clone(),
            options,
            size_bytes,
            offset: parent.offset + offset,
            backing: parent.backing.clone(),
            view: Some(View { parent: parent.share(), uses, destructors }),
            mappings: Mutex::default(),
        }
    }

    pub fn parent(&self) -> Option<&Object<Memory>> {
        self.view.as_ref().map(|view| &*view.parent)
    }

    pub fn has_flag(&self, flags: cl_mem_flags) -> bool {
        self.options.flags & flags != 0
    }

    /// The memory that the application lent with `CL_MEM_USE_HOST_PTR`.
    pub fn host_pointer(&self) -> Option<*mut c_void> {
        let lent = self.backing.mirror.get().filter(|_| self.has_flag(CL_MEM_USE_HOST_PTR));
        lent.map(|host| host.at(self.offset))
    }

    pub fn destructors(&self) -> &Destructors {
        self.view.as_ref().map_or(&self.backing.storage.destructors, |view| &view.destructors)
    }

    pub(super) fn buffer(&self, device: usize) -> runtime::Result<RawBuffer> {
        let whole = self.backing.storage.replica(device)?;
        match self.view {
            Some(_) => whole.sub_buffer(self.offset, self.size_bytes),
            None => Ok(whole.clone()),
        }
    }

    /// Whether commands must go through [`Memory::bring_to`] and [`Memory::record_use`].
    pub(super) fn tracks_uses(&self) -> bool {
        self.view.is_some() || self.context.spans_devices()
    }

    pub(super) fn bring_to(
        &self,
        device: usize,
        access: Access,
    ) -> runtime::Result<Option<runtime::Event>> {
        if !self.context.spans_devices() {
            return Ok(None);
        }
        self.backing.storage.bring_to(device, access)
    }

    pub(super) fn record_use(&self, device: usize, event: &runtime::Event) {
        if let Some(view) = &self.view {
            view.uses.lock().record(event);
        }
        if self.context.spans_devices() {
            self.backing.storage.record_use(device, event);
        }
    }

    /// Prepares to map a box of `buffer`, which is this object on some device.
    pub fn map(
        &self,
        buffer: &RawBuffer,
        size: [u64; 3],
        layout: RectLayout,
        access: MapAccess,
    ) -> runtime::Result<Mapped> {
        // Unless it is in place, the runtime's mapping would write back the gaps between rows.
        let is_exact = size[1..] == [1, 1] || buffer.host_pointer().is_some();
        if is_exact && !self.has_flag(CL_MEM_USE_HOST_PTR) && !self.context.spans_devices() {
            let last_row = (size[1] - 1) * layout.row_pitch + (size[2] - 1) * layout.slice_pitch;
            let bytes = layout.offset..layout.offset + last_row + size[0];
            return Mapping::new(buffer, bytes, access).map(Mapped::Direct);
        }
        // SAFETY: The mirror covers the storage, and is kept until the last command has finished.
        let mirror = unsafe { HostPointer::new(self.backing.mirror()?.at(self.offset)) };
        let rect = Rect { size, source: layout, destination: layout };
        Ok(Mapped::Mirrored { mirror: mirror.ok_or(Error::OutOfHostMemory)?, rect, access })
    }

    pub fn add_mapping(&self, mapped: Mapped) {
        self.mappings.lock().push(mapped);
    }

    /// Takes the latest mapping that starts at `pointer`.
    pub fn take_mapping(&self, pointer: *mut c_void) -> Option<Mapped> {
        let mut mappings = self.mappings.lock();
        let index = mappings.iter().rposition(|mapped| mapped.pointer() == pointer)?;
        Some(mappings.remove(index))
    }

    pub fn map_count(&self) -> usize {
        self.mappings.lock().len()
    }
}

impl Backing {
    fn mirror(&self) -> runtime::Result<HostPointer> {
        const ALIGN_BYTES: usize = 128;
        if let Some(mirror) = self.mirror.get() {
            return Ok(*mirror);
        }
        let size_bytes = self.storage.size_bytes() as usize + ALIGN_BYTES;
        let mut bytes =
            bytemuck::try_zeroed_vec::<u8>(size_bytes).or(Err(Error::OutOfHostMemory))?;
        let start = bytes.as_mut_ptr();
        // SAFETY: The bytes are kept until no command uses the storage.
        let mirror = unsafe { HostPointer::new(start.add(start.align_offset(ALIGN_BYTES)).cast()) };
        let mirror = mirror.ok_or(Error::OutOfHostMemory)?;
        self.storage.destructors.push(Box::new(move || drop(bytes)));
        Ok(*self.mirror.get_or_init(|| mirror))
    }
}

impl Drop for View {
    fn drop(&mut self) {
        if !self.destructors.is_empty() {
            // The parent's destructors come later.
            let last = (std::mem::take(&mut self.destructors), self.parent.clone());
            self.uses.get_mut().outlive(last);
        }
    }
}
