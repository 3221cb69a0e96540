//! Every encoding: against arkworks, blst and published generators, and strict about everything else.

use crate::support::{backends, refused_option, vectors, verdicts};
use crate::vectors::cases;
use ark_ec::{AffineRepr, CurveGroup, pairing::Pairing};
use ark_serialize::{CanonicalSerialize, Compress};
use ark_std::UniformRand;
use ark_std::rand::Rng;
use pointgate_core::{Curve, Encoding, Error, Group, Method, Reason, Validator};

pub fn convert(curve: Curve, group: Group, points: &[Vec<u8>], from: Encoding, to: Encoding) -> Vec<Vec<u8>> {
    let report = Validator::new(curve, group).encoding(from).output_encoding(to).validate(points).unwrap();
    report.points.unwrap().iter().map(|point| point.expect("a valid point").to_vec()).collect()
}

fn verdict(curve: Curve, group: Group, encoding: Encoding, bytes: &[u8]) -> &'static str {
    let validator = Validator::new(curve, group).encoding(encoding);
    // With an output, a compressed point is decompressed and not tested by its x alone.
    let both = [validator, validator.output_encoding(Encoding::Raw)]
        .map(|validator| verdicts(&validator.validate(&[bytes]).unwrap())[0]);
    assert_eq!(both[0], both[1]);
    both[0]
}

fn valid_raw(curve: Curve, group: Group) -> Vec<Vec<u8>> {
    let cases = cases(&vectors(curve), group).into_iter();
    cases.filter(|(_, expected)| expected == "valid" || expected == "identity").map(|(point, _)| point).collect()
}

#[test]
fn every_encoding_round_trips() {
    for (curve, group) in Curve::ALL.iter().flat_map(|curve| curve.groups().iter().map(|group| (*curve, *group))) {
        let raw = valid_raw(curve, group);
        for encoding in curve.encodings(group) {
            let encoded = convert(curve, group, &raw, Encoding::Raw, encoding);
            for &backend in backends().iter().filter(|_| encoding != Encoding::Raw) {
                let validator =
                    Validator::new(curve, group).encoding(encoding).backend(backend).output_encoding(Encoding::Raw);
                let decoded = validator.validate(&encoded).unwrap().points.unwrap();
                assert!(decoded.iter().eq(raw.iter().map(|point| Some(&point[..]))), "{validator:?}");
            }
        }
    }
}

#[test]
fn generators_have_their_published_bytes() {
    use {Curve::*, Encoding::*};
    let published = [
        (
            Bls12_381,
            Zcash,
            "97f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb",
        ),
        (Bn254, Gnark, "8000000000000000000000000000000000000000000000000000000000000001"),
        (Bn254, Arkworks, "0100000000000000000000000000000000000000000000000000000000000000"),
        (
            Bls12_377,
            Gnark,
            "a08848defe740a67c8fc6225bf87ff5485951e2caa9d41bb188282c8bd37cb5cd5481512ffcd394eeab9b16eb21be9ef",
        ),
        (
            Bls12_377,
            Arkworks,
            "efe91bb26eb1b9ea4e39cdff121548d55ccb37bdc8828218bb419daa2c1e958554ff87bf2562fcc8670a74fede488880",
        ),
        (Bls24_315, Gnark, "a41a0a424393988da1b2b117076ef6e4f54b344cc46dde3c983603a832cb638dbf4b721710866097"),
        (
            P384,
            Sec1,
            "03aa87ca22be8b05378eb1c71ef320ad746e1d3b628ba79b9859f741e082542a385502f25dbf55296c3a545e3872760ab7",
        ),
        (Bn254, Snarkjs, "9d0d8fc58d435dd3"),
    ];
    for (curve, encoding, expected) in published {
        let generator = &convert(curve, Group::G1, &valid_raw(curve, Group::G1)[..1], Raw, encoding)[0];
        assert!(hex::encode(generator).starts_with(expected), "{curve} {encoding}");
    }
}

fn serialized(value: &impl CanonicalSerialize, form: Compress) -> Vec<u8> {
    let mut bytes = Vec::new();
    value.serialize_with_mode(&mut bytes, form).unwrap();
    bytes
}

