//! The built-in releases: which one a proof gets, and that the withdrawn ones are refused however they are named.
//!
//! Nobody can make a true proof under these keys here, so `equation_false` shows that an item got as far as its key.

use super::*;
use crate::support::{hex, list, public_json};
use pointgate_core::Encoding;
use pointgate_core::typed::{Bn254, G1, G2, Point};
use pointgate_formats::json::{self, Path};
use pointgate_formats::zkvm::{risc0::Receipt, sp1::SavedProof};
use pointgate_proofs::Waiver;
use pointgate_proofs::snark::example::Setup;
use pointgate_proofs::snark::{Release, Risc0Receipt, Sp1Proof, Zkvm, ZkvmReport, ZkvmRules};

const PROGRAM: [u8; 32] = [1; 32];

fn release(zkvm: Zkvm, name: &str, protocol: Protocol) -> &'static Release {
    Release::all().iter().find(|it| (it.zkvm, it.name, it.protocol) == (zkvm, name, protocol)).unwrap()
}

fn sp1(name: &str) -> &'static Release {
    release(Zkvm::Sp1, name, Protocol::Groth16)
}

fn risc0(name: &str) -> &'static Release {
    release(Zkvm::Risc0, name, Protocol::Groth16)
}

/// A well-formed proof of the release.
fn false_proof(release: &Release) -> Vec<u8> {
    let header = release.root.filter(|_| release.zkvm == Zkvm::Sp1).map(|root| [[0; 32], root, [0; 32]].concat());
    let setup = match release.protocol {
        Protocol::Groth16 => Setup::<Bn254>::new(Protocol::Groth16, 0, 1),
        _ => Setup::gnark_plonk(0, 1, 1),
    };
    [&release.selector[..], &header.unwrap_or_default(), &setup.proof(0).evm].concat()
}

fn run(verifier: Verifier, zkvm: Zkvm, items: &[[&[u8]; 3]], rules: ZkvmRules<'_>) -> Result<ZkvmReport, Error> {
    match zkvm {
        Zkvm::Sp1 => verifier.sp1_proofs(&Vec::from_iter(items.iter().map(|[a, b, c]| Sp1Proof::new(a, b, c))), rules),
        _ => verifier.risc0_receipts(&Vec::from_iter(items.iter().map(|[a, b, c]| Risc0Receipt::new(a, b, c))), rules),
    }
}

#[track_caller]
fn assert_fault(zkvm: Zkvm, proof: &[u8], rules: ZkvmRules<'_>, reason: Reason, hint: &str) {
    let invalid = run(Verifier::new(), zkvm, &[[proof, &PROGRAM, b""]], rules).unwrap().invalid.remove(0);
    assert_eq!(invalid.reason, reason, "{invalid:?}");
    assert!(invalid.hint.as_deref().unwrap_or_default().contains(hint), "{invalid:?}");
}

/// One of SP1's Groth16 keys, as arkworks would write it.
fn in_another_format(release: &Release) -> Key {
    fn again<P: Point>(bytes: &[u8]) -> Vec<u8> {
        P::decode(Encoding::Gnark, bytes).unwrap().encode(Encoding::ArkworksUncompressed).unwrap()
    }
    let (file, bases) = (release.key_file, release.key().input_count() + 1);
    let mut key = again::<G1<Bn254>>(&file[..32]);
    key.extend([64, 128, 224].into_iter().flat_map(|start| again::<G2<Bn254>>(&file[start..][..64])));
    key.extend((bases as u64).to_le_bytes());
    key.extend(file[292..].chunks(32).take(bases).flat_map(again::<G1<Bn254>>));
    Key::read(&key, None, None).unwrap()
}

