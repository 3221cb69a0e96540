//! Real files from other projects, in the folder that `POINTGATE_PUBLIC_DATA` names.

use crate::support::*;
use serde_json::{Value, json};
use std::{env, fs, path::Path};

fn read(name: &str) -> Vec<u8> {
    let folder = env::var("POINTGATE_PUBLIC_DATA").expect("POINTGATE_PUBLIC_DATA names the folder of public files");
    fs::read(Path::new(&folder).join(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

fn report(file: impl AsRef<[u8]>, code: i32) -> Value {
    let run = check(file, &["--json"]);
    assert_eq!(run.code, code, "{}{}", run.stdout, run.stderr);
    run.json()
}

fn relations(report: &Value, holds: bool) -> Vec<&str> {
    let matching = report["relations"].as_array().unwrap().iter().filter(|relation| relation["holds"] == holds);
    matching.map(|relation| relation["name"].as_str().unwrap()).collect()
}

/// Name, points, identities, relations that hold, and whether γ = δ.
const FILES: [(&str, u64, u64, usize, bool); 21] = [
    ("kzg-setup/trusted_setup.txt", 8257, 0, 4, false),
    ("kzg-setup/trusted_setup_two_blocks.txt", 4161, 0, 3, false),
    ("kzg-setup/trusted_setup_4096.json", 8257, 0, 4, false),
    ("engine-api/blobs_bundle_v1.json", 2, 0, 0, false),
    ("engine-api/blobs_bundle_v2.json", 129, 0, 0, false),
    ("validators/sepolia_genesis_pubkeys.txt", 1570, 0, 0, false),
    ("validators/deposit_data.json", 6, 0, 0, false),
    ("snarkjs/ptau/bn254_08.ptau", 3068 + 768 + 770, 0, 11, false),
    ("snarkjs/groth16-bn254-poseidon/circuit.zkey", 6 + 2 + 3 * 215 + 213 + 256, 1 + 73 + 73, 2, true),
    ("snarkjs/groth16-bn254-poseidon/proof.json", 3, 0, 0, false),
    ("snarkjs/groth16-bn254-poseidon/verification_key.json", 6, 0, 0, true),
    ("snarkjs/groth16-bls12_381-multiplier2/circuit.zkey", 6 + 2 + 3 * 4 + 2 + 4 + 4, 1 + 3 + 3, 3, false),
    ("snarkjs/groth16-bls12_381-multiplier2/proof.json", 3, 0, 0, false),
    ("snarkjs/groth16-bls12_381-multiplier2/verification_key.json", 6, 0, 0, false),
    ("snarkjs/plonk-bn254-multiplier2/circuit.zkey", 9 + 14, 2, 2, false),
    ("snarkjs/plonk-bn254-multiplier2/proof.json", 9, 0, 0, false),
    ("snarkjs/plonk-bn254-multiplier2/verification_key.json", 9, 2, 0, false),
    ("snarkjs/groth16-bn254-garaga/proof.json", 3, 0, 0, false),
    ("snarkjs/groth16-bn254-garaga/verification_key.json", 6, 0, 0, true),
    ("snarkjs/groth16-bls12_381-garaga/proof.json", 3, 0, 0, false),
    ("snarkjs/groth16-bls12_381-garaga/verification_key.json", 6, 0, 0, false),
];

#[test]
#[ignore = "needs the public files in POINTGATE_PUBLIC_DATA"]
fn every_public_file_is_valid_unless_its_key_is_forgeable() {
    for (name, count, identities, holding, same_gamma_and_delta) in FILES {
        let report = report(read(name), same_gamma_and_delta.into());
        assert_eq!(json!([report["count"], report["identity_count"]]), json!([count, identities]), "{name}");
        assert_eq!(relations(&report, true).len(), holding, "{name}");
        assert_eq!(report["faults"].to_string().contains("gamma_equals_delta"), same_gamma_and_delta, "{name}");
        assert_eq!(report["warnings"], json!([]), "{name}");
    }
}

/// Where section `id` of a snarkjs file has its body.
fn section_start(file: &[u8], id: u32) -> usize {
    let mut at = 12;
    while file[at..at + 4] != id.to_le_bytes() {
        at += 12 + u64::from_le_bytes(file[at + 4..at + 12].try_into().unwrap()) as usize;
    }
    at + 12
}

fn lines(name: &str) -> Vec<String> {
    String::from_utf8(read(name)).unwrap().lines().map(String::from).collect()
}

#[test]
#[ignore = "needs the public files in POINTGATE_PUBLIC_DATA"]
fn one_corrupted_point_is_located_in_every_public_file() {
    for (name, ..) in FILES {
        let mut file = read(name);
        let expected = match name.rsplit('/').next().unwrap() {
            "trusted_setup.txt" | "trusted_setup_two_blocks.txt" | "sepolia_genesis_pubkeys.txt" => {
                let mut lines = lines(name);
                lines[999] = order_three();
                file = lines.join("\n").into();
                format!("line 1000{}: not_in_subgroup", if name.contains("setup") { ", g1_lagrange[997]" } else { "" })
            }
            "bn254_08.ptau" | "circuit.zkey" => {
                let (id, label) = match name {
                    _ if name.ends_with("ptau") => (4, "alphaTauG1"),
                    _ if name.contains("plonk") => (14, "powers of tau"),
                    _ => (9, "H"),
                };
                let byte = section_start(&file, id) + 3 * if name.contains("bn254") { 64 } else { 96 };
                file[byte] ^= 1;
                format!("section {id} ({label}), index 3, byte {byte}: not_on_curve")
            }
            _ => {
                let mut json: Value = serde_json::from_slice(&file).unwrap();
                let places = [
                    ("/g1_monomial/77", "$.g1_monomial[77]"),
                    ("/proofs/0", "$.proofs[0]"),
                    ("/2/pubkey", "$[2].pubkey"),
                    ("/pi_c/1", "$.pi_c"),
                    ("/IC/1/1", "$.IC[1]"),
                    ("/T2/1", "$.T2"),
                    ("/S2/1", "$.S2"),
                ];
                let (pointer, path) = places.into_iter().find(|(pointer, _)| json.pointer(pointer).is_some()).unwrap();
                let (bad, reason) = if name.contains("snarkjs") {
                    ("5".into(), "not_on_curve")
                } else {
                    (order_three(), "not_in_subgroup")
                };
                *json.pointer_mut(pointer).unwrap() = bad.into();
                file = json.to_string().into();
                format!("{path}: {reason}")
            }
        };
        assert_eq!(findings(&report(file, 1)), [expected], "{name}");
    }
}

#[test]
#[ignore = "needs the public files in POINTGATE_PUBLIC_DATA"]
fn swapped_powers_break_the_public_setups() {
    for (name, line, broken) in [
        ("kzg-setup/trusted_setup.txt", 100, &["g1_lagrange"][..]),
        ("kzg-setup/trusted_setup.txt", 4150, &["g2_powers"]),
        ("kzg-setup/trusted_setup.txt", 8257, &["g1_powers"]),
        ("kzg-setup/trusted_setup_two_blocks.txt", 100, &["g1_lagrange"]),
    ] {
        let mut lines = lines(name);
        lines.swap(line, line + 1);
        assert_eq!(relations(&report(lines.join("\n"), 1), false), broken);
    }

    let mut json: Value = serde_json::from_slice(&read("kzg-setup/trusted_setup_4096.json")).unwrap();
    json["g1_monomial"].as_array_mut().unwrap().swap(10, 3000);
    assert_eq!(relations(&report(json.to_string(), 1), false), ["g1_powers"]);

    for (id, width, broken) in [
        (2, 64, "g1_powers"),
        (3, 128, "g2_powers"),
        (4, 64, "alpha_powers"),
        (5, 64, "beta_powers"),
        (12, 64, "g1_lagrange"),
        (13, 128, "g2_lagrange"),
        (14, 64, "alpha_lagrange"),
        (15, 64, "beta_lagrange"),
    ] {
        let mut file = read("snarkjs/ptau/bn254_08.ptau");
        let start = section_start(&file, id) + 200 * width;
        file[start..start + 2 * width].rotate_left(width);
        assert_eq!(relations(&report(file, 1), false), [broken]);
    }
}

#[test]
#[ignore = "needs the public files in POINTGATE_PUBLIC_DATA"]
fn real_ceremonies_hold_and_break_where_they_are_changed() {
    for name in
        ["kzg-setup/trusted_setup.txt", "kzg-setup/trusted_setup_two_blocks.txt", "kzg-setup/trusted_setup_4096.json"]
    {
        assert_eq!(report(read(name), 0)["mainnet_setup"], true, "{name}");
    }
    let faults = report(read("more/kzg-setup/trusted_setup_old.txt"), 1)["faults"].to_string();
    assert!(faults.contains("not_mainnet_setup") && faults.contains("known_tau"), "{faults}");
    let broken_at =
        |file: Vec<u8>| report(file, 1)["relations"].as_array().unwrap().last().unwrap()["location"].clone();

    // The first contribution's hash is the second one's challenge.
    let mut file = read("snarkjs/ptau/bn254_08.ptau");
    let hash = section_start(&file, 7) + 4 + 9 * 64 + 5 * 128 + 216;
    file[hash] ^= 1;
    assert_eq!(broken_at(file), "contribution 2");

    // The section ends with the seed of a beacon.
    let mut file = read("snarkjs/ptau/bn254_08.ptau");
    let seed_end = section_start(&file, 12) - 13;
    file[seed_end] ^= 1;
    assert_eq!(broken_at(file), "contribution 55");
}

/// The files of other tools that are read with no flags, with their numbers of points.
const OTHER_TOOLS: [(&str, u64); 24] = [
    ("arkworks/groth16_bn254.json", 10),
    ("arkworks/spend_vk.param", 9),
    ("beacon-api/blob_sidecars_goerli.json", 15),
    ("beacon-api/validators_sepolia.json", 1987),
    ("bellman/sprout-groth16.vk", 16),
    ("drand/beacon_round1.json", 1),
    ("gnark/cubic_2021.pk", 27),
    ("gnark/groth16_bls12381_commit.vk", 13),
    ("gnark/groth16_bn254.proof", 4),
    ("gnark/groth16_bn254.vk", 10),
    ("gnark/plonk_bls12381.proof", 9),
    ("gnark/proof_bn254.json", 4),
    ("gnark/vk_bn254.json", 11),
    ("halo2/kzg_k6_raw.srs", 130),
    ("key-lists/holesky_erigon.txt", 5000),
    ("key-lists/postgres_export.txt", 144),
    ("keystore/eip2335_test0.json", 1),
    ("kzg-ceremony/batch_contribution_10.json", 84),
    ("kzg-ceremony/current_state_10.json", 176),
    ("risc0/seal.json", 3),
    ("snarkjs/fflonk_circuit.zkey", 2324),
    ("snarkjs/groth16_calldata.txt", 3),
    ("sp1/groth16_vk.bin", 12),
    ("sp1/plonk_vk.bin", 12),
];

#[test]
#[ignore = "needs the public files in POINTGATE_PUBLIC_DATA"]
fn the_files_of_other_tools_are_valid_and_a_damaged_point_is_located() {
    use pointgate_files::{CheckOptions, Input, list_points};
    for (name, count) in OTHER_TOOLS {
        let mut file = read(&format!("other-tools/{name}"));
        // That transcript is an excerpt, and that key is from a test setup with a small τ.
        let code = match name {
            "kzg-ceremony/current_state_10.json" => 2,
            "snarkjs/fflonk_circuit.zkey" => 1,
            _ => 0,
        };
        let honest = report(&file, code);
        assert_eq!(honest["faults"][0]["code"] == "known_tau", code == 1, "{name}");
        assert_eq!(json!([honest["count"], honest["warnings"]]), json!([count, []]), "{name}");

        let mut first = None;
        let keep_first =
            |location, bytes: Result<&[u8], _>| _ = first.get_or_insert((location, bytes.unwrap().to_vec()));
        list_points(Input::stream(&file[..]), &CheckOptions::default(), keep_first).unwrap();
        let (location, point) = first.unwrap();
        let x = &point[..32];
        let decimal = num_bigint::BigUint::from_bytes_be(x).to_string();
        let find = |spelling: &[u8]| file.windows(spelling.len()).position(|window| window == spelling);
        match find(const_hex::encode(x).as_bytes()).or_else(|| find(decimal.as_bytes())) {
            Some(start) => file[start..start + 32].fill(b'7'),
            None => find(x).map(|start| file[start..start + point.len()].fill(0xff)).unwrap(),
        }
        let damaged = report(&file, 1);
        assert_eq!(
            json!([damaged["invalid_count"], damaged["invalid"][0]["location"]]),
            json!([1, location]),
            "{name}"
        );
    }
    assert_eq!(report(read("other-tools/mev-boost/submit_block_fulu.json.gz"), 0)["count"], 1164);
    for name in ["bellman/ppot_response_bn254_8", "eigenda/lagrangeG1SRS.txt"] {
        assert_eq!(check(read(&format!("other-tools/{name}")), &[]).code, 2, "{name}");
    }
    for name in ["barretenberg/bn254_g2.dat", "eigenda/g1.point", "eigenda/g2.point.powerOf2"] {
        let file = read(&format!("other-tools/{name}"));
        let refusal = check(&file, &[]).stderr;
        let advice: Vec<&str> = refusal.split_once(": pass ").unwrap().1.split_whitespace().collect();
        assert_eq!(check(&file, &advice).code, 0, "{name}");
    }
}

#[test]
#[ignore = "needs the public files in POINTGATE_PUBLIC_DATA"]
fn the_lagrange_points_of_another_setup_are_held_against_its_secret() {
    let mut lines = lines("kzg-setup/trusted_setup.txt");
    let read =
        |lines: &[String]| pointgate_files::read_kzg_setup(pointgate_files::Input::stream(lines.join("\n").as_bytes()));
    assert!(read(&lines).is_ok());
    lines.swap(100, 101);
    assert!(read(&lines).unwrap_err().to_string().contains("Lagrange points and its monomial points"));
}
