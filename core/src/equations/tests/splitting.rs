//! The search for false equations, on made-up ones whose checks never err.

use crate::batch::{Goal, Randomness, search};
use crate::equations::{EquationTests, Splitting};
use std::cell::{Cell, RefCell};

const BITS: u32 = 100;

struct Toy {
    holds: Vec<bool>,
    /// Of an equation in a set. Alone it takes 1, and so does each set.
    share: f64,
    finds_suspects: bool,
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

    /// Counts as randomised, as it is for an item of several equations. Suspects are found only among items of one
    /// equation, which are tested exactly.
    fn alone(&self, equations: &[u32], bits: u32, _: &mut Randomness) -> Vec<bool> {
        self.spent.update(|spent| spent + self.alone_time(equations));
        for &i in equations {
            let entry = &mut self.history.borrow_mut()[i as usize];
            let error = if self.finds_suspects { 0.0 } else { 2f64.powi(BITS as i32 - bits as i32) };
            *entry = (entry.0 + error, true);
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

    fn suspect_time(&self, equations: &[u32]) -> Option<f64> {
        self.finds_suspects.then(|| self.together_time(&[equations], BITS) / 16.0)
    }

    /// Among several false equations it picks the middle of the set, which may be true.
    fn lone_suspect(&self, equations: &[u32]) -> Option<u32> {
        self.spent.update(|spent| spent + self.suspect_time(equations).unwrap());
        match Vec::from_iter(equations.iter().filter(|i| !self.holds[**i as usize]))[..] {
            [only] => Some(*only),
            _ => Some(equations[equations.len() / 2]),
        }
    }
}

/// The equations named, and the time as a share of checking each alone.
fn run(holds: Vec<bool>, share: f64, identify: bool, finds_suspects: bool) -> (Vec<u32>, f64) {
    let count = holds.len();
    let history = RefCell::new(vec![(0.0, false); count]);
    let toy = Toy { holds, share, finds_suspects, spent: Cell::new(0.0), history };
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
            let placements = [gathered.iter().rev().copied().collect(), gathered, scattered];
            for (holds, finds_suspects) in placements.iter().flat_map(|holds| [(holds, false), (holds, true)]) {
                let expected: Vec<u32> = (0..count as u32).filter(|i| !holds[*i as usize]).collect();
                let (named, time) = run(holds.clone(), share, true, finds_suspects);
                let (some, early) = run(holds.clone(), share, false, finds_suspects);
                assert_eq!(named, expected);
                assert!(some.is_empty() == expected.is_empty() && some.iter().all(|i| expected.contains(i)));
                assert!(time.max(early) <= 1.42, "{time} and {early} for {per_thousand}‰ of {count} at {share}");
            }
        }
    }
}

#[test]
fn one_false_equation_costs_a_few_clean_batches() {
    let clean = run(vec![true; 4096], 0.02, true, false).1;
    let [split, suspected] = [false, true].map(|finds| run((0..4096).map(|i| i != 777).collect(), 0.02, true, finds).1);
    assert!(clean < 0.021 && split < 3.0 * clean && suspected < split, "{clean}, {split}, {suspected}");
}
