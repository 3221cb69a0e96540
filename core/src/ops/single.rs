//! Operations on one element. They are compiled for fields of one lane only.

use super::Normalize;
use super::clearing::Clearing;
use super::decompose::Decomposition;
use super::hash::{CurveMap, hash_to_field};
use super::terms::{evaluate, signed_digits};
use crate::backend::{Cpu, OnPrime, OnTower, PerCurve};
use crate::curve::record::Pairing;
use crate::curve::{Digits, HalfField, Law, Record};
use crate::encoding::{Codec, Curved, Layout, PointCodec, Status, TargetCodec};
use crate::field::{Field, Prime};
use crate::membership::{Decoder, Subgroup, TateVariants, Tester};
use crate::{Curve, Group, Multiplication, Reason, TateVariant};
use num_bigint::BigInt;
use num_traits::Zero;
use std::sync::OnceLock;

/// A group on a scalar back end. The caller asks only for what the group offers.
pub(crate) trait Single: Send + Sync {
    fn is_member(&self, layout: &Layout, element: &[u8], test: Option<TateVariant>) -> Result<bool, Reason>;
    /// Only `DoubleAndAdd` is right outside the subgroup; the others need a scalar below r.
    fn multiply(&self, layout: &Layout, element: &[u8], scalar: &BigInt, by: Multiplication)
    -> Result<Vec<u8>, Reason>;
    fn hash(&self, layout: &Layout, message: &[u8], dst: &[u8]) -> Vec<u8>;
}

const NOT_OFFERED: &str = "the front door offers this only where the group has it";

type Hash<C> = Box<dyn Fn(&C, &Layout, &[u8], &[u8]) -> Vec<u8> + Send + Sync>;
type Net<C> = fn(&C, &Curved<C>, &Digits) -> super::Sum<C>;
type TateTest<C> = Box<dyn Fn(&C, TateVariant, &Curved<C>) -> bool + Send + Sync>;

struct Operations<C: Codec> {
    subgroup: Subgroup<C>,
    decomposition: Option<Decomposition>,
    hash: Option<Hash<C>>,
    net: Option<Net<C>>,
    tate: Option<TateTest<C>>,
}

impl<C: Codec> Operations<C> {
    fn new(subgroup: Subgroup<C>, record: &Record, group: Group) -> Self {
        Self { subgroup, decomposition: Decomposition::new(record, group), hash: None, net: None, tate: None }
    }

    /// `None` for the identity.
    fn decode(&self, layout: &Layout, element: &[u8]) -> Result<Option<Curved<C>>, Reason> {
        let (element, status) = self.subgroup.codec.decode(layout, &[element]);
        match status[0] {
            Status::OnCurve => Ok(Some(element)),
            Status::Identity => Ok(None),
            Status::Invalid(reason) => Err(reason),
        }
    }
}

impl<F: Field> Operations<PointCodec<F>> {
    fn of_points(subgroup: Subgroup<PointCodec<F>>, record: &Record, group: Group) -> Self {
        let (clearing, map) = (Clearing::new(record, group), OnceLock::new());
        let hash: Hash<PointCodec<F>> = Box::new(move |codec, layout, message, dst| {
            let (curve, map) = (&codec.curve, map.get_or_init(|| CurveMap::new(codec)));
            let coefficients = hash_to_field(message, dst, curve.field.prime().modulus(), 2 * F::DEGREE);
            let (first, second) = coefficients.split_at(F::DEGREE);
            let (sum, at_infinity) =
                codec.normalize(&curve.add_base(&curve.lift(&map.point(codec, first)), &map.point(codec, second)));
            codec.encode_first(layout, (at_infinity == 0).then(|| clearing.apply(codec, sum)))
        });
        Self { hash: Some(hash), ..Self::new(subgroup, record, group) }
    }
}

