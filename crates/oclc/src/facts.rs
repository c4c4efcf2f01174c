//! Options that promise something about every launch of a module.

use oclc_interface::{
    DataType, DeviceShape, LaunchFacts, NARROW_ID_LIMIT, ParameterKind, ScheduleRequest, Signature,
};

use crate::failure::Failure;
use crate::run::{find_parameter, images, values};

#[derive(clap::Args, Default, PartialEq)]
#[group(skip)]
#[command(next_help_heading = "Launch facts")]
pub struct Args {
    /// The size of every work-group
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = parse_size)]
    local_size: Option<[u32; 3]>,
    /// The size of every range, which has no offset
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = parse_size)]
    global_size: Option<[u32; 3]>,
    /// No range has an offset, or needs several dispatches
    #[arg(long)]
    no_offset: bool,
    /// No buffer that a kernel writes overlaps another
    #[arg(long)]
    distinct_buffers: bool,
    /// The value of an integer or sampler parameter, or ORDER:TYPE for an image
    #[arg(long = "argument", value_name = "NAME=VALUE", requires = "kernel")]
    arguments: Vec<String>,
    /// Merge work-items, for a GPU with this many compute units
    #[arg(long, value_name = "UNITS", requires_all = ["local_size", "global_size"])]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    schedule: Option<u32>,
    /// oclc's runtime runs the module on the lavapipe of Mesa 22.3, and resumes its long loops
    #[arg(long)]
    resumable: bool,
}

/// Every Vulkan GPU of this decade has work-groups this large.
const PORTABLE_GROUP_SIZE: u32 = 256;

fn parse_size(text: &str) -> Result<[u32; 3], String> {
    let is_extent = |extent: &u32| (1..=NARROW_ID_LIMIT).contains(&(*extent).into());
    let mut size = [1; 3];
    for (index, extent) in text.split(',').enumerate() {
        let place = size.get_mut(index).zip(extent.parse().ok().filter(is_extent));
        let (place, extent) = place.ok_or("expected one to three sizes, as in 640,480")?;
        *place = extent;
    }
    Ok(size)
}

impl Args {
    /// The facts for a module of these kernels.
    pub fn for_kernels(&self, kernels: &[&Signature]) -> Result<LaunchFacts, Failure> {
        if let Some(local) = self.local_size {
            let refuses =
                |kernel: &&&Signature| kernel.required_local_size.is_some_and(|s| s != local);
            if let Some(kernel) = kernels.iter().find(refuses) {
                let message = format!("kernel '{}' requires another local size", kernel.name);
                return Err(Failure::Request(message));
            }
            if self.global_size.is_some_and(|global| (0..3).any(|d| global[d] % local[d] != 0)) {
                return Err(Failure::Request("--local-size must divide --global-size".into()));
            }
        }
        let shape = |compute_units| DeviceShape {
            compute_units,
            max_group_size: PORTABLE_GROUP_SIZE,
            is_cpu: false,
        };
        let arguments = self.arguments.iter().map(|text| parse_argument(text, kernels[0]));
        Ok(LaunchFacts {
            local_size: self.local_size,
            global_size: self.global_size,
            starts_at_origin: self.no_offset || self.global_size.is_some(),
            distinct_buffers: self.distinct_buffers,
            arguments: arguments.collect::<Result<_, _>>()?,
            schedule: self.schedule.map(shape).map(ScheduleRequest::Best),
            resumable: self.resumable,
            ..LaunchFacts::default()
        })
    }
}

fn parse_argument(text: &str, kernel: &Signature) -> Result<(u32, u64), Failure> {
    let failure = |problem: String| Failure::Request(format!("--argument {text}: {problem}"));
    let (name, value) =
        text.split_once('=').ok_or_else(|| failure("expected NAME=VALUE".into()))?;
    let index = find_parameter(kernel, name)?;
    let parameter = &kernel.parameters[index];
    let bits = match parameter.kind {
        ParameterKind::Sampler => images::parse_sampler(value).map(|s| s.bits().into()),
        ParameterKind::Image => images::parse_format(value).map(|format| format.bits().into()),
        _ if oclc_runtime::is_integer(parameter) => parse_bits(value, parameter.data),
        _ => Err("only an integer, a sampler or an image's format can be known".into()),
    };
    Ok((index as u32, bits.map_err(failure)?))
}

fn parse_bits(text: &str, data: DataType) -> Result<u64, String> {
    let bytes = values::parse(text, data)?;
    if bytes.len() != data.size_bytes as usize {
        return Err("expected one value".into());
    }
    Ok(bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)))
}
