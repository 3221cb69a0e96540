//! The RLP of blob transactions. A blob is longer than any input, so the input also stands as the body of an honest
//! wrapper.
#![no_main]

use alloy_rlp::{Header, PayloadView};
use pointgate_proofs::Verifier;
use pointgate_proofs::kzg::{TransactionRules, example};
use std::sync::LazyLock;

const BODY_FIELDS: usize = 14;
const VERSIONED_HASHES: usize = 10;

static HONEST: LazyLock<Vec<u8>> = LazyLock::new(|| example::transaction(&[example::Sidecar::with_blob_proof(0)]));

fn entries(mut list: &[u8]) -> Vec<&[u8]> {
    let Ok(PayloadView::List(entries)) = Header::decode_raw(&mut list) else { panic!("not a canonical list") };
    assert!(list.is_empty(), "bytes follow the list");
    entries
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let wrapper = entries(&HONEST[1..]);
    let payload = [input, &wrapper[1..].concat()].concat();
    let mut wrapped = vec![HONEST[0]];
    Header { list: true, payload_length: payload.len() }.encode(&mut wrapped);
    wrapped.extend(payload);

    let report =
        Verifier::new().blob_transactions(&[input, &wrapped], TransactionRules::new().wrapper_version(0)).unwrap();
    assert_eq!(report.invalid[0].index, 0, "a transaction without a blob is valid");
    if report.invalid.len() == 1 {
        let body = entries(input);
        assert_eq!(body.len(), BODY_FIELDS);
        assert_eq!(body[VERSIONED_HASHES], entries(wrapper[0])[VERSIONED_HASHES]);
    }
});
