//! The report on the workloads. Rows are printed as they come, so that a run that is cut short
//! still shows them.

use serde::Serialize;

use crate::backend::Candidate;
use crate::catalog::{Entry, Kind};
use crate::measure::Timing;
use crate::report::geometric_mean;
use crate::worker::{Outcome, Row};
use crate::workload::Cost;

const NAME_WIDTH: usize = 22;
const CELL_WIDTH: usize = 28;
/// The characters of an error message that are printed.
const ERROR_WIDTH: usize = 130;

#[derive(Serialize)]
pub struct Heading {
    name: String,
    device: String,
}

impl Heading {
    pub fn of(candidate: &Candidate) -> Heading {
        Heading { name: candidate.name.clone(), device: candidate.device_name.clone() }
    }
}

/// Which time of a measurement to report.
type Figure = fn(&Timing) -> f64;

const STEADY: Figure = |timing| timing.seconds;
const FIRST_RESULT: Figure = |timing| timing.first_result_seconds;

#[derive(Serialize)]
pub struct Summary {
    scale: f64,
    /// The first is the baseline.
    backends: Vec<Heading>,
    workloads: Vec<Row>,
    /// Measured in a fresh process each.
    cold: Vec<Row>,
}

impl Summary {
    pub fn new(backends: Vec<Heading>, scale: f64) -> Summary {
        for Heading { name, device } in &backends {
            println!("{name}: {device}");
        }
        println!(
            "Time of one iteration, share of the device's (m)emory or (a)rithmetic ceiling, and \
             speed relative to the first column\n"
        );
        let summary = Summary { scale, backends, workloads: Vec::new(), cold: Vec::new() };
        summary.print_line("", |column| summary.backends[column].name.clone());
        summary
    }

    pub fn add(&mut self, row: Row) {
        let kind = entry(&row).kind;
        if self.workloads.last().is_none_or(|last| entry(last).kind != kind) {
            println!("{}", kind.name());
        }
        self.print_row(&row, STEADY, |column, seconds| match kind {
            Kind::Plain | Kind::Tuned => self.share_of_ceiling(row.cost, column, seconds),
            Kind::Ceiling | Kind::Overhead => rate(row.cost, seconds),
        });
        self.workloads.push(row);
    }

    pub fn add_cold(&mut self, row: Row) {
        if self.cold.is_empty() {
            println!("cold: from source to first result in a fresh process");
        }
        self.print_row(&row, FIRST_RESULT, |_, _| String::new());
        self.cold.push(row);
    }

    pub fn failures(&self) -> usize {
        let outcomes = self.workloads.iter().chain(&self.cold).flat_map(|row| &row.outcomes);
        outcomes.filter(|outcome| matches!(outcome, Outcome::Failed(_))).count()
    }

    pub fn print_conclusions(&self) {
        let rows = |keep: fn(&Entry) -> bool| -> Vec<&Row> {
            self.workloads.iter().filter(|row| keep(entry(row))).collect()
        };
        let all = rows(|entry| matches!(entry.kind, Kind::Plain | Kind::Tuned));
        if self.backends.len() > 1 && !all.is_empty() {
            println!("geometric means");
            self.print_mean("plain", &rows(|entry| entry.kind == Kind::Plain), STEADY);
            self.print_mean("tuned", &rows(|entry| entry.kind == Kind::Tuned), STEADY);
            self.print_mean("samples", &rows(|entry| entry.is_sample), STEADY);
            self.print_mean("source to result", &all, FIRST_RESULT);
            self.print_line("worst workload", |column| match column {
                0 => String::new(),
                _ => worst(&all, column).unwrap_or_default(),
            });
        }
        for row in self.workloads.iter().chain(&self.cold) {
            for (backend, outcome) in self.backends.iter().zip(&row.outcomes) {
                if let Outcome::Failed(error) = outcome {
                    let words = error.split_whitespace().collect::<Vec<_>>().join(" ");
                    println!("{} on {}: {words:.ERROR_WIDTH$}", row.workload, backend.name);
                }
            }
        }
    }

    /// Says how many rows the mean covers, since leaving one out could flatter the rest.
    fn print_mean(&self, name: &str, rows: &[&Row], figure: Figure) {
        self.print_line(&format!("  {name}"), |column| {
            let ratios: Vec<f64> =
                rows.iter().filter_map(|row| speed_up(row, column, figure)).collect();
            if column == 0 || ratios.is_empty() {
                return String::new();
            }
            format!("({} of {}) {:6.2}x", ratios.len(), rows.len(), geometric_mean(&ratios))
        });
    }

