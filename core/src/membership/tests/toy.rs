//! A group small enough to reason about: the integers mod 2^61 − 1 times a small cofactor. The subgroup is the
//! multiples of the cofactor.

use crate::curve::Addition;
use crate::membership::elements::{Filler, TestedTable};
use crate::membership::plan::SymbolProfile;
use crate::membership::{Elements, Exact, Profile};
use crate::msm::{Source, Table};
use std::collections::HashSet;
use std::sync::{Arc, Mutex};

pub const R: i128 = (1 << 61) - 1;

/// What stands in for τ. Like τ it fixes the points of order 3, and a + bτ takes 81 values mod 89 for |a|, |b| ≤ 4.
pub const TAU: i128 = 10;

/// What a toy group and its residues have been asked.
#[derive(Default)]
pub struct Log {
    /// Each sum tested, with the cofactor of its group, or with 3 if it was tested for being a triple.
    pub sums: Vec<(i128, i128)>,
    pub exact_tests: usize,
    /// The values of the last derived elements.
    pub derived: Vec<i128>,
    /// The place in `sums` of one to call an outsider, whatever it is.
    pub sabotage: Option<usize>,
}

pub struct Toy {
    pub cofactor: i128,
    pub values: Vec<i128>,
    pub profile: Profile,
    pub log: Arc<Mutex<Log>>,
}

pub fn profile(least_prime: u32, can_negate: bool) -> Profile {
    Profile {
        lanes: 1,
        element_bytes: 96,
        nanoseconds: 50.0,
        addition: 6.0,
        inversion: 80.0,
        can_negate,
        least_prime: Some(least_prime),
        tests: vec![(Exact::Endomorphism, 1000.0)],
        decoding: [0.0; 2],
        without_roots: false,
        symbols: Vec::new(),
        least_prime_left: Some(least_prime),
        cubic: None,
    }
}

impl Toy {
    /// `count` distinct members.
    pub fn new(least_prime: u32, cofactor: i128, count: usize) -> Self {
        let values = (1..=count as i128).map(|i| cofactor * (i * i % R * 0x0123_4567_89ab_cdef % R)).collect();
        Self { cofactor, values, profile: profile(least_prime, true), log: Arc::default() }
    }

    /// With a residue symbol for each of `primes`, which leave `least_prime_left`.
    pub fn prefiltered(mut self, primes: &[u32], least_prime_left: u32) -> Self {
        let symbol =
            |prime: &u32| SymbolProfile { values_per_element: 1, evaluation: 1.0, values: profile(*prime, false) };
        self.profile.symbols = primes.iter().map(symbol).collect();
        self.profile.least_prime_left = Some(least_prime_left);
        self
    }

    /// Adds `multiple` times a point of order `order` to an element.
    pub fn forge(&mut self, index: usize, order: i128, multiple: i128) {
        self.values[index] = self.reduce(self.values[index] + multiple * R * (self.cofactor / order));
    }

    pub fn reduce(&self, value: i128) -> i128 {
        value.rem_euclid(R * self.cofactor)
    }

    pub fn indices(&self) -> Vec<u32> {
        (0..self.values.len() as u32).collect()
    }
}

impl Elements for Toy {
    fn profile(&self) -> &Profile {
        &self.profile
    }

    fn test(&self, _: Exact, indices: &[u32]) -> Vec<bool> {
        self.log.lock().unwrap().exact_tests += indices.len();
        indices.iter().map(|index| self.values[*index as usize] % self.cofactor == 0).collect()
    }

    fn table(&self, slots: usize) -> Box<dyn TestedTable + '_> {
        Box::new(ToyTable { toy: self, slots: vec![None; slots] })
    }

    fn derive(&self, jobs: usize, slots: usize, fill: &Filler<'_>) -> (Box<dyn Elements + '_>, usize) {
        let kept = |job| {
            let mut table = ToyTable { toy: self, slots: vec![None; slots] };
            fill(job, &mut table).into_iter().map(move |slot| table.slots[slot as usize].unwrap())
        };
        let values: Vec<i128> = (0..jobs).flat_map(kept).collect();
        self.log.lock().unwrap().derived = values.clone();
        let count = values.len();
        let profile = self.profile.clone();
        let log = self.log.clone();
        (Box::new(Toy { cofactor: self.cofactor, values, profile, log }), count)
    }

    fn residues(&self, indices: &[u32]) -> Vec<(Box<dyn Elements + '_>, usize)> {
        let residues = self.profile.symbols.iter().map(|symbol| {
            let cofactor = i128::from(symbol.values.least_prime.unwrap());
            let values = indices.iter().map(|index| self.values[*index as usize] % (R * cofactor)).collect();
            let toy = Toy { cofactor, values, profile: symbol.values.clone(), log: self.log.clone() };
            (Box::new(toy) as Box<dyn Elements>, indices.len())
        });
        residues.collect()
    }

    fn triples(&self) -> &[bool] {
        &[]
    }
}

/// Holds its user to the contract of a table: no reading of an empty slot, and no slot twice in a batch.
pub struct ToyTable<'a> {
    pub toy: &'a Toy,
    pub slots: Vec<Option<i128>>,
}

impl ToyTable<'_> {
    fn are_multiples(&self, slots: &[u32], factor: i128) -> Vec<bool> {
        let mut log = self.toy.log.lock().unwrap();
        let is_multiple = |slot: &u32| {
            let value = self.slots[*slot as usize].unwrap();
            log.sums.push((value, factor));
            value % factor == 0 && log.sabotage != Some(log.sums.len() - 1)
        };
        slots.iter().map(is_multiple).collect()
    }

    fn source(&self, from: Source, index: u32) -> i128 {
        if from == Source::Elements { self.toy.values[index as usize] } else { self.slots[index as usize].unwrap() }
    }
}

impl Table for ToyTable<'_> {
    fn copy(&mut self, from: Source, copies: &[Addition]) {
        copies.iter().for_each(|copy| self.slots[copy.slot as usize] = Some(self.source(from, copy.source)));
    }

    fn add(&mut self, from: Source, additions: &[Addition], cancelled: &mut Vec<u32>) {
        let targets: HashSet<u32> = additions.iter().map(|addition| addition.slot).collect();
        assert_eq!(targets.len(), additions.len());
        for &Addition { slot, source, negate } in additions {
            assert!(from == Source::Elements || !targets.contains(&source));
            assert!(self.toy.profile.can_negate || !negate);
            let term = if negate { -1 } else { 1 } * self.source(from, source);
            let sum = self.toy.reduce(self.slots[slot as usize].unwrap() + term);
            self.slots[slot as usize] = (sum != 0).then_some(sum);
            cancelled.extend((sum == 0).then_some(slot));
        }
    }
}

impl TestedTable for ToyTable<'_> {
    fn test(&self, slots: &[u32]) -> Vec<bool> {
        self.are_multiples(slots, self.toy.cofactor)
    }

    fn triples(&self, slots: &[u32]) -> Vec<bool> {
        self.are_multiples(slots, 3)
    }

    fn turn(&mut self, slots: &[u32]) {
        for slot in slots.iter().map(|slot| *slot as usize) {
            self.slots[slot] = Some(self.toy.reduce(TAU * self.slots[slot].unwrap()));
        }
    }
}
