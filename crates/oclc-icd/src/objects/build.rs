//! What has been made of a program for one device.
//!
//! A build runs only the front end. Each kernel gets its code when it is first launched.

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use oclc_runtime as runtime;
use oclc_runtime::compiler::{self, Flag, Log, Options, Source, Unit};
use opencl_sys::*;

use super::platform::with_stack;
use super::{Binary, BinaryKind};

#[derive(Clone)]
pub struct Build {
    pub status: cl_build_status,
    pub options: String,
    pub log: String,
    pub product: Option<Arc<Product>>,
}

pub struct Product {
    content: Content,
    encoded: OnceLock<Vec<u8>>,
}

enum Content {
    /// An object, a library, or any binary that has been loaded but not built.
    Binary(Binary),
    Executable(Executable),
}

#[derive(Clone)]
pub struct Executable {
    compiled: Arc<compiler::Program>,
    pub program: runtime::Program,
    /// It was compiled with `-cl-kernel-arg-info`.
    pub has_argument_info: bool,
}

/// A product with its warnings, or else errors.
type Outcome = Result<(Content, String), String>;

/// The name that diagnostics give the application's source.
const SOURCE_NAME: &str = "<source>";

impl Build {
    /// The state of a new program.
    pub const NONE: Build =
        Build { status: CL_BUILD_NONE, options: String::new(), log: String::new(), product: None };

    pub fn loaded(binary: Binary) -> Build {
        Build { product: Product::new(Content::Binary(binary)), ..Build::NONE }
    }

    pub fn failure(error: impl Display) -> Build {
        Build { status: CL_BUILD_ERROR, log: error_line(error), ..Build::NONE }
    }

    pub fn from_source(device: &runtime::Device, source: &[u8], options: &Options) -> Build {
        Build::run(|| {
            let source = Source::new(SOURCE_NAME, source);
            let compiled = compiler::compile(source, options, device.target());
            executable(device, compiled, options.has(Flag::KernelArgInfo))
        })
    }

    pub fn object(device: &runtime::Device, source: &[u8], options: &Options) -> Build {
        Build::run(|| {
            let source = Source::new(SOURCE_NAME, source);
            let compiled = compiler::compile_unit(source, options, device.target());
            let (unit, warnings) = compiled.map_err(text)?;
            let object = Binary { kind: BinaryKind::Object, units: vec![unit] };
            Ok((Content::Binary(object), text(warnings)))
        })
    }

    pub fn library(device: &runtime::Device, units: Vec<Unit>) -> Build {
        Build::run(|| {
            compiler::check_library(&units, device.target()).map_err(text)?;
            Ok((Content::Binary(Binary { kind: BinaryKind::Library, units }), String::new()))
        })
    }

    pub fn linked(device: &runtime::Device, units: &[Unit]) -> Build {
        let has_argument_info = units.iter().any(|unit| unit.options.has(Flag::KernelArgInfo));
        Build::run(|| executable(device, compiler::link(units, device.target()), has_argument_info))
    }

    fn run(step: impl FnOnce() -> Outcome) -> Build {
        match catch_unwind(AssertUnwindSafe(|| with_stack(step))) {
            Ok(Ok((content, log))) => Build {
                status: CL_BUILD_SUCCESS,
                log,
                product: Product::new(content),
                ..Build::NONE
            },
            Ok(Err(log)) => Build { status: CL_BUILD_ERROR, log, ..Build::NONE },
            // The log is where a user would look for the reason.
            Err(_) => Build::failure("internal compiler error; set OCLC_LOG=1 to see where"),
        }
    }

    fn content(&self) -> Option<&Content> {
        self.product.as_ref().map(|product| &product.content)
    }

    pub fn kind(&self) -> Option<BinaryKind> {
        self.content().map(|content| match content {
            Content::Binary(binary) => binary.kind,
            Content::Executable(_) => BinaryKind::Executable,
        })
    }

    pub fn units(&self) -> Vec<Unit> {
        self.content().map(|content| content.binary().units).unwrap_or_default()
    }

    /// The bytes of the binary; none without a product.
    pub fn encoded(&self) -> &[u8] {
        let Some(Product { content, encoded }) = self.product.as_deref() else { return &[] };
        encoded.get_or_init(|| content.binary().encode())
    }

    pub fn executable(&self) -> Option<&Executable> {
        match self.content()? {
            Content::Executable(executable) => Some(executable),
            Content::Binary(_) => None,
        }
    }

    /// The size of the program-scope variables.
    pub fn variables_bytes(&self) -> u64 {
        self.executable().map_or(0, |executable| executable.compiled.variables_bytes().into())
    }
}

impl Product {
    fn new(content: Content) -> Option<Arc<Product>> {
        Some(Arc::new(Product { content, encoded: OnceLock::new() }))
    }
}

impl Content {
    fn binary(&self) -> Binary {
        match self {
            Content::Binary(binary) => binary.clone(),
            Content::Executable(executable) => {
                Binary { kind: BinaryKind::Executable, units: executable.compiled.units() }
            }
        }
    }
}

fn executable(
    device: &runtime::Device,
    compiled: Result<compiler::Program, Log>,
    has_argument_info: bool,
) -> Outcome {
    let compiled = Arc::new(compiled.map_err(text)?);
    let program = runtime::Program::from_compiled(device, compiled.clone(), None);
    let program = program.map_err(|error| match error {
        runtime::Error::Build(diagnostics) => diagnostics + "\n",
        other => error_line(other),
    })?;
    let warnings = text(compiled.warnings().clone());
    Ok((Content::Executable(Executable { compiled, program, has_argument_info }), warnings))
}

fn text(log: Log) -> String {
    log.render(compiler::Color::Plain)
}

fn error_line(error: impl Display) -> String {
    format!("error: {error}\n")
}
