//! The quickest way that blst has to verify signatures under keys that are already decoded.

use blst::min_pk::{PublicKey, Signature};
use blst::{BLST_ERROR, MultiPoint, blst_fp12, blst_p1, blst_p2, p1_affines, p2_affines};
use pointgate_proofs::signatures::ETHEREUM_DST;
use rand::RngExt;
use std::{ptr, slice};

pub const DST: &[u8] = ETHEREUM_DST.as_bytes();
const WEIGHT_BITS: usize = 128;

#[expect(unsafe_code, reason = "blst's safe interface hashes only as a part of a slower call")]
fn hash(message: &[u8]) -> blst_p2 {
    let mut point = blst_p2::default();
    // SAFETY: each pointer is valid for the length that follows it, and the null one has the length 0.
    unsafe {
        blst::blst_hash_to_g2(&mut point, message.as_ptr(), message.len(), DST.as_ptr(), DST.len(), ptr::null(), 0)
    };
    point
}

/// `signed` has each key's message and signature. The signatures are summed by Pippenger's method. So are the keys, if
/// there is one message; otherwise all pairs share one Miller loop.
pub fn verify<'a>(keys: &[PublicKey], signed: impl Iterator<Item = (&'a [u8], &'a [u8])>, random: &mut impl RngExt) {
    let validated = |(message, signature)| (message, Signature::sig_validate(signature, false).expect("a member"));
    let (messages, signatures): (Vec<&[u8]>, Vec<_>) = signed.map(validated).unzip();
    let verify_one = |key: &PublicKey, signature: &Signature| {
        assert_eq!(signature.verify(false, messages[0], DST, &[], key, false), BLST_ERROR::BLST_SUCCESS);
    };
    if let [key] = keys {
        return verify_one(key, &signatures[0]);
    }
    let weights = Vec::from_iter(keys.iter().map(|_| random.random::<[u8; WEIGHT_BITS / 8]>()));
    let signature = signatures.mult(weights.as_flattened(), WEIGHT_BITS).to_signature();
    if messages.iter().all(|message| *message == messages[0]) {
        return verify_one(&keys.mult(weights.as_flattened(), WEIGHT_BITS).to_public_key(), &signature);
    }
    let weighted = keys.iter().zip(&weights).map(|(key, weight)| slice::from_ref(key).mult(weight, WEIGHT_BITS));
    let keys = p1_affines::from(&Vec::from_iter(weighted.map(blst_p1::from)));
    let hashes = p2_affines::from(&Vec::from_iter(messages.iter().copied().map(hash)));
    let mut of_signature = blst_fp12::default();
    blst::Pairing::aggregated(&mut of_signature, &blst::blst_p2_affine::from(signature));
    assert!(blst_fp12::finalverify(&blst_fp12::miller_loop_n(hashes.as_slice(), keys.as_slice()), &of_signature));
}
