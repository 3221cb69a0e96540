//! G1, G2 or GT of one curve on one back end: its codec and its tests, behind an interface free of field types.

use super::residue::{PowerSymbol, Symbol};
use super::stock::{Stock, Stored, Tester};
use super::tate::{Tate, torsion_point};
use super::{Elements, Exact, Profile, x_only};
use crate::backend::{Cpu, OnPrime, OnTower, PerCurve};
use crate::curve::record::{Membership, Pairing};
use crate::curve::{Cyclotomic, Digits, HalfField, Law, Record, Relation, Summable, Weierstrass};
use crate::encoding::{Codec, Curved, Decoded, Layout, PointCodec, Status, TargetCodec};
use crate::field::{Field, MAX_LANES, Mask, Prime};
use crate::{Curve, Group, parallel};
use std::ops::Range;

/// Encoded elements, by index.
#[derive(Clone, Copy)]
pub(crate) struct Items<'a> {
    pub count: usize,
    pub bytes: &'a (dyn Fn(usize) -> &'a [u8] + Sync),
}

type OnBlock<'work, 'a> = dyn FnMut(Range<usize>, &[&'a [u8]]) + 'work;

impl<'a> Items<'a> {
    /// Calls `work` with each block of `lanes` items from `first`, and its place among the `count` taken.
    fn blocks(&self, first: usize, count: usize, lanes: usize, work: &mut OnBlock<'_, 'a>) {
        let mut block: [&[u8]; MAX_LANES] = [&[]; MAX_LANES];
        for start in (0..count).step_by(lanes) {
            let place = start..count.min(start + lanes);
            block.iter_mut().zip(place.clone()).for_each(|(item, index)| *item = (self.bytes)(first + index));
            work(place.clone(), &block[..place.len()]);
        }
    }

    fn test_blocks(&self, lanes: usize, test: &(dyn Fn(&[&[u8]]) -> Decoded<Mask> + Sync)) -> Vec<(Status, bool)> {
        let verdicts = parallel::map((0..self.count).step_by(lanes), |first| {
            let mut verdicts = Vec::with_capacity(lanes);
            self.blocks(first, lanes.min(self.count - first), lanes, &mut |_, block| {
                let (members, status) = test(block);
                verdicts.extend((0..block.len()).map(|lane| (status[lane], members >> lane & 1 == 1)));
            });
            verdicts
        });
        verdicts.concat()
    }
}

/// Blocks of `indices` that `encode` writes to their stretch of the output.
fn encode_blocks(
    profile: &Profile,
    width: usize,
    indices: &[u32],
    encode: &(dyn Fn(&[u32], &mut [u8]) + Sync),
) -> Vec<u8> {
    let (mut out, job) = (vec![0; indices.len() * width], parallel::job_size(profile.lanes, profile.decoding[0]));
    parallel::map(indices.chunks(job).zip(out.chunks_mut(job * width)), |(indices, out)| {
        indices
            .chunks(profile.lanes)
            .zip(out.chunks_mut(profile.lanes * width))
            .for_each(|(block, out)| encode(block, out));
    });
    out
}

pub(crate) trait Decoder: Send + Sync {
    fn profile(&self) -> &Profile;
    fn decode(&self, layout: &Layout, items: Items<'_>) -> (Box<dyn Chunk + '_>, Vec<Status>);
    /// Where the profile has `without_roots`: each compressed item's status short of its y, and whether it is a member.
    fn test_without_roots(&self, layout: &Layout, items: Items<'_>) -> Vec<(Status, bool)>;
    fn identity(&self, layout: &Layout) -> Vec<u8>;
}

/// Decoded elements that can be written again.
pub(crate) trait Chunk: Elements {
    /// The elements at `indices`, back to back.
    fn encode(&self, layout: &Layout, indices: &[u32]) -> Vec<u8>;
    /// The sum of each pair of elements, none of which may cancel.
    #[cfg(feature = "measure")]
    fn sums(&self, pairs: &[[u32; 2]]) -> Box<dyn Chunk + '_>;
}

type LaneTest<C> = Box<dyn Fn(&C, &Curved<C>) -> Mask + Send + Sync>;
type CompressedTest<C> = Box<dyn Fn(&Subgroup<C>, &Layout, &[&[u8]]) -> Decoded<Mask> + Send + Sync>;

pub(crate) struct Subgroup<C: Codec> {
    pub codec: C,
    profile: Profile,
    order: Digits,
    relation: Relation,
    tate: Option<LaneTest<C>>,
    without_roots: Option<CompressedTest<C>>,
    symbols: Vec<Box<dyn Symbol<C::Law>>>,
}

impl<C: Codec> Subgroup<C> {
    fn new(codec: C, record: &Record, membership: &Membership, cpu: Cpu) -> Self {
        let (order, relation) = (Digits::new(&record.r().into()), Relation::new(membership.relation, &record.seed()));
        let mut tests = vec![(Exact::Order, codec.law().times_cost(&order))];
        tests.extend(membership.least_prime.map(|_| (Exact::Endomorphism, relation.cost(codec.law()))));
        let mut profile = Profile::new(codec.law(), cpu, membership.least_prime, tests);
        profile.decoding = [false, true].map(|compressed| codec.cost(compressed));
        Self { codec, profile, order, relation, tate: None, without_roots: None, symbols: Vec::new() }
    }

    /// Elements whose status is not `OnCurve` are stored too, and mean nothing.
    pub fn decode(&self, layout: &Layout, items: Items<'_>) -> (Stock<'_, Self>, Vec<Status>) {
        let (mut stored, lanes) = (parallel::filled(C::Law::BLANK, items.count), self.profile.lanes);
        let job = parallel::job_size(lanes, self.profile.decoding[usize::from(layout.compressed)]);
        let status = parallel::map(stored.chunks_mut(job).enumerate(), |(part, stored)| {
            let mut status = Vec::with_capacity(stored.len());
            items.blocks(part * job, stored.len(), lanes, &mut |place, block| {
                let (elements, found) = &self.codec.decode(layout, block);
                self.codec.law().store(elements, &mut stored[place]);
                status.extend_from_slice(&found[..block.len()]);
            });
            status
        });
        (Stock { tester: self, stored }, status.concat())
    }
}

impl<F: Field> Subgroup<PointCodec<F>> {
    fn of_points(curve: Weierstrass<F>, record: &Record, group: Group, membership: &Membership, cpu: Cpu) -> Self {
        let mut subgroup = Self::new(PointCodec::new(curve, record), record, membership, cpu);
        if const { F::DEGREE <= 2 } && record.x_only.contains(&group) {
            let seed = Digits::new(&record.seed());
            subgroup.profile.without_roots = true;
            subgroup.without_roots = Some(Box::new(move |subgroup, layout, items| {
                let (x, status) = subgroup.codec.decode_x(layout, items);
                (x_only::members(&subgroup.codec.curve, &subgroup.relation, &seed, &x), status)
            }));
        }
        subgroup
    }

    pub fn g2(twist: F, record: &Record, pairing: &Pairing, cpu: Cpu) -> Self {
        Self::of_points(Weierstrass::twist(twist, record, pairing), record, Group::G2, &pairing.g2.membership, cpu)
    }
}

impl<P: Prime> Subgroup<PointCodec<P>> {
    pub fn g1(prime: P, record: &Record, cpu: Cpu) -> Self {
        let mut subgroup =
            Self::of_points(Weierstrass::base(prime, record), record, Group::G1, &record.g1.membership, cpu);
        let Some(torsion) = &record.torsion else { return subgroup };
        let torsion = torsion_point(&subgroup.codec, record, torsion);
        let tate = Tate::new(&subgroup.codec.curve, record, &torsion);
        subgroup.profile.tests.push((Exact::Tate, tate.cost() + subgroup.profile.inversion));
        subgroup.tate = Some(Box::new(move |codec, points| tate.members(&codec.curve, points)));
        if let Some(prefilter) = &record.prefilter {
            for &prime in prefilter.primes {
                let symbol = PowerSymbol::new(&subgroup.codec.curve, &torsion, prime, cpu);
                subgroup.profile.symbols.push(symbol.profile());
                subgroup.symbols.push(Box::new(symbol));
            }
            subgroup.profile.least_prime_left = Some(prefilter.least_prime_left);
        }
        subgroup
    }
}

impl<H: HalfField> Subgroup<TargetCodec<H>> {
    pub fn gt(twist: H::Twist, record: &Record, pairing: &Pairing, cpu: Cpu) -> Self {
        Self::new(TargetCodec::new(Cyclotomic::new(twist, pairing.xi), record), record, &pairing.gt, cpu)
    }
}

impl<C: Codec> Tester for Subgroup<C> {
    type Group = C::Law;

    fn group(&self) -> &C::Law {
        self.codec.law()
    }

    fn profile(&self) -> &Profile {
        &self.profile
    }

    fn test(&self, test: Exact, elements: &Curved<C>) -> Mask {
        let law = self.codec.law();
        match (test, &self.tate) {
            (Exact::Endomorphism, _) => law.is_identity(&self.relation.apply(law, elements)),
            (Exact::Tate, Some(tate)) => tate(&self.codec, elements),
            (Exact::Order | Exact::Tate, _) => law.is_identity(&law.times(&law.lift(elements), &self.order)),
        }
    }

    fn residues(&self, stored: &[Stored<Self>], indices: &[u32]) -> Vec<(Box<dyn Elements + '_>, usize)> {
        self.symbols.iter().map(|symbol| symbol.values(self.codec.law(), stored, indices)).collect()
    }
}

impl<C: Codec> Chunk for Stock<'_, Subgroup<C>> {
    fn encode(&self, layout: &Layout, indices: &[u32]) -> Vec<u8> {
        let Subgroup { codec, profile, .. } = self.tester;
        let encode = |block: &[u32], out: &mut [u8]| codec.encode(layout, &codec.law().pick(&self.stored, block), out);
        encode_blocks(profile, layout.width(), indices, &encode)
    }

    #[cfg(feature = "measure")]
    fn sums(&self, pairs: &[[u32; 2]]) -> Box<dyn Chunk + '_> {
        let mut slots = self.slots(pairs.len());
        super::sums::add_pairs(&mut slots, pairs);
        Box::new(Stock { tester: self.tester, stored: slots.stored })
    }
}

impl<C: Codec> Decoder for Subgroup<C> {
    fn profile(&self) -> &Profile {
        &self.profile
    }

    fn decode(&self, layout: &Layout, items: Items<'_>) -> (Box<dyn Chunk + '_>, Vec<Status>) {
        let (stock, status) = Subgroup::decode(self, layout, items);
        (Box::new(stock), status)
    }

    fn test_without_roots(&self, layout: &Layout, items: Items<'_>) -> Vec<(Status, bool)> {
        let test = self.without_roots.as_ref().expect("the planner offers this only where the profile has it");
        items.test_blocks(self.profile.lanes, &|block| test(self, layout, block))
    }

    fn identity(&self, layout: &Layout) -> Vec<u8> {
        self.codec.identity(layout)
    }
}

struct Build(&'static Record, Cpu);
struct BuildOnTower(Build, &'static Pairing, Group);

impl OnPrime for Build {
    type Output = Box<dyn Decoder>;

    fn run<P: Prime>(self, prime: P) -> Box<dyn Decoder> {
        Box::new(Subgroup::g1(prime, self.0, self.1))
    }
}

impl OnTower for BuildOnTower {
    type Output = Box<dyn Decoder>;

    fn run<H: HalfField>(self, twist: H::Twist) -> Box<dyn Decoder> {
        let Self(Build(record, cpu), pairing, group) = self;
        match group {
            Group::Gt => Box::new(Subgroup::<TargetCodec<H>>::gt(twist, record, pairing, cpu)),
            _ => Box::new(Subgroup::g2(twist, record, pairing, cpu)),
        }
    }
}

/// For a group that the curve offers.
pub(crate) fn decoder(curve: Curve, group: Group, cpu: Cpu) -> &'static dyn Decoder {
    static DECODERS: [PerCurve<Box<dyn Decoder>>; Group::ALL.len()] = [const { PerCurve::new() }; Group::ALL.len()];
    let record = curve.record();
    let build = || match &record.pairing {
        Some(pairing) if group != Group::G1 => {
            cpu.on_tower(record, pairing, BuildOnTower(Build(record, cpu), pairing, group))
        }
        _ => cpu.on_prime(record, Build(record, cpu)),
    };
    DECODERS[group as usize].get(curve, cpu, build).as_ref()
}
