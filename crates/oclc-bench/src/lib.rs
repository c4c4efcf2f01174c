//! Benchmarks of oclc. The two programs are in `examples/`.
//!
//! A [`workload`] is described once, in the [`catalog`], and [`measure`] times it on any
//! [`backend`].

pub mod backend;
pub mod catalog;
pub mod measure;
pub mod report;
pub mod workload;
