//! What an instruction does.

use oclc_interface::{ImageField, SystemBuffer};
use strum::{Display, EnumString, IntoStaticStr};

use crate::Space;

/// An operation. `"umin".parse()` finds one by name, with default attributes.
///
/// No operation traps. One whose result is called unspecified gives some value and does no harm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Op {
    // Two integers of the result's type. All wrap.
    Add,
    Sub,
    Mul,
    /// The upper half of the product. Up to 32 bits.
    UMulHi,
    SMulHi,
    /// Division by zero and `MIN / -1` are unspecified.
    UDiv,
    SDiv,
    URem,
    /// Has the sign of the dividend.
    SRem,
    UMin,
    UMax,
    SMin,
    SMax,
    /// The count has the type of the shifted value. A count of the width or more is unspecified.
    Shl,
    LShr,
    AShr,

    // Two integers or two booleans of the result's type. "Not" is `Xor` with all ones.
    And,
    Or,
    Xor,

    // One `I32`, giving an `I32`.
    Popcount,
    /// The index of the highest set bit, and -1 for zero.
    FindMsb,
    /// The index of the lowest set bit, and -1 for zero.
    FindLsb,

    // Floats of the result's type. Denormals may be flushed.
    /// Correctly rounded and never fused with a neighbour, like `FSub` and `FMul`.
    FAdd,
    FSub,
    FMul,
    /// The device's division: 2.5 ULP for float divisors between 2^-126 and 2^126.
    FDiv,
    /// If one operand is NaN, the result is the other.
    FMin,
    FMax,
    /// `a * b + c`, rounded once or twice.
    Mad,
    /// `a * b + c`, rounded once. Only for a target with the fused feature for the type.
    Fma,
    FNeg,
    FAbs,
    Floor,
    Ceil,
    /// Rounds towards zero.
    FTrunc,
    RoundEven,
    /// This and the next five have only the precision that Vulkan promises.
    Sqrt,
    InverseSqrt,
    /// This and the next three are not available for `F64`.
    Sin,
    Cos,
    Exp2,
    Log2,

    // Comparisons of two values of one type, giving a `Bool`. Swap the operands for "greater".
    // Pointers are compared through `PtrToInt`.
    /// Integers or booleans.
    Eq,
    Ne,
    ULt,
    ULe,
    SLt,
    SLe,
    FEq,
    /// True if either operand is NaN; the other three are false then.
    FNe,
    FLt,
    FLe,

    // Conversions of one operand to the result's type.
    /// To a narrower integer.
    Trunc,
    /// From a narrower integer or a `Bool`.
    ZExt,
    SExt,
    /// Between float types, to nearest even.
    FConvert,
    /// Rounds towards zero, and saturates. NaN is unspecified, but from `F32` to `I32` gives zero.
    FToU,
    FToS,
    /// Rounds to nearest even.
    UToF,
    SToF,
    /// Between scalars of one size. Legalising also casts to and from vectors.
    Bitcast,
    /// Gives an `I64`.
    PtrToInt,
    /// Takes an `I64`.
    IntToPtr,
    /// Changes a pointer's address space and keeps its value.
    PtrCast,
    /// Whether a generic pointer points into this space, as a `Bool`. Null counts as global.
    PointsInto(Space),

    /// `(condition, if_true, if_false)`, for scalars and pointers.
    Select,
    /// One lane of a vector.
    Extract(u8),
    /// A vector from its lanes.
    Compose,
    /// `(pointer, offset)`: moves by an `I64` number of bytes.
    PtrAdd,

    /// `(pointer)`.
    Load(Access),
    /// `(pointer, value)`.
    Store(Access),
    /// `(pointer, operands...)` on an aligned `I32` or `I64`, or for [`AtomicOp::FAdd`] an `F32`
    /// or `F64`. Gives the old value.
    Atomic(Atomic),
    /// `(flags)`: waits for the work-group, and orders the memory that the `I32` flags name (see
    /// [`LOCAL_FENCE`]) at the given scope.
    Barrier(Scope),
    /// `(flags)`: like `Barrier`, but waits only for the sub-group.
    SubgroupBarrier(Scope),
    /// `(flags)`: orders this work-item's accesses to the memory that the flags name.
    Fence(Order, Scope),

    /// An operation of the active work-items of a sub-group. It stays where the source put it.
    Subgroup(Subgroup),

    /// `(dimension)`: a work-item function. Takes an `I32` of any value and gives an `I64`.
    Query(Query),
    /// `(image)`: a global pointer to the pixels. An image is an `I32`: the index of the kernel's
    /// parameter, which the back end passes for it.
    Pixels,
    /// `(image)`: gives an `I32`.
    Image(ImageField),
    /// A global pointer to the start of the buffer.
    System(SystemBuffer),

    // Only the back end makes the remaining operations.
    /// The pointer that the host passed for the kernel parameter with this index. `distinct` says
    /// that no other argument reaches the same memory while either of the two is written.
    Argument {
        index: u32,
        distinct: bool,
    },
    /// A number that stays the same for the whole work-item. The back end knows what the id means.
    Input(u32),
    /// Its integer operand, with the promise that it is at most this.
    AtMost(u32),
    /// Its operand, which is never folded, not even by the driver.
    Opaque,
    /// `(index)`: a pointer to an element of one of the back end's arrays. An `I32` index counts
    /// elements, and an `I64` one, or its two words, bytes.
    Element(Array),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Array {
    pub id: u32,
    /// Arrays of different groups never overlap.
    pub alias_group: u32,
}

