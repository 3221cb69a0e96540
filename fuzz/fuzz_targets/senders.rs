//! Signed transactions. What is valid is canonical RLP with that hash, and is confirmed by its own key and no other.
#![no_main]

use alloy_rlp::{Header, PayloadView};
use pointgate_proofs::transactions::{Rules, Transaction};
use pointgate_proofs::{Verifier, Waiver};
use sha3::{Digest, Keccak256};

/// Encodes the value again, down to its strings.
fn canonical(mut value: &[u8]) -> Vec<u8> {
    match Header::decode_raw(&mut value).expect("it is RLP") {
        PayloadView::String(string) => alloy_rlp::encode(string),
        PayloadView::List(entries) => {
            let payload = Vec::from_iter(entries.into_iter().flat_map(canonical));
            let mut header = Vec::new();
            Header { list: true, payload_length: payload.len() }.encode(&mut header);
            [header, payload].concat()
        }
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let verifier = Verifier::new().allow([Waiver::Unprotected, Waiver::MissingBlobs]);
    let results = |items: &[Transaction<'_>]| verifier.transactions(items, Rules::new(1)).unwrap().results;
    let item = Transaction::new(input);
    let Some(recovered) = results(&[item]).remove(0) else { return };
    let list = &input[usize::from(recovered.kind != 0)..];
    assert_eq!(canonical(list), list);
    assert_eq!(recovered.hash[..], Keccak256::digest(input)[..], "no input is long enough to have blobs");

    let mut opposite = recovered.public_key[..33].to_vec();
    opposite[0] = 3 - recovered.public_key[64] % 2;
    let confirmed = results(&[item.public_key(&recovered.public_key), item.public_key(&opposite)]);
    assert_eq!(confirmed, [Some(recovered), None]);
});
