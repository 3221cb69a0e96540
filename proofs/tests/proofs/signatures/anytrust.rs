//! AnyTrust's keysets and certificates, signed with arkworks.

use crate::support::{backends, faults, hex, list, public_json, reasons, seeded};
use ark_bls12_381::{Fq, Fr, G1Affine, G2Affine, g1};
use ark_ec::hashing::{curve_maps::wb::WBMap, map_to_curve_hasher::MapToCurve};
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::PrimeField;
use ark_serialize::CanonicalSerialize;
use pointgate_proofs::Reason::*;
use pointgate_proofs::signatures::AnyTrustKeyset;
use pointgate_proofs::{Verifier, Waiver};
use rand::seq::SliceRandom;
use serde_json::Value;
use sha3::{Digest, Keccak256};

const DATA_HASH: [u8; 32] = [0xda; 32];
const TIMEOUT: u64 = 1_900_000_000;

fn bytes(point: impl CanonicalSerialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    point.serialize_uncompressed(&mut bytes).unwrap();
    bytes
}

fn sign(secret: i64, padding: u8, message: &[u8]) -> Vec<u8> {
    let element = Fq::from_be_bytes_mod_order(&[&[padding][..], &[0; 15], &Keccak256::digest(message)].concat());
    let point: G1Affine = WBMap::<g1::Config>::map_to_curve(element).unwrap();
    bytes((point.clear_cofactor() * Fr::from(secret)).into_affine())
}

fn key(secret: i64) -> Vec<u8> {
    bytes((G2Affine::generator() * Fr::from(secret)).into_affine())
}

fn proven(secret: i64) -> Vec<u8> {
    [vec![96], sign(secret, 1, &key(secret)), key(secret)].concat()
}

fn keyset(assumed_honest: u64, members: &[Vec<u8>]) -> Vec<u8> {
    let entries = members.iter().flat_map(|member| [&(member.len() as u16).to_be_bytes()[..], member].concat());
    [assumed_honest, members.len() as u64].into_iter().flat_map(u64::to_be_bytes).chain(entries).collect()
}

/// Of version 1, by signers whose secrets add up to `secret`.
fn certificate(keyset: &[u8], mask: u64, secret: i64) -> Vec<u8> {
    let mut hash = Keccak256::digest([&[0xfe][..], &Keccak256::digest(keyset)].concat());
    hash[0] ^= 0x80;
    let message = [&DATA_HASH[..], &TIMEOUT.to_be_bytes(), &[1]].concat();
    [&[0x88][..], &hash, &message, &mask.to_be_bytes(), &sign(secret, 0, &message)].concat()
}

#[test]
fn every_part_of_a_certificate_gates_its_verdict() {
    let members = keyset(3, &[1, 10, 100, -1].map(proven));
    let set = AnyTrustKeyset::read(&members).unwrap();
    let good = certificate(&members, 0b0011, 11);
    let changed = |place: usize, byte: u8| [&good[..place], &[byte], &good[place + 1..]].concat();
    let is_false = Some((EquationFalse, None));
    let fault = |reason, field| Some((reason, Some(field)));
    // Version 0 is not signed, and needs no byte.
    let [mask, signature] = [good[74..82].to_vec(), sign(11, 0, &good[33..73])];
    let cases = [
        (good.clone(), None),
        ([&[0x80], &good[1..73], &mask, &signature].concat(), None),
        ([&good[..73], &[0], &mask, &signature].concat(), None),
        ([&good[..82], &signature].concat(), is_false),
        (certificate(&members, 0b1111, 110), None),
        (certificate(&members, 0b0100, 100), Some((BelowThreshold, None))),
        (certificate(&members, 0b0100, 10), is_false),
        (certificate(&members, 0b0111, 11), is_false),
        (changed(33, 0), is_false),
        (changed(72, 1), is_false),
        (changed(73, 0), is_false),
        (changed(73, 2), fault(Unsupported, "version")),
        (changed(0, 0xc8), fault(BadEncoding, "header")),
        (changed(0, 0x80), fault(BadLength, "certificate")),
        (changed(32, !good[32]), fault(HashMismatch, "keyset_hash")),
        (changed(81, 0b1_0011), fault(BadIndex, "signers_mask")),
        (changed(81, 0), fault(BadCount, "signers_mask")),
        (changed(81, 0b1001), fault(Identity, "signers_mask")),
        ([&good[..82], &[0; 96]].concat(), fault(Identity, "signature")),
        ([&good[..82], &[0x40], &[0; 95]].concat(), fault(BadFlags, "signature")),
        ([&good[..82], &[0; 95], &[2]].concat(), fault(NotInSubgroup, "signature")),
        ([&good[..], &[0]].concat(), fault(BadLength, "certificate")),
        (Vec::new(), fault(BadLength, "certificate")),
    ];
    let at = |index, verdict: &Option<_>| verdict.map(|(reason, field)| (index, reason, field));
    for (certificate, verdict) in &cases {
        assert_eq!(faults(&Verifier::new().anytrust(&set, &[certificate]).unwrap()), Vec::from_iter(at(0, verdict)));
    }
    let expected = Vec::from_iter(cases.iter().enumerate().filter_map(|(index, (_, verdict))| at(index, verdict)));
    for backend in backends() {
        let report = Verifier::new().backend(backend).anytrust(&set, &cases.each_ref().map(|(own, _)| own)).unwrap();
        assert_eq!(faults(&report), expected);
        let promises =
            report.results.iter().flatten().map(|promise| (promise.data_hash, promise.timeout, promise.version));
        assert_eq!(Vec::from_iter(promises), [1, 0, 0, 1].map(|version| (DATA_HASH, TIMEOUT, version)));
    }
    let cancelling = [12, 10].map(|secret| certificate(&members, 0b0011, secret));
    assert_eq!(
        reasons(&Verifier::new().anytrust(&set, &cancelling).unwrap()),
        [(0, EquationFalse), (1, EquationFalse)]
    );
}

