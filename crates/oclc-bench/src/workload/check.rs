//! Compares results with the host's reference and with another back end's.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, bail};
use bytemuck::Pod;

use super::MemoryId;

/// The outputs of one iteration.
#[derive(PartialEq)]
pub struct Results(pub BTreeMap<MemoryId, Vec<u8>>);

impl Results {
    pub fn get<T: Pod>(&self, output: MemoryId) -> Result<&[T]> {
        let bytes = self.0.get(&output).context("the output was not read back")?;
        bytemuck::try_cast_slice(bytes).map_err(|error| anyhow!("{error}"))
    }
}

/// How far a result may be from the exact one. NaN is never near enough.
#[derive(Clone, Copy)]
pub struct Tolerance {
    absolute: f64,
    outlier_share: f64,
}

impl Tolerance {
    pub const EXACT: Tolerance = Tolerance::within(0.0);

    pub const fn within(absolute: f64) -> Tolerance {
        Tolerance { absolute, outlier_share: 0.0 }
    }

    /// Lets this share of the elements be anything, for kernels where rounding decides a branch.
    pub fn except_for(self, outlier_share: f64) -> Tolerance {
        Tolerance { outlier_share, ..self }
    }

    /// Takes the index, value and expected value of each element.
    pub(super) fn check(
        self,
        elements: impl ExactSizeIterator<Item = (usize, f64, f64)>,
    ) -> Result<()> {
        let count = elements.len();
        let is_near = |got: f64, expected: f64| (got - expected).abs() <= self.absolute;
        let mut wrong = elements.filter(|&(_, got, expected)| !is_near(got, expected));
        if let Some((index, got, expected)) = wrong.next() {
            let wrong = 1 + wrong.count();
            if wrong as f64 > self.outlier_share * count as f64 {
                bail!("{wrong} of {count} differ, as [{index}] = {got:.6e} for {expected:.6e}");
            }
        }
        Ok(())
    }
}

type Reference = Box<dyn Fn(&Results) -> Result<()> + Send>;
type Comparison = Box<dyn Fn(&Results, &Results) -> Result<()> + Send>;

#[derive(Default)]
pub struct Checks {
    references: Vec<Reference>,
    outputs: Vec<(MemoryId, Comparison)>,
}

impl Checks {
    pub(super) fn add_reference(
        &mut self,
        check: impl Fn(&Results) -> Result<()> + Send + 'static,
    ) {
        self.references.push(Box::new(check));
    }

    pub(super) fn add_output<T: Pod + Into<f64>>(&mut self, id: MemoryId, tolerance: Tolerance) {
        // Two right results may err in opposite directions.
        let tolerance = Tolerance { absolute: 2.0 * tolerance.absolute, ..tolerance };
        let comparison = move |ours: &Results, theirs: &Results| {
            let pairs = ours.get::<T>(id)?.iter().zip(theirs.get::<T>(id)?);
            tolerance.check(pairs.enumerate().map(|(i, (&a, &b))| (i, a.into(), b.into())))
        };
        self.outputs.push((id, Box::new(comparison)));
    }

    /// The memory that the checks read.
    pub fn outputs(&self) -> impl Iterator<Item = MemoryId> {
        self.outputs.iter().map(|(id, _)| *id)
    }

    pub fn against_host(&self, results: &Results) -> Result<()> {
        self.references.iter().try_for_each(|check| check(results))
    }

    pub fn against_other(&self, ours: &Results, theirs: &Results) -> Result<()> {
        self.outputs.iter().try_for_each(|(_, compare)| compare(ours, theirs))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tolerance_counts_distant_values_and_nan() {
        let elements = || [(0, 1.05, 1.0), (1, 2.0, 1.0), (2, f64::NAN, 1.0), (3, 1.0, 1.0)];
        let passes = |tolerance: Tolerance| tolerance.check(elements().into_iter()).is_ok();
        assert!(passes(Tolerance::within(0.1).except_for(0.5)));
        assert!(!passes(Tolerance::within(0.1).except_for(0.25)));
        assert!(!passes(Tolerance::EXACT.except_for(0.5)));
    }
}
