//! ECDSA on secp256k1 and P-256, with the verdicts of Ethereum's precompiles ECRECOVER and P256VERIFY (EIP-7951).
//!
//! ```
//! use pointgate_proofs::Verifier;
//! use pointgate_proofs::ecdsa::example::{Key, Secp256k1};
//! use pointgate_proofs::ecdsa::{Rules, Signed};
//!
//! let (key, hash, other_hash) = (Key::<Secp256k1>::new(1), [7; 32], [8; 32]);
//! let (signature, address) = (key.sign(&hash), key.address());
//! let items = [&hash, &other_hash].map(|hash| Signed::new(hash, &signature).address(&address));
//! let report = Verifier::new().ecdsa(&items, Rules::new())?;
//! assert_eq!(Vec::from_iter(report.invalid.iter().map(|bad| bad.index)), [1]);
//! # Ok::<(), pointgate_proofs::Error>(())
//! ```

mod claims;
pub mod example;
mod signature;
mod signers;

pub(crate) use claims::{KeyClaim, false_claims};
#[doc(no_inline)]
pub use pointgate_core::Curve;
pub use signature::{Address, PublicKey};
pub(crate) use signature::{Signature, Word, addresses, public_key, reduced};
pub(crate) use signers::{Failure, Signer, Statement, signers};

use crate::report::{Fault, InField, Verdicts};
use crate::{Error, Reason, Report, Verifier};
use pointgate_core::typed::{P256, PrimeOrderCurve, Secp256k1, Verification, parallel_map};

/// The signatures that go through every step together, on one thread.
pub(crate) const JOB_SIGNATURES: usize = 256;

/// A signature with what it signs, and its signer's key or address, or both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Signed<'a> {
    hash: &'a [u8],
    signature: &'a [u8],
    public_key: Option<&'a [u8]>,
    address: Option<&'a [u8]>,
}

impl<'a> Signed<'a> {
    /// `hash` has 32 bytes. `signature` is r‖s, and may have a 65th byte of 0, 1, 27 or 28, which must then recover the
    /// signer.
    pub fn new(hash: &'a [u8], signature: &'a [u8]) -> Self {
        Self { hash, signature, public_key: None, address: None }
    }

    /// In SEC1, compressed or not, or as x‖y.
    pub fn public_key(self, public_key: &'a [u8]) -> Self {
        Self { public_key: Some(public_key), ..self }
    }

    /// 20 bytes. It needs the signature's 65th byte.
    pub fn address(self, address: &'a [u8]) -> Self {
        Self { address: Some(address), ..self }
    }

    fn statement<C: PrimeOrderCurve>(&self, rules: Rules) -> Result<Statement<'a, C>, Fault> {
        let hash = self.hash.try_into().map_err(|_| Reason::BadLength).in_field("hash")?;
        let in_signature = |reason, hint: &str| Fault::new(reason, "signature").hint(hint);
        let (r, s, y_is_odd) = match self.signature.as_chunks() {
            ([r, s], []) => (r, s, None),
            ([r, s], [0 | 27]) => (r, s, Some(false)),
            ([r, s], [1 | 28]) => (r, s, Some(true)),
            ([_, _], [_]) => return Err(in_signature(Reason::BadEncoding, "its 65th byte must be 0, 1, 27 or 28")),
            _ => return Err(in_signature(Reason::BadLength, "expected r and s in 64 bytes, or 65 with v; not DER")),
        };
        match (self.address, self.public_key) {
            (None, None) => return Err(Fault::new(Reason::BadLength, "public_key").hint("give it, or `address`")),
            (Some(address), _) if address.len() != size_of::<Address>() => {
                return Err(Fault::new(Reason::BadLength, "address"));
            }
            (Some(_), _) if y_is_odd.is_none() => {
                return Err(in_signature(Reason::BadLength, "`address` needs the 65th byte, v"));
            }
            _ => {}
        }
        let signature = Signature::new(r, s, y_is_odd)
            .map_err(|name| in_signature(Reason::ScalarOutOfRange, &format!("{name} must be from 1 to n − 1")))?;
        if rules.low_s && signature.has_high_s() {
            return Err(in_signature(Reason::NotAllowed, "s is above n/2, and low_s is set"));
        }
        Ok(Statement { hash: reduced::<C>(hash), signature, public_key: self.public_key })
    }
}

