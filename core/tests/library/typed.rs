//! The typed interface against arkworks, on every curve that has a type and every back end.

use crate::support::{backends, noted, refused_operand, refused_option};
use ark_ec::pairing::Pairing;
use ark_ec::{AffineRepr, CurveGroup, PrimeGroup};
use ark_ff::{BigInteger, Field, PrimeField, UniformRand, Zero};
use ark_serialize::CanonicalSerialize;
use pointgate_core::typed::{
    Bls12_377, Bls12_381, Bn254, Equations, FixedBases, Fr, G1, G2, Options, PairingCurve, Point, PreparedG2, Product,
    TypedCurve, Verification,
};
use pointgate_core::{Arithmetic, Backend, Checkpoint, Curve, Encoding, Group, Reason};
use std::cell::Cell;
use std::rc::Rc;

fn verifications() -> impl Iterator<Item = Verification> {
    let all = backends().iter().chain(&[Backend::Auto]);
    all.map(|backend| Verification::new(Options::new().backend(*backend)).unwrap())
}

/// What arkworks writes on this curve.
fn encoding(curve: Curve) -> Encoding {
    if curve == Curve::Bls12_381 { Encoding::Zcash } else { Encoding::Arkworks }
}

fn ours<P: Point>(point: impl CurveGroup) -> P {
    let mut bytes = Vec::new();
    point.into_affine().serialize_compressed(&mut bytes).unwrap();
    let point = P::decode(encoding(P::Curve::CURVE), &bytes).unwrap();
    assert_eq!(point.encode(encoding(P::Curve::CURVE)).unwrap(), bytes);
    point
}

fn assert_group<P: Point, A: CurveGroup<ScalarField = Fr<P::Curve>>>() {
    let mut rng = ark_std::test_rng();
    let [a, b] = [(); 2].map(|()| Fr::<P::Curve>::rand(&mut rng));
    let theirs = |logarithm: Fr<P::Curve>| ours::<P>(A::Affine::generator() * logarithm);
    let [p, q] = [a, b].map(theirs);
    assert_eq!([P::generator(), P::identity()], [ours(<A as PrimeGroup>::generator()), ours(A::zero())]);
    assert_eq!([p + q, p - q, -p, p * b, p + p], [a + b, a - b, -a, a * b, a + a].map(theirs));
    assert!([p - theirs(a), -P::identity(), P::identity() * a, p * Zero::zero()].iter().all(P::is_identity));

    // Repeats, opposites and the identity, with full, tiny and zero scalars.
    let pool = [(p, a), (q, b), (-p, -a), (P::identity(), Zero::zero()), (p, a)];
    let one = Fr::<P::Curve>::ONE;
    let mut scalar = |i: usize| [Fr::<P::Curve>::rand(&mut rng), one, -one, Zero::zero()][i.saturating_sub(2) % 7 % 4];
    let mut sums = Vec::new();
    let mut expected = Vec::new();
    for length in [0, 1, 2, 3, 4, 9, 60] {
        let terms: Vec<_> = (0..length).map(|i| (scalar(i), pool[i % pool.len()])).collect();
        expected.push(theirs(terms.iter().map(|(scalar, (_, logarithm))| *scalar * logarithm).sum()));
        sums.push(terms.iter().map(|(scalar, (point, _))| (*scalar, *point)).collect::<Vec<_>>());
    }
    for verification in verifications() {
        assert_eq!(verification.msm_each(&sums), expected);
        assert_eq!(verification.msm(sums[6].iter().copied()), expected[6]);
    }
}

fn assert_validation<P: Point>() {
    let curve = P::Curve::CURVE;
    let member = noted(curve, P::GROUP, "random valid").remove(0);
    let point = P::decode(Encoding::Raw, &member).unwrap();
    let mut cases = vec![(member.clone(), Ok(point)), (vec![0; member.len()], Ok(P::identity()))];
    cases.push((member[1..].to_vec(), Err(Reason::BadLength)));
    if curve.cofactor(P::GROUP).unwrap() != [1] {
        let outsider = noted(curve, P::GROUP, "valid + order").remove(0);
        assert_eq!(refused_operand(P::decode(Encoding::Raw, &outsider)), (0, "not_in_subgroup"));
        cases.push((outsider, Err(Reason::NotInSubgroup)));
    }
    // Long enough for a batch test, where the repeats are not merged.
    let (bytes, expected): (Vec<_>, Vec<_>) = cases.iter().chain([&cases[0]; 400]).chain(&cases).cloned().unzip();
    for verification in verifications() {
        let on_curve = verification.decode::<P>(Encoding::Raw, &bytes).unwrap();
        assert_eq!(on_curve.faults().flatten().collect::<Vec<_>>(), [Reason::BadLength; 2]);
        assert_eq!(verification.members(on_curve).unwrap().as_slice(), expected);
        assert_eq!(verification.validate::<P>(Encoding::Raw, &bytes).unwrap().as_slice(), expected);
    }
}

