//! The two forms of the Tate test that no method runs, on the vectors and on the errata's counter-examples.

use crate::errata::counter_examples;
use crate::support::{backends, for_each_curve, refused_operand, refused_option, vectors};
use crate::vectors::{cancelling_sets, cases};
use pointgate_core::{Arithmetic, Curve, Encoding, Group, TateVariant};

fn assert_verdicts(curve: Curve, variant: TateVariant) {
    let vectors = vectors(curve);
    let group = Group::G1;
    let all = [cases(&vectors, group), cancelling_sets(&vectors, group).concat(), counter_examples(curve, group)];
    for (point, expected) in all.concat() {
        for &backend in backends() {
            let raw = Arithmetic::new(curve, group).encoding(Encoding::Raw).backend(backend);
            match (raw.check_by_tate(&point, variant), &expected[..]) {
                (verdict, "valid" | "identity") => assert_eq!(verdict, Ok(()), "{}", hex::encode(&point)),
                (verdict, reason) => assert_eq!(refused_operand(verdict), (0, reason), "{}", hex::encode(&point)),
            }
        }
    }
}

fn without_precomputation(curve: Curve) {
    assert_verdicts(curve, TateVariant::WithoutPrecomputation);
}
for_each_curve!(without_precomputation: bls12_381 bls12_377 bls12_377_strong bls12_376_strong bls12_446 bls24_315
    bls24_509 bls48_575 bw13_310 bw19_286);

fn eigenvectors(curve: Curve) {
    assert_verdicts(curve, TateVariant::Eigenvectors);
}
for_each_curve!(eigenvectors: bw13_310 bw19_286);

#[test]
fn what_is_not_offered_is_an_error() {
    let check = |curve, group, variant| refused_option(Arithmetic::new(curve, group).check_by_tate(&[], variant));
    assert_eq!(check(Curve::Bls12_381, Group::G2, TateVariant::WithoutPrecomputation), "group");
    assert_eq!(check(Curve::Bn254, Group::G1, TateVariant::WithoutPrecomputation), "curve");
    assert_eq!(check(Curve::Bls12_381, Group::G1, TateVariant::Eigenvectors), "curve");
}
