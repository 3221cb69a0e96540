use crate::{samples::*, support::*};
use ark_bls12_381::Bls12_381;
use ark_bn254::Bn254;
use pointgate_files::{CheckOptions, Input};
use std::io::{self, Cursor, Read, Seek, SeekFrom};

#[test]
fn every_kind_of_file_is_valid_on_both_curves() {
    for (files, count, identities) in [
        ([Sections::ptau::<Bn254>(TAU), Sections::ptau::<Bls12_381>(TAU)], 20 + 14, 0),
        ([Sections::groth16::<Bn254>(), Sections::groth16::<Bls12_381>()], 6 + 24 + 4, 1),
        ([Sections::plonk::<Bn254>(), Sections::plonk::<Bls12_381>()], 9 + 10, 1),
        ([Sections::fflonk::<Bn254>(), Sections::fflonk::<Bls12_381>()], 2 + 54, 0),
    ] {
        for file in files {
            let report = check(file.bytes());
            assert!(report.is_valid() && report.warnings.is_empty(), "{report:?}");
            assert_eq!((report.count, report.identity_count), (count, identities));
        }
    }
}

#[test]
fn a_bad_point_is_named_by_section_index_and_offset() {
    let outsider = montgomery(&[outside_bn254_g2()]);
    let key = Sections::groth16::<Bn254>();
    for (section, offset, place) in [
        (7, 3 * 128, "section 7 (B2), index 3"),
        (2, 84 + 2 * 64 + 128, "section 2 (gamma2)"),
        (10, 68 + 3 * 64, "section 10 (contributions, G2), index 0"),
    ] {
        let file = key.changed(|key| key.body(section)[offset..][..128].copy_from_slice(&outsider));
        let byte = file.windows(128).position(|window| window == outsider).unwrap();
        assert_eq!(findings(&check(&file)), [format!("{place}, byte {byte}: not_in_subgroup")]);
    }
    let zero_alpha = key.changed(|key| key.body(2)[84..][..64].fill(0));
    assert!(findings(&check(zero_alpha))[0].ends_with(": identity"));
}

#[test]
fn a_key_without_contribution_is_unsafe() {
    let file = Sections::groth16::<Bn254>().changed(|key| {
        key.body(2).copy_within(340..468, 532);
        key.body(2)[468..532].copy_from_slice(&montgomery(&multiples::<ark_bn254::G1Affine>(1)));
        *key.body(10) = vec![0; 68];
    });
    let report = check(file);
    assert_eq!(faults(&report), ["no_contribution", "gamma_equals_delta"]);
}

#[test]
fn inconsistent_files_are_refused() {
    let ptau = Sections::ptau::<Bn254>(TAU);
    let key = Sections::groth16::<Bn254>();
    for (file, cause) in [
        ([ptau.bytes(), vec![0]].concat(), "1 trailing bytes"),
        (ptau.changed(|it| it.1.push((3, vec![]))), "section 3 occurs twice"),
        (ptau.changed(|it| _ = it.1.remove(3)), "section 4 is missing"),
        (ptau.changed(|it| it.1.push((13, vec![]))), "section 12 is missing"),
        (ptau.changed(|it| it.body(2).truncate(6 * 64)), "section 2 (tauG1) has 384 bytes, but the header calls for 7"),
        (ptau.changed(|it| it.body(1)[36] = 32), "calls for 8589934591 points"),
        (ptau.changed(|it| it.body(1)[36] = 64), "the power 64"),
        (ptau.changed(|it| it.body(1)[4] ^= 1), "neither bn254 nor bls12-381"),
        (ptau.changed(|it| it.body(1)[..4].fill(0xff)), "section 1 is too short"),
        (ptau.changed(|it| it.body(1).push(0)), "1 bytes more than its fields"),
        (ptau.changed(|it| it.body(7)[..4].fill(0xff)), "too short for the contributions"),
        (ptau.changed(|it| it.body(7).push(0)), "1 bytes after its 1 contributions"),
        (key.changed(|it| it.body(1)[0] = 3), "protocol 3"),
        (key.changed(|it| it.body(2)[40] ^= 1), "another scalar field"),
        (key.changed(|it| it.body(2)[76] = 5), "5 public inputs but only 5 wires"),
        (key.changed(|it| it.body(4).push(0)), "section 4 has 49 bytes"),
        (Sections::plonk::<Bn254>().changed(|it| it.body(12).push(0)), "section 12 has 1921 bytes"),
    ] {
        assert_refused(file, cause);
    }
}

#[test]
fn every_truncation_is_refused() {
    let file = Sections::ptau::<Bn254>(TAU).bytes();
    for length in 4..file.len() {
        assert_refused(&file[..length], "truncated");
    }
}

#[test]
fn an_unknown_section_is_reported() {
    let report = check(Sections::groth16::<Bn254>().changed(|key| key.1.push((99, vec![1; 64]))));
    assert!(says(&report, "section 99 is unknown and was not checked"));
}

/// Becomes another file once its last byte has been read, which the look ahead does when the headers come last.
struct Rewritten {
    file: Cursor<Vec<u8>>,
    next: Option<Vec<u8>>,
    ends_to_go: u8,
}

impl Read for Rewritten {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        if count > 0 && self.file.position() == self.file.get_ref().len() as u64 {
            self.ends_to_go = self.ends_to_go.saturating_sub(1);
        }
        Ok(count)
    }
}

impl Seek for Rewritten {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        if let Some(next) = self.next.take_if(|_| self.ends_to_go == 0) {
            *self.file.get_mut() = next;
        }
        self.file.seek(position)
    }
}

#[test]
fn a_file_that_changes_after_the_look_ahead_is_refused() {
    let key = Sections::groth16::<Bn254>();
    for next in [
        key.changed(|key| key.body(2)[100] ^= 1),
        key.changed(|key| key.1.swap(4, 5)),
        [key.bytes(), vec![0]].concat(),
        key.bytes()[..300].to_vec(),
    ] {
        // The end is reached once to detect the format and once for the header.
        let file = Rewritten { file: Cursor::new(key.bytes()), next: Some(next), ends_to_go: 2 };
        let error = list_input(Input::seekable(file), &CheckOptions::default()).unwrap_err();
        assert_eq!(error.to_string(), "the file changed while it was being read");
    }
}
