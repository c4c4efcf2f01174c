//! Events.

use oclc_runtime::{self as runtime, Status, UserEvent};
use opencl_sys::*;
use parking_lot::Mutex;

use super::{Context, Queue};
use crate::boundary::{EventCallback, Object, Shared};
use crate::error::{Result, code_of};

pub struct Event {
    pub event: runtime::Event,
    pub command_type: cl_command_type,
    origin: Origin,
}

enum Origin {
    Queue(Shared<Queue>),
    /// The user event is taken when its status is set.
    User(Shared<Context>, Mutex<Option<UserEvent>>),
}

impl Event {
    pub fn of_command(
        queue: &Object<Queue>,
        command_type: cl_command_type,
        event: runtime::Event,
    ) -> Event {
        Event { event, command_type, origin: Origin::Queue(queue.share()) }
    }

    pub fn of_user(context: &Object<Context>) -> Event {
        let user = UserEvent::new();
        let event = user.event();
        let origin = Origin::User(context.share(), Mutex::new(Some(user)));
        Event { event, command_type: CL_COMMAND_USER, origin }
    }

    pub fn context(&self) -> &Object<Context> {
        match &self.origin {
            Origin::Queue(queue) => &queue.context,
            Origin::User(context, _) => context,
        }
    }

    pub fn queue(&self) -> Option<&Object<Queue>> {
        match &self.origin {
            Origin::Queue(queue) => Some(queue),
            Origin::User(..) => None,
        }
    }

    pub fn status(&self) -> cl_int {
        match self.event.status() {
            Status::Queued if self.queue().is_some() => CL_QUEUED,
            Status::Queued | Status::Submitted => CL_SUBMITTED,
            Status::Complete => CL_COMPLETE,
            Status::Failed(error) => code_of(&error),
        }
    }

    /// Completes a user event, or fails it with a negative status.
    pub fn set_status(&self, status: cl_int) -> Result {
        let Origin::User(_, user) = &self.origin else { return Err(CL_INVALID_EVENT) };
        let user = user.lock().take().ok_or(CL_INVALID_OPERATION)?;
        if status == CL_COMPLETE {
            user.complete()
        } else {
            user.fail(status)
        }
        Ok(())
    }
}

impl Object<Event> {
    /// Calls back once the status is `trigger` or later. The runtime tells only of the end of a
    /// command, so an earlier stage that has not been reached yet is announced then.
    pub fn on_status(&self, trigger: cl_int, callback: EventCallback) {
        if trigger != CL_COMPLETE && (CL_COMPLETE..=trigger).contains(&self.status()) {
            return callback.call(self.handle(), trigger);
        }
        let event = self.share();
        self.event.on_complete(move |outcome| {
            callback.call(event.handle(), outcome.map_or_else(|e| code_of(&e), |()| trigger));
        });
    }
}
