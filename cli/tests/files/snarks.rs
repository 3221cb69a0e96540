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
fn the_callers_key_and_inputs_count_and_never_the_provers() {
    let bench = Bench::new();
    let [ours, theirs] = [1, 2].map(|seed| Setup::<Bn254>::new(Protocol::Groth16, 1, seed));
    let example = theirs.proof(0);
    let proof: Value = example.json.parse().unwrap();
    let file = json!({"proof": proof, "publicSignals": example.inputs, "vk": theirs.snarkjs_key()}).to_string();
    verify(&file, &[]).assert_could_not_check("give --key");
    assert_eq!(bench.findings(&file, &[&bench.flag("key", ours.gnark_key())]), ["$.proof: equation_false"]);

    let key = bench.flag("key", theirs.gnark_key());
    assert_eq!(bench.findings(&file, &[&key, &bench.flag("inputs", "[7]")]), ["$.proof: not_allowed"]);
    assert_eq!(bench.findings(&example.json, &[&key, &bench.flag("inputs", "[7]")]), ["$: equation_false"]);
    let shown = |flags: &[&str]| verify(&file, &[flags, &[&key, "--json"]].concat()).json()["statements"].clone();
    assert_eq!(shown(&[]), json!([{"index": 0, "location": "$.proof", "inputs": example.inputs}]));
    assert_eq!(shown(&[&bench.flag("inputs", example.inputs.join(" "))]), Value::Null);
    assert!(verify(&file, &[&key]).stdout.contains("the rest of the file: $.vk\n"));
    for (inputs, cause) in [("", "it is empty"), ("# x\n7", "remove any comment"), (&format!("{:064}", 7), "after 0x")]
    {
        verify(&example.json, &[&key, &bench.flag("inputs", inputs)]).assert_could_not_check(cause);
    }
    verify(json!({"proof": proof, "inputs": ["Bw=="]}).to_string(), &[&key]).assert_unsupported("is no number");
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
    for other in [&example.gnark, &example.arkworks] {
        verify(other, &[&key, &inputs]).assert_unsupported("--encoding");
    }
    verify(&example.json, &[&key, &inputs, "--encoding=evm"]).assert_could_not_check("snarkjs, not evm");
    assert_eq!(bench.findings(&example.gnark, &[&key, &inputs, "--encoding=gnark"]), VALID);

    // The selector of verifyProof(uint256[2],uint256[2][2],uint256[2],uint256[2]).
    let call = [&[0xf5, 0xc9, 0xd6, 0x9e], &example.evm[..], &words].concat();
    let w = Vec::from_iter(call[4..].chunks(32).map(encode_prefixed));
    let calldata = json!([w[..2], [w[2..4], w[4..6]], w[6..8], w[8..]]).to_string();
    for file in [&encode_prefixed(&call), &calldata, &calldata[1..calldata.len() - 1]] {
        assert_eq!(bench.findings(file, &[&key]), VALID);
        assert!(verify(file, &[&key]).stdout.contains("the file: inputs [0x5,0x6]\n"));
        for others in ["6 5", "[]"] {
            assert_eq!(bench.findings(file, &[&key, &bench.flag("inputs", others)]), ["the file: not_allowed"]);
        }
    }
    verify(&calldata[..300], &[&key]).assert_could_not_check("truncated");

    let setup = Setup::<Bls12_381>::new(Protocol::Groth16, 0, 1).with_commitments(&[&[]], CommitmentHash::Sha256);
    let key = bench.flag("key", setup.gnark_key());
    assert_eq!(bench.findings(setup.proof(0).gnark, &[&key]), ["the file: equation_false"]);
    assert_eq!(bench.findings(setup.proof(0).gnark, &[&key, "--commitment-hash=sha256"]), VALID);
}

