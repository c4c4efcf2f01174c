//! The plain data that the compiler and the runtime share.
//!
//! A [`Target`] and [`LaunchFacts`] go into the compiler. A [`Reflection`] comes out, embedded in
//! the SPIR-V module, and tells a host how to launch each kernel.

#![forbid(unsafe_code)]

mod assumptions;
mod check;
mod embed;
mod image;
mod printf;
mod reflection;
mod resume;
mod schedule;
mod signature;
mod target;

pub use check::*;
pub use embed::ReflectionError;
pub use image::*;
pub use printf::*;
pub use reflection::*;
pub use resume::*;
pub use schedule::*;
pub use signature::*;
pub use target::*;
