//! Turns the records of faults into diagnostics with source lines.

use oclc_interface::{
    AccessKind, CheckTables, CheckedAccess, CheckedObject, FaultRecord, NEARBY_BYTES,
    ParameterKind, SiteKind, UNKNOWN_WORK_ITEM,
};
use oclc_source::{Diagnostic, Loc, Severity, Span};

use super::inspector::{Findings, Inspector};

/// An object as a report speaks of it.
struct Object {
    /// Such as "global argument 'x'".
    title: String,
    /// `None` for a null argument.
    size_bytes: Option<u64>,
    is_read_only: bool,
}

impl Inspector {
    /// One diagnostic for each place in the source, and then the count.
    pub(super) fn report(&self, findings: &Findings) -> String {
        let mut records = findings.records.clone();
        records.sort_by_key(|record| record.site);
        let mut diagnostics: Vec<_> = records.iter().filter_map(|it| self.diagnose(it)).collect();
        // The lanes of a long vector and the members of a struct are sites of their own.
        let places = |it: &Diagnostic| -> Vec<Span> {
            it.notes.iter().map(|note| note.span).chain([it.span]).collect()
        };
        diagnostics.dedup_by(|a, b| a.message == b.message && places(a) == places(b));

        let total: u64 = self.grid.global_size.iter().product();
        let are_warnings = diagnostics.iter().all(|it| it.severity == Severity::Warning);
        let what = if are_warnings { "divided by zero" } else { "had a fault" };
        let summary = format!("{} of {total} work-items {what}", findings.work_items);
        diagnostics.push(Diagnostic::note(Span::NONE, summary));
        self.compiled.log(diagnostics).to_string()
    }

    fn tables(&self) -> &CheckTables {
        self.shader.layout.checks.as_ref().expect("a checked kernel has tables")
    }

    fn diagnose(&self, record: &FaultRecord) -> Option<Diagnostic> {
        let trace = self.tables().trace(record.site);
        let kind = trace.last()?.1.kind;
        let (problem, details) = match kind {
            SiteKind::Access(access) => self.bad_access(record, access),
            SiteKind::Race(access) => self.race(record, access)?,
            SiteKind::Uninitialized(access) => {
                let Object { title, .. } = self.object(record)?;
                let place = format!("{} at offset {}", describe(access), record.offset_bytes);
                let details = format!("{place}, which no work-item of the group has written yet");
                (format!("read of uninitialised memory in {title}"), Some(details))
            }
            SiteKind::Pixel { writes } => self.bad_pixel(record, writes)?,
            SiteKind::Barrier => ("barrier that only part of a work-group reaches".into(), None),
            SiteKind::Division => ("integer division by zero".into(), None),
            SiteKind::Unreachable => ("'__builtin_unreachable' is reached".into(), None),
            SiteKind::Call(_) => return None,
        };

        // A fault in the library is shown at the user's call.
        let mut places = trace.iter().rev().filter(|(_, site)| site.location != 0);
        let place = places.next().map_or(Loc::NONE, |(_, site)| Loc::from_raw(site.location));
        let message = format!("{problem}, in kernel '{}'", self.shader.layout.signature.name);
        let mut diagnostic = Diagnostic::error(place, message);
        if kind == SiteKind::Division {
            diagnostic.severity = Severity::Warning;
        }
        for note in details.into_iter().chain([self.work_item(record)]) {
            diagnostic = diagnostic.with_note(note);
        }
        Some(places.fold(diagnostic, |diagnostic, (caller, call)| {
            let message = format!("called from '{}'", caller.name);
            diagnostic.with_note_at(Loc::from_raw(call.location), message)
        }))
    }

    fn bad_access(&self, record: &FaultRecord, access: CheckedAccess) -> (String, Option<String>) {
        let (offset, what) = (record.offset_bytes, describe(access));
        let (verb, to) = verb(access.kind.writes());
        let Some(Object { title, size_bytes, is_read_only }) = self.object(record) else {
            let (pointer, details) = match offset.unsigned_abs() < NEARBY_BYTES {
                true => ("a null pointer", format!("{what} at offset {offset}")),
                false => ("a pointer to no object", format!("{what} at address {offset:#x}")),
            };
            return (format!("{verb} through {pointer}"), Some(details));
        };
        let place = format!("{what} at offset {offset}");
        let Some(size_bytes) = size_bytes else {
            return (format!("{verb} through null {title}"), Some(place));
        };
        let end = u64::try_from(offset).map(|start| start + u64::from(access.size_bytes));
        let (problem, details) = if !end.is_ok_and(|end| end <= size_bytes) {
            let details = format!("{place}, but the size is {}", bytes(size_bytes));
            (format!("out-of-bounds {verb} {to} {title}"), details)
        } else if offset % i64::from(access.align_bytes) != 0 {
            let details = format!("{place}, which is not a multiple of {}", access.align_bytes);
            (format!("misaligned {verb} {to} {title}"), details)
        } else if is_read_only && access.kind.writes() {
            (format!("write to read-only {title}"), place)
        } else {
            (format!("{verb} {to} {title} through a pointer to another address space"), place)
        };
        (problem, Some(details))
    }

