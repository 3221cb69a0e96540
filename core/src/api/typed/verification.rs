//! One call's work, under one error budget.

use super::batches::{Members, OnCurve};
use super::claims::{ClaimTests, Claims};
use super::curves::{Bls12_381, Bn254, Fr, PairingCurve};
use super::point::{G1, Point, combination, coordinates, evaluate, member, verdicts};
use super::product::Product;
use crate::batch::{Budget, Goal, Randomness, search};
use crate::encoding::EncodedList;
use crate::equations::{Evaluator, Merger, Splitting};
use crate::hash::Expander;
use crate::msm::LinearCombination;
use crate::points::{Backends, ListPlan};
use crate::{Encoding, Error, Group, Options, PairingAlgorithm, Reason, parallel};
use foldhash::fast::RandomState;
use num_bigint::BigUint;
use std::collections::HashMap;
use std::marker::PhantomData;

/// One call's work: its points, sums and equations.
///
/// However many batches it validates or searches, their errors add up to at most 2^-`soundness_bits` for any one item.
/// Each draws randomness of its own from the operating system. The work runs on the current
/// [rayon](https://docs.rs/rayon) pool, in variable time.
#[derive(Debug)]
pub struct Verification {
    options: Options,
    budget: Budget,
}

impl Verification {
    /// With the whole error budget unspent.
    ///
    /// # Errors
    /// If the bits are out of range, or the CPU lacks the back end.
    pub fn new(options: Options) -> Result<Self, Error> {
        options.check()?;
        Ok(Self { options, budget: Budget::new(options.soundness_bits) })
    }

    /// As the options say.
    pub fn soundness_bits(&self) -> u32 {
        self.options.soundness_bits
    }

    /// Whether every false item is to be named.
    pub fn identifies(&self) -> bool {
        self.options.identify
    }

    /// Decodes strictly, and checks the curve equation. The identity is accepted: refusing it is a scheme's business.
    ///
    /// # Errors
    /// If the group has no such encoding. A bad point is not an error.
    pub fn decode<P: Point>(
        &self,
        encoding: Encoding,
        points: &[impl AsRef<[u8]> + Sync],
    ) -> Result<OnCurve<P>, Error> {
        let layout = P::Curve::CURVE.layout(P::GROUP, Some(encoding), "encoding")?;
        let plan =
            ListPlan::fastest(self.backends::<P::Curve>(), P::GROUP, layout, points.len(), self.budget.next_share());
        let list = plan.decode(EncodedList { count: points.len(), bytes: &|index| points[index].as_ref() });
        Ok(OnCurve { list, group: PhantomData })
    }

    /// Tests membership in a batch, and names every outsider.
    ///
    /// # Errors
    /// If the operating system has no randomness.
    pub fn members<P: Point>(&self, points: OnCurve<P>) -> Result<Members<P>, Error> {
        Ok(Members(verdicts(&points.list.into_members(&self.budget)?)))
    }

    /// [`decode`](Self::decode), then [`members`](Self::members). Equal bytes are decoded and tested once. One call for
    /// all the points of a group is far faster than several.
    ///
    /// # Errors
    /// As those two.
    pub fn validate<P: Point>(
        &self,
        encoding: Encoding,
        points: &[impl AsRef<[u8]> + Sync],
    ) -> Result<Members<P>, Error> {
        let mut distinct = Vec::with_capacity(points.len());
        let mut places = HashMap::with_capacity_and_hasher(points.len(), RandomState::default());
        let mut place = |bytes| {
            *places.entry(bytes).or_insert_with(|| {
                distinct.push(bytes);
                distinct.len() - 1
            })
        };
        let order: Vec<usize> = points.iter().map(|point| place(point.as_ref())).collect();
        let members = self.members::<P>(self.decode(encoding, &distinct)?)?;
        Ok(if distinct.len() == points.len() {
            members
        } else {
            Members(order.iter().map(|i| members.at(*i)).collect())
        })
    }

    /// Each message's point under RFC 9380's suite for the group, as [`Arithmetic::hash_to_group`] has it.
    ///
    /// [`Arithmetic::hash_to_group`]: crate::Arithmetic::hash_to_group
    ///
    /// # Errors
    /// If the domain separation tag `dst` is empty.
    pub fn hash_to<P: Point<Curve = Bls12_381>>(
        &self,
        messages: &[impl AsRef<[u8]>],
        dst: &[u8],
    ) -> Result<Vec<P>, Error> {
        let messages: Vec<&[u8]> = messages.iter().map(AsRef::as_ref).collect();
        let hasher = self.backends::<P::Curve>().for_count(messages.len()).hasher(P::GROUP);
        let hashes = verdicts(&hasher.hash(&messages, &Expander::new(dst)?));
        Ok(hashes.into_iter().map(|hash| hash.expect("every message has a point")).collect())
    }

