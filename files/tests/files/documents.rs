//! JSON of any layout: what is checked by its name and width, and what is reported as passed over.

use crate::{samples::*, support::*, writers::*};
use ark_bls12_381::{G1Affine, G2Affine};
use ark_bn254::Bn254;
use serde_json::{Value, json};

fn signature() -> String {
    hexes(&multiples::<G2Affine>(1)).remove(0)
}

#[test]
fn points_are_found_at_any_depth_and_named_by_their_paths() {
    let p = &g1_hex(1)[0];
    let body =
        json!({"a*\n": {"randao_reveal": signature()}, "blob_kzg_commitments": [p], "lists": [[{"pubkeys": [p, p]}]]});
    assert_eq!(
        locations(&list(json!({"data": {"body": body}}).to_string())),
        [
            r#"$.data.body["a\u{2a}\n"].randao_reveal"#,
            "$.data.body.blob_kzg_commitments[0]",
            "$.data.body.lists[0][0].pubkeys[0]",
            "$.data.body.lists[0][0].pubkeys[1]",
        ]
    );
}

#[test]
fn what_looks_like_a_point_is_never_passed_over_in_silence() {
    let p = &g1_hex(1)[0];
    let on_bn254 = decimal(multiples::<ark_bn254::G1Affine>(2)[1]);
    for other in [
        json!({"unknown": p}),
        json!({"unknown": [[signature()]]}),
        json!({"unknown": on_bn254}),
        json!({"unknown": {"x": on_bn254[0], "y": on_bn254[1]}}),
        json!({"public_key": p[2..]}),
        json!({"signature": "ab".repeat(65)}),
        json!({"proof": "ab".repeat(260)}),
    ] {
        let report = check(json!({"pubkey": p, "other": other}).to_string());
        assert_eq!((report.count, faults(&report)), (1, vec!["passed_over"]), "{other}");
        assert_refused(other.to_string(), "looks like a point");
    }
    let hashes = json!({"pubkey": p, "root": "ab".repeat(32), "proof": ["ab".repeat(32)], "publicSignals": [on_bn254[0], on_bn254[1]]});
    assert_eq!(faults(&check(hashes.to_string())), [""; 0]);
}

#[test]
fn a_member_beside_a_point_is_one_whatever_it_holds() {
    for (pubkey, reason) in [
        (json!(null), "bad_hex"),
        (json!({}), "bad_hex"),
        (json!("ab".repeat(32)), "bad_length"),
        (json!(signature()), "bad_length"),
    ] {
        let report = check(json!({"pubkey": pubkey, "signature": signature()}).to_string());
        assert_eq!(findings(&report), [format!("$.pubkey: {reason}")]);
    }
    let emptied = check(json!({"pubkey": [], "signature": signature()}).to_string());
    assert_eq!(findings(&emptied), ["$.pubkey: bad_hex"]);
}

#[test]
fn a_wrapped_proof_has_three_points() {
    let mut seal = [vec![1; 4], evm_proof()].concat();
    assert_eq!(check(json!({"seal": hex(&seal)}).to_string()).count, 3);
    seal[259] ^= 1;
    assert_eq!(findings(&check(json!({"seal": hex(&seal)}).to_string())), ["$.seal, C: not_on_curve"]);
}

#[test]
fn gnark_s_json_shows_its_curve_by_its_points() {
    for proof in [groth16_proof::<Bn254>(""), groth16_proof::<ark_bls12_381::Bls12_381>("")] {
        let g1 = |point: &Value| json!({"X": point[0], "Y": point[1]});
        let pair = |pair: &Value| json!({"A0": pair[0], "A1": pair[1]});
        let b = json!({"X": pair(&proof["pi_b"][0]), "Y": pair(&proof["pi_b"][1])});
        let mut file = json!({"Ar": g1(&proof["pi_a"]), "Bs": b, "Krs": g1(&proof["pi_c"]), "Commitments": null, "CommitmentPok": {"X": 0, "Y": 0}});
        let report = check(file.to_string());
        assert!(report.is_valid() && report.count == 4 && report.warnings.is_empty(), "{report:?}");
        file["Ar"]["Y"] = json!(5);
        assert_eq!(findings(&check(file.to_string())), ["$.Ar: not_on_curve"]);
    }
}

#[test]
fn a_transcript_s_witness_must_lead_to_its_powers() {
    let transcript = |tau, secrets: [u64; 3]| {
        let keys = secrets.map(|secret| hexes(&powers::<G2Affine>(secret, 1, 1)).remove(0));
        let products = [1, 2, 2 * TAU].map(|product| hexes(&powers::<G1Affine>(product, 1, 1)).remove(0));
        let powers = json!({"G1Powers": hexes(&powers::<G1Affine>(1, tau, 3)), "G2Powers": hexes(&powers::<G2Affine>(1, tau, 2))});
        let witness = json!({"runningProducts": products, "potPubkeys": keys, "blsSignatures": ["", "", g1_hex(1)[0]]});
        check(
            json!({"transcripts": [{"numG1Powers": 3, "numG2Powers": 2, "powersOfTau": powers, "witness": witness}]})
                .to_string(),
        )
    };
    let honest = transcript(2 * TAU, [1, 2, TAU]);
    assert!(honest.is_valid() && honest.count == 12 && honest.warnings.is_empty(), "{honest:?}");
    let forged = transcript(2 * TAU, [1, 2, 4]);
    assert_eq!((broken(&forged), forged.relations[3].location.as_deref()), (vec!["witness"], Some("contribution 2")));
    assert_eq!(faults(&transcript(TAU, [1, 2, TAU])), ["incomplete_witness"]);
}

#[test]
fn an_answer_s_array_streams_past_the_memory_limit() {
    let record = format!("{{\"a\":[{}0]}},", "0,".repeat(500));
    let file = format!("{{\"data\":[{}{{\"pubkey\":\"{}\"}}]}}", record.repeat(3000), g1_hex(1)[0]);
    assert_eq!(locations(&list(file)), ["$.data[3000].pubkey"]);
}

#[test]
fn advice_works_when_it_is_followed() {
    let request = json!({"points": [hex(&evm_proof()[..64])], "curve": "bn254"}).to_string();
    assert_refused(&request, "pass --curve bn254 --group g1 --encoding evm");
    assert!(check_with(&request, &with(|it| it.curve = "bn254".parse().ok())).is_valid());

    let refusal = list_with(request.replace('}', ",}"), &with(|_| ())).unwrap_err().to_string();
    assert!(refusal.contains("trailing comma") && !refusal.contains("--format"), "{refusal}");
}
