use super::*;
use crate::{
    engine::{self, Budget},
    metrics::Metrics,
    operations::{self, Context},
    rest,
    settings::Settings,
};
use clap::Parser;
use serde_json::json;

const GENERATOR: &str =
    "97f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb";

/// One letter for each point: `g` the generator, `o` the identity, `3` (0, 2) of order 3, `x` not hex.
fn job(letters: &str, soundness_bits: u64, identify: bool) -> Job {
    let point = |letter| match letter {
        'g' => GENERATOR.into(),
        'o' => format!("{:0<96}", "c"),
        '3' => format!("{:0<96}", "8"),
        _ => "xx".into(),
    };
    let points: Vec<String> = letters.chars().map(point).collect();
    let body = json!({
        "curve": "bls12-381", "group": "g1", "soundness_bits": soundness_bits, "identify": identify, "points": points,
    });
    let metrics = Metrics::new(Backend::Portable, 1, 1).unwrap();
    let context =
        Context::new(Settings::parse_from(["serve"]).into(), Budget::new(1 << 20, counter()), &metrics).unwrap();
    let validate = &operations::ALL[0];
    let mut lease = context.budget.reserve(0);
    let request =
        rest::json::read(&validate.fields, body.to_string().as_bytes(), &mut lease, &context.settings).unwrap();
    Job::new(engine::Options::new(validate, &request, None, &context).unwrap(), request, &context.settings).unwrap()
}

fn whole(job: &Job) -> Chunk<'_> {
    Chunk { job, items: 0..job.count() }
}

fn counter() -> IntCounter {
    IntCounter::new("panics", "panics").unwrap()
}

#[test]
fn each_member_gets_its_own_findings() {
    let jobs = [job("3g3", 128, true), job("", 60, true), job("gog", 200, false), job("3ggxo3", 128, true)];
    let mut chunks: Vec<_> = jobs.iter().map(whole).collect();
    chunks[3].items = 2..6;
    let found: Vec<(Vec<_>, _)> = run(&chunks, &counter())
        .into_iter()
        .map(Result::unwrap)
        .map(|found| (found.invalid.iter().map(|it| (it.index, it.reason)).collect(), found.identity_count))
        .collect();
    let expected = [
        (vec![(0, Reason::NotInSubgroup), (2, Reason::NotInSubgroup)], 0),
        (vec![], 0),
        (vec![], 1),
        (vec![(3, Reason::BadHex), (5, Reason::NotInSubgroup)], 1),
    ];
    assert_eq!(found, expected);
}

#[test]
fn a_pool_runs_at_the_highest_soundness_asked() {
    let jobs = [job("g", 60, true), job("g", 200, true), job("g", 128, true)];
    let chunks: Vec<_> = jobs.iter().map(whole).collect();
    assert_eq!(call_library(&chunks).unwrap().soundness_bits, 200);
}

#[test]
fn a_neighbour_that_wants_only_a_verdict_does_not_end_the_check() {
    let jobs = [job("x", 128, false), job("g3", 128, false)];
    let chunks: Vec<_> = jobs.iter().map(whole).collect();
    assert!(run(&chunks, &counter()).into_iter().all(|found| found.unwrap().invalid.len() == 1));
}

#[test]
fn a_report_that_does_not_fit_gives_no_verdict() {
    let job = job("3g3", 128, true);
    let report = call_library(&[whole(&job)]).unwrap();
    assert!(distribute(report.clone(), &[whole(&job)]).is_ok());
    let faults: [fn(&mut Report<Computed>); 5] = [
        |report| report.results.push(None),
        |report| report.count -= 1,
        |report| report.soundness_bits = 127,
        |report| report.invalid.reverse(),
        |report| report.invalid[1].index = 3,
    ];
    for fault in faults {
        let mut report = report.clone();
        fault(&mut report);
        assert_eq!(distribute(report, &[whole(&job)]).err().map(|error| error.kind), Some(ErrorKind::Internal));
    }
}

#[test]
fn a_panic_in_a_pool_fails_only_the_member_at_fault() {
    let results = isolating_panics(&[1, 0, 4], &counter(), &|members| Ok(members.iter().map(|n| 8 / n).collect()));
    let results: Vec<_> = results.into_iter().map(|result| result.map_err(|error| error.kind)).collect();
    assert_eq!(results, [Ok(8), Err(ErrorKind::Internal), Ok(2)]);
}
