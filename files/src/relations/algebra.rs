//! The group operations and the randomness that the relations need.

use super::Ratio;
use crate::{Error, Options, field::Kind};
use num_bigint::BigUint;
use pointgate_core::{Arithmetic, Backend, Curve, Encoding, Equation, Group, PairingChecker, Reason};

/// Coefficients have at most 31 bytes, so that they are distinct modulo r on both curves that setups use.
const MAX_SOUNDNESS_BITS: u32 = 31 * 8 - 1;

pub(super) struct Algebra {
    curve: Curve,
    encoding: Encoding,
    backend: Backend,
    pub soundness_bits: u32,
}

impl Algebra {
    pub fn new(kind: Kind, options: &Options) -> Self {
        let soundness_bits = options.soundness_bits.min(MAX_SOUNDNESS_BITS);
        Self { curve: kind.curve, encoding: kind.encoding, backend: options.backend, soundness_bits }
    }

    pub fn order(&self) -> BigUint {
        BigUint::from_bytes_be(&self.curve.order())
    }

    pub fn group(&self, group: Group) -> Arithmetic {
        Arithmetic::new(self.curve, group).encoding(self.encoding).backend(self.backend)
    }

    pub fn generator(&self, group: Group) -> Result<Vec<u8>, Error> {
        Ok(self.group(group).generator()?)
    }

    /// Fresh uniform coefficients of more than `soundness_bits` bits.
    pub fn coefficients(&self, count: usize) -> Result<Coefficients, pointgate_core::Error> {
        let width = (self.soundness_bits + 1).div_ceil(8) as usize;
        let mut bytes = vec![0; count * width];
        getrandom::fill(&mut bytes).map_err(|error| pointgate_core::Error::Randomness(error.to_string()))?;
        Ok(Coefficients { bytes, width })
    }

    /// Whether (P, P′) in G1 and (Q, Q′) in G2 have e(P′, Q) = e(P, Q′).
    pub fn same_ratio(&self, [p, p_next]: Ratio<'_>, [q, q_next]: Ratio<'_>) -> Result<bool, Error> {
        let minus_p = self.group(Group::G1).linear_combination(&[(p, (self.order() - 1u8).to_bytes_be())])?;
        let report = PairingChecker::new(self.curve)
            .encoding(self.encoding)
            .backend(self.backend)
            .soundness_bits(self.soundness_bits + 1)
            .check(&[Equation::Pairs(vec![(p_next, q), (&minus_p, q_next)])])?;
        match report.invalid.first().map(|invalid| invalid.reason) {
            None => Ok(true),
            Some(Reason::EquationFalse) => Ok(false),
            Some(reason) => Err(Error::Judge(format!("a sum of points that were judged valid is {reason}"))),
        }
    }
}

pub(super) struct Coefficients {
    bytes: Vec<u8>,
    width: usize,
}

impl Coefficients {
    /// Each as a big-endian integer.
    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        self.bytes.chunks_exact(self.width)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    fn algebra(soundness_bits: u32) -> Algebra {
        Algebra::new(Kind::ethereum(Group::G1).unwrap(), &Options { soundness_bits, ..Options::default() })
    }

    #[test]
    fn coefficients_exceed_the_soundness_and_stay_below_the_order() {
        for asked in [1, 7, 8, 127, 128, 247, 256] {
            let algebra = algebra(asked);
            let bits = 8 * algebra.coefficients(1).unwrap().width as u32;
            assert!(bits > algebra.soundness_bits && bits < 253, "{bits} bits for {asked}");
            assert_eq!(algebra.soundness_bits, asked.min(247));
        }
    }

    #[test]
    fn coefficients_are_never_reused() {
        let algebra = algebra(128);
        let draws = [algebra.coefficients(100).unwrap(), algebra.coefficients(100).unwrap()];
        assert_eq!(draws.iter().flat_map(Coefficients::iter).collect::<HashSet<_>>().len(), 200);
    }
}
