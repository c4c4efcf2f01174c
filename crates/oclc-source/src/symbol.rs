//! Interned names.

use std::ops::Index;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// A string in an [`Interner`]. Symbols are numbered densely from zero, so they can index a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(u32);

impl Symbol {
    /// The empty string, in every interner.
    pub const EMPTY: Symbol = Symbol(0);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Gives equal strings the same [`Symbol`]. `interner[symbol]` is the text.
#[derive(Debug)]
pub struct Interner {
    strings: IndexSet<Box<str>, FxBuildHasher>,
}

impl Default for Interner {
    fn default() -> Self {
        let mut strings = IndexSet::with_capacity_and_hasher(128, FxBuildHasher);
        strings.insert(Box::default());
        Interner { strings }
    }
}

impl Interner {
    #[inline]
    pub fn intern(&mut self, text: &str) -> Symbol {
        self.get(text).unwrap_or_else(|| Symbol(self.strings.insert_full(text.into()).0 as u32))
    }

    /// The symbol for `text`, if it has been interned.
    #[inline]
    pub fn get(&self, text: &str) -> Option<Symbol> {
        self.strings.get_index_of(text).map(|index| Symbol(index as u32))
    }

    #[inline]
    pub fn resolve(&self, symbol: Symbol) -> &str {
        &self.strings[symbol.index()]
    }
}

impl Index<Symbol> for Interner {
    type Output = str;

    #[inline]
    fn index(&self, symbol: Symbol) -> &str {
        self.resolve(symbol)
    }
}
