//! Sorting networks.

use crate::args;
use crate::workload::{Builder, MemoryId, Tolerance, groups, items};

/// The powers of two from `first` to `last`.
fn powers(first: usize, last: usize) -> impl DoubleEndedIterator<Item = usize> {
    (first.ilog2()..=last.ilog2()).map(|exponent| 1 << exponent)
}

/// Random keys, and the buffer that must hold them in order.
fn keys(w: &mut Builder, n: usize) -> (MemoryId, MemoryId) {
    let (keys, sorted) = (w.random(n, |rng| rng.u32(..)), w.output::<u32>(n));
    let mut expected = keys.to_vec();
    expected.sort_unstable();
    w.expect(sorted, Tolerance::EXACT, |i| expected[i]);
    (keys.id, sorted)
}

/// The steps of the network for `n` keys.
fn steps(n: usize) -> usize {
    (1..=n.ilog2() as usize).sum()
}

pub fn bitonic(w: &mut Builder) {
    let n = w.size(1 << 21).next_power_of_two();
    let (keys, sorted) = keys(w, n);
    w.launch("copy_keys", items([n]), args![keys, sorted]);
    for size in powers(2, n) {
        for stride in powers(1, size / 2).rev() {
            w.launch("bitonic_step", items([n]), args![sorted, size, stride]);
        }
    }
    w.cost(8 * n * (steps(n) + 1), n * steps(n));
}

pub fn bitonic_local(w: &mut Builder) {
    const BLOCK: usize = 512;
    let n = w.size(1 << 22).next_power_of_two().max(2 * BLOCK);
    let (keys, sorted) = keys(w, n);
    let pairs = groups([n / 2], [BLOCK / 2]);
    w.launch("sort_blocks", pairs, args![keys, sorted]);
    for size in powers(2 * BLOCK, n) {
        for stride in powers(BLOCK, size / 2).rev() {
            w.launch("merge_global", pairs, args![sorted, size, stride]);
        }
        w.launch("merge_blocks", pairs, args![sorted, size]);
    }
    let launches = steps(2 * n / BLOCK);
    w.cost(8 * n * launches, n * steps(n));
}
