//! Programs: sets of kernels, from OpenCL C or from a `.spv` module.

use std::sync::Arc;

use oclc_interface::{Addressing, Signature};
use parking_lot::Mutex;

use crate::check::Checking;
use crate::module::Module;
use crate::variant::Variants;
use crate::{Device, Error, Kernel, RawBuffer, Result};

/// The kernels of one source file or module, for one device.
#[derive(Clone)]
pub struct Program(pub(crate) Arc<ProgramInner>);

pub(crate) struct ProgramInner {
    pub device: Device,
    pub origin: Origin,
    /// What launches use unless their buffers need addresses.
    pub addressing: Addressing,
    pub signatures: Vec<Signature>,
    /// One for each signature.
    pub variants: Vec<Mutex<Variants>>,
    /// The program-scope variables, from when a kernel first needs them.
    pub variables: Mutex<Option<RawBuffer>>,
    pub checking: Checking,
    /// From when a module is first needed. `None` if modules cannot be cached.
    #[cfg(feature = "compiler")]
    pub fingerprint: std::sync::OnceLock<Option<crate::variant::module_cache::Fingerprint>>,
}

pub(crate) enum Origin {
    /// One module serves every kernel and launch.
    Module(Module),
    /// Each kernel is generated for the facts of its launch.
    #[cfg(feature = "compiler")]
    Source(Arc<oclc_compiler::Program>),
}

impl Program {
    /// Loads the bytes of a `.spv` file that oclc wrote.
    pub fn from_spirv(device: &Device, bytes: &[u8]) -> Result<Program> {
        let module = Module::load(bytes, device)?;
        let reflection = &module.reflection;
        let signatures = reflection.kernels.iter().map(|k| k.signature.clone()).collect();
        Ok(Program::new(device, reflection.addressing, signatures, Origin::Module(module)))
    }

    /// Compiles OpenCL C with the default options.
    #[cfg(feature = "compiler")]
    pub fn from_source(device: &Device, source: &str) -> Result<Program> {
        let source = oclc_compiler::Source::new("<source>", source);
        let compiled = oclc_compiler::compile(source, &Default::default(), device.target())?;
        Program::from_compiled(device, compiled, None)
    }

    /// Takes a program that [`compiler`](crate::compiler) has checked for [`Device::target`], with
    /// any options. Without `addressing`, it follows `OCLC_ADDRESSING` or uses descriptors.
    #[cfg(feature = "compiler")]
    pub fn from_compiled(
        device: &Device,
        compiled: impl Into<Arc<oclc_compiler::Program>>,
        addressing: Option<Addressing>,
    ) -> Result<Program> {
        let addressing = addressing.map_or_else(addressing_from_environment, Ok)?;
        let needed = oclc_interface::Feature::BufferAddress;
        if addressing == Addressing::Addresses && !device.target().has(needed) {
            return Err(Error::MissingFeature(needed));
        }
        let compiled = compiled.into();
        crate::profile::note_front_end(compiled.front_end_time());
        compiled.foresee_errors(device.target())?;
        let signatures = compiled.kernels().cloned().collect();
        let program = Program::new(device, addressing, signatures, Origin::Source(compiled));
        program.specialize(crate::Specialize::from_environment()?);
        program.check(crate::check::level_from_environment()?);
        Ok(program)
    }

    /// Overrides `OCLC_SPECIALIZE` for the launches to come.
    #[cfg(feature = "compiler")]
    pub fn specialize(&self, policy: crate::Specialize) {
        for variants in &self.0.variants {
            variants.lock().tiers = crate::tier::Tiers::new(policy);
        }
    }

    fn new(
        device: &Device,
        addressing: Addressing,
        signatures: Vec<Signature>,
        origin: Origin,
    ) -> Program {
        let variants = signatures.iter().map(|_| Mutex::default()).collect();
        let (device, variables) = (device.clone(), Mutex::default());
        Program(Arc::new(ProgramInner {
            device,
            origin,
            addressing,
            signatures,
            variants,
            variables,
            checking: Checking::default(),
            #[cfg(feature = "compiler")]
            fingerprint: Default::default(),
        }))
    }

    pub fn device(&self) -> &Device {
        &self.0.device
    }

    /// The declarations of the kernels.
    pub fn signatures(&self) -> &[Signature] {
        &self.0.signatures
    }

    /// The size of the program-scope variables.
    pub fn variable_bytes(&self) -> u32 {
        match &self.0.origin {
            Origin::Module(module) => {
                module.reflection.variables.as_ref().map_or(0, |v| v.size_bytes)
            }
            #[cfg(feature = "compiler")]
            Origin::Source(compiled) => oclc_spirv::program_variables(compiled.ir()).size_bytes,
        }
    }

    pub fn kernel(&self, name: &str) -> Result<Kernel> {
        let names = || self.signatures().iter().map(|signature| signature.name.as_str());
        match names().position(|candidate| candidate == name) {
            Some(index) => Ok(Kernel::new(self.clone(), index)),
            None if self.signatures().is_empty() => {
                Err(Error::NoSuchKernel { name: name.into(), available: "no kernels".into() })
            }
            None => {
                let available = names().collect::<Vec<_>>().join(", ");
                Err(Error::NoSuchKernel { name: name.into(), available })
            }
        }
    }

    /// The words of the SPIR-V modules that launches have given to the driver.
    pub fn modules(&self) -> Vec<Arc<[u32]>> {
        self.0.variants.iter().flat_map(|variants| variants.lock().modules()).collect()
    }
}

impl std::fmt::Debug for Program {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("Program")?;
        f.debug_list().entries(self.signatures().iter().map(|s| &s.name)).finish()
    }
}

#[cfg(feature = "compiler")]
fn addressing_from_environment() -> Result<Addressing> {
    const NAME: &str = "OCLC_ADDRESSING";
    let value = std::env::var_os(NAME).unwrap_or_default().to_string_lossy().into_owned();
    if value.is_empty() {
        return Ok(Addressing::default());
    }
    let expected = "`descriptors` or `addresses`";
    value.parse().map_err(|_| Error::Environment { name: NAME, value, expected })
}
