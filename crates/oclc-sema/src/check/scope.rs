//! What names mean, block by block.

use oclc_grammar::ast::{Ident, StmtId};
use oclc_source::{Diagnostic, Span, Symbol};
use rustc_hash::FxHashMap;

use super::Checker;
use crate::limits;
use crate::tree::VariableId;
use crate::types::{Qualified, RecordId, Scalar};

/// What an ordinary identifier stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Variable(VariableId),
    /// One or more functions, which the checker lists by name.
    Function,
    Typedef(Qualified),
    /// The bits of a value and its type.
    Enumerator(u64, Scalar),
}

/// What the name after `struct`, `union` or `enum` stands for.
#[derive(Clone, Copy, Debug)]
pub enum Tag {
    Record(RecordId),
    Enum(Scalar),
}

#[derive(Clone, Copy, Debug)]
pub struct Binding<T> {
    pub meaning: T,
    pub span: Span,
    depth: usize,
}

/// One name space. Each block logs what it hides, so a lookup is one probe at any depth.
#[derive(Debug)]
pub struct Table<T> {
    visible: FxHashMap<Symbol, Binding<T>>,
    hidden: Vec<(Symbol, Option<Binding<T>>)>,
    /// The length of `hidden` at the start of each open block.
    starts: Vec<usize>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Table { visible: FxHashMap::default(), hidden: Vec::new(), starts: Vec::new() }
    }
}

impl<T: Copy> Table<T> {
    pub fn find(&self, name: Symbol) -> Option<Binding<T>> {
        self.visible.get(&name).copied()
    }

    /// Looks only in the innermost block.
    pub fn find_here(&self, name: Symbol) -> Option<Binding<T>> {
        self.find(name).filter(|binding| binding.depth == self.depth())
    }

    pub fn bind(&mut self, name: Symbol, meaning: T, span: Span) {
        let previous = self.visible.insert(name, Binding { meaning, span, depth: self.depth() });
        if self.depth() > 0 {
            self.hidden.push((name, previous));
        }
    }

    pub fn names(&self) -> impl Iterator<Item = (Symbol, T)> {
        self.visible.iter().map(|(&name, binding)| (name, binding.meaning))
    }

    /// Zero at program scope.
    pub fn depth(&self) -> usize {
        self.starts.len()
    }

    fn enter(&mut self) {
        self.starts.push(self.hidden.len());
    }

    fn leave(&mut self) {
        let start = self.starts.pop().expect("a block must be open");
        for (name, previous) in self.hidden.drain(start..).rev() {
            match previous {
                Some(binding) => self.visible.insert(name, binding),
                None => self.visible.remove(&name),
            };
        }
    }
}

#[derive(Debug, Default)]
pub struct Scopes {
    pub ordinary: Table<Meaning>,
    pub tags: Table<Tag>,
    /// The `__label__` that declares each name. Other labels belong to the whole function.
    pub labels: Table<StmtId>,
}

impl Checker<'_> {
    /// Runs `check` in a new block scope.
    pub(super) fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.ordinary.enter();
        self.scopes.tags.enter();
        self.scopes.labels.enter();
        let result = check(self);
        self.scopes.ordinary.leave();
        self.scopes.tags.leave();
        self.scopes.labels.leave();
        result
    }

    /// Gives a name a meaning, which is an error if it has another in this block.
    pub(super) fn declare(&mut self, name: Ident, meaning: Meaning) {
        let bytes = self.name(name.symbol).len();
        self.is_within(bytes, limits::NAME_BYTES, name.span, "the name has too many bytes");
        if let Some(previous) = self.scopes.ordinary.find_here(name.symbol) {
            let is_repeat = match (previous.meaning, meaning) {
                (Meaning::Enumerator(..), _) => false,
                (Meaning::Typedef(a), Meaning::Typedef(b)) => {
                    a == b || a.ty.is_error() || b.ty.is_error()
                }
                (a, b) => a == b,
            };
            if is_repeat {
                return;
            }
            self.redefinition(name, previous.span);
        }
        self.scopes.ordinary.bind(name.symbol, meaning, name.span);
    }

    pub(super) fn redefinition(&mut self, name: Ident, previous: Span) {
        let message = format!("redefinition of '{}'", self.name(name.symbol));
        let error = Diagnostic::error(name.span, message);
        self.report(error.with_note_at(previous, "the previous definition is here"));
    }

    pub(super) fn conflicting_types(&mut self, name: Ident, previous: Span) {
        let message = format!("conflicting types for '{}'", self.name(name.symbol));
        let error = Diagnostic::error(name.span, message);
        self.report(error.with_note_at(previous, "the previous declaration is here"));
    }
}
