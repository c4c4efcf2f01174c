//! Records where a process's time goes, for `OCLC_PROFILE` and `OCLC_TRACE`, and reports at exit.
//!
//! While either is set, every command gets timestamps. The recorder keeps its event until it has
//! settled.

mod activity;
mod table;
mod trace;

use std::collections::BTreeMap;
use std::io::Write;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use parking_lot::Mutex;

use self::activity::Activity;
use crate::command::Operation;
use crate::log::is_switched_on;
use crate::vulkan::Shader;
use crate::{Event, now_ns};

/// Perfetto cannot load many more, and a long run must not fill the memory.
const MAX_SPANS: usize = 1_000_000;
/// Settled events are collected when so many more have come than were left the last time.
const COLLECT_EVERY: usize = 256;

static PROFILER: LazyLock<Option<Profiler>> = LazyLock::new(Profiler::from_environment);

struct Profiler {
    prints_table: bool,
    trace_path: Option<PathBuf>,
    /// A forked child inherits the exit handler, but must not report.
    process: u32,
    record: Mutex<Record>,
}

#[derive(Default)]
struct Record {
    totals: BTreeMap<Arc<Activity>, Total>,
    /// Absent if there is to be no trace.
    spans: Option<Vec<Span>>,
    pending: Vec<Pending>,
    collect_at: usize,
    failed_commands: usize,
}

#[derive(Clone, Copy, Default)]
struct Total {
    count: u64,
    time_ns: u64,
    size_bytes: u64,
}

/// One occurrence of an activity.
struct Span {
    activity: Arc<Activity>,
    times_ns: Range<u64>,
    size_bytes: u64,
}

struct Pending {
    activity: Activity,
    size_bytes: u64,
    event: Event,
}

pub(crate) fn is_on() -> bool {
    PROFILER.is_some()
}

/// Notes a command that has been enqueued.
pub(crate) fn note_command(operation: &Operation, event: &Event) {
    if let Some(profiler) = &*PROFILER
        && let Some((activity, size_bytes)) = Activity::of_command(operation)
    {
        let mut record = profiler.record.lock();
        record.pending.push(Pending { activity, size_bytes, event: event.clone() });
        if record.pending.len() > record.collect_at {
            record.collect();
        }
    }
}

/// Notes that the front end has just checked a program.
#[cfg(feature = "compiler")]
pub(crate) fn note_front_end(time: Duration) {
    note_past(|| Activity::FrontEnd, time);
}

/// Notes that a shader's module has just been made.
pub(crate) fn note_module(shader: &Shader) {
    note_past(|| Activity::Module(shader.into()), shader.build_time);
}

/// Notes that the driver has just compiled a shader.
pub(crate) fn note_pipeline(shader: &Shader, time: Duration) {
    note_past(|| Activity::Pipeline(shader.into()), time);
}

fn note_past(activity: impl FnOnce() -> Activity, time: Duration) {
    if let Some(profiler) = &*PROFILER {
        let end_ns = now_ns();
        let start_ns = end_ns.saturating_sub(time.as_nanos() as u64);
        profiler.record.lock().add(activity(), start_ns..end_ns, 0);
    }
}

impl Record {
    fn add(&mut self, activity: Activity, times_ns: Range<u64>, size_bytes: u64) {
        let entry = self.totals.entry(Arc::new(activity));
        let activity = entry.key().clone();
        *entry.or_default() +=
            Total { count: 1, time_ns: times_ns.end - times_ns.start, size_bytes };
        if let Some(spans) = self.spans.as_mut().filter(|spans| spans.len() < MAX_SPANS) {
            spans.push(Span { activity, times_ns, size_bytes });
        }
    }

    fn collect(&mut self) {
        let settled: Vec<_> = self.pending.extract_if(.., |it| it.event.is_settled()).collect();
        for Pending { activity, size_bytes, event } in settled {
            match event.timestamps() {
                Some(times) => self.add(activity, times.started..times.ended, size_bytes),
                None => self.failed_commands += 1,
            }
        }
        self.collect_at = 2 * self.pending.len() + COLLECT_EVERY;
    }
}

impl std::ops::AddAssign for Total {
    fn add_assign(&mut self, other: Total) {
        self.count += other.count;
        self.time_ns += other.time_ns;
        self.size_bytes += other.size_bytes;
    }
}

impl Profiler {
    fn from_environment() -> Option<Profiler> {
        let prints_table = is_switched_on("OCLC_PROFILE");
        // The program may change its folder. An empty path has no absolute form.
        let trace_path = std::env::var_os("OCLC_TRACE").and_then(|it| std::path::absolute(it).ok());
        if !prints_table && trace_path.is_none() {
            return None;
        }
        // SAFETY: The handler does not unwind.
        unsafe { libc::atexit(report_at_exit) };
        let record = Record { spans: trace_path.is_some().then(Vec::new), ..Record::default() };
        Some(Profiler {
            prints_table,
            trace_path,
            process: std::process::id(),
            record: record.into(),
        })
    }

    /// Writes the trace, and gives the text for standard error.
    fn report(&self) -> String {
        let mut record = std::mem::take(&mut *self.record.lock());
        record.collect();
        let mut text =
            if self.prints_table { table::render(&record.totals) } else { String::new() };
        let missing = record.failed_commands + record.pending.len();
        if missing > 0 {
            text += &format!("oclc: commands left out, as failed or unfinished: {missing}\n");
        }
        if let Some((path, spans)) = self.trace_path.as_ref().zip(record.spans) {
            if spans.len() == MAX_SPANS {
                text += &format!("oclc: the trace has only the first {MAX_SPANS} events\n");
            }
            if let Err(error) = trace::save(path, spans) {
                text += &format!("oclc: cannot write the trace to '{}': {error}\n", path.display());
            }
        }
        text
    }
}

extern "C" fn report_at_exit() {
    if let Some(profiler) = PROFILER.as_ref().filter(|it| it.process == std::process::id()) {
        // A closed standard error is no reason to fail the host program.
        let _ = std::io::stderr().write_all(profiler.report().as_bytes());
    }
}
