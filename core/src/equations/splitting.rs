//! How the search goes about equations: a set that fails is split, as long as that is cheaper than checking each alone.
//! Where it is cheaper still, the first failure is put down to one suspect. All this affects only speed.

use crate::batch::{Last, Randomness, Step, Tests};

/// A failed set splits eight ways, not two: the parts fill the lanes, and the sums are redone a third as often.
pub(crate) const PARTS: usize = 8;
/// What may be lost on checks that fail, as a share of checking every equation alone. No check starts unless its
/// failure could be paid for, so no placement of false equations costs more.
const WASTE_ALLOWED: f64 = 0.42;
/// A check must cost less than this share of checking its equations alone.
const WORTHWHILE: f64 = 0.9;

/// The two tests of [`Tests`], and their nominal times.
pub(crate) trait EquationTests {
    fn alone_time(&self, items: &[u32]) -> f64;
    fn together_time(&self, sets: &[&[u32]], bits: u32) -> f64;
    fn alone(&self, items: &[u32], bits: u32, randomness: &mut Randomness) -> Vec<bool>;
    fn together(&self, sets: &[&[u32]], bits: u32, randomness: &mut Randomness) -> Vec<bool>;

    /// The time of [`lone_suspect`](Self::lone_suspect) for items that have just failed a check, where it applies.
    fn suspect_time(&self, _items: &[u32]) -> Option<f64> {
        None
    }

    /// The false item, if there is just one. Otherwise any, or none. A check of the others may then take no time.
    fn lone_suspect(&self, _items: &[u32]) -> Option<u32> {
        None
    }
}

pub(crate) struct Splitting<'a> {
    tests: &'a dyn EquationTests,
    allowance: f64,
    has_failed: bool,
    /// Whether any set was checked.
    pub has_combined: bool,
}

impl<'a> Splitting<'a> {
    pub fn new(tests: &'a dyn EquationTests, items: &[u32]) -> Self {
        Self { tests, allowance: WASTE_ALLOWED * tests.alone_time(items), has_failed: false, has_combined: false }
    }

    /// Lets a first check of all `items` start whenever it is worthwhile, although its failure may cost more than is
    /// allowed. A few proofs are far more often all true than not.
    pub fn hopeful(tests: &'a dyn EquationTests, items: &[u32], bits: u32) -> Self {
        let cautious = Self::new(tests, items);
        Self { allowance: cautious.allowance.max(tests.together_time(&[items], bits + 1)), ..cautious }
    }

    /// The time in which splitting would name one false item.
    fn splitting_time(&self, mut open: &[u32], bits: u32) -> f64 {
        let mut time = 0.0;
        while open.len() > PARTS {
            let sets: Vec<_> = open.chunks(open.len().div_ceil(PARTS)).collect();
            time += self.tests.together_time(&sets, bits);
            open = sets[0];
        }
        time + self.tests.alone_time(open)
    }

    /// Looks for one only if that beats splitting.
    fn suspect(&mut self, open: &[u32], bits: u32) -> Option<u32> {
        let time = self.tests.suspect_time(open)? + self.tests.alone_time(&open[..1]);
        if time > self.allowance.min(self.splitting_time(open, bits)) {
            return None;
        }
        self.allowance -= time;
        self.tests.lone_suspect(open)
    }
}

impl Tests for Splitting<'_> {
    fn alone(&mut self, items: &[u32], bits: u32, randomness: &mut Randomness) -> Vec<bool> {
        self.tests.alone(items, bits, randomness)
    }

    fn together(&mut self, sets: &[&[u32]], bits: u32, randomness: &mut Randomness) -> Vec<bool> {
        let passed = self.tests.together(sets, bits, randomness);
        let saved = sets.iter().zip(&passed).filter(|(_, passed)| **passed).map(|(set, _)| self.tests.alone_time(set));
        self.allowance += saved.sum::<f64>();
        self.has_combined = true;
        passed
    }

    /// Checks the longest prefix whose failure the allowance covers.
    fn next_step(&mut self, mut open: &[u32], last: Last, bits: u32, _: &mut Randomness) -> Step {
        if last == Last::FailedCheck
            && !std::mem::replace(&mut self.has_failed, true)
            && let Some(suspect) = self.suspect(open, bits)
        {
            return Step::Suspects(vec![suspect]);
        }
        let parts = if matches!(last, Last::Nothing | Last::Named(1..)) { 1 } else { PARTS };
        while open.len() > parts {
            let set_size = open.len().div_ceil(parts);
            let time = self.tests.together_time(&open.chunks(set_size).collect::<Vec<_>>(), bits);
            if time >= WORTHWHILE * self.tests.alone_time(open) {
                break;
            }
            if time <= self.allowance {
                self.allowance -= time;
                return Step::Check { count: open.len(), set_size };
            }
            open = &open[..open.len() * 3 / 4];
        }
        Step::Alone
    }
}
