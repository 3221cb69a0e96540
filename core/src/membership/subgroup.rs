//! G1, G2 or GT of one curve on one back end, with its exact tests.

use super::cubic::{Cubic, CubicSymbol};
use super::elements::Elements;
use super::plan::{Exact, Profile};
use super::residue::{PowerSymbol, Symbol};
use super::stored::{ExactTests, NO_CUBIC_FILTER, Stored};
use super::tate::{SymbolTest, Tate, torsion_point};
use super::x_only;
use crate::Group;
use crate::backend::Cpu;
use crate::curve::record::{Membership, Pairing};
use crate::curve::{Cyclotomic, Digits, HalfField, Law, Record, Relation, Summable, Weierstrass};
use crate::encoding::{Codec, Decoded, GroupElem, Layout, PointCodec, TargetCodec};
use crate::field::{Field, Mask, Prime};

type LaneTest<C> = Box<dyn Fn(&C, &GroupElem<C>) -> Mask + Send + Sync>;
type CompressedTest<C> = Box<dyn Fn(&Subgroup<C>, &Layout, &[&[u8]]) -> Decoded<Mask> + Send + Sync>;

pub(crate) struct Subgroup<C: Codec> {
    pub codec: C,
    profile: Profile,
    order: Digits,
    relation: Relation,
    tate: Option<LaneTest<C>>,
    without_roots: Option<CompressedTest<C>>,
    symbols: Vec<Box<dyn Symbol<C::Law>>>,
    cubic: Option<Box<dyn Cubic<C>>>,
}

impl<C: Codec> Subgroup<C> {
    fn new(codec: C, record: &Record, membership: &Membership, cpu: Cpu) -> Self {
        let order = Digits::new(&record.r().into());
        let relation = Relation::new(membership.relation, &record.seed());
        let mut tests = vec![(Exact::Order, codec.law().times_cost(&order))];
        if membership.least_prime.is_some() && record.has_endomorphism() {
            tests.push((Exact::Endomorphism, relation.cost(codec.law())));
        }
        let mut profile = Profile::new(codec.law(), cpu, membership.least_prime, tests);
        profile.decoding = [false, true].map(|compressed| codec.cost(compressed));
        Self { codec, profile, order, relation, tate: None, without_roots: None, symbols: Vec::new(), cubic: None }
    }

    /// Where the profile has `cubic`.
    pub fn cubic(&self) -> &dyn Cubic<C> {
        self.cubic.as_deref().expect(NO_CUBIC_FILTER)
    }

    /// Where the profile has `without_roots`: the lanes that are members, and each item's status short of its y.
    pub fn test_without_roots(&self, layout: &Layout, items: &[&[u8]]) -> Decoded<Mask> {
        self.without_roots.as_ref().expect("the planner offers this only where the profile has it")(self, layout, items)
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
        if let Some(torsion) = record.two_torsion() {
            let test = SymbolTest::new(&subgroup.codec, record, torsion);
            subgroup.profile.tests.push((Exact::Tate, test.cost()));
            subgroup.tate = Some(Box::new(move |codec, points| test.members(&codec.curve, points)));
        }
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
            if prefilter.cubic {
                let symbol = CubicSymbol::new(&subgroup.codec.curve, &torsion);
                subgroup.profile.cubic = Some(symbol.cost());
                subgroup.cubic = Some(Box::new(symbol));
            }
        }
        subgroup
    }
}

impl<H: HalfField> Subgroup<TargetCodec<H>> {
    pub fn gt(twist: H::Twist, record: &Record, pairing: &Pairing, cpu: Cpu) -> Self {
        Self::new(TargetCodec::new(Cyclotomic::new(twist, pairing.xi), record), record, &pairing.gt, cpu)
    }
}

impl<C: Codec> ExactTests for Subgroup<C> {
    type Group = C::Law;

    fn group(&self) -> &C::Law {
        self.codec.law()
    }

    fn profile(&self) -> &Profile {
        &self.profile
    }

    fn test(&self, test: Exact, elements: &GroupElem<C>) -> Mask {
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

    fn triples(&self, stored: &[Stored<Self>], slots: &[u32]) -> Mask {
        self.cubic().triples(&self.codec, &self.codec.law().pick(stored, slots))
    }

    fn turn(&self, stored: &mut [Stored<Self>], slots: &[u32]) {
        self.cubic().turn(&self.codec, stored, slots);
    }
}
