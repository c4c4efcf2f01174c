//! Times every workload on every OpenCL platform and on oclc's runtime, and checks the results.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use oclc_bench::backend::Backend;
use oclc_bench::backend::opencl::OpenCl;
use oclc_bench::backend::runtime::Runtime;
use oclc_bench::catalog::WORKLOADS;
use oclc_bench::measure::{Effort, Measurement, measure, wake};
use oclc_bench::report::Table;
use oclc_runtime::Device;
use oclc_runtime::interface::Addressing;

const EFFORT: Effort =
    Effort { warm_up: Duration::from_millis(200), batches: 5, iterations_per_batch: 10 };

/// These keep NVIDIA's and Mesa's drivers from reusing the builds of an earlier run.
const COLD_CACHES: [(&str, &str); 3] = [
    ("CUDA_CACHE_DISABLE", "1"),
    ("__GL_SHADER_DISK_CACHE", "0"),
    ("MESA_SHADER_CACHE_DISABLE", "true"),
];

#[derive(Parser)]
struct Options {
    /// Runs only the workloads whose names contain one of these
    workloads: Vec<String>,
    /// Multiplies the amount of work; 1 suits a large GPU, and 0.002 a CPU
    #[arg(long, default_value_t = 1.0)]
    scale: f64,
    /// Runs only the back ends whose names contain one of these; the first is the baseline
    #[arg(long = "backend", value_name = "NAME")]
    backends: Vec<String>,
    /// Takes a workload's kernels from NAME.cl in this folder, where that file exists
    #[arg(long, value_name = "FOLDER")]
    kernels: Option<PathBuf>,
}

fn main() -> Result<()> {
    let options = Options::parse();
    ensure!(options.scale > 0.0, "the scale must be positive");
    ensure!(options.kernels.as_ref().is_none_or(|path| path.is_dir()), "no such kernel folder");
    for (name, value) in COLD_CACHES {
        // SAFETY: There is no other thread yet.
        unsafe { std::env::set_var(name, value) };
    }

    let workloads = select(WORKLOADS.to_vec(), &options.workloads, |(name, _)| name);
    let backends = select(open_backends(), &options.backends, |backend| backend.name());
    ensure!(!workloads.is_empty() && !backends.is_empty(), "nothing matches the filters");
    for backend in &backends {
        println!("{}: {}", backend.name(), backend.device_name());
        wake(backend.as_ref()).with_context(|| backend.name().to_owned())?;
    }

    let table = || Table::new(backends.iter().map(|backend| backend.name()));
    let (mut iterations, mut builds) = (table(), table());
    let mut failures = 0;
    for (name, describe) in workloads {
        let mut workload = describe(options.scale);
        let file = options.kernels.as_ref().map(|folder| folder.join(name).with_extension("cl"));
        if let Some(file) = file.filter(|file| file.exists()) {
            println!("{name}: {}", file.display());
            workload.source = fs::read_to_string(file)?;
        }

        let mut row: Vec<Option<Measurement>> = Vec::new();
        for backend in &backends {
            let result = measure(backend.as_ref(), &workload, EFFORT);
            if let Err(error) = &result {
                eprintln!("{name} on {}: {error:#}", backend.name());
                failures += 1;
            }
            row.push(result.ok());
        }
        iterations.push(name, row.iter().map(|cell| Some(cell.as_ref()?.iteration)));
        builds.push(name, row.iter().map(|cell| Some(cell.as_ref()?.cold_build)));
    }

    iterations.print("Device time of one iteration");
    builds.print("Cold build time");
    ensure!(failures == 0, "{failures} runs failed");
    Ok(())
}

/// The items whose names contain one of `filters`, in the order of the filters. No filter keeps all.
fn select<T>(mut items: Vec<T>, filters: &[String], name: impl Fn(&T) -> &str) -> Vec<T> {
    let rank = |item: &T| {
        let name = name(item).to_lowercase();
        filters.iter().position(|filter| name.contains(&filter.to_lowercase()))
    };
    items.retain(|item| filters.is_empty() || rank(item).is_some());
    items.sort_by_key(rank);
    items
}

/// OpenCL platforms come first, so that one of them is the baseline.
fn open_backends() -> Vec<Box<dyn Backend>> {
    let mut backends: Vec<Box<dyn Backend>> = Vec::new();
    for platform in OpenCl::platforms().unwrap_or_else(|error| vec![Err(error)]) {
        match platform {
            Ok(platform) => backends.push(Box::new(platform)),
            Err(error) => eprintln!("skipping OpenCL: {error:#}"),
        }
    }
    match Device::new() {
        Ok(device) => {
            for addressing in [Addressing::Descriptors, Addressing::Addresses] {
                backends.push(Box::new(Runtime::new(&device, addressing)));
            }
        }
        Err(error) => eprintln!("skipping oclc's runtime: {error}"),
    }
    backends
}
