//! Other projects' proofs over both transports, alone and in a batch among damaged copies.

use super::*;
use std::{env, fs, path::PathBuf};

const BATCH: usize = 100;
const FALSE: &str = "equation_false";

fn path(file: &str) -> PathBuf {
    PathBuf::from(env::var_os("POINTGATE_PUBLIC_DATA").expect("POINTGATE_PUBLIC_DATA is not set")).join(file)
}

fn read(path: PathBuf) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// The cases of both collections.
fn cases(file: &str, count: usize) -> Vec<Value> {
    let in_folder = |folder| Vec::from_iter(list(&read(path(folder).join(file))).cloned());
    let cases = ["proofs", "more/proofs"].map(in_folder).concat();
    assert_eq!(cases.len(), count, "{file}");
    cases
}

fn snarkjs_folders() -> Vec<PathBuf> {
    let folders = ["snarkjs", "more/snarkjs"].into_iter().flat_map(|parent| path(parent).read_dir().unwrap());
    let folders =
        Vec::from_iter(folders.map(|entry| entry.unwrap().path()).filter(|it| it.join("proof.json").exists()));
    assert_eq!(folders.len(), 8);
    folders
}

/// The same item with another statement, unless its statement is empty or lies within its proof.
fn with_other_statement(item: &Value) -> Option<Value> {
    let place = ["/inputs/0", "/public_values", "/journal"].into_iter().find(|place| item.pointer(place).is_some())?;
    let mut other = item.clone();
    *other.pointer_mut(place)? = "0x123456".into();
    Some(other)
}

async fn assert_verdict(client: Client, scheme: &str, mut request: Value, item: Value, holds: &Value) {
    // Several published keys have had no contribution, have the τ of a test, or are withdrawn.
    request["allow"] = json!(["gamma_equals_delta", "known_tau", "withdrawn_release"]);
    let stated = (item.clone(), (holds == false).then_some(FALSE));
    let mut damaged = vec![(json!({}), Some("bad_encoding"))];
    damaged.extend(with_other_statement(&item).map(|other| (other, Some(FALSE))));
    let mixed = (0..BATCH).map(|index| if index % 31 == 7 { &damaged[index % damaged.len()] } else { &stated });
    for batch in [vec![&stated], mixed.collect()] {
        request["items"] = batch.iter().map(|(item, _)| item.clone()).collect();
        let expected =
            batch.iter().enumerate().filter_map(|(index, (_, reason))| Some(format!("{index} {}", (*reason)?)));
        let lines = ask(client, scheme, &request).await.unwrap();
        let found = lines
            .iter()
            .filter(|line| line.contains(' '))
            .map(|line| Vec::from_iter(line.split(' ').take(2)).join(" "));
        assert_eq!(Vec::from_iter(found), Vec::from_iter(expected));
    }
}

#[tokio::test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
async fn snarkjs_proofs() {
    let (_server, client) = start(&[]).await;
    for folder in snarkjs_folders() {
        let key = read(folder.join("verification_key.json"));
        let item = json!({"proof": read(folder.join("proof.json")), "inputs": read(folder.join("public.json"))});
        assert_verdict(client, &text(&key["protocol"]), json!({"key": key}), item, &true.into()).await;
    }
    for case in [cases("plonk/cases.json", 5), cases("fflonk/cases.json", 9)].concat() {
        for entry in list(&case["proofs"]) {
            let item = json!({"proof": entry["proof"], "inputs": entry["public"]});
            assert_verdict(client, "plonk", json!({"key": case["vk"]}), item, &entry["output"]).await;
        }
    }
    for case in cases("groth16/calldata.json", 2) {
        let folder = snarkjs_folders().into_iter().find(|folder| folder.ends_with(text(&case["name"]))).unwrap();
        let key = read(folder.join("verification_key.json"));
        let call = bytes(&case["abi"]);
        let inputs = Vec::from_iter(call[260..].chunks(32).map(encode_prefixed));
        let forms = [
            ("evm", json!({"proof": encode_prefixed(&call[4..260]), "inputs": inputs})),
            ("call", json!({"proof": case["abi"]})),
            ("calldata", json!({"proof": encode_prefixed(text(&case["text"]))})),
        ];
        for (encoding, item) in forms {
            assert_verdict(client, "groth16", json!({"key": key, "encoding": encoding}), item, &case["output"]).await;
        }
    }
}

