//! Signed transactions of mixed types. The library signs them, and libsecp256k1 says whose they are.

use super::{Case, Forgeries, Input};
use crate::verdict::{Recovered, Verdict};
use ark_std::rand::{Rng, rngs::StdRng, seq::SliceRandom};
use pointgate_proofs::transactions::example::signed;
use pointgate_proto::v1::TransactionItem;
use secp256k1::{PublicKey, SecretKey};
use sha3::{Digest, Keccak256};

pub const CHAIN: u64 = 10;
/// Most have EIP-1559's type. A rollup takes none with blobs.
const KINDS: [u8; 16] = [0, 0, 0, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 4];

#[derive(Clone, Copy)]
enum Fault {
    /// Another's transaction, stated as this account's.
    ForeignSender,
    ForeignKey,
    OtherChain,
    TrailingByte,
    Deposit,
}

const FAULTS: [Fault; 5] =
    [Fault::ForeignSender, Fault::ForeignKey, Fault::OtherChain, Fault::TrailingByte, Fault::Deposit];

pub fn transactions(count: usize, forged: Forgeries, rng: &mut StdRng) -> Case {
    let places = forged.places(count, rng);
    let (mut items, mut reasons, mut results) = (Vec::new(), Vec::new(), Vec::new());
    for index in 0..count {
        let (kind, seed) = (*KINDS.choose(rng).expect("there are types"), rng.r#gen());
        let fault = FAULTS.choose(rng).filter(|_| places.contains(&index));
        let (item, reason) = item(kind, seed, fault.copied());
        let sender = const_hex::encode_prefixed(address(seed));
        items.push(item);
        reasons.push(reason);
        results.push(reason.is_none().then_some(Recovered { sender }));
    }
    let expected = Verdict { identity_count: None, results, ..Verdict::expected(&reasons, 0) };
    Case { curve: "secp256k1", input: Input::Signed(items), expected }
}

/// With the reason why it is invalid.
fn item(kind: u8, seed: u64, fault: Option<Fault>) -> (TransactionItem, Option<&'static str>) {
    let plain = |bytes: Vec<u8>| TransactionItem { transaction: bytes.into(), ..Default::default() };
    let honest = signed(kind, CHAIN, seed);
    let (item, reason) = match fault {
        None => return (plain(honest), None),
        Some(Fault::ForeignSender) => {
            (TransactionItem { sender: Some(address(!seed).into()), ..plain(honest) }, "equation_false")
        }
        Some(Fault::ForeignKey) => {
            (TransactionItem { public_key: Some(key(!seed).to_vec().into()), ..plain(honest) }, "equation_false")
        }
        Some(Fault::OtherChain) => (plain(signed(kind, CHAIN + 1, seed)), "not_allowed"),
        Some(Fault::TrailingByte) => (plain([honest, vec![0]].concat()), "bad_encoding"),
        Some(Fault::Deposit) => (plain([&[0x7e], &honest[1..]].concat()), "unsupported"),
    };
    (item, Some(reason))
}

/// That of the library's example account.
fn key(seed: u64) -> [u8; 65] {
    let secret = SecretKey::from_secret_bytes(Keccak256::digest(seed.to_be_bytes()).into()).expect("a hash is below n");
    PublicKey::from_secret_key(&secret).serialize_uncompressed()
}

fn address(seed: u64) -> Vec<u8> {
    Keccak256::digest(&key(seed)[1..])[12..].into()
}
