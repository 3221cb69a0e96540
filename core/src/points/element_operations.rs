//! Operations on one element. They are compiled for fields of one lane only.

use crate::curve::{Digits, HalfField, Law, Record};
use crate::encoding::{Codec, GroupElem, Layout, PointCodec, Status, TargetCodec};
use crate::field::{Field, Prime};
use crate::membership::{ExactTests, Subgroup, TateVariants};
use crate::ops::{Decomposition, Normalize, Sum, evaluate, signed_digits};
use crate::{Error, Group, Multiplication, TateVariant};
use num_bigint::BigInt;
use num_traits::Zero;

/// A group on a scalar back end. The caller asks only for what the group offers.
pub(crate) trait ElementOperations: Send + Sync {
    fn is_member(&self, layout: &Layout, element: &[u8], test: Option<TateVariant>) -> Result<bool, Error>;
    /// Only `DoubleAndAdd` is right outside the subgroup; the others need a scalar below r.
    fn multiply(&self, layout: &Layout, element: &[u8], scalar: &BigInt, by: Multiplication) -> Result<Vec<u8>, Error>;
}

const NOT_OFFERED: &str = "the public interface offers this only where the group has it";

type Net<C> = fn(&C, &GroupElem<C>, &Digits) -> Sum<C>;
type TateTest<C> = Box<dyn Fn(&C, TateVariant, &GroupElem<C>) -> bool + Send + Sync>;

struct Operations<C: Codec> {
    subgroup: &'static Subgroup<C>,
    decomposition: Option<Decomposition>,
    net: Option<Net<C>>,
    tate: Option<TateTest<C>>,
}

impl<C: Codec> Operations<C> {
    fn new(subgroup: &'static Subgroup<C>, record: &Record, group: Group) -> Self {
        Self { subgroup, decomposition: Decomposition::new(record, group), net: None, tate: None }
    }

    /// `None` for the identity.
    fn decode(&self, layout: &Layout, element: &[u8]) -> Result<Option<GroupElem<C>>, Error> {
        let (element, status) = self.subgroup.codec.decode(layout, &[element]);
        match status[0] {
            Status::OnCurve => Ok(Some(element)),
            Status::Identity => Ok(None),
            Status::Invalid(reason) => Err(Error::InvalidOperand { index: 0, reason }),
        }
    }
}

impl<C: Normalize> ElementOperations for Operations<C> {
    fn is_member(&self, layout: &Layout, element: &[u8], test: Option<TateVariant>) -> Result<bool, Error> {
        let Some(element) = self.decode(layout, element)? else { return Ok(true) };
        let profile = self.subgroup.profile();
        Ok(match test {
            Some(variant) => self.tate.as_ref().expect(NOT_OFFERED)(&self.subgroup.codec, variant, &element),
            None => profile.least_prime.is_none() || self.subgroup.test(profile.fastest_exact(), &element) & 1 == 1,
        })
    }

    fn multiply(&self, layout: &Layout, element: &[u8], scalar: &BigInt, by: Multiplication) -> Result<Vec<u8>, Error> {
        let codec = &self.subgroup.codec;
        let law = codec.law();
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
        codec.encode_first(layout, product.map(|product| codec.normalize(&product)))
    }
}

pub(super) fn g1_operations<P: Prime>(
    subgroup: &'static Subgroup<PointCodec<P>>,
    record: &Record,
) -> Box<dyn ElementOperations> {
    let mut operations = Operations::new(subgroup, record, Group::G1);
    operations.net = Some(|codec, point, digits| codec.curve.times_by_net(point, digits));
    if let Some(torsion) = &record.torsion {
        let tate = TateVariants::new(&subgroup.codec, record, torsion);
        operations.tate = Some(Box::new(move |codec, variant, point| tate.members(&codec.curve, variant, point) == 1));
    }
    Box::new(operations)
}

pub(super) fn point_operations<F: Field>(
    subgroup: &'static Subgroup<PointCodec<F>>,
    record: &Record,
    group: Group,
) -> Box<dyn ElementOperations> {
    Box::new(Operations::new(subgroup, record, group))
}

pub(super) fn target_operations<H: HalfField>(
    subgroup: &'static Subgroup<TargetCodec<H>>,
    record: &Record,
) -> Box<dyn ElementOperations> {
    Box::new(Operations::new(subgroup, record, Group::Gt))
}
