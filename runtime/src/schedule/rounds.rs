//! Runs one dispatch of a resumable kernel in rounds, as [`oclc_interface::Loops`] describes.
//!
//! Only so many groups are under way as have slots in a buffer of bounded size. After each round
//! the host gives the slots of those that have finished to the next ones.

use std::sync::Arc;

use oclc_interface::{SlotSize, TICKET_WORDS, ticket};

use crate::launch::Launch;
use crate::vulkan::Memory;
use crate::{Error, Placement, Result};

const WANTED_WORDS: u64 = 2 << 20;
/// Large slots make a larger buffer, so that a round has work for every core.
const WANTED_SLOTS: u64 = 64;
/// Every device allows so many workgroups in a dimension.
const MAX_SLOTS: u64 = 65_535;

pub(super) struct Rounds {
    pub memory: Arc<Memory>,
    pub size_bytes: u64,
    /// The workgroups of the next round; none if the dispatch has finished.
    pub tickets: u32,
    group_count: [u32; 3],
    /// The groups that have begun.
    begun: u64,
    slots: Vec<Slot>,
}

struct Slot {
    first_word: u32,
    group: Option<[u32; 3]>,
}

impl Rounds {
    pub fn new(launch: &Launch, size: SlotSize, group_count: [u32; 3]) -> Result<Rounds> {
        let scheduled = launch.pipeline.shader.layout.dispatch.as_ref();
        let group_size = scheduled.map_or(launch.grid.local_size, |it| it.group_size);
        let slot_words = size.words(group_size.iter().product());
        let words_per_group = slot_words + u64::from(TICKET_WORDS);
        let gpu = launch.pipeline.gpu();
        let most = gpu.info.limits.max_descriptor_bytes / 4 / words_per_group;
        if most == 0 {
            return Err(Error::OutOfDeviceMemory);
        }
        let wanted = (WANTED_WORDS / words_per_group).clamp(WANTED_SLOTS, MAX_SLOTS);
        let count = wanted.min(most).min(volume(group_count).max(1));

        let size_bytes = 4 * count * words_per_group;
        let memory = Arc::new(Memory::new(gpu, size_bytes, Placement::Host)?);
        let first_words =
            (0..count).map(|slot| count * u64::from(TICKET_WORDS) + slot * slot_words);
        let slots = first_words.map(|word| Slot { first_word: word as u32, group: None }).collect();
        let mut rounds = Rounds { memory, size_bytes, tickets: 0, group_count, begun: 0, slots };
        // SAFETY: The memory is new, and no group has a slot.
        unsafe { rounds.advance() };
        Ok(rounds)
    }

    /// Frees the slots of the groups that have finished, and writes the tickets of the next round.
    ///
    /// # Safety
    ///
    /// The round with the last tickets has run.
    pub unsafe fn advance(&mut self) {
        let start = self.memory.host_pointer().expect("the memory is mapped").cast::<u32>();
        let [columns, rows, _] = self.group_count.map(u64::from);
        self.tickets = 0;
        for Slot { first_word, group } in &mut self.slots {
            // SAFETY: The buffer has a ticket and a stop word for each slot, and is not in use.
            let (stop_word, next_ticket) = unsafe {
                let next_ticket = start.add((self.tickets * TICKET_WORDS) as usize);
                (start.add(*first_word as usize).as_mut(), next_ticket.cast().as_mut())
            };
            group.take_if(|_| *stop_word == 0);
            let has_begun = group.is_some();
            if !has_begun && self.begun < volume(self.group_count) {
                let (row, x) = (self.begun / columns, self.begun % columns);
                *group = Some([x, row % rows, row / rows].map(|id| id as u32));
                self.begun += 1;
            }
            if let Some(id) = *group {
                (*stop_word, *next_ticket) = (0, ticket(id, *first_word, has_begun));
                self.tickets += 1;
            }
        }
    }
}

fn volume(group_count: [u32; 3]) -> u64 {
    group_count.into_iter().map(u64::from).product()
}
