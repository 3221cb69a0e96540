//! EigenLayer's certificates, signed with arkworks.

use super::{Verdict, verdicts};
use crate::support::{backends, faults, hex, list, public_json, seeded};
use ark_bn254::{Fq, Fq2, Fr, G1Affine, G2Affine};
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::{BigInteger, Field, PrimeField};
use pointgate_proofs::Reason::*;
use pointgate_proofs::signatures::{EigenLayerCertificate, NonSigner};
use pointgate_proofs::{Report, Verifier};
use rand::seq::SliceRandom;
use serde_json::Value;
use sha3::{Digest, Keccak256};

#[derive(Clone)]
struct Case {
    message: Vec<u8>,
    signature: Vec<u8>,
    apk_g2: Vec<u8>,
    apk_g1: Option<Vec<u8>>,
    quorum_apks: Vec<Vec<u8>>,
    non_signers: Vec<(Vec<u8>, u64)>,
}

fn words(coordinates: &[Fq]) -> Vec<u8> {
    coordinates.iter().flat_map(|coordinate| coordinate.into_bigint().to_bytes_be()).collect()
}

fn g1_bytes(point: impl Into<G1Affine>) -> Vec<u8> {
    point.into().xy().map_or(vec![0; 64], |(x, y)| words(&[x, y]))
}

fn g2_bytes(point: G2Affine) -> Vec<u8> {
    point.xy().map_or(vec![0; 128], |(x, y)| words(&[x.c1, x.c0, y.c1, y.c0]))
}

fn key(secret: i64) -> Vec<u8> {
    g1_bytes(G1Affine::generator() * Fr::from(secret))
}

fn key_g2(secret: i64) -> Vec<u8> {
    g2_bytes((G2Affine::generator() * Fr::from(secret)).into_affine())
}

fn point_of(message: &[u8]) -> G1Affine {
    let candidates = (0u64..).map(|offset| Fq::from_be_bytes_mod_order(message) + Fq::from(offset));
    // As an integer, 1/4 is (p + 1)/4.
    let root = |x: Fq| (x * x * x + Fq::from(3)).pow(Fq::from(4).inverse().unwrap().into_bigint());
    candidates.map(|x| G1Affine::new_unchecked(x, root(x))).find(G1Affine::is_on_curve).unwrap()
}

/// The signers' secrets add up to `secret`. The operator with the secret 7 is in both quorums, 11 in one and 13 in none.
fn signed(secret: i64) -> Case {
    let message = Keccak256::digest(secret.to_be_bytes()).to_vec();
    let mut non_signers = vec![(key(7), 2), (key(11), 1), (key(13), 0)];
    non_signers.sort_by_key(|(key, _)| Keccak256::digest(key));
    Case {
        signature: g1_bytes(point_of(&message) * Fr::from(secret)),
        apk_g2: key_g2(secret),
        apk_g1: None,
        quorum_apks: vec![key(secret - 1000 + 7 + 11), key(1000 + 7)],
        non_signers,
        message,
    }
}

fn with_apk(secret: i64) -> Case {
    Case { apk_g1: Some(key(secret)), quorum_apks: Vec::new(), non_signers: Vec::new(), ..signed(secret) }
}

fn verify<'a>(verifier: Verifier, cases: impl IntoIterator<Item = &'a Case>) -> Report {
    let item = |case: &'a Case| {
        let non_signers = case.non_signers.iter().map(|(public_key, count)| NonSigner { public_key, count: *count });
        let item = EigenLayerCertificate::new(&case.message, &case.signature, &case.apk_g2);
        let item = item.quorums(case.quorum_apks.iter().map(Vec::as_slice), non_signers);
        case.apk_g1.iter().fold(item, |item, apk| item.apk_g1(apk))
    };
    verifier.eigenlayer(&Vec::from_iter(cases.into_iter().map(item))).unwrap()
}

