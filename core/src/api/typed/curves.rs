//! The curves that have a type.

use super::glv::Glv;
use crate::Curve;
use crate::checkpoint::uninterrupted;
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

/// A curve of embedding degree 12 whose scalar field arkworks has.
pub trait PairingCurve: sealed::Internals<Self::Fr> + Copy + Debug + Eq + Hash + Send + Sync + 'static {
    /// The same curve as a value.
    const CURVE: Curve;
    /// The integers mod r.
    type Fr: ark_ff::PrimeField;
}

/// The scalars of a curve.
pub type Fr<C> = <C as PairingCurve>::Fr;

macro_rules! curves {
    ($($(#[$doc:meta])* $name:ident: $scalars:ty, $words:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name;

        impl PairingCurve for $name {
            const CURVE: Curve = Curve::$name;
            type Fr = $scalars;
        }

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
    Bls12_381: ark_bls12_381::Fr, 6;
    /// BLS12-377, with the scalars of `ark-bls12-377`.
    Bls12_377: ark_bls12_377::Fr, 6;
    /// Ethereum's BN254, with the scalars of `ark-bn254`.
    Bn254: ark_bn254::Fr, 4;
}
