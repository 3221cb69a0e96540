//! What callers cannot see: the halves of scalars, the weights, and the rate at which false items escape.

use super::claim_search::ClaimTests;
use super::curves::sealed::Internals;
use super::elimination::{Elimination, Valued};
use super::*;
use crate::batch::Randomness;
use crate::equations::{EquationTests, Factor};
use crate::msm::Half;
use crate::points::Backends;
use crate::{Backend, Curve};
use ark_ff::{Field, UniformRand, Zero};
use std::collections::{BTreeMap, HashSet};
use std::iter::successors;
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
        ClaimTests::new(self, Verification::new(Options::new()).unwrap().merger::<Bn254>(), 254)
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

/// Item k is e(P, Q)^error = 1 for P and Q of logarithm k + 2, written with a pairing of its own or without.
struct InOrder {
    errors: Vec<i64>,
    own_pairs: Vec<(G1<Bn254>, G2<Bn254>)>,
    /// The generator. Being prepared, its pairing counts as shared.
    shared: PreparedG2<Bn254>,
    /// Each item's weight, since they were last taken.
    drawn: Mutex<BTreeMap<usize, Fr<Bn254>>>,
}

impl InOrder {
    const COUNT: usize = 64;

    fn new(has_own_pairs: bool) -> Self {
        let generators = (G1::generator(), G2::generator());
        let multiples = successors(Some(generators), |&(p, q)| Some((p + generators.0, q + generators.1)));
        let own_pairs = multiples.skip(1).take(if has_own_pairs { Self::COUNT } else { 0 }).collect();
        Self { errors: vec![0; Self::COUNT], own_pairs, shared: PreparedG2::new(generators.1), drawn: Mutex::default() }
    }

    fn plant(&mut self, planted: &[(usize, i64)]) {
        self.errors.fill(0);
        planted.iter().for_each(|&(item, error)| self.errors[item] = error);
    }

    fn tests(&self) -> Elimination<ClaimTests<'_, Bn254>> {
        Elimination::new(ClaimTests::new(self, Verification::new(Options::new()).unwrap().merger::<Bn254>(), 254))
    }

    fn take_drawn(&self) -> Vec<Fr<Bn254>> {
        std::mem::take(&mut *self.drawn.lock().unwrap()).into_values().collect()
    }

    /// The logarithm of the combination of `items`.
    fn naive(&self, items: &[u32], weight: impl Fn(usize) -> Fr<Bn254>) -> Fr<Bn254> {
        let term = |item: usize| weight(item) * Fr::<Bn254>::from(self.errors[item] * (item as i64 + 2).pow(2));
        items.iter().map(|item| term(*item as usize)).sum()
    }
}

impl Claims for InOrder {
    type Curve = Bn254;

    fn count(&self) -> usize {
        Self::COUNT
    }

    fn size(&self, _: usize) -> ClaimSize {
        ClaimSize::new(1, 1, usize::from(!self.own_pairs.is_empty()))
    }

    fn weighs_in_order(&self) -> bool {
        true
    }

    fn combine<'a>(&'a self, items: &[usize], weights: &mut Weights<Bn254>, product: &mut Product<'a, Bn254>) {
        for &item in items {
            let weight = weights.draw();
            self.drawn.lock().unwrap().insert(item, weight);
            let mut error = self.errors[item];
            if let Some(&(p, q)) = self.own_pairs.get(item) {
                product.push(weight, p, q);
                error -= 1;
            }
            product.push(weight * Fr::<Bn254>::from(error * (item as i64 + 2).pow(2)), G1::generator(), &self.shared);
        }
    }
}

fn longest_half(weights: &[Fr<Bn254>]) -> Option<u32> {
    weights.iter().flat_map(|weight| Bn254::glv().split(weight).unwrap()).map(Half::bits).max()
}

