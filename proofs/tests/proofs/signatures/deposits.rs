//! Deposits signed by blst, over roots from a plain transcription of SSZ's Merkle trees.

use super::peer::{MIN_PK, identity};
use crate::support::{backends, faults, hex, list, public_json};
use pointgate_core::Group;
use pointgate_proofs::Reason::*;
use pointgate_proofs::Waiver::*;
use pointgate_proofs::signatures::{Deposit, Network, Screening};
use pointgate_proofs::{Reason, Report, Verifier, Waiver, Waivers};
use serde_json::Value;
use sha2::{Digest, Sha256};

const HOODI: [u8; 4] = [0x10, 0x00, 0x09, 0x10];
const ETHER: u64 = 1_000_000_000;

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

fn credentials(prefix: u8, address: u8) -> Vec<u8> {
    [&[prefix][..], &[0; 11], &[address; 20]].concat()
}

impl Entry {
    fn signed(signer: u8, fork_version: [u8; 4]) -> Self {
        Self::signed_for(signer, fork_version, credentials(1, signer), 31 * ETHER + u64::from(signer))
    }

    fn signed_for(signer: u8, fork_version: [u8; 4], credentials: Vec<u8>, amount: u64) -> Self {
        let mut entry = Self {
            pubkey: MIN_PK.key(signer),
            credentials,
            amount,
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
    let deposits = Vec::from_iter(entries.iter().map(Entry::deposit));
    Verifier::new().allow([RepeatedKey]).deposits(&deposits, network).unwrap()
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
        Entry { amount: ETHER, ..good() }.with_true_roots(),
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

/// The last deposit is refused with the waiver's code. With that waiver, and no other, it is valid under a warning.
#[track_caller]
fn assert_needs(waiver: Waiver, deposits: &[Deposit<'_>], network: Network, reason: Reason, field: &str) {
    let last = deposits.len() - 1;
    let others = Waiver::ALL.iter().copied().filter(|other| *other != waiver);
    let refused = Verifier::new().allow(others).deposits(deposits, network).unwrap();
    assert_eq!(faults(&refused), [(last, reason, Some(field))]);
    assert!(refused.invalid[0].hint.as_ref().unwrap().starts_with(waiver.name()));
    let waived = Verifier::new().allow([waiver]).deposits(deposits, network).unwrap();
    let warnings = Vec::from_iter(waived.warnings.iter().map(|warning| (warning.code, &warning.items[..])));
    assert_eq!((waived.is_valid(), warnings), (true, vec![(waiver.name(), &[last][..])]));
}

#[test]
fn credentials_and_amounts_that_lose_money_need_their_waivers() {
    let left_aligned = [&[1][..], &[0x22; 20], &[0; 11]].concat();
    let mut last_padding_byte = credentials(2, 7);
    last_padding_byte[11] = 1;
    let hashed_key = [&[0][..], &[7; 31]].concat();
    let unsafe_credentials = [credentials(3, 7), left_aligned, last_padding_byte, credentials(1, 0), vec![0; 32]];
    let mut cases = Vec::from_iter(unsafe_credentials.map(|own| (own, 32 * ETHER, BadCredentials)));
    cases.extend([
        (credentials(0xb0, 7), 4096 * ETHER, BuilderCredentials),
        (credentials(1, 7), ETHER - 1, SmallAmount),
        (credentials(1, 7), 32 * ETHER + 1, LargeAmount),
        (hashed_key.clone(), 32 * ETHER + 1, LargeAmount),
        (credentials(2, 7), 2048 * ETHER + 1, LargeAmount),
    ]);
    for (credentials, amount, waiver) in cases {
        let field = if [SmallAmount, LargeAmount].contains(&waiver) { "amount" } else { "withdrawal_credentials" };
        let entry = Entry::signed_for(1, HOODI, credentials, amount);
        assert_needs(waiver, &[entry.deposit()], Network::HOODI, NotAllowed, field);
    }
    for (credentials, amount, other) in
        [(credentials(0xb0, 0), 32, BuilderCredentials), (credentials(3, 7), 33, LargeAmount)]
    {
        let entry = Entry::signed_for(1, HOODI, credentials, amount * ETHER);
        let passes = |waivers: &[_]| {
            Verifier::new()
                .allow(waivers.iter().copied())
                .deposits(&[entry.deposit()], Network::HOODI)
                .unwrap()
                .is_valid()
        };
        assert_eq!([&[BadCredentials][..], &[other], &[BadCredentials, other]].map(passes), [false, false, true]);
    }
    for (credentials, amount) in [(hashed_key, 32), (credentials(1, 7), 1), (credentials(2, 7), 2048)] {
        let report = verify(&[Entry::signed_for(1, HOODI, credentials, amount * ETHER)], Network::HOODI);
        assert!(report.is_valid() && report.warnings.is_empty());
    }
}

#[test]
fn a_top_up_needs_its_waiver() {
    let entries = [1, 2, 1].map(|signer| Entry::signed(signer, HOODI));
    assert_needs(RepeatedKey, &entries.each_ref().map(Entry::deposit), Network::HOODI, NotAllowed, "pubkey");
}

#[test]
fn a_stated_network_name_is_never_ignored() {
    let entry = Entry::signed(1, HOODI);
    let named = [entry.deposit().network_name("Hoodi").eth2_network_name("gnosis")];
    let report = Verifier::new().allow(Waiver::ALL.iter().copied()).deposits(&named, Network::HOODI).unwrap();
    assert_eq!(faults(&report), [(0, NotAllowed, Some("eth2_network_name"))]);
    assert_needs(UnknownNetwork, &[entry.deposit().network_name("other")], Network::HOODI, NotAllowed, "network_name");
    let devnet = Entry::signed(1, [9; 4]);
    let named = [devnet.deposit().network_name("devnet")];
    assert_needs(UnknownNetwork, &named, Network::new([9; 4]), Unsupported, "network_name");
}

#[test]
fn deposits_choose_no_network_but_mainnet_for_a_caller_who_names_none() {
    let passes = |version, allowed| {
        let screening = Screening::new(&[Ok(Entry::signed(1, version).deposit())], None, allowed).unwrap();
        assert_eq!(screening.network, Network::new(version));
        screening.signing_roots[0].is_ok()
    };
    let waived = Waivers::from_iter([NotMainnet]);
    assert_eq!(
        [passes([0; 4], Waivers::NONE), passes(HOODI, Waivers::NONE), passes(HOODI, waived)],
        [true, false, true]
    );
}

#[test]
fn networks_are_read_by_name_or_fork_version() {
    for (text, name) in [("Mainnet", "mainnet"), ("0X90000069", "sepolia"), ("00000065", "0x00000065")] {
        assert_eq!(text.parse::<Network>().unwrap().to_string(), name);
    }
    for (version, name) in [("00000064", "gnosis"), ("0000006f", "chiado"), ("1000101b", "ephemery")] {
        assert_eq!(version.parse::<Network>(), name.parse());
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
