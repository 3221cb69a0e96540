//! Signed transactions for trying things out and for tests. Their senders' secrets are public.

use super::envelope::{self, ACCESS_LIST, AUTHORISATION, BLOB, LEGACY, PROTECTED_V, SET_CODE, write_typed_list};
use super::rules::KZG_HASH_VERSION;
use crate::ecdsa::example::{Key, Secp256k1};
use crate::ecdsa::{Address, Word};
use alloy_rlp::encode;
use sha3::{Digest, Keccak256};

const GWEI: u64 = 1_000_000_000;
const TOKEN: Address = [0x70; 20];
const TRANSFER_SELECTOR: [u8; 4] = [0xa9, 0x05, 0x9c, 0xbb];

/// A token transfer of this type, 0 for legacy, from the account of [`Key::new`]`(seed)`.
///
/// Type 3 comes without its blob, as a block holds it. Type 4 has one authorisation, by the key of `!seed`.
///
/// # Panics
/// If the type is above 4.
pub fn signed(kind: u8, chain_id: u64, seed: u64) -> Vec<u8> {
    assert!(kind <= SET_CODE, "there is no type {kind}");
    with_hashes(kind, chain_id, seed, &[[KZG_HASH_VERSION; 32]])
}

/// Only type 3 has the versioned hashes.
pub(crate) fn with_hashes(kind: u8, chain_id: u64, seed: u64, versioned_hashes: &[Word]) -> Vec<u8> {
    let mut data = [&TRANSFER_SELECTOR[..], &[0; 12], &[0x42; 20], &[0; 24]].concat();
    data.extend(seed.to_be_bytes());
    let accessed = (kind == ACCESS_LIST).then(|| list([encode(TOKEN), list([encode([1u8; 32])])]));
    let fields = [
        (kind != LEGACY).then(|| encode(chain_id)),
        Some(encode(seed % 1000)),                  // nonce
        (kind > ACCESS_LIST).then(|| encode(GWEI)), // max_priority_fee_per_gas
        Some(encode(2 * GWEI)),                     // gas_price, or max_fee_per_gas
        Some(encode(100_000u64)),                   // gas_limit
        Some(encode(TOKEN)),                        // to
        Some(encode(0u64)),                         // value
        Some(encode(&data[..])),
        (kind != LEGACY).then(|| list(accessed)),
        (kind == BLOB).then(|| [encode(GWEI), encode(versioned_hashes.to_vec())].concat()),
        (kind == SET_CODE).then(|| list([authorisation(chain_id, !seed)])),
    ];
    let unsigned = Vec::from_iter(fields.into_iter().flatten().flatten());
    let mut message = Vec::new();
    envelope::write_signed_message(kind, Some(chain_id), &unsigned, &mut message);
    let least_v = if kind == LEGACY { PROTECTED_V + 2 * u128::from(chain_id) } else { 0 };
    typed(kind, [unsigned, signature(seed, &message, least_v)])
}

fn authorisation(chain_id: u64, seed: u64) -> Vec<u8> {
    let unsigned = [encode(chain_id), encode(TOKEN), encode(0u64)];
    list([unsigned.concat(), signature(seed, &typed(AUTHORISATION, unsigned), 0)])
}

/// The entries v, r and s.
fn signature(seed: u64, message: &[u8], least_v: u128) -> Vec<u8> {
    let signature = Key::<Secp256k1>::new(seed).sign(&Keccak256::digest(message).into());
    let integer = |word: &[u8]| encode(&word[word.iter().take_while(|byte| **byte == 0).count()..]);
    [encode(least_v + u128::from(signature[64])), integer(&signature[..32]), integer(&signature[32..64])].concat()
}

/// The list of these encoded entries, behind its type unless that is [`LEGACY`].
pub(crate) fn typed(kind: u8, entries: impl IntoIterator<Item = Vec<u8>>) -> Vec<u8> {
    let mut encoded = Vec::new();
    write_typed_list(kind, &[&Vec::from_iter(entries).concat()], &mut encoded);
    encoded
}

pub(crate) fn list(entries: impl IntoIterator<Item = Vec<u8>>) -> Vec<u8> {
    typed(LEGACY, entries)
}
