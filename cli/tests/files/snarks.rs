//! `pointgate verify` on SNARK proofs.

use crate::{remote::Service, support::*};
use const_hex::encode_prefixed;
use pointgate_core::typed::{Bls12_381, Bn254};
use pointgate_proofs::snark::{CommitmentHash, Protocol, example::Setup};
use serde_json::{Value, json};
use std::{env, fs, path::Path};
use tempfile::TempDir;

/// Verifies each file here and through a service.
struct Bench {
    directory: TempDir,
    service: Service,
}

impl Bench {
    fn new() -> Self {
        Self { directory: tempfile::tempdir().unwrap(), service: Service::start(&[]) }
    }

    /// The flag `name`, with a file that holds `bytes`.
    fn flag(&self, name: &str, bytes: impl AsRef<[u8]>) -> String {
        let path = self.directory.path().join(name);
        fs::write(&path, bytes).unwrap();
        format!("--{name}={}", path.display())
    }

    #[track_caller]
    fn findings(&self, file: impl AsRef<[u8]>, flags: &[&str]) -> Vec<String> {
        let here = verify(&file, &[flags, &["--json"]].concat());
        let there = verify(&file, &[flags, &["--json", &format!("--server=http://{}", self.service.address)]].concat());
        assert_eq!(here.json(), there.json());
        let found = findings(&here.json());
        assert_eq!([here.code, there.code], [i32::from(!found.is_empty()); 2]);
        found
    }
}

const VALID: [&str; 0] = [];

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn snarkjs_proofs_are_verified_alone_or_listed_with_their_inputs() {
    let bench = Bench::new();
    for protocol in Protocol::ALL {
        let setup = Setup::<Bn254>::new(*protocol, 2, 1);
        let key = bench.flag("key", utf16(&format!("{:#}", setup.snarkjs_key())));
        let [example, other] = [0, 1].map(|number| setup.proof(number));
        let inputs = bench.flag("inputs", utf16(&json!(example.inputs).to_string()));
        assert_eq!(bench.findings(utf16(&example.json), &[&key, &inputs]), VALID);

        let proof: Value = example.json.parse().unwrap();
        let list = json!([
            {"proof": proof, "publicSignals": example.inputs},
            {"proof": proof, "publicSignals": other.inputs},
            {"proof": proof, "inputs": [1]},
        ]);
        assert_eq!(bench.findings(list.to_string(), &[&key]), ["$[1].proof: equation_false", "$[2].proof: bad_count"]);
    }
}

#[test]
fn a_forgery_under_a_forgeable_key_fails_when_warnings_are_denied() {
    const P_MINUS_TWO: &str = "21888242871839275222246405745257275088696311157297823662689037894645226208581";
    let bench = Bench::new();
    let mut key = Setup::<Bn254>::new(Protocol::Groth16, 0, 1).snarkjs_key();
    key["vk_delta_2"] = key["vk_gamma_2"].clone();
    key["IC"] = json!([["1", "2", "1"]]);
    let forgery = json!({
        "protocol": "groth16", "curve": "bn128",
        "pi_a": key["vk_alpha_1"], "pi_b": key["vk_beta_2"], "pi_c": ["1", P_MINUS_TWO, "1"],
    });
    let key = bench.flag("key", key.to_string());
    let inputs = bench.flag("inputs", "[]");
    assert_eq!(bench.findings(forgery.to_string(), &[&key, &inputs]), VALID);
    let denied = verify(forgery.to_string(), &[&key, &inputs, "--deny-warnings", "--json"]);
    assert_eq!((denied.code, &denied.json()["valid"]), (1, &json!(false)));
}

#[test]
fn the_callers_key_and_inputs_count_and_never_the_provers() {
    let bench = Bench::new();
    let [ours, theirs] = [1, 2].map(|seed| Setup::<Bn254>::new(Protocol::Groth16, 1, seed));
    let example = theirs.proof(0);
    let proof: Value = example.json.parse().unwrap();
    let file = json!({"proof": proof, "publicSignals": example.inputs, "vk": theirs.snarkjs_key()}).to_string();
    verify(&file, &[]).assert_could_not_check("give --key");
    assert_eq!(bench.findings(&file, &[&bench.flag("key", ours.gnark_key())]), ["$.proof: equation_false"]);

    let key = bench.flag("key", theirs.gnark_key());
    assert_eq!(bench.findings(&file, &[&key, &bench.flag("inputs", "[7]")]), ["$.proof: equation_false"]);
    verify(&example.json, &[&key]).assert_could_not_check("give --inputs");
    verify(&file, &[&key, &bench.flag("inputs", "[1e30]")]).assert_could_not_check("in quotes");
    verify(&file, &[&key, &bench.flag("inputs", "[\"1\"")]).assert_could_not_check("JSON is truncated");
    verify(&file, &[&bench.flag("key", &example.json)]).assert_could_not_check("this is a proof");
}

