//! RFC 9380's suites for BLS12-381, against blst, arkworks and the published vectors.

use crate::support::{backends, bytes, list, random_bytes, refused_operand, refused_option};
use ark_bls12_381::{Fq, Fq2, g1, g2};
use ark_ec::AffineRepr;
use ark_ec::hashing::curve_maps::wb::{WBConfig, WBMap};
use ark_ec::hashing::map_to_curve_hasher::MapToCurve;
use ark_ff::{BigInteger, Field, PrimeField, UniformRand};
use ark_serialize::CanonicalSerialize;
use pointgate_core::{Arithmetic, Backend, Curve, Encoding, Group, expand_message_xmd};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

const GROUPS: [Group; 2] = [Group::G1, Group::G2];

fn on_every_back_end(group: Group) -> impl Iterator<Item = Arithmetic> {
    let all = backends().iter().chain(&[Backend::Auto]);
    all.map(move |&backend| Arithmetic::new(Curve::Bls12_381, group).backend(backend))
}

/// A signature under the secret 1 is the message's point.
fn blst_hash(group: Group, message: &[u8], dst: &[u8]) -> Vec<u8> {
    let mut one = [0; 32];
    one[31] = 1;
    match group {
        Group::G1 => blst::min_sig::SecretKey::from_bytes(&one).unwrap().sign(message, dst, &[]).compress().to_vec(),
        _ => blst::min_pk::SecretKey::from_bytes(&one).unwrap().sign(message, dst, &[]).compress().to_vec(),
    }
}

#[test]
fn lists_of_every_shape_hash_as_in_blst() {
    let mut random = ChaCha8Rng::seed_from_u64(9380);
    for group in GROUPS {
        for (count, dst_length) in [(0, 1), (1, 1), (7, 43), (8, 255), (9, 256), (150, 700)] {
            let dst = random_bytes(&mut random, dst_length);
            let messages = Vec::from_iter((0..count).map(|length| random_bytes(&mut random, length)));
            let expected = Vec::from_iter(messages.iter().map(|message| blst_hash(group, message, &dst)));
            for arithmetic in on_every_back_end(group) {
                assert_eq!(arithmetic.hash_each_to_group(&messages, &dst).unwrap(), expected, "{arithmetic:?}");
            }
        }
    }
}

fn assert_maps_as_in_arkworks<C: WBConfig>(group: Group, elements: &[C::BaseField]) {
    for &u in elements {
        let mut expected = Vec::new();
        WBMap::<C>::map_to_curve(u).unwrap().clear_cofactor().serialize_compressed(&mut expected).unwrap();
        let coefficients = u.to_base_prime_field_elements().flat_map(|part| part.into_bigint().to_bytes_be());
        let element = Vec::from_iter(coefficients);
        for arithmetic in on_every_back_end(group) {
            assert_eq!(arithmetic.map_to_group(&element).unwrap(), expected, "{u} in {arithmetic:?}");
        }
    }
}

/// The map divides by Z²u⁴ + Zu², and takes its sign from the second coefficient where the first is zero.
#[test]
fn exceptional_elements_map_as_in_arkworks() {
    let root_of_divisor = (-Fq::from(11)).inverse().unwrap().sqrt().unwrap();
    let random = Fq::rand(&mut ark_std::test_rng());
    let edges = [0, 1, 2, -1, -2].map(Fq::from);
    assert_maps_as_in_arkworks::<g1::Config>(
        Group::G1,
        &[&edges[..], &[root_of_divisor, -root_of_divisor, random]].concat(),
    );
    let pairs = Vec::from_iter(edges.iter().flat_map(|&real| edges.map(|imaginary| Fq2::new(real, imaginary))));
    assert_maps_as_in_arkworks::<g2::Config>(Group::G2, &pairs);
}

/// These solve x(u) = x₀ for roots x₀ of the isogeny's denominator.
#[test]
fn the_kernel_of_the_isogeny_maps_to_the_identity() {
    let elements = [
        "146850b3bdc2495ed73bb803dfaa951a88abff0acb5c7aeac52b48f3c808e87ce3885b98ce916e17caef21a6cbc6b598",
        "0ec1d2551f80abe70136a7f42e52133ebddf9b619a88147ae422a98e57581f2b0961dc019c74599f12a1b5513649a2e8",
    ];
    for element in elements.map(|digits| hex::decode(digits).unwrap()) {
        for arithmetic in on_every_back_end(Group::G1) {
            assert_eq!(arithmetic.encoding(Encoding::Raw).map_to_group(&element).unwrap(), [0; 96]);
        }
    }
}

