//! Learns by experiment what Vulkan does not say about a device.

mod arithmetic;
mod shaders;
mod subgroups;

use std::sync::Arc;

use oclc_interface::{
    Addressing, ArgumentBlock, ArgumentLayout, Feature, Features, KernelLayout, REFLECTION_VERSION,
    Reflection, Signature, VulkanVersion,
};
use serde::{Deserialize, Serialize};

use crate::command::Operation;
use crate::grid::Grid;
use crate::launch::Launch;
use crate::log::log;
use crate::module::Module;
use crate::vulkan::{Pipeline, Specialization};
use crate::{Command, Device, Element, NdRange, Result, args, disk_cache};

/// Raised whenever the probes change.
const VERSION: u32 = 4;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Behaviour {
    pub features: Features,
    pub caps_loops: bool,
    pub has_usable_subgroups: bool,
}

/// The device's behaviour, from the cache or else from running the probes.
pub(crate) fn behaviour(device: &Device) -> Result<Behaviour> {
    // The features decide which probes run, and under which modes.
    let inputs = format!("{VERSION} {:?}", device.info().features);
    let entry = disk_cache::Entry::new("behaviour", device.info(), &[inputs.as_bytes()]);
    if let Some(behaviour) = entry.read().and_then(|json| serde_json::from_slice(&json).ok()) {
        return Ok(behaviour);
    }
    let mut features = arithmetic::features(device)?;
    features.extend(keeps_loop_values(device)?.then_some(Feature::KeepsLoopValues));
    let has_usable_subgroups =
        device.target().has(Feature::Subgroups) && subgroups::are_in_order(device)?;
    let behaviour = Behaviour { features, caps_loops: caps_loops(device)?, has_usable_subgroups };
    log!("probed {behaviour:?}");
    entry.write(&serde_json::to_vec(&behaviour).expect("names and flags are valid JSON"));
    Ok(behaviour)
}

fn caps_loops(device: &Device) -> Result<bool> {
    const TRIPS: u32 = 200_000;
    Ok(run(device, shaders::long_loop(), &[TRIPS])? != [TRIPS])
}

fn keeps_loop_values(device: &Device) -> Result<bool> {
    const NUMBERS: [u32; 8] = [1, 3, 5, 2, 7, 4, 9, 6];
    const FIRST_EVEN: [u32; 8] = [2, 2, 2, 2, 4, 4, 6, 6];
    let (records, items) = (NUMBERS.map(|number| [number, 0]), NUMBERS.len() as u32);
    let results = run_in_groups(device, shaders::search(items), items, &records)?;
    Ok(results.iter().map(|[_, found]| found).eq(&FIRST_EVEN))
}

/// Runs a shader with one invocation for each record, and returns the records afterwards.
fn run<T: Element>(device: &Device, words: Vec<u32>, records: &[T]) -> Result<Vec<T>> {
    run_in_groups(device, words, 1, records)
}

fn run_in_groups<T: Element>(
    device: &Device,
    words: Vec<u32>,
    group_items: u32,
    records: &[T],
) -> Result<Vec<T>> {
    let layout = KernelLayout {
        signature: Signature { name: shaders::ENTRY_POINT.into(), ..Signature::default() },
        arguments: vec![ArgumentLayout::Buffer { binding: Some(0), read: true, written: true }],
        argument_block: ArgumentBlock { size_bytes: 0, binding: None },
        implicit_arguments: Vec::new(),
        program_data: None,
        system_buffers: Vec::new(),
        local_memory_bytes: 0,
        local_element_bytes: None,
        private_memory_bytes: 0,
        shares_global_memory: false,
        dispatch: None,
        loops: None,
        checks: None,
        facts: Default::default(),
    };
    let reflection = Reflection {
        version: REFLECTION_VERSION,
        printf_formats: Vec::new(),
        variables: None,
        vulkan: VulkanVersion::V1_0,
        features: Features::new(),
        addressing: Addressing::Descriptors,
        kernels: vec![layout],
    };
    let module = Module { words: words.into(), reflection, fault_binding: None };
    let specialization =
        Specialization { local_size: [group_items, 1, 1], local_bytes: Default::default() };
    let pipeline = Pipeline::new(Arc::new(module.shader(0, device)?), &specialization)?;

    let buffer = device.buffer_from(records)?;
    let grid =
        Grid::new(NdRange::from(records.len()).local([group_items as usize]), None, device.info())?;
    let launch = Launch::boxed(Arc::new(pipeline), grid, &args![&buffer])?;
    let queue = device.queue();
    let launched = queue.enqueue(Command(Operation::Launch(launch)), &[])?;
    let results = queue.read(&buffer)?;
    launched.wait()?;
    Ok(results)
}
