//! Analyses and passes over the IR. They know neither C nor Vulkan.
//!
//! [`optimize`] lists the passes in order. Each is also public, for the back end and for tests.

#![forbid(unsafe_code)]

pub mod analysis;
mod dead_code;
pub mod edit;
mod forward_loads;
mod gotos;
mod hoist;
mod inline;
mod merge;
mod narrow;
mod pipeline;
mod promote;
mod registers;
mod shallow;
mod simplify;
mod specialize;
mod spills;
mod unroll;

pub use dead_code::remove_dead_code;
pub use forward_loads::forward_loads;
pub use gotos::remove_gotos;
pub use hoist::hoist_invariants;
pub use inline::{Inliner, append_body, inlined};
pub use merge::{Items, append_merged};
pub use narrow::narrow_integers;
pub use pipeline::{Level, Runner, optimize};
pub use promote::promote_slots;
pub use registers::keep_in_registers;
pub use shallow::make_shallow;
pub use simplify::simplify;
pub use specialize::specialize_calls;
pub use unroll::{unroll_fully, unroll_partly};

/// Whether a pass did something that earlier passes could profit from.
pub type Changed = bool;

/// The objects of a module.
pub type Globals = cranelift_entity::PrimaryMap<oclc_ir::Global, oclc_ir::GlobalData>;
