//! Inline keys and their cache, and the directory of `--keys`.

use super::*;
use crate::support::try_start;
use std::fs;

fn setup(seed: u64) -> Setup<Bn254> {
    Setup::new(Protocol::Groth16, 1, seed)
}

#[tokio::test]
async fn a_missing_bad_or_foreign_key_is_a_bad_request() {
    let (_server, client) = start(&[]).await;
    let good = setup(1).snarkjs_key();
    let mut bad = good.clone();
    bad["IC"][1] = json!(["1", "3", "1"]);
    let cases = [
        ("groth16", json!({}), "give `key` or `key_name`"),
        ("groth16", json!({"key": good, "key_name": "a"}), "not both"),
        ("groth16", json!({"key_name": "a"}), "the server has no keys"),
        ("groth16", json!({"key": bad}), "IC[1]: not_on_curve"),
        ("groth16", json!({"key": "0x00"}), "bad key"),
        ("groth16", json!({"key": "00".repeat((1 << 20) + 1)}), "more than 1 MiB"),
        ("groth16", json!({"key": good, "curve": "bls12-381"}), "bad key"),
        ("groth16", json!({"key": good, "key_format": "gnark"}), "gnark"),
        ("plonk", json!({"key": good}), "the key is for groth16"),
        ("sp1", json!({"key": good}), "groth16_vk.bin"),
    ];
    for (scheme, mut request, cause) in cases {
        request["items"] = json!([]);
        assert_refused(ask(client, scheme, &request).await, cause);
    }
}

#[tokio::test]
async fn a_forgeable_key_needs_a_waiver_from_whoever_gave_the_key() {
    let mut weak = setup(1).snarkjs_key();
    weak["vk_delta_2"] = weak["vk_gamma_2"].clone();
    let directory = tempfile::tempdir().unwrap();
    let keys = format!("--keys={}", directory.path().display());
    fs::write(directory.path().join("weak.json"), weak.to_string()).unwrap();
    for pins in ["{}", r#"{"allow": ["known_tau"]}"#] {
        fs::write(directory.path().join("weak.options.json"), pins).unwrap();
        let error = try_start(&[&keys]).await.err().unwrap();
        assert!(format!("{error:#}").contains("gamma_equals_delta"), "{error:#}");
    }
    fs::write(directory.path().join("weak.options.json"), r#"{"allow": ["gamma_equals_delta"]}"#).unwrap();
    let (_server, client) = start(&[&keys]).await;
    assert_eq!(
        ask(client, "groth16", &json!({"key_name": "weak", "items": []})).await.unwrap(),
        ["gamma_equals_delta"]
    );

    // One caller's waiver must not stay with the cached key.
    let waived = json!({"key": weak, "allow": ["gamma_equals_delta"], "items": []});
    assert_eq!(ask(client, "groth16", &waived).await.unwrap(), ["gamma_equals_delta"]);
    assert_refused(ask(client, "groth16", &json!({"key": weak, "items": []})).await, "gamma_equals_delta");
}

#[tokio::test]
async fn named_keys_are_read_in_any_form_with_their_constants() {
    let directory = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| fs::write(directory.path().join(name), bytes).unwrap();
    let zkvm = Setup::<Bn254>::new(Protocol::Groth16, 5, 1);
    write("json.json", format!("\u{feff}{:#}\r\n", setup(1).snarkjs_key()).as_bytes());
    write("binary", &setup(1).gnark_key());
    write("hex.txt", format!("0X{}\r\n", const_hex::encode_upper(setup(1).arkworks_key())).as_bytes());
    write("sp1-6.1.bin", &zkvm.gnark_key());
    write("sp1-6.1.options.json", json!({"vk_root": encode_prefixed([2; 32])}).to_string().as_bytes());
    write(".hidden", b"no key");
    fs::create_dir(directory.path().join("old")).unwrap();
    let (_server, client) = start(&[&format!("--keys={}", directory.path().display())]).await;

    let items = [1, 2].map(|seed| snarkjs_item(&setup(seed).proof(0)));
    for name in ["json", "binary", "hex"] {
        let answer = ask(client, "groth16", &json!({"key_name": name, "items": items})).await;
        assert_eq!(answer.unwrap(), ["1 equation_false"], "{name}");
    }
    let unknown = json!({"key_name": "../json", "items": items});
    assert_refused(ask(client, "groth16", &unknown).await, "accepted: binary, hex, json, sp1-6.1");

    let proof = encode_prefixed(zkvm.sp1_proof(&[1; 32], &[], &[[0; 32], [2; 32], [0; 32]]));
    let mut request =
        json!({"key_name": "sp1-6.1", "items": [{"proof": proof, "program_key": encode_prefixed([1; 32])}]});
    assert_eq!(ask(client, "sp1", &request).await, Ok(Vec::new()));
    request["vk_root"] = encode_prefixed([3; 32]).into();
    assert_refused(ask(client, "sp1", &request).await, "the server has another value");
}

#[tokio::test]
async fn a_bad_directory_stops_the_start() {
    let cases = [
        ("notes.txt", b"no key".to_vec(), "notes.txt: bad key"),
        ("a.vk", setup(2).gnark_key(), "two files"),
        ("b.options.json", b"{}".into(), "no key called \"b\""),
        ("a.options.json", br#"{"vkroot": "00"}"#.into(), "unknown field"),
        ("a.options.json", br#"{"vk_root": "00"}"#.into(), "32 bytes"),
    ];
    for (name, bytes, cause) in cases {
        let directory = tempfile::tempdir().unwrap();
        fs::write(directory.path().join("a.bin"), setup(1).gnark_key()).unwrap();
        fs::write(directory.path().join(name), bytes).unwrap();
        let error = try_start(&[&format!("--keys={}", directory.path().display())]).await.err().unwrap();
        assert!(format!("{error:#}").contains(cause), "{error:#}");
    }
}
