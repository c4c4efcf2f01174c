//! Reuses the memory of events, so that a steady run of commands allocates nothing.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Scheduler;
use crate::Event;

/// More than all batches in flight hold.
const MAX_EVENTS: usize = 1 << 14;

/// The events that were handed out, oldest first.
#[derive(Default)]
pub(super) struct EventPool(VecDeque<Event>);

impl EventPool {
    pub fn take(&mut self, scheduler: &Arc<Scheduler>, profiling: bool) -> Event {
        let is_oldest_due =
            self.0.len() == MAX_EVENTS || self.0.front().is_some_and(Event::is_settled);
        let renewed = is_oldest_due.then(|| self.0.pop_front()?.renew(profiling)).flatten();
        let event = renewed.unwrap_or_else(|| Event::new(Arc::downgrade(scheduler), profiling));
        self.0.push_back(event.clone());
        event
    }
}
