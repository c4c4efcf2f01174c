//! Replaces the values of some integer types with 32-bit words: one for each lane of up to 32 bits,
//! and two, the low one first, for each lane of 64.
//!
//! This file has what only moves values: constants, signatures, calls, constructs and exits, selects
//! and vectors. A [`Lowering`] has the arithmetic.

use std::iter::repeat_n;
use std::mem::take;

use cranelift_entity::SecondaryMap;
use oclc_ir::*;
use oclc_opt::Changed;
use smallvec::SmallVec;

pub trait Lowering {
    fn replaces(&self, lane: Scalar) -> bool;

    /// Appends what stands for an instruction that takes or gives a replaced type, and returns its
    /// result. The instruction is untouched, and `args` has what each of its operands has become.
    fn inst(&mut self, b: &mut Builder, value: Value, args: &[Values]) -> Values;

    /// Makes a switch on the `words` of a `ty` into a switch on the `I32` that it returns.
    fn switch(&mut self, b: &mut Builder, ty: Type, words: &[Value], cases: &mut [Case]) -> Value;
}

pub fn replace_with_words(func: &mut Function, lowering: &mut impl Lowering) -> Changed {
    let mut changed = false;
    Builder::rewrite(func, |b, body| {
        let mut walk = Walk { b, lowering, replacements: SecondaryMap::new(), changed: false };
        walk.signature();
        let body = walk.region(body);
        changed = walk.changed;
        body
    });
    changed
}

struct Walk<'a, L> {
    b: &'a mut Builder,
    lowering: &'a mut L,
    /// Empty for a value that stays.
    replacements: SecondaryMap<Value, Values>,
    changed: Changed,
}

impl<L: Lowering> Walk<'_, L> {
    /// The number of words that stand for a type, unless it stays.
    fn word_count(&self, ty: Type) -> Option<usize> {
        let (Type::Scalar(lane) | Type::Vector(lane, _)) = ty else { return None };
        self.lowering.replaces(lane).then(|| (ty.lanes() * lane.bits().div_ceil(32)) as usize)
    }

    fn is_replaced(&self, value: Value) -> bool {
        self.word_count(self.b.ty(value)).is_some()
    }

    fn signature(&mut self) {
        let params = take(&mut self.b.params);
        self.b.params = self.bind(&params);
        let lower = |ty| self.word_count(ty).map_or(repeat_n(ty, 1), |n| repeat_n(Type::I32, n));
        self.b.results = self.b.results.iter().copied().flat_map(lower).collect();
    }

    /// What takes the place of these parameters or results.
    fn bind(&mut self, values: &[Value]) -> Values {
        for &value in values {
            if let Some(count) = self.word_count(self.b.ty(value)) {
                self.replacements[value] =
                    (0..count).map(|_| self.b.new_bound(Type::I32)).collect();
            }
        }
        self.operands(values)
    }

    fn operand(&mut self, value: Value) -> Values {
        let count = self.word_count(self.b.ty(value));
        self.changed |= count.is_some();
        match (count, self.b.as_leaf(value)) {
            (Some(count), Some(Leaf::Constant(bits))) => {
                (0..count).map(|word| self.b.constant(Type::I32, bits >> (32 * word))).collect()
            }
            (Some(count), Some(_)) => repeat_n(self.b.undefined(Type::I32), count).collect(),
            _ if self.replacements[value].is_empty() => Values::from_slice(&[value]),
            _ => self.replacements[value].clone(),
        }
    }

    fn operands(&mut self, values: &[Value]) -> Values {
        values.iter().flat_map(|&value| self.operand(value)).collect()
    }

    fn region(&mut self, region: Region) -> Region {
        self.b.begin_region();
        for mut stmt in region.stmts {
            match &mut stmt {
                Stmt::Inst(value) => {
                    if let Some(replacement) = self.inst(*value) {
                        self.replacements[*value] = replacement;
                        continue;
                    }
                }
                Stmt::Call(call) => {
                    call.args = self.operands(&call.args);
                    call.results = self.bind(&call.results);
                }
                Stmt::Construct(construct) => self.construct(construct),
                Stmt::Mark(_) => panic!("gotos must be removed first"),
            }
            self.b.push(stmt);
        }
        let args = self.operands(&region.exit.args);
        self.b.end_region(region.exit.target, &args)
    }

    fn construct(&mut self, construct: &mut Construct) {
        match &mut construct.kind {
            Kind::Switch { selector, cases } if self.is_replaced(*selector) => {
                let (ty, words) = (self.b.ty(*selector), self.operand(*selector));
                *selector = self.lowering.switch(self.b, ty, &words, cases);
            }
            Kind::If(value) | Kind::Switch { selector: value, .. } => {
                *value = self.operand(*value)[0];
            }
            Kind::Loop { params, initial, .. } => {
                *initial = self.operands(initial);
                *params = self.bind(params);
            }
            Kind::Block => {}
        }
        for arm in &mut construct.arms {
            *arm = self.region(take(arm));
        }
        construct.results = self.bind(&construct.results);
    }

    /// Returns what replaces the instruction, or updates it in place.
    fn inst(&mut self, value: Value) -> Option<Values> {
        let Inst { op, args } = self.b.inst(value).clone();
        if !self.is_replaced(value) && !args.iter().any(|&arg| self.is_replaced(arg)) {
            self.b.inst_mut(value).args = self.operands(&args);
            return None;
        }
        self.changed = true;
        self.b.location = self.b.values[value].location;
        let args: SmallVec<[Values; 3]> = args.iter().map(|&arg| self.operand(arg)).collect();
        Some(match op {
            Op::Compose => args.into_iter().flatten().collect(),
            Op::Extract(lane) => {
                let count = self.word_count(self.b.ty(value))?;
                args[0][usize::from(lane) * count..][..count].into()
            }
            Op::Select => {
                let choices = args[1].iter().zip(&args[2]);
                choices.map(|(&yes, &no)| self.b.select(args[0][0], yes, no)).collect()
            }
            Op::Opaque | Op::Subgroup(Subgroup::First) => {
                args[0].iter().map(|&word| self.b.unary(op, word)).collect()
            }
            Op::Subgroup(Subgroup::Shuffle) => {
                args[0].iter().map(|&word| self.b.binary(op, word, args[1][0])).collect()
            }
            _ => self.lowering.inst(self.b, value, &args),
        })
    }
}