#[test]
fn binary_proofs_and_inputs_are_read_as_bytes_or_hex() {
    let bench = Bench::new();
    let setup = Setup::<Bn254>::new(Protocol::Groth16, 2, 1);
    let example = setup.proof_for(0, &[5.into(), 6.into()]);
    let words = const_hex::decode(format!("{:064x}{:064x}", 5, 6)).unwrap();
    let witness = [&[0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 2], &words[..]].concat();

    let key = bench.flag("key", setup.arkworks_key());
    assert_eq!(bench.findings(&example.arkworks, &[&key, &bench.flag("inputs", &example.arkworks_inputs)]), VALID);
    let key = bench.flag("key", encode_prefixed(setup.gnark_key()));
    for inputs in [&witness[..], const_hex::encode(&witness).as_bytes(), b"5\r\n\r\n0x6\r\n", b"5, 6", b"[5, \"6\"]"] {
        assert_eq!(bench.findings(&example.gnark, &[&key, &bench.flag("inputs", inputs)]), VALID);
    }

    let key = bench.flag("key", setup.snarkjs_key().to_string());
    let inputs = bench.flag("inputs", "5 6");
    assert_eq!(bench.findings(utf16(&const_hex::encode_upper(&example.evm)), &[&key, &inputs]), VALID);
    verify(&example.gnark, &[&key, &inputs]).assert_could_not_check("--encoding");
    assert_eq!(bench.findings(&example.gnark, &[&key, &inputs, "--encoding=gnark"]), VALID);

    // The selector of verifyProof(uint256[2],uint256[2][2],uint256[2],uint256[2]).
    let call = [&[0xf5, 0xc9, 0xd6, 0x9e], &example.evm[..], &words].concat();
    let w = Vec::from_iter(call[4..].chunks(32).map(encode_prefixed));
    let calldata = json!([w[..2], [w[2..4], w[4..6]], w[6..8], w[8..]]).to_string();
    for file in [&encode_prefixed(&call), &calldata, &calldata[1..calldata.len() - 1]] {
        assert_eq!(bench.findings(file, &[&key]), VALID);
        assert_eq!(bench.findings(file, &[&key, &bench.flag("inputs", "6 5")]), ["the file: not_allowed"]);
    }

    let setup = Setup::<Bls12_381>::new(Protocol::Groth16, 0, 1).with_commitments(&[&[]], CommitmentHash::Sha256);
    let key = bench.flag("key", setup.gnark_key());
    assert_eq!(bench.findings(setup.proof(0).gnark, &[&key]), ["the file: equation_false"]);
    assert_eq!(bench.findings(setup.proof(0).gnark, &[&key, "--commitment-hash=sha256"]), VALID);
}

#[test]
fn a_zkvm_release_comes_from_the_flags() {
    let bench = Bench::new();
    let setup = Setup::<Bn254>::new(Protocol::Groth16, 5, 1);
    let key = bench.flag("key", setup.gnark_key());
    let [one, two, three] = [[1; 32], [2; 32], [3; 32]].map(encode_prefixed);

    let proof = encode_prefixed(setup.sp1_proof(&[1; 32], &[7], &[[0; 32], [2; 32], [0; 32]]));
    let file = json!({"proof": proof, "vkey": one, "publicValues": "0x07", "vk_root": two}).to_string();
    verify(&file, &[&key]).assert_could_not_check("needs vk_root");
    assert_eq!(bench.findings(&file, &[&key, "--vk-root", &two]), VALID);
    assert_eq!(bench.findings(&file, &[&key, "--vk-root", &three]), ["$: not_allowed"]);

    let seal = encode_prefixed(setup.risc0_seal(&[2; 32], &[3; 32], &[1; 32], &[7]));
    let file =
        Value::from_iter(["07", "08", "x"].map(|journal| json!({"seal": seal, "imageId": one, "journal": journal})));
    verify(file.to_string(), &[&key]).assert_could_not_check("--control-root");
    let flags = [&key, "--control-root", &two, "--bn254-control-id", &three];
    assert_eq!(bench.findings(file.to_string(), &flags), ["$[1]: equation_false", "$[2]: bad_hex"]);
}

#[test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
fn the_files_of_other_projects_verify_as_they_were_saved() {
    let bench = Bench::new();
    let data = env::var_os("POINTGATE_PUBLIC_DATA").expect("POINTGATE_PUBLIC_DATA is not set");
    let folders = ["snarkjs", "more/snarkjs"].into_iter().flat_map(|it| Path::new(&data).join(it).read_dir().unwrap());
    let folders =
        Vec::from_iter(folders.map(|entry| entry.unwrap().path()).filter(|it| it.join("proof.json").exists()));
    assert_eq!(folders.len(), 8);
    for folder in folders {
        let read = |name| fs::read(folder.join(name)).unwrap();
        let [key, inputs] =
            [bench.flag("key", read("verification_key.json")), bench.flag("inputs", read("public.json"))];
        assert_eq!(bench.findings(read("proof.json"), &[&key, &inputs]), VALID);
    }
}
