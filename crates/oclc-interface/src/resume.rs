//! How a host runs a kernel that was compiled with [`LaunchFacts::resumable`].
//!
//! Such a kernel may stop before it has finished, so each of its dispatches is done in *rounds*. A
//! round is a one-dimensional dispatch. The buffer [`SystemBuffer::Progress`] starts with a
//! [`ticket`] for each of the round's workgroups, which names a group of the original dispatch and
//! a *slot* of the buffer. The host clears the first word of the slot. If that word is not zero
//! after the round, the group has stopped, and needs another ticket for the same slot.
//!
//! [`LaunchFacts::resumable`]: crate::LaunchFacts::resumable
//! [`SystemBuffer::Progress`]: crate::SystemBuffer::Progress

use serde::{Deserialize, Serialize};

/// What keeps a kernel's loops below the driver's limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Loops {
    /// They cannot reach it, and the kernel is dispatched like any other.
    Short,
    /// The kernel stops in time, and runs in rounds.
    Resumed(SlotSize),
}

/// The words in which a workgroup keeps its state between rounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SlotSize {
    pub group_words: u32,
    pub invocation_words: u32,
}

impl SlotSize {
    pub fn words(self, invocations: u32) -> u64 {
        u64::from(self.group_words) + u64::from(self.invocation_words) * u64::from(invocations)
    }
}

pub const TICKET_WORDS: u32 = 4;

/// The group's id, then twice the index of its slot's first word, plus one if it has begun.
pub fn ticket([x, y, z]: [u32; 3], slot: u32, has_begun: bool) -> [u32; TICKET_WORDS as usize] {
    [x, y, z, 2 * slot + u32::from(has_begun)]
}