/// Every way in which terms merge gives 1 for a true product, and not for one that is off by e(G, H).
fn assert_products<C: PairingCurve>() {
    let mut rng = ark_std::test_rng();
    let [a, b, c] = [(); 3].map(|()| Fr::<C>::rand(&mut rng));
    let one = Fr::<C>::ONE;
    let g = G1::<C>::generator();
    let h = G2::<C>::generator();
    let prepared = PreparedG2::new(h * c);
    let bases = FixedBases::new(&[g * a, G1::identity(), g * b, g]);
    let mut fixed = Product::new();
    fixed.push_fixed(&[b, c, -one], &bases, &prepared);
    let many = (1..8).map(Fr::<C>::from).fold(Product::new(), |product, i| product.times([(one, g * i)], h * (c + i)));
    // Each product, with its logarithm to the base e(G, H).
    let cases = [
        (Product::new().times([(a, G1::identity())], h * b).times([(a, g)], G2::identity()), Zero::zero()),
        (Product::new().times([(a, g * b), (c, g), (-one, g * b)], h * b), (a * b + c - b) * b),
        (Product::new().times([(a, g * b)], h * a).times([(c, g * b)], h * b), b * (a * a + c * b)),
        (Product::new().times([(one, g * b)], h * a).times([(one, g * b)], -h * a), Zero::zero()),
        (Product::new().times([(a, g)], h * c).times([(b, g * a)], &prepared), (a + b * a) * c),
        (fixed.clone(), (a * b - b) * c),
        (fixed.times([(a, g * a)], &prepared), (a * b - b + a * a) * c),
        (many.times([(one, g)], &prepared), Fr::<C>::from(29) * c + Fr::<C>::from(140)),
    ];
    for verification in verifications() {
        assert!(verification.is_one(&Product::<C>::new()));
        for (index, (product, logarithm)) in cases.iter().enumerate() {
            let verdict = |error| verification.is_one(&product.clone().times([(error - *logarithm, g)], h));
            assert_eq!([verdict(Fr::<C>::zero()), verdict(one)], [true, false], "case {index}");
        }
    }
}

fn assert_curve<C: PairingCurve, E: Pairing<ScalarField = Fr<C>>>() {
    assert_group::<G1<C>, E::G1>();
    assert_group::<G2<C>, E::G2>();
    assert_validation::<G1<C>>();
    assert_validation::<G2<C>>();
    assert_products::<C>();
}

#[test]
fn bls12_381_agrees_with_arkworks() {
    assert_curve::<Bls12_381, ark_bls12_381::Bls12_381>();
}

#[test]
fn bls12_377_agrees_with_arkworks() {
    assert_curve::<Bls12_377, ark_bls12_377::Bls12_377>();
}

#[test]
fn bn254_agrees_with_arkworks() {
    assert_curve::<Bn254, ark_bn254::Bn254>();
}

/// e(iG, 7H) = e((7i + error)·G, H) for each item i.
fn equations(errors: &[i64]) -> Equations<'static, Bn254> {
    let g = G1::generator();
    let h = G2::generator();
    let seven_h = h * Fr::<Bn254>::from(7);
    let equation = |(i, error): (i64, &i64)| {
        Product::new().times([(Fr::<Bn254>::from(i), g)], seven_h).times([(-Fr::<Bn254>::from(7 * i + error), g)], h)
    };
    (0..).zip(errors).map(equation).collect()
}

#[test]
fn false_items_are_named_although_their_errors_cancel() {
    let placements: [&[usize]; 4] = [&[], &[0], &[3, 4], &[0, 1, 8, 9, 40, 69]];
    for (count, placed) in [0, 1, 2, 5, 70].into_iter().flat_map(|count| placements.map(|placed| (count, placed))) {
        let expected: Vec<usize> = placed.iter().copied().filter(|item| *item < count).collect();
        let mut errors = vec![0; count];
        expected.iter().zip([1, -1].iter().cycle()).for_each(|(item, error)| errors[*item] = *error);
        let claims = equations(&errors);
        for verification in verifications() {
            assert_eq!(verification.false_items(&claims).unwrap(), expected);
        }
        let some = Verification::new(Options::new().identify(false)).unwrap().false_items(&claims).unwrap();
        assert!(some.is_empty() == expected.is_empty() && some.iter().all(|item| expected.contains(item)));
    }
}

