//! Other projects' proofs, each alone and in a large batch among damaged copies.

use super::*;
use crate::support::{hex, list, public_bytes, public_json, public_path};
use pointgate_proofs::Waiver;
use pointgate_proofs::snark::{CommitmentHash, KeyFormat, Risc0Receipt, Sp1Proof};

const BATCH: usize = 300;

/// The cases of both collections.
fn cases(file: &str, count: usize) -> Vec<Value> {
    let cases =
        ["proofs", "more/proofs"].map(|folder| list(&public_json(&format!("{folder}/{file}"))).to_vec()).concat();
    assert_eq!(cases.len(), count, "{file}");
    cases
}

fn strings(value: &Value) -> Vec<String> {
    list(value).iter().map(|text| text.as_str().unwrap().to_owned()).collect()
}

fn stated(case: &Value) -> Option<Reason> {
    (!case["output"].as_bool().unwrap()).then_some(Reason::EquationFalse)
}

/// Checks each item alone, and then in a batch that repeats the first ones often and the `bad` ones now and then.
#[track_caller]
fn assert_verdicts<T: Clone>(
    published: &[(T, Option<Reason>)],
    bad: &[(T, Option<Reason>)],
    verify: impl Fn(&[T]) -> Report,
) {
    let mixed = (0..BATCH)
        .map(|index| if index % 41 == 7 { &bad[index % bad.len()] } else { &published[index % published.len()] });
    for batch in published.iter().chain(bad).map(|case| vec![case]).chain([mixed.collect()]) {
        let (items, expected): (Vec<_>, Vec<_>) = batch.into_iter().cloned().unzip();
        let found: Vec<_> = verdicts(&verify(&items)).into_iter().map(|verdict| Some(verdict?.0)).collect();
        assert_eq!(found, expected);
    }
}

