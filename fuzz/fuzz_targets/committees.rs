//! The readers of key sets, of signers' bits, and of AnyTrust's and EigenLayer's certificates. Each gets the whole input.
#![no_main]

use blst::min_pk::{AggregateSignature, SecretKey, Signature};
use pointgate_proofs::signatures::{
    AnyTrustKeyset, ETHEREUM_DST, EigenLayerCertificate, KeySet, NonSigner, Signed, Suite,
};
use pointgate_proofs::{Verifier, Waiver};
use std::sync::LazyLock;

const SIZE: usize = 11;

/// A key set, and each member's signature on the empty message.
static COMMITTEE: LazyLock<(KeySet, Vec<Signature>)> = LazyLock::new(|| {
    let secrets = Vec::from_iter((0..SIZE as u8).map(|member| SecretKey::key_gen(&[member; 32], &[]).unwrap()));
    let keys = Vec::from_iter(secrets.iter().map(|secret| secret.sk_to_pk().compress()));
    let signatures = secrets.iter().map(|secret| secret.sign(b"", ETHEREUM_DST.as_bytes(), &[]));
    (KeySet::new(Suite::ETHEREUM, &keys).unwrap(), signatures.collect())
});

/// With the signature of the members whose bits are set, only the form of the bits decides.
fn signers(bits: &[u8]) {
    let (set, signatures) = &*COMMITTEE;
    let is_set = |place: usize| bits.get(place / 8).is_some_and(|byte| byte >> (place % 8) & 1 == 1);
    let own = Vec::from_iter((0..SIZE).filter(|place| is_set(*place)).map(|place| &signatures[place]));
    let signature =
        AggregateSignature::aggregate(&own, false).map_or(signatures[0], |sum| sum.to_signature()).compress();
    let signed = Signed::new(&signature).message(b"");
    let report =
        Verifier::new().signatures_by(set, &[signed.clone().signers(bits), signed.signer_bitlist(bits)]).unwrap();
    let fits = |spare: u8| matches!(bits, [_, last] if last >> (SIZE % 8) == spare) && !own.is_empty();
    assert_eq!(report.results, [0, 1].map(|spare| fits(spare).then_some(own.len() as u128)));
}

/// The first two bytes say where the keyset ends and a certificate starts.
fn anytrust(input: &[u8]) -> Option<()> {
    let (length, rest) = input.split_first_chunk()?;
    let (keyset, certificate) = rest.split_at_checked(u16::from_be_bytes(*length).into())?;
    let keyset = AnyTrustKeyset::read(keyset).ok()?;
    let report = Verifier::new().allow([Waiver::UnprovenKey]).anytrust(&keyset, &[certificate]).unwrap();
    assert!(!report.is_valid() || certificate[1..33] == keyset.hash());
    Some(())
}

/// A message, a signature, apk₂, one quorum's key, then non-signers with a byte for each count.
fn eigenlayer(mut input: &[u8]) -> Option<()> {
    let [message, signature, apk_g2, apk] = [32, 64, 128, 64].map(|length| input.split_off(..length));
    let non_signers = input.chunks(65).map(|entry| NonSigner { public_key: &entry[1..], count: entry[0].into() });
    let item = EigenLayerCertificate::new(message?, signature?, apk_g2?).quorums([apk?], non_signers);
    let report = Verifier::new().eigenlayer(&[item.clone(), item]).unwrap();
    assert_ne!(report.invalid.len(), 1);
    Some(())
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Ok(set) = KeySet::read(input) {
        assert!((1..=input.len() / 96).contains(&set.key_count()));
    }
    signers(input);
    anytrust(input);
    eigenlayer(input);
});
