//! Signatures and bodies of the OpenCL C builtin functions.
//!
//! [`overloads`] gives the signatures of a name, and says how each is implemented. Where that is
//! the library, an [`Instance`] gives plain OpenCL C for one choice of types. Nothing is read until
//! it is asked for. README.md describes the formats of the table and the library.

#![forbid(unsafe_code)]

mod implementation;
mod index;
mod library;
mod name;
mod table;
mod types;

pub use implementation::{Implementation, Special};
pub use index::ItemKind;
pub use library::{Bindings, Conversion, Instance, LibraryName, MathOptions};
pub use name::{Fold, Rounding, Suffixes};
pub use table::{Overload, is_builtin, missing_family, names, overloads};
pub use types::{Base, Pointer, Type};
