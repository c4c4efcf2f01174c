//! Chooses among overloaded functions, by the rules that clang takes from C++.
//!
//! Each argument's conversion has a rank. A candidate wins if, against every other viable one, it
//! is worse for no argument and better for some.

use oclc_grammar::ast::Ident;
use oclc_source::{Diagnostic, Span};
use smallvec::SmallVec;

use super::Checker;
use super::conversion::PointerFit;
use crate::tree::ExprId;
use crate::types::{Scalar, Type};

/// How many candidates a diagnostic lists.
const LISTED_CANDIDATES: usize = 8;

/// How far an argument is from a parameter's type, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Exact,
    /// A pointer gains this many qualifiers.
    Qualification(u8),
    ToGeneric,
    Promotion,
    Conversion,
    Splat,
    /// A pointer conversion that C allows and C++ does not.
    FromVoid,
    /// A pointer conversion that gets a warning.
    Dubious,
}

type Ranks = SmallVec<[Rank; 4]>;

/// The outcome of overload resolution, with indices into the candidates.
#[derive(Debug)]
pub enum Resolution {
    Best(usize),
    Ambiguous(Vec<usize>),
    NoMatch,
}

impl Checker<'_> {
    /// Chooses among candidates, each given as its parameter types.
    pub fn resolve_overload(
        &self,
        arguments: &[ExprId],
        candidates: impl IntoIterator<Item = impl AsRef<[Type]>>,
    ) -> Resolution {
        // The viable candidates that nothing has beaten so far.
        let mut best: Vec<(usize, Ranks)> = Vec::new();
        for (index, parameters) in candidates.into_iter().enumerate() {
            let Some(ranks) = self.rank_call(arguments, parameters.as_ref()) else { continue };
            if !best.iter().any(|(_, other)| beats(other, &ranks)) {
                best.retain(|(_, other)| !beats(&ranks, other));
                best.push((index, ranks));
            }
        }
        match best[..] {
            [] => Resolution::NoMatch,
            [(index, _)] => Resolution::Best(index),
            _ => Resolution::Ambiguous(best.iter().map(|(index, _)| *index).collect()),
        }
    }

    /// Reports a resolution that is not [`Resolution::Best`]. Each candidate comes as its spelling,
    /// such as `max(int, int)`, and its place, which is [`Span::NONE`] for a builtin.
    pub fn fail_overload(
        &mut self,
        name: Ident,
        arguments: &[ExprId],
        resolution: &Resolution,
        candidates: &[(String, Span)],
    ) -> ExprId {
        let types: Vec<Type> = arguments.iter().map(|&argument| self.ty(argument)).collect();
        let call = self.spell_call(name, &types);
        let (message, listed): (String, Vec<_>) = match resolution {
            Resolution::Ambiguous(indices) => {
                let tied = indices.iter().map(|&index| &candidates[index]);
                (format!("call to '{call}' is ambiguous"), tied.collect())
            }
            _ => {
                (format!("no matching function for call to '{call}'"), candidates.iter().collect())
            }
        };
        let mut error = Diagnostic::error(name.span, message);
        for (spelling, span) in listed.iter().take(LISTED_CANDIDATES) {
            error = error.with_note_at(*span, format!("candidate: {spelling}"));
        }
        if listed.len() > LISTED_CANDIDATES {
            error = error.with_note(format!("and {} more", listed.len() - LISTED_CANDIDATES));
        }
        self.fail_with(error)
    }

    /// Writes `name(types)`.
    pub fn spell_call(&self, name: Ident, types: &[Type]) -> String {
        let list = self.program.types.spell_list(types, &self.context.names);
        format!("{}({list})", self.name(name.symbol))
    }

    fn rank_call(&self, arguments: &[ExprId], parameters: &[Type]) -> Option<Ranks> {
        if arguments.len() != parameters.len() {
            return None;
        }
        arguments.iter().zip(parameters).map(|(&argument, &to)| self.rank(argument, to)).collect()
    }

    fn rank(&self, argument: ExprId, to: Type) -> Option<Rank> {
        let from = self.ty(argument);
        Some(match (from, to) {
            _ if from == to => Rank::Exact,
            (Type::Scalar(from), Type::Scalar(Scalar::Int)) if from < Scalar::Int => {
                Rank::Promotion
            }
            (Type::FLOAT, Type::Scalar(Scalar::Double)) => Rank::Promotion,
            (Type::Scalar(_), Type::Scalar(_)) | (Type::Pointer(_), Type::BOOL) => Rank::Conversion,
            (_, Type::Sampler) if from.is_integer() => Rank::Conversion,
            (Type::Scalar(_), Type::Vector(..)) => Rank::Splat,
            (_, Type::Pointer(_) | Type::Event) if self.is_null_pointer(argument) => {
                Rank::Conversion
            }
            (Type::Pointer(from), Type::Pointer(to)) => {
                let (from, to) = (self.program.types[from], self.program.types[to]);
                match self.pointer_fit(from, to) {
                    PointerFit::Compatible if to.ty == Type::Void && from.ty != Type::Void => {
                        Rank::Conversion
                    }
                    PointerFit::Compatible if from.ty == Type::Void && to.ty != Type::Void => {
                        Rank::FromVoid
                    }
                    PointerFit::Compatible if from.space() != to.space() => Rank::ToGeneric,
                    PointerFit::Compatible => {
                        let (from, to) = (from.qualifiers, to.qualifiers);
                        let adds_const = to.is_const && !from.is_const;
                        let adds_volatile = to.is_volatile && !from.is_volatile;
                        Rank::Qualification(u8::from(adds_const) + u8::from(adds_volatile))
                    }
                    PointerFit::ChangesSpace => return None,
                    _ => Rank::Dubious,
                }
            }
            _ => return None,
        })
    }
}

fn beats(ranks: &[Rank], other: &[Rank]) -> bool {
    // A dubious conversion outweighs all others, so `atomic_add(uint_pointer, 1)` is no tie.
    let (is_dubious, other_is_dubious) =
        (ranks.contains(&Rank::Dubious), other.contains(&Rank::Dubious));
    if is_dubious != other_is_dubious {
        return other_is_dubious;
    }
    ranks != other && ranks.iter().zip(other).all(|(rank, other)| rank <= other)
}