    fn bad_pixel(&self, record: &FaultRecord, writes: bool) -> Option<(String, Option<String>)> {
        let ((index, [x, y, z]), (verb, to)) = (record.pixel(), verb(writes));
        let [width, height, depth] = self.arguments.get(index)?.image_size?;
        let details = match (z, depth) {
            (0, 1) => format!("pixel ({x}, {y}), but the size is {width}x{height}"),
            _ => format!("pixel ({x}, {y}, {z}), but the size is {width}x{height}x{depth}"),
        };
        let name = &self.shader.layout.signature.parameters[index].name;
        Some((format!("out-of-bounds {verb} {to} image '{name}'"), Some(details)))
    }

    fn race(
        &self,
        record: &FaultRecord,
        access: CheckedAccess,
    ) -> Option<(String, Option<String>)> {
        let (offset, other) = (record.offset_bytes as u32, (record.offset_bytes >> 32) as u32);
        let [width, height, _] = self.group_size(record);
        let local_id = [other % width, other / width % height, other / width / height];
        let other = match other == UNKNOWN_WORK_ITEM || local_id == record.local_id {
            true => "another work-item".to_owned(),
            false => format!("the work-item with local id {}", self.id(local_id.map(u64::from))),
        };
        let deed = if access.kind.writes() { "accessed" } else { "wrote" };
        let place = format!("{} at offset {offset}", describe(access));
        let details = format!("{place}, which {other} {deed} with no barrier in between");
        Some((format!("data race on {}", self.object(record)?.title), Some(details)))
    }

    fn object(&self, record: &FaultRecord) -> Option<Object> {
        Some(match self.tables().objects.get(record.object.checked_sub(1)? as usize)? {
            &CheckedObject::Argument(index) => {
                let index = index as usize;
                let parameter = &self.shader.layout.signature.parameters[index];
                Object {
                    title: format!("{} argument '{}'", parameter.kind, parameter.name),
                    size_bytes: self.arguments[index].size_bytes,
                    is_read_only: self.arguments[index].is_read_only
                        || parameter.kind == ParameterKind::Constant,
                }
            }
            CheckedObject::Variable { name, space, size_bytes } => Object {
                title: match name.is_empty() {
                    true => format!("a {space} temporary"),
                    false => format!("{space} variable '{name}'"),
                },
                size_bytes: Some((*size_bytes).into()),
                is_read_only: space == "constant",
            },
        })
    }

    fn work_item(&self, record: &FaultRecord) -> String {
        let [group, local] = [record.group_id, record.local_id].map(|id| id.map(u64::from));
        let first = self.first_of_group(record);
        let global = std::array::from_fn(|d| self.grid.offset[d] + first[d] + local[d]);
        let [global, local, group] = [global, local, group].map(|id| self.id(id));
        format!("work-item {global}, which has local id {local} in group {group}")
    }

    /// Without the global offset.
    fn first_of_group(&self, record: &FaultRecord) -> [u64; 3] {
        let sizes = self.grid.enqueued_size;
        std::array::from_fn(|d| u64::from(record.group_id[d]) * u64::from(sizes[d]))
    }

    /// The last groups of a range may be smaller than the others.
    fn group_size(&self, record: &FaultRecord) -> [u32; 3] {
        let first = self.first_of_group(record);
        std::array::from_fn(|d| {
            let left = self.grid.global_size[d].saturating_sub(first[d]);
            left.clamp(1, self.grid.enqueued_size[d].into()) as u32
        })
    }

    fn id(&self, [x, y, z]: [u64; 3]) -> String {
        match self.grid.dimensions {
            1 => x.to_string(),
            2 => format!("({x}, {y})"),
            _ => format!("({x}, {y}, {z})"),
        }
    }
}

fn verb(writes: bool) -> (&'static str, &'static str) {
    if writes { ("write", "to") } else { ("read", "of") }
}

fn describe(access: CheckedAccess) -> String {
    let what = match access.kind {
        AccessKind::Read => "read of",
        AccessKind::Write => "write of",
        AccessKind::AtomicRead | AccessKind::AtomicWrite => "atomic operation on",
    };
    format!("{what} {}", bytes(access.size_bytes.into()))
}

fn bytes(count: u64) -> String {
    if count == 1 { "1 byte".to_owned() } else { format!("{count} bytes") }
}
