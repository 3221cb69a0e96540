//! The constants of every curve.

mod bls12;
mod bn;
mod bw;
mod edwards;
mod g1_only;
mod isogenies;
mod kss;

use super::Record;
use crate::Curve;

impl Curve {
    pub(crate) fn record(self) -> &'static Record {
        match self {
            Self::Bls12_381 => &bls12::BLS12_381,
            Self::Bls12_377 => &bls12::BLS12_377,
            Self::Bls12_377Strong => &bls12::BLS12_377_STRONG,
            Self::Bls12_376Strong => &bls12::BLS12_376_STRONG,
            Self::Bls12_446 => &bls12::BLS12_446,
            Self::Bn254 => &bn::BN254,
            Self::Bn254Nogami => &bn::BN254_NOGAMI,
            Self::Bn446 => &bn::BN446,
            Self::Bw10_480 => &bw::BW10_480,
            Self::Bw10_511 => &bw::BW10_511,
            Self::Bw10_512 => &bw::BW10_512,
            Self::Bw14_351 => &bw::BW14_351,
            Self::Bw14_382 => &bw::BW14_382,
            Self::Kss18_676 => &kss::KSS18_676,
            Self::Bls24_315 => &g1_only::BLS24_315,
            Self::Bls24_509 => &g1_only::BLS24_509,
            Self::Bls48_575 => &g1_only::BLS48_575,
            Self::Bw13_310 => &g1_only::BW13_310,
            Self::Bw19_286 => &g1_only::BW19_286,
            Self::Secp256k1 => &g1_only::SECP256K1,
            Self::P256 => &g1_only::P_256,
            Self::P384 => &g1_only::P_384,
            Self::P521 => &g1_only::P_521,
            Self::Ed25519 => &edwards::ED25519,
            Self::Jubjub => &edwards::JUBJUB,
            Self::Bandersnatch => &edwards::BANDERSNATCH,
            Self::BabyJubjub => &edwards::BABY_JUBJUB,
        }
    }
}
