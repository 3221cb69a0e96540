//! The twisted Edwards curves: their encodings against vectors from the definitions, curve25519-dalek and arkworks.
//! The tests that every curve shares cover their `raw` points.

use crate::encodings::{convert, mutants};
use crate::plain::PlainGroup;
use crate::support::{
    backends, bytes, distinct_backends, for_each_curve, list, noted, refused_option, vectors, verdicts,
};
use crate::vectors::{Cases, assert_verdicts, cancelling_sets, cases, hidden, validators};
use ark_ec::twisted_edwards::{Affine, TECurveConfig};
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::{BigInteger, Field, PrimeField};
use ark_serialize::{CanonicalDeserialize, CanonicalSerialize, Compress, Validate};
use ark_std::UniformRand;
use curve25519_dalek::constants::{ED25519_BASEPOINT_POINT, EIGHT_TORSION};
use curve25519_dalek::edwards::CompressedEdwardsY;
use curve25519_dalek::traits::IsIdentity;
use num_bigint::BigUint;
use pointgate_core::Group::G1;
use pointgate_core::{Arithmetic, Curve, Encoding, Method, Multiplication, Reason, TateVariant, Validator};

macro_rules! for_each_edwards_curve {
    ($test:ident) => {
        for_each_curve!($test: ed25519 jubjub bandersnatch baby_jubjub);
    };
}

fn compressed_vectors_get_their_verdicts_and_coordinates(curve: Curve) {
    let vectors = vectors(curve);
    for encoding in curve.encodings(G1).into_iter().filter(|encoding| curve.width(G1, *encoding) == Some(32)) {
        let own = || list(&vectors["compressed"]).iter().filter(|case| case["encoding"] == encoding.name());
        let cases: Cases = own().map(|case| (bytes(&case["point"]), case["expect"].as_str().unwrap().into())).collect();
        assert!(cases.len() >= 8, "{encoding}");
        for (_, validator) in validators(curve, G1, backends()) {
            assert_verdicts(validator.encoding(encoding), &cases);
        }
        let valid = own().filter(|case| case["raw"].is_string());
        let (compressed, raw): (Vec<_>, Vec<_>) =
            valid.map(|case| (bytes(&case["point"]), bytes(&case["raw"]))).unzip();
        assert_eq!(convert(curve, G1, &compressed, encoding, Encoding::Raw), raw, "{encoding}");
        assert_eq!(convert(curve, G1, &raw, Encoding::Raw, encoding), compressed, "{encoding}");
    }
}
for_each_edwards_curve!(compressed_vectors_get_their_verdicts_and_coordinates);

/// Each list is a call of its own, so that a batch cannot owe its verdict to another forgery.
fn each_torsion_point_and_cancelling_set_is_named_among_members(curve: Curve) {
    let vectors = vectors(curve);
    let all = cases(&vectors, G1);
    let outsiders = all.iter().filter(|(_, expected)| expected == "not_in_subgroup").map(|case| vec![case.clone()]);
    for forgeries in outsiders.chain(cancelling_sets(&vectors, G1)) {
        for (_, validator) in validators(curve, G1, &distinct_backends()) {
            assert_verdicts(validator, &hidden(&all, &forgeries, 3));
        }
    }
}
for_each_edwards_curve!(each_torsion_point_and_cancelling_set_is_named_among_members);

/// Large enough to be condensed, and for a search to name the forgeries.
fn a_cancelling_pair_is_named_in_a_large_batch(curve: Curve) {
    let vectors = vectors(curve);
    let batch = hidden(&cases(&vectors, G1), &cancelling_sets(&vectors, G1)[0], 20_000);
    assert_verdicts(Validator::new(curve, G1).encoding(Encoding::Raw).method(Method::Batch), &batch);
}
for_each_edwards_curve!(a_cancelling_pair_is_named_in_a_large_batch);

fn clearing_multiplies_by_the_cofactor(curve: Curve) {
    let plain = PlainGroup::new(curve, G1);
    let cofactor = BigUint::from_bytes_be(&curve.cofactor(G1).unwrap());
    let points = noted(curve, G1, "valid + order");
    let images = Arithmetic::new(curve, G1).encoding(Encoding::Raw).clear_cofactor(&points).unwrap().points.unwrap();
    for (point, image) in points.iter().zip(images.iter()) {
        assert_eq!(image.unwrap(), plain.times(point, &cofactor));
    }
}
for_each_edwards_curve!(clearing_multiplies_by_the_cofactor);

