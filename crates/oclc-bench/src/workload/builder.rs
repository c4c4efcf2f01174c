//! Describes a workload in a few lines.

use std::ops::Deref;

use anyhow::Result;
use bytemuck::Pod;
use fastrand::Rng;

use super::{
    Argument, Checks, Cost, Launch, Memory, MemoryId, Range, Results, Step, ToArgument, Tolerance,
    Workload,
};

/// What memory holds before a kernel writes it, so that a missing store shows.
const UNWRITTEN: u8 = 0xcd;
/// No scale makes a size smaller than this, so that a stencil still has an interior.
const LEAST_SIZE: usize = 16;
/// How many elements of an output are compared with the host's reference.
const SPOT_CHECKS: usize = 2048;

pub struct Builder {
    scale: f64,
    rng: Rng,
    workload: Workload,
}

/// Memory on the device, with the host's copy of its first contents for the reference.
pub struct Input<T> {
    pub id: MemoryId,
    values: Vec<T>,
}

impl<T> Deref for Input<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.values
    }
}

impl<T> ToArgument for Input<T> {
    fn to_argument(&self) -> Argument {
        self.id.to_argument()
    }
}

impl Builder {
    /// `scale` multiplies the amount of work.
    pub fn new(source: &str, scale: f64) -> Builder {
        let workload = Workload {
            source: source.to_owned(),
            memory: Vec::new(),
            steps: Vec::new(),
            repeats: 1,
            cost: Cost::default(),
            checks: Checks::default(),
        };
        Builder { scale, rng: Rng::with_seed(1), workload }
    }

    pub fn finish(self) -> Workload {
        self.workload
    }

    /// Scales a size to which the work is proportional.
    pub fn size(&self, size: usize) -> usize {
        self.sizes([size])[0]
    }

    /// Scales sizes to whose product the work is proportional.
    pub fn sizes<const N: usize>(&self, sizes: [usize; N]) -> [usize; N] {
        let factor = self.scale.powf(1.0 / N as f64);
        sizes.map(|size| ((size as f64 * factor).ceil() as usize).max(LEAST_SIZE))
    }

    pub fn buffer<T: Pod>(&mut self, values: &[T]) -> MemoryId {
        self.add_memory(bytemuck::cast_slice(values).to_vec())
    }

    pub fn input<T: Pod>(&mut self, values: Vec<T>) -> Input<T> {
        Input { id: self.buffer(&values), values }
    }

    /// An input that is the same in every run.
    pub fn random<T: Pod>(&mut self, length: usize, value: impl Fn(&mut Rng) -> T) -> Input<T> {
        let values = (0..length).map(|_| value(&mut self.rng)).collect();
        self.input(values)
    }

    /// Random numbers between -1 and 1.
    pub fn floats(&mut self, length: usize) -> Input<f32> {
        self.random(length, |rng| 2.0 * rng.f32() - 1.0)
    }

    pub fn bytes(&mut self, length: usize) -> Input<u8> {
        let mut values = vec![0; length];
        self.rng.fill(&mut values);
        self.input(values)
    }

    pub fn output<T>(&mut self, length: usize) -> MemoryId {
        self.add_memory(vec![UNWRITTEN; length * size_of::<T>()])
    }

    pub fn input_image(&mut self, size: [usize; 2]) -> Input<u8> {
        let input = self.bytes(4 * size[0] * size[1]);
        self.workload.memory[input.id.0].image_size = Some(size);
        input
    }

    pub fn output_image(&mut self, size: [usize; 2]) -> MemoryId {
        let id = self.output::<[u8; 4]>(size[0] * size[1]);
        self.workload.memory[id.0].image_size = Some(size);
        id
    }

    fn add_memory(&mut self, contents: Vec<u8>) -> MemoryId {
        self.workload.memory.push(Memory { contents, image_size: None });
        MemoryId(self.workload.memory.len() - 1)
    }

    pub fn launch(&mut self, kernel: &'static str, range: Range, arguments: Vec<Argument>) {
        self.step(Step::Launch(Launch { kernel, range, arguments }));
    }

    pub fn step(&mut self, step: Step) {
        self.workload.steps.push(step);
    }

    /// See [`Workload::repeats`].
    pub fn repeats(&mut self, repeats: u32) {
        self.workload.repeats = repeats;
    }

    /// See [`Cost`].
    pub fn cost(&mut self, bytes: usize, operations: usize) {
        self.workload.cost = Cost { bytes, operations };
    }

    /// Compares all of `output` between back ends, and its first element, its last and some others
    /// with `reference`, which takes an index.
    pub fn expect<T: Pod + Into<f64>>(
        &mut self,
        output: MemoryId,
        tolerance: Tolerance,
        reference: impl Fn(usize) -> T,
    ) {
        let length = self.workload.memory[output.0].contents.len() / size_of::<T>();
        let indices: Vec<usize> = if length <= SPOT_CHECKS {
            (0..length).collect()
        } else {
            (2..SPOT_CHECKS).map(|_| self.rng.usize(..length)).chain([0, length - 1]).collect()
        };
        let expected: Vec<f64> = indices.iter().map(|&i| reference(i).into()).collect();
        self.compare::<T>(output, tolerance);
        self.check(move |results| {
            let got = results.get::<T>(output)?;
            tolerance.check(indices.iter().zip(&expected).map(|(&i, &x)| (i, got[i].into(), x)))
        });
    }

    /// Reads `output` back, and compares it between back ends.
    pub fn compare<T: Pod + Into<f64>>(&mut self, output: MemoryId, tolerance: Tolerance) {
        self.workload.checks.add_output::<T>(output, tolerance);
    }

    /// Adds a check on the host of outputs that were given to [`Builder::compare`].
    pub fn check(&mut self, check: impl Fn(&Results) -> Result<()> + Send + 'static) {
        self.workload.checks.add_reference(check);
    }
}
