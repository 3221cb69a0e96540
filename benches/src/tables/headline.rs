//! BLS12-381 beside blst and arkworks.

use crate::blst_batches;
use crate::composed::{Membership, PeerPoint};
use crate::document::{Table, figure, microseconds};
use crate::inputs::{LARGE, encoded, forged, generator, members, scalar, width};
use crate::peers::{arkworks_points, blst_points};
use crate::timing::{best, timed, validating};
use ark_ff::{BigInteger, PrimeField};
use blst::min_pk::PublicKey;
use blst::{MultiPoint, blst_p1_affine, blst_p2_affine};
use pointgate_core::typed::{Bls12_381, Fr, G1, Options, Point, Verification};
use pointgate_core::{Backend, Curve, Encoding, Group, Validator, measure};
use std::cmp::Ordering;
use std::hint::black_box;

const CURVE: Curve = Curve::Bls12_381;

pub fn measure() -> String {
    use Encoding::{Zcash, ZcashUncompressed};
    use Group::{G1, G2};
    let rows = [
        ("G1, 2^20 uncompressed", G1, ZcashUncompressed, 1 << 20),
        ("G1, 65,536 uncompressed", G1, ZcashUncompressed, LARGE),
        ("G1, 1,024 uncompressed", G1, ZcashUncompressed, 1024),
        ("G1, 65,536 compressed", G1, Zcash, LARGE),
        ("G1, 774 compressed", G1, Zcash, 774),
        ("G1, 8 compressed", G1, Zcash, 8),
        ("G1, one compressed", G1, Zcash, 1),
        ("G2, 65,536 uncompressed", G2, ZcashUncompressed, LARGE),
        ("G2, 4,096 compressed", G2, Zcash, 4096),
    ];
    assert_the_composed_batch_finds_a_forgery();
    let mut table = Table::new(
        "Work | pointgate, µs a point | The best on blst | Times faster | blst, each alone | Times faster | arkworks, each alone",
    );
    for (name, group, encoding, count) in rows {
        let points = encoded(CURVE, group, &members(CURVE, group, count), encoding);
        let width = width(CURVE, group, encoding);
        assert_eq!(points.len(), count * width);
        let composed =
            if group == G1 { blst_batches::points::<blst_p1_affine> } else { blst_batches::points::<blst_p2_affine> };
        let sides = [
            validating(Validator::new(CURVE, group).encoding(encoding), &points, &[]),
            composed(&points, width),
            blst_points(group, encoding, &points),
            arkworks_points(CURVE, group, encoding, &points),
        ];
        let [ours, composed, alone, arkworks] = best(rounds(count), sides);
        let [first, second] = [composed.min(alone), alone].map(|theirs| figure(theirs / ours));
        let [ours, composed, alone, arkworks] = [ours, composed.min(alone), alone, arkworks].map(microseconds);
        table.row(format!("{name} | {ours} | {composed} | **{first}** | {alone} | {second} | {arkworks}"));
    }
    let [ours, blst] = sum_of_multiples();
    let gain = figure(blst / ours);
    table.row(format!(
        "G1, a sum of 4,096 multiples | {} | {} | **{gain}** | | |",
        microseconds(ours),
        microseconds(blst)
    ));
    table.to_string()
}

fn assert_the_composed_batch_finds_a_forgery() {
    let (packed, _) = forged(&members(CURVE, Group::G1, 1024), 1);
    assert!(
        !Membership::Batch { radix: 3, digits: 4 }
            .accepts(&Vec::from_iter(packed.chunks(96).map(blst_p1_affine::decode)))
    );
}

fn rounds(count: usize) -> usize {
    match count.cmp(&LARGE) {
        Ordering::Greater => 2,
        Ordering::Equal => 5,
        Ordering::Less => 20,
    }
}

/// Our time a term and that of blst's Pippenger, from decoded points and full scalars.
fn sum_of_multiples() -> [f64; 2] {
    const COUNT: usize = 4096;
    let packed = members(CURVE, Group::G1, COUNT);
    let encodings: Vec<&[u8]> = packed.chunks(96).collect();
    let mut random = generator();
    let scalars: Vec<Fr<Bls12_381>> =
        (0..COUNT).map(|_| PrimeField::from_be_bytes_mod_order(&scalar(CURVE, &mut random))).collect();

    let verification = Verification::new(Options::new()).expect("good options");
    let points = verification.validate::<G1<Bls12_381>>(Encoding::Raw, &encodings).expect("good options");
    let terms: Vec<_> =
        scalars.iter().copied().zip(points.as_slice().iter().map(|point| point.expect("a member"))).collect();
    let ours = || verification.msm(terms.iter().copied());

    let keys: Vec<PublicKey> = encodings.iter().map(|point| PublicKey::deserialize(point).expect("a point")).collect();
    let scalar_bytes: Vec<u8> = scalars.iter().flat_map(|scalar| scalar.into_bigint().to_bytes_le()).collect();
    let theirs = || keys.mult(&scalar_bytes, 255);

    assert_eq!(ours().encode(Encoding::Zcash).expect("an encoding"), theirs().to_public_key().compress());
    best(rounds(COUNT), [timed(COUNT, || _ = black_box(ours())), timed(COUNT, || _ = black_box(theirs()))])
}

/// Each back end when forced, on G1.
pub fn backends() -> String {
    const MULTIPLICATIONS: usize = 100_000;
    let mut table = Table::new(
        "Back end | One multiplication in Fp, ns | 65,536 uncompressed G1 points, times faster than blst | 774 compressed",
    );
    let inputs = [(Encoding::ZcashUncompressed, LARGE), (Encoding::Zcash, 774)]
        .map(|(encoding, count)| (encoding, encoded(CURVE, Group::G1, &members(CURVE, Group::G1, count), encoding)));
    for &backend in &Backend::ALL[1..] {
        if backend.resolve().is_err() {
            table.row(format!("`{backend}` | not on this CPU | |"));
            continue;
        }
        let [product] = best(20, [timed(MULTIPLICATIONS, || measure::multiply(CURVE, backend, MULTIPLICATIONS))]);
        let [large, small] = inputs.each_ref().map(|(encoding, points)| {
            let validator = Validator::new(CURVE, Group::G1).encoding(*encoding).backend(backend);
            let [ours, blst] =
                best(10, [validating(validator, points, &[]), blst_points(Group::G1, *encoding, points)]);
            figure(blst / ours)
        });
        table.row(format!("`{backend}` | {} | {large} | {small}", figure(product * 1e9)));
    }
    table.to_string()
}
