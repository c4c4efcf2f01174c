//! Commands that cannot be recorded yet.

use std::collections::VecDeque;
use std::sync::Arc;
use std::thread::Thread;

use super::QueueState;
use super::stream::Stream;
use super::task::Task;

/// The commands of one queue that are not in the stream yet, oldest first.
pub(super) struct Backlog {
    pub queue: Arc<QueueState>,
    pub tasks: VecDeque<Task>,
    /// How many of the tasks hold back all later ones.
    pub barriers: usize,
}

impl Backlog {
    /// Moves what it can into the stream, and says whether anything moved.
    pub fn advance(&mut self, stream: &mut Stream, worker: &Thread) -> bool {
        let before = self.tasks.len();
        let mut index = 0;
        while let Some(task) = self.tasks.get_mut(index) {
            if (index == 0 || !task.follows_all) && task.advance(stream, &self.queue, worker) {
                self.barriers -= usize::from(task.precedes_all);
                self.tasks.remove(index);
            } else if task.precedes_all || stream.is_saturated() {
                break;
            } else {
                index += 1;
            }
        }
        self.tasks.len() < before
    }
}
