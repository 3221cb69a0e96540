//! What a scheme tells the core about its items, and how the core checks them.

use super::curves::{Fr, PairingCurve, TypedCurve};
use super::product::Product;
use crate::batch::Randomness;
use crate::equations::WeightSize;
use ark_ff::Field;
use foldhash::fast::RandomState;
use std::collections::HashMap;
use std::fmt;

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

    /// Whether `combine` raises the equation of the k-th of its items to the k-th weight, and to no other, wherever
    /// each item has one equation. A lone false item is then named sooner, and **soundness rests on it**.
    fn weighs_in_order(&self) -> bool {
        false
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
    pub(super) equations: usize,
    pub(super) shared_terms: usize,
    pub(super) own_pairings: usize,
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
    Random(WeightSize, Box<Randomness>),
    /// Random ones, with the k-th multiplied by k. It holds the last k.
    Counting(WeightSize, Box<Randomness>, u64),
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

    pub(super) fn counting(size: WeightSize, randomness: Randomness) -> Self {
        Self(Source::Counting(size, Box::new(randomness), 0))
    }

    /// A fresh weight, independent of all others.
    pub fn draw(&mut self) -> Fr<C> {
        match &mut self.0 {
            Source::Ones => Fr::<C>::ONE,
            Source::Counting(size, randomness, last) => {
                *last += 1;
                C::glv().join(size.draw(randomness)) * Fr::<C>::from(*last)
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

    fn weighs_in_order(&self) -> bool {
        true
    }

    fn combine<'a>(&'a self, items: &[usize], weights: &mut Weights<C>, product: &mut Product<'a, C>) {
        for &item in items {
            product.push_power(&self.products[item], weights.draw());
        }
    }
}