fn points_agree_with_arkworks<A: AffineRepr>(curve: Curve, group: Group) {
    let mut random = ark_std::test_rng();
    let points: Vec<A> = (0..12).map(|_| A::Group::rand(&mut random).into_affine()).chain([A::zero()]).collect();
    let [short, long] = [Compress::Yes, Compress::No]
        .map(|form| points.iter().map(|point| serialized(point, form)).collect::<Vec<_>>());
    assert_eq!(convert(curve, group, &short, Encoding::Arkworks, Encoding::ArkworksUncompressed), long);
    assert_eq!(convert(curve, group, &long, Encoding::ArkworksUncompressed, Encoding::Arkworks), short);
}

fn agrees_with_arkworks<E: Pairing>(curve: Curve) {
    points_agree_with_arkworks::<E::G1Affine>(curve, Group::G1);
    points_agree_with_arkworks::<E::G2Affine>(curve, Group::G2);
    let value = serialized(&E::pairing(E::G1Affine::generator(), E::G2Affine::generator()), Compress::No);
    let reversed: Vec<u8> = value.iter().rev().copied().collect();
    assert_eq!(convert(curve, Group::Gt, &[value], Encoding::Arkworks, Encoding::Gnark), [reversed]);
}

#[test]
fn encodings_agree_with_arkworks() {
    agrees_with_arkworks::<ark_bls12_381::Bls12_381>(Curve::Bls12_381);
    agrees_with_arkworks::<ark_bls12_377::Bls12_377>(Curve::Bls12_377);
    agrees_with_arkworks::<ark_bn254::Bn254>(Curve::Bn254);
}

/// Bit flips, with a bias toward the flag bytes, and cleared or filled stretches.
pub fn mutants(originals: &[Vec<u8>], count: usize) -> Vec<Vec<u8>> {
    let mut random = ark_std::test_rng();
    let mut mutate = |mut bytes: Vec<u8>| {
        let last = bytes.len() - 1;
        let anywhere = random.gen_range(0..bytes.len());
        match random.gen_range(0..7) {
            0 | 1 => bytes[0] ^= 0x80 >> random.gen_range(0..4),
            2 => bytes[last] ^= 0x80 >> random.gen_range(0..3),
            3 => bytes[anywhere.min(1)..].fill(0),
            4 => bytes[anywhere / 8 * 8..].fill(0xff),
            _ => bytes[anywhere] ^= 1 << random.gen_range(0..8),
        }
        bytes
    };
    originals.iter().cycle().take(count).map(|bytes| mutate(bytes.clone())).collect()
}

#[test]
fn whatever_is_accepted_is_canonical() {
    for curve in [
        Curve::Bls12_381,
        Curve::Bls12_377,
        Curve::Bn254,
        Curve::Bls24_315,
        Curve::P521,
        Curve::Bw14_382,
        Curve::BabyJubjub,
    ] {
        for &group in curve.groups().iter().filter(|group| **group == Group::G1 || curve != Curve::Bw14_382) {
            for encoding in curve.encodings(group) {
                let mutants = mutants(&convert(curve, group, &valid_raw(curve, group), Encoding::Raw, encoding), 120);
                let report = Validator::new(curve, group)
                    .encoding(encoding)
                    .output_encoding(encoding)
                    .validate(&mutants)
                    .unwrap();
                assert!(!report.is_valid());
                for (output, input) in report.points.unwrap().iter().zip(&mutants) {
                    assert!(
                        output.is_none_or(|output| output == input),
                        "{curve} {group} {encoding} {}",
                        hex::encode(input)
                    );
                }
            }
        }
    }
}

/// blst reads the form from the flags and has one code for all malformed bytes.
fn blst_verdict(group: Group, compressed: bool, bytes: &[u8]) -> &'static str {
    use blst::{BLST_ERROR::*, min_pk};
    let outcome = match group {
        _ if (bytes[0] >> 7 == 1) != compressed => Err(BLST_BAD_ENCODING),
        Group::G1 => min_pk::PublicKey::key_validate(bytes).map(drop),
        _ => min_pk::Signature::sig_validate(bytes, true).map(drop),
    };
    match outcome {
        Ok(()) => "valid",
        Err(BLST_PK_IS_INFINITY) => "identity",
        Err(BLST_POINT_NOT_ON_CURVE) => "not_on_curve",
        Err(BLST_POINT_NOT_IN_GROUP) => "not_in_subgroup",
        Err(_) => "malformed",
    }
}

