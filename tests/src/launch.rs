//! Runs one `[test]` section of a case.

use anyhow::{Context, Result, bail, ensure};
use oclc_interface::ParameterKind;
use oclc_runtime::{Arg, Device, Kernel, NdRange, Placement, QueueOptions};

use crate::case::{Kind, Launch};

/// What an output holds at first if the case does not say, so that a missing store shows.
const UNWRITTEN: u8 = 0xcd;

/// Adds what the kernel prints to `printed`.
pub fn run(device: &Device, kernel: &Kernel, launch: &Launch, printed: &mut Vec<u8>) -> Result<()> {
    let parameters = &kernel.signature().parameters;
    for argument in launch.inputs.iter().chain(&launch.outputs) {
        ensure!(argument.index < parameters.len(), "the kernel has no argument {}", argument.index);
    }
    let mut arguments = Vec::new();
    for parameter in parameters {
        arguments.push(next_argument(device, launch, &arguments, parameter.kind)?);
    }

    // A failed launch spoils its queue, so each has its own.
    let queue = device.queue_with(QueueOptions { capture_printf: true, ..QueueOptions::default() });
    // SAFETY: A case gives its kernel buffers that are large enough.
    unsafe { queue.launch_unchecked(kernel, range(launch), &arguments) }?.wait()?;
    printed.extend(queue.take_printed());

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

fn next_argument(
    device: &Device,
    launch: &Launch,
    earlier: &[Arg],
    kind: ParameterKind,
) -> Result<Arg> {
    let index = earlier.len();
    let input = launch.inputs.iter().find(|input| input.index == index);
    let output = launch.outputs.iter().find(|output| output.index == index);
    let argument = input.or(output).with_context(|| format!("argument {index} is not given"))?;
    let size_bytes = argument.size_bytes() as u64;
    let mut bytes = argument.bytes();
    if let (Some(bytes), None) = (&mut bytes, input) {
        bytes.fill(UNWRITTEN);
    }
    Ok(match (argument.kind, bytes) {
        (Kind::Sampler(sampler), _) => sampler.into(),
        (Kind::Within { parent, offset }, _) => {
            let parent = earlier.get(parent).and_then(Arg::as_buffer);
            let parent = parent.context("`within` needs an earlier buffer")?;
            Arg::from(&parent.sub_buffer(offset, size_bytes)?)
        }
        (Kind::Value, Some(bytes)) => Arg::bytes(&bytes),
        (Kind::Buffer, Some(bytes)) => {
            Arg::from(&device.raw_buffer_from(&bytes, Placement::Device)?)
        }
        (Kind::Image(image), Some(bytes)) => Arg::from(&device.image_from(image, &bytes)?),
        (_, None) => match kind {
            ParameterKind::Local => Arg::local_bytes(size_bytes),
            ParameterKind::Global | ParameterKind::Constant => Arg::null(),
            _ => bail!("argument {index} is NULL but not a pointer"),
        },
    })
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
