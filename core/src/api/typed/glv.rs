//! Splits a scalar k into halves a and b of 128 bits with a + bλ = k, where an automorphism of order 3 acts on the
//! curve's groups as λ: Gallant, Lambert and Vanstone, "Faster Point Multiplication on Elliptic Curves with Efficient
//! Endomorphisms".
//!
//! The halves are (k, 0) less a nearby point of the lattice of pairs with a + bλ = 0. Any lattice point gives the right
//! sum, and a near one gives halves below 2^128 in magnitude. So they are computed mod 2^192.

use crate::coordinates::{Coordinates, PointList};
use crate::curve::record::hexadecimal;
use crate::encoding::{EncodedList, Layout};
use crate::field::{Field as _, InstructionSet, MAX_LANES, Prime, WordField, integer};
use crate::msm::{Half, LinearCombination, Msm, Scalar};
use crate::points::Backends;
use crate::{Backend, Curve, Encoding, Group};
use ark_ff::{BigInteger, PrimeField};
use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;
use num_traits::{One, Signed};

/// Quotients are found with this many bits after the point, so their error is below 2^−64.
const FRACTION_BITS: u32 = 320;
/// ψ acts on G2 as p, which has order 12 mod r. So λ is p to this power.
const G2_POWER: usize = 4;
/// What stands in for λ on a curve without the automorphism. Halves of weights are shorter, so weights stay distinct.
const PLAIN_SHIFT: u32 = 126;

type Wrapping = ark_ff::BigInt<{ Half::WORDS }>;

/// What the typed interface knows of one curve's automorphism, and its generators.
pub struct Glv<F> {
    pub(super) lambda: F,
    /// `None` on a curve without the automorphism, whose scalars stay whole.
    lattice: Option<Lattice>,
    generators: Vec<PointList>,
    /// The integers mod r again, with an inversion several times faster than arkworks'.
    scalars: WordField<4>,
}

struct Lattice {
    /// Two short vectors that span it.
    basis: [[Wrapping; 2]; 2],
    /// The coordinates of (1, 0) in that basis, times 2^`FRACTION_BITS`. Both are positive.
    reciprocals: [ark_ff::BigInt<4>; 2],
    /// The power of G1's τ that acts as λ.
    g1_power: usize,
}

/// Lagrange's reduction of the basis (r, 0), (−λ, 1).
fn short_basis(order: &BigInt, lambda: &BigInt) -> [[BigInt; 2]; 2] {
    let dot = |a: &[BigInt; 2], b: &[BigInt; 2]| &a[0] * &b[0] + &a[1] * &b[1];
    let mut longer = [order.clone(), BigInt::ZERO];
    let mut shorter = [-lambda, BigInt::from(1)];
    loop {
        let length = dot(&shorter, &shorter);
        let quotient = (dot(&longer, &shorter) + (&length >> 1u32)).div_floor(&length);
        longer = [0, 1].map(|i| &longer[i] - &quotient * &shorter[i]);
        if dot(&longer, &longer) >= length {
            return [shorter, longer];
        }
        std::mem::swap(&mut longer, &mut shorter);
    }
}

fn generator(backends: Backends, group: Group) -> Option<PointList> {
    let curve = backends.narrow.curve;
    let mut raw = hexadecimal(curve.record().points(group)?.generator).magnitude().to_bytes_le();
    let layout = Layout::new(curve, group, Encoding::Raw)?;
    raw.resize(layout.width(), 0);
    raw.reverse();
    Some(backends.narrow.decoder(group).decode(&layout, EncodedList { count: 1, bytes: &|_| &raw }).0.export())
}

/// A cube root of unity mod r other than 1, if the curve has the automorphism.
fn eigenvalue(curve: Curve) -> Option<BigUint> {
    let record = curve.record();
    let r = record.r();
    match record.pairing {
        Some(_) => Some(record.p().modpow(&BigUint::from(G2_POWER), &r)),
        None if record.a == 0 => {
            (2u32..).map(|base| BigUint::from(base).modpow(&(&r / 3u32), &r)).find(|it| !it.is_one())
        }
        None => None,
    }
}

impl Lattice {
    fn new(backends: Backends, lambda: &BigUint, g: &Coordinates) -> Self {
        let mut basis = short_basis(&backends.narrow.curve.record().r().into(), &lambda.clone().into());
        // Each half is at most about half the sum of two entries of the basis.
        let fits = |side: usize| (basis[0][side].abs() + basis[1][side].abs()) * 9u32 < BigInt::from(1) << 132u32;
        assert!(fits(0) && fits(1), "the halves of a scalar have 128 bits and a sign");

        let determinant = &basis[0][0] * &basis[1][1] - &basis[0][1] * &basis[1][0];
        let coordinates = [basis[1][1].clone(), -&basis[0][1]].map(|entry| (entry << FRACTION_BITS) / &determinant);
        for (vector, _) in basis.iter_mut().zip(&coordinates).filter(|(_, coordinate)| coordinate.sign() == Sign::Minus)
        {
            vector.iter_mut().for_each(|entry| *entry = -&*entry);
        }

        let sums = [
            LinearCombination::of_integers(&[(&lambda.to_bytes_be(), g)]),
            LinearCombination::of_halves([([0, 1], g)]),
        ];
        // τ acts as one of the two cube roots of unity, and its square as the other.
        let totals = backends.msm(Group::G1, 1).evaluate(&sums);
        let wrap = BigInt::one() << (64 * Half::WORDS);
        Self {
            basis: basis.map(|vector| vector.map(|entry| integer(entry.mod_floor(&wrap).magnitude()))),
            reciprocals: coordinates.map(|coordinate| integer(coordinate.magnitude())),
            g1_power: if totals[0] == totals[1] { 1 } else { 2 },
        }
    }