#[test]
fn bad_options_are_refused() {
    assert_eq!(refused_option(Verification::new(Options::new().soundness_bits(0))), "soundness_bits");
    assert_eq!(refused_option(G2::<Bn254>::generator().encode(Encoding::Zcash)), "encoding");
}

#[test]
fn a_checkpoint_abandons_work_at_any_of_its_polls() {
    let claims = equations(&[0, 0, 1, 0]);
    let run = |allowed: usize| {
        let polls = Rc::new(Cell::new(0));
        let counter = polls.clone();
        let checkpoint = Checkpoint::new(move || counter.replace(counter.get() + 1) < allowed);
        let result = checkpoint.run(|| Verification::new(Options::new()).unwrap().false_items(&claims).unwrap());
        (result.ok(), polls.get())
    };
    for allowed in [0, 1, 2, 4] {
        assert_eq!(run(allowed), (None, allowed + 1));
    }
    assert_eq!(run(usize::MAX).0, Some(vec![2]));
}

#[test]
fn try_and_increment_finds_the_first_point_and_the_root_of_the_formula() {
    use ark_bn254::{Fq, G1Affine};
    let mut rng = ark_std::test_rng();
    let below_p = |distance: u64| (-Fq::from(distance)).into_bigint().to_bytes_be().try_into().unwrap();
    let mut hashes: Vec<[u8; 32]> = vec![[0; 32], [0xff; 32], below_p(1), below_p(2), below_p(3)];
    hashes.extend((0..300).map(|_| <[u8; 32]>::rand(&mut rng)));
    // 4·(p + 1)/4 = 1 mod p.
    let exponent = Fq::from(4).inverse().unwrap().into_bigint();
    let first_point = |hash: &[u8; 32]| {
        let candidates = (0u64..).map(|offset| Fq::from_be_bytes_mod_order(hash) + Fq::from(offset));
        let mut points = candidates.map(|x| G1Affine::new_unchecked(x, (x * x * x + Fq::from(3)).pow(exponent)));
        ours::<G1<Bn254>>(points.find(G1Affine::is_on_curve).unwrap().into_group())
    };
    let expected = Vec::from_iter(hashes.iter().map(first_point));
    for verification in verifications() {
        for count in [0, 1, 9, hashes.len()] {
            assert_eq!(verification.try_and_increment(&hashes[..count]), expected[..count]);
        }
    }
}

#[test]
fn elements_map_in_lanes_as_they_do_alone() {
    let elements = Vec::from_iter((0..11).map(|byte| [byte; 48]));
    let alone = Arithmetic::new(Curve::Bls12_381, Group::G1);
    let expected = Vec::from_iter(elements.iter().map(|element| alone.map_to_group(element).unwrap()));
    for verification in verifications() {
        let images = verification.map_to_g1(&elements).unwrap();
        assert_eq!(Vec::from_iter(images.iter().map(|image| image.encode(Encoding::Zcash).unwrap())), expected);
        assert_eq!(verification.map_to_g1(&[[0; 48], [0xff; 48]]), Err(Reason::CoordinateOutOfRange));
    }
}

#[test]
fn sums_of_small_multiples_are_those_of_arkworks() {
    let generator = ark_bls12_381::G1Projective::generator();
    let times = |factor: i64| ours::<G1<Bls12_381>>(generator * Fr::<Bls12_381>::from(factor));
    let points = Vec::from_iter((0..40).map(times));
    let sums: [Vec<(i64, usize)>; 6] = [
        vec![],
        vec![(1, 0), (0, 5)],
        vec![(1, 3), (-1, 1), (-1, 2)],
        (0..40).map(|index| (-1, index)).collect(),
        (0..400).map(|index| (1, index % 40)).collect(),
        (0..40).map(|index| (index as i64 * 7 - 192, index)).collect(),
    ];
    let value = |sum: &Vec<(i64, usize)>| times(sum.iter().map(|(multiple, index)| multiple * *index as i64).sum());
    for verification in verifications() {
        let terms = sums.iter().map(|sum| sum.iter().map(|(multiple, index)| (*multiple, &points[*index])));
        assert_eq!(verification.sum_each(terms), sums.each_ref().map(value));
    }
}
