//! How to launch the kernels of a module.
//!
//! Users store modules, so the JSON form of these types is a file format: a new field needs a
//! default, and any other change needs a new [`REFLECTION_VERSION`] and a migration.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString};

use crate::{Addressing, Features, LaunchFacts, Signature, VulkanVersion};
use crate::{CheckTables, Dispatch, ImageField, Loops, PrintfFormat};

/// The version of the reflection format that this release writes.
pub const REFLECTION_VERSION: u32 = 1;

/// The specialisation constants that hold the work-group size, as 32-bit integers.
pub const LOCAL_SIZE_SPEC_IDS: [u32; 3] = [0, 1, 2];

/// With descriptors, a buffer's base is any number that the host picks below this limit.
/// Addresses of local, private and program-scope objects lie above it.
pub const BUFFER_BASE_LIMIT: u64 = 0x7000_0000_0000_0000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reflection {
    pub version: u32,
    pub vulkan: VulkanVersion,
    /// What the device must have, and have enabled.
    pub features: Features,
    pub addressing: Addressing,
    pub kernels: Vec<KernelLayout>,
    /// The program's calls of `printf`, if a kernel uses [`SystemBuffer::Printf`].
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub printf_formats: Vec<PrintfFormat>,
    /// What [`SystemBuffer::Variables`] holds at first, if a kernel uses it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub variables: Option<ProgramVariables>,
}

/// The interface of one entry point, which has the kernel's name. All bindings are storage
/// buffers in descriptor set 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KernelLayout {
    #[serde(flatten)]
    pub signature: Signature,
    /// Where each parameter goes, in the order of `signature.parameters`.
    pub arguments: Vec<ArgumentLayout>,
    pub argument_block: ArgumentBlock,
    /// Values that the host writes into the argument block besides the arguments.
    pub implicit_arguments: Vec<ImplicitArgument>,
    /// The program-scope constants that the kernel reads from memory.
    pub program_data: Option<ProgramData>,
    /// The buffers that the kernel uses besides its arguments.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub system_buffers: Vec<SystemBinding>,
    /// Workgroup memory with the padding that a driver may add, without that of `local` parameters.
    pub local_memory_bytes: u32,
    /// Each `local` parameter takes at most its size rounded up to a multiple of this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub local_element_bytes: Option<NonZeroU32>,
    /// Memory of each work-item that could not be kept in registers.
    pub private_memory_bytes: u32,
    /// Work-items communicate through buffers. Two descriptors of one buffer are not coherent
    /// with each other, so overlapping arguments should be passed as addresses.
    pub shares_global_memory: bool,
    /// What to dispatch in place of the range's own groups.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dispatch: Option<Dispatch>,
    /// Only with [`LaunchFacts::resumable`], and absent then if nothing limits the loops.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub loops: Option<Loops>,
    /// What the kernel was compiled to assume.
    #[serde(default, skip_serializing_if = "is_default")]
    pub facts: LaunchFacts,
    /// What the faults of a checked kernel refer to.
    #[serde(skip)]
    pub checks: Option<CheckTables>,
}

impl KernelLayout {
    /// All the workgroup memory of a launch whose `local` arguments have these sizes.
    pub fn local_bytes_with(&self, argument_bytes: impl IntoIterator<Item = u64>) -> u64 {
        let unit = self.local_element_bytes.map_or(1, NonZeroU32::get).into();
        let padded =
            argument_bytes.into_iter().map(|size| size.div_ceil(unit).saturating_mul(unit));
        padded.fold(self.local_memory_bytes.into(), u64::saturating_add)
    }
}

fn is_default(facts: &LaunchFacts) -> bool {
    *facts == LaunchFacts::default()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum ArgumentLayout {
    /// The value's bytes go into the argument block.
    Value { offset: u32 },
    /// A buffer. It has no binding with [`Addressing::Addresses`], and needs no descriptor if it
    /// is neither read nor written.
    Buffer {
        binding: Option<u32>,
        /// The kernel may read this argument's memory.
        read: bool,
        /// The kernel may write this argument's memory.
        written: bool,
    },
    /// The size in bytes goes into a 32-bit specialisation constant.
    Local { spec_id: u32 },
}

/// The block of bytes that holds by-value and implicit arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ArgumentBlock {
    /// A multiple of four, and zero if there is no block.
    pub size_bytes: u32,
    /// The buffer that holds the block. Without one, the block is the push constants.
    pub binding: Option<u32>,
}

/// A little-endian unsigned integer in the argument block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImplicitArgument {
    #[serde(flatten)]
    pub value: Implicit,
    pub offset: u32,
    /// Four or eight.
    pub size_bytes: u32,
}

/// The meaning of an implicit argument. The number is a dimension or a parameter's index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(tag = "kind", content = "index", rename_all = "snake_case")]
pub enum Implicit {
    /// `get_work_dim()`.
    WorkDim,
    /// `get_global_offset(d)`.
    GlobalOffset(u32),
    /// `get_global_size(d)`.
    GlobalSize(u32),
    /// `get_enqueued_local_size(d)`.
    EnqueuedLocalSize(u32),
    /// `get_num_groups(d)`, over all dispatches of the range.
    GroupCount(u32),
    /// The global id of this dispatch's first work-item, global offset included.
    FirstGlobalId(u32),
    /// The group id of this dispatch's first work-group.
    FirstGroupId(u32),
    /// The buffer's address as the kernel sees it: zero for null and otherwise aligned to 128
    /// bytes, equal for the same memory, and stable across launches. With
    /// [`Addressing::Addresses`] it is the device address.
    BufferBase(u32),
    /// The size in bytes of the buffer's bound range; zero for null.
    BufferSize(u32),
    /// The size in bytes of the buffer itself; zero for null. Only checked kernels ask for it.
    ExactSize(u32),
    Image(u32, ImageField),
    /// The device address of a buffer that also has a descriptor; zero for null.
    BufferAddress(u32),
    /// The device address of the [`ProgramData`].
    ProgramDataAddress,
}

/// A buffer that the source does not name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[derive(Display, EnumIter, EnumString, Serialize, Deserialize)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum SystemBuffer {
    /// The program-scope variables. All launches of a program's kernels share one buffer.
    #[default]
    Variables,
    /// Where `printf` leaves its records.
    Printf,
    /// The tickets and the saved state of a kernel with [`Loops::Resumed`].
    Progress,
    /// Where a checked kernel leaves its faults; see [`FaultList`](crate::FaultList).
    Faults,
    /// Where it follows the accesses to local memory; see [`ShadowLayout`](crate::ShadowLayout).
    Shadow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SystemBinding {
    pub buffer: SystemBuffer,
    /// What an [`Implicit`] calls this buffer in place of a parameter's index.
    pub index: u32,
    /// Absent with [`Addressing::Addresses`].
    pub binding: Option<u32>,
    pub written: bool,
}

/// The initial contents of a program's variables.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProgramVariables {
    pub size_bytes: u32,
    /// The first bytes. The rest are zero.
    #[serde(with = "hex")]
    pub bytes: Vec<u8>,
    /// The offsets of 64-bit integers to which the host adds the buffer's base.
    pub pointer_offsets: Vec<u32>,
}

/// Bytes that the host uploads once and binds for the kernel to read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProgramData {
    pub binding: u32,
    #[serde(with = "hex")]
    pub bytes: Vec<u8>,
}
