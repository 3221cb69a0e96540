//! The built-in releases, and the options that pin a release or a program.

use super::*;
use pointgate_proofs::snark::Release;

/// A well-formed Groth16 proof after this selector.
fn false_proof(selector: &str) -> String {
    format!("{selector}{}", const_hex::encode(Setup::<Bn254>::new(Protocol::Groth16, 0, 1).proof(0).evm))
}

#[tokio::test]
async fn with_no_key_the_selector_picks_the_release() {
    let (_server, client) = start(&[]).await;
    let program = encode_prefixed([1; 32]);
    let items =
        ["a4594c59", "11b6a09d", "01020304"].map(|it| json!({"proof": false_proof(it), "program_key": program}));
    let mut request = json!({"items": items});
    let answer = ask(client, "sp1", &request).await.unwrap();
    assert_eq!(answer, ["0 equation_false", "1 not_allowed proof", "2 unsupported proof"]);
    request["allow"] = json!(["withdrawn_release"]);
    let answer = ask(client, "sp1", &request).await.unwrap();
    assert_eq!(answer, ["0 equation_false", "1 equation_false", "2 unsupported proof", "withdrawn_release"]);
    request["release"] = "5.0".into();
    let answer = ask(client, "sp1", &request).await.unwrap();
    assert_eq!(answer, ["0 equation_false", "1 not_allowed proof", "2 not_allowed proof"]);
    for (option, cause) in
        [("release", "accepted: 2.0"), ("program_key", "32 bytes"), ("vk_root", "32 bytes"), ("key_name", "no keys")]
    {
        assert_refused(ask(client, "sp1", &json!({option: "", "items": []})).await, cause);
    }
}

#[tokio::test]
async fn a_journal_is_held_against_the_digest_beside_it() {
    let (_server, client) = start(&[]).await;
    let setup = Setup::<Bn254>::new(Protocol::Groth16, 5, 1);
    let seal = encode_prefixed(setup.risc0_seal(&[2; 32], &[3; 32], &[1; 32], b"abc"));
    let digest = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    let [one, two, three] = [[1; 32], [2; 32], [3; 32]].map(encode_prefixed);
    let items = [
        json!({"seal": seal, "journal_digest": digest}),
        json!({"seal": seal, "journal_digest": digest, "journal": "616263", "image_id": one}),
        json!({"seal": seal, "journal_digest": digest, "journal": ""}),
        json!({"seal": seal, "journal_digest": "", "journal": "616263"}),
        json!({"seal": seal, "journal_digest": one}),
        json!({"seal": seal, "journal_digest": digest, "image_id": two}),
    ];
    let key = encode_prefixed(setup.gnark_key());
    let request = json!({"key": key, "control_root": two, "bn254_control_id": three, "image_id": one, "items": items});
    let expected =
        ["2 hash_mismatch journal_digest", "3 bad_length journal_digest", "4 equation_false", "5 not_allowed image_id"];
    assert_eq!(ask(client, "risc0", &request).await.unwrap(), expected);
}

#[tokio::test]
async fn an_options_file_pins_the_release_and_the_program() {
    let directory = tempfile::tempdir().unwrap();
    let [ours, theirs] = [[1; 32], [2; 32]].map(encode_prefixed);
    std::fs::write(directory.path().join("rollup.json"), Release::all().last().unwrap().key_file).unwrap();
    let pins = json!({"release": "3.0", "image_id": ours});
    std::fs::write(directory.path().join("rollup.options.json"), pins.to_string()).unwrap();
    let (_server, client) = start(&["--keys", directory.path().to_str().unwrap()]).await;

    let items = [("73c457ba", &ours), ("73c457ba", &theirs), ("bb001d44", &ours)]
        .map(|(selector, image_id)| json!({"seal": false_proof(selector), "image_id": image_id}));
    let request = json!({"key_name": "rollup", "items": items});
    let answer = ask(client, "risc0", &request).await.unwrap();
    assert_eq!(answer, ["0 equation_false", "1 not_allowed image_id", "2 not_allowed seal"]);
    for (option, value) in [("release", "2.2"), ("image_id", &theirs)] {
        let request = json!({"key_name": "rollup", option: value, "items": []});
        assert_refused(ask(client, "risc0", &request).await, "the server has another value");
    }
}

#[tokio::test]
async fn an_empty_key_does_not_give_way_to_the_built_in_releases() {
    let (_server, client) = start(&[]).await;
    for scheme in ["sp1", "risc0"] {
        assert_eq!(ask(client, scheme, &json!({"items": []})).await, Ok(Vec::new()));
        assert_refused(ask(client, scheme, &json!({"key": "", "items": []})).await, "key");
    }
    let request = v1::VerifySp1Request { key_json: Some(String::new()), ..Default::default() };
    let refusal = VerifierClient::new(client.channel().await).verify_sp1(request).await.unwrap_err();
    assert_eq!(refusal.code(), tonic::Code::InvalidArgument);
}