/// The peers reduce y, or ignore the sign of x = 0. What they would not write themselves is malformed.
#[track_caller]
fn assert_agreement(curve: Curve, encoding: Encoding, originals: &[Vec<u8>], peer: impl Fn(&[u8]) -> &'static str) {
    let inputs = [originals, &mutants(originals, 250)].concat();
    let expected: Vec<_> = inputs.iter().map(|bytes| peer(bytes)).collect();
    assert!(["valid", "identity", "not_in_subgroup", "malformed"].iter().all(|kind| expected.contains(kind)));
    for (_, validator) in validators(curve, G1, &distinct_backends()) {
        let report = validator.encoding(encoding).validate(&inputs).unwrap();
        for ((verdict, expected), input) in verdicts(&report).into_iter().zip(&expected).zip(&inputs) {
            let is_malformed = ["bad_flags", "coordinate_out_of_range", "not_on_curve"].contains(&verdict);
            assert_eq!(if is_malformed { "malformed" } else { verdict }, *expected, "{}", hex::encode(input));
        }
    }
}

#[test]
fn mutated_rfc8032_bytes_get_the_verdict_of_dalek() {
    let multiples = (0..5u64).map(|n| ED25519_BASEPOINT_POINT * curve25519_dalek::Scalar::from(n));
    let points = multiples.flat_map(|member| EIGHT_TORSION.map(|torsion| member + torsion));
    let originals: Vec<_> = points.map(|point| point.compress().to_bytes().to_vec()).collect();
    assert_agreement(Curve::Ed25519, Encoding::Rfc8032, &originals, |bytes| {
        match CompressedEdwardsY::from_slice(bytes).unwrap().decompress() {
            Some(point) if point.compress().as_bytes() != bytes => "malformed",
            Some(point) if point.is_identity() => "identity",
            Some(point) if point.is_torsion_free() => "valid",
            Some(_) => "not_in_subgroup",
            None => "malformed",
        }
    });
}

fn serialized(point: &impl CanonicalSerialize, form: Compress) -> Vec<u8> {
    let mut bytes = Vec::new();
    point.serialize_with_mode(&mut bytes, form).unwrap();
    bytes
}

/// Our x is arkworks' over a root of `a_ratio`.
fn agrees_with_arkworks<C: TECurveConfig<BaseField: PrimeField>>(curve: Curve, a_ratio: u64) {
    let mut random = ark_std::test_rng();
    let members: Vec<Affine<C>> = (0..6).map(|_| Affine::rand(&mut random)).chain([Affine::zero()]).collect();
    let order_two = Affine::<C>::new_unchecked(0.into(), -C::BaseField::ONE);
    let outsiders = members.iter().map(|member| (*member + order_two).into_affine());
    let points: Vec<_> = members.iter().copied().chain(outsiders).collect();

    let root = C::BaseField::from(a_ratio).sqrt().unwrap();
    let raw = |point: &Affine<C>| [point.x / root.min(-root), point.y].map(|c| c.into_bigint().to_bytes_be()).concat();
    let raw: Vec<_> = members.iter().map(raw).collect();
    for (encoding, form) in [(Encoding::Arkworks, Compress::Yes), (Encoding::ArkworksUncompressed, Compress::No)] {
        let originals: Vec<_> = points.iter().map(|point| serialized(point, form)).collect();
        assert_eq!(convert(curve, G1, &raw, Encoding::Raw, encoding), originals[..members.len()]);
        assert_agreement(curve, encoding, &originals, |bytes| {
            match Affine::<C>::deserialize_with_mode(bytes, form, Validate::No) {
                Ok(point) if !point.is_on_curve() || serialized(&point, form) != bytes => "malformed",
                Ok(point) if point.is_zero() => "identity",
                Ok(point) if point.is_in_correct_subgroup_assuming_on_curve() => "valid",
                Ok(_) => "not_in_subgroup",
                Err(_) => "malformed",
            }
        });
    }
}

#[test]
fn mutated_bytes_get_the_verdict_of_arkworks_on_ed25519() {
    agrees_with_arkworks::<ark_ed25519::EdwardsConfig>(Curve::Ed25519, 1);
}

#[test]
fn mutated_bytes_get_the_verdict_of_arkworks_on_jubjub() {
    agrees_with_arkworks::<ark_ed_on_bls12_381::EdwardsConfig>(Curve::Jubjub, 1);
}

#[test]
fn mutated_bytes_get_the_verdict_of_arkworks_on_bandersnatch() {
    agrees_with_arkworks::<ark_ed_on_bls12_381_bandersnatch::EdwardsConfig>(Curve::Bandersnatch, 1);
}

