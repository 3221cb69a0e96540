//! The two halves of the measurement in docs/check.md, each to be run under `time`.
//!
//! `scale write COUNT packed|hex|json > FILE` writes distinct compressed BLS12-381 G1 points.
//! `scale library FILE` validates a packed file with one call of the library, which is what `check` is held against.

use ark_bls12_381::{Fr, G1Projective};
use ark_ec::{CurveGroup, PrimeGroup};
use ark_ff::Field;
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
        ["library", path] => {
            let report = Validator::new(Curve::Bls12_381, Group::G1).validate_packed(&fs::read(path)?)?;
            println!("{} points, {} invalid, by {}", report.count, report.invalid.len(), report.method);
            Ok(())
        }
        _ => Err("usage: scale write COUNT packed|hex|json, or scale library FILE".into()),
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
