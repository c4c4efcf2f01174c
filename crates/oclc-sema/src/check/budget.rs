//! Holds a program to the [`limits`]. Once it passes one, every later step gives up at once.

use oclc_source::Span;

use super::Checker;
use crate::types::Type;
use crate::{limits, with_stack};

/// What a unit has used, besides the nodes of the tree.
#[derive(Default)]
pub struct Budget {
    nesting: usize,
    nodes: usize,
    constant_bytes: usize,
}

impl Checker<'_> {
    /// Whether an amount is within its limit and the checking goes on.
    #[inline]
    pub(super) fn is_within(
        &mut self,
        amount: usize,
        limit: usize,
        span: Span,
        problem: &str,
    ) -> bool {
        if amount > limit {
            self.context.diagnostics.stop_at_limit(span, problem, limit);
        }
        !self.context.diagnostics.is_full()
    }

    /// Runs one level of a recursion that follows the source.
    #[inline]
    pub(super) fn nested<T>(&mut self, span: Span, step: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let nesting = self.budget.nesting + 1;
        if !self.is_within(nesting, limits::NESTING, span, "nesting is too deep")
            || !self.spend_nodes(0, span)
        {
            return None;
        }
        self.budget.nesting += 1;
        let result = with_stack(|| step(self));
        self.budget.nesting -= 1;
        Some(result)
    }

    /// Whether there is room for things that take as much memory as so many nodes.
    #[inline]
    pub(super) fn spend_nodes(&mut self, count: usize, span: Span) -> bool {
        self.budget.nodes = self.budget.nodes.saturating_add(count);
        let total = self.budget.nodes.saturating_add(self.program.exprs.len());
        self.is_within(total, limits::NODES, span, "the program has too many values")
    }

    /// Whether there is room for the initial value of a static variable of this type.
    pub(super) fn spend_constant(&mut self, ty: Type, span: Span) -> bool {
        self.budget.constant_bytes += self.program.types.size_bytes(ty) as usize;
        let problem = "the program's initial values have too many bytes";
        self.is_within(self.budget.constant_bytes, limits::CONSTANT_BYTES, span, problem)
    }

    pub(super) fn is_shallow(&mut self, ty: Type, span: Span) -> bool {
        let depth = self.program.types.depth(ty);
        self.is_within(depth, limits::TYPE_DEPTH, span, "the type is nested too deeply")
    }
}
