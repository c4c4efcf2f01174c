//! `oclc devices`: lists the Vulkan devices and what each supports.

use oclc_interface::Feature;
use oclc_runtime::{Adapter, Device, DeviceKind, DeviceOptions, Error};
use strum::IntoEnumIterator;

use crate::failure::Failure;
use crate::output::write_stdout;

const WITHOUT_A_GPU: &str = "\
No GPU with a Vulkan driver was found. If there is a GPU, install its driver.
Radeon HD 4000 and 5000, FirePro and FireStream cards of that age, and GeForce
8, 9 and 200 have no released Vulkan driver. A machine with one of those runs
kernels on the CPU, through lavapipe.
";

pub fn list() -> Result<(), Failure> {
    let options = DeviceOptions::default();
    let adapters = Adapter::all(&options);
    if let Err(Error::NoDriver(_)) = adapters {
        write_stdout(WITHOUT_A_GPU.as_bytes())?;
    }
    let adapters = adapters?;
    let selected = Adapter::select(&adapters, &options);
    let describe = |(index, adapter): (usize, &Adapter)| {
        let mark = if selected == Ok(index) { " (selected)" } else { "" };
        let rows = match adapter.open() {
            Ok(device) => rows(&device),
            Err(error) => vec![("Unusable", error.to_string())],
        };
        let rows: String =
            rows.iter().map(|(key, value)| format!("  {key:<16}{value}\n")).collect();
        format!("{index}: {}{mark}\n{rows}", adapter.info().name)
    };
    let mut sections: Vec<_> = adapters.iter().enumerate().map(describe).collect();
    if adapters.iter().all(|adapter| adapter.info().kind == DeviceKind::Cpu) {
        sections.push(WITHOUT_A_GPU.into());
    }
    write_stdout(sections.join("\n").as_bytes())?;
    selected?;
    Ok(())
}

fn rows(device: &Device) -> Vec<(&'static str, String)> {
    let (info, target) = (device.info(), device.target());
    let limits = &info.limits;
    let features = |present: bool| {
        let features = Feature::iter().filter(|&feature| target.has(feature) == present);
        let names: Vec<_> = features.map(|feature| feature.to_string()).collect();
        if names.is_empty() { "nothing".into() } else { names.join(" ") }
    };
    let sharing = if info.unified_memory { ", shared with the host" } else { "" };
    let [x, y, z] = limits.max_local_size;
    let mut rows = vec![
        ("Kind", info.kind.to_string()),
        ("Driver", info.driver.clone()),
        ("Target", info.vulkan.to_string()),
        ("Compute units", info.compute_units.map_or("unknown".into(), |units| units.to_string())),
        ("Subgroup size", info.subgroup_size.to_string()),
        ("Memory", format!("{} MiB{sharing}", info.memory_bytes >> 20)),
        ("Largest buffer", format!("{} MiB", limits.max_buffer_bytes >> 20)),
        ("Local memory", format!("{} KiB", limits.local_memory_bytes >> 10)),
        ("Work-group", format!("{} work-items, within {x} x {y} x {z}", limits.max_group_items)),
        ("Extensions", oclc_compiler::extensions(target).collect::<Vec<_>>().join(" ")),
        ("Has", features(true)),
        ("Lacks", features(false)),
    ];
    if device.caps_loops() {
        let warning = "a .spv module fails after 65,535 loop iterations, unless it is --resumable";
        rows.push(("Warning", warning.into()));
    }
    rows
}
