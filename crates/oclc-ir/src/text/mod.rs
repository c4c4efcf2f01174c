//! The text form of the IR.
//!
//! ```text
//! global &table constant size 4 align 4 bytes "01000000"
//!
//! func @sum(%0: global, %1: i64) -> (f32) {
//!   %2: f32 = loop ^0(%3: i64, %4: f32) = (0:i64, 0.0:f32) {
//!     %5: bool = ult(%3, %1)
//!     if ^1(%5) {
//!       break ^1()
//!     } else {
//!       break ^0(%4)
//!     }
//!     %6: global = ptradd(%0, %3)
//!     %7: f32 = load[4](%6)
//!     %8: f32 = fadd(%4, %7)
//!     %9: i64 = add(%3, 4:i64)
//!     continue ^0(%9, %8)
//!   }
//!   return(%2)
//! }
//! ```
//!
//! A pointer type is the name of its address space. Square brackets hold an operation's
//! attributes, such as a load's alignment. `;` starts a comment. Source locations are left out.

mod parse;
mod print;

pub use parse::ParseError;
