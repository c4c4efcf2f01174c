//! The typed tree: a checked program, in which names are resolved and every conversion is a node.

use cranelift_entity::PrimaryMap;
pub use oclc_grammar::ast::BinaryOp;
use oclc_interface::Signature;
use oclc_ir::{Inline, Unroll};
use oclc_source::{Span, Symbol};
use smallvec::{SmallVec, smallvec};

use crate::builtin::BuiltinCall;
use crate::constant::Data;
use crate::handle;
use crate::types::{PrototypeId, Qualified, Qualifiers, Space, Type, Types};

handle!(ExprId);
handle!(StmtId);
handle!(VariableId);
handle!(FunctionId);
handle!(LabelId);

/// How large an expression may be before a branch round it is worth while.
const MAX_SPECULATED_NODES: usize = 24;

/// The user's program together with the parts of the library that it calls.
#[derive(Debug, Default)]
pub struct Program {
    pub types: Types,
    pub exprs: PrimaryMap<ExprId, Expr>,
    pub stmts: PrimaryMap<StmtId, Stmt>,
    pub variables: PrimaryMap<VariableId, Variable>,
    pub functions: PrimaryMap<FunctionId, Function>,
    /// In the order of their definitions.
    pub kernels: Vec<(FunctionId, Signature)>,
}

impl Program {
    /// The function itself, or the one in another unit that it stands for.
    pub fn defining_function(&self, id: FunctionId) -> FunctionId {
        self.functions[id].alias_of.unwrap_or(id)
    }

    /// The variable itself, or the one in another unit that it stands for.
    pub fn defining_variable(&self, id: VariableId) -> VariableId {
        self.variables[id].alias_of.unwrap_or(id)
    }

    /// The variable that an lvalue is part of, if that shows without following a pointer value.
    pub fn root_variable(&self, mut id: ExprId) -> Option<VariableId> {
        loop {
            id = match self.exprs[id].kind {
                ExprKind::Variable(variable) => return Some(variable),
                ExprKind::Member { base, .. }
                | ExprKind::Swizzle { base, .. }
                | ExprKind::Lane { base, .. }
                | ExprKind::Deref(base)
                | ExprKind::PointerAdd { pointer: base, .. }
                | ExprKind::AddressOf(base) => base,
                _ => return None,
            };
        }
    }

    /// Whether an expression is cheap, and harmless to evaluate when the program would not.
    pub fn is_speculatable(&self, id: ExprId) -> bool {
        let mut pending: SmallVec<[ExprId; 8]> = smallvec![id];
        for _ in 0..MAX_SPECULATED_NODES {
            let Some(next) = pending.pop() else { return true };
            let expr = &self.exprs[next];
            match expr.kind {
                _ if expr.lvalue.is_some_and(|lvalue| lvalue.is_volatile) => return false,
                ExprKind::Constant(_) => {}
                ExprKind::Variable(_) if expr.qualified().space() == Space::Private => {}
                ExprKind::Binary { op: BinaryOp::Div | BinaryOp::Rem, .. } => return false,
                ExprKind::Member { base: operand, .. }
                | ExprKind::Swizzle { base: operand, .. }
                | ExprKind::Load(operand)
                | ExprKind::Convert(operand)
                | ExprKind::Reinterpret(operand)
                | ExprKind::Splat(operand)
                | ExprKind::Negate(operand) => pending.push(operand),
                ExprKind::Binary { left, right, .. }
                | ExprKind::Compare { left, right, .. }
                | ExprKind::ShortCircuit { left, right, .. }
                | ExprKind::PointerAdd { pointer: left, index: right } => {
                    pending.extend([left, right])
                }
                ExprKind::Conditional { condition, then, otherwise } => {
                    pending.extend([condition, then, otherwise]);
                }
                _ => return false,
            }
        }
        pending.is_empty()
    }
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    /// Present exactly if the expression is an lvalue.
    pub lvalue: Option<Qualifiers>,
    pub span: Span,
}

impl Expr {
    pub fn qualified(&self) -> Qualified {
        self.ty.with(self.lvalue.unwrap_or_default())
    }
}

/// An operand is a value, never an lvalue, unless its comment says otherwise.
#[derive(Debug)]
pub enum ExprKind {
    Error,
    /// The bits of a scalar, pointer, event or sampler, zero-extended. An operation on scalar
    /// constants is replaced by one of these as soon as it is checked.
    Constant(u64),

    /// An lvalue. A string literal is a variable without a name.
    Variable(VariableId),
    /// An lvalue: a private variable without a name, which is initialised here.
    CompoundLiteral(VariableId),
    /// An lvalue.
    Deref(ExprId),
    /// Part of a record. An lvalue if the base is.
    Member {
        base: ExprId,
        offset_bytes: u32,
    },
    /// Lanes of a vector, one for each lane of the result. An lvalue if the base is. The lane 3 of
    /// a three-lane vector, as in `v.hi`, holds nothing.
    Swizzle {
        base: ExprId,
        lanes: [u8; 16],
    },
    /// `base[index]` for a vector and a `long` that is not constant. An lvalue if the base is.
    Lane {
        base: ExprId,
        index: ExprId,
    },

    /// The value of an lvalue.
    Load(ExprId),
    /// The address of an lvalue, or of an array within a record value.
    AddressOf(ExprId),
    /// To `void`, or lane by lane between scalar, pointer or event types, as a C cast does.
    Convert(ExprId),
    /// The same bits as another scalar or vector type of the same size.
    Reinterpret(ExprId),
    /// A vector with a scalar in every lane.
    Splat(ExprId),
    /// A vector from scalars and shorter vectors that have its lane type.
    Concatenate(Box<[ExprId]>),

