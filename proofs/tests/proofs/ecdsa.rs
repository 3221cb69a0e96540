//! ECDSA against libsecp256k1, ring and published vectors.

use crate::support::{backends, faults, hex, list, public_json, seeded};
use ark_ff::{BigInteger, Field, PrimeField};
use pointgate_core::Encoding;
use pointgate_core::typed::{Fr, G1, Point, PrimeOrderCurve};
use pointgate_proofs::ecdsa::example::{Key, P256, Secp256k1};
use pointgate_proofs::ecdsa::{Curve, Rules, Signed};
use pointgate_proofs::{Reason, Report, Verifier};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use ring::signature::{ECDSA_P256_SHA256_FIXED, UnparsedPublicKey};
use secp256k1::ecdsa::{RecoverableSignature, RecoveryId, Signature};
use secp256k1::{Message, PublicKey};
use sha3::{Digest, Keccak256};

/// Enough signatures with known keys to be checked by one combination.
pub const COMBINED: usize = 200;
const MOST_LANES: usize = 8;

#[derive(Clone, Debug)]
struct Item {
    hash: Vec<u8>,
    signature: Vec<u8>,
    public_key: Option<Vec<u8>>,
    address: Option<Vec<u8>>,
}

impl Item {
    fn honest<C: PrimeOrderCurve>(seed: u64, hash: [u8; 32]) -> Self {
        let key = Key::<C>::new(seed);
        Self {
            hash: hash.into(),
            signature: key.sign(&hash).into(),
            public_key: Some(key.public_key().into()),
            address: None,
        }
    }

    fn with(&self, change: impl FnOnce(&mut Self)) -> Self {
        let mut changed = self.clone();
        change(&mut changed);
        changed
    }

    fn without_parity(&self) -> Self {
        self.with(|item| item.signature.truncate(64))
    }

    fn by_address(&self) -> Self {
        self.with(|item| item.address = item.public_key.take().map(|key| address(&key)))
    }
}

pub fn address(uncompressed_key: &[u8]) -> Vec<u8> {
    Keccak256::digest(&uncompressed_key[1..])[12..].into()
}

fn verify(verifier: Verifier, items: &[Item], rules: Rules) -> Report {
    let signed = items.iter().map(|item| {
        let signed = Signed::new(&item.hash, &item.signature);
        let signed = item.public_key.as_ref().map_or(signed, |key| signed.public_key(key));
        item.address.as_ref().map_or(signed, |address| signed.address(address))
    });
    verifier.ecdsa(&Vec::from_iter(signed), rules).unwrap()
}

/// Each case alone, and all of them `copies` times in one batch, with the same faults.
fn assert_verdicts(cases: &[(Item, bool)], rules: Rules, copies: usize) {
    let items = Vec::from_iter(cases.iter().map(|(item, _)| item.clone()).cycle().take(copies * cases.len()));
    for backend in backends() {
        let verifier = Verifier::new().backend(backend);
        let mut together = verify(verifier, &items, rules).invalid.into_iter();
        let alone = Vec::from_iter(items[..cases.len()].chunks(1).map(|item| verify(verifier, item, rules).invalid));
        for (index, ((item, is_valid), alone)) in cases.iter().zip(&alone).cycle().take(items.len()).enumerate() {
            assert_eq!(alone.is_empty(), *is_valid, "{backend}: {item:02x?}");
            if let Some(mut expected) = alone.first().cloned() {
                expected.index = index;
                assert_eq!(together.next(), Some(expected), "{backend}");
            }
        }
        assert_eq!(together.next(), None, "{backend}");
    }
}

fn word<C: PrimeOrderCurve>(scalar: Fr<C>) -> Vec<u8> {
    scalar.into_bigint().to_bytes_be()
}

