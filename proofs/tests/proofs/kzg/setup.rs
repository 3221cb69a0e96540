//! Setups other than the built-in one.

use super::{BlobItem, Item};
use crate::support::{hex, list, public_json};
use ark_bls12_381::Fr;
use pointgate_core::Encoding;
use pointgate_core::typed::{Bls12_381, G1, G2, Point};
use pointgate_proofs::Verifier;
use pointgate_proofs::kzg::example::Sidecar;
use pointgate_proofs::kzg::{Opening, Setup};

/// τⁱ times the generator for τ = 2, from i = 0.
fn doublings<P: Point>(count: usize) -> Vec<Vec<u8>> {
    let points = std::iter::successors(Some(P::generator()), |&point| Some(point + point));
    points.take(count).map(|point| point.encode(Encoding::Zcash).unwrap()).collect()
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
    assert!(Verifier::new().kzg_setup(setup).openings(&opening).unwrap().is_valid());
    assert!(!Verifier::new().openings(&opening).unwrap().is_valid());
    assert!(!BlobItem::verify(Verifier::new().kzg_setup(setup), &[Sidecar::with_cell_proofs(1).into()]).is_valid());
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
