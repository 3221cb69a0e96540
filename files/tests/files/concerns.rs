//! What a dishonest sender may try around good points, and what honest files hold that must draw no remark.

use crate::{samples::*, support::*};
use ark_bls12_381::G2Affine;
use ark_bn254::Bn254;
use pointgate_core::Group;
use pointgate_files::{Concern, Standing};
use serde_json::{Map, json};
use std::num::NonZeroUsize;

#[test]
fn a_fault_decides_the_verdict_until_it_is_waived_by_its_own_name() {
    let p = &g1_hex(1)[0];
    let mut unknown_section = Sections::ptau::<Bn254>(TAU);
    unknown_section.1.push((99, vec![1; 64]));
    let unrecorded = Sections::ptau::<Bn254>(TAU).changed(|it| *it.body(7) = vec![0; 4]);
    let identity = [&[0xc0][..], &[0; 47]].concat();
    for (file, code, standing) in [
        (json!({"pubkey": p, "backup": hex(order_three())}).to_string().into(), "passed_over", Standing::Incomplete),
        (json!({"pubkey": p, "fees": {hex(order_three()): 1}}).to_string().into(), "passed_over", Standing::Incomplete),
        (json!({"pubkey": p, "a": {"public_key": g1(1)[0]}}).to_string().into(), "passed_over", Standing::Incomplete),
        (json!({"pubkey": p, "signers": [p]}).to_string().into(), "passed_over", Standing::Incomplete),
        (format!("pubkey,key\nnone,{p}").into(), "passed_over", Standing::Incomplete),
        (format!("{p}\n# {}", &p[2..]).into(), "commented_point", Standing::Incomplete),
        (unknown_section.bytes(), "unknown_section", Standing::Incomplete),
        (b"[]".into(), "no_points", Standing::Incomplete),
        (vec![0; 4], "no_points", Standing::Incomplete),
        (vec![0; 8], "no_points", Standing::Incomplete),
        (unrecorded, "no_contribution", Standing::Invalid),
        (Kzg { lagrange: vec![], ..Kzg::new(1) }.text().into(), "known_tau", Standing::Invalid),
        (identity.repeat(2), "all_identity", Standing::Invalid),
    ] {
        let concern: Concern = code.parse().unwrap();
        let others = Concern::ALL.iter().copied().filter(|other| *other != concern).collect();
        let refused = check_with(&file, &with(|it| it.allow = others));
        let shown = String::from_utf8_lossy(&file);
        assert_eq!((faults(&refused), warnings(&refused)), (vec![code], vec![]), "{shown}");
        assert_eq!(refused.standing(), standing, "{shown}");
        let waived = check_with(&file, &with(|it| it.allow = vec![concern]));
        assert_eq!((waived.standing(), warnings(&waived)), (Standing::Valid, vec![code]), "{shown}");
    }
}

#[test]
fn a_bad_point_is_a_verdict_even_if_something_else_was_passed_over() {
    let file = json!({"pubkey": hex(order_three()), "backup": g1_hex(1)[0]}).to_string();
    assert_eq!(check(&file).standing(), Standing::Invalid);
    assert_eq!(check_with(&file, &with(|it| it.allow = Concern::ALL.into())).standing(), Standing::Invalid);
}

#[test]
fn the_sender_cannot_shed_a_flag_by_choosing_another_layout() {
    let keys = json!({"pubkeys": g1_hex(2)}).to_string();
    for options in [with(|it| it.group = Some(Group::G2)), with(|it| it.column = NonZeroUsize::new(2))] {
        assert_eq!(faults(&check_with(&keys, &options)), ["ignored_flags"]);
    }
    assert!(check_with(&keys, &with(|it| it.group = Some(Group::G1))).is_valid());
}

#[test]
fn a_point_in_base64_is_no_header_whatever_it_spells() {
    let file = format!("key{}\n{}", "Zz".repeat(31), g1_hex(1)[0]);
    assert_eq!(findings(&check(file)), ["line 1: bad_hex"]);
}

#[test]
fn honest_files_draw_no_remark() {
    let p = g1_hex(2);
    let signature = &hexes(&multiples::<G2Affine>(1))[0];
    let bytes = |count| format!("0x{}", "f7".repeat(count));
    let identity = format!("c0{}", "00".repeat(47));
    let top_up = json!({"pubkey": p[0], "withdrawal_credentials": bytes(32), "amount": "1", "signature": signature, "slot": "1"});
    for file in [
        json!({"aggregation_bits": bytes(64), "signature": signature}).to_string(),
        json!({"executionPayload": {"transactions": [bytes(128), bytes(192)]}, "blob_kzg_commitments": p}).to_string(),
        json!({"publicValues": bytes(96), "pubkey": p[0]}).to_string(),
        json!({"commitments": [identity], "proofs": [identity]}).to_string(),
        json!([{"pubkeys": p}, {"pubkeys": p}]).to_string(),
        json!({"data": [top_up, top_up]}).to_string(),
        format!("# sha256 {}\n{} # pays {}", bytes(32), p[0], bytes(20)),
    ] {
        let report = check(&file);
        assert!(report.is_valid() && report.warnings.is_empty(), "{file}: {report:?}");
    }
    assert_eq!(warnings(&check(json!([{"pubkeys": [p[0], p[0]]}]).to_string())), ["repeated_point"]);
}

/// With a search of the object for each member, this takes 2^30 steps.
#[test]
fn an_object_may_have_any_number_of_members_named_like_points() {
    let mut object: Map<_, _> = (0..1 << 15).map(|index| (format!("{index}_proof"), json!(0))).collect();
    object.insert("pubkey".into(), json!(g1_hex(1)[0]));
    assert_eq!(locations(&list(json!(object).to_string())), ["$.pubkey"]);
    let nested = (0..5).fold(json!(g1_hex(1)), |inner, _| json!({"k".repeat(120): inner}));
    assert_refused(nested.to_string(), "longer than 512 bytes");
}
