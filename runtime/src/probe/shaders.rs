//! The probes' shaders. Each invocation replaces a record of one buffer with its results, so the
//! driver can fold nothing.

use std::iter::zip;

use oclc_interface::{Feature, Target};
use rspirv::binary::Assemble;
use rspirv::dr::{self, Builder, Operand};
use rspirv::spirv::{
    AddressingModel, BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel,
    FunctionControl, GlslStd450Op, LoopControl, MemoryModel, StorageClass, Word,
};

use crate::snippets::{StorageArray, count_trips, declare_input};

pub(super) const ENTRY_POINT: &str = "probe";

/// The id of the entry point, which is the first that a builder gives.
const FUNCTION: Word = 1;

/// Replaces the word `n` with the number of iterations that a loop of `n` makes.
pub(super) fn long_loop() -> Vec<u32> {
    let mut b = start();
    let uint = b.type_int(32, 0);
    let words = StorageArray::declare(&mut b, 0, uint, 4);
    finish(b, [1; 3], |b, block, id| {
        let wanted = words.load(b, id)?;
        let trips = count_trips(b, block, wanted)?;
        words.store(b, id, trips)
    })
}

/// In records of two words, sets the second to the first even first word from that record on.
/// The invocations of a group so leave one loop in different iterations.
pub(super) fn search(group_items: u32) -> Vec<u32> {
    let mut b = start();
    let (boolean, uint) = (b.type_bool(), b.type_int(32, 0));
    let words = StorageArray::declare(&mut b, 0, uint, 4);
    finish(b, [group_items, 1, 1], |b, block, id| {
        let [one, two] = [1, 2].map(|number| b.constant_bit32(uint, number));
        let (header, latch, exit, next) = (b.id(), b.id(), b.id(), b.id());
        let own = b.i_mul(uint, None, id, two)?;
        b.branch(header)?;

        b.begin_block(Some(header))?;
        let index = b.phi(uint, None, [(own, block), (next, latch)])?;
        b.loop_merge(exit, latch, LoopControl::NONE, [])?;
        b.branch(latch)?;

        b.begin_block(Some(latch))?;
        let found = words.load(b, index)?;
        b.i_add(uint, Some(next), index, two)?;
        let low_bit = b.bitwise_and(uint, None, found, one)?;
        let is_odd = b.i_equal(boolean, None, low_bit, one)?;
        b.branch_conditional(is_odd, header, exit, [])?;

        b.begin_block(Some(exit))?;
        let result = b.i_add(uint, None, own, one)?;
        words.store(b, result, found)
    })
}

/// Replaces floats `x, y, z, w, _` of this width with `fma(x, y, z), x / y, sqrt(x), exp2(w),
/// max(x, y)`. Doubles have no `exp2`, and give `x * y` instead.
pub(super) fn arithmetic(bits: u32, target: &Target) -> Vec<u32> {
    let mut b = start();
    if bits == 64 {
        b.capability(Capability::Float64);
    }
    request_float_controls(&mut b, bits, target);
    let glsl = b.ext_inst_import("GLSL.std.450");
    map_records(b, bits, |b, float, [x, y, z, w, _]| {
        let extended = |b: &mut Builder, op: GlslStd450Op, operands: &[Word]| {
            b.ext_inst(float, None, glsl, op as Word, operands.iter().copied().map(Operand::IdRef))
        };
        Ok([
            extended(b, GlslStd450Op::Fma, &[x, y, z])?,
            b.f_div(float, None, x, y)?,
            extended(b, GlslStd450Op::Sqrt, &[x])?,
            match bits {
                32 => extended(b, GlslStd450Op::Exp2, &[w])?,
                _ => b.f_mul(float, None, x, y)?,
            },
            extended(b, GlslStd450Op::NMax, &[x, y])?,
        ])
    })
}

/// Replaces floats `x, y, _, _` with `x + y`, `x * y`, the bits of `x` converted, and `x - y`,
/// which is computed in doubles if possible. It asks for no rounding mode.
pub(super) fn rounding(has_doubles: bool) -> Vec<u32> {
    let mut b = start();
    if has_doubles {
        b.capability(Capability::Float64);
    }
    map_records(b, 32, |b, float, [x, y, _, _]| {
        let uint = b.type_int(32, 0);
        let bits = b.bitcast(uint, None, x)?;
        let last = if has_doubles {
            let double = b.type_float(64, None);
            let (x, y) = (b.f_convert(double, None, x)?, b.f_convert(double, None, y)?);
            let difference = b.f_sub(double, None, x, y)?;
            b.f_convert(float, None, difference)?
        } else {
            b.f_sub(float, None, x, y)?
        };
        let (sum, product) = (b.f_add(float, None, x, y)?, b.f_mul(float, None, x, y)?);
        Ok([sum, product, b.convert_u_to_f(float, None, bits)?, last])
    })
}

/// Gives the shader the modes that a kernel has, which may choose other instructions.
fn request_float_controls(b: &mut Builder, bits: u32, target: &Target) {
    let specials = (Capability::SignedZeroInfNanPreserve, ExecutionMode::SignedZeroInfNanPreserve);
    let rounding = (Capability::RoundingModeRTE, ExecutionMode::RoundingModeRTE);
    let denormals = (Capability::DenormPreserve, ExecutionMode::DenormPreserve);
    let mut controls = match bits {
        32 => vec![(Feature::PreserveSpecials32, specials), (Feature::RoundToEven32, rounding)],
        _ => vec![
            (Feature::PreserveSpecials64, specials),
            (Feature::RoundToEven64, rounding),
            (Feature::PreserveDenormals64, denormals),
        ],
    };
    controls.retain(|&(feature, _)| target.asks_for_mode(feature));
    if !controls.is_empty() {
        b.extension("SPV_KHR_float_controls");
    }
    for (_, (capability, mode)) in controls {
        b.capability(capability);
        b.execution_mode(FUNCTION, mode, [bits]);
    }
}

