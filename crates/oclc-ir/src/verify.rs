//! Checks the rules of the IR:
//!
//! - Each value is defined once and used only where it is visible.
//! - Each instruction has the operand and result types that its [`Op`] documents.
//! - Each construct has the arms of its kind, and a label of its own.
//! - Each exit names an enclosing construct, and passes the types that it expects.
//! - Each call matches its callee, and each goto has a mark.

use cranelift_entity::EntitySet;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::*;

#[derive(Debug, thiserror::Error)]
#[error("in function `{function}`: {problem}")]
pub struct VerifyError {
    pub function: String,
    pub problem: String,
}

pub fn verify(module: &Module) -> Result<(), VerifyError> {
    module.functions.values().try_for_each(|func| verify_function(module, func))
}

/// Checks one function, whose calls go to functions of `module`.
pub fn verify_function(module: &Module, func: &Function) -> Result<(), VerifyError> {
    let mut verifier = Verifier {
        module,
        func,
        defined: EntitySet::new(),
        visible: vec![false; func.values.len()],
        labels: EntitySet::new(),
        enclosing: FxHashMap::default(),
        marks: FxHashSet::default(),
    };
    verifier.function().map_err(|problem| VerifyError { function: func.name.clone(), problem })
}

type Check = Result<(), String>;

macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err(format!($($message)*));
        }
    };
}

struct Verifier<'a> {
    module: &'a Module,
    func: &'a Function,
    defined: EntitySet<Value>,
    visible: Vec<bool>,
    labels: EntitySet<Label>,
    enclosing: FxHashMap<Label, &'a Construct>,
    marks: FxHashSet<Mark>,
}

impl<'a> Verifier<'a> {
    fn function(&mut self) -> Check {
        self.func.body.for_each_stmt(&mut |stmt| {
            if let Stmt::Mark(mark) = stmt {
                self.marks.insert(*mark);
            }
        });
        self.bind(&self.func.params)?;
        self.region(&self.func.body)
    }

    fn region(&mut self, region: &'a Region) -> Check {
        for stmt in &region.stmts {
            match stmt {
                Stmt::Inst(value) => self.inst(*value)?,
                Stmt::Call(call) => self.call(call)?,
                Stmt::Construct(construct) => self.construct(construct)?,
                Stmt::Mark(_) => {}
            }
        }
        self.exit(&region.exit)?;
        for stmt in &region.stmts {
            self.hide(stmt.results());
        }
        Ok(())
    }

    fn inst(&mut self, value: Value) -> Check {
        let Some((op, args)) = self.func.def(value) else {
            return Err(format!("{value} is placed like an instruction but is not one"));
        };
        let (ty, arg_types) = (self.func.ty(value), self.use_all(args)?);
        require!(is_well_typed(op, ty, &arg_types), "{op:?} cannot make {ty} of {arg_types:?}");
        self.define(value)
    }

    fn call(&mut self, call: &Call) -> Check {
        let callee = &self.module.functions[call.callee];
        let params: Vec<Type> = callee.params.iter().map(|&param| callee.ty(param)).collect();
        require!(self.use_all(&call.args)? == params, "wrong arguments for `{}`", callee.name);
        require!(self.types(&call.results) == callee.results, "wrong results of `{}`", callee.name);
        self.bind(&call.results)
    }

    fn construct(&mut self, construct: &'a Construct) -> Check {
        let Construct { label, kind, arms, results } = construct;
        require!(!self.labels.contains(*label), "two constructs have the label {label}");
        self.labels.insert(*label);

        let operands = self.use_all(kind.operands())?;
        let well_formed = match kind {
            Kind::Block => arms.len() == 1,
            Kind::If(_) => arms.len() == 2 && operands == [Type::BOOL],
            Kind::Loop { params, .. } => arms.len() == 1 && operands == self.types(params),
            Kind::Switch { cases, .. } => {
                let mut seen = FxHashSet::default();
                let fits = |case: &Case| case.arm < arms.len() && case.bits <= operands[0].mask();
                let cases_fit = cases.iter().all(|case| fits(case) && seen.insert(case.bits));
                !arms.is_empty() && operands[0].is_int() && cases_fit
            }
        };
        require!(well_formed, "the arms or operands of {label} do not suit its kind");

        self.enclosing.insert(*label, construct);
        self.bind(kind.params())?;
        arms.iter().try_for_each(|arm| self.region(arm))?;
        self.hide(kind.params());
        self.enclosing.remove(label);
        self.bind(results)
    }