    fn split(&self, k: [u64; 4]) -> [Half; 2] {
        let mut halves = [Wrapping::new([k[0], k[1], k[2]]), Wrapping::zero()];
        for (vector, reciprocal) in self.basis.iter().zip(&self.reciprocals) {
            let [fraction, whole @ ..] = ark_ff::BigInt(k).mul_high(reciprocal).0;
            let mut nearest = Wrapping::new(whole);
            nearest.add_with_carry(&(fraction >> 63).into());
            for (half, entry) in halves.iter_mut().zip(vector) {
                half.sub_with_borrow(&nearest.mul_low(entry));
            }
        }
        halves.map(|half| Half(half.0))
    }
}

pub(super) fn words<F: PrimeField>(scalar: &F) -> [u64; 4] {
    scalar.into_bigint().as_ref().try_into().expect("a scalar has four words")
}

impl<F: PrimeField> Glv<F> {
    pub(super) fn new(curve: Curve) -> Self {
        let backends = Backends::new(curve, Backend::Auto).expect("`auto` runs anywhere");
        let generators =
            Vec::from_iter([Group::G1, Group::G2].into_iter().map_while(|group| generator(backends, group)));
        let lambda = eigenvalue(curve);
        Self {
            lattice: lambda.as_ref().map(|lambda| Lattice::new(backends, lambda, generators[0].get(0))),
            lambda: lambda.map_or(F::from(1u128 << PLAIN_SHIFT), F::from),
            generators,
            scalars: InstructionSet::Portable.word_field(&curve.record().r()),
        }
    }

    /// Zero stays zero.
    pub(super) fn inverse(&self, scalar: &F) -> F {
        let own = self.scalars.import(&[ark_ff::BigInt(words(scalar)); MAX_LANES]);
        let mut inverse = F::BigInt::default();
        inverse.as_mut().copy_from_slice(&self.scalars.export(&self.scalars.invert(&own))[0].0);
        F::from_bigint(inverse).expect("an export is reduced")
    }

    /// a and b, if the curve has the automorphism. A scalar that was made from short halves gets those back.
    pub(super) fn split(&self, scalar: &F) -> Option<[Half; 2]> {
        self.split_words(words(scalar))
    }

    /// The same for an integer below r.
    pub(super) fn split_words(&self, scalar: [u64; 4]) -> Option<[Half; 2]> {
        Some(self.lattice.as_ref()?.split(scalar))
    }

    /// In halves if the curve has the automorphism, and otherwise whole.
    pub(super) fn parts(&self, scalar: &F) -> Scalar {
        let mut parts = Scalar::default();
        match self.split(scalar) {
            Some(halves) => parts.copy_from_slice(halves.map(|half| half.0).as_flattened()),
            None => parts[..4].copy_from_slice(&words(scalar)),
        }
        parts
    }

    pub(super) fn join(&self, [a, b]: [i128; 2]) -> F {
        F::from(a) + F::from(b) * self.lambda
    }

    /// Σ scalar·point, not yet evaluated.
    pub(super) fn combination<'a>(&self, terms: impl Iterator<Item = (F, &'a Coordinates)>) -> LinearCombination<'a> {
        if let Some(lattice) = &self.lattice {
            return LinearCombination::of_halves(terms.map(|(scalar, point)| (lattice.split(words(&scalar)), point)));
        }
        let terms = Vec::from_iter(terms.map(|(scalar, point)| (scalar.into_bigint().to_bytes_be(), point)));
        LinearCombination::of_integers(&Vec::from_iter(terms.iter().map(|(scalar, point)| (&scalar[..], *point))))
    }

    /// The power of the group's Ψ that acts as λ.
    pub(super) fn image_power(&self, group: Group) -> Option<usize> {
        self.lattice.as_ref().map(|lattice| if group == Group::G1 { lattice.g1_power } else { G2_POWER })
    }

    /// For the sums of [`combination`](Self::combination).
    pub(super) fn msm(&self, backends: Backends, group: Group) -> Msm {
        backends.msm(group, self.image_power(group).unwrap_or(0))
    }

    pub(super) fn generator(&self, group: Group) -> &[u64] {
        self.generators[group as usize].get(0)
    }
}
