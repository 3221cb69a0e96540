//! The parts of the measurements in docs/performance.md, each to be run under `time`.
//!
//! `scale write COUNT packed|hex|json > FILE` writes distinct compressed BLS12-381 G1 points.
//! `scale key COUNT > FILE` writes a gnark Groth16 proving key on bn254 with COUNT wires, of 384 bytes each.
//! `scale library FILE` validates a packed file with one call of the library, which is what `check` is held against.

use ark_bls12_381::{Fr, G1Projective};
use ark_ec::{AffineRepr, CurveGroup, PrimeGroup};
use ark_ff::{BigInteger, Field, PrimeField};
use ark_serialize::CanonicalSerialize;
use pointgate_core::{Curve, Group, Validator};
use std::{
    env,
    error::Error,
    fs,
    io::{self, BufWriter, Write},
    iter,
};

const POINTS_PER_INVERSION: usize = 4096;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["write", count, form @ ("packed" | "hex" | "json")] => write(count.parse()?, form),
        ["key", count] => write_key(count.parse()?),
        ["library", path] => {
            let report = Validator::new(Curve::Bls12_381, Group::G1).validate_packed(&fs::read(path)?)?;
            println!("{} points, {} invalid, by {}", report.count, report.invalid.len(), report.method);
            Ok(())
        }
        _ => Err("usage: scale write COUNT packed|hex|json, scale key COUNT, or scale library FILE".into()),
    }
}

fn write(count: usize, form: &str) -> Result<(), Box<dyn Error>> {
    let step = (G1Projective::generator() * Fr::from(7).pow([1000])).into_affine();
    let mut walk = iter::successors(Some(G1Projective::generator()), |&point| Some(point + step));
    let mut out = BufWriter::new(io::stdout().lock());
    for start in (0..count).step_by(POINTS_PER_INVERSION) {
        let indices = start..count.min(start + POINTS_PER_INVERSION);
        let sums: Vec<_> = walk.by_ref().take(indices.len()).collect();
        for (index, point) in indices.zip(G1Projective::normalize_batch(&sums)) {
            let mut bytes = [0; 48];
            point.serialize_compressed(&mut bytes[..])?;
            match form {
                "packed" => out.write_all(&bytes),
                "hex" => writeln!(out, "0x{}", const_hex::encode(bytes)),
                _ => writeln!(out, "{}\"0x{}\"", if index == 0 { '[' } else { ',' }, const_hex::encode(bytes)),
            }?;
        }
    }
    if form == "json" {
        writeln!(out, "]")?;
    }
    Ok(out.flush()?)
}

/// The points of each vector repeat, which makes them no cheaper to check.
fn write_key(wires: u32) -> Result<(), Box<dyn Error>> {
    let g1 = uncompressed_multiples::<ark_bn254::G1Affine>();
    let g2 = uncompressed_multiples::<ark_bn254::G2Affine>();
    let mut out = BufWriter::new(io::stdout().lock());
    // The domain, then α, β and δ.
    out.write_all(&[&[0; 168][..], &g1[..3].concat()].concat())?;
    for (before, points) in [(&[][..], &g1), (&[], &g1), (&[], &g1), (&[], &g1), (&g2[1..3].concat(), &g2)] {
        out.write_all(&[before, &wires.to_be_bytes()].concat())?;
        points.iter().cycle().take(wires as usize).try_for_each(|point| out.write_all(point))?;
    }
    Ok(out.flush()?)
}

/// From twice the generator, since a key whose α is the generator is refused.
fn uncompressed_multiples<A: AffineRepr>() -> Vec<Vec<u8>> {
    let sums = iter::successors(Some(A::generator() + A::generator()), |&sum| Some(sum + A::generator()));
    let points = A::Group::normalize_batch(&sums.take(POINTS_PER_INVERSION).collect::<Vec<_>>());
    let big_endian = |coordinate: A::BaseField| {
        let coefficients: Vec<_> = coordinate.to_base_prime_field_elements().collect();
        coefficients.iter().rev().flat_map(|coefficient| coefficient.into_bigint().to_bytes_be()).collect::<Vec<u8>>()
    };
    points.iter().filter_map(A::xy).map(|(x, y)| [big_endian(x), big_endian(y)].concat()).collect()
}
