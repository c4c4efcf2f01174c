//! The thread that runs users' callbacks, in order and outside every lock of the runtime.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;
use std::sync::mpsc::{Sender, channel};

use crate::log::log;
use crate::schedule::exit;

pub(crate) type Callback = Box<dyn FnOnce() + Send>;

static CALLBACKS: LazyLock<Sender<Callback>> = LazyLock::new(|| {
    let (sender, receiver) = channel::<Callback>();
    let run = move || {
        for callback in receiver.iter().take_while(|_| !exit::has_begun()) {
            // The panic has been reported, and must not cost the other callbacks their turn.
            let _ = catch_unwind(AssertUnwindSafe(callback));
        }
    };
    if let Err(error) = std::thread::Builder::new().name("oclc callbacks".into()).spawn(run) {
        log!("cannot start the callback thread: {error}");
    }
    sender
});

pub(crate) fn run_soon(callback: Callback) {
    if let Err(unsent) = CALLBACKS.send(callback) {
        // Dropping what it captured could call back into the runtime, whose lock may be held.
        std::mem::forget(unsent);
    }
}
