//! Runs one `[test]` section of a case.

use anyhow::{Context, Result, bail, ensure};
use oclc_interface::ParameterKind;
use oclc_runtime::{Arg, Device, Kernel, NdRange, Placement};

use crate::case::Launch;

/// What an output holds at first if the case does not say, so that a missing store shows.
const UNWRITTEN: u8 = 0xcd;

pub fn run(device: &Device, kernel: &Kernel, launch: &Launch) -> Result<()> {
    let parameters = &kernel.signature().parameters;
    for argument in launch.inputs.iter().chain(&launch.outputs) {
        ensure!(argument.index < parameters.len(), "the kernel has no argument {}", argument.index);
    }
    let arguments = (parameters.iter().enumerate())
        .map(|(index, parameter)| make_argument(device, launch, index, parameter.kind))
        .collect::<Result<Vec<Arg>>>()?;

    // A failed launch spoils its queue, so each has its own.
    let queue = device.queue();
    // SAFETY: A case gives its kernel buffers that are large enough.
    unsafe { queue.launch(kernel, range(launch), &arguments) }?.wait()?;

    let mut verdict = Ok(());
    for output in &launch.outputs {
        let Some(buffer) = arguments[output.index].as_buffer() else {
            ensure!(output.bytes().is_none(), "argument {} is not a buffer", output.index);
            continue;
        };
        let mut bytes = vec![0; output.size_bytes()];
        queue.read_bytes(buffer, 0, &mut bytes)?;
        verdict = verdict.and(output.check(&bytes));
    }
    if launch.expect_fail {
        ensure!(verdict.is_err(), "the outputs match, but the case expects that they do not");
        return Ok(());
    }
    verdict
}

/// Whether the device has work-groups as large as the launch asks for.
pub fn fits(device: &Device, launch: &Launch) -> bool {
    let limits = device.info().limits;
    launch.local_size.as_ref().is_none_or(|size| {
        size.iter().zip(limits.max_local_size).all(|(&size, limit)| size <= limit.into())
            && size.iter().product::<u64>() <= limits.max_group_items.into()
    })
}

fn make_argument(
    device: &Device,
    launch: &Launch,
    index: usize,
    kind: ParameterKind,
) -> Result<Arg> {
    let input = launch.inputs.iter().find(|input| input.index == index);
    let output = launch.outputs.iter().find(|output| output.index == index);
    let argument = input.or(output).with_context(|| format!("argument {index} is not given"))?;
    let Some(mut bytes) = argument.bytes() else {
        return match kind {
            ParameterKind::Local => Ok(Arg::local_bytes(argument.size_bytes() as u64)),
            ParameterKind::Global | ParameterKind::Constant => Ok(Arg::null()),
            _ => bail!("argument {index} is NULL but not a pointer"),
        };
    };
    if !argument.is_buffer {
        return Ok(Arg::bytes(&bytes));
    }
    if input.is_none() {
        bytes.fill(UNWRITTEN);
    }
    Ok(Arg::from(&device.raw_buffer_from(&bytes, Placement::Device)?))
}

fn range(launch: &Launch) -> NdRange {
    let pad = |sizes: &[u64], rest| std::array::from_fn(|d| sizes.get(d).copied().unwrap_or(rest));
    NdRange {
        dimensions: launch.global_size.len() as u32,
        global_size: pad(&launch.global_size, 1),
        global_offset: pad(launch.global_offset.as_deref().unwrap_or_default(), 0),
        local_size: launch.local_size.as_deref().map(|size| pad(size, 1)),
    }
}
