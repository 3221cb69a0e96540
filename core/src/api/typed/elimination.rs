//! Names a lone false item from the first check's value and one more, with the same weights.
//! `docs/soundness-equations.md` pays for their second use in bits.

use super::claims::Weights;
use super::curves::TypedCurve;
use crate::batch::Randomness;
use crate::equations::{EquationTests, WeightSize};
use std::cell::{Cell, RefCell};

/// Tests whose combinations have values in a group of order r, written here as a product.
pub(super) trait Valued: EquationTests {
    type Curve: TypedCurve;
    type Value;

    fn weight_size(&self, bits: u32) -> WeightSize;
    /// Whether elimination is worth its longer weights. **Soundness rests on** this being so only where a combination
    /// is the product of each item's value raised to one weight, in the order drawn.
    fn suits_elimination(&self, items: &[u32]) -> bool;
    /// The combination's value, unless that is 1.
    fn error(&self, items: &[u32], weights: Weights<Self::Curve>) -> Option<Self::Value>;
    /// The nominal time of [`error`](Self::error).
    fn error_time(&self, items: &[u32]) -> f64;
    /// The k from 1 to `most` for which `power` is `base` to the k, if there is one.
    fn exponent(&self, base: &Self::Value, power: &Self::Value, most: usize) -> Option<usize>;
}

/// `tests`, with a first check that also answers for all its items but any one.
pub(super) struct Elimination<T: Valued> {
    tests: T,
    has_checked: Cell<bool>,
    failed: RefCell<Option<FailedCheck<T::Value>>>,
}

struct FailedCheck<V> {
    items: Vec<u32>,
    /// The stream of its weights, from the start.
    randomness: Randomness,
    size: WeightSize,
    /// What the weights are worth in one more check.
    spare_bits: u32,
    /// `None` once a suspect has left `items`, which have then passed that check.
    error: Option<V>,
}

impl<V> FailedCheck<V> {
    fn has_cleared(&self, sets: &[&[u32]], bits: u32) -> bool {
        self.error.is_none() && bits <= self.spare_bits && sets == [&self.items[..]]
    }
}

impl<T: Valued> Elimination<T> {
    pub fn new(tests: T) -> Self {
        Self { tests, has_checked: Cell::new(false), failed: RefCell::new(None) }
    }

    /// Whether `all` the items pass. `None` where a failure could not use the check again.
    fn first_check(&self, all: &[u32], bits: u32, randomness: &mut Randomness) -> Option<bool> {
        let spare_bits = bits + 1;
        // An item lies in nearly all the sets that lack one item.
        let size = self.tests.weight_size(spare_bits + all.len().next_power_of_two().ilog2());
        if size.rounds > 1 || !self.tests.suits_elimination(all) {
            return None;
        }
        let randomness = randomness.fork();
        let error = self.tests.error(all, Weights::random(size, randomness.clone()));
        let passed = error.is_none();
        self.failed.replace((!passed).then(|| FailedCheck {
            items: all.to_vec(),
            randomness,
            size,
            spare_bits,
            error,
        }));
        Some(passed)
    }
}

impl<T: Valued> EquationTests for Elimination<T> {
    fn alone_time(&self, items: &[u32]) -> f64 {
        self.tests.alone_time(items)
    }

    fn together_time(&self, sets: &[&[u32]], bits: u32) -> f64 {
        let is_known = self.failed.borrow().as_ref().is_some_and(|failed| failed.has_cleared(sets, bits));
        if is_known { 0.0 } else { self.tests.together_time(sets, bits) }
    }

    fn alone(&self, items: &[u32], bits: u32, randomness: &mut Randomness) -> Vec<bool> {
        self.tests.alone(items, bits, randomness)
    }

    fn together(&self, sets: &[&[u32]], bits: u32, randomness: &mut Randomness) -> Vec<bool> {
        // Taking it is what keeps the weights from serving a third time.
        if self.failed.take().is_some_and(|failed| failed.has_cleared(sets, bits)) {
            return vec![true];
        }
        if !self.has_checked.replace(true)
            && let [all] = sets
            && let Some(passed) = self.first_check(all, bits, randomness)
        {
            return vec![passed];
        }
        self.tests.together(sets, bits, randomness)
    }

    fn suspect_time(&self, items: &[u32]) -> Option<f64> {
        let has_error = self.failed.borrow().as_ref().is_some_and(|failed| failed.error.is_some());
        has_error.then(|| self.tests.error_time(items))
    }

    /// With the k-th weight multiplied by k, the value v of the first check becomes vʲ just when the items but the j-th
    /// pass a check: the one whose k-th weight is multiplied by k − j.
    fn lone_suspect(&self, _: &[u32]) -> Option<u32> {
        let mut failed = self.failed.take()?;
        let error = failed.error.take()?;
        let counted = self.tests.error(&failed.items, Weights::counting(failed.size, failed.randomness.clone()))?;
        let place = self.tests.exponent(&error, &counted, failed.items.len())?;
        let suspect = failed.items.remove(place - 1);
        self.failed.replace(Some(failed));
        Some(suspect)
    }
}
