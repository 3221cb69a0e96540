//! The random weights that turn a family of equations into one.

use ark_ff::PrimeField;
use pointgate_core::Error;

/// Weights have at most 31 bytes, so that they are distinct modulo r on every curve that setups use.
pub(super) const MAX_SOUNDNESS_BITS: u32 = 31 * 8 - 1;

/// Fresh and independent, each uniform on 2^`soundness_bits` or more residues.
pub(super) fn draw<F: PrimeField>(count: usize, soundness_bits: u32) -> Result<Vec<F>, Error> {
    let width = soundness_bits.min(MAX_SOUNDNESS_BITS).div_ceil(8) as usize;
    let mut bytes = vec![0; count * width];
    getrandom::fill(&mut bytes).map_err(|error| Error::Randomness(error.to_string()))?;
    Ok(bytes.chunks_exact(width).map(F::from_le_bytes_mod_order).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use ark_bn254::Fr;
    use ark_ff::BigInteger;
    use std::collections::HashSet;

    #[test]
    fn weights_reach_the_soundness_and_stay_below_the_order() {
        for asked in [1, 7, 8, 127, 128, 247, 256] {
            let longest = draw::<Fr>(200, asked).unwrap().iter().map(|weight| weight.into_bigint().num_bits()).max();
            assert!((asked.min(247)..=248).contains(&longest.unwrap()), "{longest:?} bits for {asked}");
        }
    }

    #[test]
    fn weights_are_never_reused() {
        let draws = [draw::<Fr>(100, 128).unwrap(), draw(100, 128).unwrap()];
        assert_eq!(draws.iter().flatten().collect::<HashSet<_>>().len(), 200);
    }
}
