//! Setups other than the built-in one.

use super::{BlobItem, Item};
use crate::support::{hex, list, public_json};
use ark_bls12_381::Fr;
use ark_ff::{FftField, Field, PrimeField};
use num_bigint::BigUint;
use pointgate_core::Encoding;
use pointgate_core::typed::{Bls12_381, G1, G2, Point};
use pointgate_proofs::kzg::example::Sidecar;
use pointgate_proofs::kzg::{Opening, Setup, TransactionRules};
use pointgate_proofs::{Verifier, Waiver};

/// τⁱ times the generator, from i = 0.
fn powers<P: Point<Curve = Bls12_381>>(tau: Fr, count: usize) -> Vec<Vec<u8>> {
    let points = std::iter::successors(Some(P::generator()), |&point| Some(point * tau));
    points.take(count).map(|point| point.encode(Encoding::Zcash).unwrap()).collect()
}

fn doublings<P: Point<Curve = Bls12_381>>(count: usize) -> Vec<Vec<u8>> {
    powers::<P>(Fr::from(2), count)
}

#[test]
fn a_setup_whose_secret_is_evident_needs_its_waiver() {
    let setup_of = |tau| -> &'static Setup {
        Box::leak(Setup::new(&powers::<G1<Bls12_381>>(tau, 64), &powers::<G2<Bls12_381>>(tau, 65)).unwrap().into())
    };
    let root = |order: u32| Fr::GENERATOR.pow(((BigUint::from(Fr::MODULUS) - 1u32) / order).to_u64_digits());
    let warnings = |verifier: Verifier| {
        let transactions = verifier.blob_transactions(&[[0; 0]; 0], TransactionRules::new());
        [verifier.blobs(&[]), verifier.cells(&[]), verifier.openings(&[]), transactions]
            .map(|report| report.map(|report| Vec::from_iter(report.warnings.iter().map(|warning| warning.code))))
    };
    for tau in [1i128, -1, 1337, 1927409816240961209460912649124, 8927347823478352432985]
        .map(Fr::from)
        .into_iter()
        .chain([3, 11 * 19, 4096, 8192].map(root))
    {
        let verifier = Verifier::new().kzg_setup(setup_of(tau));
        assert!(warnings(verifier).into_iter().all(|it| it.unwrap_err().to_string().contains("known_tau")), "{tau}");
        assert!(verifier.blob_commitments(&[]).unwrap_err().to_string().contains("known_tau"), "{tau}");
        assert_eq!(warnings(verifier.allow([Waiver::KnownTau])).map(Result::unwrap), [["known_tau"]; 4], "{tau}");
    }
    let hidden = Verifier::new().kzg_setup(setup_of(Fr::from(3).pow([1000])));
    assert!(warnings(hidden).into_iter().all(|it| it.unwrap().is_empty()));
}

#[test]
fn another_setup_decides_the_verdicts() {
    let g1 = doublings::<G1<Bls12_381>>(64);
    let setup = Box::leak(Box::new(Setup::new(&g1, &doublings::<G2<Bls12_381>>(65)).unwrap()));
    // X² has the value 9 at 3, and the quotient X + 3.
    let scalar = |value| [&[0; 31][..], &[value]].concat();
    let proof = (G1::<Bls12_381>::generator() * Fr::from(2 + 3)).encode(Encoding::Zcash).unwrap();
    let [z, y] = [3, 9].map(scalar);
    let opening = [Opening::new(&g1[2], &z, &y, &proof)];
    let verifier = Verifier::new().kzg_setup(setup).allow([Waiver::KnownTau]);
    assert!(verifier.openings(&opening).unwrap().is_valid());
    assert!(!Verifier::new().openings(&opening).unwrap().is_valid());
    assert!(!BlobItem::verify(verifier, &[Sidecar::with_cell_proofs(1).into()]).is_valid());
}

#[test]
fn a_broken_setup_is_refused() {
    let g1 = doublings::<G1<Bls12_381>>(65);
    let g2 = doublings::<G2<Bls12_381>>(66);
    let replaced = |points: &[Vec<u8>], index: usize, point: &[u8]| {
        let mut points = points.to_vec();
        points[index] = point.to_vec();
        points
    };
    let identity = G2::<Bls12_381>::identity().encode(Encoding::Zcash).unwrap();
    for (g1, g2, cause) in [
        (g1[..63].to_vec(), g2.clone(), "g1 monomial point 63 is unusable: it is missing"),
        (g1.clone(), g2[..64].to_vec(), "g2 monomial point 64 is unusable: it is missing"),
        (replaced(&g1, 5, &[0; 48]), g2.clone(), "bad_flags"),
        (g1.clone(), replaced(&g2, 1, &identity), "identity"),
        (replaced(&g1, 63, &g1[64]), g2.clone(), "not the powers"),
        (g1.clone(), replaced(&g2, 64, &g2[63]), "not the powers"),
        (g1[1..].to_vec(), replaced(&g2, 64, &g2[65]), "not the powers"),
    ] {
        let message = Setup::new(&g1, &g2).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
#[ignore = "needs POINTGATE_PUBLIC_DATA"]
fn the_built_in_setup_is_that_of_the_consensus_specs() {
    let file = public_json("kzg-setup/trusted_setup_4096.json");
    let [g1, g2] = ["g1_monomial", "g2_monomial"].map(|block| list(&file[block]).iter().map(hex).collect::<Vec<_>>());
    assert_eq!(&Setup::new(&g1, &g2).unwrap(), Setup::mainnet());
}