#[test]
fn mutated_zcash_bytes_get_the_verdict_of_blst() {
    let curve = Curve::Bls12_381;
    for (group, encoding) in
        [Group::G1, Group::G2].into_iter().flat_map(|g| [(g, Encoding::Zcash), (g, Encoding::ZcashUncompressed)])
    {
        let mutants = mutants(&convert(curve, group, &valid_raw(curve, group), Encoding::Raw, encoding), 600);
        let expected: Vec<_> =
            mutants.iter().map(|bytes| blst_verdict(group, encoding == Encoding::Zcash, bytes)).collect();
        let methods = curve
            .methods(group)
            .into_iter()
            .filter(|method| matches!(method, Method::Endomorphism | Method::Batch | Method::PrefilterBatch));
        for (method, &backend) in methods.flat_map(|method| backends().iter().map(move |backend| (method, backend))) {
            let report = Validator::new(curve, group)
                .encoding(encoding)
                .backend(backend)
                .method(method)
                .validate(&mutants)
                .unwrap();
            for ((ours, theirs), bytes) in verdicts(&report).into_iter().zip(&expected).zip(&mutants) {
                let malformed = matches!(ours, "bad_flags" | "bad_infinity" | "coordinate_out_of_range");
                assert_eq!(if malformed { "malformed" } else { ours }, *theirs, "{group} {}", hex::encode(bytes));
            }
        }
    }
}

/// `width` bytes that are zero but for `first` and `last`.
fn sparse(width: usize, first: u8, last: u8) -> Vec<u8> {
    [&[first], &vec![0; width - 2][..], &[last]].concat()
}

#[test]
fn each_flaw_gets_its_reason() {
    use {Curve::*, Encoding::*};
    let minus_one = |first: u8| {
        let mut bytes = Bls12_377.modulus();
        (bytes[0], bytes[47]) = (bytes[0] | first, 0);
        bytes
    };
    let cases = [
        (Bls12_381, Zcash, sparse(49, 0xc0, 0), "bad_length"),
        (Bls12_381, Zcash, Vec::new(), "bad_length"),
        (Bls12_381, Zcash, sparse(48, 0, 0), "bad_flags"),
        (Bls12_381, Zcash, sparse(48, 0xe0, 0), "bad_flags"),
        (Bls12_381, Zcash, sparse(48, 0xc0, 1), "bad_infinity"),
        (Bls12_381, Zcash, sparse(48, 0xc1, 0), "bad_infinity"),
        (Bls12_381, Zcash, sparse(48, 0x9f, 0), "coordinate_out_of_range"),
        (Bls12_381, Zcash, sparse(48, 0x80, 1), "not_on_curve"),
        (Bls12_381, Zcash, sparse(48, 0x80, 0), "not_in_subgroup"),
        (Bls12_381, ZcashUncompressed, sparse(96, 0x80, 0), "bad_flags"),
        (Bls12_381, ZcashUncompressed, sparse(96, 0x20, 2), "bad_flags"),
        (Bls12_381, ZcashUncompressed, sparse(96, 0, 0), "not_on_curve"),
        (Bls12_381, ZcashUncompressed, sparse(96, 0x40, 0), "identity"),
        (Bls12_381, Evm, sparse(128, 1, 2), "coordinate_out_of_range"),
        (Bls12_381, Evm, sparse(128, 0, 2), "not_in_subgroup"),
        (Bls12_381, Evm, sparse(128, 0, 0), "identity"),
        // (−1, 0): only the clear sign is canonical, and x³ + b = 0 must not pass the test without y.
        (Bls12_377, Gnark, minus_one(0x80), "not_in_subgroup"),
        (Bls12_377, Gnark, minus_one(0xa0), "bad_flags"),
        (Bn254, Evm, sparse(64, 0x40, 0), "coordinate_out_of_range"),
        (Bn254, Gnark, sparse(32, 0, 1), "bad_flags"),
        (Bn254, Gnark, sparse(32, 0x40, 0), "identity"),
        (Bn254, GnarkUncompressed, sparse(64, 0x40, 0), "bad_flags"),
        (Bn254, GnarkUncompressed, sparse(64, 0, 0), "identity"),
        (Bn254, Arkworks, sparse(32, 0, 0xc0), "bad_flags"),
        (Bn254, Arkworks, sparse(32, 1, 0x40), "bad_infinity"),
        (Bn254, ArkworksUncompressed, [sparse(32, 1, 0), sparse(32, 2, 0)].concat(), "valid"),
        (Bn254, ArkworksUncompressed, [sparse(32, 1, 0), sparse(32, 2, 0x80)].concat(), "bad_flags"),
        (Bn254, ArkworksUncompressed, sparse(64, 0, 0), "not_on_curve"),
        (P384, Sec1, vec![0], "identity"),
        (P384, Sec1, vec![2], "bad_length"),
        (P384, Sec1, sparse(49, 0, 0), "bad_flags"),
        (P384, Sec1, sparse(49, 5, 0), "bad_flags"),
        (P384, Sec1Uncompressed, sparse(97, 6, 0), "bad_flags"),
        (Bw14_382, Sec1, sparse(49, 2, 0), "not_in_subgroup"),
    ];
    for (curve, encoding, bytes, expected) in cases {
        assert_eq!(verdict(curve, Group::G1, encoding, &bytes), expected, "{curve} {encoding} {}", hex::encode(&bytes));
    }
}