    Negate(ExprId),
    /// Arithmetic or a bitwise operation on two operands of the result's type. `may_contract`
    /// lets a floating sum be fused with a product among its operands.
    Binary {
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        may_contract: bool,
    },
    /// Compares operands of one type. True is 1 for a scalar and -1 in a vector.
    Compare {
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
    },
    /// `&&` or `||` on two `bool`s, giving an `int`.
    ShortCircuit {
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
    },
    /// Moves a pointer by a `long` number of elements.
    PointerAdd {
        pointer: ExprId,
        index: ExprId,
    },
    /// The condition is a `bool` and only one arm is evaluated, or it is an integer vector whose
    /// lanes select by their highest bit.
    Conditional {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    Comma {
        left: ExprId,
        right: ExprId,
    },

    /// Stores a value in an lvalue, and gives that value.
    Assign {
        target: ExprId,
        value: ExprId,
    },
    /// A compound assignment or an increment, whose `value` uses [`ExprKind::OldValue`] once.
    Update {
        target: ExprId,
        value: ExprId,
        gives_old_value: bool,
    },
    /// What the target of the nearest enclosing [`ExprKind::Update`] holds.
    OldValue,

    Call {
        function: FunctionId,
        arguments: Box<[ExprId]>,
    },
    Builtin(Box<BuiltinCall>),
    /// Runs a statement, and then gives the result if there is one.
    Statements {
        body: StmtId,
        result: Option<ExprId>,
    },
    /// `__builtin_unreachable()`.
    Unreachable,
}

#[derive(Debug)]
pub enum Stmt {
    /// Scopes are resolved, so a block is only ever the body of something.
    Block(Vec<StmtId>),
    Expr(ExprId),
    /// Runs the initialiser of a private variable.
    Initialize(VariableId),
    /// The condition is a `bool`, as in a loop.
    If {
        condition: ExprId,
        then: StmtId,
        otherwise: Option<StmtId>,
    },
    Loop(Loop),
    Switch(Switch),
    /// Where a `goto` or a case arrives. `falls_into` says that the code before it may reach it.
    Label {
        label: LabelId,
        falls_into: bool,
    },
    Goto(LabelId),
    Break,
    Continue,
    Return(Option<ExprId>),
}

#[derive(Debug)]
pub struct Loop {
    pub condition: Option<ExprId>,
    pub body: StmtId,
    pub step: Option<ExprId>,
    /// False for a `do` loop.
    pub tests_first: bool,
    pub has_continue: bool,
    pub unroll: Unroll,
}

#[derive(Debug)]
pub struct Switch {
    /// A promoted integer.
    pub value: ExprId,
    pub body: Vec<StmtId>,
    /// In source order. Labels that stand together share one [`LabelId`].
    pub cases: Vec<Case>,
}

#[derive(Clone, Copy, Debug)]
pub struct Case {
    /// The first and the last value that match. Absent for `default`.
    pub range: Option<(i128, i128)>,
    pub label: LabelId,
}

#[derive(Debug)]
pub struct Variable {
    /// Empty for a literal.
    pub name: Symbol,
    /// Its address space says where it lives.
    pub ty: Qualified,
    pub span: Span,
    pub initializer: Option<Initializer>,
    /// It is declared `static`, so other units cannot name it.
    pub is_static: bool,
    /// Its definition in another unit.
    pub alias_of: Option<VariableId>,
    /// It is a parameter, for each of whose constant arguments the function is worth copying.
    pub is_specialized: bool,
    pub is_used: bool,
    /// How often its address is taken for anything but a subscript.
    pub escapes: u32,
    /// It is assigned to, has its address taken or may be jumped past, so it is more than a name
    /// for its initial value.
    pub needs_memory: bool,
}

/// The initial value of an object. What it leaves out is zero.
#[derive(Debug)]
pub enum Initializer {
    /// For the constant and the global address space.
    Data(Data),
    /// For a global variable that is defined without one.
    Zero,
    /// For private memory.
    Parts(Vec<Part>),
}

/// A value at an offset in bytes. The parts of an object are in order and do not overlap.
pub type Part = (u32, ExprId);

#[derive(Debug)]
pub struct Function {
    pub name: Symbol,
    pub prototype: PrototypeId,
    /// The name in the definition, or else in the first declaration.
    pub span: Span,
    pub inline: Inline,
    pub is_kernel: bool,
    pub is_overloadable: bool,
    pub linkage: Linkage,
    pub is_noreturn: bool,
    pub launch_attributes: LaunchAttributes,
    pub definition: Option<Definition>,
    /// The IR of a library function that has no definition in the tree.
    pub precompiled: Option<&'static str>,
    /// Its definition in another unit.
    pub alias_of: Option<FunctionId>,
    /// The index of the translation unit that declares it.
    pub unit: usize,
}

/// What other translation units see of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Linkage {
    External,
    /// Every declaration says `inline` and none `extern`, so other units may define it too.
    Inline,
    /// It is `static`.
    Internal,
}

/// The attributes of a kernel that concern the host.
#[derive(Clone, Debug, Default)]
pub struct LaunchAttributes {
    pub required_local_size: Option<[u32; 3]>,
    /// Each as `CL_KERNEL_ATTRIBUTES` spells it.
    pub spellings: Vec<String>,
}

#[derive(Debug)]
pub struct Definition {
    pub parameters: Vec<VariableId>,
    pub body: StmtId,
    /// The functions that the body calls, and where.
    pub calls: Vec<(FunctionId, Span)>,
    pub has_goto: bool,
    pub in_library: bool,
}
