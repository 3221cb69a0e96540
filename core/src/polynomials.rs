//! Polynomials over the scalars, given by their values at roots of unity, in the lanes of a back end.
//!
//! With ω of order 2ᵏ, position i stands for xᵢ = ω^revₖ(i). In this order x₂ᵢ and x₂ᵢ₊₁ = −x₂ᵢ are the square roots of
//! xᵢ, and the first 2ᵐ positions hold the 2ᵐ-th roots of unity. Block j of n positions holds the roots of Xⁿ − xⱼ.
//!
//! Values are imported times the back end's constant. All is linear in them, so one factor mends each result.

use crate::field::{MAX_LANES, OnPrime, Prime, Product, integer};
use std::array::from_fn;

/// A big-endian integer below r.
pub(crate) type Value = [u8; 32];
/// An integer below r, lowest word first.
pub(crate) type Words = [u64; 4];
/// Lists of values of one length, each with its weight.
pub(crate) type WeightedLists<'a> = Vec<(Words, &'a [Value])>;

/// One domain on one back end. Every length is a power of two, from twice the most lanes to the domain's size.
pub(crate) trait Polynomials: Send + Sync {
    /// p(z), for the polynomial of degree below n that has these n values on block 0.
    fn evaluate(&self, values: &[Value], z: Words) -> Words;
    /// Σ weight·list, position by position.
    fn weighted_sum(&self, length: usize, lists: &WeightedLists<'_>) -> Vec<Words>;
    /// The coefficients, lowest first, of the sum of the polynomials of degree below `length` that have the values
    /// Σ weight·list on the blocks with these numbers.
    fn interpolate(&self, length: usize, blocks: &[(usize, WeightedLists<'_>)]) -> Vec<Words>;
}

/// Makes the [`Polynomials`] of the domain that `root` generates, which has `size` positions.
pub(crate) struct BuildPolynomials {
    pub root: Words,
    pub size: usize,
}

impl OnPrime for BuildPolynomials {
    type Output = Box<dyn Polynomials>;

    fn run<P: Prime>(self, field: P) -> Self::Output {
        let pair_powers = |base: &P::Elem| {
            let (mut cells, mut power) = (vec![P::BLANK; self.size / 2], field.one());
            for exponent in 0..self.size / 2 {
                let pair = exponent.reverse_bits() >> (usize::BITS + 1 - self.size.ilog2());
                field.scatter(&power, 1, &mut cells[pair], |cell, _| cell);
                power = field.mul(&power, base);
            }
            cells
        };
        let root = field.import(&integers::<P>(|_| self.root));
        let (roots, inverses) = (pair_powers(&root), pair_powers(&field.invert(&root)));
        let unscale = field.invert(&field.import_scaled(&[integer(&1u8.into()); MAX_LANES]));
        let mends = std::iter::successors(Some(unscale), |mend| Some(field.half(mend)));
        Box::new(InLanes { mends: mends.take(self.size.ilog2() as usize + 1).collect(), field, roots, inverses })
    }
}

struct InLanes<P: Prime> {
    field: P,
    /// x₂ᵢ for each pair i of positions.
    roots: Vec<P::Cell>,
    /// 1/x₂ᵢ.
    inverses: Vec<P::Cell>,
    /// Entry m undoes the constant of the import, and divides by 2ᵐ.
    mends: Vec<P::Elem>,
}

#[inline(always)]
pub(crate) fn words(value: &Value) -> Words {
    let big_endian = value.as_chunks().0;
    from_fn(|word| u64::from_be_bytes(big_endian[3 - word]))
}

#[inline(always)]
fn integers<P: Prime>(of_lane: impl Fn(usize) -> Words) -> [P::Integer; MAX_LANES] {
    let mut integers = [P::Integer::default(); MAX_LANES];
    for (lane, integer) in integers[..P::LANES].iter_mut().enumerate() {
        integer.as_mut().copy_from_slice(&of_lane(lane));
    }
    integers
}

/// A weight, and the list that it weighs, for each lane.
type Term<'a, P> = (crate::field::Elem<P>, [&'a [Value]; MAX_LANES]);

impl<P: Prime> InLanes<P> {
    #[inline(never)]
    fn load(&self, lists: &[&[Value]; MAX_LANES], position: usize) -> P::Elem {
        self.field.inlined(
            #[inline(always)]
            || self.field.import_scaled(&integers::<P>(|lane| words(&lists[lane][position]))),
        )
    }

    fn unload(&self, element: &P::Elem) -> [Words; MAX_LANES] {
        self.field.export(element).map(|integer| from_fn(|word| integer.as_ref()[word]))
    }

    fn sum_of_lanes(&self, element: &P::Elem) -> P::Elem {
        let f = &self.field;
        let mut cells = [P::BLANK; MAX_LANES];
        f.scatter(element, P::ALL, &mut cells, |cells, lane| &mut cells[lane]);
        cells[1..P::LANES].iter().fold(f.gather(|_| &cells[0]), |sum, cell| f.add(&sum, &f.gather(|_| cell)))
    }

    fn weighted(&self, terms: &[Term<'_, P>], position: usize) -> P::Elem {
        let f = &self.field;
        let sums = terms.chunks(2).map(|terms| match terms {
            [(weight, lists), (other_weight, others)] => {
                let (values, other_values) = (self.load(lists, position), self.load(others, position));
                f.dot(&[Product::of(weight, &values), Product::of(other_weight, &other_values)])
            }
            _ => f.mul(&terms[0].0, &self.load(&terms[0].1, position)),
        });
        sums.reduce(|total, sum| f.add(&total, &sum)).unwrap_or(f.zero())
    }
}

/// One equal part for each lane.
fn parts<P: Prime>(values: &[Value]) -> [&[Value]; MAX_LANES] {
    let length = values.len() / P::LANES;
    from_fn(|lane| &values[lane % P::LANES * length..][..length])
}

impl<P: Prime> Polynomials for InLanes<P> {
    /// n·p(z) = (zⁿ − 1)·Σ vᵢxᵢ/(z − xᵢ) = z·N − (zⁿ − 1)·Σ vᵢ, where N/(zⁿ − 1) = Σ vᵢ/(z − xᵢ). The fractions are
    /// added in pairs: a/(z − x) + b/(z + x) = ((a + b)z + (a − b)x)/(z² − x²). Nothing is divided, so z may be a root.
    fn evaluate(&self, values: &[Value], z: Words) -> Words {
        let f = &self.field;
        let z = f.import(&integers::<P>(|_| z));
        let fold = |sum: &P::Elem, difference: &P::Elem, power: &P::Elem, first_pair: usize, stride: usize| {
            let roots = f.gather(|lane| &self.roots[first_pair + lane * stride]);
            f.dot(&[Product::of(sum, power), Product::of(difference, &roots)])
        };
        let (lists, pairs) = (parts::<P>(values), values.len() / P::LANES / 2);
        let mut total = f.zero();
        let mut numerators = Vec::from_iter((0..pairs).map(|pair| {
            let (a, b) = (self.load(&lists, 2 * pair), self.load(&lists, 2 * pair + 1));
            let sum = f.add(&a, &b);
            total = f.add(&total, &sum);
            fold(&sum, &f.sub(&a, &b), &z, pair, pairs)
        }));
        let mut power = f.square(&z);
        for pairs in (0..pairs.ilog2()).rev().map(|level| 1 << level) {
            for pair in 0..pairs {
                let (a, b) = (&numerators[2 * pair], &numerators[2 * pair + 1]);
                numerators[pair] = fold(&f.add(a, b), &f.sub(a, b), &power, pair, pairs);
            }
            power = f.square(&power);
        }
        // The last pairs lie across the lanes.
        let mut numerator = numerators[0];
        for _ in 0..P::LANES.ilog2() {
            let mut cells = [P::BLANK; 2 * MAX_LANES];
            f.scatter(&numerator, P::ALL, &mut cells, |cells, lane| &mut cells[lane]);
            let (a, b) = (f.gather(|lane| &cells[2 * lane]), f.gather(|lane| &cells[2 * lane + 1]));
            numerator = fold(&f.add(&a, &b), &f.sub(&a, &b), &power, 0, 1);
            power = f.square(&power);
        }
        let scaled = f.cross(&z, &numerator, &f.sub(&power, &f.one()), &self.sum_of_lanes(&total));
        self.unload(&f.mul(&scaled, &self.mends[values.len().ilog2() as usize]))[0]
    }

    fn weighted_sum(&self, length: usize, lists: &WeightedLists<'_>) -> Vec<Words> {
        let f = &self.field;
        let term = |&(weight, list)| (f.mul(&f.import(&integers::<P>(|_| weight)), &self.mends[0]), parts::<P>(list));
        let terms = Vec::from_iter(lists.iter().map(term));
        let mut totals = vec![f.zero(); length / P::LANES];
        // A few lists at a time, so that the prefetcher can follow them.
        for terms in terms.chunks(2) {
            for (position, total) in totals.iter_mut().enumerate() {
                *total = f.add(total, &self.weighted(terms, position));
            }
        }
        let totals = Vec::from_iter(totals.iter().map(|total| self.unload(total)));
        (0..P::LANES).flat_map(|lane| totals.iter().map(move |lanes| lanes[lane])).collect()
    }

    fn interpolate(&self, length: usize, blocks: &[(usize, WeightedLists<'_>)]) -> Vec<Words> {
        let f = &self.field;
        let blank = vec![[0; 32]; length];
        let mut totals = vec![f.zero(); length];
        for blocks in blocks.chunks(P::LANES) {
            let term = |rank: usize| {
                let lanes: [_; MAX_LANES] = from_fn(|lane| {
                    blocks.get(lane).and_then(|(_, lists)| lists.get(rank).copied()).unwrap_or(([0; 4], &blank))
                });
                let weights = f.import(&integers::<P>(|lane| lanes[lane].0));
                (f.mul(&weights, &self.mends[length.ilog2() as usize]), lanes.map(|(_, list)| list))
            };
            let terms = Vec::from_iter((0..blocks.iter().map(|(_, lists)| lists.len()).max().unwrap_or(0)).map(term));
            let mut values = Vec::from_iter((0..length).map(|position| self.weighted(&terms, position)));
            // The remainders a and b modulo X^width ∓ x make (a + b)/2 + X^width·(a − b)/2x modulo their product.
            for width in (0..length.ilog2()).map(|step| 1 << step) {
                for (pair, halves) in values.chunks_exact_mut(2 * width).enumerate() {
                    let number = |lane| blocks.get(lane).map_or(0, |(number, _): &(usize, _)| *number);
                    let inverses = f.gather(|lane| &self.inverses[number(lane) * (length / (2 * width)) + pair]);
                    let (low, high) = halves.split_at_mut(width);
                    for (a, b) in low.iter_mut().zip(high) {
                        (*a, *b) = (f.add(a, b), f.mul(&f.sub(a, b), &inverses));
                    }
                }
            }
            totals.iter_mut().zip(&values).for_each(|(total, value)| *total = f.add(total, value));
        }
        totals.iter().map(|total| self.unload(&self.sum_of_lanes(total))[0]).collect()
    }
}