#[test]
fn a_keyset_is_refused_with_its_cause() {
    let good = keyset(1, &[proven(1)]);
    let second =
        |proof: Vec<u8>, key: Vec<u8>| keyset(1, &[[vec![0], self::key(1)].concat(), [vec![96], proof, key].concat()]);
    let refused = [
        (second(sign(2, 0, &key(2)), key(2)), "proof of keys[1] is invalid: equation_false"),
        (second(sign(3, 1, &key(2)), key(2)), "proof of keys[1] is invalid: equation_false"),
        (second(vec![0; 96], key(2)), "proof of keys[1] is invalid: identity"),
        (second(vec![0; 96], vec![0; 192]), ": keys[1] is invalid: identity"),
        (second(vec![0; 96], vec![1; 192]), ": keys[1] is invalid: not_on_curve"),
        (second(vec![0; 96], vec![1; 96]), ": keys[1] is invalid: bad_length"),
        (keyset(1, &[]), "0 keys"),
        (keyset(1, &vec![Vec::new(); 65]), "65 keys"),
        (keyset(0, &[proven(1)]), "assumes 0"),
        (keyset(2, &[proven(1)]), "assumes 2"),
        ([&good[..], &[0]].concat(), "follow its last key"),
    ];
    for (bytes, cause) in refused {
        let error = AnyTrustKeyset::read(&bytes).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!((0..good.len()).all(|length| AnyTrustKeyset::read(&good[..length]).is_err()));
}

/// The second key is 5·H less the first, so its maker signs for both with the secret 5.
#[test]
fn a_key_without_a_validity_proof_needs_its_waiver() {
    let members = keyset(1, &[proven(1000), [vec![0], key(5 - 1000)].concat()]);
    let (set, forged) = (AnyTrustKeyset::read(&members).unwrap(), [certificate(&members, 0b11, 5)]);
    assert!(Verifier::new().anytrust(&set, &forged).unwrap_err().to_string().contains("unproven_key: keys[1]"));
    let report = Verifier::new().allow([Waiver::UnprovenKey]).anytrust(&set, &forged).unwrap();
    assert_eq!((report.is_valid(), report.warnings[0].code), (true, "unproven_key"));
}

#[test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
fn arbitrums_keysets_and_certificates_get_their_verdicts_alone_and_in_batches() {
    let file = public_json("rollups/certificates.json");
    let mut checked = 0;
    for keyset in list(&file["anytrust_keysets"]) {
        let read = AnyTrustKeyset::read(&hex(&keyset["keyset"]));
        assert_eq!(keyset["valid"], read.is_ok(), "{}", keyset["name"]);
        let Ok(set) = read else { continue };
        assert_eq!(set.hash()[..], hex(&keyset["hash"]));

        let is_own = |case: &Value| case["keyset"] == keyset["name"];
        let check = |verifier: Verifier, cases: &[&Value]| {
            let report =
                verifier.anytrust(&set, &Vec::from_iter(cases.iter().map(|case| hex(&case["certificate"])))).unwrap();
            for (index, case) in cases.iter().enumerate() {
                let reason = report.invalid.iter().find(|bad| bad.index == index).map(|bad| bad.reason);
                let is_right = match (case["signature_holds"].as_bool(), case["threshold_met"].as_bool()) {
                    _ if !is_own(case) => reason.is_some(),
                    (Some(true), Some(true)) => reason.is_none(),
                    (Some(true), _) => reason == Some(BelowThreshold),
                    (Some(false), _) => reason == Some(EquationFalse),
                    (None, _) => reason.is_some_and(|reason| ![EquationFalse, BelowThreshold].contains(&reason)),
                };
                assert!(is_right, "{}: {reason:?}", case["name"]);
            }
        };
        let mut cases = Vec::from_iter(list(&file["anytrust"]));
        checked += cases.iter().filter(|case| is_own(case)).map(|case| check(Verifier::new(), &[case])).count();
        cases.shuffle(&mut seeded(4));
        backends().into_iter().for_each(|backend| check(Verifier::new().backend(backend), &cases));
    }
    assert_eq!(checked, 14);
}
