//! What holds for every scheme of the registry, on both transports.

use crate::support::{Client, http2_connection, start};
use bytes::Bytes;
use http_body_util::{BodyExt, Full};
use hyper::Request;
use pointgate_proofs::{
    request::{Datum, Field, Kind},
    schemes::{self, ALL, Description},
};
use pointgate_proto::v1::VerifyResponse;
use prost::{Message, encoding};
use serde_json::json;

fn protobuf(fields: &[Field], object: &Datum<'_>) -> Vec<u8> {
    let mut message = Vec::new();
    fields.iter().for_each(|field| append(field.number, &field.kind, object.get(field.name), &mut message));
    message
}

fn append(number: u32, kind: &Kind, value: &Datum<'_>, out: &mut Vec<u8>) {
    match (kind, value) {
        (_, Datum::Absent | Datum::NotHex) => {}
        (&Kind::BytesOrJson { json_number }, Datum::Json(_)) => append(json_number, &Kind::Json, value, out),
        (_, Datum::Text(text) | Datum::Json(text)) => encoding::string::encode(number, &text.to_string(), out),
        (_, Datum::Bytes(bytes)) => encoding::bytes::encode(number, &bytes.to_vec(), out),
        (_, Datum::Flag(flag)) => encoding::bool::encode(number, flag, out),
        (_, Datum::Number(value)) => encoding::uint64::encode(number, value, out),
        (_, Datum::Object(_)) => encoding::bytes::encode(number, &protobuf(kind.fields(), value), out),
        (Kind::List(kind), Datum::List(entries)) => entries.iter().for_each(|entry| append(number, kind, entry, out)),
        (_, Datum::List(_)) => panic!("field {number} is no list"),
    }
}

/// The answer, or the status's message.
async fn call(client: Client, scheme: &Description, message: &[u8]) -> Result<VerifyResponse, String> {
    let framed = [&[0], &(message.len() as u32).to_be_bytes()[..], message].concat();
    let request = Request::post(format!("http://test/pointgate.v1.Verifier/{}", scheme.grpc_method()))
        .header("content-type", "application/grpc")
        .body(Full::new(Bytes::from(framed)));
    let response = http2_connection(client.grpc, 1 << 20).await.send_request(request.unwrap()).await.unwrap();
    if let Some(status) = tonic::Status::from_header_map(response.headers()) {
        assert_eq!(status.code(), tonic::Code::InvalidArgument);
        return Err(status.message().into());
    }
    Ok(VerifyResponse::decode(&response.into_body().collect().await.unwrap().to_bytes()[5..]).unwrap())
}

#[tokio::test]
async fn each_example_is_valid_and_each_forgery_is_named() {
    let (_server, client) = start(&[]).await;
    for (scheme, forge) in ALL.iter().flat_map(|scheme| [(scheme, false), (scheme, true)]) {
        let request = scheme.example(forge).unwrap();
        let request = request.part(0..request.count());
        let rest = client.post(&format!("/v1/verify/{}", scheme.name), &json!(request)).await;
        assert_eq!(rest.named().len(), usize::from(forge), "{}: {}", scheme.name, rest.text);

        let grpc = call(client, scheme, &protobuf(&scheme.fields, &request)).await.unwrap();
        assert_eq!(Vec::from_iter(grpc.invalid.iter().map(|it| (it.index, it.reason.clone()))), rest.named());
        let results = rest.ok()["results"].as_array().cloned().unwrap_or_default();
        assert_eq!(grpc.results.len(), results.len(), "{}", scheme.name);
        for (in_protobuf, in_json) in grpc.results.iter().zip(&results) {
            let result = Datum::from_json(&Kind::Object("", scheme.result), in_json).unwrap();
            assert_eq!(result == Datum::Absent, forge, "{}", scheme.name);
            assert_eq!(*in_protobuf, Message::decode(&protobuf(scheme.result, &result)[..]).unwrap());
        }
    }
}

