//! Evaluates an expression on the device, once for each set of operands.

use anyhow::Result;
use oclc_runtime::compiler::{Source, compile};
use oclc_runtime::interface::{Feature, LaunchFacts, Target};
use oclc_runtime::{Device, Program, args};

use crate::format::Format;
use crate::functions::Function;
use crate::operands::Operands;

const KERNEL: &str = "
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

kernel void evaluate(global const T *xs, global const T *ys, global const T *zs,
                     global const int *ns, global RESULT *results) {
    size_t i = get_global_id(0);
    T x = xs[i], y = ys[i], z = zs[i], second;
    int n = ns[i], integer;
    results[i] = (CALL);
}";

pub fn supports(device: &Device, format: Format) -> bool {
    match format {
        Format::Half => device.target().has(Feature::Float16),
        Format::Float => true,
        Format::Double => device.target().has(Feature::Float64),
    }
}

pub fn evaluate(
    device: &Device,
    function: &Function,
    format: Format,
    operands: &[Operands],
) -> Result<Vec<f64>> {
    let kernel = build(device, function, format)?.kernel("evaluate")?;
    let column = |field: fn(&Operands) -> f64| {
        device.buffer_from(&format.encode(operands.iter().map(field)))
    };
    let (xs, ys, zs) = (column(|a| a.x)?, column(|a| a.y)?, column(|a| a.z)?);
    let ns = device.buffer_from(&operands.iter().map(|a| a.n).collect::<Vec<_>>())?;
    let result_bytes = if function.gives_integer { size_of::<i32>() } else { format.size_bytes() };
    let results = device.buffer::<u8>(operands.len() * result_bytes)?;

    let queue = device.queue();
    let arguments = args![xs.raw(), ys.raw(), zs.raw(), &ns, results.raw()];
    // SAFETY: Every buffer has an element for each work-item.
    unsafe { queue.launch_unchecked(&kernel, operands.len(), &arguments)? };
    let bytes = queue.read(&results)?;
    if function.gives_integer {
        let integers = bytes.chunks(result_bytes).map(bytemuck::pod_read_unaligned::<i32>);
        return Ok(integers.map(f64::from).collect());
    }
    Ok(format.decode(&bytes))
}

fn build(device: &Device, function: &Function, format: Format) -> Result<Program> {
    let type_name = format.name();
    let unsigned = ["ushort", "uint", "ulong"][format as usize];
    let result = if function.gives_integer { "int" } else { type_name };
    let macros = format!("-D T={type_name} -D U={unsigned} -D RESULT={result}");
    let options = format!("{macros} {}", function.options).parse()?;
    let text = KERNEL.replace("CALL", function.call);

    let mut target = device.target().clone();
    if function.portable {
        target.features.retain(|&feature| Target::default().has(feature));
    }
    let compiled = compile(Source::new("evaluate.cl", &text), &options, &target)?;
    if !function.portable {
        return Ok(Program::from_compiled(device, compiled, None)?);
    }
    let module = compiled.generate(&target, None, &LaunchFacts::default())?;
    Ok(Program::from_spirv(device, bytemuck::cast_slice(&module.words))?)
}
