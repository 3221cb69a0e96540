//! The curves that have a type.

use super::glv::Glv;
use crate::Curve;
use crate::checkpoint::uninterrupted;
use ark_ff::{Field, Zero};
use std::fmt::Debug;
use std::hash::Hash;
use std::sync::LazyLock;

pub(super) mod sealed {
    use super::{Debug, Glv, Hash};

    pub trait Words: Copy + Debug + Default + Eq + Hash + Send + Sync + AsRef<[u64]> + AsMut<[u64]> + 'static {}
    impl<const N: usize> Words for [u64; N] where Self: Default {}

    pub trait Internals<Fr> {
        type G1Words: Words;
        type G2Words: Words;

        fn glv() -> &'static Glv<Fr>;
    }
}

/// A curve whose points and scalars have types.
pub trait TypedCurve: sealed::Internals<Self::Fr> + Copy + Debug + Eq + Hash + Send + Sync + 'static {
    /// The same curve as a value.
    const CURVE: Curve;
    /// The integers mod r.
    type Fr: ark_ff::PrimeField;
}

/// A curve of embedding degree 12 whose scalar field arkworks has.
pub trait PairingCurve: TypedCurve {}

/// A curve of 256 bits and prime order, with no pairing: those of ECDSA.
pub trait PrimeOrderCurve: TypedCurve {}

/// The scalars of a curve.
pub type Fr<C> = <C as TypedCurve>::Fr;

/// One over each scalar, for a single inversion. `None` if any is zero.
pub fn inverses<C: TypedCurve>(scalars: &[Fr<C>]) -> Option<Vec<Fr<C>>> {
    let mut product = Fr::<C>::ONE;
    let mut entries = Vec::with_capacity(scalars.len());
    for scalar in scalars {
        entries.push(product);
        product *= scalar;
    }
    let mut inverse = Some(C::glv().inverse(&product)).filter(|inverse| !inverse.is_zero())?;
    for (entry, scalar) in entries.iter_mut().zip(scalars).rev() {
        *entry *= inverse;
        inverse *= scalar;
    }
    Some(entries)
}

#[allow(
    unexpected_cfgs,
    unsafe_code,
    missing_docs,
    reason = "the derive can write assembly, under a feature that we lack"
)]
mod scalars {
    use ark_ff::{Fp256, MontBackend, MontConfig};

    #[derive(MontConfig)]
    #[modulus = "115792089237316195423570985008687907852837564279074904382605163141518161494337"]
    #[generator = "7"]
    pub struct Secp256k1Order;

    #[derive(MontConfig)]
    #[modulus = "115792089210356248762697446949407573529996955224135760342422259061068512044369"]
    #[generator = "7"]
    pub struct P256Order;

    pub type Modulo<Order> = Fp256<MontBackend<Order, 4>>;
}

macro_rules! curves {
    ($($(#[$doc:meta])* $name:ident: $kind:ident, $scalars:ty, $words:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name;

        impl TypedCurve for $name {
            const CURVE: Curve = Curve::$name;
            type Fr = $scalars;
        }

        impl $kind for $name {}

        impl sealed::Internals<$scalars> for $name {
            type G1Words = [u64; 2 * $words];
            type G2Words = [u64; 4 * $words];

            fn glv() -> &'static Glv<$scalars> {
                static GLV: LazyLock<Glv<$scalars>> = LazyLock::new(|| uninterrupted(|| Glv::new(Curve::$name)));
                &GLV
            }
        }
    )*};
}

curves! {
    /// BLS12-381, with the scalars of `ark-bls12-381`.
    Bls12_381: PairingCurve, ark_bls12_381::Fr, 6;
    /// BLS12-377, with the scalars of `ark-bls12-377`.
    Bls12_377: PairingCurve, ark_bls12_377::Fr, 6;
    /// Ethereum's BN254, with the scalars of `ark-bn254`.
    Bn254: PairingCurve, ark_bn254::Fr, 4;
    /// The curve of Ethereum's accounts.
    Secp256k1: PrimeOrderCurve, scalars::Modulo<scalars::Secp256k1Order>, 4;
    /// NIST's P-256, the curve of passkeys.
    P256: PrimeOrderCurve, scalars::Modulo<scalars::P256Order>, 4;
}