#[test]
fn the_parts_of_a_failed_check_get_the_naive_verdicts_for_its_weights() {
    let all = Vec::from_iter(0..InOrder::COUNT as u32);
    let parts = Vec::from_iter(all.chunks(8));
    let mut claims = InOrder::new(true);
    claims.plant(&[(0, 1), (15, -1), (16, 2), (40, 1), (47, -1), (63, 1)]);
    let mut randomness = Randomness::seeded(7);
    let mut escapes = 0;
    for _ in 0..40 {
        let tests = claims.tests();
        let passed = tests.together(&[&all], 1, &mut randomness)[0];
        let drawn = claims.take_drawn();
        let passes = |items: &[u32]| claims.naive(items, |item| drawn[item]).is_zero();
        assert_eq!(passed, passes(&all));
        if !passed {
            let verdicts = tests.together(&parts, 2, &mut randomness);
            assert_eq!(verdicts, Vec::from_iter(parts.iter().map(|part| passes(part))));
            escapes += [0, 1, 2, 7].iter().filter(|part| verdicts[**part]).count();
        }
    }
    // A quarter of 160.
    assert!((20..60).contains(&escapes), "{escapes}");
}

#[test]
fn weights_serve_only_the_parts_and_the_bits_that_they_were_drawn_for_and_only_once() {
    let all = Vec::from_iter(0..InOrder::COUNT as u32);
    let [parts, others] = [8, 9].map(|size| Vec::from_iter(all.chunks(size)));
    let mut claims = InOrder::new(true);
    claims.plant(&[(20, 1)]);
    let mut randomness = Randomness::seeded(8);
    for (sets, bits, is_reused) in [(&parts, 41, true), (&parts, 42, false), (&others, 41, false)] {
        let tests = claims.tests();
        assert_eq!(tests.together(&[&all], 40, &mut randomness), [false]);
        let first = claims.take_drawn();
        assert_eq!(longest_half(&first), Some(21));
        for is_reused in [is_reused, false] {
            let verdicts = tests.together(sets, bits, &mut randomness);
            assert_eq!(verdicts, Vec::from_iter(sets.iter().map(|set| !set.contains(&20))));
            assert_eq!(claims.take_drawn() == first, is_reused);
        }
    }
}

/// Their parts cannot use the Miller values that were kept.
#[test]
fn claims_that_draw_in_another_order_get_the_right_verdicts() {
    struct Reversed(InOrder);

    impl Claims for Reversed {
        type Curve = Bn254;

        fn count(&self) -> usize {
            self.0.count()
        }

        fn size(&self, item: usize) -> ClaimSize {
            self.0.size(item)
        }

        fn combine<'a>(&'a self, items: &[usize], weights: &mut Weights<Bn254>, product: &mut Product<'a, Bn254>) {
            self.0.combine(&Vec::from_iter(items.iter().rev().copied()), weights, product);
        }
    }

    let all = Vec::from_iter(0..InOrder::COUNT as u32);
    for has_own_pairs in [true, false] {
        let mut claims = Reversed(InOrder::new(has_own_pairs));
        claims.0.plant(&[(9, 1)]);
        let merger = Verification::new(Options::new()).unwrap().merger::<Bn254>();
        let tests = Elimination::new(ClaimTests::new(&claims, merger, 254));
        let mut randomness = Randomness::seeded(9);
        assert_eq!(tests.together(&[&all], 40, &mut randomness), [false]);
        assert_eq!(tests.suspect_time(&all), None);
        let verdicts = tests.together(&Vec::from_iter(all.chunks(8)), 41, &mut randomness);
        assert_eq!(verdicts, Vec::from_iter((0..8).map(|part| part != 1)));
    }
}

#[test]
fn a_lone_false_item_is_the_suspect_wherever_it_stands_and_clears_just_the_others() {
    let all = Vec::from_iter(0..InOrder::COUNT as u32);
    let mut claims = InOrder::new(false);
    let mut randomness = Randomness::seeded(10);
    for planted in 0..InOrder::COUNT {
        claims.plant(&[(planted, -5)]);
        let tests = claims.tests();
        assert_eq!(tests.together(&[&all], 40, &mut randomness), [false]);
        // One bit more, and six for the 64 sets.
        assert_eq!(longest_half(&claims.take_drawn()), Some(24));
        assert_eq!(tests.lone_suspect(&all), Some(planted as u32));
        claims.take_drawn();
        let (left_out, bits) = [(planted, 41), (planted, 42), (planted ^ 1, 41)][planted % 3];
        let rest = Vec::from_iter(all.iter().copied().filter(|item| *item as usize != left_out));
        assert_eq!(tests.together(&[&rest], bits, &mut randomness), [left_out == planted]);
        assert_eq!(claims.take_drawn().is_empty(), planted % 3 == 0);
    }
}

