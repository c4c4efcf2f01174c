//! Writes the instructions of the IR.

use oclc_interface::{Feature, LOCAL_SIZE_SPEC_IDS};
use oclc_ir::{Access, Atomic, AtomicOp, Inst, Op, Order, Scalar, Scope, fences_buffers};
use oclc_ir::{Space, Type, Value};
use smallvec::smallvec;
use spirv::{Decoration, GlslStd450Op as Glsl, MemoryAccess, MemorySemantics, Op as Spv};
use spirv::{StorageClass, Word};

use super::function::{FunctionWriter, Words};
use super::variables::Base;
use crate::inputs::Input;

/// How an operation on plain values is written.
enum Form {
    Core(Spv),
    Extended(Glsl),
}

/// The form of an operation whose first operand has type `from`.
fn form(op: Op, from: Type) -> Form {
    use Form::*;

    let on_bool = from == Type::BOOL;
    match op {
        Op::And if on_bool => Core(Spv::LogicalAnd),
        Op::Or if on_bool => Core(Spv::LogicalOr),
        Op::Xor | Op::Ne if on_bool => Core(Spv::LogicalNotEqual),
        Op::Eq if on_bool => Core(Spv::LogicalEqual),
        Op::Add => Core(Spv::IAdd),
        Op::Sub => Core(Spv::ISub),
        Op::Mul => Core(Spv::IMul),
        Op::UDiv => Core(Spv::UDiv),
        Op::SDiv => Core(Spv::SDiv),
        Op::URem => Core(Spv::UMod),
        Op::UMin => Extended(Glsl::UMin),
        Op::UMax => Extended(Glsl::UMax),
        Op::SMin => Extended(Glsl::SMin),
        Op::SMax => Extended(Glsl::SMax),
        Op::Shl => Core(Spv::ShiftLeftLogical),
        Op::LShr => Core(Spv::ShiftRightLogical),
        Op::AShr => Core(Spv::ShiftRightArithmetic),
        Op::And => Core(Spv::BitwiseAnd),
        Op::Or => Core(Spv::BitwiseOr),
        Op::Xor => Core(Spv::BitwiseXor),
        Op::Popcount => Core(Spv::BitCount),
        Op::FindMsb => Extended(Glsl::FindUMsb),
        Op::FindLsb => Extended(Glsl::FindILsb),
        Op::FAdd => Core(Spv::FAdd),
        Op::FSub => Core(Spv::FSub),
        Op::FMul => Core(Spv::FMul),
        Op::FDiv => Core(Spv::FDiv),
        Op::FMin => Extended(Glsl::NMin),
        Op::FMax => Extended(Glsl::NMax),
        Op::Mad | Op::Fma => Extended(Glsl::Fma),
        Op::FNeg => Core(Spv::FNegate),
        Op::FAbs => Extended(Glsl::FAbs),
        Op::Floor => Extended(Glsl::Floor),
        Op::Ceil => Extended(Glsl::Ceil),
        Op::FTrunc => Extended(Glsl::Trunc),
        Op::RoundEven => Extended(Glsl::RoundEven),
        Op::Sqrt => Extended(Glsl::Sqrt),
        Op::InverseSqrt => Extended(Glsl::InverseSqrt),
        Op::Sin => Extended(Glsl::Sin),
        Op::Cos => Extended(Glsl::Cos),
        Op::Exp2 => Extended(Glsl::Exp2),
        Op::Log2 => Extended(Glsl::Log2),
        Op::Eq => Core(Spv::IEqual),
        Op::Ne => Core(Spv::INotEqual),
        Op::ULt => Core(Spv::ULessThan),
        Op::ULe => Core(Spv::ULessThanEqual),
        Op::SLt => Core(Spv::SLessThan),
        Op::SLe => Core(Spv::SLessThanEqual),
        Op::FEq => Core(Spv::FOrdEqual),
        Op::FNe => Core(Spv::FUnordNotEqual),
        Op::FLt => Core(Spv::FOrdLessThan),
        Op::FLe => Core(Spv::FOrdLessThanEqual),
        Op::Trunc | Op::ZExt => Core(Spv::UConvert),
        Op::SExt => Core(Spv::SConvert),
        Op::FConvert => Core(Spv::FConvert),
        Op::FToU => Core(Spv::ConvertFToU),
        Op::FToS => Core(Spv::ConvertFToS),
        Op::UToF => Core(Spv::ConvertUToF),
        Op::SToF => Core(Spv::ConvertSToF),
        Op::Bitcast => Core(Spv::Bitcast),
        Op::Select => Core(Spv::Select),
        Op::Compose => Core(Spv::CompositeConstruct),
        other => panic!("{other:?} must be lowered before it is emitted"),
    }
}

