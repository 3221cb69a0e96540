//! `pointgate verify --chain-id`. `signed_transactions.json` has one of each type for chain 10, as `eth_signTransaction`
//! answers. eth-account signed them, with keys that are not secret.

use crate::{remote::Service, support::*, verify::outcome};
use const_hex::encode_prefixed as hex;
use pointgate_proofs::kzg::example::{Sidecar, transaction};
use serde_json::{Value, json};

const FLAGS: [&str; 2] = ["--chain-id=10", "--allow=missing_blobs"];

fn answers() -> [Value; 5] {
    serde_json::from_str(include_str!("signed_transactions.json")).unwrap()
}

fn raw(answer: &Value) -> &str {
    answer["raw"].as_str().unwrap()
}

#[test]
fn senders_and_hashes_are_reported_however_the_file_was_saved() {
    let answers = answers();
    let service = Service::start(&["--max-request-bytes=1200"]);
    let server = format!("--server=http://{}", service.address);
    let lines = answers.each_ref().map(raw).join("\n");
    for file in [
        lines.clone(),
        lines.replace("0x", ""),
        lines.replace('\n', "\r"),
        format!("\u{feff}# pool\r\n\"{}\",\r\n", lines.replace('\n', "\",\r\n\r\n\"")),
        json!(answers.each_ref().map(raw)).to_string(),
        json!(answers.each_ref().map(|answer| json!({"result": answer}))).to_string(),
        json!(answers.each_ref().map(|answer| &answer["tx"])).to_string(),
    ] {
        let run = verify(&file, &[&FLAGS[..], &["--json"]].concat());
        assert_eq!((run.code, &run.json()["count"]), (0, &json!(5)), "{file}: {}", run.stdout);
        for (result, answer) in run.json()["results"].as_array().unwrap().iter().zip(&answers) {
            assert_eq!([&result["sender"], &result["hash"]], [&answer["tx"]["from"], &answer["tx"]["hash"]]);
        }
        assert_eq!(run.json()["results"][4]["authorities"], json!(["0x5050a4f4b3f9338c3472dcc01a87c76a144b3c9c"]));
        assert_eq!(verify(&file, &[&FLAGS[..], &["--json", &server]].concat()).json(), run.json());
        verify(&file, &[]).assert_could_not_check("--chain-id");
    }
    let sender = format!("sender {}", answers[0]["tx"]["from"].as_str().unwrap());
    assert!(verify(const_hex::decode(raw(&answers[0])).unwrap(), &FLAGS).stdout.contains(&sender));
    assert_eq!(outcome(&lines, &FLAGS[..1]).1, ["line 4: not_allowed"]);
    assert_eq!(outcome(&lines, &["--chain-id=1", FLAGS[1]]).1.len(), 5);
    verify(format!("transaction\n{lines}"), &FLAGS).assert_could_not_check("start a header with #");
    verify(lines.replace('\n', ", "), &FLAGS).assert_could_not_check("one transaction a line");
    verify("# none today\n", &FLAGS).assert_could_not_check("no transaction");
}

#[test]
fn every_member_of_an_object_counts() {
    fn damaged(value: &Value) -> Vec<Value> {
        let with = |key: &str, inner: Value| {
            let mut copy = value.clone();
            copy[key] = inner;
            copy
        };
        match value {
            Value::String(text) => {
                let (start, last) = text.split_at(text.len() - 1);
                vec![json!(format!("{start}{}", if last == "1" { 0 } else { 1 }))]
            }
            Value::Array(entries) => damaged(&entries[0]).into_iter().map(|inner| json!([inner])).collect(),
            Value::Object(members) => {
                let changes =
                    members.iter().flat_map(|(key, member)| damaged(member).into_iter().map(move |it| (key, it)));
                changes.map(|(key, inner)| with(key, inner)).collect()
            }
            _ => vec![json!(hex([1; 20]))],
        }
    }
    for answer in answers() {
        for object in damaged(&answer["tx"]) {
            for file in [json!({"raw": answer["raw"], "tx": object}), object] {
                assert_ne!(verify(file.to_string(), &FLAGS).code, 0, "{file}");
            }
        }
    }
    let mut object = answers()[2]["tx"].take();
    object["blobVersionedHashes"] = json!([hex([1; 32])]);
    verify(object.to_string(), &FLAGS).assert_could_not_check("has no place in this transaction");
}

#[test]
fn a_signed_object_is_verified_with_its_blobs() {
    let sidecar = Sidecar::with_blob_proof(1);
    let mut object = answers()[3]["tx"].take();
    (object["blobs"], object["commitments"]) = (json!([hex(&sidecar.blob)]), json!([hex(&sidecar.commitment)]));
    object["proofs"] = json!([hex(&sidecar.proofs[0])]);
    let flags = [FLAGS[0], "--wrapper-version=0"];
    assert_eq!(outcome(object.to_string(), &flags).1, ["$: hash_mismatch"]);

    // Under another hash the same signature recovers some other sender.
    object["blobVersionedHashes"] = json!([crate::nodes::hash_of(&sidecar)]);
    object.as_object_mut().unwrap().retain(|key, _| key != "from" && key != "hash");
    assert_eq!(outcome(object.to_string(), &flags), (1, Vec::new()));
    object["proofs"] = json!([hex(&sidecar.clone().forged().proofs[0])]);
    assert_eq!(outcome(object.to_string(), &flags[1..]).1, ["$: equation_false"]);
    assert_eq!(outcome(transaction(&[sidecar]), &["--chain-id=1", flags[1]]), (1, Vec::new()));
}
