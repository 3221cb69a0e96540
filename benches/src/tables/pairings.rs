//! Batches of pairing equations beside the peers, and single pairings.

use crate::blst_batches::Blst;
use crate::composed::{PeerCurve, equation_batch};
use crate::document::{Table, figure, microseconds};
use crate::inputs::{generator, scalar};
use crate::peers::{arkworks, blst_equations};
use crate::timing::{Side, best, best_of_list, timed};
use num_bigint::BigUint;
use pointgate_core::measure_pairing::{BarePairing, Part};
use pointgate_core::{Arithmetic, Backend, Curve, Encoding, Equation, Group, PairingAlgorithm, PairingChecker};

/// On BLS12-381 this is also Zcash's uncompressed form.
const ENCODING: Encoding = Encoding::ArkworksUncompressed;

/// Equations as pairs back to back. Their first `shared` points of G2 are the same in all, and each is false or true.
pub fn equations(curve: Curve, count: usize, pairs: usize, shared: usize, are_false: bool) -> Vec<Vec<u8>> {
    let r = BigUint::from_bytes_be(&curve.order());
    let mut random = generator();
    let multiple = |group, log: &BigUint| {
        let arithmetic = Arithmetic::new(curve, group).encoding(ENCODING);
        arithmetic
            .generator()
            .and_then(|base| arithmetic.multiply_unchecked(&base, &log.to_bytes_be()))
            .expect("a point")
    };
    let mut log = || BigUint::from_bytes_be(&scalar(curve, &mut random));
    let with_point = |log: BigUint| (multiple(Group::G2, &log), log);
    let fixed: Vec<_> = (0..shared).map(|_| with_point(log())).collect();
    let equation = |_| {
        let mut bytes = Vec::new();
        let mut total = BigUint::from(are_false);
        for pair in 0..pairs {
            let (right, b) = fixed.get(pair).cloned().unwrap_or_else(|| with_point(log()));
            let a = if pair + 1 < pairs { log() } else { (&r - &total % &r) * b.modinv(&r).expect("not zero") % &r };
            bytes.extend([multiple(Group::G1, &a), right].concat());
            total += a * b;
        }
        bytes
    };
    (0..count).map(equation).collect()
}

fn checking(curve: Curve, equations: &[Vec<u8>], false_ones: usize) -> Side<'_> {
    let checker = PairingChecker::new(curve).encoding(ENCODING);
    let list = equations.iter().map(|input| Equation::Input(input));
    let list: Vec<_> = list.collect();
    timed(list.len(), move || assert_eq!(checker.check(&list).expect("good options").invalid.len(), false_ones))
}

/// One batch composed on the peer, which must refuse it with a false equation in it.
fn composed<'a, C: PeerCurve + 'a>(equations: &'a [Vec<u8>], false_one: &[Vec<u8>]) -> Side<'a> {
    let accepts = equation_batch::<C>(equations);
    assert!(!accepts(&[&equations[1..], false_one].concat()));
    timed(equations.len(), move || assert!(accepts(equations)))
}

pub fn batches() -> String {
    use Curve::{Bls12_381, Bn254};
    let rows = [
        ("bls12-381, 256 equations of 2 pairs, all distinct", Bls12_381, 256, 2, 0),
        ("bls12-381, 1,024 equations that share both G2 points", Bls12_381, 1024, 2, 2),
        ("bn254, 256 equations of 4 pairs, three G2 points shared", Bn254, 256, 4, 3),
        ("bls12-381, one equation of 2 pairs", Bls12_381, 1, 2, 0),
    ];
    let mut table = Table::new(
        "Work | pointgate, µs an equation | One batch on blst or mcl | Times faster | blst or arkworks, each alone | Times faster",
    );
    for (name, curve, count, pairs, shared) in rows {
        let [equations, false_one] =
            [(count, false), (1, true)].map(|(count, are_false)| equations(curve, count, pairs, shared, are_false));
        let sample = &equations[..count.min(16)];
        let input = sample.concat();
        let mut sides = vec![checking(curve, &equations, 0)];
        if curve == Bls12_381 {
            sides.extend([blst_equations(sample), composed::<Blst>(&equations, &false_one)]);
        } else {
            sides.push(arkworks(format!("{curve} {pairs} pairs"), sample.len(), &input));
            #[cfg(feature = "mcl")]
            sides.push(composed::<crate::mcl::Mcl>(&equations, &false_one));
        }
        let times = best_of_list(if count == 1 { 60 } else { 15 }, sides);
        let batch = times.get(2).map_or("not built | ".to_owned(), |batch| {
            format!("{} | **{}**", microseconds(*batch), figure(batch / times[0]))
        });
        let [ours, alone] = [times[0], times[1]].map(microseconds);
        table.row(format!("{name} | {ours} | {batch} | {alone} | {}", figure(times[1] / times[0])));
    }

    // In eights, so that checking alone also fills the lanes.
    let all_false = equations(Bls12_381, 256, 2, 0, true);
    let mut eights: Vec<_> = all_false.chunks(8).map(|eight| checking(Bls12_381, eight, 8)).take(4).collect();
    let by_eights: Side<'_> = Box::new(move || eights.iter_mut().map(|side| side()).sum::<f64>() / 4.0);
    let [batch, lone, eights] =
        best(3, [checking(Bls12_381, &all_false, 256), checking(Bls12_381, &all_false[..1], 1), by_eights]);
    let lone = figure(batch / lone);
    let eights = figure(batch / eights);
    format!(
        "{table}\nWith all 256 false, naming them takes {lone}× the time of a call for each, and {eights}× that of a call for each eight.\n"
    )
}

pub fn bare(pairing: &BarePairing, part: Part) -> Side<'_> {
    timed(pairing.lanes(), move || pairing.run(part))
}

pub fn single() -> String {
    let Ok(scalar) = Backend::Adx.resolve() else {
        return "This CPU cannot run `adx`.
"
        .to_owned();
    };
    let mut table = Table::new("Curve | One pairing on `adx`, µs | Each of eight in lanes");
    let on_both = |&curve: &Curve| {
        let on = |backend| BarePairing::new(curve, PairingAlgorithm::Miller, backend).ok();
        Some((curve, [on(scalar)?, on(Backend::Auto)?]))
    };
    let pairings = Vec::from_iter(Curve::ALL.iter().filter_map(on_both));
    // All curves take turns, so that a slow spell of the machine cannot fall on one row.
    let sides = pairings.iter().flat_map(|(_, both)| both).map(|pairing| bare(pairing, Part::Product(1)));
    for ((curve, both), times) in pairings.iter().zip(best_of_list(30, sides.collect()).chunks(2)) {
        let in_lanes = if both[1].lanes() == 8 { microseconds(times[1]) } else { String::new() };
        table.row(format!("{curve} | {} | {in_lanes}", microseconds(times[0])));
    }
    table.to_string()
}
