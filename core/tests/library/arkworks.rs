//! arkworks' point types, in and out, against arkworks' own checks and serialisation.

use crate::support::{refused_option, verdicts};
use ark_ec::short_weierstrass::{Affine, SWCurveConfig};
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::{Field, PrimeField, UniformRand, Zero};
use ark_serialize::CanonicalSerialize;
use pointgate_core::{ArkworksPoint, Curve, Encoding, Group, Validator};

fn by_definition<C: SWCurveConfig>(point: &Affine<C>) -> &'static str {
    match point {
        _ if point.is_zero() => "identity",
        _ if !point.is_on_curve() => "not_on_curve",
        _ if !ark_ec::scalar_mul::double_and_add_affine(point, C::ScalarField::MODULUS).is_zero() => "not_in_subgroup",
        _ => "valid",
    }
}

fn converts<C: SWCurveConfig>()
where
    Affine<C>: ArkworksPoint,
{
    let mut random = ark_std::test_rng();
    let generator = Affine::<C>::generator();
    let mut points = vec![generator, -generator, Affine::identity()];
    points.extend((0..3).map(|_| (generator * C::ScalarField::rand(&mut random)).into_affine()));
    points
        .extend((0..12).filter_map(|i| Affine::get_point_from_x_unchecked(UniformRand::rand(&mut random), i % 2 == 0)));
    let validator = Validator::new(Affine::<C>::CURVE, Affine::<C>::GROUP).encoding(Encoding::Arkworks);

    let serialize = |point: &Affine<C>| {
        let mut bytes = Vec::new();
        point.serialize_compressed(&mut bytes).unwrap();
        bytes
    };
    let (report, decoded) = validator.decode_arkworks(&points.iter().map(serialize).collect::<Vec<_>>()).unwrap();
    assert_eq!(verdicts(&report), points.iter().map(by_definition).collect::<Vec<_>>());
    let members = points.iter().map(|point| (by_definition(point) != "not_in_subgroup").then_some(*point));
    assert_eq!(decoded, members.collect::<Vec<_>>());

    points.push(Affine::new_unchecked(generator.x, generator.y + C::BaseField::ONE));
    let report = validator.validate_arkworks(&points).unwrap();
    assert_eq!(verdicts(&report), points.iter().map(by_definition).collect::<Vec<_>>());
}

#[test]
fn bls12_381_converts() {
    converts::<ark_bls12_381::g1::Config>();
    converts::<ark_bls12_381::g2::Config>();
}

#[test]
fn bls12_377_converts() {
    converts::<ark_bls12_377::g1::Config>();
    converts::<ark_bls12_377::g2::Config>();
}

#[test]
fn bn254_converts() {
    converts::<ark_bn254::g1::Config>();
    converts::<ark_bn254::g2::Config>();
}

#[test]
fn a_type_of_another_curve_or_group_is_an_error() {
    let g1 = Validator::new(Curve::Bn254, Group::G1);
    assert_eq!(refused_option(g1.validate_arkworks(&[ark_bn254::G2Affine::generator()])), "group");
    assert_eq!(refused_option(g1.decode_arkworks::<ark_bls12_381::G1Affine>(&[[0; 64]])), "curve");
}
