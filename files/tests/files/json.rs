use crate::{samples::*, support::*};
use ark_bls12_381::{Bls12_381, G2Affine};
use ark_bn254::Bn254;
use ark_ff::PrimeField;
use num_bigint::BigUint;
use pointgate_core::{Curve, Reason};
use serde_json::{Value, json};

fn identity(width: usize) -> String {
    format!("c0{}", "00".repeat(width - 1))
}

fn changed(mut file: Value, pointer: &str, value: Value) -> String {
    *file.pointer_mut(pointer).unwrap() = value;
    file.to_string()
}

#[test]
fn an_array_names_elements_that_are_no_points() {
    let p = &g1_hex(1)[0];
    let listing = list(format!(
        "\u{feff}\r\n{}",
        json!([null, format!(" 0X{} ", p.to_uppercase()), 7, [p], "", "ab".repeat(3000)])
    ));
    let expected = [
        Err(Reason::BadHex),
        Ok(g1(1).remove(0)),
        Err(Reason::BadHex),
        Err(Reason::BadHex),
        Err(Reason::BadLength),
        Err(Reason::BadLength),
    ];
    assert_eq!(listing, (0..).map(|index| format!("$[{index}]")).zip(expected).collect::<Listing>());
}

#[test]
fn blob_layouts_are_found_inside_their_envelopes() {
    let p = &g1_hex(1)[0];
    let blob = "00".repeat(131_072);
    let signature = &hexes(&multiples::<G2Affine>(1))[0];
    let last = |file: Value| {
        list(file.to_string()).into_iter().enumerate().next_back().map(|(index, (location, _))| (index + 1, location))
    };

    let bundle = json!({"blobs": [blob, blob], "commitments": [p, p], "proofs": vec![p; 256]});
    assert_eq!(
        last(json!({"id": 1, "result": {"blobsBundle": bundle}})),
        Some((258, "$.result.blobsBundle.proofs[255]".into()))
    );
    assert_eq!(last(json!([null, {"blob": blob, "proof": p}, null])), Some((1, "$[1].proof".into())));
    assert_eq!(
        last(json!({"result": [null, {"blob": blob, "proofs": vec![p; 128]}]})),
        Some((128, "$.result[1].proofs[127]".into()))
    );
    let sidecar =
        json!({"blob": blob, "kzg_commitment": p, "kzg_proof": p, "signed_block_header": {"signature": signature}});
    assert_eq!(last(json!({"data": [sidecar, sidecar]})), Some((6, "$.data[1].signed_block_header.signature".into())));
    assert_eq!(last(json!({"kzg_commitments": [p], "kzg_proofs": [p]})), Some((2, "$.kzg_proofs[0]".into())));
}

