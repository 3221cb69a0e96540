//! [`Claims`] as the search sees them. Where items have pairings of their own, the weights of a first check that fails
//! serve once more, for its parts. `docs/soundness-equations.md` pays for that in bits.

use super::claims::{Claims, Weights};
use super::curves::PairingCurve;
use super::elimination::Valued;
use super::product::{LoneTerm, Product, lone_factor};
use crate::batch::Randomness;
use crate::equations::{EquationTests, Merger, PARTS, WeightSize, is_one};
use crate::pairing::MillerValue;
use crate::parallel;
use std::cell::{Cell, RefCell};

/// The items whose products are held at once, when each is checked alone.
const ALONE_AT_ONCE: usize = 256;
/// The bits of a half of a full scalar.
const FULL_HALF_BITS: u32 = 128;
/// With fewer items or pairings, what a first check keeps is not worth its price.
const FEWEST_TO_KEEP: usize = 6 * PARTS;

pub(super) struct ClaimTests<'a, C: PairingCurve> {
    claims: &'a dyn Claims<Curve = C>,
    merger: Merger,
    order_bits: u32,
    has_checked: Cell<bool>,
    first: RefCell<Option<FirstCheck<C>>>,
}

/// A search's first check, which has failed.
struct FirstCheck<C: PairingCurve> {
    /// The stream of its weights, from the start.
    randomness: Randomness,
    size: WeightSize,
    /// What the weights are worth in one more check.
    spare_bits: u32,
    /// Those into which a failed set splits, which the input alone decides.
    parts: Vec<Part<C>>,
}

struct Part<C: PairingCurve> {
    items: Vec<u32>,
    /// The weighted pairings that are its items' own, and their Miller values.
    terms: Vec<LoneTerm<C>>,
    values: Vec<MillerValue>,
}

impl<C: PairingCurve> FirstCheck<C> {
    fn answers_for(&self, sets: &[&[u32]], bits: u32) -> bool {
        bits <= self.spare_bits && self.parts.iter().map(|part| &part.items[..]).eq(sets.iter().copied())
    }
}

fn combined<'a, C: PairingCurve>(
    claims: &'a dyn Claims<Curve = C>,
    set: &[u32],
    mut weights: Weights<C>,
) -> Product<'a, C> {
    let items: Vec<usize> = set.iter().map(|item| *item as usize).collect();
    let mut product = Product::new();
    claims.combine(&items, &mut weights, &mut product);
    product
}

impl<'a, C: PairingCurve> ClaimTests<'a, C> {
    pub fn new(claims: &'a dyn Claims<Curve = C>, merger: Merger, order_bits: u32) -> Self {
        Self { claims, merger, order_bits, has_checked: Cell::new(false), first: RefCell::new(None) }
    }

    fn is_one_equation(&self, set: &[u32]) -> bool {
        matches!(set, [item] if self.claims.size(*item as usize).equations == 1)
    }

    fn own_pairings(&self, items: &[u32]) -> usize {
        items.iter().map(|item| self.claims.size(*item as usize).own_pairings).sum()
    }