impl FunctionWriter<'_, '_, '_> {
    pub fn inst(&mut self, value: Value) {
        let Inst { op, args } = self.func.inst(value);
        let ty = self.func.ty(value);
        let id = match *op {
            // Each access makes its own pointer, because SPIR-V's must not be passed round.
            Op::Element(_) => return,
            Op::Store(access) => return self.store(args[0], args[1], access),
            Op::Barrier(scope) => return self.barrier(Scope::WorkGroup, args[0], scope),
            Op::SubgroupBarrier(scope) => return self.barrier(Scope::SubGroup, args[0], scope),
            Op::Subgroup(op) => self.subgroup(op, ty, args),
            Op::Fence(order, scope) => return self.fence(args[0], order, scope),
            Op::Load(access) => self.load(ty, args[0], access),
            Op::Atomic(atomic) => self.atomic(value, atomic),
            Op::Input(id) => self.input(self.variables.kernel.inputs.get(id), ty),
            Op::AtMost(_) | Op::Opaque => self.value(args[0]),
            op => self.arithmetic(op, ty, args),
        };
        self.define(value, id);
    }

    fn arithmetic(&mut self, op: Op, ty: Type, args: &[Value]) -> Word {
        let from = self.func.ty(args[0]);
        let constant = args.get(1).and_then(|&right| self.func.as_constant(right));
        let (type_id, first) = (self.out.ty(ty), self.value(args[0]));
        match (op, constant) {
            (Op::Extract(lane), _) => return self.extract(ty, first, lane.into()),
            (Op::Mul, Some(factor)) if factor.is_power_of_two() => {
                let count = self.out.word(factor.ilog2());
                return self.compute(Spv::ShiftLeftLogical, type_id, &[first, count]);
            }
            (Op::Xor, Some(bits)) if bits == ty.mask() => {
                let not = if ty == Type::BOOL { Spv::LogicalNot } else { Spv::Not };
                return self.compute(not, type_id, &[first]);
            }
            (Op::FNe, _) if args[0] == args[1] => {
                return self.compute(Spv::IsNan, type_id, &[first]);
            }
            (Op::ZExt | Op::SExt, _) if from == Type::BOOL => {
                let truth = if op == Op::ZExt { 1 } else { ty.mask() };
                let [yes, no] = [truth, 0].map(|bits| self.out.constant(ty, bits));
                return self.compute(Spv::Select, type_id, &[first, yes, no]);
            }
            (Op::UMulHi | Op::SMulHi, _) => {
                let extended = if op == Op::UMulHi { Spv::UMulExtended } else { Spv::SMulExtended };
                let (pair, operands) = (self.out.struct_type(&[ty, ty]), self.values(args));
                let halves = self.compute(extended, pair, &operands);
                return self.extract(ty, halves, 1);
            }
            _ => {}
        }

        let mut operands = self.values(args);
        let id = match form(op, from) {
            Form::Core(opcode) => self.compute(opcode, type_id, &operands),
            Form::Extended(number) => {
                operands.insert_from_slice(0, &[self.out.glsl(), number as Word]);
                self.compute(Spv::ExtInst, type_id, &operands)
            }
        };
        // Contraction was decided in the IR. Without this, drivers fuse and reassociate at will.
        if matches!(op, Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::Mad | Op::Fma) {
            self.out.decorate(id, Decoration::NoContraction, &[]);
        }
        for &feature in assumed_features(op, ty) {
            if self.out.request.target.has(feature) {
                self.out.require(feature);
            }
        }
        id
    }

    fn input(&mut self, input: Input, ty: Type) -> Word {
        match input {
            Input::BuiltIn(built_in, dimension) => {
                let vector = self.out.ty(Type::Vector(Scalar::I32, 3));
                let variable = self.variables.built_in(self.out, built_in, vector);
                let all = self.compute(Spv::Load, vector, &[variable]);
                self.extract(ty, all, dimension)
            }
            Input::Subgroup(built_in) => {
                self.out.require(Feature::Subgroups);
                let ty = self.out.ty(ty);
                let variable = self.variables.built_in(self.out, built_in, ty);
                self.compute(Spv::Load, ty, &[variable])
            }
            Input::LocalSize(d) => self.out.spec_constant(LOCAL_SIZE_SPEC_IDS[d as usize], 1),
            Input::LocalBytes(parameter) => self.variables.local_bytes(self.out, parameter),
            Input::ArgumentBytes(offset) => self.argument(offset, ty),
            Input::Known(_) => panic!("facts must be put in place first"),
            Input::Implicit(implicit) => {
                self.argument(self.variables.implicit_offset(implicit), ty)
            }
        }
    }

    fn argument(&mut self, offset: u32, ty: Type) -> Word {
        let (base, word) = (self.variables.argument_block(self.out), self.out.ty(Type::I32));
        let mut words = Words::new();
        for index in offset / 4..(offset + ty.size_bytes()) / 4 {
            let index = self.out.word(index);
            let pointer = self.access_chain(base, word, index);
            words.push(self.compute(Spv::Load, word, &[pointer]));
        }
        if let [only] = words[..] {
            return only;
        }
        let (pair_type, ty) = (self.out.ty(Type::WORD_PAIR), self.out.ty(ty));
        let pair = self.compute(Spv::CompositeConstruct, pair_type, &words);
        if ty == pair_type { pair } else { self.compute(Spv::Bitcast, ty, &[pair]) }
    }

    /// The pointer to an [`Op::Element`] of type `ty`.
    fn pointer(&mut self, element: Value, ty: Type) -> Word {
        let Some((Op::Element(array), &[index])) = self.func.def(element) else {
            panic!("pointers must be lowered before they are emitted");
        };
        let base = match self.variables.array(self.out, array.id) {
            Base::FunctionVariable(ty) => {
                Base::Array(self.local(array.id, ty), StorageClass::Function)
            }
            base => base,
        };
        let (ty, index) = (self.out.ty(ty), self.value(index));
        self.access_chain(base, ty, index)
    }

    fn access_chain(&mut self, base: Base, element: Word, index: Word) -> Word {
        let (class, path): (_, Words) = match base {
            Base::Array(variable, class) => (class, smallvec![variable, index]),
            Base::Block(variable, class) => (class, smallvec![variable, self.out.word(0), index]),
            Base::DevicePointer(block) => {
                let is_long = self.out.request.target.has(Feature::Int64);
                let cast = if is_long { Spv::ConvertUToPtr } else { Spv::Bitcast };
                let pointer = self.compute(cast, block, &[index]);
                (StorageClass::PhysicalStorageBuffer, smallvec![pointer, self.out.word(0)])
            }
            Base::FunctionVariable(_) => panic!("the function declares this variable first"),
        };
        let ty = self.out.pointer_type(class, element);
        self.compute(Spv::AccessChain, ty, &path)
    }

    fn load(&mut self, ty: Type, element: Value, access: Access) -> Word {
        let pointer = self.pointer(element, ty);
        let (ty, mut operands) = (self.out.ty(ty), Words::from_slice(&[pointer]));
        operands.extend(self.memory_operands(element, access, MemoryAccess::MAKE_POINTER_VISIBLE));
        self.compute(Spv::Load, ty, &operands)
    }

    fn store(&mut self, element: Value, value: Value, access: Access) {
        let pointer = self.pointer(element, self.func.ty(value));
        let mut operands = Words::from_slice(&[pointer, self.value(value)]);
        let sharing = MemoryAccess::MAKE_POINTER_AVAILABLE;
        operands.extend(self.memory_operands(element, access, sharing));
        self.perform(Spv::Store, &operands);
    }

    fn atomic(&mut self, value: Value, atomic: Atomic) -> Word {
        let (args, ty) = (&self.func.inst(value).args, self.func.accessed_type(value));
        if ty == Type::I64 {
            self.out.require(Feature::Int64Atomics);
        }
        let is_local = self.func.ty(args[0]).space() == Space::Local;
        let scope = self.scope(if is_local { Scope::WorkGroup } else { atomic.scope });
        let (acquires, releases) = directions(atomic.order);
        let reads = self.semantics(acquires, false, true);
        let semantics = match atomic.op {
            AtomicOp::Load => reads,
            AtomicOp::Store => self.semantics(false, releases, true),
            _ => self.semantics(acquires, releases, true),
        };
        let mut operands = vec![self.pointer(args[0], ty), scope, semantics];
        match self.values(&args[1..])[..] {
            [expected, desired] => operands.extend([reads, desired, expected]),
            ref others => operands.extend(others),
        }

        let opcode = match atomic.op {
            AtomicOp::Store => {
                self.perform(Spv::AtomicStore, &operands);
                return 0;
            }
            AtomicOp::Load => Spv::AtomicLoad,
            AtomicOp::Exchange => Spv::AtomicExchange,
            AtomicOp::CompareExchange => Spv::AtomicCompareExchange,
            AtomicOp::Add => Spv::AtomicIAdd,
            AtomicOp::Sub => Spv::AtomicISub,
            AtomicOp::UMin => Spv::AtomicUMin,
            AtomicOp::UMax => Spv::AtomicUMax,
            AtomicOp::SMin => Spv::AtomicSMin,
            AtomicOp::SMax => Spv::AtomicSMax,
            AtomicOp::And => Spv::AtomicAnd,
            AtomicOp::Or => Spv::AtomicOr,
            AtomicOp::Xor => Spv::AtomicXor,
            AtomicOp::FAdd => {
                self.out.require(crate::pointers::float_add_feature(ty));
                Spv::AtomicFAddEXT
            }
        };
        let ty = self.out.ty(ty);
        self.compute(opcode, ty, &operands)
    }

    fn barrier(&mut self, waiting: Scope, flags: Value, scope: Scope) {
        let semantics = self.semantics(true, true, self.fences_global(flags));
        let operands = [self.scope(waiting), self.scope(scope), semantics];
        self.perform(Spv::ControlBarrier, &operands);
    }

    fn fence(&mut self, flags: Value, order: Order, scope: Scope) {
        let (acquires, releases) = directions(order);
        if acquires || releases {
            let semantics = self.semantics(acquires, releases, self.fences_global(flags));
            let operands = [self.scope(scope), semantics];
            self.perform(Spv::MemoryBarrier, &operands);
        }
    }

    fn fences_global(&self, flags: Value) -> bool {
        self.func.as_constant(flags).is_none_or(fences_buffers)
    }

    pub fn scope(&mut self, scope: Scope) -> Word {
        if scope == Scope::SubGroup {
            self.out.require(Feature::Subgroups);
        }
        self.out.word(match scope {
            Scope::SubGroup => spirv::Scope::Subgroup as u32,
            Scope::WorkGroup => spirv::Scope::Workgroup as u32,
            Scope::Device => spirv::Scope::Device as u32,
        })
    }

    /// Local memory is always ordered: that is free, and programs often pass the wrong flag.
    fn semantics(&mut self, acquires: bool, releases: bool, global: bool) -> Word {
        let mut semantics = match (acquires, releases) {
            (false, false) => return self.out.word(0),
            (true, false) => MemorySemantics::ACQUIRE,
            (false, true) => MemorySemantics::RELEASE,
            (true, true) => MemorySemantics::ACQUIRE_RELEASE,
        };
        semantics |= MemorySemantics::WORKGROUP_MEMORY;
        semantics.set(MemorySemantics::UNIFORM_MEMORY, global);
        self.out.word(semantics.bits())
    }
}

/// The probed features on which the compiler relies for this operation, if the target has them.
fn assumed_features(op: Op, ty: Type) -> &'static [Feature] {
    use Feature::*;

    match (op, ty) {
        (Op::FToU | Op::FToS, _) => &[SaturatingConversions],
        (Op::Fma, Type::F32) => &[FusedFma32],
        (Op::FDiv, Type::F32) => &[FullRangeDivide32],
        (Op::Sqrt, Type::F32) => &[AccurateSqrt32],
        (Op::Exp2, Type::F32) => &[AccurateExp2],
        (Op::Fma, Type::F64) => &[FusedFma64, KeepsDenormals64],
        (Op::FDiv | Op::Sqrt, Type::F64) => &[ExactDivideSqrt64, KeepsDenormals64],
        (_, Type::F64) => &[KeepsDenormals64],
        _ => &[],
    }
}

/// Whether an order acquires and whether it releases. Vulkan has no sequential consistency.
fn directions(order: Order) -> (bool, bool) {
    match order {
        Order::Relaxed => (false, false),
        Order::Acquire => (true, false),
        Order::Release => (false, true),
        Order::AcqRel | Order::SeqCst => (true, true),
    }
}
