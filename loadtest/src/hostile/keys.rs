//! Legal requests whose keys are as dear to prepare as a key can be, and never the same twice.

use super::attacks::{Attack, Ending, Route, Unique, head};
use ark_bn254::{Fr, G1Affine};
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::{BigInteger, PrimeField};
use bytes::Bytes;
use pointgate_core::typed::Bn254;
use pointgate_proofs::snark::{Protocol, example::Setup};

/// The service's limit on an inline key, less room for the parts that every key has.
const KEY_BYTES: usize = (1 << 20) - 4096;
const POINT_BYTES: usize = 32;
/// The service refuses JSON whose values lie any closer.
const BYTES_PER_LIST: usize = 20;
const SENDERS: usize = 4;

pub fn key_attacks(ending: Ending) -> [Attack; 2] {
    let attack = |name, opening: &str, unique: Unique, rest: String| {
        let body = [format!(r#"{{"items":[],"key":{opening}"#).into(), unique(1), Bytes::from(rest + "}")];
        let length: usize = body.iter().map(Bytes::len).sum();
        let head = head("/v1/verify/groth16", "application/json", &format!("Content-Length: {length}"));
        let pieces = [head].into_iter().chain(body).collect();
        Attack { unique_piece: Some((2, unique)), ..Attack::new(name, Route::RestPort, SENDERS, pieces, ending) }
    };
    // Compressed points take the most time for each byte, and empty lists the most memory.
    let dense = Setup::<Bn254>::new(Protocol::Groth16, KEY_BYTES / POINT_BYTES, 1).gnark_key();
    let plain = Setup::<Bn254>::new(Protocol::Groth16, 0, 1).snarkjs_key().to_string();
    let padding = format!("{:BYTES_PER_LIST$}", "[],").repeat(KEY_BYTES / BYTES_PER_LIST);
    [
        attack("keys of 1 MiB", "\"", alpha, const_hex::encode(&dense[POINT_BYTES..]) + "\""),
        attack("padded keys", r#"{"nonce":""#, nonce, format!(r#"","padding":[{padding}[]],{}"#, &plain[1..])),
    ]
}

/// The first point of a gnark key, in hex. Its flag picks either point with this x, and both are as good.
fn alpha(number: u64) -> Bytes {
    let mut x = (G1Affine::generator() * Fr::from(number + 1)).into_affine().x.into_bigint().to_bytes_be();
    x[0] |= 0x80;
    const_hex::encode(x).into()
}

fn nonce(number: u64) -> Bytes {
    format!("{number:020}").into()
}
