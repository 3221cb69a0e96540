//! The points and scalars that snarkjs derives from a hash, with ChaCha20. It follows the Rust code of Zcash's first
//! ceremony, down to reading random words as a field element's Montgomery form.

use ark_ec::{
    AffineRepr,
    short_weierstrass::{Affine, SWCurveConfig},
};
use ark_ff::{BigInteger, Field, PrimeField};
use pointgate_core::{
    Curve, Encoding, Error,
    typed::{Point, TypedCurve},
};
use rand_chacha::{
    ChaCha20Rng,
    rand_core::{Rng, SeedableRng},
};

pub(super) struct Seeded(ChaCha20Rng);

impl Seeded {
    /// The key is the first 32 bytes of `hash`, as big-endian words.
    pub fn new(hash: &[u8]) -> Self {
        Self(ChaCha20Rng::from_seed(std::array::from_fn(|index| hash[index ^ 3])))
    }

    pub fn scalar<F: PrimeField>(&mut self) -> F {
        let word_bits = 64 * F::BigInt::NUM_LIMBS as u32;
        let radix = F::from(2u64).pow([u64::from(word_bits)]);
        loop {
            let mut words = F::BigInt::default();
            for word in words.as_mut() {
                *word = self.0.next_u64().rotate_left(32);
            }
            words.as_mut()[F::BigInt::NUM_LIMBS - 1] &= u64::MAX >> (word_bits - F::MODULUS_BIT_SIZE);
            if let Some(element) = F::from_bigint(words) {
                return element / radix;
            }
        }
    }

    /// On one of snarkjs's two curves.
    pub fn point<P: Point>(&mut self) -> Result<P, Error> {
        use pointgate_core::Group::G1;
        let raw = match (P::Curve::CURVE, P::GROUP) {
            (Curve::Bn254, G1) => self.raw_point::<ark_bn254::g1::Config>(),
            (Curve::Bn254, _) => self.raw_point::<ark_bn254::g2::Config>(),
            (_, G1) => self.raw_point::<ark_bls12_381::g1::Config>(),
            _ => self.raw_point::<ark_bls12_381::g2::Config>(),
        };
        P::decode(Encoding::Raw, &raw)
    }

    /// The first x that has a y, times the whole cofactor.
    fn raw_point<C: SWCurveConfig>(&mut self) -> Vec<u8> {
        let on_curve = loop {
            let coefficients: Vec<_> = (0..C::BaseField::extension_degree()).map(|_| self.scalar()).collect();
            let y_is_larger = self.0.next_u32() & 1 == 1;
            let x = C::BaseField::from_base_prime_field_elems(coefficients);
            if let Some(point) = x.and_then(|x| Affine::<C>::get_point_from_x_unchecked(x, y_is_larger)) {
                break point;
            }
        };
        let (x, y) = on_curve.mul_by_cofactor().xy().unwrap_or_default();
        let coefficients = x.to_base_prime_field_elements().chain(y.to_base_prime_field_elements());
        coefficients.flat_map(|coefficient| coefficient.into_bigint().to_bytes_be()).collect()
    }
}
