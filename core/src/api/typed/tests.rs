//! What callers cannot see: the halves of scalars, the weights, and the rate at which false items escape.

use super::claims::ClaimTests;
use super::curves::sealed::Internals;
use super::*;
use crate::batch::Randomness;
use crate::equations::EquationTests;
use crate::msm::Half;
use crate::points::Backends;
use crate::{Backend, Curve};
use ark_ff::{Field, UniformRand, Zero};
use std::collections::HashSet;
use std::sync::Mutex;

fn assert_splits<C: TypedCurve>() {
    let glv = C::glv();
    let one = Fr::<C>::ONE;
    assert!((glv.lambda.square() + glv.lambda + one).is_zero());
    let half = (one + one).inverse().unwrap();
    let mut rng = ark_std::test_rng();
    let edges = [Fr::<C>::zero(), one, -one, half, -half, glv.lambda, glv.lambda * half, -glv.lambda * half];
    for scalar in edges.into_iter().chain((0..3000).map(|_| Fr::<C>::rand(&mut rng))) {
        let halves = glv.split(&scalar).unwrap();
        // The top word is all zeros or all ones, and weighs 2^128.
        let [a, b] = halves.map(|Half([low, high, sign])| {
            Fr::<C>::from(u128::from(high) << 64 | u128::from(low))
                + Fr::<C>::from(sign as i64) * (one + one).pow([128])
        });
        assert!(a + b * glv.lambda == scalar && halves.iter().all(|half| half.bits() <= 129));
    }
    let mut randomness = Randomness::seeded(1);
    for bits in [1, 2, 66, 100, 120] {
        let halves = [(); 2].map(|()| randomness.signed(bits));
        assert_eq!(glv.split(&glv.join(halves)), Some(halves.map(Half::from)));
    }
}

#[test]
fn halves_join_to_their_scalar_and_short_ones_come_back() {
    assert_splits::<Bls12_381>();
    assert_splits::<Bls12_377>();
    assert_splits::<Bn254>();
    assert_splits::<Secp256k1>();
}

/// Each item's equations are e(error·G, H) = 1.
struct Errors {
    items: Vec<Vec<i64>>,
    degree: u32,
    drawn: Mutex<Vec<Fr<Bn254>>>,
}

impl Errors {
    fn new(items: &[&[i64]], degree: u32) -> Self {
        Self { items: items.iter().map(|errors| errors.to_vec()).collect(), degree, drawn: Mutex::default() }
    }

    fn tests(&self) -> ClaimTests<'_, Bn254> {
        ClaimTests {
            claims: self,
            merger: Verification::new(Options::new()).unwrap().merger::<Bn254>(),
            order_bits: 254,
        }
    }
}

impl Claims for Errors {
    type Curve = Bn254;

    fn count(&self) -> usize {
        self.items.len()
    }

    fn size(&self, item: usize) -> ClaimSize {
        ClaimSize::new(self.items[item].len(), 1, 0)
    }

    fn weight_degree(&self) -> u32 {
        self.degree
    }

    fn combine<'a>(&'a self, items: &[usize], weights: &mut Weights<Bn254>, product: &mut Product<'a, Bn254>) {
        for &error in items.iter().flat_map(|item| &self.items[*item]) {
            let factors: Vec<_> = (0..self.degree).map(|_| weights.draw()).collect();
            product.push(
                factors.iter().product::<Fr<Bn254>>() * Fr::<Bn254>::from(error),
                G1::generator(),
                G2::generator(),
            );
            self.drawn.lock().unwrap().extend(factors);
        }
    }
}

#[test]
fn false_items_escape_at_the_rate_of_the_bound() {
    const TRIALS: usize = 800;
    // (items, degree, bits, the exact rate): a product of two weights from 16 values is zero 31 times in 256.
    let cases: [(&[&[i64]], _, _, _); 4] = [
        (&[&[0], &[1]], 1, 2, 1.0 / 4.0),
        (&[&[1], &[-1]], 1, 4, 1.0 / 16.0),
        (&[&[1, -1]], 1, 2, 1.0 / 4.0),
        (&[&[0], &[1]], 2, 3, 31.0 / 256.0),
    ];
    for (items, degree, bits, rate) in cases {
        let set: Vec<u32> = (0..items.len() as u32).collect();
        let passed =
            Errors::new(items, degree).tests().together(&vec![&set[..]; TRIALS], bits, &mut Randomness::seeded(2));
        let escapes = passed.iter().filter(|passed| **passed).count() as f64;
        let expected = TRIALS as f64 * rate;
        assert!(rate <= 0.5f64.powi(bits as i32) && (escapes - expected).abs() < 4.0 * expected.sqrt(), "{escapes}");
    }
}