    fn all_combined(&self, sets: Vec<(&[u32], Weights<C>)>) -> Vec<Product<'a, C>> {
        let claims = self.claims;
        parallel::map(sets.into_iter(), |(set, weights)| combined(claims, set, weights))
    }

    /// Whether each set's combination is 1, for one draw of weights.
    fn round(&self, sets: &[&[u32]], size: WeightSize, randomness: &mut Randomness) -> Vec<bool> {
        let jobs = sets.iter().map(|&set| match self.is_one_equation(set) {
            true => (set, Weights::ones()),
            false => (set, Weights::random(size, randomness.fork())),
        });
        let products = self.all_combined(jobs.collect());
        self.merger.are_one(parallel::map(products.iter(), Product::factors))
    }

    fn fresh_check(&self, sets: &[&[u32]], bits: u32, randomness: &mut Randomness) -> Vec<bool> {
        let mut size = self.weight_size(bits);
        if sets.iter().all(|set| self.is_one_equation(set)) {
            size.rounds = 1;
        }
        size.all_rounds(sets.len(), || self.round(sets, size, randomness))
    }

    /// Whether `all` the items pass, keeping what a failure can use. `None` where nothing would be of use.
    fn first_check(&self, all: &[u32], bits: u32, randomness: &mut Randomness) -> Option<bool> {
        let spare_bits = bits + 1;
        let size = self.weight_size(spare_bits);
        if all.len().min(self.own_pairings(all)) < FEWEST_TO_KEEP || size.rounds > 1 {
            return None;
        }
        let randomness = randomness.fork();
        let product = combined(self.claims, all, Weights::random(size, randomness.clone()));
        let (passed, parts) = self.check_in_parts(all, &product);
        self.first.replace((!passed).then_some(FirstCheck { randomness, size, spare_bits, parts }));
        Some(passed)
    }

    /// Whether the product of `all` the items is 1. Each part's own pairings get Miller loops of their own.
    fn check_in_parts(&self, all: &[u32], product: &Product<'_, C>) -> (bool, Vec<Part<C>>) {
        let (lone, mut shared) = product.lone_terms_and_factors();
        let mut rest = &lone[..];
        let sets = all.chunks(all.len().div_ceil(PARTS));
        let runs = sets.clone().map(|set| rest.split_off(..self.own_pairings(set).min(rest.len())).unwrap_or_default());
        let runs = Vec::from_iter(runs);
        let factors =
            |run: &[_]| Vec::from_iter(run.iter().filter_map(|&(scalar, p, q)| lone_factor::<C>(scalar, p, q)));
        shared.extend(factors(rest));
        let own = self.merger.miller_values(runs.iter().map(|run| factors(run)).collect());
        let values = [own.concat(), self.merger.miller_values(vec![shared]).concat()].concat();
        let parts = sets.zip(runs).zip(own).map(|((set, run), values)| Part {
            items: set.to_vec(),
            terms: run.iter().map(|&(scalar, p, q)| (scalar, *p, *q)).collect(),
            values,
        });
        (is_one(&self.merger.evaluator.finish(&[values])[0]), parts.collect())
    }

    /// Whether each part passes, with its stretch of the first check's weights. A part whose own pairings come out as
    /// they did then needs no Miller loop for them.
    fn check_parts(&self, parts: &[Part<C>], size: WeightSize, mut randomness: Randomness) -> Vec<bool> {
        let jobs = parts.iter().map(|part| {
            let weights = Weights::random(size, randomness.clone());
            let equations: usize = part.items.iter().map(|item| self.claims.size(*item as usize).equations).sum();
            (0..equations).for_each(|_| _ = size.draw(&mut randomness));
            (&part.items[..], weights)
        });
        let products = self.all_combined(jobs.collect());
        let split = products.iter().zip(parts).map(|(product, part)| {
            let (lone, shared) = product.lone_terms_and_factors();
            let is_unchanged = lone.iter().map(|&(scalar, p, q)| (scalar, *p, *q)).eq(part.terms.iter().copied());
            if is_unchanged { (shared, &part.values[..]) } else { (product.factors(), &[][..]) }
        });
        let (factors, kept): (Vec<_>, Vec<_>) = split.unzip();
        let mut values = self.merger.miller_values(factors);
        values.iter_mut().zip(kept).for_each(|(values, kept)| values.extend_from_slice(kept));
        self.merger.evaluator.finish(&values).iter().map(|value| is_one(value)).collect()
    }

    /// The nominal time of `sets` products that hold `items` between them, with `own_pairings` among them.
    fn round_time(&self, sets: usize, items: &[u32], own_pairings: usize) -> f64 {
        let item_terms: usize = items.iter().map(|item| self.claims.size(*item as usize).shared_terms).sum();
        let shared_terms = sets * self.claims.constant_terms() + item_terms;
        let shared_pairings = sets * self.claims.shared_pairings();
        // About half of the terms have a bare weight, and so one full half's worth of bits.
        let scalars = (3 * shared_terms).div_ceil(2 * shared_pairings.max(1));
        let sums = self.merger.g1.time(shared_pairings, scalars, FULL_HALF_BITS);
        sums + self.merger.evaluator.time(sets, shared_pairings + own_pairings)
    }
}

impl<C: PairingCurve> EquationTests for ClaimTests<'_, C> {
    fn alone_time(&self, items: &[u32]) -> f64 {
        self.round_time(items.len(), items, self.own_pairings(items))
    }

    fn together_time(&self, sets: &[&[u32]], bits: u32) -> f64 {
        let items = sets.concat();
        if self.first.borrow().as_ref().is_some_and(|first| first.answers_for(sets, bits)) {
            return self.round_time(sets.len(), &items, 0);
        }
        let size = self.weight_size(bits);
        let own_pairings = self.own_pairings(&items);
        let weighing = self.merger.g1.time(own_pairings, 2, size.half_bits);
        f64::from(size.rounds) * (self.round_time(sets.len(), &items, own_pairings) + weighing)
    }

    fn alone(&self, items: &[u32], bits: u32, randomness: &mut Randomness) -> Vec<bool> {
        let sets: Vec<&[u32]> = items.chunks(1).collect();
        sets.chunks(ALONE_AT_ONCE).flat_map(|sets| self.fresh_check(sets, bits, randomness)).collect()
    }

    fn together(&self, sets: &[&[u32]], bits: u32, randomness: &mut Randomness) -> Vec<bool> {
        // Taking it is what keeps the weights from serving a third time.
        if let Some(first) = self.first.take().filter(|first| first.answers_for(sets, bits)) {
            return self.check_parts(&first.parts, first.size, first.randomness);
        }
        if !self.has_checked.replace(true)
            && let [all] = sets
            && let Some(passed) = self.first_check(all, bits, randomness)
        {
            return vec![passed];
        }
        self.fresh_check(sets, bits, randomness)
    }
}

impl<C: PairingCurve> Valued for ClaimTests<'_, C> {
    type Curve = C;
    type Value = Vec<u64>;

    fn weight_size(&self, bits: u32) -> WeightSize {
        WeightSize::new(bits, self.order_bits, self.claims.weight_degree())
    }

    fn suits_elimination(&self, items: &[u32]) -> bool {
        let is_in_order = self.claims.weighs_in_order() && items.chunks(1).all(|item| self.is_one_equation(item));
        is_in_order && items.len() >= FEWEST_TO_KEEP && self.own_pairings(items) < FEWEST_TO_KEEP
    }

    fn error(&self, items: &[u32], weights: Weights<C>) -> Option<Vec<u64>> {
        Some(self.merger.value(combined(self.claims, items, weights).factors())).filter(|value| !is_one(value))
    }

    fn error_time(&self, items: &[u32]) -> f64 {
        self.round_time(1, items, self.own_pairings(items))
    }

    fn exponent(&self, base: &Vec<u64>, power: &Vec<u64>, most: usize) -> Option<usize> {
        self.merger.evaluator.exponent(base, power, most)
    }
}
