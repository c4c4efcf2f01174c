//! Benchmarks of oclc. The programs are in `examples/`.
//!
//! A [`workload`] is described once, in the [`catalog`], and [`measure`] times it on any
//! [`backend`]. That happens in a [`worker`] process, so that the [`supervisor`] outlives a crash
//! and can print the [`summary`].

pub mod backend;
pub mod catalog;
pub mod cli;
pub mod measure;
pub mod report;
pub mod summary;
pub mod supervisor;
pub mod worker;
pub mod workload;
