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
    ("snarkjs/ptau/bn254_08.ptau", 3068 + 768 + 770, 0, 6, false),
    ("snarkjs/groth16-bn254-poseidon/circuit.zkey", 6 + 2 + 3 * 215 + 213 + 256, 1 + 73 + 73, 0, true),
    ("snarkjs/groth16-bn254-poseidon/proof.json", 3, 0, 0, false),
    ("snarkjs/groth16-bn254-poseidon/verification_key.json", 6, 0, 0, true),
    ("snarkjs/groth16-bls12_381-multiplier2/circuit.zkey", 6 + 2 + 3 * 4 + 2 + 4 + 4, 1 + 3 + 3, 0, false),
    ("snarkjs/groth16-bls12_381-multiplier2/proof.json", 3, 0, 0, false),
    ("snarkjs/groth16-bls12_381-multiplier2/verification_key.json", 6, 0, 0, false),
    ("snarkjs/plonk-bn254-multiplier2/circuit.zkey", 9 + 14, 2, 0, false),
    ("snarkjs/plonk-bn254-multiplier2/proof.json", 9, 0, 0, false),
    ("snarkjs/plonk-bn254-multiplier2/verification_key.json", 9, 2, 0, false),
    ("snarkjs/groth16-bn254-garaga/proof.json", 3, 0, 0, false),
    ("snarkjs/groth16-bn254-garaga/verification_key.json", 6, 0, 0, true),
    ("snarkjs/groth16-bls12_381-garaga/proof.json", 3, 0, 0, false),
    ("snarkjs/groth16-bls12_381-garaga/verification_key.json", 6, 0, 0, false),
];

#[test]
#[ignore = "needs the public files in POINTGATE_PUBLIC_DATA"]
fn every_public_file_is_valid() {
    for (name, count, identities, holding, same_gamma_and_delta) in FILES {
        let report = report(read(name), 0);
        assert_eq!(json!([report["count"], report["identity_count"]]), json!([count, identities]), "{name}");
        assert_eq!(relations(&report, true).len(), holding, "{name}");
        assert_eq!(report["warnings"].to_string().contains("γ = δ"), same_gamma_and_delta, "{name}");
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

    for (id, width, broken) in
        [(2, 64, "g1_powers"), (3, 128, "g2_powers"), (4, 64, "alpha_powers"), (5, 64, "beta_powers")]
    {
        let mut file = read("snarkjs/ptau/bn254_08.ptau");
        let start = section_start(&file, id) + 200 * width;
        file[start..start + 2 * width].rotate_left(width);
        assert_eq!(relations(&report(file, 1), false), [broken]);
    }
}