#[test]
fn a_selector_picks_its_release_and_a_withdrawn_one_needs_the_waiver() {
    for &zkvm in Zkvm::ALL {
        let releases = Vec::from_iter(Release::all().iter().rev().filter(|release| release.zkvm == zkvm));
        let proofs = Vec::from_iter(releases.iter().map(|release| false_proof(release)));
        let items = Vec::from_iter(proofs.iter().map(|proof| [&proof[..], &PROGRAM, b""]));

        let report = run(Verifier::new(), zkvm, &items, ZkvmRules::new()).unwrap();
        assert_eq!((report.invalid.len(), &report.warnings[..]), (items.len(), &[][..]));
        for (invalid, release) in report.invalid.iter().zip(&releases) {
            let hint = invalid.hint.as_deref().unwrap_or_default();
            let is_refused = invalid.reason == Reason::NotAllowed && hint.contains("withdrawn_release");
            assert!(if release.withdrawn.is_some() { is_refused } else { invalid.reason == Reason::EquationFalse });
        }

        let report = run(Verifier::new().allow([Waiver::WithdrawnRelease]), zkvm, &items, ZkvmRules::new()).unwrap();
        assert_eq!(verdicts(&report), vec![false_equation(); items.len()]);
        assert!(report.warnings.iter().all(|warning| warning.code == "withdrawn_release"));
        let warned = report.warnings.iter().rev().flat_map(|warning| warning.items.clone());
        assert!(warned.eq((0..items.len()).filter(|&index| releases[index].withdrawn.is_some())));
    }
}

#[test]
fn a_withdrawn_release_is_refused_when_its_key_or_a_constant_is_given_by_hand() {
    let refused = |zkvm, proof: &[u8], rules| assert_fault(zkvm, proof, rules, Reason::NotAllowed, "is withdrawn");
    let rules = ZkvmRules::new();
    let plonk = release(Zkvm::Sp1, "4.0", Protocol::Plonk);
    let with_header =
        Key::read(&[&[0, 1].map(u64::to_be_bytes).concat(), plonk.key_file].concat(), None, None).unwrap();
    refused(Zkvm::Sp1, &false_proof(plonk), rules.key(&with_header));
    let (old, new) = (sp1("6.0"), sp1("6.1"));
    let [old_key, new_key] = [old, new].map(in_another_format);
    let [old_root, new_root] = [old, new].map(|release| &release.root.as_ref().unwrap()[..]);
    refused(Zkvm::Sp1, &false_proof(old), rules.key(&old_key));
    refused(Zkvm::Sp1, &false_proof(old), rules.key(&old_key).root(new_root));
    refused(Zkvm::Sp1, &false_proof(new), rules.key(&new_key).root(old_root));
    refused(Zkvm::Sp1, &false_proof(old), rules.release("6.0"));
    assert_fault(Zkvm::Sp1, &false_proof(new), rules.key(&new_key), Reason::EquationFalse, "");

    let bare_seal = &false_proof(risc0("3.0"))[4..];
    let constants = |root: &str, control_id: &str| {
        let [root, control_id] = [&risc0(root).root, &risc0(control_id).control_id].map(|it| &it.as_ref().unwrap()[..]);
        rules.root(root).control_id(control_id)
    };
    let other_key = Setup::<Bn254>::new(Protocol::Groth16, 5, 1).key();
    refused(Zkvm::Risc0, bare_seal, constants("2.1", "2.1"));
    refused(Zkvm::Risc0, bare_seal, constants("2.1", "2.1").key(&other_key));
    refused(Zkvm::Risc0, bare_seal, constants("3.0", "1.0"));
    assert_fault(Zkvm::Risc0, bare_seal, constants("3.0", "3.0").key(&other_key), Reason::EquationFalse, "");
    assert_fault(Zkvm::Risc0, bare_seal, constants("3.0", "3.0").root(&PROGRAM[..]), Reason::EquationFalse, "");
}

