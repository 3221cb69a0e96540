//! Groth16, PLONK, fflonk, SP1 and RISC Zero on both transports, and the keys that a server holds.

mod keys;
mod public;
mod zkvm;

use crate::support::{Client, start};
use bytes::Bytes;
use const_hex::encode_prefixed;
use pointgate_core::typed::{Bls12_381, Bn254};
use pointgate_proofs::snark::{
    CommitmentHash, Protocol,
    example::{Example, Setup},
};
use pointgate_proto::v1::{self, verifier_client::VerifierClient};
use serde_json::{Value, json};

/// Each invalid item as "index reason field", and then each warning's code. An error is a bad request's message.
type Answer = Result<Vec<String>, String>;

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}

fn bytes(value: &Value) -> Bytes {
    const_hex::decode(text(value)).unwrap().into()
}

fn given(value: &Value) -> Option<Bytes> {
    value.is_string().then(|| bytes(value))
}

fn given_text(value: &Value) -> Option<String> {
    value.as_str().map(Into::into)
}

fn object(value: &Value) -> String {
    if value.is_object() { value.to_string() } else { String::new() }
}

fn given_object(value: &Value) -> Option<String> {
    value.is_object().then(|| value.to_string())
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn line(index: u64, reason: &str, field: &str) -> String {
    format!("{index} {reason} {field}").trim_end().into()
}

async fn over_rest(client: Client, scheme: &str, request: &Value) -> Answer {
    let reply = client.post(&format!("/v1/verify/{scheme}"), request).await;
    if reply.status != 200 {
        return Err(text(&reply.problem(400)["detail"]));
    }
    let answer = reply.ok();
    assert_eq!(answer["count"], list(&request["items"]).count());
    assert_eq!(answer["valid"], reply.named().is_empty());
    let invalid = |it: &Value| line(it["index"].as_u64().unwrap(), &text(&it["reason"]), &text(&it["field"]));
    Ok(list(&answer["invalid"]).map(invalid).chain(list(&answer["warnings"]).map(|it| text(&it["code"]))).collect())
}

async fn over_grpc(client: Client, scheme: &str, request: &Value) -> Answer {
    macro_rules! message {
        ($message:ident, $item:expr, [$key:ident, $key_json:ident], $($option:ident: $read:ident),*) => {
            v1::$message {
                items: list(&request["items"]).map($item).collect(),
                soundness_bits: None,
                identify: None,
                key: $key(&request["key"]),
                key_json: $key_json(&request["key"]),
                key_format: text(&request["key_format"]),
                curve: text(&request["curve"]),
                allow: list(&request["allow"]).map(text).collect(),
                $($option: $read(&request[stringify!($option)]),)*
            }
        };
    }
    let snark = |item: &Value| v1::SnarkProof {
        proof: bytes(&item["proof"]),
        proof_json: object(&item["proof"]),
        inputs: list(&item["inputs"]).map(text).collect(),
    };
    let sp1 = |item: &Value| v1::Sp1Proof {
        proof: bytes(&item["proof"]),
        program_key: bytes(&item["program_key"]),
        public_values: bytes(&item["public_values"]),
    };
    let risc0 = |item: &Value| v1::Risc0Receipt {
        seal: bytes(&item["seal"]),
        image_id: bytes(&item["image_id"]),
        journal: given(&item["journal"]),
        journal_digest: given(&item["journal_digest"]),
    };
    let mut verifier = VerifierClient::new(client.channel().await);
    let outcome = match scheme {
        "groth16" => {
            verifier
                .verify_groth16(
                    message!(VerifyGroth16Request, snark, [bytes, object], key_name: text, encoding: text, commitment_hash: text),
                )
                .await
        }
        "plonk" => verifier.verify_plonk(message!(VerifyPlonkRequest, snark, [bytes, object], key_name: text, encoding: text)).await,
        "sp1" => {
            let request = message!(
                VerifySp1Request, sp1, [given, given_object],
                key_name: given_text, vk_root: given, release: given_text, program_key: given
            );
            verifier.verify_sp1(request).await
        }
        _ => {
            let request = message!(
                VerifyRisc0Request, risc0, [given, given_object],
                key_name: given_text, control_root: given, bn254_control_id: given, release: given_text, image_id: given
            );
            verifier.verify_risc0(request).await
        }
    };
    let answer = outcome.map_err(|status| {
        assert_eq!(status.code(), tonic::Code::InvalidArgument, "{status}");
        status.message().to_owned()
    })?;
    let answer = answer.into_inner();
    assert_eq!((answer.count as usize, answer.valid), (list(&request["items"]).count(), answer.invalid.is_empty()));
    let invalid = answer.invalid.iter().map(|it| line(it.index, &it.reason, &it.field));
    Ok(invalid.chain(answer.warnings.into_iter().map(|it| it.code)).collect())
}

/// The answer on which both transports agree.
async fn ask(client: Client, scheme: &str, request: &Value) -> Answer {
    let answer = over_rest(client, scheme, request).await;
    assert_eq!(over_grpc(client, scheme, request).await, answer);
    answer
}

#[track_caller]
fn assert_refused(answer: Answer, cause: &str) {
    let message = answer.unwrap_err();
    assert!(message.contains(cause), "{message:?} does not say {cause:?}");
}

fn snarkjs_item(example: &Example) -> Value {
    json!({"proof": example.json.parse::<Value>().unwrap(), "inputs": example.inputs})
}

#[tokio::test]
async fn each_bad_proof_is_named_with_its_reason_and_field() {
    let (_server, client) = start(&[]).await;
    for (scheme, protocol) in [("groth16", Protocol::Groth16), ("plonk", Protocol::Plonk), ("plonk", Protocol::Fflonk)]
    {
        let setup = Setup::<Bn254>::new(protocol, 2, 1);
        let mut items = [0, 1, 0, -1, 0, 0].map(|error| snarkjs_item(&setup.proof_off_by(0, [error, 0]))).to_vec();
        items[4]["inputs"][1] = encode_prefixed([0xff; 32]).into();
        items[5]["inputs"] = json!(["1"]);
        items.push(json!({}));
        let answer = ask(client, scheme, &json!({"key": setup.snarkjs_key(), "items": items})).await;
        let expected = [
            "1 equation_false",
            "3 equation_false",
            "4 scalar_out_of_range inputs[1]",
            "5 bad_count inputs",
            "6 bad_encoding proof",
        ];
        assert_eq!(answer.unwrap(), expected, "{protocol}");
    }
}

#[tokio::test]
async fn the_encoding_and_the_commitment_hash_are_the_requests() {
    let (_server, client) = start(&[]).await;
    let setup = Setup::<Bls12_381>::new(Protocol::Groth16, 1, 1).with_commitments(&[&[1]], CommitmentHash::Keccak256);
    let example = setup.proof(0);
    let items =
        [&example.gnark, &example.evm].map(|proof| json!({"proof": encode_prefixed(proof), "inputs": example.inputs}));
    let mut request = json!({"key": encode_prefixed(setup.gnark_key()), "items": items});
    assert_eq!(ask(client, "groth16", &request).await.unwrap(), ["0 equation_false", "1 bad_encoding proof"]);
    request["commitment_hash"] = "keccak256".into();
    assert_eq!(ask(client, "groth16", &request).await.unwrap(), ["1 bad_encoding proof"]);
    request["encoding"] = "evm".into();
    assert_eq!(ask(client, "groth16", &request).await.unwrap(), ["0 bad_encoding proof"]);
}

#[tokio::test]
async fn gnarks_plonk_is_verified_and_what_is_not_understood_gets_a_hint() {
    let (_server, client) = start(&[]).await;
    let setup = Setup::<Bn254>::gnark_plonk(1, 1, 1);
    let item = |example: Example| json!({"proof": encode_prefixed(example.evm), "inputs": example.inputs});
    let mut items = [0, 1, 0, 0, 0].map(|error| item(setup.proof_off_by(0, [0, error])));
    items[2]["inputs"] = json!([]);
    items[3]["proof"] = (text(&items[3]["proof"]) + &"00".repeat(64)).into();
    let mut request = json!({"key": encode_prefixed(setup.gnark_key()), "encoding": "evm", "items": items});
    let expected = ["1 equation_false", "2 bad_count inputs", "3 unsupported proof"];
    assert_eq!(ask(client, "plonk", &request).await.unwrap(), expected);

    request["items"][4]["proof"] = "kZ+/AQ==".into();
    let answer = client.post("/v1/verify/plonk", &request).await.ok();
    for (place, cause) in [(1, "takes 1, not 0"), (2, "gnark 0.9"), (3, "base64")] {
        assert!(text(&answer["invalid"][place]["hint"]).contains(cause), "{answer}");
    }
}

#[tokio::test]
async fn a_zkvm_release_is_the_requests_and_never_the_provers() {
    let (_server, client) = start(&[]).await;
    let setup = Setup::<Bn254>::new(Protocol::Groth16, 5, 1);
    let key = encode_prefixed(setup.gnark_key());
    let [one, two, three] = [[1; 32], [2; 32], [3; 32]].map(encode_prefixed);

    let under_root = |root| encode_prefixed(setup.sp1_proof(&[1; 32], &[], &[[0; 32], root, [0; 32]]));
    let items = [[2; 32], [3; 32]].map(|root| json!({"proof": under_root(root), "program_key": one}));
    let mut request = json!({"key": key, "items": [items[0], items[1], {}]});
    assert_refused(ask(client, "sp1", &request).await, "needs vk_root");
    request["vk_root"] = two.clone().into();
    assert_eq!(ask(client, "sp1", &request).await.unwrap(), ["1 not_allowed proof.vk_root", "2 bad_encoding proof"]);

    let seal = |root| encode_prefixed(setup.risc0_seal(&root, &[3; 32], &[1; 32], &[7]));
    let items = [[2; 32], [3; 32]].map(|root| json!({"seal": seal(root), "image_id": one, "journal": "07"}));
    let mut request = json!({"key": key, "bn254_control_id": three, "items": [items[0], items[1], {}]});
    assert_refused(ask(client, "risc0", &request).await, "needs control_root");
    request["control_root"] = "0x02".into();
    assert_refused(ask(client, "risc0", &request).await, "32 bytes");
    request["control_root"] = two.into();
    assert_eq!(ask(client, "risc0", &request).await.unwrap(), ["1 equation_false", "2 bad_encoding seal"]);
}
