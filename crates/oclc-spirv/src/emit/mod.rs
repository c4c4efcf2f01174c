//! Writes legalised kernels as SPIR-V, one instruction of the IR at a time.
//!
//! This file assembles the module. `declarations` has the types and constants, `variables` a
//! kernel's interface and memory, `function` the control flow, `memory_model` the operands of
//! accesses and `instructions` the rest.

use std::collections::BTreeSet;

use oclc_interface::*;
use oclc_ir::Module;
use rspirv::binary::Assemble;
use rspirv::dr::{self, Instruction, Operand};
use spirv::{AddressingModel, Capability, ExecutionMode, ExecutionModel, MemoryModel, Op};
use spirv::{StorageClass, Word};

use crate::pipeline::Legal;
use crate::{Output, Request, Unsupported};
use code::Code;
use declarations::Declarations;
pub use declarations::missing_feature;
use function::FunctionWriter;
use limits::MAX_IDS;
pub use limits::MAX_STRING_BYTES;
pub use memory_model::needs_vulkan_model;
use variables::{Variables, buffer_class};

mod code;
mod declarations;
mod function;
mod instructions;
mod limits;
mod memory_model;
mod subgroups;
mod variables;

pub struct ModuleWriter<'a> {
    declarations: Declarations<'a>,
    /// Whether each entry point states its size. The `WorkgroupSize` built-in is module-wide, so
    /// one kernel that needs it gives it to all.
    all_sizes_known: bool,
    /// The finished functions, which are the last section of the module.
    functions: Code,
    entry_points: Vec<Word>,
    layouts: Vec<KernelLayout>,
}

impl<'a> ModuleWriter<'a> {
    pub fn new(request: &'a Request<'a>, all_sizes_known: bool) -> ModuleWriter<'a> {
        let declarations = Declarations::new(request);
        ModuleWriter {
            declarations,
            all_sizes_known,
            functions: Code::default(),
            entry_points: Vec::new(),
            layouts: Vec::new(),
        }
    }

    /// Requires: no kernel has been added.
    pub fn use_vulkan_model(&mut self) {
        self.declarations.require(Feature::MemoryModel);
        self.declarations.capabilities.insert(Capability::VulkanMemoryModelDeviceScope);
    }

    /// The first kernel chooses the memory model, unless that is chosen already.
    pub fn add_kernel(&mut self, kernel: Legal) -> Result<(), Unsupported> {
        let target = self.declarations.request.target;
        if self.layouts.is_empty() && needs_vulkan_model(&kernel.layout, target) {
            self.use_vulkan_model();
        }
        let out = &mut self.declarations;
        let ids: Vec<Word> = kernel.module.functions.keys().map(|_| out.new_id()).collect();
        let entry = ids[0];
        out.features.extend(kernel.needs_deep_branches.then_some(Feature::DeepBranches));
        if let (true, Some(size)) = (self.all_sizes_known, kernel.local_size) {
            out.execution_mode(entry, ExecutionMode::LocalSize, &size);
        } else {
            out.local_size(kernel.local_size.unwrap_or([1; 3]));
        }

        let mut variables = Variables::new(&kernel);
        let first = kernel.module.functions.keys().next().expect("a kernel has an entry point");
        for id in kernel.module.callees_first(first) {
            let func = &kernel.module.functions[id];
            let own_id = ids[id.as_u32() as usize];
            FunctionWriter::write(out, &mut variables, &ids, func, own_id, &mut self.functions);
        }

        let name = kernel.layout.signature.name.as_str();
        out.location = kernel.module.functions[first].location;
        out.limit(name.len(), MAX_STRING_BYTES, "bytes in a kernel's name");
        let mut operands =
            vec![ExecutionModel::GLCompute.into(), Operand::IdRef(entry), name.into()];
        operands.extend(variables.finish(out).into_iter().map(Operand::IdRef));
        out.module.entry_points.push(Instruction::new(Op::EntryPoint, None, None, operands));
        self.entry_points.push(entry);
        self.layouts.push(kernel.layout);
        out.limit(out.id_bound() as usize, MAX_IDS as usize, "values in the module");
        out.error.take().map_or(Ok(()), Err)
    }

    pub fn finish(mut self, program: &Module) -> Result<Output, Unsupported> {
        if self.entry_points.is_empty() {
            self.add_empty_entry_point();
        }
        self.request_float_controls();
        let ModuleWriter { declarations: mut out, layouts, functions, .. } = self;
        let target = out.request.target;
        if target.addressing == Addressing::Addresses {
            out.require(Feature::BufferAddress);
        }
        if let Some(error) = out.error.take() {
            return Err(error);
        }

        let bindings = || layouts.iter().flat_map(|layout| &layout.system_buffers);
        let uses = |buffer| bindings().any(|binding| binding.buffer == buffer);
        let printf_formats = uses(SystemBuffer::Printf).then(|| program.printf_formats.clone());
        let variables = uses(SystemBuffer::Variables).then(|| crate::program_variables(program));
        let reflection = Reflection {
            version: REFLECTION_VERSION,
            vulkan: target.vulkan,
            features: out.features.clone(),
            addressing: target.addressing,
            kernels: layouts,
            printf_formats: printf_formats.unwrap_or_default(),
            variables,
        };
        for piece in reflection.to_strings() {
            out.string(&piece);
        }
        let (bound, mut module) = (out.new_id(), out.module);
        write_preamble(&mut module, target, &reflection, out.capabilities, bound);
        Ok(Output { words: [module.assemble(), functions.words].concat(), reflection })
    }

    /// A program may have no kernel, but a Vulkan module must have an entry point.
    fn add_empty_entry_point(&mut self) {
        let out = &mut self.declarations;
        let entry = out.new_id();
        FunctionWriter::write_empty(out, entry, &mut self.functions);
        out.execution_mode(entry, ExecutionMode::LocalSize, &[1; 3]);
        let operands =
            vec![ExecutionModel::GLCompute.into(), Operand::IdRef(entry), "oclc.empty".into()];
        out.module.entry_points.push(Instruction::new(Op::EntryPoint, None, None, operands));
    }

    /// Asks for OpenCL's floating-point rules, for the widths in use, where the target has them.
    fn request_float_controls(&mut self) {
        use ExecutionMode::{DenormPreserve, RoundingModeRTE, SignedZeroInfNanPreserve};

        let controls = [
            (16, Feature::PreserveSpecials16, SignedZeroInfNanPreserve),
            (32, Feature::PreserveSpecials32, SignedZeroInfNanPreserve),
            (64, Feature::PreserveSpecials64, SignedZeroInfNanPreserve),
            (16, Feature::RoundToEven16, RoundingModeRTE),
            (32, Feature::RoundToEven32, RoundingModeRTE),
            (64, Feature::RoundToEven64, RoundingModeRTE),
            (16, Feature::PreserveDenormals16, DenormPreserve),
            (64, Feature::PreserveDenormals64, DenormPreserve),
        ];
        let out = &mut self.declarations;
        for (bits, feature, mode) in controls {
            if out.float_widths.contains(&bits) && out.request.target.asks_for_mode(feature) {
                out.require(feature);
                self.entry_points
                    .iter()
                    .for_each(|&entry| out.execution_mode(entry, mode, &[bits]));
            }
        }
    }
}

