//! Members of G1 and G2, as values.

use super::batches::Members;
use super::curves::sealed::Internals;
use super::curves::{Fr, PairingCurve, TypedCurve};
use crate::backend::Cpu;
use crate::batch::Budget;
use crate::checkpoint::uninterrupted;
use crate::coordinates::{Coordinates, MemberList, negate};
use crate::encoding::{EncodedList, Status};
use crate::membership::Strategy;
use crate::msm::LinearCombination;
use crate::points::{Backends, Context, ListPlan};
use crate::{Backend, Encoding, Error, Group, Reason};
use ark_ff::Field;
use foldhash::fast::RandomState;
use std::collections::HashMap;
use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{Add, Mul, Neg, Sub};

pub(super) mod sealed {
    /// Keeps the methods below from callers, who could otherwise reach them through a bound.
    pub struct Private(pub(crate) ());

    pub trait Representation: Sized {
        /// `words` are those of a member. `None` is the identity.
        fn from_words(words: Option<&[u64]>, _: Private) -> Self;
        /// All zero for the identity, which is no point of these curves.
        fn words(&self, _: Private) -> &[u64];
    }
}

use sealed::Private;

/// The point with these coordinates, which must be a member's. `None` is the identity.
pub(super) fn member<P: Point>(coordinates: Option<&Coordinates>) -> P {
    P::from_words(coordinates, Private(()))
}

/// `None` for the identity.
pub(super) fn coordinates<P: Point>(point: &P) -> Option<&Coordinates> {
    Some(point.words(Private(()))).filter(|words| words.iter().any(|word| *word != 0))
}

/// Each point of the list, or why there is none.
pub(super) fn verdicts<P: Point>(list: &MemberList) -> Vec<Result<P, Reason>> {
    let verdict = |(status, point): (&Status, &Coordinates)| match *status {
        Status::OnCurve => Ok(member(Some(point))),
        Status::Identity => Ok(P::identity()),
        Status::Invalid(reason) => Err(reason),
    };
    list.status.iter().zip(list.points.iter()).map(verdict).collect()
}

/// Σ scalar·point, not yet evaluated.
pub(super) fn combination<'a, P: Point>(terms: impl Iterator<Item = (Fr<P::Curve>, &'a P)>) -> LinearCombination<'a> {
    P::Curve::glv().combination(terms.filter_map(|(scalar, point)| Some((scalar, coordinates(point)?))))
}

/// With the scalars of equal points added up.
pub(super) fn distinct_terms<'a, P: Point>(
    terms: impl Iterator<Item = (Fr<P::Curve>, &'a P)>,
) -> Vec<(Fr<P::Curve>, &'a P)> {
    let mut distinct: Vec<(Fr<P::Curve>, &P)> = Vec::with_capacity(terms.size_hint().0);
    let mut places = HashMap::with_capacity_and_hasher(distinct.capacity(), RandomState::default());
    for (scalar, point) in terms {
        let place = *places.entry(point).or_insert(distinct.len());
        match distinct.get_mut(place) {
            Some((sum, _)) => *sum += scalar,
            None => distinct.push((scalar, point)),
        }
    }
    distinct
}

