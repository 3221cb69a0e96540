//! What there is to know about a curve. Large numbers are hexadecimal; polynomials are in the seed z.

use super::chain::Chain;
use super::polynomial::{InSeed, Polynomial};
use crate::field::Small;
use crate::{Encoding, Group, PairingAlgorithm};
use num_bigint::{BigInt, BigUint};

/// Stands for any prime from 2^28 up: a lower bound is all that a batch needs.
pub(crate) const LARGE: u32 = 1 << 28;

/// The relation of a curve on which no endomorphism is used.
pub(crate) const NO_RELATION: InSeed<Vec<Polynomial>> = |_| Vec::new();

/// E: y² = x³ + ax + b over Fp, with a subgroup of prime order r.
pub(crate) struct Record {
    pub family: Family,
    pub seed: &'static str,
    pub p: &'static str,
    pub r: &'static str,
    pub a: i32,
    pub b: &'static str,
    /// W of the automorphism τ: (Wx, y) where a = 0, and (−x, Wy) where b = 0.
    pub root_of_unity: &'static str,
    pub encodings: Encodings,
    pub g1: Points,
    pub pairing: Option<Pairing>,
    /// Present where E(Fp) has the torsion that the Tate test needs.
    pub torsion: Option<Torsion>,
    pub prefilter: Option<Prefilter>,
    /// The groups for which a compressed point's test is proven without its y.
    pub x_only: &'static [Group],
    pub hashing: Option<Hashing>,
    /// Present where points are encoded in twisted Edwards coordinates.
    pub edwards: Option<Edwards>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    Bls12,
    /// BLS24 and BLS48.
    Bls,
    Bn,
    /// Brezing–Weng curves of embedding degree 10 and 14.
    BwEven,
    /// BW13 and BW19.
    BwOdd,
    Kss18,
    Nist,
    /// secp256k1.
    Koblitz,
    Edwards,
}

/// The encodings of points.
pub(crate) struct Encodings {
    pub default: Encoding,
    /// Those beyond `raw` and SEC1. GT has the ones of gnark and arkworks.
    pub further: &'static [(Encoding, Format)],
}

impl Encodings {
    pub const BASIC: Self = Self { default: Encoding::Raw, further: &[] };
}

/// What an encoding's name means on one curve: libraries change their format with the spare bits of p.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Raw,
    Sec1,
    /// Three flags, big-endian.
    Zcash,
    /// Two flags, big-endian.
    GnarkBn,
    /// Two flags, little-endian.
    Arkworks,
    /// The highest coefficient first.
    Eip197,
    /// Each coefficient padded to 64 bytes.
    Eip2537,
    /// Montgomery form, little-endian.
    Snarkjs,
    /// Little-endian, in the coordinates of one of [`Edwards::forms`]. Compressed, it is y with a flag in the top bit.
    Edwards {
        form: usize,
        sign: Sign,
    },
}

/// Which of ±x sets the flag of a compressed Edwards point.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sign {
    Odd,
    /// Above p/2.
    Large,
}

pub(crate) struct Edwards {
    /// The first is the curve's own, which `raw` uses.
    pub forms: &'static [EdwardsForm],
    /// Present where the test by residue symbols applies.
    pub torsion: Option<TwoTorsion>,
}

/// ax² + y² = 1 + dx²y².
pub(crate) struct EdwardsForm {
    pub a: i32,
    pub d: &'static str,
    /// The s of the map to E in `encoding/edwards.rs`, chosen to give E a small coefficient a.
    pub scale: &'static str,
}

/// The torsion of a cofactor that is a power of 2: a product of cyclic groups of one order, which divides p − 1.
pub(crate) struct TwoTorsion {
    pub exponent: u32,
    /// The x on E of points whose multiples by r are a basis.
    pub basis: &'static [u32],
}

/// G1 or G2.
pub(crate) struct Points {
    /// In the `raw` encoding.
    pub generator: &'static str,
    pub cofactor: &'static str,
    /// Their product maps the whole curve onto the subgroup.
    pub clearing: &'static [Factor],
    pub membership: Membership,
}

/// An endomorphism of the curve.
pub(crate) enum Factor {
    /// Multiplication by a polynomial over a divisor of its value.
    Integer(InSeed, u32),
    /// Σ c_i·Ψ^i, as in [`Membership::relation`]. On a quadratic twist ψ is ± a power of Ψ.
    Map(InSeed<Vec<Polynomial>>),
}

pub(crate) struct Membership {
    /// At most the least prime of the cofactor; `None` if the cofactor is 1.
    pub least_prime: Option<u32>,
    /// The c_i such that Σ c_i·Ψ^i vanishes on the subgroup and nowhere else. Ψ is τ in G1, the p-th power in GT, and
    /// in G2 the twisted Frobenius map ψ, or τψ on a quadratic twist.
    pub relation: InSeed<Vec<Polynomial>>,
}

/// The tower Fq = Fp(u) with u^degree = non_residue, and Fq(w) with w^6 = ξ or, for degrees above 3, w² = ξ.
pub(crate) struct Pairing {
    pub degree: usize,
    pub non_residue: i32,
    pub xi: Small,
    pub twist: Twist,
    pub g2: Points,
    pub gt: Membership,
    pub formula: Formula,
    pub algorithms: &'static [PairingAlgorithm],
}