#[test]
fn a_selector_that_was_not_asked_for_gets_a_hint() {
    let rules = ZkvmRules::new();
    let proof = false_proof(sp1("5.0"));
    let unknown = [&[1, 2, 3, 4], &proof[4..]].concat();
    for &zkvm in Zkvm::ALL {
        assert_fault(zkvm, &unknown, rules, Reason::Unsupported, "no built-in release has its selector 01020304");
    }
    assert_fault(Zkvm::Risc0, &unknown.repeat(2), rules, Reason::Unsupported, "01020304");
    assert_fault(Zkvm::Risc0, &false_proof(risc0("3.0")).repeat(2), rules, Reason::BadEncoding, "");
    assert_fault(Zkvm::Risc0, &proof, rules, Reason::Unsupported, "that of SP1 5.0");
    assert_fault(Zkvm::Sp1, &proof, rules.release("6.1"), Reason::NotAllowed, "that of SP1 5.0");
    assert_fault(Zkvm::Sp1, &proof, rules.key(sp1("6.1").key()), Reason::HashMismatch, "that of SP1 5.0");
    assert_fault(Zkvm::Sp1, &unknown, rules.key(sp1("5.0").key()), Reason::HashMismatch, "and not a4594c59");
    assert_fault(Zkvm::Sp1, &proof, rules.root(&sp1("6.1").root.unwrap()[..]), Reason::HashMismatch, "SP1 5.0");
    assert_fault(Zkvm::Risc0, &proof[4..], rules, Reason::Unsupported, "no selector");
    assert_fault(Zkvm::Risc0, &proof[4..], rules.release("3.0"), Reason::EquationFalse, "");
}

#[test]
fn demands_that_cannot_be_met_are_refused_and_never_dropped() {
    let rules = ZkvmRules::new();
    let word = &PROGRAM[..];
    for (zkvm, rules, cause) in [
        (Zkvm::Sp1, rules.release("2.2"), "accepted: 2.0, 3.0, 4.0, 5.0, 6.0, 6.1"),
        (Zkvm::Sp1, rules.release("6.1").key(sp1("5.0").key()), "another key"),
        (Zkvm::Sp1, rules.release("6.1").root(word), "other constants"),
        (Zkvm::Sp1, rules.root(word), "give its key"),
        (Zkvm::Sp1, rules.key(sp1("5.0").key()).root(word), "has no vk_root"),
        (Zkvm::Sp1, rules.control_id(word), "has no bn254_control_id"),
        (Zkvm::Sp1, rules.program(&word[1..]), "program_key must be 32 bytes"),
        (Zkvm::Risc0, rules.program(&[][..]), "image_id must be 32 bytes"),
        (Zkvm::Risc0, rules.root(word), "needs bn254_control_id"),
        (Zkvm::Risc0, rules.key(sp1("6.1").key()), "needs control_root"),
        (Zkvm::Risc0, rules.key(release(Zkvm::Sp1, "6.1", Protocol::Plonk).key()), "the key is for plonk"),
    ] {
        assert_refused(run(Verifier::new(), zkvm, &[], rules), cause);
    }
}

#[test]
fn the_built_in_keys_fit_the_memory_that_a_server_sets_aside() {
    for &zkvm in Zkvm::ALL {
        let releases = Release::all().iter().filter(|release| release.zkvm == zkvm);
        let memory: usize = releases.map(|release| release.key().memory()).sum();
        assert!(memory <= pointgate_proofs::schemes::named(zkvm.name()).unwrap().table_bytes, "{zkvm}: {memory}");
    }
}

fn release_of(case: &Value) -> &'static Release {
    let [zkvm, name, protocol] = ["zkvm", "release", "system"].map(|name| case[name].as_str().unwrap());
    release(zkvm.parse().unwrap(), name, protocol.parse().unwrap())
}

/// The key as its makers publish it.
fn published_key(case: &Value) -> Vec<u8> {
    if case["key"].is_string() { hex(&case["key"]) } else { case["key"].to_string().into() }
}