#[test]
fn mutated_bytes_get_the_verdict_of_arkworks_on_baby_jubjub() {
    agrees_with_arkworks::<ark_ed_on_bn254::EdwardsConfig>(Curve::BabyJubjub, 168_700);
}

#[test]
fn published_points_have_their_published_bytes() {
    let base_point = Arithmetic::new(Curve::Ed25519, G1).generator().unwrap();
    assert_eq!(base_point, ED25519_BASEPOINT_POINT.compress().to_bytes());

    // The example point of EIP-2494, as circomlib packs it.
    let coordinates = [
        "17777552123799933955779906779655732241715742912184938656739573121738514868268",
        "2626589144620713026669568689430873010625803728049924121243784502389097019475",
    ];
    let raw = coordinates.map(|digits| digits.parse::<BigUint>().unwrap().to_bytes_be()).concat();
    let packed = convert(Curve::BabyJubjub, G1, &[raw], Encoding::Raw, Encoding::Circomlib);
    assert_eq!(hex::encode(&packed[0]), "53b81ed5bffe9545b54016234682e7b2f699bd42a5e9eae27ff4051bc698ce85");
}

#[test]
fn bandersnatchs_points_at_infinity_are_an_error_to_write_but_cancel_in_a_sum() {
    let curve = Curve::Bandersnatch;
    let raw = Arithmetic::new(curve, G1).multiplication(Multiplication::DoubleAndAdd);
    let r = curve.order();
    let [first, second] = &noted(curve, G1, "valid + order 2, at infinity")[..] else { panic!("there are two") };
    for outsider in [first, second] {
        assert_eq!(refused_option(raw.multiply_unchecked(outsider, &r)), "encoding");
        assert_eq!(refused_option(raw.linear_combination(&[(outsider, &r)])), "encoding");
    }
    assert_eq!(raw.linear_combination(&[(first, &r), (second, &r)]).unwrap(), noted(curve, G1, "order 2")[0]);
}

#[test]
fn the_offer_is_that_of_the_manual() {
    use {Encoding::*, Method::*};
    let offers: [(_, _, &[_], &[_]); 4] = [
        (Curve::Ed25519, Rfc8032, &[Arkworks, ArkworksUncompressed, Raw, Rfc8032], &[Auto, Order, Batch]),
        (Curve::Jubjub, Rfc8032, &[Gnark, Arkworks, ArkworksUncompressed, Raw, Rfc8032], &[Auto, Tate, Order, Batch]),
        (Curve::Bandersnatch, Raw, &[Gnark, Arkworks, ArkworksUncompressed, Raw, Rfc8032], &[Auto, Tate, Order, Batch]),
        (
            Curve::BabyJubjub,
            Raw,
            &[Gnark, Arkworks, ArkworksUncompressed, Raw, Rfc8032, Circomlib],
            &[Auto, Tate, Order, Batch],
        ),
    ];
    for (curve, default, encodings, methods) in offers {
        assert_eq!(curve.default_encoding(G1), default);
        assert_eq!(curve.encodings(G1), encodings);
        assert_eq!(curve.methods(G1), methods);
        let arithmetic = Arithmetic::new(curve, G1);
        let generator = arithmetic.generator().unwrap();
        assert_eq!(refused_option(arithmetic.check_by_tate(&generator, TateVariant::WithoutPrecomputation)), "curve");
        assert_eq!(
            refused_option(arithmetic.multiplication(Multiplication::Endomorphism).multiply(&generator, &[2])),
            "curve"
        );
        assert_eq!(refused_option(Validator::new(curve, G1).method(Endomorphism).validate(&[generator])), "method");
    }
}

#[test]
fn hints_name_the_identity_and_the_sign_of_zero() {
    let hint = |encoding, bytes: &[u8], reason| {
        Validator::new(Curve::Jubjub, G1).encoding(encoding).hint(bytes, reason).unwrap()
    };
    assert!(hint(Encoding::Raw, &[0; 64], Reason::NotOnCurve).ends_with("00, 62 zero bytes, 01"));
    assert!(hint(Encoding::Rfc8032, &[0; 32], Reason::NotInSubgroup).ends_with("01, 30 zero bytes, 00"));
    let uncompressed = hint(Encoding::ArkworksUncompressed, &[0; 64], Reason::NotOnCurve);
    assert!(uncompressed.ends_with("32 zero bytes, 01, 31 zero bytes"));
    assert!(hint(Encoding::Rfc8032, &[&[1][..], &[0; 30], &[0x80]].concat(), Reason::BadFlags).starts_with("x is 0"));
}