#[test]
fn a_zkvms_program_and_release_come_from_the_flags() {
    let bench = Bench::new();
    let setup = Setup::<Bn254>::new(Protocol::Groth16, 5, 1);
    let key = bench.flag("key", setup.gnark_key());
    let [one, two, three] = [[1; 32], [2; 32], [3; 32]].map(encode_prefixed);

    let proof = encode_prefixed(setup.sp1_proof(&[1; 32], &[7], &[[0; 32], [2; 32], [0; 32]]));
    let file = json!({"proof": proof, "vkey": one, "publicValues": "0x07", "vk_root": two}).to_string();
    verify(&file, &[&key, "--program-key", &one]).assert_could_not_check("vk_root");
    verify(&file, &[&key, "--vk-root", &two]).assert_could_not_check(&format!("--program-key; the file states {one}"));
    verify(&file, &[&key, "--vk-root", &two, "--image-id", &one]).assert_could_not_check("--image-id does not apply");
    let findings = |root, program| bench.findings(&file, &[&key, "--vk-root", root, "--program-key", program]);
    assert_eq!(findings(&two, &one), VALID);
    assert_eq!([findings(&three, &one), findings(&two, &three)], [["$: not_allowed"]; 2]);

    let seal = encode_prefixed(setup.risc0_seal(&[2; 32], &[3; 32], &[1; 32], &[7]));
    let file =
        Value::from_iter(["07", "08", "x"].map(|journal| json!({"seal": seal, "imageId": one, "journal": journal})));
    verify(file.to_string(), &[&key, "--image-id", &one]).assert_could_not_check("control_root");
    let flags = [&key, "--image-id", &one, "--control-root", &two, "--bn254-control-id", &three];
    let shown = &verify(file.to_string(), &[&flags[..], &["--json"]].concat()).json()["statements"];
    assert_eq!(*shown, json!([{"index": 0, "location": "$[0]", "journal": "0x07"}]));
    assert_eq!(bench.findings(file.to_string(), &flags), ["$[1]: equation_false", "$[2]: bad_hex"]);
}

#[test]
fn a_service_applies_the_key_that_it_has_by_name() {
    let keys = tempfile::tempdir().unwrap();
    let setups =
        [Protocol::Groth16, Protocol::Plonk].map(|protocol| (protocol.name(), Setup::<Bn254>::new(protocol, 1, 1)));
    for (name, setup) in &setups {
        fs::write(keys.path().join(format!("{name}.json")), setup.snarkjs_key().to_string()).unwrap();
    }
    let service = Service::start(&["--keys", keys.path().to_str().unwrap()]);
    let server = format!("--server=http://{}", service.address);
    for (name, setup) in &setups {
        let [example, other] = [0, 1].map(|number| setup.proof(number));
        let proof: Value = example.json.parse().unwrap();
        let file = json!([{"proof": proof, "inputs": example.inputs}, {"proof": proof, "inputs": other.inputs}]);
        let run = verify(file.to_string(), &[&server, "--key-name", name, "--json"]);
        assert_eq!((run.code, findings(&run.json())), (1, vec!["$[1].proof: equation_false".into()]));
        verify(&example.json, &[&server, "--key-name", name]).assert_unsupported("give --inputs");
        verify(&example.json, &[&server, "--key-name=other"]).assert_could_not_check("other");
    }
    let deposits = include_str!("deposit_data.json");
    verify(deposits, &[&server, "--key-name=groth16"]).assert_could_not_check("--key-name does not apply");
}

/// Small files that each stand for a way to misjudge one. `proofs/cases.json` has their arguments and answers.
#[test]
fn every_case_gives_its_exit_code() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files/proofs");
    let cases: Vec<Value> = serde_json::from_slice(&fs::read(format!("{folder}/cases.json")).unwrap()).unwrap();
    for case in cases {
        let arguments = case["args"].as_str().unwrap().split(' ');
        let output = pointgate().current_dir(folder).arg("verify").args(arguments).output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code().unwrap(), case["exit"], "{case}: {said}");
        assert!(said.contains(case["says"].as_str().unwrap()), "{case}: {said}");
    }
}