#[test]
fn a_lone_false_item_is_the_suspect_wherever_it_stands() {
    for count in [1, 2, 8, 9, 10] {
        let suspect = |errors: &dyn Fn(u32) -> i64| {
            let claims =
                Errors { items: (0..3 * count).map(|item| vec![errors(item)]).collect(), ..Errors::new(&[], 1) };
            claims.tests().lone_suspect(&Vec::from_iter((0..3 * count).step_by(3)))
        };
        for planted in (0..3 * count).step_by(3) {
            assert_eq!(suspect(&|item| if item == planted { -5 } else { 0 }), Some(planted));
        }
        assert_eq!(suspect(&|_| 0), None);
    }
}

#[test]
fn false_items_that_frame_a_true_one_or_hide_each_other_are_all_named() {
    let verification = Verification::new(Options::new()).unwrap();
    // The suspect is item 20, no item, and the false item 30.
    for planted in [&[(10, 1), (30, 1)][..], &[(10, 1), (30, -1)], &[(10, 1), (11, -2), (12, 1), (30, 1)]] {
        let mut claims = Errors::new(&[&[0][..]; 600], 1);
        planted.iter().for_each(|&(item, error)| claims.items[item] = vec![error]);
        assert_eq!(verification.false_items(&claims).unwrap(), Vec::from_iter(planted.iter().map(|(item, _)| *item)));
    }
}

#[test]
fn only_a_lone_equation_goes_without_weights() {
    let claims = Errors::new(&[&[1], &[0], &[1, -1], &[0, 0]], 1);
    assert_eq!(claims.tests().alone(&[0, 1, 2, 3], 128, &mut Randomness::seeded(3)), [false, true, false, true]);
    let drawn = claims.drawn.into_inner().unwrap();
    assert_eq!(drawn.iter().filter(|weight| **weight == Fr::<Bn254>::ONE).count(), 2);
    assert_eq!(drawn.iter().collect::<HashSet<_>>().len(), 5);
}

#[test]
fn weights_grow_with_each_share_of_the_budget_and_never_repeat() {
    let verification = Verification::new(Options::new().soundness_bits(60)).unwrap();
    // The first check of the j-th search gets 60 + 2⌊log₂j⌋ + 2 bits.
    for half_bits in [31, 32, 32, 33] {
        let claims = Errors::new(&[&[0][..]; 100], 1);
        assert!(verification.false_items(&claims).unwrap().is_empty());
        let drawn = claims.drawn.into_inner().unwrap();
        assert_eq!((drawn.len(), drawn.iter().collect::<HashSet<_>>().len()), (100, 100));
        let halves = drawn.iter().flat_map(|weight| Bn254::glv().split(weight).unwrap());
        assert_eq!(halves.map(Half::bits).max(), Some(half_bits));
    }
}

#[test]
fn bits_beyond_one_weight_take_a_second_round() {
    let claims = Errors::new(&[&[0], &[0]], 1);
    assert_eq!(claims.tests().together(&[&[0, 1]], 258, &mut Randomness::seeded(4)), [true]);
    assert_eq!(claims.drawn.into_inner().unwrap().iter().collect::<HashSet<_>>().len(), 4);
}

#[test]
fn a_power_of_a_product_scales_its_fixed_terms_too() {
    let [g, h] = [1, 2].map(|log| G1::<Bn254>::generator() * Fr::<Bn254>::from(log));
    let q = G2::generator();
    let bases = FixedBases::new(&[h]);
    let mut product = Product::new();
    product.push(3.into(), g, q);
    product.push_fixed(&[5.into()], &bases, q);
    let mut power = Product::new();
    power.push_power(&product, 7.into());
    assert_eq!(power.terms(), [(21.into(), g, q), (35.into(), h, q)]);
}

#[test]
fn each_option_takes_effect_and_leaves_the_others() {
    let options = Options::new().soundness_bits(40).identify(false).backend(Backend::Portable);
    let verification = Verification::new(options).unwrap();
    let portable = Backends::new(Curve::Bn254, Backend::Portable).unwrap();
    assert!(std::ptr::eq(verification.backends::<Bn254>().wide, portable.wide));
    assert_eq!((verification.soundness_bits(), verification.identifies()), (40, false));
    assert!(Verification::new(Options::new()).unwrap().identifies());
}

/// Each item claims that error·G is the identity, in two terms.
struct SumErrors<P: Point> {
    errors: Vec<i64>,
    drawn: Mutex<Vec<Fr<P::Curve>>>,
    /// G and 2G.
    points: [P; 2],
}

impl<P: Point> SumErrors<P> {
    fn new(errors: &[i64]) -> Self {
        let g = P::generator();
        Self { errors: errors.to_vec(), drawn: Mutex::default(), points: [g, g + g] }
    }
}

impl<P: Point> SumClaims for SumErrors<P> {
    type Point = P;

    fn count(&self) -> usize {
        self.errors.len()
    }

    fn terms_per_item(&self) -> usize {
        2
    }

