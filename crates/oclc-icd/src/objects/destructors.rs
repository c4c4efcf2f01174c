//! What runs when an object is gone.

use parking_lot::Mutex;

/// Dropping this runs the callbacks, last one first.
#[derive(Default)]
pub struct Destructors(Mutex<Vec<Box<dyn FnOnce() + Send>>>);

impl Destructors {
    pub fn push(&self, callback: Box<dyn FnOnce() + Send>) {
        self.0.lock().push(callback);
    }

    pub fn is_empty(&self) -> bool {
        self.0.lock().is_empty()
    }
}

impl Drop for Destructors {
    fn drop(&mut self) {
        self.0.get_mut().drain(..).rev().for_each(|callback| callback());
    }
}
