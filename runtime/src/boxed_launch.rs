//! A launch is large and passes through many calls. So it moves in a box, which the thread's next
//! launch reuses.

use std::cell::Cell;
use std::ops::{Deref, DerefMut};

use crate::launch::Launch;

thread_local! {
    static SPARE: Cell<Option<Box<Option<Launch>>>> = const { Cell::new(None) };
}

/// Both options are empty only while it is dropped.
pub(crate) struct BoxedLaunch(Option<Box<Option<Launch>>>);

impl From<Launch> for BoxedLaunch {
    #[inline]
    fn from(launch: Launch) -> BoxedLaunch {
        let mut room = SPARE.try_with(Cell::take).ok().flatten().unwrap_or_default();
        *room = Some(launch);
        BoxedLaunch(Some(room))
    }
}

impl Deref for BoxedLaunch {
    type Target = Launch;

    fn deref(&self) -> &Launch {
        self.0.as_deref().and_then(Option::as_ref).expect("the box is full")
    }
}

impl DerefMut for BoxedLaunch {
    fn deref_mut(&mut self) -> &mut Launch {
        self.0.as_deref_mut().and_then(Option::as_mut).expect("the box is full")
    }
}

impl Drop for BoxedLaunch {
    fn drop(&mut self) {
        if let Some(mut room) = self.0.take() {
            *room = None;
            // A thread that is ending keeps nothing.
            let _ = SPARE.try_with(|spare| spare.set(Some(room)));
        }
    }
}