/// Flips a bit, or plants a number at the edge of its range, or leaves the item as it is.
fn mutate<C: PrimeOrderCurve>(item: &mut Item, rng: &mut ChaCha8Rng) {
    let edges = [vec![0; 32], word::<C>(Fr::<C>::ONE), word::<C>(-Fr::<C>::ONE), Fr::<C>::MODULUS.to_bytes_be()];
    let bit = 1 << rng.random_range(0..8);
    match rng.random_range(0..9) {
        0 => item.hash[rng.random_range(0..32)] ^= bit,
        1 => item.signature[rng.random_range(0..64)] ^= bit,
        2 => item.signature[64] ^= 1,
        3 => item.public_key.as_mut().unwrap()[rng.random_range(1..65)] ^= bit,
        4 => item.signature[32 * rng.random_range(0..2)..][..32].copy_from_slice(&edges[rng.random_range(0..4)]),
        5 | 6 => {
            let s = Fr::<C>::from_be_bytes_mod_order(&item.signature[32..64]);
            item.signature[32..64].copy_from_slice(&word::<C>(-s));
            item.signature[64] ^= u8::from(rng.random_bool(0.7));
        }
        _ => {}
    }
}

/// What libsecp256k1 recovers.
pub fn recover(hash: &[u8], signature: &[u8], parity: u8) -> Option<[u8; 65]> {
    let signature = RecoverableSignature::from_compact(signature, RecoveryId::from_u8_masked(parity)).ok()?;
    Some(signature.recover(Message::from_digest(hash.try_into().unwrap())).ok()?.serialize_uncompressed())
}

#[test]
fn mutations_get_the_verdicts_of_libsecp256k1() {
    let mut rng = seeded(1);
    let mut cases = Vec::new();
    for seed in 0..150 {
        let mut item = Item::honest::<Secp256k1>(seed % 100, rng.random());
        mutate::<Secp256k1>(&mut item, &mut rng);
        let key = item.public_key.clone().unwrap();
        let recovers = recover(&item.hash, &item.signature[..64], item.signature[64]).is_some_and(|it| it[..] == key);
        let parsed = Signature::from_compact(&item.signature[..64]).ok().zip(PublicKey::from_slice(&key).ok());
        let verifies = parsed.is_some_and(|(mut signature, key)| {
            // Its verification demands a low s, which the precompiles do not.
            signature.normalize_s();
            signature.verify(Message::from_digest(item.hash[..].try_into().unwrap()), &key).is_ok()
        });
        cases.extend([(item.by_address(), recovers), (item.without_parity(), verifies), (item, recovers)]);
    }
    assert!((100..350).contains(&cases.iter().filter(|(_, is_valid)| *is_valid).count()));
    assert_verdicts(&cases, Rules::new(), 1);
}

#[test]
fn mutations_on_p256_get_the_verdicts_of_ring() {
    let mut rng = seeded(2);
    let mut cases = Vec::new();
    for seed in 0..100u64 {
        let message = seed.to_be_bytes();
        let hash: [u8; 32] = sha2::Sha256::digest(message).into();
        let honest = Item::honest::<P256>(seed, hash);
        let item = honest.with(|item| mutate::<P256>(item, &mut rng));
        let key = UnparsedPublicKey::new(&ECDSA_P256_SHA256_FIXED, item.public_key.as_ref().unwrap());
        let verifies = item.hash == hash && key.verify(&message, &item.signature[..64]).is_ok();
        // The parity has to change just when s does.
        let recovers = verifies
            && (item.signature[64] == honest.signature[64]) == (item.signature[..64] == honest.signature[..64]);
        cases.extend([(item.without_parity(), verifies), (item, recovers)]);
    }
    assert!((60..160).contains(&cases.iter().filter(|(_, is_valid)| *is_valid).count()));
    assert_verdicts(&cases, Rules::new().curve(Curve::P256), 1);
}

/// With R = kG, the hash decides whether the two halves of each sum are opposite, equal, or one of them zero.
fn exceptional_sums<C: PrimeOrderCurve>() -> Vec<(Item, bool)> {
    let encoded = |log: Fr<C>| (G1::<C>::generator() * log).encode(Encoding::Sec1Uncompressed).unwrap();
    let [k, s, secret] = [1u64, 5, 9].map(Fr::<C>::from);
    let nonce_point = encoded(k);
    let r = Fr::<C>::from_be_bytes_mod_order(&nonce_point[1..33]);
    let item = |hash: Fr<C>, log_of_key| Item {
        hash: word::<C>(hash),
        signature: [word::<C>(r), word::<C>(s), vec![nonce_point[64] % 2]].concat(),
        public_key: Some(encoded(log_of_key)),
        address: None,
    };
    let honest = |hash| item(hash, (s * k - hash) / r);
    let mut cases = Vec::new();
    for valid in [honest(-s * k), honest(s * k / Fr::<C>::from(2u64)), honest(0u64.into())] {
        cases.extend([valid.by_address(), valid.without_parity(), valid].map(|item| (item, true)));
    }
    let recovers_the_identity = item(s * k, secret).with(|item| item.public_key = Some([&[4][..], &[0; 64]].concat()));
    let sums_to_the_identity = item(-r * secret, secret);
    for invalid in [recovers_the_identity, sums_to_the_identity] {
        let raw_key = invalid.with(|item| drop(item.public_key.as_mut().unwrap().drain(..1)));
        cases.extend([invalid.by_address(), invalid.without_parity(), raw_key, invalid].map(|item| (item, false)));
    }
    cases
}