    fn exit(&self, exit: &Exit) -> Check {
        let enclosing = |label| {
            let construct = self.enclosing.get(&label);
            construct.ok_or_else(|| format!("{label} does not enclose an exit to it"))
        };
        let expected = match exit.target {
            Target::Break(label) => self.types(&enclosing(label)?.results),
            Target::Continue(label) => {
                let kind = &enclosing(label)?.kind;
                require!(kind.is_loop(), "{label} is continued but is not a loop");
                self.types(kind.params())
            }
            Target::Return => self.func.results.clone(),
            Target::Goto(mark) => {
                require!(self.marks.contains(&mark), "{mark} is never placed");
                Vec::new()
            }
            Target::Unreachable => Vec::new(),
        };
        let passed = self.use_all(&exit.args)?;
        require!(passed == expected, "{:?} takes {expected:?}, not {passed:?}", exit.target);
        Ok(())
    }

    fn types(&self, values: &[Value]) -> Vec<Type> {
        values.iter().map(|&value| self.func.ty(value)).collect()
    }

    fn use_all(&self, values: &[Value]) -> Result<Vec<Type>, String> {
        for &value in values {
            let is_leaf = self.func.as_leaf(value).is_some();
            let visible = is_leaf || self.visible[value.as_u32() as usize];
            require!(visible, "{value} ({:?}) is used out of scope", self.func.values[value].def);
        }
        Ok(self.types(values))
    }

    fn bind(&mut self, values: &[Value]) -> Check {
        for &value in values {
            let data = &self.func.values[value];
            require!(matches!(data.def, Def::Bound), "{value} is bound but has a definition");
            require!(data.ty.lanes() == 1, "{value} is bound but is no scalar or pointer");
            self.define(value)?;
        }
        Ok(())
    }

    fn define(&mut self, value: Value) -> Check {
        require!(!self.defined.contains(value), "{value} is defined twice");
        self.defined.insert(value);
        self.visible[value.as_u32() as usize] = true;
        Ok(())
    }

    fn hide(&mut self, values: &[Value]) {
        for value in values {
            self.visible[value.as_u32() as usize] = false;
        }
    }
}

