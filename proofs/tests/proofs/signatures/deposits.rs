//! Deposits signed by blst, over roots from a plain transcription of SSZ's Merkle trees.

use super::peer::{MIN_PK, identity};
use crate::support::{backends, faults, hex, list, public_json};
use pointgate_core::Group;
use pointgate_proofs::Reason::*;
use pointgate_proofs::signatures::{Deposit, Network};
use pointgate_proofs::{Report, Verifier};
use serde_json::Value;
use sha2::{Digest, Sha256};

const HOODI: [u8; 4] = [0x10, 0x00, 0x09, 0x10];

#[derive(Clone)]
struct Entry {
    pubkey: Vec<u8>,
    credentials: Vec<u8>,
    amount: u64,
    signature: Vec<u8>,
    fork_version: Vec<u8>,
    message_root: Vec<u8>,
    data_root: Vec<u8>,
}

/// SSZ's `merkleize(pack(bytes))`.
fn merkle_root(bytes: &[u8]) -> Vec<u8> {
    let mut level = bytes.to_vec();
    level.resize(bytes.len().next_power_of_two().max(32), 0);
    while level.len() > 32 {
        level = level.chunks(64).flat_map(Sha256::digest).collect();
    }
    level
}

fn container_root(fields: &[&[u8]]) -> Vec<u8> {
    merkle_root(&Vec::from_iter(fields.iter().copied().flat_map(merkle_root)))
}

impl Entry {
    fn signed(signer: u8, fork_version: [u8; 4]) -> Self {
        let mut entry = Self {
            pubkey: MIN_PK.key(signer),
            credentials: vec![signer; 32],
            amount: 32_000_000_000 + u64::from(signer),
            signature: Vec::new(),
            fork_version: fork_version.to_vec(),
            message_root: Vec::new(),
            data_root: Vec::new(),
        }
        .with_true_roots();
        let domain = [&[3, 0, 0, 0], &container_root(&[&fork_version, &[0; 32]])[..28]].concat();
        entry.signature = MIN_PK.single(signer, &container_root(&[&entry.message_root, &domain])).signature;
        entry.with_true_roots()
    }

    fn with_true_roots(self) -> Self {
        let fields = [&self.pubkey, &self.credentials, &self.amount.to_le_bytes()[..], &self.signature];
        Self { message_root: container_root(&fields[..3]), data_root: container_root(&fields), ..self }
    }

    fn from_json(entry: &Value) -> Self {
        Self {
            pubkey: hex(&entry["pubkey"]),
            credentials: hex(&entry["withdrawal_credentials"]),
            amount: entry["amount"].as_u64().unwrap(),
            signature: hex(&entry["signature"]),
            fork_version: hex(&entry["fork_version"]),
            message_root: hex(&entry["deposit_message_root"]),
            data_root: hex(&entry["deposit_data_root"]),
        }
    }

    fn bare(&self) -> Deposit<'_> {
        Deposit::new(&self.pubkey, &self.credentials, self.amount, &self.signature)
    }

    fn deposit(&self) -> Deposit<'_> {
        let stated = self.bare().fork_version(&self.fork_version);
        stated.deposit_message_root(&self.message_root).deposit_data_root(&self.data_root)
    }
}

fn verify(entries: &[Entry], network: Network) -> Report {
    Verifier::new().deposits(&Vec::from_iter(entries.iter().map(Entry::deposit)), network).unwrap()
}

#[test]
fn every_field_of_a_deposit_gates_its_verdict() {
    let good = || Entry::signed(1, HOODI);
    let other = Entry::signed(2, HOODI);
    let entries = [
        good(),
        Entry { amount: 1, ..good() },
        Entry { credentials: other.credentials.clone(), ..good() },
        Entry { signature: other.signature.clone(), ..good() },
        Entry { amount: 1, ..good() }.with_true_roots(),
        Entry { credentials: other.credentials.clone(), ..good() }.with_true_roots(),
        Entry { signature: other.signature.clone(), ..good() }.with_true_roots(),
        Entry { signature: good().signature, ..other.clone() }.with_true_roots(),
        Entry::signed(1, [0; 4]),
        Entry { fork_version: HOODI.to_vec(), ..Entry::signed(1, [0; 4]) },
        Entry { pubkey: identity(Group::G1), signature: identity(Group::G2), ..good() }.with_true_roots(),
        Entry { pubkey: vec![0; 47], ..good() },
        Entry { credentials: vec![1; 31], ..good() },
        Entry { signature: Vec::new(), ..good() },
        Entry { data_root: Vec::new(), ..good() },
        other,
    ];
    let expected = [
        (1, HashMismatch, Some("deposit_message_root")),
        (2, HashMismatch, Some("deposit_message_root")),
        (3, HashMismatch, Some("deposit_data_root")),
        (4, EquationFalse, None),
        (5, EquationFalse, None),
        (6, EquationFalse, None),
        (7, EquationFalse, None),
        (8, NotAllowed, Some("fork_version")),
        (9, EquationFalse, None),
        (10, Identity, Some("pubkey")),
        (11, BadLength, Some("pubkey")),
        (12, BadLength, Some("withdrawal_credentials")),
        (13, BadLength, Some("signature")),
        (14, BadLength, Some("deposit_data_root")),
    ];
    assert_eq!(faults(&verify(&entries, Network::HOODI)), expected);
}

#[test]
fn a_deposit_that_states_no_network_is_still_bound_to_one() {
    let entry = Entry::signed(1, HOODI);
    let holds_on = |network| Verifier::new().deposits(&[entry.bare()], network).unwrap().is_valid();
    assert_eq!([Network::HOODI, Network::MAINNET].map(holds_on), [true, false]);
}

#[test]
fn networks_are_read_by_name_or_fork_version() {
    for (text, name) in [("Mainnet", "mainnet"), ("0X90000069", "sepolia"), ("00000064", "0x00000064")] {
        assert_eq!(text.parse::<Network>().unwrap().to_string(), name);
    }
    for text in ["", "main", "0x0000", "0000000000"] {
        assert!(text.parse::<Network>().unwrap_err().to_string().contains("mainnet, sepolia"), "{text}");
    }
}

#[test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
fn public_deposit_files_hold_on_their_own_network_only() {
    for (folder, network, count) in [("", Network::MAINNET, 3), ("more/", Network::HOLESKY, 2)] {
        let file = public_json(&format!("{folder}validators/deposit_data.json"));
        let entries = Vec::from_iter(list(&file).iter().map(Entry::from_json));
        for backend in backends() {
            let deposits = Vec::from_iter(entries.iter().map(Entry::deposit));
            let report = Verifier::new().backend(backend).deposits(&deposits, network).unwrap();
            assert_eq!((report.count, faults(&report)), (count, Vec::new()), "{backend}");
        }
        let refused = Vec::from_iter((0..count).map(|index| (index, NotAllowed, Some("fork_version"))));
        assert_eq!(faults(&verify(&entries, Network::SEPOLIA)), refused);
    }
}
