//! Senders and signatures by other libraries, from the same bytes as pointgate and to the same results.

use alloy_rlp::{EMPTY_STRING_CODE, Encodable, Header};
use secp256k1::ecdsa::{RecoverableSignature, RecoveryId, Signature};
use secp256k1::{Message, PublicKey};
use sha3::{Digest, Keccak256};

/// The sender, and the transaction's hash.
pub type Sender = ([u8; 20], [u8; 32]);

/// Of a transaction that is known to be well formed, so the peers are spared pointgate's checks.
struct Parts {
    signed_message: Vec<u8>,
    signature: [[u8; 32]; 2],
    parity: u8,
}

impl Parts {
    fn of(transaction: &[u8]) -> Self {
        let (kind, mut list) = transaction.split_at(usize::from(transaction[0] < 0xc0));
        let fields = Header::decode_bytes(&mut list, true).expect("a list");
        let mut rest = fields;
        let mut last_three = [(0, &[][..]); 3];
        while !rest.is_empty() {
            let start = fields.len() - rest.len();
            let length = Header::decode(&mut rest).expect("an entry").payload_length;
            last_three = [last_three[1], last_three[2], (start, rest.split_off(..length).expect("its payload"))];
        }
        let [(unsigned, v), (_, r), (_, s)] = last_three;
        let v = v.iter().fold(0, |v, byte| v << 8 | u64::from(*byte));
        let mut protection = Vec::new();
        if kind.is_empty() {
            ((v - 35) / 2).encode(&mut protection);
            protection.extend([EMPTY_STRING_CODE; 2]);
        }
        let mut signed_message = Vec::with_capacity(transaction.len());
        signed_message.extend(kind);
        Header { list: true, payload_length: unsigned + protection.len() }.encode(&mut signed_message);
        signed_message.extend(&fields[..unsigned]);
        signed_message.extend(protection);
        let mut signature = [[0; 32]; 2];
        signature.iter_mut().zip([r, s]).for_each(|(word, digits)| word[32 - digits.len()..].copy_from_slice(digits));
        Self { signed_message, signature, parity: (v + u64::from(kind.is_empty())) as u8 % 2 }
    }

    fn message(&self) -> Message {
        Message::from_digest(Keccak256::digest(&self.signed_message).into())
    }
}

fn sender(transaction: &[u8], key: &[u8; 65]) -> Sender {
    (Keccak256::digest(&key[1..])[12..].try_into().expect("20 bytes"), Keccak256::digest(transaction).into())
}

pub fn libsecp256k1_recover(transaction: &[u8]) -> Sender {
    let parts = Parts::of(transaction);
    let parity = RecoveryId::from_u8_masked(parts.parity);
    let signature = RecoverableSignature::from_compact(parts.signature.as_flattened(), parity).expect("in range");
    sender(transaction, &signature.recover(parts.message()).expect("a signer").serialize_uncompressed())
}

pub fn libsecp256k1_verify(transaction: &[u8], key: &[u8; 65]) -> Sender {
    let parts = Parts::of(transaction);
    let signature = Signature::from_compact(parts.signature.as_flattened()).expect("in range");
    signature.verify(parts.message(), &PublicKey::from_slice(key).expect("a key")).expect("a true signature");
    sender(transaction, key)
}

/// Eight at a time, with its own Keccak.
#[cfg(feature = "ecdsa-peers")]
pub fn asmcrypto_recover(transactions: &[Vec<u8>; 8]) -> [Sender; 8] {
    let parts = transactions.each_ref().map(|transaction| Parts::of(transaction));
    let parts = parts.each_ref();
    let signed_hashes = asmcrypto::keccak256_batch(parts.map(|it| &it.signed_message[..]));
    let [r, s] = [0, 1].map(|index| parts.map(|it| &it.signature[index]));
    let senders = asmcrypto::recover_addresses_batch(signed_hashes.each_ref(), r, s, parts.map(|it| it.parity));
    let hashes = asmcrypto::keccak256_batch(transactions.each_ref().map(Vec::as_slice));
    std::array::from_fn(|lane| (senders[lane], hashes[lane]))
}

#[cfg(feature = "ecdsa-peers")]
pub fn aws_lc_verifies(hash: &[u8], signature: &[u8], key: &[u8]) -> bool {
    use aws_lc_rs::{digest, signature};
    let digest = digest::Digest::import_less_safe(hash, &digest::SHA256).expect("32 bytes");
    signature::UnparsedPublicKey::new(&signature::ECDSA_P256_SHA256_FIXED, key)
        .verify_digest(&digest, signature)
        .is_ok()
}
