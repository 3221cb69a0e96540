//! Blobs without proofs, against the commitments that c-kzg computes.

use crate::support::{backends, hex, list, public_bytes, public_json, seeded};
use ark_bls12_381::Fr;
use ark_ff::{BigInteger, Field, PrimeField};
use pointgate_proofs::kzg::{BLOB_BYTES, Commitment, CommittedBlob, Setup};
use pointgate_proofs::{Reason, Report, Verifier};
use rand::Rng;
use sha2::{Digest, Sha256};

fn peers_commitment(blob: &[u8]) -> Commitment {
    let blob = c_kzg::Blob::from_bytes(blob).unwrap();
    *c_kzg::ethereum_kzg_settings(0).blob_to_kzg_commitment(&blob).unwrap().to_bytes()
}

fn hash_of(commitment: &[u8]) -> Vec<u8> {
    [&[1], &Sha256::digest(commitment)[1..]].concat()
}

fn blob_of(scalar: impl FnMut(usize) -> Fr) -> Vec<u8> {
    (0..4096).map(scalar).flat_map(|scalar| scalar.into_bigint().to_bytes_be()).collect()
}

fn random_blob(seed: u64) -> Vec<u8> {
    let (mut random, mut bytes) = (seeded(seed), [0; 40]);
    blob_of(|_| {
        random.fill_bytes(&mut bytes);
        Fr::from_le_bytes_mod_order(&bytes)
    })
}

fn faults(report: &Report<Commitment>) -> Vec<(usize, Reason, Option<&str>)> {
    report.invalid.iter().map(|invalid| (invalid.index, invalid.reason, invalid.field.as_deref())).collect()
}

/// By their hashes, by their commitments and by both, in one call.
fn expect_on_every_backend(verifier: Verifier, blobs: &[Vec<u8>]) {
    let commitments = Vec::from_iter(blobs.iter().map(|blob| peers_commitment(blob)));
    let hashes = Vec::from_iter(commitments.iter().map(|commitment| hash_of(commitment)));
    let items = Vec::from_iter((0..blobs.len()).flat_map(|at| {
        let hashed = CommittedBlob::new(&blobs[at]).versioned_hash(&hashes[at]);
        [hashed, hashed.commitment(&commitments[at]), CommittedBlob::new(&blobs[at]).commitment(&commitments[at])]
    }));
    for backend in backends() {
        let report = verifier.backend(backend).blob_commitments(&items).unwrap();
        assert_eq!(faults(&report), [], "{backend}");
        assert_eq!(report.results, Vec::from_iter(commitments.iter().flat_map(|it| [Some(*it); 3])), "{backend}");
    }
}

#[test]
fn commitments_are_those_of_c_kzg() {
    let power_of_two = |at: usize| Fr::from(2).pow([at as u64 % 255]);
    let blobs = [
        random_blob(1),
        vec![0; BLOB_BYTES],
        blob_of(|_| -Fr::ONE),
        blob_of(|at| Fr::from(at == 3211)),
        blob_of(|at| power_of_two(at) - Fr::from((at / 255 % 3) as u64)),
    ];
    expect_on_every_backend(Verifier::new(), &blobs);
}

#[test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
fn commitments_of_the_specifications_blobs_are_those_of_c_kzg() {
    let cases = public_json("proofs/kzg/verify_blob_kzg_proof.json");
    let true_cases = list(&cases).iter().filter(|case| case["output"] == true);
    let names = std::collections::BTreeSet::from_iter(true_cases.map(|case| case["blob"].as_str().unwrap()));
    let blobs = Vec::from_iter(names.iter().map(|name| public_bytes(&format!("proofs/kzg/blobs/{name}"))));
    assert!(blobs.len() >= 4);
    expect_on_every_backend(Verifier::new(), &blobs);

    let file = public_json("kzg-setup/trusted_setup_4096.json");
    let [g1, g2, lagrange] =
        ["g1_monomial", "g2_monomial", "g1_lagrange"].map(|block| Vec::from_iter(list(&file[block]).iter().map(hex)));
    let setup = Box::leak(Box::new(Setup::new(&g1, &g2).unwrap().with_lagrange(&lagrange).unwrap()));
    expect_on_every_backend(Verifier::new().kzg_setup(setup), &blobs[..1]);
}

