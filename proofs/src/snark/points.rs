//! From the encoded points and scalars of keys and proofs to members of the groups and the field.

use super::circuit::Call;
use crate::report::Fault;
use crate::{Error, scalar};
use ark_ff::PrimeField;
use foldhash::HashMap;
use pointgate_core::typed::Point;
use pointgate_core::{Encoding, Reason};
use pointgate_formats::snark::{Encoded, Flaw, Place, Scalar};
use std::fmt::Display;

/// The verdicts on the points of one group in all the proofs of a call.
pub(super) struct ProofPoints<'a, P> {
    call: &'a Call<'a>,
    /// Where in `verdicts` each distinct point is.
    positions: HashMap<(Encoding, &'a [u8]), usize>,
    verdicts: Vec<Result<P, Reason>>,
}

impl<'a, P: Point> ProofPoints<'a, P> {
    /// Validates `points` together, in one batch for each encoding.
    pub fn validate(call: &'a Call<'a>, points: impl IntoIterator<Item = &'a Encoded<'a>>) -> Result<Self, Error> {
        let readable = |point: &'a Encoded<'a>| Some((point.encoding, point.bytes.as_deref().ok()?));
        let mut rest = Vec::from_iter(points.into_iter().filter_map(readable));
        let mut positions = HashMap::with_capacity_and_hasher(rest.len(), Default::default());
        let mut verdicts = Vec::new();
        while let Some(&(encoding, _)) = rest.first() {
            let mut distinct = Vec::new();
            for point in rest.extract_if(.., |(own, _)| *own == encoding) {
                positions.entry(point).or_insert_with(|| {
                    distinct.push(point.1);
                    verdicts.len() + distinct.len() - 1
                });
            }
            let on_curve = call.verification.decode::<P>(encoding, &distinct)?;
            verdicts.extend_from_slice(call.verification.members(on_curve)?.as_slice());
        }
        Ok(Self { call, positions, verdicts })
    }

    /// One of the points that were validated.
    pub fn or_identity(&self, point: &Encoded<'_>) -> Result<P, Fault> {
        let verdict = |bytes| self.verdicts[self.positions[&(point.encoding, bytes)]].map_err(Flaw::new);
        point
            .bytes
            .as_deref()
            .map_err(|flaw| *flaw)
            .and_then(verdict)
            .map_err(|flaw| self.call.fault(flaw, point.place))
    }

    /// No honest prover makes such a point the identity, so that is refused.
    pub fn one(&self, point: &Encoded<'_>) -> Result<P, Fault> {
        let member = self.or_identity(point)?;
        if member.is_identity() { Err(self.call.fault(Flaw::new(Reason::Identity), point.place)) } else { Ok(member) }
    }

    /// [`one`](Self::one) for each of `points`.
    pub fn each<const N: usize>(&self, points: &[Encoded<'_>; N]) -> Result<[P; N], Fault> {
        try_map(points.each_ref(), P::identity(), |point| self.one(point))
    }
}

/// Maps an array, stopping at the first error. `filler` only gives the result its first contents.
pub(super) fn try_map<T, U: Copy, E, const N: usize>(
    values: [T; N],
    filler: U,
    mut map: impl FnMut(T) -> Result<U, E>,
) -> Result<[U; N], E> {
    let mut mapped = [filler; N];
    for (slot, value) in mapped.iter_mut().zip(values) {
        *slot = map(value)?;
    }
    Ok(mapped)
}

pub(super) fn in_field<F: PrimeField>(scalar: &Scalar) -> Result<F, Flaw> {
    scalar::from_big_endian(&scalar.word?).map_err(Flaw::new)
}

pub(super) fn bad_key(cause: impl Display) -> Error {
    Error::bad_option("key", format!("bad key: {cause}"))
}

fn bad_value(place: Place, Flaw { reason, hint }: Flaw) -> Error {
    bad_key(format_args!("{place}: {reason}{}", hint.map(|hint| format!(" ({hint})")).unwrap_or_default()))
}

/// Points of one key, which may be the identity. The test is exact, because a key outlives the call that brought it.
pub(super) fn key_points<P: Point>(points: &[Encoded<'_>]) -> Result<Vec<P>, Error> {
    let Some(first) = points.first() else { return Ok(Vec::new()) };
    let bytes = points.iter().map(|point| point.bytes.as_deref().map_err(|flaw| bad_value(point.place, *flaw)));
    let members = P::decode_each(first.encoding, &bytes.collect::<Result<Vec<_>, _>>()?)?;
    let verdicts = members.as_slice().iter().zip(points);
    verdicts.map(|(member, point)| member.map_err(|reason| bad_value(point.place, Flaw::new(reason)))).collect()
}

/// Like [`key_points`], but none may be the identity.
pub(super) fn finite_key_points<P: Point>(points: &[Encoded<'_>]) -> Result<Vec<P>, Error> {
    let members = key_points(points)?;
    match members.iter().position(P::is_identity) {
        Some(index) => Err(bad_value(points[index].place, Flaw::new(Reason::Identity))),
        None => Ok(members),
    }
}

/// One point other than the identity.
pub(super) fn key_point<P: Point>(point: &Encoded<'_>) -> Result<P, Error> {
    Ok(finite_key_points(std::slice::from_ref(point))?[0])
}

pub(super) fn key_scalar<F: PrimeField>(scalar: &Scalar) -> Result<F, Error> {
    in_field(scalar).map_err(|flaw| bad_value(scalar.place, flaw))
}
