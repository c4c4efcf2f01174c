//! Structured control flow.

use crate::{FuncId, Label, Location, Mark, Value, Values};

/// How deeply constructs may nest. SPIR-V's own limit is 1,023.
pub const MAX_NESTING: usize = 1_000;
/// The cases of one switch, as in SPIR-V.
pub const MAX_CASES: usize = 16_383;

/// Statements that run in order, then an exit.
#[derive(Clone, Debug, Default, Hash)]
pub struct Region {
    pub stmts: Vec<Stmt>,
    pub exit: Exit,
}

#[derive(Clone, Debug, Hash)]
pub enum Stmt {
    /// Runs the instruction that defines the value.
    Inst(Value),
    Call(Box<Call>),
    Construct(Box<Construct>),
    /// Where a [`Target::Goto`] arrives. The first pass removes both.
    Mark(Mark),
}

/// The call graph has no cycles.
#[derive(Clone, Debug, Hash)]
pub struct Call {
    pub callee: FuncId,
    pub args: Values,
    pub results: Values,
    pub location: Location,
}

/// A statement with regions inside. It ends when a region breaks to its label, at any depth.
#[derive(Clone, Debug, Hash)]
pub struct Construct {
    pub label: Label,
    pub kind: Kind,
    pub arms: Vec<Region>,
    /// Bound to the arguments of the break that ends the construct. Never vectors.
    pub results: Values,
}

#[derive(Clone, Debug, Hash)]
pub enum Kind {
    /// Runs its only arm once.
    Block,
    /// Runs the first arm if the `Bool` is true, and the second otherwise.
    If(Value),
    /// Runs the arm that the integer selects, and the last arm if no case matches. Arms do not
    /// fall through.
    Switch { selector: Value, cases: Vec<Case> },
    /// Runs its only arm, and again whenever a region continues to its label.
    Loop { params: Values, initial: Values, unroll: Unroll },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    /// Zero-extended from the selector's width, and different from every other case's.
    pub bits: u64,
    pub arm: usize,
}