/// The flag of [`Op::Barrier`] and [`Op::Fence`] for local memory: `CLK_LOCAL_MEM_FENCE`.
pub const LOCAL_FENCE: u64 = 1;
/// The flag for global memory: `CLK_GLOBAL_MEM_FENCE`.
pub const GLOBAL_FENCE: u64 = 2;
/// The flag for images: `CLK_IMAGE_MEM_FENCE`.
pub const IMAGE_FENCE: u64 = 4;

/// Whether the flags order memory that lives in buffers, as images do.
pub fn fences_buffers(flags: u64) -> bool {
    flags & (GLOBAL_FENCE | IMAGE_FENCE) != 0
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Access {
    /// A power of two that divides the address.
    pub align_bytes: u16,
    pub volatile: bool,
    /// Nothing changes the memory during the launch.
    pub invariant: bool,
}

impl Access {
    /// A plain access. No pass has a use for alignments above 128.
    pub fn aligned(align_bytes: u32) -> Access {
        Access { align_bytes: align_bytes.min(128) as u16, ..Access::default() }
    }

    /// The same kind of access, `offset_bytes` further on.
    pub fn at_offset(self, offset_bytes: u64) -> Access {
        let align_log2 = (offset_bytes | u64::from(self.align_bytes)).trailing_zeros();
        Access { align_bytes: 1 << align_log2, ..self }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Atomic {
    pub op: AtomicOp,
    pub order: Order,
    pub scope: Scope,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum AtomicOp {
    /// No operand.
    #[default]
    Load,
    /// One operand and no result.
    Store,
    Exchange,
    /// `(expected, desired)`.
    CompareExchange,
    Add,
    Sub,
    UMin,
    UMax,
    SMin,
    SMax,
    And,
    Or,
    Xor,
    /// Works on any target that has atomics of the width.
    FAdd,
}

/// Values may be any scalars but `Bool`s, unless the operation says otherwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Subgroup {
    /// No operand. True for the first active work-item.
    #[default]
    Elect,
    /// This and the next take and give a `Bool`.
    All,
    Any,
    /// `(value)`, giving a `Bool`.
    AllEqual,
    /// Takes a `Bool` and gives a vector of four `I32`s, with one bit for each work-item.
    Ballot,
    /// `(value)`: that of the first active work-item.
    First,
    /// `(value, id)`: that of the work-item with this `I32` id, which need not be uniform.
    Shuffle,
    /// `(value)`, like the next two.
    Reduce(Combine),
    InclusiveScan(Combine),
    ExclusiveScan(Combine),
}

/// How a reduction or a scan combines values. The names are those of [`Op`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Combine {
    #[default]
    Add,
    Mul,
    UMin,
    UMax,
    SMin,
    SMax,
    And,
    Or,
    Xor,
    FAdd,
    FMul,
    FMin,
    FMax,
}

impl Subgroup {
    pub fn combine_mut(&mut self) -> Option<&mut Combine> {
        match self {
            Subgroup::Reduce(how) | Subgroup::InclusiveScan(how) | Subgroup::ExclusiveScan(how) => {
                Some(how)
            }
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Order {
    #[default]
    Relaxed,
    Acquire,
    Release,
    AcqRel,
    SeqCst,
}

/// The work-items that an ordering applies to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Scope {
    SubGroup,
    WorkGroup,
    #[default]
    Device,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Query {
    #[default]
    GlobalId,
    LocalId,
    GroupId,
    GlobalSize,
    LocalSize,
    EnqueuedLocalSize,
    GroupCount,
    GlobalOffset,
    /// This and the rest ignore their dimension.
    WorkDim,
    /// The size of a full sub-group.
    MaxSubGroupSize,
    SubGroupCount,
    SubGroupId,
    SubGroupLocalId,
}

impl Query {
    pub fn has_dimension(self) -> bool {
        use Query::*;
        !matches!(self, WorkDim | MaxSubGroupSize | SubGroupCount | SubGroupId | SubGroupLocalId)
    }
}

impl Op {
    /// The name in the text form.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether the result depends on the operands alone, so that the instruction may move.
    pub fn is_pure(self) -> bool {
        !matches!(self, Op::Load(_)) && !self.has_effect()
    }

    /// Whether two such instructions with the same operands give the same result.
    pub fn is_repeatable(self) -> bool {
        self.is_pure() || matches!(self, Op::Load(access) if access.invariant && !access.volatile)
    }

    /// Whether the instruction must stay even if nothing uses its result.
    pub fn has_effect(self) -> bool {
        match self {
            Op::Load(access) => access.volatile,
            Op::Store(_) | Op::Atomic(_) | Op::Barrier(_) | Op::Fence(..) => true,
            Op::SubgroupBarrier(_) | Op::Subgroup(_) => true,
            _ => false,
        }
    }

    /// Whether the first operand is a pointer that the instruction reads or writes through.
    pub fn accesses_memory(self) -> bool {
        matches!(self, Op::Load(_) | Op::Store(_) | Op::Atomic(_))
    }

    pub fn is_comparison(self) -> bool {
        use Op::*;
        matches!(self, Eq | Ne | ULt | ULe | SLt | SLe | FEq | FNe | FLt | FLe)
    }

    pub fn is_commutative(self) -> bool {
        use Op::*;
        matches!(self, Add | Mul | UMulHi | SMulHi | UMin | UMax | SMin | SMax | And | Or | Xor)
            || matches!(self, FAdd | FMul | Eq | Ne | FEq | FNe)
    }
}
