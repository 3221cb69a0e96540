//! The library's decoders for every curve, group and encoding: a valid point has one spelling.
#![no_main]

use pointgate_core::{Curve, Encoding, Group, Validator};

fn pick<T: Copy>(values: &[T], byte: u8) -> T {
    values[usize::from(byte) % values.len()]
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [curve, group, encoding, bytes @ ..] = input else { return };
    let curve = pick(Curve::ALL, *curve);
    let group = pick(Group::ALL, *group);
    let encoding = pick(Encoding::ALL, *encoding);
    let Some(width) = curve.width(group, encoding) else { return };
    let mut point = bytes.to_vec();
    point.resize(width, 0);

    let validator = Validator::new(curve, group).encoding(encoding);
    let report = validator.output_encoding(encoding).validate(&[&point]).unwrap();
    match report.invalid.first() {
        Some(invalid) => _ = validator.hint(&point, invalid.reason),
        // Some libraries write the identity in more than one way.
        None if !report.identities.is_empty() => {}
        None => assert_eq!(report.points.unwrap().get(0), Some(&point[..]), "{curve} {group} in {encoding}"),
    }
});
