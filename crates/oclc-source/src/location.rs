//! Places in the source.

/// One byte of a file or of a macro expansion. Only a [`SourceMap`](crate::SourceMap) can say which.
///
/// Locations have no order: an included file lies after the whole of the file that includes it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Loc(u32);

impl Loc {
    /// No place at all.
    pub const NONE: Loc = Loc(0);

    pub const fn from_raw(raw: u32) -> Loc {
        Loc(raw)
    }

    pub const fn raw(self) -> u32 {
        self.0
    }

    pub const fn is_none(self) -> bool {
        self.0 == 0
    }

    /// The place `bytes` further on in the same file or expansion.
    #[inline]
    pub const fn advanced(self, bytes: u32) -> Loc {
        Loc(self.0 + bytes)
    }
}

/// The text from `start` up to, and not including, `end`.
///
/// The two ends may lie in different macro expansions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: Loc,
    pub end: Loc,
}

impl Span {
    /// No place at all.
    pub const NONE: Span = Span::at(Loc::NONE);

    pub const fn new(start: Loc, end: Loc) -> Span {
        Span { start, end }
    }

    /// An empty span, which shows as one caret.
    pub const fn at(loc: Loc) -> Span {
        Span { start: loc, end: loc }
    }

    /// From the start of this span to the end of `last`.
    pub const fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }
}

impl From<Loc> for Span {
    fn from(loc: Loc) -> Span {
        Span::at(loc)
    }
}
