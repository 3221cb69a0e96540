//! Every rule of the wrapper, broken once.

use crate::rlp::Rlp;
use crate::support::faults;
use pointgate_proofs::kzg::TransactionRules;
use pointgate_proofs::kzg::example::{Sidecar, transaction};
use pointgate_proofs::{Reason, Verifier};
use std::sync::LazyLock;

/// Two blobs each, in the wrappers of version 0 and 1.
static HONEST: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| {
    [transaction(&[1, 2].map(Sidecar::with_blob_proof)), transaction(&[1, 2].map(Sidecar::with_cell_proofs))]
});

/// The transaction of this version, with the list at `path` changed.
fn edited(version: usize, path: &[usize], edit: impl FnOnce(&mut Vec<Rlp>)) -> Vec<u8> {
    let mut wrapper = Rlp::decode(&HONEST[version][1..]);
    edit(wrapper.entries(path));
    [vec![3], wrapper.encode()].concat()
}

fn with_body_field(index: usize, value: Rlp) -> Vec<u8> {
    edited(1, &[0], |body| body[index] = value)
}

fn access_list(address: usize, key: usize) -> Rlp {
    Rlp::List(vec![Rlp::List(vec![Rlp::string(&vec![7; address]), Rlp::List(vec![Rlp::string(&vec![7; key]); 2])])])
}

#[test]
fn each_fault_is_named_and_placed() {
    use Reason::{BadCount, BadEncoding, BadLength, EquationFalse, HashMismatch, NotInSubgroup, ScalarOutOfRange};
    let order_three = Rlp::string(&[&[0x80][..], &[0; 47]].concat());
    let block_form = [vec![3], Rlp::decode(&HONEST[0][1..]).entries(&[])[0].encode()].concat();
    let cases = [
        (Vec::new(), BadEncoding, "type"),
        ([&[2], &HONEST[0][1..]].concat(), BadEncoding, "type"),
        ([&HONEST[0][..], &[0]].concat(), BadEncoding, "transaction"),
        (HONEST[1][..HONEST[1].len() - 1].to_vec(), BadEncoding, "transaction"),
        (vec![3, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff], BadEncoding, "transaction"),
        (block_form, BadEncoding, "wrapper"),
        (edited(1, &[], |wrapper| wrapper.push(Rlp::List(Vec::new()))), BadEncoding, "wrapper"),
        (edited(1, &[], |wrapper| wrapper[1] = Rlp::string(&[2])), BadEncoding, "wrapper_version"),
        (edited(1, &[], |wrapper| wrapper[1] = Rlp::Raw(vec![0x81, 1])), BadEncoding, "wrapper_version"),
        (edited(0, &[], |wrapper| wrapper.insert(1, Rlp::string(&[]))), BadEncoding, "wrapper_version"),
        (edited(0, &[], |wrapper| wrapper.insert(1, Rlp::string(&[1]))), BadCount, "proofs"),
        (edited(1, &[], |wrapper| drop(wrapper.remove(1))), BadCount, "proofs"),
        (with_body_field(0, Rlp::string(&[0, 1])), BadEncoding, "chain_id"),
        (with_body_field(1, Rlp::string(&[1; 9])), BadEncoding, "nonce"),
        (with_body_field(5, Rlp::string(&[])), BadLength, "to"),
        (with_body_field(6, Rlp::string(&[0])), BadEncoding, "value"),
        (with_body_field(7, Rlp::Raw(vec![0xb8, 2, 7, 7])), BadEncoding, "data"),
        (with_body_field(8, access_list(19, 32)), BadLength, "access_list"),
        (with_body_field(8, access_list(20, 31)), BadLength, "access_list"),
        (with_body_field(11, Rlp::string(&[2])), BadEncoding, "y_parity"),
        (with_body_field(12, Rlp::string(&[])), ScalarOutOfRange, "r"),
        (with_body_field(12, Rlp::string(&[5])), Reason::NotOnCurve, "r"),
        (with_body_field(13, Rlp::string(&[0x80; 32])), Reason::NotAllowed, "s"),
        (with_body_field(13, Rlp::string(&[1; 33])), BadEncoding, "s"),
        (edited(0, &[0], |body| body.truncate(13)), BadEncoding, "s"),
        (edited(0, &[0], |body| body.push(Rlp::string(&[]))), BadEncoding, "body"),
        (edited(0, &[0, 10], |hashes| hashes.truncate(1)), BadCount, "versioned_hashes"),
        (edited(1, &[0, 10], |hashes| hashes.swap(0, 1)), HashMismatch, "versioned_hashes[0]"),
        (transaction(&[]), BadCount, "blobs"),
        (edited(1, &[2], |blobs| blobs[1] = Rlp::string(&[0; 131_071])), BadLength, "blobs[1]"),
        (edited(1, &[2], |blobs| blobs[1] = Rlp::string(&[0x74; 131_072])), ScalarOutOfRange, "blobs[1]"),
        (edited(1, &[3], |commitments| commitments.truncate(1)), BadCount, "commitments"),
        (edited(1, &[4], |proofs| proofs[145] = order_three.clone()), NotInSubgroup, "proofs[145]"),
        (edited(1, &[4], |proofs| proofs.swap(17, 145)), EquationFalse, ""),
        (edited(1, &[2], |blobs| blobs.swap(0, 1)), EquationFalse, ""),
    ];
    let valid = [HONEST[1].clone(), with_body_field(8, access_list(20, 32))];
    let transactions: Vec<_> = cases.iter().map(|(bytes, ..)| bytes).chain(&valid).collect();
    let report = Verifier::new().blob_transactions(&transactions, TransactionRules::new()).unwrap();
    let named = |(index, &(_, reason, field)): (_, &(_, _, &'static str))| {
        (index, reason, Some(field).filter(|it| !it.is_empty()))
    };
    assert_eq!(faults(&report), cases.iter().enumerate().map(named).collect::<Vec<_>>());

    let with_blob_proofs = [
        edited(0, &[3], |proofs| proofs[0] = order_three.clone()),
        edited(0, &[3], |proofs| proofs[1] = proofs[0].clone()),
    ];
    let report = Verifier::new().blob_transactions(&with_blob_proofs, TransactionRules::new().wrapper_version(0));
    assert_eq!(faults(&report.unwrap()), [(0, NotInSubgroup, Some("proofs[0]")), (1, EquationFalse, None)]);
}

#[test]
fn the_rules_are_ethereums_unless_they_are_changed() {
    let rules = TransactionRules::new();
    let verify = |rules| Verifier::new().blob_transactions(&*HONEST, rules);
    let refused = |index, field| (index, Reason::NotAllowed, Some(field));
    assert_eq!(faults(&verify(rules).unwrap()), [refused(0, "wrapper_version")]);
    assert_eq!(faults(&verify(rules.max_blobs(1)).unwrap()), [refused(0, "wrapper_version"), refused(1, "blobs")]);
    assert_eq!(faults(&verify(rules.wrapper_version(0)).unwrap()), [refused(1, "wrapper_version")]);
    let sidecars = vec![Sidecar::with_cell_proofs(1); 7];
    let full = [transaction(&sidecars[..6]), transaction(&sidecars)];
    assert_eq!(faults(&Verifier::new().blob_transactions(&full, rules).unwrap()), [refused(1, "blobs")]);
    assert!(Verifier::new().blob_transactions(&full, rules.max_blobs(7)).unwrap().is_valid());
    assert!(verify(rules.wrapper_version(2)).is_err());
    assert!(verify(rules.max_blobs(0)).is_err());
}
