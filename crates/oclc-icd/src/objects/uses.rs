//! A record of the commands that use something.

use std::sync::Arc;

use oclc_runtime::{Event, UserEvent};

#[derive(Default)]
pub struct Uses(Vec<Event>);

impl Uses {
    pub fn record(&mut self, event: &Event) {
        if self.0.len() == self.0.capacity() {
            self.0.retain(|event| !event.is_settled());
            // The next sweep is then far enough away to pay for this one.
            self.0.reserve(self.0.len());
        }
        self.0.push(event.clone());
    }

    /// Keeps `value` until each command so far has completed or failed.
    pub fn outlive(&self, value: impl Send + Sync + 'static) {
        let value = Arc::new(value);
        for event in self.0.iter().filter(|event| !event.is_settled()) {
            let value = value.clone();
            event.on_complete(move |_| drop(value));
        }
    }

    /// An event that completes when each command so far has completed or failed.
    pub fn end(&self) -> Event {
        struct CompleteOnDrop(Option<UserEvent>);

        impl Drop for CompleteOnDrop {
            fn drop(&mut self) {
                self.0.take().into_iter().for_each(UserEvent::complete);
            }
        }

        let end = UserEvent::new();
        let event = end.event();
        self.outlive(CompleteOnDrop(Some(end)));
        event
    }
}
