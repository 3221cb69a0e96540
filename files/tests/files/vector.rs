use crate::{samples::*, support::*};
use ark_serialize::CanonicalSerialize;
use pointgate_core::{Curve, Encoding, Group};
use pointgate_files::Format;

fn gnark(points: &[Vec<u8>]) -> Vec<u8> {
    [(points.len() as u32).to_be_bytes().to_vec(), points.concat()].concat()
}

#[test]
fn the_three_framings_are_told_apart() {
    let mut points = g1(5);
    points[3] = order_three();
    let arkworks = [5u64.to_le_bytes().to_vec(), points.concat()].concat();
    for (file, format, byte) in [
        (points.concat(), Format::Packed, 144),
        (gnark(&points), Format::Gnark, 148),
        (arkworks, Format::Arkworks, 152),
    ] {
        let report = check(file);
        assert_eq!((report.format, report.count), (format, 5));
        assert_eq!(findings(&report), [format!("points, index 3, byte {byte}: not_in_subgroup")]);
    }
}

#[test]
fn a_vector_of_another_width_asks_for_flags() {
    let mut file = Vec::new();
    multiples::<ark_bn254::G2Affine>(3).serialize_uncompressed(&mut file).unwrap();
    assert_refused(&file, "--curve bn254 --group g2 --encoding arkworks-uncompressed");

    let flags = with(|it| {
        it.curve = Some(Curve::Bn254);
        it.group = Some(Group::G2);
        it.encoding = Some(Encoding::ArkworksUncompressed);
    });
    let report = check_with(file, &flags);
    assert!(report.is_valid() && report.count == 3);
}

#[test]
fn a_count_must_match_the_bytes_present() {
    let file = gnark(&g1(50));
    assert_refused(&file[..file.len() - 1], "declares 50 points");
    assert_refused(&file[..48 * 7], "it is truncated");
    assert_refused([file, vec![0]].concat(), "trailing bytes");
    assert_refused(&g1(3).concat()[..140], "44 are left over");
    assert_refused_with(
        [0xff; 56],
        &with(|it| it.format = Some(Format::Arkworks)),
        "declares 18446744073709551615 points",
    );
    assert_refused_with([0; 3], &with(|it| it.format = Some(Format::Gnark)), "ends within the gnark vector's count");
    assert_refused_with([0; 49], &with(|it| it.format = Some(Format::Packed)), "1 are left over");
}

#[test]
fn packed_points_may_start_with_zeros() {
    let report = check([vec![0; 48], g1(2).concat()].concat());
    assert_eq!(findings(&report), ["points, index 0, byte 0: bad_flags"]);
}
