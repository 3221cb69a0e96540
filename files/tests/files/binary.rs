use crate::{samples::*, support::*, writers::*};
use ark_bls12_381::Bls12_381;
use ark_bn254::{Bn254, G1Affine, G2Affine};
use flate2::{Compression, write::GzEncoder};
use pointgate_core::Curve;
use pointgate_files::{Format, Outcome};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sha2::{Digest, Sha256};
use std::io::Write;

/// With its own generators: 3G and 5H.
fn gnark_setup(base: u64, tau_in_g2: u64) -> Vec<u8> {
    let g2 = uncompressed(&powers::<G2Affine>(5, tau_in_g2, 2));
    [vector(&powers::<G1Affine>(3, TAU, 6)), g2, uncompressed(&powers::<G1Affine>(base, 1, 1))].concat()
}

fn files() -> Vec<(&'static str, u64, Vec<u8>)> {
    let key = Key::<Bn254>::new();
    let g1 = multiples::<G1Affine>(4);
    let g2 = multiples::<G2Affine>(2);
    let arkworks_queries = [
        compressed((key.beta_g1, key.delta_g1, g1.clone(), g1.clone())),
        compressed((g2.clone(), g1.clone(), g1.clone())),
    ];
    let gnark_g1 = [uncompressed(&[key.alpha, key.beta_g1, key.delta_g1]), vector(&g1).repeat(4)];
    let gnark_g2 = [uncompressed(&[key.beta, key.delta]), vector(&g2)];
    let wire_flags = [4u64.to_be_bytes().into(), vec![0; 16 + 2 * 4], counted32(0)];
    vec![
        ("arkworks Groth16 verifying key", 7, Key::<Bls12_381>::new().arkworks()),
        ("arkworks Groth16 proving key", 27, [key.arkworks(), arkworks_queries.concat()].concat()),
        ("bellman Groth16 verifying key", 9, Key::<Bls12_381>::new().bellman()),
        ("bellman Groth16 proving key", 27, [key.bellman(), vector(&g1).repeat(4), vector(&g2)].concat()),
        ("gnark Groth16 verifying key", 9, [key.bellman(), counted32(0), counted32(0)].concat()),
        (
            "gnark Groth16 proving key",
            23,
            [vec![1; 169], gnark_g1.concat(), gnark_g2.concat(), wire_flags.concat()].concat(),
        ),
        ("gnark KZG setup", 9, gnark_setup(3, TAU)),
    ]
}

#[test]
fn each_layout_is_found_without_flags_and_names_a_damaged_point() {
    for (layout, count, file) in files() {
        let report = check(&file);
        assert!(report.is_valid() && report.warnings.is_empty(), "{report:?}");
        assert_eq!((report.layout.as_str(), report.count), (layout, count));
        for (location, point) in list(&file).into_iter().step_by(4) {
            let offset: usize = location.rsplit(' ').next().unwrap().parse().unwrap();
            let mut damaged = file.clone();
            damaged[offset..][..point.unwrap().len()].fill(0x3f);
            assert_eq!(check(damaged).invalid().map(|point| point.location).collect::<Vec<_>>(), [location]);
        }
    }
}

#[test]
fn a_cut_or_lengthened_file_gets_no_verdict() {
    for (layout, _, file) in files() {
        for length in [file.len() - 1, file.len() - 48, file.len() + 1] {
            let mut file = file.clone();
            file.resize(length, 0);
            assert!(list_with(file, &with(|_| ())).is_err(), "{layout}, {length} bytes");
        }
    }
}

#[test]
fn random_bytes_get_a_verdict_only_when_asked_for() {
    let mut random = ChaCha8Rng::seed_from_u64(8);
    for curve in [Curve::Bls12_381, Curve::Bn254, "ed25519".parse().unwrap()] {
        for _ in 0..5 {
            let mut file = [0; 192 * 16];
            random.fill_bytes(&mut file);
            let mut options = with(|it| it.curve = Some(curve));
            assert_refused_with(file, &options, "pass --format packed");
            options.format = Some(Format::Packed);
            assert!(!check_with(file, &options).is_valid());
        }
    }
}

#[test]
fn a_setup_with_its_own_generators_has_its_relations() {
    let report = check(gnark_setup(3, TAU));
    assert_eq!(report.relations.iter().filter(|it| matches!(it.outcome, Outcome::Holds { .. })).count(), 3);
    assert_eq!(broken(&check(gnark_setup(4, TAU))), ["g1_generator"]);
    assert_eq!(broken(&check(gnark_setup(3, 8))), ["g1_powers", "g2_powers"]);
}

#[test]
fn a_verifying_key_whose_groups_disagree_draws_a_warning() {
    let key = Key::<Bn254>::new();
    assert_eq!(warnings(&check(Key { delta_g1: key.alpha, ..key }.bellman())), ["beta_delta_mismatch"]);
}

#[test]
fn gzip_is_read_through_and_hashed_as_stored() {
    let zipped = |bytes: &[u8]| {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(bytes).unwrap();
        encoder.finish().unwrap()
    };
    for plain in [g1_hex(3).join("\n").into_bytes(), deposits().to_string().into_bytes(), gnark_setup(3, TAU)] {
        let file = [zipped(&plain[..100]), zipped(&plain[100..])].concat();
        assert_eq!(list(&file), list(&plain));
        assert_eq!(check(&file).sha256[..], Sha256::digest(&file)[..]);
        assert_refused(&file[..file.len() - 3], "gzip data is truncated");
        assert_refused([file, b"more bytes after it".into()].concat(), "gzip data");
    }
}
