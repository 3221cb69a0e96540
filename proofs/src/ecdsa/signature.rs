//! The numbers of a signature, and the bytes of a key.

use crate::keccak::Messages;
use crate::scalar::{self, SCALAR_BYTES};
use crate::{Error, Reason};
use ark_ff::{PrimeField, Zero};
use pointgate_core::Encoding;
use pointgate_core::typed::{Fr, G1, Point, PrimeOrderCurve, Verification};

/// The last 20 bytes of the Keccak-256 of a key's x and y.
pub type Address = [u8; 20];
/// SEC1's uncompressed form: `04`, x and y.
pub type PublicKey = [u8; 65];

pub(crate) type Word = [u8; SCALAR_BYTES];
pub(super) const COMPRESSED_BYTES: usize = 33;

/// A signature with 0 < r, s < n.
#[derive(Clone, Copy)]
pub(crate) struct Signature<C: PrimeOrderCurve> {
    pub r: Fr<C>,
    pub s: Fr<C>,
    /// The compressed form of R, the point whose x is r, if the parity of its y is known.
    pub nonce_point: Option<[u8; COMPRESSED_BYTES]>,
}

impl<C: PrimeOrderCurve> Signature<C> {
    /// The error names the number that is out of range.
    pub fn new(r: &Word, s: &Word, y_is_odd: Option<bool>) -> Result<Self, &'static str> {
        let in_range = |word: &Word| scalar::from_big_endian::<Fr<C>>(word).ok().filter(|it| !it.is_zero());
        let compressed = |is_odd| {
            let mut bytes = [2 + u8::from(is_odd); COMPRESSED_BYTES];
            bytes[1..].copy_from_slice(r);
            bytes
        };
        Ok(Self { r: in_range(r).ok_or("r")?, s: in_range(s).ok_or("s")?, nonce_point: y_is_odd.map(compressed) })
    }

    pub fn has_high_s(&self) -> bool {
        self.s.into_bigint() > Fr::<C>::MODULUS_MINUS_ONE_DIV_TWO
    }
}

/// A hash or an x, mod n. ECDSA defines both so: neither is refused.
pub(crate) fn reduced<C: PrimeOrderCurve>(word: &Word) -> Fr<C> {
    scalar::from_big_endian(word).unwrap_or_else(|_| Fr::<C>::from_be_bytes_mod_order(word))
}

pub(super) fn big_endian(words: &[u64]) -> Word {
    let mut word = Word::default();
    word.as_chunks_mut().0.iter_mut().zip(words.iter().rev()).for_each(|(bytes, word)| *bytes = word.to_be_bytes());
    word
}

/// Of a point that is not the identity.
pub(crate) fn public_key<C: PrimeOrderCurve>(key: &G1<C>) -> PublicKey {
    let mut bytes = [4; size_of::<PublicKey>()];
    let (x, y) = key.coordinates().expect("no key is the identity");
    bytes[1..].copy_from_slice([big_endian(x), big_endian(y)].as_flattened());
    bytes
}

pub(crate) fn addresses<'a, C: PrimeOrderCurve>(keys: impl Iterator<Item = &'a G1<C>>) -> Vec<Address> {
    let mut messages = Messages::default();
    keys.for_each(|key| messages.push(|bytes| bytes.extend_from_slice(&public_key(key)[1..])));
    messages.digests().iter().map(|digest| *digest.last_chunk().expect("a digest is longer")).collect()
}

/// Each point from SEC1, compressed or not, or from x‖y. The identity is refused.
pub(super) fn decode_points<C: PrimeOrderCurve>(
    verification: &Verification,
    encoded: &[&[u8]],
) -> Result<Vec<Result<G1<C>, Reason>>, Error> {
    let forms = [
        (COMPRESSED_BYTES, Encoding::Sec1),
        (size_of::<PublicKey>(), Encoding::Sec1Uncompressed),
        (2 * SCALAR_BYTES, Encoding::Raw),
    ];
    let mut points = vec![Err(Reason::BadLength); encoded.len()];
    for (width, encoding) in forms {
        let (places, bytes): (Vec<_>, Vec<&[u8]>) =
            encoded.iter().copied().enumerate().filter(|(_, bytes)| bytes.len() == width).unzip();
        if places.is_empty() {
            continue;
        }
        let members = verification.members::<G1<C>>(verification.decode(encoding, &bytes)?)?;
        for (place, point) in places.into_iter().zip(members.as_slice()) {
            points[place] = point.and_then(|point| if point.is_identity() { Err(Reason::Identity) } else { Ok(point) });
        }
    }
    Ok(points)
}
