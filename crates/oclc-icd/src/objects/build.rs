//! What has been made of a program for one device.
//!
//! A build runs only the front end. Each kernel gets its code when it is first launched.

use std::sync::Arc;

use oclc_runtime as runtime;
use oclc_runtime::compiler::{self, Log, Options, Source, Unit};
use opencl_sys::*;

use super::platform::with_stack;
use super::{Binary, BinaryKind};

#[derive(Clone)]
pub struct Build {
    pub status: cl_build_status,
    pub options: String,
    pub log: String,
    pub product: Option<Product>,
}

#[derive(Clone)]
pub enum Product {
    /// An object, a library, or any binary that has been loaded but not built.
    Binary(Arc<Binary>),
    Executable(Arc<compiler::Program>, runtime::Program),
}

/// A product with its warnings, or else errors.
type Outcome = Result<(Product, String), String>;

/// The name that diagnostics give the application's source.
const SOURCE_NAME: &str = "<source>";

impl Build {
    /// The state of a new program.
    pub fn none(binary: Option<Binary>) -> Build {
        let product = binary.map(|binary| Product::Binary(binary.into()));
        Build { status: CL_BUILD_NONE, options: String::new(), log: String::new(), product }
    }

    pub fn failure(log: String) -> Build {
        Build { status: CL_BUILD_ERROR, log, ..Build::none(None) }
    }

    pub fn from_source(device: &runtime::Device, source: &[u8], options: &Options) -> Build {
        Build::run(|| {
            let source = Source::new(SOURCE_NAME, source);
            executable(device, compiler::compile(source, options, device.target()))
        })
    }

    pub fn object(device: &runtime::Device, source: &[u8], options: &Options) -> Build {
        Build::run(|| {
            let source = Source::new(SOURCE_NAME, source);
            let compiled = compiler::compile_unit(source, options, device.target());
            let (unit, warnings) = compiled.map_err(text)?;
            let object = Binary { kind: BinaryKind::Object, units: vec![unit] };
            Ok((Product::Binary(object.into()), text(warnings)))
        })
    }

    pub fn library(device: &runtime::Device, units: Vec<Unit>) -> Build {
        Build::run(|| {
            compiler::check_library(&units, device.target()).map_err(text)?;
            Ok((Product::Binary(Binary { kind: BinaryKind::Library, units }.into()), String::new()))
        })
    }

    pub fn linked(device: &runtime::Device, units: &[Unit]) -> Build {
        Build::run(|| executable(device, compiler::link(units, device.target())))
    }

    fn run(step: impl FnOnce() -> Outcome) -> Build {
        // The log is the only place where a user would look for the reason.
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| with_stack(step)));
        let crash = "error: internal compiler error; set OCLC_LOG=1 to see where\n";
        match outcome.unwrap_or_else(|_| Err(crash.into())) {
            Ok((product, log)) => {
                Build { status: CL_BUILD_SUCCESS, log, product: Some(product), ..Build::none(None) }
            }
            Err(log) => Build::failure(log),
        }
    }

    pub fn kind(&self) -> Option<BinaryKind> {
        self.product.as_ref().map(|product| match product {
            Product::Binary(binary) => binary.kind,
            Product::Executable(..) => BinaryKind::Executable,
        })
    }

    pub fn binary(&self) -> Option<Binary> {
        self.product.as_ref().map(|product| match product {
            Product::Binary(binary) => Binary::clone(binary),
            Product::Executable(compiled, _) => {
                Binary { kind: BinaryKind::Executable, units: compiled.units() }
            }
        })
    }

    pub fn executable(&self) -> Option<&runtime::Program> {
        match &self.product {
            Some(Product::Executable(_, program)) => Some(program),
            _ => None,
        }
    }

    /// The size of the program-scope variables.
    pub fn variables_bytes(&self) -> u64 {
        match &self.product {
            Some(Product::Executable(compiled, _)) => compiled.variables_bytes().into(),
            _ => 0,
        }
    }
}

fn executable(device: &runtime::Device, compiled: Result<compiler::Program, Log>) -> Outcome {
    let compiled = Arc::new(compiled.map_err(text)?);
    let program = runtime::Program::from_compiled(device, compiled.clone(), None);
    let program = program.map_err(|error| format!("error: {error}\n"))?;
    let warnings = text(compiled.warnings().clone());
    Ok((Product::Executable(compiled, program), warnings))
}

fn text(log: Log) -> String {
    log.render(compiler::Color::Plain)
}
