//! Statistics, and a table of times beside a baseline.

use std::time::Duration;

pub fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

pub fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

/// Milliseconds for each row and column, with how many times faster than the first column each
/// other column is.
pub struct Table {
    columns: Vec<String>,
    /// A time is absent where the run failed.
    rows: Vec<(String, Vec<Option<Duration>>)>,
}

const NAME_WIDTH: usize = 16;
const TIME_WIDTH: usize = 12;
const RATIO_WIDTH: usize = 9;

impl Table {
    pub fn new(columns: impl IntoIterator<Item = impl Into<String>>) -> Table {
        Table { columns: columns.into_iter().map(Into::into).collect(), rows: Vec::new() }
    }

    pub fn push(&mut self, name: &str, times: impl IntoIterator<Item = Option<Duration>>) {
        self.rows.push((name.to_owned(), times.into_iter().collect()));
    }

    pub fn print(&self, title: &str) {
        println!("\n{title}, and speed relative to {}", self.columns[0]);
        self.print_line("", |column| self.columns[column].clone());
        for (name, times) in &self.rows {
            self.print_line(name, |column| {
                let time = times[column].map(|time| format!("{:.3} ms", time.as_secs_f64() * 1e3));
                cell(time.as_deref().unwrap_or("failed"), speed_up(times, column))
            });
        }
        self.print_line("geometric mean", |column| cell("", self.geometric_mean(column)));
    }

    fn print_line(&self, name: &str, text: impl Fn(usize) -> String) {
        print!("{name:NAME_WIDTH$}");
        for (column, heading) in self.columns.iter().enumerate() {
            print!("  {:>1$}", text(column), heading.len().max(TIME_WIDTH + RATIO_WIDTH));
        }
        println!();
    }

    /// Absent if any run failed, since leaving a row out could flatter the rest.
    fn geometric_mean(&self, column: usize) -> Option<f64> {
        let ratios = self.rows.iter().map(|(_, times)| speed_up(times, column));
        Some(geometric_mean(&ratios.collect::<Option<Vec<f64>>>()?))
    }
}

fn speed_up(times: &[Option<Duration>], column: usize) -> Option<f64> {
    Some(times[0]?.div_duration_f64(times[column]?))
}

fn cell(time: &str, ratio: Option<f64>) -> String {
    let ratio = ratio.map_or("-".to_owned(), |ratio| format!("{ratio:.2}x"));
    format!("{time:>TIME_WIDTH$}{ratio:>RATIO_WIDTH$}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mean_is_geometric_and_needs_every_row() {
        let seconds = |count| Some(Duration::from_secs(count));
        let mut table = Table::new(["baseline", "faster", "broken"]);
        table.push("a", [seconds(8), seconds(4), seconds(1)]);
        table.push("b", [seconds(8), seconds(1), None]);
        assert!((table.geometric_mean(1).unwrap() - 4.0).abs() < 1e-12);
        assert_eq!(table.geometric_mean(2), None);
    }
}
