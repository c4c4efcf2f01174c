//! A workload as plain data, which every back end can run.

use anyhow::Result;
use bytemuck::Pod;

/// What a buffer holds before a kernel writes it, so that a missing store shows.
const UNWRITTEN: u8 = 0xcd;

/// A program, its buffers, the launches of one iteration, and a check of that iteration's results.
pub struct Workload {
    pub source: String,
    /// What each buffer holds at first.
    pub buffers: Vec<Vec<u8>>,
    pub launches: Vec<Launch>,
    pub check: Check,
}

pub type Check = Box<dyn Fn(&Results) -> Result<()>>;

pub struct Launch {
    pub kernel: &'static str,
    pub arguments: Vec<Argument>,
    pub global_size: Vec<usize>,
    pub local_size: Option<Vec<usize>>,
}

#[derive(Clone)]
pub enum Argument {
    Value(Vec<u8>),
    Buffer(BufferId),
    Local { size_bytes: usize },
}

/// An index into [`Workload::buffers`].
#[derive(Clone, Copy)]
pub struct BufferId(pub usize);

/// Reads buffers back from a device.
pub struct Results<'a>(pub &'a dyn Fn(BufferId) -> Result<Vec<u8>>);

impl Results<'_> {
    pub fn read<T: Pod>(&self, buffer: BufferId) -> Result<Vec<T>> {
        Ok(bytemuck::pod_collect_to_vec(&self.0(buffer)?))
    }
}

/// Collects the buffers and launches of a workload.
#[derive(Default)]
pub struct Builder {
    buffers: Vec<Vec<u8>>,
    launches: Vec<Launch>,
}

impl Builder {
    pub fn input<T: Pod>(&mut self, data: &[T]) -> BufferId {
        self.buffers.push(bytemuck::cast_slice(data).to_vec());
        BufferId(self.buffers.len() - 1)
    }

    pub fn output<T>(&mut self, length: usize) -> BufferId {
        self.input(&vec![UNWRITTEN; length * size_of::<T>()])
    }

    pub fn launch<const N: usize>(
        &mut self,
        kernel: &'static str,
        global_size: [usize; N],
        local_size: Option<[usize; N]>,
        arguments: &[Argument],
    ) {
        self.launches.push(Launch {
            kernel,
            arguments: arguments.to_vec(),
            global_size: global_size.to_vec(),
            local_size: local_size.map(Vec::from),
        });
    }

    pub fn finish(
        self,
        source: &str,
        check: impl Fn(&Results) -> Result<()> + 'static,
    ) -> Workload {
        let Builder { buffers, launches } = self;
        Workload { source: source.to_owned(), buffers, launches, check: Box::new(check) }
    }
}

pub fn value(value: impl Pod) -> Argument {
    Argument::Value(bytemuck::bytes_of(&value).to_vec())
}

pub fn local<T>(length: usize) -> Argument {
    Argument::Local { size_bytes: length * size_of::<T>() }
}
