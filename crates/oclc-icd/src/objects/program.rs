//! Programs.

use std::sync::Arc;

use oclc_runtime::{self as runtime, Error};
use opencl_sys::*;
use parking_lot::{Mutex, MutexGuard};

use super::build::Executable;
use super::{BinaryKind, Build, Context};
use crate::boundary::{Object, Shared};
use crate::error::{Result, ensure};

pub struct Program {
    pub context: Shared<Context>,
    /// The devices of the context that the program is for, in the application's order.
    pub devices: Vec<usize>,
    pub source: Option<Vec<u8>>,
    /// The program comes from `clLinkProgram`.
    pub is_linked: bool,
    /// One for each device of the context.
    builds: Mutex<Vec<Build>>,
    /// Each kernel object holds a clone.
    kernels: Arc<()>,
}

/// Keeps a program from being built again.
#[derive(Clone)]
pub struct Attachment {
    _count: Arc<()>,
}

impl Program {
    /// `builds` has the first state for some devices of the context.
    pub fn new(context: &Object<Context>, builds: Vec<(usize, Build)>) -> Program {
        let devices = builds.iter().map(|(device, _)| *device).collect();
        let mut all = vec![Build::NONE; context.devices.len()];
        for (device, build) in builds {
            all[device] = build;
        }
        Program {
            context: context.share(),
            devices,
            source: None,
            is_linked: false,
            builds: Mutex::new(all),
            kernels: Arc::new(()),
        }
    }

    pub fn with_source(context: &Object<Context>, source: Vec<u8>) -> Program {
        let builds = (0..context.devices.len()).map(|device| (device, Build::NONE));
        Program { source: Some(source), ..Program::new(context, builds.collect()) }
    }

    pub fn linked(context: &Object<Context>, builds: Vec<(usize, Build)>) -> Program {
        Program { is_linked: true, ..Program::new(context, builds) }
    }

    /// The state for each device of the context.
    pub fn builds(&self) -> MutexGuard<'_, Vec<Build>> {
        self.builds.lock()
    }

    /// Replaces the builds for some devices with what `step` makes of them, and says whether all
    /// succeeded.
    pub fn rebuild(
        &self,
        devices: &[usize],
        options: &str,
        step: impl Fn(&runtime::Device, &Build) -> Build,
    ) -> Result<bool> {
        let mut builds = self.builds();
        let is_building = devices.iter().any(|&d| builds[d].status == CL_BUILD_IN_PROGRESS);
        ensure(!is_building && Arc::strong_count(&self.kernels) == 1, CL_INVALID_OPERATION)?;
        let previous = builds.clone();
        for &device in devices {
            builds[device] = Build { status: CL_BUILD_IN_PROGRESS, ..Build::NONE };
        }
        drop(builds);

        let mut succeeded = true;
        for &device in devices {
            let mut build = step(&self.context.opened[device], &previous[device]);
            build.options = options.into();
            if build.status != CL_BUILD_SUCCESS {
                succeeded = false;
                runtime::log(format_args!("a build failed:\n{}", build.log.trim_end()));
                // Without a source, the binary is all that a later attempt has.
                build.product = previous[device].product.clone().filter(|_| self.source.is_none());
            }
            self.builds()[device] = build;
        }
        Ok(succeeded)
    }

    /// The executable for each device of the context. It is an error if there is none.
    pub fn executables(&self) -> Result<(Vec<Option<Executable>>, Attachment)> {
        let mut builds = self.builds();
        // Vendors' drivers let programs leave out `clBuildProgram` for an executable's binary.
        for (build, device) in builds.iter_mut().zip(&self.context.opened) {
            if build.status == CL_BUILD_NONE && build.kind() == Some(BinaryKind::Executable) {
                *build = Build::linked(device, &build.units());
            }
        }
        let executables: Vec<_> = builds.iter().map(|build| build.executable().cloned()).collect();
        ensure(executables.iter().any(Option::is_some), CL_INVALID_PROGRAM_EXECUTABLE)?;
        Ok((executables, Attachment { _count: self.kernels.clone() }))
    }

    pub fn kernel_names(&self) -> Result<Vec<String>> {
        let (executables, _) = self.executables()?;
        let first = executables.iter().flatten().take(1);
        let signatures = first.flat_map(|executable| executable.program.signatures());
        Ok(signatures.map(|signature| signature.name.clone()).collect())
    }

    /// Adds what the back end says about a kernel, long after the build, to the build log.
    pub fn note_failure(&self, device: usize, error: &Error) {
        if let Error::Build(diagnostics) = error {
            let log = &mut self.builds()[device].log;
            if !log.contains(diagnostics) {
                *log += &format!("{diagnostics}\n");
            }
        }
    }
}
