//! Batches of pairing equations beside the peers, and single pairings.

use crate::document::{Table, figure, microseconds};
use crate::inputs::{generator, scalar};
use crate::peers::{arkworks, blst_equations};
use crate::timing::{Side, best, best_of_list, timed};
use num_bigint::BigUint;
use pointgate_core::measure_pairing::{BarePairing, Variant};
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

pub fn batches() -> String {
    use Curve::{Bls12_381, Bn254};
    let rows = [
        ("bls12-381, 256 equations of 2 pairs, all distinct", Bls12_381, 256, 2, 0),
        ("bls12-381, 1,024 equations that share both G2 points", Bls12_381, 1024, 2, 2),
        ("bn254, 256 equations of 4 pairs, three G2 points shared", Bn254, 256, 4, 3),
        ("bls12-381, one equation of 2 pairs", Bls12_381, 1, 2, 0),
    ];
    let mut table = Table::new("Work | pointgate, µs an equation | blst | arkworks | Times faster");
    for (name, curve, count, pairs, shared) in rows {
        let equations = equations(curve, count, pairs, shared, false);
        let sample = &equations[..count.min(16)];
        let input = sample.concat();
        let mut sides =
            vec![checking(curve, &equations, 0), arkworks(format!("{curve} {pairs} pairs"), sample.len(), &input)];
        sides.extend((curve == Bls12_381).then(|| blst_equations(sample)));
        let times = best_of_list(if count == 1 { 100 } else { 20 }, sides);
        let (peer, peer_time) = times.get(2).map_or(("arkworks", times[1]), |blst| ("blst", *blst));
        let [ours, arkworks, blst] = [0, 1, 2].map(|side| times.get(side).copied().map_or(String::new(), microseconds));
        table.row(format!("{name} | {ours} | {blst} | {arkworks} | **{}** {peer}", figure(peer_time / times[0])));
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

fn bare<'a>(pairing: BarePairing) -> Side<'a> {
    timed(pairing.lanes(), move || drop(pairing.run()))
}

pub fn single() -> String {
    let Ok(scalar) = Backend::Adx.resolve() else { return "This CPU cannot run `adx`.\n".to_owned() };
    let mut table =
        Table::new("Curve | One pairing on `adx`, µs | Each of eight in lanes | Elliptic net against Miller, on `adx`");
    let has_lanes = Backend::Auto.resolve() != Ok(scalar);
    let choices = [
        Some((PairingAlgorithm::Miller, scalar)),
        has_lanes.then_some((PairingAlgorithm::Miller, Backend::Auto)),
        Some((PairingAlgorithm::EllipticNet, scalar)),
    ];
    let offered =
        |curve| choices.map(|choice| choice.and_then(|(way, backend)| BarePairing::new(curve, way, backend).ok()));
    // All curves take turns, so that a slow spell of the machine cannot fall on one row.
    let sides = Curve::ALL.iter().flat_map(|&curve| offered(curve)).flatten().map(bare);
    let mut times = best_of_list(60, sides.collect()).into_iter();
    for &curve in Curve::ALL {
        let [Some(miller), in_lanes, net] = offered(curve).map(|pairing| pairing.and_then(|_| times.next())) else {
            continue;
        };
        let net = net.map_or(String::new(), |net| format!("{}×", figure(net / miller)));
        let in_lanes = in_lanes.map_or(String::new(), microseconds);
        table.row(format!("{curve} | {} | {in_lanes} | {net}", microseconds(miller)));
    }
    let variants = [Variant::AsBuilt, Variant::EagerReduction, Variant::PlainSquaring];
    let [built, eager, plain] =
        best(50, variants.map(|variant| bare(BarePairing::nogami(variant).expect("`adx` runs"))));
    let [lazy, compressed] = [eager, plain].map(|without| 100.0 * (1.0 - built / without));
    format!(
        "{table}\nOn bn254-nogami, lazy reduction saves {lazy:.0}% of a pairing's time, and compressed squaring {compressed:.0}%.\n"
    )
}
