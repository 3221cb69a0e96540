//! Scalars from bytes and text. A value of r or more is refused, never reduced.

use ark_ff::{BigInteger, PrimeField};
use pointgate_core::Reason;
use pointgate_formats::number;

/// The width of a scalar on every curve that has a scheme here.
pub(crate) const SCALAR_BYTES: usize = number::WORD_BYTES;

pub(crate) fn from_big_endian<F: PrimeField>(bytes: &[u8]) -> Result<F, Reason> {
    let mut reversed: [u8; SCALAR_BYTES] = bytes.try_into().map_err(|_| Reason::BadLength)?;
    reversed.reverse();
    from_little_endian(&reversed)
}

pub(crate) fn from_little_endian<F: PrimeField>(bytes: &[u8]) -> Result<F, Reason> {
    const { assert!(F::BigInt::NUM_LIMBS * size_of::<u64>() == SCALAR_BYTES) };
    if bytes.len() != SCALAR_BYTES {
        return Err(Reason::BadLength);
    }
    let mut integer = F::BigInt::default();
    for (limb, limb_bytes) in integer.as_mut().iter_mut().zip(bytes.as_chunks().0) {
        *limb = u64::from_le_bytes(*limb_bytes);
    }
    F::from_bigint(integer).ok_or(Reason::ScalarOutOfRange)
}

/// A number as [`number::word`] reads it.
pub(crate) fn from_text<F: PrimeField>(text: &str) -> Result<F, Reason> {
    from_big_endian(&number::word(text)?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use ark_bls12_381::Fr;

    const R_HEX: &str = "73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001";
    const R_DECIMAL: &str = "52435875175126190479447740508185965837690552500527637822603658699938581184513";

    #[test]
    fn bytes_are_read_up_to_r_and_no_further() {
        let mut bytes = const_hex::decode(R_HEX).unwrap();
        assert_eq!(from_big_endian::<Fr>(&bytes), Err(Reason::ScalarOutOfRange));
        bytes[31] = 0;
        assert_eq!(from_big_endian(&bytes), Ok(-Fr::from(1)));
        assert_eq!(from_big_endian::<Fr>(&bytes[1..]), Err(Reason::BadLength));
        bytes.reverse();
        assert_eq!(from_little_endian(&bytes), Ok(-Fr::from(1)));
        bytes.push(0);
        assert_eq!(from_little_endian::<Fr>(&bytes), Err(Reason::BadLength));
    }

    #[test]
    fn text_is_read_up_to_r_and_no_further() {
        assert_eq!(from_text(&R_DECIMAL.replace("513", "512")), Ok(-Fr::from(1)));
        assert_eq!(from_text("0X00fF"), Ok(Fr::from(255)));
        let wraps_to_one = format!("0x1{:064x}", 1);
        for text in [R_DECIMAL, &format!("0x{R_HEX}"), &wraps_to_one] {
            assert_eq!(from_text::<Fr>(text), Err(Reason::ScalarOutOfRange), "{text}");
        }
        for text in ["", "0x", "-1", "+1", " 1", "1_0", "ff", "1.0", &format!("{:064x}", 51)] {
            assert_eq!(from_text::<Fr>(text), Err(Reason::BadEncoding), "{text}");
        }
    }
}