#[tokio::test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
async fn gnark_and_arkworks_proofs() {
    let (_server, client) = start(&[]).await;
    for case in cases("groth16/gnark.json", 17) {
        let inputs = Vec::from_iter(bytes(&case["public_witness"])[12..].chunks(32).map(encode_prefixed));
        let request = json!({"key": case["vk"], "key_format": "gnark", "curve": case["curve"], "encoding": "gnark"});
        assert_verdict(client, "groth16", request, json!({"proof": case["proof"], "inputs": inputs}), &case["output"])
            .await;
    }
    for case in cases("groth16/arkworks.json", 2) {
        let big_endian = |input| encode_prefixed(Vec::from_iter(bytes(input).iter().rev().copied()));
        let item = json!({"proof": case["proof"], "inputs": Vec::from_iter(list(&case["inputs"]).map(big_endian))});
        assert_verdict(client, "groth16", json!({"key": case["vk"]}), item, &case["output"]).await;
    }
    let point = |value: &Value| bytes(value).to_vec();
    let counted = |entries: &Value, write: &dyn Fn(&Value) -> Vec<u8>| -> Vec<u8> {
        (list(entries).count() as u32).to_be_bytes().into_iter().chain(list(entries).flat_map(write)).collect()
    };
    for case in cases("groth16/gnark-commitment-points.json", 3) {
        let [vk, points] = [&case["vk"], &case["proof"]];
        // The cases leave out β and δ in G1, which no equation uses, so α stands in.
        let mut key = ["alpha", "alpha", "beta", "gamma", "alpha", "delta"].map(|name| point(&vk[name])).concat();
        key.extend(counted(&vk["K"], &point));
        key.extend(counted(&vk["committed"], &|indices| {
            counted(indices, &|j| j.as_u64().unwrap().to_be_bytes().into())
        }));
        key.extend(counted(&vk["commitment_keys"], &|pair| [point(&pair["g"]), point(&pair["g_sigma_neg"])].concat()));
        let head = ["a", "b", "c"].map(|name| point(&points[name])).concat();
        let proof = [head, counted(&points["commitments"], &point), point(&points["pok"])].concat();
        let inputs = Vec::from_iter(list(&case["inputs"]).map(|input| encode_prefixed(bytes(input))));
        let item = json!({"proof": encode_prefixed(proof), "inputs": inputs});
        assert_verdict(client, "groth16", json!({"key": encode_prefixed(key)}), item, &case["output"]).await;
    }
}

#[tokio::test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
async fn sp1_and_risc0_proofs() {
    let (_server, client) = start(&[]).await;
    for case in cases("groth16/sp1.json", 5) {
        let vk_root = match text(&case["key_from_tag"]).as_str() {
            "v6.0.0" => Some("008cd56e10c2fe24795cff1e1d1f40d3a324528d315674da45d26afb376e8670"),
            "v6.1.0" => Some("002f850ee998974d6cc00e50cd0814b098c05bfade466d28573240d057f25352"),
            _ => None,
        };
        let item = json!({"proof": case["proof"], "program_key": case["program_vkey"], "public_values": case["public_values"]});
        assert_verdict(client, "sp1", json!({"key": case["vk"], "vk_root": vk_root}), item, &case["output"]).await;
    }
    let key = read(path("proofs/groth16/risc0_verification_key.json"));
    for case in cases("groth16/risc0.json", 6) {
        let request =
            json!({"key": key, "control_root": case["control_root"], "bn254_control_id": case["bn254_control_id"]});
        let item = json!({"seal": case["seal"], "image_id": case["image_id"], "journal": case["journal"]});
        assert_verdict(client, "risc0", request, item, &case["output"]).await;
    }
}
