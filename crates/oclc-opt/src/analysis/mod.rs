//! Facts about code that several passes use.

mod alias;
mod alignment;
mod depth;
mod evaluate;
mod loops;
mod range;

pub use alias::{Effects, Place, split_constant};
pub use alignment::Alignments;
pub use depth::Depth;
pub use evaluate::evaluate;
pub use loops::{CountedLoop, Guard, single_back_edge};
pub use range::Range;