#[test]
fn every_part_gates_the_verdict_alone_and_in_a_batch() {
    let good = || signed(50);
    let changed = |change: fn(&mut Case)| {
        let mut case = good();
        change(&mut case);
        case
    };
    let hash = point_of(&good().message);
    let outsider = (1..).find_map(|x| G2Affine::get_point_from_x_unchecked(Fq2::from(x), false)).unwrap();
    let is_false = Some((EquationFalse, None));
    let fault = |reason, field| Some((reason, Some(field)));
    let cases = [
        (good(), None),
        (with_apk(60), None),
        (Case { apk_g1: Some(key(50)), ..good() }, None),
        // Only the registry can tell that this non-signer was made up, to leave a key whose secret is known.
        (Case { quorum_apks: vec![key(9000)], non_signers: vec![(key(9000 - 50), 1)], ..good() }, None),
        (Case { message: signed(51).message, ..good() }, is_false),
        (Case { signature: key(0), ..good() }, is_false),
        // The submitter's own key: the signature holds, and the binding does not.
        (Case { signature: g1_bytes(hash), apk_g2: key_g2(1), ..good() }, is_false),
        // The errors of the two equations are opposite.
        (
            Case {
                signature: g1_bytes(hash * Fr::from(50) + G1Affine::generator()),
                apk_g1: Some(key(49)),
                ..with_apk(50)
            },
            is_false,
        ),
        (changed(|case| case.non_signers.retain(|(_, count)| *count != 1)), is_false),
        (changed(|case| case.non_signers.iter_mut().for_each(|(_, count)| *count = 1)), is_false),
        (changed(|case| case.quorum_apks.push(key(1))), is_false),
        (
            Case { signature: key(0), apk_g2: key_g2(0), apk_g1: Some(key(0)), ..with_apk(50) },
            fault(Identity, "apk_g2"),
        ),
        (Case { apk_g1: Some(key(0)), ..with_apk(50) }, fault(Identity, "apk_g1")),
        (
            Case { quorum_apks: vec![key(50)], non_signers: vec![(key(50), 1)], ..good() },
            fault(Identity, "quorum_apks"),
        ),
        (Case { apk_g2: g2_bytes(outsider), ..good() }, fault(NotInSubgroup, "apk_g2")),
        (Case { apk_g1: Some(key(51)), ..good() }, fault(NotAllowed, "apk_g1")),
        (Case { apk_g1: None, ..with_apk(50) }, fault(BadCount, "quorum_apks")),
        (Case { non_signers: good().non_signers, ..with_apk(50) }, fault(BadCount, "quorum_apks")),
        (changed(|case| case.message.push(0)), fault(BadLength, "message")),
        (changed(|case| case.signature[63] ^= 1), fault(NotOnCurve, "signature")),
        (changed(|case| case.quorum_apks[1][63] ^= 1), fault(NotOnCurve, "quorum_apks[1]")),
        (changed(|case| case.non_signers = vec![(key(0), 1)]), fault(Identity, "non_signers[0].public_key")),
        (changed(|case| case.non_signers[2].1 = 3), fault(BadCount, "non_signers[2].count")),
        (changed(|case| case.non_signers.swap(0, 1)), fault(NotAllowed, "non_signers[1].public_key")),
        (
            changed(|case| case.non_signers[1] = case.non_signers[0].clone()),
            fault(NotAllowed, "non_signers[1].public_key"),
        ),
    ];
    let at = |index, verdict: &Option<_>| verdict.map(|(reason, field)| (index, reason, field));
    for (case, verdict) in &cases {
        assert_eq!(faults(&verify(Verifier::new(), [case])), Vec::from_iter(at(0, verdict)));
    }
    let expected = Vec::from_iter(cases.iter().enumerate().filter_map(|(index, (_, verdict))| at(index, verdict)));
    for backend in backends() {
        assert_eq!(faults(&verify(Verifier::new().backend(backend), cases.iter().map(|(case, _)| case))), expected);
    }
}

#[test]
fn swapped_signatures_or_keys_are_both_false_although_their_sums_are_right() {
    let swaps: [fn(&mut Case, &mut Case); 2] = [
        |first, second| std::mem::swap(&mut first.signature, &mut second.signature),
        |first, second| std::mem::swap(&mut first.apk_g1, &mut second.apk_g1),
    ];
    for swap in swaps {
        let mut cases = Vec::from_iter((1..=20).map(with_apk));
        let [first, second] = cases.get_disjoint_mut([3, 19]).unwrap();
        swap(first, second);
        assert_eq!(faults(&verify(Verifier::new(), &cases)), [(3, EquationFalse, None), (19, EquationFalse, None)]);
    }
}

#[test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
fn eigendas_certificates_get_their_verdicts_alone_and_in_batches() {
    let file = public_json("rollups/certificates.json");
    let read = |case: &Value| {
        let verdict = match case["signature_holds"] {
            _ if case["valid"] == true => Verdict::Valid,
            Value::Null => Verdict::Malformed,
            _ => Verdict::False,
        };
        let non_signer = |entry: &Value| (hex(&entry["public_key"]), entry["count"].as_u64().unwrap());
        let both = Case {
            message: hex(&case["message"]),
            signature: hex(&case["signature"]),
            apk_g2: hex(&case["apk_g2"]),
            apk_g1: Some(hex(&case["apk_g1"])),
            quorum_apks: list(&case["quorum_apks"]).iter().map(hex).collect(),
            non_signers: list(&case["non_signers"]).iter().map(non_signer).collect(),
        };
        let stated = Case { quorum_apks: Vec::new(), non_signers: Vec::new(), ..both.clone() };
        [Case { apk_g1: None, ..both.clone() }, stated, both].map(|form| (form, verdict))
    };
    let mut cases = Vec::from_iter(list(&file["eigenda"]).iter().flat_map(read));
    assert_eq!(cases.len(), 33);
    for (place, (case, verdict)) in cases.iter().enumerate() {
        assert_eq!(verdicts(&verify(Verifier::new(), [case])), [*verdict], "{place}");
    }
    cases.shuffle(&mut seeded(3));
    let (cases, expected): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
    for backend in backends() {
        assert_eq!(verdicts(&verify(Verifier::new().backend(backend), &cases)), expected, "{backend}");
    }
}