#[test]
fn nothing_is_reduced_or_cut_to_fit() {
    let g2 = Arithmetic::new(Curve::Bls12_381, Group::G2);
    let p = Fq::MODULUS.to_bytes_be();
    assert_eq!(refused_operand(g2.map_to_group(&[&[0; 48], &p[..]].concat())), (0, "coordinate_out_of_range"));
    assert_eq!(refused_operand(g2.map_to_group(&[0; 48])), (0, "bad_length"));
    assert_eq!(refused_option(g2.hash_to_group(b"m", b"")), "dst");
    assert_eq!(refused_option(expand_message_xmd(b"m", b"", 32)), "dst");
    assert_eq!(expand_message_xmd(b"m", b"tag", 8160).unwrap().len(), 8160);
    assert_eq!(refused_option(expand_message_xmd(b"m", b"tag", 8161)), "length");
}

/// The cases of a file, and of its namesake in `more`.
fn public_cases(file: &str) -> Vec<Value> {
    let root = std::env::var("POINTGATE_PUBLIC_DATA").expect("POINTGATE_PUBLIC_DATA names the folder of public files");
    let read = |folder| std::fs::read(format!("{root}/{folder}/{file}.json")).unwrap();
    let files = ["proofs", "more/proofs"].map(|folder| serde_json::from_slice::<Vec<Value>>(&read(folder)).unwrap());
    assert!(files.iter().all(|cases| !cases.is_empty()));
    files.concat()
}

fn text(value: &Value) -> &[u8] {
    value.as_str().unwrap().as_bytes()
}

/// From `"c0,c1"`.
fn element(value: &Value) -> Vec<u8> {
    value.as_str().unwrap().split(',').flat_map(|digits| bytes(&digits.into())).collect()
}

#[test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
fn public_cases_of_the_rfc() {
    for case in public_cases("hash-to-curve/expand_message_xmd") {
        let uniform =
            expand_message_xmd(text(&case["msg"]), text(&case["dst"]), case["len"].as_u64().unwrap() as usize);
        assert_eq!(uniform.unwrap(), bytes(&case["uniform_bytes"]));
    }
    let point = |case: &Value| [element(&case["P"]["x"]), element(&case["P"]["y"])].concat();
    for (group, name) in GROUPS.into_iter().zip(["G1", "G2"]) {
        let hashes = public_cases(&format!("hash-to-curve/{name}_RO"));
        let batch = Vec::from_iter(hashes.iter().cycle().take(101));
        for arithmetic in on_every_back_end(group).map(|arithmetic| arithmetic.encoding(Encoding::Raw)) {
            for case in &hashes {
                assert_eq!(arithmetic.hash_to_group(text(&case["msg"]), text(&case["dst"])).unwrap(), point(case));
            }
            let messages = Vec::from_iter(batch.iter().map(|case| text(&case["msg"])));
            let points = arithmetic.hash_each_to_group(&messages, text(&hashes[0]["dst"])).unwrap();
            assert_eq!(points, Vec::from_iter(batch.iter().copied().map(point)));
            for case in public_cases(&format!("hash-to-curve/{name}_NU")) {
                assert_eq!(arithmetic.map_to_group(&element(&list(&case["u"])[0])).unwrap(), point(&case));
            }
        }
    }
}

#[test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
fn public_cases_of_the_precompiles() {
    // The precompile pads each coefficient to 64 bytes. Where that is not so, the input stays too long.
    let unpadded = |case: &Value| {
        let input = bytes(&case["Input"]);
        Vec::from_iter(input.chunks(64).flat_map(|word| word.strip_prefix(&[0; 16]).unwrap_or(word)).copied())
    };
    for (group, name) in GROUPS.into_iter().zip(["G1", "G2"]) {
        for arithmetic in on_every_back_end(group).map(|arithmetic| arithmetic.encoding(Encoding::Evm)) {
            for case in public_cases(&format!("precompiles/blsMap{name}")) {
                assert_eq!(
                    arithmetic.map_to_group(&unpadded(&case)).unwrap(),
                    bytes(&case["Expected"]),
                    "{}",
                    case["Name"]
                );
            }
            for case in public_cases(&format!("precompiles/fail-blsMap{name}")) {
                assert!(arithmetic.map_to_group(&unpadded(&case)).is_err(), "{}", case["Name"]);
            }
        }
    }
}
