//! The ceilings of a device, and the overheads of an implementation.

use crate::args;
use crate::workload::{Builder, Step, Tolerance, groups, items};

/// The launches in one iteration, where the cost of one is wanted.
const LAUNCHES: u32 = 100;
const TINY: usize = 64;
const TRANSFER_BYTES: usize = 64 << 20;

pub fn memory(w: &mut Builder) {
    let size = w.size(256 << 20).next_multiple_of(16 * 256);
    let (from, to) = (w.bytes(size), w.output::<u8>(size));
    w.launch("copy", groups([size / 16], [256]), args![from, to]);
    w.cost(2 * size, 0);
    w.expect(to, Tolerance::EXACT, |i| from[i]);
}

pub fn arithmetic(w: &mut Builder) {
    let (chains, steps, factor) = (64, 256, 0.999f32);
    let n = w.size(1 << 20).next_multiple_of(256);
    let (starts, sums) = (w.floats(n), w.output::<f32>(n));
    w.launch("multiply_add", groups([n], [256]), args![starts, sums, factor]);
    w.cost(0, 2 * n * chains * steps);
    w.expect(sums, Tolerance::within(0.5), |i| {
        let (start, factor) = (f64::from(starts[i]), f64::from(factor));
        let (limit, decay) = (start / (1.0 - factor), factor.powi(steps as i32));
        (0..chains).map(|chain| limit + (start + chain as f64 - limit) * decay).sum::<f64>() as f32
    });
}

/// Each launch reads what the one before it wrote.
pub fn dependent_launch(w: &mut Builder) {
    let counts = w.buffer(&[0; TINY]);
    for _ in 0..LAUNCHES {
        w.launch("increment", items([TINY]), args![counts]);
    }
    w.repeats(LAUNCHES);
    w.expect(counts, Tolerance::EXACT, |_| LAUNCHES);
}

/// Each launch has a buffer of its own.
pub fn independent_launch(w: &mut Builder) {
    for _ in 0..LAUNCHES {
        increment_new_buffer(w);
    }
    w.repeats(LAUNCHES);
}

pub fn launch_and_wait(w: &mut Builder) {
    increment_new_buffer(w);
    w.step(Step::Wait);
}

fn increment_new_buffer(w: &mut Builder) {
    let counts = w.buffer(&[0; TINY]);
    w.launch("increment", items([TINY]), args![counts]);
    w.expect(counts, Tolerance::EXACT, |_| 1);
}

pub fn write(w: &mut Builder) {
    let size = w.size(TRANSFER_BYTES);
    let bytes: Vec<u8> = (0..size).map(|i| (i % 251) as u8).collect();
    let buffer = w.output::<u8>(size);
    w.expect(buffer, Tolerance::EXACT, |i| bytes[i]);
    w.step(Step::Write(buffer, bytes));
    w.cost(size, 0);
}

pub fn read(w: &mut Builder) {
    let bytes = w.bytes(w.size(TRANSFER_BYTES));
    w.step(Step::Read(bytes.id));
    w.cost(bytes.len(), 0);
    w.expect(bytes.id, Tolerance::EXACT, |i| bytes[i]);
}
