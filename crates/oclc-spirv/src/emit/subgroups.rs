//! Writes the operations of sub-groups.

use oclc_interface::Feature;
use oclc_ir::{Combine, Scope, Subgroup, Type, Value};
use spirv::{Capability, GroupOperation, Op, Word};

use super::function::FunctionWriter;

impl FunctionWriter<'_, '_, '_> {
    pub fn subgroup(&mut self, op: Subgroup, ty: Type, args: &[Value]) -> Word {
        use Capability::*;

        let arithmetic = |how, kind| (opcode(how), GroupNonUniformArithmetic, Some(kind));
        let (opcode, capability, kind) = match op {
            Subgroup::Elect => (Op::GroupNonUniformElect, GroupNonUniform, None),
            Subgroup::All => (Op::GroupNonUniformAll, GroupNonUniformVote, None),
            Subgroup::Any => (Op::GroupNonUniformAny, GroupNonUniformVote, None),
            Subgroup::AllEqual => (Op::GroupNonUniformAllEqual, GroupNonUniformVote, None),
            Subgroup::Ballot => (Op::GroupNonUniformBallot, GroupNonUniformBallot, None),
            Subgroup::First => (Op::GroupNonUniformBroadcastFirst, GroupNonUniformBallot, None),
            Subgroup::Shuffle => (Op::GroupNonUniformShuffle, GroupNonUniformShuffle, None),
            Subgroup::Reduce(how) => arithmetic(how, GroupOperation::Reduce),
            Subgroup::InclusiveScan(how) => arithmetic(how, GroupOperation::InclusiveScan),
            Subgroup::ExclusiveScan(how) => arithmetic(how, GroupOperation::ExclusiveScan),
        };
        self.out.capabilities.insert(capability);
        let is_extended =
            |&arg| matches!(self.func.ty(arg), Type::I8 | Type::I16 | Type::I64 | Type::F16);
        if args.iter().any(is_extended) {
            self.out.require(Feature::SubgroupExtendedTypes);
        }

        let mut operands = vec![self.scope(Scope::SubGroup)];
        operands.extend(kind.map(|kind| kind as Word));
        operands.extend(self.values(args));
        let ty = self.out.ty(ty);
        self.compute(opcode, ty, &operands)
    }
}

fn opcode(how: Combine) -> Op {
    match how {
        Combine::Add => Op::GroupNonUniformIAdd,
        Combine::Mul => Op::GroupNonUniformIMul,
        Combine::UMin => Op::GroupNonUniformUMin,
        Combine::UMax => Op::GroupNonUniformUMax,
        Combine::SMin => Op::GroupNonUniformSMin,
        Combine::SMax => Op::GroupNonUniformSMax,
        Combine::And => Op::GroupNonUniformBitwiseAnd,
        Combine::Or => Op::GroupNonUniformBitwiseOr,
        Combine::Xor => Op::GroupNonUniformBitwiseXor,
        Combine::FAdd => Op::GroupNonUniformFAdd,
        Combine::FMul => Op::GroupNonUniformFMul,
        Combine::FMin => Op::GroupNonUniformFMin,
        Combine::FMax => Op::GroupNonUniformFMax,
    }
}
