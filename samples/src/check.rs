//! Makes inputs and compares results, for the host references.

use std::fmt::Debug;

use anyhow::{Result, bail, ensure};
use fastrand::Rng;

/// `count` values that are the same in every run.
pub fn random<T>(seed: u64, count: usize, mut value: impl FnMut(&mut Rng) -> T) -> Vec<T> {
    let mut rng = Rng::with_seed(seed);
    (0..count).map(|_| value(&mut rng)).collect()
}

/// A number between -1 and 1.
pub fn signed_unit(rng: &mut Rng) -> f32 {
    2.0 * rng.f32() - 1.0
}

/// The indices to check where the reference is too slow for all `count`: every one if there are at
/// most `limit`, and otherwise the first, the last and others at random.
pub fn spot_checks(count: usize, limit: usize) -> Vec<usize> {
    if count <= limit {
        return (0..count).collect();
    }
    let mut indices = random(0, limit - 2, |rng| rng.usize(..count));
    indices.extend([0, count - 1]);
    indices
}

/// Fails at the first element of `got` that differs from `expected`.
pub fn equal<T: PartialEq + Debug>(what: &str, got: &[T], expected: &[T]) -> Result<()> {
    ensure!(got.len() == expected.len(), "{what} has {} of {} elements", got.len(), expected.len());
    match got.iter().zip(expected).position(|(got, expected)| got != expected) {
        Some(i) => bail!("{what}[{i}] is {:?}, expected {:?}", got[i], expected[i]),
        None => Ok(()),
    }
}

/// Fails if element `index` of `what` is NaN or further than `tolerance` from `expected`.
pub fn close(what: &str, index: usize, got: f32, expected: f64, tolerance: f64) -> Result<()> {
    let error = (f64::from(got) - expected).abs();
    ensure!(error <= tolerance, "{what}[{index}] is {got}, expected {expected} ± {tolerance:.1e}");
    Ok(())
}
