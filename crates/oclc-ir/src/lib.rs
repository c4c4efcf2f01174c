//! The intermediate representation: structured, scalar SSA with untyped pointers.
//!
//! - **Structured.** A function is a tree of [`Region`]s. Control leaves a region only through its
//!   [`Exit`], which may break out of any enclosing [`Construct`], as in WebAssembly.
//! - **Lexically scoped.** A value is visible from its definition to the end of its region. It
//!   leaves a construct only as a result, and crosses a loop's back edge only as a parameter.
//! - **Scalar.** Arithmetic works on scalars, because GPUs do. An OpenCL vector is one value per
//!   lane. [`Type::Vector`] exists only to move several lanes in one memory access.
//! - **Untyped pointers.** A pointer is a byte address, and each access carries its own type and
//!   alignment.
//!
//! [`Builder`] makes functions, [`verify`] checks the rules that the types document, and a
//! [`Module`] prints with `Display` and parses back with `FromStr`.

#![forbid(unsafe_code)]

mod builder;
mod function;
mod module;
mod op;
mod region;
mod text;
mod types;
mod verify;

use cranelift_entity::entity_impl;

pub use builder::Builder;
pub use function::*;
pub use module::*;
pub use op::*;
pub use region::*;
pub use text::ParseError;
pub use types::*;
pub use verify::{VerifyError, verify, verify_function};

/// A short list of values.
pub type Values = smallvec::SmallVec<[Value; 4]>;

/// Declares a `u32` newtype that indexes a table.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident, $prefix:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);
        entity_impl!($name, $prefix);
    };
}

handle!(
    /// A constant, a parameter, a result or an instruction of one function.
    Value, "%"
);
handle!(
    /// A piece of private memory that lives as long as one call of its function.
    Slot, "$"
);
handle!(
    /// The name of a [`Construct`], unique in its function.
    Label, "^"
);
handle!(
    /// The destination of a `goto`, unique in its function.
    Mark, "mark"
);
handle!(
    /// A function of a module.
    FuncId, "func"
);
handle!(
    /// An object of a module, in local, constant or global memory.
    Global, "global"
);

/// A place in the source. Only the front end can interpret it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Location(pub u32);

impl Location {
    /// For code without a source line of its own. When inlined it takes the call's location.
    pub const NONE: Location = Location(0);
}
