//! Learns by experiment what Vulkan does not say about a device.

mod cache;
mod shaders;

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
use crate::{Command, Device, Element, NdRange, Result, args};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Behaviour {
    pub features: Features,
    pub caps_loops: bool,
}

/// The device's behaviour, from the cache or else from running the probes.
pub(crate) fn behaviour(device: &Device) -> Result<Behaviour> {
    let cache = cache::Cache::for_device(device.info());
    if let Some(behaviour) = cache.read() {
        return Ok(behaviour);
    }
    let behaviour = Behaviour { features: arithmetic(device)?, caps_loops: caps_loops(device)? };
    log!("probed {behaviour:?}");
    cache.write(&behaviour);
    Ok(behaviour)
}

fn caps_loops(device: &Device) -> Result<bool> {
    const TRIPS: u32 = 200_000;
    Ok(run(device, shaders::long_loop(), &[TRIPS])? != [TRIPS])
}

fn arithmetic(device: &Device) -> Result<Features> {
    let mut features = Features::new();

    // With z = -(x * y) rounded, a fused operation gives the product's rounding error and any
    // other gives zero.
    let inputs: Vec<[f32; 3]> =
        operands(30).map(|(x, y)| (x as f32, y as f32)).map(|(x, y)| [x, y, -(x * y)]).collect();
    let outputs = run(device, shaders::arithmetic(32), &inputs)?;
    if inputs.iter().zip(&outputs).all(|(&[x, y, z], output)| output[0] == x.mul_add(y, z)) {
        features.insert(Feature::FusedFma32);
    }

    let [product, sum] = run(device, shaders::zero_operands(), &[[f32::INFINITY, -0.0]])?[0];
    if product.is_nan() && sum.is_sign_positive() {
        features.insert(Feature::ExactZeroOperands);
    }

    if device.target().has(Feature::Float64) {
        let inputs: Vec<[f64; 3]> =
            operands(400).chain(near_ties()).map(|(x, y)| [x, y, -(x * y)]).collect();
        let outputs = run(device, shaders::arithmetic(64), &inputs)?;
        let results = || inputs.iter().zip(&outputs);
        if results().all(|(&[x, y, z], output)| output[0] == x.mul_add(y, z)) {
            features.insert(Feature::FusedFma64);
        }
        if results().all(|(&[x, y, _], output)| output[1..] == [x / y, x.sqrt()]) {
            features.insert(Feature::ExactDivideSqrt64);
        }
    }
    Ok(features)
}

/// Pairs of positive numbers with well-mixed significands and exponents within the limit.
fn operands(exponent_limit: u64) -> impl Iterator<Item = (f64, f64)> {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    let number = move |seed: u64| {
        let bits = seed.wrapping_mul(GOLDEN_RATIO);
        let exponent = 1023 - exponent_limit + bits % (2 * exponent_limit);
        f64::from_bits(exponent << 52 | bits >> 12)
    };
    (1..=2048).map(move |index| (number(index), number(index * index + 4096)))
}

/// Numbers a few steps from a power of two. Their quotients and roots lie very near the middle
/// between two doubles, where an iteration that is almost right rounds the wrong way.
fn near_ties() -> impl Iterator<Item = (f64, f64)> {
    let near_one =
        || (-16..16).map(|step| f64::from_bits(1f64.to_bits().wrapping_add_signed(step)));
    near_one().flat_map(move |x| near_one().map(move |y| (x, y)))
}

/// Runs a shader with one invocation for each record, and returns the records afterwards.
fn run<T: Element>(device: &Device, words: Vec<u32>, records: &[T]) -> Result<Vec<T>> {
    let layout = KernelLayout {
        signature: Signature { name: shaders::ENTRY_POINT.into(), ..Signature::default() },
        arguments: vec![ArgumentLayout::Buffer { binding: Some(0), read: true, written: true }],
        argument_block: ArgumentBlock { size_bytes: 0, binding: None },
        implicit_arguments: Vec::new(),
        program_data: None,
        system_buffers: Vec::new(),
        local_memory_bytes: 0,
        private_memory_bytes: 0,
        shares_global_memory: false,
        dispatch: None,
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
    let specialization = Specialization { local_size: [1; 3], local_bytes: Default::default() };
    let pipeline = Pipeline::new(Arc::new(module.shader(0, device)?), &specialization)?;

    let buffer = device.buffer_from(records)?;
    let grid = Grid::new(NdRange::from(records.len()).local([1]), None, device.info())?;
    let launch = Launch::new(Arc::new(pipeline), grid, &args![&buffer])?;
    let queue = device.queue();
    let launched = queue.enqueue(Command(Operation::Launch(launch)), &[])?;
    let results = queue.read(&buffer)?;
    launched.wait()?;
    Ok(results)
}
