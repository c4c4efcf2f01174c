//! The tables that `OCLC_PROFILE` prints.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use super::{Activity, Total};

/// All variants of the kernels with one name.
#[derive(Default)]
struct Kernel<'a> {
    launches: Total,
    build_ns: u64,
    /// The launches and the assumptions of each variant that has run.
    variants: Vec<(u64, &'a str)>,
}

pub(super) fn render(totals: &BTreeMap<Arc<Activity>, Total>) -> String {
    let mut kernels = BTreeMap::<&str, Kernel>::new();
    let (mut transfers, mut front_end) = (Vec::new(), String::new());
    for (activity, &total) in totals {
        match &**activity {
            Activity::FrontEnd => {
                let programs = if total.count == 1 { "program" } else { "programs" };
                front_end = format!(
                    "\nFront end: {} for {} {programs}\n",
                    time(total.time_ns),
                    total.count
                );
            }
            Activity::Module(variant) | Activity::Pipeline(variant) => {
                kernels.entry(&variant.kernel).or_default().build_ns += total.time_ns;
            }
            Activity::Launch(variant) => {
                let kernel = kernels.entry(&variant.kernel).or_default();
                kernel.launches += total;
                kernel.variants.push((total.count, &variant.assumptions));
            }
            Activity::Transfer(kind) => transfers.push(transfer_row(kind, total)),
        }
    }
    let mut kernels: Vec<_> = kernels.into_iter().collect();
    kernels.sort_by_key(|(_, kernel)| Reverse(kernel.launches.time_ns));
    let kernels = kernels.iter().map(|(name, kernel)| kernel_row(name, kernel)).collect();

    let kernel_head =
        ["Kernel", "Launches", "Device time", "Each", "Build time", "Variants", "Most launched"];
    let transfer_head = ["Transfer", "Count", "Bytes", "Time", "GB/s", ""];
    format!(
        "oclc: profile\n{}{}{front_end}",
        table(kernel_head, kernels),
        table(transfer_head, transfers)
    )
}

fn kernel_row(name: &str, Kernel { launches, build_ns, variants }: &Kernel) -> [String; 7] {
    [
        name.to_owned(),
        launches.count.to_string(),
        time(launches.time_ns),
        time(launches.time_ns / launches.count.max(1)),
        time(*build_ns),
        variants.len().to_string(),
        variants.iter().max().map_or("", |(_, assumptions)| assumptions).to_owned(),
    ]
}

fn transfer_row(kind: &str, Total { count, time_ns, size_bytes }: Total) -> [String; 6] {
    let rate = format!("{:.1}", size_bytes as f64 / time_ns.max(1) as f64);
    [kind.to_owned(), count.to_string(), size_bytes.to_string(), time(time_ns), rate, String::new()]
}

fn time(time_ns: u64) -> String {
    format!("{:.1?}", Duration::from_nanos(time_ns))
}

/// The first and the last column hold text, and the others figures.
fn table<const N: usize>(head: [&str; N], mut rows: Vec<[String; N]>) -> String {
    if rows.is_empty() {
        return String::new();
    }
    rows.insert(0, head.map(str::to_owned));
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths: [usize; N] = std::array::from_fn(|column| width(column).unwrap_or(0));
    let mut text = "\n".to_owned();
    for row in &rows {
        let mut line = format!("{:<1$}", row[0], widths[0]);
        line.extend((1..N - 1).map(|column| format!("  {:>1$}", row[column], widths[column])));
        line += &format!("  {}", row[N - 1]);
        // A module's names may hold anything, and must not steer the terminal.
        text += &(line.trim_end().replace(char::is_control, "\u{fffd}") + "\n");
    }
    text
}