#[test]
fn each_wrong_blob_is_named_also_where_the_errors_cancel() {
    let blobs = [2, 3].map(random_blob);
    let commitments = blobs.each_ref().map(|blob| peers_commitment(blob));
    let hash = hash_of(&commitments[0]);
    let changed = |position: usize| {
        let mut blob = blobs[0].clone();
        blob[32 * position + 31] ^= 1;
        blob
    };
    let (first_changed, last_changed, out_of_range) = (changed(0), changed(4095), [0xff; BLOB_BYTES]);
    let other_version = [&[2], &hash[1..]].concat();
    let of_order_3 = [&[0x80], &[0; 47][..]].concat();
    let blob = CommittedBlob::new(&blobs[0]);
    let false_sum = Some((Reason::EquationFalse, None));
    let in_hash = |reason| Some((reason, Some("versioned_hash")));
    let cases = [
        (blob.commitment(&commitments[1]), false_sum),
        (CommittedBlob::new(&blobs[1]).commitment(&commitments[0]), false_sum),
        (blob.versioned_hash(&hash), None),
        (CommittedBlob::new(&first_changed).commitment(&commitments[0]).versioned_hash(&hash), false_sum),
        (CommittedBlob::new(&last_changed).commitment(&commitments[0]), false_sum),
        (CommittedBlob::new(&last_changed).versioned_hash(&hash), in_hash(Reason::HashMismatch)),
        (
            CommittedBlob::new(&blobs[1]).commitment(&commitments[1]).versioned_hash(&hash),
            in_hash(Reason::HashMismatch),
        ),
        (blob.versioned_hash(&other_version), in_hash(Reason::HashMismatch)),
        (blob.commitment(&commitments[0]).versioned_hash(&[]), in_hash(Reason::BadLength)),
        (blob, in_hash(Reason::BadLength)),
        (blob.commitment(&[]).versioned_hash(&hash), Some((Reason::BadLength, Some("commitment")))),
        (blob.commitment(&of_order_3), Some((Reason::NotInSubgroup, Some("commitment")))),
        (CommittedBlob::new(&out_of_range).versioned_hash(&hash), Some((Reason::ScalarOutOfRange, Some("blob")))),
        (CommittedBlob::new(&blobs[0][1..]).versioned_hash(&hash), Some((Reason::BadLength, Some("blob")))),
        (blob.commitment(&commitments[0]), None),
    ];
    let items = cases.map(|(item, _)| item);
    let report = Verifier::new().blob_commitments(&items).unwrap();
    let expected =
        cases.iter().enumerate().filter_map(|(at, (_, fault))| fault.map(|(reason, field)| (at, reason, field)));
    assert_eq!(faults(&report), Vec::from_iter(expected));
    assert_eq!(report.results, cases.map(|(_, fault)| fault.is_none().then_some(commitments[0])));

    assert_eq!(Verifier::new().blob_commitments(&items[..2]).unwrap().invalid.len(), 2);
    for (item, fault) in cases {
        let quick = Verifier::new().identify(false).blob_commitments(&[item]).unwrap();
        assert_eq!((quick.is_valid(), quick.results.len()), (fault.is_none(), 0));
    }
}

#[test]
fn every_blob_of_a_long_list_is_held_against_its_hash() {
    let blob = vec![0; BLOB_BYTES];
    let (right, wrong) = (hash_of(&peers_commitment(&blob)), [1; 32]);
    for bad in [&[69][..], &[3, 69]] {
        let item = |at| CommittedBlob::new(&blob).versioned_hash(if bad.contains(&at) { &wrong } else { &right });
        for (identify, named) in [(true, bad), (false, &bad[..1])] {
            let report =
                Verifier::new().identify(identify).blob_commitments(&Vec::from_iter((0..70).map(item))).unwrap();
            assert_eq!(Vec::from_iter(report.invalid.iter().map(|invalid| invalid.index)), named);
        }
    }
}
