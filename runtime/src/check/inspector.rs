//! Gathers the faults of one launch from its dispatches, and delivers the report.
#![cfg_attr(not(feature = "compiler"), expect(dead_code, reason = "only source is checked"))]

use std::sync::Arc;

use oclc_interface::{FaultList, FaultRecord};
use parking_lot::Mutex;
use rustc_hash::FxHashSet;

use super::Voucher;
use crate::grid::Grid;
use crate::launch::Launch;
use crate::vulkan::Shader;
use crate::{Arg, Kernel, Result};

/// The kernels and sites that standard error has heard of. A loop of launches says each once.
pub(super) type Printed = Arc<Mutex<FxHashSet<(usize, u32)>>>;

/// It outlives its launch on the device's worker thread, so it must not keep the device alive.
pub(crate) struct Inspector {
    #[cfg(feature = "compiler")]
    pub(super) compiled: Arc<oclc_compiler::Program>,
    /// Any variant of the kernel has the same tables.
    pub(super) shader: Arc<Shader>,
    pub(super) grid: Grid,
    pub(super) arguments: Vec<Extent>,
    kernel_index: usize,
    voucher: Voucher,
    printed: Printed,
    /// Errors and warnings.
    findings: Mutex<[Findings; 2]>,
}

/// What a report says of an argument, whose memory may be gone by then.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    /// `None` for a null pointer.
    pub size_bytes: Option<u64>,
    pub is_read_only: bool,
    pub image_size: Option<[u64; 3]>,
}

impl Extent {
    fn of(argument: &Arg) -> Extent {
        let image_size = argument.as_image().map(|image| image.description().size);
        Extent {
            size_bytes: argument.size_bytes(),
            is_read_only: argument.is_read_only(),
            image_size,
        }
    }
}

#[derive(Default)]
pub(super) struct Findings {
    pub work_items: u64,
    pub records: Vec<FaultRecord>,
}

impl Inspector {
    /// Gives a launch its inspector, if its kernel has checks.
    pub fn attach(launch: &mut Launch, kernel: &Kernel, arguments: &[Arg], voucher: Voucher) {
        let program = &kernel.program().0;
        if launch.pipeline.shader.layout.checks.is_none() {
            return;
        }
        let inspector = Arc::new(Inspector {
            #[cfg(feature = "compiler")]
            compiled: match &program.origin {
                crate::program::Origin::Source(compiled) => compiled.clone(),
                crate::program::Origin::Module(_) => unreachable!("a module has no tables"),
            },
            shader: launch.pipeline.shader.clone(),
            grid: launch.grid,
            arguments: arguments.iter().map(Extent::of).collect(),
            kernel_index: kernel.index(),
            voucher,
            printed: program.checking.printed.clone(),
            findings: Mutex::default(),
        });
        launch.other_parts.iter_mut().for_each(|part| part.inspector = Some(inspector.clone()));
        launch.inspector = Some(inspector);
    }

    /// Takes what a dispatch left in its fault buffer.
    pub fn collect(&self, buffer: &[u32]) {
        let lists = [FaultList::Errors, FaultList::Warnings];
        for (findings, list) in self.findings.lock().iter_mut().zip(lists) {
            let (work_items, records) = list.read(buffer);
            findings.work_items += u64::from(work_items);
            for record in records {
                if findings.records.len() < FaultList::CAPACITY as usize
                    && findings.records.iter().all(|earlier| earlier.site != record.site)
                {
                    findings.records.push(record);
                }
            }
        }
    }

    /// The launch's outcome, once all its dispatches have been collected. Warnings go to standard
    /// error, and so do the errors of a launch that did not ask for checks.
    #[cfg(feature = "compiler")]
    pub fn conclude(&self) -> Result<()> {
        let [errors, warnings] = &mut *self.findings.lock();
        if self.is_news(warnings) {
            print(&self.report(warnings));
        }
        if errors.records.is_empty() {
            return Ok(());
        }
        let report = self.report(errors);
        if self.voucher == Voucher::Caller && self.is_news(errors) {
            print(&report);
        }
        Err(crate::Error::Fault(report))
    }

    #[cfg(not(feature = "compiler"))]
    pub fn conclude(&self) -> Result<()> {
        unreachable!("only kernels from source are checked")
    }

    fn is_news(&self, findings: &Findings) -> bool {
        let is_new = |it: &&FaultRecord| self.printed.lock().insert((self.kernel_index, it.site));
        findings.records.iter().filter(is_new).count() > 0
    }
}

fn print(report: &str) {
    use std::io::Write;

    // A closed standard error is no reason to fail the host program.
    let _ = writeln!(std::io::stderr(), "{report}");
}