    /// The last steps of hashing for each number, which is big-endian and below p: [`Arithmetic::map_to_group`].
    ///
    /// [`Arithmetic::map_to_group`]: crate::Arithmetic::map_to_group
    ///
    /// # Errors
    /// If any number is p or more.
    pub fn map_to_g1(&self, elements: &[[u8; 48]]) -> Result<Vec<G1<Bls12_381>>, Reason> {
        let elements: Vec<&[u8]> = elements.iter().map(|element| &element[..]).collect();
        let hasher = self.backends::<Bls12_381>().for_count(elements.len()).hasher(Group::G1);
        verdicts(&hasher.map(&elements)?).into_iter().collect()
    }

    /// For each big-endian hash h, the point with the first x of h, h + 1, … mod p that has one, and with
    /// y = (x³ + 3)^((p+1)/4). Neighbouring numbers share a point, so only a hash will do.
    pub fn try_and_increment(&self, hashes: &[[u8; 32]]) -> Vec<G1<Bn254>> {
        /// Enough to keep the lanes full in most rounds.
        const JOB: usize = 256;
        let context = self.backends::<Bn254>().for_count(hashes.len());
        let p = BigUint::new(context.modulus().iter().flat_map(|word| [*word as u32, (word >> 32) as u32]).collect());
        let start = |hash: &[u8; 32]| {
            let mut words = (BigUint::from_bytes_be(hash) % &p).to_u64_digits();
            words.resize(context.modulus().len(), 0);
            words
        };
        let lists = parallel::map(hashes.chunks(JOB), |hashes| {
            let starts = Vec::from_iter(hashes.iter().map(start));
            context.curve_operations(Group::G1).first_points(&Vec::from_iter(starts.iter().map(Vec::as_slice)))
        });
        lists.iter().flat_map(|list| list.iter()).map(|point| member(Some(point))).collect()
    }

    /// Many sums of small multiples at once, which share lanes and inversions. This aggregates keys.
    pub fn sum_each<'a, P: Point>(
        &self,
        sums: impl IntoIterator<Item = impl IntoIterator<Item = (i64, &'a P)>>,
    ) -> Vec<P> {
        let term = |(multiple, point): (i64, &'a P)| Some(([multiple.into(), 0], coordinates(point)?));
        let sums = sums.into_iter().map(|sum| LinearCombination::of_halves(sum.into_iter().filter_map(term)));
        evaluate(self.backends::<P::Curve>(), &Vec::from_iter(sums))
    }

    /// Σ scalar·point.
    pub fn msm<P: Point>(&self, terms: impl IntoIterator<Item = (Fr<P::Curve>, P)>) -> P {
        self.msm_each(&[terms.into_iter().collect()])[0]
    }

    /// Many sums at once, which share lanes and inversions.
    #[expect(clippy::type_complexity, reason = "an alias would hide the shape from callers")]
    pub fn msm_each<P: Point>(&self, sums: &[Vec<(Fr<P::Curve>, P)>]) -> Vec<P> {
        let sums: Vec<_> =
            sums.iter().map(|sum| combination(sum.iter().map(|(scalar, point)| (*scalar, point)))).collect();
        evaluate(self.backends::<P::Curve>(), &sums)
    }

    /// Whether the product is 1. The answer is exact.
    pub fn is_one<C: PairingCurve>(&self, product: &Product<'_, C>) -> bool {
        self.merger::<C>().are_one(vec![product.factors()])[0]
    }

    /// The false items, ascending. If all are true, that takes one weighted product.
    ///
    /// # Errors
    /// If the operating system has no randomness.
    pub fn false_items<T: Claims>(&self, claims: &T) -> Result<Vec<usize>, Error> {
        Ok(self.search(claims, &mut Randomness::from_os()?))
    }

    pub(super) fn search<C: PairingCurve>(
        &self,
        claims: &dyn Claims<Curve = C>,
        randomness: &mut Randomness,
    ) -> Vec<usize> {
        let count = u32::try_from(claims.count()).expect("memory holds fewer than 2^32 items");
        let all: Vec<u32> = (0..count).collect();
        let tests = ClaimTests { claims, merger: self.merger::<C>(), order_bits: self.backends::<C>().wide.order_bits };
        let goal = Goal { bits: self.budget.take_share(), identify: self.options.identify };
        let mut splitting = Splitting::hopeful(&tests, &all, goal.bits);
        search(&mut splitting, all, goal, randomness).into_iter().map(|item| item as usize).collect()
    }

    pub(super) fn backends<C: PairingCurve>(&self) -> Backends {
        Backends::new(C::CURVE, self.options.backend).expect("the back end was checked")
    }

    pub(super) fn merger<C: PairingCurve>(&self) -> Merger {
        let backends = self.backends::<C>();
        Merger {
            evaluator: Evaluator::new(backends, PairingAlgorithm::Miller),
            g1: C::glv().msm(backends, Group::G1),
            g2: C::glv().msm(backends, Group::G2),
        }
    }
}