    fn combine(&self, items: &[usize], weights: &mut Weights<P::Curve>) -> Vec<(Fr<P::Curve>, P)> {
        let terms = items.iter().flat_map(|item| {
            let weight = weights.draw();
            self.drawn.lock().unwrap().push(weight);
            [(weight * Fr::<P::Curve>::from(self.errors[*item] + 2), self.points[0]), (-weight, self.points[1])]
        });
        terms.collect()
    }
}

fn assert_sums_escape_at_the_bound<P: Point>() {
    const TRIALS: usize = 800;
    let verification = Verification::new(Options::new()).unwrap();
    for (errors, bits) in [([0, 1], 2), ([1, -1], 2), ([1, -1], 4)] {
        let claims = SumErrors::<P>::new(&errors);
        let tests = verification.sum_tests(&claims);
        let mut randomness = Randomness::seeded(5);
        let mut escapes = 0.0;
        for _ in 0..TRIALS {
            let passed = tests.together(&[&[0, 1]], bits, &mut randomness)[0];
            // The verdict is that of the naive sum, for the weights drawn.
            let drawn = std::mem::take(&mut *claims.drawn.lock().unwrap());
            let naive: Fr<P::Curve> =
                drawn.iter().zip(errors).map(|(it, error)| *it * Fr::<P::Curve>::from(error)).sum();
            assert_eq!((drawn.len(), passed), (2, naive.is_zero()));
            escapes += f64::from(passed);
        }
        let expected = TRIALS as f64 * 0.5f64.powi(bits as i32);
        assert!((escapes - expected).abs() < 4.0 * expected.sqrt(), "{escapes}");
    }
}

#[test]
fn false_sums_escape_just_when_the_naive_sum_is_zero_and_at_the_rate_of_the_bound() {
    assert_sums_escape_at_the_bound::<G1<Secp256k1>>();
    assert_sums_escape_at_the_bound::<G1<P256>>();
    assert_sums_escape_at_the_bound::<G1<Bls12_381>>();
}

#[test]
fn every_round_gates_the_verdict_on_a_sum() {
    /// False only in one call of `combine`.
    struct FalseOnce(usize, Mutex<usize>);

    impl SumClaims for FalseOnce {
        type Point = G1<Secp256k1>;

        fn count(&self) -> usize {
            2
        }

        fn terms_per_item(&self) -> usize {
            1
        }

        fn combine(&self, _: &[usize], weights: &mut Weights<Secp256k1>) -> Vec<(Fr<Secp256k1>, Self::Point)> {
            let mut calls = self.1.lock().unwrap();
            *calls += 1;
            Vec::from_iter((*calls == self.0).then(|| (weights.draw(), G1::generator())))
        }
    }

    let verification = Verification::new(Options::new()).unwrap();
    for (round, passes) in [(1, false), (2, false), (3, true)] {
        let claims = FalseOnce(round, Mutex::default());
        assert_eq!(verification.sum_tests(&claims).together(&[&[0, 1]], 258, &mut Randomness::seeded(6)), [passes]);
    }
}

#[test]
fn sums_get_weights_of_the_budgets_length_and_a_lone_one_gets_none() {
    let verification = Verification::new(Options::new().soundness_bits(60)).unwrap();
    let longest = |drawn: Vec<_>| drawn.iter().flat_map(|it| Secp256k1::glv().split(it).unwrap()).map(Half::bits).max();
    for half_bits in [31, 32, 32, 33] {
        let claims = SumErrors::<G1<Secp256k1>>::new(&[0; 100]);
        assert!(verification.false_sums(&claims).unwrap().is_empty());
        let drawn = claims.drawn.into_inner().unwrap();
        assert_eq!((drawn.iter().collect::<HashSet<_>>().len(), longest(drawn)), (100, Some(half_bits)));
    }
    let mut weights = verification.weights::<Secp256k1>().unwrap();
    assert_eq!(longest((0..100).map(|_| weights.draw()).collect()), Some(33));
    assert!(Verification::new(Options::new().soundness_bits(256)).unwrap().weights::<Secp256k1>().is_err());

    let claims = SumErrors::<G1<Secp256k1>>::new(&[1]);
    assert_eq!(verification.false_sums(&claims).unwrap(), [0]);
    assert_eq!(claims.drawn.into_inner().unwrap(), [Fr::<Secp256k1>::ONE]);
}

#[test]
fn false_sums_that_hide_each_other_are_all_named() {
    let mut claims = SumErrors::<G1<Secp256k1>>::new(&[0; 600]);
    [(0, 1), (1, -1), (77, 1), (78, -2), (79, 1), (599, 5)]
        .iter()
        .for_each(|&(item, error)| claims.errors[item] = error);
    assert_eq!(Verification::new(Options::new()).unwrap().false_sums(&claims).unwrap(), [0, 1, 77, 78, 79, 599]);
}