/// What the source asks for a loop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Unroll {
    #[default]
    Auto,
    Never,
    Full,
    By(u32),
    /// The few iterations that an unrolled loop leaves over.
    Remainder,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Exit {
    pub target: Target,
    pub args: Values,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Target {
    /// Ends the enclosing construct with this label. The arguments become its results.
    Break(Label),
    /// Repeats the enclosing loop with this label. The arguments become its parameters.
    Continue(Label),
    /// The arguments become the function's results.
    Return,
    /// Jumps, without arguments, to a mark anywhere in the function. A value whose definition the
    /// jump skips is undefined. A function with a goto has no loop parameters.
    Goto(Mark),
    /// Control never gets here.
    #[default]
    Unreachable,
}

impl Exit {
    pub fn new(target: Target, args: &[Value]) -> Exit {
        Exit { target, args: Values::from_slice(args) }
    }
}

impl Kind {
    /// The values that the construct reads before it enters an arm.
    pub fn operands(&self) -> &[Value] {
        match self {
            Kind::Block => &[],
            Kind::If(value) | Kind::Switch { selector: value, .. } => std::slice::from_ref(value),
            Kind::Loop { initial, .. } => initial,
        }
    }

    pub fn operands_mut(&mut self) -> &mut [Value] {
        match self {
            Kind::Block => &mut [],
            Kind::If(value) | Kind::Switch { selector: value, .. } => std::slice::from_mut(value),
            Kind::Loop { initial, .. } => initial,
        }
    }

    /// A loop's parameters; nothing for other constructs.
    pub fn params(&self) -> &[Value] {
        match self {
            Kind::Loop { params, .. } => params,
            _ => &[],
        }
    }

    /// A loop without parameters.
    pub fn plain_loop(unroll: Unroll) -> Kind {
        Kind::Loop { params: Values::new(), initial: Values::new(), unroll }
    }

    pub fn is_loop(&self) -> bool {
        matches!(self, Kind::Loop { .. })
    }
}

impl Stmt {
    /// The values that are visible after the statement.
    pub fn results(&self) -> &[Value] {
        match self {
            Stmt::Inst(value) => std::slice::from_ref(value),
            Stmt::Call(call) => &call.results,
            Stmt::Construct(construct) => &construct.results,
            Stmt::Mark(_) => &[],
        }
    }

    pub fn is_loop(&self) -> bool {
        matches!(self, Stmt::Construct(construct) if construct.kind.is_loop())
    }

    /// The regions directly inside the statement.
    pub fn arms(&self) -> &[Region] {
        match self {
            Stmt::Construct(construct) => &construct.arms,
            _ => &[],
        }
    }

    pub fn arms_mut(&mut self) -> &mut [Region] {
        match self {
            Stmt::Construct(construct) => &mut construct.arms,
            _ => &mut [],
        }
    }
}

impl From<Construct> for Stmt {
    fn from(construct: Construct) -> Stmt {
        Stmt::Construct(Box::new(construct))
    }
}

impl Region {
    /// A region that does nothing but leave.
    pub fn exit_only(target: Target, args: &[Value]) -> Region {
        Region { stmts: Vec::new(), exit: Exit::new(target, args) }
    }

    /// Visits every statement in source order, a construct before its arms.
    pub fn for_each_stmt<'a>(&'a self, visit: &mut impl FnMut(&'a Stmt)) {
        for stmt in &self.stmts {
            visit(stmt);
            for arm in stmt.arms() {
                arm.for_each_stmt(visit);
            }
        }
    }

    /// Visits every region inside this one, and this one last.
    pub fn for_each_region<'a>(&'a self, visit: &mut impl FnMut(&'a Region)) {
        for arm in self.stmts.iter().flat_map(Stmt::arms) {
            arm.for_each_region(visit);
        }
        visit(self);
    }

    /// Visits every region inside this one, and this one last.
    pub fn for_each_region_mut(&mut self, visit: &mut impl FnMut(&mut Region)) {
        for arm in self.stmts.iter_mut().flat_map(Stmt::arms_mut) {
            arm.for_each_region_mut(visit);
        }
        visit(self);
    }

    /// Visits every instruction in source order.
    pub fn for_each_inst(&self, mut visit: impl FnMut(Value)) {
        self.for_each_stmt(&mut |stmt| {
            if let Stmt::Inst(value) = stmt {
                visit(*value);
            }
        });
    }

    /// Visits every call in source order.
    pub fn for_each_call<'a>(&'a self, mut visit: impl FnMut(&'a Call)) {
        self.for_each_stmt(&mut |stmt| {
            if let Stmt::Call(call) = stmt {
                visit(call);
            }
        });
    }

    /// Visits every call, in no particular order.
    pub fn for_each_call_mut(&mut self, mut visit: impl FnMut(&mut Call)) {
        self.for_each_region_mut(&mut |region| {
            for stmt in &mut region.stmts {
                if let Stmt::Call(call) = stmt {
                    visit(call);
                }
            }
        });
    }

    /// Whether a statement at any depth is one that `wanted` accepts.
    pub fn has_stmt(&self, wanted: impl Fn(&Stmt) -> bool) -> bool {
        let mut found = false;
        self.for_each_stmt(&mut |stmt| found |= wanted(stmt));
        found
    }

    /// The number of statements, nested ones included.
    pub fn size(&self) -> usize {
        let mut size = 0;
        self.for_each_stmt(&mut |_| size += 1);
        size
    }

    /// How deeply constructs nest. Works at any depth, unlike the recursive walks.
    pub fn depth(&self) -> usize {
        let mut deepest = 0;
        let mut pending = vec![(self, 0)];
        while let Some((region, depth)) = pending.pop() {
            deepest = deepest.max(depth);
            pending.extend(region.stmts.iter().flat_map(Stmt::arms).map(|arm| (arm, depth + 1)));
        }
        deepest
    }
}