#[test]
fn exceptional_sums_are_right_in_every_lane() {
    let both = [(exceptional_sums::<Secp256k1>(), Curve::Secp256k1), (exceptional_sums::<P256>(), Curve::P256)];
    for (cases, curve) in both {
        // These have a sum of their own. With an odd number of them, each copy starts in another lane.
        let is_summed = |item: &Item| item.public_key.is_none() || item.signature.len() == 64;
        let has_key_off_curve = |item: &Item| item.public_key.as_ref().is_some_and(|key| key.ends_with(&[0; 64]));
        assert_eq!(cases.iter().filter(|(item, _)| is_summed(item) && !has_key_off_curve(item)).count(), 9);
        assert_verdicts(&cases, Rules::new().curve(curve), MOST_LANES);
    }
}

/// Only a key that is made to fit gives such a point. No 65th byte can name it.
fn an_x_above_n_is_reduced<C: PrimeOrderCurve>() {
    let with_x_of_n_plus = |r: u64| {
        let mut x = Fr::<C>::MODULUS;
        x.add_with_carry(&r.into());
        Some((Fr::<C>::from(r), G1::<C>::decode(Encoding::Sec1, &[vec![2], x.to_bytes_be()].concat()).ok()?))
    };
    let (r, nonce_point) = (1..).find_map(with_x_of_n_plus).unwrap();
    let [s, hash] = [5u64, 9].map(Fr::<C>::from);
    let key = (nonce_point * s - G1::generator() * hash) * r.inverse().unwrap();
    let signature = [word::<C>(r), word::<C>(s)].concat();
    let item = Item { hash: word::<C>(hash), signature, public_key: key.encode(Encoding::Sec1).ok(), address: None };
    let [even, odd] = [0, 1].map(|parity| (item.with(|item| item.signature.push(parity)), false));
    assert_verdicts(&[(item, true), even, odd], Rules::new().curve(C::CURVE), 3);
}

#[test]
fn a_point_whose_x_is_above_n_verifies_and_is_never_recovered() {
    an_x_above_n_is_reduced::<Secp256k1>();
    an_x_above_n_is_reduced::<P256>();
}

fn cancelling_forgeries_are_named<C: PrimeOrderCurve>() {
    let honest = Vec::from_iter((0..4).map(|seed| Item::honest::<C>(seed, [7; 32])));
    let mut items = Vec::from_iter(honest.iter().cycle().take(COMBINED).cloned());
    // One signature with the hashes h + 1 and h − 1: the errors cancel unless the weights differ.
    items[5].hash[31] += 1;
    items[161].hash[31] -= 1;
    items[COMBINED - 1].signature[64] ^= 1;
    for backend in backends() {
        let verifier = Verifier::new().backend(backend);
        let rules = Rules::new().curve(C::CURVE);
        let named = [5, 161, COMBINED - 1].map(|index| (index, Reason::EquationFalse, None));
        assert_eq!(faults(&verify(verifier, &items, rules)), named);
        assert!(!verify(verifier.identify(false), &items[..COMBINED - 1], rules).is_valid());
        assert!(verify(verifier.soundness_bits(256), &items[6..161], rules).is_valid());
    }
}

#[test]
fn forgeries_that_cancel_are_named() {
    cancelling_forgeries_are_named::<Secp256k1>();
    cancelling_forgeries_are_named::<P256>();
}