pub(super) fn evaluate<P: Point>(backends: Backends, sums: &[LinearCombination<'_>]) -> Vec<P> {
    P::Curve::glv().msm(backends, P::GROUP).evaluate(sums).iter().map(|total| member(total.as_deref())).collect()
}

pub(super) fn automatic<C: TypedCurve>() -> Backends {
    Backends::new(C::CURVE, Backend::Auto).expect("`auto` runs anywhere")
}

fn short_sum<P: Point>(terms: &[(Fr<P::Curve>, P)]) -> P {
    let sum = combination(terms.iter().map(|(scalar, point)| (*scalar, point)));
    uninterrupted(|| evaluate(automatic::<P::Curve>(), &[sum])[0])
}

/// [`G1`] or [`G2`]. A value is always a member of the subgroup of order r; the identity is one.
///
/// Values are affine and belong to no back end, so a key can keep them. Each operator costs an inversion: for more than
/// a few points, use [`Verification::msm`](super::Verification::msm). All of it runs in variable time.
pub trait Point:
    sealed::Representation
    + Copy
    + Debug
    + Eq
    + Hash
    + Send
    + Sync
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Fr<Self::Curve>, Output = Self>
    + 'static
{
    /// The point's curve.
    type Curve: TypedCurve;
    /// The point's group.
    const GROUP: Group;

    /// The curve's usual generator.
    fn generator() -> Self {
        member(Some(Self::Curve::glv().generator(Self::GROUP)))
    }

    /// The point at infinity.
    fn identity() -> Self {
        member(None)
    }

    /// Whether this is the point at infinity.
    fn is_identity(&self) -> bool {
        coordinates(self).is_none()
    }

    /// One point, by an exact test. For many, [`Verification::validate`](super::Verification::validate) is far faster.
    ///
    /// # Errors
    /// [`Error::InvalidOperand`] if the bytes are no member, and [`Error::BadOption`] if the group has no such encoding.
    fn decode(encoding: Encoding, bytes: &[u8]) -> Result<Self, Error> {
        let members = uninterrupted(|| Self::decode_each(encoding, &[bytes]))?;
        members.at(0).map_err(|reason| Error::InvalidOperand { index: 0, reason })
    }

    /// A list of points, by exact tests that share the lanes. It suits a key, which outlives any one error budget.
    ///
    /// # Errors
    /// If the group has no such encoding. A bad point is not an error.
    fn decode_each(encoding: Encoding, points: &[&[u8]]) -> Result<Members<Self>, Error> {
        /// More bits than any randomised test is offered for.
        const CERTAINTY: u32 = u32::MAX;
        let layout = Self::Curve::CURVE.layout(Self::GROUP, Some(encoding), "encoding")?;
        let plan = ListPlan::fastest(automatic::<Self::Curve>(), Self::GROUP, layout, points.len(), CERTAINTY);
        assert!(!matches!(plan.strategy, Strategy::Batch { .. }), "only an exact test gives certainty");
        let list = plan.decode(EncodedList { count: points.len(), bytes: &|index| points[index] });
        Ok(Members(verdicts(&list.into_members(&Budget::new(CERTAINTY))?)))
    }

    /// The point's bytes.
    ///
    /// # Errors
    /// If the group has no such encoding.
    fn encode(&self, encoding: Encoding) -> Result<Vec<u8>, Error> {
        let layout = Self::Curve::CURVE.layout(Self::GROUP, Some(encoding), "encoding")?;
        Context::of(Self::Curve::CURVE, Cpu::scalar()).curve_operations(Self::GROUP).encode(&layout, coordinates(self))
    }
}

macro_rules! groups {
    ($($(#[$doc:meta])* $group:ident: $kind:ident, $words:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $group<C: $kind>(C::$words);

        impl<C: $kind> sealed::Representation for $group<C> {
            fn from_words(words: Option<&[u64]>, _: Private) -> Self {
                let mut own = C::$words::default();
                if let Some(words) = words {
                    own.as_mut().copy_from_slice(words);
                }
                Self(own)
            }

            fn words(&self, _: Private) -> &[u64] {
                self.0.as_ref()
            }
        }

        impl<C: $kind> Point for $group<C> {
            type Curve = C;
            const GROUP: Group = Group::$group;
        }

        impl<C: $kind> Neg for $group<C> {
            type Output = Self;

            fn neg(mut self) -> Self {
                negate(self.0.as_mut(), Context::of(C::CURVE, Cpu::scalar()).modulus());
                self
            }
        }

        impl<C: $kind> Add for $group<C> {
            type Output = Self;

            fn add(self, other: Self) -> Self {
                short_sum(&[(C::Fr::ONE, self), (C::Fr::ONE, other)])
            }
        }

        impl<C: $kind> Sub for $group<C> {
            type Output = Self;

            fn sub(self, other: Self) -> Self {
                short_sum(&[(C::Fr::ONE, self), (-C::Fr::ONE, other)])
            }
        }

        impl<C: $kind> Mul<Fr<C>> for $group<C> {
            type Output = Self;

            fn mul(self, scalar: Fr<C>) -> Self {
                short_sum(&[(scalar, self)])
            }
        }
    )*};
}

groups! {
    /// A member of G1. Its methods are those of [`Point`].
    G1: TypedCurve, G1Words;
    /// A member of G2. Its methods are those of [`Point`].
    G2: PairingCurve, G2Words;
}

impl<C: TypedCurve> G1<C> {
    /// x and y as plain integers, lowest word first. `None` for the identity.
    pub fn coordinates(&self) -> Option<(&[u64], &[u64])> {
        coordinates(self).map(|words| words.split_at(words.len() / 2))
    }
}
