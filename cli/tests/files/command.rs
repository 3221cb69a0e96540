use crate::support::*;
use ark_bls12_381::{G1Affine, G2Affine};
use pointgate_service::answer::Verdict;
use serde_json::json;
use sha2::{Digest, Sha256};
use std::fs;

#[test]
fn a_valid_file_exits_0_and_says_what_was_checked() {
    let folder = tempfile::tempdir().unwrap();
    let text = setup_lines().join("\r\n");
    let path = folder.path().join("setup\x1b[2J.txt");
    fs::write(&path, &text).unwrap();

    let run = run(&[path.to_str().unwrap(), "--threads", "1", "--backend", "portable"], b"");
    assert_eq!((run.code, run.stderr.as_str()), (0, ""));
    for expected in [
        r"setup\u{1b}[2J.txt",
        &const_hex::encode(Sha256::digest(&text)),
        "c-kzg trusted setup: G1 monomial, G2 monomial",
        "the G1 points are successive powers of τ (error at most 2^-128)",
        "Not checked",
    ] {
        assert!(run.stdout.contains(expected), "{expected} is not in {}", run.stdout);
    }
    assert!(run.stdout.ends_with("\nOK: 11 valid points\n"));
}

#[test]
fn json_is_the_rest_answer_with_locations() {
    let run = check(mixed_list(), &["--json"]);
    assert_eq!((run.code, findings(&run.json())), (1, MIXED_FINDINGS.map(String::from).into()));

    let verdict: Verdict = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!((verdict.valid, verdict.count, verdict.soundness_bits), (false, 100, 128));
    assert_eq!((verdict.invalid_count, verdict.identity_count), (Some(3), Some(1)));
    let invalid = verdict.invalid.unwrap();
    assert_eq!(invalid.iter().map(|entry| entry.index).collect::<Vec<_>>(), [3, 42, 99]);
    assert!(invalid[2].hint.is_some(), "zeros for the identity deserve a hint");
}

#[test]
fn text_names_the_bad_points_and_counts_those_it_leaves_out() {
    let run = check(mixed_list(), &["--reject-identity", "--max-listed", "2"]);
    assert_eq!(run.code, 1);
    for expected in
        ["line 4: not_in_subgroup", "line 42: identity", "2 more", "FAILED: 96 valid points, 4 invalid points"]
    {
        assert!(run.stdout.contains(expected), "{expected} is not in {}", run.stdout);
    }
}

#[test]
fn a_broken_relation_exits_1() {
    let mut lines = setup_lines();
    lines.swap(5, 6);
    let run = check(lines.join("\n"), &["--json"]);
    let report = run.json();
    assert_eq!((run.code, &report["valid"], &report["invalid_count"]), (1, &json!(false), &json!(0)));
    let relations = report["relations"].as_array().unwrap().iter().map(|it| json!([it["name"], it["holds"]]));
    assert_eq!(
        json!(relations.collect::<Vec<_>>()),
        json!([["generators", true], ["g1_powers", false], ["g2_powers", true]])
    );
    assert!(check(lines.join("\n"), &[]).stdout.ends_with("FAILED: 11 valid points, 1 broken relation\n"));
}

#[test]
fn flags_describe_a_list() {
    let signatures = doublings::<G2Affine>(2).join("\n");
    assert_eq!(findings(&check(&signatures, &["--json"]).json()), ["line 1: bad_length", "line 2: bad_length"]);
    let report =
        check(&signatures, &["--json", "--group", "G2", "--method", "order", "--soundness-bits", "200"]).json();
    assert_eq!(json!([report["valid"], report["method"], report["soundness_bits"]]), json!([true, "order", 200]));

    let bn254_generator = format!("{:064x}{:064x}", 1, 2);
    assert_eq!(check(&bn254_generator, &["--curve", "alt_bn128"]).code, 0);
    assert_eq!(check(const_hex::decode(bn254_generator).unwrap(), &["--curve", "bn254", "--format", "packed"]).code, 0);
}

#[test]
fn what_cannot_be_checked_exits_2() {
    let point = &doublings::<G1Affine>(1)[0];
    run(&["no-such-file"], b"").assert_could_not_check("cannot open no-such-file");
    check("", &["--json"]).assert_could_not_check("the file is empty");
    check(setup_lines()[..9].join("\n"), &["--json"]).assert_could_not_check("truncated");
    check(point, &["--curve", "bn254", "--encoding", "zcash"]).assert_could_not_check("evm");
    check(point, &["--curve", "nonesuch"]).assert_could_not_check("bls12-381");
    check(point, &["--format", "ptau"]).assert_could_not_check("does not start with \"ptau\"");
    check(point, &["--retries", "1"]).assert_could_not_check("--server");
}

#[test]
fn a_list_of_ed25519_keys_is_checked_in_its_default_encoding() {
    let base_point = format!("58{}", "66".repeat(31));
    let order_two = format!("ec{}7f", "ff".repeat(30));
    let y_is_p = format!("ed{}7f", "ff".repeat(30));
    let signed_zero = format!("01{}80", "00".repeat(30));
    let run = check([base_point, order_two, y_is_p, signed_zero].join("\n"), &["--curve", "Ed25519", "--json"]);
    assert_eq!(run.code, 1);
    assert_eq!(
        findings(&run.json()),
        ["line 2: not_in_subgroup", "line 3: coordinate_out_of_range", "line 4: bad_flags"]
    );
}

