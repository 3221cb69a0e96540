//! One call's work, under one error budget.

use super::batches::{Members, OnCurve};
use super::claim_search::ClaimTests;
use super::claims::{Claims, Weights};
use super::curves::sealed::Internals;
use super::curves::{Bls12_381, Bn254, Fr, PairingCurve, PrimeOrderCurve, TypedCurve};
use super::elimination::Elimination;
use super::point::{G1, Point, combination, coordinates, evaluate, member, verdicts};
use super::product::Product;
use super::sums::{SumClaims, SumTests};
use crate::batch::{Budget, Goal, Randomness, search};
use crate::encoding::EncodedList;
use crate::equations::{EquationTests, Evaluator, Merger, Splitting, WeightSize};
use crate::hash::Expander;
use crate::msm::{GeneratorSum, LinearCombination};
use crate::points::{Backends, ListPlan};
use crate::{Encoding, Error, Group, Options, PairingAlgorithm, Reason, parallel};
use ark_ff::AdditiveGroup;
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

    /// aG + bP for each (a, b, P), where G is the generator: several times faster than [`msm_each`](Self::msm_each).
    pub fn generator_sums<C: PrimeOrderCurve>(&self, sums: &[(Fr<C>, Fr<C>, G1<C>)]) -> Vec<G1<C>> {
        const JOB_SUMS: usize = 256;
        let glv = C::glv();
        let generator = glv.generator(Group::G1);
        let context = self.backends::<C>().for_count(sums.len());
        let evaluator = context.generator_sums(generator, glv.image_power(Group::G1));
        let job = sums.len().div_ceil(parallel::threads()).next_multiple_of(8).clamp(8, JOB_SUMS);
        let totals = parallel::map(sums.chunks(job), |sums| {
            let sums = sums.iter().map(|(a, b, point)| {
                let (b, point) = coordinates(point).map_or((Fr::<C>::ZERO, generator), |point| (*b, point));
                GeneratorSum { of_generator: glv.parts(a), of_point: glv.parts(&b), point }
            });
            evaluator.evaluate(&sums.collect::<Vec<_>>())
        });
        totals.iter().flatten().map(|total| member(total.as_deref())).collect()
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

    /// The false items, ascending. If all are true, that takes one weighted sum.
    ///
    /// # Errors
    /// If the operating system has no randomness.
    pub fn false_sums<T: SumClaims>(&self, claims: &T) -> Result<Vec<usize>, Error> {
        let tests = Elimination::new(self.sum_tests(claims));
        Ok(self.name_failures(&tests, claims.count(), &mut Randomness::from_os()?))
    }

    /// Weights for one check that the caller makes itself, with one weight for each equation, because its input is
    /// streamed. **Ask only once the input is fixed, and never show them to its sender.**
    ///
    /// # Errors
    /// If one weight cannot reach the soundness, or the operating system has no randomness.
    pub fn weights<C: TypedCurve>(&self) -> Result<Weights<C>, Error> {
        let size = WeightSize::new(self.budget.take_share(), self.backends::<C>().wide.order_bits, 1);
        if size.rounds > 1 {
            let message = format!("one weight on {} cannot reach {} bits", C::CURVE, self.soundness_bits());
            return Err(Error::bad_option("soundness_bits", message));
        }
        Ok(Weights::random(size, Randomness::from_os()?))
    }

    pub(super) fn search<C: PairingCurve>(
        &self,
        claims: &dyn Claims<Curve = C>,
        randomness: &mut Randomness,
    ) -> Vec<usize> {
        let tests = ClaimTests::new(claims, self.merger::<C>(), self.backends::<C>().wide.order_bits);
        self.name_failures(&Elimination::new(tests), claims.count(), randomness)
    }

    pub(super) fn sum_tests<'a, P: Point>(&self, claims: &'a dyn SumClaims<Point = P>) -> SumTests<'a, P> {
        let backends = self.backends::<P::Curve>();
        SumTests { claims, backends, msm: P::Curve::glv().msm(backends, P::GROUP) }
    }

    /// One search, with one share of the budget.
    fn name_failures(&self, tests: &dyn EquationTests, count: usize, randomness: &mut Randomness) -> Vec<usize> {
        let all: Vec<u32> = (0..u32::try_from(count).expect("memory holds fewer than 2^32 items")).collect();
        let goal = Goal { bits: self.budget.take_share(), identify: self.options.identify };
        let mut splitting = Splitting::hopeful(tests, &all, goal.bits);
        search(&mut splitting, all, goal, randomness).into_iter().map(|item| item as usize).collect()
    }

    pub(super) fn backends<C: TypedCurve>(&self) -> Backends {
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