fn is_well_typed(op: Op, ty: Type, args: &[Type]) -> bool {
    use Op::*;

    let all_are = |count: usize, wanted: Type| args == vec![wanted; count];
    let compares = |accepts: fn(Type) -> bool| {
        ty == Type::BOOL && matches!(args, [left, right] if left == right && accepts(*left))
    };
    let converts = |from: fn(Type) -> bool, to: fn(Type) -> bool| {
        to(ty) && matches!(args, [operand] if from(*operand) && *operand != ty)
    };
    let int_or_bool = |ty: Type| ty.is_int() || ty == Type::BOOL;
    let number = |ty: Type| ty.is_int() || ty.is_float();
    let numbers = |ty: Type| ty.is_int() || ty.is_float() || ty.is_vector();
    let storable = |ty: Type| ty != Type::Void && ty != Type::BOOL;

    match op {
        Add | Sub | Mul | UDiv | SDiv | URem | SRem | UMin | UMax | SMin | SMax | Shl | LShr
        | AShr => ty.is_int() && all_are(2, ty),
        UMulHi | SMulHi => ty.is_int() && ty != Type::I64 && all_are(2, ty),
        And | Or | Xor => int_or_bool(ty) && all_are(2, ty),
        Popcount | FindMsb | FindLsb => ty == Type::I32 && all_are(1, ty),
        FAdd | FSub | FMul | FDiv | FMin | FMax => ty.is_float() && all_are(2, ty),
        Mad | Fma => ty.is_float() && all_are(3, ty),
        FNeg | FAbs | Floor | Ceil | FTrunc | RoundEven | Sqrt | InverseSqrt => {
            ty.is_float() && all_are(1, ty)
        }
        Sin | Cos | Exp2 | Log2 => ty.is_float() && ty != Type::F64 && all_are(1, ty),
        Eq | Ne => compares(int_or_bool),
        ULt | ULe | SLt | SLe => compares(Type::is_int),
        FEq | FNe | FLt | FLe => compares(Type::is_float),
        Trunc => converts(Type::is_int, Type::is_int) && args[0].bits() > ty.bits(),
        ZExt | SExt => converts(int_or_bool, Type::is_int) && args[0].bits() < ty.bits(),
        FConvert => converts(Type::is_float, Type::is_float),
        FToU | FToS => converts(Type::is_float, Type::is_int),
        UToF | SToF => converts(Type::is_int, Type::is_float),
        Bitcast => converts(numbers, numbers) && args[0].size_bytes() == ty.size_bytes(),
        PtrToInt => converts(Type::is_ptr, |ty| ty == Type::I64),
        IntToPtr => converts(|ty| ty == Type::I64, Type::is_ptr),
        PtrCast => converts(Type::is_ptr, Type::is_ptr),
        Select => ty.lanes() == 1 && args == [Type::BOOL, ty, ty],
        Extract(lane) => {
            matches!(args, &[Type::Vector(scalar, lanes)] if lane < lanes && ty == scalar.into())
        }
        Compose => {
            matches!(ty, Type::Vector(_, 2..=4)) && all_are(ty.lanes() as usize, ty.scalar().into())
        }
        PtrAdd => ty.is_ptr() && args == [ty, Type::I64],
        Load(access) => {
            storable(ty) && access.align_bytes.is_power_of_two() && matches!(args, [Type::Ptr(_)])
        }
        Store(access) => {
            let operands_fit = matches!(args, [Type::Ptr(_), stored] if storable(*stored));
            ty == Type::Void && access.align_bytes.is_power_of_two() && operands_fit
        }
        Atomic(atomic) => is_well_typed_atomic(atomic.op, ty, args),
        Barrier(_) | SubgroupBarrier(_) | Fence(..) => ty == Type::Void && args == [Type::I32],
        Subgroup(subgroup) => is_well_typed_subgroup(subgroup, ty, args),
        PointsInto(_) => ty == Type::BOOL && args == [Type::Ptr(Space::Generic)],
        Pixels => ty == Type::Ptr(Space::Global) && args == [Type::I32],
        Image(_) => ty == Type::I32 && args == [Type::I32],
        System(_) => ty == Type::Ptr(Space::Global) && args.is_empty(),
        Query(_) => ty == Type::I64 && args == [Type::I32],
        Argument { .. } => ty.is_ptr() && args.is_empty(),
        Input(_) => numbers(ty) && args.is_empty(),
        AtMost(_) => ty.is_int() && all_are(1, ty),
        Opaque => number(ty) && all_are(1, ty),
        Element(_) => ty.is_ptr() && matches!(args, [Type::I32 | Type::I64 | Type::WORD_PAIR]),
    }
}

fn is_well_typed_atomic(op: AtomicOp, ty: Type, args: &[Type]) -> bool {
    let [Type::Ptr(_), operands @ ..] = args else { return false };
    match op {
        AtomicOp::Store => ty == Type::Void && matches!(operands, [Type::I32 | Type::I64]),
        AtomicOp::FAdd => matches!(ty, Type::F32 | Type::F64) && operands == [ty],
        _ if !matches!(ty, Type::I32 | Type::I64) => false,
        AtomicOp::Load => operands.is_empty(),
        AtomicOp::CompareExchange => operands == [ty, ty],
        _ => operands == [ty],
    }
}

fn is_well_typed_subgroup(op: Subgroup, ty: Type, args: &[Type]) -> bool {
    let number = |ty: Type| ty.is_int() || ty.is_float();
    match op {
        Subgroup::Elect => ty == Type::BOOL && args.is_empty(),
        Subgroup::All | Subgroup::Any => ty == Type::BOOL && args == [Type::BOOL],
        Subgroup::AllEqual => ty == Type::BOOL && matches!(args, [value] if number(*value)),
        Subgroup::Ballot => ty == Type::Vector(Scalar::I32, 4) && args == [Type::BOOL],
        Subgroup::First => number(ty) && args == [ty],
        Subgroup::Shuffle => number(ty) && args == [ty, Type::I32],
        Subgroup::Reduce(how) | Subgroup::InclusiveScan(how) | Subgroup::ExclusiveScan(how) => {
            use Combine::*;
            number(ty) && args == [ty] && ty.is_float() == matches!(how, FAdd | FMul | FMin | FMax)
        }
    }
}
