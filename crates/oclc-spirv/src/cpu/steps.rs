//! Finds the values that are `first + step * lane`, with one `first` for the whole sub-group.
//!
//! Each rule is exact in wrapping arithmetic, and the operation gives its `first` when it is applied
//! to the `first` of each operand.

use cranelift_entity::SecondaryMap;
use oclc_ir::*;
use oclc_opt::analysis::single_back_edge;
use spirv::BuiltIn;

use super::LANES;
use crate::inputs::{Input as Source, Inputs};

#[derive(Clone, Copy, Default)]
struct Linear {
    step: u32,
    /// Of `first`.
    low_zeros: u32,
}

pub struct Steps(SecondaryMap<Value, Option<Linear>>);

impl Steps {
    pub fn of(func: &Function, inputs: &Inputs) -> Steps {
        let mut this = Steps(SecondaryMap::new());
        for value in func.values.keys().filter(|&value| func.as_leaf(value).is_some()) {
            let low_zeros = func.as_constant(value).map_or(0, u64::trailing_zeros);
            this.0[value] = Some(Linear { step: 0, low_zeros });
        }
        func.body.for_each_stmt(&mut |stmt| match stmt {
            Stmt::Inst(value) => this.0[*value] = this.of_inst(func, *value, inputs),
            Stmt::Construct(construct) => this.add_counters(func, construct),
            _ => {}
        });
        this
    }

    /// A pointer's step counts elements.
    pub fn step(&self, value: Value) -> Option<u32> {
        self.0[value].map(|linear| linear.step)
    }

    /// A counter keeps the step that it starts with if all lanes add the same. What the loop itself
    /// computes counts as unknown, since the walk has not seen it yet.
    fn add_counters(&mut self, func: &Function, construct: &Construct) {
        let params = construct.kind.params().iter().zip(construct.kind.operands());
        for ((&param, &initial), increment) in params.zip(increments(func, construct)) {
            let increment = increment.and_then(|it| self.0[it]).filter(|it| it.step == 0);
            self.0[param] = self.0[initial].zip(increment).map(|(initial, increment)| Linear {
                low_zeros: initial.low_zeros.min(increment.low_zeros),
                ..initial
            });
        }
    }

    fn of_inst(&self, func: &Function, value: Value, inputs: &Inputs) -> Option<Linear> {
        use Op::*;

        let Inst { op, args } = func.inst(value);
        if let Op::Input(id) = *op {
            let is_lane =
                matches!(inputs.get(id), Source::Subgroup(BuiltIn::SubgroupLocalInvocationId));
            return Some(if is_lane {
                Linear { step: 1, low_zeros: 32 }
            } else {
                Linear::default()
            });
        }
        let is_private = func.ty(value) == Type::Ptr(Space::Private);
        if op.has_effect() || is_private || args.iter().any(|&arg| self.0[arg].is_none()) {
            return None;
        }
        let (a, b) = (self.0[*args.first()?]?, self.0[*args.last()?]?);
        let is_word = func.ty(args[0]) == Type::I32;
        let right = func.as_constant(*args.last()?).map(|bits| bits as u32);
        // The lane is then just the low bits.
        let has_lane_bits = a.step == 1 && a.low_zeros >= LANES.ilog2();
        let common_zeros = a.low_zeros.min(b.low_zeros);
        let (step, low_zeros) = match (op, right) {
            (AtMost(_) | Element(_), _) => (a.step, a.low_zeros),
            (Add, _) => (a.step.wrapping_add(b.step), common_zeros),
            (Sub, _) => (a.step.wrapping_sub(b.step), common_zeros),
            (Mul, Some(factor)) => {
                (a.step.wrapping_mul(factor), (a.low_zeros + b.low_zeros).min(32))
            }
            (Shl, Some(count @ 0..32)) => (a.step << count, (a.low_zeros + count).min(32)),
            _ if args.iter().all(|&arg| self.step(arg) == Some(0)) => (0, 0),
            _ if !has_lane_bits => return None,
            (And, Some(mask)) if mask % LANES == LANES - 1 => (1, a.low_zeros),
            (And, Some(mask)) if mask % LANES == 0 => (0, a.low_zeros),
            (LShr | AShr, Some(count)) if count >= LANES.ilog2() => (0, 0),
            (UDiv, Some(divisor @ 1..)) if divisor % LANES == 0 => (0, 0),
            (URem, Some(divisor @ 1..)) if divisor % LANES == 0 => (1, common_zeros),
            _ => return None,
        };
        (is_word || step == 0).then_some(Linear { step, low_zeros })
    }
}

/// What each iteration adds to each parameter of a loop, for those to which it only adds.
pub fn increments(func: &Function, construct: &Construct) -> Vec<Option<Value>> {
    let params = construct.kind.params();
    let next = if params.is_empty() { None } else { single_back_edge(construct) };
    let increment = |(&param, &next): (&Value, &Value)| match func.def(next)? {
        (Op::Add, &[a, increment] | &[increment, a]) if a == param => Some(increment),
        _ => None,
    };
    params.iter().zip(next.unwrap_or(&[])).map(increment).collect()
}
