//! `OCLC_PROFILE` and `OCLC_TRACE`, as a user sets them.

mod folder;

use folder::Folder;
use serde_json::Value;

const KERNEL: &str = "kernel void scale(int by, global int *x) { x[get_global_id(0)] *= by; }";

/// Runs the kernel, and gives what follows the command's own line on standard error.
fn run(folder: &Folder, variable: &str, value: &str) -> String {
    let mut command = folder.command(&["run", "k.cl", "--global", "3", "7", "1,2,3"]);
    let output = command.env("OCLC_SPECIALIZE", "force").env(variable, value).output().unwrap();
    let messages = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && output.stdout == b"x = 7, 14, 21\n", "{messages}");
    messages.split_once('\n').unwrap().1.to_owned()
}

#[test]
fn prints_a_table_only_on_request() {
    let folder = Folder::with(&[("k.cl", KERNEL)]);
    assert_eq!(run(&folder, "OCLC_PROFILE", "0"), "");
    assert_eq!(run(&folder, "OCLC_TRACE", ""), "");

    let table = run(&folder, "OCLC_PROFILE", "1");
    let row = |name: &str| -> Vec<&str> {
        let line = table.lines().find_map(|line| line.strip_prefix(name)).expect(&table);
        line.split("  ").map(str::trim).filter(|cell| !cell.is_empty()).collect()
    };
    let [launches, time, each, build_time, variants, variant] = row("scale")[..] else {
        panic!("{table}")
    };
    assert_eq!([launches, each, variants], ["1", time, "1"]);
    assert!(time != "0.0ns" && build_time != "0.0ns", "{table}");
    assert!(["range 3x1x1", "by=7", "checks"].iter().all(|it| variant.contains(it)), "{table}");
    assert!(row("to the host")[1].parse::<u64>().unwrap() >= 12, "{table}");
    assert!(table.contains("for 1 program\n"), "{table}");
}

#[test]
fn writes_a_timeline_in_the_order_of_events() {
    let folder = Folder::with(&[("k.cl", KERNEL), ("trace.json", "old")]);
    assert_eq!(run(&folder, "OCLC_TRACE", "trace.json"), "");
    assert_eq!(folder.file_count(), 2);

    let trace: Value = serde_json::from_slice(&folder.read("trace.json")).unwrap();
    let last = |track: &str, name: &str| {
        let mut events = trace["traceEvents"].as_array().unwrap().iter();
        let event = events.rfind(|it| it["cat"] == track && it["name"] == name).expect(name);
        let [start, length] = ["ts", "dur"].map(|key| event[key].as_f64().unwrap());
        [start, start + length]
    };
    let times = [
        last("builds", "front end"),
        last("builds", "scale"),
        last("kernels", "scale"),
        last("transfers", "to the host"),
    ];
    assert!(times.concat().is_sorted(), "{times:?}");
}

#[test]
fn a_trace_that_cannot_be_written_costs_only_a_message() {
    let folder = Folder::with(&[("k.cl", KERNEL)]);
    for path in ["missing/trace.json", "."] {
        let message = run(&folder, "OCLC_TRACE", path);
        assert!(message.starts_with("oclc: cannot write the trace to"), "{message}");
        assert_eq!(folder.file_count(), 1);
    }
}
