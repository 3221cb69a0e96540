//! The search for false equations, on made-up ones whose checks never err.

use crate::batch::{Goal, Randomness, search};
use crate::equations::{EquationTests, Splitting};
use std::cell::{Cell, RefCell};

const BITS: u32 = 100;

struct Toy {
    holds: Vec<bool>,
    /// Of an equation in a set. Alone it takes 1, and so does each set.
    share: f64,
    spent: Cell<f64>,
    /// For each equation: the sum of the errors of its checks, in units of 2^−BITS, and whether it has a verdict.
    history: RefCell<Vec<(f64, bool)>>,
}

impl EquationTests for Toy {
    fn alone_time(&self, equations: &[u32]) -> f64 {
        equations.len() as f64
    }

    fn together_time(&self, sets: &[&[u32]], _: u32) -> f64 {
        sets.iter().map(|set| 1.0 + self.share * set.len() as f64).sum()
    }

    /// Counts as randomised, as it is for an item of several equations.
    fn alone(&self, equations: &[u32], bits: u32, _: &mut Randomness) -> Vec<bool> {
        self.spent.update(|spent| spent + self.alone_time(equations));
        for &i in equations {
            let entry = &mut self.history.borrow_mut()[i as usize];
            *entry = (entry.0 + 2f64.powi(BITS as i32 - bits as i32), true);
        }
        equations.iter().map(|i| self.holds[*i as usize]).collect()
    }

    fn together(&self, sets: &[&[u32]], bits: u32, _: &mut Randomness) -> Vec<bool> {
        self.spent.update(|spent| spent + self.together_time(sets, bits));
        let check = |set: &&[u32]| {
            let passed = set.iter().all(|i| self.holds[*i as usize]);
            for &i in *set {
                let entry = &mut self.history.borrow_mut()[i as usize];
                *entry = (entry.0 + 2f64.powi(BITS as i32 - bits as i32), passed);
            }
            passed
        };
        sets.iter().map(check).collect()
    }
}

/// The equations named, and the time as a share of checking each alone.
fn run(holds: Vec<bool>, share: f64, identify: bool) -> (Vec<u32>, f64) {
    let count = holds.len();
    let history = RefCell::new(vec![(0.0, false); count]);
    let toy = Toy { holds, share, spent: Cell::new(0.0), history };
    let all: Vec<u32> = (0..count as u32).collect();
    let named = search(&mut Splitting::new(&toy, &all), all, Goal { bits: BITS, identify }, &mut Randomness::seeded(0));
    let stopped = !identify && !named.is_empty();
    assert!(toy.history.borrow().iter().all(|&(error, settled)| error < 1.0 && (settled || stopped)));
    (named, toy.spent.get() / count as f64)
}

#[test]
fn every_placement_is_named_within_the_error_budget_and_the_bound_on_time() {
    let mut randomness = Randomness::seeded(1);
    for (count, share) in [1, 2, 9, 70, 3000].into_iter().flat_map(|n| [0.01, 0.2, 0.6, 1.2].map(|share| (n, share))) {
        for per_thousand in [0, 1, 10, 100, 600, 1000] {
            let scattered: Vec<bool> =
                randomness.uniform(0..=999, count).into_iter().map(|n| n >= per_thousand).collect();
            let mut gathered = scattered.clone();
            gathered.sort_unstable();
            for holds in [gathered.iter().rev().copied().collect(), gathered, scattered] {
                let expected: Vec<u32> = (0..count as u32).filter(|i| !holds[*i as usize]).collect();
                let ((named, time), (some, early)) = (run(holds.clone(), share, true), run(holds, share, false));
                assert_eq!(named, expected);
                assert!(some.is_empty() == expected.is_empty() && some.iter().all(|i| expected.contains(i)));
                assert!(time.max(early) <= 1.42, "{time} and {early} for {per_thousand}‰ of {count} at {share}");
            }
        }
    }
}

#[test]
fn one_false_equation_costs_a_few_clean_batches() {
    let (clean, one) = (run(vec![true; 4096], 0.02, true), run((0..4096).map(|i| i != 777).collect(), 0.02, true));
    assert!(clean.1 < 0.021 && one.1 < 3.0 * clean.1, "{clean:?}, {one:?}");
}
