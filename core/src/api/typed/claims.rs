//! What a scheme tells the core about its items, and how the core checks them.

use super::curves::{Fr, PairingCurve, TypedCurve};
use super::product::Product;
use crate::batch::Randomness;
use crate::equations::{EquationTests, Merger, WeightSize};
use crate::parallel;
use ark_ff::{AdditiveGroup, Field};
use foldhash::fast::RandomState;
use std::collections::HashMap;
use std::fmt;

/// The items whose products are held at once, when each is checked alone.
const ALONE_AT_ONCE: usize = 256;
/// The bits of a half of a full scalar.
const FULL_HALF_BITS: u32 = 128;

/// Well-formed items, each of which claims that one or more products of pairings are 1.
pub trait Claims: Sync {
    /// The curve of the pairings.
    type Curve: PairingCurve;

    /// The number of items.
    fn count(&self) -> usize;

    /// What one item brings to a combination.
    fn size(&self, item: usize) -> ClaimSize;

    /// The pairings that every combination has, whatever its items. For planning only.
    fn shared_pairings(&self) -> usize {
        2
    }

    /// The terms that every combination has, such as those of [`Product::push_fixed`]. For planning only.
    fn constant_terms(&self) -> usize {
        0
    }

    /// The highest degree of an equation's exponent as a polynomial in the weights: 2 for aᵢ·bⱼ. The weights are made
    /// longer to pay for it.
    fn weight_degree(&self) -> u32 {
        1
    }

    /// Pushes the equations of `items`, which ascend, each raised to an exponent of its own: one weight, or a
    /// polynomial in the weights. **Soundness rests on the exponents being linearly independent.**
    ///
    /// It is called again with subsets when a batch fails, so hashes and challenges are best computed beforehand.
    fn combine<'a>(
        &'a self,
        items: &[usize],
        weights: &mut Weights<Self::Curve>,
        product: &mut Product<'a, Self::Curve>,
    );
}

/// What one item of [`Claims`] brings to a combination.
#[derive(Clone, Copy, Debug)]
pub struct ClaimSize {
    equations: usize,
    shared_terms: usize,
    own_pairings: usize,
}

impl ClaimSize {
    /// **Soundness rests on `equations`** being 1 only for an item with one equation: alone, such an item is checked
    /// exactly, with every weight 1. The rest is for planning. `shared_terms` go into sums that items share, and each of
    /// `own_pairings` needs a Miller loop.
    pub fn new(equations: usize, shared_terms: usize, own_pairings: usize) -> Self {
        Self { equations, shared_terms, own_pairings }
    }
}

/// The exponents of one combination. Only the core makes them, from the operating system's randomness.
pub struct Weights<C: TypedCurve>(Source<C>);

enum Source<C: TypedCurve> {
    /// For an exact check of one equation.
    Ones,
    /// 1, 2, 3, … to find a suspect, and never for a verdict. It holds the last that was drawn.
    Counting(Fr<C>),
    Random(WeightSize, Box<Randomness>),
    #[cfg_attr(not(any(test, feature = "measure")), expect(dead_code, reason = "only tests fix their weights"))]
    Fixed(std::vec::IntoIter<Fr<C>>),
}

impl<C: TypedCurve> Weights<C> {
    pub(super) fn ones() -> Self {
        Self(Source::Ones)
    }

    pub(super) fn random(size: WeightSize, randomness: Randomness) -> Self {
        Self(Source::Random(size, Box::new(randomness)))
    }

    /// A fresh weight, independent of all others.
    pub fn draw(&mut self) -> Fr<C> {
        match &mut self.0 {
            Source::Ones => Fr::<C>::ONE,
            Source::Counting(last) => {
                *last += Fr::<C>::ONE;
                *last
            }
            Source::Random(size, randomness) => C::glv().join(size.draw(randomness)),
            Source::Fixed(weights) => weights.next().expect("the test gave enough weights"),
        }
    }

    /// Yields these in turn, for tests of [`Claims::combine`]. No check takes it. Not part of the stable interface.
    #[cfg(any(test, feature = "measure"))]
    #[doc(hidden)]
    pub fn fixed(weights: Vec<Fr<C>>) -> Self {
        Self(Source::Fixed(weights.into_iter()))
    }
}

impl<C: TypedCurve> fmt::Debug for Weights<C> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Weights").finish_non_exhaustive()
    }
}

/// Ready-made [`Claims`]: each item is that one [`Product`] is 1. Collect it from the products.
#[derive(Clone, Debug)]
pub struct Equations<'a, C: PairingCurve> {
    products: Vec<Product<'a, C>>,
    sizes: Vec<ClaimSize>,
    shared_pairings: usize,
}

impl<'a, C: PairingCurve> FromIterator<Product<'a, C>> for Equations<'a, C> {
    fn from_iter<I: IntoIterator<Item = Product<'a, C>>>(products: I) -> Self {
        let products: Vec<_> = products.into_iter().collect();
        let mut uses: HashMap<_, usize, RandomState> = HashMap::default();
        products.iter().flat_map(Product::term_counts).for_each(|(q, _)| *uses.entry(q).or_default() += 1);
        // A point of G2 counts as shared if most equations have it.
        let is_shared = |count: usize| 2 * count > products.len();
        let size = |product: &Product<'a, C>| {
            let (shared, own): (Vec<_>, Vec<_>) = product.term_counts().partition(|(q, _)| is_shared(uses[q]));
            ClaimSize::new(1, shared.iter().map(|(_, terms)| terms).sum(), own.len())
        };
        let sizes = products.iter().map(size).collect();
        let shared_pairings = uses.values().filter(|count| is_shared(**count)).count();
        Self { products, sizes, shared_pairings }
    }
}

