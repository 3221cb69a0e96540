//! Batch checks composed from a peer's own calls, as a user who has read the papers would write them.

use crate::inputs::generator;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use std::collections::BTreeMap;
use std::time::Instant;

const SOUNDNESS_BITS: f64 = 128.0;

/// A peer's G1 or G2.
pub trait PeerPoint: Clone {
    type Sum: Clone;
    /// Of the cofactor; `None` if that is 1.
    const LEAST_PRIME: Option<usize>;

    /// Checks the curve's equation, and not the subgroup.
    fn decode(bytes: &[u8]) -> Self;
    fn is_member(&self) -> bool;
    /// Of at least one point.
    fn sum(points: &[Self]) -> Self::Sum;
    fn add(total: &mut Self::Sum, term: &Self::Sum);
    fn normalize(sums: &[Self::Sum]) -> Vec<Self>;
}

/// How a peer tests a list of points.
#[derive(Clone, Copy, Debug)]
pub enum Membership {
    Exact,
    /// Each pass adds every point to one of radix^digits buckets, and tests one combination for each digit. The radix
    /// is at most the cofactor's least prime.
    Batch {
        radix: usize,
        digits: u32,
    },
}

impl Membership {
    /// By a trial of one pass of each plan.
    pub fn fastest<P: PeerPoint>(points: &[P]) -> Self {
        let time = |work: &dyn Fn() -> bool| {
            let once = |_| {
                let start = Instant::now();
                assert!(work(), "the peer accepts members");
                start.elapsed().as_secs_f64()
            };
            (0..if points.len() > 1 << 12 { 1 } else { 5 }).map(once).fold(f64::MAX, f64::min)
        };
        let mut best = (time(&|| points[0].is_member()) * points.len() as f64, Self::Exact);
        let least_prime = P::LEAST_PRIME.unwrap_or(0);
        for radix in [least_prime, 16, 32, 64].into_iter().filter(|radix| (2..=least_prime.min(64)).contains(radix)) {
            let suits = |digits: &u32| {
                radix.checked_pow(*digits).is_some_and(|buckets| (2..4096).contains(&(points.len() / buckets)))
            };
            for digits in (1..10).filter(suits) {
                let total = time(&|| pass(points, radix, digits, &mut generator())) * f64::from(passes(radix, digits));
                if total < best.0 {
                    best = (total, Self::Batch { radix, digits });
                }
            }
        }
        best.1
    }

    pub fn accepts<P: PeerPoint>(self, points: &[P]) -> bool {
        let mut random = generator();
        match self {
            Self::Exact => points.iter().all(P::is_member),
            Self::Batch { radix, digits } => {
                (0..passes(radix, digits)).all(|_| pass(points, radix, digits, &mut random))
            }
        }
    }
}

fn passes(radix: usize, digits: u32) -> u32 {
    (SOUNDNESS_BITS / (radix as f64).log2() / f64::from(digits)).ceil() as u32
}

/// The sum of the points of each bucket but number 0, if it has any.
fn bucket_sums<P: PeerPoint>(count: usize, entries: impl ExactSizeIterator<Item = (usize, P)>) -> Vec<Option<P::Sum>> {
    let mut buckets = Vec::from_iter((0..count).map(|_| Vec::with_capacity(entries.len() / count * 5 / 4)));
    entries.filter(|(bucket, _)| *bucket != 0).for_each(|(bucket, point)| buckets[bucket].push(point));
    buckets.iter().map(|points| (!points.is_empty()).then(|| P::sum(points))).collect()
}

fn pass<P: PeerPoint>(points: &[P], radix: usize, digits: u32, random: &mut ChaCha8Rng) -> bool {
    let count = radix.pow(digits);
    let sums = bucket_sums(count, points.iter().map(|point| (random.random_range(0..count), point.clone())));
    let (numbers, sums): (Vec<usize>, Vec<_>) =
        (0..).zip(sums).filter_map(|(number, sum)| Some((number, sum?))).unzip();
    let sums = P::normalize(&sums);
    let combination = |place: u32| {
        let entries = numbers.iter().zip(&sums).map(|(number, sum)| (number / radix.pow(place) % radix, sum.clone()));
        let add = |total: &mut Option<P::Sum>, term: &Option<P::Sum>| match (total.as_mut(), term) {
            (Some(total), Some(term)) => P::add(total, term),
            (None, _) => total.clone_from(term),
            _ => {}
        };
        let (mut running, mut total) = (None, None);
        for sum in bucket_sums(radix, entries)[1..].iter().rev() {
            add(&mut running, sum);
            add(&mut total, &running);
        }
        total
    };
    P::normalize(&Vec::from_iter((0..digits).filter_map(combination))).iter().all(P::is_member)
}

/// A peer's pairing.
pub trait PeerCurve {
    type G1: PeerPoint;
    type G2: PeerPoint;
    /// Of 128 random bits.
    type Weight: Clone;
    /// Of an uncompressed point of G1. One of G2 has twice as many.
    const BYTES: usize;

    fn weight(random: &mut ChaCha8Rng) -> Self::Weight;
    fn weighted_sum(points: &[Self::G1], weights: &[Self::Weight]) -> <Self::G1 as PeerPoint>::Sum;
    /// By one Miller loop.
    fn product_is_one(left: &[Self::G1], right: &[Self::G2]) -> bool;
}

/// What checks equations of the shape of `sample`, each being uncompressed pairs back to back, as one product with a
/// pair for each distinct point of G2.
pub fn equation_batch<C: PeerCurve>(sample: &[Vec<u8>]) -> impl Fn(&[Vec<u8>]) -> bool + use<C> {
    /// For each point of G2, the numbers of its pairs.
    type Partners = Vec<Vec<usize>>;
    fn decode<C: PeerCurve>(equations: &[Vec<u8>]) -> (Vec<C::G1>, Vec<C::G2>, Partners) {
        let mut partners = BTreeMap::<&[u8], Vec<usize>>::new();
        let mut left = Vec::new();
        for pair in equations.iter().flat_map(|equation| equation.chunks(3 * C::BYTES)) {
            partners.entry(&pair[C::BYTES..]).or_default().push(left.len());
            left.push(C::G1::decode(&pair[..C::BYTES]));
        }
        (left, partners.keys().map(|bytes| C::G2::decode(bytes)).collect(), partners.into_values().collect())
    }
    let (left, right, _) = decode::<C>(sample);
    let tests = [Membership::fastest(&left), Membership::fastest(&right)];
    move |equations| {
        let (left, right, partners) = decode::<C>(equations);
        let pairs = left.len() / equations.len();
        let mut random = generator();
        let weights = Vec::from_iter(equations.iter().map(|_| C::weight(&mut random)));
        let merged = |partners: &Vec<usize>| {
            let points = Vec::from_iter(partners.iter().map(|&pair| left[pair].clone()));
            match equations {
                [_] => C::G1::sum(&points),
                _ => {
                    C::weighted_sum(&points, &Vec::from_iter(partners.iter().map(|pair| weights[pair / pairs].clone())))
                }
            }
        };
        tests[0].accepts(&left)
            && tests[1].accepts(&right)
            && C::product_is_one(&C::G1::normalize(&Vec::from_iter(partners.iter().map(merged))), &right)
    }
}
