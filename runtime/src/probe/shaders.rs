//! The probes' shaders. Each invocation replaces a record of one buffer with its results, so the
//! driver can fold nothing.

use rspirv::binary::Assemble;
use rspirv::dr::{self, Builder, Operand};
use rspirv::spirv::{
    AddressingModel, BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel,
    FunctionControl, GlslStd450Op, MemoryModel, StorageClass, Word,
};

use crate::snippets::{StorageArray, count_trips};

pub(super) const ENTRY_POINT: &str = "probe";

/// Replaces the word `n` with the number of iterations that a loop of `n` makes.
pub(super) fn long_loop() -> Vec<u32> {
    let mut b = start();
    let uint = b.type_int(32, 0);
    let words = StorageArray::declare(&mut b, 0, uint, 4);
    finish(b, |b, block, id| {
        let wanted = words.load(b, id)?;
        let trips = count_trips(b, block, wanted)?;
        words.store(b, id, trips)
    })
}

/// Replaces floats `x, y, z` of this width with `fma(x, y, z), x / y, sqrt(x)`.
pub(super) fn arithmetic(bits: u32) -> Vec<u32> {
    let mut b = start();
    if bits == 64 {
        b.capability(Capability::Float64);
    }
    let glsl = b.ext_inst_import("GLSL.std.450");
    let (uint, float) = (b.type_int(32, 0), b.type_float(bits, None));
    let floats = StorageArray::declare(&mut b, 0, float, bits / 8);
    finish(b, |b, _, id| {
        let (one, three) = (b.constant_bit32(uint, 1), b.constant_bit32(uint, 3));
        let first = b.i_mul(uint, None, id, three)?;
        let second = b.i_add(uint, None, first, one)?;
        let third = b.i_add(uint, None, second, one)?;
        let (x, y, z) = (floats.load(b, first)?, floats.load(b, second)?, floats.load(b, third)?);

        let operands = [x, y, z].map(Operand::IdRef);
        let fma = b.ext_inst(float, None, glsl, GlslStd450Op::Fma as Word, operands)?;
        let quotient = b.f_div(float, None, x, y)?;
        let root =
            b.ext_inst(float, None, glsl, GlslStd450Op::Sqrt as Word, [Operand::IdRef(x)])?;
        for (index, result) in [(first, fma), (second, quotient), (third, root)] {
            b.decorate(result, Decoration::NoContraction, []);
            floats.store(b, index, result)?;
        }
        Ok(())
    })
}

/// Replaces floats `x, y` with `x * 0.0, y + 0.0`.
pub(super) fn zero_operands() -> Vec<u32> {
    let mut b = start();
    let (uint, float) = (b.type_int(32, 0), b.type_float(32, None));
    let floats = StorageArray::declare(&mut b, 0, float, 4);
    finish(b, |b, _, _| {
        let (first, second) = (b.constant_bit32(uint, 0), b.constant_bit32(uint, 1));
        let (x, y) = (floats.load(b, first)?, floats.load(b, second)?);
        let zero = b.constant_bit32(float, 0);
        let (product, sum) = (b.f_mul(float, None, x, zero)?, b.f_add(float, None, y, zero)?);
        for (index, result) in [(first, product), (second, sum)] {
            b.decorate(result, Decoration::NoContraction, []);
            floats.store(b, index, result)?;
        }
        Ok(())
    })
}

fn start() -> Builder {
    let mut b = Builder::new();
    b.set_version(1, 0);
    b.capability(Capability::Shader);
    b.memory_model(AddressingModel::Logical, MemoryModel::GLSL450);
    b
}

/// Adds the entry point. `body` gets its first block and the invocation's index.
fn finish(
    mut b: Builder,
    body: impl FnOnce(&mut Builder, Word, Word) -> Result<(), dr::Error>,
) -> Vec<u32> {
    let (void, uint) = (b.type_void(), b.type_int(32, 0));
    let uint3 = b.type_vector(uint, 3);
    let pointer = b.type_pointer(None, StorageClass::Input, uint3);
    let global_id = b.variable(pointer, None, StorageClass::Input, None);
    b.decorate(global_id, Decoration::BuiltIn, [BuiltIn::GlobalInvocationId.into()]);
    let signature = b.type_function(void, []);

    let add_function = || -> Result<Word, dr::Error> {
        let function = b.begin_function(void, None, FunctionControl::NONE, signature)?;
        let block = b.begin_block(None)?;
        let ids = b.load(uint3, None, global_id, None, [])?;
        let id = b.composite_extract(uint, None, ids, [0])?;
        body(&mut b, block, id)?;
        b.ret()?;
        b.end_function()?;
        Ok(function)
    };
    let function = add_function().expect("the blocks are well formed");
    b.entry_point(ExecutionModel::GLCompute, function, ENTRY_POINT, [global_id]);
    b.execution_mode(function, ExecutionMode::LocalSize, [1, 1, 1]);
    b.module().assemble()
}
