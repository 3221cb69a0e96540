//! The BLS12 curve of a seed z, and how well it suits a batch test.

use super::primes::{factors, is_probable_prime, small_factor};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use std::fmt;

/// 2⁴·3²·5·7·11·13: the orders of the residue symbols that the paper counts as fast.
const FAST_SYMBOLS: u32 = 720_720;
/// The paper counts rounds for an error of 2^-60.
const PAPER_SOUNDNESS_BITS: u32 = 60;

/// The numbers that a seed z ≡ 1 mod 3 gives.
pub(super) struct Bls12 {
    pub z: BigInt,
    /// |z − 1|. G1's cofactor is e²/3.
    pub e: BigUint,
    pub p: BigUint,
    pub r: BigUint,
    /// r′, the order of an embedded curve with j = 0 over the field of r elements.
    pub embedded_order: BigUint,
    pub g2_cofactor: BigUint,
    pub gt_cofactor: BigUint,
}

/// Whether a cofactor has no prime below r.
enum Strength {
    Prime,
    DivisibleBy(u32),
    /// Composite and below r², so one of its primes is below r.
    TooShort,
    /// Composite, and long enough to be a product of primes above r.
    Unknown,
}

/// The number of digits other than 0 in the non-adjacent form.
pub(super) fn weight(z: &BigInt) -> u64 {
    ((z.magnitude() * 3u32) ^ z.magnitude()).count_ones()
}

fn two_adicity(n: &BigUint) -> u64 {
    (n - 1u32).trailing_zeros().unwrap_or(0)
}

impl Bls12 {
    pub fn new(z: BigInt) -> Self {
        let at_z = |highest_first: &[i32]| highest_first.iter().fold(BigInt::ZERO, |sum, term| sum * &z + term);
        let e = at_z(&[1, -1]);
        let r = at_z(&[1, 0, -1, 0, 1]);
        let p: BigInt = &e * &e * &r / 3 + &z;
        let gt_cofactor: BigInt = (p.pow(4) - p.pow(2) + 1) / &r;
        Self {
            embedded_order: at_z(&[1, 0, -3, 0, 3]).into_parts().1,
            g2_cofactor: at_z(&[1, -4, 5, 0, -4, 6, -4, -4, 13]).into_parts().1 / 9u32,
            gt_cofactor: gt_cofactor.into_parts().1,
            e: e.into_parts().1,
            p: p.into_parts().1,
            r: r.into_parts().1,
            z,
        }
    }

    fn strength(&self, cofactor: &BigUint) -> Strength {
        match small_factor(cofactor) {
            Some(prime) if self.r > prime.into() => Strength::DivisibleBy(prime),
            _ if is_probable_prime(cofactor) => Strength::Prime,
            _ if *cofactor < self.r.pow(2) => Strength::TooShort,
            _ => Strength::Unknown,
        }
    }
}

/// Such as `2^46 * 7 * 13`.
fn product(n: &BigUint) -> String {
    let power = |(prime, exponent)| if exponent == 1 { format!("{prime}") } else { format!("{prime}^{exponent}") };
    let powers: Vec<String> = factors(n).into_iter().map(power).collect();
    if powers.is_empty() { "1".to_owned() } else { powers.join(" * ") }
}

/// The row of the paper's Table 1, one entry on each line.
impl fmt::Display for Bls12 {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefiltered = self.e.gcd(&FAST_SYMBOLS.into());
        let least_prime_left = factors(&(&self.e / &prefiltered)).into_keys().next();
        let embedded = if is_probable_prime(&self.embedded_order) { "prime" } else { "composite" };
        writeln!(out, "seed: {:#x}", self.z)?;
        writeln!(out, "weight: {}", weight(&self.z))?;
        writeln!(out, "bits of p, r: {}, {}", self.p.bits(), self.r.bits())?;
        writeln!(out, "2-adicity of p - 1, r - 1: {}, {}", two_adicity(&self.p), two_adicity(&self.r))?;
        writeln!(out, "G1 cofactor: 3 * ({})^2", product(&(&self.e / 3u32)))?;
        writeln!(out, "prefilter: 3 * ({})", product(&(prefiltered / 3u32)))?;
        match least_prime_left {
            Some(prime) => {
                let rounds = (1..).take_while(|rounds| prime.pow(*rounds).bits() <= PAPER_SOUNDNESS_BITS.into());
                writeln!(out, "least prime left: {prime} ({} bits)", prime.bits())?;
                writeln!(out, "rounds for {PAPER_SOUNDNESS_BITS} bits: {}", rounds.count() + 1)?;
            }
            None => writeln!(out, "least prime left: none\nrounds for {PAPER_SOUNDNESS_BITS} bits: 0")?,
        }
        writeln!(out, "G2 strong: {}", self.strength(&self.g2_cofactor))?;
        writeln!(out, "GT strong: {}", self.strength(&self.gt_cofactor))?;
        writeln!(out, "embedded order: {embedded}")
    }
}

impl fmt::Display for Strength {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Prime => write!(out, "yes, the cofactor is prime"),
            Self::DivisibleBy(prime) => write!(out, "no, {prime} divides the cofactor"),
            Self::TooShort => write!(out, "no, the cofactor is composite and below r^2"),
            Self::Unknown => write!(out, "unknown, the cofactor is composite but has no prime below 2^16"),
        }
    }
}