#[test]
fn each_form_is_read_and_each_fault_is_placed() {
    use Reason::{BadEncoding, BadFlags, BadLength, EquationFalse, NotAllowed, NotOnCurve, ScalarOutOfRange};
    let honest = Item::honest::<Secp256k1>(1, [0xff; 32]);
    let key = honest.public_key.clone().unwrap();
    let with_key = |key: &[u8]| honest.with(|item| item.public_key = Some(key.into()));
    let with_address = |address: &[u8]| honest.with(|item| item.address = Some(address.into()));
    let high_s = honest.with(|item| {
        let s = Fr::<Secp256k1>::from_be_bytes_mod_order(&item.signature[32..64]);
        item.signature[32..64].copy_from_slice(&word::<Secp256k1>(-s));
        item.signature[64] ^= 1;
    });
    let valid = [
        with_key(&key[1..]),
        with_key(&PublicKey::from_slice(&key).unwrap().serialize()),
        with_address(&address(&key)),
        honest.with(|item| item.signature[64] += 27),
    ];
    let cases = [
        (honest.with(|item| item.hash.push(0)), BadLength, "hash"),
        (honest.with(|item| item.signature.push(0)), BadLength, "signature"),
        (honest.with(|item| item.signature[64] = 2), BadEncoding, "signature"),
        (honest.with(|item| item.signature[..32].fill(0)), ScalarOutOfRange, "signature"),
        (honest.with(|item| item.signature[32..64].fill(0xff)), ScalarOutOfRange, "signature"),
        (
            honest.with(|item| item.signature[..32].copy_from_slice(&word::<Secp256k1>(5.into()))),
            NotOnCurve,
            "signature",
        ),
        (high_s.clone(), NotAllowed, "signature"),
        (honest.by_address().without_parity(), BadLength, "signature"),
        (honest.with(|item| item.public_key = None), BadLength, "public_key"),
        (with_key(&[]), BadLength, "public_key"),
        (with_key(&[0]), BadLength, "public_key"),
        (with_key(&[0; 64]), Reason::Identity, "public_key"),
        (with_key(&[1; 64]), NotOnCurve, "public_key"),
        (with_key(&[&[6], &key[1..]].concat()), BadFlags, "public_key"),
        (with_address(&[]), BadLength, "address"),
        (with_address(&[0; 20]), EquationFalse, "address"),
        (honest.by_address().with(|item| item.hash[0] = 0), EquationFalse, "address"),
    ];
    let items = Vec::from_iter(cases.iter().map(|(item, ..)| item.clone()).chain(valid));
    let named = cases.iter().enumerate().map(|(index, (_, reason, field))| (index, *reason, Some(*field)));
    assert_eq!(faults(&verify(Verifier::new(), &items, Rules::new().low_s(true))), Vec::from_iter(named));
    assert!(verify(Verifier::new(), &[high_s], Rules::new()).is_valid());
    assert!(Verifier::new().ecdsa(&[], Rules::new().curve(Curve::Bn254)).is_err());
}

#[test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
fn published_vectors() {
    let file = public_json("rollups/ecdsa.json");
    for (curve, count) in [(Curve::Secp256k1, 28), (Curve::P256, 59)] {
        for low_s in [false, true] {
            let cases = list(&file).iter().filter(|case| case["curve"] == curve.name()).map(|case| {
                let [public_key, mut address] = ["public_key", "address"].map(|field| case.get(field).map(hex));
                // A case with neither says that nothing is recovered, so the fault must lie in its signature.
                if public_key.is_none() && address.is_none() {
                    address = Some(vec![0; 20]);
                }
                let mut signature = hex(&case["signature"]);
                signature.extend(case["recovery_id"].as_u64().map(|id| id as u8));
                let item = Item { hash: hex(&case["hash"]), signature, public_key, address };
                if case.get("public_key").or(case.get("address")).is_none() {
                    let report = verify(Verifier::new(), std::slice::from_ref(&item), Rules::new().curve(curve));
                    assert_ne!(faults(&report)[0].2, Some("address"), "{}", case["name"]);
                }
                (item, case["valid"] == true && !(low_s && case["high_s"] == true))
            });
            let cases = Vec::from_iter(cases);
            assert_eq!(cases.len(), count);
            assert_verdicts(&cases, Rules::new().curve(curve).low_s(low_s), 17);
        }
    }
}
