//! `hash_to_field` (§5.2) and `sgn0` (§4.1), in lanes.

use super::Expander;
use crate::Reason;
use crate::field::{Field, Integer, MAX_LANES, Mask, Prime, PrimeElem, Ring, mask_where};
use ark_ff::BigInteger;
use num_bigint::{BigInt, BigUint};

/// The RFC's k: a coefficient is reduced from this many bits more than p has.
const SECURITY_BITS: u64 = 128;

pub(super) struct FieldHasher<F: Field> {
    /// The RFC's L: the bytes that make one coefficient.
    width: usize,
    /// The place value of the first half of those bytes. Each half is below p, so it can be imported as it is.
    radix: PrimeElem<F>,
}

impl<F: Field> FieldHasher<F> {
    pub fn new(field: &F) -> Self {
        let bits = field.prime().modulus().bits();
        let width = (bits + SECURITY_BITS).div_ceil(8) as usize;
        let low_bits = 8 * width.div_ceil(2);
        assert!((low_bits as u64) < bits);
        Self { width, radix: field.prime().constant(&[BigInt::from(1) << low_bits]) }
    }

    /// The two elements of each message. There is at most one message for each lane; other lanes get zeros.
    pub fn hash(&self, field: &F, expander: &Expander, messages: &[&[u8]]) -> [F::Elem; 2] {
        let prime = field.prime();
        let length = 2 * F::DEGREE * self.width;
        let mut uniform = vec![0; messages.len() * length];
        for (message, output) in messages.iter().zip(uniform.chunks_exact_mut(length)) {
            expander.fill(message, output);
        }
        let import = |start: usize, end: usize| {
            let mut integers: [Integer<F>; MAX_LANES] = Default::default();
            for (integer, bytes) in integers.iter_mut().zip(uniform.chunks_exact(length)) {
                *integer = from_big_endian(&bytes[start..end]);
            }
            prime.import(&integers)
        };
        [0, 1].map(|element| {
            field.assemble(|coefficient| {
                let start = (element * F::DEGREE + coefficient) * self.width;
                let middle = start + self.width / 2;
                prime.add(&prime.mul(&import(start, middle), &self.radix), &import(middle, start + self.width))
            })
        })
    }
}

/// Whether these are an element's big-endian coefficients. None is reduced.
pub(super) fn check<F: Field>(field: &F, bytes: &[u8]) -> Result<(), Reason> {
    let p = field.prime().modulus();
    let width = p.bits().div_ceil(8) as usize;
    if bytes.len() != F::DEGREE * width {
        return Err(Reason::BadLength);
    }
    if bytes.chunks(width).any(|coefficient| BigUint::from_bytes_be(coefficient) >= *p) {
        return Err(Reason::CoordinateOutOfRange);
    }
    Ok(())
}

/// At most one element for each lane, lowest coefficient first, after [`check`]. Other lanes get zeros.
pub(super) fn read<F: Field>(field: &F, elements: &[&[u8]]) -> F::Elem {
    field.assemble(|coefficient| {
        let mut integers: [Integer<F>; MAX_LANES] = Default::default();
        for (integer, bytes) in integers.iter_mut().zip(elements) {
            let width = bytes.len() / F::DEGREE;
            *integer = from_big_endian(&bytes[coefficient * width..][..width]);
        }
        field.prime().import(&integers)
    })
}

fn from_big_endian<I: BigInteger>(bytes: &[u8]) -> I {
    let mut integer = I::default();
    for (word, bytes) in integer.as_mut().iter_mut().zip(bytes.rchunks(size_of::<u64>())) {
        *word = bytes.iter().fold(0, |word, byte| word << 8 | u64::from(*byte));
    }
    integer
}

/// `sgn0`: the lanes in which the lowest non-zero coefficient is odd. The sign of a compressed point is another.
#[inline(never)]
pub(super) fn sign<F: Field>(field: &F, a: &F::Elem) -> Mask {
    F::coefficients(a).iter().rev().fold(0, |higher, coefficient| {
        let integers = field.prime().export(coefficient);
        mask_where(F::LANES, |lane| integers[lane].is_odd()) | field.prime().is_zero(coefficient) & higher
    })
}
