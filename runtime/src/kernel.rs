//! Kernels, and the checks of a launch.

use std::sync::Arc;

use oclc_interface::{Addressing, CheckLevel, CheckRequest, Feature, KernelLayout, Signature};

use crate::boxed_launch::BoxedLaunch;
use crate::check::{Inspector, Voucher, fit_to_shadow};
use crate::grid::Grid;
use crate::program::Origin;
use crate::variant::ShaderKey;
use crate::{Arg, Device, Error, NdRange, Program, Result};

/// A kernel of a [`Program`]. It holds no arguments, so threads can launch it at once.
#[derive(Clone)]
pub struct Kernel {
    program: Program,
    index: usize,
    /// Set only in the copy that prepares a checked launch.
    check_level: Option<CheckLevel>,
}

/// The argument block, the program data, the two system buffers and the fault report may each take
/// a descriptor.
const RESERVED_DESCRIPTORS: usize = 5;
/// So may the buffer of faults and the shadow.
const CHECK_DESCRIPTORS: usize = 2;

impl Kernel {
    pub(crate) fn new(program: Program, index: usize) -> Kernel {
        Kernel { program, index, check_level: None }
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn signature(&self) -> &Signature {
        &self.program.signatures()[self.index]
    }

    /// The kernel's interface and memory needs when nothing is known about the launch.
    pub fn layout(&self) -> Result<KernelLayout> {
        let key = ShaderKey::general(self.preferred_addressing());
        Ok(self.program.0.variants[self.index].lock().store.shader(self, &key)?.layout.clone())
    }

    /// The work-group size that the kernel would see in a launch over `range`.
    pub fn local_size(&self, range: NdRange) -> Result<[u32; 3]> {
        Ok(self.grid(range)?.enqueued_size)
    }

    /// Checks one argument as a launch would.
    pub fn check_argument(&self, index: usize, argument: &Arg) -> Result<()> {
        let parameters = &self.signature().parameters;
        let parameter = parameters.get(index).ok_or_else(|| self.count_error(index + 1))?;
        argument.check(parameter).map_err(|problem| Error::Argument {
            kernel: self.name().into(),
            index,
            declaration: format!("{} {}", parameter.type_name, parameter.name),
            problem,
        })?;
        match argument.as_buffer() {
            Some(buffer) if !Arc::ptr_eq(buffer.memory.gpu(), self.device().gpu()) => {
                Err(Error::WrongDevice)
            }
            _ => Ok(()),
        }
    }

    /// Gives the kernel back as long as its program lives, without keeping that alive.
    #[cfg(feature = "compiler")]
    pub(crate) fn downgrade(&self) -> impl FnOnce() -> Option<Kernel> + Send + use<> {
        let (program, index) = (Arc::downgrade(&self.program.0), self.index);
        move || Some(Kernel::new(Program(program.upgrade()?), index))
    }

    /// The program and the kernel as the front end made them.
    #[cfg(feature = "compiler")]
    pub(crate) fn ir(&self) -> (&oclc_ir::Module, &oclc_ir::Kernel) {
        let Origin::Source(compiled) = &self.program.0.origin else {
            unreachable!("only kernels from source are compiled again")
        };
        (compiled.ir(), &compiled.ir().kernels[self.index])
    }

    #[cfg(feature = "compiler")]
    pub(crate) fn is_checked(&self) -> bool {
        self.check_level.is_some()
    }

    pub(crate) fn index(&self) -> usize {
        self.index
    }

    pub(crate) fn name(&self) -> &str {
        &self.signature().name
    }

    pub(crate) fn device(&self) -> &Device {
        self.program.device()
    }

    fn count_error(&self, given: usize) -> Error {
        let expected = self.signature().parameters.len();
        Error::ArgumentCount { kernel: self.name().into(), expected, given }
    }

    /// Checks a launch, and compiles what it needs. An empty range has nothing to launch.
    pub(crate) fn prepare(
        &self,
        range: NdRange,
        arguments: &[Arg],
        voucher: Voucher,
    ) -> Result<Option<BoxedLaunch>> {
        let Some(level) = self.program.check_level(voucher)? else {
            return self.make_launch(range, arguments);
        };
        let checked = Kernel { check_level: Some(level), ..self.clone() };
        let mut launch = checked.make_launch(range, arguments)?;
        launch.iter_mut().for_each(|launch| Inspector::attach(launch, self, arguments, voucher));
        Ok(launch)
    }

    /// The checks that the launch in hand needs.
    pub(crate) fn checks(&self, arguments: &[Arg]) -> Option<CheckRequest> {
        let level = self.check_level?;
        let read_only = (0..).zip(arguments).filter(|(_, argument)| argument.is_read_only());
        Some(CheckRequest { level, read_only: read_only.map(|(index, _)| index).collect() })
    }

    /// What a variant may be compiled to know of an argument of the launch in hand.
    #[cfg(feature = "compiler")]
    pub(crate) fn fact(&self, index: u32, argument: &Arg) -> Option<u64> {
        let parameter = &self.signature().parameters[index as usize];
        if self.check_level.is_some() && parameter.kind.is_pointer() {
            return Some(argument.size_bytes().unwrap_or(0));
        }
        crate::is_integer(parameter).then(|| argument.fact())?
    }

    fn make_launch(&self, range: NdRange, arguments: &[Arg]) -> Result<Option<BoxedLaunch>> {
        let signature = self.signature();
        if arguments.len() != signature.parameters.len() {
            return Err(self.count_error(arguments.len()));
        }
        for (index, argument) in arguments.iter().enumerate() {
            self.check_argument(index, argument)?;
        }

        let mut variants = self.program.0.variants[self.index].lock();
        let mut grid = match variants.last_range {
            Some((last, grid)) if last == range => grid,
            _ => variants.last_range.insert((range, self.grid(range)?)).1,
        };
        if self.check_level == Some(CheckLevel::Races) {
            fit_to_shadow(&mut grid, &mut variants.store, self, arguments)?;
        }
        let mut parts = grid.parts().map(|part| variants.launch(self, part, arguments));
        let Some(mut launch) = parts.next().transpose()? else { return Ok(None) };
        launch.other_parts = parts.map(|part| Ok(part?.clone())).collect::<Result<_>>()?;
        Ok(Some(launch))
    }

    fn grid(&self, range: NdRange) -> Result<Grid> {
        let grid = Grid::new(range, self.required_local_size(), self.device().info())?;
        if !self.signature().allows_non_uniform_groups {
            grid.check_uniform()?;
        }
        Ok(grid)
    }

    fn required_local_size(&self) -> Option<[u32; 3]> {
        self.signature().required_local_size.or(match &self.program.0.origin {
            Origin::Module(module) => module.reflection.kernels[self.index].facts.local_size,
            #[cfg(feature = "compiler")]
            Origin::Source(_) => None,
        })
    }

    pub(crate) fn can_switch_to_addresses(&self) -> bool {
        !matches!(self.program.0.origin, Origin::Module(_))
            && self.device().target().has(Feature::BufferAddress)
    }

    pub(crate) fn preferred_addressing(&self) -> Addressing {
        let buffers = self.signature().parameters.iter().filter(|p| p.kind.is_buffer()).count();
        let limit = self.device().info().limits.max_descriptors as usize;
        let reserved = RESERVED_DESCRIPTORS + self.check_level.map_or(0, |_| CHECK_DESCRIPTORS);
        if buffers + reserved > limit && self.can_switch_to_addresses() {
            return Addressing::Addresses;
        }
        self.program.0.addressing
    }
}

impl std::fmt::Debug for Kernel {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("Kernel").field(&self.name()).finish()
    }
}