#[test]
fn a_saved_proof_must_agree_with_itself() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files/proofs");
    let cases: Vec<Value> = serde_json::from_slice(&fs::read(folder.join("cases.json")).unwrap()).unwrap();
    let with_change = |name: &str, old: &[u8], new: &[u8]| {
        let mut file = fs::read(folder.join(name)).unwrap();
        let start = file.windows(old.len()).position(|window| window == old).unwrap();
        file[start..][..new.len()].copy_from_slice(new);
        let arguments = cases.iter().find_map(|case| case["args"].as_str()?.strip_prefix(name)).unwrap();
        let arguments = Vec::from_iter(arguments.split_whitespace());
        let key = folder.join(arguments[1]);
        let run = verify(file, &[&["--json", "--key", key.to_str().unwrap()], &arguments[2..]].concat());
        assert_eq!(run.code, 1, "{}", run.stderr);
        findings(&run.json())
    };
    assert_eq!(with_change("risc0-receipt.json", b"Halted", b"Paused"), ["$: hash_mismatch"]);
    // The first digits of the output's digest.
    assert_eq!(with_change("sp1-saved.bin", b"384038958425", b"384038958426"), ["the file: hash_mismatch"]);
}

#[test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
fn what_the_zkvms_saved_verifies_under_their_built_in_releases() {
    let data = env::var_os("POINTGATE_PUBLIC_DATA").expect("POINTGATE_PUBLIC_DATA is not set");
    let cases: Vec<Value> =
        serde_json::from_slice(&fs::read(Path::new(&data).join("snarks/zkvm_proofs.json")).unwrap()).unwrap();
    let cases = Vec::from_iter(cases.iter().filter(|case| !case["saved"].is_null() || !case["receipt"].is_null()));
    assert_eq!(cases.len(), 11);
    for case in cases {
        let (file, flag, program) = match case["saved"].as_str() {
            Some(saved) => (const_hex::decode(saved).unwrap(), "--program-key", &case["program_key"]),
            None => (case["receipt"].to_string().into_bytes(), "--image-id", &case["image_id"]),
        };
        let flags = ["--json", flag, program.as_str().unwrap(), "--allow=withdrawn_release"];
        let waived = verify(&file, &flags);
        assert_eq!((waived.code, &waived.json()["results"]), (0, &json!([{"release": case["release"]}])));
        assert_eq!(verify(&file, &flags[..3]).code, i32::from(!waived.json()["warnings"].is_null()));
    }
}

/// The report on the first file shows that it is done, and the second, a pipe that stays open, keeps the process alive.
#[test]
#[cfg(target_os = "linux")]
fn memory_is_at_most_eight_times_the_files_and_64_mib() {
    use std::{io::Read, process::Stdio};
    let folder = tempfile::tempdir().unwrap();
    let setup = Setup::<Bn254>::new(Protocol::Groth16, 1, 1);
    let bundle = |count| json!({"blobs": vec![0; count], "commitments": vec![0; count], "proofs": vec![0; count]});
    let deep = (0..120).fold(bundle(60_000), |inner, _| json!({"data": inner}));
    let with_inputs = ["--key=key", "--inputs=inputs"];
    fs::write(folder.path().join("key"), setup.gnark_key()).unwrap();
    fs::write(folder.path().join("inputs"), "1 ".repeat(30_000)).unwrap();
    for (file, flags) in [
        (json!(vec![json!({"proof": ""}); 60_000]), &with_inputs[..]),
        (json!(vec![json!({"proof": "", "inputs": vec![1; 300]}); 1000]), &with_inputs[..1]),
        (bundle(60_000), &[]),
        (json!([vec![json!("0x03f9")], vec![json!(0); 340_000]].concat()), &[]),
        (deep, &[]),
    ] {
        let file = file.to_string();
        fs::write(folder.path().join("file"), &file).unwrap();
        let mut command = pointgate();
        command.current_dir(&folder).args(["verify", "file", "-", "--json"]).args(flags);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let report = std::io::BufReader::new(child.stdout.take().unwrap()).bytes();
        assert!(report.map(Result::unwrap).any(|byte| byte == b'\n'));
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        child.wait().unwrap();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB")?.trim().parse().ok());
        assert!(
            peak.is_some_and(|kib: usize| kib << 10 <= 8 * file.len() + (64 << 20)),
            "{peak:?} KiB: {}",
            &file[..40]
        );
    }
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
        // Some of these test keys had no phase-2 contribution.
        assert_eq!(bench.findings(read("proof.json"), &[&key, &inputs, "--allow=gamma_equals_delta"]), VALID);
    }
}
