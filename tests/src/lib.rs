//! The harness of oclc's file-driven tests. The test programs are in `suites/`, and
//! `docs/testing.md` describes the files that they read.

pub mod case;
pub mod compile_cases;
mod devices;
pub mod exceptions;
pub mod fault_cases;
mod file_check;
mod launch;
pub mod module;
pub mod run_cases;
pub mod setup;
pub mod trial;
mod validate;