/// The curve, and whether s must be low.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Rules {
    pub(crate) curve: Curve,
    low_s: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Self::new()
    }
}

impl Rules {
    /// The curves that ECDSA is offered on.
    pub const CURVES: [Curve; 2] = [Curve::Secp256k1, Curve::P256];

    /// ECRECOVER's: secp256k1, with any s.
    pub const fn new() -> Self {
        Self { curve: Curve::Secp256k1, low_s: false }
    }

    /// One of [`CURVES`](Self::CURVES).
    pub const fn curve(self, curve: Curve) -> Self {
        Self { curve, ..self }
    }

    /// Refuses an s above n/2. Otherwise anyone can turn a valid signature into a second one on the same hash.
    pub const fn low_s(self, low_s: bool) -> Self {
        Self { low_s, ..self }
    }

    /// The cheap way to check the rules themselves.
    ///
    /// # Errors
    /// If the curve is not offered.
    pub fn check(&self) -> Result<(), Error> {
        match Self::CURVES.contains(&self.curve) {
            true => Ok(()),
            false => Err(Error::not_among("curve", format_args!("no ECDSA on {}", self.curve), &Self::CURVES)),
        }
    }
}

impl Verifier {
    /// The verdicts on ECDSA signatures. Those with a key and a 65th byte are fastest, since they share one sum.
    pub fn ecdsa(&self, items: &[Signed<'_>], rules: Rules) -> Result<Report, Error> {
        rules.check()?;
        let verify = if rules.curve == Curve::P256 { verify::<P256> } else { verify::<Secp256k1> };
        verify(&self.begin()?, items, rules)
    }
}

fn verify<C: PrimeOrderCurve>(
    verification: &Verification,
    items: &[Signed<'_>],
    rules: Rules,
) -> Result<Report, Error> {
    let mut examined = Vec::with_capacity(items.len());
    for job in parallel_map(items.chunks(JOB_SIGNATURES), |items| examine::<C>(verification, items, rules)) {
        examined.extend(job?);
    }
    let (verdicts, claims) = Verdicts::sort_out(examined);
    let false_items = false_claims(verification, claims.iter().map(Option::as_ref))?;
    Ok(verdicts.into_report(false_items, verification.soundness_bits()))
}

/// An item's fault, or what is left to settle.
type Examined<C> = Result<Option<KeyClaim<C>>, Fault>;

fn examine<C: PrimeOrderCurve>(
    verification: &Verification,
    items: &[Signed<'_>],
    rules: Rules,
) -> Result<Vec<Examined<C>>, Error> {
    let mut statements = Vec::with_capacity(items.len());
    let read = Vec::from_iter(items.iter().map(|item| item.statement(rules).map(|it| statements.push(it))));
    let mut found = signers(verification, &statements)?.into_iter();
    let signer = |read: Result<(), Fault>| {
        read?;
        found.next().expect("each statement has an entry").map_err(|failure| match failure {
            Failure::Key(reason) => Fault::new(reason, "public_key"),
            Failure::NoPoint => Fault::new(Reason::NotOnCurve, "signature").hint("no point has r as its x"),
            Failure::False => Fault::of_whole(Reason::EquationFalse),
        })
    };
    let signers: Vec<Result<Signer<C>, Fault>> = read.into_iter().map(signer).collect();

    let with_address = items.iter().zip(&signers).filter(|(item, _)| item.address.is_some());
    let mut addresses = addresses(with_address.filter_map(|(_, signer)| Some(&signer.as_ref().ok()?.key))).into_iter();
    let verdicts = items.iter().zip(signers).map(|(item, signer)| {
        let claim = signer?.claim;
        match item.address {
            Some(stated) if addresses.next().is_none_or(|own| own != stated) => {
                Err(Fault::new(Reason::EquationFalse, "address"))
            }
            _ => Ok(claim),
        }
    });
    Ok(verdicts.collect())
}
