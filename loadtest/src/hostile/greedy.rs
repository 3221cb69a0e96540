//! Legal requests that take far more CPU time or memory than they cost to send.

use super::{
    attacks::{Attack, Ending, Route, Streams, post},
    keys::key_attacks,
};
use crate::cases::{Case, Input, Recipe, Workload};
use ark_bls12_381::{G1Affine, G1Projective};
use ark_ec::{AffineRepr, CurveGroup};
use ark_serialize::CanonicalSerialize;
use bytes::Bytes;
use serde_json::json;
use std::{iter, time::Duration};

const BINARY: &str = "application/octet-stream";
const G1: &str = "/v1/validate?curve=bls12-381&group=g1";
const STAY: Duration = Duration::from_secs(5);
/// The default limit of one equation.
const MAX_PAIRS: u32 = 16_384;

pub fn greedy_attacks() -> Vec<Attack> {
    let request = |name, pieces| Attack::new(name, Route::RestPort, 2, pieces, Ending::Await(STAY));
    let points = |name, recipe: Recipe| request(name, post(G1, BINARY, packed(recipe.cases())));
    let streams = |name, kind| Attack::new(name, Route::Unread(kind), 2, Vec::new(), Ending::Leave(STAY));
    let cheap_if_valid = format!("{G1}&encoding=zcash-uncompressed&soundness_bits=60");
    let [dense_keys, padded_keys] = key_attacks(Ending::Await(STAY));
    vec![
        points("valid small batches", Recipe::clean_g1(774, 1)),
        points("valid large batches", Recipe::clean_g1(1 << 17, 1)),
        points("half forged batches", Recipe::new(&[Workload::Forgeries], 1, 100)),
        request("forgeries at 60 bits", post(&cheap_if_valid, BINARY, uncompressed_forgeries(21_000))),
        Attack { ending: Ending::Leave(Duration::from_millis(500)), ..request("abandoned equations", huge_equation()) },
        dense_keys,
        padded_keys,
        streams("idle streams", Streams::Idle),
        streams("unread metrics", Streams::Metrics),
        streams("unread health watches", Streams::Watches),
    ]
}

/// One equation of the most pairs, for the slower algorithm. It cannot be cut into chunks.
pub fn huge_equation() -> Vec<Bytes> {
    let g1 = packed(Recipe::clean_g1(MAX_PAIRS, 1).cases());
    let g2 = packed(Recipe { size: Some(MAX_PAIRS), ..Recipe::new(&[Workload::Signatures], 1, 0) }.cases());
    let input: Vec<u8> = iter::zip(g1.chunks(48), g2.chunks(96)).flat_map(|(g1, g2)| [g1, g2].concat()).collect();
    let equations = [json!({"input": const_hex::encode(input)})];
    let body = json!({"curve": "bls12-381", "algorithm": "elliptic-net", "equations": equations});
    post("/v1/pairing-check", "application/json", body.to_string().into())
}

fn packed(mut cases: Vec<Case>) -> Bytes {
    let Input::Points { packed, .. } = cases.remove(0).input else { unreachable!("the workload is one of points") };
    packed
}

/// Multiples of the generator, each plus a point of order 3.
fn uncompressed_forgeries(count: usize) -> Bytes {
    let order_three = G1Affine::new_unchecked(0.into(), 2.into()).into_group();
    let walk: Vec<_> =
        iter::successors(Some(order_three), |last| Some(*last + G1Affine::generator())).take(count).collect();
    let mut bytes = Vec::new();
    for point in G1Projective::normalize_batch(&walk) {
        point.serialize_uncompressed(&mut bytes).expect("a vector takes any bytes");
    }
    bytes.into()
}
