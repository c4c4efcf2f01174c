//! How many low bits of each integer are zero.

use cranelift_entity::SecondaryMap;
use oclc_ir::*;

use super::{Range, single_back_edge};

pub struct Alignments(SecondaryMap<Value, u8>);

impl Alignments {
    pub fn of(func: &Function) -> Alignments {
        let mut this = Alignments(SecondaryMap::new());
        func.body.for_each_stmt(&mut |stmt| match stmt {
            Stmt::Inst(value) if func.ty(*value).is_int() => {
                let Inst { op, args } = func.inst(*value);
                let range =
                    Range::of_inst(func, *op, func.ty(*value), args, |a| this.range(func, a));
                this.0[*value] = range.low_zeros;
            }
            Stmt::Construct(construct) => this.add_counters(func, construct),
            _ => {}
        });
        this
    }

    pub fn low_zeros(&self, func: &Function, value: Value) -> u32 {
        self.range(func, value).low_zeros.into()
    }

    fn range(&self, func: &Function, value: Value) -> Range {
        let ty = func.ty(value);
        let variable = || Range { low_zeros: self.0[value], ..Range::full(ty) };
        func.as_constant(value).map_or_else(variable, |bits| Range::constant(ty, bits))
    }

    /// A parameter that grows by a step is as aligned as its first value and that step. A step
    /// that the loop computes counts as odd, since the walk has not seen it yet.
    fn add_counters(&mut self, func: &Function, construct: &Construct) {
        let (params, initial) = (construct.kind.params(), construct.kind.operands());
        let next = if params.is_empty() { None } else { single_back_edge(construct) };
        for ((&param, &first), &next) in params.iter().zip(initial).zip(next.unwrap_or(&[])) {
            let step = match func.def(next) {
                Some((Op::Add, &[a, step] | &[step, a])) if a == param => step,
                _ => continue,
            };
            self.0[param] = self.low_zeros(func, first).min(self.low_zeros(func, step)) as u8;
        }
    }
}