#[test]
fn several_files_give_one_report_each_and_the_worst_exit_code() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str, text: String| {
        let path = folder.path().join(name);
        fs::write(&path, text).unwrap();
        path.to_str().unwrap().to_owned()
    };
    let good = path("good", setup_lines().join("\n"));
    let bad = path("bad", mixed_list());
    let empty = path("empty", String::new());
    assert_eq!(run(&[&bad, &good], b"").code, 1);

    let all = run(&[&empty, &bad, &good, "--json"], b"");
    let answers: Vec<serde_json::Value> = all.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let summary: Vec<_> = answers.iter().map(|it| json!([it["file"], it["valid"], it["error"].is_string()])).collect();
    assert_eq!(
        (all.code, json!(summary)),
        (2, json!([[empty, false, true], [bad, false, false], [good, true, false]]))
    );
}

#[test]
fn warnings_have_codes_and_can_be_denied() {
    let twice = [&doublings::<G1Affine>(1)[0][..]; 2].join("\n");
    let allowed = check(&twice, &["--json"]);
    let warning = json!({"code": "repeated_point", "detail": "line 2 repeats line 1"});
    assert_eq!((allowed.code, &allowed.json()["warnings"]), (0, &json!([warning])));
    assert_eq!(check(&twice, &["--deny-warnings", "--allow", "repeated_point"]).code, 0);
    let denied = check(&twice, &["--deny-warnings"]);
    assert!(denied.code == 1 && denied.stdout.ends_with("FAILED: 2 valid points, 1 denied warning\n"));
    assert_eq!(check(format!("pubkey\n{}", &twice[..96]), &["--deny-warnings"]).code, 0);
}

#[test]
fn a_fault_is_named_by_its_code_and_waived_by_it() {
    let point = &doublings::<G1Affine>(1)[0];
    for (file, code, exit) in [
        (format!("{point}\n# {point}"), "commented_point", 2),
        ([identity(), identity()].join("\n"), "all_identity", 1),
    ] {
        let quiet = check(&file, &["--quiet"]);
        assert!(quiet.code == exit && quiet.stderr.contains(&format!("--allow {code})")), "{}", quiet.stderr);
        let refused = check(&file, &["--json", "--allow", "no_points"]).json();
        assert_eq!(json!([refused["valid"], refused["faults"][0]["code"]]), json!([false, code]));
        assert_eq!(refused["error"].is_string(), exit == 2);
        assert!(check(&file, &[]).stdout.contains(&format!("[{code}]")));

        let waived = check(&file, &["--json", "--deny-warnings", "--allow", &format!("{code}, repeated_point")]);
        assert_eq!((waived.code, waived.json()["warnings"].to_string().contains(code)), (0, true));
    }
    check(point, &["--allow", "everything"]).assert_could_not_check("passed_over");
}

#[test]
fn json_holds_nothing_that_a_terminal_would_obey() {
    let name = "a\u{9b}\u{202e}\u{e0041}é";
    let point = &doublings::<G1Affine>(1)[0];
    let key = json!({"pubkey": point, name: point}).to_string();
    let refused = json!({"pi_a": point, "curve": name}).to_string();
    for file in [key, refused, format!("{name}\n{point}")] {
        let run = check(file, &["--json"]);
        let printed = run.stdout + &run.stderr;
        assert!(printed.contains('é') && !printed.contains(['\u{9b}', '\u{202e}', '\u{e0041}']), "{printed:?}");
    }
}

#[test]
fn the_hash_can_be_demanded() {
    let file = setup_lines().join("\n");
    let hash = const_hex::encode_upper(Sha256::digest(&file));
    let quiet = check(&file, &["--expect-sha256", &hash, "--quiet"]);
    assert_eq!((quiet.code, quiet.stdout.as_str()), (0, ""));
    let other = check(file + "\n", &["--expect-sha256", &hash, "--json"]);
    assert_eq!(
        (other.code, &other.json()["valid"], &other.json()["expected_sha256"]),
        (1, &json!(false), &json!(hash.to_lowercase()))
    );
    run(&["a", "b", "--expect-sha256", &hash], b"").assert_could_not_check("once for each file");
}

#[test]
fn a_cut_list_is_counted_by_reason_and_a_uniform_failure_gets_a_hint() {
    let mixed = check(mixed_list(), &["--max-listed", "1"]).stdout;
    assert!(
        mixed.contains("By reason    1 bad_hex, 1 bad_flags, 1 not_in_subgroup") && !mixed.contains("Hint"),
        "{mixed}"
    );
    assert!(check(doublings::<G2Affine>(3).join("\n"), &[]).stdout.contains("every point is bad_length"));
}

#[cfg(target_os = "linux")]
#[test]
fn hostile_surroundings_do_not_change_the_exit_code() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("list");
    fs::write(&path, mixed_list()).unwrap();
    let in_shell = |script: &str| {
        let mut shell = std::process::Command::new("sh");
        shell.env_clear().args(["-c", script, env!("CARGO_BIN_EXE_pointgate")]).arg(&path).output().unwrap()
    };
    assert_eq!(in_shell(r#""$0" check no-such-file 2>/dev/full"#).status.code(), Some(2));
    assert_eq!(in_shell(r#""$0" check no-such-file 2>&-"#).status.code(), Some(2));
    assert_eq!(in_shell(r#""$0" check "$1" >/dev/full 2>/dev/full"#).status.code(), Some(2));
    assert_eq!(in_shell(r#"ulimit -v 262144; "$0" check --threads 8 - <"$1""#).status.code(), Some(1));

    let coloured = String::from_utf8(in_shell(r#"CLICOLOR_FORCE=1 "$0" check "$1""#).stdout).unwrap();
    assert!(coloured.contains("\x1b[31mFAILED: 97 valid points"), "{coloured}");
}