#[test]
fn inconsistent_and_ambiguous_json_is_refused() {
    let p = &g1_hex(1)[0];
    for (file, cause) in [
        (json!({"commitments": [p], "proofs": [p, p]}), "1 commitments and 2 proofs"),
        (json!({"commitments": [p], "proofs": [p], "blobs": []}), "0 blobs but 1 commitments"),
        (json!({"commitments": [p]}), "$.proofs is missing"),
        (json!({"commitments": p, "proofs": [p]}), "$.commitments is not an array"),
        (json!({"commitments": [], "proofs": [], "result": {}}), "ambiguous"),
        (json!({"g1_lagrange": [], "setup_G2": []}), "both a KZG setup and an early KZG setup"),
        (json!({"g1_lagrange": [p, p], "g1_monomial": [p, p, p], "g2_monomial": [p, p]}), "differ in size"),
        (json!([{"pubkey": p, "withdrawal_credentials": "00", "amount": 1}]), "$[0].signature is missing"),
        (json!([{"pubkey": p, "signature": p}, p]), "$[1] is not an object"),
        (json!({"keys\n": [p]}), r#"no known layout (its members: "keys\n"); $["keys\n"][*] looks like a point"#),
        (json!(["33", "11"]), "public.json"),
        (json!([null]), "only nulls"),
    ] {
        assert_refused(file.to_string(), cause);
    }
    assert_refused(format!(r#"{{"commitments": ["{p}"], "proofs": ["{p}"], "Proofs": []}}"#), "occurs twice");
    assert_refused(format!(r#"["{p}""#), "truncated");
    assert_refused(format!(r#"["{p}"] ["{p}"]"#), "trailing characters");
    assert_refused(format!("['{p}']"), "--format hex");
    assert_refused(format!("```json\n{}\n```", deposits()), "line 2 opens a JSON object");
    assert_refused("[".repeat(1000), "recursion limit");
}

#[test]
fn json_past_the_limits_is_refused() {
    assert_refused(format!("[\"{}\"]", "0".repeat(5 << 20)), "longer than 4 MiB");
    assert_refused(format!("{{\"a\": [{}0]}}", "0,".repeat(1_500_000)), "more than 128 MiB");
}

#[test]
fn coordinates_are_decimal_or_hex_after_0x_and_never_reduced() {
    let proof = groth16_proof::<Bn254>("bn128");
    let x: BigUint = proof["pi_a"][0].as_str().unwrap().parse().unwrap();
    let p = BigUint::from(ark_bn254::Fq::MODULUS);
    assert!(check(changed(proof.clone(), "/pi_a/0", json!(format!("{x:#x}")))).is_valid());
    for (pointer, value, finding) in [
        ("/pi_a/0", json!((&x + p).to_string()), "$.pi_a: coordinate_out_of_range"),
        ("/pi_a/0", json!((&x + (BigUint::from(1u8) << 256u32)).to_string()), "$.pi_a: coordinate_out_of_range"),
        ("/pi_a/0", json!(format!("0{x}")), "$.pi_a: bad_hex"),
        ("/pi_a/0", json!(format!("+{x}")), "$.pi_a: bad_hex"),
        ("/pi_a/0", json!(format!("{x:x}")), "$.pi_a: bad_hex"),
        ("/pi_a/0", json!((x + 1u8).to_string()), "$.pi_a: not_on_curve"),
        ("/pi_a/2", json!("2"), "$.pi_a: bad_flags"),
        ("/pi_a/2", json!("0"), "$.pi_a: bad_infinity"),
        ("/pi_b/2/1", json!("1"), "$.pi_b: bad_flags"),
        ("/pi_b", decimal(outside_bn254_g2()), "$.pi_b: not_in_subgroup"),
        ("/pi_b", json!([["0", "0"], ["1", "0"], ["0", "0"]]), "$.pi_b: identity"),
        ("/pi_c", json!(["1", "2"]), "$.pi_c: unsupported"),
        ("/pi_c", json!(["1"]), "$.pi_c: bad_length"),
        ("/pi_c", json!(["0", "0", "1"]), "$.pi_c: not_on_curve"),
    ] {
        assert_eq!(findings(&check(changed(proof.clone(), pointer, value))), [finding]);
    }
}

#[test]
fn snarkjs_files_are_valid_on_both_curves() {
    for (file, count) in [
        (groth16_proof::<Bn254>("bn128"), 3),
        (groth16_proof::<Bls12_381>("bls12381"), 3),
        (groth16_key::<Bn254>("bn128"), 7),
        (groth16_key::<Bls12_381>("bls12381"), 7),
    ] {
        let report = check(file.to_string());
        assert!(report.is_valid() && report.count == count && report.warnings.is_empty(), "{report:?}");
    }
}

#[test]
fn snarkjs_metadata_must_agree() {
    let key = groth16_key::<Bn254>("bn128");
    assert_refused(changed(key.clone(), "/nPublic", json!(3)), "IC has 3 points");
    assert_refused(changed(key.clone(), "/nPublic", json!(u64::MAX)), "IC has 3 points");
    assert_refused(changed(key.clone(), "/protocol", json!("plonk")), "the members are those of Groth16");
    assert_refused(changed(key.clone(), "/curve", json!("bls12-377")), "not bls12-377");

    let nameless = key.to_string().replace("\"curve\"", "\"other\"");
    assert_refused(&nameless, "pass --curve");
    assert_eq!(list_with(nameless, &with(|it| it.curve = Some(Curve::Bn254))).unwrap(), list(key.to_string()));
}

#[test]
fn each_field_has_its_identity_rule() {
    let zero = || json!(["0", "1", "0"]);
    let key = groth16_key::<Bn254>("bn128");
    let proof = groth16_proof::<Bn254>("bn128");
    let bundle = json!({"commitments": [identity(48)], "proofs": [identity(48)]}).to_string();
    // Whether the file is valid by default, with --allow-identity and with --reject-identity.
    for (file, expected) in [
        (bundle, [true, true, false]),
        (json!([identity(48)]).to_string(), [true, true, false]),
        (changed(proof, "/pi_a", zero()), [false, true, false]),
        (changed(key, "/vk_alpha_1", zero()), [false; 3]),
        (changed(deposits(), "/1/pubkey", json!(identity(48))), [false; 3]),
        (changed(deposits(), "/1/signature", json!(identity(96))), [false; 3]),
        (changed(KZG.json(), "/g1_lagrange/2", json!(identity(48))), [false; 3]),
    ] {
        let options = [with(|_| ()), with(|it| it.allow_identity = true), with(|it| it.reject_identity = true)];
        assert_eq!(options.map(|options| check_with(&file, &options).is_valid()), expected, "{file}");
    }
}

#[test]
fn plonk_and_fflonk_files_have_their_own_members() {
    let g1 = decimal(multiples::<ark_bn254::G1Affine>(1)[0]);
    let g2 = decimal(powers::<ark_bn254::G2Affine>(TAU, 1, 1)[0]);
    let with_g1 = |keys: &str, mut file: Value| {
        keys.split(' ').for_each(|key| file[key] = g1.clone());
        file
    };
    let proof = json!({"curve": "bn128"});
    let key = json!({"curve": "bn128", "X_2": g2});
    for (file, layout, count) in [
        (with_g1("A B C Z T1 T2 T3 Wxi Wxiw", proof), "snarkjs PLONK proof", 9),
        (with_g1("Qm Ql Qr Qo Qc S1 S2 S3", key.clone()), "snarkjs PLONK verification key", 9),
        (json!({"curve": "bn128", "polynomials": with_g1("C1 C2 W1 W2", json!({}))}), "snarkjs FFLONK proof", 4),
        (with_g1("C0", key), "snarkjs FFLONK verification key", 2),
    ] {
        let report = check(file.to_string());
        assert_eq!((report.is_valid(), report.layout.as_str(), report.count), (true, layout, count));
    }
}