/// Writes the header, the capabilities, the extensions and the memory model.
fn write_preamble(
    module: &mut dr::Module,
    target: &Target,
    reflection: &Reflection,
    mut capabilities: BTreeSet<Capability>,
    bound: Word,
) {
    let mut header = dr::ModuleHeader::new(bound);
    header.set_version(1, spirv_minor_version(reflection.vulkan));
    module.header = Some(header);

    let mut extensions = BTreeSet::new();
    if target.vulkan == VulkanVersion::V1_0 && buffer_class(target) == StorageClass::StorageBuffer {
        extensions.insert("SPV_KHR_storage_buffer_storage_class");
    }
    for (capability, extension) in reflection.features.iter().filter_map(|&f| declaration(f)) {
        capabilities.insert(capability);
        let is_missing = |(_, core): &Extension| core.is_none_or(|core| reflection.vulkan < core);
        extensions.extend(extension.filter(is_missing).map(|(name, _)| name));
    }
    let declare = |op, operand| Instruction::new(op, None, None, vec![operand]);
    module.capabilities =
        capabilities.into_iter().map(|c| declare(Op::Capability, c.into())).collect();
    module.extensions = extensions.into_iter().map(|e| declare(Op::Extension, e.into())).collect();

    let addressing = match reflection.features.contains(&Feature::BufferAddress) {
        false => AddressingModel::Logical,
        true => AddressingModel::PhysicalStorageBuffer64,
    };
    let model = match reflection.features.contains(&Feature::MemoryModel) {
        false => MemoryModel::GLSL450,
        true => MemoryModel::Vulkan,
    };
    let operands = vec![addressing.into(), model.into()];
    module.memory_model = Some(Instruction::new(Op::MemoryModel, None, None, operands));
}

fn spirv_minor_version(vulkan: VulkanVersion) -> u8 {
    match vulkan {
        VulkanVersion::V1_0 => 0,
        VulkanVersion::V1_1 => 3,
        VulkanVersion::V1_2 | VulkanVersion::V1_3 => 5,
    }
}

/// An extension, with the version that made it core.
type Extension = (&'static str, Option<VulkanVersion>);

/// What a module declares to use a feature, if anything.
fn declaration(feature: Feature) -> Option<(Capability, Option<Extension>)> {
    use Feature::*;

    const V1_1: Option<VulkanVersion> = Some(VulkanVersion::V1_1);
    const V1_2: Option<VulkanVersion> = Some(VulkanVersion::V1_2);
    let float_controls = Some(("SPV_KHR_float_controls", V1_2));
    let float_add = Some(("SPV_EXT_shader_atomic_float_add", None));
    Some(match feature {
        Int8 => (Capability::Int8, None),
        Int16 => (Capability::Int16, None),
        Int64 => (Capability::Int64, None),
        Float16 => (Capability::Float16, None),
        Float64 => (Capability::Float64, None),
        Int64Atomics => (Capability::Int64Atomics, None),
        AtomicFloatAdd32 => (Capability::AtomicFloat32AddEXT, float_add),
        AtomicFloatAdd64 => (Capability::AtomicFloat64AddEXT, float_add),
        Subgroups => (Capability::GroupNonUniform, None),
        Storage8 => (Capability::StorageBuffer8BitAccess, Some(("SPV_KHR_8bit_storage", V1_2))),
        Storage16 => (Capability::StorageBuffer16BitAccess, Some(("SPV_KHR_16bit_storage", V1_1))),
        BufferAddress => (
            Capability::PhysicalStorageBufferAddresses,
            Some(("SPV_KHR_physical_storage_buffer", V1_2)),
        ),
        MemoryModel => (Capability::VulkanMemoryModel, Some(("SPV_KHR_vulkan_memory_model", V1_2))),
        PreserveSpecials16 | PreserveSpecials32 | PreserveSpecials64 => {
            (Capability::SignedZeroInfNanPreserve, float_controls)
        }
        RoundToEven16 | RoundToEven32 | RoundToEven64 => {
            (Capability::RoundingModeRTE, float_controls)
        }
        PreserveDenormals16 | PreserveDenormals64 => (Capability::DenormPreserve, float_controls),
        _ => return None,
    })
}