/// Replaces floats `x, y` with `x * 0.0, y + 0.0`.
pub(super) fn zero_operands() -> Vec<u32> {
    map_records(start(), 32, |b, float, [x, y]| {
        let zero = b.constant_bit32(float, 0);
        Ok([b.f_mul(float, None, x, zero)?, b.f_add(float, None, y, zero)?])
    })
}

/// Replaces the bits of two floats with an `int` and a `uint` converted from them.
pub(super) fn conversions() -> Vec<u32> {
    let mut b = start();
    let (uint, float) = (b.type_int(32, 0), b.type_float(32, None));
    let words = StorageArray::declare(&mut b, 0, uint, 4);
    finish(b, [1; 3], |b, _, id| {
        let indices: [Word; 2] = record_indices(b, id)?;
        for (index, convert) in zip(indices, [Builder::convert_f_to_s, Builder::convert_f_to_u]) {
            let bits = words.load(b, index)?;
            let x = b.bitcast(float, None, bits)?;
            let integer = convert(b, uint, None, x)?;
            words.store(b, index, integer)?;
        }
        Ok(())
    })
}

/// For one group of this shape. Fills the record of each linear id with the size and the number of
/// the sub-groups, the id of its own, and its id within that.
pub(super) fn subgroup_ids(shape: [u32; 3]) -> Vec<u32> {
    use BuiltIn::*;

    let mut b = start();
    b.set_version(1, 3);
    b.capability(Capability::GroupNonUniform);
    let uint = b.type_int(32, 0);
    let words = StorageArray::declare(&mut b, 0, uint, 4);
    let linear_id = declare_input(&mut b, LocalInvocationIndex, uint);
    let inputs = [SubgroupSize, NumSubgroups, SubgroupId, SubgroupLocalInvocationId]
        .map(|built_in| declare_input(&mut b, built_in, uint));
    finish(b, shape, |b, _, _| {
        let id = b.load(uint, None, linear_id, None, [])?;
        let indices: [Word; 4] = record_indices(b, id)?;
        for (index, input) in zip(indices, inputs) {
            let value = b.load(uint, None, input, None, [])?;
            words.store(b, index, value)?;
        }
        Ok(())
    })
}

/// The places in the buffer of the record of `N` elements that has this number.
fn record_indices<const N: usize>(b: &mut Builder, record: Word) -> Result<[Word; N], dr::Error> {
    let uint = b.type_int(32, 0);
    let length = b.constant_bit32(uint, N as u32);
    let first = b.i_mul(uint, None, record, length)?;
    let mut indices = [0; N];
    for (column, index) in (0..).zip(&mut indices) {
        let offset = b.constant_bit32(uint, column);
        *index = b.i_add(uint, None, first, offset)?;
    }
    Ok(indices)
}

/// A shader that replaces each record of `N` floats. `compute` gets their type and their values.
fn map_records<const N: usize>(
    mut b: Builder,
    bits: u32,
    compute: impl FnOnce(&mut Builder, Word, [Word; N]) -> Result<[Word; N], dr::Error>,
) -> Vec<u32> {
    let float = b.type_float(bits, None);
    let floats = StorageArray::declare(&mut b, 0, float, bits / 8);
    finish(b, [1; 3], |b, _, id| {
        let indices: [Word; N] = record_indices(b, id)?;
        let mut operands = [0; N];
        for (operand, index) in zip(&mut operands, indices) {
            *operand = floats.load(b, index)?;
        }
        for (index, result) in zip(indices, compute(b, float, operands)?) {
            b.decorate(result, Decoration::NoContraction, []);
            floats.store(b, index, result)?;
        }
        Ok(())
    })
}

fn start() -> Builder {
    let mut b = Builder::new();
    assert_eq!(b.id(), FUNCTION);
    b.set_version(1, 0);
    b.capability(Capability::Shader);
    b.memory_model(AddressingModel::Logical, MemoryModel::GLSL450);
    b
}

/// Adds the entry point. `body` gets its first block and the invocation's index.
fn finish(
    mut b: Builder,
    local_size: [u32; 3],
    body: impl FnOnce(&mut Builder, Word, Word) -> Result<(), dr::Error>,
) -> Vec<u32> {
    let (void, uint) = (b.type_void(), b.type_int(32, 0));
    let uint3 = b.type_vector(uint, 3);
    let global_id = declare_input(&mut b, BuiltIn::GlobalInvocationId, uint3);
    let signature = b.type_function(void, []);

    let add_function = || -> Result<(), dr::Error> {
        b.begin_function(void, Some(FUNCTION), FunctionControl::NONE, signature)?;
        let block = b.begin_block(None)?;
        let ids = b.load(uint3, None, global_id, None, [])?;
        let id = b.composite_extract(uint, None, ids, [0])?;
        body(&mut b, block, id)?;
        b.ret()?;
        b.end_function()
    };
    add_function().expect("the blocks are well formed");
    let globals = b.module_ref().types_global_values.iter();
    let inputs = globals.filter(|it| it.operands == [StorageClass::Input.into()]);
    let inputs: Vec<Word> = inputs.filter_map(|it| it.result_id).collect();
    b.entry_point(ExecutionModel::GLCompute, FUNCTION, ENTRY_POINT, inputs);
    b.execution_mode(FUNCTION, ExecutionMode::LocalSize, local_size);
    b.module().assemble()
}
