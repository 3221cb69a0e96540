//! Who made each signature. With R the signature's point, h the hash and Q the key, all rests on sR = hG + rQ.
//!
//! | Known | Work | Test |
//! |---|---|---|
//! | R | Q = (s/r)R − (h/r)G | Q is not the identity |
//! | Q | R = (h/s)G + (r/s)Q | R is not the identity, and its x is r mod n |
//! | Both | None yet | A [`KeyClaim`], which many signatures settle together |

use super::claims::KeyClaim;
use super::signature::{Signature, big_endian, decode_points, reduced};
use crate::{Error, Reason};
use pointgate_core::typed::{Fr, G1, PrimeOrderCurve, Verification, inverses};

/// That a hash was signed, by a key that may be known.
pub(crate) struct Statement<'a, C: PrimeOrderCurve> {
    pub hash: Fr<C>,
    pub signature: Signature<C>,
    pub public_key: Option<&'a [u8]>,
}

/// A key that is not the identity. **It is the signer's only once its claim, if there is one, is settled.**
pub(crate) struct Signer<C: PrimeOrderCurve> {
    pub key: G1<C>,
    pub claim: Option<KeyClaim<C>>,
}

/// Why a statement has no signer.
pub(crate) enum Failure {
    /// The key is malformed, or is needed and missing.
    Key(Reason),
    /// No point has r as its x.
    NoPoint,
    /// The test in the table above fails.
    False,
}

enum Known<C: PrimeOrderCurve> {
    NoncePoint(G1<C>),
    Key(G1<C>),
    Both { key: G1<C>, nonce_point: G1<C> },
}

fn decode<C: PrimeOrderCurve>(
    verification: &Verification,
    statements: &[Statement<'_, C>],
) -> Result<Vec<Result<Known<C>, Failure>>, Error> {
    let encoded = statements.iter().flat_map(|it| [it.public_key, it.signature.nonce_point.as_ref().map(|it| &it[..])]);
    let mut points = decode_points(verification, &Vec::from_iter(encoded.flatten()))?.into_iter();
    let known = |statement: &Statement<'_, C>| {
        let key = statement.public_key.and_then(|_| points.next());
        let nonce_point = statement.signature.nonce_point.and_then(|_| points.next());
        match (key.transpose().map_err(Failure::Key)?, nonce_point.transpose().map_err(|_| Failure::NoPoint)?) {
            (None, None) => Err(Failure::Key(Reason::BadLength)),
            (None, Some(nonce_point)) => Ok(Known::NoncePoint(nonce_point)),
            (Some(key), None) => Ok(Known::Key(key)),
            (Some(key), Some(nonce_point)) => Ok(Known::Both { key, nonce_point }),
        }
    };
    Ok(statements.iter().map(known).collect())
}

/// One entry for each statement. They share lanes and inversions.
pub(crate) fn signers<C: PrimeOrderCurve>(
    verification: &Verification,
    statements: &[Statement<'_, C>],
) -> Result<Vec<Result<Signer<C>, Failure>>, Error> {
    let known = decode(verification, statements)?;
    let divisor = |it: &Statement<'_, C>| if it.public_key.is_some() { it.signature.s } else { it.signature.r };
    let inverses = inverses::<C>(&Vec::from_iter(statements.iter().map(divisor))).expect("r and s are not zero");
    let each = || statements.iter().zip(&inverses);

    let sums = each().zip(&known).filter_map(|((Statement { hash, signature, .. }, inverse), known)| match known {
        Ok(Known::NoncePoint(point)) => Some((-*hash * inverse, signature.s * inverse, *point)),
        Ok(Known::Key(key)) => Some((*hash * inverse, signature.r * inverse, *key)),
        Ok(Known::Both { .. }) | Err(_) => None,
    });
    let mut totals = verification.generator_sums(&Vec::from_iter(sums)).into_iter();
    let mut next_total = || totals.next().expect("each sum has a total");

    let signers = each().zip(known).map(|((Statement { hash, signature, .. }, inverse), known)| match known? {
        Known::NoncePoint(_) => {
            let key = next_total();
            key.coordinates().map(|_| Signer { key, claim: None }).ok_or(Failure::False)
        }
        Known::Key(key) => match next_total().coordinates() {
            Some((x, _)) if reduced::<C>(&big_endian(x)) == signature.r => Ok(Signer { key, claim: None }),
            _ => Err(Failure::False),
        },
        Known::Both { key, nonce_point } => {
            let claim = KeyClaim { of_generator: *hash * inverse, of_key: signature.r * inverse, key, nonce_point };
            Ok(Signer { key, claim: Some(claim) })
        }
    });
    Ok(signers.collect())
}
