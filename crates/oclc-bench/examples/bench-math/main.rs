//! Times each math function in `float` and `double` on every OpenCL platform, and checks that the
//! platforms agree on the results.

mod functions;

use std::ops::Range;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use bytemuck::Pod;
use clap::Parser;
use oclc_bench::args;
use oclc_bench::backend::{Backend, opencl};
use oclc_bench::measure::{Effort, measure};
use oclc_bench::report::Table;
use oclc_bench::workload::{Builder, Results, Tolerance, Workload, groups};

use crate::functions::{Function, functions};

const EFFORT: Effort = Effort { warm_up_ms: 10, warm_up_iterations: 2, batches: 3, batch_ms: 3 };
const WORK_ITEMS: usize = 1 << 18;
const CALLS_PER_ITEM: usize = 4096;
const GROUP_SIZE: usize = 256;
/// A few sums are those of poles that nearly cancel.
const OUTLIER_SHARE: f64 = 0.01;

#[derive(Parser)]
struct Options {
    /// Runs only these functions; `/` is called divide
    functions: Vec<String>,
    /// Multiplies the amount of work; 1 suits a large GPU, and 0.001 a CPU
    #[arg(long, default_value_t = 1.0)]
    scale: f64,
    /// The baseline is the first platform whose name contains this
    #[arg(long, value_name = "NAME", default_value = "")]
    baseline: String,
}

fn main() -> Result<()> {
    let options = Options::parse();
    ensure!(options.scale > 0.0, "the scale must be positive");
    let is_chosen = |name| options.functions.iter().any(|chosen| chosen == name);
    let functions: Vec<Function> =
        functions().filter(|f| options.functions.is_empty() || is_chosen(f.name)).collect();
    ensure!(!functions.is_empty(), "no function has such a name");

    let mut platforms = opencl::candidates().into_iter().collect::<Result<Vec<_>>>()?;
    let baseline = platforms.iter().position(|platform| platform.name.contains(&options.baseline));
    platforms[..=baseline.context("no platform can be the baseline")?].rotate_right(1);
    let mut backends = Vec::new();
    for platform in &platforms {
        println!("{}: {}", platform.name, platform.device_name);
        backends.push((platform.name.as_str(), (platform.start)()?));
    }

    let mut table = Table::new(backends.iter().map(|&(name, _)| name));
    let mut failures = 0;
    for type_name in ["float", "double"] {
        for function in &functions {
            let workload = match type_name {
                "float" => workload(function, type_name, options.scale, |x| x as f32),
                _ => workload(function, type_name, options.scale, |x| x),
            };
            let name = format!("{type_name} {}", function.name);
            let times = time_everywhere(&name, &workload, &backends);
            failures += times.iter().filter(|time| time.is_none()).count();
            table.push(&name, times);
        }
    }
    table.print("Time of one launch");
    ensure!(failures == 0, "{failures} runs failed");
    Ok(())
}

/// Each work-item walks between two random pairs of operands, so neighbours branch differently.
fn workload<T: Pod>(
    function: &Function,
    type_name: &str,
    scale: f64,
    narrow: fn(f64) -> T,
) -> Workload {
    let macros = format!("#define T {type_name}\n#define T4 {type_name}4\n");
    let source =
        format!("{macros}#define CALL {}\n{}", function.call, include_str!("throughput.cl"));
    let mut w = Builder::new(&source, scale);
    let [items, count] = w.sizes([WORK_ITEMS, CALLS_PER_ITEM]);
    let items = items.next_multiple_of(GROUP_SIZE);

    let lines = w.random(items, |rng| {
        let mut walk = |range: &Range<f64>| {
            let [from, to] = [(); 2].map(|()| range.start + (range.end - range.start) * rng.f64());
            (from, (to - from) / count as f64)
        };
        let ((x, x_step), (y, y_step)) = (walk(&function.x), walk(&function.y));
        [x, y, x_step, y_step].map(narrow)
    });
    let results = w.output::<f32>(items);
    w.launch("throughput", groups([items], [GROUP_SIZE]), args![lines, count, results]);
    w.compare::<f32>(results, Tolerance::within(1e-3).except_for(OUTLIER_SHARE));
    w.finish()
}

/// A time is absent where the run failed or disagreed with the first one.
fn time_everywhere(
    name: &str,
    workload: &Workload,
    backends: &[(&str, Box<dyn Backend>)],
) -> Vec<Option<Duration>> {
    let mut first: Option<Results> = None;
    let mut time = |backend: &dyn Backend| {
        let (timing, results) = measure(backend, workload, EFFORT)?;
        match &first {
            Some(first) => workload.checks.against_other(&results, first)?,
            None => first = Some(results),
        }
        anyhow::Ok(Duration::from_secs_f64(timing.seconds))
    };
    let times = backends.iter().map(|(platform, backend)| {
        time(backend.as_ref()).inspect_err(|e| eprintln!("{name} on {platform}: {e:#}")).ok()
    });
    times.collect()
}