    /// `remark` takes a column and its time.
    fn print_row(&self, row: &Row, figure: Figure, remark: impl Fn(usize, f64) -> String) {
        self.print_line(&format!("  {}", row.workload), |column| match &row.outcomes[column] {
            Outcome::Timed(timing) => {
                let seconds = figure(timing);
                let ratio = speed_up(row, column, figure).filter(|_| column > 0);
                let ratio = ratio.map_or(String::new(), |ratio| format!("{ratio:.2}x"));
                format!("{} {:>10} {ratio:>7}", duration(seconds), remark(column, seconds))
            }
            Outcome::Skipped(reason) => format!("skipped: {reason}"),
            Outcome::Failed(_) => "FAILED".to_owned(),
        });
    }

    fn print_line(&self, name: &str, cell: impl Fn(usize) -> String) {
        let mut line = format!("{name:NAME_WIDTH$}");
        for column in 0..self.backends.len() {
            line += &format!(" {:>CELL_WIDTH$}", cell(column));
        }
        println!("{}", line.trim_end());
    }

    fn share_of_ceiling(&self, cost: Cost, column: usize, seconds: f64) -> String {
        let share = |amount: fn(Cost) -> usize| {
            Some(100.0 * amount(cost) as f64 / seconds / self.ceiling(column, amount)?)
        };
        match (share(|cost| cost.bytes), share(|cost| cost.operations)) {
            (Some(memory), Some(arithmetic)) if memory >= arithmetic => format!("{memory:.0}% m"),
            (Some(_), Some(arithmetic)) => format!("{arithmetic:.0}% a"),
            _ => String::new(),
        }
    }

    /// The best rate that any back end reached on the device of `column`.
    fn ceiling(&self, column: usize, amount: fn(Cost) -> usize) -> Option<f64> {
        let device = &self.backends[column].device;
        let rows = self.workloads.iter().filter(|row| entry(row).kind == Kind::Ceiling);
        let rates = rows.filter(|row| amount(row.cost) > 0).flat_map(|row| {
            let columns = (0..self.backends.len()).filter(|&c| self.backends[c].device == *device);
            columns.filter_map(move |c| Some(amount(row.cost) as f64 / time(row, c, STEADY)?))
        });
        rates.reduce(f64::max)
    }
}

fn entry(row: &Row) -> &'static Entry {
    Entry::named(&row.workload)
}

fn time(row: &Row, column: usize, figure: Figure) -> Option<f64> {
    match &row.outcomes[column] {
        Outcome::Timed(timing) => Some(figure(timing)),
        Outcome::Skipped(_) | Outcome::Failed(_) => None,
    }
}

fn speed_up(row: &Row, column: usize, figure: Figure) -> Option<f64> {
    Some(time(row, 0, figure)? / time(row, column, figure)?)
}

fn worst(rows: &[&Row], column: usize) -> Option<String> {
    let ratios = rows.iter().filter_map(|row| Some((speed_up(row, column, STEADY)?, row)));
    let (ratio, row) = ratios.min_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(format!("{} {ratio:6.2}x", row.workload))
}

fn duration(seconds: f64) -> String {
    match seconds {
        ..1e-4 => format!("{:.2} µs", seconds * 1e6),
        ..0.1 => format!("{:.3} ms", seconds * 1e3),
        _ => format!("{:.1} ms", seconds * 1e3),
    }
}

fn rate(cost: Cost, seconds: f64) -> String {
    match cost {
        Cost { operations: 1.., .. } => {
            format!("{:.2} Top/s", cost.operations as f64 / seconds / 1e12)
        }
        Cost { bytes: 1.., .. } => format!("{:.1} GB/s", cost.bytes as f64 / seconds / 1e9),
        _ => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(workload: &str, bytes: usize, operations: usize, times: [f64; 3]) -> Row {
        let timed = |seconds| Outcome::Timed(Timing { seconds, first_result_seconds: 1.0 });
        let cost = Cost { bytes, operations };
        Row { workload: workload.to_owned(), cost, outcomes: times.map(timed).into() }
    }

    #[test]
    fn a_ceiling_is_the_best_on_the_same_device() {
        let heading = |device: &str| Heading { name: String::new(), device: device.to_owned() };
        let mut summary = Summary::new(["gpu", "gpu", "cpu"].map(heading).into(), 1.0);
        summary.add(row("memory", 100, 0, [1.0, 2.0, 10.0]));
        summary.add(row("arithmetic", 0, 1000, [1.0, 1.0, 10.0]));
        let cost = |bytes, operations| Cost { bytes, operations };
        assert_eq!(summary.share_of_ceiling(cost(5, 10), 1, 1.0), "5% m");
        assert_eq!(summary.share_of_ceiling(cost(5, 10), 2, 1.0), "50% m");
        assert_eq!(summary.share_of_ceiling(cost(5, 300), 0, 1.0), "30% a");
    }

    #[test]
    fn the_worst_workload_has_the_least_ratio() {
        let rows = [row("gemm", 0, 0, [9.0, 9.0, 90.0]), row("fft", 0, 0, [1.0, 2.0, 1.0])];
        assert_eq!(worst(&[&rows[0], &rows[1]], 1).unwrap(), "fft   0.50x");
    }
}