/// The optimal ate pairing: its Miller loop and the hard part of its final exponentiation.
pub(crate) struct Formula {
    /// The Miller function's index.
    pub length: InSeed,
    /// On a sextic twist: the lines that follow the loop.
    pub closing: &'static [Closing],
    /// The step after those that would take the running point to the identity, where that is so for members of G2 alone.
    pub end: Option<Closing>,
    /// On a quadratic twist: the n of f_z(P)^(z·pⁿ) · f_z(τ̂P).
    pub twisting: usize,
    /// On a quadratic twist with a = 0: the m of the further factor f_z(P) · (y_P − y_Q)^(p^m).
    pub level_line: Option<usize>,
    /// Raises f to s·Φ_k(p)/r, for the s that [`PairingChecker::product`](crate::PairingChecker::product) lists.
    pub hard_part: Chain,
}

/// A line at the running point T, which the loop leaves at [length]Q.
#[derive(Clone, Copy)]
pub(crate) enum Closing {
    /// Through T and ψⁿ(Q).
    Add(usize),
    /// Through T and −ψⁿ(Q).
    Subtract(usize),
    /// Starts again, with the tangent at ψⁿ(Q).
    Double(usize),
}

impl Formula {
    /// A loop over the seed and nothing else. Each curve brings its own hard part.
    pub const PLAIN: Self =
        Self { length: |z| z, closing: &[], end: None, twisting: 0, level_line: None, hard_part: |f| f };
}

/// How a point of the twist maps to E.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Twist {
    /// (x/w², y/w³).
    M,
    /// (x·w², y·w³).
    D,
}

/// E(Fp) = Z/e₁ × Z/(e₂r) with e₂ = 3e₁.
pub(crate) struct Torsion {
    /// ±e₂.
    pub exponent: InSeed,
    /// P = [r](x, y) and τP generate the e₂-torsion. Most x give a P of order e₂, but not all of those are sound.
    pub x: u32,
}

pub(crate) struct Prefilter {
    /// The orders of the residue symbols.
    pub primes: &'static [u32],
    /// At most the least prime of the cofactor's part that the symbols do not see.
    pub least_prime_left: u32,
    /// Whether the cubic symbol alone allows coefficients a + bτ, and comes free with a square root.
    pub cubic: bool,
}

/// The `map_to_curve` of RFC 9380 for G1 and G2.
pub(crate) enum Hashing {
    /// Shallue–van de Woestijne.
    Svdw,
    /// Simplified SWU, through a curve for G1 and one for G2.
    Swu([&'static IsogenousCurve; 2]),
}

/// An element's coefficients over the prime field, lowest first, in hexadecimal.
pub(crate) type Element = &'static [&'static str];

/// y² = x³ + ax + b with ab ≠ 0 and no point of order 2, and an isogeny from it to the curve that is hashed to.
///
/// The isogeny is (`x_numerator`/`kernel`², y·`y_numerator`/`kernel`³), with polynomials in x whose constant terms come
/// first. RFC 9380 prints the two denominators multiplied out.
pub(crate) struct IsogenousCurve {
    pub a: Element,
    pub b: Element,
    /// The map's non-square.
    pub z: Element,
    pub kernel: &'static [Element],
    pub x_numerator: &'static [Element],
    pub y_numerator: &'static [Element],
}

pub(crate) fn hexadecimal(digits: &str) -> BigInt {
    BigInt::parse_bytes(digits.as_bytes(), 16).expect("records hold hexadecimal")
}

impl Record {
    pub fn seed(&self) -> BigInt {
        hexadecimal(self.seed)
    }

    pub fn p(&self) -> BigUint {
        hexadecimal(self.p).into_parts().1
    }

    pub fn r(&self) -> BigUint {
        hexadecimal(self.r).into_parts().1
    }

    pub fn has_endomorphism(&self) -> bool {
        !(self.g1.membership.relation)(Polynomial::SEED).is_empty()
    }

    pub fn two_torsion(&self) -> Option<&TwoTorsion> {
        self.edwards.as_ref()?.torsion.as_ref()
    }

    /// The bytes of one coefficient.
    pub fn coefficient_bytes(&self) -> usize {
        self.p.len().div_ceil(2)
    }

    /// The degree over Fp of a coordinate, or of an element of GT.
    pub fn degree(&self, group: Group) -> Option<usize> {
        match group {
            Group::G1 => Some(1),
            Group::G2 => self.pairing.as_ref().map(|pairing| pairing.degree),
            Group::Gt => self.pairing.as_ref().map(|pairing| pairing.degree * pairing.twist_degree()),
        }
    }

    pub fn points(&self, group: Group) -> Option<&Points> {
        match group {
            Group::G1 => Some(&self.g1),
            Group::G2 => self.pairing.as_ref().map(|pairing| &pairing.g2),
            Group::Gt => None,
        }
    }

    pub fn membership(&self, group: Group) -> Option<&Membership> {
        match group {
            Group::Gt => self.pairing.as_ref().map(|pairing| &pairing.gt),
            _ => self.points(group).map(|points| &points.membership),
        }
    }
}

impl Pairing {
    pub fn twist_degree(&self) -> usize {
        if self.degree <= 3 { 6 } else { 2 }
    }
}
