//! What the host does, in order, when a batch has run.

use std::ops::Range;
use std::sync::Arc;

use oclc_interface::FAULT_BUFFER_WORDS;
use smallvec::SmallVec;

use super::clock::now_ns;
use super::{QueueState, Timer};
use crate::check::Inspector;
use crate::command::HostPointer;
use crate::loop_guard::CLEAN_REPORT;
use crate::mapping::Shadow;
use crate::vulkan::Pipeline;
use crate::{Error, Event, PRINTF_BUFFER_BYTES, Rect, Result, parallel_copy, printf};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Edge {
    Start,
    End,
}

pub(super) enum Action {
    Download(Download),
    /// Reads the report of a kernel's loop guard.
    CheckFault {
        report: HostPointer,
        pipeline: Arc<Pipeline>,
        queue: Arc<QueueState>,
    },
    /// Reads the fault buffer of a checked dispatch.
    Inspect {
        faults: HostPointer,
        inspector: Arc<Inspector>,
    },
    /// Delivers what a dispatch left in its `printf` buffer.
    Print {
        records: HostPointer,
        pipeline: Arc<Pipeline>,
        queue: Arc<QueueState>,
    },
    /// Takes the batch's next timestamp.
    Stamp {
        event: Event,
        timer: Option<Arc<Timer>>,
        edge: Edge,
    },
    Settle(Settlement),
}

/// The second half of a staged read.
pub(super) struct Download {
    pub staged: HostPointer,
    pub host: HostPointer,
    pub rect: Rect,
    /// The bytes of `rect` that are staged, one row after another.
    pub bytes: Range<u64>,
    pub _shadow: Option<Arc<Shadow>>,
}

/// The end of a command.
pub(super) struct Settlement {
    pub event: Event,
    pub queue: Arc<QueueState>,
    /// These settle first, but may not have when the command was recorded.
    pub waits: SmallVec<[Event; 2]>,
    pub outcome: Result<()>,
    /// Has the last word on a checked launch.
    pub inspector: Option<Arc<Inspector>>,
}

impl Action {
    /// `timestamps` is empty on a device that has none.
    pub fn perform(self, timestamps: &mut impl Iterator<Item = u64>, submitted_ns: u64) {
        match self {
            Action::Download(download) => download.copy(),
            Action::CheckFault { report, pipeline, queue } => {
                // SAFETY: The report lies in the batch's scratch memory, and the kernel has ended.
                if unsafe { report.0.cast::<[u32; 2]>().read() } != CLEAN_REPORT {
                    let kernel = &pipeline.shader.layout.signature.name;
                    queue.fault.get_or_init(|| Error::LoopCap(kernel.clone()));
                }
            }
            Action::Inspect { faults, inspector } => {
                // SAFETY: The buffer lies in the batch's scratch memory, and the kernel has ended.
                inspector.collect(unsafe { &*faults.0.cast::<[u32; FAULT_BUFFER_WORDS]>() });
            }
            Action::Print { records, pipeline, queue } => {
                let words = PRINTF_BUFFER_BYTES as usize / 4;
                // SAFETY: As for the report.
                let records = unsafe { std::slice::from_raw_parts(records.0.cast(), words) };
                let text = printf::format(records, &pipeline.shader.printf_formats);
                match queue.options.capture_printf {
                    true => queue.printed.lock().extend(text),
                    false => printf::write_to_stdout(&text),
                }
            }
            Action::Stamp { event, timer, edge } => {
                let on_device = timestamps.next();
                if let Some((timer, time_ns)) = timer.zip(on_device) {
                    timer.note(edge, time_ns);
                }
                event.update_timestamps(|times| match edge {
                    Edge::Start => {
                        times.submitted = submitted_ns;
                        times.started = on_device.unwrap_or(submitted_ns);
                    }
                    Edge::End => times.ended = on_device.unwrap_or_else(now_ns),
                });
            }
            Action::Settle(settlement) => settlement.settle(),
        }
    }

    pub fn abandon(self, error: &Error) {
        if let Action::Settle(settlement) = self {
            settlement.event.settle(Err(error.clone()));
        }
    }
}

impl Download {
    fn copy(self) {
        let mut staged = self.staged.0;
        for span in self.rect.spans(self.bytes) {
            let size = span.size_bytes as usize;
            // SAFETY: The staging memory holds these rows, and the maker of the command keeps the
            // destination valid until its event settles, which comes after this.
            unsafe {
                parallel_copy::copy(staged, self.host.0.add(span.destination as usize), size);
                staged = staged.add(size);
            }
        }
    }
}

impl Settlement {
    pub fn settle(self) {
        // The command ran on what a failed one left behind, and so may the rest of its queue.
        // They may also build on a command that failed itself, whose event nobody looks at.
        let own_failure = self.outcome.clone().err().filter(|error| *error != Error::Exiting);
        if let Some(error) = first_failure(&self.waits).or(own_failure) {
            self.queue.fault.get_or_init(|| error);
        }
        let checked = self.inspector.map_or(Ok(()), |inspector| inspector.conclude());
        self.event.settle(checked.and(match self.queue.fault.get() {
            Some(fault) => Err(fault.clone()),
            None => self.outcome,
        }));
    }
}

/// The error of a command that waits for these events, if one of them has failed.
pub(super) fn first_failure(waits: &[Event]) -> Option<Error> {
    Some(match waits.iter().find_map(|event| event.outcome()?.as_ref().err())? {
        inherited @ Error::Dependency(_) => inherited.clone(),
        cause => Error::Dependency(Box::new(cause.clone())),
    })
}