#[test]
fn the_test_without_y_agrees_with_the_definition() {
    use Curve::*;
    for curve in [Bls12_381, Bls12_377, Bls12_377Strong, Bls12_376Strong] {
        let outsiders =
            cases(&vectors(curve), Group::G1).into_iter().filter(|(_, expected)| expected == "not_in_subgroup");
        let small = (0..40).map(|x| sparse(curve.modulus().len(), 0, x));
        let xs = outsiders.map(|(point, _)| point[..point.len() / 2].to_vec()).chain(small);
        let points: Vec<_> = xs.map(|x| [&[2], &x[..]].concat()).collect();
        let validator = Validator::new(curve, Group::G1).encoding(Encoding::Sec1);
        let [fast, plain] =
            [Method::Endomorphism, Method::Order].map(|method| validator.method(method).validate(&points).unwrap());
        assert_eq!((fast.invalid.len(), fast.invalid), (points.len(), plain.invalid));
    }
}

#[test]
fn hints_name_the_likely_cause() {
    let curve = Curve::Bls12_381;
    let hint = |group, encoding, bytes: &[u8]| {
        let validator = Validator::new(curve, group).encoding(encoding);
        validator.hint(bytes, validator.validate(&[bytes]).unwrap().invalid[0].reason).unwrap_or_default()
    };
    let generator =
        |group, encoding| convert(curve, group, &valid_raw(curve, group)[..1], Encoding::Raw, encoding).remove(0);
    assert!(hint(Group::G1, Encoding::Zcash, &[0; 48]).contains("c0, 46 zero bytes, 00"));
    assert!(
        hint(Group::G1, Encoding::Zcash, &generator(Group::G1, Encoding::Evm))
            .ends_with("g1 element in the encoding evm")
    );
    assert!(
        hint(Group::G1, Encoding::Zcash, &generator(Group::G2, Encoding::Zcash))
            .ends_with("g2 element in the encoding zcash")
    );
    assert!(
        hint(Group::G2, Encoding::Raw, &generator(Group::G2, Encoding::ZcashUncompressed)).contains("opposite order")
    );
    assert_eq!(hint(Group::G1, Encoding::Zcash, &sparse(48, 0x80, 0)), "");
}

#[test]
fn options_that_do_not_apply_are_errors() {
    let g1 = Validator::new(Curve::Bn254, Group::G1);
    let option = |validator: Validator| refused_option(validator.validate(&[[0; 64]]));
    assert_eq!(option(Validator::new(Curve::P384, Group::G2)), "group");
    assert_eq!(option(g1.encoding(Encoding::Zcash)), "encoding");
    assert_eq!(option(g1.output_encoding(Encoding::Zcash)), "output_encoding");
    assert_eq!(option(g1.method(Method::Batch)), "method");
    assert_eq!([0, 257].map(|bits| option(g1.soundness_bits(bits))), ["soundness_bits"; 2]);
    assert!(matches!(g1.validate_packed(&[0; 65]), Err(Error::LeftoverBytes { length: 65, width: 64, .. })));
    assert_eq!(g1.validate_packed(&[]).unwrap().method, Method::CurveEquation);
    assert_eq!(g1.reject_identity(true).validate_packed(&[0; 64]).unwrap().invalid[0].reason, Reason::Identity);
    assert_eq!(["ALT-BN128", "Bls12_381"].map(str::parse), [Ok(Curve::Bn254), Ok(Curve::Bls12_381)]);
}
