//! The feature `research-curves`. `.ci/release` also runs this without it.

use crate::support::{refused_option, vectors};
use crate::vectors::cases;
use pointgate_core::{Arithmetic, Curve, Encoding, Group, PairingChecker, Reason, TateVariant, Validator};

const RESEARCH_CURVES: [Curve; 14] = {
    use Curve::*;
    [
        Bls12_446, Bw10_480, Bw10_511, Bw10_512, Bw14_351, Bw14_382, Kss18_676, Bls24_315, Bls24_509, Bls48_575,
        Bw13_310, Bw19_286, P521, Bn446,
    ]
};

#[test]
fn every_listed_curve_works() {
    for &curve in Curve::ALL {
        assert_eq!(curve.name().parse(), Ok(curve));
        for &group in curve.groups() {
            let member = cases(&vectors(curve), group).into_iter().find(|case| case.1 == "valid").unwrap().0;
            assert!(Validator::new(curve, group).encoding(Encoding::Raw).validate(&[member]).unwrap().is_valid());
        }
    }
}

#[test]
fn a_research_curve_is_listed_or_else_refused_everywhere() {
    for curve in RESEARCH_CURVES {
        let is_listed = Curve::ALL.contains(&curve);
        assert_eq!(is_listed, cfg!(feature = "research-curves"), "{curve}");
        if is_listed {
            continue;
        }
        let validator = Validator::new(curve, Group::G1);
        let arithmetic = Arithmetic::new(curve, Group::G1);
        let checker = PairingChecker::new(curve);
        let point = vec![1; curve.width(Group::G1, Encoding::Raw).unwrap()];
        let refusals = [
            refused_option(curve.name().parse::<Curve>()),
            refused_option(validator.width()),
            refused_option(validator.estimated_cost(1)),
            refused_option(validator.validate(&[&point])),
            refused_option(validator.validate_packed(&point)),
            refused_option(arithmetic.generator()),
            refused_option(arithmetic.clear_cofactor(&[&point])),
            refused_option(arithmetic.linear_combination(&[(&point, [1])])),
            refused_option(arithmetic.multiply(&point, &[1])),
            refused_option(arithmetic.multiply_unchecked(&point, &[1])),
            refused_option(arithmetic.hash_to_group(b"message", b"tag")),
            refused_option(arithmetic.map_to_group(&point)),
            refused_option(arithmetic.check_by_tate(&point, TateVariant::Eigenvectors)),
            refused_option(checker.widths()),
            refused_option(checker.estimated_cost(1)),
            refused_option(checker.check(&[])),
            refused_option(checker.product(&[])),
        ];
        assert_eq!(refusals, ["curve"; 17], "{curve}");
        assert_eq!(validator.hint(&point, Reason::NotOnCurve), None);
    }
}
