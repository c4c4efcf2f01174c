//! Programs from source and from modules.

use oclc_runtime::interface::{Feature, LaunchFacts, Reflection, Target};
use oclc_runtime::{Arg, Device, DeviceOptions, Error, NdRange, Program, QueueOptions, args};
use rspirv::binary::Assemble;
use rspirv::spirv::Op;

use crate::long_loops::HASH;
use crate::{DEVICES, INCREMENT, command, compile, launch, on_each_device};

pub fn module(device: &Device, source: &str, target: &Target, facts: &LaunchFacts) -> Vec<u8> {
    let output = compile(device, source).generate(target, None, facts).unwrap();
    bytemuck::cast_slice(&output.words).to_vec()
}

fn default_module(device: &Device, source: &str) -> Vec<u8> {
    module(device, source, device.target(), &LaunchFacts::default())
}

#[test]
fn a_module_runs_each_of_its_kernels_with_any_range() {
    let source =
        format!("{INCREMENT} kernel void set(int n, global int *a) {{ a[get_global_id(0)] = n; }}");
    on_each_device(|device| {
        let program = Program::from_spirv(device, &default_module(device, &source)).unwrap();
        let (queue, buffer) = (device.queue(), device.buffer::<i32>(6).unwrap());
        launch(&queue, &program.kernel("set").unwrap(), 6, &args![7, &buffer]);
        let range = NdRange::new([4]).local([2]).offset([1]);
        launch(&queue, &program.kernel("increment").unwrap(), range, &args![&buffer]);
        assert_eq!(queue.read(&buffer).unwrap(), [7, 8, 8, 8, 8, 7]);
        let missing = program.kernel("get").unwrap_err().to_string();
        assert_eq!(missing, "there is no kernel `get`; the program has: increment, set");
    });
}

#[test]
fn a_modules_assumptions_are_checked_at_each_launch() {
    let device = &DEVICES[0];
    let source = "kernel void copy(global int *a, global int *b) { *a = *b; }";
    let facts =
        LaunchFacts { starts_at_origin: true, distinct_buffers: true, ..Default::default() };
    let program = Program::from_spirv(device, &module(device, source, device.target(), &facts));
    let copy = program.unwrap().kernel("copy").unwrap();
    let [a, b] = [(); 2].map(|()| device.buffer::<i32>(1).unwrap());
    assert!(command(&copy, 1, &args![&a, &b]).is_ok());
    let broken = [
        command(&copy, 1, &args![&a, &a]),
        command(&copy, NdRange::new([1]).offset([1]), &args![&a, &b]),
    ];
    assert!(broken.iter().all(|result| matches!(result, Err(Error::BrokenAssumption { .. }))));
}

#[test]
fn a_module_with_deep_loops_needs_a_driver_that_follows_them() {
    let loops = "for (int i = 0; i < a[1]; i++) { a[i]++;".repeat(80) + &"}".repeat(80);
    let source = format!("kernel void deep(global int *a) {{ {loops} }}");
    let device = &DEVICES[0];
    let bytes = module(device, &source, &Target::default(), &LaunchFacts::default());
    let lacks_it = !device.target().has(Feature::DeepBranches);
    let expected = lacks_it.then_some(Error::MissingFeature(Feature::DeepBranches));
    assert_eq!(Program::from_spirv(device, &bytes).err(), expected);
}

#[test]
fn a_module_that_is_cut_short_is_refused() {
    let device = &DEVICES[0];
    let bytes = default_module(device, INCREMENT);
    for len in 0..bytes.len() {
        let loaded = Program::from_spirv(device, &bytes[..len]);
        assert!(matches!(loaded, Err(Error::InvalidModule(_))), "{len} bytes gave {loaded:?}");
    }
    let error = Program::from_spirv(device, INCREMENT.as_bytes()).unwrap_err();
    assert_eq!(error.to_string(), "not a SPIR-V module");
}

#[test]
fn a_module_with_a_changed_byte_loads_or_is_refused() {
    let device = &DEVICES[0];
    let original = default_module(device, HASH);
    let refused = (0..original.len()).filter(|&index| {
        let mut bytes = original.clone();
        bytes[index] ^= 0x05;
        Program::from_spirv(device, &bytes).is_err()
    });
    assert!(refused.count() > original.len() / 2);
}

#[test]
fn reflection_is_checked_against_itself_and_the_device() {
    let device = &DEVICES[0];
    let bytes = default_module(device, "kernel void set(global int *a, int n) { *a = n; }");
    let load_changed = |change: &dyn Fn(&mut Reflection)| {
        let mut module = rspirv::dr::load_bytes(&bytes).unwrap();
        let mut reflection = Reflection::from_spirv(&module.assemble()).unwrap();
        change(&mut reflection);
        let string = module.debug_string_source.iter_mut().find(|i| i.class.opcode == Op::String);
        string.unwrap().operands[0] = reflection.to_strings().concat().into();
        Program::from_spirv(device, bytemuck::cast_slice(&module.assemble())).err()
    };
    assert_eq!(load_changed(&|_| {}), None);
    let damages: [&dyn Fn(&mut Reflection); 4] = [
        &|r| r.version += 1,
        &|r| r.kernels[0].argument_block.size_bytes = 0,
        &|r| r.kernels[0].arguments.reverse(),
        &|r| r.kernels[0].signature.name = "other".into(),
    ];
    for damage in damages {
        assert!(matches!(load_changed(damage), Some(Error::InvalidModule(_))));
    }

    let candidates =
        [Feature::PreserveDenormals16, Feature::PreserveDenormals64, Feature::FusedFma32];
    for feature in candidates {
        let expected = (!device.target().has(feature)).then_some(Error::MissingFeature(feature));
        assert_eq!(load_changed(&|r| r.features.extend([feature])), expected);
    }
}

#[test]
fn a_build_error_shows_its_source_line() {
    let error =
        Program::from_source(&DEVICES[0], "kernel void k() {\n  missing = 1;\n}").unwrap_err();
    assert!(matches!(&error, Error::Build(log) if log.contains("missing = 1;")), "{error}");
}

#[test]
fn devices_are_chosen_by_index_or_name() {
    let open = |selector: &str| {
        Device::with_options(&DeviceOptions {
            selector: Some(selector.into()),
            ..Default::default()
        })
    };
    let name = open("0").unwrap().info().name.clone();
    assert_eq!(open(&name[1..].to_uppercase()).unwrap().info().name, name);
    for selector in ["99", "no such device"] {
        assert!(open(selector).unwrap_err().to_string().contains(&format!("0: {name}")));
    }
}

#[test]
fn a_stored_module_of_version_1_runs() {
    on_each_device(|device| {
        let program = Program::from_spirv(device, include_bytes!("stored/version1.spv")).unwrap();
        let options = QueueOptions { capture_printf: true, ..QueueOptions::default() };
        let (queue, numbers) =
            (device.queue_with(options), device.buffer_from(&[9, 1, 2, 3, 4]).unwrap());
        let range = NdRange::new([4]).local([4]).offset([1]);
        let arguments = args![-10i16, &numbers, Arg::local::<i32>(4)];
        launch(&queue, &program.kernel("scale").unwrap(), range, &arguments);
        assert_eq!(queue.read(&numbers).unwrap(), [9, -33, -25, -17, -8]);
        assert_eq!(queue.take_printed(), b"launch 11 of 4 items\n");
    });
}