#[test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
fn the_records_are_those_that_their_makers_publish() {
    let published = public_json("snarks/zkvm_releases.json");
    assert_eq!(list(&published).len(), Release::all().len());
    for case in list(&published) {
        let release = release_of(case);
        let word = |name: &str| case[name].is_string().then(|| hex(&case[name]).try_into().unwrap());
        assert_eq!(release.selector[..], hex(&case["selector"]));
        assert_eq!(
            (release.root, release.control_id),
            (word("vk_root").or(word("control_root")), word("bn254_control_id"))
        );
        assert_eq!(release.withdrawn.is_some(), case["withdrawn"]);
        assert!(case["advisory"].as_str().is_none_or(|advisory| release.withdrawn == Some(advisory)));

        let mut file = published_key(case);
        let key = Key::read(&file, None, None).unwrap();
        let rules = ZkvmRules::new().key(&key).release(release.name);
        assert!(run(Verifier::new(), release.zkvm, &[], rules).is_ok(), "the key of {release} is not recognised");
        if release.protocol == Protocol::Plonk {
            assert!(file.drain(564..file.len() - 12).all(|byte| byte == 0));
        }
        assert!(release.zkvm == Zkvm::Risc0 || file == release.key_file);
    }
}

#[test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
fn real_proofs_get_their_verdicts_alone_by_hand_and_all_in_one_batch() {
    let cases =
        ["snarks", "more/snarks"].map(|it| list(&public_json(&format!("{it}/zkvm_proofs.json"))).to_vec()).concat();
    assert_eq!(cases.len(), 51 + 23);
    let published = public_json("snarks/zkvm_releases.json");
    let waiving = Verifier::new().allow([Waiver::WithdrawnRelease]);
    for (zkvm, members) in
        [(Zkvm::Sp1, ["proof", "program_key", "public_values"]), (Zkvm::Risc0, ["seal", "image_id", "journal"])]
    {
        let cases = Vec::from_iter(cases.iter().filter(|case| case["zkvm"] == zkvm.name()));
        let owned = Vec::from_iter(cases.iter().map(|case| members.map(|name| hex(&case[name]))));
        let items = Vec::from_iter(owned.iter().map(|item| item.each_ref().map(Vec::as_slice)));
        let [together, by_default] =
            [waiving, Verifier::new()].map(|it| run(it, zkvm, &items, ZkvmRules::new()).unwrap());
        for (index, (case, verdict)) in cases.iter().zip(verdicts(&together)).enumerate() {
            let release = release_of(case);
            let expected = (case["valid"] == true).then_some(Some(release));
            assert_eq!(together.results[index], expected, "{case}");
            assert_eq!(by_default.results[index], expected.filter(|_| release.withdrawn.is_none()), "{case}");
            assert_eq!(verdict == false_equation(), case["malformed"] == false, "{case}");

            let record = list(&published).iter().find(|record| release_of(record) == release).unwrap();
            let key = Key::read(&published_key(record), None, None).unwrap();
            for rules in [ZkvmRules::new(), ZkvmRules::new().key(&key).release(release.name).program(items[index][1])] {
                assert_eq!(verdicts(&run(waiving, zkvm, &items[index..=index], rules).unwrap())[0], verdict, "{case}");
            }
        }
    }
}

#[test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
fn the_files_of_the_sdks_hold_the_arguments_of_the_contracts() {
    let cases =
        ["snarks", "more/snarks"].map(|it| list(&public_json(&format!("{it}/zkvm_proofs.json"))).to_vec()).concat();
    let having = |member: &str| Vec::from_iter(cases.iter().filter(|case| !case[member].is_null()));
    assert_eq!([having("saved").len(), having("receipt").len()], [9, 5]);
    for case in having("saved") {
        let file = hex(&case["saved"]);
        let SavedProof { proof, program_key, public_values, digest } = SavedProof::read(&file).unwrap();
        let expected = ["proof", "program_key", "public_values"].map(|name| hex(&case[name]));
        assert_eq!([proof, program_key.into(), public_values.into()], expected);
        assert!(Sp1Proof::is_digest_of(&digest, public_values) && !Sp1Proof::is_digest_of(&digest, b"other"));
    }
    for case in having("receipt") {
        let receipt = Receipt::read(&json::parse(case["receipt"].to_string().as_bytes()).unwrap(), &Path::Top).unwrap();
        let image_id = receipt.image_id.unwrap();
        assert!(receipt.claims_success_of(image_id));
        let expected = ["seal", "image_id", "journal"].map(|name| hex(&case[name]));
        assert_eq!([receipt.seal, image_id.into(), receipt.journal], expected);
    }
}
