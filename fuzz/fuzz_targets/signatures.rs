//! Hashing to BLS12-381 and verifying a signature, against blst. An input is a signature, a key, the length of a tag,
//! the tag and a message.
#![no_main]

use blst::{BLST_ERROR, min_pk, min_sig};
use pointgate_core::{Arithmetic, Curve, Group};
use pointgate_proofs::signatures::{Signed, Suite};
use pointgate_proofs::{Reason, Verifier};

/// A signature under the secret 1 is the message's point.
fn assert_hashes_agree(message: &[u8], dst: &[u8]) {
    let mut one = [0; 32];
    one[31] = 1;
    let hash = |group| Arithmetic::new(Curve::Bls12_381, group).hash_to_group(message, dst).unwrap();
    assert_eq!(hash(Group::G1), min_sig::SecretKey::from_bytes(&one).unwrap().sign(message, dst, &[]).compress());
    assert_eq!(hash(Group::G2), min_pk::SecretKey::from_bytes(&one).unwrap().sign(message, dst, &[]).compress());
}

/// `None` if the key or the signature is malformed.
fn blst_verdict(signature: &[u8], key: &[u8], message: &[u8], dst: &[u8]) -> Option<bool> {
    let signature = min_pk::Signature::sig_validate(signature, false).ok()?;
    let key = min_pk::PublicKey::key_validate(key).ok()?;
    Some(signature.verify(false, message, dst, &[], &key, false) == BLST_ERROR::BLST_SUCCESS)
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((signature, rest)) = input.split_at_checked(96) else { return };
    let Some((key, [dst_length, rest @ ..])) = rest.split_at_checked(48) else { return };
    // From 1 byte to past 255, where a tag is hashed first.
    let Some((dst, message)) = rest.split_at_checked(1 + 2 * usize::from(*dst_length)) else { return };
    assert_hashes_agree(message, dst);

    let item = Signed::new(signature).public_key(key).message(message);
    let report = Verifier::new().signatures(&[item], Suite::min_pk(dst)).unwrap();
    let verdict = match report.invalid.first().map(|invalid| invalid.reason) {
        None => Some(true),
        Some(Reason::EquationFalse) => Some(false),
        Some(_) => None,
    };
    assert_eq!(verdict, blst_verdict(signature, key, message, dst));
});
