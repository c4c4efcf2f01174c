//! Runs several work-items in one invocation, so that they share loads and arithmetic and their
//! neighbouring accesses can be joined. Loop optimisers know this as unroll-and-jam.
//!
//! Requires: no gotos, no return but the last, no private memory, and work-items that never wait
//! for each other except at barriers.
//! Ensures: each work-item's statements keep their order.
//!
//! Where the work-items take the same path, each instruction is repeated for all of them before
//! the next begins, and only as often as its value varies. Elsewhere they take turns.

use oclc_ir::*;
use rustc_hash::FxHashMap;

use crate::edit::Copier;
use variance::{Dimensions, Mode, Variance};

mod variance;

/// The ids of the work-items to merge, for each dimension.
pub type Items = [Values; 3];

/// A smaller `if` gains too little from being tried together.
const MIN_SHARED_SIZE: usize = 8;

/// Appends code that runs `work_item`, whose parameters are three ids, for each combination of
/// `items`. Fails if work-items might part before a barrier.
pub fn append_merged(b: &mut Builder, work_item: &Function, items: &Items) -> Option<()> {
    let counts = items.each_ref().map(|ids| ids.len());
    let merged = (0..3).fold(0, |all, d| all | u8::from(counts[d] > 1) << d);
    let start = |item| {
        let mut copier = Copier::from_function(work_item, Location::NONE);
        let [x, y, z] = coordinates(counts, item);
        copier.bind(&work_item.params, &[items[0][x], items[1][y], items[2][z]]);
        copier
    };
    let mut merger = Merger {
        source: work_item,
        variance: Variance::of(work_item, merged),
        counts,
        copiers: (0..counts.iter().product()).map(start).collect(),
        targets: FxHashMap::default(),
    };
    work_item.body.stmts.iter().try_for_each(|stmt| merger.stmt(b, stmt))
}

fn coordinates([width, height, _]: [usize; 3], item: usize) -> [usize; 3] {
    [item % width, item / width % height, item / width / height]
}

struct Merger<'a> {
    source: &'a Function,
    variance: Variance<'a>,
    counts: [usize; 3],
    /// Each knows what the source's values are for one work-item.
    copiers: Vec<Copier<'a>>,
    /// What each exit target of the source has become, with its receivers in the source.
    targets: FxHashMap<Target, (Target, &'a [Value])>,
}

impl<'a> Merger<'a> {
    /// The first work-item that has the same value as `item` of what varies in these dimensions.
    fn leader(&self, item: usize, dimensions: Dimensions) -> usize {
        let at = coordinates(self.counts, item);
        let [x, y, z] = [0, 1, 2].map(|d| if dimensions & (1 << d) == 0 { 0 } else { at[d] });
        (z * self.counts[1] + y) * self.counts[0] + x
    }

    /// Makes each work-item that is no leader use its leader's copies of the values.
    fn share(&mut self, b: &mut Builder, values: &[Value], dimensions: Dimensions) {
        for item in 0..self.copiers.len() {
            let leader = self.leader(item, dimensions);
            if leader != item {
                let copies = self.copiers[leader].operands(b, values);
                self.copiers[item].bind(values, &copies);
            }
        }
    }

    fn leaders(&self, dimensions: Dimensions) -> Vec<usize> {
        (0..self.copiers.len()).filter(|&item| self.leader(item, dimensions) == item).collect()
    }

    /// The copies of each argument that the copies of its receiver need.
    fn spread(&mut self, b: &mut Builder, args: &[Value], receivers: &[Value]) -> Values {
        let mut copies = Values::new();
        for (&arg, &receiver) in args.iter().zip(receivers) {
            let leaders = self.leaders(self.variance.of_value(receiver));
            copies.extend(leaders.into_iter().map(|item| self.copiers[item].operand(b, arg)));
        }
        copies
    }