#[tokio::test]
async fn no_scheme_takes_an_empty_item_an_unknown_field_or_an_unknown_waiver() {
    let (_server, client) = start(&[]).await;
    for scheme in ALL.iter() {
        let path = format!("/v1/verify/{}", scheme.name);
        let example = scheme.example(false).unwrap();
        let mut request = json!(example.part(0..0));
        request["items"] = json!([{}]);
        assert_eq!(client.post(&path, &request).await.named().len(), 1, "{path}");
        request["allow"] = json!(["everything"]);
        assert_eq!(client.post(&path, &request).await.problem(400)["field"], "allow", "{path}");

        let options = protobuf(&scheme.fields, &example.part(0..0));
        let field_99 = [0x98, 6, 1];
        for (more, place) in [(&field_99[..], "body"), (&[&[0x0a, 3], &field_99[..]].concat(), "items[0]")] {
            let refusal = call(client, scheme, &[&options, more].concat()).await.unwrap_err();
            assert!(refusal.starts_with(&format!("{place}: unknown field number 99")), "{path}: {refusal}");
        }
    }
}

#[tokio::test]
async fn junk_beside_the_json_form_of_a_key_or_proof_is_refused() {
    let (_server, client) = start(&[]).await;
    let scheme = schemes::named("groth16").unwrap();
    let example = scheme.example(false).unwrap();
    let options = protobuf(&scheme.fields, &example.part(0..0));
    let item = protobuf(scheme.item.fields(), &example.item(0).into());
    for (key_junk, proof_junk, field) in [(&[0x22, 1, 0][..], &[][..], "key"), (&[], &[0x0a, 1, 0], "proof")] {
        let mut message = [key_junk, &options].concat();
        encoding::bytes::encode(1, &[proof_junk, &item].concat(), &mut message);
        let refusal = call(client, scheme, &message).await.unwrap_err();
        assert!(refusal.ends_with(&format!("give `{field}` or `{field}_json`, not both")), "{refusal}");
    }
}

#[tokio::test]
async fn a_named_key_keeps_its_pins_and_takes_no_waiver_from_a_request() {
    let example = schemes::named("sp1").unwrap().example(false).unwrap();
    let key = example.options().bytes(schemes::snark_key::KEY);
    let directory = tempfile::tempdir().unwrap();
    for (name, pins) in [("free", json!({})), ("pinned", json!({"commitment_hash": "SHA256", "allow": ["known_tau"]}))]
    {
        std::fs::write(directory.path().join(format!("{name}.bin")), key).unwrap();
        std::fs::write(directory.path().join(format!("{name}.options.json")), pins.to_string()).unwrap();
    }
    let (_server, client) = start(&["--keys", directory.path().to_str().unwrap()]).await;
    for (scheme, mut request, blamed) in [
        ("groth16", json!({"key_name": "free", "commitment_hash": "keccak256"}), None),
        ("groth16", json!({"key_name": "free", "allow": ["known_tau"]}), Some("allow")),
        ("groth16", json!({"key_name": "pinned", "allow": ["known_tau"], "commitment_hash": "sha256"}), None),
        ("groth16", json!({"key_name": "pinned", "commitment_hash": "keccak256"}), Some("commitment_hash")),
        ("sp1", json!({"key_name": "free", "vk_root": "02".repeat(32)}), None),
        ("sp1", json!({"key_name": "free", "vk_root": ""}), Some("vk_root")),
        // This scheme could not enforce the pin.
        ("sp1", json!({"key_name": "pinned"}), Some("key_name")),
    ] {
        request["items"] = json!([]);
        let reply = client.post(&format!("/v1/verify/{scheme}"), &request).await;
        match blamed {
            None => assert_eq!(reply.ok()["valid"], true),
            Some(field) => assert_eq!(reply.problem(400)["field"], field, "{request}"),
        }
    }
}
