//! The timeline that `OCLC_TRACE` writes, in Chrome's Trace Event Format.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use serde_json::{Value, json};

use super::{Activity, Span};

/// A row of the timeline. The format calls it a thread, whose spans may not overlap.
struct Track {
    name: &'static str,
    end_ns: u64,
}

/// The file appears whole, by a rename.
pub(super) fn save(path: &Path, spans: Vec<Span>) -> io::Result<()> {
    if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        // A device or a pipe must not be replaced.
        return write(&File::create(path)?, spans);
    }
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().unwrap_or(&path);
    let file =
        tempfile::Builder::new().prefix(".oclc").make_in(folder, |it| File::create_new(it))?;
    write(file.as_file(), spans)?;
    file.persist(&path)?;
    Ok(())
}

fn write(file: &File, mut spans: Vec<Span>) -> io::Result<()> {
    let mut out = BufWriter::new(file);
    let process = json!({"ph": "M", "name": "process_name", "pid": 0, "args": {"name": "oclc"}});
    write!(out, "{{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n{process}")?;

    spans.sort_by_key(|span| span.times_ns.start);
    let mut tracks = Vec::new();
    for span in &spans {
        let (track, name, details) = describe(span);
        let microseconds = |time_ns: u64| time_ns as f64 / 1000.0;
        let event = json!({
            "ph": "X", "cat": track, "name": name, "args": details,
            "pid": 0, "tid": place(&mut tracks, track, span) + 1,
            "ts": microseconds(span.times_ns.start),
            "dur": microseconds(span.times_ns.end - span.times_ns.start),
        });
        write!(out, ",\n{event}")?;
    }
    for (id, Track { name, .. }) in (1..).zip(tracks) {
        let event =
            json!({"ph": "M", "name": "thread_name", "pid": 0, "tid": id, "args": {"name": name}});
        write!(out, ",\n{event}")?;
    }
    writeln!(out, "\n]}}")?;
    out.flush()
}

/// The name of a span's track, its own name, and its details.
fn describe(span: &Span) -> (&'static str, &str, Value) {
    match &*span.activity {
        Activity::FrontEnd => ("builds", "front end", json!({})),
        Activity::Module(it) => {
            ("builds", &it.kernel, json!({"variant": it.assumptions, "stage": "oclc"}))
        }
        Activity::Pipeline(it) => {
            ("builds", &it.kernel, json!({"variant": it.assumptions, "stage": "driver"}))
        }
        Activity::Launch(it) => ("kernels", &it.kernel, json!({"variant": it.assumptions})),
        Activity::Transfer(kind) => ("transfers", kind, json!({"bytes": span.size_bytes})),
    }
}

/// Puts a span on the first track with this name that is free by then.
fn place(tracks: &mut Vec<Track>, name: &'static str, span: &Span) -> usize {
    let is_free = |track: &Track| track.name == name && track.end_ns <= span.times_ns.start;
    let index = tracks.iter().position(is_free).unwrap_or(tracks.len());
    if index == tracks.len() {
        tracks.push(Track { name, end_ns: 0 });
    }
    tracks[index].end_ns = span.times_ns.end;
    index
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::profile::activity::Variant;

    #[test]
    fn names_stay_text_and_overlapping_spans_get_tracks_of_their_own() {
        let name = "\"}],\\\n\u{1b}π";
        let span = |times_ns| {
            let variant = Variant { kernel: name.into(), assumptions: name.into() };
            Span { activity: Activity::Launch(variant).into(), times_ns, size_bytes: 0 }
        };
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("trace.json");
        save(&path, [3000..4000, 1000..3000, 2000..3500].map(span).into()).unwrap();

        let trace: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
        let events = trace["traceEvents"].as_array().unwrap().iter();
        let launches = events.filter(|it| it["name"] == name && it["args"]["variant"] == name);
        let places: Value = launches.map(|it| json!([it["tid"], it["ts"], it["dur"]])).collect();
        assert_eq!(places, json!([[1, 1.0, 2.0], [2, 2.0, 1.5], [1, 3.0, 1.0]]));
    }
}