    /// Binds new values for the receivers, in the order of [`Self::spread`].
    fn receive(&mut self, b: &mut Builder, receivers: &[Value]) -> Values {
        let mut copies = Values::new();
        for &receiver in receivers {
            let dimensions = self.variance.of_value(receiver);
            for item in self.leaders(dimensions) {
                copies.push(b.new_bound(self.source.ty(receiver)));
                self.copiers[item].bind(&[receiver], &copies[copies.len() - 1..]);
            }
            self.share(b, &[receiver], dimensions);
        }
        copies
    }

    fn stmt(&mut self, b: &mut Builder, stmt: &'a Stmt) -> Option<()> {
        let Stmt::Construct(construct) = stmt else {
            self.apart(b, stmt);
            return Some(());
        };
        let is_barrier = |inner: &Stmt| match inner {
            Stmt::Inst(value) => matches!(self.source.inst(*value).op, Op::Barrier(_)),
            _ => false,
        };
        let size = || construct.arms.iter().map(Region::size).sum::<usize>();
        match self.variance.mode(construct) {
            Mode::Together => self.together(b, construct)?,
            _ if construct.arms.iter().any(|arm| arm.has_stmt(is_barrier)) => return None,
            Mode::UsuallyTogether if size() >= MIN_SHARED_SIZE => {
                self.try_together(b, stmt, construct)?
            }
            _ => self.apart(b, stmt),
        }
        Some(())
    }

    fn apart(&mut self, b: &mut Builder, stmt: &Stmt) {
        let dimensions = self.variance.of_stmt(stmt);
        for item in self.leaders(dimensions) {
            let copy = self.copiers[item].stmt(b, stmt);
            b.push(copy);
        }
        self.share(b, stmt.results(), dimensions);
    }

    fn together(&mut self, b: &mut Builder, construct: &'a Construct) -> Option<()> {
        let (old, label) = (construct.label, b.new_label());
        self.targets.insert(Target::Break(old), (Target::Break(label), &construct.results));
        let mut kind = construct.kind.clone();
        if let Kind::Loop { params, initial, .. } = &mut kind {
            let receivers = construct.kind.params();
            self.targets.insert(Target::Continue(old), (Target::Continue(label), receivers));
            *initial = self.spread(b, initial, receivers);
            *params = self.receive(b, receivers);
        } else {
            for operand in kind.operands_mut() {
                *operand = self.copiers[0].operand(b, *operand);
            }
        }
        let arms = construct.arms.iter().map(|arm| self.region(b, arm)).collect::<Option<_>>()?;
        let results = self.receive(b, &construct.results);
        b.push(Construct { label, kind, arms, results }.into());
        Some(())
    }

    fn region(&mut self, b: &mut Builder, region: &'a Region) -> Option<Region> {
        b.begin_region();
        region.stmts.iter().try_for_each(|stmt| self.stmt(b, stmt))?;
        let Exit { target, args } = &region.exit;
        let (target, receivers) = self.targets.get(target).copied().unwrap_or((*target, &[]));
        let args = self.spread(b, args, receivers);
        Some(b.end_region(target, &args))
    }

    /// Runs an `if` together when all work-items agree on its condition, and otherwise apart.
    fn try_together(
        &mut self,
        b: &mut Builder,
        stmt: &Stmt,
        construct: &'a Construct,
    ) -> Option<()> {
        let condition = construct.kind.operands();
        let copies = self.spread(b, condition, condition);
        let mut agree = b.boolean(true);
        for &copy in &copies[1..] {
            let same = b.binary(Op::Eq, copies[0], copy);
            agree = b.binary(Op::And, agree, same);
        }

        let (label, results) = (b.new_label(), &construct.results);
        b.begin_region();
        self.together(b, construct)?;
        let args = self.spread(b, results, results);
        let together = b.end_region(Target::Break(label), &args);
        b.begin_region();
        self.apart(b, stmt);
        let args = self.spread(b, results, results);
        let arms = vec![together, b.end_region(Target::Break(label), &args)];
        let results = self.receive(b, results);
        b.push(Construct { label, kind: Kind::If(agree), arms, results }.into());
        Some(())
    }
}
