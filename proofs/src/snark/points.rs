//! From the parts of keys and proofs to members of the groups.

use super::key::Call;
use super::proof::Statement;
use crate::Error;
use crate::report::Fault;
use pointgate_core::typed::Point;
use pointgate_core::{Encoding, Reason};
use pointgate_files::parts::Parts;
use std::fmt::Display;

/// The verdicts on one proof's points of one group, each under its name.
pub(super) struct ProofPoints<'a, P> {
    pub statement: &'a Statement<'a>,
    field: &'static str,
    points: Vec<(&'static str, Result<P, Reason>)>,
}

impl<'a, P: Point> ProofPoints<'a, P> {
    /// For each item, its points called `names`. All are validated together, in one batch for each encoding.
    pub fn validate(call: &Call<'a>, names: &[&'static str]) -> Result<Vec<Result<Self, Fault>>, Error> {
        let unread = |statement: &'a Result<Statement<'a>, Fault>| {
            Ok(Self { statement: statement.as_ref().map_err(Fault::clone)?, field: call.field, points: Vec::new() })
        };
        let mut proofs: Vec<Result<Self, Fault>> = call.statements.iter().map(unread).collect();
        let named =
            |parts: &'a Parts| names.iter().flat_map(|&name| parts.points(name).map(move |point| (name, point)));
        for &encoding in Encoding::ALL {
            let mut in_encoding: Vec<_> =
                proofs.iter_mut().flatten().filter(|proof| proof.statement.parts.encoding == encoding).collect();
            let all = in_encoding.iter().flat_map(|proof| named(&proof.statement.parts));
            let encoded: Vec<&[u8]> = all.filter_map(|(_, bytes)| bytes.ok()).collect();
            let members =
                if encoded.is_empty() { None } else { Some(call.verification.validate::<P>(encoding, &encoded)?) };
            let mut verdicts = members.iter().flat_map(|members| members.as_slice());
            for proof in &mut in_encoding {
                let judge = |(name, bytes): (_, Result<_, _>)| {
                    (name, bytes.and_then(|_| *verdicts.next().expect("a verdict for each point")))
                };
                proof.points = named(&proof.statement.parts).map(judge).collect();
            }
        }
        Ok(proofs)
    }

    /// The point `name`. No honest prover makes it the identity, so that is refused.
    pub fn one(&self, name: &str) -> Result<P, Fault> {
        let point = self.optional(name)?.ok_or_else(|| self.fault(Reason::BadEncoding, name))?;
        if point.is_identity() { Err(self.fault(Reason::Identity, name)) } else { Ok(point) }
    }

    /// [`one`](Self::one) for each of `names`.
    pub fn each<const N: usize>(&self, names: [&str; N]) -> Result<[P; N], Fault> {
        try_map(names, P::identity(), |name| self.one(name))
    }

    /// The point `name`, which may be absent or the identity.
    pub fn optional(&self, name: &str) -> Result<Option<P>, Fault> {
        self.called(name).next().transpose().map_err(|reason| self.fault(reason, name))
    }

    /// The list `name`, which must have `count` points. They may be the identity.
    pub fn list(&self, name: &str, count: usize) -> Result<Vec<P>, Fault> {
        if self.called(name).count() != count {
            return Err(self.fault(Reason::BadCount, name));
        }
        let entries = self.called(name).enumerate();
        entries.map(|(index, point)| point.map_err(|reason| self.fault(reason, &format!("{name}[{index}]")))).collect()
    }

    fn called(&self, name: &str) -> impl Iterator<Item = Result<P, Reason>> {
        self.points.iter().filter(move |(own, _)| *own == name).map(|(_, point)| *point)
    }

    pub fn fault(&self, reason: Reason, name: &str) -> Fault {
        Fault::new(reason, self.statement.path(self.field, name))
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

pub(super) fn bad_key(cause: impl Display) -> Error {
    Error::bad_option("key", format!("bad key: {cause}"))
}

/// A key's points called `name`, which may be the identity. The test is exact, so a key spends no error budget.
pub(super) fn key_points<P: Point>(parts: &Parts, name: &str) -> Result<Vec<P>, Error> {
    let is_list = parts.points(name).count() > 1;
    let bad = |index: usize, reason: Reason| {
        bad_key(if is_list { format!("{name}[{index}]: {reason}") } else { format!("{name}: {reason}") })
    };
    let encoded = parts.points(name).enumerate().map(|(index, bytes)| bytes.map_err(|reason| bad(index, reason)));
    let members = P::decode_each(parts.encoding, &encoded.collect::<Result<Vec<_>, _>>()?)?;
    members.as_slice().iter().enumerate().map(|(index, point)| point.map_err(|reason| bad(index, reason))).collect()
}

/// A key's point `name`, which may be the identity.
pub(super) fn key_point_or_identity<P: Point>(parts: &Parts, name: &str) -> Result<P, Error> {
    key_points(parts, name)?.pop().ok_or_else(|| bad_key(format_args!("{name} is missing")))
}

pub(super) fn key_point<P: Point>(parts: &Parts, name: &str) -> Result<P, Error> {
    let point: P = key_point_or_identity(parts, name)?;
    if point.is_identity() { Err(bad_key(format_args!("{name}: {}", Reason::Identity))) } else { Ok(point) }
}
