//! Tests of the platform as an application sees it, through the system's ICD loader.

#[macro_use]
mod support;

mod devices;
mod endurance;
mod events;
mod images;
mod kernels;
mod memory;
mod process;
mod programs;