impl<C: Normalize> Single for Operations<C> {
    fn is_member(&self, layout: &Layout, element: &[u8], test: Option<TateVariant>) -> Result<bool, Reason> {
        let Some(element) = self.decode(layout, element)? else { return Ok(true) };
        let profile = Decoder::profile(&self.subgroup);
        Ok(match test {
            Some(variant) => self.tate.as_ref().expect(NOT_OFFERED)(&self.subgroup.codec, variant, &element),
            None => profile.least_prime.is_none() || self.subgroup.test(profile.fastest_exact(), &element) & 1 == 1,
        })
    }

    fn multiply(
        &self,
        layout: &Layout,
        element: &[u8],
        scalar: &BigInt,
        by: Multiplication,
    ) -> Result<Vec<u8>, Reason> {
        let (codec, law) = (&self.subgroup.codec, self.subgroup.codec.law());
        let Some(element) = self.decode(layout, element)?.filter(|_| !scalar.is_zero()) else {
            return Ok(codec.identity(layout));
        };
        let product = match (by, &self.decomposition) {
            (Multiplication::EllipticNet, _) => {
                Some(self.net.expect(NOT_OFFERED)(codec, &element, &Digits::new(scalar)))
            }
            (Multiplication::DoubleAndAdd, _) | (_, None) => Some(law.times(&law.lift(&element), &Digits::new(scalar))),
            (_, Some(decomposition)) => {
                let parts = decomposition.split(scalar);
                let mut images = Vec::with_capacity(parts.len());
                for power in 0..parts.len() {
                    images.push(law.endomorphism(&element, power));
                }
                evaluate(law, &signed_digits(&parts), &|power| images[power])
            }
        };
        Ok(codec.encode_first(layout, product.map(|product| codec.normalize(&product))))
    }

    fn hash(&self, layout: &Layout, message: &[u8], dst: &[u8]) -> Vec<u8> {
        self.hash.as_ref().expect(NOT_OFFERED)(&self.subgroup.codec, layout, message, dst)
    }
}

struct Build(&'static Record, Cpu);
struct BuildOnTower(Build, &'static Pairing, Group);

impl OnPrime for Build {
    type Output = Box<dyn Single>;

    fn run<P: Prime>(self, prime: P) -> Box<dyn Single> {
        if const { P::LANES == 1 } {
            let Self(record, cpu) = self;
            let mut operations = Operations::of_points(Subgroup::g1(prime, record, cpu), record, Group::G1);
            operations.net = Some(|codec, point, digits| codec.curve.times_by_net(point, digits));
            if let Some(torsion) = &record.torsion {
                let tate = TateVariants::new(&operations.subgroup.codec, record, torsion);
                operations.tate =
                    Some(Box::new(move |codec, variant, point| tate.members(&codec.curve, variant, point) == 1));
            }
            Box::new(operations)
        } else {
            unreachable!("`single` picks a scalar back end")
        }
    }
}

impl OnTower for BuildOnTower {
    type Output = Box<dyn Single>;

    fn run<H: HalfField>(self, twist: H::Twist) -> Box<dyn Single> {
        if const { H::LANES == 1 } {
            let Self(Build(record, cpu), pairing, group) = self;
            match group {
                Group::Gt => Box::new(Operations::new(
                    Subgroup::<TargetCodec<H>>::gt(twist, record, pairing, cpu),
                    record,
                    group,
                )),
                _ => Box::new(Operations::of_points(Subgroup::g2(twist, record, pairing, cpu), record, group)),
            }
        } else {
            unreachable!("`single` picks a scalar back end")
        }
    }
}

/// For a group that the curve offers. A back end with lanes gives way to the fastest without.
pub(crate) fn single(curve: Curve, group: Group, cpu: Cpu) -> &'static dyn Single {
    static GROUPS: [PerCurve<Box<dyn Single>>; Group::ALL.len()] = [const { PerCurve::new() }; Group::ALL.len()];
    let (record, cpu) = (curve.record(), cpu.one_lane());
    let build = || match &record.pairing {
        Some(pairing) if group != Group::G1 => {
            cpu.on_tower(record, pairing, BuildOnTower(Build(record, cpu), pairing, group))
        }
        _ => cpu.on_prime(record, Build(record, cpu)),
    };
    GROUPS[group as usize].get(curve, cpu, build).as_ref()
}
