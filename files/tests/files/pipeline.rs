use crate::{samples::*, support::*};
use ark_bn254::Bn254;
use pointgate_core::{Method, Reason};
use pointgate_files::{CheckOptions, Error, FileReport, Input, Judge, PointKind, Refusals};
use sha2::{Digest, Sha256};
use std::{
    io::{self, Read},
    num::NonZeroUsize,
};

struct Crowd<F>(F);

impl<F: Fn(PointKind, &[u8]) -> Result<Refusals, Error> + Sync> Judge for Crowd<F> {
    fn concurrency(&self) -> usize {
        4
    }

    fn judge(&self, kind: PointKind, packed: &[u8], _: &CheckOptions) -> Result<Refusals, Error> {
        self.0(kind, packed)
    }
}

fn in_chunks_of(points: usize) -> CheckOptions {
    with(|it| it.chunk_points = NonZeroUsize::new(points).unwrap())
}

fn check_stream(
    file: impl Read,
    options: &CheckOptions,
    judge: impl Fn(PointKind, &[u8]) -> Result<Refusals, Error> + Sync,
) -> Result<FileReport, Error> {
    pointgate_files::check(Input::stream(file), options, Some(&Crowd(judge)), &())
}

fn honestly(kind: PointKind, packed: &[u8]) -> Result<Refusals, Error> {
    Refusals::of(kind, packed, &CheckOptions::default())
}

/// 60 lines, of which every third is bad, and the findings on them.
fn mixed_list() -> (String, Vec<String>) {
    let mut lines = g1_hex(60);
    let mut expected = Vec::new();
    for index in (2..60).step_by(3) {
        let (bad, reason) =
            if index % 2 == 0 { (hex(order_three()), "not_in_subgroup") } else { ("0xabc".into(), "bad_hex") };
        lines[index] = bad;
        expected.push(format!("line {}: {reason}", index + 1));
    }
    (lines.join("\n"), expected)
}

#[test]
fn findings_are_in_file_order_whatever_the_chunks() {
    let (file, expected) = mixed_list();
    for points in [1, 7, 50, 1000] {
        let report = check_stream(file.as_bytes(), &in_chunks_of(points), honestly).unwrap();
        assert_eq!(findings(&report), expected);
        assert!(report.invalid().map(|point| point.index).eq((2..60).step_by(3)));
        let odd_digits = report.invalid().filter(|point| point.hint == Some("an odd number of hex digits"));
        assert!(odd_digits.map(|point| point.index).eq((5..48).step_by(6)), "only the first 16 have hints");
    }
}

#[test]
fn a_limit_on_the_list_keeps_the_first_and_counts_all() {
    let (file, expected) = mixed_list();
    for limit in [0, 5] {
        let mut options = in_chunks_of(7);
        options.max_listed = limit;
        let report = check_stream(file.as_bytes(), &options, honestly).unwrap();
        assert_eq!(
            (findings(&report), report.invalid_count, report.is_valid()),
            (expected[..limit].to_vec(), 20, false)
        );
    }
}

#[test]
fn the_hash_covers_every_byte_of_a_file_or_stream() {
    let padded = |text: String| format!("\u{feff}{text}{}", " ".repeat(100_000)).into_bytes();
    for file in [
        padded(g1_hex(2).join("\n")),
        padded(deposits().to_string()),
        g1(2).concat(),
        Sections::plonk::<Bn254>().bytes(),
    ] {
        for report in [check(&file), check_stream(&file[..], &CheckOptions::default(), honestly).unwrap()] {
            assert_eq!((report.sha256, report.bytes), (Sha256::digest(&file).into(), file.len() as u64));
        }
    }
}

/// The same line again and again.
struct Endless(Vec<u8>, usize);

impl Read for Endless {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = (&self.0[self.1..]).read(buffer)?;
        self.1 = (self.1 + count) % self.0.len();
        Ok(count)
    }
}

#[test]
fn a_failing_judge_stops_the_reader_and_gives_no_report() {
    let mut file = Endless(format!("{}\n", g1_hex(1)[0]).into_bytes(), 0).take(1 << 26);
    let error = check_stream(&mut file, &in_chunks_of(10), |_, _| Err(Error::Judge("down".into()))).unwrap_err();
    assert_eq!(error.to_string(), "down");
    assert!(file.limit() > 1 << 25);
}

#[test]
fn impossible_verdicts_are_errors() {
    for indices in [&[3][..], &[1, 1], &[2, 0]] {
        let refused: Vec<_> = indices.iter().map(|&index| (index, Reason::NotOnCurve)).collect();
        let judge = |_, _: &[u8]| Ok(Refusals { method: Method::Batch, refused: refused.clone() });
        assert!(matches!(check_stream(&g1(3).concat()[..], &CheckOptions::default(), judge), Err(Error::Judge(_))));
    }
}

#[test]
fn a_judge_that_passes_an_undecodable_point_cannot_make_relations_hold() {
    let file = KZG.text().replace(&hexes(&KZG.monomial)[2], &"00".repeat(48));
    for points in [3, 1000] {
        assert!(
            check_stream(file.as_bytes(), &in_chunks_of(points), |_, _| Ok(Refusals {
                method: Method::Batch,
                refused: vec![]
            }))
            .is_err()
        );
    }
}