#[track_caller]
fn assert_proofs(key: &Key, encoding: ProofEncoding, proofs: &[(&[u8], Inputs<'_>, Option<Reason>)]) {
    let published: Vec<_> =
        proofs.iter().map(|(proof, inputs, reason)| (Proof::new(encoding, proof, inputs.clone()), *reason)).collect();
    let (proof, inputs, _) = &proofs[0];
    let with_inputs = |count| Proof::new(encoding, proof, Inputs::Text(vec!["12345"; count]));
    let mut bad = vec![
        (Proof::new(encoding, &proof[1..], inputs.clone()), Some(Reason::BadEncoding)),
        (with_inputs(key.input_count() + 1), Some(Reason::BadCount)),
    ];
    if key.input_count() > 0 {
        let holds_inputs = matches!(encoding, ProofEncoding::Calldata | ProofEncoding::Call);
        bad.push((
            with_inputs(key.input_count()),
            Some(if holds_inputs { Reason::NotAllowed } else { Reason::EquationFalse }),
        ));
    }
    // Several published keys have had no contribution, or have the τ of a test.
    let verifier = Verifier::new().allow([Waiver::GammaEqualsDelta, Waiver::KnownTau]);
    assert_verdicts(&published, &bad, |items| verify(verifier, key, items));
}

/// The folders with a key, a proof and inputs as snarkjs saves them.
fn snarkjs_folders() -> Vec<std::path::PathBuf> {
    let folders = ["snarkjs", "more/snarkjs"].into_iter().flat_map(|parent| public_path(parent).read_dir().unwrap());
    folders.map(|entry| entry.unwrap().path()).filter(|folder| folder.join("proof.json").exists()).collect()
}

#[test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
fn snarkjs_files() {
    assert_eq!(snarkjs_folders().len(), 8);
    for folder in snarkjs_folders() {
        let read = |name| std::fs::read(folder.join(name)).unwrap();
        let key = Key::read(&read("verification_key.json"), None, None).unwrap();
        let inputs = strings(&serde_json::from_slice(&read("public.json")).unwrap());
        assert_proofs(&key, ProofEncoding::Snarkjs, &[(&read("proof.json"), text(&inputs), None)]);
    }
}

#[test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
fn plonk_and_fflonk() {
    for case in [cases("plonk/cases.json", 5), cases("fflonk/cases.json", 9)].concat() {
        let read = |entry: &Value| (entry["proof"].to_string(), strings(&entry["public"]), stated(entry));
        let owned: Vec<_> = list(&case["proofs"]).iter().map(read).collect();
        let proofs: Vec<_> =
            owned.iter().map(|(proof, inputs, reason)| (proof.as_bytes(), text(inputs), *reason)).collect();
        assert_proofs(&json_key(&case["vk"]).unwrap(), ProofEncoding::Snarkjs, &proofs);
    }
}

#[test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
fn calldata() {
    for case in cases("groth16/calldata.json", 2) {
        let folder = snarkjs_folders().into_iter().find(|folder| folder.ends_with(case["name"].as_str().unwrap()));
        let key =
            Key::read(&std::fs::read(folder.unwrap().join("verification_key.json")).unwrap(), None, None).unwrap();
        let printed = case["text"].as_str().unwrap().as_bytes();
        assert_proofs(&key, ProofEncoding::Calldata, &[(printed, text(&[]), stated(&case))]);
        let call = hex(&case["abi"]);
        assert_proofs(&key, ProofEncoding::Call, &[(&call, text(&[]), stated(&case))]);
        assert_proofs(&key, ProofEncoding::Evm, &[(&call[4..260], Inputs::BigEndian(&call[260..]), stated(&case))]);
    }
}

#[test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
fn gnark() {
    for case in cases("groth16/gnark.json", 17) {
        let key = Key::read(&hex(&case["vk"]), None, None).unwrap();
        assert_eq!((key.format(), key.curve().name()), (KeyFormat::Gnark, case["curve"].as_str().unwrap()));
        let witness = hex(&case["public_witness"]);
        assert_proofs(&key, ProofEncoding::Gnark, &[(&hex(&case["proof"]), Inputs::Gnark(&witness), stated(&case))]);
    }
}

#[test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
fn gnark_commitments_given_as_points() {
    let counted = |entries: &Value, write: &dyn Fn(&Value) -> Vec<u8>| -> Vec<u8> {
        (list(entries).len() as u32).to_be_bytes().into_iter().chain(list(entries).iter().flat_map(write)).collect()
    };
    for case in cases("groth16/gnark-commitment-points.json", 3) {
        let vk = &case["vk"];
        // The cases leave out β and δ in G1, which no equation uses, so α stands in.
        let mut key = ["alpha", "alpha", "beta", "gamma", "alpha", "delta"].map(|name| hex(&vk[name])).concat();
        key.extend(counted(&vk["K"], &hex));
        key.extend(counted(&vk["committed"], &|indices| {
            counted(indices, &|j| j.as_u64().unwrap().to_be_bytes().into())
        }));
        key.extend(counted(&vk["commitment_keys"], &|pair| [hex(&pair["g"]), hex(&pair["g_sigma_neg"])].concat()));
        let key = Key::read(&key, None, None).unwrap();

        let points = &case["proof"];
        let mut proof = ["a", "b", "c"].map(|name| hex(&points[name])).concat();
        proof.extend(counted(&points["commitments"], &hex));
        let with_other_pok = [&proof[..], &hex(&points["a"])].concat();
        proof.extend(hex(&points["pok"]));
        let words: Vec<u8> = list(&case["inputs"]).iter().flat_map(hex).collect();
        let inputs = Inputs::BigEndian(&words);
        let proofs =
            [(&proof[..], inputs.clone(), stated(&case)), (&with_other_pok, inputs, Some(Reason::EquationFalse))];
        assert_proofs(&key, ProofEncoding::Gnark, &proofs);
    }
}

#[test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
fn gnark_commitments_in_every_form_and_under_every_hash() {
    let cases = ["snarks", "more/snarks"].map(|it| list(&public_json(&format!("{it}/gnark_groth16.json"))).to_vec());
    assert_eq!(cases.iter().flatten().map(|case| list(&case["proofs"]).len()).sum::<usize>(), 84 + 42);
    for case in cases.iter().flatten() {
        let key = Key::read(&hex(&case["key"]), None, None).unwrap();
        for &hash in CommitmentHash::ALL {
            let entries = list(&case["proofs"]).iter().filter(|entry| entry["commitment_hash"] == hash.name());
            let owned = Vec::from_iter(entries.map(|entry| (entry, hex(&entry["proof"]), strings(&entry["inputs"]))));
            let items = owned.iter().map(|(entry, proof, inputs)| {
                let item = Proof::new(entry["encoding"].as_str().unwrap().parse().unwrap(), proof, text(inputs));
                (item, if entry["valid"] == true { None } else { false_equation() })
            });
            let (items, expected): (Vec<_>, Vec<_>) = items.unzip();
            let key = key.clone().commitment_hash(hash);
            assert_eq!(verdicts(&verify(Verifier::new(), &key, &items)), expected, "{}", case["name"]);
            assert_eq!(Vec::from_iter(items.into_iter().map(|item| alone(&key, item))), expected, "{}", case["name"]);
        }
    }
}

#[test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
fn arkworks() {
    for case in cases("groth16/arkworks.json", 2) {
        let key = Key::read(&hex(&case["vk"]), None, None).unwrap();
        let words: Vec<u8> = list(&case["inputs"]).iter().flat_map(|input| hex(input).into_iter().rev()).collect();
        assert_proofs(
            &key,
            ProofEncoding::Arkworks,
            &[(&hex(&case["proof"]), Inputs::BigEndian(&words), stated(&case))],
        );
    }
}

#[test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
fn sp1() {
    for case in cases("groth16/sp1.json", 5) {
        let vk_root = match case["key_from_tag"].as_str().unwrap() {
            "v6.0.0" => Some("008cd56e10c2fe24795cff1e1d1f40d3a324528d315674da45d26afb376e8670"),
            "v6.1.0" => Some("002f850ee998974d6cc00e50cd0814b098c05bfade466d28573240d057f25352"),
            _ => None,
        };
        let vk_root = vk_root.map(|root| const_hex::decode(root).unwrap());
        let key = Key::read(&hex(&case["vk"]), None, None).unwrap();
        let [proof, program, values] = ["proof", "program_vkey", "public_values"].map(|name| hex(&case[name]));
        let bad = [
            (Sp1Proof::new(&proof, &program, &values[1..]), Some(Reason::EquationFalse)),
            (Sp1Proof::new(&proof[1..], &program, &values), Some(Reason::HashMismatch)),
        ];
        assert_verdicts(&[(Sp1Proof::new(&proof, &program, &values), stated(&case))], &bad, |items| {
            Verifier::new().allow([Waiver::WithdrawnRelease]).sp1(&key, vk_root.as_deref(), items).unwrap()
        });
    }
}

#[test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
fn risc0() {
    let key = Key::read(&public_bytes("proofs/groth16/risc0_verification_key.json"), None, None).unwrap();
    for case in cases("groth16/risc0.json", 6) {
        let [root, id, seal, image, journal] =
            ["control_root", "bn254_control_id", "seal", "image_id", "journal"].map(|name| hex(&case[name]));
        let bad = [
            (Risc0Receipt::new(&seal, &image, &journal[1..]), Some(Reason::EquationFalse)),
            (Risc0Receipt::new(&seal[1..], &image, &journal), Some(Reason::BadEncoding)),
        ];
        assert_verdicts(&[(Risc0Receipt::new(&seal, &image, &journal), stated(&case))], &bad, |items| {
            Verifier::new().allow([Waiver::WithdrawnRelease]).risc0(&key, &root, &id, items).unwrap()
        });
    }
}