#[test]
fn a_second_false_item_is_cleared_just_when_the_naive_sum_is_zero_and_within_the_bound() {
    const TRIALS: usize = 600;
    let all = Vec::from_iter(0..InOrder::COUNT as u32);
    let mut claims = InOrder::new(false);
    // The two have the same value, and so frame the item between them whenever their weights are equal.
    claims.plant(&[(10, 32 * 32), (30, 12 * 12)]);
    let mut randomness = Randomness::seeded(11);
    let mut escapes = 0;
    for _ in 0..TRIALS {
        let tests = claims.tests();
        if tests.together(&[&all], 1, &mut randomness) == [true] {
            continue;
        }
        let drawn = claims.take_drawn();
        let weight = |item: usize, suspect: u32| drawn[item] * Fr::<Bn254>::from(item as i64 - i64::from(suspect));
        let naive =
            all.iter().copied().find(|suspect| claims.naive(&[10, 30], |item| weight(item, *suspect)).is_zero());
        assert_eq!(tests.lone_suspect(&all), naive);
        escapes += usize::from(naive.is_some());
    }
    assert!((1..TRIALS / 4).contains(&escapes), "{escapes}");
}

#[test]
fn false_items_that_frame_a_true_one_or_hide_each_other_are_all_named() {
    let verification = Verification::new(Options::new()).unwrap();
    for mut claims in [true, false].map(InOrder::new) {
        for planted in
            [&[(63, 1)][..], &[(10, 1024), (30, 144)], &[(10, 1024), (30, -144)], &[(0, 1), (1, -2), (30, 1)]]
        {
            claims.plant(planted);
            let named = verification.false_items(&claims).unwrap();
            assert_eq!(named, Vec::from_iter(planted.iter().map(|(item, _)| *item)));
        }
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
    is_in_order: bool,
}

impl<P: Point> SumErrors<P> {
    fn new(errors: &[i64]) -> Self {
        let g = P::generator();
        Self { errors: errors.to_vec(), drawn: Mutex::default(), points: [g, g + g], is_in_order: false }
    }

    fn in_order(count: usize, planted: &[(usize, i64)]) -> Self {
        let mut claims = Self { is_in_order: true, ..Self::new(&vec![0; count]) };
        planted.iter().for_each(|&(item, error)| claims.errors[item] = error);
        claims
    }

    fn take_drawn(&self) -> Vec<Fr<P::Curve>> {
        std::mem::take(&mut *self.drawn.lock().unwrap())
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

    fn weighs_in_order(&self) -> bool {
        self.is_in_order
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
            let drawn = claims.take_drawn();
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
fn false_sums_that_frame_a_true_one_or_hide_each_other_are_all_named() {
    let many = [(0, 1), (1, -1), (77, 1), (78, -2), (79, 1), (599, 5)];
    for planted in [&many[..], &[(599, 1)], &[(10, 1), (30, 1)], &[(10, 1), (30, -1)]] {
        for is_in_order in [true, false] {
            let claims = SumErrors::<G1<Secp256k1>> { is_in_order, ..SumErrors::in_order(600, planted) };
            let named = Verification::new(Options::new()).unwrap().false_sums(&claims).unwrap();
            assert_eq!(named, Vec::from_iter(planted.iter().map(|(item, _)| *item)));
        }
    }
}

#[test]
fn a_lone_false_sum_is_named_by_two_combinations_and_its_own_test() {
    const COUNT: usize = 256;
    for planted in [0, 16, 17, COUNT - 1] {
        let claims = SumErrors::<G1<Secp256k1>>::in_order(COUNT, &[(planted, 3)]);
        // In lanes, sums this short are so cheap alone that the planner passes elimination over.
        let options = Options::new().soundness_bits(60).backend(Backend::Portable);
        assert_eq!(Verification::new(options).unwrap().false_sums(&claims).unwrap(), [planted]);
        let drawn = claims.take_drawn();
        assert_eq!((drawn.len(), drawn.last()), (2 * COUNT + 1, Some(&Fr::<Secp256k1>::ONE)));
        // 62 bits for a first check, one more for a second, and eight for the 256 sets.
        let halves = drawn[..COUNT].iter().flat_map(|weight| Secp256k1::glv().split(weight).unwrap());
        assert_eq!(halves.map(Half::bits).max(), Some(36));
    }
}

#[test]
fn a_second_false_sum_is_cleared_just_when_the_naive_sum_is_zero_and_within_the_bound() {
    const TRIALS: usize = 600;
    let verification = Verification::new(Options::new()).unwrap();
    let all = Vec::from_iter(0..8);
    let claims = SumErrors::<G1<P256>>::in_order(all.len(), &[(1, 1), (5, 1)]);
    let mut randomness = Randomness::seeded(12);
    let mut escapes = 0;
    for _ in 0..TRIALS {
        let tests = Elimination::new(verification.sum_tests(&claims));
        claims.take_drawn();
        let passed = tests.together(&[&all], 1, &mut randomness)[0];
        let drawn = claims.take_drawn();
        assert_eq!(passed, (drawn[1] + drawn[5]).is_zero());
        let term = |item: usize, suspect: u32| drawn[item] * Fr::<P256>::from(item as i64 - i64::from(suspect));
        let naive = all.iter().copied().find(|suspect| !passed && (term(1, *suspect) + term(5, *suspect)).is_zero());
        assert_eq!(tests.lone_suspect(&all), naive);
        escapes += usize::from(naive.is_some());
    }
    assert!((1..TRIALS / 4).contains(&escapes), "{escapes}");
}

#[test]
fn the_exponent_of_a_multiple_is_found_just_within_its_range() {
    let claims = SumErrors::<G1<Secp256k1>>::new(&[]);
    let tests = Verification::new(Options::new()).unwrap().sum_tests(&claims);
    let base = claims.points[1];
    for multiple in -3..=30i64 {
        let power = base * Fr::<Secp256k1>::from(multiple);
        for most in [15, 16, 24] {
            let expected = usize::try_from(multiple).ok().filter(|multiple| (1..=most).contains(multiple));
            assert_eq!(tests.exponent(&base, &power, most), expected);
        }
    }
}

fn assert_a_partner_changes_no_product<C: PairingCurve>() {
    let times = |log: i64| G1::<C>::generator() * Fr::<C>::from(log);
    let h = G2::<C>::generator();
    let prepared = PreparedG2::with_partner(h * Fr::<C>::from(5), times(3));
    // Terms (scalar, logarithm) with the prepared point, and whether its kept value serves.
    let cases: [(&[(i64, i64)], bool); 5] = [
        (&[(1, 3)], true),
        (&[(2, 3)], false),
        (&[(1, 4)], false),
        (&[(1, 3), (1, 4)], false),
        (&[(1, 3), (1, 3)], false),
    ];
    for backend in [Backend::Auto, Backend::Portable] {
        let verification = Verification::new(Options::new().backend(backend)).unwrap();
        for (terms, is_known) in cases {
            let total: i64 = terms.iter().map(|(scalar, log)| 5 * scalar * log).sum();
            for error in [0, 1, 15] {
                let product = Product::new()
                    .times(terms.iter().map(|&(scalar, log)| (scalar.into(), times(log))), &prepared)
                    .times([((error - total).into(), times(1))], h);
                assert_eq!(verification.is_one(&product), error == 0);
                assert_eq!(product.factors().iter().any(|factor| matches!(factor, Factor::Known(_))), is_known);
            }
        }
    }
}

#[test]
fn a_kept_pairing_stands_only_for_its_own_term() {
    assert_a_partner_changes_no_product::<Bn254>();
    assert_a_partner_changes_no_product::<Bls12_381>();
}

#[test]
fn a_failed_set_passes_only_once_its_suspect_has_left() {
    let verification = Verification::new(Options::new()).unwrap();
    let all = Vec::from_iter(0..8);
    let claims = SumErrors::<G1<Secp256k1>>::in_order(all.len(), &[(3, 1)]);
    let tests = Elimination::new(verification.sum_tests(&claims));
    let mut randomness = Randomness::seeded(13);
    for bits in [40, 41] {
        assert_eq!(tests.together(&[&all], bits, &mut randomness), [false]);
    }
}

#[test]
fn a_first_check_that_one_weight_cannot_reach_takes_two_rounds() {
    /// With the number of its combinations.
    struct Counted(InOrder, Mutex<usize>);

    impl Claims for Counted {
        type Curve = Bn254;

        fn count(&self) -> usize {
            self.0.count()
        }

        fn size(&self, item: usize) -> ClaimSize {
            self.0.size(item)
        }

        fn weighs_in_order(&self) -> bool {
            true
        }

        fn combine<'a>(&'a self, items: &[usize], weights: &mut Weights<Bn254>, product: &mut Product<'a, Bn254>) {
            *self.1.lock().unwrap() += 1;
            self.0.combine(items, weights, product);
        }
    }

    let all = Vec::from_iter(0..InOrder::COUNT as u32);
    for has_own_pairs in [true, false] {
        let claims = Counted(InOrder::new(has_own_pairs), Mutex::default());
        let merger = Verification::new(Options::new()).unwrap().merger::<Bn254>();
        let tests = Elimination::new(ClaimTests::new(&claims, merger, 254));
        assert_eq!(tests.together(&[&all], 258, &mut Randomness::seeded(14)), [true]);
        assert_eq!(*claims.1.lock().unwrap(), 2);
    }
}

#[test]
fn a_lone_equation_takes_no_round_from_the_item_beside_it() {
    let claims = Errors::new(&[&[0], &[0, 0]], 1);
    assert_eq!(claims.tests().alone(&[0, 1], 258, &mut Randomness::seeded(15)), [true, true]);
    // Two rounds of two weights.
    let drawn = claims.drawn.into_inner().unwrap();
    assert_eq!(drawn.iter().filter(|weight| **weight != Fr::<Bn254>::ONE).collect::<HashSet<_>>().len(), 4);
}

/// The second equation of an item would shift the weights of all after it, and could be cleared with a neighbour's.
#[test]
fn elimination_needs_one_equation_in_every_item() {
    struct Promising(Errors);

    impl Claims for Promising {
        type Curve = Bn254;

        fn count(&self) -> usize {
            self.0.count()
        }

        fn size(&self, item: usize) -> ClaimSize {
            self.0.size(item)
        }

        fn weighs_in_order(&self) -> bool {
            true
        }

        fn combine<'a>(&'a self, items: &[usize], weights: &mut Weights<Bn254>, product: &mut Product<'a, Bn254>) {
            self.0.combine(items, weights, product);
        }
    }

    let all = Vec::from_iter(0..64);
    for (errors, suspect) in [(&[1][..], Some(5)), (&[0, 1], None)] {
        let mut items = [&[0][..]; 64];
        items[5] = errors;
        let claims = Promising(Errors::new(&items, 1));
        let merger = Verification::new(Options::new()).unwrap().merger::<Bn254>();
        let tests = Elimination::new(ClaimTests::new(&claims, merger, 254));
        assert_eq!(tests.together(&[&all], 40, &mut Randomness::seeded(16)), [false]);
        assert_eq!(tests.lone_suspect(&all), suspect);
    }
}

#[test]
fn sums_that_do_not_promise_their_order_get_no_suspect() {
    struct Reversed(SumErrors<G1<Secp256k1>>);

    impl SumClaims for Reversed {
        type Point = G1<Secp256k1>;

        fn count(&self) -> usize {
            self.0.count()
        }

        fn terms_per_item(&self) -> usize {
            self.0.terms_per_item()
        }

        fn combine(&self, items: &[usize], weights: &mut Weights<Secp256k1>) -> Vec<(Fr<Secp256k1>, Self::Point)> {
            self.0.combine(&Vec::from_iter(items.iter().rev().copied()), weights)
        }
    }

    let all = Vec::from_iter(0..16);
    let claims = Reversed(SumErrors::in_order(all.len(), &[(3, 1)]));
    let tests = Elimination::new(Verification::new(Options::new()).unwrap().sum_tests(&claims));
    assert_eq!(tests.together(&[&all], 40, &mut Randomness::seeded(17)), [false]);
    assert_eq!(tests.lone_suspect(&all), None);
}

#[test]
fn sums_that_announce_no_terms_are_still_tested_alone() {
    struct Unannounced(SumErrors<G1<Secp256k1>>);

    impl SumClaims for Unannounced {
        type Point = G1<Secp256k1>;

        fn count(&self) -> usize {
            self.0.count()
        }

        fn terms_per_item(&self) -> usize {
            0
        }

        fn combine(&self, items: &[usize], weights: &mut Weights<Secp256k1>) -> Vec<(Fr<Secp256k1>, Self::Point)> {
            self.0.combine(items, weights)
        }
    }

    let claims = Unannounced(SumErrors::new(&[0, 1]));
    let tests = Verification::new(Options::new()).unwrap().sum_tests(&claims);
    assert_eq!(tests.alone(&[0, 1], 40, &mut Randomness::seeded(19)), [true, false]);
}

#[test]
fn a_first_check_passes_true_items_and_leaves_other_weights_to_the_next() {
    let all = Vec::from_iter(0..InOrder::COUNT as u32);
    for claims in [true, false].map(InOrder::new) {
        let mut randomness = Randomness::seeded(20);
        let drawn = [(); 2].map(|()| {
            assert_eq!(claims.tests().together(&[&all], 40, &mut randomness), [true]);
            claims.take_drawn()
        });
        assert_eq!(drawn.iter().flatten().collect::<HashSet<_>>().len(), 2 * InOrder::COUNT);
    }
}

/// The count of an item's own pairings is for planning only.
#[test]
fn pairings_that_an_item_did_not_announce_still_count() {
    struct Understated(InOrder);

    impl Claims for Understated {
        type Curve = Bn254;

        fn count(&self) -> usize {
            self.0.count()
        }

        fn size(&self, item: usize) -> ClaimSize {
            ClaimSize::new(1, 1, usize::from(item >= 8))
        }

        fn combine<'a>(&'a self, items: &[usize], weights: &mut Weights<Bn254>, product: &mut Product<'a, Bn254>) {
            self.0.combine(items, weights, product);
        }
    }

    let all = Vec::from_iter(0..InOrder::COUNT as u32);
    let merger = Verification::new(Options::new()).unwrap().merger::<Bn254>();
    let mut claims = Understated(InOrder::new(true));
    let mut randomness = Randomness::seeded(18);
    assert_eq!(ClaimTests::new(&claims, merger, 254).together(&[&all], 40, &mut randomness), [true]);
    claims.0.plant(&[(63, 1)]);
    let tests = ClaimTests::new(&claims, merger, 254);
    assert_eq!(tests.together(&[&all], 40, &mut randomness), [false]);
    let verdicts = tests.together(&Vec::from_iter(all.chunks(8)), 41, &mut randomness);
    assert_eq!(verdicts, Vec::from_iter((0..8).map(|part| part != 7)));
}

#[test]
fn each_stream_of_weights_takes_a_share_of_the_budget() {
    let verification = Verification::new(Options::new().soundness_bits(60)).unwrap();
    // The j-th share is 60 + 2⌊log₂j⌋ + 1 bits.
    for half_bits in [31, 32, 32, 33] {
        let mut weights = verification.weights::<Bn254>().unwrap();
        assert_eq!(longest_half(&Vec::from_iter((0..100).map(|_| weights.draw()))), Some(half_bits));
    }
}
