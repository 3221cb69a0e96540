//! blst's part in the [composed](crate::composed) batches of BLS12-381.

use crate::composed::{Membership, PeerCurve, PeerPoint};
use crate::timing::{Side, timed};
use blst::min_pk::{AggregatePublicKey, AggregateSignature, PublicKey, Signature};
use blst::{MultiPoint, blst_fp12, blst_p1, blst_p1_affine, blst_p2, blst_p2_affine, p1_affines, p2_affines};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

macro_rules! group {
    ($affine:ty, $sum:ty, $list:ty, $point:ty, $aggregate:ty, $least_prime:literal, $is_member:expr) => {
        impl PeerPoint for $affine {
            type Sum = $sum;
            const LEAST_PRIME: Option<usize> = Some($least_prime);

            fn decode(bytes: &[u8]) -> Self {
                <$point>::from_bytes(bytes).expect("a point of the curve").into()
            }

            fn is_member(&self) -> bool {
                $is_member(<$point>::from(*self))
            }

            fn sum(points: &[Self]) -> $sum {
                points.add()
            }

            fn add(total: &mut $sum, term: &$sum) {
                let mut aggregate = <$aggregate>::from(*total);
                aggregate.add_aggregate(&(*term).into());
                *total = aggregate.into();
            }

            fn normalize(sums: &[$sum]) -> Vec<Self> {
                <$list>::from(sums).as_slice().to_vec()
            }
        }
    };
}

group!(blst_p1_affine, blst_p1, p1_affines, PublicKey, AggregatePublicKey, 3, |key: PublicKey| key.validate().is_ok());
group!(blst_p2_affine, blst_p2, p2_affines, Signature, AggregateSignature, 13, |point: Signature| point
    .subgroup_check());

pub struct Blst;

impl PeerCurve for Blst {
    type G1 = blst_p1_affine;
    type G2 = blst_p2_affine;
    type Weight = [u8; 16];
    const BYTES: usize = 96;

    fn weight(random: &mut ChaCha8Rng) -> [u8; 16] {
        random.random()
    }

    fn weighted_sum(points: &[blst_p1_affine], weights: &[[u8; 16]]) -> blst_p1 {
        points.mult(weights.as_flattened(), 128)
    }

    fn product_is_one(left: &[blst_p1_affine], right: &[blst_p2_affine]) -> bool {
        blst_fp12::miller_loop_n(right, left).final_exp() == blst_fp12::default()
    }
}

/// Points in either Zcash form, by the fastest test for their number.
pub fn points<P: PeerPoint>(packed: &[u8], width: usize) -> Side<'_> {
    let decode = move || Vec::from_iter(packed.chunks(width).map(P::decode));
    let test = Membership::fastest(&decode());
    timed(packed.len() / width, move || assert!(test.accepts(&decode())))
}