impl<C: PairingCurve> Claims for Equations<'_, C> {
    type Curve = C;

    fn count(&self) -> usize {
        self.products.len()
    }

    fn size(&self, item: usize) -> ClaimSize {
        self.sizes[item]
    }

    fn shared_pairings(&self) -> usize {
        self.shared_pairings
    }

    fn combine<'a>(&'a self, items: &[usize], weights: &mut Weights<C>, product: &mut Product<'a, C>) {
        for &item in items {
            product.push_power(&self.products[item], weights.draw());
        }
    }
}

/// [`Claims`] as the search sees them.
pub(super) struct ClaimTests<'a, C> {
    pub claims: &'a dyn Claims<Curve = C>,
    pub merger: Merger,
    pub order_bits: u32,
}

impl<C: PairingCurve> ClaimTests<'_, C> {
    fn weight_size(&self, bits: u32) -> WeightSize {
        WeightSize::new(bits, self.order_bits, self.claims.weight_degree())
    }

    fn is_one_equation(&self, set: &[u32]) -> bool {
        matches!(set, [item] if self.claims.size(*item as usize).equations == 1)
    }

    fn combined(&self, set: &[u32], mut weights: Weights<C>) -> Product<'_, C> {
        let items: Vec<usize> = set.iter().map(|item| *item as usize).collect();
        let mut product = Product::new();
        self.claims.combine(&items, &mut weights, &mut product);
        product
    }

    /// Whether each set's combination is 1, for one draw of weights.
    fn round(&self, sets: &[&[u32]], size: WeightSize, randomness: &mut Randomness) -> Vec<bool> {
        let jobs = sets.iter().map(|set| match self.is_one_equation(set) {
            true => (set, Weights::ones()),
            false => (set, Weights::random(size, randomness.fork())),
        });
        let products = parallel::map(jobs, |(set, weights)| self.combined(set, weights));
        self.merger.are_one(parallel::map(products.iter(), Product::factors))
    }

    /// The nominal time of `sets` products that hold `items` between them, and the number of their own pairings.
    fn round_time(&self, sets: usize, items: impl Iterator<Item = u32>) -> (f64, usize) {
        let mut shared_terms = sets * self.claims.constant_terms();
        let mut own_pairings = 0;
        for size in items.map(|item| self.claims.size(item as usize)) {
            shared_terms += size.shared_terms;
            own_pairings += size.own_pairings;
        }
        let shared_pairings = sets * self.claims.shared_pairings();
        // About half of the terms have a bare weight, and so one full half's worth of bits.
        let scalars = (3 * shared_terms).div_ceil(2 * shared_pairings.max(1));
        let sums = self.merger.g1.time(shared_pairings, scalars, FULL_HALF_BITS);
        (sums + self.merger.evaluator.time(sets, shared_pairings + own_pairings), own_pairings)
    }
}

impl<C: PairingCurve> EquationTests for ClaimTests<'_, C> {
    fn alone_time(&self, items: &[u32]) -> f64 {
        self.round_time(items.len(), items.iter().copied()).0
    }

    fn together_time(&self, sets: &[&[u32]], bits: u32) -> f64 {
        let size = self.weight_size(bits);
        let (time, own_pairings) = self.round_time(sets.len(), sets.iter().flat_map(|set| set.iter().copied()));
        f64::from(size.rounds) * (time + self.merger.g1.time(own_pairings, 2, size.half_bits))
    }

    fn alone(&self, items: &[u32], bits: u32, randomness: &mut Randomness) -> Vec<bool> {
        let sets: Vec<&[u32]> = items.chunks(1).collect();
        sets.chunks(ALONE_AT_ONCE).flat_map(|sets| self.together(sets, bits, randomness)).collect()
    }

    fn together(&self, sets: &[&[u32]], bits: u32, randomness: &mut Randomness) -> Vec<bool> {
        let mut size = self.weight_size(bits);
        if sets.iter().all(|set| self.is_one_equation(set)) {
            size.rounds = 1;
        }
        size.all_rounds(sets.len(), || self.round(sets, size, randomness))
    }

    /// It needs one weight for each item. Its two products have short weights, and take about 1.5 times a check's sums.
    fn suspect_time(&self, items: &[u32]) -> Option<f64> {
        let applies = self.claims.weight_degree() == 1 && items.chunks(1).all(|item| self.is_one_equation(item));
        let (time, own_pairings) = self.round_time(2, items.iter().chain(&items[..items.len() / 2]).copied());
        (applies && own_pairings == 0).then_some(time)
    }

    /// If only the k-th item is false, with the value v, the weights 1, 1, … give v and the weights 1, 2, … give vᵏ.
    fn lone_suspect(&self, items: &[u32]) -> Option<u32> {
        let sources = [Source::Ones, Source::Counting(Fr::<C>::ZERO)];
        let products = parallel::map(sources.into_iter(), |source| self.combined(items, Weights(source)));
        Some(items[self.merger.exponent(products[0].factors(), products[1].factors(), items.len())? - 1])
    }
}
