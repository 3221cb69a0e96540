//! Small files that each stand for a way to misread one. `cases/cases.json` has their flags and answers.

use crate::support::*;
use serde_json::Value;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files/cases");

fn case(name: &str, flags: &[&str]) -> Run {
    run(&[&[&format!("{FOLDER}/{name}")[..], "--json"], flags].concat(), b"")
}

#[test]
fn every_case_gives_its_exit_code_and_count() {
    let cases: Vec<Value> = serde_json::from_slice(&std::fs::read(format!("{FOLDER}/cases.json")).unwrap()).unwrap();
    for expected in cases {
        let flags: Vec<&str> =
            expected["flags"].as_array().unwrap().iter().map(|flag| flag.as_str().unwrap()).collect();
        let run = case(expected["file"].as_str().unwrap(), &flags);
        assert!(expected["exits"].as_array().unwrap().contains(&run.code.into()), "{expected}: {}", run.stdout);
        assert!(expected["count"].is_null() || expected["count"] == run.json()["count"], "{expected}: {}", run.stdout);
    }
}

#[test]
fn the_reports_say_what_the_cases_are_about() {
    let uncompressed = ["--curve", "bn254", "--encoding", "arkworks-uncompressed"];
    assert_eq!(findings(&case("hash_cell.csv", &[]).json()), ["line 3: not_in_subgroup", "line 4: not_in_subgroup"]);
    assert_eq!(case("zkey-export-bad-points.json", &[]).json()["invalid_count"], 3);
    assert!(case("total_row.csv", &[]).stdout.contains("column is empty"));
    assert_eq!(case("duplicate_keys.txt", &[]).json()["warnings"][0]["detail"], "line 3 repeats line 1");
    assert_eq!(case("all_zero.dat", &["--curve", "bn254"]).json()["faults"][0]["code"], "all_identity");
    assert!(!case("arkworks_infinity_x1.txt", &uncompressed).stdout.contains("y = 1"));
    assert!(check(format!("{}01{}40", "00".repeat(32), "00".repeat(30)), &uncompressed).stdout.contains("y = 1"));
}
